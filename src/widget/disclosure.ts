// A section of an accordion, a node of a tree, or a row with details.
import type { JSHandle, Locator } from "@playwright/test";
import type { Dom } from "./parts/dom.js";
import { type Held, type Options, unfit } from "./parts/held.js";
import { clickPart, provoke, titleOf } from "./parts/reaction.js";

interface Parts {
  title: Element;
  /** What says whether it is open. */
  holder: Element | undefined;
  arrow: Element | undefined;
  /** Its markup says that the arrow is one. */
  isSure: boolean;
  /** It says so itself as a node or a row, where a click on the title may only select. */
  isNode: boolean;
}

/** Runs in the page. */
function partsOf(it: Dom, title: Element): Parts {
  const NODE = "[role=treeitem], [role=row], tr";
  const STATED = "details, [aria-expanded]";
  const OTHER = "[aria-haspopup]:not([aria-haspopup=false]), [role=combobox]";
  const CHOICE =
    "input, label, [role=checkbox], [role=radio], [role=switch], [aria-checked]";
  const { left, top, height } = title.getBoundingClientRect();
  const middle = top + Math.min(height, 40) / 2;
  const isInLine = (one: Element) => {
    const box = one.getBoundingClientRect();
    return it.isDrawn(one) && box.top <= middle + 4 && box.bottom >= middle - 4;
  };
  const letters = (one: Element) =>
    it.lines(one).find((line) => /[\p{L}\d]/u.test(line) && !/_/.test(line));
  const above = it.around(title).slice(0, 12);
  const node = above.find((box) => box.matches(NODE));
  // A box that starts with other words belongs to something else, such as the node above.
  const isOwn = (box: Element) =>
    !box.matches("body, html, main") && letters(box) === letters(title);
  const own = above.filter(
    (box, at) => isOwn(box) || (node && at <= above.indexOf(node)),
  );
  const beside = it.within(own.at(-1) ?? title).filter(isInLine);
  const isWordless = (one: Element) =>
    !/[\p{L}\d]/u.test(it.text(one)) || /^\w+_\w+$/.test(it.text(one));
  const holder =
    own.find((box) => box.matches(STATED)) ??
    beside.find((one) => one.matches(STATED) && !one.matches(OTHER));
  const isPicture = (one: Element) => {
    const { backgroundImage, maskImage } = getComputedStyle(one);
    const drawn = getComputedStyle(one, "::before").content;
    return (
      one.matches("svg, img, i, button, [role=button]") ||
      [backgroundImage, maskImage].some((image) => image.includes("url(")) ||
      /^".+"$/.test(drawn) ||
      it.text(one) !== ""
    );
  };
  const isOtherControl = (box: Element) =>
    box.matches(`${CHOICE}, ${OTHER}`) && !box.matches(NODE);
  const icons = beside.filter(
    (one) =>
      one.getBoundingClientRect().width <= 56 &&
      isWordless(one) &&
      !it.around(one).some(isOtherControl) &&
      it.find(one, CHOICE).length === 0,
  );
  const isMarked = (one: Element) =>
    /expand|collaps|toggl|switcher|chevron|caret|arrow|disclos/i.test(
      it.marks(one),
    );
  // An icon that nothing explains may delete, unless it stands where a tree has its arrow.
  const leads = (one: Element) =>
    one.getBoundingClientRect().right <= left + 4 && isPicture(one);
  const arrow =
    icons.find((one) => one === holder) ??
    icons.find((one) => isMarked(one) && it.within(one).some(isPicture)) ??
    icons.find(isMarked) ??
    icons.find(leads);
  const isSure = arrow !== undefined && isMarked(arrow);
  const isNode = Boolean(holder?.matches(NODE));
  return { title, holder, arrow, isSure, isNode };
}

/** Runs in the page. Nothing if it does not say. */
function isOpen(it: Dom, { holder }: Parts): boolean | undefined {
  if (holder instanceof HTMLDetailsElement) return holder.open;
  if (holder?.ariaExpanded !== "true") return holder && false;
  // Markup that was copied may call a closed section open.
  const panels = it.referred(holder, "aria-controls");
  const isGone = (panel: Element) => getComputedStyle(panel).display === "none";
  return panels.length === 0 || !panels.every(isGone);
}

