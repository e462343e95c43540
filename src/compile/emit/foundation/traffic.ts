// The requests that a page has open, and those that were answered.
import type { BrowserContext, Page, Request } from "@playwright/test";

/** A request that is open for longer is a stream, not a page that is loading. */
export const STREAM_MS = 8_000;
/** An answer whose body nobody reads is not always reported as ended. */
const BODY_MS = 1_000;

interface Traffic {
  /** When each began. */
  open: Map<Request, number>;
  answered: string[];
  /** The last of the app's own that got no answer. */
  lost?: { address: string; at: number };
  streams: Set<string>;
  /** The last `Authorization` header that it sent to each origin. */
  authorizations: Map<string, string>;
}

const traffic = new WeakMap<Page, Traffic>();
const watched = new WeakSet<BrowserContext>();
/** How often each address has been a stream. From the second time, no test of this worker waits for it. */
const timesStreamed = new Map<string, number>();

export function trafficOf(page: Page): Traffic {
  const known = traffic.get(page);
  if (known) return known;
  const seen: Traffic = {
    open: new Map(),
    answered: [],
    streams: new Set(),
    authorizations: new Map(),
  };
  traffic.set(page, seen);
  const loads = ["document", "script", "fetch", "xhr"];
  page.on("request", (request) => {
    if (loads.includes(request.resourceType())) {
      seen.open.set(request, Date.now());
    }
    const { authorization } = request.headers();
    if (authorization)
      seen.authorizations.set(new URL(request.url()).origin, authorization);
  });
  page.on("response", (reply) => {
    const request = reply.request();
    if (reply.ok()) seen.answered.push(reply.url());
    if (request.resourceType() === "fetch") {
      setTimeout(() => seen.open.delete(request), BODY_MS).unref();
    }
  });
  page.on("requestfinished", (request) => seen.open.delete(request));
  page.on("requestfailed", (request) => {
    const { origin, pathname } = new URL(request.url());
    const isCalledOff = /abort|cancel/i.test(
      request.failure()?.errorText ?? "",
    );
    if (
      seen.open.delete(request) &&
      !isCalledOff &&
      page.url().startsWith(origin)
    ) {
      seen.lost = { address: pathname, at: Date.now() };
    }
  });
  // A request that a navigation cuts off is not always reported as ended.
  page.on("domcontentloaded", () => {
    for (const [request, started] of seen.open) {
      if (Date.now() - started > 1_000) seen.open.delete(request);
    }
  });
  return seen;
}

export function watchTraffic(context: BrowserContext): void {
  if (watched.has(context)) return;
  watched.add(context);
  context.pages().forEach(trafficOf);
  context.on("page", trafficOf);
}

/** The address of a request that the page is waiting for, or "". */
export function openRequest(page: Page): string {
  const { open, streams } = trafficOf(page);
  for (const [request, started] of open) {
    const [address = ""] = request.url().split("?");
    const times = timesStreamed.get(address) ?? 0;
    if (streams.has(address) || times > 1) continue;
    if (Date.now() - started <= STREAM_MS) return address;
    streams.add(address);
    timesStreamed.set(address, times + 1);
  }
  return "";
}

/** The path of a request that has failed since then, or "". */
export function lostRequest(page: Page, since: number): string {
  const { lost } = trafficOf(page);
  return lost && lost.at >= since ? lost.address : "";
}
