// Values that a Journey remembers, for its later steps and its clean-up.
import { Amount } from "./amounts.js";
import type { Written } from "./numbers.js";
import { forThisTest } from "./this-test.js";

const values = forThisTest(() => new Map<string, Written>());

function written(name: string): Written {
  const value = values().get(name);
  if (value) return value;
  throw new Error(
    `"${name}" is not known, since the step that keeps it has not run`,
  );
}

export const kept = {
  set(name: string, value: Written | string): void {
    values().set(
      name,
      typeof value === "string" ? { text: value, decimal: "." } : value,
    );
  },

  get: (name: string): string => written(name).text,

  /** As a number, read as the page that showed it writes them. */
  amount: (name: string): Amount => Amount.of(written(name)),
};
