// Finds the native addon, and turns its JSON replies into values and errors.
"use strict";

const addon = require(process.env.ARTK_ADDON ?? "../../../artk-autogen.node");

const caller = () => ({ cwd: process.cwd(), env: { ...process.env }, execPath: process.execPath });

/** @param {string} reply */
function unwrap(reply) {
  const { value, error } = JSON.parse(reply);
  if (!error) return value;
  const { code, message, help } = error;
  throw Object.assign(new Error(help ? `${message}\n${help}` : message), { code, diagnostic: error });
}

/** @type {(name: string, options?: object) => Promise<any>} */
exports.call = async (name, options = {}) => unwrap(await addon.call(name, JSON.stringify(options), caller()));

/** @type {(name: string, ...args: string[]) => any} */
exports.callSync = (name, ...args) => unwrap(addon.callSync(name, args));

/** @param {string[]} args */
exports.main = async (args) => {
  for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, addon.interrupt);
  process.exitCode = unwrap(await addon.runCommandLine(args, caller()));
};
