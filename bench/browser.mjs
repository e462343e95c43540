// `implement`, `verify` and healing against plain Playwright, on the proving ground's django-admin Journeys.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { root } from "../scripts/lib/shell.mjs";
import { GROUND, journeysOf, loadHarness, PLAYWRIGHT, timed } from "./ground.mjs";
import { folderWith, median } from "./measure.mjs";

const APP = path.join(GROUND, "apps/django-admin");

// What `verify` passes by default.
const OPTIONS = ["--workers=1", "--retries=0", "--trace=retain-on-failure"];

// A button is reworded, in every Journey that uses it.
const DRIFT = "save-reworded";

/** @type {(context: import("./measure.mjs").Context) => Promise<import("./measure.mjs").Row[]>} */
export async function browser({ scratch, rounds = 3 }) {
  const harness = await loadHarness();
  if (!harness) return [];
  const { Instance, withApp, readJson } = harness;
  const journeys = journeysOf(APP);
  const chosen = journeys.map(([name]) => name);
  const drift = readJson(path.join(APP, "drift.json")).find((/** @type {{ id: string }} */ { id }) => id === DRIFT);

  /** @type {Record<string, number[]>} */
  const times = {};
  /**
   * Each command gets a new server, whose start is not timed.
   * @type {(name: string, command: (env: object) => Promise<import("./ground.mjs").Ended>, rules?: object[]) => Promise<void>}
   */
  const time = async (name, command, rules = []) => {
    (times[name] ??= []).push(await withApp(APP, rules, (/** @type {object} */ env) => timed(() => command(env))));
  };
  for (let round = 0; round < rounds; round++) {
    const project = Instance.create(root, folderWith(scratch, journeys));
    await timed(() => project.artk(["init"]));
    await time("implement", (env) => project.artk(["implement", "--mode", "quick", ...chosen], env));
    await time("verify", (env) => project.artk(["verify", ...OPTIONS, ...chosen], env));
    await time("plain", (env) => project.node([PLAYWRIGHT, "test", ...OPTIONS], env));
    await time("plainOne", (env) => project.node([PLAYWRIGHT, "test", ...OPTIONS, drift.journey], env));

    // In place, since Playwright keeps what it has compiled by path.
    const before = project.files();
    const heal = async (/** @type {string[]} */ selection, /** @type {object} */ env) => {
      const ended = await project.artk(["verify", "--heal", ...OPTIONS, ...selection], env);
      assert.ok(ended.output.includes(`${drift.journey} was healed`), ended.output);
      return ended;
    };
    await time("heal", (env) => heal(chosen, env), drift.rules);
    for (const [name, bytes] of before) fs.writeFileSync(path.join(project.dir, name), bytes);
    await time("healOne", (env) => heal(["--journey", drift.journey], env), drift.rules);
  }

  /** @type {(work: string, ours: string, theirs: string, atMost: number) => import("./measure.mjs").Row} */
  const row = (work, ours, theirs, atMost) => ({
    work,
    beside: "`playwright test`",
    ours: { ms: median(times[ours]) },
    theirs: { ms: median(times[theirs]) },
    goal: { atMost },
  });
  return [
    row(`\`verify\`, ${journeys.length} Journeys`, "verify", "plain", 1.05),
    row("`implement --mode quick`, from nothing", "implement", "plain", 2.3),
    row("`verify --heal`, with one changed element", "heal", "plain", 4),
    row("The same, for its one Journey", "healOne", "plainOne", 4),
  ];
}
