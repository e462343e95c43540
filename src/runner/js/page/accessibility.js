// Runs in the page. Roles and accessible names, from which a locator is proposed; Playwright itself then confirms it.
// `__test__/accessibility.test.mjs` holds them to Playwright's.
/* exported roleOf, locatorRoleOf, nameOf, labelOf, labellersOf, labelsOf, childrenOf, parentOf, squeeze */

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

/** Inside an element that is named by its content, these add theirs. */
const PASSES_CONTENT_ON = ["", "contentinfo", "list", "listitem", "region", "row", "rowgroup", "table"];

/** They stand for stretches of text, which nobody looks for by role. */
const ROLE_OF_TEXT =
  /^(caption|code|definition|deletion|emphasis|insertion|mark|paragraph|strong|su(b|per)script|term|time)$/;

// prettier-ignore
const ARIA_ROLES = new Set([
  ...Object.values(ROLE_OF_TAG), ...NAMED_BY_CONTENT, ...PASSES_CONTENT_ON.slice(1), "alert", "alertdialog",
  "application", "banner", "blockquote", "combobox", "directory", "document", "feed", "form", "generic", "grid",
  "listbox", "log", "marquee", "math", "menu", "menubar", "meter", "none", "note", "presentation", "radiogroup",
  "scrollbar", "searchbox", "separator", "slider", "spinbutton", "tablist", "tabpanel", "timer", "toolbar", "tree",
  "treegrid",
]);

/** An element that matches cannot be talked out of its role. */
const KEEPS_ROLE = `[tabindex], :is(a[href], button, details, input, select, textarea):not(:disabled), [aria-controls],
  [aria-current], [aria-describedby], [aria-live], [aria-owns], :not([role=presentation]):is([aria-label], [aria-labelledby])`;

const SECTIONS = `:is(article, aside, main, nav, section):not([role]), [role=article], [role=complementary], [role=main],
  [role=navigation], [role=region]`;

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

/** @type {(element: Element | null, selector: string) => Element | null} */
function closestAcrossRoots(element, selector) {
  const host = /** @type {ShadowRoot | undefined} */ (element?.getRootNode())?.host;
  return element?.closest(selector) ?? (host instanceof Element ? closestAcrossRoots(host, selector) : null);
}

/**
 * The first word of the `role` attribute that is a role.
 * @param {Element | null} element
 */
function statedRoleOf(element) {
  const words = element?.getAttribute("role")?.toLowerCase().split(/\s+/);
  const role = words?.find((word) => ARIA_ROLES.has(word) || ROLE_OF_TEXT.test(word));
  if (role !== "none" && role !== "presentation") return role;
  return element?.matches(KEEPS_ROLE) ? undefined : "none";
}

/**
 * What the element is to a person.
 * @param {Element} element
 */
function roleOf(element) {
  const stated = statedRoleOf(element);
  if (stated) return stated === "none" || stated === "generic" ? "" : stated;
  const tag = element.localName;
  const isNamed = () => element.hasAttribute("aria-label") || element.hasAttribute("aria-labelledby");
  if (element instanceof HTMLInputElement) {
    const suggests = element.list && /^(email|search|tel|text|url)$/.test(element.type);
    return suggests ? "combobox" : (ROLE_OF_INPUT[element.type] ?? "textbox");
  }
  if (element instanceof HTMLSelectElement) return element.multiple || element.size > 1 ? "listbox" : "combobox";
  if (/^h[1-6]$/.test(tag)) return "heading";
  if (tag === "a") return element.hasAttribute("href") ? "link" : "";
  if (tag === "img") return element.matches(`[alt=""]:not([title]:not([title=""]), ${KEEPS_ROLE})`) ? "" : "img";
  if (tag === "form") return isNamed() ? "form" : "";
  if (tag === "section") return isNamed() ? "region" : "";
  if (tag === "th") return scopedRoleOf(element) ?? (isInRowOfHeaders(element) ? "columnheader" : "rowheader");
  if (tag === "header" || tag === "footer") {
    if (closestAcrossRoots(element, SECTIONS)) return "";
    return tag === "header" ? "banner" : "contentinfo";
  }
  return Object.hasOwn(ROLE_OF_TAG, tag) ? ROLE_OF_TAG[tag] : "";
}

/** @param {Element} header */
function scopedRoleOf(header) {
  const scope = /^(col|row)(group)?$/.exec(header.getAttribute("scope") ?? "")?.[1];
  return scope && (scope === "row" ? "rowheader" : "columnheader");
}

/**
 * A table's first row may have a plain cell in its corner, or one for a checkbox.
 * @param {Element} header
 */
function isInRowOfHeaders({ parentElement: row }) {
  const count = (/** @type {string} */ tag) => row?.querySelectorAll(`:scope > ${tag}`).length ?? 0;
  if (!row || row.matches("thead > tr") || count("td") === 0) return true;
  return count("th") > count("td") && row.closest("table")?.querySelector("tr") === row;
}

