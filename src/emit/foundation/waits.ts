// Waiting for a page to finish what it is doing, in place of sleeping.
import {
  type BrowserContext,
  expect,
  type Page,
  type Request,
} from "@playwright/test";

/** A request that is open for longer is a stream, not a page that is loading. */
const STREAM_MS = 8_000;
const SETTLE_MS = 15_000;

interface Traffic {
  open: Map<Request, number>;
  streams: Set<string>;
  answered: string[];
}

const watched = new WeakSet<BrowserContext>();
const traffic = new WeakMap<Page, Traffic>();

function trafficOf(page: Page): Traffic {
  const known = traffic.get(page);
  if (known) return known;
  const seen: Traffic = { open: new Map(), streams: new Set(), answered: [] };
  traffic.set(page, seen);
  const loads = ["document", "script", "fetch", "xhr"];
  page.on("request", (request) => {
    if (loads.includes(request.resourceType())) {
      seen.open.set(request, Date.now());
    }
  });
  page.on("response", (reply) => reply.ok() && seen.answered.push(reply.url()));
  page.on("requestfinished", (request) => seen.open.delete(request));
  page.on("requestfailed", (request) => seen.open.delete(request));
  // A request that a navigation cuts off is not always reported as ended.
  page.on("domcontentloaded", () => {
    for (const [request, started] of seen.open) {
      if (Date.now() - started > 1_000) seen.open.delete(request);
    }
  });
  return seen;
}

type Watched = Window & { pendingTimers?: Set<number | undefined> };

/** Runs in the page. Notes the short timers by which it renders late, after loading or after input. */
function watchTimers(): void {
  const pending = ((window as Watched).pendingTimers = new Set());
  let longest = 3_000;
  let since = Infinity;
  addEventListener("load", () => (since = Math.min(since, performance.now())));
  for (const input of ["pointerdown", "keydown", "input"]) {
    const note = () => ([longest, since] = [1_000, performance.now()]);
    addEventListener(input, note, true);
  }
  const set = window.setTimeout.bind(window);
  const clear = window.clearTimeout.bind(window);
  Object.assign(window, {
    setTimeout(handler: TimerHandler, delay = 0, ...args: unknown[]) {
      const id = set(handler, delay, ...args);
      if (delay > 20 && delay <= longest && performance.now() - since < 300) {
        pending.add(id);
        set(() => pending.delete(id), delay);
      }
      return id;
    },
    clearTimeout(id?: number) {
      pending.delete(id);
      clear(id);
    },
  });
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
  const waiting =
    /^\s*(loading|please wait)([\w ]{0,30}(\.\.\.|\u2026))?\s*$/im;
  return Array.from(document.querySelectorAll(signs)).some(shown) ||
    waiting.test(document.body?.innerText ?? "")
    ? "it shows that it is busy"
    : "";
}

export const waits = {
  /** Follows a context's requests and timers from its start, so that `settled` knows of them. */
  async watch(context: BrowserContext): Promise<void> {
    if (watched.has(context)) return;
    watched.add(context);
    context.pages().forEach(trafficOf);
    context.on("page", trafficOf);
    await context.addInitScript(watchTimers);
  },

  /** Why the page is not ready, or "" if it is. */
  async whyBusy(page: Page): Promise<string> {
    const { open, streams } = trafficOf(page);
    for (const [request, started] of open) {
      const [address = ""] = request.url().split("?");
      if (Date.now() - started > STREAM_MS) streams.add(address);
      if (!streams.has(address)) return `it is waiting for ${address}`;
    }
    return page.evaluate(signOfWork).catch(() => "it is navigating");
  },

  /** Waits until the page has loaded, has no request open and shows no sign of being busy. */
  async settled(page: Page, options: { timeout?: number } = {}): Promise<void> {
    // Twice in a row, since one piece of work often starts the next.
    let before = "it was just seen";
    const twice = async () => {
      const [earlier, now] = [before, await waits.whyBusy(page)];
      before = now;
      return now || earlier;
    };
    await expect
      .poll(twice, {
        message: "Expected the page to finish loading",
        intervals: [40],
        timeout: options.timeout ?? SETTLE_MS,
      })
      .toBe("");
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
