// `ado fetch` and `ado import`: reading work items of every process, and never making anything up.
import assert from "node:assert/strict";
import { test } from "node:test";
import { criteria, featureText, setUp, stepsField, stepsOf, THREE } from "./support/ado.mjs";
import { CHILD, CRITERIA } from "./support/azure-devops.mjs";
import { assertExit, journey, Project, serve } from "./support/index.mjs";

const DESCRIPTION = "System.Description";
const REPRO = "Microsoft.VSTS.TCM.ReproSteps";
const CART = criteria("cart")[CRITERIA];

for (const [process, type, field] of [
  ["Agile", "User Story", CRITERIA],
  ["Scrum", "Product Backlog Item", CRITERIA],
  ["CMMI", "Requirement", DESCRIPTION],
  ["Basic", "Issue", DESCRIPTION],
]) {
  test(`contract 2, 7: the type comes from the server, and the field from the type (${process})`, async (t) => {
    const { service, ado } = await setUp(t, { process });
    const found = assertExit(await ado(`fetch ${service.add(type, "Epic feature bug", { [field]: CART })}`));
    assert.deepEqual([found.workItem.type, found.workItem.kind, found.criteriaField], [type, "story", field]);
    assert.deepEqual(found.criteria, [{ id: "AC-1", title: "cart", steps: stepsOf("cart"), examples: [] }]);
  });
}

