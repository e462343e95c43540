// Timing whole processes side by side.
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { root } from "../scripts/lib/shell.mjs";

export const CLI = path.join(root, "bin/artk-autogen.js");

/** @type {(name: string) => string} */
export const peer = (name) => path.join(root, "bench/peers", name);

/**
 * @typedef {{ scratch: string, rounds?: number, against?: string, apps?: string[] }} Context
 * @typedef {{ program?: string, cwd: string, args: string[], status?: number, check?: (stdout: string) => void }} Job
 * @typedef {{ ms: number, mb?: number }} Cost
 * @typedef {{ atMost: number } | { timesAsFast: number }} Goal
 * @typedef {{ work: string, beside: string, ours: Cost, theirs: Cost, goal: Goal, mostMb?: number }} Row
 */

/** @type {(values: number[]) => number} */
export const median = (values) => values.toSorted((left, right) => left - right)[Math.floor(values.length / 2)];

/**
 * Runs a program, by default Node. A wrong exit status, or a failed check, voids the whole run.
 * @param {Job} job
 */
export function run({ program = process.execPath, cwd, args, status = 0, check }) {
  const start = performance.now();
  const result = spawnSync(program, args, { cwd, encoding: "utf8", maxBuffer: Infinity });
  const ms = performance.now() - start;
  if (result.status !== status) {
    throw new Error(`${program} ${args.join(" ")} ended with ${result.status}\n${result.stdout}${result.stderr}`);
  }
  check?.(result.stdout);
  return { ms, stdout: result.stdout };
}

/**
 * Each contender sets up a job, untimed, and they take turns, so that a slow spell of the machine hits them all.
 * One round before the timed ones takes the peak memory and warms the caches.
 * @param {(() => Job)[]} contenders
 * @param {number} rounds
 * @returns {Cost[]}
 */
export function race(contenders, rounds) {
  const peaks = contenders.map((setUp) => peakMemory(setUp()));
  const times = Array.from({ length: rounds }, () => contenders.map((setUp) => run(setUp()).ms));
  return peaks.map((mb, at) => ({ ms: median(times.map((round) => round[at])), mb }));
}

/** @param {Job} job */
function peakMemory(job) {
  run({ ...job, args: ["--require", path.join(root, "bench/peak-memory.cjs"), ...job.args] });
  return Number(fs.readFileSync(path.join(job.cwd, ".peak-memory"), "utf8")) / 1024;
}

/**
 * A new folder that holds `files`.
 * @param {string} parent
 * @param {Iterable<string[]>} files Each a path and a text.
 */
export function folderWith(parent, files) {
  return fill(fs.mkdtempSync(path.join(parent, "project-")), files);
}

/** @type {(folder: string, files: Iterable<string[]>) => string} */
export function fill(folder, files) {
  for (const [name, text] of files) {
    fs.mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
    fs.writeFileSync(path.join(folder, name), text);
  }
  return folder;
}
