// Chooses, by seed, true sentences about the captured pages, and gives each its broken twins.
/* global document, location */
import * as breaks from "./breaks.mjs";
import * as claims from "./claims.mjs";
import * as sight from "./sight.mjs";

const { generator, shuffled } = breaks;

/**
 * @typedef {import("./claims.mjs").Claim} Claim
 * @typedef {import("./pages.mjs").Capture} Capture
 * @typedef {{ name: string, status: number, html: string }} Version
 * @typedef {{ id: string, kind: string, page: string, steps: string[], intact: Version, twins: Version[] }} Sentence
 */

const MOST_TWINS = 8;
/** Few sentences can be broken in these ways, so each that can is. */
const SCARCE = ["stale", "another row", "another column", "a sign", "more digits"];
const ERRORS = ["Server Error (500)", "Internal Server Error", "Something went wrong", "502 Bad Gateway"];

/**
 * Wordings of docs/steps.md. Those under `whole` give all of a value, so that more words make them false.
 * @type {Record<string, (claim: Claim) => { whole?: string[], part?: string[] }>}
 */
const WORDINGS = {
  text: ({ value }) => ({ part: [`"${value}" is visible`, `It should show "${value}"`, `I see "${value}"`] }),
  value: ({ label = "", value }) => ({
    whole: [`The "${label}" is "${value}"`, ...(label.endsWith(" by") ? [] : [`The ${label} is "${value}"`])],
  }),
  field: ({ label, value, isDropdown }) => ({
    whole: isDropdown
      ? [`"${value}" is selected in the "${label}" dropdown`]
      : [`The "${label}" field has the value "${value}"`, `"${value}" is entered in the "${label}" field`],
  }),
  row: ({ row, value }) => ({
    part: [`The row for "${row}" shows "${value}"`, `The table has a row with "${row}" and "${value}"`],
  }),
  cell: ({ row, label, value }) => ({
    whole: [`The "${label}" column in the row for "${row}" is "${value}"`],
    part: [`The row for "${row}" shows "${value}" in the "${label}" column`],
  }),
  count: ({ value }) => ({ part: [`The table has ${value} rows`, `I see ${value} rows in the table`] }),
  heading: ({ value }) => ({ part: [`I see the "${value}" heading`, `The "${value}" heading is visible`] }),
  button: ({ value }) => ({ whole: [`The "${value}" button is visible`, `Wait for the "${value}" button`] }),
  toast: ({ value }) => ({ part: [`A toast "${value}" appears`, `A toast says "${value}"`] }),
  absence: ({ of, value }) => ({
    part: {
      row: [`No row contains "${value}"`],
      button: [`The "${value}" button is not shown`],
    }[String(of)] ?? [`The page does not contain "${value}"`, `"${value}" is not visible`],
  }),
};

export const KINDS = Object.keys(WORDINGS);

const IN_PAGE = [sight, claims, breaks].flatMap(Object.values).join("\n");

/**
 * The kinds take turns until there are `cases` twins. A sentence depends only on the seed and its id, so that one can
 * be made again without the others.
 * @param {import("@playwright/test").Browser} browser
 * @param {Capture[]} captures
 * @param {{ seed: string, kinds: string[], cases: number, only?: string[] }} choice
 */
