// `verify --heal` on elements that changed, and on elements that are gone.
import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { assertExit } from "./support/index.mjs";
import { committed, configure, implement, modules, release, says, statuses, withJourneys } from "./support/healing.mjs";

const CANARY = "canary-4417";
const pin = `<input type="password" aria-label="PIN" value="${CANARY}">`;
const page = (html) => `<nav><a href="/">Home</a> <a href="/help">Help</a></nav><main>${html}</main><output></output>`;
const card = (button) => `<iframe title="Card" srcdoc="${button.replaceAll('"', "&quot;")}"></iframe>`;

const first = {
  "/form": page(`<form><label>Email <input name="email"></label>
    <label>Town <input id="town" name="town"></label> <label>Code <input id="code" name="code" data-testid="code"></label>
    <a href="#" ${says("Previewed")}>Preview</a> <button id="check" name="check" ${says("Checked")}>Check</button>
    <button ${says("Counted")}>Count</button> ${pin} <button ${says("Saved")}>Save</button></form>`),
  "/review": page(`<form><button ${says("Done")}>Approve</button><button ${says("Done")}>Reject</button></form>`),
  "/list": "<ul><li>A</li><li>B</li><li>C</li></ul>",
  "/pay": page(`<button ${says("Paid")}>Pay</button>${card(`<button ${says("Paid")}>Pay</button>`)}`),
  "/post": page(`<button ${says("Sent and Archived")}>Send</button>`),
  "/tools": page(`<button ${says("Done")}>Export</button>`),
};

const redesigned = {
  "/form": page(`<form><label>Contact address <input name="email"></label>
    <label>Town <input id="address-town" name="town"></label> <input id="zip" name="code" data-testid="code">
    <button ${says("Previewed")}>Preview</button> <button id="run-check" name="check" ${says("Checked")}>Check</button>
    <button ${says("Counted")}>Count</button> ${pin} <button ${says("Saved")}>Apply</button></form>
    <aside><button ${says("Miscounted")}>Count</button></aside>`),
};

const send = ["Go to /post", 'Click the "Send" button'];
const journeys = {
  "JRN-0001": [
    "Go to /form",
    'Fill "Email" with "a@example.com"',
    'Fill "Town" (selector="#town") with "Leeds"',
    'Fill "Code" (selector="#code") with "LS1"',
    'Click the "Preview" link',
    'Click "Check" (selector="#check")',
    'Click the "Count" button',
    'Click the "Save" button',
    'See "Previewed Checked Counted Saved"',
  ],
  "JRN-0002": ["Go to /review", 'Click the "Reject" button', 'See "Done"'],
  "JRN-0003": ["Go to /list", "See 3 list items"],
  "JRN-0004": ["Go to /pay", 'Click "Pay" in the "Card" frame', 'See "Paid"'],
  "JRN-0005": [...send, 'See "Sent"'],
  "JRN-0006": [...send, 'See "Archived"'],
  "JRN-0007": ["Go to /post", 'The "Send" button is visible'],
  "JRN-0008": ["Go to /tools", 'Click the "Export" button', 'See "Done"'],
};

let implemented;
before(async () => (implemented = await implement(withJourneys(null, journeys), first)));
after(() => implemented?.dispose());

const changed = (t, pages) => release(t, implemented, { ...first, ...pages });
const renamedSend = (shows) => ({ "/post": page(`<button ${says(shows)}>Send now</button>`) });

