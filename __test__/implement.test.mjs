// What `implement` does when something is wrong, when it is run again, and when it is interrupted.
import assert from "node:assert/strict";
import { EventEmitter, once } from "node:events";
import fs from "node:fs";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { assertCases, findingsOf, implemented, initialised } from "./support/implemented.mjs";
import { assertExit, journey, serve, unusedUrl } from "./support/index.mjs";
import { slowly } from "./support/widgets.mjs";

const show = (html) => `document.body.insertAdjacentHTML('beforeend', '${html}')`;
const SHOW_ERROR = show("<p>Payment failed</p>");
const stillThere = { message: /Payment failed/ };
const NO_ERROR = '"Payment failed" is not shown';

const late = {
  "late-by-request": {
    page: `<script>fetch("/slow").then(() => fetch("/slow")).then(() => ${SHOW_ERROR})</script>`,
    steps: [NO_ERROR],
    fails: stillThere,
  },
  "late-by-timer": {
    page: `<script>setTimeout(() => ${SHOW_ERROR}, 1200)</script>`,
    steps: [NO_ERROR],
    fails: stillThere,
  },
  "late-after-a-click": {
    page: `<button onclick="setTimeout(() => ${SHOW_ERROR}, 1500)">Pay</button>`,
    steps: ['Click "Pay"', NO_ERROR],
    fails: stillThere,
  },
  "late-by-request-then-timer": {
    page: `<script>fetch("/slow").then(() => setTimeout(() => ${SHOW_ERROR}, 700))</script>`,
    steps: [NO_ERROR],
    fails: stillThere,
  },
  "late-behind-a-spinner": {
    page: `<style>@keyframes turn { to { rotate: 1turn } }</style>
      <div id="wait" class="spinner" style="width:20px;height:20px;animation:turn 1s infinite"></div>
      <script>const job = setInterval(() => { clearInterval(job); wait.remove(); ${show("<button>Delete</button>")} }, 1500)</script>`,
    steps: ["The Delete button is absent"],
    fails: { message: /Delete/ },
  },
  "late-in-a-frame": {
    page: `<iframe src="/late-by-timer"></iframe>`,
    steps: [NO_ERROR],
    fails: stillThere,
  },
};

const wrong = {
  unreadable: { page: "<p>Shop", steps: ["Wait 2 seconds"], fails: { status: "blocked", message: /fixed wait/ } },
  "false-text": { page: "<p>11 items", steps: ['See "1 item"'], fails: { message: /1 item/ } },
  "false-row": {
    page: "<table><tr><td>alice<td>Locked<tr><td>bob<td>Active</table>",
    steps: ['The row for "alice" shows "Active"'],
    fails: { message: /Active/ },
  },
  "false-structure": {
    page: '<nav><a href="/">Home</a></nav>',
    steps: ['The navigation matches this snapshot:\n  ```\n  - link "Help"\n  ```'],
    fails: { at: "matches this snapshot", message: /link "Help"/ },
  },
  "false-url": { steps: ["Go to /aab?x=1", 'Wait for URL "/a+b?x=(1)"'], fails: { message: /aab/ } },
  "no-such-option": {
    page: "<label>Size <select><option>Small<option>Extra large</select></label>",
    steps: ['Select "Large" from the Size dropdown', 'See "Size"'],
    fails: { at: "Select", message: /no such option/ },
  },
  "no-dialog": {
    page: "<button>Delete</button>",
    steps: ['Click "Delete"', "Accept the confirmation", 'See "Delete"'],
    fails: { at: "Accept", message: /alert, confirm or prompt/ },
  },
  unlistable: {
    page: "<button>Save</button><script>getComputedStyle = null</script>",
    steps: ['Click "Save"', 'See "Save"'],
    fails: { status: "blocked", at: "Click", message: /the page cannot be read: .*getComputedStyle/ },
  },
  missing: {
    page: "<button>Store</button>",
    steps: ['Click "Save"', 'See "Store"'],
    fails: { status: "blocked", at: "Click", message: /"Save" is not on \/missing\n.*"Store" button/ },
  },
};

