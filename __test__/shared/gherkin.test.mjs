// Both ways of running features, against the Django admin of the proving ground.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { bddProject, cucumberProject, runCucumber, runFeatures } from "../support/gherkin.mjs";
import { assertExit, root } from "../support/index.mjs";

const ground = path.join(root, "../shared/proving-ground");
const app = path.join(ground, "apps/django-admin");
const skip = !fs.existsSync(app) && "the proving ground is not beside this checkout";

async function withDjango(work) {
  const { withApp } = await import(pathToFileURL(path.join(ground, "harness.mjs")));
  return withApp(app, [], work);
}

const LOG_IN = `
  Background:
    Given I open "/admin/"
    And I enter "{{actor.username}}" in the Username field
    And I enter "{{actor.password}}" in the Password field
    And I click "Log in"
`;

const GROUPS = `@actor-admin
Feature: Groups
${LOG_IN}
  Scenario Outline: A group is added
    When I open "/admin/auth/group/add/"
    And I enter "<name> {{runId}}" in the Name field
    And I click "Save"
    Then I see "<name> {{runId}}"
    And I see "was added successfully"

    Examples:
      | name    |
      | Editors |
      | R&D (2) |
`;

const USERS = `@actor-admin
Feature: Users
${LOG_IN}
  Scenario: A taken name is refused
    When I open "/admin/auth/user/add/"
    And I enter "alice" in the Username field
    And I enter "Tide-Pool-7391" in the Password field
    And I enter "Tide-Pool-7391" in the "Password confirmation" field
    And I click "Save"
    Then I see "A user with that username already exists."
    And the Username field has the value "alice"
`;

async function inBddMode(t, env) {
  const names = fs.readdirSync(path.join(app, "journeys"));
  const read = (name) => [`journeys/${name}`, fs.readFileSync(path.join(app, "journeys", name))];
  const project = await bddProject(t, Object.fromEntries(names.map(read)));
  const { journeys } = assertExit(await project.json(["implement", "--mode", "quick"], env));
  assert.equal(journeys.filter(({ status }) => status === "implemented").length, names.length);
  assertExit(await project.artk(["gherkin", "check-steps", "tests/steps"]));
  const { tests } = assertExit(await runFeatures(project, env));
  assert.equal(tests.filter(({ status }) => status === "passed").length, names.length);
}

async function underCucumber(t, env) {
  const project = cucumberProject(t, { "groups.feature": GROUPS, "users.feature": USERS });
  const codegen = async (file) => assertExit(await project.json(["gherkin", "codegen", file, "--write", "e2e"], env));
  assert.equal((await codegen("groups.feature")).grounded, true);

  project.edit("e2e/src/locators/locators.ts", /(nameField: [^]*?=>)[^]*?,\n\n/, '$1 page.locator("#id_name"),\n\n');
  project.edit("e2e/src/steps/groups.steps.ts", /$/, '\nThen("nothing else happens", () => {}); // by hand\n');
  const steps = project.read("e2e/src/steps/groups.steps.ts");
  assert.equal((await codegen("users.feature")).grounded, true);
  assert.match(project.read("e2e/src/locators/locators.ts"), /#id_name/);
  assert.equal(project.read("e2e/src/steps/groups.steps.ts"), steps);

  const before = project.files();
  assert.deepEqual((await codegen("users.feature")).files, []);
  assert.deepEqual(project.files(), before);
  assert.equal(assertExit(await runCucumber(project, "e2e", env)).summary, "3 scenarios (3 passed)");
}

test("Django admin", { skip, concurrency: 2 }, async (t) => {
  await Promise.all([
    t.test("its Journeys pass under playwright-bdd", (t) => withDjango((env) => inBddMode(t, env))),
    t.test("two features merge and pass under cucumber-js", (t) => withDjango((env) => underCucumber(t, env))),
  ]);
});
