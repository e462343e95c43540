// `npm run bench:lsp`: how soon the language server answers in a generated project of 1,000 Journeys, as a Markdown
// table. The exit status is 1 if a finding takes longer than its goal.
import assert from "node:assert/strict";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import { Client } from "../scripts/lib/lsp-client.mjs";
import { setUpWithoutBrowser } from "../scripts/lib/setup.mjs";
import { CONFIG, journey } from "./journeys.mjs";
import { CLI, folderWith, median, run } from "./measure.mjs";

const JOURNEYS = 1000;
const OPEN_FILES = 10;
const KEYSTROKES = 200;
/** A quick typist's, and long enough in all for the server to look at the disk meanwhile. */
const GAP_MS = 60;
const GOAL_MS = 100;

setUpWithoutBrowser();
const scratch = fs.mkdtempSync(path.join(os.tmpdir(), "artk-bench-"));
process.on("exit", () => fs.rmSync(scratch, { recursive: true, force: true }));
const journeys = Array.from({ length: JOURNEYS }, (_, index) => journey(index));
const cwd = folderWith(scratch, [CONFIG, ...journeys]);
run({ cwd, args: [CLI, "gen"] });

/** @type {(file: string) => string} */
const read = (file) => fs.readFileSync(path.join(cwd, file), "utf8");
// The last of its scope, whose methods are named after those of all the others.
const [file] = journeys[JOURNEYS - 1];
const [sound, step] = [read(file), '- Click the "Save" button'];
const position = { line: sound.split("\n").indexOf(step), character: step.indexOf("Save") };

/**
 * The time of each round.
 * @param {number} rounds
 * @param {(round: number) => Promise<unknown>} work
 * @param {(round: number) => void} [untimed]
 */
async function timed(rounds, work, untimed) {
  const times = [];
  for (let round = 0; round < rounds; round++) {
    untimed?.(round);
    await pause(GAP_MS);
    const start = performance.now();
    await work(round);
    times.push(performance.now() - start);
  }
  return times;
}

/** @type {Client} */
let client;
const starts = [];
for (let round = 0; ; round++) {
  const start = performance.now();
  client = new Client(cwd);
  await client.initialize();
  assert.deepEqual(await client.type(file, sound).findings(file), []);
  starts.push(performance.now() - start);
  if (round === 2) break;
  await client.end();
}
for (const [other] of journeys.slice(1, OPEN_FILES)) await client.type(other, read(other)).findings(other);

/** Each text is new, and every second one has a finding. @param {number} round */
async function keystroke(round) {
  const isBroken = round % 2 === 0;
  const text = sound.replace(step, isBroken ? `- Click the "Save ${round}` : `- Click the "Save ${round}" button`);
  const lines = (await client.type(file, text).findings(file)).map(({ range }) => range.start.line);
  assert.deepEqual(lines, isBroken ? [position.line] : []);
}

/** @param {number} round */
const saveAnother = (round) => fs.appendFileSync(path.join(cwd, journeys[OPEN_FILES + round][0]), "\n");
/** @type {(what: string) => Promise<number[]>} */
const asked = (what) => timed(21, async () => assert.ok(await client.ask(what, file, { position })));

/** @type {[work: string, times: number[], goal?: number][]} */
const rows = [
  ["From a keystroke to its findings", await timed(KEYSTROKES, keystroke), GOAL_MS],
  ["The same, while files change on disk", await timed(KEYSTROKES, keystroke, saveAnother), GOAL_MS],
];
client.type(file, sound);
rows.push(["Hover", await asked("hover")], ["Go to the method", await asked("definition")]);
rows.push(["From starting the server to the first findings", starts]);
assert.equal(await client.end(), 0);

const build = `ARTK_BUILD=${process.env.ARTK_BUILD || "release"}`;
console.log(`${os.availableParallelism()} cores of ${os.cpus()[0]?.model}, Node ${process.version}, ${build}\n`);
console.log("| Work | Rounds | Median | Slowest | Goal |\n| --- | --- | --- | --- | --- |");
for (const [work, times, goal] of rows) {
  const slowest = Math.max(...times);
  const verdict = goal ? `each within ${goal} ms: ${slowest <= goal ? "met" : "**missed**"}` : "";
  if (goal && slowest > goal) process.exitCode = 1;
  console.log(`| ${work} | ${times.length} | ${median(times).toFixed(1)} ms | ${slowest.toFixed(1)} ms | ${verdict} |`);
}
