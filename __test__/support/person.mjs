// A person at the recorder's browser: real mouse and key events, sent from outside through Chromium's debugging port.
import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { chromium, expect } from "@playwright/test";
import { unusedUrl } from "./server.mjs";

const TOOLBAR = "Recording a Journey";
const patiently = expect.configure({ timeout: 20_000 });

/** Without a display no window can show, and a page would take the browser for one with no mouse. */
const UNSEEN = [
  "--headless",
  "--blink-settings=primaryHoverType=2,availableHoverTypes=2,primaryPointerType=4,availablePointerTypes=4",
];

/** Opens that port in the Playwright config of a project from `init`. */
export function admitPerson(project) {
  const args = 'args: JSON.parse(process.env.PERSON ?? "[]")';
  return project.edit("playwright.config.ts", "executablePath: findBrowser()", `$&, ${args}`);
}

/** Starts `record`, and returns once its toolbar is there. */
export async function startRecording(t, project, args, env) {
  const address = await unusedUrl();
  const flags = [`--remote-debugging-port=${new URL(address).port}`, ...(process.env.DISPLAY ? [] : UNSEEN)];
  const command = project.start(["record", ...args], { ...env, PERSON: JSON.stringify(flags) });
  t.after(() => command.child.kill());
  let ended;
  void command.done.then((result) => (ended = result));
  for (; ; await sleep(200)) {
    assert.equal(ended, undefined, `record ended early:\n${ended?.output}`);
    const targets = await fetch(`${address}/json/list`).then(
      (reply) => reply.json(),
      () => [],
    );
    if (targets.some(({ title }) => title === TOOLBAR)) break;
  }
  const browser = await chromium.connectOverCDP(address);
  const pages = browser.contexts().flatMap((context) => context.pages());
  const toolbar = pages.find((page) => page.url() === "about:blank");
  await patiently(toolbar.getByRole("heading", { name: /AC-/ })).toBeVisible();
  return new Person(
    command,
    pages.find((page) => page !== toolbar),
    toolbar,
  );
}

class Person {
  constructor(command, page, toolbar) {
    Object.assign(this, { command, page, toolbar });
    page.context().setDefaultTimeout(20_000);
  }

  /** The point at this share of the element's width, once the element stands still. */
  async pointOf(locator, share = 0.5) {
    const element = locator.first();
    await element.evaluate((it) => it.scrollIntoView({ block: "nearest", behavior: "instant" }));
    for (let last, box; ; last = box, await sleep(60)) {
      box = await element.boundingBox();
      if (box && JSON.stringify(box) === JSON.stringify(last))
        return [box.x + box.width * share, box.y + box.height / 2];
    }
  }

  async click(locator, share) {
    await this.page.mouse.click(...(await this.pointOf(locator, share)), { delay: 20 });
    await sleep(120);
  }

  async type(locator, text) {
    await this.click(locator);
    await this.page.keyboard.press("ControlOrMeta+a");
    await this.page.keyboard.type(text, { delay: 10 });
  }

  text(words) {
    return this.page.getByText(words, { exact: typeof words === "string" }).filter({ visible: true });
  }

  /** Presses a button of the toolbar, and then points at an element. */
  async point(locator, button = "Add a check") {
    await locator.first().waitFor();
    const before = await this.toolbar
      .getByRole("listitem")
      .filter({ hasText: /^(?!Press Tab)/ })
      .last()
      .textContent();
    await this.toolbar.getByRole("button", { name: button }).click();
    await expect(this.toolbar.getByRole("button", { name: button })).toHaveAttribute("aria-pressed", "true");
    await this.click(locator);
    await patiently(this.toolbar.getByRole("listitem").last()).not.toHaveText(before);
    await patiently(this.toolbar.getByRole("button", { name: button })).toHaveAttribute("aria-pressed", "false");
  }

  /** Takes another wording for what was just pointed at. */
  async prefer(words) {
    const offer = this.toolbar
      .getByRole("group", { name: "Steps to choose from" })
      .getByRole("button", { name: words });
    await offer.first().click();
    await this.sees(words);
  }

  /** Adds a check with the keyboard alone: the shortcut in the app, some of its words, and Enter. */
  async checkByKeys(words) {
    await this.page.keyboard.press("Alt+Shift+C");
    await expect(this.toolbar.getByLabel("Find a step")).toBeFocused();
    await this.toolbar.keyboard.type(words);
    await patiently(
      this.toolbar.getByRole("group", { name: "Steps to choose from" }).getByRole("button").first(),
    ).toBeVisible();
    const offer = await this.toolbar
      .getByRole("group", { name: "Steps to choose from" })
      .getByRole("button")
      .first()
      .textContent();
    await this.toolbar.keyboard.press("Enter");
    await this.sees(offer);
  }

  /** Waits until the last step has these words. */
  sees(words) {
    return patiently(this.toolbar.getByRole("listitem").last()).toContainText(words);
  }

  async finish() {
    await this.toolbar.getByRole("button", { name: "Finish" }).click({ noWaitAfter: true });
    return this.command.done;
  }
}
