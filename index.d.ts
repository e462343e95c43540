// Generated from the Rust source by `npm run generate`. Do not edit.

/** Adds an instance to a repository: the configs, the foundation, scripts and prompts. It overwrites nothing. */
export function installAutogenInstance(options?: InitOptions): Promise<InitResult>;

/** Brings an instance up to the installed release, keeping its config and its edits, and then validates it. */
export function upgradeAutogenInstance(options?: UpgradeOptions): Promise<UpgradeResult>;

/** Says how a step sentence is read, with the project's glossary if there is one. */
export function explainStep(options?: ExplainOptions): Promise<ExplainResult>;

/** Checks Journeys and their code without a browser, or lints any Playwright files. */
export function validateJourney(options?: ValidateOptions): Promise<ValidateResult>;

/** Reads one step of a Journey. */
export function mapStep(text: string): IRPrimitive[];

/** Parses the text of a Journey. */
export function parseJourney(text: string, path?: string): ParseJourneyResult;

/** Lints the text of one Playwright file. */
export function lintSource(path: string, source: string): Diagnostic[];

/** What a function throws or rejects with on wrong use or set-up. Findings are results, not errors. */
export interface ArtkError extends Error {
  code: ErrorCode;
  diagnostic: Diagnostic;
}

export type ErrorCode =
  | "ARTK_E_USAGE"
  | "ARTK_E_CONFIG_INVALID"
  | "ARTK_E_SETUP"
  | "ARTK_E_FORMAT_UNREADABLE"
  | "ARTK_E_IO"
  | "ARTK_E_INTERNAL"
  | "ARTK_E_INTERRUPTED"
  | "ARTK_E_ENV_UNREACHABLE"
  | "ARTK_E_JOURNEY_NOT_FOUND"
  | "ARTK_E_JOURNEY_SCHEMA_INVALID"
  | "ARTK_E_JOURNEY_NOT_CLARIFIED"
  | "ARTK_E_MAPPING_BLOCKED"
  | "ARTK_E_MERGE_CONFLICT"
  | "ARTK_E_STALE"
  | "ARTK_E_SYNTAX"
  | "ARTK_E_LINT_FAILED"
  | "ARTK_E_VERIFY_FAILED"
  | "ARTK_E_HEAL_EXHAUSTED"
  | "ARTK_E_GHERKIN_SYNTAX"
  | "ARTK_E_GHERKIN_SCENARIO_COUNT"
  | "ARTK_E_GHERKIN_DUPLICATE"
  | "ARTK_E_GHERKIN_NO_CHECK"
  | "ARTK_E_GHERKIN_PLACEHOLDER"
  | "ARTK_E_STEP_DEFINITION";

/** Where the project is. Every command takes these. */
export interface InitOptions {
  /** The project's root [default: the nearest folder, from here upwards, that has a config] */
  rootDir?: string;
  /** The config file [default: artk/autogen.config.yml] */
  configPath?: string;
  /** The app's address where ARTK_BASE_URL is not set, for a new Playwright config */
  baseUrl?: string;
  /** The attribute that holds test ids [default: the Playwright config's, or data-testid] */
  testIdAttribute?: string;
  /** Whether to add an example Journey; true by default. */
  includeExample?: boolean;
  /** Whether to add the Copilot instructions and prompts; true by default. */
  includePrompts?: boolean;
  /** Add an ESLint config for the tests, which `validate` then runs */
  eslint?: boolean;
  /** Show the changes, and write nothing */
  dryRun?: boolean;
  /** Accepted for older scripts; it has no effect. */
  projectName?: string;
  /** Accepted for older scripts; a file that is there is always kept. */
  skipIfExists?: boolean;
  /** Accepted for older scripts; a file that is there is always kept. */
  force?: boolean;
}

/** Where the project is. Every command takes these. */
export interface UpgradeOptions {
  /** The project's root [default: the nearest folder, from here upwards, that has a config] */
  rootDir?: string;
  /** The config file [default: artk/autogen.config.yml] */
  configPath?: string;
  /** The release to upgrade to, which must be the installed one [default: the installed one] */
  toVersion?: string;
  /** Show the changes, and write nothing */
  dryRun?: boolean;
  /** Whether to copy each changed file into the reports folder first; true by default. */
  backup?: boolean;
}

/** Where the project is. Every command takes these. */
export interface ExplainOptions {
  /** The project's root [default: the nearest folder, from here upwards, that has a config] */
  rootDir?: string;
  /** The config file [default: artk/autogen.config.yml] */
  configPath?: string;
  /** The sentence, as one argument */
  step?: string;
}

/** Where the project is. Every command takes these. */
export interface ValidateOptions {
  /** The project's root [default: the nearest folder, from here upwards, that has a config] */
  rootDir?: string;
  /** The config file [default: artk/autogen.config.yml] */
  configPath?: string;
  /** One Journey, by ID. */
  journeyId?: string;
  /** A Journey's ID; repeatable */
  journeyIds?: string[];
  /** Journey files, folders or globs */
  paths?: string[];
  /** Only Journeys of this tier */
  tier?: string;
  /** Only Journeys of this scope */
  scope?: string;
  /** Apply the safe fixes, and report what is left */
  fix?: boolean;
  /** Also run the project's own ESLint, as `validation.eslint.enabled` does */
  lint?: boolean;
  /** Treat warnings as errors */
  strict?: boolean;
}

