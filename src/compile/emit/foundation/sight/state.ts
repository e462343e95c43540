// How a page is doing, apart from what a check looks for.
import type { History } from "./history.js";
import type { Reading, Texts } from "./text.js";

/** Why it would prove nothing that a thing is absent. All but "crash" may be how the page is meant to be. */
export type Trouble =
  "crash" | "error" | "request" | "script" | "blank" | "signIn";

export interface State {
  troubles: Partial<Record<Trouble, string>>;
  /** The notices that have come with the last action, and are still there. */
  notices: string[];
  actedAt: number;
  removedAt: number;
}

export type States = ReturnType<typeof states>;

/** Runs in the page. */
export function states(text: Texts, { past, noteNotices }: History) {
  const APOLOGY =
    /something went wrong|(server|application|unexpected|fatal|database) error|error (has )?occurred|service unavailable|bad gateway|(could ?n[o'\u2019]t|failed to|unable to|error) (be )?(load|fetch)|traceback \(most/i;

  function errorOf(reading: Reading, status: number): string {
    const at = reading.text.search(APOLOGY);
    const said = at < 0 ? "" : text.lineAround(reading.text, [at, at]);
    if (status >= 400) return `status ${status}`;
    return said && `"${said.slice(0, 120)}"`;
  }

  return (reading: Reading): State => {
    const isDrawn = (one: Element) => reading.spans.has(one);
    const [load] = performance.getEntriesByType("navigation");
    const status = (load as PerformanceNavigationTiming)?.responseStatus ?? 0;
    const main = document.querySelector("main, [role=main]") ?? document.body;
    const isBlank =
      text.isBlank(text.of(reading, main)) &&
      !main?.querySelector("img, svg, canvas, iframe, input");
    const hasShrunk = reading.text.length * 2 < past.before.text.length;
    // What a frame of another site says is not the app's trouble.
    const isOwn = window === top || frameElement !== null;
    const error = past.expectsTrouble || !isOwn ? "" : errorOf(reading, status);

    const troubles: State["troubles"] = {};
    if (error)
      troubles[status < 500 ? "error" : "crash"] = `an error: ${error}`;
    if (past.threw && (isBlank || hasShrunk)) {
      troubles.crash = "an error: a script failed, and its content went";
    }
    if (past.failedRequest && !past.expectsTrouble)
      troubles.request = `an error: ${past.failedRequest}`;
    if (past.threw) troubles.script = "an error: a script failed";
    if (isBlank) troubles.blank = "nothing at all";
    if ([...document.querySelectorAll("[type=password]")].some(isDrawn)) {
      troubles.signIn = "a form that asks for a password";
    }
    noteNotices();
    const notices = [...past.notices].map((one) => text.of(reading, one));
    const { actedAt, removedAt } = past;
    return { troubles, notices: notices.filter(Boolean), actedAt, removedAt };
  };
}
