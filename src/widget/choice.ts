// A select, a custom dropdown, an autocomplete or a radio group.
import { expect, type Locator } from "@playwright/test";
import { wholeName } from "../selectors.js";
import type { Options } from "./shared.js";
import { open, wayToStandIn } from "./stand-in.js";
import { setChecked } from "./switch.js";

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

/** Picks an option of a select, a custom dropdown, an autocomplete or a radio group. */
export async function choose(
  control: Locator,
  option: string,
  options: Options = {},
) {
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
    return setChecked(radio, true, options);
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
}
