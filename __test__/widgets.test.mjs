// Grounding on real widgets, and the code that comes of it.
import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { assertCases, assertClean, implemented } from "./support/implemented.mjs";
import { assertExit } from "./support/index.mjs";
import { pages, widgets } from "./support/widgets.mjs";

test("Journeys on real widgets", async (t) => {
  const files = { "journeys/photo.txt": "beside the Journey", "data/cv.txt": "from the root" };
  const cases = Object.fromEntries(
    Object.entries(widgets).map(([id, widget]) => [id, { scope: id.split("-").at(-1), ...widget }]),
  );
  const run = await implemented(t, cases, { pages, files });
  const { project } = run;
  await assertCases(t, run, cases);

  await t.test("nested frames are entered from the outside in, by their titles", () => {
    const code = project.read("tests/modules/features/frames/frames.frames.ts");
    assert.match(code, /getByTitle\("Shell".*\s*\.contentFrame\(\)\s*\.getByTitle\("Editor"/);
    assert.doesNotMatch(code, /7_a/);
  });

  await t.test("an icon that only its markup names is not taken for any button", () => {
    assert.match(project.read("tests/modules/features/unlabelled/unlabelled.unlabelled.ts"), /icon-trash/);
  });

  await t.test("a switch that is set and then checked is one member", () => {
    assert.doesNotMatch(project.read("tests/modules/features/switches/switches.switches.ts"), /\w2/);
  });

  await t.test("the code passes tsc, Prettier, ESLint and validate", () => assertClean(project));

  await t.test("it runs without this package, and a download is attached to the report", async () => {
    project.remove("node_modules/@artk");
    const { report, tests } = assertExit(await project.playwright(["download", "uploads", "new-tab"], run.env));
    assert.equal(tests.length, 3);
    const [{ attachments }] = report.suites[0].suites[0].specs[0].tests[0].results;
    assert.equal(fs.readFileSync(attachments.find(({ name }) => name === "orders.csv").path, "utf8"), "id\n7\n");
  });
});
