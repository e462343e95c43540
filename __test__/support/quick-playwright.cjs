// Playwright keeps what it has transpiled by the file's path, and every test has a new project. So each would transpile
// the same foundation again, for about two seconds. This keeps Babel's results by the file's name and text.
"use strict";

const { createHash } = require("node:crypto");
const fs = require("node:fs");
const Module = require("node:module");
const path = require("node:path");

const FOLDER = path.join(__dirname, "../../node_modules/.cache/artk-transpiled");

// Playwright's processes end too soon here for optimized code to repay its compilation.
if (/playwright/.test(process.argv[1] ?? "")) require("node:v8").setFlagsFromString("--no-opt");

const load = Module._load;
Module._load = function (request, parent, ...rest) {
  const exported = load.call(this, request, parent, ...rest);
  if (!/\bbabelBundle(\.js)?$/.test(request) || !exported.babelTransform) return exported;
  const babelTransform = (code, filename, ...options) => {
    const transform = () => exported.babelTransform(code, filename, ...options);
    if (!/[\\/]foundation[\\/]/.test(filename)) return transform();
    // The bundle's size stands for its version.
    const { size } = fs.statSync(Module._resolveFilename(request, parent));
    return kept([size, path.basename(filename), code, options], transform);
  };
  return { ...exported, babelTransform };
};

function kept(key, transform) {
  const file = path.join(FOLDER, createHash("sha1").update(JSON.stringify(key)).digest("hex"));
  if (fs.existsSync(file)) return JSON.parse(fs.readFileSync(file, "utf8"));
  const result = transform();
  if (!result?.code) return result;
  const draft = `${file}.${Math.random()}`;
  fs.mkdirSync(FOLDER, { recursive: true });
  fs.writeFileSync(draft, JSON.stringify({ code: result.code, map: result.map }));
  fs.renameSync(draft, file);
  return result;
}
