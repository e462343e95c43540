// Watches what each action of a walk does, and holds requests back while a heal is on trial.
// `page/effect/` describes the fields, and decides what they mean.
"use strict";

const path = require("node:path");

/** @typedef {import("@playwright/test").Page} Page */
/** @typedef {import("@playwright/test").Request} Request */
/** @typedef {{ step: number, byInput: boolean, delay: number, repeats: boolean, heard: number }} Cause */

const NEWS = "artk-cause:";
const READING = ["GET", "HEAD", "OPTIONS"];
const MOST_FIELDS = 500;
const DEEPEST = 4;
/** A frame that is still loading, or that hangs, gives no answer. */
const FRAME_MS = 2_000;
/** A request that has not come by then was cancelled, and must not lend its cause to the next. */
const ANNOUNCED_MS = 5_000;

class Effects {
  /** When each action began. @type {number[]} */
  starts = [];
  /** What the pages have announced, by method and address. @type {Map<string, Cause[]>} */
  causes = new Map();
  /** @type {[string, string] | null} */
  submitter = null;
  /** @type {WeakMap<Request, object>} */
  described = new WeakMap();
  /** @type {object[]} */
  sent = [];
  /** @type {((passes: boolean) => void)[]} */
  held = [];
  from = "";
  /** The address at the end of the last action. @type {string | null} */
  to = null;
  hasLoaded = false;
  /** Each person has a browser context of their own. @type {WeakSet<object>} */
  watched = new WeakSet();
  /** @type {WeakSet<object>} */
  guarded = new WeakSet();
  isOver = false;

  /** @param {(message: object) => void} send */
  constructor(send) {
    this.send = send;
  }

  /**
   * Before an action. Returns the requests that have not been reported yet.
   * @param {Page} page
   * @param {boolean} guarded
   */
  async begin(page, guarded) {
    const context = page.context();
    if (!this.watched.has(context)) {
      this.watched.add(context);
      context.on("console", (message) => this.hear(message.text()));
      context.on("request", (request) => isTelling(request) && this.sent.push(this.describe(request)));
      context.on("request", (request) => (this.hasLoaded ||= request.isNavigationRequest()));
      await context.addInitScript({ path: path.join(__dirname, "effects.js") });
    }
    if (guarded && !this.guarded.has(context)) {
      this.guarded.add(context);
      await context.route("**", (route) => this.hold(route).catch(() => {}));
    }
    // An app may redirect again while the next element is looked for.
    const view = this.to !== null && this.to !== page.url() ? await this.view(page) : null;
    await inFrames(page, "mark");
    [this.from, this.to, this.submitter, this.hasLoaded] = [page.url(), null, null, false];
    this.starts.push(Date.now());
    return { sent: this.sent.splice(0), view };
  }

  /**
   * The later actions came to nothing, and what has happened since the last one is not its doing.
   * @param {number} kept
   */
  forget(kept) {
    [this.starts, this.sent, this.to] = [this.starts.slice(0, kept), [], null];
  }

  /** Whether a script has changed the address since the action began. @param {Page} page */
  hasRouted(page) {
    return !this.hasLoaded && page.url() !== this.from;
  }

  /** After an action, and the checks that follow it. @param {Page} page */
  async end(page) {
    const view = await this.view(page);
    return { sent: this.sent.splice(0), view };
  }

  /** @param {Page} page */
  async view(page) {
    const [main, ...inner] = await inFrames(page, "list");
    const changes = [main, ...inner.filter((frame) => !frame?.isNew)].flatMap((frame) => frame?.changes ?? []);
    this.to = page.url();
    return { from: this.from, to: this.to, isNew: main?.isNew ?? true, changes };
  }

  /** @param {string} text */
  hear(text) {
    const news = text.startsWith(NEWS) ? parsed(text.slice(NEWS.length)) : undefined;
    if (news?.submitter) this.submitter = news.submitter;
    if (!news?.request) return;
    const began = Date.now() - news.age;
    // Both clocks are rounded.
    const step = this.starts.findLastIndex((start) => start <= began + 2) + 1;
    const cause = { step, byInput: news.byInput, delay: news.delay, repeats: news.repeats, heard: Date.now() };
    if (!READING.includes(news.request.split(" ")[0]) || news.request.includes("?")) {
      this.causes.set(news.request, [...(this.causes.get(news.request) ?? []), cause]);
    }
  }

