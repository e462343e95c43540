// A field for a date or a time: native, in segments, typed in the page's format, or set by its calendar.
import { expect, type JSHandle, type Locator } from "@playwright/test";
import { textField } from "./input.js";
import { type Calendar, calendar } from "./parts/calendar.js";
import { type Dom, dom } from "./parts/dom.js";
import {
  bare,
  expectSeen,
  type Held,
  noEffect,
  type Options,
  unfit,
  work,
} from "./parts/held.js";
import {
  agrees,
  formatIn,
  formatOf,
  type Moment,
  readMoment,
  two,
  writeDate,
  writeTime,
} from "./parts/moment.js";
import { open, setClock, turnTo } from "./parts/picker.js";

/** Runs in the page. */
function factsOf(it: Dom) {
  const [input, segments] = [it.input(), it.segments()];
  const isNative =
    segments.length === 0 &&
    /^(date|time|month|datetime-local)$/.test(input?.type ?? "");
  const remarks = ["aria-describedby", "aria-labelledby"].flatMap((name) =>
    it.referred(input ?? it.element, name),
  );
  const segment = (part: Element) => ({
    said: `${part.ariaLabel} ${(part as HTMLElement).dataset["type"]} ${part.getAttribute("placeholder")} ${it.text(part)}`,
    most: Number(part.ariaValueMax),
    now: Number(
      part.ariaValueNow ?? ((part as HTMLInputElement).value || it.text(part)),
    ),
    text: (part as HTMLInputElement).value ?? it.text(part),
  });
  const stated = document.documentElement.lang;
  return {
    native: isNative ? input!.type : "",
    segments: segments.map(segment),
    takesText:
      input !== undefined && !input.readOnly && !it.element.matches("select"),
    isSelect: it.element.matches("select"),
    isInvalid: input?.ariaInvalid === "true",
    hasPopup: it
      .boxes()
      .some((box) => box.matches("[aria-haspopup], [role=combobox]")),
    hints: [
      input?.placeholder,
      input?.value,
      input?.title,
      ...[...remarks, ...it.labels(it.element), ...it.boxes()].map(it.text),
    ].join(" | "),
    shown: input?.value || it.shown().drawn.join(" "),
    language:
      /^[a-z]{2,3}(-[a-z]{2})?$/i.test(stated) &&
      !navigator.language.startsWith(stated)
        ? stated
        : navigator.language,
  };
}

type Facts = ReturnType<typeof factsOf>;
type Unit = keyof Moment | "half";

function unitOf({ said, most }: Facts["segments"][number]): Unit | undefined {
  if (/meridiem|period|am\/pm|\b(aa|[ap]m)\b/i.test(said)) return "half";
  const units = ["year", "month", "day", "hour", "minute", "second"] as const;
  const named = units.find((unit) => new RegExp(`\\b${unit}`, "i").test(said));
  if (named || !most) return named;
  return most > 999
    ? "year"
    : most === 12
      ? "month"
      : most === 23
        ? "hour"
        : most === 59
          ? "minute"
          : "day";
}

/** A value that starts with its year shows the format whichever day it is. */
function formatFor({ hints, shown, segments }: Facts): string | undefined {
  const letters = segments.map(
    (one) => ({ year: "yyyy", month: "mm", day: "dd" })[unitOf(one) as string],
  );
  const separator = /^\d{4}([-/.])\d\d\1\d\d/.exec(shown)?.[1];
  return (
    formatIn(`${letters.filter(Boolean).join("/")} | ${hints}`) ??
    (separator && ["yyyy", "mm", "dd"].join(separator))
  );
}

function momentsIn(facts: Facts, orders: string[]): (Moment | undefined)[] {
  const { segments, shown, language } = facts;
  if (segments.length === 0)
    return orders.map((order) => readMoment(shown, language, order));
  const moment: Moment & { half?: number } = { second: 0 };
  for (const one of segments) moment[unitOf(one) ?? "half"] = one.now;
  const half = segments.find((one) => unitOf(one) === "half")?.text;
  if (half) moment.hour = (moment.hour! % 12) + (/p/i.test(half) ? 12 : 0);
  return [moment];
}

function said({ segments, shown }: Facts): string {
  return segments.map(({ text }) => text).join(" ") || shown;
}

/** A date field for the length of one action. */
class Field {
  readonly held: Held;
  readonly text: string;
  facts!: Facts;
  format: string | undefined;
  wanted: Moment | undefined;

  constructor(held: Held, text: string) {
    this.held = held;
    this.text = text;
  }

  async read(): Promise<this> {
    this.facts = await this.held.dom.evaluate(factsOf);
    this.format ??= formatFor(this.facts);
    const { native, language } = this.facts;
    this.wanted = readMoment(
      this.text,
      language,
      this.format ?? (native && formatOf(language)),
    );
    return this;
  }

