// A select, a custom dropdown, a multiple select, an autocomplete or a group of radio buttons.
import type { Locator } from "@playwright/test";
import { escapeRegExp, wholeName } from "../selectors.js";
import { Choosing, listFor, notChosen, shows } from "./parts/choosing.js";
import type { Dom } from "./parts/dom.js";
import {
  BRIEF_MS,
  type Held,
  noEffect,
  type Options,
  unfit,
  work,
} from "./parts/held.js";
import { clickToggle } from "./switch.js";

type Select = HTMLSelectElement & { chosenByTest?: string[] };

/** Runs in the page. */
function sortOf(it: Dom) {
  const { element } = it;
  if (element.matches("select")) return it.standIn() ? "list" : "select";
  if (element.matches("input[list]")) return "suggested";
  const toggles =
    "[type=radio], [role=radio], [type=checkbox], [role=checkbox], [aria-pressed]";
  const isList = element.matches(
    "[role=combobox], [role=listbox], [aria-haspopup]",
  );
  return !isList && it.find(element, toggles).length > 0 ? "group" : "list";
}

async function chooseFromSelect(held: Held, option: string) {
  const { control, timing } = held;
  const listed = control.locator("option", { hasText: wholeName(option) });
  const labels = (await listed.allTextContents()).map((label) => label.trim());
  const near = labels.length === 1 ? labels[0] : undefined;
  // In a multiple select the first step replaces what the page had chosen, as a click does, and later ones add.
  const earlier = await held.dom.evaluate(({ element }) => {
    const { multiple, selectedOptions, chosenByTest = [] } = element as Select;
    const kept = Array.from(selectedOptions).filter(
      (one) => multiple && chosenByTest.includes(one.value),
    );
    return kept.map(({ label }) => label);
  });
  const wanted = near
    ? [...earlier, near].map((label) => ({ label }))
    : [...earlier, option];
  const values = await control.selectOption(wanted, timing);
  const isChosen = (it: Dom, values: string[]) => {
    const chosen = Array.from(
      (it.element as Select).selectedOptions,
      (one) => one.value,
    );
    (it.element as Select).chosenByTest = values;
    return values.every((value) => chosen.includes(value));
  };
  // A select of commands goes back to its first line.
  const hasEffect = async () =>
    (await held.dom.evaluate(isChosen, values)) || held.hasReacted();
  if (!(await held.proves(hasEffect))) throw await notChosen(held, option);
}

async function chooseFromGroup(held: Held, option: string) {
  const named = (it: Dom, name: RegExp) => {
    const toggles =
      "[type=radio], [role=radio], [type=checkbox], [role=checkbox], [aria-pressed]";
    const all = it.find(it.element, toggles);
    const names = (one: Element) => [
      it.caption(one),
      one.ariaLabel ?? "",
      ...it.labels(one).flatMap((label) => it.lines(label)),
      ...it.lines(one),
    ];
    const beside = (one: Element) =>
      it.around(one).slice(1, 4).map(it.text).find(Boolean) ?? "";
    return (
      all.find((one) => name.test(it.caption(one))) ??
      all.find((one) => names(one).some((said) => name.test(said))) ??
      all.find((one) => !it.caption(one) && name.test(beside(one)))
    );
  };
  const toggle = async () =>
    (await held.dom.evaluateHandle(named, wholeName(option))).asElement();
  if (!(await held.eventually(async () => (await toggle()) !== null))) {
    throw noEffect(`the group to offer "${option}"`, "no such option");
  }
  const isOn = async () =>
    held.dom.evaluate(
      (it, one) => one !== null && it.isOn(one as Element),
      await toggle(),
    );
  if (await isOn()) return;
  await clickToggle(held, (await toggle())!);
  if (!(await held.proves(isOn))) throw await notChosen(held, option);
}

async function chooseByPointer(held: Held, option: string, staysOpen: boolean) {
  const sort = await held.dom.evaluate(sortOf);
  if (sort === "select") return chooseFromSelect(held, option);
  if (sort === "group") return chooseFromGroup(held, option);
  if (sort === "suggested") {
    await held.control.fill(option, held.timing);
    if (await held.proves(async () => shows(await held.shown(), option)))
      return;
    throw await notChosen(held, option);
  }
  const choosing = await Choosing.begin(held, option, staysOpen);
  if (await choosing.bringUp(() => held.click())) await choosing.click();
  await choosing.finish();
}

/** Runs in the page. The field whose open list the option is in. */
function ownerOf(it: Dom): Element | undefined {
  const focus = it.focused();
  const isInPopup = it
    .around(it.element)
    .some((box) => it.isFloating(box) && !it.around(focus).includes(box));
  const suggests = isInPopup ? "input" : "[aria-autocomplete]";
  if (focus?.matches(`${suggests}, [role=combobox]`)) return focus;
  const open = it.find(document.body, "[role=combobox][aria-expanded=true]");
  return open.length === 1 ? open[0] : undefined;
}

/** Runs in the page. */
function stateOf(it: Dom, field: Element | undefined) {
  const { element } = it;
  const isOffer = (node: Element) =>
    node.matches("[role=listbox]") || node.contains(element);
  const boxes = it.around(field ?? null).slice(0, 5);
  return {
    value: (field as HTMLInputElement | undefined)?.value ?? "",
    isThere: field?.isConnected && it.isDrawn(field),
    isOn: element.isConnected && it.isSeen(element) && it.isOn(element),
    beside: boxes.flatMap((box) =>
      it.lines(box, (node) => isOffer(node) && !boxes.includes(node)),
    ),
  };
}

