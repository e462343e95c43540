// Generated from the Rust source by `npm run generate`. Do not edit.

/** Adds an instance to a repository: the configs, the foundation, scripts and prompts. It overwrites nothing. */
export function installAutogenInstance(options?: InitOptions): Promise<InitResult>;

/** Brings an instance up to the installed release, keeping its config and its edits, and then validates it. */
export function upgradeAutogenInstance(options?: UpgradeOptions): Promise<UpgradeResult>;

/** Opens the app, turns what a person does there into a Journey, and implements that. */
export function recordJourney(options?: RecordOptions): Promise<RecordResult>;

/** Lists a live page as a Journey would name it, each element with a sentence. */
export function lookAtPage(options?: LookOptions): Promise<LookResult>;

/** Turns Journeys into passing tests: grounds them in a browser, generates, validates, verifies and marks them. */
export function implementJourney(options?: ImplementOptions): Promise<ImplementResult>;

/** Generates the specs and modules of Journeys, offline, and keeps every edit. */
export function generateJourneyTests(options?: GenerateOptions): Promise<GenerateResult>;

/** Says how a step sentence is read, with the project's glossary if there is one. */
export function explainStep(options?: ExplainOptions): Promise<ExplainResult>;

/** Checks Journeys and their code without a browser, or lints any Playwright files. */
export function validateJourney(options?: ValidateOptions): Promise<ValidateResult>;

/** Runs Journeys' tests in a browser, and classifies each failure. It changes no code unless `heal` is set. */
export function verifyJourney(options?: VerifyOptions): Promise<VerifyResult>;

/** Writes one HTML page of the latest results, joining those of shards. */
export function writeReport(options?: ReportOptions): Promise<ReportResult>;

/** Notes the test ids, routes and locators of an app's source in the selector catalog. */
export function generateCatalog(options?: GenerateCatalogOptions): Promise<GenerateCatalogResult>;

/** Finds the Journeys that changed files, modules or a git range touch. */
export function findAffectedJourneys(options?: ImpactOptions): Promise<ImpactResult>;

/** Checks feature files: their syntax, their number of scenarios, duplicates, missing checks and placeholders. */
export function gherkinValidate(options?: GherkinValidateOptions): Promise<GherkinValidateResult>;

/** Writes a Journey for each scenario that has none yet. */
export function gherkinImport(options?: GherkinImportOptions): Promise<GherkinImportResult>;

/** Generates the locators, page methods and cucumber-js steps that a feature lacks. It writes only with `write`. */
export function gherkinCodegen(options?: GherkinCodegenOptions): Promise<GherkinCodegenResult>;

/** Lists a cucumber-js project, and says how much of the shared files it has. */
export function gherkinTree(options?: GherkinFolderOptions): Promise<GherkinTreeResult>;

/** Writes those of the shared files that a cucumber-js project lacks. */
export function gherkinScaffold(options?: GherkinFolderOptions): Promise<GherkinScaffoldResult>;

/** Finds regex, duplicate and ambiguous step definitions. */
export function gherkinCheckSteps(options?: GherkinCheckStepsOptions): Promise<GherkinCheckStepsResult>;

/** Reads a work item with its criteria, children, test cases and attachments. */
export function adoFetch(options?: AdoFetchOptions): Promise<AdoFetchResult>;

/** Drafts a Journey from a work item, or one from each Test Case of a suite. They are saved only with `confirm: ["save"]`. */
export function adoImport(options?: AdoImportOptions): Promise<AdoImportResult>;

/** Proposes and deduplicates manual test cases. They are created only with `confirm: ["test-cases"]`. */
export function adoTestCases(options?: AdoTestCasesOptions): Promise<AdoTestCasesResult>;

/** Writes feature files from a work item's criteria. They are attached or saved only with `confirm`. */
export function adoGherkin(options?: AdoGherkinOptions): Promise<AdoGherkinResult>;

/** Checks feature files and code. They are attached only with `confirm`. */
export function adoAttach(options?: AdoAttachOptions): Promise<AdoAttachResult>;

/** Makes a test run of the latest results, against the linked Test Cases. It is sent only with `confirm: ["results"]`. */
export function adoPublish(options?: AdoPublishOptions): Promise<AdoPublishResult>;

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
  | "ARTK_E_STEP_DEFINITION"
  | "ARTK_E_ADO_SIGN_IN"
  | "ARTK_E_ADO_NOT_FOUND"
  | "ARTK_E_ADO_VERSION"
  | "ARTK_E_ADO_THROTTLED"
  | "ARTK_E_ADO_REFUSED"
  | "ARTK_E_ADO_STALE"
  | "ARTK_E_ADO_GAP"
  | "ARTK_E_ADO_EPIC_NOT_SUPPORTED"
  | "ARTK_E_ADO_CONFIRMATION_REQUIRED"
  | "ARTK_E_ADO_DECISION_REQUIRED"
  | "ARTK_E_ADO_NOT_GROUNDED";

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
}

