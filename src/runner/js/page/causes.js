// Runs in the page. Follows work through timers and replies, so that each request says what set it off.
// Work that cannot be followed counts as the last input's, which errs on the side of stopping a request.
/* exported causeNow */

/**
 * @typedef {object} Cause
 * @property {number} began When the input came, or the document began to load.
 * @property {boolean} byInput
 * @property {number} delay The sum of the timers on the way, in milliseconds.
 * @property {boolean} repeats One of them is an interval.
 */

/** How many promise callbacks in a row still belong to the work that began them. */
const HOPS = 60;
const INPUTS = ["pointermove", "pointerdown", "pointerup", "keydown", "keyup", "drop", "input", "change"];

// The app may replace any of these later.
const [log, now, later] = [console.debug, performance.now.bind(performance), setTimeout.bind(window)];

/** @type {(byInput: boolean) => Cause} */
const newCause = (byInput) => ({ began: now(), byInput, delay: 0, repeats: false });

let latest = newCause(false);
/** @type {{ cause: Cause } | null} */
let running = null;

const causeNow = () => running?.cause ?? latest;

/** For the callback at hand, and the promises that it settles. @param {Cause} cause */
async function enter(cause) {
  const own = (running = { cause });
  for (let hop = 0; hop < HOPS && running === own; hop++) await null;
  if (running === own) running = null;
}

/** For all the listeners of an event. @param {Cause} cause */
function enterEvent(cause) {
  const own = (running = { cause });
  later(() => running === own && (running = null));
}

/** @param {object} news */
const tell = (news) => log(`artk-cause:${JSON.stringify(news)}`);

/** @type {(method: unknown, address: unknown) => void} */
function announce(method, address) {
  const { began, ...cause } = causeNow();
  const url = URL.canParse(String(address), document.baseURI) ? new URL(String(address), document.baseURI).href : "";
  tell({ request: `${String(method).toUpperCase()} ${url.split("#")[0]}`, age: now() - began, ...cause });
}

/** @type {(owner: any, name: string, around: (call: (...args: any[]) => any, args: any[], self: any) => any) => void} */
function wrap(owner, name, around) {
  if (typeof owner[name] !== "function") return;
  owner[name] = new Proxy(owner[name], {
    apply: (original, self, args) => around((...given) => Reflect.apply(original, self, given), args, self),
  });
}

/** @param {Promise<unknown>} promise */
function follow(promise) {
  const cause = causeNow();
  return promise.finally(() => void enter(cause));
}

for (const name of ["setTimeout", "setInterval", "requestAnimationFrame"]) {
  wrap(window, name, (call, [handler, ...rest]) => {
    if (typeof handler !== "function") return call(handler, ...rest);
    const from = causeNow();
    const delay = from.delay + (name === "requestAnimationFrame" ? 1 : Math.max(Number(rest[0]) || 0, 1));
    const cause = { ...from, delay, repeats: from.repeats || name === "setInterval" };
    return call((/** @type {unknown[]} */ ...args) => (enter(cause), handler.apply(window, args)), ...rest);
  });
}

wrap(window, "fetch", (call, args) => {
  const [input, init] = args;
  announce(init?.method ?? input?.method ?? "GET", input?.url ?? input);
  return follow(call(...args));
});
for (const name of ["json", "text"]) wrap(Response.prototype, name, (call) => follow(call()));
wrap(Navigator.prototype, "sendBeacon", (call, args) => (announce("POST", args[0]), call(...args)));

/** @type {WeakMap<XMLHttpRequest, { method: string, address: string, cause: Cause }>} */
const opened = new WeakMap();
wrap(XMLHttpRequest.prototype, "open", (call, args, request) => {
  const resume = () => request.readyState === request.DONE && enterEvent(opened.get(request)?.cause ?? latest);
  if (!opened.has(request)) request.addEventListener("readystatechange", resume, true);
  opened.set(request, { method: args[0], address: args[1], cause: causeNow() });
  return call(...args);
});
wrap(XMLHttpRequest.prototype, "send", (call, args, request) => {
  announce(opened.get(request)?.method, opened.get(request)?.address);
  return call(...args);
});

/** Playwright makes up the events of a dropdown, so those count though they are not trusted. @param {Event} event */
function noteInput({ isTrusted, type }) {
  if (isTrusted || (!running && ["input", "change"].includes(type))) [latest, running] = [newCause(true), null];
}

for (const type of INPUTS) addEventListener(type, noteInput, true);
for (const type of ["pagehide", "visibilitychange"]) {
  addEventListener(type, () => enterEvent({ ...latest, repeats: true }), true);
}
addEventListener("message", ({ source }) => source !== window && enterEvent(newCause(false)), true);

/** The value of an `<input>` is its caption, which may be reworded. @param {SubmitEvent} event */
function noteSubmitter({ submitter }) {
  const value = submitter?.localName === "button" ? submitter.getAttribute("value") : "";
  tell({ submitter: [submitter?.getAttribute("name") ?? "", value ?? ""] });
}

addEventListener("submit", noteSubmitter, true);
