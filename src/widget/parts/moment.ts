// Dates and times, as a Journey says them and as a page writes them.

/** A date, a time of day, or both. A month alone has no day. */
export interface Moment {
  year?: number;
  month?: number;
  day?: number;
  hour?: number;
  minute?: number;
  second?: number;
}

const TIME =
  /(?:T|\b)(\d{1,2})(?::(\d{2})(?::(\d{2}))?(?:\s*([ap])\.?m\b\.?)?|\s*([ap])\.?m\b\.?)/i;
const PART = "(?:y{4}|yy|j{4}|a{4}|m{1,4}|dd?|tt|jj|gg|year|month|day)";
const FORMAT = new RegExp(`\\b${PART}(?:[-/., ]+${PART}){2}\\b`, "i");

export function two(number: number): string {
  return String(number).padStart(2, "0");
}

function monthNames(language: string, month: "long" | "short"): string[] {
  const format = new Intl.DateTimeFormat(language, { month });
  const name = (_: unknown, at: number) =>
    format.format(new Date(2000, at, 15));
  return Array.from({ length: 12 }, name);
}

/** From 1. A name in full comes first, since a short one may be a day of the week in another language. */
export function monthIn(text: string, language: string): number | undefined {
  const words: string[] = text.toLowerCase().match(/\p{L}{3,}/gu) ?? [];
  const isSaid = (name: string) =>
    words.includes(name.toLowerCase().replace(".", ""));
  const all = (["long", "short"] as const).flatMap((length) => [
    monthNames(language, length),
    monthNames("en", length),
  ]);
  const found = all
    .map((names) => names.findIndex(isSaid))
    .find((at) => at >= 0);
  return found === undefined
    ? words.includes("sept")
      ? 9
      : undefined
    : found + 1;
}

function readDate(
  text: string,
  language: string,
  order: string,
): Moment | undefined {
  const digits: string[] = text.match(/\d+/g) ?? [];
  const numbers = digits.map(Number);
  const yearAt = digits.findIndex((one) => one.length === 4);
  const [first, second] = numbers.filter(
    (_, at) => at !== (yearAt < 0 ? 2 : yearAt),
  );
  const year = numbers[yearAt] ?? 2000 + (numbers[2] ?? NaN);
  const month = monthIn(text, language);
  if (month)
    return yearAt < 0 || second !== undefined
      ? undefined
      : { year, month, ...(first && { day: first }) };
  if (first === undefined || numbers.length > 3 || Number.isNaN(year)) return;
  if (second === undefined) return { year, month: first };
  if (yearAt === 0 || second > 12 || first === second)
    return { year, month: first, day: second };
  if (first > 12 || order.startsWith("d"))
    return { year, month: second, day: first };
  return order.startsWith("m")
    ? { year, month: first, day: second }
    : undefined;
}

/** Nothing, unless it has one reading. `order` settles 03/04/2027: it starts with "d" or with "m". */
export function readMoment(
  text: string,
  language = "en",
  order = "",
): Moment | undefined {
  const [said = "", hours, minutes, seconds, half, onlyHalf] =
    TIME.exec(text) ?? [];
  const noon = (half ?? onlyHalf)?.toLowerCase();
  const hour = noon
    ? (Number(hours) % 12) + (noon === "p" ? 12 : 0)
    : Number(hours);
  const time = said
    ? { hour, minute: Number(minutes ?? 0), second: Number(seconds ?? 0) }
    : undefined;
  if (time && (time.hour > 23 || time.minute > 59)) return;
  const rest = text.replace(said, " ");
  if (!/\d/.test(rest)) return time;
  const date = readDate(rest, language, order.toLowerCase());
  if (!date) return;
  const real = new Date(2000, 0, 1);
  real.setFullYear(date.year!, date.month! - 1, date.day ?? 1);
  return real.getMonth() + 1 === date.month ? { ...date, ...time } : undefined;
}

/** What `wanted` leaves unsaid may be anything. */
export function agrees(wanted: Moment, shown: Moment | undefined): boolean {
  const keys = Object.keys(wanted) as (keyof Moment)[];
  return shown !== undefined && keys.every((key) => wanted[key] === shown[key]);
}

/** The format in a hint such as "Use DD/MM/YYYY", in the letters d, m and y. */
export function formatIn(hint: string): string | undefined {
  const words: Record<string, string> = {
    year: "yyyy",
    jjjj: "yyyy",
    aaaa: "yyyy",
    month: "mm",
    day: "dd",
    tt: "dd",
    jj: "dd",
    gg: "dd",
  };
  const found = FORMAT.exec(hint)?.[0].toLowerCase();
  const format = found?.replace(/[a-z]+/g, (word) => words[word] ?? word);
  return [..."dmy"].every((letter) => format?.includes(letter))
    ? format
    : undefined;
}

/** The format in which the language writes a date in numbers. */
export function formatOf(language: string): string {
  const sample = new Intl.DateTimeFormat(language).format(
    new Date(2033, 10, 22),
  );
  return sample.replace("2033", "yyyy").replace("11", "mm").replace("22", "dd");
}

export function writeDate(
  { year = 0, month = 1, day = 1 }: Moment,
  format: string,
  language = "en",
): string {
  const parts: Record<string, string | number | undefined> = {
    yyyy: year,
    yy: two(year % 100),
    mmmm: monthNames(language, "long")[month - 1],
    mmm: monthNames(language, "short")[month - 1],
    mm: two(month),
    m: month,
    dd: two(day),
    d: day,
  };
  return format.replace(/y+|m+|d+/g, (part) => String(parts[part] ?? part));
}

export function writeTime(
  { hour = 0, minute = 0, second }: Moment,
  hasHalves = false,
): string {
  const rest = `:${two(minute)}${second ? `:${two(second)}` : ""}`;
  return hasHalves
    ? `${two(hour % 12 || 12)}${rest} ${hour < 12 ? "AM" : "PM"}`
    : two(hour) + rest;
}
