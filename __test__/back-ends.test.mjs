// The walk, the spec and both BDD outputs do the same things in the same order, in an app under a path.
import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { cucumberProject, runCucumber, runFeatures } from "./support/gherkin.mjs";
import { assertExit, journey, Project, serve } from "./support/index.mjs";

const STEPS = [
  "I open the app",
  'I go to "/notes"',
  'I click "Save"',
  "I reload the page",
  'I click "Delete"',
  "I accept the dialog",
  'I go to "/app/done"',
  'the URL is "/done"',
];

const EXPECTED = [
  "GET /app/",
  "GET /app/notes",
  "waits.forPendingWork",
  "POST /app/save",
  "GET /app/notes",
  "dialogs.acceptNext",
  "waits.forPendingWork",
  "POST /app/delete",
  "GET /app/done",
];

const PAGE = `<!doctype html><link rel="icon" href="data:,">
  <button onclick="fetch('save', { method: 'POST' })">Save</button>
  <button onclick="confirm('Sure?') && fetch('delete', { method: 'POST' })">Delete</button>`;

test("every back end renders the same operations in the same order", async (t) => {
  const log = Project.empty(t).path("log");
  const app = await serve(t, (request, response) => {
    const answer = () => {
      fs.appendFileSync(log, `${request.method} ${request.url}\n`);
      response.writeHead(200, { "content-type": "text/html" }).end(PAGE);
    };
    setTimeout(answer, request.method === "POST" ? 600 : 0);
  });
  const env = { ARTK_BASE_URL: `${app.url}/app/` };
  const logged = () => {
    const lines = fs.readFileSync(log, "utf8").trim().split("\n");
    fs.rmSync(log);
    return lines;
  };
  const logCalls = (project, foundation) => {
    for (const [object, method] of [
      ["waits", "forPendingWork"],
      ["dialogs", "acceptNext"],
    ]) {
      const file = `${foundation}/${object}.ts`;
      const spy = `import { appendFileSync } from "node:fs";
        const real = ${object}.${method};
        ${object}.${method} = (...args) => (appendFileSync(${JSON.stringify(log)}, "${object}.${method}\\n"), real(...args));`;
      project.write(file, project.read(file) + spy);
    }
  };

  const project = Project.create(t, { "journeys/notes.md": journey({ steps: STEPS }) }).link("playwright-bdd");
  assertExit(await project.artk(["init", "--no-example"]));
  logCalls(project, "tests/modules/foundation");

  await t.test("the walk, and then the spec", async () => {
    assertExit(await project.artk(["implement", "--mode", "quick"], env));
    assert.deepEqual(logged(), [...EXPECTED, ...EXPECTED]);
  });

  await t.test("playwright-bdd", async () => {
    project.write("artk/autogen.config.yml", "generation:\n  format: bdd\n");
    assertExit(await project.artk(["gen", "--prune"]));
    assertExit(await runFeatures(project, { ARTK_BASE_URL: `${app.url}/app` }));
    assert.deepEqual(logged(), ["GET /app", ...EXPECTED.slice(1)]);
  });

  await t.test("cucumber-js", async (t) => {
    const lines = STEPS.map((step) => `    ${step.startsWith("I") ? "When" : "Then"} ${step}\n`);
    const project = cucumberProject(t, { "notes.feature": `Feature: Notes\n  Scenario: Save\n${lines.join("")}` });
    assertExit(await project.artk(["gherkin", "codegen", "notes.feature", "--write", "e2e"]));
    logCalls(project, "e2e/src/support/foundation");
    assertExit(await runCucumber(project, "e2e", env));
    assert.deepEqual(logged(), EXPECTED);
  });
});

test("no scope gives a module a name that Playwright takes for a test's", async (t) => {
  const scopes = ["setup", "test", "spec", "teardown", "d", "flows", "foundation"];
  const project = Project.create(t);
  assertExit(await project.artk(["init", "--no-example"]));
  scopes.forEach((scope, at) => {
    const steps = ["Go to /", 'Click "Save"', 'See "Saved"'];
    project.write(`journeys/${scope}.md`, journey({ id: `JRN-000${at + 1}`, scope, steps }));
  });
  assertExit(await project.artk(["gen"]));
  const { output } = assertExit(await project.playwright(["--list"]));
  assert.match(output, new RegExp(`Total: ${scopes.length} tests in ${scopes.length} files`));
});
