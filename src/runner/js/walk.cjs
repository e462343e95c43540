// The browser's end of a session. It observes and acts as `runner/session/` tells it to, and decides nothing.
"use strict";

const net = require("node:net");
const path = require("node:path");
const readline = require("node:readline");
const { setTimeout: sleep } = require("node:timers/promises");
const { Effects } = require("./effects.cjs");
const { equip, fixtures, point } = require("./point.cjs");

const SCREENSHOT_MS = 5_000;

/** @typedef {import("@playwright/test").Page} Page */
/** @typedef {import("@playwright/test").Locator} Locator */

/** @typedef {{ data: object, actor: string | null }} Values The step's data, and its flow's actor if it has one. */

/** @typedef {Record<string, () => Promise<any>>} Loaders The helpers that the project lacks, each with its module. */

/** @type {new (...source: string[]) => (...args: unknown[]) => Promise<any>} */
const AsyncFunction = Object.getPrototypeOf(async () => {}).constructor;

/** @type {typeof import("./record/record.cjs")} */
let recorder;

class Driver {
  /**
   * @param {Page} page
   * @param {Record<string, any>} scope What generated code has in reach: the fixtures, the helpers and the modules.
   * @param {Loaders} loaders
   * @param {Effects} effects
   */
  constructor(page, scope, loaders, effects) {
    this.page = page;
    this.scope = scope;
    this.loaders = loaders;
    this.effects = effects;
    this.settleMs = 10_000;
  }

  /**
   * @param {string} code
   * @param {Values} values
   */
  async evaluate(code, { data, actor }) {
    const { scope, page } = this;
    for (const [name, load] of Object.entries(this.loaders)) {
      if (code.includes(name)) scope[name] ??= (await load())[name];
    }
    const reach = { ...scope, page, data, actor: actor ? scope.actorNamed(actor) : scope.actor };
    return new AsyncFunction(...Object.keys(reach), code)(...Object.values(reach));
  }

  /** @param {{ code: string } & Values} command */
  async run({ code, ...values }) {
    this.page = await this.evaluate(`${code}\nreturn page;`, values);
  }

  /** @param {{ code: string } & Values} command */
  value({ code, ...values }) {
    return this.evaluate(`return ${code};`, values);
  }

  /**
   * Returns why the page was not ready, if it was not.
   * @param {{ thorough: boolean }} command
   */
  async settle({ thorough }) {
    const { waits } = this.scope;
    const reason = await waits.whyBusy(this.page);
    if (reason || thorough) {
      // A page that never rests is not waited for in full a second time.
      await waits.settled(this.page, { timeout: this.settleMs }).catch(() => (this.settleMs = 1_000));
    }
    return reason;
  }

  /** @param {{ guarded: boolean }} command */
  beginAction({ guarded }) {
    return this.effects.begin(this.page, guarded);
  }

  /** @param {{ thorough: boolean }} command */
  async endAction({ thorough }) {
    // A router may pass through several addresses, with no sign of work between them.
    await this.settle({ thorough: thorough || this.effects.hasRouted(this.page) });
    return this.effects.end(this.page);
  }

  /** @param {{ kept: number }} command */
  async forgetActions({ kept }) {
    this.effects.forget(kept);
  }

  async hasPage() {
    return this.page.context().pages().length > 0;
  }

  /** @param {{ root: string | null, points: boolean } & Values} command */
  async point(command) {
    return point(this.page, await this.frame(command), command.points);
  }

  /**
   * Runs a click that should only open something. Returns whether it did no more; if it tried, that was stopped.
   * @param {{ code: string } & Values} command
   */
  async openSafely(command) {
    let isMild = true;
    const hold = (/** @type {import("@playwright/test").Route} */ route) => {
      const request = route.request();
      const leaves = request.isNavigationRequest() && request.frame() === this.page.mainFrame();
      if (["GET", "HEAD", "OPTIONS"].includes(request.method()) && !leaves) return route.fallback();
      isMild &&= request.resourceType() === "ping";
      return route.abort("aborted");
    };
    await this.page.route("**", hold);
    await this.run(command).catch(() => (isMild = false));
    await this.settle({ thorough: true });
    await this.page.unroute("**", hold);
    return isMild;
  }

  /**
   * Only a recording loads its module, which the first such command names.
   * @param {{ module?: string }} command
   * @returns {Promise<unknown>}
   */
  record(command) {
    recorder ??= require(String(command.module));
    return recorder.handle(this, command);
  }

  /** In base 64, or nothing if the page hangs. */
  async screenshot() {
    const tooLate = sleep(SCREENSHOT_MS, undefined, { ref: false });
    return (await Promise.race([this.scope.maskedScreenshot(this.page), tooLate]))?.toString("base64");
  }

  /** @type {(values: Values) => Promise<boolean>} */
  hasLongList(values) {
    return this.evaluate("return longList.isOnPage(page);", values).catch(() => false);
  }

  hasLeftDocument() {
    return this.page.evaluate(() => !(Symbol.for("artk.elements") in window)).catch(() => !this.page.isClosed());
  }

