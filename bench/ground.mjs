// The proving ground, which lies beside the checkout and is no part of it.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { root } from "../scripts/lib/shell.mjs";

export const GROUND = path.join(root, "../shared/proving-ground");
export const PLAYWRIGHT = "node_modules/@playwright/test/cli.js";

/** Its way to serve an app and to make a user's project, or nothing if there is no proving ground. */
export async function loadHarness() {
  const file = path.join(GROUND, "harness.mjs");
  if (fs.existsSync(file)) return import(pathToFileURL(file).href);
  console.error(`  skipped: there is no proving ground at ${GROUND}`);
}

/** An app's Journeys, each as a path in a project and a text. @param {string} app Its folder. */
export function journeysOf(app) {
  const names = fs.readdirSync(path.join(app, "journeys")).filter((name) => name.endsWith(".md"));
  return names.map((name) => [`journeys/${name}`, fs.readFileSync(path.join(app, "journeys", name), "utf8")]);
}

/** @typedef {{ titles: string[], status: string, ms: number, error: string }} Outcome */

/**
 * Runs plain `playwright test` in a project of the harness, and lists how each test ended.
 * @param {any} project
 * @param {string[]} options
 * @param {object} env
 * @returns {Promise<Outcome[]>}
 */
export async function playwrightTest(project, options, env) {
  const file = path.join(project.dir, "node_modules/report.json");
  fs.rmSync(file, { force: true });
  const args = [PLAYWRIGHT, "test", "--reporter=json", "--retries=0", ...options];
  const { output } = await project.node(args, { ...env, PLAYWRIGHT_JSON_OUTPUT_FILE: file });
  if (!fs.existsSync(file)) throw new Error(`Playwright wrote no report in ${project.dir}\n${output}`);
  const report = JSON.parse(fs.readFileSync(file, "utf8"));
  if (report.errors.length > 0) throw new Error(`Playwright failed in ${project.dir}\n${report.errors[0].message}`);
  return outcomes(report, []);
}

/** @type {(suite: any, titles: string[]) => Outcome[]} */
function outcomes({ specs = [], suites = [] }, titles) {
  const found = [];
  for (const { title, tests } of specs) {
    for (const { results } of tests) {
      const { status, duration, error } = results[0] ?? { status: "skipped", duration: 0 };
      found.push({ titles: [...titles, title], status, ms: duration, error: error?.message ?? "" });
    }
  }
  for (const inner of suites) found.push(...outcomes(inner, [...titles, inner.title]));
  return found;
}

/** @typedef {{ code: number, output: string }} Ended */

/** How long a command takes, which must succeed. @param {() => Promise<Ended>} command */
export async function timed(command) {
  const start = performance.now();
  const { code, output } = await command();
  assert.equal(code, 0, output);
  return performance.now() - start;
}
