// A tab, a node of a tree, or a row that a click selects.
import type { Locator } from "@playwright/test";
import type { Dom } from "./parts/dom.js";
import type { Options } from "./parts/held.js";
import { clickPart, provoke, titleOf } from "./parts/reaction.js";
import { clickToggle } from "./switch.js";

/** Runs in the page. Nothing where neither it nor its like say which of them is selected. */
function isSelected(it: Dom): boolean | undefined {
  const ITEM = "[role=tab], [role=treeitem], [role=row], tr";
  const item = it.around(it.element).find((one) => one.matches(ITEM));
  if (!item) return undefined;
  const isMarked = (one: Element) =>
    one.matches(
      "[aria-selected=true], [aria-checked=true], [aria-current]:not([aria-current=false])",
    ) ||
    /(?<![a-z])(active|selected|current)(?![a-z])/i.test(one.classList.value);
  const holder = item.parentElement?.matches("li") ? item.parentElement : item;
  if (isMarked(item) || isMarked(holder)) return true;
  const others = Array.from(holder.parentElement?.children ?? []);
  // A row or a node may be one that cannot be selected.
  const says = item.ariaSelected === "false" || others.some(isMarked);
  return item.matches("[role=tab]") && says ? false : undefined;
}

/** Runs in the page. The box that stands before a row's words, and has none of its own. */
function selectorOf(it: Dom): Element | undefined {
  const BOX = "[type=checkbox], [type=radio], [role=checkbox], [role=radio]";
  const all = it.within(it.element);
  const cells = it.find(it.element, "td, th, [role=cell], [role=gridcell]");
  const worded = cells.find((cell) => /\p{L}/u.test(it.text(cell)));
  const before = worded ? all.slice(0, all.indexOf(worded)) : [];
  return before.find(
    (one) => one.matches(BOX) && !one.matches("[role=switch]"),
  );
}

export const selectable = {
  /** A tab that is only a link, or that asks a question first, shows its effect on the page. */
  async select(control: Locator, options: Options = {}) {
    await provoke(control, options, async (reaction, held) => {
      const state = () => held.dom.evaluate(isSelected);
      const canTell = (await state()) !== undefined;
      // The middle of an open node is one of its children.
      const isNode = (it: Dom) => it.element.matches("[role=treeitem]");
      if (await held.dom.evaluate(isNode))
        await clickPart(held, await held.dom.evaluateHandle(titleOf));
      else await control.click(held.timing);
      const hasEffect = async () => (await state()) || reaction.hasChanged();
      if (canTell)
        await reaction.expect("it to be selected", "no change", hasEffect);
    });
  },

  /** By its checkbox if it has one, else by a click. */
  async selectRow(row: Locator, options: Options = {}) {
    await provoke(row, options, async (reaction, held) => {
      const box = async () =>
        (await held.dom.evaluateHandle(selectorOf)).asElement();
      const isTicked = async () => {
        const own = await box();
        return (
          own !== null && held.dom.evaluate((it, own) => it.isOn(own), own)
        );
      };
      const looks = () =>
        held.dom.evaluate(
          ({ element }) => (element.cloneNode() as Element).outerHTML,
        );
      const [own, before] = [await box(), await looks()];
      if (own) {
        if (!(await isTicked())) await clickToggle(held, own);
        return reaction.expect(
          "the row to be selected",
          "it unticked",
          isTicked,
        );
      }
      if (await held.dom.evaluate(isSelected)) return;
      await row.click(held.timing);
      const hasEffect = async () =>
        (await looks()) !== before || reaction.hasChanged();
      await reaction.expect("the row to be selected", "no change", hasEffect);
    });
  },
};
