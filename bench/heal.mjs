// How often healing finds a changed element, or takes a wrong one. README.md, beside this file, has the method.
//
//   npm run bench:heal -- [--seed N] [--each N] [--keep FOLDER] [--running django-admin=URL] [--misses]
//
// `--keep` stores the captured pages and the cases, and reuses those that it finds. `--misses` lists them.
import { createHash } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { chromium } from "@playwright/test";
import { findBrowser } from "../scripts/lib/browser.mjs";
import { buildExample } from "../scripts/lib/cargo.mjs";
import { run } from "../scripts/lib/shell.mjs";
import { behaviours } from "./heal/behaviour.mjs";
import { capture } from "./heal/capture.mjs";
import { casesOf } from "./heal/cases.mjs";
import { DISGUISED, PRESENT, REMOVED, REPLACED } from "./heal/mutate.mjs";

/** @typedef {import("./heal/cases.mjs").Case} Case */
/** @typedef {Omit<Case, "heal"> & { name: string, ours: number | null, tried: number | null, why: string }} Result */
/** @typedef {{ seed?: number, each?: number, keep?: string, running?: Record<string, string> }} Options */

const LEAST_RIGHT = 0.9;
const MOST_WRONG = 0.005;
const MOST_STRANGERS = 0.01;

/** Builds `heal/judge.rs`, unless ARTK_HEAL_JUDGE names it, and returns the way to ask it. */
function startJudge() {
  const program = process.env.ARTK_HEAL_JUDGE ?? buildExample("heal-judge");
  return (/** @type {object[]} */ requests) => {
    const input = requests.map((request) => `${JSON.stringify(request)}\n`).join("");
    const { stdout } = run(program, [], { input, stdio: ["pipe", "pipe", "inherit"] });
    return stdout
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line));
  };
}

/** @type {<T>(folder: string | undefined, name: string, make: () => Promise<T>) => Promise<T>} */
async function kept(folder, name, make) {
  if (!folder) return make();
  const file = path.join(folder, `${name}.json`);
  fs.mkdirSync(folder, { recursive: true });
  if (!fs.existsSync(file)) fs.writeFileSync(file, JSON.stringify(await make()));
  return JSON.parse(fs.readFileSync(file, "utf8"));
}

/** @param {number} state */
const generator = (state) => () => {
  state = (Math.imul(state ^ (state >>> 15), 0x2c1b3c6d) + 0x6d2b79f5) >>> 0;
  return state / 2 ** 32;
};

/** A generator whose numbers are unlike those of any similar text's. @param {string} text */
const scattered = (text) => generator(createHash("sha256").update(text).digest().readUInt32BE());

/** @param {Options} [options] */
export async function benchHeal({ seed = 1, each = 10, keep, running = {} } = {}) {
  const ask = startJudge();
  const ground = (/** @type {string} */ listing) => ask([{ ground: { listing } }])[0];
  /** Kept cases need none. @type {import("@playwright/test").Browser | undefined} */
  let launched;
  const browser = async () => (launched ??= await chromium.launch({ executablePath: findBrowser() }));
  /** @type {Result[]} */
  const results = [];
  try {
    for (const [at, captured] of (await kept(keep, "pages", async () => capture(await browser(), running))).entries()) {
      const make = async () => {
        const page = await (await browser()).newPage();
        const how = { random: generator(seed * 1000 + at), each, ground };
        return casesOf(page, captured, how).finally(() => page.close());
      };
      const { green, cases } = await kept(keep, `cases-${seed}-${each}-${at}`, make);
      const questions = cases.map((change, index) => {
        const randomFor = (/** @type {number} */ salt) => scattered(`${seed} ${at} ${index} ${salt}`);
        return { heal: { ...change.heal, ...behaviours(green, change, randomFor) } };
      });
      const [, ...answers] = ask([{ ground: { listing: green } }, ...questions]);
      const { nodes } = JSON.parse(green);
      for (const [index, { heal, ...rest }] of cases.entries()) {
        const name = `${captured.name}: ${nodes[heal.element].role} "${nodes[heal.element].name ?? ""}"`;
        const { element: ours, tried, why } = answers[index];
        results.push({ ...rest, name, ours, tried, why });
      }
    }
  } finally {
    await launched?.close();
  }
  return results;
}

