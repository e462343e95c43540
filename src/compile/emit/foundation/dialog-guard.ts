// An alert, confirm or prompt that nobody listens for fails the test. Playwright alone would dismiss it in silence.
import type { BrowserContext, Dialog, Page } from "@playwright/test";
import { waits } from "./waits.js";

/** How long after the last action a page that is still at work is given to open one. */
const LATE_MS = 3_000;

/** The methods of a page, a locator, the keyboard and the mouse that may set one off. A handle is taken to act on. */
const ACTIONS =
  /^(?:goto|reload|goBack|goForward|(?:dbl)?click|tap|hover|focus|blur|fill|clear|type|press\w*|(?:un)?check|setChecked|selectOption|setInputFiles|drag\w+|up|evaluateHandle)$/;

/** Runs in the page. To wait for every timer would be to wait for each toast to fade, so only these are noted. */
const NOTE_TIMERS = `{
  const set = window.setTimeout.bind(window);
  window.setTimeout = (handler, delay, ...rest) => {
    if (delay <= ${LATE_MS} && /\\b(alert|confirm|prompt)\\(/.test(handler))
      window.dialogDue = Math.max(window.dialogDue ?? 0, Date.now() + Number(delay) + 100);
    return set(handler, delay, ...rest);
  };
}`;

interface Watch {
  lastAction?: { time: number; stack?: string };
  found?: Error;
  hasStoppedStep?: boolean;
}

const watches = new WeakMap<BrowserContext, Watch>();
const followed = new WeakSet<object>();
/** That of the test which is running. */
let current: Watch = {};

/** Playwright's emitters have this, though its types leave it out. */
function listeners(emitter: Page | BrowserContext | null): number {
  type Counting = { listenerCount(event: string): number } | null;
  return (emitter as unknown as Counting)?.listenerCount("dialog") ?? 0;
}

/** The error has the stack of the last action, so that it is reported at the step that opened the dialog. */
function errorFor(dialog: Dialog, { lastAction }: Watch): Error {
  const kind = dialog.type() === "confirm" ? "confirmation" : dialog.type();
  const text = dialog.message().replace(/\s+/g, " ").trim();
  const error = new Error(
    [
      "Expected no dialog from the browser",
      `The page showed the ${kind} "${text}"`,
      `If it is meant to, add the step "Accept the ${kind}" after the one that opens it`,
    ].join("\n"),
  );
  const frames = lastAction?.stack?.replace(/^.*/, "") ?? "";
  error.stack = `Error: ${error.message}${frames}`;
  return error;
}

/** Notes where an action is called from, or stops the test if a dialog has come since the one before. */
function beforeAction(): void {
  if (current.found && !current.hasStoppedStep) {
    current.hasStoppedStep = true;
    throw current.found;
  }
  current.lastAction = { time: Date.now() };
  Error.captureStackTrace(current.lastAction, beforeAction);
}

/** Playwright has no event for an action. Unlike a wrapper, a getter leaves the caller's line in its traces. */
function followActions(sample: object): void {
  const methods = Object.getPrototypeOf(sample) as Record<string, unknown>;
  if (followed.has(methods)) return;
  followed.add(methods);
  for (const name of Object.getOwnPropertyNames(methods)) {
    if (!ACTIONS.test(name)) continue;
    const method = methods[name];
    Object.defineProperty(methods, name, {
      configurable: true,
      get() {
        beforeAction();
        return method;
      },
      set(value: unknown) {
        const own = { value, configurable: true, writable: true };
        Object.defineProperty(this, name, own);
      },
    });
  }
}

async function mayOpenOne(tab: Page): Promise<unknown> {
  const isDue = () => tab.evaluate("window.dialogDue > Date.now()");
  return (await waits.whyBusy(tab)) || isDue().catch(() => false);
}

export const dialogGuard = {
  /** Watches every tab of the page's context. A dialog for which anyone else listens is theirs to answer. */
  async watch(page: Page, sameTest?: BrowserContext): Promise<void> {
    const context = page.context();
    if (watches.has(context)) return;
    const watch: Watch = (current = (sameTest && watches.get(sameTest)) ?? {});
    watches.set(context, watch);
    const actors = [page, page.locator("html"), page.keyboard, page.mouse];
    actors.forEach(followActions);
    context.prependListener("dialog", async (dialog) => {
      if (listeners(context) + listeners(dialog.page()) > 1) return;
      const isLeaving = dialog.type() === "beforeunload";
      if (!isLeaving) watch.found ??= errorFor(dialog, watch);
      // Its tab may have closed already.
      await (isLeaving ? dialog.accept() : dialog.dismiss()).catch(() => {});
    });
    context.once("close", () => (watch.hasStoppedStep = true));
    await context.addInitScript(NOTE_TIMERS);
  },

  /** After the last step: lets the work of the last action end, in every tab. */
  async waitForLateOne(page: Page): Promise<void> {
    const watch = watches.get(page.context());
    const giveUp = (watch?.lastAction?.time ?? 0) + LATE_MS;
    // One piece of work often starts the next, so it takes two quiet looks.
    for (let quiet = 0; quiet < 2 && !watch?.found && Date.now() < giveUp;) {
      const tabs = page.context().pages();
      const signs = await Promise.all(tabs.map(mayOpenOne));
      quiet = signs.some(Boolean) ? 0 : quiet + 1;
      if (quiet === 0) await new Promise((done) => setTimeout(done, 40));
    }
  },

  /** The error for the first dialog that nobody expected since the last call, if one came. */
  take(page: Page): Error | undefined {
    const watch = watches.get(page.context()) ?? {};
    const { found } = watch;
    [watch.found, watch.hasStoppedStep] = [undefined, false];
    return found;
  },

  expectNone(page: Page): void {
    const found = dialogGuard.take(page);
    if (found) throw found;
  },
};
