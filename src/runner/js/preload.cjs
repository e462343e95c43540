// Runs first in each of Playwright's processes. Much of their start goes into compiling the same few bundles, so V8's
// compiled code is kept in the `node_modules/.cache` beside them.
"use strict";

const { createHash } = require("node:crypto");
const fs = require("node:fs");
const Module = /** @type {any} */ (require("node:module"));
const path = require("node:path");
const vm = require("node:vm");

const BUNDLE = /[\\/]playwright(?:-core)?[\\/]lib[\\/].*(?:babel|core|utils)Bundle(?:Impl)?\.js$/;
const DYNAMIC_IMPORT = /(?<![\w$.`])import(?=\((?:"[\w:@/.-]+"|\w+)\)(?! ?\{))/g;

const compile = Module.prototype._compile;
const packages = /^.*[\\/]node_modules(?=[\\/])/.exec(process.argv[1] ?? "")?.[0];
const folder = path.join(packages ?? "", ".cache/artk-autogen");

if (packages && Module.enableCompileCache) Module.enableCompileCache(folder);
else if (packages) Module.prototype._compile = compileOnce;

/**
 * What Node does by itself from 22.8 on.
 * @type {(this: NodeJS.Module, source: string, filename: string, ...rest: unknown[]) => unknown}
 */
function compileOnce(source, filename, ...rest) {
  if (source.length < 200_000 || !BUNDLE.test(filename)) return compile.call(this, source, filename, ...rest);
  const name = digest(`${filename} ${process.version}`).toString("hex");
  const text = Module.wrap(withImporter(source, filename, `import$${name}`));
  // V8 itself compares no more of the source than its length.
  const [file, stamp] = [path.join(folder, name), digest(text)];
  const cachedData = read(file, stamp);
  const script = new vm.Script(text, { filename, cachedData });
  const require = Object.assign(this.require.bind(this), Module.createRequire(filename));
  const result = script.runInThisContext().call(this.exports, this.exports, require, this, filename, this.path);
  // By now the functions that loading calls are compiled too.
  if (!cachedData || script.cachedDataRejected) write(file, stamp, script);
  return result;
}

/**
 * Kept code cannot `import()`, so it calls a global function of this name, which does so from the same file.
 * @type {(source: string, filename: string, name: string) => string}
 */
function withImporter(source, filename, name) {
  const importer = new Module(filename);
  compile.call(importer, "module.exports = (specifier) => import(specifier);", filename);
  Object.defineProperty(globalThis, name, { value: importer.exports, configurable: true });
  return source.replace(DYNAMIC_IMPORT, () => name);
}

/** @param {string | Buffer} data */
function digest(data) {
  return createHash("sha1").update(data).digest();
}

/** @type {(file: string, stamp: Buffer) => Buffer | undefined} */
function read(file, stamp) {
  try {
    const bytes = fs.readFileSync(file);
    const [head, code] = [bytes.subarray(0, 2 * stamp.length), bytes.subarray(2 * stamp.length)];
    return head.equals(Buffer.concat([stamp, digest(code)])) ? code : undefined;
  } catch {
    return undefined;
  }
}

/** @type {(file: string, stamp: Buffer, script: vm.Script) => void} */
function write(file, stamp, script) {
  try {
    fs.mkdirSync(path.dirname(file), { recursive: true });
    fs.accessSync(path.dirname(file), fs.constants.W_OK);
    const code = script.createCachedData();
    fs.writeFileSync(file, Buffer.concat([stamp, digest(code), code]));
  } catch {
    // Where the packages cannot be written to, each start compiles them.
  }
}
