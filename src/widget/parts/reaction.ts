// What a page does in answer to one click, for a control that holds no value.
import type { ElementHandle, Locator } from "@playwright/test";
import type { Dom } from "./dom.js";
import { bare, type Held, noEffect, type Options, work } from "./held.js";

/** Runs in the page. The texts, fields and pictures that are drawn. With `apart`, not those on the control's own line. */
function view(it: Dom, apart: boolean): string[] {
  const isLine = (box: Element) => box.getBoundingClientRect().height <= 80;
  const boxes = it.around(it.element).filter((box) => !box.matches("html"));
  const own = apart ? boxes.filter(it.isDrawn).findLast(isLine) : undefined;
  const isLeftOut = (node: Element) =>
    node === own ||
    node.matches("[role=tooltip]") ||
    (node.getBoundingClientRect().height <= 2 &&
      node !== document.body &&
      getComputedStyle(node).overflowY !== "visible");
  const things = it
    .find(document.body, "input, select, textarea, img, canvas, iframe, video")
    .filter((one) => it.isSeen(one) && !it.around(one).some(isLeftOut))
    .map((one) => one.getAttribute("src") ?? one.localName);
  return [...it.lines(document.body, isLeftOut), ...things];
}

export class Reaction {
  readonly held: Held;
  private readonly apart: boolean;
  private before = { url: "", view: [] as string[] };
  private hasOpenedTab = false;

  constructor(held: Held, apart: boolean) {
    this.held = held;
    this.apart = apart;
  }

  readonly onTab = () => void (this.hasOpenedTab = true);

  /** What follows counts as the page's answer. */
  async mark(): Promise<void> {
    this.before = { url: this.held.page.url(), view: await this.view() };
  }

  private view(): Promise<string[]> {
    return this.held.dom.evaluate(view, this.apart);
  }

  hasRouted(): boolean {
    return this.held.page.url() !== this.before.url;
  }

  async hasChanged(): Promise<boolean> {
    if (this.hasRouted()) return true;
    return (await this.view()).join("\n") !== this.before.view.join("\n");
  }

  /** A sign such as "+" or "−" counts for nothing. */
  async hasOnly(change: "gained" | "lost"): Promise<boolean> {
    const views = [this.before.view, await this.view()].map((all) =>
      all.map(bare).filter(Boolean),
    );
    const [less = [], more = []] = change === "lost" ? views.reverse() : views;
    return less.length < more.length && less.every((one) => more.includes(one));
  }

  /** A link that loads a page has had its effect, and so has a control that is gone. */
  async expect(what: string, showed: string, holds: () => Promise<boolean>) {
    const { held } = this;
    const hasEffect = async () =>
      this.hasOpenedTab ||
      held.requests.some((one) => one.isNavigationRequest()) ||
      (await holds()) ||
      held.isGone();
    if (!(await held.eventually(hasEffect))) throw noEffect(what, showed);
  }

  /** A link to where the browser is already has nothing to do. */
  leadsHere(): Promise<boolean> {
    return this.held.dom.evaluate((it) => {
      const link = it.around(it.element).find((one) => one.matches("a[href]"));
      const { href } = (link ?? {}) as HTMLAnchorElement;
      return href === location.href && !href.endsWith("#");
    });
  }
}

export function provoke(
  control: Locator,
  options: Options,
  deed: (reaction: Reaction, held: Held) => Promise<void>,
  apart = false,
): Promise<void> {
  return work("click", control, options, async (held) => {
    const reaction = new Reaction(held, apart);
    await control.waitFor(held.timing);
    await reaction.mark();
    held.page.on("popup", reaction.onTab);
    try {
      await deed(reaction, held);
    } finally {
      held.page.off("popup", reaction.onTab);
    }
  });
}

/** An icon or a title may leave its clicks to the box around it. */
export async function clickPart(held: Held, part: ElementHandle<Element>) {
  const taker = await held.dom.evaluateHandle((it, part) => {
    const takes = (one: Element) =>
      it.isDrawn(one) && getComputedStyle(one).pointerEvents !== "none";
    return it.around(part).find(takes) ?? part;
  }, part);
  const position = await taker.evaluate((box, part) => {
    if (box === part) return undefined;
    const [outer, { x, y, width, height }] = [
      box.getBoundingClientRect(),
      part.getBoundingClientRect(),
    ];
    return { x: x + width / 2 - outer.x, y: y + height / 2 - outer.y };
  }, part);
  await taker.click({ ...(position && { position }), ...held.timing });
}

/** Runs in the page. The innermost box around the control's first words, since its middle may be blank or another's. */
export function titleOf(it: Dom): Element {
  const [words] = it.lines(it.element);
  const says = (one: Element) => it.isDrawn(one) && it.lines(one)[0] === words;
  const holders = words ? it.within(it.element).filter(says) : [];
  const isNested = (one: Element, at: number) =>
    holders.slice(0, at).every((outer) => it.around(one).includes(outer));
  return holders.findLast(isNested) ?? it.element;
}
