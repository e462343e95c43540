// Waiting for a page to finish what it is doing, in place of sleeping.
import { type BrowserContext, expect, type Page } from "@playwright/test";
import { untilOrAfter } from "./polling.js";
import { watch } from "./sight/looking.js";
import { openRequest, STREAM_MS, trafficOf } from "./traffic.js";

const SETTLE_MS = 15_000;

const watched = new WeakSet<BrowserContext>();

type Watched = Window & {
  pendingTimers?: Set<number | undefined>;
  /** When each timer of up to three seconds is due, whatever set it. */
  timersDue?: Map<number | undefined, number>;
};

/** Runs in the page. Notes the short timers by which it renders late, after loading or after input. */
function watchTimers(): void {
  const pending = ((window as Watched).pendingTimers = new Set());
  const due = ((window as Watched).timersDue = new Map());
  let longest = 3_000;
  let since = Infinity;
  addEventListener("load", () => (since = Math.min(since, performance.now())));
  for (const input of ["pointerdown", "keydown", "input"]) {
    const note = () => ([longest, since] = [1_000, performance.now()]);
    addEventListener(input, note, true);
  }
  const set = window.setTimeout.bind(window);
  const clear = window.clearTimeout.bind(window);
  const forget = (id?: number) => {
    pending.delete(id);
    due.delete(id);
  };
  Object.assign(window, {
    setTimeout(handler: TimerHandler, delay = 0, ...args: unknown[]) {
      const id = set(handler, delay, ...args);
      if (delay <= 20 || delay > 3_000) return id;
      due.set(id, Date.now() + Number(delay));
      if (delay <= longest && performance.now() - since < 300) pending.add(id);
      set(() => forget(id), delay);
      return id;
    },
    clearTimeout(id?: number) {
      forget(id);
      clear(id);
    },
  });
}

/** Runs in the page. When its timers, and those of its own frames, are due. */
function timersDue(): number[] {
  const of = (view: Watched | null | undefined): number[] => {
    const frames = Array.from(view?.document.querySelectorAll("iframe") ?? []);
    const inner = frames.map((frame) => of(frame.contentDocument?.defaultView));
    return Array.from(view?.timersDue?.values() ?? []).concat(...inner);
  };
  return of(window);
}

/** Runs in the page. Says why it is not ready, if it is not. */
function signOfWork(): string {
  if (document.readyState !== "complete") return "it is loading";
  if ((window as Watched).pendingTimers?.size) return "it is about to change";
  const signs = "[aria-busy=true], [role=progressbar]:not([aria-valuenow])";
  const shown = (element: Element) =>
    element.getBoundingClientRect().height > 0 &&
    element.checkVisibility({
      visibilityProperty: true,
      opacityProperty: true,
    });
  const isSpinner = ({ effect }: Animation) => {
    const target = (effect as KeyframeEffect | null)?.target;
    if (!target || effect?.getTiming().iterations !== Infinity) return false;
    const classes = `${target.classList} ${target.parentElement?.classList}`;
    const inView = target.getBoundingClientRect().top < innerHeight;
    return (
      inView && shown(target) && /spin|\bload(er|ing)|skeleton/i.test(classes)
    );
  };
  const timesWaiting = (element: HTMLElement) =>
    element.innerText.match(
      /^\s*(loading|please wait)([\w ]{0,30}(\.\.\.|\u2026))?\s*$/gim,
    )?.length ?? 0;
  // Beside other words in a row, "Loading" is that row's data.
  const isData = (row: HTMLElement) =>
    /\S\s*[\n\t]\s*\S/.test(row.innerText) &&
    !/\.\.\.|\u2026/.test(row.innerText) &&
    timesWaiting(row) > 0;
  const rows = () => document.querySelectorAll<HTMLElement>("li, tr");
  const times = document.body ? timesWaiting(document.body) : 0;
  return Array.from(document.querySelectorAll(signs)).some(shown) ||
    document.getAnimations().some(isSpinner) ||
    (times > 0 && times > Array.from(rows()).filter(isData).length)
    ? "it shows that it is busy"
    : "";
}

/** One quiet look is not enough, since one piece of work often starts the next. */
function busyInTwoLooks(page: Page): () => Promise<string> {
  let before = "it was just seen";
  return async () => {
    const [earlier, now] = [before, await waits.whyBusy(page)];
    before = now;
    return now || earlier;
  };
}

export const waits = {
  /** Follows a context's requests, timers and actions from its start, so that waits and checks know of them. */
  async watch(context: BrowserContext): Promise<void> {
    if (watched.has(context)) return;
    watched.add(context);
    await Promise.all([watch(context), context.addInitScript(watchTimers)]);
  },

  /** Why the page is not ready, or "" if it is. */
  async whyBusy(page: Page): Promise<string> {
    const address = openRequest(page);
    if (address) return `it is waiting for ${address}`;
    return page.evaluate(signOfWork).catch(() => "it is navigating");
  },

  /** Waits until the page has loaded, has no request open and shows no sign of being busy. */
  async settled(page: Page, options: { timeout?: number } = {}): Promise<void> {
    await expect
      .poll(busyInTwoLooks(page), {
        message: "Expected the page to finish loading",
        intervals: [40],
        timeout: options.timeout ?? SETTLE_MS,
      })
      .toBe("");
  },

  /** Lets an action's requests end before the page is left. A page that stays busy is no failure here. */
  async forPendingWork(page: Page): Promise<void> {
    const isBusy = busyInTwoLooks(page);
    await untilOrAfter(
      STREAM_MS,
      async () => page.isClosed() || !(await isBusy()),
    );
  },

  /** Before a check that something is absent: settled, and past every short timer that may yet show it. */
  async atRest(page: Page): Promise<void> {
    await waits.settled(page);
    const due = () => page.evaluate(timersDue).catch((): number[] => []);
    // Later timers are not waited for, or a page with a clock would never rest.
    const last = Math.max(0, ...(await due()));
    if (last === 0) return;
    await untilOrAfter(4_000, async () =>
      (await due()).every((time) => time > last),
    );
    await waits.settled(page);
  },

  /** Call it before the action whose response `expectResponse` waits for. */
  forgetResponses(page: Page): void {
    trafficOf(page).answered.length = 0;
  },

  async expectResponse(page: Page, address: RegExp): Promise<void> {
    await expect
      .poll(() => trafficOf(page).answered.some((url) => address.test(url)), {
        message: `Expected a successful response from ${address}`,
      })
      .toBe(true);
  },
};
