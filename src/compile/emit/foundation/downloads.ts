// Files that the app hands to the user. Each one is attached to the test's report.
import { type Download, expect, type Page, test } from "@playwright/test";

const started = new WeakMap<Page, Download>();
const attached = new WeakSet<Download>();

export const downloads = {
  attach: (name: string, path: string) => test.info().attach(name, { path }),

  /** Call it before the action that starts the download. */
  watch(page: Page): void {
    started.delete(page);
    page.once("download", (download) => started.set(page, download));
  },

  async expectDownload(page: Page, fileName?: string): Promise<Download> {
    await expect
      .poll(() => started.has(page), "Expected a download to start")
      .toBe(true);
    const download = started.get(page) as Download;
    const name = download.suggestedFilename();
    if (fileName) expect(name, "Expected the download's name").toBe(fileName);
    const path = await download.path();
    if (!attached.has(download)) await downloads.attach(name, path);
    attached.add(download);
    return download;
  },
};
