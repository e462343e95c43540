// `verify --heal` on an app that got slower, and on hand-written code that does not wait.
import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { assertExit } from "./support/index.mjs";
import { committed, configure, implement, modules, release, statuses, withJourneys } from "./support/healing.mjs";

const OWN = "tests/modules/features/own.ts";
const own = `import { expect, type Page } from "@playwright/test";

export const own = {
  async checkLate(page: Page): Promise<void> {
    await page.goto("/late");
    await expect(page.getByText("Arrived")).toBeVisible();
  },
};
`;

/** `request` delays the app's answers, and `timer` a piece of work that shows no sign of itself. */
const app = ({ request = 0, timer = 0 } = {}) => ({
  "/api": (_, response) => setTimeout(() => response.end(), request),
  "/": `<button onclick="fetch('/api').then(() => (rows.textContent = 'Three rows'))">Load</button> <p id="rows"></p>
    <button onclick="fetch('/api').then(() => (toast.textContent = 'Stored'))">Store</button> <p id="toast" role="status"></p>
    <button onclick="fetch('/api').then(() => (location = '/report'))">Next</button>`,
  "/report": `<button onclick="setTimeout(() => (state.textContent = 'Ready'), ${timer})">Build</button> <p id="state"></p>`,
  "/late": `<p id="state"></p><script>setTimeout(() => (state.textContent = "Arrived"), 400)</script>`,
});

const journeys = {
  "JRN-0001": [
    "Go to /",
    'Click "Load"',
    'See "Three rows"',
    'Click "Store"',
    'A toast "Stored" appears',
    'Click "Next"',
    'The URL should contain "/report"',
  ],
  "JRN-0002": ["Go to /report", 'Click "Build"', 'See "Ready"'],
  "JRN-0003": ["Go to /", "Check the late page (module=own.checkLate)", 'See "Arrived"'],
};

let implemented;
before(async () => (implemented = await implement(withJourneys(null, journeys, { [OWN]: own }), app())));
after(() => implemented?.dispose());

const fixesOf = ({ attempts }) => attempts.flatMap(({ fixes }) => fixes.map(({ fix }) => fix));

test("slow answers get loading, toast and navigation waits, and no sleep", async (t) => {
  const { project, verify, log } = await release(t, implemented, app({ request: 1500 }));
  configure(project, { forbiddenFixes: ["increase-timeout"], maxTimeout: 1000 });
  assert.deepEqual(statuses(assertExit(await verify(["JRN-0001"], "--heal"))), ["healed"]);
  assert.deepEqual(fixesOf(log("JRN-0001")), ["add-loading-wait", "add-toast-wait", "navigation-wait"]);
  const code = Object.values(project.files("tests/journeys")).join() + modules(project);
  assert.equal(code.match(/waits\.settled\(/g).length, 3);
  assert.doesNotMatch(code, /waitForTimeout|networkidle/);
});

test("a timeout grows to the cap, and only once", async (t) => {
  const pages = app({ timer: 2000 });
  const { project, verify, log } = await release(t, implemented, pages);
  configure(project, { maxTimeout: 3000 });
  assertExit(await verify(["JRN-0002"], "--heal"));
  assert.deepEqual(fixesOf(log("JRN-0002")), ["increase-timeout"]);
  assert.match(Object.values(project.files("tests/journeys")).join() + modules(project), /timeout: 3_?000/);

  Object.assign(pages, app({ timer: 7000 }));
  const before = committed(configure(project, { maxTimeout: 12_000 }));
  assertExit(await verify(["JRN-0002"], "--heal"), 1);
  assert.deepEqual(committed(project), before);
});

test("hand-written code gets its missing await and a web-first assertion", async (t) => {
  const { project, verify, log } = await release(t, implemented, app());
  project.edit(OWN, "await page.goto", "page.goto");
  project.edit(OWN, /await expect.*/, 'expect(await page.getByText("Arrived").isVisible()).toBe(true);');
  assertExit(await verify(["JRN-0003"], "--heal"));
  assert.deepEqual(fixesOf(log("JRN-0003")), ["missing-await", "assertion-webfirst"]);
  assert.equal(project.read(OWN), own);
});
