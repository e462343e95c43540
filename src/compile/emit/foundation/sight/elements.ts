// One look for elements: which of them can be seen.
import type { History } from "./history.js";
import type { Notices } from "./notices.js";
import type { States } from "./state.js";
import type { Reading, Texts } from "./text.js";
import type { Views } from "./view.js";
import type { Found, Look } from "./words.js";

export interface FoundElement extends Found {
  /** It is a row that says that there are none. */
  isPlaceholder: boolean;
  /** It is no such row, and none for a total or across all columns. */
  isListed: boolean;
  /** It is a toast that has come with the action, as an item in a list of toasts. */
  isNews: boolean;
}

export type Elements = ReturnType<typeof elements>;

/** Runs in the page. */
export function elements(
  text: Texts,
  view: Views,
  notices: Notices,
  { past, appearedAt }: History,
  stateOf: States,
) {
  const NONE =
    /^(no|nothing|there (are|is) no)\b.{0,40}\b(found|yet|available|results?|records?|data|items?|here|match\w*|to (show|display))\b/i;

  function isFiller(element: Element, line: string): boolean {
    const cells = (element as HTMLTableRowElement).cells ?? [];
    return (
      (element.matches("tr") && element.closest("tfoot") !== null) ||
      (!element.nextElementSibling &&
        /^(grand |sub-?)?totals?\b[^a-z]*$/i.test(
          line.replace(/\b\p{L}{1,3}\b/gu, ""),
        )) ||
      (cells.length === 1 && cells[0]!.colSpan > 1)
    );
  }

  function isToastItem(element: Element, reading: Reading): boolean {
    const floats = (box: Element) => getComputedStyle(box).position === "fixed";
    return (
      element.matches("li, [role=listitem]") &&
      notices.isIn("toast", element, reading) &&
      text.around(element).some(floats)
    );
  }

  function look(all: Element[]): Look<FoundElement> {
    const reading = text.read();
    const before = text.plain(past.before.text + past.checkedWords);
    const found = view.testing(all, (element): FoundElement[] => {
      const seen = view.ofElement(element);
      if (seen === "hidden") return [];
      const line = text.of(reading, element);
      const stood = past.before.elements.has(element);
      const isPicture = element instanceof HTMLImageElement;
      const isSpinner = element.matches("[role=progressbar], [aria-busy=true]");
      const isToast = element.matches(notices.TOAST);
      return [
        {
          // A lazy picture loads only once it is scrolled to.
          fits:
            !isPicture ||
            element.naturalWidth > 0 ||
            (element.loading === "lazy" && !element.complete),
          isCovered: seen === "covered",
          since: stood ? null : "action",
          wasShown: stood || before.includes(line.slice(0, 40)),
          passes: isSpinner ? "progress" : notices.passing(line, isToast),
          appearedAt: appearedAt(element, element),
          line,
          isPlaceholder:
            NONE.test(line) && element.matches("tr, li, [role=row]"),
          isNews: !stood && isToastItem(element, reading),
          isListed:
            !isFiller(element, line) &&
            !(NONE.test(line) && !element.matches("a, button, input")),
        },
      ];
    });
    const hidden = all.length - found.length;
    return { ...stateOf(reading), found, places: [""], hidden };
  }

  /** What a dropdown offers, if that can be told as it stands. */
  function optionsOf(control: Element): string[] {
    const list = (control as HTMLInputElement).list ?? control;
    if (list.matches("select, datalist")) {
      const { options } = list as HTMLSelectElement;
      return [...options].flatMap((one) => (one.hidden ? [] : one.label));
    }
    const reading = text.read();
    const isOption = (one: Element) =>
      one.matches("option, [role=option], [role=menuitemradio]");
    const drawn = [...reading.spans.keys()].filter(isOption);
    const id = control.getAttribute("aria-controls");
    const isOwn = (one: Element) =>
      text.around(one).some((box) => box === control || box.id === id);
    const isOpen =
      control.ariaExpanded === "true" || control.matches(":focus-within");
    const own = drawn.filter(isOwn);
    const options = own.length === 0 && isOpen ? drawn : own;
    return options.map((one) => text.of(reading, one));
  }

  return { look, optionsOf };
}
