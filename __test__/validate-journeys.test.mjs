// `validate` on an instance: the schema layer, and the rules on structure.
import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { assertExit, journey, Project } from "./support/index.mjs";

const JOURNEY = "journeys/a.md";
const SPEC = "tests/journeys/JRN-0001.spec.ts";
const STEPS = ["Go to /", 'Click the "Save" button', 'The "Saved" heading is visible'];

let generated;
before(async () => {
  generated = Project.empty(null).write({
    "artk/autogen.config.yml": "version: 1\n",
    [JOURNEY]: journey({ steps: STEPS }),
    "journeys/b.md": journey({
      id: "JRN-0002",
      scope: "other",
      modules: { features: ["users.view"] },
      steps: ["Go to /", 'See "Hello"'],
    }),
  });
  assertExit(await generated.artk(["gen"]));
});
after(() => generated.dispose());

const statuses = ({ journeys }) => journeys.map(({ status }) => status);
const names = ({ diagnostics }) =>
  diagnostics.filter(({ severity }) => severity === "error").map(({ rule, code }) => rule ?? code);

test("generated code is clean, and validating writes nothing", async () => {
  const files = generated.files();
  const result = assertExit(await generated.json(["validate", "--strict", "--fix"]));
  assert.deepEqual([result.diagnostics, statuses(result)], [[], ["valid", "valid"]]);
  assert.deepEqual(generated.files(), files);
});

test("a Journey that changed is stale, and the others can still be validated", async (t) => {
  const project = generated.copy(t).edit(JOURNEY, "Go to /", "Go to /home");
  const result = assertExit(await project.json(["validate"]), 1);
  assert.deepEqual([names(result), statuses(result)], [["ARTK_E_STALE"], ["stale", "valid"]]);
  assertExit(await project.artk(["validate", "--journey", "JRN-0002"]));
  assertExit(await project.artk(["validate", JOURNEY]), 1);
});

for (const [fault, fields, status, message] of [
  ["a blocked step", { steps: ["Do the needful", ...STEPS] }, "blocked", /Do the needful/],
  ["a criterion with no check", { steps: ["Go to /"] }, "invalid", /AC-1 checks nothing/],
  ["a duplicate ID", { steps: STEPS, id: "JRN-0002" }, "invalid", /also has the ID/],
  [
    "a link to no file",
    { steps: STEPS, tests: ["tests/gone.spec.ts"] },
    "invalid",
    /gone.spec.ts, which does not exist/,
  ],
  [
    "a module that does not exist",
    { steps: STEPS, modules: { foundation: ["navv"] } },
    "invalid",
    /did you mean `nav`/,
  ],
]) {
  test(`${fault} fails`, async (t) => {
    const project = generated.copy(t).write(JOURNEY, journey(fields));
    assert.match(assertExit(await project.artk(["validate"]), 1).output, message);
    assert.equal(statuses(await project.json(["validate"]))[0], status);
  });
}

test("a page object's check that was emptied fails the Journeys that use it", async (t) => {
  const project = generated.copy(t);
  const [module] = Object.keys(project.files("tests/modules/features/app"));
  project.edit(module, /await sight\.expect[^;]*;/, "");
  const result = assertExit(await project.json(["validate"]), 1);
  assert.deepEqual(
    [names(result), statuses(result)],
    [
      ["expect-expect", "no-empty-check"],
      ["invalid", "valid"],
    ],
  );
});

test("a check that was deleted from a spec is not passed over", async (t) => {
  const project = generated.copy(t).write(JOURNEY, journey({ steps: [...STEPS, 'See "Thanks"'] }));
  assertExit(await project.artk(["gen"]));
  project.edit(SPEC, /await \w+\.expect\w+\(page\);/, "");
  assertExit(await project.artk(["validate"]), 1);
});

test("the rules on structure hold for a Journey's spec, but not for a path", async (t) => {
  const project = generated.copy(t);
  const extra =
    'import "axios";\ntest("b", async ({ page }) => {\n  await expect(page.getByText("a")).toBeVisible();\n});\n';
  project.write(SPEC, project.read(SPEC) + extra);
  const result = await project.json(["validate"]);
  assert.deepEqual(names(result), ["allowed-imports", "required-tags", "no-locator-in-spec"]);
  assertExit(await project.artk(["validate", SPEC]));
});
