// What `verify` says of checks that people have edited, and of a clean-up that failed.
import assert from "node:assert/strict";
import { test } from "node:test";
import { assertExit, serve, unusedUrl } from "./support/index.mjs";
import { generated } from "./support/generated.mjs";

const CHECKS = "tests/modules/foundation/checks.ts";
const OWN = "tests/modules/features/own.ts";
const BODY = /(?<=async expect\w+\([^]*?\{\n)[^]*?(?=\n {2}\},)/;
const save = { steps: ["Go to /", 'The "Save" button is enabled'] };
const hello = { steps: ["Go to /", 'See "Hello"'] };

const pageObject = (project) => Object.keys(project.files("tests/modules/features/app"))[0];
const withCode = ({ diagnostics }, wanted) => diagnostics.filter(({ code }) => code === wanted);

/** Nothing listens at the address, so a Journey that is run ends the command with status 3. */
async function assertNotRun(project, id, file) {
  const run = assertExit(await project.json(["verify", "--journey", id, "--base-url", await unusedUrl()]), 1);
  assert.equal(run.journeys[0].status, "not-run");
  assert.match(run.journeys[0].reason, /can pass without making its check/);
  assert.equal(withCode(run, "ARTK_E_VERIFY_FAILED")[0].file, file);
  assert.equal(project.readJson(`artk/reports/${id}.verify.json`).status, "not-run");
}

for (const format of ["playwright", "bdd"]) {
  test(`a gutted check is not run, in the format ${format}`, async (t) => {
    const settings = `generation: { format: ${format} }`;
    const project = await generated(t, { "JRN-0001": save, "JRN-0002": hello }, { settings });
    const file = pageObject(project);
    const original = project.read(file);
    for (const body of ["", "return;\n$&", "try { $& } catch {}", "if (process.env.STRICT) { $& }"]) {
      await assertNotRun(project.write(file, original).edit(file, BODY, body), "JRN-0001", file);
    }
    await assertNotRun(project.write(file, original).edit(file, /await (?=expect|checks)/, ""), "JRN-0001", file);
    await assertNotRun(project.edit(CHECKS, /async expectText\([^]*?\{\n/, "$&return;\n"), "JRN-0002", CHECKS);
  });
}

test("a hand-written check that a step calls must assert", async (t) => {
  const project = await generated(t, { "JRN-0001": hello });
  project.write(OWN, "export const own = { async expectPaid(page) { await page.title(); } };\n");
  project.edit("journeys/JRN-0001.md", '- See "Hello"', "$&\n- The order is paid (module=own.expectPaid)");
  assertExit(await project.artk(["gen"]));
  await assertNotRun(project, "JRN-0001", OWN);
});

test("an honest edit and a failed clean-up pass, and are named", async (t) => {
  const cleanup = ["Go to /", 'Click the "Remove" button'];
  const project = await generated(t, { "JRN-0001": save, "JRN-0002": { ...hello, cleanup } });
  const file = pageObject(project);
  project.edit(file, BODY, "try { $& } finally { await page.title(); }");
  assertExit(await project.prettier(["--write", "--single-quote", "--no-semi", "tests/**/*.ts"]));

  const { url } = await serve(t, { "/": "<p>Hello</p><button>Save</button>" });
  const run = assertExit(await project.json(["verify", "--trace", "off", "--base-url", url]));
  assert.deepEqual(
    run.journeys.map(({ status }) => status),
    ["passed", "passed"],
  );
  const [edited, ...others] = withCode(run, "ARTK_W_EDITED_CHECK");
  assert.deepEqual([edited?.file, others], [file, []]);
  assert.match(edited.message, /expectSave\w+` was edited by hand, and a check of JRN-0001 rests on it/);
  const [failed] = withCode(run, "ARTK_W_CLEAN_UP_FAILED");
  assert.match(failed.message, /the clean-up of JRN-0002 failed: .*Timeout/);
  assert.equal(project.read(failed.file).split("\n")[failed.line - 1], `- ${cleanup[1]}`);
  assert.equal(project.readJson("artk/reports/JRN-0002.verify.json").failedCleanUp.sentence, cleanup[1]);
});
