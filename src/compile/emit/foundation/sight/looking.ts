// Puts the parts that run in the page there, and asks them.
import type { BrowserContext, Frame, Locator, Page } from "@playwright/test";
import { LOOK_ALIKES } from "../look-alikes.js";
import { watchTraffic } from "../traffic.js";
import { type Elements, elements } from "./elements.js";
import { history } from "./history.js";
import { notices } from "./notices.js";
import { type Outwaited, outwaited } from "./outwaited.js";
import { places } from "./places.js";
import { states } from "./state.js";
import { texts } from "./text.js";
import { views } from "./view.js";
import { type Look, type Wanted, type Words, words } from "./words.js";

export type Scope = Page | Locator;

type Equipped = Record<
  symbol,
  { words: Words; elements: Elements; toasts: Outwaited }
>;

const EQUIP = `window[Symbol.for("artk.sight")] ??= (() => {
  const text = (${texts})(${JSON.stringify(LOOK_ALIKES)});
  const view = (${views})(text);
  const notice = (${notices})(text);
  const past = (${history})(text, notice);
  const state = (${states})(text, past);
  const toasts = (${outwaited})(text, view, notice, past);
  return {
    toasts,
    words: (${words})(text, view, (${places})(text), notice, past, state, toasts),
    elements: (${elements})(text, view, notice, past, state),
  };
})(); undefined`;

const watched = new WeakSet<BrowserContext>();

export const isPage = (scope: Scope): scope is Page => "goto" in scope;
export const pageOf = (scope: Scope) => (isPage(scope) ? scope : scope.page());

/** The sooner this is called, the more is known of what an action changed. */
export async function watch(context: BrowserContext): Promise<void> {
  if (watched.has(context)) return;
  watched.add(context);
  watchTraffic(context);
  await context.addInitScript(EQUIP);
  const frames = context.pages().flatMap((page) => page.frames());
  const equip = (frame: Frame) => frame.evaluate(EQUIP).catch(() => {});
  await Promise.all(frames.filter((frame) => frame.url()).map(equip));
}

/** The frames that are drawn, in the page and in each other. One that has not loaded shows nothing. */
async function framesIn(outer: Frame): Promise<Frame[]> {
  const drawn = async (frame: Frame) => {
    const element = frame.url() ? await frame.frameElement() : null;
    if (!(await element?.isVisible())) return [];
    return [frame, ...(await framesIn(frame))];
  };
  const each = outer.childFrames().map((one) => drawn(one).catch(() => []));
  return (await Promise.all(each)).flat();
}

/** A navigation can take a document away in the middle of a look. */
const unreadable = (): Look<never> => ({
  found: [],
  places: [],
  hidden: 0,
  troubles: {},
  notices: [],
  actedAt: 0,
  removedAt: 0,
});

/** A frame may well be blank, or ask for a password. */
const ofContent = (troubles: Look["troubles"]) =>
  Object.fromEntries(
    Object.entries(troubles).filter(([kind]) => /crash|error/.test(kind)),
  );

/** The first is that of the page itself. */
function merged<Thing>([first, ...inner]: Look<Thing>[]): Look<Thing> {
  const add = (all: Look<Thing>, more: Look<Thing>) => ({
    ...all,
    found: [...all.found, ...more.found],
    places: [...all.places, ...more.places],
    flashed: all.flashed ?? more.flashed,
    troubles: { ...ofContent(more.troubles), ...all.troubles },
    hidden: all.hidden + more.hidden,
    notices: [...all.notices, ...more.notices],
  });
  return first?.actedAt ? inner.reduce(add, first) : unreadable();
}

export async function lookForWords(
  scope: Scope,
  sought: string | null,
  wanted: Wanted,
  remembers = false,
): Promise<Look> {
  await watch(pageOf(scope).context());
  const main = pageOf(scope).mainFrame();
  const roots = isPage(scope)
    ? [main, ...(await framesIn(main))].map((frame) =>
        frame.locator(":root > body"),
      )
    : [scope];
  const ask = (root: Locator) =>
    root.evaluateAll(
      (all, question) =>
        (window as unknown as Equipped)[Symbol.for("artk.sight")]!.words.look(
          all,
          ...question,
        ),
      [sought, wanted, remembers] as [string | null, Wanted, boolean],
    );
  return merged(
    await Promise.all(roots.map((root) => ask(root).catch(unreadable))),
  );
}

/** `everywhere` tries the locator in the page's frames too. */
export async function lookForElements(locator: Locator, everywhere = false) {
  const page = locator.page();
  await watch(page.context());
  const frames = page.locator("iframe").filter({ visible: true });
  const count =
    everywhere && page.frames().length > 1 ? await frames.count() : 0;
  const inner = Array.from({ length: count }, (_, at) =>
    frames.nth(at).contentFrame().locator(locator),
  );
  const ask = (one: Locator) =>
    one.evaluateAll((all) =>
      (window as unknown as Equipped)[Symbol.for("artk.sight")]!.elements.look(
        all,
      ),
    );
  const each = [locator, ...inner].map((one) => ask(one).catch(unreadable));
  return merged(await Promise.all(each));
}

export async function keepToasts(page: Page): Promise<void> {
  const keep = () =>
    (window as unknown as Equipped)[Symbol.for("artk.sight")]?.toasts.keep();
  await page.evaluate(keep).catch(() => {});
}

export async function optionsOf(control: Locator): Promise<string[]> {
  await watch(control.page().context());
  return control.evaluate((element) =>
    (window as unknown as Equipped)[
      Symbol.for("artk.sight")
    ]!.elements.optionsOf(element),
  );
}
