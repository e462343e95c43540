// What a fresh clone lacks. It imports no package, since there may be none yet.
import fs from "node:fs";
import path from "node:path";
import { ensureBrowser } from "./browser.mjs";
import { buildAddon } from "./cargo.mjs";
import { readJson, root, run } from "./shell.mjs";

/** Installs the packages, builds the addon and gets a browser. Each is skipped when it is there. */
export function setUp() {
  if (!packagesAreCurrent()) run("npm", ["ci", "--include=dev", "--ignore-scripts", "--no-audit", "--no-fund"]);
  buildAddon();
  ensureBrowser();
}

function packagesAreCurrent() {
  const locked = readJson("package-lock.json").packages;
  return Object.keys(readJson("package.json").devDependencies).every((name) => {
    const manifest = path.join(root, "node_modules", name, "package.json");
    return fs.existsSync(manifest) && readJson(manifest).version === locked[`node_modules/${name}`]?.version;
  });
}
