// From a work item to a green Playwright test on the demo app, and the rules for attaching the code that results.
import assert from "node:assert/strict";
import { test } from "node:test";
import * as demo from "../examples/app/server.mjs";
import { criteria, featureText, setUp, TERMINAL, THREE } from "./support/ado.mjs";
import { assertExit, Project } from "./support/index.mjs";

const signIn = (password) => [
  'Given I am on "/login"',
  'When I enter "bookkeeper@example.com" in the Email field',
  `And I enter "${password}" in the Password field`,
  'And I click "Sign in"',
];
const STORY = {
  "System.Description": "<div>As a bookkeeper, I want to sign in so that I can see the invoices.</div>",
  ...criteria(
    ["Scenario: Invoices are private", 'When I go to "/invoices"', 'Then the URL contains "/login"'],
    ["Scenario: Wrong password", ...signIn("a wrong guess"), 'Then I see "Wrong email or password."'],
    ["Scenario: Right password", ...signIn("{{actor.password}}"), 'Then the "Invoices" heading is visible'],
  ),
};
const SPEC = "tests/journeys/JRN-0001.spec.ts";
const CODE = "--confirm code";

test("a work item becomes linked test cases, an attached feature and a green test", async (t) => {
  const app = await demo.start();
  t.after(app.close);
  const { service, project, ado, answering } = await setUp(t, {}, Project.create(t));
  const id = service.add("User Story", "Sign in", STORY);
  const names = (item) => service.files(item).map(([name]) => name);
  assertExit(await project.artk(["init"]));

  assertExit(await ado(`test-cases ${id} --confirm test-cases`));
  const titles = service.testCases(id).map(({ fields }) => fields["System.Title"]);
  assert.deepEqual(titles, ["Invoices are private", "Wrong password", "Right password"]);
  assertExit(await ado(`gherkin ${id} --confirm gherkin`));
  assert.match(service.files(id)[0][1], /Scenario: Right password\n {4}Given I am on "\/login"/);

  const { file, gaps } = assertExit(await ado(`import ${id} --scope auth --journey JRN-0001 --confirm save`));
  assert.deepEqual(gaps, []);
  project.edit(file.name, "status: defined", "status: clarified");
  assertExit(await project.artk(["gen"]));
  const signInModule = () =>
    Object.entries(project.files("tests/modules/features")).find(([, text]) => text.includes('"Sign in"'))[0];

  await t.test("contract 9C: code is refused until it is grounded, and so is code of unknown origin", async () => {
    const module = signInModule();
    project.write("mine.ts", "export const save = (page) => page.locator('#save');\n");
    const { diagnostics } = assertExit(await ado(`attach ${id} ${SPEC} ${module} mine.ts ${CODE}`), 1);
    assert.deepEqual(
      diagnostics.map((found) => found.file),
      [SPEC, module, "mine.ts"],
    );
    assert.equal(names(id).length, 1);
  });

  assertExit(await project.artk(["implement"], app.env));
  const { tests } = assertExit(await project.playwright([], app.env));
  assert.deepEqual(
    tests.map(({ status }) => status),
    ["passed"],
  );

  const module = signInModule();

  await t.test("contract 3B, 6: code needs its own consent, and never goes on an Epic", async () => {
    const before = service.writes.length;
    const { json } = assertExit(await ado(`attach ${id} ${SPEC} --confirm gherkin --confirm test-cases`));
    assert.equal(json.code[0].status, "preview");
    const epic = assertExit(await ado(`attach ${service.add("Epic", "Tally")} ${SPEC} ${CODE}`), 1);
    assert.deepEqual([epic.json.code[0].status, service.writes.length], ["epic_not_supported", before]);
  });

  await t.test("contract 2, 3B, 6: an answer about Gherkin is no answer about code", TERMINAL, async () => {
    project.write("shop.feature", featureText(...THREE));
    for (const [answers, attached] of [
      [["yes", "no"], "shop.feature"],
      [["no", "yes"], "JRN-0001.spec.ts"],
    ]) {
      const other = service.add("Bug", "Signing in fails");
      assertExit(await answering(`attach ${other} shop.feature ${SPEC}`, answers));
      assert.deepEqual(names(other), [attached]);
    }
  });

  await t.test("contract 3B: only what is new is attached, once, and no local file changes", async () => {
    const [files, name] = [project.files(), module.split("/").at(-1)];
    service.attach(id, name, project.read(module).replaceAll('"Sign in"', '"Log in"'));
    for (const status of ["done", "up_to_date"]) {
      const { json } = assertExit(await ado(`attach ${id} ${SPEC} ${module} ${CODE}`));
      assert.deepEqual(
        json.code.map((one) => one.status),
        [status, status],
      );
    }
    const [deltaName, delta] = service.files(id).at(-1);
    assert.equal(deltaName, name.replace(/ts$/, "delta-1.ts"));
    assert.deepEqual([delta.includes('"Sign in"'), delta.includes('"Email"')], [true, false]);

    assertExit(await ado(`attach ${id} ${module} --replace ${CODE}`));
    assert.deepEqual(service.files(id).slice(1), [
      ["JRN-0001.spec.ts", files[SPEC]],
      [name, files[module]],
    ]);
    assert.deepEqual(project.files(), files);
  });

  await t.test("contract 9C: step definitions from a feature are refused while they are not grounded", async () => {
    project.write(
      "login.feature",
      ["Feature: Login", "Scenario: Refused", ...signIn("x"), 'Then I see "Wrong email"'].join("\n"),
    );
    const codegen = ["gherkin", "codegen", "login.feature", "--write", "cucumber"];
    assertExit(await project.artk(codegen));
    const steps = Object.keys(project.files("cucumber")).find((name) => name.endsWith("login.steps.ts"));
    assert.match(assertExit(await ado(`attach ${id} ${steps} ${CODE}`), 1).output, /not grounded/);
  });

  await t.test("contract 9C: an edit after grounding is not grounded", async () => {
    project.edit(module, '"Sign in"', '"Enter"');
    assert.match(assertExit(await ado(`attach ${id} ${module} ${CODE}`), 1).output, /edited by hand/);
    project.edit(file.name, 'Invoices" heading', 'Bills" heading');
    assert.match(assertExit(await ado(`attach ${id} ${SPEC} ${CODE}`), 1).output, /not what its Journey/);
  });
});