test("one walk repairs reworded, re-tagged and duplicated elements, and leaves CSS behind", async (t) => {
  const { project, verify, log } = await changed(t, redesigned);
  const result = assertExit(await verify(["JRN-0001"], "--heal", "--mode", "quick"));
  assert.deepEqual(statuses(result), ["healed"]);

  const { version, status, attempts } = log("JRN-0001");
  assert.deepEqual([version, status, attempts.length], [1, "healed", 1]);
  const [{ fixes, changes, evidence, failureType, result: outcome }] = attempts;
  assert.deepEqual([failureType, outcome], ["selector", "pass"]);
  const expected = [
    ["selector-refine", /"textbox",.*"Contact address"/],
    ["upgrade-selector-to-role", /"textbox",.*"Town"/],
    ["upgrade-selector-to-testid", /getByTestId\("code"\)/],
    ["selector-refine", /"button",.*"Preview"/],
    ["upgrade-selector-to-role", /"button",.*"Check"/],
    ["fix-strict-mode", /locator\("form"\).*"Count"/],
    ["selector-refine", /"button",.*"Apply"/],
  ];
  assert.deepEqual(
    fixes.map(({ fix }) => fix),
    expected.map(([fix]) => fix),
  );
  fixes.forEach(({ after, reasons, line, sentence }, at) => {
    assert.match(after, expected[at][1]);
    assert.notEqual(reasons.length, 0);
    assert.equal(project.read("journeys/JRN-0001.md").split("\n")[line - 1], `- ${sentence}`);
  });
  assert.match(changes.find(({ file }) => file.endsWith(".ts")).diff, /^-.*"Save"[^]*^\+.*"Apply"/m);
  assert.ok(evidence.length > 0 && evidence.every((file) => project.exists(file)));

  const stale = result.diagnostics.filter(({ code }) => code.endsWith("STALE_WORDING")).map(({ message }) => message);
  assert.deepEqual(stale, ['"Email" is now "Contact address"', '"Save" is now "Apply"']);
  for (const kept of ["journeys/JRN-0001.md", "tests/journeys/JRN-0001.spec.ts"]) {
    assert.equal(project.read(kept), implemented.read(kept));
  }
  assert.match(project.read("artk/fingerprints/JRN-0001.json"), /"Apply"/);
  assert.deepEqual(
    Object.entries({ ...project.files(), output: result.output }).filter(([, text]) => text.includes(CANARY)),
    [],
  );
  assertExit(await project.artk(["gen", "--check"]));
});

