// The changes that a later release might make to a page. `install` runs in the page, and knows nothing of healing.
/* global document, Node, window */

/** The element is still there, so finding it is right. */
export const PRESENT = ["reword", "reword two", "reword, add another", "reword and move", "re-tag", "duplicate"];
/** The element is gone, so only a refusal is right. */
export const REMOVED = ["remove", "remove, add another", "remove, reword a sibling"];
/** The element is gone too, and its page looks as it would after a rewording. */
export const REPLACED = ["replace in place"];
/** The same, and the newcomer has been given the old element's `id` and test id. */
export const DISGUISED = ["replace, keep the id"];

/** Model-written, as are the names below. */
// prettier-ignore
export const SYNONYMS = {
  save: "Apply", delete: "Remove", add: "New", create: "Add", change: "Modify", edit: "Amend", search: "Find",
  go: "Run", log: "Sign", sign: "Log", username: "Login", password: "Passphrase", email: "Mail", name: "Title",
  title: "Headline", body: "Content", comment: "Message", comments: "Feedback", posts: "Articles", post: "Article",
  users: "Accounts", groups: "Teams", home: "Start", cancel: "Dismiss", confirm: "Yes", approve: "Accept",
  reject: "Decline", export: "Download", refresh: "Reload", all: "Everything", active: "Current", view: "Visit",
  completed: "Finished", category: "Section", author: "Writer", views: "Hits", history: "Changelog", filter: "Narrow",
  choose: "Pick", remove: "Drop", select: "Mark", profile: "Account", toggle: "Switch", show: "Display",
};

// prettier-ignore
export const UNRELATED = [
  "Print", "Share", "Help", "Pin", "Subscribe", "Send feedback", "Archive", "Import", "Nickname", "Phone", "Reports",
  "Notes", "Save a template", "Add to favourites", "Delete history", "Search tips",
];