/** Where the project is. Every command takes these. */
export interface UpgradeOptions {
  /** The project's root [default: the nearest folder, from here upwards, that has a config] */
  rootDir?: string;
  /** The config file [default: artk/autogen.config.yml] */
  configPath?: string;
  /** The release to upgrade to, which must be the installed one [default: the installed one] */
  toVersion?: string;
  /** Convert the Journeys, configs and features that are not UTF-8 from this encoding, such as windows-1252 */
  encoding?: string;
  /** Show the changes, and write nothing */
  dryRun?: boolean;
  /** Whether to copy each changed file into the reports folder first; true by default. */
  backup?: boolean;
}

/** Where the project is. Every command takes these. */
export interface RecordOptions {
  /** The page to start on [default: /] */
  path?: string;
  /** Perform this Journey, and record more of it from its end */
  journeyId?: string;
  /** The new Journey's title, which the toolbar can change */
  title?: string;
  /** Its actor [default: whoever logs in, else user] */
  actor?: string;
  /** Its scope [default: the first word of the path, else app] */
  scope?: string;
  /** Its tier [default: the last tier] */
  tier?: string;
  /** Only write the Journey. Implementing it does the task on the app again. */
  noImplement?: boolean;
  /** How often the test must pass: once, twice or three times [default: standard] */
  mode?: VerifyMode;
  /** The app under test [default: ARTK_BASE_URL, else the Playwright config's] */
  baseUrl?: string;
  /** The project's root [default: the nearest folder, from here upwards, that has a config] */
  rootDir?: string;
  /** The config file [default: artk/autogen.config.yml] */
  configPath?: string;
}

/** How thorough a proof is. */
export type VerifyMode = "quick" | "standard" | "max";

/** Where the project is. Every command takes these. */
export interface LookOptions {
  /** The page's path [default: /] */
  path?: string;
  /** Perform this Journey, and list the page that it ends on. Its steps act on the app. */
  journeyId?: string;
  /** Stop before the step on this line of the Journey */
  at?: number;
  /** Log in as this actor first */
  actor?: string;
  /** List every element, and not only those of the first rows of each list */
  all?: boolean;
  /** The app under test [default: ARTK_BASE_URL, else the Playwright config's] */
  baseUrl?: string;
  /** Show the browser */
  headed?: boolean;
  /** The project's root [default: the nearest folder, from here upwards, that has a config] */
  rootDir?: string;
  /** The config file [default: artk/autogen.config.yml] */
  configPath?: string;
}

/** Which Journeys a command takes. With nothing set, all that are ready. */
export interface ImplementOptions {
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
  /** The app under test [default: ARTK_BASE_URL, else the Playwright config's] */
  baseUrl?: string;
  /** How often each test must pass: once, twice or three times [default: standard] */
  mode?: VerifyMode;
  /** How many Journeys run at once [default: verify.workers] */
  workers?: number;
  /** Show the browser */
  headed?: boolean;
  /** The project's root [default: the nearest folder, from here upwards, that has a config] */
  rootDir?: string;
  /** The config file [default: artk/autogen.config.yml] */
  configPath?: string;
}

