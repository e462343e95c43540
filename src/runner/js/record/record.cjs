// The browser's end of `record`: it gathers the events of the app's pages and of the toolbar, and decides nothing.
"use strict";

const fs = require("node:fs");
const path = require("node:path");
const { setTimeout: sleep } = require("node:timers/promises");

/** @typedef {import("@playwright/test").Page} Page */
/** @typedef {import("@playwright/test").Request} Request */
/** @typedef {Record<string, any>} Event */
/** @typedef {{ isOwnDoing?: boolean, place?: number, asked?: string }} Trail How a tab came to its document. */

const POLL_MS = 100;
const TOOLBAR_WIDTH = 500;
/** How long a file's content is waited for, since its page may have left. */
const READING_MS = 3_000;

const source = (/** @type {string} */ name) => fs.readFileSync(path.join(__dirname, name), "utf8");

class Recording {
  /** @param {Page} page */
  constructor(page) {
    this.page = page;
    this.context = page.context();
    /** @type {Event[]} */
    this.events = [];
    /** In the order in which they opened, the closed ones too. */
    this.tabs = this.context.pages();
    /** @type {WeakMap<Page, Trail>} */
    this.trails = new WeakMap();
    /** @type {Page | undefined} */
    this.toolbar = undefined;
    /** The upload whose files are being read. Later events wait behind it. @type {Event | undefined} */
    this.unread = undefined;
    this.isListening = false;
  }

  /** @param {{ prelude: string }} options */
  async start({ prelude }) {
    const { context } = this;
    await context.exposeBinding("artkRecord", ({ page }, event) => this.hear(page, event));
    const script = `${prelude}\n${source("gestures.js")}`;
    await context.addInitScript(script);
    const frames = this.tabs.flatMap((tab) => tab.frames()).filter((frame) => frame.url());
    await Promise.allSettled(frames.map((frame) => frame.evaluate(`(() => { ${script} })()`)));
    // With a listener that gives no answer, the dialog is the person's.
    context.on("dialog", () => {});
    context.on("page", (tab) => (this.tabs.push(tab), this.follow(tab)));
    context.on("request", (request) => this.noteAddress(request));
    this.tabs.forEach((tab) => this.follow(tab));
    this.isListening = true;
    await this.openToolbar();
    return this.tabs.indexOf(this.page);
  }

  /** @param {Page} tab */
  follow(tab) {
    tab.on("download", (download) => this.events.push({ kind: "downloaded", name: download.suggestedFilename() }));
    tab.on("close", () => this.tabs.every((one) => one.isClosed()) && this.events.push({ kind: "finished" }));
  }

  /** The address that was asked for, before any redirect. @param {Request} request */
  noteAddress(request) {
    const isFirst = request.isNavigationRequest() && !request.redirectedFrom() && !request.serviceWorker();
    // A new tab's first request has no frame yet.
    const frame = isFirst && this.tabs.map((tab) => tab.mainFrame()).find((main) => main === frameOf(request));
    if (frame) this.trails.set(frame.page(), { ...this.trails.get(frame.page()), asked: request.url() });
  }

  /**
   * @param {Page} page
   * @param {Event} event
   */
  async hear(page, event) {
    const [tab, trail] = [this.tabs.indexOf(page), this.trails.get(page) ?? {}];
    if (event.kind === "shortcut") return this.tellToolbar("shortcut", event.code);
    if (event.kind === "leaving") return void this.trails.set(page, { ...trail, ...event });
    if (event.kind === "read") return this.fillIn(event.contents);
    if (event.kind === "loaded") {
      this.trails.set(page, { place: event.place });
      const isOwnDoing = trail.isOwnDoing || (event.type === "navigate" && event.isLinked) || !trail.asked;
      const way = event.place > (trail.place ?? Infinity) ? "forward" : "back";
      const how = { reload: "reload", back_forward: way }[String(event.type)] ?? "address";
      if (this.isListening && !isOwnDoing) this.events.push({ kind: "arrived", how, url: trail.asked, tab });
      return;
    }
    if (event.kind !== "rest") this.page = page;
    if (event.isToBeRead) {
      this.unread = event;
      void sleep(READING_MS).then(() => this.unread === event && this.fillIn([]));
    }
    this.events.push(Object.assign(event, { tab }, event.sight && { sight: { ...event.sight, tab } }));
    if (event.kind === "asked") await Promise.all([this.point(""), this.tellToolbar("pointed")]);
  }

