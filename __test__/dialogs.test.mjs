// A dialog of the browser that no step expects fails the step that opened it, in every back end.
import assert from "node:assert/strict";
import { test } from "node:test";
import { cucumberProject, runCucumber } from "./support/gherkin.mjs";
import { assertCases, implemented } from "./support/implemented.mjs";
import { assertExit, serve } from "./support/index.mjs";

const page = (script, more = "") =>
  `<button onclick="${script}; out.textContent = 'Done'">Go</button><button>Next</button><p id="out"></p>${more}`;
const [GO, DONE] = ['Click "Go"', 'See "Done"'];
const saying = (kind, at = GO) => ({
  at,
  message: new RegExp(`showed the ${kind} "Disk full"\nIf it is meant to, add the step "Accept the ${kind}"`),
});

const cases = {
  "at-once": { page: page("alert('Disk full')"), steps: [GO, 'Click "Next"', DONE], fails: saying("alert") },
  late: { page: page("setTimeout(() => prompt('Disk full'), 1500)"), steps: [GO, DONE], fails: saying("prompt") },
  "after-request": {
    page: page("fetch('/slow').then(() => alert('Disk full'))"),
    steps: [GO, DONE],
    fails: saying("alert"),
  },
  refused: { page: page("if (!confirm('Disk full')) return"), steps: [GO, DONE], fails: saying("confirmation") },
  "in-tab": {
    page: page("window.open('/noisy')"),
    steps: [GO, "Switch to the new tab", 'See "Noisy"'],
    fails: saying("alert"),
  },
  "one-too-many": {
    page: page("confirm('Sure?')", `<button onclick="alert('Disk full')">More</button>`),
    steps: [GO, "Accept the confirmation", 'Click "More"', DONE],
    fails: saying("alert", 'Click "More"'),
  },
  "expected-in-tab": {
    page: page("window.open('/noisy')"),
    steps: [GO, "Accept the alert", "Switch to the new tab", 'See "Noisy"'],
  },
  leaving: { page: page("onbeforeunload = (event) => event.preventDefault()"), steps: [GO, "Reload", 'See "Next"'] },
  "by-hand": { page: page("alert('Disk full')"), steps: ["Call own.acceptAll", GO, DONE] },
};

const OWN = `import type { Page } from "@playwright/test";
export const own = { async acceptAll(page: Page) { page.on("dialog", (dialog) => dialog.accept()); } };`;
const pages = {
  "/noisy": "<h1>Noisy</h1><script>alert('Disk full')</script>",
  "/slow": (_, response) => setTimeout(() => response.end(), 600),
};

test("in the walk, the spec and playwright-bdd", async (t) => {
  const run = await implemented(t, cases, { pages, files: { "tests/modules/own.ts": OWN }, patience: 2000 });
  await assertCases(t, run, cases);

  const { project, env } = run;
  const verified = async (ids, ...flags) => {
    assertExit(await project.artk(["gen", "--prune"]));
    const result = await project.json(["verify", ...ids.flatMap((id) => ["--journey", id]), ...flags], env);
    for (const id of ids) {
      const { failure } = result.journeys.find((journey) => journey.id === id);
      const errors = result.diagnostics.filter(({ file, severity }) => file.includes(id) && severity === "error");
      assert.deepEqual([failure?.sentence, failure?.class, errors.length], [cases[id].fails.at, "app-bug", 1], id);
      assert.match(errors[0].message, cases[id].fails.message);
      assert.ok(failure.evidence.artifacts.some(({ name }) => name === "screenshot"));
    }
  };
  await t.test("the spec", () => verified(["late", "after-request", "refused", "in-tab", "one-too-many"]));
  await t.test("a heal adds no second error", () => verified(["at-once"], "--heal"));
  await t.test("playwright-bdd", () => {
    project.link("playwright-bdd").edit("artk/autogen.config.yml", /$/, "generation: { format: bdd }\n");
    return verified(["at-once", "late", "one-too-many"]);
  });
});

test("in cucumber-js", async (t) => {
  const scenario = (id, more = "") =>
    `  Scenario: ${id}\n    Given I go to "/${id}"\n    When I click "Go"\n${more}    Then I see "Done"\n`;
  const feature = `Feature: A\n${scenario("late")}${scenario("at-once")}${scenario("at-once", "    And I accept the alert\n").replace("at-once", "expected")}`;
  const project = cucumberProject(t, { "a.feature": feature });
  assertExit(await project.artk(["gherkin", "codegen", "a.feature", "--write", "e2e"]));
  const { url } = await serve(t, { "/late": cases.late.page, "/at-once": cases["at-once"].page });
  const { summary, output } = assertExit(await runCucumber(project, "e2e", { ARTK_BASE_URL: url }), 1);
  assert.equal(summary, "3 scenarios (2 failed, 1 passed)");
  assert.match(output, /showed the prompt "Disk full"\s+If it .*: I click "Go"/);
  assert.match(output, /✖ When I click "Go".*\s+Error: Expected no dialog.*\s+The page showed the alert "Disk full"/);
});
