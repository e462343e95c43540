// Texts and numbers that are taken from a page, to be kept or compared.
import type { Locator, Page } from "@playwright/test";
import { escapeRegExp } from "../selectors.js";
import { pageOf, type Scope } from "../sight/looking.js";
import type { Place } from "../sight/places.js";
import { quoted } from "../sight/wording.js";
import { waits } from "../waits.js";
import { Amount, type Bounds, judge } from "./amounts.js";
import {
  figureOf,
  numbersIn,
  onlyNumber,
  Unclear,
  type Written,
} from "./numbers.js";
import {
  cellsUnder,
  expectInSight,
  habitsOf,
  linesOf,
  type Patience,
  steadily,
  textsIn,
} from "./reading.js";

export interface Part {
  after?: string;
  before?: string;
  /** Only the number there. Beside `after` or `before`, it may have letters, as in "SO-17". */
  number?: boolean;
}

export interface Wanted extends Place, Part, Patience {
  /** The one word with a digit in it. */
  code?: boolean;
  /** How many things the locator finds. */
  count?: boolean;
  /** The sum of this column. */
  sum?: string;
  /** The number that stands with these words, as in "25 open" and "Open (25)". */
  counter?: string;
  /** The number or code that follows these words, as in "Order #17". */
  tagged?: string;
}

const CODE = String.raw`(?:[-\u2212](?=\p{Sc}|\d))?\p{Sc}?(?:[\p{L}\d]+[-/_.])*[\p{L}]*\d(?:[-/_.,]?[\p{L}\d])*`;

const wordsOf = (words: string) =>
  (/^[\p{L}\d]/u.test(words) ? String.raw`(?<![\p{L}\d])` : "") +
  words
    .trim()
    .split(/\s+/)
    .map(escapeRegExp)
    .join(String.raw`\s+`) +
  (/\p{L}$/u.test(words) ? String.raw`(?!\p{L})` : "");

function matches(text: string, ...patterns: string[]): string[] {
  const all = patterns.flatMap((source) => [
    ...text.matchAll(new RegExp(source, "gimu")),
  ]);
  return all.map((found) => found[1]!.trim()).filter(Boolean);
}

function partsOf(text: string, { after, before, number }: Part): string[] {
  const value = number ? `(${CODE})` : before ? "(.+?)" : "(.+)";
  const start = after
    ? String.raw`${wordsOf(after)}[\s:${number ? "#" : ""}]*`
    : number
      ? String.raw`(?<!\S)`
      : "^";
  return matches(
    text,
    start + value + (before ? String.raw`\s*${wordsOf(before)}` : ""),
  );
}

/** One thing is counted in the singular. */
function countersIn(text: string, words: string): string[] {
  const stem = words.replace(/(ies|(?<=s|x|ch|sh)es|s)$/i, "");
  const name = `${wordsOf(stem).replace(/\(\?!.*$/, "")}(?:y|ies|e?s|\\(s\\))?(?!\\p{L})`;
  const number = String.raw`(\d+(?:[.,]\d{3})*)`;
  const told = matches(
    text,
    String.raw`(?<![\p{L}\d.,#/-])${number}[^\S\n]+${name}(?![^\S\n]+(?:per|a|selected)\b)`,
    String.raw`^(?:(?:total|all|number of)\s+)?${name}(?::\s*|[^\S\n]*\(?)${number}\)?$`,
  );
  return told.length > 0
    ? told
    : matches(text, String.raw`^(?:total\s+)?${name}\n${number}$`);
}

function valuesIn(text: string, wanted: Wanted): string[] {
  const { counter, tagged, after, before } = wanted;
  if (counter) return countersIn(text, counter);
  if (wanted.code) return matches(text, String.raw`(?<![\p{L}\d])(${CODE})`);
  const tag = String.raw`(?:\s*(?:number|no\.?|nr\.?|id|code|reference|ref\.?|is\b|[#:]))*\s*`;
  if (tagged) return matches(text, `${wordsOf(tagged)}${tag}(${CODE})`);
  return after || before ? partsOf(text, wanted) : text ? [text] : [];
}

function only(values: string[], instead: string): string {
  const [value, ...others] = new Set(values);
  if (value === undefined) throw new Unclear(instead);
  if (others.length === 0) return value;
  throw new Unclear(
    `several: ${[value, ...others].slice(0, 5).map(quoted).join(", ")}`,
  );
}

async function sumOf(scope: Scope, column: string): Promise<Written> {
  const { decimal } = await habitsOf(pageOf(scope));
  const cells = (await cellsUnder(scope, column)).filter(Boolean);
  const figures = cells.map((text) => figureOf({ text, decimal }));
  const sum = figures.reduce((all, { value }) => all + value, 0);
  return {
    text: sum.toFixed(Math.max(0, ...figures.map(({ places }) => places))),
    decimal: ".",
  };
}

