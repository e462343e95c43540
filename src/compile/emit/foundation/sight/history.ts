// What a page showed before the user's last action, and what has happened since.
import type { Notices } from "./notices.js";
import type { Piece, Reading, Texts } from "./text.js";

export type History = ReturnType<typeof history>;

/** Runs in the page, from the start of each document. */
export function history(text: Texts, { NOTICE, TOAST, passing }: Notices) {
  interface Snapshot {
    at: number;
    text: string;
    texts: Map<Node, string>;
    elements: Reading["spans"];
  }

  const HANDED_ON = "artk.sight";
  const BEGIN = Symbol.for("artk.sight.begin");
  const nothing: Snapshot = {
    at: 0,
    text: "",
    texts: new Map(),
    elements: new Map(),
  };
  const changedAt = new WeakMap<Node, number>();
  const past = {
    actedAt: performance.timeOrigin,
    removedAt: 0,
    /** Before the last action, and before the first one in this document. */
    before: nothing,
    atFirst: nothing,
    /** The notices that have appeared since, and what the toasts and errors among them said, even if they have gone again. */
    notices: new Set<Element>(),
    flashes: new Set<string>(),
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
    past.actedAt = Date.now();
    if (!isTyping) beginIn(top ?? window);
  }

  /** An action in one frame is one for all of the app's. */
  function beginIn(view: Window) {
    try {
      (view as unknown as Record<symbol, () => void>)[BEGIN]?.();
    } catch {
      // The frame is of another origin.
    }
    for (let at = 0; at < view.length; at++) beginIn(view[at]!);
  }

  Object.assign(window, {
    [BEGIN]() {
      const { text: all, pieces, spans } = text.read();
      const texts = new Map(pieces.map(({ node, data }) => [node, data]));
      past.actedAt = Date.now();
      past.before = { at: past.actedAt, text: all, texts, elements: spans };
      if (past.atFirst === nothing) past.atFirst = past.before;
      past.notices.clear();
      past.flashes.clear();
      Object.assign(past, {
        threw: false,
        failedRequest: "",
        expectsTrouble: false,
      });
    },
  });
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
      const { actedAt, before, checkedWords } = JSON.parse(note);
      Object.assign(past, {
        actedAt,
        checkedWords,
        before: { ...nothing, text: before },
      });
    }
  } catch {
    // The document has no storage.
  }
  addEventListener("pagehide", () => {
    if (window !== top || past.before === nothing) return;
    let before = past.before.text.slice(0, 200_000);
    for (const [node, value] of past.before.texts) {
      // What was typed is not the page's to keep.
      if (node instanceof Element) before = before.replace(value, "");
    }
    const checkedWords = past.checkedWords.slice(-2_000);
    try {
      const note = { actedAt: past.actedAt, before, checkedWords };
      sessionStorage.setItem(HANDED_ON, JSON.stringify(note));
    } catch {
      // The next document starts afresh.
    }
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
  setInterval(() => looksDue-- > 0 && noteNotices(), 150);

  function noteNotices() {
    for (const notice of document.querySelectorAll(NOTICE)) {
      const length = (notice.textContent ?? "").trim().length;
      if (length === 0 || length > 400) continue;
      if (!notice.checkVisibility({ opacityProperty: true })) continue;
      const reading = text.read(notice);
      const isProgress = passing(text.plain(reading.text), true) === "progress";
      if (isProgress || reading.pieces.every((one) => had(past.before, one)))
        continue;
      past.notices.add(notice);
      const tells = `${TOAST}, [class*=alert i], [class*=error i]`;
      if (notice.matches(tells)) past.flashes.add(reading.text);
    }
  }

  addEventListener("error", ({ error }) => (past.threw ||= Boolean(error)));
  addEventListener("unhandledrejection", ({ reason }) => {
    // Apps leave many a request that was called off unhandled.
    past.threw ||=
      /^(Type|Reference|Range|Syntax)Error: (?!.*(fetch|load))/i.test(
        String(reason),
      );
  });
  new PerformanceObserver((list) => {
    for (const entry of list.getEntries() as PerformanceResourceTiming[]) {
      const isData = /fetch|xmlhttprequest/.test(entry.initiatorType);
      if (isData && /^(40[13]|5..)$/.test(String(entry.responseStatus))) {
        past.failedRequest = `status ${entry.responseStatus} from ${new URL(entry.name).pathname}`;
      }
    }
  }).observe({ type: "resource" });

  const had = (snapshot: Snapshot, { node, data }: Piece) =>
    snapshot.texts.get(node) === data &&
    (changedAt.get(node) ?? 0) <= snapshot.at;

  return {
    past,
    had,
    noteNotices,

    appearedAt: (node: Node, owner: Element) =>
      Math.max(
        ...[node, ...text.around(owner)].map((one) => changedAt.get(one) ?? 0),
      ),
  };
}