/** Which Journeys a command takes. With nothing set, all that are ready. */
export interface GenerateOptions {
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
  /** Write nothing, and fail if a file is out of date */
  check?: boolean;
  /** Write nothing, and show what would change */
  dryRun?: boolean;
  /** Remove the unedited specs, members and catalog entries that no Journey uses */
  prune?: boolean;
  /** Where specs go, in place of `paths.journeyTestDir` */
  outputDir?: string;
  /** The project's root [default: the nearest folder, from here upwards, that has a config] */
  rootDir?: string;
  /** The config file [default: artk/autogen.config.yml] */
  configPath?: string;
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

/** Which Journeys a command takes. With nothing set, all that are ready. */
export interface VerifyOptions {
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
  /** Only Journeys affected by the changes since a git revision [default: those not committed] */
  changed?: string;
  /** The app under test [default: ARTK_BASE_URL, else the Playwright config's] */
  baseUrl?: string;
  /** How often each test must pass: once, twice or three times [default: verify.repeatEach times] */
  mode?: VerifyMode;
  /** Run each test this many times, in place of the mode's number */
  repeatEach?: number;
  /** Repair broken locators and waits, where that cannot hide a regression */
  heal?: boolean;
  /** With --heal: only propose the repairs */
  dryRun?: boolean;
  /** With --heal: the most repairs to try for one Journey [default: heal.maxAttempts] */
  maxHealAttempts?: number;
  /** Quarantine flaky Journeys, and release those that pass three times in a row */
  quarantine?: boolean;
  /** Run one part of the tests, as in 2/3; `report` joins the parts */
  shard?: string;
  /** Write the results as JUnit XML; give each shard a file of its own */
  junit?: string;
  /** The Playwright project to run in [default: verify.project] */
  project?: string;
  /** How many tests run at once [default: verify.workers] */
  workers?: number;
  /** How often a failed test is tried again [default: verify.retries] */
  retries?: number;
  /** The time limit of one test, in milliseconds [default: the Playwright config's] */
  timeout?: number;
  /** Playwright's trace mode [default: verify.traceMode] */
  trace?: string;
  /** Keep a failed test's trace even if it holds a password */
  keepTrace?: boolean;
  /** Show the browser */
  headed?: boolean;
  /** The project's root [default: the nearest folder, from here upwards, that has a config] */
  rootDir?: string;
  /** The config file [default: artk/autogen.config.yml] */
  configPath?: string;
}

/** Where the project is. Every command takes these. */
export interface ReportOptions {
  /** Folders that hold results, at any depth, such as each shard's [default: paths.reportsDir] */
  folders?: string[];
  /** The page to write [default: index.html in paths.reportsDir] */
  output?: string;
  /** Exit with 1 unless every Journey that is ready has passed, or does not apply */
  check?: boolean;
  /** The project's root [default: the nearest folder, from here upwards, that has a config] */
  rootDir?: string;
  /** The config file [default: artk/autogen.config.yml] */
  configPath?: string;
}

/** Where the project is. Every command takes these. */
export interface GenerateCatalogOptions {
  /** The project's root [default: the nearest folder, from here upwards, that has a config] */
  rootDir?: string;
  /** The config file [default: artk/autogen.config.yml] */
  configPath?: string;
  /** Scan components and templates for test ids [default: all three kinds, unless one is named] */
  scanTestIds?: boolean;
  /** Scan for the routes of React Router, Next.js, Vue Router and Angular */
  scanRoutes?: boolean;
  /** Scan hand-written Playwright tests and page objects for locators */
  scanTests?: boolean;
  /** A folder to scan, from the project's root; repeatable [default: the root] */
  sources?: string[];
  /** The catalog to update, from the project's root [default: paths.catalogFile of the config] */
  output?: string;
}

/** Where the project is. Every command takes these. */
export interface ImpactOptions {
  /** Changed files or folders. With no files, modules or range: all that is not committed */
  files?: string[];
  /** A module, such as `auth.login` or `fixtures`; repeatable */
  modules?: string[];
  /** A git range such as `v1..v2`, or a revision such as `origin/main` for all changes since this branch left it */
  range?: string;
  /** The project's root [default: the nearest folder, from here upwards, that has a config] */
  rootDir?: string;
  /** The config file [default: artk/autogen.config.yml] */
  configPath?: string;
}

/** Where the project is. Every command takes these. */
export interface GherkinValidateOptions {
  /** Feature files, or folders of them */
  paths?: string[];
  /** The text of a feature, to be checked in place of a file. */
  content?: string;
  /** What a file describes: a `feature` has 5 to 10 scenarios, and a `work_item` 3 to 9 */
  scope?: GherkinScope;
  /** The project's root [default: the nearest folder, from here upwards, that has a config] */
  rootDir?: string;
  /** The config file [default: artk/autogen.config.yml] */
  configPath?: string;
}

/** What a feature file describes, which sets how many scenarios it must have. */
export type GherkinScope = "feature" | "work_item";

/** Where the project is. Every command takes these. */
export interface GherkinImportOptions {
  /** Feature files, or folders of them */
  paths?: string[];
  /** The Journeys' scope [default: from a @scope-… tag, else the file's name] */
  scope?: string;
  /** Their tier [default: from a tag such as @smoke, else the last tier] */
  tier?: string;
  /** Their actor [default: from an @actor-… tag, else user] */
  actor?: string;
  /** Show the Journeys, and write nothing */
  dryRun?: boolean;
  /** The project's root [default: the nearest folder, from here upwards, that has a config] */
  rootDir?: string;
  /** The config file [default: artk/autogen.config.yml] */
  configPath?: string;
}

/** Where the project is. Every command takes these. */
export interface GherkinCodegenOptions {
  /** The feature file */
  file?: string;
  /** Write into the cucumber-js project in this folder [default: show what the current folder lacks] */
  write?: string;
  /** Show what `--write` would change, and write nothing */
  dryRun?: boolean;
  /** The live app, on which `--write` performs each scenario to ground its locators [default: ARTK_BASE_URL] */
  baseUrl?: string;
  /** The project's root [default: the nearest folder, from here upwards, that has a config] */
  rootDir?: string;
  /** The config file [default: artk/autogen.config.yml] */
  configPath?: string;
}

/** Where the project is. Every command takes these. */
export interface GherkinFolderOptions {
  /** The folder of the cucumber-js project; it need not exist */
  folder?: string;
  /** The project's root [default: the nearest folder, from here upwards, that has a config] */
  rootDir?: string;
  /** The config file [default: artk/autogen.config.yml] */
  configPath?: string;
}

/** Where the project is. Every command takes these. */
export interface GherkinCheckStepsOptions {
  /** Step files, or folders of them. Each step of a feature file that is named must have one definition */
  paths?: string[];
  /** The project's root [default: the nearest folder, from here upwards, that has a config] */
  rootDir?: string;
  /** The config file [default: artk/autogen.config.yml] */
  configPath?: string;
}

/** A work item, and where it is. */
export interface AdoFetchOptions {
  /** The work item's ID */
  id: number;
  /** The organization or collection URL [default: azureDevops.org in the config] */
  org?: string;
  /** The project's name [default: azureDevops.project in the config] */
  project?: string;
  /** The project's root [default: the nearest folder, from here upwards, that has a config] */
  rootDir?: string;
  /** The config file [default: artk/autogen.config.yml] */
  configPath?: string;
}

/** Where Azure DevOps is, and where the project is. */
export interface AdoImportOptions {
  /** The ID of a work item or of a Test Case */
  id?: number;
  /** In place of an ID: the test plan whose Test Cases become Journeys */
  plan?: number;
  /** With --plan: only this suite and those under it */
  suite?: number;
  /** The organization or collection URL [default: azureDevops.org in the config] */
  org?: string;
  /** The project's name [default: azureDevops.project in the config] */
  project?: string;
  /** The project's root [default: the nearest folder, from here upwards, that has a config] */
  rootDir?: string;
  /** The config file [default: artk/autogen.config.yml] */
  configPath?: string;
  /** The new Journey's ID [default: the next free one] */
  journeyId?: string;
  /** Who acts [default: the role in "As a …"] */
  actor?: string;
  /** The Journey's scope [default: the suite's name, else the last part of the item's area] */
  scope?: string;
  /** The Journey's tier [default: the last of the project's tiers] */
  tier?: string;
  /** Consent to one kind of write: `save` writes the Journeys */
  confirm?: AdoConfirmation[];
}

/** A kind of write that the user agrees to. */
export type AdoConfirmation = "test-cases" | "gherkin" | "code" | "save" | "feature" | "results";

/** A work item, and where it is. */
export interface AdoTestCasesOptions {
  /** The work item's ID */
  id: number;
  /** The organization or collection URL [default: azureDevops.org in the config] */
  org?: string;
  /** The project's name [default: azureDevops.project in the config] */
  project?: string;
  /** The project's root [default: the nearest folder, from here upwards, that has a config] */
  rootDir?: string;
  /** The config file [default: artk/autogen.config.yml] */
  configPath?: string;
  /** Take the steps from this Journey, in place of the item's criteria; repeatable */
  journeyIds?: string[];
  /** Create this case although it is a near match, such as AC-2; repeatable */
  create?: string[];
  /** Leave this case out; repeatable */
  skip?: string[];
  /** Consent to one kind of write: `test-cases`, and on a Feature `feature` as well; repeatable */
  confirm?: AdoConfirmation[];
}

/** A work item, and where it is. */
export interface AdoGherkinOptions {
  /** The work item's ID */
  id: number;
  /** The organization or collection URL [default: azureDevops.org in the config] */
  org?: string;
  /** The project's name [default: azureDevops.project in the config] */
  project?: string;
  /** The project's root [default: the nearest folder, from here upwards, that has a config] */
  rootDir?: string;
  /** The config file [default: artk/autogen.config.yml] */
  configPath?: string;
  /** The folder to save in, from the project's root [default: features] */
  outputDir?: string;
  /** Put the file in the place of an attachment of the same name */
  replace?: boolean;
  /** Consent to one kind of write: `gherkin` attaches, `save` writes a local file; repeatable */
  confirm?: AdoConfirmation[];
}

/** A work item, and where it is. */
export interface AdoAttachOptions {
  /** The work item's ID */
  id: number;
  /** The organization or collection URL [default: azureDevops.org in the config] */
  org?: string;
  /** The project's name [default: azureDevops.project in the config] */
  project?: string;
  /** The project's root [default: the nearest folder, from here upwards, that has a config] */
  rootDir?: string;
  /** The config file [default: artk/autogen.config.yml] */
  configPath?: string;
  /** Feature files, and generated TypeScript */
  files?: string[];
  /** Put each whole file in the place of the attachments of its name */
  replace?: boolean;
  /** Consent to one kind of write: `gherkin` or `code`; repeatable */
  confirm?: AdoConfirmation[];
}

/** Where Azure DevOps is, and where the project is. */
export interface AdoPublishOptions {
  /** Folders that hold results, at any depth, such as each shard's [default: paths.reportsDir] */
  folders?: string[];
  /** The test plan whose test points get the outcomes */
  plan?: number;
  /** With --plan: only the points of this suite and of those under it */
  suite?: number;
  /** With --plan: the configuration that was tested, by its name or ID; needed if there are several */
  configuration?: string;
  /** How the run's name begins [default: Journeys] */
  name?: string;
  /** Only this Journey; repeatable */
  journeyIds?: string[];
  /** Only Journeys of this tier */
  tier?: string;
  /** Only Journeys of this scope */
  scope?: string;
  /** Consent to one kind of write: `results` publishes the run */
  confirm?: AdoConfirmation[];
  /** The organization or collection URL [default: azureDevops.org in the config] */
  org?: string;
  /** The project's name [default: azureDevops.project in the config] */
  project?: string;
  /** The project's root [default: the nearest folder, from here upwards, that has a config] */
  rootDir?: string;
  /** The config file [default: artk/autogen.config.yml] */
  configPath?: string;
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
  /** False with `dryRun`. */
  written: boolean;
}

export interface JourneyResult {
  id: string;
  status: JourneyStatus;
  /** The Journey's file. */
  file: string;
  /** After a run: why it did not pass. */
  reason?: string | null;
  /** After a run: what failed, with the evidence. */
  failure?: Failure | null;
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

export interface Failure {
  class: FailureClass;
  /** `expected`, `showed` and `note` on one line; or what went wrong, where the page is not at fault. */
  cause: string;
  /** The words after "Expected". Null where the page is not at fault, as when a variable is missing. */
  expected: string | null;
  /** The words after "The page showed". */
  showed: string | null;
  /** What else explains it, such as a request that failed or the closest text. */
  note: string | null;
  next: NextStep;
  /** The criterion and the sentence that failed, if the failure was in one. */
  criterion: string | null;
  sentence: string | null;
  /** The sentence's line in the Journey. */
  line: number | null;
  /** The title of the test. */
  test: string;
  /** The error as it was thrown. */
  error: string;
  evidence: Evidence;
}

export type FailureClass =
  "selector" | "timing" | "navigation" | "data" | "auth" | "environment" | "app-bug" | "script";

export type NextStep = "heal" | "rework-journey" | "file-bug" | "quarantine" | "call-operator" | "fix-code";

/** The state of the page when a test failed. */
export interface Evidence {
  url: string | null;
  ariaSnapshot: string | null;
  /** From the start of the test. */
  consoleErrors: string[];
  /** Each is a status or a network error, the kind of resource, the method and the URL. */
  failedRequests: string[];
  artifacts: Artifact[];
  /** Names of the artifacts that were deleted because they held a secret, or might show one. */
  withheld: string[];
}

/** A file that a failed test left. */
export interface Artifact {
  /** `screenshot`, `trace`, `aria-snapshot`, or the name of a test's own attachment. */
  name: string;
  /** From the project's root. */
  path: string;
  /** Whether it may hold cookies, tokens or passwords, as every trace may. */
  sensitive: boolean;
}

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
  /** Given only where it means what the author wrote. */
  fix?: DiagnosticFix | null;
  /** What the page has that the sentence may mean, the likeliest first. */
  candidates?: Candidate[];
}

export type Severity = "error" | "warning" | "info";

/** A rewrite of a step. */
export interface DiagnosticFix {
  /** A sentence to put in place of the one at `line`, with the same meaning. */
  text: string;
}

/** An element of a page, as a Journey would name it. */
export interface Candidate {
  /** Empty if it has none. */
  name: string;
  /** Such as `button`, `link`, `field` or `text`. */
  kind: string;
  /** Words that say where it is, such as `in the "Invoice" form`. */
  place: string | null;
}

/** A file of the instance, and what was done with it. */
export interface InstanceFile {
  /** From the root. */
  file: string;
  action: InstanceFileAction;
  /** The change as a unified diff, in a dry run. */
  diff?: string | null;
}

export type InstanceFileAction = "created" | "updated" | "unchanged" | "kept";

export interface UpgradeResult {
  /** True when no diagnostic is an error. */
  ok: boolean;
  journeys: JourneyResult[];
  diagnostics: Diagnostic[];
  /** Null for an instance that was set up by hand. */
  fromVersion: string | null;
  toVersion: string;
  files: InstanceFile[];
  /** The folder that holds the changed files as they were. */
  backupDir: string | null;
  /** False with `dryRun`. */
  written: boolean;
}

export interface RecordResult {
  /** True when no diagnostic is an error. */
  ok: boolean;
  journeys: JourneyResult[];
  diagnostics: Diagnostic[];
  /** The Journey's file, unless nothing was recorded. */
  file: string | null;
  /** The sentences that were recorded. */
  steps: string[];
  /** The copies of the files that were uploaded. */
  files: string[];
  /** The variables that its test needs and the environment lacks. */
  variables: string[];
  /** What implementing it gave. */
  implementation: Implement | null;
}

export interface Implement {
  /** How often each test ran. */
  repeats: number;
  /** How many targets were bound in this run. */
  grounded: number;
  /** The steps of each flow that was found on the app and added to journeys.config.yml, by its name. */
  flows: Record<string, string[]>;
  /** How each sentence was read that only the page could settle. */
  readings: ShownReading[];
  /** The spec of each implemented Journey, by its ID. */
  specs: Record<string, string>;
  /** The catalog's elements, by the kind of their locator: role, label, placeholder, text, testId or cssLastResort. */
  locators: Record<string, number>;
  /** The page at the first problem of each Journey whose walk met one, by its ID. */
  screenshots: Record<string, string>;
}

export interface ShownReading {
  file: string;
  line: number;
  sentence: string;
  /** Plain sentences that say the same. The catalog keeps them. */
  readAs: string[];
}

export interface LookResult {
  /** True when no diagnostic is an error. */
  ok: boolean;
  journeys: JourneyResult[];
  diagnostics: Diagnostic[];
  /** The page's path, with record ids masked. */
  route: string;
  title: string;
  /** What a person can see and reach, in the order of the page. */
  elements: PageElement[];
  /** How many more `all` would list. */
  omitted: number;
}

export interface PageElement {
  /** Such as `button`, `field`, `dropdown`, `heading` or `text`. */
  kind: string;
  /** Empty if it has none. */
  name: string;
  /** A step that works a control, or checks a text. `…` stands for a value of yours. Null if no words name just it. */
  sentence: string | null;
  /** What a field holds. */
  value?: string | null;
  /** The first options of a `select`. */
  options?: string[];
  disabled: boolean;
}

export interface ImplementResult {
  /** True when no diagnostic is an error. */
  ok: boolean;
  journeys: JourneyResult[];
  diagnostics: Diagnostic[];
  /** How often each test ran. */
  repeats: number;
  /** How many targets were bound in this run. */
  grounded: number;
  /** The steps of each flow that was found on the app and added to journeys.config.yml, by its name. */
  flows: Record<string, string[]>;
  /** How each sentence was read that only the page could settle. */
  readings: ShownReading[];
  /** The spec of each implemented Journey, by its ID. */
  specs: Record<string, string>;
  /** The catalog's elements, by the kind of their locator: role, label, placeholder, text, testId or cssLastResort. */
  locators: Record<string, number>;
  /** The page at the first problem of each Journey whose walk met one, by its ID. */
  screenshots: Record<string, string>;
}

export interface GenerateResult {
  /** True when no diagnostic is an error. */
  ok: boolean;
  journeys: JourneyResult[];
  diagnostics: Diagnostic[];
  /** False with `check` or `dryRun`. */
  written: boolean;
  /** The files that changed, or would. */
  files: GeneratedFile[];
  /** The spec of each chosen Journey that has one. */
  specs: GeneratedSpec[];
  unused: UnusedItem[];
}

export interface GeneratedFile {
  file: string;
  action: FileAction;
  /** A unified diff, with `dryRun`. */
  diff?: string | null;
}

export type FileAction = "created" | "updated" | "removed";

export interface GeneratedSpec {
  journeyId: string;
  file: string;
  tests: number;
  /** How many of its targets have a default locator that no page has confirmed. */
  unverified: number;
}

/** Something that was generated or grounded, and that no Journey needs any more. */
export interface UnusedItem {
  kind: UnusedKind;
  file: string;
  /** The member, the entry, or the Journey that the file was for. */
  name: string;
  /** It holds a person's work, so it is never removed. */
  edited: boolean;
  removed: boolean;
}

export type UnusedKind = "spec" | "member" | "catalog-entry" | "fingerprints";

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
      type: "expectOrder";
      target: Target;
      locator: LocatorSpec;
      /** In milliseconds. */
      timeout?: number | null;
      texts: string[];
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
      type: "expectDialog";
      text?: string | null;
    }
  | {
      type: "keep";
      name: string;
      target?: Target | null;
    }
  | {
      type: "request";
      method: string;
      path: string;
      actor?: string | null;
      /** JSON, in which variables may stand. */
      body?: string | null;
    }
  | {
      type: "switchPerson";
      actor: string;
    }
  | {
      type: "expectFact";
      target: Target;
    }
  | {
      type: "expectResponse";
    }
  | {
      type: "expectFile";
    }
  | {
      type: "expectNoError";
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
  filesLinted: number;
  /** The files that `fix` changed. */
  fixed: string[];
  /** How many of the findings `fix` would put right. */
  fixable: number;
}

