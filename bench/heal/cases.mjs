// Cases from one captured page. Playwright confirms that each locator worked before its change, and fails after it.
/* global window */
import { OBSERVER } from "../../scripts/lib/listings.mjs";
import { baseline } from "./baseline.mjs";
import { DISGUISED, install, PRESENT, REMOVED, REPLACED, SYNONYMS, UNRELATED } from "./mutate.mjs";

/** A change may not apply to its target, or may leave the locator working; then another is drawn. */
const MOST_DRAWS = 12;

/** @typedef {import("@playwright/test").Page} Page */
/** @typedef {{ element: number, locators: string[], scope: string | null }} Control */
/** @typedef {{ element: number, locator: string, scope: string | null }} Target */
/**
 * @typedef {object} Case
 * @property {string} kind
 * @property {boolean} bare Whether `id`, `name` and `href` were dropped.
 * @property {boolean} hasSibling Whether the page had another control of the target's role.
 * @property {number} truth The element in the changed page, or -1.
 * @property {number[]} origins What each element of the changed page was before, or -1. The product is not told.
 * @property {{ top: number, guarded: number | null }} baseline
 * @property {{ element: number, listing: string, scope: number[] | null }} heal What the product is asked.
 */

/** The listed elements that a locator's code finds. @type {(page: Page, code: string) => Promise<number[]>} */
function find(page, code) {
  const indexes = (/** @type {Element[]} */ found) =>
    found.map((element) => /** @type {any} */ (window)[Symbol.for("artk.elements")].indexOf(element));
  return new Function("page", `return ${code}`)(page).evaluateAll(indexes);
}

/** The controls that a step could act on, each with the first locator that finds just it. */
async function targetsOf(/** @type {Page} */ page, /** @type {string} */ listing, /** @type {Control[]} */ controls) {
  const { nodes } = JSON.parse(listing);
  /** @type {Target[]} */
  const targets = [];
  for (const { element, locators, scope } of controls) {
    if (nodes[element].hidden || nodes[element].inert || nodes[element].disabled) continue;
    // The others call a generated project's helpers.
    for (const locator of locators.filter((code) => !/[ (]\w+\(/.test(code.replace(/"[^"]*"/g, ""))).slice(0, 6)) {
      if (String(await find(page, locator)) !== String(element)) continue;
      targets.push({ element, locator, scope });
      break;
    }
  }
  return targets;
}

/**
 * @param {Page} page
 * @param {import("./capture.mjs").Capture} capture
 * @param {{ random: () => number, each: number, ground: (listing: string) => Control[] }} how `each` is per kind.
 */
export async function casesOf(page, { url, html }, { random, each, ground }) {
  await page.route("**", (route) =>
    route.request().isNavigationRequest()
      ? route.fulfill({ contentType: "text/html; charset=utf-8", body: html })
      : route.abort(),
  );
  await page.goto(url);
  await page.addScriptTag({ content: OBSERVER });
  const green = await page.evaluate(install, { synonyms: SYNONYMS, unrelated: UNRELATED });
  const before = JSON.parse(green).nodes;
  const targets = await targetsOf(page, green, ground(green));

  /** @type {(kind: string, bare: boolean) => Promise<Case | undefined>} */
  async function draw(kind, bare) {
    const { element, locator, scope } = targets[Math.floor(random() * targets.length)];
    const change = { element, kind, bare, seed: Math.floor(random() * 2 ** 32) };
    const changed = await page.evaluate((change) => /** @type {any} */ (window).mutate(change), change);
    if (!changed || (await find(page, locator)).length === 1) return undefined;
    const { listing, truth, origins, hasSibling } = changed;
    const after = JSON.parse(listing).nodes;
    if (PRESENT.includes(kind) && (truth < 0 || after[truth].hidden || after[truth].inert)) return undefined;
    const heal = { element, listing, scope: scope ? await find(page, scope) : null };
    return { kind, bare, hasSibling, truth, origins, baseline: baseline(before, element, after), heal };
  }

  /** @type {Case[]} */
  const cases = [];
  for (const kind of [...PRESENT, ...REMOVED, ...REPLACED, ...DISGUISED]) {
    const wanted = REPLACED.includes(kind) ? 6 * each : each;
    for (let made = 0, draws = 0; made < wanted && draws < wanted * MOST_DRAWS; draws++) {
      const drawn = await draw(kind, made % 2 === 1 && !DISGUISED.includes(kind));
      if (drawn) cases.push(drawn);
      if (drawn) made++;
    }
  }
  return { green, cases };
}
