// Around a test: its row of data, its stored session and its clean-up.
import { existsSync } from "node:fs";
import { readFile, writeFile } from "node:fs/promises";
import { dirname, join, resolve } from "node:path";
import { expect, type Page, test } from "@playwright/test";
import type { Actor } from "./auth.js";
import { waits } from "./waits.js";

/** A row of a data table, with its `{{runId}}` and `{{actor.…}}` filled in. */
export function fillIn<Row extends Record<string, string>>(
  row: Row,
  runId: string,
  actor: Actor,
): Row {
  const fill = (cell: string) =>
    cell.replace(/\{\{(?:runId|actor\.([^{}]+))\}\}/g, (_, field?: string) =>
      field ? actor.field(field) : runId,
    );
  const cells = Object.entries(row).map(([name, cell]) => [name, fill(cell)]);
  return Object.fromEntries(cells) as Row;
}

/** Clean-up whose failure is noted in the report, and does not fail the test. */
export async function bestEffort(cleanUp: () => Promise<void>): Promise<void> {
  try {
    await cleanUp();
  } catch (error) {
    const description = String(error).split("\n")[0] ?? "";
    test.info().annotations.push({ type: "clean-up failed", description });
  }
}

/** Playwright may be started in any folder. The project's root is the one that holds `artk/`. */
function fromRoot(path: string): string {
  for (let at = test.info().file; at !== dirname(at); at = dirname(at)) {
    if (existsSync(join(at, "artk/autogen.config.yml")))
      return resolve(at, path);
  }
  return resolve(path);
}

export const sessions = {
  /** The state file at this path from the project's root. */
  find(path: string): string {
    const file = fromRoot(path);
    if (existsSync(file)) return file;
    throw new Error(
      path.includes(".sessions/")
        ? `No setup project has logged this actor in. Give the Playwright config projects: [{ name: "setup", testMatch: "**/*.setup.ts" }, { name: "chromium", dependencies: ["setup"] }]`
        : `There is no state file at ${path}. Make one with: npx playwright open --save-storage=${path}`,
    );
  },

  /** A value for `storageState`. The file is looked for as each test starts, when the setup project has run. */
  stored(path: string) {
    // eslint-disable-next-line no-empty-pattern -- Playwright needs the pattern.
    return async ({}, use: (file: string) => Promise<void>) => {
      await use(sessions.find(path));
    };
  },

  /** Stores a signed-in browser's state, and the page on which signing in ended. */
  async expectSaved(page: Page, path: string): Promise<void> {
    await waits.settled(page);
    const file = fromRoot(path);
    const { cookies, origins } = await page
      .context()
      .storageState({ path: file });
    const message = "Expected signing in to leave a cookie or stored data";
    expect(cookies.length + origins.length, message).toBeGreaterThan(0);
    const { pathname, search, hash } = new URL(page.url());
    await writeFile(`${file}.landing`, pathname + search + hash);
  },

  /** Goes to where signing in would have ended. */
  async resume(page: Page, path: string): Promise<void> {
    await page.goto(
      await readFile(`${fromRoot(path)}.landing`, "utf8").catch(() => "./"),
    );
  },
};
