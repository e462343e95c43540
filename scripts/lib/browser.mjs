// A Chromium for the tests and the demo.
import fs from "node:fs";
import { createRequire } from "node:module";
import { attempt, fail } from "./shell.mjs";

const require = createRequire(import.meta.url);

/** What `npm run test:quick` gives as ARTK_BROWSER. It is no file, so whatever asks for a browser fails, and names it. */
export const NO_BROWSER = "no-browser-in-quick-tests";

/** The executable that generated tests would use: the one that ARTK_BROWSER names, else Playwright's, else the system's. */
export function findBrowser() {
  const { chromium } = require("@playwright/test");
  // tsx's own `require` would load a second Playwright, which refuses to run beside the first.
  const unregister = require("tsx/cjs/api").register();
  const foundation = require("../../src/compile/emit/foundation/browser");
  unregister();
  /** @type {string} */
  const file = foundation.findBrowser() ?? chromium.executablePath();
  return process.env.ARTK_BROWSER || fs.existsSync(file) ? file : undefined;
}

/** Gets a browser, unless the machine has one. */
export function ensureBrowser() {
  if (findBrowser()) return;
  for (const install of [downloadFromPlaywright, installWithApt]) {
    install();
    if (findBrowser()) return;
  }
  fail(
    "no browser was found, and none could be installed",
    "install Chrome, Chromium or Edge (Debian: `sudo apt-get install chromium`), or set ARTK_BROWSER to one",
  );
}

const canUseApt = () => process.getuid?.() === 0 && attempt("apt-get", ["-v"], { stdio: "ignore" }).status === 0;

function downloadFromPlaywright() {
  console.error("Downloading Playwright's Chromium");
  const cli = require.resolve("@playwright/test/cli");
  // Playwright tries five times, so on a closed network each try has to give up early.
  const env = { PLAYWRIGHT_DOWNLOAD_CONNECTION_TIMEOUT: process.env.PLAYWRIGHT_DOWNLOAD_CONNECTION_TIMEOUT ?? "4000" };
  const { status } = attempt(process.execPath, [cli, "install", "chromium"], { env, stdio: "ignore" });
  if (status !== 0) console.error("The download failed; `npx playwright install chromium` shows why");
  else if (canUseApt()) attempt(process.execPath, [cli, "install-deps", "chromium"]);
}

function installWithApt() {
  if (!canUseApt()) return;
  console.error("Installing the system's Chromium");
  const env = { DEBIAN_FRONTEND: "noninteractive" };
  attempt("apt-get", ["update", "-qq"], { env });
  attempt("apt-get", ["install", "-y", "-qq", "--no-install-recommends", "chromium", "fonts-liberation"], { env });
}
