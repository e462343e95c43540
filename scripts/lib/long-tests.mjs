// The test files that walk many Journeys in a browser. Where time is short, a sample of them runs.
import { execFile } from "node:child_process";
import { createHash } from "node:crypto";
import path from "node:path";
import { attempt, root } from "./shell.mjs";

// Those that show that a heal hides no regression are long too, and always run.
const LONG = `bdd business checks dialogs form-widgets grids heal-flows heal-locators heal-redesign heal-waits implement
  log-in ordinary-pages readings record reuse verify-runs widgets`.split(/\s+/);

/** @param {string} file */
export const isLong = (file) => LONG.includes(path.basename(file, ".test.mjs"));

/** Each commit has its own order, so that no file is always left out. @param {string[]} files */
function shuffled(files) {
  const commit = attempt("git", ["rev-parse", "HEAD"], { stdio: "pipe" }).stdout;
  const rank = (/** @type {string} */ file) =>
    createHash("sha1")
      .update(commit + path.basename(file))
      .digest("hex");
  return files.toSorted((left, right) => rank(left).localeCompare(rank(right)));
}

/**
 * Runs the files two at a time, and starts none after the deadline.
 * @param {string[]} files
 * @param {number} deadline As `Date.now` gives it.
 */
export async function runSample(files, deadline) {
  const [left, failed] = [shuffled(files), /** @type {string[]} */ ([])];
  async function work() {
    for (let file; Date.now() < deadline && (file = left.shift());) {
      const args = ["--test", "--test-reporter=spec", file];
      const error = await new Promise((ended) =>
        execFile(process.execPath, args, { cwd: root, maxBuffer: Infinity }, (error, stdout, stderr) => {
          process.stdout.write(stdout + stderr);
          ended(error);
        }),
      );
      if (error) failed.push(file);
    }
  }
  await Promise.all([work(), work()]);
  return { left, failed };
}
