// The line between a Playwright process and the artk-autogen that started it.
"use strict";

/**
 * What artk-autogen asks of this run; `Plan` in `../launch.rs` writes it.
 * @typedef {object} Plan
 * @property {string[]} specFiles Absolute.
 * @property {string[]} temporary What to delete if artk-autogen is no longer there to do it.
 * @property {string | null} project
 * @property {string | null} baseUrl
 * @property {string | null} chosenBrowser `ARTK_BROWSER`, which wins over the config.
 * @property {string} testIdAttribute
 * @property {number} defaultActionTimeout
 * @property {number | null} testTimeout For our specs, in place of the config's.
 * @property {boolean} headed
 * @property {boolean} hasOwnFixtures Whether the specs' `test` is the project's, and not the foundation's.
 * @property {boolean} screenshots Whether Playwright takes them, since the fixtures will not.
 * @property {boolean} videos Whether the config's `video` holds. Like a trace, a video shows all that was typed.
 * @property {{ outputDir: string } | null} features The options of playwright-bdd, if the specs are to be made of features.
 */

/** @type {Plan} */
exports.plan = JSON.parse(require("node:fs").readFileSync(String(process.env.ARTK_RUN), "utf8"));

/**
 * The mark tells our lines from whatever the user's config prints.
 * @param {string} event
 * @param {object} details
 */
exports.lineFor = (event, details) => `\n@artk ${JSON.stringify({ event, ...details }, wellFormed)}\n`;

/**
 * Half of a surrogate pair is no JSON to Rust, and the whole event would be lost.
 * @type {(key: string, value: unknown) => unknown}
 */
const wellFormed = (_, value) => (typeof value === "string" ? value.replace(/\p{Surrogate}/gu, "\ufffd") : value);
