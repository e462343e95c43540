// `ado gherkin`, and `ado attach` of feature files. The numbers name sections of the STLC contract.
import assert from "node:assert/strict";
import { buffer } from "node:stream/consumers";
import { test } from "node:test";
import { getPersonalAccessTokenHandler, WebApi } from "azure-devops-node-api";
import { criteria, featureText, setUp, stepsOf, TERMINAL, THREE } from "./support/ado.mjs";
import { CHILD, TOKEN } from "./support/azure-devops.mjs";
import { assertExit } from "./support/index.mjs";

const YES = "--confirm gherkin";
const FIVE = [...THREE, "news", "jobs"];
const scenarios = (text) => [...text.matchAll(/Scenario: (.*)/g)].map(([, name]) => name);

/** An Epic over two Features: one with criteria of its own, one with those of two stories. */
function addEpic({ service, story }) {
  const epic = service.add("Epic", "Shop");
  const first = service.link(epic, CHILD, service.add("Feature", "Browsing", criteria(...FIVE)));
  const second = service.link(epic, CHILD, service.add("Feature", "Paying"));
  const children = [story("card", "cash", "gift"), story("bill", "refund"), service.add("Task", "Build it")];
  for (const child of children) service.link(second, CHILD, child);
  return { epic, first, second };
}

test("contract 3A, 3D, 6: generating shows the file, and each destination needs its own consent", async (t) => {
  const { service, project, story, ado, printed } = await setUp(t);
  const id = story(...THREE);
  const shown = assertExit(await printed(`gherkin ${id} --output specs --confirm test-cases --confirm code`));
  assert.deepEqual([scenarios(shown.stdout), service.writes, project.files()], [THREE, [], {}]);

  const [{ attachment }] = assertExit(await ado(`gherkin ${id} --output specs --confirm save`)).features;
  assert.deepEqual([service.writes, project.files()], [[], { [`specs/${attachment.name}`]: attachment.content }]);

  project.remove("specs");
  assertExit(await ado(`gherkin ${id} ${YES}`));
  assert.deepEqual([service.files(id), project.files()], [[[attachment.name, attachment.content]], {}]);
  assert.deepEqual(service.testCases(id), []);
});

