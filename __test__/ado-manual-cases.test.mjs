// Manual Test Cases become Journeys, and their results go back to them.
import assert from "node:assert/strict";
import fs from "node:fs";
import { buffer } from "node:stream/consumers";
import { test } from "node:test";
import { getPersonalAccessTokenHandler, WebApi } from "azure-devops-node-api";
import { parseJourney } from "../index.js";
import { parameterFields, setUp, stepsField } from "./support/ado.mjs";
import { TOKEN } from "./support/azure-devops.mjs";
import { assertExit, Project, serve } from "./support/index.mjs";

const SAVE = "--confirm save";
const GREETER = `<h1>Welcome</h1><label>Name <input id=who></label>
  <button onclick="out.textContent = 'Hello ' + who.value">Greet</button><p id=out></p>`;

/** A plan with a suite, and one under that. One case has shared steps and parameters, and is in both. */
function addPlan(service) {
  const opening = service.add("Shared Steps", "Open", stepsField(["Go to /", 'The "Welcome" heading is visible']));
  const greeting = service.add("Test Case", "A visitor is greeted", {
    ...stepsField(
      `<compref id="2" ref="${opening}"/>`,
      ["Enter @Name in the Name field"],
      ["Click Greet", '"Hello @name" is shown'],
    ),
    ...parameterFields({ name: "Ann" }, { name: "Bo | Lee" }),
  });
  const leaving = service.add(
    "Test Case",
    "A visitor is seen off",
    stepsField(["Go to /"], ["Click Greet", '"Goodbye" is shown']),
  );
  const suite = service.plans.addSuite(service.plans.addPlan("Release"), "Front desk", [greeting]);
  service.plans.addSuite(suite, "Exits", [leaving, greeting]);
  return { suite, opening, greeting, leaving };
}

test("a suite becomes Journeys that run, and Microsoft's client reads their results back", async (t) => {
  const project = Project.create(t, {
    "artk/autogen.config.yml": "version: 1\n",
    "playwright.config.ts": 'export default { testDir: "tests", expect: { timeout: 1000 } };\n',
  });
  const { service, ado } = await setUp(t, {}, project);
  const { suite, greeting, leaving } = addPlan(service);
  assert.deepEqual(assertExit(await ado(`import --plan ${suite.plan} ${SAVE}`)).gaps, []);
  assertExit(await project.artk(["gen"]));
  const { journeys } = await project.json(["verify", "--base-url", (await serve(t, { "/": GREETER })).url]);
  const { runId } = assertExit(await ado(`publish --plan ${suite.plan} --confirm results`));

  const api = await new WebApi(service.url, getPersonalAccessTokenHandler(TOKEN)).getTestApi();
  const run = await api.getTestRunById(service.project, runId);
  assert.deepEqual([run.state, run.isAutomated, run.plan.id], ["NeedsInvestigation", true, String(suite.plan)]);
  const results = await api.getTestResults(service.project, runId);
  assert.deepEqual(results.map(({ testCase, outcome }) => `${testCase.id} ${outcome}`).sort(), [
    `${greeting} Passed`,
    `${greeting} Passed`,
    `${leaving} Failed`,
  ]);
  const failed = results.find(({ outcome }) => outcome === "Failed");
  assert.match(
    failed.errorMessage,
    /^JRN-0002, failed in "Steps 1 to 2": "Goodbye" is shown \(journeys\/.*:\d+\)\nExpected/,
  );
  const [{ id, fileName }] = await api.getTestResultAttachments(service.project, runId, failed.id);
  const png = await buffer(await api.getTestResultAttachmentContent(service.project, runId, failed.id, id));
  const { path } = journeys[1].failure.evidence.artifacts.find(({ name }) => name === "screenshot");
  assert.deepEqual([fileName, png], ["JRN-0002.png", fs.readFileSync(project.path(path))]);

  project.edit(journeys[0].file, "| Ann |", "| Cy |");
  const [changed] = assertExit(await ado("publish")).results;
  assert.deepEqual(
    [changed.outcome, changed.message],
    ["NotExecuted", "JRN-0001, not run: it has changed since it was run"],
  );
});

