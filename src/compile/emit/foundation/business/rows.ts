// Comparing rows, be they a table's or a file's.
import { wholeName } from "../selectors.js";
import { quoted } from "../sight/wording.js";
import { datesIn, isSameDay } from "./dates.js";

export interface Strictness {
  /** There are no other rows. */
  only?: boolean;
  inOrder?: boolean;
}

/** A cell is compared whole. It may have more lines, such as a remark or its buttons. */
export function says(cell: string, wanted: string, language: string): boolean {
  if (wanted.trim() === "") return cell.trim() === "";
  const isDay = /^\d{4}-\d\d-\d\d$/.test(wanted);
  return (
    [cell, ...cell.split("\n")].some((line) => wholeName(wanted).test(line)) ||
    (isDay && datesIn(cell, language).some((date) => isSameDay(date, wanted)))
  );
}

const told = (row: string[]) => quoted(row.join(" | ").replace(/\n/g, " "));

/** What there is instead of the wanted rows, or "". Both have the same columns, and each wanted row needs one of its own. */
export function faultOfRows(
  shown: string[][],
  wanted: string[][],
  { only, inOrder }: Strictness,
  language: string,
): string {
  const free = new Set(shown.keys());
  let last = -1;
  for (const row of wanted) {
    const agreeing = (at: number) =>
      row.filter((cell, column) =>
        says(shown[at]![column] ?? "", cell, language),
      ).length;
    const fitting = [...free].filter((at) => agreeing(at) === row.length);
    const at = fitting.find((one) => !inOrder || one > last);
    if (at === undefined && fitting.length > 0) return `${told(row)} too early`;
    if (at === undefined) {
      // The first column usually says which record a row is.
      const likeness = (at: number) =>
        agreeing(at) + Number(says(shown[at]![0] ?? "", row[0]!, language));
      const [nearest] = [...free].sort(
        (one, other) => likeness(other) - likeness(one),
      );
      const isNear = nearest !== undefined && agreeing(nearest) > 0;
      return isNear
        ? `${told(shown[nearest]!)} instead of ${told(row)}`
        : `no row ${told(row)}`;
    }
    free.delete((last = at));
  }
  const [other] = free;
  return only && other !== undefined ? `also ${told(shown[other]!)}` : "";
}
