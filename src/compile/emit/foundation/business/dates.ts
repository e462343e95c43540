// The dates in a text, in whichever format a page writes them.
import { formatOf, type Moment, readMoment } from "../widget/parts/moment.js";

export interface Dated extends Moment {
  text: string;
}

const MONTH = String.raw`\p{L}{3,10}\.?`;
const DAY = String.raw`\d\d?(?:st|nd|rd|th|er|\.)?`;
const YEAR = String.raw`(?:,?[ -](?:de )?\d{4})?`;
const TIME = String.raw`(?:(?:T|,? (?:at )?)\d\d?:\d\d(?::\d\d)?(?: ?[ap]\.?m\b\.?)?)?`;
const FORMS = [
  String.raw`\d{4}[-/.]\d\d?[-/.]\d\d?`,
  String.raw`\d\d?[-/.] ?\d\d?[-/.] ?(?:\d{4}|\d\d)`,
  String.raw`${DAY}[ -](?:of |de )?${MONTH}${YEAR}`,
  String.raw`${MONTH} ${DAY}${YEAR}`,
];
const DATE = new RegExp(
  FORMS.map(
    (form) => String.raw`(?=(?<![\p{L}\d]|\d[-/.])(${form}${TIME})(?![\d]))`,
  ).join("|"),
  "giu",
);
/** It has a 29 February. */
const ANY_YEAR = 2000;

/** In digits alone, day and month stand in the order of the language, unless only the other makes a date. */
export function datesIn(text: string, language: string): Dated[] {
  const order = formatOf(language).replace(/^y+\W+/, "");
  let end = 0;
  return [...text.matchAll(DATE)].flatMap((found) => {
    const written = found.find(Boolean) ?? "";
    const lacksYear = /\p{L}{3}/u.test(written) && !/\d{4}/.test(written);
    const moment = readMoment(
      lacksYear ? `${written} ${ANY_YEAR}` : written,
      language,
      order,
    );
    if (!moment?.day || found.index < end) return [];
    end = found.index + written.length;
    if (lacksYear) delete moment.year;
    return [{ ...moment, text: written }];
  });
}

/** `day` is written as 2027-03-15. A page may leave the year out. */
export function isSameDay(date: Moment, day: string): boolean {
  const [year, month, dayOfMonth] = day.split("-").map(Number);
  return (
    (date.year ?? year) === year &&
    date.month === month &&
    date.day === dayOfMonth
  );
}
