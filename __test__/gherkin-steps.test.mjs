// Every step of a feature file is read as its author meant it, or its line is named.
import assert from "node:assert/strict";
import { test } from "node:test";
import { assertExit, Project } from "./support/index.mjs";

const feature = (...lines) => ["Feature: Cart", "Scenario: Pay", ...lines, ""].join("\n");
const STEPS = ['Given I am on "/cart"', 'When I click "Pay"', 'Then I see "Paid"', 'And I am on "/done"'];
const DRESSED = feature(`• ${STEPS[0]}`, ...STEPS.slice(1));

async function imported(t, text) {
  const project = Project.empty(t).write("cart.feature", text);
  return assertExit(await project.json(["gherkin", "import", "cart.feature", "--dry-run"]));
}

test("stars, bullets and no-break spaces give the Journey of the plain file", async (t) => {
  const [plain] = (await imported(t, feature(...STEPS))).files;
  assert.match(plain.content, /- Given I am on "\/cart"[^]*- I am on "\/done"/);
  for (const text of [
    feature(...STEPS).replace("And", "*"),
    feature(...STEPS).replace("Given ", "Given\u00a0"),
    feature(...STEPS.map((step, at) => `${at + 1}. ${step}`)),
    DRESSED,
  ]) {
    assert.deepEqual((await imported(t, text)).files, [plain], text);
  }
});

test("a description that might be a step is named, and keeps its Journey a draft", async (t) => {
  const other = ["Scenario: Look", "The usual case.", STEPS[0], STEPS[2]];
  for (const [text, line, ready] of [
    [feature('I click "Empty"', ...STEPS, ...other), 3, [false, true]],
    [feature(...STEPS, ...other).replace("\n", "\nBackgrund:\nGiven I reload the page\n"), 3, [false, false]],
  ]) {
    const { files, diagnostics } = await imported(t, text);
    assert.deepEqual([diagnostics.map((found) => found.line), files.map((file) => file.ready)], [[line], ready]);
  }
});

test("Cucumber is never left a step that it would take for a description", async (t) => {
  const project = Project.create(t, { "cart.feature": DRESSED, "own/features/cart.feature": DRESSED });
  const { diagnostics } = assertExit(await project.json(["gherkin", "validate", "cart.feature"]));
  assert.match(diagnostics[0].message, /Cucumber does not find/);
  assertExit(await project.json(["gherkin", "codegen", "cart.feature", "--write", "e2e"]));
  assert.equal(project.read("e2e/src/features/cart.feature"), feature(...STEPS));
  const refused = await project.json(["gherkin", "codegen", "own/features/cart.feature", "--write", "own"]);
  assert.deepEqual([assertExit(refused, 1).diagnostics[0].line, project.exists("own/src")], [3, false]);
});
