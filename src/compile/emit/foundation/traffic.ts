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
}

const traffic = new WeakMap<Page, Traffic>();
const watched = new WeakSet<BrowserContext>();
/** For all tests of a worker, so that only the first waits for one. */
const streams = new Set<string>();

export function trafficOf(page: Page): Traffic {
  const known = traffic.get(page);
  if (known) return known;
  const seen: Traffic = { open: new Map(), answered: [] };
  traffic.set(page, seen);
  const loads = ["document", "script", "fetch", "xhr"];
  page.on("request", (request) => {
    if (loads.includes(request.resourceType())) {
      seen.open.set(request, Date.now());
    }
  });
  page.on("response", (reply) => {
    const request = reply.request();
    if (reply.ok()) seen.answered.push(reply.url());
    if (request.resourceType() === "fetch") {
      setTimeout(() => seen.open.delete(request), BODY_MS).unref();
    }
  });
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

export function watchTraffic(context: BrowserContext): void {
  if (watched.has(context)) return;
  watched.add(context);
  context.pages().forEach(trafficOf);
  context.on("page", trafficOf);
}

/** The address of a request that the page is waiting for, or "". */
export function openRequest(page: Page): string {
  for (const [request, started] of trafficOf(page).open) {
    const [address = ""] = request.url().split("?");
    const route = `${request.method()} ${address}`;
    if (Date.now() - started > STREAM_MS) streams.add(route);
    if (!streams.has(route)) return address;
  }
  return "";
}