test("contract 9C: a fetch needs no consent, shows what is linked, and writes nothing", async (t) => {
  const { service, project, story, linkCase, ado, printed } = await setUp(t);
  const id = story("cart");
  service.link(id, CHILD, service.add("Task", "Build it"));
  service.link(id, CHILD, 999);
  const shared = service.add("Shared Steps", "Sign in", stepsField(["Sign in"]));
  linkCase(id, "Old case", `<compref id="2" ref="${shared}"/>`, ["Pay", "Paid"]);
  service.attach(id, "plan.txt", "12345");

  const found = assertExit(await ado(`fetch ${id}`));
  assert.deepEqual(
    found.children.map(({ title, kind }) => [title, kind]),
    [["Build it", "task"]],
  );
  assert.deepEqual(found.testCases[0].steps, [
    { action: "Sign in", expected: "" },
    { action: "Pay", expected: "Paid" },
  ]);
  assert.deepEqual(
    found.attachments.map(({ name, size }) => [name, size]),
    [["plan.txt", 5]],
  );
  assert.match(found.diagnostics[0].message, /cannot be read.*#999/);
  assert.match(
    (await printed(`fetch ${id}`)).stdout,
    /AC-1 cart\n {4}Given I am on "\/cart"[^]*"Old case" \(2 steps\)/,
  );
  assert.deepEqual([service.writes, project.files()], [[], {}]);
});

test("criteria in Markdown are read whether or not the server names the format", async (t) => {
  const { service, ado } = await setUp(t);
  const markdown = `### cart\n${stepsOf("cart")
    .map((step) => `- ${step.replaceAll('"', "&quot;")}`)
    .join("\n")}`;
  for (const extra of [{ multilineFieldsFormat: { [CRITERIA]: "markdown" } }, {}]) {
    const found = await ado(`fetch ${service.add("User Story", "A", { [CRITERIA]: markdown }, extra)}`);
    assert.deepEqual(found.criteria[0].steps, stepsOf("cart"));
  }
});

test("trap 7: a bug is read from its repro steps, and a story never is", async (t) => {
  const { service, ado } = await setUp(t);
  const repro = '<ol><li>Go to /cart</li><li>Click "Pay"</li></ol><div>Expected: I see "Paid"</div>';
  const bug = await ado(`fetch ${service.add("Bug", "Paying fails", { [REPRO]: repro, [DESCRIPTION]: CART })}`);
  assert.deepEqual(bug.criteria[0].steps, ["When Go to /cart", 'And Click "Pay"', 'Then I see "Paid"']);
  const story = await ado(`fetch ${service.add("User Story", "Once a bug", { [REPRO]: repro })}`);
  assert.deepEqual([story.criteria, story.description], [[], ""]);
});

test("trap 4: more than 200 linked items are read in parts", async (t) => {
  const { service, story, ado } = await setUp(t);
  const id = story("cart");
  const children = Array.from({ length: 424 }, (_, at) => service.link(id, CHILD, service.add("Task", `Task ${at}`)));
  assert.deepEqual(
    assertExit(await ado(`fetch ${id}`)).children.map((child) => child.id),
    children,
  );
  const batches = service.requests.filter(({ route }) => route === "workitemsbatch");
  assert.deepEqual(
    batches.map(({ body }) => JSON.parse(body).ids.length),
    [200, 200, 24],
  );
});

test("a missing item, and an item of another project, are wrong use", async (t) => {
  const { service, ado } = await setUp(t);
  assert.match(assertExit(await ado("fetch 7"), 2).diagnostics[0].message, /TF401232/);
  const id = service.add("User Story", "Theirs", { ...criteria(...THREE), "System.TeamProject": "Payroll" });
  assert.match(assertExit(await ado(`test-cases ${id} --confirm test-cases`), 2).diagnostics[0].message, /"Payroll"/);
  assert.deepEqual(service.writes, []);
});

test("contract 3D: a draft Journey is saved only when asked, once, and never over an edit", async (t) => {
  const { service, project, ado } = await setUp(t);
  project.write("journeys/a.md", journey({ id: "SHOP-041", steps: ["Go to /", 'See "Hi"'] }));
  const fields = { [DESCRIPTION]: "As a store clerk, I want a cart", "System.AreaPath": "Web Shop\\Check Out" };
  const id = service.add("User Story", 'Cart: "new" #1', { ...fields, ...criteria("cart") });
  const name = "journeys/SHOP-042-cart-new-1.md";

  assert.equal(assertExit(await ado(`import ${id}`)).status, "preview");
  assert.equal(project.exists(name), false);
  const saved = assertExit(await ado(`import ${id} --confirm save`));
  assert.deepEqual([saved.journeys, saved.gaps], [[{ id: "SHOP-042", status: "imported", file: name }], []]);
  assert.match(project.read(name), /status: defined\ntier: regression\nscope: check-out\nactor: "store_clerk"/);
  assert.ok(project.read(name).includes(`${service.url}/Web%20Shop/_workitems/edit/${id}`));

  const edited = project.edit(name, "defined", "clarified").files();
  assert.equal(assertExit(await ado(`import ${id} --confirm save`)).status, "up_to_date");
  assert.deepEqual([project.files(), service.writes], [edited, []]);
});

test("contract 2: a draft marks each gap, and holds no screen or value of ours", async (t) => {
  const { story, ado } = await setUp(t);
  const id = story(["When I enter a valid email", 'And I click "Send"', 'Then I see "Sent"'], ["Mail is fast"]);
  const { gaps, file } = assertExit(await ado(`import ${id}`));
  const expected = [
    [null, "no-actor"],
    ["AC-1", "no-screen"],
    ["AC-1", "no-data"],
    ["AC-2", "no-steps"],
  ];
  assert.deepEqual(
    gaps.map(({ criterion, kind }) => [criterion, kind]),
    expected,
  );
  assert.equal(file.content.match(/<!-- TODO/g).length, 4);
  assert.ok(file.content.includes("<!-- TODO: confirm screen name -->"));
  const steps = ["- When I enter a valid email", '- And I click "Send"', '- Then I see "Sent"'];
  assert.deepEqual(file.content.match(/^- .*/gm), steps);
});

test("a flag cannot make a draft that is no Journey, or put it outside the folder", async (t) => {
  const { project, story, ado } = await setUp(t);
  for (const flag of ["--journey ../../out", "--tier weekly"]) {
    assertExit(await ado(`import ${story("cart")} ${flag} --confirm save`), 2);
  }
  assert.deepEqual(project.files(), {});
});

test("a command that only shows acts on neither the app nor the service, and writes no file", async (t) => {
  const { service, project, story, ado } = await setUp(t, {}, Project.create(t));
  const visits = [];
  const app = await serve(t, (request, response) => response.end(String(visits.push(request.url))));
  project.write({ "journeys/a.md": journey({ steps: ["Go to /", 'Click "Pay"', 'See "Paid"'] }) });
  project.write({ "shop.feature": featureText(...THREE), "artk/autogen.config.yml": {} });
  const [{ file: spec }] = assertExit(await project.json(["gen"])).specs;
  const [id, files, env] = [story(...THREE), project.files(), { ARTK_BASE_URL: app.url }];
  for (const line of ["fetch", "import", "gherkin", "test-cases"]) assertExit(await ado(`${line} ${id}`, env));
  assertExit(await ado(`test-cases ${id} --journey JRN-0001`, env));
  assert.match(assertExit(await ado(`attach ${id} shop.feature ${spec}`, env), 1).output, /no live page has confirmed/);
  assertExit(await project.json(["gherkin", "import", "shop.feature", "--dry-run"], env));
  assert.deepEqual([visits, service.writes, project.files()], [[], [], files]);
});

test("a form's table becomes a step for each field", async (t) => {
  const { story, ado } = await setUp(t);
  const [given, , then] = stepsOf("cart");
  const { file } = await ado(
    `import ${story([given, "When I fill in the form:", "| Name | Ann |", "| Age | 3 |", then])}`,
  );
  assert.match(file.content, /- When I enter "Ann" in the "Name" field\n- And I enter "3" in the "Age" field/);
});
