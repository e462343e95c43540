// `ado publish`: stored results as one test run, whatever happens on the way.
import assert from "node:assert/strict";
import { test } from "node:test";
import { setUp, stepsField, THREE } from "./support/ado.mjs";
import { assertExit, journey } from "./support/index.mjs";

const YES = "--confirm results";
const FAILURE = {
  ...{ class: "app-bug", cause: "expected more", next: "file-bug", test: "A test", error: "x".repeat(2000) },
  ...{ criterion: "AC-1", sentence: 'See "Hi"', line: 14 },
  evidence: { artifacts: [{ name: "screenshot", path: "artk/reports/evidence/a/screenshot.png", sensitive: false }] },
};

/** Stores a result as `verify` does. */
function store(project, journeyId, status, more) {
  const failure = ["failed", "flaky"].includes(status) ? FAILURE : null;
  const counts = { expectedRuns: 1, runs: 1, passedRuns: Number(!failure), durationMs: 1200, run: { repeats: 1 } };
  project.write("artk/reports/evidence/a/screenshot.png", "a picture");
  project.write(`artk/reports/${journeyId}.verify.json`, {
    ...{ version: 1, finishedAt: new Date().toISOString(), journeyId, title: "A test", healed: false, steps: [] },
    ...{ file: `journeys/${journeyId}.md`, status, reason: failure?.cause, failure, ...counts, ...more },
  });
}

/** A Journey and a linked case for each status, all in one suite. One with the status null has no result. */
async function published(t, statuses, { configurations, ...options } = {}) {
  const world = await setUp(t, options);
  const { service, project } = world;
  const cases = statuses.map((status, at) => {
    const [id, testCase] = [`JRN-${at + 1}`, service.add("Test Case", `Case ${at + 1}`, stepsField(["Go to /"]))];
    project.write(`journeys/${id}.md`, journey({ id, links: { testCases: [testCase] }, steps: ['See "Hi"'] }));
    if (status) store(project, id, status);
    return testCase;
  });
  const suite = service.plans.addSuite(service.plans.addPlan("Release"), "Cart", cases, configurations);
  /** Each run as its state, and each result's outcome and number of attachments, in the order of the cases. */
  const runs = () =>
    service.plans.runs.map(({ state, results }) => {
      const sorted = results.toSorted((left, right) => left.testCase.id - right.testCase.id);
      return [state, ...sorted.map(({ outcome, attachments }) => `${outcome} ${attachments.length}`)];
    });
  return { ...world, cases, suite, runs };
}

const PASS_AND_FAIL = [["NeedsInvestigation", "Passed 0", "Failed 1"]];

test("it only shows until it has consent, only a pass is Passed, and new results make a new run", async (t) => {
  const statuses = ["passed", "failed", "flaky", "not-run", "not-applicable", null];
  const { service, project, ado, printed, runs } = await published(t, statuses);
  const { stdout } = assertExit(await printed("publish --confirm save"));
  assert.match(
    stdout,
    /Failed #2 "Case 2" \(JRN-2, 1 screenshot\)\n +JRN-2, failed: See "Hi" \(journeys\/JRN-2.md:14\)/,
  );
  assert.match(stdout, /add `--confirm results`/);
  assert.deepEqual(service.writes, []);

  assert.equal(assertExit(await ado(`publish ${YES}`)).status, "done");
  const outcomes = ["Passed 0", "Failed 1", "Failed 1", "NotExecuted 0", "NotApplicable 0", "NotExecuted 0"];
  assert.deepEqual(runs(), [["NeedsInvestigation", ...outcomes]]);
  const writes = service.writes.length;
  assert.deepEqual([assertExit(await ado(`publish ${YES}`)).status, service.writes.length], ["up_to_date", writes]);

  store(project, "JRN-1", "passed");
  assertExit(await ado(`publish --journey JRN-1 ${YES}`));
  assert.deepEqual(runs()[1], ["Completed", "Passed 0"]);
});

