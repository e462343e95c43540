// `npm run test:quick`: the Rust tests, and the Node tests that open no browser. With files, it runs only those.
// No list says which these are. Every test starts with no browser to be found, and one that asks for it is left out.
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { run } from "node:test";
import { inspect } from "node:util";
import { NO_BROWSER } from "./lib/browser.mjs";
import { testCrate } from "./lib/cargo.mjs";
import { setUpWithoutBrowser, testFiles } from "./lib/setup.mjs";
import { fail } from "./lib/shell.mjs";

const chosen = process.argv.slice(2);
setUpWithoutBrowser();
if (chosen.length === 0) testCrate();

process.env.ARTK_BROWSER = NO_BROWSER;
// A test that is left out may not get to remove its folders.
if (!process.env.ARTK_KEEP) {
  const scratch = fs.mkdtempSync(path.join(os.tmpdir(), "artk-"));
  process.env.TMPDIR = process.env.TEMP = scratch;
  process.on("exit", () => fs.rmSync(scratch, { recursive: true, force: true }));
}
const counts = { passed: 0, failed: 0, leftOut: 0 };
/** What each file wrote to standard error, which is all that tells why one failed outside its tests. */
const complaints = new Map();
for await (const { type, data } of run({ files: chosen.length > 0 ? chosen : testFiles(), concurrency: 2 })) {
  if (type === "test:stderr") complaints.set(data.file, (complaints.get(data.file) ?? "") + data.message);
  if (type === "test:pass" && data.details.type !== "suite" && !data.skip) counts.passed++;
  if (type !== "test:fail") continue;
  const { error } = data.details;
  // Each subtest has been judged by itself.
  if (error.failureType === "subtestsFailed") continue;
  const cause = ("exitCode" in error && complaints.get(data.file)) || inspect(error.cause ?? error);
  if (cause.includes(NO_BROWSER)) {
    counts.leftOut++;
  } else {
    counts.failed++;
    console.error(`✖ ${data.name} (${data.file}:${data.line})\n${cause}\n`);
  }
}
console.log(`Node tests: ${counts.passed} passed, ${counts.failed} failed, ${counts.leftOut} left out for a browser`);
if (counts.failed > 0) fail("a Node test failed");
