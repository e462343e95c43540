// `ado test-cases`: deduplication, consent and routing by type. The numbers name sections of the STLC contract.
import assert from "node:assert/strict";
import { test } from "node:test";
import { getPersonalAccessTokenHandler, WebApi } from "azure-devops-node-api";
import { adoTestCases } from "../index.js";
import { criteria, setUp, stepsOf, TERMINAL, THREE } from "./support/ado.mjs";
import { CHILD, STEPS, TESTED_BY, TOKEN } from "./support/azure-devops.mjs";
import { assertExit, journey } from "./support/index.mjs";

const YES = "--confirm test-cases";
const titles = (cases) => cases.map(({ fields }) => fields["System.Title"]);
const cartSteps = [["Go to /cart"], ['Click the "Open cart" button', '"cart is open" is visible']];

test("contract 3C: each case is created and linked in one call, and Microsoft's client reads it back", async (t) => {
  const { service, project, ado } = await setUp(t);
  const place = { "System.AreaPath": "Web Shop\\Cart", "System.IterationPath": "Web Shop\\Sprint 3" };
  const id = service.add("User Story", "Browse", { ...place, ...criteria(...THREE) });
  const { testCases } = assertExit(await ado(`test-cases ${id} ${YES}`));
  assert.deepEqual(
    service.writes.map(({ method, route }) => `${method} ${route}`),
    Array(3).fill("POST workitems/$Test Case"),
  );
  assert.deepEqual(project.files(), {});

  const api = await new WebApi(service.url, getPersonalAccessTokenHandler(TOKEN)).getWorkItemTrackingApi();
  const read = (wanted) => api.getWorkItem(wanted, undefined, undefined, 1, service.project);
  const links = (await read(id)).relations.map(({ rel, url }) => [rel, Number(url.split("/").at(-1))]);
  assert.deepEqual(
    links,
    testCases.map(({ createdId }) => [TESTED_BY, createdId]),
  );
  const { fields } = await read(testCases[0].createdId);
  const names = ["System.WorkItemType", "System.Title", ...Object.keys(place)];
  assert.deepEqual(
    names.map((name) => fields[name]),
    ["Test Case", "cart", ...Object.values(place)],
  );
  assert.match(fields[STEPS], /type="ValidateStep">.*I click "Open cart".*I see "cart is open"/);
});

test("contract 6, 9C: without its own consent nothing is created, and there is no blanket yes", async (t) => {
  const { service, project, story, ado } = await setUp(t);
  const id = story(...THREE);
  const others = "--confirm gherkin --confirm code --confirm save --confirm feature";
  for (const line of [`test-cases ${id}`, `test-cases ${id} ${others}`]) {
    const { status, testCases } = assertExit(await ado(line));
    assert.deepEqual([status, testCases.length], ["preview", 3]);
  }
  for (const blanket of ["--yes", "--force", "--confirm all"]) assertExit(await ado(`test-cases ${id} ${blanket}`), 2);
  assert.deepEqual([service.writes, project.files()], [[], {}]);
});

test("contract 2, 3C, 9A: linked cases are read first, and only what is new is created", async (t) => {
  const { service, story, linkCase, ado } = await setUp(t);
  const id = story(...THREE, ["Scenario: help again", ...stepsOf("help")]);
  linkCase(id, "Basket opens", ...cartSteps);
  linkCase(id, "TC-12: Verify Orders");
  const { testCases, existingCount } = assertExit(await ado(`test-cases ${id} ${YES} --create AC-1`));
  assert.deepEqual(
    testCases.map(({ match }) => match),
    ["duplicate", "duplicate", "new", "duplicate"],
  );
  assert.deepEqual([existingCount, titles(service.testCases(id)).slice(2)], [2, ["help"]]);
  assert.deepEqual(service.requests.map(({ route }) => route).slice(-2), ["workitemsbatch", "workitems/$Test Case"]);
});

