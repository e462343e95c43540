export interface GenerateBeforeTestsOptions {
  /** The project's root. By default the nearest folder, from the current one upwards, that has a config. */
  rootDir?: string;
  /** The config file. By default `artk/autogen.config.yml`. */
  configPath?: string;
  /** Writes nothing, and throws if the code is out of date. */
  check?: boolean;
}

/**
 * Runs `gen` and waits for it; call it at the top of `playwright.config.ts`. It throws if a Journey gives no code.
 * In Playwright's workers, and under `verify` and `implement`, it does nothing.
 */
export function generateBeforeTests(options?: GenerateBeforeTestsOptions): void;
