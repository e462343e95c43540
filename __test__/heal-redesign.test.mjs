// After a redesign the sentence's words find an element or a place again, and never one that was there beside it.
import assert from "node:assert/strict";
import { test } from "node:test";
import { assertExit } from "./support/index.mjs";
import { configure, implement, modules, release, says, withJourneys } from "./support/healing.mjs";

const page = (html) => `<main>${html}</main><output></output>`;
const links = (names) => names.map((name) => `<a href="/${name}">${name}</a>`).join(" ");
const ROWS = ["Rope", "Tar"];
const HINT = "<p>Press <b>Save</b> when you are done</p>";
const BAR = `<nav><a href="#" ${says("Done")}>Send</a></nav>`;
const SHELF = '<div class="cart-offers"><p>Mug</p><p>Cup</p></div>';

/** The page, the steps, and the page of the next release. Only the first is a redesign. */
const CASES = [
  [
    page(`${links(["a", "b", "c", "d"])}<label>Size <select><option>Small<option>Large</select></label>
      <button ${says("Kept")}>Keep</button><table>${ROWS.map((name) => `<tr><td>${name}`).join("")}</table>
      <span class="counter">2 left</span>`),
    ['Select "Large" from the Size dropdown', 'Click "Keep"', "The table has 2 rows", 'The counter shows "2 left"'],
    page(`${links(["w", "x", "y", "z"])}<fieldset role="radiogroup"><legend>Size</legend>
      <label><input type="radio" name="s">Small</label><label><input type="radio" name="s">Large</label></fieldset>
      <a href="#" ${says("Kept")}>Keep</a><div class="counter">2 left</div>
      <div role="grid">${ROWS.map((name) => `<div role="row"><div role="gridcell">${name}</div></div>`).join("")}</div>`),
  ],
  [page(`<button>Save</button>${HINT}`), ['Click "Save"', 'See "when you are done"'], page(HINT)],
  [
    page(`${BAR}<form><button ${says("Done")}>Send</button></form>`),
    ['Click the "Send" button', 'See "Done"'],
    page(`${BAR}<form></form>`),
  ],
  [
    page(`<div class="cart"><p>Mug</p><p>Pot</p></div>${SHELF}`),
    ['The cart shows "Pot"'],
    page(SHELF.replace("Cup", "Pot")),
  ],
];
const ids = CASES.map((_, at) => `JRN-000${at + 1}`);
const app = (part) => Object.fromEntries(CASES.map((parts, at) => [`/case${at}`, parts[part]]));

test("words heal a redesign, and take no help text, namesake or other place for what is gone", async (t) => {
  const journeys = CASES.map(([, steps], at) => [ids[at], [`Go to /case${at}`, ...steps]]);
  const implemented = await implement(withJourneys(t, Object.fromEntries(journeys)), app(0));
  const { project, verify, log } = await release(t, configure(implemented, {}, 1000), app(2));
  const { journeys: results } = assertExit(await verify(ids, "--heal", "--mode", "quick"), 1);
  assert.deepEqual(
    results.map(({ status }) => status),
    ["healed", "failed", "failed", "failed"],
  );
  const { fixes } = log(ids[0]).attempts[0];
  assert.deepEqual(
    fixes.map(({ sentence }) => sentence),
    CASES[0][1],
  );
  [/"radiogroup"/, /"link"/, /"grid"/, /div\.counter/].forEach((locator, at) => assert.match(fixes[at].after, locator));
  assert.match(fixes[2].before, /"table"/);
  assert.doesNotMatch(modules(project), /original/);
  assert.equal(project.read(`tests/journeys/${ids[0]}.spec.ts`), implemented.read(`tests/journeys/${ids[0]}.spec.ts`));
});