async function accept(held: Held): Promise<void> {
  // Late results would draw the list anew, or open it again after the click.
  await held.soon(undefined, BRIEF_MS);
  await held.isGone();
  await held.mark();
  const owner = await held.dom.evaluateHandle(ownerOf);
  const label = await held.dom.evaluate((it) => it.text(it.element));
  const before = await held.dom.evaluate(stateOf, owner);
  await held.control.click(held.timing);
  // Without a field to show the choice, only the next check can tell.
  if (!before.isThere || before.isOn || before.value === label) return;
  const hasEffect = async () => {
    const now = await held.dom.evaluate(stateOf, owner);
    const isNew = now.value !== before.value && now.value !== "";
    const isShown = isNew || now.isOn || now.beside.includes(label);
    return isShown || !now.isThere || held.hasReacted();
  };
  if (await held.eventually(hasEffect)) return;
  throw noEffect(`"${label}" to be chosen`, "the field as it was");
}

export const choiceField = {
  /** Opens the list, searches or scrolls it if need be, clicks the option, and closes the list. */
  async choose(control: Locator, option: string, options: Options = {}) {
    await work("selectOption", control, options, (held) =>
      chooseByPointer(held, option, false),
    );
  },

  /** Chooses the one option of a `select` that has these words as a part, as "V-17: Metro (north)" has "Metro". */
  async chooseByPart(control: Locator, words: string, options: Options = {}) {
    await work("selectOption", control, options, async (held) => {
      const mark = String.raw`\s*[:;,|()[\]]\s*|\s+[-\u2013\u2014/]\s+`;
      const part = `(?:^|${mark})${escapeRegExp(words.trim())}(?:$|${mark})`;
      const fitting = async () => {
        const all = await control.locator("option").allTextContents();
        const labels = all.map((label) => label.replace(/\s+/g, " ").trim());
        const whole = labels.filter((label) => wholeName(words).test(label));
        if (options.trial && whole.length > 0) return [];
        return labels.filter((label) => new RegExp(part, "i").test(label));
      };
      const isSingle = async () => (await fitting()).length === 1;
      if (options.trial && !(await isSingle()))
        throw unfit("no one option has these words as a part");
      if (!(await held.eventually(isSingle))) {
        const count = (await fitting()).length;
        throw noEffect(
          `the list to offer "${words}" once`,
          `it ${count} times`,
        );
      }
      await chooseByPointer(held, (await fitting())[0]!, false);
    });
  },

  /** Leaves the list open for the next step. */
  async tick(control: Locator, option: string, options: Options = {}) {
    await work("selectOption", control, options, (held) =>
      chooseByPointer(held, option, true),
    );
  },

  async chooseByKeys(control: Locator, option: string, options: Options = {}) {
    await work("selectOption", control, options, async (held) => {
      if ((await held.dom.evaluate(sortOf)) !== "list")
        throw unfit("it has no list to open");
      const choosing = await Choosing.begin(held, option, false);
      const open = () => control.press("Alt+ArrowDown", held.timing);
      if (await choosing.bringUp(open)) await choosing.press();
      await choosing.finish();
    });
  },

  /** Opens the list and types into its search box, for the next step to use what is offered. */
  async search(control: Locator, text: string, options: Options = {}) {
    await work("fill", control, options, async (held) => {
      const isEditor = (it: Dom) => it.element.matches("textarea");
      const sort = await held.dom.evaluate(sortOf);
      if (sort !== "list" || (await held.dom.evaluate(isEditor)))
        throw unfit("it has no list to open");
      const tools = await listFor(held, options.trial?.next ?? text);
      const giveUp = async (reason: string) => {
        await held.close(() => tools.evaluate((it) => it.hasOpened()));
        throw unfit(reason);
      };
      const hasBox = () => tools.evaluate((it) => Boolean(it.searchBox()));
      if (!(await tools.evaluate((it) => it.standsOpen()))) await held.click();
      await held.soon();
      if (!(await hasBox())) return giveUp("its list has no search box");
      const box = await tools.evaluateHandle((it) => it.searchBox()!);
      if (await box.inputValue()) await box.fill("", held.timing);
      await box.focus();
      await held.page.keyboard.type(text, { delay: 10 });
      if (!(await held.proves(async () => (await box.inputValue()) === text)))
        throw noEffect("the search box to hold what was typed", "it without");
      const isOffered = () => tools.evaluate((it) => it.count() > 0);
      if (!options.trial || (await held.soon(isOffered))) return;
      await box.fill("", held.timing);
      await giveUp("its list does not offer what the next step names");
    });
  },

  /** Picks an option from a select's own list, which takes no click. */
  async pick(option: Locator, options: Options = {}) {
    const labelOf = (element: HTMLOptionElement) => element.label;
    const label = await option.evaluate(labelOf, undefined, options);
    await choiceField.choose(
      option.locator("xpath=ancestor::select"),
      label,
      options,
    );
  },

  /** Clicks an option of a list that an earlier step has opened. */
  async accept(option: Locator, options: Options = {}) {
    await work("click", option, options, accept);
  },
};
