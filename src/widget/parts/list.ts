// Runs in the page. One option of a control's list, which is rarely inside the control and may have no role.
import type { Dom } from "./dom.js";

export type List = ReturnType<typeof list>;

/** Call it before the list is opened: an option with no role is told from the same words elsewhere by being new. */
export function list(it: Dom, [words, pattern]: readonly [string, RegExp]) {
  const OPTION =
    "[role=option], [role=menuitem], [role=menuitemradio], [role=menuitemcheckbox], [role=treeitem]";
  const LIST = "[role=listbox], [role=menu], [role=tree]";
  const boxes = it.boxes();
  const own = it.standIn() ?? it.element;
  const parts = [...boxes, ...it.within(own)];
  const { height } = boxes.at(-1)!.getBoundingClientRect();
  const old = new Set(it.within().filter(it.isSeen));
  const isOwn = (node: Element | null) =>
    it.around(node).includes(boxes.at(-1)!);
  const hadFocus = isOwn(it.focused());
  const wasOpen = isExpanded() ?? hadFocus;
  const mayBeOpen = isExpanded() !== false;
  let option: Element | undefined;
  let popup: Element | undefined;
  let others: string[] = [];

  function isExpanded(): boolean | undefined {
    const states = parts.flatMap((part) => part.ariaExpanded ?? []);
    return states.length > 0 ? states.includes("true") : undefined;
  }

  function isOwned(node: Element): boolean {
    const named = (part: Element) => [
      ...it.referred(part, "aria-controls"),
      ...it.referred(part, "aria-owns"),
    ];
    const owners = [own, ...parts.flatMap(named)];
    return it.around(node).some((box) => owners.includes(box));
  }

  /** The outermost box around it that lies over the page, and does not hold the control. */
  function layerOf(node: Element): Element | undefined {
    const above = it
      .around(node)
      .filter((box) => !it.around(own).includes(box));
    const layers = above.filter((box) => !old.has(box) || it.isFloating(box));
    return layers.filter(it.isDrawn).at(-1);
  }

  function isLevelWithControl(node: Element): boolean {
    const { top } = boxes.at(-1)!.getBoundingClientRect();
    const bottom = top + height;
    const box = node.getBoundingClientRect();
    const middle = box.y + box.height / 2;
    return middle > top && middle < bottom;
  }

  /** Whether it is in a layer at the control's edge, which an earlier step has opened. */
  function isInOpenList(node: Element): boolean {
    const layer = mayBeOpen && layerOf(node)?.getBoundingClientRect();
    const { top, bottom, left, right } = boxes.at(-1)!.getBoundingClientRect();
    const isNear = layer && layer.top < bottom + 60 && layer.bottom > top - 60;
    return Boolean(isNear && layer.left < right && layer.right > left);
  }

  /** The best of the options that answer to the words. */
  function matches(): Element[] {
    const seen = it.within().filter(it.isSeen);
    const isInReach = (node: Element) =>
      !old.has(node) ||
      isOwned(node) ||
      isInOpenList(node) ||
      (wasOpen && layerOf(node) !== undefined);
    const options = seen.filter(
      (node) => node.matches(OPTION) && isInReach(node),
    );
    const isTag = (node: Element) =>
      isOwn(node) && !layerOf(node) && !own.matches(LIST);
    const listed = options.filter((node) => !isTag(node) || !old.has(node));
    const isShort = (node: Element) =>
      (node.textContent ?? "").trim().length < words.length + 80;
    const roleless = () =>
      seen
        .filter((node) => isShort(node) && pattern.test(it.text(node)))
        .filter((node) => !isOwn(node) || !isLevelWithControl(node))
        .filter((node) => !old.has(node) || isInOpenList(node))
        .filter(
          (node, _, all) =>
            !all.some(
              (inner) => inner !== node && it.around(inner).includes(node),
            ),
        );
    // An option may add a description to its name.
    const hasPart = (node: Element) =>
      it.within(node).some((part) => pattern.test(it.text(part))) ||
      it.lines(node).some((line) => pattern.test(line));
    const tiers = [
      () => listed.filter((node) => it.text(node) === words),
      () => listed.filter((node) => pattern.test(it.text(node))),
      () => listed.filter((node) => pattern.test(node.ariaLabel ?? "")),
      () =>
        listed.filter(
          (node) => hasPart(node) && it.find(node, OPTION).length === 1,
        ),
      roleless,
    ];
    others = listed.map(it.text).filter((text) => !pattern.test(text));
    for (const tier of tiers) {
      const found = tier();
      const owned = found.filter(isOwned);
      if (found.length > 0) return owned.length > 0 ? owned : found;
    }
    return [];
  }

  /** How many options answer to the words. */
  function count(): number {
    const found = matches();
    option = found[0];
    popup = (option && layerOf(option)) ?? popup;
    return found.length;
  }

  function fresh(): Element[] {
    return it.within().filter((node) => !old.has(node) && it.isSeen(node));
  }

  /** Where typing narrows the list. */
  function searchBox(): Element | undefined {
    const takesText = (node: Element | null | undefined) =>
      node?.matches(":is(input, textarea):read-write:not([inputmode=none])") &&
      (isOwn(node) || !old.has(node) || layerOf(node));
    const inPopup = fresh().filter(
      (node) => layerOf(node) && it.around(node).some(it.isFloating),
    );
    return [it.focused(), it.input(), ...inPopup].find(takesText) ?? undefined;
  }

  /** A long list may draw only the options in view. Returns whether there was more. */
  function scroll(fromTop: boolean): boolean {
    const scrolls = (node: Element) =>
      node.scrollHeight > node.clientHeight + 20 &&
      node.clientHeight > 40 &&
      getComputedStyle(node).overflowY !== "visible";
    const box = fresh().find(scrolls);
    if (!box) return false;
    const from = box.scrollTop;
    box.scrollTo({
      top: fromTop ? 0 : from + box.clientHeight * 0.9,
      behavior: "instant",
    });
    return fromTop || box.scrollTop > from;
  }

  /** The option, or the row that holds the words of one with no role. */
  function row(): Element | undefined {
    const near = it.around(option ?? null).slice(0, 4);
    const isSame = (box: Element) => it.text(box) === it.text(option!);
    return (
      near.find((box) => box.matches(OPTION)) ?? near.filter(isSame).at(-1)
    );
  }

  function isMarked(): boolean {
    const near = it.around(option ?? null);
    const own = near.slice(0, near.indexOf(row()!) + 1);
    return Boolean(option?.isConnected) && own.some(it.isOn);
  }

  /** Whether Enter would take it. */
  function isActive(): boolean {
    const focus = it.focused();
    const pointed = focus ? it.referred(focus, "aria-activedescendant") : [];
    const isIt = (node: Element) =>
      pattern.test(node.ariaLabel ?? it.text(node));
    return pointed.length > 0
      ? pointed.some(isIt) || pointed.includes(row()!)
      : focus === row();
  }

  function isOpen(): boolean {
    if (popup?.isConnected)
      return it.isSeen(popup) && it.lines(popup).length > 0;
    return isExpanded() === true && fresh().some((node) => node.matches(LIST));
  }

  /** Whether the open list holds something of this name. With no name, whether it is open. */
  function offers(name: string): boolean {
    const isNamed = (node: Element) =>
      [it.text(node), node.ariaLabel].some(
        (said) => said?.toLowerCase() === name.toLowerCase(),
      );
    return (
      isOpen() &&
      (name === "" || (popup !== undefined && it.within(popup).some(isNamed)))
    );
  }

  return {
    count,
    isActive,
    isMarked,
    isOpen,
    offers,
    scroll,
    searchBox,
    option: () => option,
    others: () => others,
    confirmation: () => popup && it.confirmation(popup),
    /** Whether it is open from an earlier step, or is never closed. */
    standsOpen: () =>
      isExpanded() ??
      ((hadFocus && Boolean(it.input()?.value)) ||
        (count() > 0 && it.isOnTop(option!)) ||
        (own.matches(LIST) && others.length > 0)),
    hasOpened: () =>
      isExpanded() === true ||
      others.length > 0 ||
      fresh().some((node) => it.isFloating(node) && it.text(node)),
    /** A command shows nothing in the button that offered it. */
    isCommand: () =>
      row()?.matches("[role=menuitem]") === true &&
      !own.matches("input, [role=combobox]"),
    showsValue: () =>
      parts.some((part) =>
        part.matches(
          "input, [role=combobox], [role=listbox], [aria-haspopup=listbox]",
        ),
      ),
  };
}