export interface VerifyResult {
  /** True when no diagnostic is an error. */
  ok: boolean;
  journeys: JourneyResult[];
  diagnostics: Diagnostic[];
  /** How often each test ran. */
  repeats: number;
  /** The `verify.json` files that were written, from the project's root. */
  reports: string[];
}

export interface ReportResult {
  /** True when no diagnostic is an error. */
  ok: boolean;
  journeys: JourneyResult[];
  diagnostics: Diagnostic[];
  /** The page that was written, from the project's root. */
  page: string;
}

export interface GenerateCatalogResult {
  /** True when no diagnostic is an error. */
  ok: boolean;
  journeys: JourneyResult[];
  diagnostics: Diagnostic[];
  /** The catalog, from the project's root. */
  catalogFile: string;
  /** Whether this run changed it. */
  changed: boolean;
  filesScanned: number;
  /** How many scanned test ids it now holds. */
  testIds: number;
  /** How many scanned routes it now holds. */
  routes: number;
  /** How many scanned locators it now holds. */
  locators: number;
}

export interface ImpactResult {
  /** True when no diagnostic is an error. */
  ok: boolean;
  journeys: JourneyResult[];
  diagnostics: Diagnostic[];
  /** For each affected Journey, by ID, the changed files that reach it. */
  causes: Record<string, string[]>;
  /** Changed files that no Journey is known to depend on. The app's own code is mostly here. */
  unmapped: string[];
}

