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
  const editor = element.nextElementSibling?.checkVisibility()
    ? element.nextElementSibling
    : element.previousElementSibling;
  if (element.matches("textarea") && element.clientWidth <= 2 && editor) {
    // An editor that is drawn in its place may keep the text to itself until the form is sent.
    const area =
      editor.querySelector("iframe")?.contentDocument?.body ??
      editor.querySelector("[contenteditable=true]");
    const lines = Array.from(editor.querySelectorAll("pre[role]"), text);
    return area ? text(area) : lines.join("\n") || text(editor);
  }
  if (element.matches("input, textarea")) {
    const { value } = element as HTMLInputElement;
    if (value || !element.matches("[role=combobox]")) return value;
    // Many dropdowns draw their choice over an empty input.
    let box = element;
    const { height } = element.getBoundingClientRect();
    const isOwn = (above: Element) => {
      const isOneLine = above.getBoundingClientRect().height < height + 24;
      return isOneLine && above.querySelectorAll("label, input").length === 1;
    };
    while (!text(box) && box.parentElement && isOwn(box.parentElement))
      box = box.parentElement;
    return text(box);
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

type Noted = Window & { shownBefore?: Element[] };

/** Runs in the page. */
function noteAsOld(elements: Element[]): void {
  (window as Noted).shownBefore = elements;
}

/** Runs in the page. The place of the one element that `noteAsOld` did not see, else -1. */
function indexOfNew(elements: Element[]): number {
  const old = (window as Noted).shownBefore ?? [];
  const [fresh, another] = elements.filter((one) => !old.includes(one));
  return fresh && !another ? elements.indexOf(fresh) : -1;
}

async function middleOf(element: Locator) {
  const box = await element.boundingBox();
  if (!box) throw new Error(`${element} is not visible`);
  return { x: box.x + box.width / 2, y: box.y + box.height / 2 };
}

/** Runs in the page. The way from a hidden field to the dropdown or the editor that a script draws for it. */
function wayToStandIn(element: Element): string {
  const isDrawn = (box: Element | null) =>
    box?.checkVisibility({ visibilityProperty: true }) &&
    box.getBoundingClientRect().width > 2;
  const standsIn = (box: Element | null) =>
    isDrawn(box) && !box?.matches("label") && box?.childElementCount;
  if (!element.matches("select, textarea") || isDrawn(element)) return "";
  if (standsIn(element.nextElementSibling)) return "following-sibling::*[1]";
  if (standsIn(element.previousElementSibling))
    return "preceding-sibling::*[1]";
  return element.closest("[role=combobox], [role=listbox], .dropdown")
    ? ".."
    : "";
}

/** A dropdown's own placeholder or choice may lie over its input, so the box around both takes the click. */
async function open(control: Locator, options: Options = {}) {
  const way = await control.evaluate(wayToStandIn, undefined, options);
  if (way) return control.locator(`xpath=${way}`).click(options);
  await control.scrollIntoViewIfNeeded(options);
  const levels = await control.evaluate((element) => {
    const { x, y, width, height } = element.getBoundingClientRect();
    const top = document.elementFromPoint(x + width / 2, y + height / 2);
    let box: Element | null = element;
    for (let level = 0; box && level <= 3; level++, box = box.parentElement) {
      if (box.contains(top) && box.clientHeight > 0) return level;
    }
    return 0;
  });
  const box = levels
    ? control.locator(`xpath=ancestor::*[${levels}]`)
    : control;
  await box.click(options);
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
  /** Opens a dropdown, or puts the cursor in an editor. */
  open,

  /** Picks an option from a select's own list, which takes no click. */
  async pick(option: Locator, options: Options = {}) {
    const label = (element: HTMLOptionElement) => ({ label: element.label });
    const wanted = await option.evaluate(label, undefined, options);
    await option
      .locator("xpath=ancestor::select")
      .selectOption(wanted, options);
  },

  /** Replaces what is in the editor or the dropdown that is drawn for a hidden field. */
  async write(control: Locator, text: string, options: Options = {}) {
    const isSelect = (element: Element) => element.matches("select");
    if (await control.evaluate(isSelect, undefined, options)) {
      return controls.choose(control, text, options);
    }
    const { keyboard } = control.page();
    await open(control, options);
    await keyboard.press("ControlOrMeta+a");
    await keyboard.press("Delete");
    await keyboard.insertText(text);
    const shown = () => control.evaluate(shownValue);
    await expect.poll(shown, options).toContain(text.trim().split("\n")[0]);
  },

  /** Picks an option of a select, a custom dropdown, an autocomplete or a radio group. */
  async choose(control: Locator, option: string, options: Options = {}) {
    const kindOf = (element: Element) => {
      if (element instanceof HTMLSelectElement) return "select";
      if (element.matches("input[list]")) return "suggested";
      if (element.querySelector("[type=radio], [role=radio]")) return "radios";
      if (element.querySelector("[role=option]")?.checkVisibility())
        return "open";
      return element.matches("input:read-write") ? "typed" : "closed";
    };
    const hasStandIn = await control.evaluate(wayToStandIn, undefined, options);
    const kind = hasStandIn ? "closed" : await control.evaluate(kindOf);
    const name = wholeName(option);
    if (kind === "select") return chooseFromSelect(control, option, options);
    if (kind === "suggested") return control.fill(option, options);
    if (kind === "radios") {
      const radio = control.getByRole("radio", { name, includeHidden: true });
      return controls.setChecked(radio, true, options);
    }
    // An open list often hides the rest of the page, and the control with it.
    const inFrame = await control.evaluate(() => window !== window.top);
    const root = inFrame ? documentOf(control) : control.page();
    const texts = root.getByText(name).filter({ visible: true });
    await texts.evaluateAll(noteAsOld);
    if (kind === "typed") await control.fill(option, options);
    if (kind === "closed") await open(control, options);
    const byRole = (["option", "menuitem", "menuitemradio"] as const)
      .flatMap((role) => [
        root.getByRole(role, { name }),
        // An option may add a description to its name.
        root
          .getByRole(role)
          .and(root.locator(`:text-is(${JSON.stringify(option)})`)),
      ])
      .reduce((all, more) => all.or(more))
      .filter({ visible: true });
    // An option with no role is told from the same words elsewhere by having just appeared.
    let choice = byRole;
    const isOffered = async () => {
      const fresh = await texts.evaluateAll(indexOfNew);
      if ((await byRole.count()) > 0) return true;
      if (fresh >= 0) choice = texts.nth(fresh);
      return fresh >= 0;
    };
    // A long list shows only what is typed into its search box.
    const search = root.locator("input:focus:read-write");
    if (kind === "closed" && !(await isOffered()) && (await search.count())) {
      await search.pressSequentially(option, options);
    }
    const message = `Expected the list to offer "${option}"`;
    await expect
      .poll(isOffered, { message, intervals: [25, 50, 100], ...options })
      .toBe(true);
    await choice.click(options);
  },

  /** Drags in small moves, since a script that follows the pointer takes the first ones to start the drag. */
  async drag(source: Locator, target: Locator, options: Options = {}) {
    const { mouse } = source.page();
    await target.waitFor(options);
    await source.hover(options);
    const from = await middleOf(source);
    await mouse.down();
    await mouse.move(from.x + 8, from.y + 8, { steps: 3 });
    await target.scrollIntoViewIfNeeded(options);
    const to = await middleOf(target);
    await mouse.move(to.x, to.y, { steps: 8 });
    await mouse.up();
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
    // The middle of a label may be a link, such as one to the terms.
    const edge = await handle.evaluate((label) =>
      label.querySelector("a") ? { position: { x: 4, y: 8 } } : {},
    );
    await handle.click({ ...edge, ...options });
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
