// A `gen` that holds the project's lock and gets no further, as in long work that never looks for an interrupt.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import path from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { root } from "../../scripts/lib/shell.mjs";

/**
 * It is reading a catalog that is a named pipe. `end` kills it, unless it has ended.
 * @param {string} folder A project with no catalog and no reports.
 */
export async function stalledGen(folder) {
  const catalog = path.join(folder, "artk/selectors.catalog.json");
  execFileSync("mkfifo", [catalog]);
  const args = [path.join(root, "bin/artk-autogen.js"), "gen"];
  const child = spawn(process.execPath, args, { cwd: folder, stdio: "ignore" });
  const done = once(child, "exit");
  // Opening returns once it has begun to read. A look that it takes before it has the lock finds nothing.
  let pipe = await fs.promises.open(catalog, "w");
  while (!fs.existsSync(path.join(folder, "artk/reports/.lock"))) {
    await pipe.close();
    await delay(50);
    pipe = await fs.promises.open(catalog, "w");
  }
  fs.rmSync(catalog);
  const end = async () => {
    child.kill("SIGKILL");
    await done;
    await pipe.close();
  };
  return { child, done, end };
}
