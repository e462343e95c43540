// `npm test`: sets everything up, then runs the Rust tests and the Node tests.
// With files, as in `npm test -- __test__/init.test.mjs`, it runs only those.
// With `--within SECONDS`, the long files come last, and none is started once that time has passed.
import path from "node:path";
import { parseArgs } from "node:util";
import { testCrate } from "./lib/cargo.mjs";
import { isLong, runSample } from "./lib/long-tests.mjs";
import { setUp, testFiles } from "./lib/setup.mjs";
import { fail, run } from "./lib/shell.mjs";

const { values, positionals: chosen } = parseArgs({ options: { within: { type: "string" } }, allowPositionals: true });
if (!/^\d+$/.test(values.within ?? "0")) fail("`--within` takes a whole number of seconds");
const deadline = Date.now() + 1000 * Number(values.within);
const files = chosen.length > 0 ? chosen : testFiles();
const long = values.within ? files.filter(isLong) : [];
const others = files.filter((file) => !long.includes(file));

setUp();
if (chosen.length === 0) testCrate();
// Node's default leaves a core idle, and these tests spend much of their time waiting for a browser.
if (others.length > 0) run(process.execPath, ["--test", "--test-reporter=spec", "--test-concurrency=2", ...others]);

const { left, failed } = await runSample(long, deadline);
const names = (/** @type {string[]} */ files) => files.map((file) => path.basename(file)).join(" ");
if (left.length > 0) console.log(`not run, for lack of time: ${names(left)}`);
if (failed.length > 0) {
  console.error(`error: tests failed in ${names(failed)}`);
  // An exit would cut off the output that a pipe has not yet taken.
  process.exitCode = 1;
}
