// What `verify` and `report` make of each kind of failure. One Playwright run serves all the cases.
import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { pathToFileURL } from "node:url";
import { chromium } from "@playwright/test";
import { assertExit, findBrowser, serve } from "./support/index.mjs";
import { generated } from "./support/generated.mjs";

const PASSWORD = 'p&ss "Zq9"';
const PREFILLED = "canary-4417";

const answer = (status, html) => (_, response) => response.writeHead(status, { "content-type": "text/html" }).end(html);
const pages = {
  "/": "<h1>Hello</h1>",
  "/renamed": "<button>Apply</button><button>Cancel</button>",
  "/covered": '<button>Save</button><div class="veil" style="position:fixed;inset:0"></div>',
  "/taken": "<p>A group with this name already exists.</p>",
  "/gateway": answer(503, "<h1>Back soon</h1>"),
  "/broken": `<script>console.error("early <b>complaint</b>")</script><p role="alert"></p>
    <button onclick="fetch('/api', { method: 'POST' }).then(() => (this.previousElementSibling.textContent = 'Oops'))">Save</button>`,
  "/api": answer(500, ""),
  "/login": `<script>console.error(decodeURIComponent(location.search))</script>
    <form><label>Password <input type="password" name="password"></label>
    <input type="password" aria-label="PIN" value="${PREFILLED}"><button>Sign in</button></form>`,
};

const save = 'Click the "Save" button';
const signIn = ["Go to /login", 'Fill "Password" with {{actor.password}}', 'Click the "Sign in" button'];
const journeys = {
  "JRN-0001": { steps: ["Go to /", 'See "Hello"'] },
  "JRN-0002": { steps: ["Go to /renamed", save, 'See "Saved"'] },
  "JRN-0003": { steps: ["Go to /covered", save, 'See "Saved"'] },
  "JRN-0004": { steps: ["Go to /", 'The URL should contain "/orders"'] },
  "JRN-0005": { steps: ["Go to /taken", 'See "Group added"'] },
  "JRN-0006": { steps: [...signIn, 'See "Dashboard"'] },
  "JRN-0007": { steps: ["Go to /gateway", 'See "Hello"'] },
  "JRN-0008": { title: "Save <img src=x> twice", steps: ["Go to /broken", save, 'See "Saved"'], cleanup: ["Go to /"] },
  "JRN-0009": { actor: "nobody", steps: [...signIn, 'See "Dashboard"'] },
  "JRN-0010": { flags: { required: ["beta"] }, steps: ["Go to /", 'See "Hello"'] },
};

let project, server, run;
const result = (id) => run.journeys.find((journey) => journey.id === id);

before(async () => {
  server = await serve(null, pages);
  project = await generated(null, journeys, { config: 'console.log("{hello");' });
  run = await project.json(["verify", "--trace", "retain-on-failure"], {
    ARTK_BASE_URL: server.url,
    ARTK_ACTOR_USER_PASSWORD: PASSWORD,
  });
});

after(() => Promise.all([server.close(), project.dispose()]));

test("a Journey passes beside failing ones, and standard output is one document though the config prints", () => {
  assert.equal(result("JRN-0001").status, "passed");
  const record = project.readJson("artk/reports/JRN-0001.verify.json");
  assert.deepEqual([record.version, record.status, record.runs, record.run.baseUrl], [1, "passed", 1, server.url]);
});

