// An option of a select that drops down.
import type { Locator } from "@playwright/test";
import type { Options } from "./shared.js";

/** Picks an option from a select's own list, which takes no click. */
export async function pick(option: Locator, options: Options = {}) {
  const label = (element: HTMLOptionElement) => ({ label: element.label });
  const wanted = await option.evaluate(label, undefined, options);
  await option.locator("xpath=ancestor::select").selectOption(wanted, options);
}
