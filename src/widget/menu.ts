// A button that opens a menu or a panel, an item with a submenu, and a context menu.
import type { Locator } from "@playwright/test";
import type { Held, Options } from "./parts/held.js";
import { provoke } from "./parts/reaction.js";

/** It may be open already, as under the pointer, and a click may as well close it. */
function open(
  control: Locator,
  options: Options,
  how: (held: Held) => Promise<void>,
) {
  return provoke(control, options, async (reaction, held) => {
    const isOpen = () =>
      held.dom.evaluate((it) => it.element.ariaExpanded === "true");
    const showsMenu = () =>
      held.dom.evaluate((it) => {
        const around = it.around(it.element);
        const isOther = (menu: Element) => !around.includes(menu);
        const all = it.find(document.body, "[role=menu]").filter(isOther);
        return it.element.ariaExpanded === null && all.some(it.isSeen);
      });
    const wasOpen = await isOpen();
    await how(held);
    const hasEffect = async () =>
      wasOpen ||
      (await isOpen()) ||
      (await reaction.hasChanged()) ||
      (await showsMenu()) ||
      reaction.leadsHere();
    await reaction.expect("it to open", "no change", hasEffect);
  });
}

export const popupMenu = {
  async open(control: Locator, options: Options = {}) {
    await open(control, options, (held) => control.click(held.timing));
  },

  async openContext(control: Locator, options: Options = {}) {
    await provoke(control, options, async (reaction, held) => {
      const menus = () =>
        held.dom.evaluate((it) =>
          it.find(document.body, "[role=menu]").some(it.isSeen),
        );
      await control.click({ button: "right", ...held.timing });
      const hasEffect = async () => (await reaction.hasChanged()) || menus();
      await reaction.expect("a menu to open", "no change", hasEffect);
    });
  },
};