/** @type {(results: Result[], choice: (result: Result) => number | null) => Record<"right" | "refused" | "wrong", number>} */
function shares(results, choice) {
  const share = (/** @type {(result: Result) => boolean} */ holds) => results.filter(holds).length / results.length;
  return {
    right: share((result) => choice(result) === result.truth),
    refused: share((result) => choice(result) === null),
    wrong: share((result) => choice(result) !== null && choice(result) !== result.truth),
  };
}

/** Prints a Markdown table, and returns whether the figures meet the bar. @param {Result[]} results */
function report(results) {
  const of = (/** @type {string[]} */ kinds) => results.filter(({ kind }) => kinds.includes(kind));
  /** @type {(name: string, kinds: string[]) => [string, Result[]][]} */
  const group = (name, kinds) => [
    [`**${name}**`, of(kinds)],
    ["with `id`, `name` and `href` kept", of(kinds).filter(({ bare }) => !bare)],
    ["with them dropped", of(kinds).filter(({ bare }) => bare)],
    ...kinds.map((kind) => /** @type {[string, Result[]]} */ ([kind, of([kind])])),
  ];
  /** @type {((result: Result) => number | null)[]} */
  const methods = [({ ours }) => ours, ({ baseline }) => baseline.top, ({ baseline }) => baseline.guarded];
  const percent = (/** @type {number} */ share) => `${(100 * share).toFixed(1)}%`;
  console.log("| Change | Cases | Right | Refused | Wrong | Top score: right / wrong | With a margin: right / wrong |");
  console.log("|---|--:|--:|--:|--:|--:|--:|");
  /** @type {[string, Result[]][]} */
  const apart = [
    ...group("Replaced in place", REPLACED).slice(0, 3),
    ["**Replaced, under the old `id`**", of(DISGUISED)],
  ];
  for (const [name, rows] of [...group("Present", PRESENT), ...group("Removed", REMOVED), ...apart]) {
    const [ours, ...others] = methods.map((method) => shares(rows, method));
    const theirs = others.map(({ right, wrong }) => `${percent(right)} / ${percent(wrong)}`);
    console.log(`| ${[name, rows.length, ...Object.values(ours).map(percent), ...theirs].join(" | ")} |`);
  }
  console.log(
    `\n${of(REMOVED).filter(({ hasSibling }) => hasSibling).length} removals leave a control of the same role.`,
  );
  const strangers = of([...REMOVED, ...REPLACED]);
  const tried = strangers.filter(({ tried }) => tried !== null).length;
  console.log(`In ${tried} of ${strangers.length} removals and replacements, another control was tried.`);
  const [present, removed, replaced] = [PRESENT, REMOVED, REPLACED].map((kinds) => shares(of(kinds), methods[0]));
  return (
    present.right >= LEAST_RIGHT &&
    Math.max(present.wrong, removed.wrong) <= MOST_WRONG &&
    replaced.wrong <= MOST_STRANGERS
  );
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const { values } = parseArgs({
    options: {
      seed: { type: "string", default: "1" },
      each: { type: "string", default: "10" },
      keep: { type: "string" },
      running: { type: "string", multiple: true, default: [] },
      misses: { type: "boolean" },
    },
  });
  const running = Object.fromEntries((values.running ?? []).map((pair) => pair.split("=")));
  const results = await benchHeal({ seed: Number(values.seed), each: Number(values.each), keep: values.keep, running });
  for (const { kind, bare, name, ours, truth, why } of values.misses ? results : []) {
    const miss = ours === null ? "refused" : "wrong";
    if ((ours ?? -1) !== truth) console.log(`${miss} (${kind}${bare ? ", bare" : ""}) ${name}: ${why}`);
  }
  process.exitCode = report(results) ? 0 : 1;
}