export interface InitResult {
  /** True when no diagnostic is an error. */
  ok: boolean;
  journeys: JourneyResult[];
  diagnostics: Diagnostic[];
  /** The instance's root, from the current folder; empty if they are the same. */
  rootDir: string;
  /** Where Journeys go, from the root. */
  journeysDir: string;
  files: InstanceFile[];
  dryRun: boolean;
}

export interface JourneyResult {
  id: string;
  status: JourneyStatus;
  /** The Journey's file. */
  file: string;
}

export type JourneyStatus =
  | "generated"
  | "unchanged"
  | "valid"
  | "affected"
  | "imported"
  | "implemented"
  | "passed"
  | "healed"
  | "invalid"
  | "blocked"
  | "stale"
  | "failed"
  | "flaky"
  | "not-repeatable"
  | "not-run"
  | "not-applicable";

/** A finding: what is wrong, where, and what to do about it. */
export interface Diagnostic {
  code: string;
  severity: Severity;
  message: string;
  help: string | null;
  /** From the project's root, with `/`. */
  file: string | null;
  /** 1-based. */
  line: number | null;
  /** 1-based, in characters. */
  column: number | null;
  /** The lint rule that reported it, if one did. */
  rule?: string | null;
}

export type Severity = "error" | "warning" | "info";

/** A file of the instance, and what was done with it. */
export interface InstanceFile {
  /** From the root. */
  path: string;
  action: InstanceFileAction;
  /** The change as a unified diff, in a dry run. */
  diff?: string | null;
}

export type InstanceFileAction = "created" | "updated" | "removed" | "unchanged" | "kept";

export interface UpgradeResult {
  /** True when no diagnostic is an error. */
  ok: boolean;
  journeys: JourneyResult[];
  diagnostics: Diagnostic[];
  /** Null for an instance of the TypeScript tool, or one that was set up by hand. */
  fromVersion: string | null;
  toVersion: string;
  files: InstanceFile[];
  /** The folder that holds the changed files as they were. */
  backupDir: string | null;
  dryRun: boolean;
}

export interface ExplainResult {
  /** True when no diagnostic is an error. */
  ok: boolean;
  journeys: JourneyResult[];
  diagnostics: Diagnostic[];
  primitives: IRPrimitive[];
  /** Each primitive in words, for people; none if the step is blocked. */
  readings: string[];
}