for (const [id, kind, next, sentence, cause] of [
  ["JRN-0002", "selector", "heal", save, /"Save"; the page showed no such button; its buttons are .*"Apply"/],
  ["JRN-0003", "timing", "heal", save, /"Save"; the page showed it under a cover$/],
  ["JRN-0004", "navigation", "rework-journey", 'The URL should contain "/orders"', /"\/orders"; the page showed "\/"$/],
  ["JRN-0005", "data", "rework-journey", 'See "Group added"', /"A group with this name already exists."$/],
  ["JRN-0006", "auth", "call-operator", 'See "Dashboard"', /did not accept the actor's log-in$/],
  ["JRN-0007", "environment", "call-operator", 'See "Hello"', /GET \/gateway answered 503$/],
  ["JRN-0008", "app-bug", "file-bug", 'See "Saved"', /^expected to see "Saved".*; POST \/api answered 500$/],
]) {
  test(`a failure of the class ${kind} is traced to its sentence`, () => {
    const { status, file, failure } = result(id);
    assert.deepEqual([status, failure.class, failure.next, failure.sentence], ["failed", kind, next, sentence]);
    assert.match(failure.cause, cause);
    assert.equal(project.read(file).split("\n")[failure.line - 1], `- ${sentence}`);
    assert.equal(run.diagnostics.find((found) => found.file === file && found.severity === "error").line, failure.line);
  });
}

test("evidence runs from the start of the test to the failure, before any clean-up", () => {
  const { url, ariaSnapshot, consoleErrors, failedRequests, artifacts } = result("JRN-0008").failure.evidence;
  assert.equal(url, `${server.url}/broken`);
  assert.match(ariaSnapshot, /alert: Oops/);
  assert.equal(consoleErrors[0], "early <b>complaint</b>");
  assert.ok(failedRequests.includes(`500 fetch POST ${server.url}/api`));
  const kept = artifacts.map(({ name, path, sensitive }) => [name, project.exists(path), sensitive]);
  assert.deepEqual(kept.sort(), [
    ["aria-snapshot", true, false],
    ["screenshot", true, false],
    ["trace", true, true],
  ]);
});

test("no password is left in any file or output, and a trace that holds one is dropped", () => {
  const { evidence } = result("JRN-0006").failure;
  assert.match(evidence.url, /password=\[secret\]/);
  assert.match(evidence.ariaSnapshot, /textbox "PIN": "\[secret\]"/);
  assert.deepEqual(evidence.withheld, ["trace"]);
  for (const [name, text] of Object.entries({ ...project.files(), output: run.output })) {
    assert.doesNotMatch(text, /ss.{1,12}Zq9|canary-4417/, name);
  }
});

test("a missing credential is named, as a fault of the set-up", () => {
  const found = run.diagnostics.find(({ file }) => file === result("JRN-0009").file);
  assert.equal(found.code, "ARTK_E_SETUP");
  assert.match(found.message, /ARTK_ACTOR_NOBODY_PASSWORD is not set/);
});

test("a Journey whose flag is off does not apply, which is no pass", () => {
  const { status, reason } = result("JRN-0010");
  assert.deepEqual([status, reason], ["not-applicable", "it requires the flag `beta`, which is off"]);
});

test("the run leaves nothing outside the reports folder", () => {
  assert.deepEqual(
    Object.keys(project.files()).filter((name) => /^(\.artk-|test-results|playwright-report)/.test(name)),
    [],
  );
});

test("the report shows steps, the failing sentence, its screenshot and heals, in light and dark", async (t) => {
  const fix = {
    fix: "selector-refine",
    line: 14,
    sentence: save,
    before: "old()",
    after: "new<b>()",
    reasons: ["same form"],
  };
  const attempts = [{ attempt: 1, failureType: "selector", fixes: [fix], changes: [], result: "proposed" }];
  project.write("artk/reports/JRN-0002.heal-log.json", {
    version: 1,
    journeyId: "JRN-0002",
    status: "proposed",
    attempts,
  });
  const { page: file } = assertExit(await project.json(["report"]));
  assertExit(await project.artk(["report", "--check"]), 1);

  const browser = await chromium.launch({ executablePath: findBrowser() });
  t.after(() => browser.close());
  const page = await browser.newPage();
  const requests = [];
  page.on("request", (request) => requests.push(request.url()));
  await page.goto(pathToFileURL(project.path(file)).href);

  assert.equal(await page.getByRole("heading", { level: 1 }).innerText(), "1 of 10 Journeys passed");
  const broken = page.locator("#JRN-0008");
  assert.equal(await broken.getByRole("heading", { level: 2 }).innerText(), "JRN-0008 Save <img src=x> twice");
  const failedStep = broken.getByRole("listitem").filter({ has: page.getByLabel("failed") });
  assert.match(await failedStep.innerText(), /See "Saved"/);
  assert.equal(await broken.getByAltText("The page when").evaluate((image) => image.naturalWidth), 1280);
  assert.deepEqual(await page.locator("#JRN-0002 .heal dd").allInnerTexts(), ["old()", "new<b>()", "same form"]);
  assert.match(
    await page.locator("#JRN-0002 .finding").innerText(),
    /^Click the "Save" button .*\.md:\d+\s+Expected\s+to click the button "Save"\s+The page showed\s+no such button/,
  );
  assert.equal(requests.filter((url) => !url.startsWith("data:")).length, 1);

  const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
  const light = await background();
  await page.emulateMedia({ colorScheme: "dark" });
  assert.notEqual(await background(), light);
});
