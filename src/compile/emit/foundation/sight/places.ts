// Places that no locator can name: a column by its header, a value by its label, a field's message.
import type { Reading, Span, Texts } from "./text.js";

export interface Place {
  /** The cells under this header. */
  column?: string;
  /** The value that goes with this label. */
  label?: string;
  /** What belongs to the field that is looked in. */
  message?: boolean;
  /** The section of this heading, or what is drawn lower than this text. */
  under?: string;
  above?: string;
  leftOf?: string;
  rightOf?: string;
  beside?: string;
  /** Of a column: not the cells of totals and subtotals. */
  withoutTotals?: boolean;
  /** Of a label: it is that of one value, so a column of the same name is meant only if nothing else is. */
  lone?: boolean;
}

export type Places = ReturnType<typeof places>;

/** Runs in the page. */
export function places(text: Texts) {
  const HEADER = "[role=columnheader], thead :is(th, td), th[scope=col]";
  const HEADING = "h1, h2, h3, h4, h5, h6, [role=heading], legend, summary";
  const FIELD =
    "input:not([type=hidden], [type=submit], [type=button]), select, textarea, [role=combobox], [role=textbox]";

  interface Anchor {
    span: Span;
    /** The largest element that says only this, if there is one. */
    box: Element | undefined;
    owner: Element;
  }

  return (reading: Reading, roots: Element[], place: Place): Span[] => {
    const { spans } = reading;
    const everything: Span = [0, reading.text.length];
    const spansOf = (all: Element[]) =>
      all.flatMap((one): Span[] => (spans.has(one) ? [spans.get(one)!] : []));
    const says = (span?: Span) =>
      !text.isBlank(reading.text.slice(...(span ?? [0, 0])));
    const partsOf = (box: Element): Element[] =>
      text.childrenOf(box).flatMap((one) => {
        if (one instanceof HTMLSlotElement) return partsOf(one);
        return one instanceof Element && spans.has(one) ? [one] : [];
      });
    const boxOf = (one: Element) => one.getBoundingClientRect();
    const inRoots = spansOf(roots);

    /** Those that the words make up most of. */
    function anchors(words: string, within: Span[]): Anchor[] {
      const name = words.replace(/[\s:*]+$/, "") || words;
      const found = within.flatMap((one) => text.find(reading.text, name, one));
      const ranked = found.map((span) => {
        const { owner } = text.piecesIn(reading, span)[0]!;
        const isOnly = (one: Element) => {
          const [start, end] = spans.get(one) ?? everything;
          return !says([start, span[0]]) && !says([span[1], end]);
        };
        const box = text.around(owner).filter(isOnly).pop();
        const isWhole =
          text.standing(reading.text, span, everything) !== "part";
        const isLink = owner.closest("a, button, nav, [role=navigation]");
        const rank = isWhole ? (isLink && !owner.closest(HEADER) ? 1 : 2) : 0;
        return { span, box, owner, rank };
      });
      const best = Math.max(...ranked.map(({ rank }) => rank));
      return ranked.filter(({ rank }) => rank === best);
    }

    function headerOf({ owner }: Anchor): Element | null {
      const closest = (selector: string) =>
        text.around(owner).find((one) => one.matches(selector));
      const cell = closest("th");
      const isInHeaderRow = cell && !cell.parentElement?.querySelector("td");
      return closest(HEADER) ?? (isInHeaderRow ? cell : null);
    }

    function isOfTotal(cell: Element, header: Element): boolean {
      const row = cell.closest("tr, [role=row]") ?? cell.parentElement!;
      const said = partsOf(row)
        .map((one) => text.of(reading, one))
        .filter(Boolean);
      const isShort =
        row.matches("tr") &&
        partsOf(row).length < partsOf(header.parentElement!).length &&
        row.querySelector("[colspan]:not([colspan='1'])");
      return (
        Boolean(row.closest("tfoot") ?? isShort) ||
        /^((grand |sub-?)?totals?|sum)\W*$/i.test(said[0] ?? "")
      );
    }

    function cellsUnder(anchor: Anchor): Span[] {
      const header = headerOf(anchor) ?? anchor.box ?? anchor.owner;
      if (!headerOf(anchor) && anchor.owner.closest(HEADING)) {
        return section(anchor);
      }
      const headers = partsOf(header.parentElement ?? header);
      const { left, width, bottom } = boxOf(header);
      const middle = left + width / 2;
      const cellsIn = (box: Element): Element[] => {
        const parts =
          box === header || box.matches("thead") ? [] : partsOf(box);
        const [first, second] = parts.map(boxOf);
        const isRow = first && second && second.left >= first.right - 1;
        if (isRow && parts.length === headers.length && !box.contains(header)) {
          const cell = parts[headers.indexOf(header)];
          if (cell && boxOf(cell).top >= bottom - 2) return [cell];
        }
        return parts.flatMap((part) => {
          const own = boxOf(part);
          const isUnder = own.left <= middle && own.right >= middle;
          if (isUnder && own.top >= bottom - 2 && own.width <= width * 1.3) {
            return [part];
          }
          return part.matches("td") ? [] : cellsIn(part);
        });
      };
      // Some grids keep their header in a table of its own.
      for (const box of text.around(header).slice(1, 10)) {
        const isRelated = (root: Element) =>
          text.around(root).includes(box) || text.around(box).includes(root);
        if (box.matches("thead") || !roots.some(isRelated)) continue;
        const cells = cellsIn(box).filter(
          (cell) => !(place.withoutTotals && isOfTotal(cell, header)),
        );
        const hasBody = box.matches("table") && box.querySelector("tbody");
        if (cells.length > 0 || hasBody) return spansOf(cells);
      }
      return [];
    }

    function section(anchor: Anchor): Span[] {
      const heading = anchor.owner.closest(HEADING) ?? anchor.owner;
      const levelOf = (one: Element) =>
        Number(one.ariaLevel ?? /^h(\d)/.exec(one.localName)?.[1] ?? 2);
      const start = spans.get(heading)?.[1] ?? anchor.span[1];
      const holdsMore = (one: Element) =>
        says([start, spans.get(one)?.[1] ?? 0]) &&
        boxOf(one).bottom > boxOf(heading).bottom + 16;
      // A box that has only the heading may be the title bar of the next one.
      const isTitleBar = (one: Element) => {
        const next = one.nextElementSibling;
        const [own, title] = [next, next?.querySelector(heading.localName)].map(
          (part) => (part ? spans.get(part) : undefined),
        );
        return one === heading || (own && says([own[0], title?.[0] ?? own[1]]));
      };
      const isSection = (one: Element) =>
        one.matches("section, article, fieldset, details, aside, main") ||
        [...(one.parentElement?.children ?? [])].some(
          (other) =>
            other !== one &&
            other.querySelector(heading.localName) &&
            !isTitleBar(one),
        );
      const box = text
        .around(heading)
        .find((one) => holdsMore(one) || isSection(one));
      // An entry of the section may have a title of the same level, but then a lighter one.
      const isLesser = (one: Element) => {
        const [own, its] = [getComputedStyle(heading), getComputedStyle(one)];
        return (
          one.parentElement?.parentElement !== box &&
          one.parentElement !== heading.parentElement &&
          (parseFloat(its.fontSize) < parseFloat(own.fontSize) ||
            Number(its.fontWeight) < Number(own.fontWeight))
        );
      };
      const later = [...(box?.querySelectorAll(HEADING) ?? [])].filter(
        (one) => levelOf(one) <= levelOf(heading) && !isLesser(one),
      );
      const next = spansOf(later).find(([from]) => from > start);
      const end = next?.[0] ?? spans.get(box ?? heading)?.[1] ?? start;
      return [[start, end]];
    }

    function valueOf(anchor: Anchor): Span[] {
      const { span, box, owner } = anchor;
      const field = owner.closest("label")?.control;
      if (field && spans.has(field)) return spansOf([field]);
      const header = headerOf(anchor);
      if (header) {
        const cells = cellsUnder(anchor);
        // "The total" is the foot of the column of totals.
        const isTotal = place.lone && /^(total|sum)$/i.test(place.label ?? "");
        const isFoot = ([start]: Span) =>
          [...spans].some(
            ([one, [from]]) =>
              from === start && one.matches("td, th") && isOfTotal(one, header),
          );
        const feet = isTotal && cells.length > 1 ? cells.filter(isFoot) : [];
        return feet.length === 1 ? feet : cells;
      }
      const rest = /^[^\n|\u00B7\u2022]*/.exec(reading.text.slice(span[1]))![0];
      if (!box || (says([span[1], span[1] + rest.length]) && !isNext(box))) {
        const [own = ""] = rest.split(/(?<=\S[\s\u2063\u2064]+)\p{Lu}\p{L}+:/u);
        return [[span[1], span[1] + own.length]];
      }
      // A box around a label and its empty value says only the label too.
      const inner = text.around(owner).filter((one) => box.contains(one));
      const label =
        inner.findLast((one) => one !== box && one.nextElementSibling) ?? box;
      const after = siblingsAfter(label);
      const isLabel = (one: Element) =>
        (one.localName === label.localName &&
          one.className === label.className) ||
        /:$/.test(text.plain(reading.text.slice(...spans.get(one)!)));
      const stop = after.findIndex((one, at) => at > 0 && isLabel(one));
      const value = spansOf(stop < 0 ? after : after.slice(0, stop));
      if (value.length > 0) return [[value[0]![0], value.at(-1)![1]]];
      // A figure may stand over its caption.
      const [figure, caption] = partsOf(label.parentElement ?? label);
      return caption === label ? spansOf([figure!]) : [[span[1], span[1]]];
    }

    const siblingsAfter = (one: Element) => {
      const all = partsOf(one.parentElement ?? one);
      return all.slice(all.indexOf(one) + 1);
    };

    /** Whether an element, and no bare text, comes after it. */
    const isNext = (box: Element) =>
      !says([spans.get(box)![1], spansOf(siblingsAfter(box))[0]?.[0] ?? 1e9]);

    function messagesOf(field: Element): Span[] {
      const ids = ["aria-describedby", "aria-errormessage"].flatMap(
        (name) => field.getAttribute(name)?.split(" ") ?? [],
      );
      const root = field.getRootNode() as Document;
      const named = ids.flatMap((id) => root.getElementById(id) ?? []);
      const others = [...spans.keys()].filter(
        (one) => one.matches(FIELD) && !field.contains(one),
      );
      const isOwn = (one: Element) =>
        !one.matches("body, main") &&
        !others.some((other) => text.around(other).includes(one));
      const own = text.around(field).filter(isOwn).pop() ?? field;
      const next = siblingsAfter(own).find(
        (one) => !isOwn(one) || one.matches("label"),
      );
      const start = spans.get(own)?.[0];
      const end = next
        ? spans.get(next)?.[0]
        : spans.get(own.parentElement!)?.[1];
      const near: Span[] = start && end ? [[start, end]] : [];
      return [...near, ...spansOf(named)];
    }

    function onSide(
      words: string,
      fits: (it: DOMRect, to: DOMRect) => boolean,
    ) {
      const rectOf = (node: Node) => {
        const range = new Range();
        range.selectNode(node);
        return range.getBoundingClientRect();
      };
      return anchors(words, inRoots).flatMap((anchor) => {
        const to = rectOf(text.piecesIn(reading, anchor.span)[0]!.node);
        const found: Span[] = [];
        let goesOn = false;
        for (const { node, start, data } of reading.pieces) {
          const isThere = fits(rectOf(node), to);
          if (isThere && goesOn) found.at(-1)![1] = start + data.length;
          else if (isThere) found.push([start, start + data.length]);
          goesOn = isThere;
        }
        return found.length > 0
          ? found
          : [[anchor.span[0], anchor.span[0]] as Span];
      });
    }

    const inLine = (it: DOMRect, to: DOMRect) =>
      it.top < to.bottom - 2 && it.bottom > to.top + 2;

    function narrowed(): Span[] {
      const { column, label, under, above, leftOf, rightOf, beside } = place;
      const named = label ? anchors(label, inRoots) : [];
      const lone = named.filter((one) => place.lone && !headerOf(one));
      const labels = lone.length > 0 ? lone : named;
      // In a row, a value goes by the header of its column.
      const header = column ?? (labels.length === 0 ? label : undefined);
      if (header) {
        const all = anchors(header, [everything]);
        const headers = all.filter(headerOf);
        return (headers.length > 0 ? headers : all).flatMap(cellsUnder);
      }
      if (label) return labels.flatMap(valueOf);
      if (above) return onSide(above, (it, to) => it.bottom <= to.top + 4);
      if (leftOf) return onSide(leftOf, (it, to) => it.right <= to.left + 2);
      if (rightOf) return onSide(rightOf, (it, to) => it.left >= to.right - 2);
      if (beside) {
        const values = anchors(beside, inRoots).flatMap(valueOf);
        return [...onSide(beside, inLine), ...values];
      }
      if (!under) return inRoots;
      const all = anchors(under, inRoots);
      const headings = all.filter(({ owner }) => owner.closest(HEADING));
      if (headings.length > 0) return headings.flatMap(section);
      if (all.some(headerOf)) return all.filter(headerOf).flatMap(cellsUnder);
      return onSide(under, (it, to) => it.top >= to.bottom - 4);
    }

    if (place.message) return roots.flatMap(messagesOf);
    return narrowed().flatMap(([start, end]) => {
      const root = inRoots.find(([from, to]) => start <= to && end >= from);
      return root ? [[Math.max(start, root[0]), Math.min(end, root[1])]] : [];
    });
  };
}
