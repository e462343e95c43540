// Runs in the page. A calendar is known by its days, which count from 1 to 28 or more, whatever its markup.
import type { Dom } from "./dom.js";

export type Calendar = ReturnType<typeof calendar>;

/** Call it before the calendar is opened, so that another on the page is not taken for it. */
export function calendar(it: Dom) {
  const BUTTON = "button, [role=button], a";
  const own = it.boxes().at(-1)!;
  const isOwn = (node: Element | null) => it.around(node).includes(own);
  const wasOpen =
    isOwn(it.focused()) ||
    it.boxes().some((box) => box.ariaExpanded === "true");
  const old = new Set(it.within().filter(it.isSeen));

  function numberOf(node: Element): number {
    const texts = Array.from(node.childNodes).filter(
      (child) => child instanceof Text,
    );
    const text = texts
      .map((child) => child.data)
      .join("")
      .trim();
    return /^\d\d?$/.test(text) ? Number(text) : NaN;
  }

  /** The days of each month that is shown. Days of other months and numbers of weeks stand between them. */
  function months(): Element[][] {
    const cells = it
      .within()
      .filter((node) => numberOf(node) > 0 && it.isSeen(node));
    const found: Element[][] = [];
    for (let at = 0; at < cells.length; at++) {
      const days: Element[] = [];
      for (
        let next = at, skipped = 0;
        next < cells.length && skipped < 2;
        next++
      ) {
        const cell = cells[next]!;
        const fits = (one?: Element) =>
          one !== undefined && numberOf(one) === days.length + 1;
        // A week's number comes before a day of the same number.
        const isDay = fits(cell) && !fits(cells[next + 1]);
        if (isDay) days.push(cell);
        skipped = isDay ? 0 : skipped + (days.length > 0 ? 1 : 2);
      }
      if (days.length < 28 || days.length > 31) continue;
      found.push(days);
      at = cells.indexOf(days.at(-1)!);
    }
    const isMine = ([day]: Element[]) =>
      !old.has(day!) ||
      isOwn(day!) ||
      (wasOpen && it.around(day!).some(it.isFloating));
    return found.filter(isMine).filter((days) => days.some(isInFrame));
  }

  /** A calendar that slides draws the months before and after out of sight. */
  function isInFrame(day: Element): boolean {
    const { x, y, width, height } = day.getBoundingClientRect();
    const [across, down] = [x + width / 2, y + height / 2];
    const clips = (box: Element) => {
      const { left, right, top, bottom } = box.getBoundingClientRect();
      const isOut =
        across < left || across > right || down < top || down > bottom;
      return (
        isOut && it.isDrawn(box) && getComputedStyle(box).overflow !== "visible"
      );
    };
    const boxes = it.around(day).slice(1, 7);
    const layer = boxes.findIndex(it.isFloating);
    return !boxes.slice(0, layer < 0 ? undefined : layer + 1).some(clips);
  }

  /** From the grid of days outwards, short of the field. */
  function boxesOf(days: Element[]): Element[] {
    const last = it.around(days.at(-1)!);
    const all = it.around(days[0]!).filter((box) => last.includes(box));
    const apart = all.filter(
      (box) => box === it.element || !it.around(it.element).includes(box),
    );
    return apart.slice(0, 12);
  }

  /** What may say which month it is, surest first: the labels of a day, then the headings above it. */
  function captionsOf(days: Element[]) {
    const near = it
      .around(days[19]!)
      .slice(0, 4)
      .filter((box) => !boxesOf(days).includes(box));
    const labels = near.flatMap((box) =>
      Array.from(box.attributes, ({ value }) => value),
    );
    const isDays = (node: Element) =>
      node.matches("select") ||
      (numberOf(node) > 0 &&
        near.some((box) => box.localName === node.localName));
    const heading = (box: Element) => {
      const fields = it
        .find(box, "select, input")
        .filter(it.isDrawn) as HTMLSelectElement[];
      const chosen = fields.map(
        (field) => field.selectedOptions?.[0]?.label ?? field.value,
      );
      return [...chosen, ...it.lines(box, isDays)].join(" ");
    };
    return {
      labels: labels.filter(
        (label) => /\d{4}/.test(label) && label.length < 80,
      ),
      headings: boxesOf(days).map(heading),
    };
  }

  function popup(): Element | undefined {
    const [days] = months();
    return days && boxesOf(days).filter(it.isDrawn).at(-1);
  }

  /** What may turn the calendar forwards or back, likeliest first. Only a click shows how far. */
  function arrows(forwards: boolean): Element[] {
    const [root, first] = [popup(), months()[0]?.[0]];
    if (!root || !first) return [];
    const isPointed = (node: Element) =>
      getComputedStyle(node).cursor === "pointer";
    const isArrow = (node: Element) =>
      (node.matches(BUTTON) ||
        (isPointed(node) && !isPointed(it.around(node)[1]!))) &&
      it.isDrawn(node) &&
      !node.matches(
        "select, input, :disabled, [aria-disabled=true], [aria-haspopup]",
      ) &&
      /^(\W*|next.*|prev.*|\w+_(left|right|next|before))$/i.test(it.text(node));
    const FORWARDS = /next|forward|right|incr|down\b|[›»>→]/i;
    const BACK = /prev|back(?!g)|left|before|decr|\bup\b|[‹«<←]/i;
    const rank = (node: Element) => {
      const named = `${node.ariaLabel ?? ""} ${node.getAttribute("title") ?? ""} ${it.text(node)}`;
      const says = (said: string) =>
        FORWARDS.test(said) === BACK.test(said)
          ? undefined
          : FORWARDS.test(said);
      if (
        /switch|view|close|clear|today|select|choose|toggle|hour|minute/i.test(
          named,
        ) &&
        !/next|prev/i.test(named)
      )
        return 0;
      const marks = it.marks(node);
      const leads =
        says(named) ??
        (/next|prev/i.test(marks) ? /next/i.test(marks) : says(marks));
      if (leads === undefined) return 1;
      if (leads !== forwards) return 0;
      return /next|prev/i.test(named + marks) ? 3 : 2;
    };
    const all = it.within(root).filter(isArrow);
    const outermost = all.filter(
      (node) =>
        !it
          .around(node)
          .slice(1)
          .some((box) => all.includes(box)),
    );
    const ordered = forwards ? outermost.reverse() : outermost;
    const best = Math.max(1, ...ordered.map(rank));
    return ordered.filter((node) => rank(node) === best);
  }

  /** The select or the input in its heading that holds the year. */
  function yearField(): Element | undefined {
    const root = popup();
    const fields = root
      ? (it.find(root, "select, input") as HTMLSelectElement[])
      : [];
    return fields.find(
      (field) =>
        it.isDrawn(field) &&
        /^\d{4}$/.test(field.selectedOptions?.[0]?.label ?? field.value),
    );
  }

  /** The button or the icon in the field that opens it. */
  function opener(): Element | undefined {
    const row = it.around(own)[1];
    const isAlone =
      row &&
      it.find(row, "input, select, textarea").filter(it.isSeen).length <= 1;
    const opens = (node: Element) =>
      it.isSeen(node) &&
      !it.around(it.element).includes(node) &&
      !it
        .around(node)
        .some((box) => box.matches("a[href], form [type=submit]")) &&
      it.text(node).length < 16 &&
      !/clear|close|remove/i.test(`${node.ariaLabel} ${it.text(node)}`) &&
      (node.matches("[aria-haspopup], [aria-expanded]") ||
        /calendar|date|picker|event|toggle/i.test(
          `${it.marks(node)} ${it.text(node)}`,
        ));
    const scopes = isAlone ? [own, row] : [own];
    const kinds = ["button, [role=button]", "svg, i, img, [part]"];
    return scopes
      .flatMap((scope) => kinds.flatMap((kind) => it.find(scope, kind)))
      .find(opens);
  }

  /** The popup's field for the hour or for the minute. */
  function clock(unit: string): Element | undefined {
    const isIt = (field: Element) =>
      it.isSeen(field) &&
      !isOwn(field) &&
      (!old.has(field) || (wasOpen && it.around(field).some(it.isFloating))) &&
      new RegExp(`\\b${unit}s?\\b`, "i").test(it.marks(field));
    return it.find(document.body, "input:read-write").find(isIt);
  }

  /** What says AM or PM beside those fields. */
  function halves(): Element[] {
    const isHalf = (node: Element) =>
      node.childElementCount === 0 && /^[ap]m$/i.test(it.text(node));
    const boxes = it.around(clock("hour") ?? null).slice(1, 5);
    const own = boxes.filter((box) => !it.around(it.element).includes(box));
    return own.length > 0 ? it.within(own.at(-1)).filter(isHalf) : [];
  }

  /** One alone says what is set, and a click changes it. */
  function halfToClick(isLate: boolean): Element | undefined {
    const all = halves();
    const isWanted = (half: Element) => /p/i.test(it.text(half)) === isLate;
    return all.find((half) => isWanted(half) === all.length > 1);
  }

  return {
    arrows,
    clock,
    halves,
    halfToClick,
    opener,
    yearField,
    isOpen: () => months().length > 0 || clock("hour") !== undefined,
    isMoving: () => popup() !== undefined && it.isMoving(popup()),
    captions: () => months().map(captionsOf),
    day: (month: number, day: number) => months()[month]?.[day - 1],
    confirmation: () => popup() && it.confirmation(popup()!),
  };
}
