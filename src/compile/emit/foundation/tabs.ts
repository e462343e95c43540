// Following a Journey into another tab, and back.
import { expect, type Page } from "@playwright/test";

const openBefore = new WeakMap<Page, Page[]>();

export const tabs = {
  /** Call it before the action that opens the tab. */
  watch(page: Page): void {
    openBefore.set(page, page.context().pages());
  },

  async opened(page: Page): Promise<Page> {
    const known = openBefore.get(page) ?? [page];
    const all = () => page.context().pages();
    const newest = () => all().find((tab) => !known.includes(tab));
    await expect.poll(newest, "Expected a new tab to open").toBeDefined();
    const tab = newest() ?? page;
    await tab.waitForLoadState();
    return tab;
  },

  async original(page: Page): Promise<Page> {
    const tab = page.context().pages()[0] ?? page;
    await tab.bringToFront();
    return tab;
  },

  /** Closes the tab, and returns the one that opened it. */
  async close(page: Page): Promise<Page> {
    const opener = await page.opener();
    await page.close();
    return opener ?? tabs.original(page);
  },

  async withNewPage(page: Page, open: () => Promise<unknown>): Promise<Page> {
    tabs.watch(page);
    await open();
    return tabs.opened(page);
  },
};
