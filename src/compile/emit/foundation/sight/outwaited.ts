// A check of an absence waits for the page's timers, and so outlasts a toast that the next check is about.
import type { History } from "./history.js";
import type { Kind, Notices } from "./notices.js";
import type { Texts } from "./text.js";
import type { Views } from "./view.js";

interface Toast {
  said: string;
  owner: Element;
  kind: Kind | null;
  appearedAt: number;
}

export type Outwaited = ReturnType<typeof outwaited>;

/** Runs in the page. */
export function outwaited(
  text: Texts,
  view: Views,
  notices: Notices,
  { past, had, appearedAt, noteNotices }: History,
) {
  let [kept, actionAt]: [Toast[], number] = [[], 0];

  /** The texts of the notices that the last action has brought, as far as they can be seen now. */
  function showing() {
    noteNotices();
    if (past.notices.size === 0) return [];
    const reading = text.read();
    const pieces = new Set(
      [...past.notices].flatMap((notice) =>
        text.piecesIn(reading, reading.spans.get(notice) ?? [0, 0]),
      ),
    );
    return view.testing([...pieces], (piece) => {
      const { node, owner, start, data } = piece;
      const [from, to] = reading.spans.get(owner) ?? [start, start];
      const seen = view.ofWords([piece], [start, start + data.length]);
      if (seen !== "seen" || had(past.before, piece)) return [];
      const kind = notices.kindOf(owner, reading) ?? null;
      // A record's status is often marked as a notice is.
      const isBadge =
        kind !== "error" &&
        !notices.isIn("message", owner, reading) &&
        owner.closest("tr, li, [role=row], [role=listitem]") !== null;
      if (isBadge) return [];
      const toast: Toast = {
        said: reading.text.slice(from, to),
        owner,
        kind,
        appearedAt: appearedAt(node, owner),
      };
      return [{ ...toast, isToast: notices.isIn("toast", owner, reading) }];
    });
  }

  return {
    /** While a check is tried without what it saw. */
    areHidden: false,

    /** A later notice takes the place of those before it. */
    keep() {
      const all = showing();
      if (all.length === 0) return;
      [kept, actionAt] = [all.filter((one) => one.isToast), past.before.at];
    },

    /** Those that have gone by themselves, with nothing in their place. */
    gone(): Toast[] {
      const isOver =
        this.areHidden || actionAt !== past.before.at || past.failedRequest;
      if (kept.length === 0 || isOver || showing().length > 0) return [];
      return kept.filter(({ owner }) => !owner.checkVisibility());
    },
  };
}