export interface GherkinValidateResult {
  /** True when no diagnostic is an error. */
  ok: boolean;
  journeys: JourneyResult[];
  diagnostics: Diagnostic[];
  features: ValidatedFeature[];
}

export interface ValidatedFeature {
  file: string;
  valid: boolean;
  /** An outline counts once. */
  scenarios: number;
}

export interface GherkinImportResult {
  /** True when no diagnostic is an error. */
  ok: boolean;
  journeys: JourneyResult[];
  diagnostics: Diagnostic[];
  /** The new Journeys. */
  files: ImportedJourney[];
  written: boolean;
}

export interface ImportedJourney {
  file: string;
  content: string;
  /** Whether it is `clarified`. One with a step that cannot be read, or with no check, is `defined`. */
  ready: boolean;
}

export interface GherkinCodegenResult {
  /** True when no diagnostic is an error. */
  ok: boolean;
  journeys: JourneyResult[];
  diagnostics: Diagnostic[];
  written: boolean;
  /** Whether a page has confirmed every locator that the feature needs. */
  grounded: boolean;
  /** As it was before. */
  frameworkState: FrameworkState;
  /** The files that changed, or would. */
  files: GherkinCodeFile[];
  /** The deduplication report: what was added, and what was there already. */
  report: GherkinReportEntry[];
}

