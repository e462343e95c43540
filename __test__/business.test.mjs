// Business flows pass in every back end, and each of their checks fails on an app that is broken.
import assert from "node:assert/strict";
import { test } from "node:test";
import { tsImport } from "tsx/esm/api";
import { ACTORS, cases, CONFIG, orderDesk } from "./support/business.mjs";
import { cucumberProject, runCucumber, runFeatures } from "./support/gherkin.mjs";
import { assertCases, assertClean, findingsOf, initialised } from "./support/implemented.mjs";
import { assertExit, journey, serve } from "./support/index.mjs";

const files = { "journeys/journeys.config.yml": CONFIG };

function write(project, all) {
  for (const [id, { steps, actor = "user", more = "" }] of Object.entries(all))
    project.write(`journeys/${id}.md`, journey({ id, title: id, actor, steps }) + more);
}

test("business flows", async (t) => {
  const app = orderDesk();
  const env = { ARTK_BASE_URL: (await serve(t, app.handle)).url, ...ACTORS };
  const project = await initialised(t, { files, patience: 1500 });
  write(project, cases);
  const result = await project.json(["implement", "--mode", "quick"], env);
  await assertCases(t, { project, result }, cases);
  await t.test("the code passes tsc, Prettier, ESLint and validate", () => assertClean(project));

  await t.test("each check fails on the broken app, and the clean-up runs all the same", async () => {
    app.broken = true;
    const result = await project.json(["verify"], env).finally(() => (app.broken = false));
    const isOtherwise = ([id, { steps, message }]) => {
      const [error] = findingsOf({ project, result }, id);
      return error?.text !== `- ${steps.at(-1).split("\n")[0]}` || !message.test(error.message);
    };
    const others = Object.entries(cases).filter(isOtherwise);
    assert.deepEqual(
      others.map(([id]) => [id, findingsOf({ project, result }, id)[0]?.message]),
      [],
    );
    assert.equal(app.orders.size, 0);
  });

  await t.test("no kept value and no secret is stored", () => {
    const own = Object.entries(project.files()).filter(([path]) => !/foundation|reports|result/.test(path));
    assert.deepEqual(
      own.filter(([, text]) => /SO-\d\d/.test(text)).map(([path]) => path),
      [],
    );
    assert.doesNotMatch(Object.values(project.files()).join(), /GEZDGNBV|-Pass-/);
  });

  await t.test("numbers and CSV files are read back as they were written", async () => {
    const load = (name) => tsImport(project.path(`tests/modules/foundation/business/${name}.ts`), import.meta.url);
    const [{ decimalMark, figureOf }, { parseCsv }] = [await load("numbers"), await load("files")];
    let seed = 7;
    const random = (below) => (seed = (seed * 48271) % 2147483647) % below;
    for (let round = 0; round < 500; round++) {
      const [language, value] = [["en-US", "de-DE", "fr-FR", "en-IN", "de-CH"][random(5)], (random(2e9) - 1e9) / 100];
      const text = value.toLocaleString(language, { style: "currency", currency: "EUR" });
      assert.equal(figureOf({ text, decimal: decimalMark(language, text) }).value, value, text);

      const cell = () => Array.from({ length: 4 }, () => ["a", ",", ";", '"', "\n", " "][random(6)]).join("") + "x";
      const [rows, mark] = [
        [
          [cell(), cell()],
          [cell(), cell()],
        ],
        [",", ";", "\t"][random(3)],
      ];
      const csv = rows.map((row) => row.map((one) => `"${one.replaceAll('"', '""')}"`).join(mark)).join("\r\n");
      assert.deepEqual(parseCsv(csv), rows);
    }
    assert.throws(() => figureOf({ text: "1,250", decimal: decimalMark("", "1,250") }), /ambiguous/);
  });

  await t.test("as playwright-bdd", async () => {
    project.link("playwright-bdd").write("artk/autogen.config.yml", "generation:\n  format: bdd\n");
    assertExit(await project.artk(["gen", "--prune"]));
    const { output } = assertExit(await runFeatures(project, env));
    assert.match(output, new RegExp(`${Object.keys(cases).length} passed`));
  });

  await t.test("as cucumber-js, which reads a step's table as it runs", async (t) => {
    const feature = `Feature: Orders
      Scenario: One order
        When I log in
        And I log in as the manager
        And I go to /new
        And I remember the number after "#" in the heading as orderNumber
        And I go to /orders/{{orderNumber}}
        Then the heading is "Details of {{orderNumber}}"
        When I go to /lines
        Then the table has these rows:
          | Item | Status |
          | Tar  | Open   |\n`;
    const project = cucumberProject(t, { ...files, "orders.feature": feature });
    assertExit(await project.artk(["gherkin", "codegen", "orders.feature", "--write", "e2e"], env));
    assertExit(await runCucumber(project, "e2e", env));
    project.edit(
      Object.keys(project.files()).find((path) => /^e2e\/.*orders\.feature$/.test(path)),
      "Tar ",
      "Oar ",
    );
    assert.match((await runCucumber(project, "e2e", env)).output, /instead of "Oar \| Open"/);
  });
});

test("what is wrong with a flow is said, with its line, before any browser starts", async (t) => {
  const faults = {
    early: {
      steps: ["Go to /", "Go to /orders/{{id}}", "Remember the heading as id"],
      at: "{{id}}",
      message: /used before it is kept/,
    },
    body: {
      steps: ["Go to /", 'POST /api/orders with {"item": }', "The response status is 201"],
      at: "POST",
      message: /JSON/,
    },
    host: { steps: ["GET https://example.test/api", "The response status is 200"], message: /app under test/ },
    table: {
      steps: ["The table has these rows:\n  | Item | Status |\n  | --- | --- |\n  | Tar |"],
      at: "| Tar |",
      message: /1 cell, and the header has 2/,
    },
    secret: {
      steps: ["Enter the one-time code in the Code field", 'See "In"'],
      message: /USER_TOTP_SECRET is not set/,
    },
  };
  const requests = [];
  const { url } = await serve(t, (request, response) => (requests.push(request.headers["user-agent"]), response.end()));
  const project = await initialised(t);
  write(project, faults);
  const result = assertExit(await project.json(["implement"], { ARTK_BASE_URL: url }), 2);
  for (const [id, { steps, at = steps[0], message }] of Object.entries(faults)) {
    const error = findingsOf({ project, result }, id).find(({ severity }) => severity === "error");
    assert.ok(error?.text.includes(at), `${id}: ${JSON.stringify(result.diagnostics, null, 1)}`);
    assert.match(`${error.message}\n${error.help}`, message);
  }
  assert.doesNotMatch(requests.join(), /Chrome/);
});
