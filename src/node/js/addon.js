// Finds the native addon, and turns its JSON replies into values and errors.
// Every command starts here, so it loads no other module unless something is wrong.
"use strict";

const PLATFORM = `${process.platform}-${process.arch}`;

/** @type {Record<string, string[] | undefined>} */
const PREBUILT = {
  // Asking which C library is in use costs more than trying both: the wrong one is absent, or does not load.
  "linux-x64": ["linux-x64-gnu", "linux-x64-musl"],
  "linux-arm64": ["linux-arm64-gnu", "linux-arm64-musl"],
  "darwin-x64": ["darwin-x64"],
  "darwin-arm64": ["darwin-arm64"],
  "win32-x64": ["win32-x64-msvc"],
};

/**
 * @typedef {{ cwd: string, env: NodeJS.ProcessEnv, execPath: string }} Caller
 * @typedef {object} Addon
 * @property {(args: string[], caller: Caller) => Promise<string>} runCommandLine
 * @property {(name: string, options: string, caller: Caller) => Promise<string>} call
 * @property {(name: string, args: string[]) => string} callSync
 * @property {() => void} interrupt
 * @property {() => boolean} tryToHalt
 */

/** @type {Addon | undefined} */
let loaded;
const addon = () => (loaded ??= load());

/** @returns {Addon} */
function load() {
  const packages = (PREBUILT[PLATFORM] ?? []).map((target) => `@artk/core-autogen-${target}`);
  const chosen = process.env.ARTK_ADDON;
  const places = chosen ? [require("node:path").resolve(chosen)] : [...packages, "../../../artk-autogen.node"];
  const faults = [];
  for (const place of places) {
    try {
      return require(place);
    } catch (error) {
      const { code, message } = /** @type {NodeJS.ErrnoException} */ (error);
      if (code !== "MODULE_NOT_FOUND") faults.push(message);
    }
  }
  const problem = faults.length > 0 ? `does not load: ${faults.join("; ")}` : "is missing";
  throw failure("ARTK_E_SETUP", `the native addon for ${PLATFORM} ${problem}`, remedy(packages));
}

/** @param {string[]} packages */
function remedy(packages) {
  if (process.env.ARTK_ADDON) return `ARTK_ADDON names ${process.env.ARTK_ADDON}; correct it, or unset it`;
  const build = "with Rust on the PATH, run `npm run build` in a checkout, or install from git with scripts allowed";
  if (packages.length === 0) return `there is no prebuilt addon for this platform; ${build}`;
  return `install again without --omit=optional, so that npm adds ${packages.join(" or ")}; or, ${build}`;
}

/** @type {(code: string, message: string, help: string | null) => ReturnType<typeof toError>} */
const failure = (code, message, help) =>
  toError({ code, severity: "error", message, help, file: null, line: null, column: null });

/** @param {{ code: string, message: string, help: string | null } & Record<string, unknown>} diagnostic */
function toError(diagnostic) {
  const { code, message, help } = diagnostic;
  return Object.assign(new Error(help ? `${message}\n${help}` : message), { code, diagnostic });
}

/** @param {string} reply */
function unwrap(reply) {
  const { value, error } = JSON.parse(reply);
  if (error) throw toError(error);
  return value;
}

const caller = () => ({ cwd: process.cwd(), env: { ...process.env }, execPath: process.execPath });

/** @type {(name: string, options?: object) => Promise<any>} */
exports.call = async (name, options = {}) => {
  if (typeof options !== "object" || options === null || Array.isArray(options)) {
    throw failure("ARTK_E_USAGE", `${name} takes one object of options`, `call it as ${name}({ … })`);
  }
  return unwrap(await addon().call(name, JSON.stringify(options), caller()));
};

/** @type {(name: string, ...args: (string | undefined)[]) => any} */
exports.callSync = (name, ...args) => {
  while (args.length > 0 && args.at(-1) === undefined) args.pop();
  if (!args.every((arg) => typeof arg === "string")) {
    throw failure("ARTK_E_USAGE", `${name} takes strings`, 'to pass a file, read it with the encoding "utf8"');
  }
  return unwrap(addon().callSync(name, args));
};

/**
 * The first signal lets the work stop at a safe point; the second does not wait.
 * @param {string[]} args
 */
function stopOnSignals(args) {
  /** @type {number | undefined} */
  let first;
  const halt = () => {
    if (process.exitCode !== undefined || !addon().tryToHalt()) return;
    print(failure("ARTK_E_INTERRUPTED", "interrupted", null).diagnostic, args);
    process.exit(130);
  };
  const stop = () => {
    if (!first) setInterval(halt, 25).unref();
    first ??= Date.now();
    addon().interrupt();
    // `npm run` passes on the Ctrl-C that the terminal has sent us too, so one key press can arrive twice.
    if (Date.now() - first < 300) return;
    process.removeAllListeners("SIGINT").kill(process.pid, "SIGINT");
  };
  process.on("SIGINT", stop).on("SIGTERM", stop);
}

/** @type {(diagnostic: Parameters<typeof toError>[0], args: string[]) => void} */
function print(diagnostic, args) {
  const { code, message, help } = diagnostic;
  if (args.includes("--json")) console.log(JSON.stringify({ ok: false, journeys: [], diagnostics: [diagnostic] }));
  else console.error(`error[${code}]: ${message}${help ? `\n  = help: ${help}` : ""}`);
}

/** @param {string[]} args */
exports.main = async (args) => {
  try {
    stopOnSignals(args);
    process.exitCode = unwrap(await addon().runCommandLine(args, caller()));
  } catch (error) {
    const { diagnostic } = /** @type {ReturnType<typeof toError>} */ (error);
    if (!diagnostic) throw error;
    print(diagnostic, args);
    process.exitCode = 2;
  }
};
