// `implement` with a person at the keyboard and at the browser.
import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { stripVTControlCharacters } from "node:util";
import { root } from "../../scripts/lib/shell.mjs";
import { initialised } from "./implemented.mjs";
import { serve } from "./server.mjs";

const PATIENCE_MS = 90_000;

/** Why there is no pseudo-terminal here, if there is none. */
export const noTerminal =
  !spawnSync("script", ["--version"], { encoding: "utf8" }).stdout?.includes("util-linux") &&
  "needs the `script` of util-linux";

// It stands for the person's mouse, and for their closing the window.
const HAND = `
    hand: [async ({ page }, use) => {
      const obey = async () => {
        const order = await (await fetch(process.env.ARTK_BASE_URL + "/hand" + new URL(page.url()).pathname)).text();
        const box = order.startsWith("#") && (await page.locator(order).boundingBox());
        if (box) await page.mouse.dblclick(box.x + box.width / 2, box.y + box.height / 2);
        if (order === "close") await page.context().browser().close();
      };
      const timer = setInterval(() => obey().catch(() => {}), 100);
      await use(undefined);
      clearInterval(timer);
    }, { auto: true }],
    actorName: [`;

/**
 * A project and its app. `heard` lists what the pages have told with `tell(word)`. `hand(path, order)` double-clicks a `#id` on
 * the page that is open at `path`, or does `close`.
 */
export async function attended(t, pages) {
  const project = await initialised(t, { patience: 1000 });
  project.edit("tests/modules/foundation/fixtures.ts", "actorName: [", HAND);
  // So that `--headed` needs no display.
  project.edit("playwright.config.ts", "launchOptions: {", 'launchOptions: { args: ["--headless"],');
  const [heard, orders] = [[], new Map()];
  const { url } = await serve(t, (request, response) => {
    const [, kind, rest] = /^(?:\/(hand|tell))?(.*)$/.exec(request.url);
    if (kind === "tell") heard.push(rest.slice(1));
    const order = kind === "hand" && orders.get(rest);
    if (order) orders.delete(rest);
    const script = "<script>const tell = (word) => fetch('/tell/' + word)</script>";
    response.setHeader("content-type", "text/html; charset=utf-8");
    response.end(kind ? order || "" : `<!doctype html>${script}${pages[rest] ?? ""}`);
  });
  return { project, heard, env: { ARTK_BASE_URL: url }, hand: (page, order) => orders.set(page, order) };
}

/** A running `artk-autogen`, in a pseudo-terminal unless `hasTerminal` is false. It is ended with the test `t`. */
export function start(t, project, args, env, hasTerminal = true) {
  const command = [process.execPath, path.join(root, "bin/artk-autogen.js"), ...args];
  const inTerminal = ["script", "-qefc", `exec ${command.map((word) => `'${word}'`).join(" ")}`, "/dev/null"];
  const [program, ...rest] = hasTerminal ? inTerminal : command;
  const { CI: _, NODE_EXTRA_CA_CERTS: __, NODE_TEST_CONTEXT: ___, ...inherited } = process.env;
  const child = spawn(program, rest, { cwd: project.dir, env: { ...inherited, SHELL: "/bin/sh", ...env } });
  t.after(() => child.kill());
  let [written, read, hasEnded] = ["", 0, false];
  for (const stream of [child.stdout, child.stderr]) stream.setEncoding("utf8").on("data", (text) => (written += text));
  const shown = () => stripVTControlCharacters(written).replaceAll("\r\n", "\n");
  const ended = once(child, "close").then(([code]) => ((hasEnded = true), { code, output: shown() }));
  return {
    ended,
    type: (text) => child.stdin.write(text),
    interrupt: () => (hasTerminal ? child.stdin.write("\x03") : child.kill("SIGINT")),
    /** Waits for the pattern, and returns all that was shown since the last one. */
    async sees(pattern) {
      for (const giveUp = Date.now() + PATIENCE_MS; ; await sleep(10)) {
        const [isOver, text] = [hasEnded || Date.now() > giveUp, shown().slice(read)];
        const found = pattern.exec(text);
        assert.ok(found || !isOver, `no ${pattern} after:\n${shown()}`);
        if (!found) continue;
        read += found.index + found[0].length;
        return text.slice(0, found.index + found[0].length);
      }
    },
  };
}

export function assertTidy(project) {
  assert.deepEqual(
    fs.readdirSync(project.dir).filter((name) => name.startsWith(".artk-")),
    [],
  );
}
