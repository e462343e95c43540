// `implement` and `verify` against plain Playwright, on the proving ground's django-admin Journeys.
import assert from "node:assert/strict";
import path from "node:path";
import { root } from "../scripts/lib/shell.mjs";
import { GROUND, journeysOf, loadHarness, PLAYWRIGHT } from "./ground.mjs";
import { folderWith, median } from "./measure.mjs";

const APP = path.join(GROUND, "apps/django-admin");

// What `verify` passes by default.
const OPTIONS = ["--workers=1", "--retries=0", "--trace=retain-on-failure"];

/** @type {(context: import("./measure.mjs").Context) => Promise<import("./measure.mjs").Row[]>} */
export async function browser({ scratch, rounds = 3 }) {
  const harness = await loadHarness();
  if (!harness) return [];
  const { Instance, withApp } = harness;
  const journeys = journeysOf(APP);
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
      (env) => project.node([PLAYWRIGHT, "test", ...OPTIONS], env),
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
    { ...plain, work: `\`verify\`, ${journeys.length} Journeys`, ours: verify, goal: { atMost: 1.15 } },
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
