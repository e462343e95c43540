// Taking one option from a list that a script draws.
import type { JSHandle } from "@playwright/test";
import { wholeName } from "../../selectors.js";
import type { Shown } from "./dom.js";
import { BRIEF_MS, type Held, noEffect, unfit } from "./held.js";
import { type List, list } from "./list.js";

const MOST_MOVES = 200;

function parts({ typed, drawn }: Shown): string[] {
  return [typed, ...drawn].filter(Boolean);
}

export function shows(shown: Shown, option: string): boolean {
  const each = parts(shown).flatMap((part) => [part, ...part.split(/[,;]\s/)]);
  return each.some((part) => wholeName(option).test(part));
}

export function listFor(held: Held, option: string): Promise<JSHandle<List>> {
  return held.dom.evaluateHandle(list, [option, wholeName(option)] as const);
}

export async function notChosen(held: Held, option: string): Promise<Error> {
  const shown = parts(await held.shown()).join(", ");
  return noEffect(
    `"${option}" to be chosen`,
    shown ? `"${shown}"` : "nothing chosen",
  );
}

/** The way of one option from a list into its control. */
export class Choosing {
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
    const tools = await listFor(held, option);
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
    // Late results would open the list again after the choice.
    await held.soon(undefined, BRIEF_MS);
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
