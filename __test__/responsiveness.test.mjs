// Work that cannot look for an interrupt, or that waits, holds up nobody. `bench/responsiveness.mjs` has the times.
import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { setTimeout as delay } from "node:timers/promises";
import { generateJourneyTests } from "../index.js";
import { assertExit, journey, Project } from "./support/index.mjs";
import { stalledGen } from "./support/stalled.mjs";

const onUnix = { skip: process.platform === "win32", timeout: 60_000 };
const FILES = {
  "artk/autogen.config.yml": "version: 1\n",
  "journeys/a.md": journey({ steps: ["Go to /", 'See "Hi"'] }),
};

test("a signal ends the wait for the lock, and work that is stuck, with nothing written", onUnix, async (t) => {
  const project = Project.create(t, FILES);
  const holder = await stalledGen(project.dir);
  t.after(holder.end);
  const before = project.files();

  // It signals itself once it listens, since a signal from outside could come before that.
  project.write("node_modules/signal.cjs", 'setTimeout(() => process.kill(process.pid, "SIGTERM"), 200);');
  const waiter = await project.json(["gen"], { NODE_OPTIONS: "--require ./node_modules/signal.cjs" });
  assert.equal(assertExit(waiter, 130).diagnostics[0].code, "ARTK_E_INTERRUPTED");

  holder.child.kill("SIGINT");
  assert.deepEqual(await holder.done, [130, null]);
  assert.deepEqual(project.files(), before);
});

test("a signal while a few files are being written lets all of them be written", onUnix, async (t) => {
  const project = Project.create(t, FILES);
  const ids = Array.from({ length: 200 }, (_, at) => `JRN-${1000 + at}`);
  for (const id of ids) project.write(`journeys/${id}.md`, journey({ id, steps: ["Go to /", `See "${id}"`] }));
  fs.mkdirSync(project.path("tests/journeys"), { recursive: true });
  const { child, done } = project.start(["gen"]);
  const watcher = fs.watch(project.path("tests/journeys"), () => {
    watcher.close();
    child.kill("SIGINT");
  });
  await done;
  assertExit(await project.artk(["gen", "--check"]));
});

test("library calls that wait leave Node's own threads free", onUnix, async (t) => {
  const project = Project.create(t, FILES);
  const holder = await stalledGen(project.dir);
  const calls = Array.from({ length: 8 }, () => generateJourneyTests({ rootDir: project.dir }));
  const reading = fs.promises.readFile(project.path("journeys/a.md")).then(() => "read");
  const first = await Promise.race([reading, ...calls, delay(10_000, "stalled", { ref: false })]);
  await holder.end();
  assert.equal(first, "read");
  assert.ok((await Promise.all(calls)).every(({ ok }) => ok));
});