export async function chooseSentences(browser, captures, { seed, kinds, cases, only }) {
  const page = await browser.newPage();
  /** @type {<A, R>(capture: Capture, work: (argument: A) => R, argument: A) => Promise<R>} */
  const on = async ({ head, body }, work, argument) => {
    // So that hit testing finds all that is drawn.
    await page.setContent(`${head}<style>* { pointer-events: auto !important }</style>${body}`);
    return page.evaluate(`(() => { ${IN_PAGE}\nreturn ${work.name}(${JSON.stringify(argument)}); })()`);
  };

  /** @type {{ capture: Capture, claim: Claim }[]} */
  const found = [];
  for (const capture of captures) {
    const surveyed = await on(capture, claims.survey, capture.message?.selector);
    found.push(...surveyed.filter(isQuotable).map((claim) => ({ capture, claim })));
  }
  const turns = kinds.flatMap((kind) => {
    const ofKind = found.filter(({ claim }) => claim.kind === kind);
    // Or the longest page, and words rather than numbers, would have nearly all the sentences.
    const pool = inTurns(
      shuffled(ofKind, generator(`${seed} ${kind}`)),
      ({ capture, claim }) => `${capture.name} ${/^\d/.test(claim.value)}`,
    );
    return inTurns(pool, ({ capture }) => capture.app).map((one, at) => ({ ...one, id: `${kind}-${at + 1}` }));
  });

  /** @type {Sentence[]} */
  const sentences = [];
  for (const { id, capture, claim } of inTurns(turns, (one) => one.claim.kind)) {
    if (only ? !only.includes(id) : sentences.flatMap(({ twins }) => twins).length >= cases) continue;
    const random = generator(`${seed} ${id}`);
    const { whole = [], part = [] } = WORDINGS[claim.kind](claim);
    const [sentence] = shuffled([...whole, ...part], random);
    const request = { body: capture.body, claim, isWhole: whole.includes(sentence), seed: `${seed} ${id} breaks` };
    const bodies = await on(capture, breaks.bodiesOf, request);
    if (!bodies?.twins.length) continue;
    const [intact, ...twins] = [{ name: "intact", html: bodies.intact }, ...bodies.twins].map(({ name, html }) =>
      version(name, capture, html),
    );
    const errors = errorPages(random);
    // An error page fails almost any check that something is there, so more than one of them would flatter.
    if (claim.kind === "absence") twins.push(...errors);
    else if (!capture.message) twins.push(shuffled(errors, random)[0]);
    if (capture.message) twins.push(version("stale", capture, bodies.intact));
    const scarce = (/** @type {Version} */ { name }) => Number(SCARCE.includes(name));
    const chosen = shuffled(twins, random).sort((left, right) => scarce(right) - scarce(left));
    sentences.push({
      id,
      kind: claim.kind,
      page: `${capture.app} ${capture.name}`,
      steps: capture.message ? [`Click the "${claim.label}" button`, sentence] : [sentence],
      intact,
      twins: chosen.slice(0, MOST_TWINS),
    });
  }
  await page.close();
  return sentences;
}

/** Whether a person would write its words in a step, and could with no escapes. @param {Claim} claim */
function isQuotable({ value, label = "", row = "" }) {
  return (
    /[\p{L}\d]/u.test(value) && [value, label, row].every((text) => text.length <= 80 && !/["`\\<>{}$*]/.test(text))
  );
}

/** The first of each group, then the second of each, and so on. @type {<T>(items: T[], groupOf: (item: T) => string) => T[]} */
function inTurns(items, groupOf) {
  const counts = new Map();
  const ranked = items.map((item) => {
    const turn = counts.get(groupOf(item)) ?? 0;
    counts.set(groupOf(item), turn + 1);
    return { item, turn };
  });
  return ranked.sort((left, right) => left.turn - right.turn).map(({ item }) => item);
}

/** @type {(name: string, capture: Capture, body: string) => Version} */
function version(name, { head, message }, body) {
  const script = message ? `<script>(${showOnClick})(${JSON.stringify(message)}, ${name === "stale"})</script>` : "";
  return { name, status: 200, html: head + body + script };
}

/**
 * Runs in the page. A stale message is there from the start, and the click does nothing.
 * @param {import("./pages.mjs").Message} message
 * @param {boolean} isStale
 */
function showOnClick({ selector, comesBy }, isStale) {
  const [message, place] = [document.querySelectorAll(selector)[0], document.createComment("")];
  if (!isStale && !location.search) message.replaceWith(place);
  document.addEventListener("click", (event) => {
    event.preventDefault();
    if (isStale) return;
    if (comesBy === "load") location.search = "sent";
    else place.replaceWith(message);
  });
}

/** @param {() => number} random @returns {Version[]} */
function errorPages(random) {
  const [first, second] = shuffled(ERRORS, random).map(
    (text) => `<!doctype html><title>${text}</title><h1>${text}</h1><p>Please try again later.</p>`,
  );
  return [
    { name: "error page, status 500", status: 500, html: first },
    { name: "error page, status 200", status: 200, html: second },
    { name: "blank page", status: 200, html: '<!doctype html><div id="root"></div>' },
  ];
}
