// Runs in the page. Lists what came and went since a mark, apart from the control that was used and from what
// the page changes by itself. `page/effect/notes.rs` describes the fields.
/* global causeNow, childrenOf, labelOf, squeeze */

const MOST_CHANGES = 1000;
const ROWS = "tr, li, [role=row], [role=listitem]";
const USABLE = "a, button, input, select, textarea, summary, label, [role], [contenteditable], [onclick]";
const PASSING = "script, style, noscript, option, [role=tooltip], [role=progressbar], [role=timer], time";
const NOTICES = "output, [role=status], [role=alert], [aria-live]";
const TICKED = "input:checked, [aria-checked=true], [aria-pressed=true], [aria-selected=true]";

/** @typedef {{ element: Element, name: string }} Row It is known by its first text. */
/** @typedef {{ node: Node, holder: Element, text: string, value: string, row: Row | null }} Shown */

/** What a clock, a poll or a fading toast has written. @type {WeakSet<Node>} */
const restless = new WeakSet();
new MutationObserver((records) => {
  const { byInput, delay, repeats } = causeNow();
  if (!repeats && delay <= (byInput ? 1000 : 10)) return;
  for (const { target, type, addedNodes, removedNodes } of records) {
    for (const node of type === "childList" ? [...addedNodes, ...removedNodes] : [target]) {
      if (!byInput || repeats || !node.isConnected) restless.add(node);
    }
  }
}).observe(document, { childList: true, characterData: true, subtree: true });

/** @type {Set<Element>} */
const used = new Set();
for (const type of ["pointerdown", "keydown", "input"]) {
  const note = (/** @type {Event} */ event) => {
    const [target] = event.composedPath();
    const control = target instanceof Element ? target.closest(USABLE) : null;
    // A box that holds other controls is a place, and what it shows is no caption.
    if (control && !control.querySelector("a, button")) used.add(control);
  };
  addEventListener(type, note, true);
}

function survey() {
  /** @type {Shown[]} */
  const shown = [];
  /** @type {Set<Element>} */
  const drawn = new Set();
  /** @type {(holder: Element, outer: Row | null) => void} */
  const visit = (holder, outer) => {
    if (holder.matches(PASSING)) return;
    if (!holder.checkVisibility({ visibilityProperty: true }) && getComputedStyle(holder).display !== "contents")
      return;
    drawn.add(holder);
    const row = holder.matches(ROWS) ? { element: holder, name: "" } : outer;
    const add = (/** @type {Node} */ node, /** @type {string} */ text, value = "") =>
      shown.push({ node, holder, text, value, row });
    const { value } = /** @type {HTMLInputElement} */ (holder);
    if (holder.matches(TICKED)) add(holder, `[x] ${row ? "" : labelOf(holder)}`);
    else if (holder.matches("select, textarea, input:not([type=checkbox], [type=radio], [type=submit])") && value) {
      add(holder, `[=] ${holder.getAttribute("name") ?? labelOf(holder)}`, value);
    }
    for (const child of childrenOf(holder)) {
      if (child instanceof Element) visit(child, row);
      const text = child.nodeType === Node.TEXT_NODE ? squeeze(child.textContent).slice(0, 200) : "";
      if (text) add(child, text);
      if (text && row) row.name ||= text;
    }
  };
  if (document.body) visit(document.body, null);
  return { shown, drawn };
}

/** @type {(node: Node | null) => boolean} */
const isRestless = (node) => node !== null && (restless.has(node) || isRestless(node.parentNode));

/** What `these` have and `those` lack. @type {(these: Shown[], those: Shown[]) => (Shown & { isOfRow: boolean })[]} */
function beyond(these, those) {
  const keyOf = (/** @type {Shown} */ { row, text, value }) => `${row?.name}\n${text}\n${value}`;
  const isOwn = (/** @type {Shown} */ { holder }) => [...used].some((control) => control.contains(holder));
  const [rows, left] = [new Set(those.map(({ row }) => row?.name)), new Map()];
  for (const key of those.filter((one) => !isOwn(one)).map(keyOf)) left.set(key, (left.get(key) ?? 0) + 1);
  const isMatched = (/** @type {string} */ key) => left.get(key) > 0 && Boolean(left.set(key, left.get(key) - 1));
  const extra = these.filter((one) => !isOwn(one) && !isMatched(keyOf(one)) && !isRestless(one.node));
  return extra.map((one) => ({ ...one, isOfRow: one.row !== null && !rows.has(one.row.name) }));
}

/** @type {ReturnType<typeof survey> | null} */
let marked = null;

function changesSinceMark() {
  const [before, { shown, drawn }] = [marked ?? { shown: [], drawn: new Set() }, survey()];
  // The items of a menu that opens or closes are its words, and those of a list that stays are data.
  const isRecord = (/** @type {Row | null} */ row, /** @type {Set<Element>} */ lists) =>
    row?.element.localName !== "li" || lists.has(row.element.parentElement ?? row.element) || !row.element.isConnected;
  /** @type {(came: boolean, one: ReturnType<typeof beyond>[number]) => object} */
  const change = (came, { holder, text, row, isOfRow }) => ({
    came,
    text: text.replace(/\p{Surrogate}/gu, ""),
    place: `${holder.parentElement?.localName ?? ""} ${holder.localName}`,
    isOfRow: isOfRow && isRecord(row, came ? before.drawn : drawn),
  });
  // A notice goes in its own time.
  const gone = beyond(before.shown, shown).filter(({ holder }) => !holder.closest(NOTICES));
  const changes = [
    ...beyond(shown, before.shown).map((one) => change(true, one)),
    ...gone.map((one) => change(false, one)),
  ];
  return { isNew: !marked, changes: changes.slice(0, MOST_CHANGES) };
}

/** @type {any} */ (window)[Symbol.for("artk.changes")] = {
  mark: () => void (used.clear(), (marked = survey())),
  list: changesSinceMark,
};
