// `implement --watch`: from saving a corrected late step to that step's result, against a fresh `implement`.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import path from "node:path";
import { root } from "../scripts/lib/shell.mjs";
import { GROUND, loadHarness, timed } from "./ground.mjs";
import { CLI, folderWith, median } from "./measure.mjs";

const APP = path.join(GROUND, "apps/django-admin");
const FILE = "journeys/user.md";
const IMPLEMENT = ["implement", "--mode", "quick"];

const [LATE, SLIP] = ['Click the "History" link', 'Click the "Past" link'];
const STEPS = [
  "Go to /admin/",
  'Fill "Username" with "{{actor.username}}"',
  'Fill "Password" with "{{actor.password}}"',
  'Click "Log in"',
  'The heading "Site administration" is shown',
  'Click the "Users" link',
  'Click the "Add user" link',
  'Fill "Username" with "user{{runId}}"',
  'Fill "Password" with "Tr0ub4dor-{{runId}}"',
  'Fill "Password confirmation" with "Tr0ub4dor-{{runId}}"',
  'Click "Save and continue editing"',
  'See "was added successfully"',
  'Fill "First name" with "Ada"',
  'Fill "Last name" with "Byron"',
  'Fill "Email address" with "ada@example.test"',
  'Tick the "Staff status" checkbox',
  'Click the "Save" button',
  'See "was changed successfully"',
  'Fill the search box with "user{{runId}}"',
  "Press Enter",
  'Click the "user{{runId}}" link',
  'The "Last name" field has the value "Byron"',
  LATE,
  'See "Change history"',
  'The URL contains "/history/"',
];
const JOURNEY = `---
id: JRN-0001
title: An administrator adds a user
status: clarified
tier: smoke
scope: users
actor: admin
---

### AC-1: The new user has a history
${STEPS.map((step) => `- ${step}\n`).join("")}`;

/** @type {(context: import("./measure.mjs").Context) => Promise<import("./measure.mjs").Row[]>} */
export async function watch({ scratch, rounds = 3 }) {
  const harness = await loadHarness();
  if (!harness) return [];
  const withJourney = async (/** @type {string} */ text) => {
    const project = harness.Instance.create(root, folderWith(scratch, [[FILE, text]]));
    await timed(() => project.artk(["init", "--no-example"]));
    return project;
  };

  /** @type {number[][]} */
  const times = [];
  while (times.length < rounds) {
    const [right, wrong] = [await withJourney(JOURNEY), await withJourney(JOURNEY.replace(LATE, SLIP))];
    times.push([
      await harness.withApp(APP, [], (/** @type {object} */ env) => corrected(wrong.dir, env)),
      await harness.withApp(APP, [], (/** @type {object} */ env) => timed(() => right.artk(IMPLEMENT, env))),
    ]);
  }
  const [ours, theirs] = [0, 1].map((at) => ({ ms: median(times.map((round) => round[at])) }));
  const work = `\`implement --watch\`, from saving step ${STEPS.indexOf(LATE) + 1} of ${STEPS.length} to its result`;
  return [{ work, beside: "a fresh `implement --mode quick`", ours, theirs, goal: { atMost: 0.2 } }];
}

/**
 * The time counts only if the Journey then ends up implemented.
 * @param {string} cwd
 * @param {object} env
 */
async function corrected(cwd, env) {
  const child = spawn(process.execPath, [CLI, ...IMPLEMENT, "--watch"], { cwd, env: { ...process.env, ...env } });
  let [output, savedAt, ms] = ["", 0, 0];
  const hear = (/** @type {string} */ text) => {
    output += text;
    if (!savedAt && output.includes("The browser waits")) {
      fs.writeFileSync(path.join(cwd, FILE), JOURNEY);
      savedAt = performance.now();
    }
    if (!ms && output.includes(`${LATE}: ok`)) ms = performance.now() - savedAt;
    if (!child.killed && /Watching for changes|The browser waits[^]*The browser waits/.test(output))
      child.kill("SIGINT");
  };
  for (const stream of [child.stdout, child.stderr]) stream.setEncoding("utf8").on("data", hear);
  const [code] = await once(child, "close");
  assert.ok(code === 0 && ms > 0 && !output.includes("Starting again"), output);
  return ms;
}