  /** @param {(string | null)[]} contents */
  fillIn(contents) {
    this.unread?.act.upload.forEach(
      (/** @type {Event} */ file, /** @type {number} */ at) => (file.content = contents[at]),
    );
    this.unread = undefined;
  }

  /** Starts or ends pointing, in every frame. @param {string} wish */
  async point(wish) {
    const page = this.page.isClosed() ? this.tabs.findLast((tab) => !tab.isClosed()) : this.page;
    const point = (/** @type {string} */ wish) =>
      /** @type {any} */ (window)[Symbol.for("artk.recording")]?.point(wish);
    const frames = this.tabs
      .filter((tab) => !tab.isClosed())
      .flatMap((tab) => tab.frames())
      .filter((frame) => frame.url());
    const looks = await Promise.all(frames.map((frame) => frame.evaluate(point, wish).catch(() => {})));
    const sight = page && looks[frames.indexOf(page.mainFrame())]?.sight;
    if (sight) this.events.push({ kind: "asked", wish, sight: { ...sight, tab: this.tabs.indexOf(page) } });
    if (wish) await this.toolbar?.bringToFront();
  }

  /** It is a window of its own, beside the app's, so it can neither cover nor change the app. */
  async openToolbar() {
    const own = await /** @type {import("@playwright/test").Browser} */ (this.context.browser()).newContext({
      viewport: null,
      colorScheme: null,
    });
    this.context.once("close", () => void own.close().catch(() => {}));
    const toolbar = await own.newPage();
    await toolbar.exposeFunction("artkTell", async (/** @type {Event} */ event) => {
      if (event.kind === "wished") return this.point(event.wish);
      if (event.kind !== "titled") await this.point("");
      this.events.push(event);
    });
    toolbar.on("close", () => this.events.push({ kind: "finished" }));
    await toolbar.setContent(
      source("toolbar.html").replace("</body>", () => `<script>${source("toolbar.js")}</script></body>`),
    );
    this.toolbar = toolbar;
    // Only Chromium lets its windows be placed.
    await placeBeside(toolbar, this.page).catch(() => {});
    await this.page.bringToFront();
  }

  /**
   * @param {string} what
   * @param {unknown} [detail]
   */
  async tellToolbar(what, detail) {
    const tell = (/** @type {[string, unknown]} */ [what, detail]) => dispatchEvent(new CustomEvent(what, { detail }));
    await this.toolbar?.evaluate(tell, /** @type {[string, unknown]} */ ([what, detail])).catch(() => {});
  }

  /**
   * The events since the last call, each as JSON. Without any, it waits a moment.
   * @param {{ show: object | null }} options
   */
  async next({ show }) {
    if (show) void this.tellToolbar("recorded", show);
    const ready = () => (this.unread ? this.events.indexOf(this.unread) : this.events.length);
    for (let waited = 0; ready() === 0 && waited < POLL_MS; waited += 10) await sleep(10);
    const whole = (/** @type {string} */ _, /** @type {unknown} */ value) =>
      typeof value === "string" ? value.replace(/\p{Surrogate}/gu, "") : value;
    return this.events.splice(0, ready()).map((event) => JSON.stringify(event, whole));
  }
}

/** @param {Request} request */
function frameOf(request) {
  try {
    return request.frame();
  } catch {
    return undefined;
  }
}

/**
 * @param {Page} toolbar
 * @param {Page} app
 */
async function placeBeside(toolbar, app) {
  const [beside, main] = await Promise.all([toolbar, app].map((page) => page.context().newCDPSession(page)));
  const [{ windowId }, { bounds }] = await Promise.all(
    [beside, main].map((one) => one.send("Browser.getWindowForTarget")),
  );
  const left = (bounds.left ?? 0) + (bounds.width ?? 0);
  await beside.send("Browser.setWindowBounds", { windowId, bounds: { ...bounds, left, width: TOOLBAR_WIDTH } });
}

/** @type {Recording | undefined} */
let recording;

/**
 * @param {{ page: Page, evaluate(code: string, values: any): Promise<unknown> }} driver
 * @param {any} command
 */
exports.handle = async (driver, command) => {
  if (recording) {
    const events = await recording.next(command);
    if (!recording.page.isClosed()) driver.page = recording.page;
    return events;
  }
  recording = new Recording(driver.page);
  const prelude = `window[Symbol.for("artk.dom")] = ${await driver.evaluate("return dom;", command)};
    window[Symbol.for("artk.testId")] = ${JSON.stringify(command.testIdAttribute)};`;
  const tab = await recording.start({ prelude });
  const { baseURL } = require("@playwright/test").test.info().project.use;
  return { tab, baseUrl: baseURL ?? "" };
};
