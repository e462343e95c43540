// The compiled code that is kept of Playwright's bundles.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { assertExit, Project, root } from "./support/index.mjs";

const PRELOAD = path.join(root, "src/runner/js/preload.cjs");
const CACHE = "node_modules/.cache/artk-autogen";
const BUNDLE = "node_modules/playwright/lib/utilsBundle.js";
const filesIn = (folder) =>
  fs.readdirSync(folder, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());

test("kept code is that of the bundle as it is now, can import, and may be damaged", async (t) => {
  const project = Project.empty(t).write({
    "node_modules/playwright/cli.js": 'require("./lib/utilsBundle.js");',
    "node_modules/playwright/lib/other.mjs": 'export const word = "imported";',
    [BUNDLE]: `import("./other.mjs").then(({ word }) => console.log("one", word)); // ${"x".repeat(200_000)}`,
  });
  const said = async () =>
    assertExit(await project.node(["--require", PRELOAD, "node_modules/playwright/cli.js"])).output;
  assert.deepEqual([await said(), await said()], ["one imported\n", "one imported\n"]);
  project.edit(BUNDLE, "one", "two");
  assert.equal(await said(), "two imported\n");
  for (const { parentPath, name } of filesIn(project.path(CACHE))) fs.truncateSync(path.join(parentPath, name), 90);
  assert.equal(await said(), "two imported\n");
});

test("Playwright's own bundles are kept", async (t) => {
  const project = Project.empty(t).write("node_modules/start.js", 'require("@playwright/test");');
  assertExit(await project.link("@playwright/test").node(["--require", PRELOAD, "node_modules/start.js"]));
  assert.ok(filesIn(project.path(CACHE)).length >= 2);
});
