// `gen` from nothing, as a whole process.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { root } from "../scripts/lib/shell.mjs";
import { CONFIG, feature, journey, stepDefinitions } from "./journeys.mjs";
import { CLI, folderWith, peer, race, run } from "./measure.mjs";

/** @typedef {(context: import("./measure.mjs").Context) => import("./measure.mjs").Row[]} Benchmark */

const BDD_CONFIG = `const { defineBddConfig } = require("playwright-bdd");
module.exports = { testDir: defineBddConfig({ features: "features/*.feature", steps: "steps.js", outputDir: "specs" }) };
`;

/** @type {(count: number, make: (index: number) => string[]) => string[][]} */
const many = (count, make) => Array.from({ length: count }, (_, index) => make(index));

/** @type {(cwd: string, folder: string, count: number) => () => void} */
const expectFiles = (cwd, folder, count) => () => assert.equal(fs.readdirSync(path.join(cwd, folder)).length, count);

/** @type {(scratch: string, journeys: string[][], args?: string[]) => () => import("./measure.mjs").Job} */
function onJourneys(scratch, journeys, args = [CLI, "gen"]) {
  return () => {
    const cwd = folderWith(scratch, [CONFIG, ...journeys]);
    return { cwd, args, check: expectFiles(cwd, "tests/journeys", journeys.length) };
  };
}

/**
 * A file with all that `gen` writes for the Journeys, as the floor reads it.
 * @param {string} scratch
 * @param {string[][]} journeys
 */
function outputOf(scratch, journeys) {
  const job = onJourneys(scratch, journeys, [CLI, "gen", "--json"])();
  /** @type {{ file: string }[]} */
  const written = JSON.parse(run(job).stdout).files;
  const texts = written.map(({ file }) => fs.readFileSync(path.join(job.cwd, file)));
  const lengths = JSON.stringify(written.map(({ file }, at) => [file, texts[at].length]));
  fs.writeFileSync(path.join(scratch, "output"), Buffer.concat([Buffer.from(`${lengths}\n`), ...texts]));
  return path.join(scratch, "output");
}

/** @type {(scratch: string, count: number) => () => import("./measure.mjs").Job} */
function bddgen(scratch, count) {
  return () => {
    const setUp = Object.entries({ "playwright.config.js": BDD_CONFIG, "steps.js": stepDefinitions() });
    const cwd = folderWith(scratch, [...setUp, ...many(count, feature)]);
    fs.symlinkSync(path.join(root, "node_modules"), path.join(cwd, "node_modules"), "junction");
    const args = [path.join(root, "node_modules/playwright-bdd/dist/cli/index.js")];
    return { cwd, args, check: expectFiles(cwd, "specs/features", count) };
  };
}

/** @type {Benchmark} */
export function one({ scratch, rounds = 21 }) {
  const [ours, theirs] = race([onJourneys(scratch, [journey(0)]), () => ({ cwd: scratch, args: ["-e", "0"] })], rounds);
  return [{ work: "`gen`, one Journey", beside: "`node -e 0`", ours, theirs, goal: { atMost: 1.6 } }];
}

/** @type {Benchmark} */
export function thousand({ scratch, rounds = 5 }) {
  const journeys = many(1000, journey);
  const contenders = [
    onJourneys(scratch, journeys),
    onJourneys(scratch, journeys, [peer("floor.cjs"), outputOf(scratch, journeys)]),
  ];
  const [ours, floor, bdd] = race([...contenders, bddgen(scratch, journeys.length)], rounds);
  const work = "`gen`, 1,000 Journeys";
  return [
    { work, beside: "`bddgen`", ours, theirs: bdd, goal: { timesAsFast: 4 }, mostMb: 120 },
    { work, beside: "the floor", ours, theirs: floor, goal: { atMost: 2 } },
  ];
}

/** @type {Benchmark} */
export function scale({ scratch, rounds = 3 }) {
  /** @type {(work: string, beside: string, ...projects: string[][][]) => import("./measure.mjs").Row} */
  const row = (work, beside, ...projects) => {
    const contenders = projects.map((journeys) => onJourneys(scratch, journeys));
    const [ours, theirs] = race(contenders, rounds);
    return { work, beside, ours, theirs, goal: { atMost: 11 } };
  };
  return [
    row("`gen`, 10,000 Journeys", "1,000", many(10_000, journey), many(1000, journey)),
    row("`gen`, one Journey of 160 steps", "16", [journey(0, 10)], [journey(0)]),
    // Node's start-up hides most of the row above.
    row("`gen`, one Journey of 1,600 steps", "160", [journey(0, 100)], [journey(0, 10)]),
  ];
}
