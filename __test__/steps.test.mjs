// `mapStep` and `explain`, as a user meets them. The grammar's own cases are in src/grammar/cases/.
import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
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
  assert.match(blocked.stdout, /ARTK_E_MAPPING_BLOCKED.*fixed wait/);
  assert.doesNotMatch(blocked.stdout, /fix:|Saved/);
  assertExit(await project.artk(["explain"]), 2);
});

const journey = (body, frontmatter = "") =>
  `---\nid: JRN-0001\ntitle: Pay\nstatus: clarified\ntier: smoke\nscope: shop\nactor: user\n${frontmatter}---\n` +
  `## Acceptance Criteria\n### AC-1: One\n- Go to /cart\n${body}\n`;

async function generate(t, files) {
  const project = Project.create(t, { "artk/autogen.config.yml": "version: 1\n", ...files });
  const run = await project.artk(["gen", "--json"]);
  return { project, errors: JSON.parse(run.stdout).diagnostics.filter(({ severity }) => severity === "error") };
}

test("a rewrite travels in `fix`, and only if it means the same", async (t) => {
  const steps = '- Click "Delete" (row Bob)\n- Most rows contain "Folder"\n- Then I am on the Billing page';
  const { project, errors } = await generate(t, { "journeys/JRN-0001.md": journey(steps) });
  const lines = project.read("journeys/JRN-0001.md").split("\n");
  assert.deepEqual(
    errors.map(({ line, fix }) => [lines[line - 1], fix]),
    [
      ['- Click "Delete" (row Bob)', { text: 'Click "Delete" in the row Bob' }],
      ['- Most rows contain "Folder"', undefined],
      ["- Then I am on the Billing page", undefined],
    ],
  );
  assert.doesNotMatch(errors.map(({ help }) => help).join(), /is visible/);
  assert.match((await project.artk(["gen"])).stdout, /= fix: Click "Delete" in the row Bob\n/);
});

test("an unknown name is an error wherever it stands", async (t) => {
  const steps = '- Enter "<city>" in City\n- Click "Pay"\n- "Paid" is visible';
  const table = (cell) => `\n## Test Data\n| city |\n|---|\n| ${cell} |`;
  const plain = steps.replace("<city>", "Oslo");
  const negative = 'negativePaths:\n  - name: bad\n    input: { City: "{{cty}}" }\n    expectedError: "No"\n';
  const flow = "flows:\n  shop.pay:\n    steps: ['Enter \"<cty>\" in City']\n";
  for (const [text, config = ""] of [
    [journey(steps.replace("<city>", "<cty>") + table("Oslo"))],
    [journey(steps + table("{{cty}}"))],
    [journey(plain, 'completion:\n  - { type: text, value: "{{cty}}" }\n')],
    [journey(plain, negative)],
    [journey(`- Call shop.pay\n${plain}`), flow],
  ]) {
    const { errors } = await generate(t, { "journeys/JRN-0001.md": text, "journeys/journeys.config.yml": config });
    assert.match(errors[0]?.message ?? "", /nothing fills in (<cty>|\{\{cty\}\}).*\{\{runId\}\}/, text);
    assert.ok(errors[0].line > 1);
  }
});

test("a time limit on an address, a title or a toast reaches the code", async (t) => {
  const steps = [
    '- Click "Pay"',
    '- A toast "Paid" appears within 2 seconds',
    "- I am redirected to /home within 21 seconds",
    '- The title is "Home" (timeout=700)',
  ];
  const { project, errors } = await generate(t, { "journeys/JRN-0001.md": journey(steps.join("\n")) });
  assert.deepEqual(errors, []);
  const files = readdirSync(project.path("tests"), { recursive: true }).filter((file) =>
    /journeys|features/.test(file),
  );
  const code = files.filter((file) => file.endsWith(".ts")).map((file) => project.read(`tests/${file}`));
  for (const limit of [2000, 21000, 700])
    assert.match(code.join(), new RegExp(`(within: |timeLeft\\(page, )${limit}\\b`));
});