/**
 * The role that `getByRole` knows the element by, which in tables and lists is not always its `role`.
 * @param {Element} element
 * @param {string} role
 */
function locatorRoleOf(element, role) {
  if (!/^(li|t[dhr])$/.test(element.localName) || statedRoleOf(element)) return role;
  // The parts of a list or a table that is only there for the layout are so too.
  const wholes = element.localName === "li" ? "ol, ul" : "tr, thead, tbody, tfoot, table";
  for (let above = parentOf(element); above?.matches(wholes); above = parentOf(above)) {
    if (statedRoleOf(above) === "none") return "";
    if (above.matches("ol, ul, table")) break;
  }
  const table = /** @type {HTMLTableElement | null} */ (closestAcrossRoots(element, "table"));
  if (element.localName === "td") return /grid$/.test(statedRoleOf(table) ?? "") ? "gridcell" : "cell";
  if (element.localName !== "th" || scopedRoleOf(element)) return role;
  const beside = [element.previousElementSibling, element.nextElementSibling].filter((cell) => cell !== null);
  if (beside.length === 0 && table?.rows.length === 1) return "";
  const hasData = beside.some(
    (cell) => cell.localName === "td" && (cell.firstElementChild || cell.textContent?.trim()),
  );
  return hasData ? "rowheader" : "columnheader";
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
 * @typedef {object} Naming How the name computation came to an element.
 * @property {"self" | "content" | "label" | "reference"} via
 * @property {Set<Element>} seen Each element counts once, so a control adds nothing to its own label.
 * @property {boolean} [hiddenToo] Within a label that is itself hidden.
 * @property {boolean} [withoutFields]
 */

/** @type {(element: Element, naming: Naming) => string} */
function contentOf(element, naming) {
  const parts = [...childrenOf(element), ...referencedBy(element, "aria-owns")].map((child) => {
    if (child.nodeType === Node.TEXT_NODE) return child.textContent;
    if (!(child instanceof Element) || child.matches("script, style, template, noscript")) return "";
    const { display, visibility } = getComputedStyle(child);
    // What is hidden only along with its parent may show with it, and needs its name by then.
    const isLeftOut =
      display === "none" ||
      child.getAttribute("aria-hidden") === "true" ||
      (visibility !== "visible" && getComputedStyle(element).visibility === "visible");
    const text = isLeftOut && !naming.hiddenToo ? "" : textAlternativeOf(child, naming);
    return display === "inline" && child.localName !== "br" ? text : ` ${text} `;
  });
  return generatedText(element, "::before") + parts.join("") + generatedText(element, "::after");
}

/**
 * The W3C's name computation, as Playwright has it.
 * @type {(element: Element, naming: Naming) => string}
 */
function textAlternativeOf(element, naming) {
  const { via, seen, withoutFields } = naming;
  if (seen.has(element) || (withoutFields && element.matches("input, select, textarea"))) return "";
  const labellers = labellersOf(element);
  const referenced = via === "reference" ? "" : textOfLabels(element, labellers, { ...naming, via: "reference" });
  if (squeeze(referenced)) return referenced;
  seen.add(element);
  const role = roleOf(element);
  const isEmbedded = via !== "self" && !withoutFields && !labellers.includes(element);
  const stated =
    (isEmbedded ? embeddedValueOf(element, role, naming) : undefined) ??
    (squeeze(element.getAttribute("aria-label")) || undefined) ??
    (statedRoleOf(element) === "none" ? undefined : nativeNameOf(element, labellers.length > 0, naming));
  if (stated !== undefined) return stated;
  const isRead =
    NAMED_BY_CONTENT.includes(role) ||
    (via === "content" ? PASSES_CONTENT_ON.includes(role) || ROLE_OF_TEXT.test(role) : via !== "self");
  const content = isRead ? contentOf(element, via === "self" ? { ...naming, via: "content" } : naming) : "";
  return (via === "self" ? content.trim() : content) || (element.getAttribute("title") ?? "");
}

/** @type {(element: Element, labels: Element[], naming: Naming) => string} */
function textOfLabels(element, labels, naming) {
  const isOutOfSight = (/** @type {Element} */ one) =>
    !one.checkVisibility({ visibilityProperty: true }) || one.closest("[aria-hidden=true]") !== null;
  const hiddenToo = (/** @type {Element} */ label) => isOutOfSight(label) && !isOutOfSight(element);
  return labels.map((label) => textAlternativeOf(label, { ...naming, hiddenToo: hiddenToo(label) })).join(" ");
}

/**
 * A control inside another's name stands there by its value. A password's is never read.
 * @type {(element: Element, role: string, naming: Naming) => string | undefined}
 */
function embeddedValueOf(element, role, naming) {
  const { value, type } = /** @type {HTMLInputElement} */ (element);
  const typed = element.matches("input, textarea") ? (type === "password" ? "" : value) : undefined;
  if (role === "textbox" || role === "searchbox") return typed ?? element.textContent ?? "";
  if (element instanceof HTMLSelectElement) return Array.from(element.selectedOptions, ({ label }) => label).join(" ");
  if (role === "combobox" || role === "listbox") {
    const lists = [element, ...referencedBy(element, "aria-owns")];
    const chosen = lists.flatMap((list) => Array.from(list.querySelectorAll("[role=option][aria-selected=true]")));
    return chosen.map((option) => textAlternativeOf(option, naming)).join(" ") || (typed ?? "");
  }
  if (!/^(meter|progressbar|scrollbar|slider|spinbutton)$/.test(role)) return role === "menu" ? "" : undefined;
  const stating = ["aria-valuetext", "aria-valuenow", "value"].find((name) => element.hasAttribute(name));
  return element.getAttribute(stating ?? "value") ?? "";
}

/**
 * The name that HTML itself gives, which even if empty is the last word.
 * @type {(element: Element, hasLabellers: boolean, naming: Naming) => string | undefined}
 */
function nativeNameOf(element, hasLabellers, naming) {
  const attribute = (/** @type {string} */ name) => squeeze(element.getAttribute(name));
  const tag = element.localName;
  const type = element instanceof HTMLInputElement ? element.type : "";
  if (["button", "submit", "reset"].includes(type)) {
    return attribute("value") || { submit: "Submit", reset: "Reset" }[type] || attribute("title");
  }
  const captions = element.matches("fieldset, table, figure, svg")
    ? element.querySelectorAll(":scope > :is(legend, caption, figcaption, title)")
    : [];
  if (tag === "svg" && captions[0]) return captions[0].textContent ?? "";
  const labels = hasLabellers ? [] : captions[0] ? [captions[0]] : labelsOf(element);
  if (labels.length > 0) return textOfLabels(element, labels, { ...naming, via: "label" });
  // The browser's own words would make a file field seem named, and it goes by the text beside it.
  if (type === "file") return naming.via === "self" ? "" : "Choose File";
  if (type === "image") return attribute("alt") || attribute("title") || "Submit";
  if (tag === "img") return attribute("alt") || attribute("title");
  if (tag === "option") return attribute("label") || undefined;
  const hasPlaceholder = tag === "textarea" || /^(email|number|password|search|tel|text|url)$/.test(type);
  if (hasLabellers || !element.matches("input, select, textarea, fieldset, figure, output")) return undefined;
  return attribute("title") || (hasPlaceholder ? attribute("placeholder") : "");
}

/** @type {(element: Element, attribute: string) => Element[]} */
function referencedBy(element, attribute) {
  const ids = element.getAttribute(attribute)?.split(/\s+/) ?? [];
  return ids.flatMap((id) => /** @type {Document} */ (element.getRootNode()).getElementById?.(id) ?? []);
}

/** @param {Element} element */
function labellersOf(element) {
  return referencedBy(element, "aria-labelledby");
}

/** By root and by control, for as long as the script at hand runs. @type {Map<Node, Map<Element | null, Element[]>>} */
const knownLabels = new Map();

/**
 * `element.labels` searches the whole document, for each control anew.
 * @param {Element} element
 */
function labelsOf(element) {
  if (!("labels" in element)) return [];
  const root = /** @type {Document} */ (element.getRootNode());
  let byControl = knownLabels.get(root);
  if (!byControl) {
    knownLabels.set(root, (byControl = new Map()));
    void Promise.resolve().then(() => knownLabels.clear());
    for (const label of root.querySelectorAll("label")) {
      byControl.set(label.control, [...(byControl.get(label.control) ?? []), label]);
    }
  }
  return byControl.get(element) ?? [];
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
 * The text of the element's label, without the element's own value or that of any field in it.
 * @param {Element} element
 */
function labelOf(element) {
  const others = labellersOf(element).filter((other) => other !== element);
  // One inside the element is usually its value.
  const own = [...others.filter((other) => !element.contains(other)), ...labelsOf(element), ...others];
  const stated = squeeze(element.getAttribute("aria-label"));
  const [label] = own.length > 0 || stated ? own : labelsOfHost(element);
  /** @type {Naming} */
  const naming = { via: "reference", seen: new Set([element]), withoutFields: true };
  const text = label ? squeeze(contentOf(label, naming)) : stated;
  // A label around a whole dropdown also holds the choice that is drawn there.
  return stated && label?.contains(element) && text.includes(stated) ? stated : text;
}

/** @param {Element} element */
function nameOf(element) {
  return squeeze(textAlternativeOf(element, { via: "self", seen: new Set() }));
}
