// What part of a page a text is in, and what kind of message it is.
import type { Reading, Texts } from "./text.js";

export type Zone = "notice" | "heading" | "content" | "control" | "field";

export type Kind = "success" | "error" | "warning" | "info";

export type Notices = ReturnType<typeof notices>;

/** Runs in the page. */
export function notices({ around }: Texts) {
  const classed = (names: string) =>
    names.split(" ").map((name) => `[class*=${name} i]`);
  const TOAST = ["[role=alert], [role=status], [id*=toast i], [id*=flash i]"]
    .concat(classed("toast snack notif flash"))
    .join(", ");
  const MESSAGE = [TOAST, ...classed("notice alert message")].join(", ");
  const NOTICE = [MESSAGE, "[aria-live], [id*=error i]"]
    .concat(classed("error invalid success warn feedback"))
    .join(", ");
  const CONTROL =
    "button, select, input, nav, [role=button], [role=tab], [role=menuitem], [role=option], [role=navigation]";
  const FIELD =
    "textarea, input:not([type=submit], [type=button], [type=reset])";
  const MARKS: [Kind, RegExp][] = [
    ["error", /error|danger|fail|invalid|negative|critical|destructive/],
    ["warning", /warn|caution/],
    ["success", /success|positive/],
    ["info", /(?<![a-z])info(?![a-z])/],
  ];
  /** A longer text is a part of the page, whatever it is marked as. */
  const LONGEST = 400;

  /** A class with a condition, as in `invalid:ring`, says only what the element could be. */
  const marksOf = (value: string) =>
    value.split(/\s+/).filter((mark) => !/[:[]/.test(mark));

  function isMarked(element: Element, selector: string): boolean {
    if (!element.matches(selector) || element.matches("body, main, form"))
      return false;
    if (!/[:[]/.test(element.getAttribute("class") ?? "")) return true;
    const plain = document.createElement("div");
    for (const name of ["role", "id", "aria-live", "class"]) {
      const value = element.getAttribute(name);
      if (value) plain.setAttribute(name, marksOf(value).join(" "));
    }
    return plain.matches(selector);
  }

  function isNotice(
    element: Element,
    reading: Reading,
    selector = NOTICE,
  ): boolean {
    const [start = 0, end = Infinity] = reading.spans.get(element) ?? [];
    const isShort = (most: number) =>
      end - start < most ||
      (end - start < 20 * most &&
        (element.textContent ?? "").trim().length < most);
    if (isMarked(element, selector)) return isShort(LONGEST);
    return (
      isShort(LONGEST / 2) &&
      getComputedStyle(element).position === "fixed" &&
      !element.matches("dialog, header, [role]") &&
      element.querySelectorAll("a, button, input, select").length < 2
    );
  }

  /** A toast goes by itself; a message is there to tell something; any other notice may be a mere badge. */
  const isIn = (sort: "toast" | "message", owner: Element, reading: Reading) =>
    around(owner).some((one) =>
      isNotice(one, reading, sort === "toast" ? TOAST : MESSAGE),
    );

  /** Within `root`, which may itself be a control or a menu. */
  function zoneOf(owner: Element, roots: Element[], reading: Reading): Zone {
    const all = around(owner);
    const root = all.findIndex((one) => roots.includes(one));
    const inside = root < 0 ? all : all.slice(0, root);
    if (owner.matches(FIELD)) return "field";
    if (inside.some((one) => one.matches(CONTROL))) return "control";
    if (all.some((one) => isNotice(one, reading))) return "notice";
    const heading = "h1, h2, h3, h4, h5, h6, [role=heading]";
    return all.some((one) => one.matches(heading)) ? "heading" : "content";
  }

  function kindByMarkup(element: Element): Kind | undefined {
    const marks = [...element.attributes]
      .filter(({ name }) => /^(class|type|variant|status|data-.*)$/.test(name))
      .flatMap(({ value }) => marksOf(value.toLowerCase()));
    return MARKS.find(([, sign]) => marks.some((mark) => sign.test(mark)))?.[0];
  }

  function kindByColour(colour: string): Kind | undefined {
    const canvas = new OffscreenCanvas(1, 1).getContext("2d")!;
    canvas.fillStyle = colour;
    canvas.fillRect(0, 0, 1, 1);
    const pixel = canvas.getImageData(0, 0, 1, 1).data;
    const [red = 0, green = 0, blue = 0, alpha = 0] = pixel;
    const spread = Math.max(red, green, blue) - Math.min(red, green, blue);
    if (alpha < 16 || spread < 14) return undefined;
    const angle = Math.atan2(1.732 * (green - blue), 2 * red - green - blue);
    const hue = (angle * 180) / Math.PI;
    if (hue > -25 && hue < 18) return "error";
    if (hue >= 18 && hue < 65) return "warning";
    return hue >= 75 && hue < 170 ? "success" : undefined;
  }

  /** What the markup of the text's own box says, else its colours. */
  function kindOf(owner: Element, reading: Reading): Kind | undefined {
    const lengthOf = (one: Element) => (one.textContent ?? "").trim().length;
    const all = around(owner);
    const notice = all.find((one) => isNotice(one, reading)) ?? owner;
    // A list of several toasts is of no one kind.
    const own = all.filter(
      (one, at) =>
        at <= all.indexOf(notice) ||
        (lengthOf(one) <= lengthOf(notice) + 12 &&
          !one.matches("main, body, html")),
    );
    const icons = own.at(-1)!.querySelectorAll("svg, i, [class*=icon i]");
    const colours = own.flatMap((one) => {
      const style = getComputedStyle(one);
      const outer = getComputedStyle(one.parentElement ?? one);
      return [style.backgroundColor]
        .concat(parseFloat(style.borderLeftWidth) ? style.borderLeftColor : [])
        .concat(
          style.color === outer.color || one.matches("a") ? [] : style.color,
        );
    });
    return (
      [...own, ...icons].map(kindByMarkup).find(Boolean) ??
      colours.map(kindByColour).find(Boolean)
    );
  }

  const speaksOfTrouble = (words: string) =>
    /(?<!\b(0|no|without) )\b(errors?|fail(ed|ure)|invalid|denied|unable|sorry|wrong|problem|forbidden|unavailable|not found)\b|\b(could|can|was|were) ?n[o'\u2019]t\b/i.test(
      words,
    );

  /** Why a text may go by itself, if it may. */
  function passing(line: string, isToast: boolean) {
    const isProgress =
      /^\W*(\w+ing\b.{0,40}(\.\.\.|\u2026)|please wait\b.*)$/i.test(line) ||
      /^(load|sav|send|work|process|upload|search)ing$/i.test(line);
    if (isProgress) return "progress";
    return isToast ? "notice" : null;
  }

  return { NOTICE, TOAST, isIn, kindOf, passing, speaksOfTrouble, zoneOf };
}
