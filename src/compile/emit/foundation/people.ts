// Several people in one test, each in a browser of their own.
import type { BrowserContext, Page } from "@playwright/test";
import { appRoot } from "./base-url.js";
import { dialogGuard } from "./dialog-guard.js";
import { waits } from "./waits.js";

type Preparation = (context: BrowserContext) => Promise<void>;

interface Cast {
  first: BrowserContext;
  current?: Page;
  pages: Map<string, Page>;
  preparations: Preparation[];
}

export interface Turn {
  /** Who is logged in on the page that is left. */
  from?: string;
  to: string;
  /** In a new browser, even if they have one. */
  anew?: boolean;
  /** The new browser opens the address that the other one shows. */
  sameAddress?: boolean;
  storageState?: string;
}

const casts = new WeakMap<BrowserContext, Cast>();

function castOf(page: Page): Cast {
  const first = page.context();
  const cast = casts.get(first) ?? {
    first,
    pages: new Map(),
    preparations: [],
  };
  casts.set(first, cast);
  return cast;
}

async function newBrowser(page: Page, turn: Turn): Promise<Page> {
  const cast = castOf(page);
  const context = await cast.first.browser()!.newContext({
    baseURL: appRoot(),
    storageState: turn.storageState ?? { cookies: [], origins: [] },
  });
  casts.set(context, cast);
  cast.first.once("close", () => void context.close().catch(() => {}));
  // tsx wraps functions in a helper, which those that run in the page then miss.
  await context.addInitScript("globalThis.__name ??= (value) => value");
  await waits.watch(context);
  for (const prepare of cast.preparations) await prepare(context);
  const own = await context.newPage();
  await dialogGuard.watch(own, cast.first);
  if (turn.sameAddress) await own.goto(page.url());
  else if (turn.storageState) await own.goto("./");
  return own;
}

export const people = {
  /** Leaves one person's page as it is, and returns another's. */
  async handOver(page: Page, turn: Turn): Promise<Page> {
    const cast = castOf(page);
    if (turn.from) cast.pages.set(turn.from, page);
    const known = turn.anew ? undefined : cast.pages.get(turn.to);
    cast.current = known ?? (await newBrowser(page, turn));
    return cast.current;
  },

  /** The page of whoever's turn came last. */
  current: (page: Page): Page => castOf(page).current ?? page,

  /** The page that this person was last on, if they have handed over. */
  pageOf: (page: Page, name: string) => castOf(page).pages.get(name),

  /** Prepares the test's first browser now, and each later one as it opens. */
  async inEveryBrowser(page: Page, prepare: Preparation): Promise<void> {
    castOf(page).preparations.push(prepare);
    await prepare(page.context());
  },
};
