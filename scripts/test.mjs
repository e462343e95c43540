// `npm test`: sets everything up, then runs the Rust tests and the Node tests.
// With files, as in `npm test -- __test__/init.test.mjs`, it runs only those.
import fs from "node:fs";
import path from "node:path";
import { testCrate } from "./lib/cargo.mjs";
import { setUp } from "./lib/setup.mjs";
import { root, run } from "./lib/shell.mjs";

const chosen = process.argv.slice(2);
const names = fs.readdirSync(path.join(root, "__test__")).filter((name) => name.endsWith(".test.mjs"));
const files = chosen.length > 0 ? chosen : names.map((name) => `__test__/${name}`);

setUp();
if (chosen.length === 0) testCrate();
// Node's default leaves a core idle, and these tests spend much of their time waiting for a browser.
run(process.execPath, ["--test", "--test-reporter=spec", "--test-concurrency=2", ...files]);
