// Cookie and consent banners, which are dismissed whenever they show.
import type { BrowserContext, Page } from "@playwright/test";
import { people } from "../people.js";

export interface Banner {
  /** Words that it shows. */
  text: string;
  /** The name of its button. */
  click: string;
}

/** Runs in each frame of the page, so that a banner goes before any step can meet it. */
function dismissAlways(all: Banner[]): void {
  const LONGEST_BANNER = 2_000;
  const plain = (text: string | null) =>
    (text ?? "")
      .replace(/[\u2018\u2019]/g, "'")
      .replace(/\s+/g, " ")
      .trim()
      .toLowerCase();
  const controls = (root: Document | ShadowRoot): HTMLElement[] =>
    Array.from(root.querySelectorAll<HTMLElement>("*")).flatMap((one) => {
      if (one.shadowRoot) return [one, ...controls(one.shadowRoot)];
      return one.matches(
        "button, a, [role=button], [onclick], input[type=button], input[type=submit]",
      )
        ? [one]
        : [];
    });
  const namesOf = (one: HTMLElement) =>
    [one.textContent, one.ariaLabel, one.getAttribute("value")].map(plain);
  /** The nearest box with the words must be the banner, and not the page with another button of that name. */
  const isIn = (box: Node | null, words: string): boolean => {
    const said = plain(box?.textContent ?? "");
    if (!box || box === document || said.length > LONGEST_BANNER) return false;
    if (!said.includes(words))
      return isIn(box.parentNode ?? (box as ShadowRoot).host ?? null, words);
    const isPage =
      box instanceof Element &&
      (box.matches("html, main") || box.querySelector("main, h1") !== null);
    return window !== top || !(isPage || box === document.body);
  };
  const clickedAt = new WeakMap<Element, number>();
  const dismiss = () => {
    for (const control of controls(document)) {
      const names = namesOf(control);
      const isIts = ({ text, click }: Banner) =>
        names.includes(plain(click)) && isIn(control, plain(text));
      // Its script may not have been listening yet.
      const isDue = Date.now() - (clickedAt.get(control) ?? 0) > 500;
      if (
        !isDue ||
        !all.some(isIts) ||
        !control.checkVisibility({ visibilityProperty: true })
      )
        continue;
      clickedAt.set(control, Date.now());
      control.click();
    }
  };
  addEventListener("DOMContentLoaded", () => queueMicrotask(dismiss));
  addEventListener("load", dismiss);
  setInterval(dismiss, 150);
}

const prepared = new WeakSet<BrowserContext>();

export const banners = {
  /** Call it before the first page opens. */
  async dismiss(page: Page, all: Banner[]): Promise<void> {
    if (prepared.has(page.context())) return;
    await people.inEveryBrowser(page, async (context) => {
      prepared.add(context);
      await context.addInitScript(dismissAlways, all);
    });
  },
};
