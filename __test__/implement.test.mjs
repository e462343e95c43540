// What `implement` does when something is wrong, when it is run again, and when it is interrupted.
import assert from "node:assert/strict";
import { EventEmitter, once } from "node:events";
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
