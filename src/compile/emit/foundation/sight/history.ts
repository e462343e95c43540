// What a page showed before the user's last action, and what has happened since.
import type { Notices } from "./notices.js";
import type { Piece, Reading, Texts } from "./text.js";

export type History = ReturnType<typeof history>;

/** Runs in the page, from the start of each document. */
export function history(text: Texts, { NOTICE, passing }: Notices) {
  interface Snapshot {
    text: string;
    texts: Map<Node, string>;
    elements: Reading["spans"];
  }

  const HANDED_ON = "artk.sight";
  const nothing: Snapshot = { text: "", texts: new Map(), elements: new Map() };
  const changedAt = new WeakMap<Node, number>();
  const past = {
    actedAt: performance.timeOrigin,
    removedAt: 0,
    /** Before the last action, and before the first one in this document. */
    before: nothing,
    atFirst: nothing,
    /** The notices that have appeared since, even if they have gone again. */
    notices: new Map<Element, string[]>(),
    threw: false,
    failedRequest: "",
    /** What checks have seen in this document. */
    checked: new WeakSet<Node>(),
    checkedWords: "",
    expectsTrouble: false,
  };

  function noteAction({ isTrusted, target, type }: Event) {
    // Playwright makes up the events of these two.
    const isChosen =
      target instanceof Element &&
      target.matches("select, [type=file]") &&
      target.checkVisibility();
    if (type === "input" ? isTrusted || !isChosen : !isTrusted) return;
    // One key is a `keydown` and a `beforeinput`, and the keys of one word are one action.
    const isTyping = type !== "pointerdown" && Date.now() - past.actedAt < 25;
    if (!isTyping) {
      const { text: all, pieces, spans } = text.read();
      const texts = new Map(pieces.map(({ node, data }) => [node, data]));
      past.before = { text: all, texts, elements: spans };
      if (past.atFirst === nothing) past.atFirst = past.before;
      past.notices.clear();
      past.threw = false;
      past.failedRequest = "";
    }
    past.actedAt = Date.now();
  }
  for (const type of ["pointerdown", "keydown", "beforeinput", "input"]) {
    addEventListener(type, noteAction, true);
  }
  for (const type of ["pointermove", "popstate"]) {
    addEventListener(type, () => (past.actedAt = Date.now()), true);
  }

  // An action may load another document, which takes the note before the app's scripts can see it.
  try {
    const note = window === top ? sessionStorage.getItem(HANDED_ON) : null;
    if (note) sessionStorage.removeItem(HANDED_ON);
    const [load] = performance.getEntriesByType("navigation");
    const isOnward = (load as PerformanceNavigationTiming).type === "navigate";
    if (note && document.referrer && isOnward) {
      const [actedAt, before] = JSON.parse(note) as [number, string];
      Object.assign(past, { actedAt, before: { ...nothing, text: before } });
    }
  } catch {
    // The document has no storage.
  }
  addEventListener("pagehide", () => {
    if (window !== top || past.before === nothing) return;
    const note = [past.actedAt, past.before.text.slice(0, 200_000)];
    sessionStorage.setItem(HANDED_ON, JSON.stringify(note));
  });

  let looksDue = 0;
  new MutationObserver((records) => {
    for (const { type, target, addedNodes, removedNodes } of records) {
      for (const node of type === "childList" ? addedNodes : [target]) {
        if (type !== "attributes" || !past.before.elements.has(node as Element))
          changedAt.set(node, Date.now());
      }
      if (removedNodes.length > 0) past.removedAt = Date.now();
    }
    // It may yet fade in.
    looksDue = 2;
  }).observe(document, {
    subtree: true,
    childList: true,
    characterData: true,
    attributeFilter: ["class", "style", "hidden", "open"],
  });
  setInterval(() => {
    if (looksDue-- <= 0) return;
    for (const notice of document.querySelectorAll(NOTICE)) {
      const length = (notice.textContent ?? "").trim().length;
      if (length === 0 || length > 400) continue;
      const reading = text.read(notice);
      const known = past.notices.get(notice) ?? [];
      const isDrawn = notice.checkVisibility({ opacityProperty: true });
      const isProgress = passing(text.plain(reading.text), true) === "progress";
      const isNew = reading.pieces.some((one) => !had(past.before, one));
      if (isDrawn && isNew && !isProgress) {
        past.notices.set(notice, [...new Set([...known, reading.text])]);
      }
    }
  }, 150);

  addEventListener("error", ({ error }) => (past.threw ||= Boolean(error)));
  new PerformanceObserver((list) => {
    for (const entry of list.getEntries() as PerformanceResourceTiming[]) {
      const isData = /fetch|xmlhttprequest/.test(entry.initiatorType);
      if (isData && entry.responseStatus >= 500) {
        past.failedRequest = `status ${entry.responseStatus} from ${new URL(entry.name).pathname}`;
      }
    }
  }).observe({ type: "resource" });

  const had = (snapshot: Snapshot, { node, data }: Piece) =>
    snapshot.texts.get(node) === data;

  return {
    past,
    had,

    appearedAt: (node: Node, owner: Element) =>
      Math.max(
        ...[node, ...text.around(owner)].map((one) => changedAt.get(one) ?? 0),
      ),
  };
}
