// `@artk/core-autogen/playwright`: generating from a Playwright config, which cannot wait for a promise.
"use strict";

const { spawnSync } = require("node:child_process");

/** @type {typeof import("./playwright").generateBeforeTests} */
exports.generateBeforeTests = ({ rootDir, configPath, check = false } = {}) => {
  // A worker loads the config again while other tests run. `verify` and `implement` choose the code that they run.
  if (process.env.TEST_WORKER_INDEX !== undefined || process.env.ARTK_RUN) return;
  const args = [require.resolve("../../../bin/artk-autogen.js"), "gen", "--quiet"];
  if (rootDir) args.push(`--root=${rootDir}`);
  if (configPath) args.push(`--config=${configPath}`);
  if (check) args.push("--check");
  const { status, error, stdout, stderr } = spawnSync(process.execPath, args, {
    encoding: "utf8",
    maxBuffer: Infinity,
  });
  if (status !== 0) throw error ?? new Error(`artk-autogen gen failed:\n\n${stdout}${stderr}`.trimEnd());
};
