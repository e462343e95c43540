// Generated from the Rust source by `npm run generate`. Do not edit.

/** Says how a step sentence is read, with the project's glossary if there is one. */
export function explainStep(options?: ExplainOptions): Promise<ExplainResult>;

/** Reads one step of a Journey. */
export function mapStep(text: string): IRPrimitive[];

/** Parses the text of a Journey. */
export function parseJourney(text: string, path?: string): unknown;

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
export interface ExplainOptions {
  /** The project's root [default: the nearest folder, from here upwards, that has a config] */
  rootDir?: string;
  /** The config file [default: artk/autogen.config.yml] */
  configPath?: string;
  /** The sentence, as one argument */
  step?: string;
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
