// When a check has held: not for an instant, but once the action has done its work.
import { expect, type Page } from "@playwright/test";
import { untilOrAfter } from "../polling.js";
import { lostRequest, openRequest } from "../traffic.js";
import { waits } from "../waits.js";
import { keepToasts } from "./looking.js";
import type { Trouble } from "./state.js";
import { quoted } from "./wording.js";
import type { Found, Look } from "./words.js";

export interface Timing {
  timeout?: number;
  /** A time limit that counts from the last action. */
  within?: number;
}

export interface Absence extends Timing {
  /** It may show for a while, as long as it goes. */
  goes?: boolean;
  /** Its place may have gone with it. */
  orPlace?: boolean;
  /** What is as it should be on this page, though it would cast doubt on another. */
  despite?: (Exclude<Trouble, "crash"> | "busy")[];
}

/** Only a page can tell whether these are as they should be. */
export const LENIENT: Absence = { despite: ["script", "signIn"] };

export interface Check<Thing extends Found> {
  page: Page;
  /** It goes on from "Expected". */
  expectation: string;
  look(): Promise<Look<Thing>>;
}

/** What the page showed instead, or "" if the check holds. */
export type Judge<Thing> = (look: Look<Thing>) => string;

/** How long a page may take to draw what a request brought. */
const DRAWING_MS = 500;
const SHORT_TIMERS_MS = 1_200;

const fail = (expectation: string, shown: string) =>
  new Error(`Expected ${expectation}\nThe page showed ${shown}`);

const INTERVALS = [25, 50, 100];

/** `ask` says what the page shows instead, until that is "". It is asked once however short the time. */
export async function insist(
  expected: string | (() => string),
  ask: () => Promise<string>,
  patience: () => number | undefined = () => undefined,
): Promise<void> {
  let shown = await ask();
  const timeout = patience();
  const expectation = () =>
    typeof expected === "string" ? expected : expected();
  if (shown && (timeout ?? Infinity) > 1) {
    const again = async () => (shown = await ask());
    try {
      await expect.poll(again, { intervals: INTERVALS, timeout }).toBe("");
    } catch {
      throw fail(expectation(), shown || "it too late");
    }
  }
  if (shown) throw fail(expectation(), shown);
}

async function until<Thing extends Found>(
  check: Check<Thing>,
  judge: Judge<Thing>,
  { timeout, within }: Timing,
): Promise<Look<Thing>> {
  let look!: Look<Thing>;
  const ask = async () => judge((look = await check.look()));
  const left = () =>
    within ? (look.actedAt || Date.now()) + within - Date.now() : timeout;
  await insist(check.expectation, ask, left);
  return look;
}

/** Runs in the page. */
const hasShortTimers = () =>
  document.readyState === "loading" ||
  Boolean((window as { pendingTimers?: Set<number> }).pendingTimers?.size);

/** Waits for the page's requests, and with `timers` for what it is about to do. Returns whether it had to. */
export async function finishWork(
  page: Page,
  timers: boolean,
): Promise<boolean> {
  const began = Date.now();
  let [wasBusy, hasWaited] = [false, false];
  const isDone = async () => {
    const isPatient = timers && Date.now() - began < SHORT_TIMERS_MS;
    const isDue =
      isPatient && (await page.evaluate(hasShortTimers).catch(() => true));
    // One piece of work often starts the next, so the look after it does not count.
    const [before, now] = [wasBusy, isDue || openRequest(page) !== ""];
    [wasBusy, hasWaited] = [now, hasWaited || now];
    return !(before || now) || page.isClosed();
  };
  await untilOrAfter(10_000, isDone);
  return hasWaited;
}

const isLate = (at: number, { actedAt }: Look<Found>, { within }: Timing) =>
  within !== undefined && at > actedAt + within;

/** For what must be there. `judge` sees only what fits, and came in time. */
export async function expectPresent<Thing extends Found>(
  check: Check<Thing>,
  judge: Judge<Thing>,
  timing: Timing,
): Promise<void> {
  const inTime: Judge<Thing> = (look) => {
    const fit = look.found.filter((one) => one.fits);
    const late = fit.every((one) => isLate(one.appearedAt, look, timing));
    return judge(look) || (fit.length > 0 && late ? "it too late" : "");
  };
  const first = await until(check, inTime, timing);
  const witnesses = first.found.filter((one) => one.fits);
  if (witnesses.some((one) => one.passes === "progress" && one.since)) return;
  // What the action has not changed, it may be about to.
  const isOld = witnesses.every((one) => one.since !== "action");
  if (!(await finishWork(check.page, isOld))) return;
  // A notice may go by itself, but not make way for another.
  const hasFaded: Judge<Thing> = (look) =>
    witnesses.some((one) => one.passes && one.since === "action") &&
    look.actedAt > 0 &&
    !look.troubles.request &&
    look.notices.every((said) => first.notices.includes(said))
      ? ""
      : judge(look);
  await until(check, hasFaded, { timeout: timing.timeout });
}

/** For what must not be there. */
export async function expectAbsent<Thing extends Found>(
  check: Check<Thing>,
  isIt: (thing: Thing) => boolean,
  options: Absence,
): Promise<void> {
  const despite: string[] = options.despite ?? [];
  const mayShow = options.goes || options.within !== undefined;
  // What has come since the action must not get away by going again.
  let [cameAt, came] = [Infinity, ""];
  const judge: Judge<Thing> = (look) => {
    const there = look.found.filter(isIt);
    const fresh = there.find(
      (one) => !one.wasShown && one.passes !== "progress",
    );
    // A page that is loading may show anything meanwhile.
    const isAtRest = openRequest(check.page) === "";
    cameAt = fresh && isAtRest ? Math.min(cameAt, Date.now()) : Infinity;
    came ||=
      look.flashed ?? (Date.now() - cameAt > DRAWING_MS ? fresh!.line : "");
    if (came && !mayShow) return quoted(came);
    if (there[0]) return there[0].line ? quoted(there[0].line) : "it";
    if (!look.actedAt) return "nothing that could be read";
    const isLost = look.places.length === 0 && !options.orPlace;
    const lost = lostRequest(check.page, look.actedAt);
    const troubles = Object.entries({
      ...(lost && { request: `an error: no answer from ${lost}` }),
      ...look.troubles,
    });
    const [, trouble] =
      troubles.find(([kind]) => !despite.includes(kind)) ?? [];
    return trouble ?? (isLost ? "no such place" : "");
  };
  if (options.within !== undefined) {
    const first = await check.look();
    const wentLate = !judge(first) && isLate(first.removedAt, first, options);
    if (wentLate) throw fail(check.expectation, "it for too long");
    await until(check, judge, options);
  }
  await finishWork(check.page, despite.includes("busy"));
  if (!despite.includes("busy")) {
    let isResting = false;
    const watchful = async () => {
      if (!isResting) judge(await check.look());
      if (!isResting && !openRequest(check.page)) await keepToasts(check.page);
      return isResting;
    };
    await Promise.all([
      waits.atRest(check.page).finally(() => (isResting = true)),
      untilOrAfter(40_000, watchful),
    ]);
  }
  await until(check, judge, { timeout: options.timeout });
}
