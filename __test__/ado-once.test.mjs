// Nothing is made twice: not by two commands at once, not after a late reply, and not beside a case with parameters.
import assert from "node:assert/strict";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { criteria, featureText, setUp, stepsField, THREE } from "./support/ado.mjs";
import { TESTED_BY } from "./support/azure-devops.mjs";
import { assertExit, journey, Project } from "./support/index.mjs";

const CREATE = /^POST workitems\//;
const YES = "--confirm test-cases";
const PARAMETERS = "Microsoft.VSTS.TCM.Parameters";
const DATA_SOURCE = "Microsoft.VSTS.TCM.LocalDataSource";
const titles = (cases) => cases.map(({ fields }) => fields["System.Title"]);
const slow = (answer) => sleep(700).then(answer);

test("two commands at once, in two checkouts, make each test case and attachment once", async (t) => {
  const { service, env, story, ado } = await setUp(t);
  const other = Project.empty(t);
  const where = ["--org", service.url, "--project", service.project];
  const id = story(...THREE);
  for (const [line, write] of [
    [`test-cases ${id} ${YES}`, CREATE],
    [`gherkin ${id} --confirm gherkin`, /^POST attachments/],
  ]) {
    service.fail(write, slow);
    const results = await Promise.all([ado(line), other.json(["ado", ...line.split(" "), ...where], env)]);
    const statuses = results.map((result) => assertExit(result).status ?? result.features[0].attachment.status);
    assert.deepEqual(statuses.sort(), ["done", "up_to_date"]);
  }
  assert.deepEqual([titles(service.testCases(id)), service.files(id).length], [THREE, 1]);
});

test("a file that another machine attaches meanwhile is not attached again", async (t) => {
  const { service, project, story, ado } = await setUp(t);
  project.write("shop.feature", featureText(...THREE));
  for (const [theirs, code, status] of [
    [featureText(...THREE), 0, "up_to_date"],
    [featureText("news"), 1, "failed"],
  ]) {
    const id = story();
    service.fail(/^PATCH/, (answer) => (service.attach(id, "shop.feature", theirs), answer()));
    const { features } = assertExit(await ado(`attach ${id} shop.feature --confirm gherkin`), code);
    assert.deepEqual([features[0].status, service.files(id)], [status, [["shop.feature", theirs]]]);
  }
});

test("imports at once give no Journey ID twice", async (t) => {
  const { service, project, story, ado } = await setUp(t);
  // Reading many Journeys keeps each command between choosing an ID and writing it for long enough to meet another.
  for (let number = 1; number <= 300; number++) {
    project.write(`journeys/${number}.md`, journey({ id: `JRN-${1000 + number}`, steps: ["Go to /", 'See "Hi"'] }));
  }
  // The service answers all its callers at one moment.
  let last;
  const meet = (answer) => (last ??= sleep(700)).then(answer);
  service.fail(/categories/, meet, THREE.length);
  const results = await Promise.all(
    THREE.flatMap((name) => [
      ado(`import ${story(name)} --confirm save`),
      project.write(`${name}.feature`, featureText(name)).json(["gherkin", "import", `${name}.feature`]),
    ]),
  );
  const ids = results.map((result) => assertExit(result).journeys[0].id);
  assert.deepEqual(
    ids.sort(),
    [1, 2, 3, 4, 5, 6].map((number) => `JRN-130${number}`),
  );
});

test("a create that lands late is waited for, and one that may yet land fails the command", async (t) => {
  /** The create is answered with `reply`, and carried out once the item has been read `looks` times more. */
  const late = async (reply, looks) => {
    const { service, story, ado } = await setUp(t);
    let land;
    service.fail(CREATE, (answer) => {
      land = answer;
      service.fail(/^GET workitems/, (look) => look(), looks);
      service.fail(/^GET workitems/, (look) => (land(), look()));
      return reply;
    });
    const id = story("cart");
    const { code, status, diagnostics } = await ado(`test-cases ${id} ${YES}`);
    assert.equal(service.writes.length, 1);
    return [code, status, service.testCases(id).length, diagnostics[0]?.message.split(":")[0]];
  };
  const found = [0, "done", 1, undefined];
  assert.deepEqual(
    await Promise.all([late({ status: 504 }, 1), late({ status: 502 }, 1), late("drop", 2), late({ status: 504 }, 99)]),
    [found, found, found, [3, "failed", 0, 'cannot tell whether "cart" was created']],
  );
});

test("a linked case is compared with the values of its parameters, its own or shared", async (t) => {
  const { service, ado } = await setUp(t);
  const outline = [
    "Scenario Outline: Signing in",
    'Given I am on "/login"',
    'When I enter "<user>" in "Name"',
    'Then I see "Hello <user>, <role>"',
    ...["Examples:", "| user | role |", "| Ann Lee | clerk |", "| bob | admin |", "| cat | guest |"],
  ];
  const steps = stepsField(["Go to /login"], ['Enter @User in "Name"', '"Hello @user, @role" is visible']);
  const names = '<parameters><param name="user" bind="default"/><param name="role" bind="default"/></parameters>';
  const rows = [
    ["Ann Lee", "clerk"],
    ["bob", "admin"],
  ];
  const schema = '<xs:schema id="NewDataSet" xmlns:xs="http://www.w3.org/2001/XMLSchema"/>';
  const own = rows.map(([user, role]) => `<Table1><user>${user}</user><role>${role}</role></Table1>`).join("");
  const kept = rows.map(([a, b]) => `<dataRow><kvp key="A" value="${a}"/><kvp key="B" value="${b}"/></dataRow>`);
  const set = service.add("Shared Parameter", "People", {
    [PARAMETERS]: `<parameterSet><paramData>${kept.join("")}</paramData></parameterSet>`,
  });
  const parameterMap = [
    { localParamName: "user", sharedParameterName: "A", sharedParameterDataSetId: set },
    { localParamName: "role", sharedParameterName: "B", sharedParameterDataSetId: set },
  ];
  for (const source of [
    `<NewDataSet>${schema}${own}</NewDataSet>`,
    JSON.stringify({ parameterMap, sharedParameterDataSetIds: [set], rowMappingType: 0 }),
  ]) {
    const id = service.add("User Story", "Sign in", criteria(outline));
    const fields = { ...steps, [PARAMETERS]: names, [DATA_SOURCE]: source };
    service.link(id, TESTED_BY, service.add("Test Case", "Greeting", fields));
    const { testCases } = assertExit(await ado(`test-cases ${id} ${YES}`));
    assert.deepEqual(
      testCases.map(({ match }) => match),
      ["duplicate", "duplicate", "new"],
    );
    assert.equal(service.testCases(id).length, 2);
  }
});
