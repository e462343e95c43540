// Runs in the page. Lists its elements in the order of the document; `page/listing.rs` describes the fields.
/* global roleOf, locatorRoleOf, nameOf, labelOf, childrenOf, parentOf, squeeze, coreOf, controlledBy, situation */

const MOST_ELEMENTS = 250_000;
const LONGEST_TEXT = 400;
const UNLISTED = ["head", "script", "style", "template", "noscript", "br", "datalist"];
const UNTYPED = ["button", "checkbox", "file", "hidden", "image", "radio", "reset", "submit"];

const TOOLTIPS = ["data-tooltip", "data-bs-original-title", "data-original-title", "data-tippy-content"];
const WORKABLE =
  "[role=combobox], [aria-haspopup], [contenteditable], input, textarea, iframe, [tabindex]:has(> select)";

/** @typedef {Record<string, any>} Listed */

/** @type {WeakMap<Element, string>} */
const placeholders = new WeakMap();

/**
 * A page cannot be asked for its listeners, so those of its fields are noted as they are added.
 * @type {WeakMap<Element, [string, unknown][]>}
 */
const listeners = new WeakMap();
/** @type {EventTarget["addEventListener"]} */
HTMLInputElement.prototype.addEventListener = /** @this {Element} */ function (type, listener, options) {
  listeners.set(this, [...(listeners.get(this) ?? []), [type, listener]]);
  EventTarget.prototype.addEventListener.call(this, type, listener, options);
};

/**
 * One that waits for Enter or Escape has no use for the other keys.
 * @param {HTMLInputElement} input
 */
function needsKeys(input) {
  const { onkeydown, onkeypress, onkeyup, oninput } = input;
  const inline = Object.entries({ keydown: onkeydown, keypress: onkeypress, keyup: onkeyup, input: oninput });
  const all = [...inline, ...(listeners.get(input) ?? [])].filter(([, listener]) => listener);
  return (
    ["text", "search", "email", "tel", "url", "password", "number"].includes(input.type) &&
    all.some(([type, listener]) => type.startsWith("key") && !/enter|esc|\b(13|27)\b/i.test(String(listener))) &&
    !all.some(([type]) => type === "input")
  );
}

/**
 * What only a control has.
 * @param {Element} element
 * @param {Listed} listed
 * @param {CSSStyleDeclaration} style
 */
function describeControl(element, listed, style) {
  const input = /** @type {HTMLInputElement} */ (element);
  const form = input.form instanceof HTMLFormElement ? input.form : null;
  listed.label = labelOf(element);
  listed.placeholder = squeeze(element.getAttribute("placeholder") ?? element.getAttribute("aria-placeholder"));
  // An editor may drop its placeholder once it holds something, or put that in its place.
  if (listed.editable && !placeholders.has(element)) placeholders.set(element, listed.placeholder);
  if (["", squeeze(element.textContent)].includes(listed.placeholder))
    listed.placeholder = placeholders.get(element) || listed.placeholder;
  listed.field = element.getAttribute("name");
  listed.kind = element.matches("input, button") ? input.type : "";
  listed.form = form ? `${form.getAttribute("id") ?? ""} ${form.getAttribute("action") ?? ""}`.trim() : "";
  listed.disabled = element.matches(":disabled, [aria-disabled=true]");
  listed.hasPopup = element.matches("[aria-haspopup]:not([aria-haspopup=false]), [aria-expanded]");
  // The box around a button may say so in its place.
  listed.hasPopup ||= element.matches(":not([role])[aria-haspopup] > button");
  listed.hasMenu = element.matches("[aria-haspopup=true], [aria-haspopup=menu]");
  if (element.hasAttribute("aria-expanded")) listed.expanded = element.getAttribute("aria-expanded");
  listed.controls = controlledBy(element);
  if (listed.controls.length === 0) delete listed.controls;
  if (listed.kind === "submit") listed.sends = `${input.value} ${element.getAttribute("formaction") ?? ""}`.trim();
  listed.keyed = needsKeys(input);
  listed.pressable = element.hasAttribute("aria-pressed");
  listed.colours = [style.backgroundColor, style.color];
  listed.editable ||=
    element.localName === "textarea" || (element.localName === "input" && !UNTYPED.includes(input.type));
  if ((listed.role === "combobox" || listed.hasPopup) && input.readOnly) listed.editable = false;
  if (listed.editable && input.type !== "password") listed.value = String(input.value ?? "");
  if (listed.kind === "radio" && listed.field) listed.field = `${listed.field}=${input.value}`;
  if (element instanceof HTMLSelectElement) {
    listed.options = Array.from(element.options, (option) => squeeze(option.label)).slice(0, 500);
    listed.value = Array.from(element.selectedOptions, (option) => squeeze(option.label)).join(", ");
  }
  if (listed.kind === "checkbox" || listed.kind === "radio")
    listed.covered = listed.hidden || isCovered(element, style);
  if (element.matches("select, textarea")) listed.covered = hasStandIn(element);
}

