// Lets a person point at an element in a visible browser. `page/pointing.js` takes the click.
"use strict";

const fs = require("node:fs");
const path = require("node:path");
const { setTimeout: sleep } = require("node:timers/promises");

/** @typedef {import("@playwright/test").BrowserContext} BrowserContext */
/** @typedef {import("@playwright/test").Frame} Frame */

/** It is there only if the browser is visible. */
const SCRIPT = path.join(__dirname, "pointing.js");
/** A frame that is still loading, or that hangs, gives no answer. */
const FRAME_MS = 1_000;

const isVisible = fs.existsSync(SCRIPT);

/** @param {BrowserContext} context */
exports.equip = async (context) => void (isVisible && (await context.addInitScript({ path: SCRIPT })));

/**
 * The foundation's listeners would take a person's click for an action, so ours must come before the project's fixtures.
 * @type {Record<string, (given: { context: BrowserContext }, use: (context: BrowserContext) => Promise<void>) => unknown>}
 */
exports.fixtures = isVisible ? { context: ({ context }, use) => exports.equip(context).then(() => use(context)) } : {};

/**
 * Turns pointing on or off in every frame. Returns what was clicked since the last call: its place in the last listing
 * of `listed`, -1 if it has none there, or else null.
 * @param {import("@playwright/test").Page} page
 * @param {Frame | null | undefined} listed
 * @param {boolean} points
 */
exports.point = async (page, listed, points) => {
  const run = (/** @type {boolean} */ on) => /** @type {any} */ (window)[Symbol.for("artk.pointing")](on);
  const ask = async (/** @type {Frame} */ frame) => {
    const place = await Promise.race([
      frame.evaluate(run, points).catch(() => null),
      sleep(FRAME_MS, null, { ref: false }),
    ]);
    return place === null || frame === listed ? place : -1;
  };
  const places = await Promise.all(
    page
      .frames()
      .filter((frame) => frame.url())
      .map(ask),
  );
  return places.find((place) => place !== null) ?? null;
};
