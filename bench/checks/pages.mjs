// The pages whose checks are broken: real ones of the proving ground's apps, captured once and kept.
import { createHash } from "node:crypto";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { readJson } from "../../scripts/lib/shell.mjs";
import { GROUND } from "../ground.mjs";
import { freeze } from "./freeze.mjs";

const CACHE = path.join(process.env.ARTK_GROUND_CACHE ?? path.join(os.homedir(), ".cache/artk-ground"), "pages");

/**
 * @typedef {import("@playwright/test").Page} Page
 * @typedef {{ selector: string, comesBy: "load" | "script" }} Message
 * @typedef {{ app: string, name: string, head: string, body: string, message?: Message }} Capture
 * @typedef {(name: string, message?: Message) => Promise<void>} Keep
 * @typedef {{ page: Page, keep: Keep, visit: (...routes: string[]) => Promise<void> }} Visitor
 * @typedef {(visitor: Visitor, actors: Record<string, Record<string, string>>) => Promise<void>} Tour
 */

/** @type {(page: Page, route: string, account: Record<string, string>) => Promise<void>} */
async function logIn(page, route, { username, password }) {
  await page.context().clearCookies();
  await page.goto(route);
  await page.getByLabel("Username").fill(username);
  await page.locator("[type=password]").fill(password);
  await page.keyboard.press("Enter");
  await page.locator("[type=password]").waitFor({ state: "detached" });
}

/** @type {Record<string, Tour>} */
const TOURS = {
  async "apps/django-admin"({ page, keep, visit }, { admin, auditor }) {
    await logIn(page, "/admin/login/", auditor);
    await visit("/admin/auth/user/2/change/", "/admin/auth/user/5/change/");
    await logIn(page, "/admin/login/", admin);
    await visit("/admin/", "/admin/auth/user/", "/admin/auth/group/", "/admin/auth/user/2/delete/");
    for (const route of ["/admin/auth/user/4/change/", "/admin/auth/group/1/change/"]) {
      await visit(route);
      await page.getByRole("button", { name: "Save and continue editing" }).click();
      await keep(`${route}, saved`, { selector: ".messagelist", comesBy: "load" });
    }
  },
  async "apps/react-admin"({ page, keep }, { admin }) {
    await logIn(page, "/#/login", admin);
    const signs = { posts: "td >> text=Tom Becker", "posts/1": "textarea", comments: "td >> text=Regatta" };
    for (const [route, sign] of Object.entries(signs)) {
      await page.goto(`/#/${route}`);
      await page.locator(sign).first().waitFor();
      await keep(`/#/${route}`);
    }
    for (const name of ["Approve", "Reject"]) {
      await page.getByRole("button", { name }).first().click();
      await keep(`/#/comments, after ${name}`, { selector: ".MuiSnackbar-root", comesBy: "script" });
      await page.locator(".MuiSnackbar-root").waitFor({ state: "detached" });
    }
  },
  async "apps/todomvc"({ page, keep }) {
    await page.goto("/");
    for (const title of ["Buy milk", "Walk the dog", "File taxes", "Book 2 tickets"]) {
      await page.getByRole("textbox").fill(title);
      await page.keyboard.press("Enter");
    }
    await page.getByRole("listitem").getByRole("checkbox").first().check();
    await keep("/");
  },
  async "more-apps/trac"({ page, keep, visit }, { admin }) {
    await visit("/ticket/1", "/ticket/3", "/ticket/4", "/roadmap", "/query?status=!none&order=id");
    await logIn(page, "/login", admin);
    await visit("/admin/ticket/components", "/admin/ticket/milestones", "/admin/general/basics");
    await page.getByRole("button", { name: "Apply changes" }).click();
    await keep("/admin/general/basics, saved", { selector: "#notice", comesBy: "load" });
  },
  async "more-apps/dokuwiki"({ page, visit }, { admin }) {
    await visit("/doku.php?id=start", "/doku.php?id=handbook:fees", "/doku.php?id=handbook:mooring");
    await logIn(page, "/doku.php?do=login", admin);
    await visit("/doku.php?do=admin&page=usermanager", "/doku.php?do=profile");
  },
};

/**
 * An app is started only if its pages are not kept, or its tour has changed.
 * @type {(browser: import("@playwright/test").Browser, harness: any) => Promise<Capture[]>}
 */
export async function capturedPages(browser, { withApp }) {
  fs.mkdirSync(CACHE, { recursive: true });
  const captures = [];
  for (const [folder, tour] of Object.entries(TOURS)) {
    const recipe = createHash("sha256").update(`${tour}${freeze}`.replace(/\s/g, "")).digest("hex").slice(0, 8);
    const file = path.join(CACHE, `${path.basename(folder)}-${recipe}.json`);
    if (!fs.existsSync(file)) {
      console.error(`Capturing ${folder}`);
      const take = (/** @type {Record<string, string>} */ env) => capture(browser, folder, env.ARTK_BASE_URL);
      fs.writeFileSync(file, JSON.stringify(await withApp(path.join(GROUND, folder), [], take)));
    }
    captures.push(...readJson(file));
  }
  return captures;
}

/** @type {(browser: import("@playwright/test").Browser, folder: string, baseURL: string) => Promise<Capture[]>} */
async function capture(browser, folder, baseURL) {
  const page = await browser.newPage({ baseURL });
  /** @type {Capture[]} */
  const captures = [];
  /** @type {Keep} */
  const keep = async (name, message) => {
    if (message) await page.locator(message.selector).waitFor();
    await page.waitForLoadState();
    // Transitions end by setting styles, which the copy must have.
    await page.waitForFunction("document.getAnimations().every(({ playState }) => playState !== 'running')");
    captures.push({ app: path.basename(folder), name, message, ...(await page.evaluate(freeze)) });
  };
  const visit = async (/** @type {string[]} */ ...routes) => {
    for (const route of routes) {
      if (!(await page.goto(route))?.ok()) throw new Error(`${folder} has no page at ${route}`);
      await keep(route);
    }
  };
  await TOURS[folder]({ page, keep, visit }, readJson(path.join(GROUND, folder, "app.json")).actors);
  await page.close();
  return captures;
}
