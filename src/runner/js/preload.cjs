// Runs first in each of Playwright's processes. Much of their start goes into compiling the same few bundles, so V8's
// compiled code is kept in the `node_modules/.cache` beside them. Node 20 has no such cache of its own.
"use strict";

const { createHash } = require("node:crypto");
const fs = require("node:fs");
const Module = require("node:module");
const path = require("node:path");
const vm = require("node:vm");

const BUNDLE = /^(.*[\\/]node_modules)[\\/]playwright(?:-core)?[\\/]lib[\\/].*(?:Bundle(?:Impl)?|expect)\.js$/;
const SMALLEST = 200_000;

const loader = /** @type {any} */ (Module.prototype);
const compile = loader._compile;

/** @type {(this: NodeJS.Module, source: string, filename: string, ...rest: unknown[]) => unknown} */
loader._compile = function (source, filename, ...rest) {
  const packages = source.length >= SMALLEST && BUNDLE.exec(filename)?.[1];
  // Kept code cannot `import()`. In quotes the word is only text.
  if (!packages || /(?<![`'"\w.])import\(/.test(source)) return compile.call(this, source, filename, ...rest);
  const file = path.join(packages, ".cache/artk-autogen", digest(`${filename} ${process.version}`).toString("hex"));
  // V8 itself compares no more of the source than its length.
  const stamp = digest(source);
  const cachedData = read(file, stamp);
  const script = new vm.Script(Module.wrap(source), { filename, cachedData });
  const require = Object.assign(this.require.bind(this), Module.createRequire(filename));
  const result = script.runInThisContext().call(this.exports, this.exports, require, this, filename, this.path);
  // By now the functions that loading calls are compiled too.
  if (!cachedData || script.cachedDataRejected) write(file, stamp, script);
  return result;
};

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
