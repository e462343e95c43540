// The whole of what each back end writes for one project. `ARTK_UPDATE=1` writes the snapshots anew.
import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { assertExit } from "./support/index.mjs";
import { firstReleaseProject } from "./support/stockroom.mjs";

function assertSnapshot(name, project, folders) {
  const files = folders.flatMap((folder) => Object.entries(project.files(folder)));
  const text = files.map(([path, content]) => `==== ${path}\n${content}`).join("\n");
  const file = new URL(`snapshots/${name}.txt`, import.meta.url);
  if (process.env.ARTK_UPDATE) fs.writeFileSync(file, text);
  assert.equal(text, fs.readFileSync(file, "utf8"));
}

/** Its Journeys and what grounding found, with no code. */
const grounded = (t) => firstReleaseProject(t).remove("tests").remove("e2e");

test("specs and page objects", async (t) => {
  const project = grounded(t);
  assertExit(await project.artk(["gen"]));
  assertSnapshot("specs", project, ["tests/journeys", "tests/modules/features", "tests/modules/flows"]);
});

test("features and steps for playwright-bdd", async (t) => {
  const project = grounded(t).write("artk/autogen.config.yml", "generation:\n  format: bdd\n");
  assertExit(await project.artk(["gen"]));
  assertSnapshot("playwright-bdd", project, ["tests/features", "tests/steps"]);
});

test("steps, pages and locators for cucumber-js", async (t) => {
  const project = grounded(t);
  assertExit(await project.artk(["gherkin", "codegen", "parts.feature", "--write", "e2e"]));
  assertSnapshot("cucumber", project, ["e2e/src/steps", "e2e/src/pages", "e2e/src/locators"]);
});
