// Reading back what a control holds, where Playwright's `toHaveValue` cannot.
import { expect, type Locator } from "@playwright/test";
import { escapeRegExp } from "../selectors.js";
import { type Dom, dom } from "./parts/dom.js";
import { editorText } from "./parts/editor-text.js";
import { expectSeen } from "./parts/held.js";
import { thumbOf } from "./parts/thumb.js";

interface Options {
  timeout?: number;
  not?: boolean;
}

/** Runs in the page. What a person would say is in the control, and then other ways to say the same. Nothing for an editor. */
function readings(it: Dom): string[] | undefined {
  const element = it.element as HTMLInputElement;
  const isHiddenArea =
    element.matches("textarea") &&
    !(it.isSeen(element) && element.clientWidth > 60);
  if (element.isContentEditable || isHiddenArea) return;
  const segments = it.segments();
  if (segments.length > 0) {
    const box = it
      .around(segments[0]!)
      .find((box) => box.contains(segments.at(-1)!));
    const isEmpty = !segments.some((part) => /\d/.test(it.text(part)));
    return [isEmpty ? "" : it.lines(box!).join("")];
  }
  const { typed, drawn } = it.shown();
  const input = it.input();
  const isPlain =
    input === element && !element.matches("[role=combobox], [aria-haspopup]");
  // Many dropdowns draw their choice over an empty input, and tags over one that only counts them.
  if (
    isPlain ||
    (typed &&
      (drawn.length === 0 || it.isSeen(input!)) &&
      !element.matches("select"))
  )
    return [typed];
  return [drawn.join(", ")];
}

async function read(control: Locator): Promise<string[]> {
  const tools = await control.evaluateHandle(dom);
  const { isSlider, now, said } = await tools.evaluate(thumbOf);
  if (isSlider) return [String(now), said].filter(Boolean);
  return (await tools.evaluate(readings)) ?? [await tools.evaluate(editorText)];
}

async function expectAny(
  control: Locator,
  expected: string | RegExp,
  split: (all: string[]) => string[],
  { not, ...timing }: Options,
) {
  const pattern =
    typeof expected === "string"
      ? new RegExp(`^${escapeRegExp(expected)}$`)
      : expected;
  const shown = async () => {
    const all = await read(control);
    return split(all).find((one) => pattern.test(one)) ?? all[0];
  };
  await expectSeen(control, timing);
  const poll = { message: `Expected the value of ${control}`, ...timing };
  if (not) await expect.poll(shown, poll).not.toMatch(pattern);
  else await expect.poll(shown, poll).toMatch(pattern);
}

export const fieldValue = {
  /** Like `toHaveValue`, for a dropdown's choice, a slider or an editor. */
  async expectValue(
    control: Locator,
    expected: string | RegExp,
    options: Options = {},
  ) {
    await expectAny(control, expected, (all) => all, options);
  },

  /** Holds if it is one of several that are chosen. */
  async expectAmong(
    control: Locator,
    expected: string | RegExp,
    options: Options = {},
  ) {
    await expectAny(
      control,
      expected,
      (all) => all.flatMap((one) => [one, ...one.split(", ")]),
      options,
    );
  },
};
