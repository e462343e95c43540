// Finds a browser on machines where `playwright install` cannot download one.
import fs from "node:fs";
import path from "node:path";
import { chromium } from "@playwright/test";
import { setting } from "./data.js";

/** Each is tried below every folder of `searchFolders`, best first. */
const BROWSERS = [
  "google-chrome",
  "google-chrome-stable",
  "Google Chrome.app/Contents/MacOS/Google Chrome",
  "Google/Chrome/Application/chrome.exe",
  "chromium",
  "chromium-browser",
  "Chromium.app/Contents/MacOS/Chromium",
  "Chromium/Application/chrome.exe",
  "microsoft-edge",
  "Microsoft Edge.app/Contents/MacOS/Microsoft Edge",
  "Microsoft/Edge/Application/msedge.exe",
];

/**
 * A value for `launchOptions.executablePath`: `ARTK_BROWSER`; else nothing, if
 * Playwright's own browser is installed; else Chrome, Chromium or Edge.
 */
export function findBrowser({ headed = Boolean(setting("HEADED")) } = {}) {
  const chosen = setting("ARTK_BROWSER");
  if (chosen) return chosen;
  if (hasOwnBrowser(headed)) return undefined;
  const folders = searchFolders();
  return BROWSERS.flatMap((browser) =>
    folders.map((folder) => path.join(folder, browser)),
  ).find((file) => fs.existsSync(file) && fs.statSync(file).isFile());
}

/** `playwright install --only-shell` installs a browser that has no window. */
function hasOwnBrowser(headed = false) {
  const whole = chromium.executablePath();
  const shell = whole.replace(
    /(.*[\\/]chromium)(-\d+)[\\/].*/,
    "$1_headless_shell$2",
  );
  return fs.existsSync(whole) || (!headed && fs.existsSync(shell));
}

function searchFolders() {
  const variables = [
    "PATH",
    "PROGRAMFILES",
    "PROGRAMFILES(X86)",
    "LOCALAPPDATA",
  ];
  return variables
    .flatMap((name) => process.env[name]?.split(path.delimiter) ?? [])
    .concat("/usr/bin", "/Applications")
    .filter((folder) => path.isAbsolute(folder));
}
