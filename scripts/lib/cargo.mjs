// Building and testing the crate. ARTK_BUILD is `release` (the default), `debug`, or `skip` to keep the addon as it is.
import fs from "node:fs";
import path from "node:path";
import { attempt, fail, root, run } from "./shell.mjs";

const ADDON = path.join(root, "artk-autogen.node");
const mode = process.env.ARTK_BUILD || "release";
if (!["release", "debug", "skip"].includes(mode)) fail(`ARTK_BUILD is "${mode}"`, "use release, debug or skip");

// Tests link to the dependencies of the release build, so that those are compiled once. Only our own crate is built
// again: quickly, and with its run-time checks on.
const UNOPTIMIZED = ["opt-level=0", "debug-assertions=true", "overflow-checks=true"].flatMap((setting) => [
  "--config",
  `profile.release.package.artk-autogen.${setting}`,
]);

/** Builds the addon and puts it where the loader looks. Cargo makes a second call cheap. */
export function buildAddon() {
  if (mode === "skip") return;
  if (attempt("cargo", ["--version"], { stdio: "ignore" }).status !== 0) {
    fail("building from source needs Rust, and `cargo` is not on the PATH", "get it from https://rustup.rs");
  }
  const profile = mode === "release" ? ["--release"] : [];
  /** @type {string[]} */
  const files = build(...profile).findLast(({ target }) => target?.name === "artk_autogen")?.filenames ?? [];
  const library = files.find((file) => /\.(so|dylib|dll)$/.test(file)) ?? fail("cargo built no shared library");
  if (fs.existsSync(ADDON) && fs.readFileSync(ADDON).equals(fs.readFileSync(library))) return;
  // Writing into the old file would crash a process that has it loaded.
  fs.copyFileSync(library, `${ADDON}.tmp`);
  fs.renameSync(`${ADDON}.tmp`, ADDON);
}

/**
 * Builds one of the benchmarks' programs, and returns its path.
 * @param {string} name
 * @param {string[]} profile
 * @returns {string}
 */
export const buildExample = (name, ...profile) =>
  build("--example", name, ...profile).findLast(({ executable }) => executable).executable;

/**
 * Returns Cargo's messages. They say where each file is, whatever the platform, the target or CARGO_TARGET_DIR.
 * @param {string[]} args
 */
function build(...args) {
  const command = ["build", "--locked", "--message-format=json-render-diagnostics", ...args];
  const lines = run("cargo", command, { stdio: ["ignore", "pipe", "inherit"] }).stdout.split("\n");
  return lines.filter((line) => line.startsWith("{")).map((line) => JSON.parse(line));
}

/** @param {NodeJS.ProcessEnv} [env] */
export function testCrate(env) {
  const profile = mode === "release" ? ["--release", ...UNOPTIMIZED] : [];
  run("cargo", ["test", "--locked", "--lib", "--quiet", ...profile], { env });
}
