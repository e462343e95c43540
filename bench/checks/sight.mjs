// What a person sees on a page. It shares nothing with the product, whose judge it is.
// Like claims.mjs and breaks.mjs it runs in the page, so it holds only exported functions.
/* global document, getComputedStyle, HTMLInputElement, HTMLSelectElement, HTMLTextAreaElement, NodeFilter, Text */

/** @param {string} selector @param {ParentNode} under */
export function all(selector, under = document.body) {
  return /** @type {HTMLElement[]} */ (Array.from(under.querySelectorAll(selector)));
}

/** @param {string | null | undefined} text */
export function tidy(text) {
  return (text ?? "").replace(/[\s\u200b]+/g, " ").trim();
}

/** @param {Node} node */
export function boxOf(node) {
  const range = document.createRange();
  range.selectNode(node);
  return Array.from(range.getClientRects()).find(({ width, height }) => width > 2 && height > 2);
}

/** Whether, once scrolled to, it is drawn with nothing opaque in front. @param {Text | Element} node */
export function isSeen(node) {
  const element = node instanceof Text ? node.parentElement : node;
  if (!element?.checkVisibility({ opacityProperty: true, visibilityProperty: true })) return false;
  element.scrollIntoView({ block: "center", inline: "nearest" });
  const box = boxOf(node);
  if (!box) return false;
  const stack = document.elementsFromPoint(box.x + box.width / 2, box.y + box.height / 2);
  const depth = stack.findIndex((hit) => element.contains(hit));
  const isOpaque = (/** @type {Element} */ hit) => getComputedStyle(hit).backgroundColor.startsWith("rgb(");
  return depth >= 0 && !stack.slice(0, depth).some(isOpaque);
}

/** @param {Element} element */
export function textNodes(element) {
  const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
  const nodes = [];
  while (walker.nextNode()) nodes.push(/** @type {Text} */ (walker.currentNode));
  return nodes;
}

/** Its text that is seen, less a control at its edge, such as a message's "close". @param {Element} element */
export function ownText(element) {
  const apart = all("a, button", element).filter((control) => getComputedStyle(control).float !== "none");
  const own = textNodes(element).filter((node) => !apart.some((control) => control.contains(node)));
  return own.filter((node) => !tidy(node.data) || isSeen(node));
}

/** The words that an element shows, or the value that a field does. @param {Element} element */
export function shown(element) {
  if (element instanceof HTMLSelectElement) return isSeen(element) ? tidy(element.selectedOptions[0]?.text) : "";
  if (element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement) {
    return isSeen(element) ? tidy(element.value) : "";
  }
  const nodes = ownText(element);
  return tidy(nodes.map(({ data }) => data).join(""));
}

/** @param {string} left @param {string} right */
export function isSame(left, right) {
  return left.toLowerCase() === right.toLowerCase();
}

/** The most generous reading: any case, amid other words, but not negated or as part of a word or a number. @param {string} text @param {string} words */
export function says(text, words) {
  const pattern = words.replace(/[.*+?^${}()|[\]\\]/g, "\\$&");
  return new RegExp(`(?<![\\p{L}\\p{N}]|\\bnot |-(?=\\d))${pattern}(?![\\p{L}\\p{N}])`, "iu").test(text);
}
