// Working the controls that Playwright has no single call for.
import { existsSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { expect, type Locator } from "@playwright/test";
import { escapeRegExp, wholeName } from "./selectors.js";

interface Options {
  timeout?: number;
}

/** Runs in the page. What a person would say is in the control. */
function shownValue(element: Element): string {
  const text = (part: Element) =>
    ((part as HTMLElement).innerText ?? "").replace(/\u200b/g, "").trim();
  if (element instanceof HTMLSelectElement) {
    return Array.from(element.selectedOptions, (one) => one.label).join(", ");
  }
  if (element.matches("input, textarea")) {
    return (element as HTMLInputElement).value;
  }
  const chosen = element.querySelector(
    "input:checked, [aria-checked=true], [aria-selected=true]",
  );
  return text((chosen as HTMLInputElement)?.labels?.[0] ?? chosen ?? element);
}

/** The page or frame that holds the control, since a list of options is rarely inside its control. */
function documentOf(control: Locator): Locator {
  return control.locator("xpath=ancestor::*[last()]");
}

async function chooseFromSelect(
  select: Locator,
  option: string,
  options: Options,
) {
  const listed = select.locator("option", { hasText: wholeName(option) });
  const labels = (await listed.allTextContents()).map((label) => label.trim());
  const near = labels.length === 1 ? labels[0] : undefined;
  await select.selectOption(near ? { label: near } : option, options);
}

export const controls = {
  /** Picks an option of a select, a custom dropdown, an autocomplete or a radio group. */
  async choose(control: Locator, option: string, options: Options = {}) {
    const kindOf = (element: Element) => {
      if (element instanceof HTMLSelectElement) return "select";
      if (element.querySelector("[type=radio], [role=radio]")) return "radios";
      if (element.querySelector("[role=option]")?.checkVisibility())
        return "open";
      return element.matches("input:read-write") ? "typed" : "closed";
    };
    const kind = await control.evaluate(kindOf, undefined, options);
    const name = wholeName(option);
    if (kind === "select") return chooseFromSelect(control, option, options);
    if (kind === "radios") {
      const radio = control.getByRole("radio", { name, includeHidden: true });
      return controls.setChecked(radio, true, options);
    }
    // An open list often hides the rest of the page, and the control with it.
    const inFrame = await control.evaluate(() => window !== window.top);
    const root = inFrame ? documentOf(control) : control.page();
    if (kind === "typed") await control.fill(option, options);
    if (kind === "closed") await control.click(options);
    const choices = (["option", "menuitem", "menuitemradio"] as const)
      .map((role) => root.getByRole(role, { name }))
      .reduce((all, more) => all.or(more))
      .filter({ visible: true });
    const roleless = root
      .getByRole("listitem")
      .getByText(name)
      .filter({ visible: true });
    await choices.or(roleless).first().waitFor(options);
    await ((await choices.count()) > 0 ? choices : roleless).click(options);
  },

  /** Sets a checkbox, radio or switch that is drawn by its label, or that changes after a delay. */
  async setChecked(control: Locator, checked: boolean, options: Options = {}) {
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
    await handle.click(options);
    await expect.poll(isOn, options).toBe(checked);
  },

  /** Gives files to a file input, or to the chooser that a button opens. */
  async upload(control: Locator, files: string[], options: Options = {}) {
    const isInput = (element: Element) => element.matches("input[type=file]");
    if (await control.evaluate(isInput, undefined, options)) {
      return control.setInputFiles(files, options);
    }
    const [chooser] = await Promise.all([
      control.page().waitForEvent("filechooser", options),
      control.click(options),
    ]);
    await chooser.setFiles(files);
  },

  /** Finds a file that a Journey names: beside the Journey, else in the project's root. */
  file(name: string, journeyFolder: string): string {
    for (let root = process.cwd(); ; root = dirname(root)) {
      const places = [resolve(root, journeyFolder, name), resolve(root, name)];
      const found = places.find((place) => existsSync(place));
      if (found) return found;
      if (existsSync(resolve(root, journeyFolder)) || root === dirname(root)) {
        throw new Error(`No file "${name}" in ${journeyFolder} or the root`);
      }
    }
  },

  /** Like `toHaveValue`, for a dropdown's chosen option or a rich-text area. */
  async expectValue(
    control: Locator,
    expected: string | RegExp,
    options: Options & { not?: boolean } = {},
  ) {
    const { not, ...timing } = options;
    const shown = () => control.evaluate(shownValue);
    const poll = { message: `Expected the value of ${control}`, ...timing };
    const pattern =
      typeof expected === "string"
        ? new RegExp(`^${escapeRegExp(expected)}$`)
        : expected;
    if (not) await expect.poll(shown, poll).not.toMatch(pattern);
    else await expect.poll(shown, poll).toMatch(pattern);
  },
};
