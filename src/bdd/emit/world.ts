// What the steps of a scenario share, and the hooks that open and close its page. This file is yours to edit.
import { readFile } from "node:fs/promises";
import {
  After,
  AfterAll,
  BeforeStep,
  type DataTable,
  type IWorld,
  setDefaultTimeout,
  Status,
  world as currentWorld,
} from "@cucumber/cucumber";
import { type Browser, chromium, type Page, selectors } from "@playwright/test";
import { type Actor, actorNamed } from "./foundation/auth.js";
import { findBrowser } from "./foundation/browser.js";
import { newRunId, setting } from "./foundation/data.js";
import { downloads } from "./foundation/downloads.js";
import { maskedScreenshot } from "./foundation/evidence.js";
import { stepText, tagValue } from "./foundation/step-text.js";
import { waits } from "./foundation/waits.js";

export interface World extends IWorld {
  /** The current tab. If a `Before` hook of yours has set it, that one is used. */
  page: Page;
  /** New for each scenario, to keep its data apart from other runs'. */
  runId: string;
  /** Named by a tag such as `@actor-admin`; its fields come from `ARTK_ACTOR_ADMIN_…`. */
  actor: Actor;
  /** A step's text with its `{{runId}}` and `{{actor.…}}` filled in. */
  text(text: string): string;
}

/** The world of the scenario that is running. */
export const world = currentWorld as World;

const listeners: { steps: string[]; listen: () => void }[] = [];
const fields = new Map<string, (value: string) => Promise<void>>();
let browser: Promise<Browser> | undefined;
let ownPage: Page | undefined;

setDefaultTimeout(60_000);
selectors.setTestIdAttribute("data-testid");
downloads.attach = async (fileName, path) => {
  const mediaType = "application/octet-stream";
  await world.attach(await readFile(path), { mediaType, fileName });
};

/** A dialog, a tab or a download is lost unless we listen before the step that sets it off. */
export function listenBefore(steps: string[], listen: () => void): void {
  listeners.push({ steps, listen });
}

/** Says how `fillForm` fills the field of this name. */
export function formField(
  name: string,
  fill: (value: string) => Promise<void>,
): void {
  fields.set(name, fill);
}

/** Two columns hold a field a row; otherwise a row of names stands over a row of values. */
export async function fillForm(table: DataTable): Promise<void> {
  const rows = (table.raw()[0]?.length === 2 ? table : table.transpose()).raw();
  if (/^field,value$/i.test(String(rows[0]))) rows.shift();
  for (const [name = "", value = "", ...more] of rows) {
    const fill = fields.get(name);
    if (!fill) throw new Error(`No formField() says how to fill "${name}"`);
    if (more.length > 0) throw new Error(`"${name}" has several values`);
    await fill(world.text(value));
  }
}

async function openPage(): Promise<Page> {
  browser ??= chromium.launch({
    executablePath: findBrowser(),
    headless: !setting("HEADED"),
  });
  const baseURL = setting("ARTK_BASE_URL");
  const context = await (await browser).newContext({ baseURL });
  context.setDefaultTimeout(5_000);
  context.setDefaultNavigationTimeout(30_000);
  return context.newPage();
}

async function begin(tags: string[]): Promise<void> {
  world.page ??= ownPage = await openPage();
  world.runId = newRunId();
  world.actor = actorNamed(tagValue(tags, "@actor-") ?? "user");
  world.text = (text) => stepText(text, world.runId, world.actor);
  // tsx wraps functions in a helper, which those that run in the page then miss.
  const context = world.page.context();
  await context.addInitScript("globalThis.__name ??= (value) => value");
  await waits.watch(context);
}

BeforeStep(async ({ pickle, pickleStep }) => {
  const at = pickle.steps.findIndex(({ id }) => id === pickleStep.id);
  if (at === 0) await begin(pickle.tags.map(({ name }) => name));
  const comes = (text: string, next: number) =>
    pickle.steps[at + next]?.text === text;
  for (const { steps, listen } of listeners) {
    if (steps.every(comes)) listen();
  }
});

After(async ({ result }) => {
  if (result?.status === Status.FAILED && ownPage) {
    const picture = await maskedScreenshot(world.page).catch(() => undefined);
    if (picture) await world.attach(picture, "image/png");
  }
  await ownPage?.context().close();
  ownPage = undefined;
});

AfterAll(async () => {
  await browser?.then((opened) => opened.close()).catch(() => {});
});