test("contract 9A, 9D: a rerun creates nothing, and the report is printed even under --quiet", async (t) => {
  const { service, story, printed } = await setUp(t);
  const line = `test-cases ${story(...THREE)} ${YES} --quiet`;
  assert.match(assertExit(await printed(line)).stdout, /Deduplication report.*: 0 linked test cases, 3 proposed/);
  assert.match(
    assertExit(await printed(line)).stdout,
    /3 linked[^]*duplicate: the same title and steps[^]*Nothing is new/,
  );
  assert.equal(service.writes.length, 3);
});

test("contract 9B: a near match stops the run until a person decides", async (t) => {
  const { service, story, linkCase, ado } = await setUp(t);
  const id = story("cart", "orders");
  linkCase(id, "cart", ["Go to /basket", "It is empty"]);
  const stopped = assertExit(await ado(`test-cases ${id} ${YES}`), 1);
  assert.deepEqual([stopped.status, stopped.testCases[0].match, service.writes], ["decision_required", "near", []]);
  assertExit(await ado(`test-cases ${id} ${YES} --skip AC-9`), 2);
  assertExit(await ado(`test-cases ${id} ${YES} --skip AC-1`));
  assert.deepEqual(titles(service.testCases(id)), ["cart", "orders"]);
  assertExit(await ado(`test-cases ${id} ${YES} --create AC-1`));
  assert.deepEqual(titles(service.testCases(id)), ["cart", "orders", "cart"]);
});