const picks = (name) => `onclick="document.title = '${name}'"`;
const ambiguous = (page, step) => ({
  page,
  steps: [step, 'The page title is "second"'],
  fails: { status: "blocked", at: step, message: /matches 2 elements on \/twins/ },
});
const twins = {
  "twins-in-forms": ambiguous(
    `<form aria-label="Customer"><button type="button">Save</button></form>
     <form aria-label="Invoice"><button type="button" ${picks("second")}>Save</button></form>`,
    'Click "Save"',
  ),
  "twins-in-rows": ambiguous(
    `<ul><li>Milk <button>Edit</button><li>Eggs <button ${picks("second")}>Edit</button></ul>`,
    "Click the Edit button to change it.",
  ),
  "twins-under-headings": ambiguous(
    `<h2>Billing</h2><label>City <input></label><h2>Shipping</h2>
     <label>City <input oninput="document.title = 'second'"></label><button>Go</button>`,
    'Enter "Oslo" in the City field and click "Go"',
  ),
  "twins-side-by-side": ambiguous(
    `<button>Add</button><button ${picks("second")}>Add</button>`,
    "Click the Add button",
  ),
};

test("a Journey that is wrong, or whose app is, is not implemented", async (t) => {
  const cases = { ...late, ...wrong, ...twins };
  const run = await implemented(t, cases, { pages: { "/slow": slowly("", 500) }, patience: 1000 });
  assertExit(run.result, 1);
  await assertCases(t, run, cases);

  await t.test("the sentence that is offered for an ambiguous name works when pasted", async () => {
    for (const [id, { steps }] of Object.entries(twins)) {
      const offered = findingsOf(run, id)[0].help.split("\n").at(-1).split(": ").at(-1);
      run.project.edit(`journeys/${id}.md`, steps[0], offered);
    }
    assertExit(await run.again("--journey", Object.keys(twins).join(",")));
  });
});

