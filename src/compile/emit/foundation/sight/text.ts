// The text that a page draws, and where given words stand in it.

export type Span = [start: number, end: number];

/** How much of what is around them the words make up, from least to most. */
export type Standing = "part" | "element" | "line" | "all";

export interface Piece {
  start: number;
  data: string;
  /** A text, or a field with its value. */
  node: Node;
  /** The nearest element with a box. */
  owner: Element;
}

export interface Reading {
  text: string;
  pieces: Piece[];
  spans: Map<Element, Span>;
}

export type Texts = ReturnType<typeof texts>;

/** Runs in the page. */
export function texts(lookAlikes: string[]) {
  // Between two elements that touch, and two that stand apart on one line.
  const [SEAM, GAP] = ["\u2063", "\u2064"];
  const MARKS = SEAM + GAP;
  const LETTER = /[\p{sc=Latin}\p{sc=Greek}\p{sc=Cyrillic}\d]/u;
  const TRIM = `\\s${MARKS}.,:;!?*"'\\u2018-\\u2026\\u00AB\\u00B7\\u00BB\\u00D7\\u2039\\u203A\\u2190-\\u2211\\u2213-\\u2BFF\\uD800-\\uF8FF\\uFE0F|`;
  const DENIAL =
    /(\b(not|non|never|partially|partly)|n['\u2019]t)( yet| be| been)?[ -]+$/i;

  const parentOf = (node: Node): Element | null =>
    (node as Element).assignedSlot ??
    node.parentElement ??
    (node.parentNode as ShadowRoot | null)?.host ??
    null;

  /** The element and those around it, through slots and shadow roots. */
  function around(element: Element): Element[] {
    const all = [];
    for (let at: Element | null = element; at; at = parentOf(at)) all.push(at);
    return all;
  }

  function childrenOf(element: Element): Node[] {
    if (element instanceof HTMLSlotElement) {
      const assigned = element.assignedNodes();
      if (assigned.length > 0) return assigned;
    }
    if (element instanceof HTMLSelectElement) return [...element.options];
    if (element.matches("details:not([open])")) return [...element.children];
    // A component that imitates slots has a `childNodes` of its own, which leaves out what it draws.
    const root = element.shadowRoot ?? element;
    return [...Reflect.get(Node.prototype, "childNodes", root)];
  }

  function valueOf(element: Element): string | undefined {
    if (element instanceof HTMLSelectElement) {
      const isOpen = element.multiple || element.size > 1;
      return isOpen ? undefined : (element.selectedOptions[0]?.label ?? "");
    }
    if (element instanceof HTMLOptionElement) return element.label;
    if (!element.matches("input, textarea")) return undefined;
    const { type, value } = element as HTMLInputElement;
    return /password|checkbox|radio|file|image/.test(type) ? "" : value;
  }

  function isDrawn(element: Element, style: CSSStyleDeclaration): boolean {
    if (style.display === "contents") return true;
    const isForScreenReaders =
      style.position === "absolute" &&
      style.overflow !== "visible" &&
      parseFloat(style.width) <= 1;
    return (
      (element.matches("option, optgroup") || element.checkVisibility()) &&
      Number(style.opacity) > 0.05 &&
      !isForScreenReaders
    );
  }

  function edgeOf(element: Element, style: CSSStyleDeclaration): string {
    if (element.localName === "br") return "\n";
    if (style.display.startsWith("inline-")) return GAP;
    if (!/^(inline|contents)$/.test(style.display)) return "\n";
    const room = [style.margin, style.padding].join(" ");
    return /[1-9]/.test(room) || element.matches("svg, img") ? GAP : SEAM;
  }

  function read(root: Element = document.body): Reading {
    const reading: Reading = { text: "", pieces: [], spans: new Map() };
    const add = (node: Node, owner: Element, data: string, lines = false) => {
      const start = reading.text.length;
      if (/\S/.test(data)) reading.pieces.push({ start, data, node, owner });
      reading.text += data
        .replace(/[\u00AD\u200B-\u200F\u202A-\u202E\u2060-\u2069\uFEFF]/g, SEAM)
        .replace(lines ? /[^\S\n]/g : /\s/g, " ");
    };
    const visit = (element: Element, outer: Element) => {
      const style = getComputedStyle(element);
      if (!isDrawn(element, style)) return;
      const owner = style.display === "contents" ? outer : element;
      const edge = edgeOf(element, style);
      // An icon font draws a word as a picture.
      const shows =
        style.visibility === "visible" &&
        !/^[^,]*(icon|symbols)/i.test(style.fontFamily) &&
        (!/^rgba\(.*, 0\)$/.test(style.color) ||
          style.backgroundClip === "text");
      const start = (reading.text += edge).length;
      const value = valueOf(element);
      if (value !== undefined && shows) add(element, owner, value);
      for (const child of value === undefined ? childrenOf(element) : []) {
        if (child instanceof Element) visit(child, owner);
        if (child instanceof Text && shows) {
          add(child, owner, child.data, style.whiteSpace.startsWith("pre"));
        }
      }
      reading.spans.set(element, [start, reading.text.length]);
      reading.text += edge;
    };
    if (root) visit(root, root);
    return reading;
  }

  function patternOf(words: string, flags: string): RegExp {
    const letter = (one: string) =>
      lookAlikes.find((kind) => new RegExp(kind).test(one)) ??
      one.replace(/[\\^$.*+?()[\]{}|]/, "\\$&");
    const word = (one: string) => [...one].map(letter).join(`[${MARKS}]*`);
    const source = words.trim().split(/\s+/).map(word);
    return new RegExp(source.join(`[\\s${MARKS}]+`), flags);
  }

  /** As a person would copy it. */
  const plain = (text: string) =>
    text
      .replace(new RegExp(SEAM, "g"), "")
      .replace(new RegExp(`[\\s${GAP}]+`, "g"), " ")
      .trim();

  /** Whether two texts that follow each other make one word. Elements that touch part them only where the writing changes. */
  function runsOn(left: string, right: string): boolean {
    const [, last = "", seam] = /([^\u2063]?)(\u2063*)$/.exec(left) ?? [];
    const [, more, first = ""] = /^(\u2063*)(.?)/s.exec(right) ?? [];
    if (!LETTER.test(last) || !LETTER.test(first)) return false;
    return !(seam || more) || /^(\d\d|\p{L}\p{Ll})$/u.test(last + first);
  }

  /** Where the words stand whole: "1 item" is not in "2.1 item", "$5" not in "-$5", and "saved" not in "Not saved". */
  function find(text: string, words: string, place?: Span): Span[] {
    const [from = 0, to] = place ?? [];
    const found: Span[] = [];
    if (words.trim() === "") return found;
    for (const match of text.slice(from, to).matchAll(patternOf(words, "gi"))) {
      const start = from + match.index;
      const end = start + match[0].length;
      const before = text.slice(Math.max(0, start - 40), start);
      const after = text.slice(end, end + 40);
      const [left = "", right = ""] = [before, after].map((side) =>
        side.replace(new RegExp(`[${MARKS}]`, "g"), ""),
      );
      const isLarger =
        (/^\d/.test(match[0]) && /\d[.,]$/.test(left)) ||
        (/^\p{Sc}?\d/u.test(match[0]) &&
          /(^|[\s(:])[-\u2212]\p{Sc}?$/u.test(left)) ||
        (/\d$/.test(match[0]) && /^\n*[.,]\d/.test(right));
      const isInWord = runsOn(before, match[0]) || runsOn(match[0], after);
      const said = before.replace(new RegExp(SEAM, "g"), "");
      const isDenied =
        (/^\p{L}/u.test(match[0]) && DENIAL.test(left)) ||
        (/^\p{Ll}/u.test(match[0]) && /\bno $/i.test(said));
      if (!isLarger && !isInWord && !isDenied) {
        found.push([start, end]);
      }
    }
    return found;
  }

  const isBlank = (text: string) =>
    new RegExp(`^[-\\u2010-\\u2015${TRIM}]*$`).test(text);

  function standing(text: string, [start, end]: Span, place: Span): Standing {
    const before = text.slice(Math.max(place[0], start - 200), start);
    const after = text.slice(end, Math.min(place[1], end + 200));
    const left = new RegExp(`[${TRIM}]*$`).exec(before)?.[0] ?? "";
    const right = new RegExp(`^[${TRIM}]*`).exec(after)?.[0] ?? "";
    const [first, last] = [left === before, right === after];
    const ends = (edge: RegExp) =>
      (first || edge.test(left)) && (last || edge.test(right));
    if (first && last) return "all";
    if (ends(/[\n\u2064]/)) return "line";
    return ends(/[\n\u2063\u2064:]/) ? "element" : "part";
  }

  function lineAround(text: string, [start, end]: Span): string {
    const to = text.indexOf("\n", end);
    const from = text.lastIndexOf("\n", start) + 1;
    return plain(text.slice(from, to < 0 ? undefined : to));
  }

  const lines = (text: string) =>
    text.split("\n").map(plain).filter(Boolean).join("\n");

  const of = ({ text, spans }: Reading, element: Element) =>
    plain(text.slice(...(spans.get(element) ?? [0, 0])));

  function piecesIn({ pieces }: Reading, [start, end]: Span): Piece[] {
    let [from, to] = [0, pieces.length];
    while (from < to) {
      const middle = (from + to) >> 1;
      const { start: at, data } = pieces[middle]!;
      if (at + data.length > start) to = middle;
      else from = middle + 1;
    }
    while (to < pieces.length && pieces[to]!.start < end) to++;
    return pieces.slice(from, to);
  }

  return {
    around,
    childrenOf,
    find,
    isBlank,
    lineAround,
    lines,
    of,
    patternOf,
    piecesIn,
    plain,
    read,
    standing,
  };
}
