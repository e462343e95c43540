// Checks from words alone, for steps that no page has confirmed. Text matches as whole words, in any case.
import { expect, type Locator, type Page } from "@playwright/test";
import { sight } from "./sight.js";
import { LENIENT } from "./sight/holding.js";
import { isPage, pageOf } from "./sight/looking.js";
import { ANYHOW, type Wanted } from "./sight/words.js";

interface Options {
  timeout?: number;
}

export const checks = {
  async expectText(scope: Page | Locator, text: string, options: Options = {}) {
    await sight.expectText(scope, text, { ...ANYHOW, ...options });
  },

  async expectTextCount(
    scope: Page | Locator,
    text: string,
    count: number,
    options: Options = {},
  ) {
    await sight.expectTextCount(scope, text, count, { ...ANYHOW, ...options });
  },

  async expectNoText(
    scope: Page | Locator,
    text: string,
    options: Options = {},
  ) {
    await sight.expectNoText(scope, text, { ...LENIENT, ...options });
  },

  async expectGone(locator: Locator, options: Options = {}) {
    await sight.expectGone(locator, { ...LENIENT, ...options });
  },

  async expectStructure(
    scope: Page | Locator,
    structure: string,
    options: Options = {},
  ) {
    await sight.settled(pageOf(scope));
    const root = isPage(scope) ? scope.locator("body") : scope;
    await expect(root).toMatchAriaSnapshot(structure, options);
  },

  /** For a toast whose text the Journey does not give. */
  async expectToast(page: Page, kind = "any", options: Options = {}) {
    const stated = kind === "any" ? undefined : (kind as Wanted["kind"]);
    const wanted = { kind: stated, unmarked: true };
    await sight.expectToast(page, null, { ...wanted, ...options });
  },
};
