// Running programs from the root of the checkout.
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";

export const root = path.resolve(fileURLToPath(import.meta.url), "../../..");

/** @param {string} file From the root. */
export const readJson = (file) => JSON.parse(fs.readFileSync(path.resolve(root, file), "utf8"));

/**
 * Runs a program to its end. Its output is shown, unless `options.stdio` says otherwise.
 * @param {string} program
 * @param {string[]} args
 * @param {import("node:child_process").SpawnSyncOptions} [options] Its `env` adds to ours.
 */
export function attempt(program, args, options = {}) {
  // On Windows npm is a batch file.
  const shell = program === "npm" && process.platform === "win32";
  const env = { ...process.env, ...options.env };
  const defaults = { cwd: root, stdio: /** @type {const} */ ("inherit"), shell, maxBuffer: Infinity };
  return spawnSync(program, args, { ...defaults, ...options, env, encoding: "utf8" });
}

/**
 * As `attempt`, but a failure ends this script too.
 * @type {typeof attempt}
 */
export function run(program, args, options) {
  const result = attempt(program, args, options);
  if (result.status !== 0) fail(`\`${[program, ...args].join(" ")}\` failed`, result.error?.message);
  return result;
}

/**
 * @param {string} message
 * @param {string} [help]
 * @returns {never}
 */
export function fail(message, help) {
  console.error(`error: ${message}${help ? `\n  = help: ${help}` : ""}`);
  process.exit(1);
}
