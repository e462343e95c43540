// Checks on the file that the last action downloaded.
import { readFile } from "node:fs/promises";
import type { Page } from "@playwright/test";
import { downloads } from "../downloads.js";
import { wholeName, wholeWords } from "../selectors.js";
import { quoted } from "../sight/wording.js";
import { type Bounds, judge } from "./amounts.js";
import { faultOfRows, says, type Strictness } from "./rows.js";

const fail = (expectation: string, found: string) =>
  new Error(
    `Expected the downloaded file ${expectation}\nThe file had ${found}`,
  );

/** A PDF or an archive keeps its text packed, so to find nothing in it would prove nothing. */
async function textOf(page: Page): Promise<string> {
  const download = await downloads.expectDownload(page);
  const bytes = await readFile(await download.path());
  const text = new TextDecoder(
    bytes.toString("hex", 0, 2) === "fffe" ? "utf-16le" : "utf-8",
  ).decode(bytes);
  if (text.includes("\0") || text.startsWith("%PDF"))
    throw fail("to be a text or a CSV", "binary content, such as a PDF's");
  return text;
}

/** The separator is the one of comma, semicolon and tab that the first line has most of. */
export function parseCsv(text: string): string[][] {
  const [first = ""] = text.replace(/"[^"]*"/g, "").split(/[\r\n]/);
  const times = (mark: string) => first.split(mark).length;
  const [mark] = [",", ";", "\t"].sort(
    (one, other) => times(other) - times(one),
  );
  const cell = new RegExp(
    `(?:"((?:[^"]|"")*)"|([^${mark}\\r\\n]*))(${mark}|\\r\\n?|\\n|$)`,
    "g",
  );
  const rows: string[][] = [[]];
  for (const [, inQuotes, bare = "", end] of text.matchAll(cell)) {
    rows.at(-1)!.push(inQuotes?.replaceAll('""', '"') ?? bare);
    if (end !== mark) rows.push([]);
  }
  return rows.filter((row) => row.some((one) => one.trim() !== ""));
}

function placesOf(columns: string[], header: string[]): number[] {
  return columns.map((name) => {
    const at = header.findIndex((title) => wholeName(name).test(title));
    if (at < 0)
      throw fail(
        `to have a column ${quoted(name)}`,
        `the columns ${quoted(header.join(", "))}`,
      );
    return at;
  });
}

export const downloaded = {
  async name(page: Page): Promise<string> {
    return (await downloads.expectDownload(page)).suggestedFilename();
  },

  async expectName(
    page: Page,
    part: string,
    how: "includes" | "startsWith" | "endsWith",
  ): Promise<void> {
    const name = await downloaded.name(page);
    const words = {
      includes: "holds",
      startsWith: "starts with",
      endsWith: "ends with",
    };
    if (!name[how](part))
      throw fail(
        `to have a name that ${words[how]} ${quoted(part)}`,
        `the name ${quoted(name)}`,
      );
  },

  async expectText(
    page: Page,
    words: string,
    options: { not?: boolean } = {},
  ): Promise<void> {
    const text = await textOf(page);
    if (text.trim() === "") throw fail("to hold something", "nothing");
    // In a CSV, the comma after a number starts the next cell.
    const isCsv = /\.[ct]sv$/i.test(await downloaded.name(page));
    const texts = isCsv ? [text, ...parseCsv(text).flat()] : [text];
    const has = texts.some((one) => wholeWords(words).test(one));
    if (has === Boolean(options.not))
      throw fail(
        `${has ? "not " : ""}to hold ${quoted(words)}`,
        has ? "it" : quoted(text.replace(/\s+/g, " ")),
      );
  },

  /** The header is no row. */
  async expectRowCount(page: Page, bounds: Bounds): Promise<void> {
    const value = Math.max(0, parseCsv(await textOf(page)).length - 1);
    const { wanted, holds } = await judge({ value, places: 0 }, bounds, page);
    if (!holds)
      throw fail(`to have ${wanted} rows below its header`, String(value));
  },

  /** One row has each of these as a cell. */
  async expectRow(page: Page, cells: string[]): Promise<void> {
    const rows = parseCsv(await textOf(page));
    const fits = (row: string[]) =>
      cells.every((wanted) => row.some((cell) => says(cell, wanted, "en")));
    if (!rows.some(fits))
      throw fail(
        `to have a row with ${cells.map(quoted).join(", ")}`,
        `${rows.length} other lines`,
      );
  },

  /** The first row names the columns. The file may have others. */
  async expectRows(
    page: Page,
    [columns = [], ...wanted]: string[][],
    options: Strictness = {},
  ): Promise<void> {
    const [header = [], ...rows] = parseCsv(await textOf(page));
    const places = placesOf(columns, header);
    const shown = rows.map((row) => places.map((at) => row[at] ?? ""));
    const fault = faultOfRows(shown, wanted, options, "en");
    if (fault) throw fail("to have the rows of the step's table", fault);
  },
};
