// Where the app lives. Playwright alone would take "/login" from the root of the host, which may be another site.
import { test } from "@playwright/test";
import { setting } from "./data.js";

export function appRoot(): string | undefined {
  try {
    const { baseURL } = test.info().project.use;
    return baseURL ?? process.env.PLAYWRIGHT_TEST_BASE_URL;
  } catch {
    // Under cucumber-js no Playwright test is running.
    return setting("ARTK_BASE_URL");
  }
}

/** A path under the base URL's path, unless it starts with that already. Any other address stays as it is. */
export function appUrl(address: string): string {
  const home = decodeURI(new URL(appRoot() || "/", "http://app").pathname);
  const folder = home.replace(/\/([^/]+\.[a-z]+)?$/i, "");
  if (!folder || /^([a-z][\w+.-]*:|\/\/|[#?*])/i.test(address)) return address;
  const path = address.replace(/^\.?\/?/, "/");
  if (/^\/($|[?#])/.test(path)) return home + path.slice(1);
  const isUnder =
    path.startsWith(folder) && /^($|[/?#])/.test(path.slice(folder.length));
  return isUnder ? path : folder + path;
}
