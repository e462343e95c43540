// Working the controls that Playwright has no single call for. Each kind has its file in `widget/`.
import { expect, type Locator } from "@playwright/test";
import { escapeRegExp } from "./selectors.js";
import { choose } from "./widget/choice.js";
import { pick } from "./widget/option.js";
import { drag, file, upload } from "./widget/plain.js";
import { type Options, shownValue } from "./widget/shared.js";
import { open, writeInEditor } from "./widget/stand-in.js";
import { setChecked } from "./widget/switch.js";

export const controls = {
  choose,
  drag,
  file,
  open,
  pick,
  setChecked,
  upload,

  /** Replaces what is in the editor or the dropdown that is drawn for a hidden field. */
  async write(control: Locator, text: string, options: Options = {}) {
    const isSelect = (element: Element) => element.matches("select");
    if (await control.evaluate(isSelect, undefined, options)) {
      return choose(control, text, options);
    }
    return writeInEditor(control, text, options);
  },

  /** Like `toHaveValue`, for a dropdown's chosen option or a rich-text area. */
  async expectValue(
    control: Locator,
    expected: string | RegExp,
    options: Options & { not?: boolean } = {},
  ) {
    const { not, ...timing } = options;
    const shown = () => control.evaluate(shownValue);
    const poll = { message: `Expected the value of ${control}`, ...timing };
    const pattern =
      typeof expected === "string"
        ? new RegExp(`^${escapeRegExp(expected)}$`)
        : expected;
    if (not) await expect.poll(shown, poll).not.toMatch(pattern);
    else await expect.poll(shown, poll).toMatch(pattern);
  },
};