/** How much of the shared files, which generated steps stand on, a project has. */
export type FrameworkState = "absent" | "partial" | "present";

export interface GherkinCodeFile {
  /** From the folder of the cucumber-js project. */
  file: string;
  kind: GherkinFileKind;
  content: string;
  /** What is new in a file that existed, as a unified diff. */
  diff: string | null;
}

export type GherkinFileKind = "framework" | "feature" | "locators" | "page" | "steps" | "other";

/** One line of the deduplication report. */
export interface GherkinReportEntry {
  kind: GherkinReportKind;
  /** A Cucumber expression, or the name of a member or a field. */
  name: string;
  action: GherkinReportAction;
  /** Where it is. */
  file: string | null;
}

export type GherkinReportKind = "step" | "locator" | "method" | "field" | "listener" | "wait";

export type GherkinReportAction = "added" | "updated" | "skipped" | "undefined";

export interface GherkinTreeResult {
  /** True when no diagnostic is an error. */
  ok: boolean;
  journeys: JourneyResult[];
  diagnostics: Diagnostic[];
  frameworkState: FrameworkState;
  /** The shared files that it lacks. */
  missing: string[];
  /** Hidden files and `node_modules` are left out. */
  files: GherkinTreeFile[];
}

export interface GherkinTreeFile {
  /** From the folder. */
  file: string;
  kind: GherkinFileKind;
}

