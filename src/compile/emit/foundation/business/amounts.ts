// What a number is compared with: one from the Journey, one that was kept, one on the page, or a sum of such.
import type { Page } from "@playwright/test";
import { type Figure, figureOf, type Written } from "./numbers.js";

export type Quantity = number | Amount;

export interface Bounds {
  is?: Quantity;
  not?: Quantity;
  moreThan?: Quantity;
  lessThan?: Quantity;
  atLeast?: Quantity;
  atMost?: Quantity;
}

const valueOf = async (quantity: Quantity, page: Page) =>
  typeof quantity === "number" ? quantity : quantity.on(page);

/** It is worked out when a check asks, and anew at each look. */
export class Amount {
  readonly on: (page: Page) => Promise<number>;
  /** The text that it was kept as, which need not be a number to be the same. */
  readonly text: string | undefined;

  constructor(on: (page: Page) => Promise<number>, text?: string) {
    this.on = on;
    this.text = text;
  }

  static of(written: Written): Amount {
    return new Amount(async () => figureOf(written).value, written.text);
  }

  private joined(other: Quantity, join: (own: number, its: number) => number) {
    return new Amount(async (page) =>
      join(await this.on(page), await valueOf(other, page)),
    );
  }

  plus = (other: Quantity) => this.joined(other, (own, its) => own + its);
  minus = (other: Quantity) => this.joined(other, (own, its) => own - its);
  times = (other: Quantity) => this.joined(other, (own, its) => own * its);
  dividedBy = (other: Quantity) => this.joined(other, (own, its) => own / its);
}

/** A text is read as English writes numbers. */
export const amountOf = (value: number | string): Amount =>
  typeof value === "number"
    ? new Amount(async () => value)
    : Amount.of({ text: value, decimal: "." });

const TESTS: Record<keyof Bounds, [string, (excess: number) => boolean]> = {
  is: ["", (excess) => excess === 0],
  not: ["anything but ", (excess) => excess !== 0],
  moreThan: ["more than ", (excess) => excess > 0],
  lessThan: ["less than ", (excess) => excess < 0],
  atLeast: ["at least ", (excess) => excess >= 0],
  atMost: ["at most ", (excess) => excess <= 0],
};

/** The bounds in words, and whether the figure is within them. Money is equal if it is rounded to the same cent. */
export async function judge(
  figure: Figure,
  bounds: Bounds,
  page: Page,
): Promise<{ wanted: string; holds: boolean }> {
  const [said, results]: [string[], boolean[]] = [[], []];
  for (const key of Object.keys(bounds) as (keyof Bounds)[]) {
    const limit = await valueOf(bounds[key]!, page);
    const rounding =
      figure.places >= 2 && (key === "is" || key === "not")
        ? 0.5 * 10 ** -figure.places
        : 0;
    const excess = figure.value - limit;
    const isSame =
      Math.abs(excess) <= rounding + 1e-12 * Math.max(1, Math.abs(limit));
    said.push(TESTS[key][0] + String(Number(limit.toPrecision(14))));
    results.push(Number.isFinite(limit) && TESTS[key][1](isSame ? 0 : excess));
  }
  return { wanted: said.join(" and "), holds: results.every(Boolean) };
}
