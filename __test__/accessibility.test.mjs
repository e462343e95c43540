// The listing of a page against Playwright, which has the last word on roles and names.
import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { chromium } from "@playwright/test";
import { OBSERVER } from "../scripts/lib/listings.mjs";
import { findBrowser } from "./support/index.mjs";

/** Those of HTML's own roles that a Journey has a use for. */
const ROLES = `article banner button cell checkbox columnheader combobox complementary contentinfo dialog figure form
  gridcell group heading img link list listbox listitem main navigation option progressbar radio region row rowheader
  search searchbox slider spinbutton status table textbox`.split(/\s+/);

let browser, page;

before(async () => {
  browser = await chromium.launch({ executablePath: findBrowser() });
  page = await browser.newPage();
  await page.addInitScript(OBSERVER);
  await page.goto(new URL("fixtures/named-elements.html", import.meta.url).href);
});

after(() => browser?.close());

const list = async (attribute = "data-testid") =>
  JSON.parse(await page.evaluate((name) => window[Symbol.for("artk.observe")](name), attribute)).nodes;
const indexesOf = (locator) =>
  locator.evaluateAll((found) => found.map((one) => window[Symbol.for("artk.elements")].indexOf(one)));
const markupOf = (at) => page.evaluate((at) => window[Symbol.for("artk.elements")][at].outerHTML, at);
const roleOf = ({ role = "", locatorRole = role }) => locatorRole.replace(/^none$/, "");

test("every element has Playwright's role and name", async () => {
  const nodes = await list();
  const theirs = new Map();
  for (const role of new Set([...ROLES, ...nodes.map(roleOf).filter(Boolean)])) {
    for (const at of await indexesOf(page.getByRole(role, { includeHidden: true }))) theirs.set(at, role);
  }
  const differences = [];
  let named = 0;
  for (const [at, node] of nodes.entries()) {
    const [role, { name = "" }] = [roleOf(node), node];
    const differs = async (what) => differences.push(`${what}: ${await markupOf(at)}`);
    if (role !== (theirs.get(at) ?? "")) await differs(`"${role}" for "${theirs.get(at) ?? ""}"`);
    // Rows and cells go by their text, and a file field with no label by the text beside it.
    else if (!role || node.inert || /^(cell|gridcell|row)$/.test(node.role) || (node.kind === "file" && !name))
      continue;
    else if ((await indexesOf(page.getByRole(role, { name: name || /^$/, exact: true }))).includes(at)) named++;
    else await differs(`named "${name}"`);
  }
  assert.deepEqual(differences, []);
  assert.ok(named > 140, `only ${named} names were compared`);
});

test("a person's headers, labels and passwords are not Playwright's", async () => {
  const nodes = await list();
  const header = (text) => nodes.find((node) => node.tag === "th" && node.text === text).role;
  assert.deepEqual(["May", "Name", "Notes"].map(header), ["columnheader", "columnheader", "rowheader"]);
  assert.equal(nodes.find(({ name }) => name === "Repeat every week").label, "Repeat every");
  await page.setContent('<label><input type="checkbox"> Use <input type="password" value="canary"></label>');
  assert.doesNotMatch(JSON.stringify(await list()), /canary/);
});

test("a test id may be in any of several attributes", async () => {
  await page.setContent('<i data-a="one"></i><i data-b="two"></i><i data-c="three"></i>');
  const ids = (await list("data-a,data-b")).flatMap(({ testId }) => testId ?? []);
  assert.deepEqual(ids, ["one", "two"]);
});

test("a page is listed whole, or the limit is named", async () => {
  await page.setContent(`<div hidden>${"<i></i>".repeat(21_000)}</div><button>Last</button>`);
  assert.equal((await list()).at(-1).name, "Last");
  await page.evaluate(() => (document.querySelector("div").innerHTML = "<i></i>".repeat(250_000)));
  await assert.rejects(list(), /more than the limit of 250,000 elements/);
});