export interface GherkinScaffoldResult {
  /** True when no diagnostic is an error. */
  ok: boolean;
  journeys: JourneyResult[];
  diagnostics: Diagnostic[];
  /** From the folder. */
  created: string[];
}

export interface GherkinCheckStepsResult {
  /** True when no diagnostic is an error. */
  ok: boolean;
  journeys: JourneyResult[];
  diagnostics: Diagnostic[];
  definitions: StepDefinition[];
}

export interface StepDefinition {
  file: string;
  line: number;
  /** As `/source/flags`, if the step is defined by one. */
  regex: string | null;
  /** Its Cucumber expression, or the one that can take the place of its regex. */
  expression: string | null;
}

export interface AdoFetchResult {
  /** True when no diagnostic is an error. */
  ok: boolean;
  journeys: JourneyResult[];
  diagnostics: Diagnostic[];
  workItem: AdoWorkItem;
  /** As plain text. For a bug, its symptom and repro steps. */
  description: string;
  /** The reference name of the field that the criteria were read from. */
  criteriaField: string;
  /** Steps that come before those of every criterion. */
  background: string[];
  criteria: AdoCriterion[];
  /** Lines of that field that belong to no criterion. */
  notes: string[];
  children: AdoWorkItem[];
  testCases: AdoLinkedTestCase[];
  attachments: AdoAttachment[];
}

/** A work item, in short. */
export interface AdoWorkItem {
  id: number;
  /** As the server names it. */
  type: string;
  kind: AdoWorkItemKind;
  title: string;
  state: string;
  /** Its page in a browser. */
  url: string;
}

/** The part that a type of work item plays, whatever its process calls it. */
export type AdoWorkItemKind = "epic" | "feature" | "bug" | "test-case" | "task" | "other" | "story";

export interface AdoCriterion {
  /** `AC-1`, `AC-2`, in the order of the text. */
  id: string;
  title: string;
  /** Each begins with Given, When, Then or And. A plain statement has none. */
  steps: string[];
  /** The first row names the columns. */
  examples: string[][];
}