/**
 * Whether a script has hidden the field, and drawn a dropdown or an editor of its own beside or around it.
 * A test finds it by the same rule, in `widget/parts/dom.ts`; `__test__/stand-in.test.mjs` holds both to the same cases.
 * @param {Element} element
 */
function hasStandIn(element) {
  const isDrawn = (/** @type {Element} */ box) =>
    box.getBoundingClientRect().width > 2 && box.checkVisibility({ visibilityProperty: true });
  const standsIn = (/** @type {Element | null} */ box) =>
    box !== null &&
    isDrawn(box) &&
    !box.matches("label, input, textarea") &&
    (box.matches(WORKABLE) || box.querySelector(WORKABLE) !== null) &&
    // With a label or a name of its own, it is another field.
    !Array.from(box.querySelectorAll("label, [name]")).some(isDrawn);
  const above = element.parentElement;
  const isPressed = above && (/pointer|text/.test(getComputedStyle(above).cursor) || above.matches("[tabindex]"));
  const around = element.closest("[role=combobox], [role=listbox]") ?? (isPressed ? above : null);
  const isHidden = !isDrawn(element) || element.hasAttribute("hidden");
  return isHidden && [element.nextElementSibling, element.previousElementSibling, around].some(standsIn);
}

/**
 * A selector for the attribute that names a tooltip or an icon, where Playwright has no locator for it.
 * @param {Element} element
 */
function signOf(element) {
  const stating = (/** @type {Element} */ holder, /** @type {string} */ name) =>
    `[${name}=${JSON.stringify(holder.getAttribute(name))}]`;
  const names = [...TOOLTIPS, "data-icon", ...(element.localName.endsWith("-icon") ? ["name", "icon"] : [])];
  const name = names.find((attribute) => element.getAttribute(attribute));
  const symbol = element.localName === "svg" ? element.querySelector("use[href^='#']") : null;
  return name ? stating(element, name) : symbol && `:has(${stating(symbol, "href")})`;
}

/**
 * Whether a click at the element's middle would miss it, as with a checkbox that its label draws.
 * @param {Element} element
 * @param {CSSStyleDeclaration} style
 */
function isCovered(element, style) {
  const { x, y, width, height } = element.getBoundingClientRect();
  if (width <= 2 || height <= 2 || x + width < 0 || style.pointerEvents === "none") return true;
  const top = /** @type {Document} */ (element.getRootNode()).elementFromPoint(x + width / 2, y + height / 2);
  return top ? top !== element : style.opacity === "0";
}

/**
 * @param {Element} element
 * @param {CSSStyleDeclaration} style
 * @param {Listed | undefined} parent
 * @param {string} testIdAttribute
 * @returns {Listed}
 */
function describe(element, style, parent, testIdAttribute) {
  const role = roleOf(element);
  const box = element.getBoundingClientRect();
  const above = parentOf(element);
  const boxless = style.display === "contents" || element.matches("option, optgroup");
  const undrawn = parent?.undrawn || (!boxless && !element.checkVisibility());
  // A section may be folded by giving it no height.
  const isShut = !boxless && style.overflow !== "visible" && (box.height === 0 || box.width === 0);
  const shutIn = parent?.shutIn && !["fixed", "absolute"].includes(style.position);
  /** @type {Listed} */
  const listed = {
    tag: element.localName,
    role,
    id: element.getAttribute("id"),
    classes: Array.from(element.classList).slice(0, 12),
    testId: testIdAttribute
      .split(",")
      .map((name) => element.getAttribute(name))
      .find(Boolean),
    href: element.getAttribute(element.localName === "iframe" ? "src" : "href"),
    title: squeeze(["title", ...TOOLTIPS].map((name) => element.getAttribute(name)).find(Boolean)),
    sign: signOf(element),
    alt: squeeze(element.getAttribute("alt")),
    undrawn,
    shutIn: shutIn || (isShut && element !== document.body),
    hidden: undrawn || shutIn || style.visibility !== "visible" || (!boxless && (box.width === 0 || box.height === 0)),
    inert: parent?.inert || element.getAttribute("aria-hidden") === "true" || element.hasAttribute("inert"),
    clickable: element.hasAttribute("onclick") || (style.cursor === "pointer" && !parent?.pointer),
    pointer: style.cursor === "pointer",
    editable:
      /** @type {HTMLElement} */ (element).isContentEditable &&
      !(/** @type {HTMLElement} */ (above)?.isContentEditable),
    prominent: Number(style.fontWeight) >= 600 || parseFloat(style.fontSize) >= 18,
    floating: style.position === "fixed",
    modal: element.matches(":modal, [aria-modal=true]"),
    rect: [box.x + scrollX, box.y + scrollY, box.width, box.height].map(Math.round),
  };
  const locatorRole = locatorRoleOf(element, role);
  if (locatorRole !== role) listed.locatorRole = locatorRole || "none";
  const level = element.getAttribute("aria-level") ?? element.localName[1] ?? "";
  if (role === "heading" && /^\d\d?$/.test(level)) listed.level = Number(level);
  listed.current = element.matches("[aria-current]:not([aria-current=false])");
  const rowIndex = role === "row" && style.position === "absolute" ? element.getAttribute("aria-rowindex") : null;
  if (/^\d{1,9}$/.test(rowIndex ?? "")) listed.rowIndex = Number(rowIndex);
  const isControl =
    listed.editable || listed.clickable || element.matches("a, button, input, select, textarea, [role]");
  const isCell = ["cell", "gridcell", "row", "listitem", "list"].includes(role) && !element.hasAttribute("aria-label");
  if (isControl || (role && !isCell) || element.matches("iframe, [aria-label]")) {
    listed.name = isCell ? "" : nameOf(element).slice(0, LONGEST_TEXT);
  }
  if (isControl) describeControl(element, listed, style);
  if (!listed.hidden) listed.core = coreOf(element, isControl && !isCell);
  if (listed.covered && element.localName === "select") listed.inert = parent?.inert;
  if (element.localName === "iframe") listed.field = element.getAttribute("name");
  return listed;
}

