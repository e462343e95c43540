// Many Journeys in one run of `implement`, since starting Playwright costs more than a Journey does.
import assert from "node:assert/strict";
import { journey } from "./journey.mjs";
import { assertExit, Project } from "./project.mjs";
import { serve } from "./server.mjs";

/** A project as `init` leaves it. `patience` is how many milliseconds actions and checks wait; `config` is code. */
export async function initialised(t, { files = {}, settings = "", config = "", patience = 5000 } = {}) {
  const project = Project.create(t, files);
  assertExit(await project.artk(["init", "--no-example", "--no-prompts", "--eslint"]));
  const verify = `verify: { actionTimeout: ${patience}, workers: 2 }`;
  return project
    .write("playwright.config.ts", project.read("playwright.config.ts") + config)
    .write("artk/autogen.config.yml", `version: 1\n${verify}\n${settings}\n`)
    .edit("playwright.config.ts", "5_000", patience)
    .edit("playwright.config.ts", "  use: {", `  expect: { timeout: ${patience} },\n  use: {`);
}

/**
 * Each of `cases` is a Journey by its ID: the arguments of `journey`, `more` Markdown for its end, and a `page` that
 * is served at `/<id>` and opened first. `pages` are the app's other pages.
 */
export async function implemented(t, cases, { pages = {}, env = {}, ...options } = {}) {
  const project = await initialised(t, options);
  for (const [id, { page, steps = [], more = "", fails: _, ...fields }] of Object.entries(cases)) {
    if (page) pages[`/${id}`] = page;
    const all = page ? [`Go to /${id}`, ...steps] : steps;
    project.write(`journeys/${id}.md`, journey({ id, title: id, steps: all, ...fields }) + more);
  }
  const { url } = await serve(t, pages);
  const run = { project, env: { ARTK_BASE_URL: url, ...env } };
  run.again = (...args) => project.json(["implement", "--mode", "quick", ...args], run.env);
  run.result = await run.again();
  return run;
}

/** The diagnostics about one Journey, each with the `text` of the line that it points at. */
export function findingsOf({ project, result }, id) {
  const own = result.diagnostics.filter(({ file }) => file === `journeys/${id}.md`);
  return own.map((found) => ({ ...found, text: project.read(found.file).split("\n")[found.line - 1] }));
}

/** One subtest for each case: it is implemented, or it `fails` with `{ status, message, at }`, by default at its end. */
export async function assertCases(t, run, cases) {
  for (const [id, { steps, fails }] of Object.entries(cases)) {
    await t.test(id, () => {
      const findings = findingsOf(run, id);
      const said = JSON.stringify(run.result.journeys.length > 0 ? findings : run.result.diagnostics, null, 1);
      const status = run.result.journeys.find((result) => result.id === id)?.status;
      assert.equal(status, fails ? (fails.status ?? "failed") : "implemented", `${status}: ${said}`);
      assert.equal(/^status: implemented$/m.test(run.project.read(`journeys/${id}.md`)), !fails);
      if (!fails) return;
      const error = findings.find(({ severity }) => severity === "error");
      assert.ok(error?.text.includes(fails.at ?? steps.at(-1)), said);
      assert.match(`${error.message}\n${error.help}`, fails.message);
    });
  }
}

/** The generated code passes the tools that a team would run on it. */
export async function assertClean(project) {
  project.link("eslint-plugin-playwright").link("typescript-eslint");
  const eslint = project.eslint(["--max-warnings", "0", "tests"]);
  const results = await Promise.all([project.tsc(), project.prettier(), eslint, project.artk(["validate"])]);
  assert.deepEqual(
    results.filter(({ code }) => code !== 0).map(({ output }) => output),
    [],
  );
}
