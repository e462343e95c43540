// Finding the addon, and the thin layer over it.
import assert from "node:assert/strict";
import fs from "node:fs";
import { createRequire } from "node:module";
import path from "node:path";
import { test } from "node:test";
import * as imported from "../index.js";
import { call, callSync } from "../src/node/js/addon.js";
import { assertExit, Project, root } from "./support/index.mjs";

const PLATFORM = `${process.platform}-${process.arch}`;
const PACKAGE = `@artk/core-autogen-${fs.readdirSync(path.join(root, "npm")).find((name) => name.startsWith(PLATFORM))}`;
const NO_OVERRIDE = { ARTK_ADDON: "" };

/** The package's JavaScript, without a binary. */
function withoutAddon(t) {
  const project = Project.empty(t);
  for (const name of ["bin", "index.js", "src/node/js"]) {
    fs.cpSync(path.join(root, name), project.path(name), { recursive: true });
  }
  return project;
}

/** The package, with `source` in place of its platform package. */
const withFakeAddon = (t, source) => withoutAddon(t).write(`node_modules/${PACKAGE}/index.js`, source);

test("import and require give every function of the addon", () => {
  const { functions, syncFunctions } = callSync("describe");
  const required = createRequire(import.meta.url)(root);
  for (const { name } of [...functions, ...syncFunctions]) {
    assert.equal(typeof required[name], "function", `${name} is missing; run \`npm run generate\``);
    assert.equal(imported[name], required[name]);
  }
});

test("arguments of the wrong type are wrong use", async () => {
  assert.throws(() => imported.mapStep(42), { code: "ARTK_E_USAGE", message: /mapStep takes strings/ });
  await assert.rejects(call("verifyJourney", "JRN-0001"), { code: "ARTK_E_USAGE", message: /one object of options/ });
});

test("a missing addon names the platform and the remedy", async (t) => {
  const project = withoutAddon(t);
  const { stderr } = assertExit(await project.node(["bin/gen.js"], NO_OVERRIDE), 2);
  assert.match(stderr, new RegExp(`addon for ${PLATFORM} is missing\n.*${PACKAGE}.*Rust`));
  const { stdout } = assertExit(await project.node(["bin/gen.js", "--json"], NO_OVERRIDE), 2);
  assert.equal(JSON.parse(stdout).diagnostics[0].code, "ARTK_E_SETUP");
});

test("an addon for another platform says why it does not load", async (t) => {
  const project = withoutAddon(t).write("artk-autogen.node", "not a library");
  const { stderr } = assertExit(await project.node(["bin/gen.js"], NO_OVERRIDE), 2);
  assert.match(stderr, /does not load: .*artk-autogen\.node/s);
});

test("the platform package is preferred, and each shim names its command", async (t) => {
  const project = withFakeAddon(t, `exports.runCommandLine = async (args) => (console.log(...args), '{"value":3}');`);
  fs.copyFileSync(path.join(root, "artk-autogen.node"), project.path("artk-autogen.node"));
  for (const command of ["gen", "validate", "verify"]) {
    const { stdout } = assertExit(await project.node([`bin/${command}.js`, "--quiet"], NO_OVERRIDE), 3);
    assert.equal(stdout, `${command} --quiet\n`);
  }
});

test("Ctrl-C asks the work to stop, and a second one exits", { skip: process.platform === "win32" }, async (t) => {
  const neverStops = `
    exports.interrupt = () => console.log("asked");
    exports.tryToHalt = () => false;
    exports.runCommandLine = () => new Promise(() => setInterval(() => console.log("working"), 400));`;
  const { child, done } = withFakeAddon(t, neverStops).spawn(process.execPath, ["bin/verify.js"], NO_OVERRIDE);
  child.stdout.on("data", (text) => text.includes("working") && child.kill("SIGINT"));
  const { signal, stdout } = await done;
  assert.equal(signal, "SIGINT");
  assert.match(stdout, /asked\n(working\n)+/);
});
