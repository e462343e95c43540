// A project that the first release wrote opens whole.
import assert from "node:assert/strict";
import { test } from "node:test";
import { runCucumber } from "./support/gherkin.mjs";
import { assertExit, journey, serve } from "./support/index.mjs";
import { CLERK, firstReleaseProject, stockroom } from "./support/stockroom.mjs";

const MODULE = "tests/modules/features/parts/parts.parts.ts";
const FOUNDATION = "tests/modules/foundation/selectors.ts";
const CATALOG = "artk/selectors.catalog.json";
const OWNERS = ["JRN-0001", "JRN-0002", "JRN-0003", "auth.login"];

const bindingsOf = (project, owner) => project.readJson(`artk/selectors.catalog/${owner}.json`).bindings;
const sorted = (object) => Object.values(object).map(JSON.stringify).sort();
const statuses = (result) => result.journeys.map(({ status }) => status);

for (const command of ["gen", "upgrade"]) {
  test(`${command} migrates it with no app running`, async (t) => {
    const [before, project] = [firstReleaseProject(t), firstReleaseProject(t)];
    assertExit(await project.artk([command]));

    const old = before.readJson(CATALOG);
    assert.deepEqual(project.readJson(CATALOG), { version: 2, elements: old.elements });
    for (const owner of OWNERS) {
      const [bindings, file] = [bindingsOf(project, owner), `artk/fingerprints/${owner}.json`];
      assert.deepEqual(sorted(bindings), sorted(old.bindings[owner]));
      const { elements, pages } = project.readJson(file);
      assert.deepEqual(
        [sorted(elements), pages],
        [sorted(before.readJson(file).elements), before.readJson(file).pages],
      );
      assert.ok(Object.keys(elements).every((key) => key in bindings));
    }
    assert.equal(bindingsOf(project, "JRN-0001")['AC-2: Click "Add part"'], "parts.parts.addPartButton");

    // No member is renamed, and the edits are still there.
    const members = (of) => of.read(MODULE).match(/^ {2}\w+(?=: )/gm);
    assert.ok(members(before).length > 10);
    assert.deepEqual(members(project), members(before));
    assert.match(project.read(MODULE), /The app checks the name on blur/);
    assert.equal(project.read(FOUNDATION), before.read(FOUNDATION));
    const bodies = (of) => Object.values(of.files("journeys")).map((text) => text.split("\n---\n").at(-1));
    assert.deepEqual(bodies(project), bodies(before));

    const migrated = project.files();
    const again = assertExit(await project.json(["gen"]));
    // The method that was edited by hand lacks the proof that a generated fill now has.
    const warnings = ["ARTK_E_MERGE_CONFLICT", ...(command === "gen" ? ["ARTK_W_OLD_FOUNDATION"] : [])];
    assert.deepEqual([again.diagnostics.map(({ code }) => code), project.files()], [warnings, migrated]);
    assertExit(await project.artk(["report"]));
  });
}

test("a command that only shows sees its groundings, and migrates nothing", async (t) => {
  const project = firstReleaseProject(t);
  const before = project.files();
  const { output } = assertExit(await project.artk(["gen", "--dry-run"]));
  assert.doesNotMatch(output, /unverified|default locator/i);
  assertExit(await project.artk(["gen", "--check"]), 1);
  assertExit(await project.artk(["impact", "--module", "flows.auth"]));
  const { "artk/reports/.lock": _, ...after } = project.files();
  assert.deepEqual(after, before);
});

test("the groundings of a Journey that cannot be read wait for it", async (t) => {
  const project = firstReleaseProject(t).edit("journeys/JRN-0003.md", "- Close the tab", "- The moon wobbles");
  assertExit(await project.artk(["gen", "--prune"]), 1);
  assert.deepEqual(Object.keys(project.readJson(CATALOG).bindings), ["JRN-0003"]);

  assertExit(await project.edit("journeys/JRN-0003.md", "- The moon wobbles", "- Close the tab").artk(["gen"]));
  assert.equal(bindingsOf(project, "JRN-0003")['AC-2: Click "Export"'], "parts.parts.exportLink");
  assert.ok('AC-2: Click "Export"' in project.readJson("artk/fingerprints/JRN-0003.json").elements);
});

test("two branches that each add a Journey with no new element change no file in common", async (t) => {
  const base = firstReleaseProject(t);
  assertExit(await base.artk(["gen"]));
  const changedBy = async (id) => {
    const branch = base.copy(t);
    const text = journey({ id, scope: "parts", steps: ["Log in", `See "${id}"`] });
    assertExit(await branch.write(`journeys/${id}.md`, text).artk(["gen"]));
    return Object.keys(branch.files()).filter((file) => !base.exists(file) || base.read(file) !== branch.read(file));
  };
  const [one, other] = [await changedBy("JRN-0004"), await changedBy("JRN-0005")];
  assert.ok(one.includes("tests/modules/registry/JRN-0004.json"));
  assert.deepEqual(
    one.filter((file) => other.includes(file)),
    [],
  );
});

test("it passes verify as it is, and heals a renamed button", async (t) => {
  const [project, pages] = [firstReleaseProject(t), stockroom()];
  const env = { ...CLERK, ARTK_BASE_URL: (await serve(t, pages)).url };
  assert.deepEqual(statuses(assertExit(await project.json(["verify"], env))), ["passed", "passed", "passed"]);

  pages["/parts/new"] = pages["/parts/new"].replace("Add part", "Add this part");
  const healed = assertExit(await project.json(["verify", "--heal", "--journey", "JRN-0001"], env));
  assert.deepEqual(statuses(healed), ["healed"]);
  assert.match(project.read(MODULE), /name: "Add this part"[^]*The app checks the name on blur/);
  assert.match(project.read(FOUNDATION), /export const REQUIRED/);
});

test("its cucumber-js project is extended, and still runs", async (t) => {
  const project = firstReleaseProject(t);
  const [steps, page] = ["e2e/src/steps/parts.steps.ts", "e2e/src/pages/PartsPage.ts"];
  const methods = project.read(page);
  const { report } = assertExit(await project.json(["gherkin", "codegen", "parts.feature", "--write", "e2e"]));
  assert.deepEqual(
    report.filter(({ action }) => action !== "skipped").map(({ kind }) => kind),
    ["wait", "method", "method", "method"],
  );
  assert.match(project.read(steps), /waitAfter\(\['I click "Add part"', "I reload the page"\]\)/);
  // Its checks of values have become stricter, its fill proves its effect, and no more.
  const unproven = project.read(page).replace(/textField\.fill\((.*), value\)/, "$1.fill(value)");
  assert.equal(unproven.replace(/^.*\b(sight|textField)\b.*\n/gm, ""), methods);
  const run = await runCucumber(project, "e2e", { ARTK_BASE_URL: (await serve(t, stockroom())).url });
  assert.equal(assertExit(run).summary, "2 scenarios (2 passed)");
});
