// `npm test`: sets everything up, then runs the Rust tests and the Node tests.
// With files, as in `npm test -- __test__/init.test.mjs`, it runs only those.
import { testCrate } from "./lib/cargo.mjs";
import { setUp, testFiles } from "./lib/setup.mjs";
import { run } from "./lib/shell.mjs";

const chosen = process.argv.slice(2);
const files = chosen.length > 0 ? chosen : testFiles();

setUp();
if (chosen.length === 0) testCrate();
// Node's default leaves a core idle, and these tests spend much of their time waiting for a browser.
run(process.execPath, ["--test", "--test-reporter=spec", "--test-concurrency=2", ...files]);