  /** @param {{ root: string | null } & Values} command */
  async frame({ root, ...values }) {
    if (!root) return this.page.mainFrame();
    /** @type {Locator} */
    const body = await this.evaluate(`return ${root};`, values);
    return (await body.elementHandle({ timeout: 1_000 }))?.ownerFrame();
  }

  /** @param {{ root: string | null, testIdAttribute: string } & Values} command */
  async observe(command) {
    const list = (/** @type {string} */ attribute) =>
      /** @type {any} */ (window)[Symbol.for("artk.observe")](attribute);
    return (await this.frame(command))?.evaluate(list, command.testIdAttribute);
  }

  /**
   * A look of the foundation's, with the listed element of each sighting that fits.
   * @param {{ code: string } & Values} command
   */
  async sightings({ code, ...values }) {
    /** @type {{ found: { fits: boolean, element?: number | null }[] }} */
    const look = await this.evaluate(`return ${code};`, values);
    const listedWitnesses = () => {
      const view = /** @type {any} */ (window);
      /** @type {Element[]} */
      const witnesses = view[Symbol.for("artk.sight")].words.witnesses;
      return witnesses.map((element) => view[Symbol.for("artk.elements")]?.indexOf(element) ?? -1);
    };
    const listed = await this.page.evaluate(listedWitnesses).catch(() => []);
    look.found.filter(({ fits }) => fits).forEach((one, at) => (one.element = listed[at] >= 0 ? listed[at] : null));
    return look;
  }

  /**
   * By an animation, which the page's scripts do not notice. Returns how many it hid.
   * @param {{ hides: boolean }} command
   */
  async hideWitnesses({ hides }) {
    const hide = (/** @type {boolean} */ hides) => {
      const sight = /** @type {any} */ (window)[Symbol.for("artk.sight")];
      sight.hiding?.forEach((/** @type {Animation} */ animation) => animation.cancel());
      /** @type {Element[]} */
      const witnesses = hides ? sight.words.witnesses : [];
      sight.toasts.areHidden = hides;
      sight.hiding = witnesses.map((element) => element.animate({ opacity: [0, 0] }, 60_000));
      return witnesses.length;
    };
    const frames = this.page.frames().filter((frame) => frame.url());
    const counts = await Promise.all(frames.map((frame) => frame.evaluate(hide, hides).catch(() => 0)));
    return counts.reduce((sum, count) => sum + count, 0);
  }

  /**
   * The listed elements that each locator finds, up to the first that finds just `wanted`. An unlisted one is null.
   * @param {{ locators: string[], wanted: number[] | null } & Values} command
   */
  async match({ locators, wanted, ...values }) {
    const indexes = (/** @type {Element[]} */ found) => {
      const listed = /** @type {any} */ (window)[Symbol.for("artk.elements")] ?? [];
      return found.map((element) => listed.indexOf(element)).map((index) => (index < 0 ? null : index));
    };
    const results = [];
    for (const code of locators) {
      /** @type {Locator} */
      const locator = await this.evaluate(`return ${code};`, values);
      const found = await locator.evaluateAll(indexes).catch((error) => (wanted ? [null] : Promise.reject(error)));
      results.push(found);
      if (JSON.stringify(found) === JSON.stringify(wanted)) break;
    }
    return results;
  }
}

/**
 * @param {string} journey
 * @param {Page} page
 * @param {Record<string, any>} scope
 * @param {Loaders} loaders
 */
async function walk(journey, page, scope, loaders) {
  const [port, token] = (process.env.ARTK_WALK ?? "").split(" ");
  await scope.people.inEveryBrowser(page, (/** @type {import("@playwright/test").BrowserContext} */ context) =>
    context.addInitScript({ path: path.join(__dirname, "observe.js") }),
  );
  await scope.people.inEveryBrowser(page, equip);
  await scope.waits.watch(page.context());
  await scope.dialogGuard.watch(page);
  await page.goto("about:blank");
  const socket = net.connect({ port: Number(port), host: "127.0.0.1", noDelay: true });
  const send = (/** @type {object} */ message) => socket.write(`${JSON.stringify(message)}\n`);
  const { env } = process;
  send({ token, journey, runId: scope.runId, timeouts: JSON.parse(env.ARTK_WALK_TIMEOUTS ?? "{}"), env });
  const driver = new Driver(page, scope, loaders, new Effects(send));
  for await (const line of readline.createInterface({ input: socket })) {
    /** @type {{ do: Exclude<keyof Driver, "page" | "scope" | "loaders" | "settleMs" | "effects" | "evaluate"> } & Record<string, any>} */
    const command = JSON.parse(line);
    // A command may be waiting for a request that is held, so the line is read on meanwhile.
    if ("passes" in command) {
      driver.effects.answer(command.passes);
      continue;
    }
    void driver[command.do](/** @type {any} */ (command)).then(
      (value) => send({ value }),
      (error) => send({ error: String(error?.message ?? error) }),
    );
  }
  driver.effects.close();
  socket.destroy();
}

exports.driver = { fixtures, walk };
