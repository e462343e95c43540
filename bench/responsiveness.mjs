// How soon a signal is obeyed, whether waiting calls hold up their host, and what a large page costs. Not on Windows.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import http from "node:http";
import { createRequire } from "node:module";
import path from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { stalledGen } from "../__test__/support/stalled.mjs";
import { root } from "../scripts/lib/shell.mjs";
import { CONFIG, journey } from "./journeys.mjs";
import { CLI, folderWith, median, run } from "./measure.mjs";

/** @typedef {import("./measure.mjs").Row} Row */

/** The shares of a whole run at which a signal is sent. */
const MOMENTS = [0.3, 0.5, 0.7, 0.85];

/** @type {(context: import("./measure.mjs").Context) => Promise<Row[]>} */
export async function responsiveness({ scratch, rounds = 3 }) {
  const rows = [];
  for (const count of [1000, 10_000]) {
    const files = [CONFIG, ...Array.from({ length: count }, (_, index) => journey(index))];
    const size = `${count.toLocaleString("en")} Journeys`;
    rows.push(withinASecond(`Ctrl-C in \`gen\`, ${size}`, await duringGen(scratch, files)));
    rows.push(withinASecond(`SIGTERM while waiting for the lock, ${size}`, await duringWait(scratch, files)));
  }
  for (const count of [4, 40]) {
    rows.push(withinASecond(`Reading a file beside ${count} pending calls`, await besideCalls(scratch, count)));
  }
  rows.push(withinASecond("Ctrl-C in `verify`, while a page loads", await duringVerify(scratch)));
  const [theirs, ours] = [await onPage(scratch, 5000, rounds), await onPage(scratch, 50_000, rounds)];
  return [
    ...rows,
    { work: "`implement`, a page of 50,000 elements", beside: "5,000", ours, theirs, goal: { atMost: 12 } },
  ];
}

/** @type {(work: string, ms: number) => Row} */
const withinASecond = (work, ms) => ({
  work,
  beside: "a second",
  ours: { ms },
  theirs: { ms: 1000 },
  goal: { atMost: 1 },
});

/** @type {(cwd: string, ...args: string[]) => { done: Promise<unknown[]>, stop: (signal: NodeJS.Signals) => Promise<number> }} */
function start(cwd, ...args) {
  const child = spawn(process.execPath, [CLI, ...args], { cwd, stdio: "ignore" });
  const done = once(child, "exit");
  return { done, stop: (signal) => timed(() => (child.kill(signal), done)) };
}

/** @param {() => Promise<unknown>} work */
async function timed(work) {
  const began = performance.now();
  await work();
  return performance.now() - began;
}

/**
 * The longest wait, among the moments. After each, the next run must complete the work.
 * @type {(scratch: string, files: string[][]) => Promise<number>}
 */
async function duringGen(scratch, files) {
  const whole = run({ cwd: folderWith(scratch, files), args: [CLI, "gen"] }).ms;
  const waits = [];
  for (const moment of MOMENTS) {
    const cwd = folderWith(scratch, files);
    const { stop } = start(cwd, "gen");
    await delay(whole * moment);
    waits.push(await stop("SIGINT"));
    run({ cwd, args: [CLI, "gen"] });
    run({ cwd, args: [CLI, "gen", "--check"] });
    fs.rmSync(cwd, { recursive: true });
  }
  return Math.max(...waits);
}

/** @type {(scratch: string, files: string[][]) => Promise<number>} */
async function duringWait(scratch, files) {
  const cwd = folderWith(scratch, files);
  const holder = await stalledGen(cwd);
  const { done, stop } = start(cwd, "gen");
  await delay(1000);
  const ms = await stop("SIGTERM");
  await holder.end();
  assert.deepEqual(await done, [130, null]);
  return ms;
}

/** @type {(scratch: string, count: number) => Promise<number>} */
async function besideCalls(scratch, count) {
  const rootDir = folderWith(scratch, [CONFIG, journey(0)]);
  const { generateJourneyTests } = createRequire(import.meta.url)(root);
  const holder = await stalledGen(rootDir);
  const calls = Array.from({ length: count }, () => generateJourneyTests({ rootDir }));
  const ms = await timed(() => Promise.race([fs.promises.readFile(CLI), delay(5000, 0, { ref: false })]));
  await holder.end();
  await Promise.all(calls);
  return ms;
}

/**
 * Runs `use` in a project of one Journey, while its app is served.
 * @type {<T>(scratch: string, app: http.RequestListener, use: (make: () => string, url: string) => Promise<T>) => Promise<T>}
 */
async function withApp(scratch, app, use) {
  const server = http.createServer(app);
  await once(server.listen(0, "127.0.0.1"), "listening");
  const head = "id: JRN-0001\ntitle: Save\nstatus: clarified\ntier: smoke\nscope: app\nactor: user";
  const steps = '- Go to /\n- Click "Save"\n- See "Saved"';
  const text = `---\n${head}\n---\n\n## Acceptance Criteria\n\n### AC-1: It saves\n${steps}\n`;
  const make = () => {
    const cwd = folderWith(scratch, [CONFIG, ["journeys/a.md", text]]);
    fs.symlinkSync(path.join(root, "node_modules"), path.join(cwd, "node_modules"), "junction");
    run({ cwd, args: [CLI, "gen"] });
    return cwd;
  };
  const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
  return use(make, `http://127.0.0.1:${port}`).finally(() => server.close().closeAllConnections());
}

/** @param {string} scratch */
function duringVerify(scratch) {
  const visits = new EventTarget();
  const neverAnswers = () => void visits.dispatchEvent(new Event("visit"));
  return withApp(scratch, neverAnswers, async (make, url) => {
    const { done, stop } = start(make(), "verify", "--base-url", url);
    await Promise.race([once(visits, "visit"), done]);
    const ms = await stop("SIGINT");
    assert.deepEqual(await done, [130, null]);
    return ms;
  });
}

/**
 * The button comes after all the rows. They have links, since Playwright's own `getByRole` is quadratic in buttons.
 * @type {(scratch: string, elements: number, rounds: number) => Promise<import("./measure.mjs").Cost>}
 */
function onPage(scratch, elements, rounds) {
  const row = (/** @type {number} */ at) => `<tr><td>Part ${at}<td>${at % 97}<td><a href="/${at}">Edit</a>`;
  const rows = Array.from({ length: elements / 5 }, (_, at) => row(at)).join("");
  const page = `<!doctype html><table>${rows}</table><button onclick="this.after('Saved')">Save</button>`;
  /** @type {http.RequestListener} */
  const app = (_, response) => void response.writeHead(200, { "content-type": "text/html" }).end(page);
  return withApp(scratch, app, async (make, url) => {
    const times = [];
    while (times.length < rounds) {
      const { done } = start(make(), "implement", "--mode", "quick", "--base-url", url);
      times.push(await timed(async () => assert.deepEqual(await done, [0, null])));
    }
    return { ms: median(times) };
  });
}
