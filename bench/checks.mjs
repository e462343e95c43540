// How often a generated check passes on a page that is broken. README.md, beside this file, has the method.
//
//   npm run bench:checks -- [--seed N] [--kind KIND] [--cases N] [--only ID] [--keep] [--timeout MS] [--workers N]
//
// `--only` takes a sentence's id from an earlier report. `--keep` leaves the project, with every page in `pages/`.
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { parseArgs, stripVTControlCharacters } from "node:util";
import { chromium } from "@playwright/test";
import { findBrowser } from "../scripts/lib/browser.mjs";
import { fail, root } from "../scripts/lib/shell.mjs";
import { capturedPages } from "./checks/pages.mjs";
import { chooseSentences, KINDS } from "./checks/sentences.mjs";
import { trial } from "./checks/trial.mjs";
import { loadHarness } from "./ground.mjs";

/** @typedef {import("./checks/trial.mjs").Result} Result */

const MOST_PASSING = 0.01;
// Only green sentences have cases, so a whole run makes more than it needs.
const [LEAST_CASES, PLANNED_CASES] = [500, 600];

const { values } = parseArgs({
  options: {
    seed: { type: "string", default: "1" },
    kind: { type: "string", multiple: true },
    cases: { type: "string" },
    only: { type: "string", multiple: true },
    keep: { type: "boolean" },
    timeout: { type: "string", default: "500" },
    workers: { type: "string", default: "3" },
  },
});
for (const name of /** @type {const} */ (["seed", "cases", "timeout", "workers"])) {
  if (!/^[1-9]\d*$/.test(values[name] ?? "1")) fail(`\`--${name}\` takes a whole number, from 1`);
}
const unknown = values.kind?.find((kind) => !KINDS.includes(kind));
if (unknown) fail(`there is no kind \`${unknown}\``, `choose among ${KINDS.join(", ")}`);
const harness = (await loadHarness()) ?? fail("this benchmark needs the proving ground beside the checkout");

const kinds = KINDS.filter((kind) => values.kind?.includes(kind) ?? true);
const cases = Number(values.cases ?? (PLANNED_CASES * kinds.length) / KINDS.length);
const browser = await chromium.launch({ executablePath: findBrowser() });
const captures = await capturedPages(browser, harness);
const sentences = await chooseSentences(browser, captures, { seed: values.seed, kinds, cases, only: values.only });
await browser.close();
const missing = values.only?.find((id) => !sentences.some((sentence) => sentence.id === id));
if (missing) fail(`seed ${values.seed} has no sentence \`${missing}\``, "take the id and the seed from one report");

const folder = fs.mkdtempSync(path.join(os.tmpdir(), "artk-bench-"));
if (values.keep) keepPages();
else process.on("exit", () => fs.rmSync(folder, { recursive: true, force: true }));
const options = { timeout: Number(values.timeout), workers: Number(values.workers) };
const results = await trial(harness.Instance.create(root, folder), sentences, options);

listMisses(results);
printTables(results);
const judged = results.flatMap((result) => result.cases);
const needed = values.cases || values.kind || values.only ? 1 : LEAST_CASES;
if (judged.length < needed) fail(`green sentences have ${judged.length} cases, and ${needed} are needed`);
process.exitCode = judged.filter(({ passed }) => passed).length > MOST_PASSING * judged.length ? 1 : 0;

function keepPages() {
  fs.mkdirSync(path.join(folder, "pages"));
  for (const { id, intact, twins } of sentences) {
    for (const { name, html } of [intact, ...twins]) {
      fs.writeFileSync(path.join(folder, "pages", `${id}-${name.replace(/\W+/g, "-")}.html`), html);
    }
  }
  console.error(`The project, its implement.log and its pages/ are in ${folder}`);
}

/** @param {Result[]} results */
function listMisses(results) {
  const misses = results.filter(({ notGreen, cases }) => notGreen || cases.some(({ passed }) => passed));
  for (const { sentence, notGreen, why = "", cases } of misses) {
    const passing = cases.filter(({ passed }) => passed).map(({ name }) => name);
    const verdicts = {
      implement: "NOT GREEN: `implement` failed",
      control: `NOT GREEN within ${values.timeout} ms: ${stripVTControlCharacters(why).split("\n")[0]}`,
    };
    console.log(`${sentence.id} on ${sentence.page}: ${sentence.steps.join(", then ")}`);
    console.log(`    ${notGreen ? verdicts[notGreen] : `PASSES: ${passing.join("; ")}`}`);
  }
  if (misses.length === 0) return;
  console.log(
    `\nTo repeat one: npm run bench:checks -- --seed ${values.seed} --keep --only ${misses[0].sentence.id}\n`,
  );
}

/** @param {Result[]} results */
function printTables(results) {
  const line = (/** @type {(string | number)[]} */ ...cells) => console.log(`| ${cells.join(" | ")} |`);
  const tally = (/** @type {Result["cases"]} */ cases) => {
    const passing = cases.filter(({ passed }) => passed).length;
    return [cases.length, cases.length > 0 ? `${passing} (${((100 * passing) / cases.length).toFixed(1)}%)` : "-"];
  };
  /** @type {(name: string, rows: Result[]) => void} */
  const kindLine = (name, rows) => {
    const red = ["implement", "control"].map((stage) => rows.filter(({ notGreen }) => notGreen === stage).length);
    line(name, rows.length, ...red, ...tally(rows.flatMap(({ cases }) => cases)));
  };
  line("Check", "Sentences", "Not implemented", "Control fails", "Broken cases", "Pass");
  console.log("|---|--:|--:|--:|--:|--:|");
  for (const kind of kinds) {
    const rows = results.filter(({ sentence }) => sentence.kind === kind);
    if (rows.length > 0) kindLine(kind, rows);
  }
  kindLine("**All**", results);

  console.log("\n| Break | Broken cases | Pass |\n|---|--:|--:|");
  const cases = results.flatMap((result) => result.cases);
  for (const name of new Set(cases.map((one) => one.name).sort())) {
    line(name, ...tally(cases.filter((one) => one.name === name)));
  }
}