  /** With no format known, 03/04 may be either day. */
  readonly holds = async (): Promise<boolean> => {
    const { facts, format, wanted } = await this.read();
    const shown = momentsIn(facts, format ? [format] : ["d", "m"]);
    return shown.some((one) => agrees(wanted!, one));
  };

  async prove(): Promise<void> {
    if (await this.held.proves(this.holds)) return;
    const shown = said(this.facts);
    throw noEffect(
      `the field to hold "${this.text}"`,
      shown ? `"${shown}"` : "it empty",
    );
  }

  written(format: string): string {
    const { wanted, facts } = this;
    const hasHalves = /\b(aa?|[ap]m)\b/i.test(facts.hints);
    const time =
      wanted!.hour === undefined ? [] : [writeTime(wanted!, hasHalves)];
    const date =
      wanted!.year === undefined
        ? []
        : [writeDate(wanted!, format, facts.language)];
    return [...date, ...time].join(" ");
  }

  async typeSegments(): Promise<void> {
    const { held, wanted, facts } = this;
    const units = facts.segments.map(unitOf);
    const { hour } = wanted!;
    const digits = {
      ...wanted,
      hour:
        hour !== undefined && units.includes("half") ? hour % 12 || 12 : hour,
    };
    for (const [at, unit] of units.entries()) {
      const value = unit && digits[unit === "half" ? "hour" : unit];
      if (value === undefined) continue;
      const segment = await held.dom.evaluateHandle(
        (it, at) => it.segments()[at]!,
        at,
      );
      await segment.click(held.timing);
      // A field may move the focus to its first segment a moment after the first click.
      await held.frame();
      await segment.focus();
      await held.page.keyboard.type(
        unit === "half" ? (hour! < 12 ? "A" : "P") : two(value),
        { delay: 20 },
      );
    }
    await held.blur();
  }

  /** Returns whether the field holds the date once it is left. A mask may want keys, and may write the separators itself. */
  async typeText(
    text: string,
    popup: JSHandle<Calendar>,
    isTaken = this.holds,
  ): Promise<boolean> {
    const { held } = this;
    const input = await held.dom.evaluateHandle((it) => it.input()!);
    const byKeys = (keys: string) => async () => {
      await input.fill("", held.timing);
      await held.soon();
      await held.page.keyboard.press("ControlOrMeta+a");
      await held.page.keyboard.press("Backspace");
      await held.page.keyboard.type(keys, { delay: 20 });
    };
    for (const put of [
      () => input.fill(text, held.timing),
      byKeys(text),
      byKeys(bare(text)),
    ]) {
      await put();
      await held.frame();
      await held.blur();
      await held.close(() => popup.evaluate((it) => it.isOpen()));
      await held.soon();
      if ((await held.isGone()) || (await isTaken())) return true;
    }
    return false;
  }
}

async function clickDay(field: Field, popup: JSHandle<Calendar>) {
  const { facts, held, text, wanted } = field;
  const month = await turnTo(held, popup, wanted!, facts.language);
  const day = (
    await popup.evaluateHandle(
      (it, [month, day]) => it.day(month!, day!),
      [month, wanted!.day],
    )
  ).asElement();
  if (!day) {
    throw noEffect(`the calendar to turn to "${text}"`, "another month");
  }
  // A second click on the chosen day may take it away.
  const isChosen =
    (await field.holds()) && (field.format !== undefined || wanted!.day! > 12);
  const target = await held.dom.evaluateHandle(
    (it, day) => it.around(day).slice(0, 3).find(it.isOnTop) ?? day,
    day,
  );
  if (!isChosen) await target.click(held.timing);
}

/** What is no date, as in a test of the field's own checks, is typed as it stands. */
function withField(
  control: Locator,
  text: string,
  options: Options,
  deed: (field: Field, popup: JSHandle<Calendar>) => Promise<void>,
) {
  return work("fill", control, options, async (held) => {
    const field = await new Field(held, text).read();
    const { native, segments } = field.facts;
    if (field.wanted)
      return deed(field, await held.dom.evaluateHandle(calendar));
    if (segments.length === 0 && !(native && text))
      return textField.fill(control, text, held.timing);
    const parts = await held.dom.evaluateHandle(
      (it) => it.segments()[0] ?? it.element,
    );
    await parts.focus();
    await held.page.keyboard.press("ControlOrMeta+a");
    await held.page.keyboard.press("Backspace");
    await held.page.keyboard.type(bare(text), { delay: 20 });
    // Such a field rightly refuses what is no date, but must let go of the one that it had.
    const before = said(field.facts);
    const hasLetGo = async () =>
      !/\d/.test(before) || said((await field.read()).facts) !== before;
    if (!(await held.proves(hasLetGo)))
      throw noEffect("the field to change", `"${before}"`);
  });
}

