// Runs in the page. What the markup does not say: what lies in front, what the user has just done, and which part of
// a text is the name.
/* global squeeze, parentOf, labellersOf, labelsOf */
/* exported coreOf, controlledBy, situation */

const DIALOG = "dialog, [role=dialog], [role=alertdialog]";
const CAPTIONS = "label, dt, th, legend, summary, h1, h2, h3, h4, h5, h6";

/** @type {EventTarget | undefined} */
let edited;
let isSent = false;
/** What was drawn when the last click began. @type {WeakSet<Element> | undefined} */
let drawnBefore;

const isShown = (/** @type {Element} */ element) => element.checkVisibility({ visibilityProperty: true });

/** @param {Document | ShadowRoot} root @returns {Element[]} */
const allIn = (root) =>
  Array.from(root.querySelectorAll("*")).flatMap((one) => (one.shadowRoot ? [one, ...allIn(one.shadowRoot)] : one));

addEventListener("input", (event) => ([edited, isSent] = [event.composedPath()[0], false]), true);
addEventListener("submit", () => (isSent = true), true);
addEventListener("pointerdown", () => (drawnBefore = new WeakSet(allIn(document).filter(isShown))), true);

/**
 * The words of a name without what is set apart from them: a badge, an icon's ligature, a shortcut, a line of help.
 * @param {Element} element
 * @param {boolean} isControl
 */
function coreOf(element, isControl) {
  const holder = isControl ? (labellersOf(element)[0] ?? labelsOf(element)[0] ?? element) : element;
  if (!(isControl || holder.matches(CAPTIONS)) || !holder.firstElementChild) return "";
  const pieces = [];
  const texts = document.createTreeWalker(holder, NodeFilter.SHOW_TEXT);
  for (let node; (node = texts.nextNode()) && pieces.length < 20;) {
    const [owner, text] = [/** @type {Element} */ (node.parentElement), node.textContent ?? ""];
    if (!/\S/.test(text) || !isShown(owner) || owner.closest("select, textarea")) continue;
    const [style, range] = [getComputedStyle(owner), new Range()];
    range.selectNode(node);
    const isBoxed = style.display !== "inline" || style.backgroundColor !== "rgba(0, 0, 0, 0)";
    const isAside =
      /^[^,]*(icon|symbols)/i.test(style.fontFamily) ||
      owner.getBoundingClientRect().width <= 1 ||
      owner.localName === "kbd" ||
      (owner !== holder && isBoxed && /^\W*\d[\d.,]*k?\W*$/.test(text));
    pieces.push({ text, isAside, size: parseFloat(style.fontSize), box: range.getBoundingClientRect(), owner });
  }
  const spoken = pieces.filter(({ isAside }) => !isAside);
  const largest = Math.max(...spoken.filter(({ text }) => /\p{L}/u.test(text)).map(({ size }) => size));
  const lead = spoken.find(({ size, text }) => size === largest && /\p{L}/u.test(text));
  const kept = spoken.filter(
    ({ size, box, owner }) =>
      lead &&
      size > largest - 0.6 &&
      // A name that only wraps goes on.
      (box.top < lead.box.bottom - 2 || (blockOf(owner) === blockOf(lead.owner) && !holder.querySelector("br"))),
  );
  return kept.length < pieces.length ? squeeze(kept.map(({ text }) => text).join(" ")).slice(0, 200) : "";
}

/** @param {Element} element @returns {Element} */
function blockOf(element) {
  const above = parentOf(element);
  return above && getComputedStyle(element).display.startsWith("inline") ? blockOf(above) : element;
}

/**
 * The ids of what a control says that it shows.
 * @param {Element} element
 */
function controlledBy(element) {
  const naming = Array.from(element.attributes).filter(({ name }) => /^(aria-(controls|owns)|.*target)$/.test(name));
  return naming.filter(({ name }) => name !== "target").flatMap(({ value }) => value.replace(/#/g, "").split(" "));
}

/** @param {Element} element */
function fillsWindow(element) {
  const { width, height } = element.getBoundingClientRect();
  return width >= innerWidth - 20 && height >= innerHeight - 20;
}

/** A tinted sheet over the whole window. @param {Element} element */
function isBackdrop(element) {
  if (element.matches("html, body") || !fillsWindow(element)) return false;
  const { backgroundColor, opacity, position } = getComputedStyle(element);
  const alpha = /^rgba.* ([\d.]+)\)$|\/ ([\d.]+)\)$/.exec(backgroundColor);
  const paint = Number(alpha?.[1] ?? alpha?.[2] ?? 1) * Number(opacity);
  return ["fixed", "absolute"].includes(position) && paint > 0.02 && paint < 0.98;
}

/** The box that stands on a backdrop, and so acts as a dialog whatever its role. */
function panelInFront() {
  const backdrop = document.elementsFromPoint(innerWidth / 2, innerHeight / 2).find(isBackdrop);
  if (!backdrop) return undefined;
  const stacks = [0.02, 0.3, 0.5, 0.7, 0.97].flatMap((x) =>
    [0.03, 0.12, 0.25, 0.5, 0.95].map((y) => document.elementsFromPoint(x * innerWidth, y * innerHeight)),
  );
  const above = stacks.flatMap((stack) => stack.slice(0, Math.max(0, stack.indexOf(backdrop))));
  const areaOf = (/** @type {Element} */ box) => box.clientWidth * box.clientHeight;
  const boxes = [...new Set(above)].filter((box) => !fillsWindow(box) && box.querySelector("a, button, input"));
  const panel = boxes.reverse().sort((one, other) => areaOf(other) - areaOf(one))[0];
  return panel && (panel.closest(DIALOG) ?? Array.from(panel.querySelectorAll(DIALOG)).find(isShown) ?? panel);
}

/** Returns what the listing adds for each element. */
function situation() {
  const isStated = Array.from(document.querySelectorAll(":modal, [aria-modal=true]")).some(isShown);
  const panel = isStated ? undefined : panelInFront();
  const isOnTop = (/** @type {Element} */ element) => {
    const { x, y, width, height } = element.getBoundingClientRect();
    return !fillsWindow(element) && element.contains(document.elementFromPoint(x + width / 2, y + height / 2));
  };
  return (/** @type {Element} */ element, /** @type {boolean} */ isHidden) => ({
    ...(element === panel && { modal: true }),
    edited: element === edited,
    unsent: element === edited && !isSent,
    fresh: !isHidden && drawnBefore?.has(element) === false,
    onTop: !isHidden && (isStated || panel !== undefined) && isOnTop(element),
  });
}