test("one run shows all that it safely can", async (t) => {
  const writes = [];
  const button = (name) =>
    `<button type="button" onclick="fetch('/write?' + location.pathname.slice(1) + ':${name}')">${name}</button>`;
  const page = `<h1>Stock</h1><form aria-label="Part">${["Save draft", "Delete", "Löschen"].map(button).join("")}</form>`;
  const SAVE = 'Click "Save draft"';
  const cleanUp = (...steps) => `\n## Clean-up\n\n${steps.map((step) => `- ${step}\n`).join("")}`;
  const keyed = (key) => ({
    page: `<p style="width: 400px">Key ${key}</p><button>Use</button>`,
    steps: ["Frobnicate it"],
  });
  const keys = { ARTK_ACTOR_USER_KEY: "Ak47Zx90Qw12Er34", ARTK_ACTOR_USER_TOKEN: "Bm58Yc01Tu23Io45" };
  const cases = {
    all: {
      page,
      steps: ['See "Stok"', "The chart looks right", SAVE, "Frobnicate the save draft thing", SAVE, "Wait 2 seconds"],
    },
    condition: { page, steps: ["If the banner is shown", SAVE, 'See "Stock"'] },
    guarded: { page, steps: ['See "Only test data"', 'Click "Delete"', 'See "Gone"'] },
    foreign: { page, steps: ["The chart looks right", 'Click "Löschen"'] },
    astray: { page, steps: ['The URL is "/parts/7"', SAVE] },
    "one-cause": { page, steps: [...["A", "B", "C", "D"].map((name) => `See "Row ${name}"`), SAVE] },
    "blind-clean-up": { page, steps: [SAVE, "Frobnicate it", 'See "Stock"'], more: cleanUp('Click "Delete"') },
    "aimed-clean-up": {
      page,
      steps: ["Frobnicate it", 'See "Stock"'],
      more: cleanUp("Go to /aimed-clean-up", 'Click "Delete"'),
    },
    "no-variable": { page: "<label>Pin <input></label>", steps: ["Enter {{actor.pin}} in Pin", "Click if it helps"] },
    "key-one": keyed(keys.ARTK_ACTOR_USER_KEY),
    "key-two": keyed(keys.ARTK_ACTOR_USER_TOKEN),
    "key-none": keyed("nothing to hide"),
  };
  const pages = {
    "/write": (request, reply) => reply.end(void writes.push(decodeURIComponent(request.url.split("?")[1]))),
  };
  const run = await implemented(t, cases, { pages, env: keys, patience: 1000 });
  const { project, result } = run;
  assertExit(result, 1);
  const told = (id) => findingsOf(run, id).map(({ severity, text }) => `${severity} ${text.slice(2)}`);
  const picture = (id) => fs.readFileSync(project.path(result.screenshots[id]));
  const report = async () => (assertExit(await project.artk(["report"])), project.read("artk/reports/index.html"));

  await t.test("it goes on past checks, and stands at an action that it cannot read", () => {
    const steps = cases.all.steps.filter((step) => step !== SAVE);
    assert.deepEqual(
      told("all"),
      steps.map((step) => `error ${step}`),
    );
    const [failed, , unread, beyond] = findingsOf(run, "all");
    assert.equal(failed.candidates[0].name, "Stock");
    assert.deepEqual(unread.candidates[0], { name: "Save draft", kind: "button", place: 'in the "Part" form' });
    assert.match(unread.help, /\/all has the "Save draft" button/);
    assert.equal(beyond.candidates, undefined);
    assert.equal(result.journeys.find(({ id }) => id === "all").status, "blocked");
    assert.deepEqual([result.grounded, result.specs], [0, {}]);
  });
  await t.test("it writes nothing that a check or a condition may guard", () => {
    assert.deepEqual(writes.sort(), ["aimed-clean-up:Delete", "all:Save draft", "blind-clean-up:Save draft"]);
    assert.deepEqual(told("guarded"), ['error See "Only test data"', 'info Click "Delete"']);
    assert.deepEqual(told("blind-clean-up"), ["error Frobnicate it", 'info Click "Delete"']);
  });
  await t.test("it gives up after three failed checks in a row", () => {
    assert.deepEqual(told("one-cause"), [
      'error See "Row A"',
      'error See "Row B"',
      'error See "Row C"',
      'info See "Row D"',
    ]);
  });
  await t.test("pages that differ only in their secret look the same", () => {
    const [one, two, none] = ["key-one", "key-two", "key-none"].map(picture);
    assert.deepEqual([one.equals(two), one.equals(none)], [true, false]);
  });
  await t.test("the report shows the stop until the Journey is implemented", async () => {
    const html = await report();
    assert.match(html, /Frobnicate the save draft thing<.*line 17<[^]*<b>Save draft<\/b>/);
    assert.ok(html.includes(picture("all").toString("base64")));
    assert.doesNotMatch(html + result.output, new RegExp(Object.values(keys).join("|")));

    project.write("journeys/all.md", journey({ id: "all", steps: ["Go to /all", 'See "Stock"'] }));
    assertExit(await run.again("--journey", "all"));
    assert.doesNotMatch(await report(), /save draft thing/);
    assert.ok(!project.exists(result.screenshots.all));
  });
});

test("unreadable sentences are reported with no app running", async (t) => {
  const files = { "journeys/a.md": journey({ steps: ["Go to /", "Click if it helps", "Wait 2 seconds"] }) };
  const [project, env] = [await initialised(t, { files }), { ARTK_BASE_URL: await unusedUrl() }];
  const unread = ({ diagnostics }) =>
    diagnostics.filter(({ code }) => code === "ARTK_E_MAPPING_BLOCKED").map(({ line }) => line);
  assert.deepEqual(unread(assertExit(await project.json(["implement"], env), 1)), [14, 15]);

  project.write("journeys/b.md", journey({ id: "JRN-0002", steps: ["Go to /", "Click Save", 'See "Saved"'] }));
  const both = assertExit(await project.json(["implement"], env), 3);
  assert.deepEqual(
    [unread(both), both.journeys.map(({ status }) => status)],
    [
      [14, 15],
      ["blocked", "not-run"],
    ],
  );
});

