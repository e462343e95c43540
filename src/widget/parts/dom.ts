// Runs in the page. A control as a person sees it, through open shadow roots and slots.

export type Dom = ReturnType<typeof dom>;

/** One look at a control. */
export interface Shown {
  /** What is in its input, if it has one. */
  typed: string;
  /** What it draws besides: its choice, or each of its tags. */
  drawn: string[];
}

export function dom(element: Element) {
  const FIELD =
    "input, select, textarea, [role=combobox], [role=slider], [contenteditable=true]:not([role=spinbutton], [inputmode])";
  const TEXT_INPUT =
    "textarea, input:not([type=hidden], [type=checkbox], [type=radio], [type=file], [type=button], [type=submit])";
  const LIST = "[role=listbox], [role=menu]";
  const ARROW_OR_CROSS =
    /^[\u00d7\u2715]\s*|\s*[\u00d7\u2715\u2304\u25b2-\u25bf]+$/g;
  const ON =
    ":checked, [aria-checked=true], [aria-pressed=true], [aria-selected=true]";

  function parent(node: Element): Element | null {
    const host = (node.parentNode as ShadowRoot | null)?.host;
    return node.assignedSlot ?? node.parentElement ?? host ?? null;
  }

  /** The node, and all that holds it. */
  function around(node: Element | null): Element[] {
    return node ? [node, ...around(parent(node))] : [];
  }

  function children(node: Element): Node[] {
    const slotted = node instanceof HTMLSlotElement ? node.assignedNodes() : [];
    if (slotted.length > 0) return slotted;
    // A component that imitates slots has a `childNodes` of its own, which leaves out what it draws.
    const root = node.shadowRoot ?? node;
    return Array.from(Reflect.get(Node.prototype, "childNodes", root));
  }

  function isRendered(node: Element): boolean {
    return (
      node.checkVisibility() || getComputedStyle(node).display === "contents"
    );
  }

  /** The root and what is in it, in the order shown. It does not look into what is not rendered. */
  function within(root: Element = document.body, all: Element[] = []) {
    all.push(root);
    for (const child of isRendered(root) ? children(root) : []) {
      if (child instanceof Element) within(child, all);
    }
    return all;
  }

  function find(root: Element, selector: string): Element[] {
    return within(root).filter((node) => node.matches(selector));
  }

  function isDrawn(node: Element): boolean {
    const { width, height } = node.getBoundingClientRect();
    const isShown = node.checkVisibility({ visibilityProperty: true });
    return width > 2 && height > 2 && isShown;
  }

  function isSeen(node: Element): boolean {
    return isDrawn(node) && node.checkVisibility({ opacityProperty: true });
  }

  /** As a field is that is kept for screen readers or for its form. */
  function isClipped(node: Element): boolean {
    const clips = (box: Element) =>
      box.getBoundingClientRect().width <= 2 &&
      getComputedStyle(box).overflow === "hidden";
    return around(node).slice(0, 3).some(clips);
  }

  function isFloating(node: Element): boolean {
    return ["absolute", "fixed"].includes(getComputedStyle(node).position);
  }

  function lines(root: Element, skips?: (node: Element) => boolean): string[] {
    function read(node: Node): string {
      if (node instanceof Text) return node.data.replace(/\s/g, " ");
      if (!(node instanceof Element) || !isRendered(node)) return "";
      const { display, opacity, visibility, overflow } = getComputedStyle(node);
      const isClipped = overflow === "hidden" && node.clientWidth <= 2;
      const isHidden = opacity === "0" || visibility !== "visible";
      const isInline = display === "inline" || display === "contents";
      if (isHidden || (isClipped && !isInline)) return "";
      if (node.matches("svg, textarea") || skips?.(node)) return "\n";
      const text = children(node).map(read).join("");
      return isInline && !node.matches("br") ? text : `\n${text}\n`;
    }
    const all = read(root).replace(/[\u200b\ufeff\u200e\u2066-\u2069]/g, "");
    return all.split("\n").flatMap((line) => line.trim() || []);
  }

  function text(node: Element): string {
    return lines(node).join(" ").replace(/\s+/g, " ");
  }

  function referred(node: Element, attribute: string): Element[] {
    const root = node.getRootNode() as Document;
    const ids = node.getAttribute(attribute)?.split(/\s+/) ?? [];
    return ids.flatMap((id) => root.getElementById?.(id) ?? []);
  }

  function labels(node: Element): Element[] {
    return Array.from((node as HTMLInputElement).labels ?? []);
  }

  /** What its markup calls a part that may have no text, such as an arrow. */
  function marks(node: Element): string {
    const names = ["aria-label", "title", "class", "part", "name", "icon"];
    const said = (part: Element) => [
      part.localName,
      ...names.map((name) => part.getAttribute(name)),
      ...Object.entries((part as HTMLElement).dataset ?? {}).flat(),
    ];
    return within(node).slice(0, 5).flatMap(said).join(" ");
  }

  function focused(): Element | null {
    let node = document.activeElement;
    while (node?.shadowRoot?.activeElement) {
      node = node.shadowRoot.activeElement;
    }
    return node;
  }

  function topAt(x: number, y: number): Element | null {
    let top = document.elementFromPoint(x, y);
    for (let last; top?.shadowRoot && top !== last;) {
      [last, top] = [top, top.shadowRoot.elementFromPoint(x, y) ?? top];
    }
    return top;
  }

  /** Whether a click on its middle would reach it. */
  function isOnTop(node: Element): boolean {
    const { x, y, width, height } = node.getBoundingClientRect();
    const top = topAt(x + width / 2, y + height / 2);
    const isInside = top !== null && around(top).includes(node);
    // Slotted text counts as its host's.
    const isHost = Boolean(top?.shadowRoot) && around(node).includes(top!);
    return isDrawn(node) && (isInside || isHost);
  }

  /** The dropdown or the editor that a script draws for a hidden field. */
  function standIn(): Element | undefined {
    const workable =
      "[role=combobox], [aria-haspopup], [contenteditable], input, textarea, iframe, [tabindex]:has(> select)";
    const isWide = (box: Element) =>
      box.getBoundingClientRect().width > 2 &&
      box.checkVisibility({ visibilityProperty: true });
    const standsIn = (box: Element | null) =>
      box !== null &&
      isWide(box) &&
      !box.matches("label, input, textarea") &&
      (box.matches(workable) || box.querySelector(workable) !== null) &&
      // With a label or a name of its own, it is another field.
      !Array.from(box.querySelectorAll("label, [name]")).some(isWide);
    const isHidden = !isWide(element) || element.hasAttribute("hidden");
    if (!element.matches("select, textarea") || !isHidden) return;
    const { nextElementSibling, previousElementSibling } = element;
    const above = element.parentElement;
    const isPressed =
      above && /pointer|text/.test(getComputedStyle(above).cursor);
    const holder =
      element.closest("[role=combobox], [role=listbox]") ??
      (isPressed || above?.matches("[tabindex]") ? above : null);
    const near = [nextElementSibling, previousElementSibling, holder];
    return near.find(standsIn) ?? undefined;
  }

  /** The control, then the boxes around it, up to its frame or the last that holds no other field. */
  function boxes(): Element[] {
    const start = standIn() ?? element;
    const isOther = (node: Element) =>
      isSeen(node) &&
      !isClipped(node) &&
      !node.matches("[aria-hidden=true]") &&
      !around(node).some((box) => box === start || box.matches(LIST)) &&
      !around(start).includes(node);
    const isFramed = (box: Element) =>
      parseFloat(getComputedStyle(box).borderLeftWidth) > 0;
    const own = [start];
    let tallest = isDrawn(start) ? start.getBoundingClientRect().height : 24;
    for (const box of around(start).slice(1, 9)) {
      const { height } = box.getBoundingClientRect();
      // Tags make a field grow by some lines.
      const room = isFramed(box) || getComputedStyle(box).flexWrap === "wrap";
      if (height > tallest + (room ? 120 : 36)) break;
      if (box.matches("body, form, tr, [role=row]")) break;
      if (find(box, FIELD).some(isOther)) break;
      own.push(box);
      tallest = Math.max(tallest, height);
      if (isFramed(box)) break;
    }
    return own;
  }

  /** Where its text is typed. */
  function input(): HTMLInputElement | undefined {
    if (element.matches(TEXT_INPUT)) return element as HTMLInputElement;
    const inner = find(standIn() ?? element, TEXT_INPUT).find(
      (one) => isDrawn(one) && !isClipped(one),
    );
    return inner as HTMLInputElement | undefined;
  }

  /** The parts of a date or a time that is entered part by part. */
  function segments(): Element[] {
    const part = "[role=spinbutton], [contenteditable=true][inputmode]";
    const each = boxes().map((box) => find(box, part).filter(isDrawn));
    return each.find((parts) => parts.length > 1) ?? [];
  }

  function isOn(node: Element): boolean {
    const inner = find(node, "input[type=checkbox], input[type=radio]");
    return [node, ...inner.slice(0, 1)].some((one) => one.matches(ON));
  }

  function caption(node: Element): string {
    const said = [...referred(node, "aria-labelledby"), ...labels(node), node];
    const stated = node.getAttribute("aria-label") ?? "";
    return said.map(text).find(Boolean) ?? stated;
  }

  function drawn(): string[] {
    if (element instanceof HTMLSelectElement) {
      return Array.from(element.selectedOptions, (one) => one.label);
    }
    const isGroup = element.matches(
      "fieldset, [role=radiogroup], [role=group], [role=listbox]:not([aria-expanded])",
    );
    if (isGroup) return find(element, ON).map(caption);
    const named = [...labels(element), ...referred(element, "aria-labelledby")];
    const names = named.filter((one) => !element.contains(one)).map(text);
    const remarks = referred(element, "aria-describedby");
    const offered = [element, ...boxes()].flatMap((one) =>
      referred(one, "aria-controls"),
    );
    // Tags may be a list too, but one that lies within the field.
    const isOffer = (node: Element, box: Element) =>
      offered.includes(node) ||
      node.getBoundingClientRect().bottom >
        box.getBoundingClientRect().bottom + 2 ||
      node.getBoundingClientRect().top < box.getBoundingClientRect().top - 2;
    const isAside = (node: Element, box: Element) =>
      !around(element).includes(node) &&
      (node.matches("label, legend, i") ||
        (node.matches(LIST) && isOffer(node, box)) ||
        (isFloating(node) && isOffer(node, box)) ||
        (!element.contains(node) &&
          (node.matches("[role=alert]") || remarks.includes(node))));
    const isValue = (line: string) =>
      /[\p{L}\p{N}]/u.test(line) &&
      !names.includes(line) &&
      line !== element.ariaLabel;
    const own = element.matches("input, textarea, button, [role=combobox]")
      ? boxes()
      : [element];
    const each = own.map((box) =>
      lines(box, (node) => isAside(node, box))
        .map((line) => line.replace(ARROW_OR_CROSS, ""))
        .filter(isValue),
    );
    return each.find((found) => found.length > 0) ?? [];
  }

  function shown(): Shown {
    return { typed: input()?.value ?? "", drawn: drawn() };
  }

  /** The lines that the page shows outside lists of options. */
  function pageLines(): string[] {
    const all = document.body.innerText.split(/[\n\t]/);
    const asides = document.querySelectorAll<HTMLElement>(
      `${LIST}, select, [aria-live]`,
    );
    for (const aside of Array.from(asides)) {
      const isNotice = !aside.matches(`${LIST}, select`) && isDrawn(aside);
      if (isNotice || !aside.checkVisibility()) continue;
      for (const line of aside.innerText.split(/[\n\t]/)) {
        all[all.indexOf(line)] = "";
      }
    }
    return all.flatMap((line) => line.trim() || []);
  }

  /** Whether something moves, or a short timer has yet to fire. */
  function isChanging(): boolean {
    const { pendingTimers } = window as { pendingTimers?: Set<unknown> };
    return Boolean(pendingTimers?.size) || isMoving();
  }

  function isMoving(root: Element = document.body): boolean {
    const runs = ({ playState, effect }: Animation) =>
      playState === "running" &&
      Number(effect?.getComputedTiming().endTime) <= 1_000;
    return root.getAnimations({ subtree: true }).some(runs);
  }

  /** What takes a click for the control, and where: its own placeholder may lie over it, and a tag's cross must be missed. */
  function surface(): { target: Element; position?: { x: number; y: number } } {
    const own = boxes();
    own
      .find(isDrawn)
      ?.scrollIntoView({ block: "nearest", behavior: "instant" });
    const isOwnButton = (node: Element) =>
      node.matches("a, button, [role=button], svg, i") &&
      !around(own[0]!).includes(node) &&
      // One that fills the control is its face.
      !(own[0]!.contains(node) && node.clientWidth >= own[0]!.clientWidth) &&
      !node.matches("[aria-haspopup], [aria-expanded]");
    for (const target of own.filter(isDrawn)) {
      const { x, y, width, height } = target.getBoundingClientRect();
      for (const share of [0.5, 0.7, 0.3, 0.85]) {
        const position = { x: width * share, y: height / 2 };
        const hit = around(topAt(x + position.x, y + position.y));
        const inside = hit.slice(0, hit.indexOf(target) + 1);
        if (inside.length > 0 && !inside.some(isOwnButton)) {
          return { target, position };
        }
      }
    }
    return { target: own.find(isDrawn) ?? element };
  }

  /** The button by which a popup has its choice confirmed. */
  function confirmation(popup: Element): Element | undefined {
    const confirms = (one: Element) => /^(ok|apply|done)$/i.test(text(one));
    return find(popup, "button, [role=button]").filter(isSeen).find(confirms);
  }

  // prettier-ignore
  return {
    element, around, boxes, caption, confirmation, find, focused, input, isChanging, isDrawn, isFloating, isMoving,
    isOn, isOnTop, isSeen, labels, lines, marks, pageLines, referred, segments, shown, standIn, surface, text, within,
  };
}
