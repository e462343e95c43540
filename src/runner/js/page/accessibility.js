// Runs in the page. Roles and accessible names, as near to Playwright's as is needed to propose a locator;
// Playwright itself then confirms it.
/* exported roleOf, nameOf, labelOf, labellersOf, labelsOf, childrenOf, parentOf, squeeze */

/** @type {Record<string, string>} */
// prettier-ignore
const ROLE_OF_TAG = {
  article: "article", aside: "complementary", button: "button", details: "group", dialog: "dialog",
  fieldset: "group", figure: "figure", li: "listitem", main: "main", menu: "list", nav: "navigation", ol: "list",
  option: "option", output: "status", progress: "progressbar", search: "search", svg: "img", table: "table",
  td: "cell", textarea: "textbox", tr: "row", ul: "list",
};

/** @type {Record<string, string>} */
// prettier-ignore
const ROLE_OF_INPUT = {
  button: "button", checkbox: "checkbox", file: "button", hidden: "", image: "button", number: "spinbutton",
  radio: "radio", range: "slider", reset: "button", search: "searchbox", submit: "button",
};

// prettier-ignore
const NAMED_BY_CONTENT = [
  "button", "cell", "checkbox", "columnheader", "gridcell", "heading", "link", "menuitem", "menuitemcheckbox",
  "menuitemradio", "option", "radio", "rowheader", "switch", "tab", "tooltip", "treeitem",
];

/** @param {string | null | undefined} text */
function squeeze(text) {
  return (text ?? "")
    .replace(/[\u200b\u00ad]/g, "")
    .replace(/\s+/g, " ")
    .trim();
}

/**
 * The children as they are drawn, through open shadow roots and slots.
 * @param {Element} element
 * @returns {Node[]}
 */
function childrenOf(element) {
  const assigned = element instanceof HTMLSlotElement ? element.assignedNodes() : [];
  // A component that imitates slots has a `childNodes` of its own, which leaves out what it draws.
  const own = /** @type {NodeList} */ (Reflect.get(Node.prototype, "childNodes", element.shadowRoot ?? element));
  return assigned.length > 0 ? assigned : Array.from(own);
}

/**
 * @param {Element} element
 * @returns {Element | null}
 */
function parentOf(element) {
  return element.parentElement ?? /** @type {ShadowRoot} */ (element.parentNode)?.host ?? null;
}

/** @param {Element} element */
function roleOf(element) {
  const stated = element.getAttribute("role")?.trim().split(/\s+/)[0];
  if (stated) return ["none", "presentation", "generic"].includes(stated) ? "" : stated;
  const tag = element.localName;
  const isNamed = () => element.hasAttribute("aria-label") || element.hasAttribute("aria-labelledby");
  if (element instanceof HTMLInputElement) {
    return element.list ? "combobox" : (ROLE_OF_INPUT[element.type] ?? "textbox");
  }
  if (element instanceof HTMLSelectElement) return element.multiple || element.size > 1 ? "listbox" : "combobox";
  if (/^h[1-6]$/.test(tag)) return "heading";
  if (tag === "a") return element.hasAttribute("href") ? "link" : "";
  if (tag === "img") return element.getAttribute("alt") === "" ? "" : "img";
  if (tag === "form") return isNamed() ? "form" : "";
  if (tag === "section") return isNamed() ? "region" : "";
  if (tag === "th") {
    const scope = element.getAttribute("scope") ?? (element.parentElement?.querySelector("td") ? "row" : "col");
    return scope.startsWith("row") ? "rowheader" : "columnheader";
  }
  if (tag === "header" || tag === "footer") {
    if (element.closest("article, aside, main, nav, section")) return "";
    return tag === "header" ? "banner" : "contentinfo";
  }
  return ROLE_OF_TAG[tag] ?? "";
}

/**
 * @param {Element} element
 * @param {string} pseudo
 */
