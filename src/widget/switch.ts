// A checkbox, a radio button or a switch.
import type { ElementHandle, Locator } from "@playwright/test";
import type { Dom } from "./parts/dom.js";
import { type Held, noEffect, type Options, work } from "./parts/held.js";

/** Runs in the page. What a person clicks: the input is often hidden, and drawn by its label or by the box around it. */
function handleOf(it: Dom, toggle: Element): Element {
  const isAtHand = (node: Element) => {
    if (it.isDrawn(node))
      node.scrollIntoView({ block: "nearest", behavior: "instant" });
    return it.isOnTop(node);
  };
  const isOwn = (box: Element) =>
    it.find(box, "input, [role=checkbox], [role=radio], [role=switch]")
      .length === 1;
  const near = [toggle, ...it.labels(toggle)];
  const boxes = it.around(toggle).slice(1, 4).filter(isOwn);
  const all = [...near, ...boxes];
  return all.find(isAtHand) ?? all.find(it.isDrawn) ?? toggle;
}

export async function clickToggle(held: Held, toggle: ElementHandle<Element>) {
  const handle = await held.dom.evaluateHandle(handleOf, toggle);
  // The middle of a label may be a link, such as one to the terms.
  const edge = await handle.evaluate((label) =>
    label.querySelector("a") ? { position: { x: 4, y: 8 } } : {},
  );
  await handle.click({ ...edge, ...held.timing });
}

async function set(held: Held, checked: boolean, flip: () => Promise<void>) {
  const isSet = async () =>
    (await held.dom.evaluate((it) => it.isOn(it.element))) === checked;
  if (await isSet()) return;
  await flip();
  if (await held.proves(isSet)) return;
  const [wanted, other] = checked ? ["on", "off"] : ["off", "on"];
  throw noEffect(`the control to be ${wanted}`, `it ${other}`);
}

export const toggleField = {
  /** Clicks only if the state differs, and waits for it to change. */
  async set(control: Locator, checked: boolean, options: Options = {}) {
    await work(checked ? "check" : "uncheck", control, options, (held) =>
      set(held, checked, async () => clickToggle(held, await held.element())),
    );
  },

  async setByKey(control: Locator, checked: boolean, options: Options = {}) {
    await work(checked ? "check" : "uncheck", control, options, (held) =>
      set(held, checked, () => control.press("Space", held.timing)),
    );
  },
};
