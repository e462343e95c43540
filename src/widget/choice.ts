// A select, a custom dropdown, a multiple select, an autocomplete or a group of radio buttons.
import type { JSHandle, Locator } from "@playwright/test";
import { wholeName } from "../selectors.js";
import type { Dom, Shown } from "./parts/dom.js";
import {
  type Held,
  noEffect,
  type Options,
  unfit,
  work,
} from "./parts/held.js";
import { type List, list } from "./parts/list.js";
import { clickToggle } from "./switch.js";

const MOST_MOVES = 200;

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

function parts({ typed, drawn }: Shown): string[] {
  return [typed, ...drawn].filter(Boolean);
}

function shows(shown: Shown, option: string): boolean {
  const each = parts(shown).flatMap((part) => [part, ...part.split(/[,;]\s/)]);
  return each.some((part) => wholeName(option).test(part));
}

async function notChosen(held: Held, option: string): Promise<Error> {
  const shown = parts(await held.shown()).join(", ");
  return noEffect(
    `"${option}" to be chosen`,
    shown ? `"${shown}"` : "nothing chosen",
  );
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

/** The way of one option from a list into its control. */
class Choosing {
  private readonly held: Held;
  private readonly option: string;
  private readonly list: JSHandle<List>;
  private readonly before: Shown;
  private readonly staysOpen: boolean;
  private beforeTaking: Shown;
  private wasMarked = false;
  private wasTyping = false;

  private constructor(
    held: Held,
    option: string,
    tools: JSHandle<List>,
    before: Shown,
    staysOpen: boolean,
  ) {
    this.staysOpen = staysOpen;
    this.held = held;
    this.option = option;
    this.list = tools;
    this.before = this.beforeTaking = before;
  }

  static async begin(
    held: Held,
    option: string,
    staysOpen: boolean,
  ): Promise<Choosing> {
    const tools = await held.dom.evaluateHandle(list, [
      option,
      wholeName(option),
    ] as const);
    return new Choosing(held, option, tools, await held.shown(), staysOpen);
  }

  private readonly isOffered = async () =>
    (await this.list.evaluate((it) => it.count())) > 0;

  /** A second click may take a choice away. What an earlier step has only typed is no choice yet. */
  private wasChosen(): boolean {
    const typed = this.wasTyping ? "" : this.before.typed;
    return shows({ ...this.before, typed }, this.option);
  }

  /** Returns false if the option is chosen already, and the list leaves it out for that. */
  async bringUp(open: () => Promise<void>): Promise<boolean> {
    const { held, list, option, isOffered } = this;
    this.wasTyping = await held.dom.evaluate(
      (it) => it.input()?.matches(":read-write:focus") === true,
    );
    if (!(await list.evaluate((it) => it.standsOpen()))) await open();
    if (await held.soon(isOffered)) return true;
    if (shows({ ...this.before, typed: "" }, option)) return false;
    const found = (await this.search()) || (await this.scroll());
    if (found || (await held.eventually(isOffered))) return true;
    const hasOpened = await list.evaluate((it) => it.hasOpened());
    await this.close();
    throw noEffect(
      `the list to offer "${option}"`,
      hasOpened ? "no such option" : "no list",
    );
  }

  /** The last letter is held back if it can be, so that only a choice can put the whole name into the field. */
  private async search(): Promise<boolean> {
    const { held, isOffered } = this;
    const box = (
      await this.list.evaluateHandle((it) => it.searchBox())
    ).asElement();
    if (!box) return false;
    const letters = [...this.option];
    const last = letters.length > 2 ? letters.pop()! : "";
    if (await box.inputValue()) await box.fill("", held.timing);
    await box.focus();
    await held.page.keyboard.type(letters.join(""));
    if (await held.soon(isOffered)) return true;
    await held.page.keyboard.type(last);
    return held.soon(isOffered);
  }

  private async scroll(): Promise<boolean> {
    const scrollOn = async (it: List, fromTop: boolean) => {
      const hasMore = it.scroll(fromTop);
      await new Promise((drawn) =>
        requestAnimationFrame(() => requestAnimationFrame(drawn)),
      );
      return hasMore;
    };
    for (let moves = 0; moves < MOST_MOVES; moves++) {
      if (!(await this.list.evaluate(scrollOn, moves === 0))) break;
      if (await this.isOffered()) return true;
    }
    return false;
  }

  /** Returns whether the option has yet to be taken. */
  private async noteState(): Promise<boolean> {
    this.beforeTaking = await this.held.shown();
    this.wasMarked = await this.list.evaluate((it) => it.isMarked());
    await this.held.mark();
    return !(this.wasMarked && (this.staysOpen || this.wasChosen()));
  }

  async click(): Promise<void> {
    const { held, list, option } = this;
    const isSingle = async () =>
      (await list.evaluate((it) => it.count())) === 1;
    for (let tries = 1; ; tries++) {
      if (!(await isSingle()) && !(await held.eventually(isSingle))) {
        const count = await list.evaluate((it) => it.count());
        throw noEffect(
          `the list to offer "${option}" once`,
          `it ${count} times`,
        );
      }
      const target = (
        await list.evaluateHandle((it) => it.option())
      ).asElement()!;
      try {
        // The pointer alone may mark an option.
        await target.hover(held.timing);
        if (
          !(await list.evaluate(
            (it, one) => it.count() === 1 && it.option() === one,
            target,
          )) &&
          tries < 5
        )
          continue;
        if (await this.noteState()) await target.click(held.timing);
        return;
      } catch (error) {
        // Late results draw the list anew.
        if (tries >= 5 || !/not attached/.test(String(error))) throw error;
      }
    }
  }

  async press(): Promise<void> {
    const { keyboard } = this.held.page;
    const isActive = () =>
      this.list.evaluate((it) => it.count() > 0 && it.isActive());
    const most = 2 + (await this.list.evaluate((it) => it.others().length));
    for (let moves = 0; !(await isActive()); moves++) {
      if (moves > most * 2)
        throw unfit("the arrow keys do not reach the option");
      await keyboard.press(moves < most ? "ArrowDown" : "ArrowUp");
    }
    if (await this.noteState()) await keyboard.press("Enter");
  }

  private async isInControl(): Promise<boolean> {
    const now = await this.held.shown();
    if (shows(now, this.option)) return true;
    // The control may have its own words for the choice, such as a code or "2 selected".
    const others = await this.list.evaluate((it) => it.others());
    const old = [...parts(this.before), ...parts(this.beforeTaking)];
    return parts(now).some(
      (part) => !old.includes(part) && !others.includes(part),
    );
  }

  private close(): Promise<void> {
    return this.held.close(() => this.list.evaluate((it) => it.isOpen()));
  }

  async finish(): Promise<void> {
    const { held, list, option, staysOpen } = this;
    const { trial } = held.options;
    const isMarked = () => list.evaluate((it) => it.isOpen() && it.isMarked());
    const { isCommand, showsValue } = await list.evaluate((it) => ({
      isCommand: it.isCommand(),
      showsValue: it.showsValue(),
    }));
    const isInControl = async () => (await held.isGone()) || this.isInControl();
    const isShown = await held.soon(async () => isCommand || isInControl());
    const isTicked =
      !isShown && (await isMarked()) && (!this.wasMarked || staysOpen);
    if (!staysOpen) {
      if (trial?.next !== undefined) await held.soon();
      if (
        trial?.next !== undefined &&
        (await list.evaluate((it, name) => it.offers(name), trial.next))
      ) {
        throw unfit("the next step uses its list");
      }
      const confirmation = (
        await list.evaluateHandle((it) => it.isOpen() && it.confirmation())
      ).asElement();
      if (!isShown && confirmation) await confirmation.click(held.timing);
      await this.close();
    }
    if (trial?.leaves && !staysOpen) await held.blur();
    const hasWritten = () =>
      held.requests.some(
        (one) => one.method() !== "GET" || one.isNavigationRequest(),
      );
    const hasEffect = async () =>
      isCommand ||
      isTicked ||
      (await this.isInControl()) ||
      hasWritten() ||
      (showsValue ? await held.hasShown(option) : await held.hasReacted());
    if (!(await held.proves(hasEffect))) throw await notChosen(held, option);
  }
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

export const choiceField = {
  /** Opens the list, searches or scrolls it if need be, clicks the option, and closes the list. */
  async choose(control: Locator, option: string, options: Options = {}) {
    await work("selectOption", control, options, (held) =>
      chooseByPointer(held, option, false),
    );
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
    await work("click", option, options, async (held) => {
      const owner = await held.dom.evaluateHandle((it) => {
        const open = it.find(
          document.body,
          "[role=combobox][aria-expanded=true]",
        );
        const focus = it.focused();
        return focus?.matches("[aria-autocomplete], [role=combobox]")
          ? focus
          : open.length === 1
            ? open[0]
            : undefined;
      });
      const stateOf = (it: Dom, field: Element | undefined) => {
        const value = (field as HTMLInputElement | undefined)?.value ?? "";
        const isThere = field?.isConnected && it.isDrawn(field);
        return {
          value,
          isThere,
          isOn:
            it.element.isConnected &&
            it.isSeen(it.element) &&
            it.isOn(it.element),
        };
      };
      const label = await held.dom.evaluate((it) => it.text(it.element));
      const before = await held.dom.evaluate(stateOf, owner);
      await option.click(held.timing);
      // Without a field to show the choice, only the next check can tell.
      if (!before.isThere || before.isOn || before.value === label) return;
      const hasEffect = async () => {
        const now = await held.dom.evaluate(stateOf, owner);
        const isNew = now.value !== before.value && now.value !== "";
        return (
          isNew ||
          now.isOn ||
          !now.isThere ||
          (await held.hasReacted()) ||
          held.dom.evaluate(isBeside, [owner, label] as const)
        );
      };
      const isBeside = (
        it: Dom,
        [field, words]: readonly [Element | undefined, string],
      ) =>
        it
          .around(field ?? null)
          .slice(0, 5)
          .some((box) =>
            it
              .lines(box, (node) => node.matches("[role=listbox]"))
              .includes(words),
          );
      if (await held.eventually(hasEffect)) return;
      throw noEffect(`"${label}" to be chosen`, "the field as it was");
    });
  },
};
