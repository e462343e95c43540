// A control for the length of one action: how to look at it, wait for it, and say that it did nothing.
import { setTimeout as pause } from "node:timers/promises";
import {
  type ElementHandle,
  expect,
  type JSHandle,
  type Locator,
  type Page,
  type Request,
} from "@playwright/test";
import { type Dom, dom, type Shown } from "./dom.js";

/** A page that has been still for so long is taken to have answered. */
const QUIET_MS = 200;
/** Enough where the page answers at once, or by a timer or a request, which are waited for. */
export const BRIEF_MS = 50;
const LONGEST_MS = 5_000;

export interface Options {
  timeout?: number;
  /** Only while the way to work a control is being found: what the Journey does next. */
  trial?: {
    /** The next step takes the focus away. */
    leaves?: boolean;
    /** The name of what the next step uses, which may be in a popup. It is empty for a key. */
    next?: string;
  };
}

/** The options that Playwright's own calls take. */
export function timingOf({ timeout }: Options): { timeout?: number } {
  return timeout === undefined ? {} : { timeout };
}

export function noEffect(expected: string, showed: string): Error {
  return new Error(`Expected ${expected}\nThe page showed ${showed}`);
}

/** The control is not of the kind that this way works, which is no fault of the app's. */
export function unfit(reason: string): Error {
  return new Error(`The control is worked in another way: ${reason}`);
}

/** Letters and digits alone, since a field may add or drop the rest. */
export function bare(text: string): string {
  return text
    .normalize("NFKD")
    .replace(/[^\p{L}\p{N}]/gu, "")
    .toLowerCase();
}

/** The control itself may be transparent or a speck, as long as what is drawn for it can be seen. */
export async function expectSeen(control: Locator, options: Options) {
  const isSeen = (it: Dom) =>
    (it.standIn() ?? it.element).checkVisibility({
      visibilityProperty: true,
    }) && it.boxes().some(it.isSeen);
  const look = async () => (await control.evaluateHandle(dom)).evaluate(isSeen);
  const { message } = noEffect(
    "to see the control",
    "it only where no one can see it",
  );
  await expect.poll(look, { message, ...timingOf(options) }).toBe(true);
}

/** It holds the element itself, since an open popup often hides the rest of the page from a locator. */
export class Held {
  readonly control: Locator;
  readonly page: Page;
  readonly options: Options;
  readonly timing: { timeout?: number };
  dom: JSHandle<Dom>;
  /** What the page has asked its server since `mark`. */
  requests: Request[] = [];
  private readonly open = new Set<Request>();
  private before = { url: "", lines: [] as string[] };

  constructor(control: Locator, tools: JSHandle<Dom>, options: Options) {
    this.control = control;
    this.page = control.page();
    this.options = options;
    this.timing = timingOf(options);
    this.dom = tools;
  }

  readonly onRequest = (request: Request) => {
    if (!["document", "fetch", "xhr"].includes(request.resourceType())) return;
    this.requests.push(request);
    this.open.add(request);
  };

  readonly onAnswer = (request: Request) => void this.open.delete(request);

  /** What follows counts as the page's reaction. */
  async mark(): Promise<void> {
    const lines = await this.dom.evaluate((it) => it.pageLines());
    this.before = { url: this.page.url(), lines };
    this.requests = [];
  }

  async newLines(): Promise<string[]> {
    const old = new Map<string, number>();
    const count = (line: string, more: number) =>
      old.set(line, (old.get(line) ?? 0) + more).get(line)!;
    this.before.lines.forEach((line) => count(line, 1));
    const now = await this.dom.evaluate((it) => it.pageLines());
    return now.filter((line) => count(line, -1) < 0);
  }

  /** Whether the words have turned up elsewhere on the page, as a new tag does. */
  async hasShown(words: string): Promise<boolean> {
    const holds = (line: string) => bare(line).includes(bare(words));
    return bare(words) !== "" && (await this.newLines()).some(holds);
  }

  async hasReacted(): Promise<boolean> {
    const hasLeft = this.page.url() !== this.before.url;
    if (hasLeft || this.requests.length > 0) return true;
    return (await this.newLines()).length > 0;
  }

  /** One that was only drawn anew is taken hold of again. */
  async isGone(): Promise<boolean> {
    const isThere = (it: Dom) => it.element.isConnected;
    if (await this.dom.evaluate(isThere)) return false;
    if ((await this.control.count()) !== 1) return true;
    this.dom = await this.control.evaluateHandle(dom, undefined, this.timing);
    return false;
  }

  shown(): Promise<Shown> {
    return this.dom.evaluate((it) => it.shown());
  }

  async element(): Promise<ElementHandle<HTMLElement>> {
    return this.dom.evaluateHandle((it) => it.element as HTMLElement);
  }

  /** Whether the condition comes to hold within the time limit. */
  async eventually(holds: () => Promise<boolean>): Promise<boolean> {
    let fault: unknown;
    const look = () =>
      holds().catch((error) => {
        fault = error;
        return true;
      });
    const polling = { intervals: [20, 20, 50], ...this.timing };
    const outcome = await Promise.allSettled([
      expect.poll(look, polling).toBe(true),
    ]);
    if (fault) throw fault;
    return outcome[0].status === "fulfilled";
  }

