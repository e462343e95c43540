// A field that is worked through what a script draws in its place, or over it.
import { expect, type Locator } from "@playwright/test";
import { type Options, shownValue } from "./shared.js";

/** Runs in the page. The way from a hidden field to the dropdown or the editor that a script draws for it. */
export function wayToStandIn(element: Element): string {
  const workable =
    "[role=combobox], [aria-haspopup], [contenteditable], input, textarea, iframe";
  const isDrawn = (box: Element) =>
    box.getBoundingClientRect().width > 2 &&
    box.checkVisibility({ visibilityProperty: true });
  const standsIn = (box: Element | null) =>
    box !== null &&
    isDrawn(box) &&
    !box.matches("label, input, textarea") &&
    (box.matches(workable) || box.querySelector(workable) !== null) &&
    // With a label or a name of its own, it is another field.
    !Array.from(box.querySelectorAll("label, [name]")).some(isDrawn);
  if (!element.matches("select, textarea") || isDrawn(element)) return "";
  if (standsIn(element.nextElementSibling)) return "following-sibling::*[1]";
  if (standsIn(element.previousElementSibling))
    return "preceding-sibling::*[1]";
  const around = element.closest("[role=combobox], [role=listbox], .dropdown");
  return standsIn(around) ? ".." : "";
}

/** Opens a dropdown, or puts the cursor in an editor. */
export async function open(control: Locator, options: Options = {}) {
  const way = await control.evaluate(wayToStandIn, undefined, options);
  if (way) return control.locator(`xpath=${way}`).click(options);
  await control.scrollIntoViewIfNeeded(options);
  // A dropdown's own placeholder or choice may lie over its input, so the box around both takes the click.
  const levels = await control.evaluate((element) => {
    const { x, y, width, height } = element.getBoundingClientRect();
    const top = document.elementFromPoint(x + width / 2, y + height / 2);
    let box: Element | null = element;
    for (let level = 0; box && level <= 3; level++, box = box.parentElement) {
      if (box.contains(top) && box.clientHeight > 0) return level;
    }
    return 0;
  });
  const box = levels
    ? control.locator(`xpath=ancestor::*[${levels}]`)
    : control;
  await box.click(options);
}

export async function writeInEditor(
  control: Locator,
  text: string,
  options: Options,
) {
  const { keyboard } = control.page();
  await open(control, options);
  await keyboard.press("ControlOrMeta+a");
  await keyboard.press("Delete");
  await keyboard.insertText(text);
  const shown = () => control.evaluate(shownValue);
  await expect.poll(shown, options).toContain(text.trim().split("\n")[0]);
}
