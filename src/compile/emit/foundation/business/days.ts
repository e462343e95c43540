// Days that are counted from the run's own, in the browser's time zone.
import type { Page } from "@playwright/test";
import { pageOf, type Scope } from "../sight/looking.js";
import type { Place } from "../sight/places.js";
import { quoted } from "../sight/wording.js";
import { datesIn, isSameDay } from "./dates.js";
import { Unclear } from "./numbers.js";
import {
  expectInSight,
  habitsOf,
  type Patience,
  steadily,
  textsIn,
} from "./reading.js";
import { forThisTest } from "./this-test.js";

export interface Distance {
  days?: number;
  /** Monday to Friday. */
  workingDays?: number;
  /** A day that the month lacks becomes its last. */
  months?: number;
}

/** A test that runs past midnight keeps its day. */
const today = forThisTest(() => ({ noon: 0 }));

/** Runs in the page. */
function noonOfToday(): number {
  const now = new Date();
  return Date.UTC(now.getFullYear(), now.getMonth(), now.getDate(), 12);
}

async function spellings(scope: Scope, day: string, place: Place) {
  const { language } = await habitsOf(pageOf(scope));
  const texts = await textsIn(scope, place);
  if (texts.length === 0) throw new Unclear("no such place");
  const dates = texts.flatMap((text) => datesIn(text, language));
  const fitting = dates.filter((date) => isSameDay(date, day));
  return {
    all: dates.map(({ text }) => text),
    fitting: fitting.map(({ text }) => text),
  };
}

export const days = {
  /** As 2027-03-15. */
  async fromToday(page: Page, distance: Distance = {}): Promise<string> {
    const { days = 0, workingDays = 0, months = 0 } = distance;
    const date = new Date((today().noon ||= await page.evaluate(noonOfToday)));
    const dayOfMonth = date.getUTCDate();
    date.setUTCMonth(date.getUTCMonth() + months + 1, 0);
    date.setUTCDate(Math.min(dayOfMonth, date.getUTCDate()) + days);
    for (let left = Math.abs(workingDays); left > 0;) {
      date.setUTCDate(date.getUTCDate() + Math.sign(workingDays));
      if (date.getUTCDay() % 6 !== 0) left--;
    }
    return date.toISOString().slice(0, 10);
  },

  /** Holds if the place shows this day, in whichever format. */
  async expectShown(
    scope: Scope,
    day: string,
    options: Place & Patience & { not?: boolean } = {},
  ): Promise<void> {
    const expectation = `${options.not ? "not " : ""}to see the date ${day}`;
    await steadily(scope, expectation, options, async () => {
      const { all, fitting } = await spellings(scope, day, options);
      if (fitting.length > 0 === Boolean(options.not))
        throw new Unclear(
          (options.not ? fitting : all).slice(0, 5).map(quoted).join(", ") ||
            "no date there",
        );
      if (fitting[0]) await expectInSight(scope, fitting[0], options);
    });
  },

  /** How the page writes this day, if it shows it. */
  async spelling(page: Page, day: string): Promise<string> {
    return (await spellings(page, day, {})).fitting[0] ?? "";
  },
};
