// Whether a person could see a thing, if need be after scrolling to it.
import type { Piece, Span, Texts } from "./text.js";

export type View = "seen" | "covered" | "hidden";

export type Views = ReturnType<typeof views>;

/** Runs in the page. */
export function views({ around }: Texts) {
  type Shape = Element | Range;

  const boxesOf = (shape: Shape) =>
    [...shape.getClientRects()].filter((box) => box.width * box.height > 4);

  const holds = (box: DOMRect, x: number, y: number) =>
    x >= box.left && x <= box.right && y >= box.top && y <= box.bottom;

  const opacityOf = (element: Element) =>
    around(element).reduce(
      (product, one) => product * Number(getComputedStyle(one).opacity),
      1,
    );

  /** A toast, a tooltip or an open list of options lies over things only in passing. */
  function isPassing(cover: Element): boolean {
    const heightOf = (one: Element | null) =>
      one?.getBoundingClientRect().height ?? 0;
    const [LIST, NOTE] = [
      "[role=listbox], [role=menu]",
      "[role=alert], [role=status], [role=tooltip]",
    ];
    return (
      cover.closest(LIST) !== null ||
      heightOf(cover.querySelector(LIST)) > heightOf(cover) * 0.7 ||
      (cover.closest(NOTE) !== null && heightOf(cover) < 160)
    );
  }

  function hides(cover: Element, x: number, y: number): boolean {
    if (!holds(cover.getBoundingClientRect(), x, y) || isPassing(cover))
      return false;
    const { backgroundColor, backgroundImage } = getComputedStyle(cover);
    const alpha = /^rgba.* ([\d.]+)\)$|\/ ([\d.]+)\)$/.exec(backgroundColor);
    const isPainted =
      cover.matches("img, video") ||
      /^\w+-gradient\((?!.*rgba)/.test(backgroundImage);
    const paint = isPainted ? 1 : Number(alpha?.[1] ?? alpha?.[2] ?? 1);
    return paint * opacityOf(cover) >= 0.9;
  }

  function viewAt(owner: Element, x: number, y: number): View {
    const outer = around(owner);
    const stack = (owner.getRootNode() as Document).elementsFromPoint(x, y);
    const at = stack.findIndex((one) => owner.contains(one));
    if (at < 0) {
      // What is inert is never hit, though it is drawn.
      let focused = document.activeElement;
      while (focused?.shadowRoot?.activeElement)
        focused = focused.shadowRoot.activeElement;
      const modal =
        around(focused ?? document.body).find((one) => one.matches(":modal")) ??
        document.querySelector(":modal");
      const isInert =
        outer.some((one) => one.hasAttribute("inert")) ||
        (modal !== null && !outer.includes(modal));
      const clips = (one: Element) =>
        !one.matches("html, body") &&
        getComputedStyle(one).overflow !== "visible" &&
        !holds(one.getBoundingClientRect(), x, y);
      if (!isInert || outer.some(clips)) return "hidden";
    }
    const above = at < 0 ? stack : stack.slice(0, at);
    const covers = (one: Element) => !outer.includes(one) && hides(one, x, y);
    return above.some(covers) ? "covered" : "seen";
  }

  function viewNow(shape: Shape, owner: Element): View {
    let best: View = "hidden";
    for (const box of boxesOf(shape).slice(0, 4)) {
      const [left, top] = [Math.max(box.left, 0), Math.max(box.top, 0)];
      const width = Math.min(box.right, innerWidth) - left;
      const height = Math.min(box.bottom, innerHeight) - top;
      for (const share of width > 1 && height > 1 ? [0.5, 0.2, 0.8] : []) {
        const y = top + height * (height > 60 ? share : 0.5);
        const view = viewAt(owner, left + width * share, y);
        if (view === "seen") return view;
        if (view === "covered") best = view;
      }
    }
    return best;
  }

  /** A box that scrolls by script hides the browser's bar, and lays a strip with a thumb along its own edge. */
  function hasOwnBar(box: Element): boolean {
    const frame = box.getBoundingClientRect();
    const isBar = (one: Element) => {
      const { width, height, right, bottom } = one.getBoundingClientRect();
      const runsDown =
        width <= 20 &&
        height > frame.height / 2 &&
        Math.abs(frame.right - right) <= 20;
      const runsAcross =
        height <= 20 &&
        width > frame.width / 2 &&
        Math.abs(frame.bottom - bottom) <= 20;
      return (
        (runsDown || runsAcross) &&
        one.childElementCount > 0 &&
        !one.textContent?.trim() &&
        getComputedStyle(one).position === "absolute"
      );
    };
    return [...box.children].some(isBar);
  }

  const scrolls = (element: Element, overflow: string) =>
    element === document.scrollingElement ||
    /auto|scroll/.test(overflow) ||
    (overflow === "hidden" && hasOwnBar(element));

  /** Scrolls to it and back at once, and keeps that from the page's listeners. */
  function viewScrolledTo(shape: Shape, owner: Element): View {
    const undo = [];
    for (const box of around(owner)) {
      const { overflowX, overflowY } = getComputedStyle(box);
      const [across, down] = [scrolls(box, overflowX), scrolls(box, overflowY)];
      const [target] = boxesOf(shape);
      if (!target || !(across || down)) continue;
      const frame =
        box === document.scrollingElement
          ? new DOMRect(0, 0, innerWidth, innerHeight)
          : box.getBoundingClientRect();
      const { scrollLeft: left, scrollTop: top } = box;
      undo.push(() => box.scrollTo({ left, top, behavior: "instant" }));
      box.scrollBy({
        left: across ? target.left - frame.left - frame.width / 2 : 0,
        top: down ? target.top - frame.top - frame.height / 2 : 0,
        behavior: "instant",
      });
    }
    const view = viewNow(shape, owner);
    undo.forEach((step) => step());
    const mute = (event: Event) => event.stopImmediatePropagation();
    addEventListener("scroll", mute, true);
    requestAnimationFrame(() => removeEventListener("scroll", mute, true));
    return view;
  }

  function viewOf(shape: Shape, owner: Element): View {
    if (boxesOf(shape).length === 0 || opacityOf(owner) <= 0.05)
      return "hidden";
    const view = viewNow(shape, owner);
    const scrolled = view === "seen" ? view : viewScrolledTo(shape, owner);
    return scrolled === "hidden" ? view : scrolled;
  }

  function shapeOf({ node, owner, start, data }: Piece, span: Span): Shape {
    if (node instanceof Element) return node.closest("select") ?? node;
    // What an ellipsis stands for counts as shown.
    const cuts = (one: Element) =>
      getComputedStyle(one).textOverflow === "ellipsis";
    const range = new Range();
    range.selectNodeContents(node);
    if (!around(owner).slice(0, 3).some(cuts)) {
      range.setStart(node, Math.max(0, span[0] - start));
      range.setEnd(node, Math.min(data.length, span[1] - start));
    }
    return range;
  }

  return {
    /** Hit tests find only what takes clicks, so for their duration everything does. */
    testing<In, Out>(all: In[], test: (one: In) => Out[]): Out[] {
      if (all.length === 0) return [];
      const sheets = [...document.adoptedStyleSheets];
      const sheet = new CSSStyleSheet();
      sheet.replaceSync("* { pointer-events: auto !important }");
      document.adoptedStyleSheets = [...sheets, sheet];
      try {
        return all.flatMap(test);
      } finally {
        document.adoptedStyleSheets = sheets;
      }
    },

    ofWords(pieces: Piece[], span: Span): View {
      const each = pieces.map((piece) => {
        const shape = shapeOf(piece, span);
        return viewOf(shape, shape instanceof Element ? shape : piece.owner);
      });
      if (each.includes("hidden")) return "hidden";
      return each.includes("seen") ? "seen" : "covered";
    },

    ofElement(element: Element): View {
      if (getComputedStyle(element).visibility !== "visible") return "hidden";
      const own = element.matches("option") ? element.closest("select") : null;
      const contents = new Range();
      contents.selectNodeContents(element);
      const shape = own ?? (boxesOf(element).length > 0 ? element : contents);
      const view = viewOf(shape, own ?? element);
      // These are often transparent, and drawn by what is around them.
      const isDrawnAnew =
        element.checkVisibility() &&
        element.matches(
          "select, input:is([type=checkbox], [type=radio], [type=file], [type=range], [role=combobox])",
        );
      const {
        parentElement: parent,
        previousElementSibling,
        nextElementSibling,
      } = element;
      const hasDouble = [previousElementSibling, nextElementSibling].some(
        (one) => one?.checkVisibility() && !one.matches("label, p, br"),
      );
      const mayBeDrawn =
        isDrawnAnew && (hasDouble || !element.matches("select"));
      const box = mayBeDrawn && view !== "seen" ? parent : null;
      return box && box.clientHeight < 120 ? viewOf(box, box) : view;
    },
  };
}
