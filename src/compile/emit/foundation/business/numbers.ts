// Numbers and money, as a page writes them.

/** A text, and the decimal mark of its page. That is empty if the page does not tell. */
export interface Written {
  text: string;
  decimal: "." | "," | "";
}

export interface Figure {
  value: number;
  /** How many digits follow the decimal mark. */
  places: number;
}

/** Why a text gives no one value. Its message goes on from "The page showed". */
export class Unclear extends Error {}

const DIGITS = String.raw`\d+(?:[.,'\u2019]\d+)*`;
const SPACED = String.raw`\d{1,3}(?:\s\d{3})+(?:,\d+)?(?![\d.])`;

/** Each number as it stands, with its sign, its currency or the brackets that make it a debit. */
export function numbersIn({ text, decimal }: Written): string[] {
  const digits = decimal === "." ? DIGITS : `(?:${SPACED}|${DIGITS})`;
  const money = String.raw`(?:\p{Sc}\s?)?`;
  // "CHF-12.50" is a debit, and "INV-1004" is none.
  const afterCode = String.raw`(?<=\b[A-Z]{3})-(?=${DIGITS}(?<=[.,]\d\d)(?!\d))`;
  const minus = String.raw`(?:(?<![\p{L}\d])[-\u2212]|\u2212\s?|${afterCode})?`;
  const debit = String.raw`\((?:\p{Sc}\s?${digits}|${digits}(?:(?<=[.,]\d\d)|\s?\p{Sc}))\)`;
  const plain = String.raw`${minus}${money}${minus}${digits}(?:\s?\p{Sc}(?!\s?\d))?(?:(?<=[.,]\d\d)-(?!\S))?`;
  return text.match(new RegExp(`${debit}|${plain}`, "gu")) ?? [];
}

/** The one number in a text. Among several, the only sum of money is meant. */
export function onlyNumber(written: Written): string {
  const all = [...new Set(numbersIn(written))];
  const money = all.filter((one) => /\p{Sc}/u.test(one));
  const [only, other] = money.length === 1 ? money : all;
  if (only !== undefined && other === undefined) return only;
  const count = only === undefined ? "no number" : "several numbers";
  throw new Unclear(`"${written.text.slice(0, 160)}", which has ${count}`);
}

export function figureOf(written: Written): Figure {
  const number = onlyNumber(written);
  const digits = number.replace(/[^\d.,]/g, "");
  const last = /[.,](?=\d+$)/.exec(digits)?.[0] ?? "";
  const isOnlyMark = digits.replace(/\d/g, "").length === 1;
  // "1,250" is a thousand times as much in one language as in another.
  const isEither = isOnlyMark && /^[1-9]\d{0,2}[.,]\d{3}$/.test(digits);
  if (isEither && !written.decimal) {
    throw new Unclear(
      `"${number}", which is ambiguous: nothing tells whether this page's decimal mark is a point or a comma`,
    );
  }
  const isDecimal = isEither
    ? last === written.decimal
    : last !== "" && digits.split(last).length === 2;
  const [whole = "", fraction = ""] = isDecimal ? digits.split(last) : [digits];
  if (!/^(\d+|\d{1,3}([.,]\d{2,3})*[.,]\d{3})$/.test(whole)) {
    throw new Unclear(`"${number}", which is no number`);
  }
  const size = Number(`${whole.replace(/\D/g, "")}.${fraction}0`);
  return {
    value: /[-\u2212(]/.test(number) ? -size : size,
    places: fraction.length,
  };
}

/** By the page's language, unless its own sums of money say otherwise; with no language, by those. */
export function decimalMark(
  language: string,
  text: string,
): Written["decimal"] {
  const telling =
    /\d[.,]\d{3}([.,])\d\d?(?![\d.,]*\d)|\p{Sc}\s?\d+([.,])\d\d(?![\d.,]*\d)|(?<![\d.,])\d+([.,])\d\d\s?\p{Sc}/gu;
  const used = new Set(
    Array.from(
      text.matchAll(telling),
      (found) => found[1] ?? found[2] ?? found[3],
    ),
  );
  const isLanguage = /^[a-z]{2,3}(-[a-z]{4})?(-[a-z]{2})?$/i.test(language);
  const stated = isLanguage
    ? (1.5).toLocaleString(language).replace(/[^.,]/g, "")
    : "";
  const marks =
    stated && (used.size === 0 || used.has(stated))
      ? [stated]
      : [...used, ...stated];
  return marks.length === 1 ? (marks[0] as "." | ",") : "";
}
