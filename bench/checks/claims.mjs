// What a person might check on a page, and whether it is true. Runs in the page.
/* global document, HTMLSelectElement */
import { all, isSame, isSeen, says, shown, textNodes, tidy } from "./sight.mjs";

/**
 * `at` is the place, among the page's elements, of the one that makes the claim true. `rows` and `columns` are those
 * that its value could move to. An absence is `of` a claim whose element is taken out of the page.
 * @typedef {object} Claim
 * @property {string} kind
 * @property {number} at
 * @property {string} value
 * @property {string} [label]
 * @property {string} [row]
 * @property {string} [of]
 * @property {boolean} [isDropdown]
 * @property {number[]} [rows]
 * @property {number[]} [columns]
 *
 * @typedef {{ label: string, element: HTMLElement }} Labelled
 */

/** @param {Element | null | undefined} element */
export function caption(element) {
  return element ? shown(element).replace(/[\s:*]+$/, "") : "";
}

/** Values that stand after their labels. @returns {Labelled[]} */
export function pairs() {
  const labels = all("dt, th, label:not([for])").filter((label) => {
    const next = label.nextElementSibling;
    const hasColumns = label.closest("table")?.querySelector("thead, th + th");
    return next?.matches("dd, td, div") && !hasColumns && !next.querySelector("input, select, textarea");
  });
  return labels.map((label) => ({
    label: caption(label),
    element: /** @type {HTMLElement} */ (label.nextElementSibling),
  }));
}

/** @returns {Labelled[]} */
export function fields() {
  const typed = "input:is(:not([type]), [type=text], [type=email], [type=number]), textarea, select:not([multiple])";
  return all(typed).flatMap((element) => {
    const label = /** @type {HTMLInputElement} */ (element).labels?.[0];
    const own = label ? textNodes(label).filter((node) => !element.contains(node) && isSeen(node)) : [];
    const words = tidy(own.map(({ data }) => data).join("")).replace(/[\s:*]+$/, "");
    return words ? [{ label: words, element }] : [];
  });
}

/** Tables with column headers, and the rows that have a cell for each. */
export function tables() {
  return all("table").flatMap((table) => {
    const cells = (/** @type {Element} */ row) => all(":scope > :is(th, td)", row);
    const head = all("tr", table).find((row) => row.querySelector("th + th") && !row.querySelector("table"));
    if (!head || !isSeen(head)) return [];
    const rows = all("tbody > tr", table).filter((row) => row !== head && cells(row).length === cells(head).length);
    const hasOtherRows = all("tr", table).length > rows.length + 1;
    return [{ head: cells(head), rows: rows.map((row) => ({ row, cells: cells(row) })), hasOtherRows }];
  });
}

/** People call links buttons, so one of that name keeps a claim true. @param {string} kind */
export function named(kind, generously = false) {
  const buttons = `button, [role=button], input:is([type=submit], [type=button])${generously ? ", a" : ""}`;
  return all(kind === "heading" ? "h1, h2, h3, h4, [role=heading]" : buttons);
}

/** @param {Element} element @param {string} words */
export function mayHold(element, words) {
  const text = element.matches("input") ? element.getAttribute("value") : element.textContent;
  return tidy(text).toLowerCase().includes(words.toLowerCase());
}

/** The smallest elements that show these words. @param {string} words */
export function showing(words) {
  const holders = all("*:not(option)").filter((element) => mayHold(element, words));
  const smallest = holders.filter((outer) => !holders.some((inner) => inner !== outer && outer.contains(inner)));
  return smallest.filter((element) => says(shown(element), words));
}

/**
 * Whether anyone could read the claim as true of the page.
 * @param {Claim} claim
 * @param {boolean} isWhole Whether the sentence gives the whole value, as "is" does and "shows" does not.
 * @returns {boolean}
 */
export function holds({ kind, value, label = "", row = "", of = "" }, isWhole) {
  const gives = (/** @type {Element} */ element) => (isWhole ? isSame : says)(shown(element), value);
  const rows = () =>
    tables().flatMap(({ head, rows }) =>
      rows.filter((one) => mayHold(one.row, row)).map(({ cells }) => ({ head, cells })),
    );
  switch (kind) {
    case "text":
    case "toast":
      return showing(value).length > 0;
    case "heading":
    case "button":
      return named(kind, true).some((element) => mayHold(element, value) && gives(element));
    case "value":
    case "field":
      return [...pairs(), ...fields()].some((one) => says(one.label, label) && gives(one.element));
    case "row":
      return rows().some(({ cells }) => cells.some(gives));
    case "cell":
      return rows().some(({ head, cells }) => cells.some((cell, at) => gives(cell) && says(caption(head[at]), label)));
    case "count":
      return tables().some(({ rows }) => String(rows.filter((one) => shown(one.row)).length) === value);
    case "absence":
      // Only a page that lacks the words altogether is taken to lack the thing.
      return !(of === "button" ? named(of, true) : all("*")).some((element) => mayHold(element, value));
    default:
      throw new Error(`there is no kind of claim "${kind}"`);
  }
}

