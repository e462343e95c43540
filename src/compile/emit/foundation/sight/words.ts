// One look for words: where they can be seen, and how they stand there.
import type { History } from "./history.js";
import type { Kind, Notices, Zone } from "./notices.js";
import type { Outwaited } from "./outwaited.js";
import type { Place, Places } from "./places.js";
import type { State, States } from "./state.js";
import type { Piece, Reading, Span, Standing, Texts } from "./text.js";
import type { Views } from "./view.js";

export interface Wanted extends Place {
  /** The least that the words must make up; "line" by default. */
  as?: Standing;
  anyCase?: boolean;
  /** By default, anywhere but in a control or the navigation. */
  in?: "notice" | "heading" | "any";
  /** They must have come with the last action, or with any on this page. */
  since?: "action" | "load";
  kind?: Kind;
  /** The page need not mark the kind, as long as it marks no opposite one. */
  unmarked?: boolean;
}

export const ANYHOW: Wanted = { as: "part", anyCase: true, in: "any" };

/** What any check wants to know of a thing that it has found. */
export interface Found {
  fits: boolean;
  isCovered: boolean;
  since: "action" | "load" | null;
  /** It was there before the action, or a check has seen it. */
  wasShown: boolean;
  /** It may go by itself. */
  passes: "progress" | "notice" | null;
  appearedAt: number;
  line: string;
}

export interface Sighting extends Found {
  as: Standing;
  sameCase: boolean;
  zone: Zone;
  kind: Kind | null;
  wasChecked: boolean;
  /** Its top, its bottom, and its place in the order of the text. */
  at: [number, number, number];
}

export interface Look<Thing = Sighting> extends State {
  found: Thing[];
  /** What each of the places shows. */
  places: string[];
  /** A notice with the words that has come with the action, even if it has gone again. */
  flashed?: string;
  /** How many are in the document, but not to be seen. */
  hidden: number;
}

export type Words = ReturnType<typeof words>;

