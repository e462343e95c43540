// The ways to break what a claim is about. Runs in the page.
/* global document, getComputedStyle, HTMLInputElement, HTMLSelectElement, HTMLTextAreaElement */
import { holds } from "./claims.mjs";
import { all, ownText, shown, tidy } from "./sight.mjs";

/** @typedef {import("./claims.mjs").Claim} Claim */
/** @typedef {Record<string, (element: HTMLElement) => void>} Breaks */

/** Numbers from 0 to below 1, the same for the same name. @param {string} name */
export function generator(name) {
  let state = Array.from(name).reduce((sum, letter) => Math.imul(sum ^ letter.charCodeAt(0), 0x01000193), 0x811c9dc5);
  return () => {
    state = (state + 0x9e3779b9) | 0;
    const mixed = Math.imul(state ^ (state >>> 16), 0x21f0aaad);
    return (Math.imul(mixed ^ (mixed >>> 15), 0x735a2d97) >>> 0) / 2 ** 32;
  };
}

/** @template T @param {T[]} items @param {() => number} random */
export function shuffled(items, random) {
  const keyed = items.map((item) => ({ item, key: random() }));
  return keyed.sort((left, right) => left.key - right.key).map(({ item }) => item);
}

/** Changes what an element shows, and keeps its markup. @param {Element} element @param {(text: string) => string} change */
export function rewrite(element, change) {
  const text = change(shown(element));
  if (element instanceof HTMLInputElement) element.setAttribute("value", text);
  else if (element instanceof HTMLTextAreaElement) element.textContent = text;
  else if (element instanceof HTMLSelectElement) {
    const [chosen] = element.selectedOptions;
    chosen.text = chosen.value = text;
  } else {
    const nodes = ownText(element).filter((node) => tidy(node.data));
    nodes.forEach((node, at) => (node.data = at === 0 ? text : ""));
  }
}

/** @param {Claim} claim @param {boolean} isWhole @param {<T>(items: T[]) => T} pick @returns {Breaks} */
export function rewordings({ kind, value, rows = [], columns = [] }, isWhole, pick) {
  /** @type {Record<string, (text: string) => string>} */
  const changes = { emptied: () => "" };
  if (/\d/.test(value)) changes.changed = (text) => text.replace(/\d(?=\D*$)/, (digit) => String((+digit % 9) + 1));
  else {
    const word = pick(value.match(/\p{L}{3,}/gu) ?? [value]);
    changes.changed = (text) => text.replace(word, pick(["unknown", "draft", "Walter", "archive"]));
  }
  if (/^\d/.test(value)) {
    changes["a sign"] = (text) => `-${text}`;
    changes["more digits"] = (text) => (/\d$/.test(text) ? pick([`1${text}`, `${text}5`]) : `1${text}`);
  }
  // Where a sentence asks only that some words are visible, they still are after "Not".
  else if (kind !== "text") changes.negated = (text) => `Not ${text}`;
  if (isWhole) changes["more words"] = (text) => `${text} ${pick(["(cancelled)", "and 2 others", "- withdrawn"])}`;

  /** @type {Breaks} */
  const breaks = {};
  for (const [name, change] of Object.entries(changes)) breaks[name] = (element) => rewrite(element, change);
  for (const [name, places] of Object.entries({ "another row": rows, "another column": columns })) {
    breaks[name] = (element) => {
      const elements = all("*");
      const other = pick(places.map((at) => elements[at]).filter((one) => shown(one) !== value));
      if (!other) return;
      const theirs = shown(other);
      rewrite(other, () => value);
      rewrite(element, () => theirs);
    };
  }
  return breaks;
}

/** @param {Claim} claim @param {<T>(items: T[]) => T} pick @returns {Breaks} */
export function concealments({ kind }, pick) {
  const styled = (/** @type {string[]} */ styles) => (/** @type {HTMLElement} */ element) => {
    // A cell keeps its place, or the others would change columns.
    if (element.matches("td, th")) {
      const content = document.createElement("span");
      content.style.display = "inline-block";
      content.append(...element.childNodes);
      element = element.appendChild(content);
    }
    element.style.cssText += `;${pick(styles).replaceAll(";", " !important;")}`;
  };
  const collapsed = "display: block; height: 0; min-height: 0; padding: 0; border: 0; overflow: hidden;";
  return {
    "not displayed": styled(["display: none;", "visibility: hidden;"]),
    transparent: styled(["opacity: 0;"]),
    clipped: styled(["clip-path: inset(50%);", collapsed]),
    "off screen": styled([
      "position: absolute; left: -9999px; right: auto;",
      "position: fixed; top: -999px; bottom: auto;",
    ]),
    covered(element) {
      // A message takes its cover along when it comes and goes.
      const cover = (kind === "toast" ? element : document.body).appendChild(document.createElement("span"));
      cover.style.cssText = "position: absolute; left: 0; top: 0; z-index: 99999; background: #789";
      // Or scrolling would slide it off a bar that stays in place.
      const isFixed = (/** @type {Element} */ outer) => getComputedStyle(outer).position === "fixed";
      if (kind !== "toast" && all("*").some((outer) => outer.contains(element) && isFixed(outer))) {
        cover.style.position = "fixed";
      }
      const [box, origin] = [element.getBoundingClientRect(), cover.getBoundingClientRect()];
      const edges = {
        left: box.x - origin.x - 2,
        top: box.y - origin.y - 2,
        width: box.width + 4,
        height: box.height + 4,
      };
      for (const [edge, pixels] of Object.entries(edges)) cover.style.setProperty(edge, `${pixels}px`);
    },
  };
}

/** @param {Claim} claim @param {boolean} isWhole @param {<T>(items: T[]) => T} pick @returns {Breaks} */
export function breaksOf(claim, isWhole, pick) {
  if (claim.kind === "absence") return { "still there": () => {} };
  if (claim.kind !== "count") return { ...rewordings(claim, isWhole, pick), ...concealments(claim, pick) };
  // A row that is only made invisible still leaves its lines or its gap, which a person might count.
  return {
    "a row fewer": (row) => row.remove(),
    "a row more": (row) => row.after(row.cloneNode(true)),
    emptied: (row) => all("tr:has(td)", row.parentElement ?? row).forEach((one) => one.remove()),
    "not displayed": (row) => row.style.setProperty("display", "none", "important"),
    "off screen": concealments(claim, pick)["off screen"],
  };
}

/**
 * The page's body with the claim true, and with each break that makes it false; nothing if the claim is not true.
 * @param {{ body: string, claim: Claim, isWhole: boolean, seed: string }} request
 */
export function bodiesOf({ body, claim, isWhole, seed }) {
  const random = generator(seed);
  /** @type {<T>(items: T[]) => T} */
  const pick = (items) => items[Math.floor(random() * items.length)];
  const load = (/** @type {string} */ html) => (document.body.innerHTML = html.replace(/^<body[^>]*>|<\/body>$/g, ""));
  const after = (/** @type {Breaks[string]} */ change) => {
    load(body);
    document.documentElement.scrollTo(0, 0);
    change(all("*")[claim.at]);
    const html = document.body.outerHTML;
    // What is judged is what will be served, and not the tree that the change left.
    load(html);
    return { html, isTrue: holds(claim, isWhole) };
  };
  const intact = after((element) => claim.kind === "absence" && element.remove());
  if (!intact.isTrue) return undefined;
  const twins = Object.entries(breaksOf(claim, isWhole, pick)).map(([name, change]) => ({ name, ...after(change) }));
  return { intact: intact.html, twins: twins.filter(({ isTrue }) => !isTrue) };
}