test("a second import makes no duplicate, loses no edit, and says which case has changed", async (t) => {
  const { service, project, ado } = await setUp(t);
  const { suite, opening, greeting } = addPlan(service);
  const line = `import --plan ${suite.plan} --suite ${suite.id}`;
  const { status, files } = assertExit(await ado(line));
  assert.deepEqual([status, files.length, project.files()], ["preview", 2, {}]);
  assert.match(files[0].content, /status: clarified\n[^]*scope: front-desk\n[^]*testCases:\n {4}- ".*\/edit\/2"\n/);
  const body = [
    "## Acceptance Criteria",
    '### AC-1: Step 1.1\n\n- Go to /\n- Expected: The "Welcome" heading is visible',
    '### AC-2: Steps 2 to 3\n\n- Enter "<name>" in the Name field\n- Click Greet\n- Expected: "Hello <name>" is shown',
    "## Test Data\n\n| case | name |\n| --- | --- |\n| row 1 | Ann |\n| row 2 | Bo \\| Lee |",
    "## Notes\n\n> Note: Step 1.1: from the shared steps #1\n",
  ];
  assert.equal(files[0].content.split("\n---\n\n")[1], body.join("\n\n"));

  assertExit(await ado(`import ${greeting} ${SAVE}`));
  const edited = project
    .read(files[0].name)
    .replace("title: ", "title: My own # ")
    .replace("Click Greet", "Press Enter");
  project.remove(files[0].name).write("journeys/moved/mine.md", edited);
  const { journeys, diagnostics } = assertExit(await ado(`${line} ${SAVE}`));
  assert.deepEqual(
    [journeys.map(({ id, status }) => `${id} ${status}`), diagnostics],
    [["JRN-0001 unchanged", "JRN-0002 imported"], []],
  );

  const before = project.files();
  Object.assign(service.items.get(opening).fields, stepsField(["Go to /home"]));
  const again = assertExit(await ado(`${line} ${SAVE}`));
  assert.deepEqual([again.status, project.files(), before["journeys/moved/mine.md"]], ["up_to_date", before, edited]);
  assert.match(again.diagnostics[0].message, /#2 .* has changed since JRN-0001 was made from it/);
  assert.match(assertExit(await ado(`import ${suite.id}`), 2).diagnostics[0].help, /--plan ID --suite ID/);
});

test("what cannot run stays in the Journey, marked, and keeps it from being ready", async (t) => {
  const { service, project, ado } = await setUp(t);
  const check = ["Go to /", '"Hi" is shown'];
  const cases = [
    ["no-procedure", "no steps", {}],
    ["no-outcome", "Go to /", stepsField(["Go to /"])],
    ["no-procedure", "(shared steps #999)", stepsField(check, '<compref ref="999"/>')],
    ["unreadable-step", "If it rains, wobble", stepsField(check, ["If it rains, wobble"])],
    ["unreadable-step", "[image]", stepsField(["Go to /", "&lt;img src=a.png&gt;"])],
    ["no-data", "@nobody", stepsField(check, ['Enter "@nobody" in the Name field'])],
    ["open-question", "TBD", stepsField(check, ["Go to TBD"])],
    [
      "open-question",
      "the cart is full",
      { ...stepsField(check), "System.Description": "Precondition: the cart is full" },
    ],
    ["open-question", "closed", { ...stepsField(check), "System.State": "Closed" }],
  ];
  const ids = cases.map(([kind, , fields]) => service.add("Test Case", kind, fields));
  const { plan } = service.plans.addSuite(service.plans.addPlan("Release"), "Odd", ids);
  const { files, gaps } = assertExit(await ado(`import --plan ${plan} ${SAVE}`));
  for (const [at, [kind, words]] of cases.entries()) {
    const text = project.read(files[at].name);
    assert.ok(
      gaps.some((gap) => gap.workItem === ids[at] && gap.kind === kind),
      `no ${kind} in:\n${text}`,
    );
    assert.ok(
      [words, "status: defined", "<!-- TODO: "].every((part) => text.includes(part)),
      text,
    );
    assert.ok(parseJourney(text).ok, text);
  }
});

test("values arrive exactly, with links and the description, and a password is pointed out", async (t) => {
  const { service, ado } = await setUp(t);
  const rows = [
    { password: "  two  spaces ", count: "3" },
    { password: "`a\\|b`\n<!--", count: "" },
  ];
  const { file, diagnostics } = assertExit(
    await ado(
      `import ${service.add("Test Case", "Odd values", {
        ...stepsField(
          ['Go to &lt;a href="http://shop.test/a"&gt;/orders/@count&lt;/a&gt;'],
          ["Enter @password in the Password field", "The table has @count rows"],
        ),
        ...parameterFields(...rows),
        "System.Description": "<div>For the spring release.</div>",
      })}`,
    ),
  );
  const { journey } = parseJourney(file.content);
  assert.deepEqual(
    journey.rows.map(({ values }) => values),
    rows,
  );
  assert.match(
    file.content,
    /- Go to \/orders\/<count>\n[^]*> For the spring release\.\n[^]*Step 1: http:\/\/shop\.test\/a\n/,
  );
  assert.match(diagnostics.at(-1).message, /the values of @password are in the Journey as plain text/);
});