async function readOnce(scope: Scope, wanted: Wanted): Promise<Written> {
  if (wanted.count)
    return {
      text: String((await linesOf(scope as Locator)).length),
      decimal: ".",
    };
  if (wanted.sum) return sumOf(scope, wanted.sum);
  const { decimal } = await habitsOf(pageOf(scope));
  const place = { ...wanted, lone: true };
  const texts = await textsIn(scope, place);
  const all = texts.join(" ").replace(/\n/g, " ");
  const instead =
    texts.length === 0
      ? "no such place"
      : all.length > 160
        ? "nothing like it"
        : all
          ? quoted(all)
          : "nothing there";
  const text = only(
    texts.flatMap((one) => valuesIn(one, wanted)),
    instead,
  );
  const isBare = wanted.number && !wanted.after && !wanted.before;
  const value = isBare
    ? onlyNumber({ text, decimal }).replace(/\s?\p{Sc}\s?/u, "")
    : text;
  await expectInSight(scope, value, place);
  return { text: value, decimal };
}

function sought(wanted: Wanted): string {
  const { after, before, column, counter, count, label, number, sum, tagged } =
    wanted;
  const name = label ?? column ?? tagged;
  if (count || counter)
    return `the number of ${counter ? quoted(counter) : "them"}`;
  if (sum) return `the sum of the column ${quoted(sum)}`;
  const sides = [
    after && `after ${quoted(after)}`,
    before && `before ${quoted(before)}`,
    name && `of ${quoted(name)}`,
  ];
  return [`the ${number || wanted.code ? "number" : "value"}`, ...sides]
    .filter(Boolean)
    .join(" ");
}

export const figures = {
  /** The one value in this place. Several, or none, are an error. */
  read(scope: Scope, wanted: Wanted = {}): Promise<Written> {
    return steadily(scope, `to see ${sought(wanted)}`, wanted, async () => {
      const { text, decimal } = await readOnce(scope, wanted);
      const lines = text.split("\n");
      if (lines.length > 3)
        throw new Unclear(
          `${lines.length} lines there, from ${quoted(lines[0]!)} on`,
        );
      return { text: lines.join(" "), decimal };
    });
  },

  async expectAmount(
    scope: Scope,
    bounds: Bounds,
    wanted: Wanted = {},
  ): Promise<void> {
    await steadily(
      scope,
      `to see ${sought(wanted)}`,
      wanted,
      async (reword) => {
        const shown = await readOnce(scope, wanted);
        const same = bounds.is instanceof Amount ? bounds.is.text : undefined;
        if (same === shown.text) return;
        const isText =
          same !== undefined && /\p{L}[-_/]?\d/u.test(same + " " + shown.text);
        if (isText || (same !== undefined && numbersIn(shown).length === 0)) {
          reword(`${sought(wanted)} to be ${quoted(same)}`);
          throw new Unclear(quoted(shown.text));
        }
        const verdict = await judge(figureOf(shown), bounds, pageOf(scope));
        reword(`${sought(wanted)} to be ${verdict.wanted}`);
        if (!verdict.holds) throw new Unclear(quoted(shown.text));
      },
    );
  },

  /** The address, or a part of it, once the last action has led where it leads. */
  async address(page: Page, part: Part = {}): Promise<string> {
    await waits.forPendingWork(page);
    return steadily(
      page,
      `to see ${sought(part)} in the address`,
      {},
      async () => {
        const { pathname, search, hash, href } = new URL(page.url());
        const pieces = (pathname + search + hash).split(/[/?&#=]/);
        const instead = quoted(pathname + hash);
        if (part.after) {
          const end = part.before
            ? `(.+?)${escapeRegExp(part.before)}`
            : part.number
              ? "(\\d+)"
              : "([^/?&#]+)";
          return decodeURIComponent(
            only(
              matches(href, `${escapeRegExp(part.after)}[/=]?${end}`),
              instead,
            ),
          );
        }
        const isId = (piece: string) => /^(\d+|(?=.*\d)[\w-]{8,})$/.test(piece);
        return part.number ? only(pieces.filter(isId), instead) : href;
      },
    );
  },

  /** The number that goes with a label on the page. */
  labelled: (label: string) =>
    new Amount(
      async (page) =>
        figureOf(await readOnce(page, { label }).catch(naming(label))).value,
    ),

  sumOf: (column: string) =>
    new Amount(async (page) => figureOf(await sumOf(page, column)).value),
};

const naming = (label: string) => (error: unknown) => {
  throw error instanceof Unclear
    ? new Unclear(`${error.message} for ${quoted(label)}`)
    : error;
};
