// Real pages of the proving ground's apps, frozen: their DOM and their styles, without their scripts.
/* global CSSImportRule, document */
import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import net from "node:net";
import os from "node:os";
import path from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { fail, readJson, root } from "../../scripts/lib/shell.mjs";

const APPS = path.join(root, "../shared/proving-ground/apps");
// An app installs itself on first use.
const START_MS = 10 * 60_000;

/** @typedef {import("@playwright/test").Page} Page */
/** @typedef {{ name: string, url: string, html: string }} Capture */
/** @typedef {(page: Page, keep: (name: string) => Promise<void>, account: Record<string, string>) => Promise<void>} Tour */

/** @type {(page: Page, account: Record<string, string>) => Promise<void>} */
async function logIn(page, { username, password }) {
  await page.locator("[name=username]").fill(username);
  await page.locator("[name=password]").fill(password);
  await page.keyboard.press("Enter");
  await page.locator("[name=password]").waitFor({ state: "detached" });
}

/** @type {Record<string, Tour>} */
const TOURS = {
  async "django-admin"(page, keep, account) {
    await page.goto("/admin/login/");
    await keep("login");
    await logIn(page, account);
    const routes = ["", "auth/user/", "auth/user/add/", "auth/user/2/change/", "auth/user/2/delete/"];
    for (const route of [...routes, "auth/group/", "auth/group/add/", "password_change/"]) {
      await page.goto(`/admin/${route}`);
      await keep(route || "index");
    }
  },
  async "react-admin"(page, keep, account) {
    await page.goto("/#/login");
    await page.locator("[name=username]").waitFor();
    await keep("login");
    await logIn(page, account);
    const ready = { posts: "tbody tr", "posts/create": "[name=title]", comments: "tbody tr" };
    for (const [route, sign] of Object.entries({
      ...ready,
      "comments/create": "[name=email]",
      "posts/1": "textarea",
    })) {
      await page.goto(`/#/${route}`);
      await page.locator(sign).first().waitFor();
      await keep(route);
    }
    await page.getByRole("button", { name: "Delete" }).click();
    await page.getByRole("dialog").waitFor();
    await keep("dialog");
  },
  async todomvc(page, keep) {
    await page.goto("/");
    for (const title of ["Buy milk", "Walk the dog", "File taxes"]) {
      await page.getByRole("textbox").fill(title);
      await page.keyboard.press("Enter");
    }
    await page.getByRole("listitem").getByRole("checkbox").first().check();
    await keep("list");
  },
};

/** Runs in the page. */
function freeze() {
  const rules = (/** @type {CSSStyleSheet | null} */ sheet) => Array.from(sheet?.cssRules ?? []);
  const text = (/** @type {CSSRule} */ rule) =>
    rule instanceof CSSImportRule ? rules(rule.styleSheet).map((inner) => inner.cssText) : rule.cssText;
  const copy = /** @type {HTMLElement} */ (document.documentElement.cloneNode(true));
  copy.querySelectorAll("script, link, style").forEach((element) => element.remove());
  const style = document.createElement("style");
  style.textContent = Array.from(document.styleSheets).flatMap(rules).flatMap(text).join("\n");
  style.append("* { transition: none !important; animation: none !important }");
  copy.querySelector("head")?.append(style);
  return `<!doctype html>${copy.outerHTML}`;
}

/**
 * @param {import("@playwright/test").Browser} browser
 * @param {Record<string, string>} running The addresses of the apps that need not be started.
 */
export async function capture(browser, running) {
  if (!fs.existsSync(APPS)) fail(`${APPS} is missing`, "this benchmark needs the proving ground beside the checkout");
  /** @type {Capture[]} */
  const captures = [];
  for (const [app, tour] of Object.entries(TOURS)) {
    const { readyPath, actors } = readJson(path.join(APPS, app, "app.json"));
    const server = running[app] ? { url: running[app], stop() {} } : await start(app, readyPath);
    try {
      const page = await browser.newPage({ baseURL: server.url });
      const keep = async (/** @type {string} */ name) => {
        const url = page.url().replace(server.url, "http://captured.test");
        captures.push({ name: `${app} ${name}`, url, html: await atRest(page) });
      };
      await tour(page, keep, actors.admin);
      await page.close();
    } finally {
      server.stop();
    }
  }
  return captures;
}

/** @param {Page} page */
async function atRest(page) {
  let [before, now] = ["", await page.evaluate(freeze)];
  for (let looks = 0; before !== now && looks < 20; looks++) {
    await delay(300);
    [before, now] = [now, await page.evaluate(freeze)];
  }
  return now;
}

/** @type {(app: string, readyPath: string) => Promise<{ url: string, stop(): void }>} */
async function start(app, readyPath) {
  const probe = net.createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = /** @type {net.AddressInfo} */ (probe.address());
  await once(probe.close(), "close");
  const scratch = fs.mkdtempSync(path.join(os.tmpdir(), "artk-bench-"));
  const env = { ...process.env, TMPDIR: scratch };
  const child = spawn("bash", [path.join(APPS, app, "start"), String(port)], { env, stdio: "ignore" });
  child.on("exit", () => fs.rmSync(scratch, { recursive: true, force: true }));
  const [url, deadline] = [`http://127.0.0.1:${port}`, Date.now() + START_MS];
  while (!(await fetch(url + readyPath).catch(() => null))?.ok) {
    if (child.exitCode !== null || Date.now() > deadline) {
      child.kill();
      fail(`${app} did not start`, `run \`${path.join(APPS, app, "start")} ${port}\` to see why`);
    }
    await delay(200);
  }
  return { url, stop: () => child.kill() };
}
