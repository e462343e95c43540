// What a control does when it is used, as the browser would report it. A frozen page has no scripts, so this is a
// model: links and forms do what their markup says, and what a script would do is drawn by seed.

/** @typedef {Record<string, any>} Listed */
/** @typedef {{ entered?: string, actions: object[] }} Use */

const ENTERED = "Quay Street";
/** How often a script's control does nothing that can be seen, and how often it sends a request. */
const [SCRIPT_SILENT, SCRIPT_SENDS] = [0.2, 0.35];
/** How often a field's value is never used by the Journey, and how often it is only shown. */
const [FIELD_UNUSED, FIELD_SHOWN] = [0.1, 0.1];
/** How often a script says only what the app says after any action. Healing knows some of those words, and not all. */
const SAYS_STOCK = 0.25;
const STOCK = ["Done", "Saved", "Success!", "That worked"];
const STRANGER_SILENT = 0.25;
/** How often the release that changed a page reworded a script's message too. */
const MESSAGE_REWORDED = 0.1;

const isField = (/** @type {Listed} */ node) => node.editable || ["combobox", "listbox"].includes(node.role);
const isToggle = (/** @type {Listed} */ node) => ["checkbox", "radio", "switch"].includes(node.role);

/** @type {(nodes: Listed[], at: number) => number} */
const formOf = (nodes, at) => (at < 0 || nodes[at].tag === "form" ? at : formOf(nodes, nodes[at].parent));

/** Letters, since healing masks numbers. @param {number} number */
const spelt = (number) => [...String(number)].map((digit) => "abcdefghij"[Number(digit)]).join("");

/**
 * @param {{ url: string, nodes: Listed[], stock: string }} page
 * @param {number} at
 * @param {{ word: string, href?: string, field?: string, isReworded?: boolean }} own What is this control's alone.
 * @param {() => number} random
 * @returns {Use}
 */
function useOf({ url, nodes, stock }, at, { word, href, field, isReworded }, random) {
  const [node, form, chance] = [nodes[at], formOf(nodes, at), random()];
  const message = random() < SAYS_STOCK ? stock : `${word} ${isReworded ? "is complete" : "has ended"}`;
  const poll = { method: "POST", url: "/poll", step: 0, repeats: true };
  /** @type {(sent: object[], texts?: string[], to?: string) => object} */
  const action = (sent, texts = [], to = url) => ({
    sent: [poll, ...sent],
    view: { from: url, to, changes: texts.map((text) => ({ came: true, text, place: "div p" })) },
  });
  /** @type {(step: number, more: string[][], submitter?: string[]) => object} */
  const post = (step, more, submitter) => {
    const others = nodes.filter((other, index) => index !== at && isField(other) && formOf(nodes, index) === form);
    const fields = [...others.flatMap((other) => (other.field ? [[other.field, ""]] : [])), ...more];
    return { method: "POST", url: node.form?.split(" ")[1] ?? url, fields, submitter, step, byInput: true };
  };

  if (href) return { actions: [action([], [], new URL(href, url).href)] };
  if (isField(node)) {
    const later =
      chance < FIELD_UNUSED + FIELD_SHOWN ? action([], [ENTERED]) : action([post(2, [[field ?? word, ENTERED]])]);
    return { entered: ENTERED, actions: [action([]), chance < FIELD_UNUSED ? action([]) : later] };
  }
  if (form >= 0 && node.kind === "submit") {
    return { actions: [action([field ? post(1, [[field, ""]], [field, ""]) : post(1, [])])] };
  }
  if ((form >= 0 && isToggle(node)) || chance < SCRIPT_SILENT) return { actions: [action([])] };
  const call = { method: "POST", url: "/api", fields: [["action", word]], step: 1, byInput: true };
  return { actions: [action(chance < SCRIPT_SILENT + SCRIPT_SENDS ? [call] : [], [message])] };
}

/**
 * What the old element did, and what each control of the changed page does. One that was there before does as it
 * did, whatever its markup has lost, and a new one has a purpose of its own.
 * @param {string} green
 * @param {import("./cases.mjs").Case} change
 * @param {(salt: number) => () => number} randomFor The same numbers for the same salt.
 * @returns {{ before: Use, after: Record<number, Use> }}
 */
export function behaviours(green, { heal, origins }, randomFor) {
  const stock = STOCK[Math.floor(randomFor(-3)() * STOCK.length)];
  const [old, changed] = [green, heal.listing].map((listing) => ({ ...JSON.parse(listing), stock }));
  const isReworded = randomFor(-1)() < MESSAGE_REWORDED;
  /** @type {(at: number, isReworded: boolean) => Use} */
  const ofOld = (at, isReworded) => {
    const { href, field } = old.nodes[at];
    return useOf(old, at, { word: spelt(at), href: href === "#" ? undefined : href, field, isReworded }, randomFor(at));
  };
  /** @type {(at: number) => Use} */
  const ofStranger = (at) => {
    const [random, word] = [randomFor(-2), "stranger"];
    if (random() < STRANGER_SILENT) return { entered: ENTERED, actions: [{}, {}] };
    return useOf(changed, at, { word, href: changed.nodes[at].href && `/${word}/`, field: word }, random);
  };
  const controls = [...origins.keys()].filter((at) => changed.nodes[at].colours && !changed.nodes[at].inert);
  const after = controls.map((at) => [at, origins[at] < 0 ? ofStranger(at) : ofOld(origins[at], isReworded)]);
  return { before: ofOld(heal.element, false), after: Object.fromEntries(after) };
}
