// A grid or a list that draws only the rows that it is scrolled to.
import type { JSHandle, Locator, Page } from "@playwright/test";
import { waits } from "../waits.js";
import { type Dom, dom } from "./parts/dom.js";

const LONGEST_MS = 20_000;

/** Runs in the page. The boxes whose rows are other ones at their other end. Each is left where it was. */
async function scrollersOf(it: Dom): Promise<Element[]> {
  const ROW = "tr, li, [role=row], [role=listitem], [role=treeitem]";
  const scrolls = (box: Element) =>
    box.clientHeight > 40 &&
    box.scrollHeight > box.clientHeight * 1.2 &&
    (box === document.scrollingElement ||
      /auto|scroll|hidden/.test(getComputedStyle(box).overflowY));
  const rows = it.find(document.body, ROW).filter(it.isDrawn);
  const found: Element[] = [];
  for (const box of new Set(rows.map((row) => it.around(row).find(scrolls)))) {
    if (!box) continue;
    const words = () =>
      it
        .find(box, ROW)
        .map((row) => row.textContent || it.text(row))
        .join();
    const [top, before] = [box.scrollTop, words()];
    const isLow = top * 2 > box.scrollHeight - box.clientHeight;
    box.scrollTo({ top: isLow ? 0 : box.scrollHeight, behavior: "instant" });
    for (let frames = 0; frames < 12 && words() === before; frames++)
      await new Promise(requestAnimationFrame);
    if (words() !== before) found.push(box);
    box.scrollTo({ top, behavior: "instant" });
    await new Promise(requestAnimationFrame);
  }
  return found;
}

/** Runs in the page. Returns whether there was anywhere to go. */
async function scrollOn(box: Element, to?: number): Promise<boolean> {
  const from = box.scrollTop;
  box.scrollTo({
    top: to ?? from + box.clientHeight * 0.9,
    behavior: "instant",
  });
  await new Promise((drawn) =>
    requestAnimationFrame(() => requestAnimationFrame(drawn)),
  );
  // At its end a list may load more.
  if (box.scrollTop === from && to === undefined) {
    await new Promise((later) => setTimeout(later, 400));
    box.scrollBy({ top: box.clientHeight * 0.9, behavior: "instant" });
  }
  return box.scrollTop !== from;
}

async function scrollers(page: Page): Promise<JSHandle<Element>[]> {
  const tools = await page.locator(":root > body").evaluateHandle(dom);
  const all = await tools.evaluateHandle(scrollersOf);
  return [...(await all.getProperties()).values()];
}

export const longList = {
  async isOnPage(page: Page): Promise<boolean> {
    return (await scrollers(page)).length > 0;
  },

  /** Scrolls until it exists. If it never does, the step that wants it says so. */
  async scrollTo(wanted: Locator): Promise<void> {
    const isThere = async () => (await wanted.count()) > 0;
    if (await isThere()) return;
    await waits.settled(wanted.page()).catch(() => {});
    const giveUp = Date.now() + LONGEST_MS;
    for (const box of await scrollers(wanted.page())) {
      const top = await box.evaluate((one) => one.scrollTop);
      await box.evaluate(scrollOn, 0);
      do {
        if (await isThere()) return wanted.first().scrollIntoViewIfNeeded();
        if (Date.now() > giveUp)
          throw new Error(
            `Expected to look through the whole list\nThe page showed more rows than can be scrolled past; search or filter first`,
          );
      } while (await box.evaluate(scrollOn, undefined));
      await box.evaluate(scrollOn, top);
    }
  },
};