/** One thing that a user does or sees. */
export type IRPrimitive =
  | {
      type: "goto";
      url?: string | null;
      target?: Target | null;
    }
  | {
      type: "reload";
    }
  | {
      type: "goBack";
    }
  | {
      type: "goForward";
    }
  | (Addressed & {
      type: "click";
    })
  | (Addressed & {
      type: "dblclick";
    })
  | (Addressed & {
      type: "rightClick";
    })
  | (Addressed & {
      type: "hover";
    })
  | (Addressed & {
      type: "focus";
    })
  | (Addressed & {
      type: "scrollTo";
    })
  | (Addressed & {
      type: "clear";
    })
  | (Addressed & {
      type: "check";
    })
  | (Addressed & {
      type: "uncheck";
    })
  | {
      type: "fill";
      target: Target;
      locator: LocatorSpec;
      /** In milliseconds. */
      timeout?: number | null;
      value: ValueSpec;
    }
  | {
      type: "select";
      target: Target;
      locator: LocatorSpec;
      /** In milliseconds. */
      timeout?: number | null;
      option: string;
    }
  | {
      type: "upload";
      target: Target;
      locator: LocatorSpec;
      /** In milliseconds. */
      timeout?: number | null;
      files: string[];
    }
  | {
      type: "dragTo";
      target: Target;
      locator: LocatorSpec;
      /** In milliseconds. */
      timeout?: number | null;
      to: Target;
    }
  | {
      type: "press";
      target?: Target;
      locator?: LocatorSpec;
      /** In milliseconds. */
      timeout?: number | null;
      key: string;
    }
  | {
      type: "acceptDialog";
      promptText?: string | null;
    }
  | {
      type: "dismissDialog";
    }
  | {
      type: "switchToNewTab";
    }
  | {
      type: "switchToFirstTab";
    }
  | {
      type: "closeTab";
    }
  | {
      type: "callModule";
      module: string;
      method: string;
      args: string[];
    }
  | {
      type: "waitForLoading";
      timeout?: number | null;
    }
  | {
      type: "waitForResponse";
      urlPattern: string;
    }
  | {
      type: "waitForURL";
      pattern: string;
      /** `equals`, `contains`, `startsWith`, `endsWith`, or `matches` for a text of the form `/source/flags`. */
      comparison: string;
      negated: boolean;
    }
  | {
      type: "waitForToast";
      target?: Target;
      locator?: LocatorSpec;
      /** In milliseconds. */
      timeout?: number | null;
      kind?: string | null;
    }
  | (Addressed & {
      type: "expectVisible";
    })
  | (Addressed & {
      type: "expectNotVisible";
    })
  | (Addressed & {
      type: "expectChecked";
    })
  | (Addressed & {
      type: "expectUnchecked";
    })
  | (Addressed & {
      type: "expectEnabled";
    })
  | (Addressed & {
      type: "expectDisabled";
    })
  | (Addressed & {
      type: "expectFocused";
    })
  | {
      type: "expectText";
      target: Target;
      locator: LocatorSpec;
      /** In milliseconds. */
      timeout?: number | null;
      text: string;
    }
  | {
      type: "expectNotText";
      target: Target;
      locator: LocatorSpec;
      /** In milliseconds. */
      timeout?: number | null;
      text: string;
    }
  | {
      type: "expectValue";
      target: Target;
      locator: LocatorSpec;
      /** In milliseconds. */
      timeout?: number | null;
      value: string;
      /** `equals`, `contains`, `startsWith`, `endsWith`, or `matches` for a text of the form `/source/flags`. */
      comparison: string;
      negated: boolean;
    }
  | {
      type: "expectCount";
      target: Target;
      locator: LocatorSpec;
      /** In milliseconds. */
      timeout?: number | null;
      count: number;
    }
  | {
      type: "expectStructure";
      target: Target;
      locator: LocatorSpec;
      /** In milliseconds. */
      timeout?: number | null;
      snapshot: string;
    }
  | {
      type: "expectURL";
      pattern: string;
      /** `equals`, `contains`, `startsWith`, `endsWith`, or `matches` for a text of the form `/source/flags`. */
      comparison: string;
      negated: boolean;
    }
  | {
      type: "expectTitle";
      title: string;
      /** `equals`, `contains`, `startsWith`, `endsWith`, or `matches` for a text of the form `/source/flags`. */
      comparison: string;
      negated: boolean;
    }
  | {
      type: "expectPage";
      target: Target;
    }
  | {
      type: "expectDownload";
      fileName?: string | null;
    }
  | {
      type: "blocked";
      reason: string;
      rewrite?: string | null;
    };

/** An element as the sentence describes it. */
export interface Target {
  /** Without quotes, article or role noun. */
  name?: string | null;
  role?: string | null;
  within?: Target | null;
  /** For a scope that does not contain the element: `under`, `above`, `beside`, `leftOf` or `rightOf`. */
  relation?: string | null;
  /** 0 is the first, -1 the last. */
  nth?: number | null;
}

/** The locator that the words alone suggest. Grounding may find a better one. */
export interface LocatorSpec {
  strategy: LocatorSpecStrategy;
  value: string;
  options?: LocatorSpecOptions | null;
}

export type LocatorSpecStrategy = "role" | "label" | "placeholder" | "text" | "testid" | "css";

export interface LocatorSpecOptions {
  /** A pattern is written `/source/flags`. */
  name?: string | null;
  exact?: boolean | null;
  level?: number | null;
}

/** The element of a primitive. */
export interface Addressed {
  target: Target;
  locator: LocatorSpec;
  /** In milliseconds. */
  timeout?: number | null;
}

export type ValueSpec =
  | {
      type: "literal";
      value: string;
    }
  | {
      type: "actor";
      value: string;
    }
  | {
      type: "runId";
      value: string;
    }
  | {
      type: "generated";
      value: string;
    };

export interface ValidateResult {
  /** True when no diagnostic is an error. */
  ok: boolean;
  journeys: JourneyResult[];
  diagnostics: Diagnostic[];
  /** How many files of code were linted. */
  files: number;
  /** The files that `fix` changed. */
  fixed: string[];
  /** How many of the findings `fix` would put right. */
  fixable: number;
}

export interface ParseJourneyResult {
  /** True when the text is a Journey and no diagnostic is an error. */
  ok: boolean;
  /** Null if no ID could be read. */
  journey: ParsedJourney | null;
  diagnostics: Diagnostic[];
}

export interface ParsedJourney {
  id: string;
  title: string;
  status: string;
  tier: string;
  scope: string;
  actor: string;
  /** Each with its `@`. */
  tags: string[];
  setup: ParsedStep[];
  criteria: ParsedCriterion[];
  completion: ParsedSignal[];
  cleanup: ParsedStep[];
  /** One test a row. */
  rows: ParsedRow[];
}

export interface ParsedStep {
  text: string;
  line: number;
}

export interface ParsedCriterion {
  id: string;
  title: string;
  line: number;
  /** In the order in which they run. */
  steps: ParsedStep[];
}

export interface ParsedSignal {
  type: SignalKind;
  value: string;
}

export type SignalKind = "url" | "title" | "text" | "toast" | "element" | "elementGone" | "api";

export interface ParsedRow {
  name: string;
  values: Record<string, string>;
}