  /** @param {string} key */
  takeCause(key) {
    const [first, ...rest] = this.causes.get(key)?.filter(({ heard }) => Date.now() - heard < ANNOUNCED_MS) ?? [];
    this.causes.set(key, rest);
    return /** @type {Cause | undefined} */ (first);
  }

  /** @param {Request} request */
  describe(request) {
    const known = this.described.get(request);
    if (known) return known;
    const [method, url, body] = [request.method(), request.url(), request.postData()];
    const type = request.headers()["content-type"] ?? "";
    const key = `${method} ${url.split("#")[0]}`;
    // A service worker passes on what a page has sent, and nothing announces a form or a worker's own request.
    const cause = this.takeCause(request.serviceWorker() ? `passed ${key}` : key);
    const isBeacon = ["ping", "beacon", "cspreport"].includes(request.resourceType());
    if (cause && !request.serviceWorker()) this.causes.set(`passed ${key}`, [cause]);
    const fields = [...new URL(url).searchParams, ...fieldsOf(body ?? "", type)].slice(0, MOST_FIELDS);
    const description = {
      method,
      url,
      fields: fields.map((pair) => pair.map((text) => text.slice(0, 2000).replace(/\p{Surrogate}/gu, ""))),
      isOpaque: type !== "" && body === null,
      isBeacon,
      submitter: this.submitter,
      // A page that is being left may not get to announce its beacon.
      ...(cause ?? { step: this.starts.length, byInput: true, delay: 0, repeats: isBeacon }),
    };
    this.described.set(request, description);
    return description;
  }

  /** @param {import("@playwright/test").Route} route */
  async hold(route) {
    const request = route.request();
    const ask = (/** @type {(passes: boolean) => void} */ answer) => {
      this.send({ held: this.describe(request) });
      this.held.push(answer);
    };
    const passes = READING.includes(request.method()) || (!this.isOver && (await new Promise(ask)));
    // An aborted navigation leaves the page as it is, with no error page.
    await (passes ? route.fallback() : route.abort("aborted"));
  }

  /** For the request that has been held the longest. @param {boolean} passes */
  answer(passes) {
    this.held.shift()?.(passes);
  }

  /** Nobody is left to ask, so no more writes leave. */
  close() {
    this.isOver = true;
    this.held.splice(0).forEach((answer) => answer(false));
  }
}

/** A read matters only for the typed values that its query may carry. @param {Request} request */
function isTelling(request) {
  const isQuery = request.url().includes("?") && ["document", "fetch", "xhr"].includes(request.resourceType());
  return isQuery || !READING.includes(request.method());
}

/** @type {(page: Page, action: "mark" | "list") => Promise<any[]>} */
function inFrames(page, action) {
  const run = (/** @type {string} */ name) => /** @type {any} */ (window)[Symbol.for("artk.changes")]?.[name]();
  const ask = (/** @type {import("@playwright/test").Frame} */ frame) =>
    new Promise((resolve) => {
      if (frame !== page.mainFrame()) setTimeout(resolve, frame.url() ? FRAME_MS : 0).unref();
      frame.evaluate(run, action).then(resolve, () => resolve(undefined));
    });
  return Promise.all(page.frames().map(ask));
}

/** @param {string} text */
function parsed(text) {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** The names and values in a body. @type {(body: string, type: string) => string[][]} */
function fieldsOf(body, type) {
  if (type.startsWith("multipart/")) {
    const parts = body.matchAll(/^content-disposition: form-data; name="([^"]*)"[^]*?\r\n\r\n([^]*?)\r\n--/gim);
    return Array.from(parts, ([, name, value]) => [name, value]);
  }
  const json = parsed(body);
  if (json && typeof json === "object") return leaves(json, []);
  return type.includes("urlencoded") ? [...new URLSearchParams(body)] : [["", body]].filter(() => body);
}

/** @type {(value: unknown, names: string[]) => string[][]} */
function leaves(value, names) {
  if (!value || typeof value !== "object" || names.length === DEEPEST || Object.keys(value).length === 0) {
    return [[names.join("."), typeof value === "string" ? value : JSON.stringify(value)]];
  }
  return Object.entries(value).flatMap(([name, inner]) =>
    leaves(inner, Array.isArray(value) ? names : [...names, name]),
  );
}

exports.Effects = Effects;
