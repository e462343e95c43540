// Working the popup of a date or time field: opening it, turning its calendar, and setting its clock.
import type { JSHandle } from "@playwright/test";
import type { Calendar } from "./calendar.js";
import type { Held } from "./held.js";
import { type Moment, monthIn, readMoment, two } from "./moment.js";

const MOST_TURNS = 400;
/** A month may be scrolled in, which shows as no animation. */
const SLIDE_MS = 1_000;

/** Each month that the calendar shows, counted from the year 0. */
async function monthsShown(
  popup: JSHandle<Calendar>,
  language: string,
): Promise<number[]> {
  const ofLabel = (label: string) => {
    const moment = readMoment(label, language);
    return moment?.day === 20 ? moment : undefined;
  };
  const ofHeading = (heading: string) => {
    const year = Number(/(?<!\d)\d{4}(?!\d)/.exec(heading)?.[0]);
    const inDigits =
      /(?<!\d)(\d\d?)\D{1,3}\d{4}|\d{4}\D{1,3}(\d\d?)(?!\d)/.exec(heading);
    const month =
      monthIn(heading, language) ?? Number(inDigits?.[1] ?? inDigits?.[2]);
    return year && month <= 12 ? { year, month } : undefined;
  };
  return (await popup.evaluate((it) => it.captions())).map(
    ({ labels, headings }) => {
      const { year = NaN, month = NaN } =
        [...labels.map(ofLabel), ...headings.map(ofHeading)].find(Boolean) ??
        {};
      return year * 12 + month - 1;
    },
  );
}

/** Returns the place of the wanted month among those that the calendar then shows, or -1. */
export async function turnTo(
  held: Held,
  popup: JSHandle<Calendar>,
  { year, month }: Moment,
  language: string,
): Promise<number> {
  const goal = year! * 12 + month! - 1;
  let shown: number[] = [];
  const settleAwayFrom = (before?: number) =>
    held.soon(async () => {
      if (await popup.evaluate((it) => it.isMoving())) return false;
      shown = await monthsShown(popup, language);
      return (
        shown.length > 0 && !shown.some(Number.isNaN) && shown[0] !== before
      );
    }, SLIDE_MS);
  if (!(await settleAwayFrom())) return -1;
  const yearField = (
    await popup.evaluateHandle((it) => it.yearField())
  ).asElement();
  if (yearField && Math.abs(goal - shown[0]!) > 12) {
    const isSelect = await yearField.evaluate(
      (one) => one instanceof HTMLSelectElement,
    );
    await (isSelect
      ? yearField.selectOption({ label: String(year) }, held.timing)
      : yearField.fill(String(year), held.timing));
    await settleAwayFrom(shown[0]);
  }
  // How many months each arrow turns, by its direction and its place.
  const strides = new Map<string, number>();
  for (let turns = 0; turns < MOST_TURNS && !shown.includes(goal); turns++) {
    const from = shown[0]!;
    const [distance, forwards] = [goal - from, goal > from];
    const arrows = await popup.evaluateHandle(
      (it, forwards) => it.arrows(forwards),
      forwards,
    );
    const keys = Array.from(
      { length: await arrows.evaluate((all) => all.length) },
      (_, at) => `${forwards} ${at}`,
    );
    const left = (key: string) => Math.abs(distance - strides.get(key)!);
    const useful = keys
      .filter((key) => left(key) < Math.abs(distance))
      .sort((one, other) => left(one) - left(other));
    const untried = keys.find((key) => !strides.has(key));
    const key =
      Math.abs(distance) > 12 ? (untried ?? useful[0]) : (useful[0] ?? untried);
    if (key === undefined) return -1;
    const arrow = await arrows.evaluateHandle(
      (all, at) => all[at]!,
      keys.indexOf(key),
    );
    await arrow.click(held.timing);
    await settleAwayFrom(from);
    strides.set(key, (shown[0] ?? from) - from);
  }
  return shown.indexOf(goal);
}

export async function open(
  held: Held,
  popup: JSHandle<Calendar>,
): Promise<boolean> {
  const isOpen = () => popup.evaluate((it) => it.isOpen());
  if (await isOpen()) return true;
  await held.click();
  if (await held.soon(isOpen)) return true;
  const opener = (await popup.evaluateHandle((it) => it.opener())).asElement();
  if (
    !opener ||
    (await held.dom.evaluate((it) => it.element.ariaExpanded === "true"))
  )
    return false;
  await opener.click(held.timing);
  return held.soon(isOpen);
}

/** Returns whether the popup has fields for the time. */
export async function setClock(
  held: Held,
  popup: JSHandle<Calendar>,
  { hour = 0, minute = 0 }: Moment,
): Promise<boolean> {
  const hasHalves = await popup.evaluate((it) => it.halves().length > 0);
  const parts = { hour: hasHalves ? hour % 12 || 12 : hour, minute };
  for (const [unit, value] of Object.entries(parts)) {
    const field = await popup.evaluateHandle(
      (it, unit) => it.clock(unit),
      unit,
    );
    const input = field.asElement();
    if (!input) return false;
    await input.fill(two(value), held.timing);
    await input.press("Tab", held.timing);
  }
  const half = await popup.evaluateHandle(
    (it, isLate) => it.halfToClick(isLate),
    hour >= 12,
  );
  await half.asElement()?.click(held.timing);
  return true;
}