/** Every claim that names one thing on the page. @param {string} [message] The selector of a message that it shows. */
export function survey(message) {
  const places = new Map(all("*").map((element, at) => [element, at]));
  const at = (/** @type {HTMLElement} */ element) => places.get(element) ?? -1;
  const once = (/** @type {string[]} */ texts, /** @type {string} */ words) =>
    texts.filter((text) => text.toLowerCase().includes(words.toLowerCase())).length === 1;
  const soleOf = (/** @type {string} */ kind) => {
    const rivals = named(kind, true).map(shown);
    const found = named(kind).map((element) => ({ kind, at: at(element), value: shown(element), element }));
    return found.filter(({ value }) => /\p{L}{2}/u.test(value) && once(rivals, value));
  };
  const buttons = soleOf("button");

  /** @type {Claim[]} */
  const claims = [];
  if (message) {
    const [element] = all(message);
    for (const button of buttons.filter((one) => !one.element.matches(":disabled"))) {
      claims.push({ kind: "toast", at: at(element), value: shown(element), label: button.value });
    }
    return claims;
  }
  for (const { element, ...claim } of [...buttons, ...soleOf("heading")]) claims.push(claim);
  for (const { at, value } of buttons) claims.push({ kind: "absence", of: "button", at, value });

  const everything = tidy(document.body.innerText).toLowerCase();
  for (const element of all("*:not(:has(*), input, textarea, option)")) {
    const value = shown(element);
    if (!/\p{L}{4}/u.test(value) || everything.split(value.toLowerCase()).length !== 2) continue;
    claims.push({ kind: "text", at: at(element), value }, { kind: "absence", of: "text", at: at(element), value });
  }

  const labelled = { value: pairs(), field: fields() };
  const labels = Object.values(labelled).flatMap((group) => group.map(({ label }) => label));
  for (const [kind, group] of Object.entries(labelled)) {
    const filled = group.filter(({ label, element }) => label && shown(element));
    for (const { label, element } of filled.filter(({ label }) => once(labels, label))) {
      const rows = filled.filter((other) => other.element !== element).map((other) => at(other.element));
      const isDropdown = element instanceof HTMLSelectElement;
      claims.push({ kind, at: at(element), value: shown(element), label, rows, isDropdown });
    }
  }

  const grids = tables();
  const everyRow = all("tr").map((row) => tidy(row.innerText));
  for (const { head, rows, hasOtherRows } of grids) {
    const headers = head.map(caption);
    const texts = rows.map(({ cells }) => cells.map((cell) => (cell.querySelector("button") ? "" : shown(cell))));
    const names = (/** @type {string} */ text) => /\p{L}{3}/u.test(text) && !text.endsWith(":") && once(everyRow, text);
    if (grids.length === 1 && rows.length > 1 && !hasOtherRows) {
      claims.push(...rows.map(({ row }) => ({ kind: "count", at: at(row), value: String(rows.length) })));
    }
    for (const [line, { row, cells }] of rows.entries()) {
      const key = texts[line].findIndex(names);
      if (key < 0) continue;
      claims.push({ kind: "absence", of: "row", at: at(row), value: texts[line][key] });
      const filled = cells.filter((_, column) => column !== key && texts[line][column]);
      for (const cell of filled) {
        const column = cells.indexOf(cell);
        const others = rows.filter((_, other) => other !== line && texts[other][column]);
        const claim = { at: at(cell), value: texts[line][column], row: texts[line][key] };
        const moves = { rows: others.map((other) => at(other.cells[column])) };
        if (once(texts[line], claim.value)) claims.push({ kind: "row", ...claim, ...moves });
        if (!headers[column] || !once(headers, headers[column])) continue;
        const columns = filled.filter((other) => other !== cell).map(at);
        claims.push({ kind: "cell", ...claim, ...moves, columns, label: headers[column] });
      }
    }
  }
  return claims;
}
