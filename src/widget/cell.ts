// A cell of a grid that turns into a field when it is edited.
import type { Locator } from "@playwright/test";
import { choiceField } from "./choice.js";
import type { Dom } from "./parts/dom.js";
import { bare, type Held, noEffect, type Options, work } from "./parts/held.js";

/** Runs in the page. The field that has the focus, or else the one in the cell. Any other was there before. */
function editorOf(it: Dom, old: Element[]): Element | undefined {
  const FIELD =
    "select, textarea, input:not([type=checkbox], [type=radio], [type=hidden]), [role=combobox], [contenteditable=true]";
  const focused = it.focused();
  const isOwn = (one: Element) =>
    it.around(one).includes(it.element) || !old.includes(one);
  if (focused?.matches(FIELD) && isOwn(focused)) return focused;
  return it.find(it.element, FIELD).find(it.isDrawn);
}

function edit(
  cell: Locator,
  value: string,
  options: Options,
  begin: (held: Held) => Promise<void>,
) {
  return work("fill", cell, options, async (held) => {
    const old = await held.dom.evaluateHandle((it) =>
      it.within().filter(it.isDrawn),
    );
    const editor = async () => {
      await held.isGone();
      return (await held.dom.evaluateHandle(editorOf, old)).asElement();
    };
    const isEditing = async () => (await editor()) !== null;
    if (!(await isEditing())) await begin(held);
    if (!(await held.eventually(isEditing)))
      throw noEffect("the cell to take input", "no field in it");
    const field = (await editor())!;
    const isList = (one: Element) =>
      one.matches("select, [role=combobox]:not(input:read-write)");
    const isNative = await field.evaluate((one) => one.matches("select"));
    if (isNative) await field.selectOption({ label: value }, held.timing);
    else if (await field.evaluate(isList)) {
      await field.focus();
      await choiceField.choose(
        held.page.locator("[role=combobox]:focus"),
        value,
        held.timing,
      );
    } else await field.fill(value, held.timing);
    const hasEnded = async () => !(await isEditing());
    // Enter that reached the cell itself would begin again.
    if (isNative ? !(await held.soon(hasEnded)) : await isEditing())
      await held.page.keyboard.press("Enter");
    if (!(await held.soon(hasEnded))) await held.blur();
    const shown = () =>
      held.dom.evaluate((it) => it.input()?.value ?? it.text(it.element));
    // An app that refuses the value says why, and a later step checks that.
    const hasEffect = async () =>
      bare(await shown()).includes(bare(value)) ||
      (await held.newLines()).length > 0;
    if (!(await held.proves(hasEffect)))
      throw noEffect(`the cell to show "${value}"`, `"${await shown()}"`);
  });
}

export const gridCell = {
  async edit(cell: Locator, value: string, options: Options = {}) {
    await edit(cell, value, options, (held) => cell.dblclick(held.timing));
  },

  async editByClick(cell: Locator, value: string, options: Options = {}) {
    await edit(cell, value, options, (held) => cell.click(held.timing));
  },

  async editByKey(cell: Locator, value: string, options: Options = {}) {
    await edit(cell, value, options, (held) => cell.press("F2", held.timing));
  },
};
