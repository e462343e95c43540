// `npm run demo`: sets everything up, implements the example Journeys in .demo/, and shows what came of them.
import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import path from "node:path";
import { start } from "../examples/app/server.mjs";
import { setUp } from "./lib/setup.mjs";
import { fail, root } from "./lib/shell.mjs";

const SHOWN = "JRN-1005";
const project = path.join(root, ".demo");

setUp();
createProject();
const app = await start();
await artk("init");
fs.cpSync(path.join(root, "examples/journeys"), path.join(project, "journeys"), { recursive: true });
await artk("implement");
await app.close();

show("journeys");
show("tests/journeys");
heading("Next");
console.log("The specs are in .demo/tests/journeys, and their page objects in .demo/tests/modules/features.");
console.log("examples/README.md shows how to run them with plain Playwright, and how to see one heal.");

/** An empty project with this package installed. Node finds Playwright in the checkout above it. */
function createProject() {
  fs.rmSync(project, { recursive: true, force: true });
  fs.mkdirSync(path.join(project, "node_modules/@artk"), { recursive: true });
  fs.symlinkSync(root, path.join(project, "node_modules/@artk/core-autogen"), "junction");
  fs.writeFileSync(path.join(project, "package.json"), '{ "name": "tally-tests", "private": true }\n');
}

/**
 * The app runs in this process, so waiting must not block it.
 * @param {string} command
 */
async function artk(command) {
  heading(`$ npx artk-autogen ${command}`);
  const args = [path.join(root, "bin/artk-autogen.js"), command];
  const child = spawn(process.execPath, args, { cwd: project, env: { ...process.env, ...app.env }, stdio: "inherit" });
  const [status] = await once(child, "exit");
  if (status !== 0) fail(`\`${command}\` did not succeed`, "the project is in .demo/");
}

/** @param {string} folder */
function show(folder) {
  for (const name of fs.readdirSync(path.join(project, folder)).filter((name) => name.startsWith(SHOWN))) {
    heading(`.demo/${folder}/${name}`);
    console.log(fs.readFileSync(path.join(project, folder, name), "utf8").trimEnd());
  }
}

/** @param {string} text */
function heading(text) {
  console.log(process.stdout.hasColors?.() ? `\n\x1b[1m${text}\x1b[0m` : `\n${text}`);
}