export const dateField = {
  /** Types it in the format that the field has or asks for. */
  async type(control: Locator, text: string, options: Options = {}) {
    await withField(control, text, options, async (field, popup) => {
      const { facts, format, held, wanted } = field;
      if (facts.native) {
        const [date, time] = [
          writeDate(wanted!, "yyyy-mm-dd"),
          writeTime(wanted!),
        ];
        const values: Record<string, string> = {
          date,
          time,
          month: date.slice(0, 7),
        };
        const input = await held.dom.evaluateHandle((it) => it.input()!);
        await input.fill(
          values[facts.native] ?? `${date}T${time}`,
          held.timing,
        );
      } else if (facts.segments.length > 0) {
        await field.typeSegments();
        await held.close(() => popup.evaluate((it) => it.isOpen()));
      } else if (facts.takesText && format && wanted!.day) {
        await field.typeText(field.written(format), popup);
      } else {
        throw unfit("it asks for no format");
      }
      await field.prove();
    });
  },

  /** Opens the calendar, turns it to the month, clicks the day, and sets the time. */
  async pick(control: Locator, text: string, options: Options = {}) {
    await withField(control, text, options, async (field, popup) => {
      const { facts, held, wanted } = field;
      const hasTime = wanted!.hour !== undefined;
      if (facts.isSelect || facts.native || !(wanted!.day || hasTime)) {
        throw unfit("a calendar cannot set it");
      }
      const isOpen = () => popup.evaluate((it) => it.isOpen());
      if (!(await open(held, popup))) {
        await held.close(() =>
          held.dom.evaluate((it) => it.element.ariaExpanded === "true"),
        );
        // It may have been focused only by this attempt.
        await held.blur();
        throw unfit("it opens no calendar");
      }
      try {
        if (wanted!.day) await clickDay(field, popup);
      } catch (error) {
        await held.close(isOpen);
        if (!/Timeout|not attached/.test(String(error))) throw error;
        throw noEffect(`the calendar to offer "${text}"`, "it out of reach");
      }
      if (hasTime && !(await setClock(held, popup, wanted!))) {
        await held.close(isOpen);
        throw unfit("its popup has no fields for the time");
      }
      await held.soon(async () => !(await isOpen()));
      const confirmation = (
        await popup.evaluateHandle((it) => it.confirmation())
      ).asElement();
      await confirmation?.click(held.timing);
      await held.close(isOpen);
      await field.prove();
    });
  },

  /** Tries the usual formats, for a picker that states none, until it keeps one and does not call it wrong. */
  async enter(control: Locator, text: string, options: Options = {}) {
    await withField(control, text, options, async (field, popup) => {
      const { takesText, hasPopup, language } = field.facts;
      if (
        !takesText ||
        !(hasPopup || (await popup.evaluate((it) => it.opener() !== undefined)))
      ) {
        throw unfit("it is no date picker that takes text");
      }
      const isTaken = async () =>
        (await field.holds()) && !field.facts.isInvalid;
      for (const written of new Set([text, field.written("yyyy-mm-dd")])) {
        if (await field.typeText(written, popup, isTaken)) return;
      }
      for (const format of [formatOf(language), "mmm d, yyyy"]) {
        // Only a day that can be no month shows that the field reads 03/04 as it is meant.
        const probe = writeDate({ ...field.wanted, day: 28 }, format);
        const isRead = async () =>
          (await field.read()).facts.shown.includes("28") &&
          !field.facts.isInvalid;
        if (
          field.wanted!.day! <= 12 &&
          !(await field.typeText(probe, popup, isRead))
        )
          continue;
        if (await field.typeText(field.written(format), popup, isTaken)) return;
      }
      throw noEffect(
        `the field to take "${text}"`,
        "it refused in each usual format",
      );
    });
  },

  /** Holds if the field shows this date, in whichever format. */
  async expectDate(
    control: Locator,
    text: string,
    options: { timeout?: number; not?: boolean } = {},
  ) {
    const { not = false, ...timing } = options;
    const shown = async () => {
      const tools = await control.evaluateHandle(dom, undefined, timing);
      const facts = await tools.evaluate(factsOf);
      const order = formatFor(facts) ?? formatOf(facts.language);
      const wanted = readMoment(text, facts.language, order);
      const [moment] = momentsIn(facts, [order]);
      return wanted && agrees(wanted, moment) ? text : said(facts);
    };
    await expectSeen(control, timing);
    const poll = { message: `Expected the value of ${control}`, ...timing };
    if (not) await expect.poll(shown, poll).not.toBe(text);
    else await expect.poll(shown, poll).toBe(text);
  },
};
