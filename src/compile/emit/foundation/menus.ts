// Opening the menu or the folded section that holds an element.
import type { Locator } from "@playwright/test";
import { insist } from "./sight/holding.js";
import { lookForElements } from "./sight/looking.js";
import { called } from "./sight/wording.js";

/** The last of them that can be seen, or -1. */
async function lastSeen(all: Locator[]): Promise<number> {
  const looks = await Promise.all(all.map((one) => lookForElements(one)));
  return looks.map(({ found }) => found.length > 0).lastIndexOf(true);
}

export const menus = {
  /** Clicks the openers in turn. What is open already, as an app may remember it, is left so. */
  async reveal(item: Locator, openers: Locator[]) {
    const way = [...openers, item];
    for (let next = 0; next < openers.length; next++) {
      const [opener, rest] = [way[next]!, way.slice(next)];
      let seen = -1;
      await insist(`to see ${called(opener)}`, async () =>
        (seen = await lastSeen(rest)) < 0 ? "nothing like it" : "",
      );
      // Under an opener that says that it is closed, what shows is a namesake.
      const isClosed = async () =>
        (await opener.getAttribute("aria-expanded")) === "false";
      const showsToo = async () => (await lastSeen([opener])) === 0;
      if (seen === 0 || ((await showsToo()) && (await isClosed())))
        await opener.click();
    }
  },
};
