// The listings of the pages that the Rust tests of `src/page` work on.
import fs from "node:fs";
import path from "node:path";
import { chromium } from "@playwright/test";
import { findBrowser } from "./browser.mjs";
import { root } from "./shell.mjs";

const PAGES = path.join(root, "src/page/tests/fixtures");
export const OBSERVER = ["accessibility.js", "situation.js", "observe.js"]
  .map((name) => fs.readFileSync(path.join(root, "src/runner/js/page", name), "utf8"))
  .join("");

/** What the observer lists on each page, by the path of its recording. */
export async function listPages() {
  const browser = await chromium.launch({ executablePath: findBrowser() });
  try {
    const page = await browser.newPage();
    await page.addInitScript(OBSERVER);
    /** @type {Map<string, { nodes: object[] }>} */
    const listings = new Map();
    for (const name of fs.readdirSync(PAGES).filter((name) => name.endsWith(".html"))) {
      const body = fs.readFileSync(path.join(PAGES, name));
      await page.route("**", (route) => route.fulfill({ body, contentType: "text/html; charset=utf-8" }));
      // A redesign has the address of its original.
      await page.goto(`http://localhost/${name.split(/[-.]/)[0]}`);
      const listing = await page.evaluate(`window[Symbol.for("artk.observe")]("data-testid")`);
      listings.set(path.join(PAGES, name.replace(/html$/, "json")), JSON.parse(listing));
    }
    return listings;
  } finally {
    await browser.close();
  }
}
