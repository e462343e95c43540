// The suite that this build generates against the one that another build does, both under plain Playwright.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { fail, root } from "../scripts/lib/shell.mjs";
import { GROUND, journeysOf, loadHarness, playwrightTest } from "./ground.mjs";
import { folderWith, median } from "./measure.mjs";

const APPS = path.join(GROUND, "apps");

/** @type {(context: import("./measure.mjs").Context) => Promise<import("./measure.mjs").Row[]>} */
export async function suite({ scratch, rounds = 3, against, apps }) {
  if (!against) {
    console.error("  skipped: `suite` needs `--against`, with a built checkout of another commit");
    return [];
  }
  const harness = await loadHarness();
  if (!harness) return [];
  const known = fs.readdirSync(APPS);
  const unknown = apps?.find((app) => !known.includes(app));
  if (unknown) fail(`there is no app \`${unknown}\``, `choose among ${known.join(", ")}`);
  const builds = [
    { checkout: root, env: {} },
    // Or it would load our addon, and the suite would be compared with itself.
    { checkout: against, env: { ARTK_ADDON: undefined } },
  ];

  /** @type {{ name: string, ours: number, theirs: number }[]} */
  const times = [];
  for (const name of apps ?? known) {
    const app = path.join(APPS, name);
    const projects = [];
    for (const build of builds) projects.push(await implemented(harness, app, build, scratch));
    /** @type {number[][]} */
    const sums = [[], []];
    for (let round = 0; round < rounds; round++) {
      for (const side of round % 2 === 0 ? [0, 1] : [1, 0]) {
        sums[side].push(await summedTestTime(harness, app, projects[side]));
      }
    }
    times.push({ name, ours: median(sums[0]), theirs: median(sums[1]) });
  }
  const total = (/** @type {"ours" | "theirs"} */ side) => times.reduce((sum, time) => sum + time[side], 0);
  if (times.length > 1) times.push({ name: "in all", ours: total("ours"), theirs: total("theirs") });
  return times.map(({ name, ours, theirs }) => ({
    work: `The generated suite, ${name}`,
    beside: `that of \`${path.basename(against)}\``,
    ours: { ms: ours },
    theirs: { ms: theirs },
    goal: { atMost: 1.2 },
  }));
}

/** @type {(harness: any, app: string, build: { checkout: string, env: object }, scratch: string) => Promise<unknown>} */
async function implemented({ Instance, withApp }, app, { checkout, env }, scratch) {
  const journeys = journeysOf(app);
  const project = Instance.create(checkout, folderWith(scratch, journeys));
  const succeed = async (/** @type {string[]} */ args, served = {}) => {
    const { code, output } = await project.artk(args, { ...served, ...env });
    assert.equal(code, 0, `\`${args[0]}\` of ${checkout} failed\n${output}`);
  };
  await succeed(["init"]);
  const args = ["implement", "--mode", "quick", ...journeys.map(([name]) => name)];
  await withApp(app, [], (/** @type {object} */ served) => succeed(args, served));
  return project;
}

/**
 * On a new server. A test that fails or does not run voids the comparison.
 * @type {(harness: any, app: string, project: unknown) => Promise<number>}
 */
async function summedTestTime({ withApp }, app, project) {
  /** @type {import("./ground.mjs").Outcome[]} */
  const tests = await withApp(app, [], (/** @type {object} */ env) => playwrightTest(project, ["--workers=1"], env));
  assert.ok(tests.length >= journeysOf(app).length, `a Journey of ${app} has no test`);
  for (const { titles, status, error } of tests) assert.equal(status, "passed", `${titles.join(" > ")}\n${error}`);
  return tests.reduce((sum, { ms }) => sum + ms, 0);
}