/** Runs in the page. How many nodes its tree shows, if it is in one. */
function nodeCount(it: Dom): number | undefined {
  const tree = it.around(it.element).find((box) => box.matches("[role=tree]"));
  return tree && it.find(tree, "[role=treeitem]").filter(it.isDrawn).length;
}

/** Runs in the page. */
function likeliest(_: Dom, parts: Parts): Element {
  const { title, holder, arrow, isSure, isNode } = parts;
  if (isNode) return arrow ?? title;
  if (holder) return holder.contains(title) || !arrow ? title : arrow;
  const isPressed = getComputedStyle(title).cursor === "pointer";
  const isInList = title.closest("li, tr, [role=row], [role=treeitem]");
  return arrow && (isSure || isInList || !isPressed) ? arrow : title;
}

async function look(held: Held): Promise<JSHandle<Parts>> {
  return held.dom.evaluateHandle(
    partsOf,
    await held.dom.evaluateHandle(titleOf),
  );
}

type Flip = (held: Held, parts: JSHandle<Parts>) => Promise<void>;

function set(control: Locator, open: boolean, options: Options, flip: Flip) {
  return provoke(control, options, async (reaction, held) => {
    const state = async () => held.dom.evaluate(isOpen, await look(held));
    const [parts, before] = [await look(held), await state()];
    if (before === open || (await reaction.leadsHere())) return;
    const isNode = await parts.evaluate(({ isNode }) => isNode);
    const [wanted, other] = open ? ["open", "closed"] : ["close", "open"];
    const goesWrong = () => reaction.hasOnly(open ? "lost" : "gained");
    const nodes = await held.dom.evaluate(nodeCount);
    // To select a node may change the page too.
    const hasMoved = async () =>
      nodes
        ? (await held.dom.evaluate(nodeCount)) !== nodes
        : reaction.hasChanged();
    const hasEffect = async () =>
      (await state()) === open ||
      (before === undefined
        ? await hasMoved()
        : !isNode && (await reaction.hasChanged()) && !(await goesWrong()));
    await flip(held, parts);
    const showed = before === undefined ? "no change" : `it ${other}`;
    await reaction.expect(`it to ${wanted}`, showed, hasEffect);
    if (before !== undefined || reaction.hasRouted()) return;
    // One that does not say how it stands may have been as wanted already.
    await held.soon();
    if ((await held.isGone()) || !(await goesWrong())) return;
    await reaction.mark();
    await flip(held, await look(held));
    await reaction.expect(`it to ${wanted}`, `it ${other}`, () =>
      reaction.hasChanged(),
    );
  });
}

async function click(held: Held, part: JSHandle<Element | undefined>) {
  const element = part.asElement();
  if (!element) throw unfit("it has no arrow");
  await clickPart(held, element);
}

export const disclosure = {
  /** Opens or closes it, unless it is so already. */
  async setOpen(control: Locator, open: boolean, options: Options = {}) {
    await set(control, open, options, async (held, parts) =>
      click(held, await held.dom.evaluateHandle(likeliest, parts)),
    );
  },

  async setOpenByTitle(control: Locator, open: boolean, options: Options = {}) {
    await set(control, open, options, async (held, parts) =>
      click(held, await parts.evaluateHandle(({ title }) => title)),
    );
  },

  async setOpenByArrow(control: Locator, open: boolean, options: Options = {}) {
    await set(control, open, options, async (held, parts) =>
      click(held, await parts.evaluateHandle(({ arrow }) => arrow)),
    );
  },

  async setOpenByKey(control: Locator, open: boolean, options: Options = {}) {
    await set(control, open, options, async (held, parts) => {
      const focus = ({ holder, isNode }: Parts) =>
        isNode && ((holder as HTMLElement).focus(), true);
      if (!(await parts.evaluate(focus))) throw unfit("it is no node");
      await held.page.keyboard.press(open ? "ArrowRight" : "ArrowLeft");
    });
  },
};