test("a plan's points get the outcomes in the one configuration that was tested, on an older server too", async (t) => {
  const options = { configurations: ["Chrome", "Edge"], maxVersion: 6 };
  const { service, project, ado, cases, suite } = await published(t, ["passed", "failed"], options);
  service.plans.addSuite(suite, "Again", [cases[0]], ["Edge"]);
  const outside = service.add("Test Case", "Outside");
  project.write("journeys/3.md", journey({ id: "JRN-3", links: { testCases: [outside] }, steps: ['See "Hi"'] }));

  const plan = `publish --plan ${suite.plan} ${YES}`;
  assert.match(assertExit(await ado(plan), 2).diagnostics[0].help, /--configuration .* "Chrome", "Edge"/);
  assertExit(await ado(`${plan} --configuration Safari`), 2);
  assertExit(await ado(`${plan} --suite 99`), 2);
  assert.deepEqual(service.writes, []);
  const { diagnostics } = assertExit(await ado(`${plan} --configuration edge`));
  assert.match(diagnostics[0].message, new RegExp(`no test point .* left out: #${outside}$`));
  const outcomeAt = ({ id }) =>
    service.plans.runs[0].results.find(({ testPoint }) => testPoint.id === String(id))?.outcome;
  assert.deepEqual(service.plans.points.map(outcomeAt), [undefined, "Passed", undefined, "Failed", "Passed"]);
});

const WRITES = [/^POST test\/runs$/, /^(POST|PATCH) .*results$/, /^POST .*attachments$/, /^PATCH test\/runs\/\d+$/];

test("a write that lands behind a 504, or before a kill, is not made again", async (t) => {
  const trial = async (write, isPlanned, isKilled) => {
    const { service, ado, start, suite, runs } = await published(t, ["passed", "failed"]);
    const line = `publish ${YES}${isPlanned ? ` --plan ${suite.plan}` : ""}`;
    const first = start(line);
    service.fail(write, (answer) => (answer(), isKilled && first.child.kill("SIGKILL"), { status: 504 }));
    assert.equal((await first.done).signal, isKilled ? "SIGKILL" : null);
    assertExit(await ado(line));
    assert.deepEqual(runs(), PASS_AND_FAIL, `${write}, ${line}`);
  };
  for (const isPlanned of [false, true]) {
    await Promise.all(WRITES.flatMap((write) => [trial(write, isPlanned, false), trial(write, isPlanned, true)]));
  }
});

test("a run that lands only after the retry has made another is deleted", async (t) => {
  const { service, ado, start, suite, runs } = await published(t, ["passed", "failed"]);
  const line = `publish ${YES} --plan ${suite.plan}`;
  const first = start(line);
  let land;
  service.fail(WRITES[0], (answer) => ((land = answer), first.child.kill("SIGKILL"), "drop"));
  await first.done;
  service.fail(WRITES[2], (answer) => (land(), answer()));
  assertExit(await ado(line));
  assert.deepEqual([runs(), service.writes.at(-1).method], [PASS_AND_FAIL, "DELETE"]);
});

test("a wrong link is named, and a case of two Journeys has the worse result", async (t) => {
  const { project, story, ado, cases, runs } = await published(t, ["passed", "failed"]);
  const wrong = [99, story("cart"), "https://elsewhere.test/a/_workitems/edit/1"];
  project.edit("journeys/JRN-2.md", `[${cases[1]}]`, JSON.stringify([cases[0], ...wrong]));
  const { diagnostics } = assertExit(await ado(`publish ${YES}`), 2);
  assert.deepEqual(
    diagnostics.map(({ file, message }) => [file, message.match(/no work item|no test case|does not exist/)[0]]),
    ["no work item", "no test case", "does not exist"].map((fault) => ["journeys/JRN-2.md", fault]),
  );
  assert.deepEqual(runs(), [["NeedsInvestigation", "Failed 1"]]);
});

test("the cases that `ado test-cases` made are found, for a whole Journey and for each criterion", async (t) => {
  const { service, project, story, linkCase, ado } = await setUp(t);
  const id = story(...THREE);
  assertExit(await ado(`test-cases ${id} --confirm test-cases`));
  const { file } = assertExit(await ado(`import ${id} --actor user --confirm save`));
  project.edit(file.name, "status: defined", "status: clarified");
  project.write("journeys/b.md", journey({ id: "JRN-0002", title: "Pay", steps: ["Go to /pay", 'See "Paid"'] }));
  assertExit(await ado(`test-cases ${story()} --journey JRN-0002 --confirm test-cases`));
  linkCase(id, "cart", ["Go to /basket", "It is empty"]);

  const step = (status, at) => ({ criterion: `AC-${at + 1}`, criterionTitle: "", sentence: "", status });
  const steps = ["passed", "failed", "not-run"].map(step);
  store(project, "JRN-0001", "failed", { failure: { ...FAILURE, criterion: "AC-2" }, steps });
  store(project, "JRN-0002", "passed");
  assertExit(await ado(`publish ${YES}`));
  assert.deepEqual(
    service.plans.runs[0].results.map(({ testCaseTitle, outcome }) => `${testCaseTitle} ${outcome}`),
    ["cart Passed", "orders Failed", "help NotExecuted", "Pay Passed"],
  );
});