test("contract 3C, 7: an Epic is a hard stop under any name and any flag", async (t) => {
  const { service, ado } = await setUp(t, { types: { Epic: "Initiative" } });
  const id = service.add("Initiative", "Everything", criteria(...THREE));
  service.link(id, CHILD, service.add("Feature", "Checkout", criteria(...THREE)));
  const { status, diagnostics } = assertExit(await ado(`test-cases ${id} ${YES} --confirm feature`), 1);
  assert.deepEqual([status, service.writes], ["epic_not_supported", []]);
  assert.match(diagnostics[0].help, /Feature #2 "Checkout"/);
});

test("contract 3C, 7: a Feature shows its title and count, needs both consents, and no child takes its place", async (t) => {
  const { service, story, ado } = await setUp(t);
  const id = service.add("Feature", "Checkout", criteria(...THREE));
  const child = service.link(id, CHILD, story("pay"));
  const { status, diagnostics } = assertExit(await ado(`test-cases ${id} ${YES}`), 1);
  assert.equal(status, "confirmation_required");
  assert.match(diagnostics[0].message, /"Checkout" would get 3 test cases/);
  assertExit(await ado(`test-cases ${id} --confirm feature`));
  assert.deepEqual(service.writes, []);
  assertExit(await ado(`test-cases ${id} ${YES} --confirm feature`));
  assert.deepEqual([titles(service.testCases(id)), service.testCases(child)], [THREE, []]);
});

test("contract 3C, 6: on a terminal each step has its own question, and a no ends it", TERMINAL, async (t) => {
  const { service, linkCase, answering } = await setUp(t);
  const id = service.add("Feature", "Checkout", criteria(...THREE));
  linkCase(id, "cart", ["Go to /basket", "It is empty"]);
  for (const answers of [
    ["no", "cancel"],
    ["no", "maybe", "yes", ""],
  ]) {
    const { output, questions } = assertExit(await answering(`test-cases ${id}`, answers));
    assert.equal(questions.length, answers.length);
    assert.match(output, /Deduplication report[^]*"Checkout" would get 2 test cases[^]*No test cases were created\./);
  }
  assertExit(await answering(`test-cases ${id}`, ["\x03"]), 130);
  assert.deepEqual(service.writes, []);
  assertExit(await answering(`test-cases ${id}`, ["no", "yes", "y"]));
  assert.deepEqual(titles(service.testCases(id)), THREE);
});

test("contract 2: no criterion or expected result is made up", async (t) => {
  const { service, story, ado } = await setUp(t);
  assert.equal(assertExit(await ado(`test-cases ${story()} ${YES}`), 1).gaps[0].kind, "no-criteria");
  const id = story(stepsOf("cart").slice(0, 2), ["Totals include tax"]);
  assert.equal(assertExit(await ado(`test-cases ${id} ${YES}`), 1).gaps[0].kind, "no-outcome");
  assert.deepEqual(service.writes, []);
  const { testCases } = assertExit(await ado(`test-cases ${id} ${YES} --skip AC-1`));
  assert.deepEqual(testCases[1].steps, [{ action: "Verify: Totals include tax", expected: "Totals include tax" }]);
});

test("a Journey becomes one test case, with its checks as expected results", async (t) => {
  const { project, story, ado } = await setUp(t);
  const steps = { Opens: ["Go to /pay"], Pays: ['Click "Pay"', 'See "Paid"', 'The URL contains "/done"'] };
  project.write("journeys/pay.md", journey({ title: "Pay", criteria: steps }));
  const id = story("cart");
  assertExit(await ado(`test-cases ${id} --journey JRN-0001 ${YES}`));
  const [{ title, steps: stored }] = (await ado(`fetch ${id}`)).testCases;
  const paying = { action: 'Click "Pay"', expected: 'See "Paid"\nThe URL contains "/done"' };
  assert.deepEqual([title, stored], ["Pay", [{ action: "Go to /pay", expected: "" }, paying]]);
});

test("trap 1: step text is escaped twice", async (t) => {
  const { service, story, ado } = await setUp(t);
  const id = story(['When I type "a < b & <cycleId>" in "Rule"', 'Then I see "Saved"']);
  assertExit(await ado(`test-cases ${id} ${YES}`));
  assert.ok(service.testCases(id)[0].fields[STEPS].includes("a &amp;lt; b &amp;amp; &amp;lt;cycleId&amp;gt;"));
  assert.equal((await ado(`fetch ${id}`)).testCases[0].steps[0].action, 'I type "a < b & <cycleId>" in "Rule"');
});

test("trap 2: an existing test case is never written to", async (t) => {
  const { service, story, linkCase, ado } = await setUp(t);
  const id = story("cart");
  const old = service.items.get(linkCase(id, "cart", ["Go to /basket", "It is empty"]));
  const before = structuredClone(old);
  assertExit(await ado(`test-cases ${id} ${YES} --create AC-1`));
  assert.deepEqual([old, service.writes.map(({ method }) => method)], [before, ["POST"]]);
});

test("trap 8: a long title is cut to fit, and found again as it was stored", async (t) => {
  const { service, story, ado } = await setUp(t);
  const id = story(...["cart", "help"].map((name) => [`Scenario: ${"😀 long ".repeat(50)}${name}`, ...stepsOf(name)]));
  for (const status of ["done", "up_to_date"]) assert.equal((await ado(`test-cases ${id} ${YES}`)).status, status);
  assert.deepEqual(
    titles(service.testCases(id)).map((title) => title.length),
    [255, 255],
  );
});

test("trap 10: cases are created one at a time, under the project's own type name", async (t) => {
  const { service, story, ado } = await setUp(t, { types: { TestCase: "Cas de test" } });
  service.fail(/^POST workitems\//, (answer) => new Promise((done) => setTimeout(() => done(answer()), 50)), 3);
  const id = story(...THREE);
  assertExit(await ado(`test-cases ${id} ${YES}`));
  assert.deepEqual([service.mostAtOnce, titles(service.testCases(id))], [1, THREE]);
});

test("the library follows the same rules, and rejects only wrong use", async (t) => {
  const { service, project, story } = await setUp(t);
  process.env.AZURE_DEVOPS_EXT_PAT = TOKEN;
  t.after(() => delete process.env.AZURE_DEVOPS_EXT_PAT);
  const where = { org: service.url, project: service.project, rootDir: project.dir };
  const id = story(...THREE);
  for (const wrong of [{}, { id, confirm: ["all"] }, { id, confirmed: true }]) {
    await assert.rejects(adoTestCases({ ...where, ...wrong }), { code: "ARTK_E_USAGE" });
  }
  assert.deepEqual([(await adoTestCases({ ...where, id })).status, service.writes], ["preview", []]);
  assert.equal((await adoTestCases({ ...where, id, confirm: ["test-cases"] })).status, "done");
  assert.deepEqual(titles(service.testCases(id)), THREE);
});