/** Runs in the page. */
export function words(
  text: Texts,
  view: Views,
  placesOf: Places,
  notices: Notices,
  { past, had, appearedAt }: History,
  stateOf: States,
  toasts: Outwaited,
) {
  const STANDINGS = ["part", "element", "line", "all"];
  const isBad = (kind: Kind | null) => kind === "error" || kind === "warning";

  function fits(it: Sighting, wanted: Wanted): boolean {
    const zones = { any: "notice heading content control" }[
      wanted.in as string
    ];
    const isInZone =
      (zones ?? wanted.in ?? "notice heading content").includes(it.zone) ||
      Boolean(wanted.column ?? wanted.label);
    // What is marked as an error is no standing hint, however long it has stood.
    const isFresh =
      wanted.since === "load"
        ? it.since !== null || (it.zone === "notice" && isBad(it.kind))
        : !wanted.since || it.since === "action";
    const isOfKind =
      !wanted.kind ||
      it.kind === wanted.kind ||
      (wanted.unmarked === true &&
        (!it.kind || isBad(it.kind) === isBad(wanted.kind)));
    return (
      STANDINGS.indexOf(it.as) >= STANDINGS.indexOf(wanted.as ?? "line") &&
      (it.sameCase || wanted.anyCase === true) &&
      isInZone &&
      isFresh &&
      isOfKind
    );
  }

  /** As it is written, or as a style sheet draws it. */
  function hasCase(written: string, owner: Element, sought: string): boolean {
    const drawn = {
      uppercase: written.toUpperCase(),
      lowercase: written.toLowerCase(),
      capitalize: written.replace(/(?<!\S)\S/g, (one) => one.toUpperCase()),
    }[getComputedStyle(owner).textTransform];
    return text.patternOf(sought, "").test(`${written}\n${drawn ?? ""}`);
  }

  /** When much is drawn anew, words that were there before are no news. */
  function sinceOf(pieces: Piece[], line: string, isNews: boolean) {
    const redrawn = text
      .around(pieces[0]!.owner)
      .findLast(
        (one) => !past.before.elements.has(one) && !one.matches("html"),
      );
    const isSmall =
      !redrawn?.matches("body") &&
      (redrawn?.textContent ?? "").trim().length < line.length + 40;
    const stood = pieces.every((piece) => had(past.before, piece));
    if (!stood) return isNews || isSmall ? "action" : null;
    return pieces.every((piece) => had(past.atFirst, piece)) ? null : "load";
  }

  function inOutwaited(sought: string, wanted: Wanted): Sighting[] {
    const all = toasts.gone().flatMap(({ said, owner, kind, appearedAt }) =>
      text.find(said, sought).map((span): Sighting => ({
        fits: true,
        isCovered: false,
        since: "action",
        wasShown: false,
        passes: "notice",
        appearedAt,
        line: text.plain(said),
        as: text.standing(said, span, [0, said.length]),
        sameCase: hasCase(said.slice(...span), owner, sought),
        zone: "notice",
        kind,
        wasChecked: false,
        at: [0, 0, 0],
      })),
    );
    return all.filter((one) => fits(one, wanted)).slice(0, 1);
  }

  /** The elements that the last look found fit. */
  const witnesses: Element[] = [];

  /** With `null` for words, it looks for any notice. A check that is content with what fits `remembers` it. */
  function look(
    roots: Element[],
    sought: string | null,
    wanted: Wanted,
    remembers: boolean,
  ): Look {
    const reading: Reading = text.read();
    const places = placesOf(reading, roots, wanted);
    const timesIn = (all: string) => text.find(all, sought ?? "").length;
    const isMore = timesIn(reading.text) > timesIn(past.before.text);
    const wasShown = timesIn(past.before.text + past.checkedWords) > 0;
    let hidden = 0;

    function sight(span: Span, place: Span): Sighting[] {
      const pieces = text.piecesIn(reading, span);
      const { node, owner } = pieces[0]!;
      const zone = notices.zoneOf(owner, roots, reading);
      if (sought === null && zone !== "notice") return [];
      const seen = view.ofWords(pieces, span);
      if (seen === "hidden") return (hidden++, []);
      const line = text.lineAround(reading.text, span);
      const isTrouble = notices.speaksOfTrouble(line);
      const marked = notices.kindOf(owner, reading);
      const { top, bottom } = owner.getBoundingClientRect();
      const tells =
        zone === "notice" &&
        (isBad(marked ?? null) || notices.isIn("message", owner, reading));
      // With no words to go by, a banner that every page has must not pass for a toast.
      const isNews =
        sought === null
          ? !text.plain(past.before.text).includes(line) ||
            past.checkedWords.includes(line)
          : tells || isMore;
      const it: Sighting = {
        fits: false,
        isCovered: seen === "covered",
        since: sinceOf(pieces, line, isNews),
        wasShown: sought === null ? had(past.before, pieces[0]!) : wasShown,
        passes: notices.passing(line, notices.isIn("toast", owner, reading)),
        appearedAt: appearedAt(node, owner),
        line,
        as: text.standing(reading.text, span, place),
        sameCase:
          !sought || hasCase(reading.text.slice(...span), owner, sought),
        zone,
        // With no words given, those of the notice are evidence of its kind.
        kind: marked ?? (sought === null && isTrouble ? "error" : null),
        wasChecked: past.checked.has(node),
        at: [top, bottom, span[0]],
      };
      const isUnproven =
        sought === null && !it.kind && isBad(wanted.kind ?? null);
      it.fits = fits(it, wanted) && !isUnproven;
      if (it.fits) witnesses.push(owner);
      if (it.fits && remembers && !it.isCovered) {
        past.checked.add(node);
        past.checkedWords += `\n${line}`;
        past.expectsTrouble ||= isTrouble || marked === "error";
      }
      return [it];
    }

    const spansIn = (place: Span) =>
      sought === null
        ? text
            .piecesIn(reading, place)
            .map(({ start, data }): Span => [start, start + data.length])
        : text.find(reading.text, sought, place);
    // Places may overlap.
    const all = new Map<number, [Span, Span]>();
    for (const place of places) {
      for (const span of spansIn(place)) all.set(span[0], [span, place]);
    }
    witnesses.length = 0;
    const found = view.testing([...all.values()], (one) => sight(...one));
    const isPassing = (one: Sighting) => one.fits && one.passes === "notice";
    if (remembers && found.some(isPassing)) toasts.keep();
    const isAnywhere =
      String(places) === String(reading.spans.get(document.body));
    if (remembers && sought && isAnywhere && found.length === 0)
      found.push(...inOutwaited(sought, wanted));
    const shown = places.map((span) => reading.text.slice(...span));
    const state = stateOf(reading);
    const flashed = [...past.flashes].find(
      (said) => !wasShown && timesIn(said) > 0,
    );
    return {
      ...state,
      found,
      places: shown.map((one) =>
        /^[-:\u2010-\u2015]*$/.test(text.plain(one)) ? "" : text.lines(one),
      ),
      flashed: flashed && text.plain(flashed),
      hidden,
    };
  }

  return { look, witnesses };
}
