import assert from "node:assert/strict";
import { test } from "node:test";
import { gherkinValidate } from "../index.js";
import { cucumberProject, notesApp, runCucumber } from "./support/gherkin.mjs";
import { assertExit, Project, serve } from "./support/index.mjs";

const NOTES = `@smoke @actor-editor
Feature: Notes
  Background:
    Given I open "/"

  Scenario Outline: Saving
    When I enter "<title>" in the Title field
    And I click "Save"
    Then I see "Note <title> saved"

    Examples:
      | title        |
      | one          |
      | my {{runId}} |

  Scenario: Deleting
    When I fill in the form:
      | Title | old  |
      | Body  | text |
    And I click "Delete"
    And I accept the dialog
    Then I see "Deleted"
`;

const TAGS = `Feature: Tags
  Scenario: Saving
    Given I open "/"
    When I click "Export"
    Then the file "notes.txt" is downloaded
    When I click "Tags"
    And I enter "red" in the Title field
    And I click "Save"
    Then I see "Tag red saved"
    And the moon wobbles
`;

const codes = ({ diagnostics }) => diagnostics.map(({ code, severity, line }) => `${line} ${severity} ${code}`);

test("validate applies the scope, and only warns of a step that it cannot read", async (t) => {
  const project = Project.create(t, { "notes.feature": NOTES, "tags.feature": TAGS });
  const loose = assertExit(await project.json(["gherkin", "validate", "."]));
  assert.deepEqual(codes(loose), ["10 warning ARTK_E_MAPPING_BLOCKED"]);
  const scoped = assertExit(await project.json(["gherkin", "validate", "notes.feature", "--scope", "work_item"]), 1);
  assert.deepEqual(codes(scoped), ["2 error ARTK_E_GHERKIN_SCENARIO_COUNT"]);
  assertExit(await project.artk(["gherkin", "validate", "missing.feature"]), 2);
  const broken = await gherkinValidate({ content: "Feature: a\nScenario: b\nGiven c\nWen d", rootDir: project.dir });
  assert.deepEqual(codes(broken), ["4 error ARTK_E_GHERKIN_SYNTAX"]);
});

test("import writes Journeys that gen takes, once", async (t) => {
  const project = Project.create(t, { "notes.feature": NOTES, "tags.feature": TAGS });
  assertExit(await project.artk(["init"]));
  const { files } = assertExit(await project.json(["gherkin", "import", "notes.feature", "tags.feature"]));
  assert.deepEqual(
    files.map(({ ready }) => ready),
    [true, true, false],
  );
  assert.match(project.read(files[0].file), /tier: smoke\nscope: notes\nactor: editor\n[^]*\| my \{\{runId\}\} \|/);
  const { specs } = assertExit(await project.json(["gen"]));
  assert.deepEqual(
    specs.map(({ tests }) => tests),
    [2, 1],
  );
  const before = project.files();
  assert.deepEqual(assertExit(await project.json(["gherkin", "import", "."])).files, []);
  assert.deepEqual(project.files(), before);
});

test("check-steps offers an expression for a regex, and fails on a clash", async (t) => {
  const project = Project.create(t, { "a.steps.ts": 'When(/^I click "([^"]*)"$/, f);\n' });
  const { definitions } = assertExit(await project.json(["gherkin", "check-steps", "a.steps.ts"]));
  assert.equal(definitions[0].expression, "I click {string}");
  project.write("b.steps.ts", `Given('I click "Save"', f);\n`);
  assert.match(assertExit(await project.artk(["gherkin", "check-steps", "."]), 1).output, /ambiguous.*a\.steps\.ts:1/);
});

test("scaffold writes only what is missing", async (t) => {
  const project = Project.create(t);
  const state = async () => (await project.json(["gherkin", "tree", "e2e"])).frameworkState;
  assert.equal(await state(), "absent");
  project.write({ "e2e/cucumber.js": "// mine\n", "e2e/src/support/world.ts": "// mine\n" });
  assert.equal(await state(), "partial");
  assertExit(await project.artk(["gherkin", "scaffold", "e2e"]));
  assert.equal(await state(), "present");
  assert.equal(project.read("e2e/src/support/world.ts"), "// mine\n");
  assert.equal(project.exists("e2e/cucumber.cjs"), false);
});

test("codegen writes nothing unasked, and nothing at all if one write fails", async (t) => {
  const project = Project.create(t, { "notes.feature": NOTES, "e2e/src/steps": "a file in the way" });
  const before = project.files();
  const preview = assertExit(await project.json(["gherkin", "codegen", "notes.feature"]));
  assert.deepEqual([preview.written, preview.grounded], [false, false]);
  assert.match(preview.files.find(({ kind }) => kind === "locators").content, /ARTK-UNVERIFIED/);
  const failed = assertExit(await project.artk(["gherkin", "codegen", "notes.feature", "--write", "e2e"]), 2);
  assert.match(failed.output, /notes\.steps\.ts.*nothing was changed/);
  assert.deepEqual(project.files(), before);
  assert.equal(project.exists("e2e/src/support"), false);
});

test("codegen performs nothing on the app unless it writes", async (t) => {
  const requests = [];
  const { url } = await serve(t, (request, response) => response.end(String(requests.push(request.url))));
  const project = cucumberProject(t, { "notes.feature": NOTES });
  const codegen = (...args) => project.json(["gherkin", "codegen", "notes.feature", ...args], { ARTK_BASE_URL: url });
  const [plain, dry, named] = [
    await codegen(),
    await codegen("--write", "e2e", "--dry-run"),
    await codegen("--base-url", url),
  ];
  assert.deepEqual(requests, []);
  for (const shown of [plain, dry, named]) assert.equal(assertExit(shown).grounded, false);
  assert.match(named.output, /performs nothing on the app/);
});

test("two features merge beside hand edits, and pass under cucumber-js", async (t) => {
  const env = { ARTK_BASE_URL: (await serve(t, notesApp())).url };
  const project = cucumberProject(t, { "notes.feature": NOTES, "tags.feature": TAGS });
  const codegen = (file) => project.json(["gherkin", "codegen", file, "--write", "e2e"], env);
  assert.equal(assertExit(await codegen("notes.feature")).grounded, true);

  project.edit("e2e/src/pages/NotesPage.ts", /\.fill\(.*value\);/, "$& // by hand");
  const second = assertExit(await codegen("tags.feature"), 1);
  const stepsWith = (wanted) =>
    second.report.filter(({ kind, action }) => kind === "step" && action === wanted).map(({ name }) => name);
  assert.deepEqual(stepsWith("undefined"), ["the moon wobbles"]);
  assert.ok(stepsWith("skipped").includes("I enter {string} in the Title field"));
  assert.match(project.read("e2e/src/pages/NotesPage.ts"), /\/\/ by hand/);

  const steps = "e2e/src/steps/tags.steps.ts";
  project.write(steps, `${project.read(steps)}\nThen(/^the moon \\w+$/, () => {});\n`);
  const before = project.files();
  assert.deepEqual(assertExit(await codegen("tags.feature")).files, []);
  assert.deepEqual(project.files(), before);

  const [run, ...checks] = await Promise.all([runCucumber(project, "e2e", env), project.tsc(), project.prettier()]);
  assert.equal(assertExit(run).summary, "4 scenarios (4 passed)");
  checks.forEach((result) => assertExit(result));
});