test("a second run opens no walk and changes no byte", async (t) => {
  const page = `<label>Name <input></label><button onclick="this.after('Saved')">Save</button>`;
  const steps = ['Enter "Bo {{runId}}" in Name', "Click Save", 'See "Saved"'];
  const prose = journey({ id: "prose", criteria: {} }).concat(
    '- AC-1: It opens.\n- AC-2: It saves.\n\n## Steps\n\n1. Go to /form\n2. Click Save\n3. See "Saved"\n',
  );
  const run = await implemented(t, { form: { page, steps } }, { files: { "journeys/prose.md": prose } });
  assert.equal(assertExit(run.result).grounded, 3);
  const warnings = findingsOf(run, "prose").map(({ text, message }) => `${text} ${message}`);
  assert.deepEqual(warnings, ["- AC-1: It opens. no step is tied to the criteria, so only the steps are checked"]);

  const committed = () => Object.entries(run.project.files()).filter(([name]) => !name.startsWith("artk/reports/"));
  const before = committed();
  const { output } = assertExit(await run.project.artk(["implement", "--mode", "quick"], run.env));
  assert.doesNotMatch(output, /Grounding/);
  assert.match(output, /no step is tied to the criteria[^]*2 of 2 implemented/);
  assert.deepEqual(committed(), before);
});

test("an app that is down ends with status 3, at the step that needed it", async (t) => {
  const files = { "journeys/a.md": journey({ steps: ["Go to /", "Click Save", 'See "Saved"'] }) };
  const project = await initialised(t, { files });
  const { output } = assertExit(await project.artk(["implement"], { ARTK_BASE_URL: await unusedUrl() }), 3);
  assert.match(output, /cannot be reached: nothing listens there[^]*journeys\/a\.md:13[^]*Go to \//);
  assert.equal(project.read("journeys/a.md"), files["journeys/a.md"]);
});

test("Ctrl-C leaves no browser and no temporary file", { skip: process.platform === "win32" }, async (t) => {
  const files = { "journeys/a.md": journey({ steps: ["Go to /", 'Click "Never"', 'See "Saved"'] }), "temp/.keep": "" };
  const project = await initialised(t, { files, patience: 60_000 });
  const before = project.files();
  const app = new EventEmitter();
  const { url } = await serve(t, {
    "/": "<script>fetch('/open')</script>",
    "/open": (_, reply) => app.emit("opened", reply.end()),
  });
  // The browser's profile goes there, so its processes can be told from all others.
  const temp = project.path("temp");
  const processes = async () =>
    (await project.run("ps", ["-Aww", "-o", "args"])).stdout.split("\n").filter((line) => line.includes(project.dir));
  const { child, done } = project.start(["implement"], {
    ARTK_BASE_URL: url,
    TMPDIR: temp,
    PWTEST_CACHE_DIR: project.path("node_modules/.cache"),
  });
  await Promise.race([once(app, "opened"), done]);
  assert.ok((await processes()).some((line) => line.includes("--user-data-dir")));

  child.kill("SIGINT");
  assertExit(await done, 130);
  for (let tries = 0; tries < 20 && (await processes()).length > 0; tries++) await sleep(100);
  assert.deepEqual(await processes(), []);
  const isLeftover = ([name]) => !name.includes("node-compile-cache") && name !== "artk/reports/.lock";
  const after = Object.entries(project.files()).filter(isLeftover);
  assert.deepEqual(Object.fromEntries(after), before);
});