function generatedText(element, pseudo) {
  const { content, display, visibility } = getComputedStyle(element, pseudo);
  const quoted = display === "none" || visibility === "hidden" ? null : /"((?:[^"\\]|\\.)*)"$/.exec(content);
  const text = quoted && !content.endsWith('")') ? (quoted[1] ?? "").replace(/\\(.)/g, "$1") : "";
  return text && display !== "inline" ? ` ${text} ` : text;
}

/**
 * @param {Element} element
 * @param {Element | null} without A control inside its own label adds nothing to its name.
 * @returns {string}
 */
function contentOf(element, without) {
  const parts = childrenOf(element).map((child) => {
    if (child.nodeType === Node.TEXT_NODE) return child.textContent;
    if (!(child instanceof Element) || child === without || child.getAttribute("aria-hidden") === "true") return "";
    const { display, visibility } = getComputedStyle(child);
    if (display === "none" || (visibility !== "visible" && getComputedStyle(element).visibility === "visible"))
      return "";
    const text = statedName(child) || contentOf(child, without) || child.getAttribute("title") || "";
    return display === "inline" && child.localName !== "br" ? text : ` ${text} `;
  });
  return generatedText(element, "::before") + parts.join("") + generatedText(element, "::after");
}

/** @param {Element} element */
function statedName(element) {
  const drawn = element.localName === "svg" ? element.querySelector(":scope > title")?.textContent : "";
  return squeeze(element.getAttribute("aria-label") || element.getAttribute("alt") || drawn);
}

/** @param {Element} element */
function labellersOf(element) {
  const root = /** @type {Document} */ (element.getRootNode());
  const ids = element.getAttribute("aria-labelledby")?.split(/\s+/) ?? [];
  return ids.flatMap((id) => root.getElementById?.(id) ?? []);
}

/** @param {Element} element */
function labelsOf(element) {
  return Array.from(/** @type {HTMLInputElement} */ (element).labels ?? []);
}

/**
 * A label cannot reach into a shadow root, so it names the host of the one field there.
 * @param {Element} element
 * @returns {Element[]}
 */
function labelsOfHost(element) {
  const root = element.getRootNode();
  if (!(root instanceof ShadowRoot)) return [];
  const fields = root.querySelectorAll("input:not([type=hidden]), select, textarea");
  if (fields.length !== 1 || fields[0] !== element) return [];
  const { host } = root;
  const stated = /** @type {Document} */ (host.getRootNode()).querySelector(`label[for="${CSS.escape(host.id)}"]`);
  return [...labellersOf(host), (host.id && stated) || host.closest("label") || []].flat();
}

/**
 * The text of the element's label, without the element's own value.
 * @param {Element} element
 */
function labelOf(element) {
  const others = labellersOf(element).filter((other) => other !== element);
  // One inside the element is usually its value.
  const own = [...others.filter((other) => !element.contains(other)), ...labelsOf(element), ...others];
  const stated = squeeze(element.getAttribute("aria-label"));
  const [label] = own.length > 0 || stated ? own : labelsOfHost(element);
  const text = label ? squeeze(contentOf(label, element)) : stated;
  // A label around a whole dropdown also holds the choice that is drawn there.
  return stated && label?.contains(element) && text.includes(stated) ? stated : text;
}

/**
 * @param {Element} element
 * @param {string} role
 */
function nameOf(element, role) {
  const named = (/** @type {Element} */ other) => statedName(other) || contentOf(other, element);
  const name = squeeze(labellersOf(element).map(named).join(" ")) || statedName(element);
  if (name) return name;
  if (element instanceof HTMLInputElement && ["submit", "reset", "button"].includes(element.type)) {
    return squeeze(element.value) || { submit: "Submit", reset: "Reset" }[element.type] || squeeze(element.title);
  }
  const captioned = ["fieldset", "table", "figure"].includes(element.localName);
  const caption = captioned ? element.querySelector(":scope > :is(legend, caption, figcaption)") : null;
  return (
    squeeze((caption ? [caption] : labelsOf(element)).map(named).join(" ")) ||
    (NAMED_BY_CONTENT.includes(role) ? squeeze(contentOf(element, null)) : "") ||
    squeeze(element.getAttribute("title") || element.getAttribute("placeholder"))
  );
}
