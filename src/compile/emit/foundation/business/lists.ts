// Checks on a whole list or table.
import type { Locator } from "@playwright/test";
import {
  lookForElements,
  lookForWords,
  pageOf,
  type Scope,
} from "../sight/looking.js";
import { quoted } from "../sight/wording.js";
import { ANYHOW, type Wanted } from "../sight/words.js";
import { datesIn, isSameDay } from "./dates.js";
import { figureOf, numbersIn, Unclear } from "./numbers.js";
import {
  cellsUnder,
  habitsOf,
  linesOf,
  type Patience,
  steadily,
  textsIn,
} from "./reading.js";
import { faultOfRows, type Strictness } from "./rows.js";

type Each = Pick<Wanted, "as" | "column"> & Patience;
type Comparison = (one: string, other: string) => number;

/** The first row or card for which it is `sought` whether it shows the text. */
async function firstThat(
  items: Locator,
  text: string,
  options: Each,
  sought: boolean,
): Promise<string | undefined> {
  const { language } = await habitsOf(items.page());
  for (const item of await items.all()) {
    const [seen] = (await lookForElements(item)).found;
    if (!seen?.isListed) continue;
    const look = await lookForWords(item, text, { ...ANYHOW, ...options });
    if (look.places.length === 0)
      throw new Unclear(`no column ${quoted(options.column ?? "")}`);
    const dates = /^\d{4}-\d\d-\d\d$/.test(text)
      ? datesIn(look.places.join("\n"), language)
      : [];
    const shows =
      look.found.some((one) => one.fits) ||
      dates.some((date) => isSameDay(date, text));
    if (shows === sought) return seen.line;
  }
  return undefined;
}

/** Dates and numbers have one order. Words have several, by how an app treats case, accents and digits. */
async function ordersFor(scope: Scope, cells: string[]): Promise<Comparison[]> {
  const { language, decimal } = await habitsOf(pageOf(scope));
  const by = (key: (cell: string) => number) => [
    (one: string, other: string) => key(one) - key(other),
  ];
  if (cells.every((cell) => datesIn(cell, language).length === 1)) {
    return by((cell) => {
      const {
        year = 2000,
        month = 1,
        day,
        hour = 0,
        minute = 0,
        second = 0,
      } = datesIn(cell, language)[0]!;
      return Date.UTC(year, month - 1, day, hour, minute, second);
    });
  }
  const around = (text: string) => {
    const numbers = numbersIn({ text, decimal });
    return numbers.length === 1
      ? text.replace(numbers[0]!, "").replace(/s$/, "")
      : undefined;
  };
  const frames = new Set(cells.map(around));
  if (
    frames.size === 1 &&
    !frames.has(undefined) &&
    !/\p{L}{4}/u.test([...frames][0]!)
  )
    return by((text) => figureOf({ text, decimal }).value);
  const byCode: Comparison = (one, other) =>
    Number(one > other) - Number(one < other);
  const collators = [true, false].map(
    (numeric) =>
      new Intl.Collator(language, { numeric, sensitivity: "base" }).compare,
  );
  return [
    ...collators,
    byCode,
    (one, other) => byCode(one.toLowerCase(), other.toLowerCase()),
  ];
}

export const lists = {
  /** An empty list proves nothing, and fails. */
  async expectEvery(
    items: Locator,
    text: string,
    options: Each = {},
  ): Promise<void> {
    await steadily(
      items,
      `every one to show ${quoted(text)}`,
      options,
      async () => {
        if ((await linesOf(items)).length === 0)
          throw new Unclear("none at all");
        const odd = await firstThat(items, text, options, false);
        if (odd !== undefined) throw new Unclear(quoted(odd));
      },
    );
  },

  async expectNone(
    items: Locator,
    text: string,
    options: Each = {},
  ): Promise<void> {
    await steadily(items, `none to show ${quoted(text)}`, options, async () => {
      await linesOf(items);
      const odd = await firstThat(items, text, options, true);
      if (odd !== undefined) throw new Unclear(quoted(odd));
    });
  },

  /** With no column, `scope` finds the items, which are sorted by their first lines. Empty cells are passed over. */
  async expectSorted(
    scope: Scope,
    options: { column?: string; descending?: boolean } & Patience = {},
  ): Promise<void> {
    const { column, descending } = options;
    const order = `in ${descending ? "descending" : "ascending"} order`;
    await steadily(
      scope,
      `${column ? `the column ${quoted(column)}` : "them"} ${order}`,
      options,
      async () => {
        const texts = column
          ? await cellsUnder(scope, column)
          : await textsIn(scope, {});
        const cells = texts
          .map((text) => (column ? text : text.split("\n")[0]!))
          .filter(Boolean);
        if (new Set(cells).size < 2)
          throw new Unclear(
            "fewer than two different values, which are in any order",
          );
        const breaks = (await ordersFor(scope, cells)).map((compare) =>
          cells.findIndex(
            (cell, at) =>
              at > 0 &&
              compare(cells[at - 1]!, cell) * (descending ? -1 : 1) > 0,
          ),
        );
        const at = Math.max(...breaks);
        if (!breaks.includes(-1))
          throw new Unclear(
            `${quoted(cells[at - 1]!)} before ${quoted(cells[at]!)}`,
          );
      },
    );
  },

  /** The first row names the columns. The table may have others. */
  async expectRows(
    scope: Scope,
    [header = [], ...rows]: string[][],
    options: Strictness & Patience = {},
  ): Promise<void> {
    await steadily(scope, "the rows of the step's table", options, async () => {
      const { language } = await habitsOf(pageOf(scope));
      const columns = await Promise.all(
        header.map((name) => cellsUnder(scope, name)),
      );
      if (new Set(columns.map(({ length }) => length)).size > 1)
        throw new Unclear(
          "these columns in several tables, or with different numbers of rows",
        );
      const shown = columns[0]!.map((_, at) =>
        columns.map((cells) => cells[at]!),
      );
      const fault = faultOfRows(shown, rows, options, language);
      if (fault) throw new Unclear(fault);
    });
  },
};