test("a dry run proposes the repair and writes none, and a heal follows the selector policy", async (t) => {
  const { project, verify, log } = await changed(t, { "/form": first["/form"].replace('id="town"', 'id="place"') });
  const policy = '"version": 1, "selectorPolicy": { "prefer": ["label", "role", "cssLastResort"] }';
  assertExit(await project.edit("artk/autogen.config.yml", '"version": 1', policy).artk(["gen"]));
  const before = committed(project);
  const result = assertExit(await verify(["JRN-0001"], "--heal", "--dry-run"), 1);
  assert.deepEqual(committed(project), before);
  assert.equal(log("JRN-0001").status, "proposed");
  const proposal = result.diagnostics.find(({ message }) => message.includes("could be healed"));
  assert.match(proposal.message, /`upgrade-selector-to-label`/);
  assert.match(proposal.help, /after: +page.getByLabel\("Town"/);
});

test("a removed button is a regression, its neighbour is never clicked, and a count is never healed", async (t) => {
  let approvals = 0;
  const { project, print, log } = await changed(t, {
    "/review": page(`<form><button onclick="fetch('/approve'); return false">Approve</button></form>`),
    "/approve": (_, response) => response.end(String(++approvals)),
    "/list": "<ul><li>A</li><li>B</li></ul>",
  });
  const { output } = assertExit(await print(["JRN-0002", "JRN-0003"], "--heal"), 1);
  assert.equal(approvals, 0);
  assert.deepEqual(committed(project), committed(implemented));
  assert.match(
    output,
    /JRN-0002 failed \(selector\)[^]*JRN-0002 was not healed: the element is gone[^]*likely a regression[^]*JRN-0003 failed/,
  );
  assert.match(output, /JRN-0003 failed[^]*Expected .*3.*\n.*The page showed .*2/);
  assert.doesNotMatch(output, /--heal/);
  assert.equal(log("JRN-0002").status, "refused");
  assert.equal(project.readJson("artk/reports/JRN-0002.verify.json").failure.next, "file-bug");
});

test("a heal stays inside its frame", async (t) => {
  const inner = card(`<button ${says("Paid")}>Pay now</button>`);
  const { verify, log } = await changed(t, { "/pay": page(`<button ${says("Paid")}>Pay</button>${inner}`) });
  assertExit(await verify(["JRN-0004"], "--heal"));
  assert.match(log("JRN-0004").attempts[0].fixes[0].after, /"Card".*contentFrame\(\).*"Pay now"/);
});

test("Journeys that act on an element follow its heal, and a check that it is visible keeps the old name", async (t) => {
  const { project, verify } = await changed(t, renamedSend("Sent and Archived"));
  const result = assertExit(await verify(["JRN-0005", "JRN-0006", "JRN-0007"], "--heal"), 1);
  assert.deepEqual(statuses(result), ["healed", "healed", "failed"]);
  assert.match(modules(project), /"Send now"/);
  assert.match(result.journeys[2].reason, /"Send"/);
  assertExit(await project.artk(["gen", "--check"]));
});

test("a Journey that shares the locator and then fails is a veto, and every byte is restored", async (t) => {
  const { project, verify, log } = await changed(t, renamedSend("Sent"));
  assert.deepEqual(statuses(assertExit(await verify(["JRN-0005"], "--heal"), 1)), ["failed"]);
  assert.match(log("JRN-0005").attempts[0].reason, /^with the repair, JRN-0006 fails/);
  assert.deepEqual(committed(project), committed(implemented));
});

test("the mode limits the attempts, and the log has each with its evidence", async (t) => {
  const pages = { ...first };
  const { project, verify, log } = await release(t, implemented, pages);
  pages["/tools"] = (_, response) => {
    const isRerun = modules(project).includes("Export data");
    response.setHeader("content-type", "text/html");
    response.end(page(`<button ${says(isRerun ? "Oops" : "Done")}>Export data</button>`));
  };
  for (const [mode, results] of Object.entries({ quick: ["fail"], standard: ["fail", "refused"] })) {
    assertExit(await verify(["JRN-0008"], "--heal", "--mode", mode), 1);
    const { attempts } = log("JRN-0008");
    assert.deepEqual(
      attempts.map(({ result }) => result),
      results,
    );
    assert.ok(attempts.every(({ evidence }) => evidence.length > 0 && evidence.every((file) => project.exists(file))));
  }
});

test("a failed heal is taken back around an edit that a person made meanwhile", async (t) => {
  const note = "// Written during the rerun.\n";
  const pages = { ...first };
  const { project, verify } = await release(t, implemented, pages);
  pages["/tools"] = (_, response) => {
    const [name, text] = Object.entries(project.files("tests")).find(([, text]) => text.includes("Export data")) ?? [];
    if (name) project.write(name, text + note);
    response.setHeader("content-type", "text/html");
    response.end(page(`<button ${says(name ? "Oops" : "Done")}>Export data</button>`));
  };
  assertExit(await verify(["JRN-0008"], "--heal", "--max-heal", "1"), 1);
  assert.ok(modules(project).includes(note));
  assert.doesNotMatch(Object.values(committed(project)).join(), /Export data/);
  assert.equal(project.read("artk/selectors.catalog.json"), implemented.read("artk/selectors.catalog.json"));
  assert.deepEqual(project.files("artk/selectors.catalog"), implemented.files("artk/selectors.catalog"));
  assertExit(await project.artk(["gen", "--check"]));
});

test("a control that a green run saw beside the element is never its replacement", async (t) => {
  const sibling = `<button ${says("Done")}>Export report</button>`;
  const pages = { ...first, "/tools": page(`<button ${says("Done")}>Export</button>${sibling}`) };
  const { project, verify, log } = await release(t, implemented, pages);
  assertExit(await verify(["JRN-0008"]));
  pages["/tools"] = page(sibling);
  assertExit(await verify(["JRN-0008"], "--heal"), 1);
  assert.match(log("JRN-0008").attempts[0].reason, /stood beside the element in the last green run/);
  assert.deepEqual(committed(project), committed(implemented));
});

const API = `require("@artk/core-autogen")
  .verifyJourney({ journeyId: "JRN-0005", heal: true })
  .then((result) => console.log(JSON.stringify(result)))`;

for (const [route, heal, reason] of [
  ["library", { allowedFixes: ["navigation-wait"] }, /settings allow no change to a locator/],
  ["command line", { forbiddenFixes: ["upgrade-selector-to-role"] }, /`upgrade-selector-to-role`/],
  ["command line", { maxAttempts: 0 }, /no attempt/],
  ["library", { enabled: false }, /`heal.enabled`/],
]) {
  test(`${JSON.stringify(heal)} holds through the ${route}`, async (t) => {
    const { project, verify, env } = await changed(t, renamedSend("Sent and Archived"));
    const before = committed(configure(project, heal));
    const { ok, diagnostics } =
      route === "library"
        ? JSON.parse(assertExit(await project.node(["-e", API], env)).stdout)
        : await verify(["JRN-0005"], "--heal");
    assert.equal(ok, false);
    assert.match(diagnostics.at(-1).message, reason);
    assert.deepEqual(committed(project), before);
  });
}
