// A check that passes on the correct page must fail on each broken twin, and say what the page showed.
import assert from "node:assert/strict";
import { test } from "node:test";
import { checks, pages } from "./support/checks.mjs";
import { assertCases, assertClean, implemented } from "./support/implemented.mjs";

const cases = Object.fromEntries(
  Object.entries(checks).map(([id, { page, steps }]) => [id, { page, steps, scope: id }]),
);

const specsOf = ({ specs = [], suites = [] }) => [...specs, ...suites.flatMap(specsOf)];

test("grounded checks", async (t) => {
  const run = await implemented(t, cases, { pages, patience: 3000 });
  const { project } = run;
  await assertCases(t, run, cases);

  await t.test("the code passes tsc, Prettier, ESLint and validate", () => assertClean(project));

  await t.test("a second run learns nothing, and writes nothing", async () => {
    const before = project.files("tests");
    assert.doesNotMatch((await run.again("--journey", "values")).stderr, /Grounding/);
    assert.match(run.result.stderr, /Grounding/);
    assert.deepEqual(project.files("tests"), before);
  });

  // Each break gets a page and a copy of the spec of its own, so that one run tries them all.
  const twins = Object.entries(checks).flatMap(([id, { page, breaks }]) =>
    breaks.map(([from, to, shown], at) => {
      assert.ok(page.includes(from), `${id} has no ${from}`);
      const name = `twin-${id}-${at}`;
      pages[`/${name}`] = page.replace(from, to);
      const spec = project.read(`tests/journeys/${id}.spec.ts`).replace(`appUrl("/${id}")`, `appUrl("/${name}")`);
      project.write(`tests/journeys/${name}.spec.ts`, spec.replace(/(test\("[^]*?=> \{\n)/, "$1test.fail();\n"));
      return { name, title: `${id}: ${to || `no ${from}`}`, shown };
    }),
  );
  project.edit("playwright.config.ts", "expect: { timeout: 3000 }", "expect: { timeout: 900 }");
  const { report } = await project.playwright(["--workers=3", "twin-"], run.env);
  for (const { name, title, shown } of twins) {
    await t.test(title, () => {
      const [result] = specsOf(report).find(({ file }) => file.endsWith(`${name}.spec.ts`)).tests[0].results;
      const [expected, showed] = (result.errors[0]?.message ?? "it passed").split("\n");
      assert.match(expected, /Expected (not )?to /);
      assert.match(showed, shown);
    });
  }
});