/**
 * Leaves out what is empty, though not from a list, where it would leave a hole. Half an emoji is no valid JSON.
 * @this {unknown}
 * @param {string} key
 * @param {any} value
 */
function brief(key, value) {
  const isEmpty = value === false || value === "" || value === null || ["pointer", "undrawn", "shutIn"].includes(key);
  if (isEmpty && !Array.isArray(this)) return undefined;
  return typeof value === "string" ? value.replace(/\p{Surrogate}/gu, "") : value;
}

/** A part of a page would pass for the whole. @param {number} count */
function checkCount(count) {
  if (count > MOST_ELEMENTS)
    throw new Error(`it has more than the limit of ${MOST_ELEMENTS.toLocaleString("en")} elements`);
}

/** @param {string} testIdAttribute */
function observe(testIdAttribute) {
  checkCount(document.getElementsByTagName("*").length);
  /** @type {Element[]} */
  const elements = [];
  /** @type {Listed[]} */
  const nodes = [];
  const situationOf = situation();
  let focused = document.activeElement;
  while (focused?.shadowRoot?.activeElement) focused = focused.shadowRoot.activeElement;

  /**
   * Returns the element's text.
   * @param {Element} element
   * @param {number} parent
   * @returns {string}
   */
  function visit(element, parent) {
    if (UNLISTED.includes(element.localName) || element.matches("input[type=hidden]")) return " ";
    checkCount(nodes.length);
    const style = getComputedStyle(element);
    const listed = describe(element, style, nodes[parent], testIdAttribute);
    Object.assign(listed, situationOf(element, listed.hidden));
    const index = nodes.push(Object.assign(listed, { parent, focused: element === focused })) - 1;
    elements.push(element);
    // A dropdown's list is the browser's own, and can be open only while the dropdown has the focus.
    const isDropdown = listed.tag === "select" && listed.role === "combobox";
    const isLeaf = ["svg", "textarea"].includes(listed.tag) || (isDropdown && !listed.focused);
    let text = "";
    for (const child of isLeaf ? [] : childrenOf(element)) {
      if (child instanceof Element) text += visit(child, index);
      if (child.nodeType !== Node.TEXT_NODE) continue;
      text += child.textContent;
      listed.hasOwnText ||= /\S/.test(child.textContent ?? "");
    }
    if (isDropdown) text = "";
    const whole = squeeze(text);
    listed.text = whole.length <= LONGEST_TEXT ? whole : "";
    // A hidden element keeps its text, for it may show on hover, but adds none to a visible parent.
    if (style.visibility !== "visible" || (listed.undrawn && !nodes[parent]?.undrawn)) return "";
    return style.display === "inline" ? text : ` ${text} `;
  }

  const text = document.body ? squeeze(visit(document.body, -1)) : "";
  /** @type {any} */ (window)[Symbol.for("artk.elements")] = elements;
  return JSON.stringify({ url: location.href, title: document.title, text, nodes }, brief);
}

/** @type {any} */ (window)[Symbol.for("artk.observe")] = observe;
