// A hidden field that is worked through the dropdown or the editor that a script draws in its place.
import type { Locator } from "@playwright/test";
import { choiceField } from "./choice.js";
import { editorField } from "./editor.js";
import { type Options, timingOf, work } from "./parts/held.js";

export const standIn = {
  /** Opens the dropdown, or puts the cursor in the editor. */
  async open(control: Locator, options: Options = {}) {
    await work("click", control, options, (held) => held.click());
  },

  async write(control: Locator, text: string, options: Options = {}) {
    const isSelect = (element: Element) => element.matches("select");
    if (await control.evaluate(isSelect, undefined, timingOf(options))) {
      return choiceField.choose(control, text, options);
    }
    return editorField.fill(control, text, options);
  },
};