  /** Whether the condition comes to hold before the page is at rest. */
  async soon(
    holds: () => Promise<boolean> = async () => false,
    quietMs = QUIET_MS,
  ) {
    const giveUp = Date.now() + (this.timing.timeout ?? LONGEST_MS);
    for (let busyAt = Date.now(); !(await holds()); await pause(20)) {
      const isChanging = await this.dom.evaluate((it) => it.isChanging());
      if (isChanging || this.open.size > 0) busyAt = Date.now();
      if (Date.now() > Math.min(busyAt + quietMs, giveUp)) return false;
    }
    return true;
  }

  /** Whether the effect shows in two looks in a row. A control that is gone has had its effect. */
  async proves(hasEffect: () => Promise<boolean>): Promise<boolean> {
    if (this.options.trial) await this.soon();
    let times = 0;
    return this.eventually(async () => {
      times = (await this.isGone()) || (await hasEffect()) ? times + 1 : 0;
      return times > 1;
    });
  }

  /** Clicks what is drawn for the control. */
  async click(): Promise<void> {
    if (!(await this.dom.evaluate((it) => it.boxes().some(it.isDrawn)))) {
      await this.control.waitFor(this.timing);
    }
    // A list that is closing may still lie over it.
    await this.soon(() =>
      this.dom.evaluate((it) => it.surface().position !== undefined),
    );
    const surface = await this.dom.evaluateHandle((it) => it.surface());
    const target = await surface.evaluateHandle((it) => it.target);
    const at = await surface.evaluate(({ position }) => position);
    await target.click({ ...(at && { position: at }), ...this.timing });
  }

  /** Lets the page draw what the last input brought. */
  async frame(): Promise<void> {
    const drawn = () =>
      new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
    // A page whose clock is paused draws no frame.
    await Promise.race([this.dom.evaluate(drawn), pause(QUIET_MS)]);
  }

  async blur(): Promise<void> {
    await this.dom.evaluate((it) => (it.focused() as HTMLElement)?.blur());
  }

  /** Closes a popup that does not close by itself. In a dialog Escape comes late, since it may close that too. */
  async close(isOpen: () => Promise<boolean>): Promise<void> {
    const isClosed = async () => !(await isOpen());
    const escape = () => this.page.keyboard.press("Escape");
    const leave = () => this.blur();
    const press = ["pointerdown", "mousedown", "pointerup", "mouseup"];
    const pressOutside = () => this.dom.evaluate(pressBeside, press);
    const clickOutside = () => this.dom.evaluate(pressBeside, ["click"]);
    const isInDialog = await this.dom.evaluate((it) =>
      it.around(it.element).some((box) => box.matches("dialog, [role=dialog]")),
    );
    const means = isInDialog
      ? [leave, pressOutside, clickOutside, escape]
      : [escape, leave, pressOutside, clickOutside];
    for (const close of means) {
      if (await this.soon(isClosed)) return;
      await close();
    }
    await this.soon(isClosed);
  }
}

/** Runs in the page. A press on the box around the field, which no real click can promise to reach alone. */
function pressBeside(it: Dom, events: string[]): void {
  const outside = it.around(it.boxes().at(-1)!)[1];
  if (outside?.closest("a, button, label, tr, [role=row]")) return;
  for (const type of events) {
    const init = { bubbles: true, composed: true };
    outside?.dispatchEvent(new PointerEvent(type, init));
  }
}

/** Runs in the page. */
function watchInput(): { hasCome: boolean } {
  const input = { hasCome: false };
  const once = { capture: true, once: true };
  for (const type of ["pointerdown", "click", "keydown", "input", "drop"]) {
    addEventListener(type, () => (input.hasCome = true), once);
  }
  return input;
}

/** `call` is the nearest of Playwright's own, under whose name a control that is missing is reported. */
export async function work(
  call: string,
  control: Locator,
  options: Options,
  deed: (held: Held) => Promise<void>,
  triesLeft = 3,
): Promise<void> {
  const tools = await control
    .evaluateHandle(dom, undefined, timingOf(options))
    .catch((error: Error) => {
      error.message = error.message.replace("evaluateHandle", call);
      throw error;
    });
  const held = new Held(control, tools, options);
  const input = await tools.evaluateHandle(watchInput);
  const { page, onRequest, onAnswer } = held;
  page.on("request", onRequest);
  page.on("requestfinished", onAnswer).on("requestfailed", onAnswer);
  try {
    await held.mark();
    await deed(held);
  } catch (error) {
    // A control is often drawn anew as an animation ends. Until it has had any input, to start over repeats nothing.
    const wasRedrawn = triesLeft > 0 && /not attached/.test(String(error));
    if (wasRedrawn && !(await input.evaluate(({ hasCome }) => hasCome))) {
      return await work(call, control, options, deed, triesLeft - 1);
    }
    // A control may send its form at once, which takes the document away in the middle of the proof.
    const hasLeft = /context was destroyed|Cannot find context|frame was det/i;
    const wasSent = held.requests.some((one) => one.isNavigationRequest());
    if (!wasSent || !hasLeft.test(String(error))) throw error;
  } finally {
    page.off("request", onRequest);
    page.off("requestfinished", onAnswer).off("requestfailed", onAnswer);
  }
}
