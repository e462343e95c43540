// What a fresh clone lacks. It imports no package, since there may be none yet.
import fs from "node:fs";
import path from "node:path";
import { ensureBrowser } from "./browser.mjs";
import { buildAddon } from "./cargo.mjs";
import { readJson, root, run } from "./shell.mjs";

/** Installs the packages, builds the addon and gets a browser. Each is skipped when it is there. */
export function setUp() {
  setUpWithoutBrowser();
  ensureBrowser();
}

export function setUpWithoutBrowser() {
  if (!packagesAreCurrent()) run("npm", ["ci", "--include=dev", "--ignore-scripts", "--no-audit", "--no-fund"]);
  buildAddon();
}

export function testFiles() {
  const names = fs.readdirSync(path.join(root, "__test__")).filter((name) => name.endsWith(".test.mjs"));
  return names.map((name) => path.join(root, "__test__", name));
}

function packagesAreCurrent() {
  const locked = readJson("package-lock.json").packages;
  return Object.keys(readJson("package.json").devDependencies).every((name) => {
    const manifest = path.join(root, "node_modules", name, "package.json");
    return fs.existsSync(manifest) && readJson(manifest).version === locked[`node_modules/${name}`]?.version;
  });
}