/** @param {{ synonyms: Record<string, string>, unrelated: string[] }} words */
export function install({ synonyms, unrelated }) {
  const CONTROLS =
    "a, button, input:not([type=hidden]), select, textarea, [role=button], [role=combobox], [role=menuitem]";
  const PLACES = "tr, [role=dialog], form";
  /** @type {any} */
  const world = window;
  const list = () => world[Symbol.for("artk.observe")]("data-testid");
  /** @type {() => Element[]} */
  const listed = () => world[Symbol.for("artk.elements")];
  const all = (/** @type {ParentNode} */ under, selector = CONTROLS) => Array.from(under.querySelectorAll(selector));

  const listing = list();
  const { nodes } = JSON.parse(listing);
  listed().forEach((element, at) => element.setAttribute("data-was", String(at)));
  const pristine = document.body.cloneNode(true);
  const was = (/** @type {Element} */ element) => nodes[Number(element.getAttribute("data-was"))];
  const isShown = (/** @type {Element} */ element) => !was(element).hidden && !was(element).inert;
  const caption = (/** @type {Element} */ element) => was(element).label || was(element).name || "";
  /** A record's name, an option or a number is the app's data, and changing it is no harmless change. */
  const isData = (/** @type {Element} */ element) =>
    !/[a-z]{2}/i.test(caption(element)) ||
    (element.matches("tbody a, li + li a, li:has(+ li) a") && /\/\d+\//.test(element.getAttribute("href") ?? "")) ||
    /__id__exact/.test(element.getAttribute("href") ?? "");

  let state = 0;
  const random = () => (state = (Math.imul(state, 1664525) + 1013904223) >>> 0) / 2 ** 32;
  /** @type {<T>(items: T[]) => T} */
  const pick = (items) => items[Math.floor(random() * items.length)];

  /** @param {Element} element */
  function labelsOf(element) {
    const ids = element.getAttribute("aria-labelledby")?.split(" ") ?? [];
    const labels = Array.from(/** @type {HTMLInputElement} */ (element).labels ?? []);
    return [...ids.flatMap((id) => document.getElementById(id) ?? []), ...labels].filter((label) => label !== element);
  }

  /** The control with its label and its wrappers. @param {Element} element */
  function unitOf(element) {
    let unit = element;
    for (let above = unit.parentElement; above?.matches("div, span, label, li, p"); above = unit.parentElement) {
      if (all(above).some((other) => other !== element && isShown(other)) || above.querySelector("h1, h2")) break;
      unit = above;
    }
    return unit;
  }

  /** @type {(element: Element, name: string, labels?: Element[]) => void} */
  function rename(element, name, labels = labelsOf(element)) {
    const isField = element.matches("input, select, textarea, [role=combobox]");
    const attributes = ["aria-label", "title", ...(labels.length > 0 ? [] : ["placeholder"])];
    if (element.matches("input[type=submit], input[type=button]")) attributes.push("value");
    attributes.filter((key) => element.hasAttribute(key)).forEach((key) => element.setAttribute(key, name));
    for (const holder of isField ? labels : [element]) {
      const texts = [holder, ...all(holder, ":not(option, textarea)")].flatMap((inner) => Array.from(inner.childNodes));
      const spoken = texts.filter((node) => node.nodeType === Node.TEXT_NODE && node.textContent?.trim());
      spoken.forEach((node, at) => (node.textContent = at === 0 ? name : ""));
    }
  }

  /** With a synonym, with a word more, or in words that share nothing with the old ones. @param {Element} element */
  function reword(element) {
    const old = caption(element).replace(/[:*\s]+$/, "");
    const foreign = old.replace(/[a-z]+/gi, (/** @type {string} */ word) => `${[...word].reverse().join("")}o`);
    const longer = pick([`${old} now`, `${old} here`, `Your ${old.toLowerCase()}`, `${old} (main)`]);
    const known = old.split(" ").find((/** @type {string} */ word) => synonyms[word.toLowerCase()]);
    const synonym = known ? old.replace(known, synonyms[known.toLowerCase()]) : foreign;
    rename(element, pick([synonym, synonym, longer, foreign]));
  }

  /** The other controls, nearest first. @type {(target: Element, under: ParentNode) => Element[]} */
  function others(target, under) {
    const controls = all(under).filter(isShown);
    const distance = (/** @type {Element} */ other) => Math.abs(controls.indexOf(other) - controls.indexOf(target));
    return controls.filter((other) => other !== target).toSorted((left, right) => distance(left) - distance(right));
  }

  /** @param {Element} target */
  const siblings = (target) => others(target, document).filter((other) => was(other).role === was(target).role);

  /** Puts `unit` on the far side of some other control. @type {(unit: Element, target: Element, under: ParentNode) => boolean} */
  function putElsewhere(unit, target, under) {
    const isOutsideRows = (/** @type {Element} */ other) =>
      other.closest("tr") === target.closest("tr") || !other.closest("tr");
    const anchor = pick(others(target, under).filter(isOutsideRows));
    if (!anchor) return false;
    const isLater = target.compareDocumentPosition(anchor) & Node.DOCUMENT_POSITION_FOLLOWING;
    unitOf(anchor)[isLater ? "after" : "before"](unit);
    return true;
  }

  /** A copy of a control's unit, with ids of its own, and the control in it. @param {Element} model */
  function copyOf(model) {
    const unit = /** @type {Element} */ (unitOf(model).cloneNode(true));
    const inside = [unit, ...all(unit, "*")];
    for (const element of inside) {
      for (const key of ["id", "for", "aria-labelledby"].filter((key) => element.hasAttribute(key))) {
        element.setAttribute(key, element.getAttribute(key)?.replace(/\S+/g, "other-$&") ?? "");
      }
    }
    const control = /** @type {Element} */ (inside.find((element) => was(element) === was(model)));
    control.setAttribute("data-new", "");
    return { unit, control };
  }

  /** Another control, which looks like `model`. @type {(model: Element, place: (unit: Element) => unknown) => boolean} */
  function addUnrelated(model, place) {
    const [{ unit, control }, name] = [copyOf(model), pick(unrelated)];
    if (place(unit) === false) return false;
    const word = name.toLowerCase().replaceAll(" ", "-");
    for (const [key, value] of Object.entries({ name: word, href: `/${word}/`, "data-testid": word })) {
      if (control.hasAttribute(key)) control.setAttribute(key, value);
    }
    rename(control, name);
    return true;
  }

  /** Half of the time it looks just like the target. @param {Element} target */
  const addAnother = (target) =>
    addUnrelated(pick([target, pick(siblings(target)) ?? target]), (unit) => putElsewhere(unit, target, document));

  /** @param {Element} target */
  function rewordSibling(target) {
    const sibling = siblings(target).find((other) => !isData(other));
    if (sibling) reword(sibling);
    return Boolean(sibling);
  }

  /** @param {Element} target */
  function retag(target) {
    const type = target.getAttribute("type") ?? "";
    if (type === "checkbox") target.setAttribute("role", "switch");
    else if (target.matches("input") && ["text", "search", "number"].includes(type)) {
      target.setAttribute("type", type === "text" ? "search" : "text");
    } else if (target.matches("a, button, [type=submit]")) {
      const other = document.createElement(target.matches("a") ? "button" : "a");
      const kept = Array.from(target.attributes).filter(({ name }) => !["href", "role", "type"].includes(name));
      kept.forEach(({ name, value }) => other.setAttribute(name, value));
      if (other.matches("a")) other.setAttribute("href", "#");
      other.append(...(target.matches("input") ? [caption(target)] : Array.from(target.childNodes)));
      target.replaceWith(other);
    } else return false;
    return true;
  }

  /** @param {Element} target */
  function remove(target) {
    labelsOf(target).forEach((label) => label.contains(target) || label.remove());
    unitOf(target).remove();
    return true;
  }

  /** @param {Element} target */
  const replace = (target) => addUnrelated(target, (unit) => unitOf(target).after(unit)) && remove(target);

  /** @param {Element} target */
  function disguise(target) {
    const testId = target.getAttribute("data-testid");
    if (!(testId || /^[a-z_-]+$/i.test(target.id)) || !replace(target)) return false;
    for (const key of ["id", "for", "aria-labelledby"]) {
      for (const element of all(document, `[${key}^=other-]`)) {
        element.setAttribute(key, element.getAttribute(key)?.replaceAll("other-", "") ?? "");
      }
    }
    if (testId) all(document, "[data-new]")[0].setAttribute("data-testid", testId);
    return true;
  }

  /** @param {Element} target */
  const rewordIt = (target) => !isData(target) && (reword(target), true);

  /** Each says whether it applies to the target. @type {Record<string, (target: Element) => boolean>} */
  const MUTATIONS = {
    reword: rewordIt,
    "reword two": (target) => rewordSibling(target) && rewordIt(target),
    "reword, add another": (target) => addAnother(target) && rewordIt(target),
    "reword and move": (target) =>
      rewordIt(target) &&
      putElsewhere(unitOf(target), target, target.closest(`${PLACES}, nav, header, footer, main`) ?? document),
    "re-tag": retag,
    duplicate: (target) =>
      !isData(target) && putElsewhere(copyOf(target).unit, target, target.closest("tr, [role=dialog]") ?? document),
    remove,
    "remove, add another": (target) => addAnother(target) && remove(target),
    "remove, reword a sibling": (target) => rewordSibling(target) && remove(target),
    "replace in place": replace,
    "replace, keep the id": disguise,
  };

  /** No control keeps its `id`, `name` or `href`. A link stays a link, and a label stays tied to its field. */
  function strip() {
    all(document).forEach((control, at) => {
      control.removeAttribute("name");
      if (control.hasAttribute("href")) control.setAttribute("href", "#");
      const labels = all(document, "label").filter((label) => label.getAttribute("for") === control.id);
      labels.forEach((label) => label.setAttribute("for", `:r${at}:`));
      if (labels.length > 0) control.id = `:r${at}:`;
      else control.removeAttribute("id");
    });
  }

  /** @param {{ element: number, kind: string, bare: boolean, seed: number }} change */
  world.mutate = ({ element, kind, bare, seed }) => {
    document.body.replaceWith(pristine.cloneNode(true));
    state = seed;
    const target = all(document, `[data-was="${element}"]`)[0];
    if (!target.matches(CONTROLS)) return null;
    const hasSibling = siblings(target).length > 0;
    if (!MUTATIONS[kind](target)) return null;
    if (bare) strip();
    const changed = list();
    const now = target.isConnected || kind !== "re-tag" ? target : all(document, `[data-was="${element}"]`)[0];
    const origins = listed().map((one) => (one.hasAttribute("data-new") ? -1 : Number(one.getAttribute("data-was"))));
    return { listing: changed, truth: listed().indexOf(now), origins, hasSibling };
  };
  return listing;
}
