// What a place on the page says, once the last action has done its work.
import type { Locator, Page } from "@playwright/test";
import { finishWork, insist } from "../sight/holding.js";
import {
  lookForElements,
  lookForWords,
  pageOf,
  type Scope,
} from "../sight/looking.js";
import type { Place } from "../sight/places.js";
import type { State } from "../sight/state.js";
import { ANYHOW } from "../sight/words.js";
import { decimalMark, Unclear, type Written } from "./numbers.js";

export interface Patience {
  timeout?: number;
}

/** Runs in the page. */
function habits() {
  const stated = document.documentElement.lang;
  const isNarrowed = stated === "" || navigator.language.startsWith(stated);
  const isValid = /^[a-z]{2,3}(-[a-z]{2})?$/i.test(stated);
  return {
    stated,
    language: isNarrowed || !isValid ? navigator.language : stated,
    text: document.body?.innerText ?? "",
  };
}

/** How the page writes dates and numbers. */
export async function habitsOf(
  page: Page,
): Promise<{ language: string; decimal: Written["decimal"] }> {
  const seen = await page.evaluate(habits).catch(() => {
    throw new Unclear("nothing that could be read");
  });
  return {
    language: seen.language,
    decimal: decimalMark(seen.stated, seen.text),
  };
}

function expectWorking({ troubles, actedAt }: State): void {
  const trouble = troubles.crash ?? troubles.blank;
  if (!actedAt) throw new Unclear("nothing that could be read");
  if (trouble) throw new Unclear(trouble);
}

/** One text for each part of the page that is this place. */
export async function textsIn(scope: Scope, place: Place): Promise<string[]> {
  const look = await lookForWords(scope, "", place);
  expectWorking(look);
  return look.places.map((text) => text.replace(/^:\s*/, ""));
}

export async function expectInSight(
  scope: Scope,
  text: string,
  place: Place,
): Promise<void> {
  const { found, hidden } = await lookForWords(scope, text, {
    ...ANYHOW,
    ...place,
  });
  if (found.length + hidden > 0 && found.every((one) => one.isCovered))
    throw new Unclear(`"${text}" only where no one can see it`);
}

/** The lines of the rows or cards that can be seen, without totals and "No results". An empty list on an error page is none. */
export async function linesOf(items: Locator): Promise<string[]> {
  const look = await lookForElements(items);
  expectWorking(look);
  const listed = look.found.filter((one) => one.isListed);
  const trouble = look.troubles.error ?? look.troubles.request;
  if (listed.length === 0 && trouble) throw new Unclear(trouble);
  if (listed.length > 0 && listed.every((one) => one.isCovered))
    throw new Unclear("them under a cover");
  return listed.map((one) => one.line);
}

/** The cells under a header, but for those of totals. */
export async function cellsUnder(
  scope: Scope,
  column: string,
): Promise<string[]> {
  const cells = await textsIn(scope, { column, withoutTotals: true });
  if (cells.length === 0)
    throw new Unclear(`no rows under a column "${column}"`);
  return cells;
}

/** Asks until `read` no longer throws `Unclear`. It may reword the expectation by what it has found. */
export async function steadily<Value>(
  scope: Scope,
  expectation: string,
  { timeout }: Patience,
  read: (reword: (expectation: string) => void) => Promise<Value>,
): Promise<Value> {
  let [value, said]: [Value?, string?] = [];
  const ask = async () => {
    try {
      value = await read((words) => (said = words));
      return "";
    } catch (error) {
      if (error instanceof Unclear) return error.message;
      throw error;
    }
  };
  await finishWork(pageOf(scope), true);
  await insist(
    () => said ?? expectation,
    ask,
    () => timeout,
  );
  return value!;
}