test(
  "contract 3A, 3D: on a terminal the file is shown before the question, and a no saves nothing",
  TERMINAL,
  async (t) => {
    const { service, project, story, answering } = await setUp(t);
    const id = story(...THREE);
    const { output, questions } = assertExit(await answering(`gherkin ${id}`, ["no"]));
    assert.match(output, /Scenario: help[^]*Attach work-item-1.feature to User Story #1/);
    assert.deepEqual([questions.length, service.writes, project.files()], [1, [], {}]);

    assert.equal((await answering(`gherkin ${id} --output specs`, ["yes", "no"])).questions.length, 2);
    assert.deepEqual([service.files(id).length, project.files()], [1, {}]);
  },
);

test("contract 3D: when attaching fails, the content is shown and a local file is only offered", async (t) => {
  const { service, project, story, printed } = await setUp(t);
  service.fail(/^PATCH/, () => ({ status: 400, body: { message: "TF237201: Too many attachments." } }));
  const { stdout } = assertExit(await printed(`gherkin ${story(...THREE)} ${YES}`), 1);
  assert.match(stdout, /TF237201[^]*Scenario: help[^]*not saved; to consent, add `--confirm save`/);
  assert.deepEqual(project.files(), {});
});

test("contract 3D, 3E: a local file with a person's edit is never overwritten", async (t) => {
  const { project, story, ado } = await setUp(t);
  const files = project.write("features/work-item-1.feature", "Feature: Mine\n").files();
  assertExit(await ado(`gherkin ${story(...THREE)} --replace --confirm save`), 1);
  assert.deepEqual(project.files(), files);
});

test("contract 2: each kind of gap stops it, and nothing is made up to fill one", async (t) => {
  const { service, project, story, ado } = await setUp(t);
  const [given, when, then] = stepsOf("pay");
  for (const [kind, ...entries] of [
    ["no-criteria"],
    ["no-steps", "cart", "help", ["Paying is fast"]],
    ["no-outcome", "cart", "help", [given, when]],
    ["no-screen", "cart", "help", [when, then]],
    ["no-data", "cart", "help", [given, "When I enter a valid card number", then]],
    ["no-data", "cart", "help", [given, 'When I type "<card>" in "Card"', then]],
    ["open-question", "cart", "help", [given, when, "Then TBD"]],
    ["scenario-count", "cart", "help"],
    ["scenario-count", ..."abcdefghij"],
  ]) {
    const [{ gaps, attachment }] = assertExit(
      await ado(`gherkin ${story(...entries)} ${YES} --confirm save`),
      1,
    ).features;
    assert.deepEqual([gaps.map((gap) => gap.kind), scenarios(attachment.content).length], [[kind], entries.length]);
    assert.match(attachment.content, kind === "no-screen" ? /# <!-- TODO: confirm screen name -->/ : /# <!-- TODO: /);
  }
  assert.deepEqual([service.writes, project.files()], [[], {}]);
});

test("contract 7: a Feature needs 5 to 10 scenarios where a story needs 3 to 9", async (t) => {
  const { service, project, story, ado } = await setUp(t);
  project.write({ "three.feature": featureText(...THREE), "ten.feature": featureText(..."abcdefghij") });
  const [feature, item] = [service.add("Feature", "Browsing"), story()];
  assertExit(await ado(`attach ${feature} three.feature ${YES}`), 1);
  assertExit(await ado(`attach ${item} ten.feature ${YES}`), 1);
  assert.deepEqual(service.writes, []);
  assertExit(await ado(`attach ${feature} ten.feature ${YES}`));
  assertExit(await ado(`attach ${item} three.feature ${YES}`));
  assert.deepEqual(
    [feature, item].map((id) => service.files(id)[0][0]),
    ["ten.feature", "three.feature"],
  );
});

test("contract 3A, 7: an Epic gives a file for each Feature, and takes no attachment", async (t) => {
  const tools = await setUp(t);
  const { service, project, ado } = tools;
  const { epic, first, second } = addEpic(tools);
  const { features } = assertExit(await ado(`gherkin ${epic} --confirm save`));
  assert.deepEqual(
    features.map(({ workItem }) => workItem.id),
    [first, second],
  );
  assert.deepEqual(Object.values(project.files()).map(scenarios), [FIVE, ["card", "cash", "gift", "bill", "refund"]]);

  for (const line of [`gherkin ${epic}`, `attach ${epic} features/work-item-${first}.feature`]) {
    assert.match(assertExit(await ado(`${line} ${YES} --confirm feature`), 1).output, /epic_not_supported/);
  }
  assert.deepEqual(service.writes, []);
});

test("contract 2, 6: a yes for one of an Epic's Features does not carry to the next", TERMINAL, async (t) => {
  const tools = await setUp(t);
  const { epic, first, second } = addEpic(tools);
  const { questions } = assertExit(await tools.answering(`gherkin ${epic}`, ["yes", "no"]));
  assert.match(questions.join(), /"Browsing".*"Paying"/);
  assert.deepEqual(
    [epic, first, second].map((id) => tools.service.files(id).length),
    [0, 1, 0],
  );
});

test("contract 3A, 9B, 9C: a file that does not validate is not attached", async (t) => {
  const { service, project, story, ado } = await setUp(t);
  project.write("good.feature", featureText(...FIVE));
  for (const text of ["Not Gherkin", featureText(...THREE, "cart"), `${featureText(...THREE)}# TODO: confirm\n`]) {
    project.write("bad.feature", text);
    const { features, diagnostics } = assertExit(await ado(`attach ${story()} good.feature bad.feature ${YES}`), 1);
    assert.deepEqual(
      [features.map(({ status }) => status), diagnostics[0].file],
      [["blocked", "blocked"], "bad.feature"],
    );
  }
  project.write("notes.txt", "Private");
  assertExit(await ado(`attach ${story()} notes.txt ${YES}`), 2);
  assert.deepEqual(service.writes, []);
});

test("contract 9B: an existing attachment or scenario stops it, unless there is nothing new", async (t) => {
  const { service, project, story, ado } = await setUp(t);
  const id = story();
  service.attach(id, "shop.feature", featureText(...THREE));
  project.write({
    "same.feature": featureText(...THREE).replaceAll("I click", "the user clicks"),
    "more.feature": featureText(...FIVE),
    "shop.feature": featureText(...FIVE),
  });
  assert.equal(assertExit(await ado(`attach ${id} same.feature ${YES}`)).features[0].status, "up_to_date");
  assert.match(
    assertExit(await ado(`attach ${id} more.feature --replace ${YES}`), 1).output,
    /duplicate scenario detected/,
  );
  assert.match(assertExit(await ado(`attach ${id} shop.feature ${YES}`), 1).output, /existing attachment found/);
  assert.deepEqual(service.writes, []);
  assertExit(await ado(`attach ${id} shop.feature --replace ${YES}`));
  assert.deepEqual(service.files(id), [["shop.feature", featureText(...FIVE)]]);
});

test("traps 5, 6: a file goes as raw bytes with a comment, and Microsoft's client reads it back", async (t) => {
  const { service, project, story, ado } = await setUp(t);
  const [id, name, text] = [story(), "café&#1.feature", featureText(...THREE, "crème").replaceAll("\n", "\r\n")];
  project.write(name, text);
  for (const status of ["done", "up_to_date"])
    assert.equal((await ado(`attach ${id} ${name} ${YES}`)).features[0].status, status);
  assert.deepEqual([service.writes.length, service.writes[0].headers["content-type"]], [2, "application/octet-stream"]);

  const api = await new WebApi(service.url, getPersonalAccessTokenHandler(TOKEN)).getWorkItemTrackingApi();
  const [{ url, attributes }] = (await api.getWorkItem(id, undefined, undefined, 1, service.project)).relations;
  assert.deepEqual([attributes.name, attributes.resourceSize], [name, Buffer.byteLength(text)]);
  assert.deepEqual(
    await buffer(await api.getAttachmentContent(url.split("/").at(-1), name, service.project)),
    Buffer.from(text),
  );
});
