// Dragging, by the browser's own drag and drop or by a script that follows the pointer.
import { setTimeout as pause } from "node:timers/promises";
import type { ElementHandle, Locator } from "@playwright/test";
import type { Dom } from "./parts/dom.js";
import { type Held, noEffect, type Options, work } from "./parts/held.js";

/** As long as a script may want the button held before it starts a drag. */
const HOLD_MS = 350;

/** Runs in the page. Where it stands in the page's order and in its layout, whatever is scrolled. */
function placeOf(it: Dom): string {
  const boxes = it.around(it.element);
  const { x, y } = it.element.getBoundingClientRect();
  const scrolled = (side: "scrollLeft" | "scrollTop") =>
    boxes.slice(1).reduce((sum, box) => sum + box[side], 0);
  const at = [x + scrolled("scrollLeft"), y + scrolled("scrollTop")].map(
    (length) => Math.round(length / 8),
  );
  return `${at} ${it.pageLines().join("\n")}`;
}

/** Runs in the page. An item may be dragged only by its grip. */
function gripOf(it: Dom): Element {
  const grips = (node: Element) =>
    it.isDrawn(node) && /grab|move/.test(getComputedStyle(node).cursor);
  const isAlone = (box: Element) => it.text(box) === it.text(it.element);
  const item = it.around(it.element).slice(0, 4).filter(isAlone).at(-1)!;
  return grips(it.element)
    ? it.element
    : (it.within(item).find(grips) ?? it.element);
}

async function middleOf(element: Locator | ElementHandle) {
  const box = await element.boundingBox();
  if (!box)
    throw noEffect("to see both ends of the drag", "one of them hidden");
  return { ...box, x: box.x + box.width / 2, y: box.y + box.height / 2 };
}

async function drag(held: Held, target: Locator, isSlow: boolean) {
  const { mouse } = held.page;
  await target.waitFor(held.timing);
  const grip = await held.dom.evaluateHandle(gripOf);
  await grip.hover(held.timing);
  const [from, before] = [
    await middleOf(grip),
    await held.dom.evaluate(placeOf),
  ];
  await mouse.down();
  if (isSlow) await pause(HOLD_MS);
  // A script takes the first moves to start the drag.
  await mouse.move(from.x + 8, from.y + 8, { steps: 3 });
  await target.scrollIntoViewIfNeeded(held.timing);
  const to = await middleOf(target);
  await mouse.move(to.x, to.y, { steps: isSlow ? 24 : 8 });
  if (isSlow) {
    // A list makes room only once the pointer is past the middle of an item, and has rested there.
    const past = (length: number, distance: number) =>
      Math.abs(distance) > length / 2 ? (Math.sign(distance) * length) / 4 : 0;
    await mouse.move(
      to.x + past(to.width, to.x - from.x),
      to.y + past(to.height, to.y - from.y),
      { steps: 6 },
    );
    await pause(HOLD_MS);
  }
  await mouse.up();
  // One that is refused glides back.
  await held.soon();
  const hasMoved = async () =>
    held.requests.length > 0 || (await held.dom.evaluate(placeOf)) !== before;
  if (!(await held.proves(hasMoved)))
    throw noEffect("the drag to move something", "all as it was");
}

export const dragging = {
  async drag(source: Locator, target: Locator, options: Options = {}) {
    await work("hover", source, options, (held) => drag(held, target, false));
  },

  async dragSlowly(source: Locator, target: Locator, options: Options = {}) {
    await work("hover", source, options, (held) => drag(held, target, true));
  },
};