/** A test case that a work item has, with shared steps written out. */
export interface AdoLinkedTestCase {
  id: number;
  title: string;
  steps: AdoTestStep[];
}

/** One row of a manual test case. */
export interface AdoTestStep {
  action: string;
  /** Empty if the step checks nothing; a line for each check. */
  expected: string;
}

/** A file that is attached to a work item. */
export interface AdoAttachment {
  id: string;
  /** Names need not be unique. */
  name: string;
  /** In bytes. */
  size: number | null;
}

export interface AdoImportResult {
  /** True when no diagnostic is an error. */
  ok: boolean;
  journeys: JourneyResult[];
  diagnostics: Diagnostic[];
  workItem: AdoWorkItem;
  status: AdoStatus;
  /** The draft, or the Journey that links to the item already. Null for a suite. */
  file: AdoFile | null;
  /** The same, for each Test Case of a suite. */
  files: AdoFile[];
  gaps: AdoGap[];
}

/** What became of a write. */
export type AdoStatus =
  | "declined"
  | "done"
  | "epic_not_supported"
  | "preview"
  | "up_to_date"
  | "blocked"
  | "confirmation_required"
  | "decision_required"
  | "failed";

/** A file on its way to a work item or to the disk. */
export interface AdoFile {
  /** The attachment's name, or the path from the project's root. */
  name: string;
  status: AdoStatus;
  /** What deduplication found. */
  note: string;
  /** What is or would be written. */
  content: string;
}

/** Something that a person has to supply. */
export interface AdoGap {
  kind: AdoGapKind;
  workItem: number;
  /** The criterion's ID, unless the gap concerns the whole item. */
  criterion: string | null;
  message: string;
}

export type AdoGapKind =
  | "no-criteria"
  | "no-steps"
  | "no-outcome"
  | "no-screen"
  | "no-data"
  | "open-question"
  | "scenario-count"
  | "unreadable-step"
  | "no-actor"
  | "no-procedure";

export interface AdoTestCasesResult {
  /** True when no diagnostic is an error. */
  ok: boolean;
  journeys: JourneyResult[];
  diagnostics: Diagnostic[];
  workItem: AdoWorkItem;
  status: AdoStatus;
  /** How many test cases were linked before this run. */
  existingCount: number;
  /** The deduplication report: every proposed case, and what became of it. */
  testCases: AdoProposedTestCase[];
  gaps: AdoGap[];
}

/** How a proposed test case compares with those that exist. */
export interface AdoProposedTestCase {
  /** What `create` and `skip` call it: the ID of its criterion or Journey, with the row of its examples. */
  key: string;
  title: string;
  steps: AdoTestStep[];
  match: AdoMatch;
  /** The linked test case that it matches. */
  existingId: number | null;
  reason: string | null;
  decision: AdoDecision;
  /** The new work item, once it is created. */
  createdId: number | null;
}

export type AdoMatch = "new" | "duplicate" | "near";

/** What is to be done with a proposed test case. */
export type AdoDecision = "create" | "skip" | "undecided";

export interface AdoGherkinResult {
  /** True when no diagnostic is an error. */
  ok: boolean;
  journeys: JourneyResult[];
  diagnostics: Diagnostic[];
  workItem: AdoWorkItem;
  /** One for the item; for an Epic, one for each child. */
  features: AdoFeature[];
}

export interface AdoFeature {
  workItem: AdoWorkItem;
  /** The file as an attachment. With gaps, its content is a draft that marks them. */
  attachment: AdoFile;
  /** The local file, if one was asked for. */
  saved: AdoFile | null;
  gaps: AdoGap[];
}

export interface AdoAttachResult {
  /** True when no diagnostic is an error. */
  ok: boolean;
  journeys: JourneyResult[];
  diagnostics: Diagnostic[];
  workItem: AdoWorkItem;
  features: AdoFile[];
  code: AdoFile[];
}

export interface AdoPublishResult {
  /** True when no diagnostic is an error. */
  ok: boolean;
  journeys: JourneyResult[];
  diagnostics: Diagnostic[];
  status: AdoStatus;
  /** The run's name. It ends in a digest of the results, by which a retry finds the run. */
  name: string;
  /** The run, once it exists. */
  runId: number | null;
  /** Its page in a browser. */
  url: string | null;
  results: AdoCaseResult[];
}

/** The result for one test case. */
export interface AdoCaseResult {
  testCase: number;
  title: string;
  /** The IDs of the Journeys that are linked to it. */
  journeys: string[];
  outcome: AdoOutcome;
  /** The failing step and what was wrong, or why it did not run. */
  message: string | null;
  /** Its test points, if a plan is given. */
  testPoints: number[];
  screenshots: AdoScreenshot[];
}

/** As Azure DevOps names it, from the worst to the best. */
export type AdoOutcome = "Failed" | "Blocked" | "NotExecuted" | "NotApplicable" | "Passed";

export interface AdoScreenshot {
  name: string;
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
