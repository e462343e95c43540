// Around a test: its row of data, its stored session and its clean-up.
import { readFile, writeFile } from "node:fs/promises";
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

export const sessions = {
  /** Stores a signed-in browser's state, and the page on which signing in ended. */
  async expectSaved(page: Page, path: string): Promise<void> {
    await waits.settled(page);
    const { cookies, origins } = await page.context().storageState({ path });
    const message = "Expected signing in to leave a cookie or stored data";
    expect(cookies.length + origins.length, message).toBeGreaterThan(0);
    const { pathname, search, hash } = new URL(page.url());
    await writeFile(`${path}.landing`, pathname + search + hash);
  },

  /** Goes to where signing in would have ended. */
  async resume(page: Page, path: string): Promise<void> {
    await page.goto(
      await readFile(`${path}.landing`, "utf8").catch(() => "./"),
    );
  },
};
