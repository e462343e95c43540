// `implement` and `verify` against plain Playwright, on the proving ground's django-admin Journeys.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { root } from "../scripts/lib/shell.mjs";
import { folderWith, median } from "./measure.mjs";

const GROUND = path.join(root, "../shared/proving-ground");
const APP = path.join(GROUND, "apps/django-admin");

// What `verify` passes by default.
const OPTIONS = ["--workers=1", "--retries=0", "--trace=retain-on-failure"];

/** @type {(context: import("./measure.mjs").Context) => Promise<import("./measure.mjs").Row[]>} */
export async function browser({ scratch, rounds = 3 }) {
  if (!fs.existsSync(APP)) {
    console.error(`  skipped: there is no proving ground at ${GROUND}`);
    return [];
  }
  const { Instance, withApp } = await import(pathToFileURL(path.join(GROUND, "harness.mjs")).href);
  const names = fs.readdirSync(path.join(APP, "journeys"));
  const journeys = names.map((name) => [`journeys/${name}`, fs.readFileSync(path.join(APP, "journeys", name), "utf8")]);
  const chosen = journeys.map(([name]) => name);

  /** @type {number[][]} */
  const times = [];
  while (times.length < rounds) {
    const project = Instance.create(root, folderWith(scratch, journeys));
    await timed(() => project.artk(["init"]));
    /** @type {((env: object) => Promise<Ended>)[]} */
    const commands = [
      (env) => project.artk(["implement", "--mode", "quick", ...chosen], env),
      (env) => project.artk(["verify", ...OPTIONS, ...chosen], env),
      (env) => project.node(["node_modules/@playwright/test/cli.js", "test", ...OPTIONS], env),
    ];
    const round = [];
    // Each gets a new server, whose start is not timed.
    for (const command of commands) {
      round.push(await withApp(APP, [], (/** @type {object} */ env) => timed(() => command(env))));
    }
    times.push(round);
  }
  const [implement, verify, theirs] = [0, 1, 2].map((at) => ({ ms: median(times.map((round) => round[at])) }));
  const plain = { beside: "`playwright test`", theirs };
  return [
    { ...plain, work: `\`verify\`, ${names.length} Journeys`, ours: verify, goal: { atMost: 1.15 } },
    { ...plain, work: "`implement --mode quick`, from nothing", ours: implement, goal: { atMost: 2.5 } },
  ];
}

/** @typedef {{ code: number, output: string }} Ended */

/** @param {() => Promise<Ended>} command */
async function timed(command) {
  const start = performance.now();
  const { code, output } = await command();
  assert.equal(code, 0, output);
  return performance.now() - start;
}
