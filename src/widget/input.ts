// A field that takes text. No message says what was typed, since it may be a secret.
import type { Locator } from "@playwright/test";
import type { Dom } from "./parts/dom.js";
import {
  bare,
  BRIEF_MS,
  type Held,
  noEffect,
  type Options,
  unfit,
  work,
} from "./parts/held.js";

type State = ReturnType<typeof stateOf>;

/** Runs in the page. */
function stateOf(it: Dom) {
  const field = it.input() ?? (it.element as HTMLInputElement);
  const limit = (name: string) =>
    parseFloat(
      field.getAttribute(name) ?? field.getAttribute(`aria-value${name}`) ?? "",
    );
  return {
    value: field.value ?? field.innerText,
    hasFocus: it.focused() === field,
    suggests: field.matches(
      "[role=combobox], [aria-autocomplete], [aria-haspopup]",
    ),
    isNumberInput: field.type === "number",
    isNumeric: field.matches(
      "[type=number], [type=tel], [role=spinbutton], [inputmode=numeric], [inputmode=decimal], [inputmode=tel]",
    ),
    maxLength: field.maxLength ?? -1,
    min: limit("min"),
    max: limit("max"),
  };
}

/** The numbers that it may be, by either use of the comma. */
function numbersIn(text: string): number[] {
  const digits = /^\D*?([-\u2212]?)\D*?(\d[\d.,'\s]*)\D*$/.exec(text);
  if (!digits) return [];
  const read = (decimal: string) => {
    const kept = digits[2]!.replace(new RegExp(`[^\\d${decimal}]`, "g"), "");
    return Number(kept.replace(decimal, ".")) * (digits[1] ? -1 : 1);
  };
  return [read("."), read(",")];
}

/** It holds the text, but for case, spacing, punctuation, a unit or the field's own limit on length. */
function holds({ value, maxLength }: State, text: string): boolean {
  if (bare(value) === bare(text))
    return bare(text) !== "" || value.trim() === text.trim();
  if (maxLength > 1 && bare(value) === bare(text.slice(0, maxLength)))
    return true;
  return text.trim() !== "" && numbersIn(value).includes(Number(text));
}

/** It has made something of its own of the text, as a mask, a filter or a limit does. */
function hasAdapted(now: State, before: State, text: string): boolean {
  const [shown, typed] = [bare(now.value), bare(text)];
  const isPartOf = (part: string, whole: string) => {
    let at = 0;
    for (const letter of whole)
      at += part.startsWith(letter, at) ? letter.length : 0;
    return at === part.length;
  };
  const number = Number(text);
  const isRefused = Number.isNaN(number)
    ? !/\d/.test(text)
    : number < now.min || number > now.max;
  if (now.isNumeric && isRefused) return true;
  // An emptied field may show its mask or a zero.
  if (typed === "") return now.value !== before.value || /^0*$/.test(shown);
  if (now.value === before.value || shown === "") return false;
  const isClamped =
    !Number.isNaN(number) &&
    numbersIn(now.value).some((one) => one !== 0 || number < 0);
  return (
    isClamped ||
    isPartOf(shown, typed) ||
    isPartOf(typed, shown) ||
    shown[0] === typed[0]
  );
}

async function prove(
  field: Held,
  before: State,
  text: string,
  isStrict: boolean,
) {
  const state = () => field.dom.evaluate(stateOf);
  const isAdapted = (now: State) =>
    holds(now, text) || (!isStrict && hasAdapted(now, before, text));
  const check = async (when: string, wasTaken: () => Promise<boolean>) => {
    const hasEffect = async () => {
      const now = await state();
      return isAdapted(now) || (now.value === "" && (await wasTaken()));
    };
    // Where a stricter look fails there is another way to try, so it need not wait long.
    if (isStrict) await field.soon(undefined, BRIEF_MS);
    else await field.frame();
    if ((await field.isGone()) || holds(await state(), text)) return;
    const hasOnlyChanged =
      isStrict &&
      hasAdapted(await state(), before, text) &&
      !(await hasEffect());
    if (!hasOnlyChanged && (await field.proves(hasEffect))) return;
    const { value } = await state();
    const showed =
      value === ""
        ? "it empty"
        : value === before.value
          ? "it as it was"
          : "something else in it";
    throw noEffect(
      `the field to ${text ? "hold what was typed" : "be emptied"}${when}`,
      showed,
    );
  };
  // A field may hand its text on and empty itself, as one for a barcode or for tags does.
  await check(
    "",
    async () => field.requests.length > 0 || field.hasShown(text),
  );
  // One that had the focus already may be an editor that ends when it loses it.
  if (!field.options.trial?.leaves || before.hasFocus || (await field.isGone()))
    return;
  if ((await state()).value === "") return;
  await field.blur();
  await check(" once it is left", () => field.hasShown(text));
}

/** A list of suggestions may open only for a click or for real keys. */
async function awaitSuggestion(field: Held, text: string) {
  const sought = bare(field.options.trial?.next ?? "");
  if (bare(text) === "" || !sought.includes(bare(text))) return;
  const isShown = async () =>
    bare(await field.dom.evaluate((it) => it.text(document.body))).includes(
      sought,
    );
  if (!(await field.soon(isShown))) throw unfit("no suggestion comes");
}

export const textField = {
  /** Puts the text in at once. */
  async fill(control: Locator, text: string, options: Options = {}) {
    await work("fill", control, options, async (field) => {
      const before = await field.dom.evaluate(stateOf);
      if (before.isNumberInput && Number.isNaN(Number(text))) {
        return textField.type(control, text, options);
      }
      await control.fill(text, field.timing);
      // A field may suggest a value as it gets the focus, which the text then only joins.
      const { value } = await field.dom.evaluate(stateOf).catch(() => before);
      if (text !== "" && value !== text && value.includes(text))
        await control.fill(text, field.timing);
      await prove(field, before, text, options.trial !== undefined);
      if (before.suggests) await awaitSuggestion(field, text);
    });
  },

  /** Types key by key, for a field with a mask or a page that listens for keys. */
  async type(control: Locator, text: string, options: Options = {}) {
    await work("fill", control, options, async (field) => {
      const before = await field.dom.evaluate(stateOf);
      const { keyboard } = field.page;
      await control.clear(field.timing);
      if ((await field.dom.evaluate(stateOf)).value !== "") {
        // A mask places the caret a moment after the focus comes.
        await field.soon();
        await keyboard.press("ControlOrMeta+a");
        await keyboard.press("Backspace");
      }
      const emptied = await field.dom.evaluate(stateOf);
      await keyboard.type(text, { delay: text.length > 100 ? 0 : 10 });
      // What the text comes to may be just what the field held before.
      const isSame = (await field.dom.evaluate(stateOf)).value === before.value;
      await prove(
        field,
        isSame ? { ...before, value: emptied.value } : before,
        text,
        false,
      );
    });
  },

  async clear(control: Locator, options: Options = {}) {
    await work("clear", control, options, async (field) => {
      const before = await field.dom.evaluate(stateOf);
      await control.clear(field.timing);
      await prove(field, before, "", false);
    });
  },
};
