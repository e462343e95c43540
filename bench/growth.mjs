// Inputs that once took far more than their size, each at two sizes.
import assert from "node:assert/strict";
import { CONFIG } from "./journeys.mjs";
import { CLI, fill, folderWith, race, run } from "./measure.mjs";

/**
 * @typedef {{ files: string[][], args: string[], status?: number, expects: RegExp, before?: string[][] }} Input
 *   `before` are the files of an earlier `gen`, which `files` then replace.
 * @typedef {{ work: string, size: number, input: (size: number) => Input }} Case `size` is the smaller one.
 */

/** @type {<T>(count: number, make: (index: number) => T) => T[]} */
const many = (count, make) => Array.from({ length: count }, (_, index) => make(index));

/** @type {(index: number, steps: string[], scope?: string) => string[]} */
const journey = (index, steps, scope = "shop") => [
  `journeys/JRN-${index}.md`,
  `---\nid: JRN-${index}\ntitle: Work ${index}\nstatus: clarified\ntier: release\nscope: ${scope}\nactor: clerk\n---

## Acceptance Criteria\n\n### AC-1: It works\n- ${steps.join("\n- ")}\n`,
];

/** @type {(count: number) => RegExp} */
const generated = (count) => new RegExp(`Journeys: ${count} generated`);

/** @type {(depth: number) => Input} */
function nestedFlows(depth) {
  const flow = (/** @type {number} */ at) => `  deep.level${at + 1}:\n${`    - Call deep.level${at}\n`.repeat(2)}`;
  const config = [
    "journeys/journeys.config.yml",
    `flows:\n  deep.level0:\n    - Reload\n${many(depth, flow).join("")}`,
  ];
  const files = [CONFIG, config, journey(0, [`Call deep.level${depth}`, 'See "Done"'])];
  return { files, args: ["gen"], expects: generated(1) };
}

/** @type {(count: number) => Input} */
function listedEntries(count) {
  const entry = (/** @type {number} */ at) => [`act${at}`, { strategy: "role", role: "button", name: `Act ${at}` }];
  const catalog = JSON.stringify({ version: 2, entries: { all: Object.fromEntries(many(count, entry)) } });
  const steps = (/** @type {number} */ index) => [...many(16, (at) => `Click "Act ${16 * index + at}"`), 'See "Done"'];
  const journeys = many(50, (index) => journey(index, steps(index)));
  return {
    files: [CONFIG, ["artk/selectors.catalog.json", catalog], ...journeys],
    args: ["gen"],
    expects: generated(50),
  };
}

/** @type {(count: number, button: string) => string[][]} */
function rowJourneys(count, button) {
  const row = (/** @type {string} */ end) => `"Order of the northern warehouse for customer ${end}"`;
  const steps = (/** @type {number} */ index) =>
    many(8, (at) => `In the ${row(`${index} ${at}`)} row, click "${button}"`);
  return [CONFIG, ...many(count, (index) => journey(index, [...steps(index), 'See "Done"']))];
}

/** @type {(count: number, last?: string) => string[][]} */
function longSpec(count, last = "") {
  const test = (/** @type {number} */ at) => `test("case ${at}", async ({ page }) => {
  await page.goto(start);
  await expect(page.getByText("Row ${at}")).toBeVisible();${last}
});\n`;
  const head = 'import { expect, test } from "@playwright/test";\n\nconst start = "/rows";\n';
  return [["tests/long.spec.ts", head + many(count, test).join("")]];
}

/** @type {(rows: number) => Input} */
function outline(rows) {
  const steps = many(99, (at) => `    When I enter "<value>" in the "Field ${at}" field\n`).join("");
  const examples = many(rows, (at) => `      | v${at} |\n`).join("");
  const text = `Feature: Forms\n\n  Scenario Outline: Fill <value>\n${steps}    Then I see "<value>"

    Examples:\n      | value |\n${examples}`;
  return {
    files: [["forms.feature", text]],
    args: ["gherkin", "validate", "forms.feature"],
    expects: /^valid /,
  };
}

/** @type {Case[]} */
export const CASES = [
  { work: "`gen`, flows that each call the one before twice, # deep", size: 280, input: nestedFlows },
  { work: "`gen`, # catalog entries and 800 ungrounded steps", size: 1000, input: listedEntries },
  {
    work: "`gen`, # Journeys in a scope, with row names that start alike",
    size: 100,
    input: (count) => ({ files: rowJourneys(count, "Edit"), args: ["gen"], expects: generated(count) }),
  },
  {
    work: "`gen`, those # Journeys after each step has changed",
    size: 100,
    input: (count) => ({
      before: rowJourneys(count, "Edit"),
      files: rowJourneys(count, "Open"),
      args: ["gen"],
      expects: generated(count),
    }),
  },
  {
    work: "`validate`, one spec of # tests",
    size: 500,
    input: (count) => ({ files: longSpec(count), args: ["validate", "tests", "--json"], expects: /"filesLinted": ?1/ }),
  },
  {
    work: "`validate`, one spec of # tests with a finding in each",
    size: 500,
    input: (count) => ({
      files: longSpec(count, "\n  await page.pause();"),
      args: ["validate", "tests", "--json", "--strict"],
      status: 1,
      expects: new RegExp(`"line": ?${5 * count + 2}\\b`),
    }),
  },
  { work: "`gherkin validate`, an outline of 100 steps and # rows", size: 500, input: outline },
];

/** @type {(scratch: string, input: Input) => import("./measure.mjs").Job} */
export function job(scratch, { files, args, status, expects, before }) {
  const cwd = folderWith(scratch, before ?? []);
  if (before) run({ cwd, args: [CLI, "gen"] });
  fill(cwd, files);
  return { cwd, args: [CLI, ...args], status, check: (stdout) => assert.match(stdout, expects) };
}

/** @type {import("./gen.mjs").Benchmark} */
export function growth({ scratch, rounds = 3 }) {
  return CASES.map(({ work, size, input }) => {
    const [large, small] = [10 * size, size].map((count) => count.toLocaleString("en"));
    const [ours, theirs] = race(
      [10 * size, size].map(input).map((one) => () => job(scratch, one)),
      rounds,
    );
    return {
      work: work.replace("#", large),
      beside: small,
      ours,
      theirs,
      goal: { atMost: 12 },
      mostMb: Math.floor(12 * (theirs.mb ?? 0)),
    };
  });
}
