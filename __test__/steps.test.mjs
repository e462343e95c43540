// `mapStep` and `explain`, as a user meets them. The grammar's own cases are in src/grammar/cases/.
import assert from "node:assert/strict";
import { test } from "node:test";
import { mapStep } from "../index.js";
import { assertExit, Project } from "./support/index.mjs";

test("a primitive has the words as its target, and the locator that they suggest", () => {
  assert.deepEqual(mapStep('Click the second Edit button in the row for "alice"'), [
    {
      type: "click",
      target: { name: "Edit", role: "button", nth: 1, within: { name: "alice", role: "row" } },
      locator: { strategy: "role", value: "button", options: { name: "Edit" } },
    },
  ]);
  assert.deepEqual(mapStep('Fill Email with "{{actor.email}}" and see text "Saved"'), [
    {
      type: "fill",
      target: { name: "Email" },
      locator: { strategy: "label", value: "Email" },
      value: { type: "actor", value: "email" },
    },
    { type: "expectVisible", target: { name: "Saved" }, locator: { strategy: "text", value: "Saved" } },
  ]);
  assert.deepEqual(mapStep("Wait for redirect to /dashboard"), [
    { type: "waitForURL", pattern: "/dashboard", comparison: "equals", negated: false },
  ]);
  assert.deepEqual(mapStep("Go to the Billing page"), [{ type: "goto", target: { name: "Billing" } }]);
});

test("a hint decides the locator", () => {
  const locator = (step) => mapStep(step)[0].locator;
  assert.deepEqual(locator("Click the Save button (testid=save)"), { strategy: "testid", value: "save" });
  assert.deepEqual(locator('See "Welcome" heading (role=heading, name=/welcome/i, level=1)'), {
    strategy: "role",
    value: "heading",
    options: { name: "/welcome/i", level: 1 },
  });
});

test("explain reads with the project's glossary, and fails on a blocked step", async (t) => {
  const project = Project.create(t, {
    "artk/autogen.config.yml": "version: 1\n",
    "journeys/journeys.config.yml": 'glossary:\n  synonyms:\n    "buy {product}": cart.add\n',
  });
  const read = assertExit(await project.artk(["explain", 'Buy "Mug", then reload']));
  assert.equal(read.stdout, '1. call cart.add("Mug")\n2. reload\n');

  const blocked = assertExit(await project.artk(["explain", "Wait 2 seconds"]), 1);
  assert.match(blocked.stdout, /ARTK_E_MAPPING_BLOCKED.*fixed wait.*\n.*help: .*Wait until/);
  assertExit(await project.artk(["explain"]), 2);
});
