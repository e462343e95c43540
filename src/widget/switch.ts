// A checkbox, a radio button or a switch.
import { expect, type Locator } from "@playwright/test";
import type { Options } from "./shared.js";

/** Sets a checkbox, radio or switch that is drawn by its label, or that changes after a delay. */
export async function setChecked(
  control: Locator,
  checked: boolean,
  options: Options = {},
) {
  const isOn = () =>
    control.evaluate(
      (element) =>
        element.matches(":checked, [aria-checked=true], [aria-pressed=true]"),
      undefined,
      options,
    );
  if ((await isOn()) === checked) return;
  const handle = await control.evaluateHandle((element) => {
    const labels = Array.from((element as HTMLInputElement).labels ?? []);
    const drawn = (label: Element) => label.getBoundingClientRect().width > 1;
    return labels.find(drawn) ?? element;
  });
  // The middle of a label may be a link, such as one to the terms.
  const edge = await handle.evaluate((label) =>
    label.querySelector("a") ? { position: { x: 4, y: 8 } } : {},
  );
  await handle.click({ ...edge, ...options });
  await expect.poll(isOn, options).toBe(checked);
}
