// What a failed test leaves behind, so that nobody has to run it again to see why.
import fs from "node:fs";
import type { BrowserContext, Frame, Page, TestInfo } from "@playwright/test";
import { setting } from "./data.js";
import { dialogGuard } from "./dialog-guard.js";
import { people } from "./people.js";

const CAPTURE_TIMEOUT = 5000;
const MOST_LINES = 50;
const SEEN = "artk-seen:";
const MARK = "data-artk-secret";
/** So many letters and digits in a row give a secret away. */
const PART = 10;

const OF_ACTOR =
  /^ARTK_ACTOR_[^_]*(?=_)(?!.*_(?:USERNAME|EMAIL|NAME)$).*(?:PASS(?:W|PHRASE|CODE)|SECRET|TOKEN|(?:KEY|_(?:PIN|PINCODE|PASS|PWD|T?OTP))\d*(?:_|$))/i;
const OF_TOOL =
  /(?:PASSWORD|SECRET|TOKEN|_PAT|(?:API|ACCESS|SECRET|PRIVATE)_KEY)$/i;

export class Evidence {
  private readonly page: Page;
  private readonly testInfo: TestInfo;
  private readonly withSnapshot: boolean;
  private readonly consoleErrors: string[] = [];
  private readonly failedRequests: string[] = [];
  private readonly seen = new Set<string>();
  private captured = false;
  private stepsEnded?: Promise<Error | undefined>;

  constructor(page: Page, testInfo: TestInfo, withSnapshot: boolean) {
    this.page = page;
    this.testInfo = testInfo;
    this.withSnapshot = withSnapshot;
  }

  /** Listens from the first moment of the test, in every tab of every person. */
  async start(): Promise<void> {
    await dialogGuard.watch(this.page);
    await people.inEveryBrowser(this.page, (context) => this.listen(context));
  }

  private async listen(context: BrowserContext): Promise<void> {
    context.on("console", (message) => {
      const text = message.text();
      if (text.startsWith(SEEN)) this.seen.add(text.slice(SEEN.length));
      else if (message.type() === "error") this.consoleErrors.push(text);
    });
    context.on("weberror", (error) => {
      this.consoleErrors.push(`Uncaught ${String(error.error())}`);
    });
    context.on("requestfailed", (request) => {
      const reason = request.failure()?.errorText ?? "failed";
      // A page that is left cancels its requests, which is no fault.
      if (/aborted|cancelled/i.test(reason)) return;
      this.failedRequests.push(
        `${reason} ${request.resourceType()} ${request.method()} ${request.url()}`,
      );
    });
    context.on("response", (response) => {
      if (response.status() < 400) return;
      const request = response.request();
      this.failedRequests.push(
        `${response.status()} ${request.resourceType()} ${request.method()} ${request.url()}`,
      );
    });
    const observer = process.env["ARTK_OBSERVER"];
    if (observer) await context.addInitScript({ path: observer });
  }

  /**
   * Attaches the state of the page, once, if the test has failed. Call it
   * before clean-up steps, which would leave the page that failed.
   */
  async captureIfFailed(): Promise<void> {
    const { status } = this.testInfo;
    const hasFailed = status === "failed" || status === "timedOut";
    const dialog = await (this.stepsEnded ??= this.endSteps());
    if (this.captured || !(hasFailed || dialog)) return;
    this.captured = true;
    const current = people.current(this.page);
    const page = current.context().pages().at(-1) ?? current;
    const text = (lines: string[]) => lines.slice(-MOST_LINES).join("\n");
    await this.attach("url", page.url());
    await this.attach("console-errors", text(this.consoleErrors));
    await this.attach("failed-requests", text(this.failedRequests));
    const [passwords, snapshot, screenshot] = await Promise.all([
      orNothing(passwordsOn(page)),
      this.withSnapshot && orNothing(page.locator("body").ariaSnapshot()),
      orNothing(maskedScreenshot(page)),
    ]);
    if (snapshot && passwords) {
      await this.attach("aria-snapshot", withoutValues(snapshot, passwords));
    }
    if (screenshot) await this.attach("screenshot", screenshot, "image/png");
    if (!process.env["ARTK_RUN"]) return;
    // artk-autogen takes these out of error messages, and does not store them.
    await this.attach("artk-passwords", (passwords ?? []).join("\n"));
    await this.attach("artk-masked", "screenshot");
  }

  /** Fails the test for a dialog that no step expected, unless a step has failed with it. */
  async finish(): Promise<void> {
    await this.captureIfFailed();
    await this.attach("artk-seen", [...this.seen].join("\n"));
    const { errors, annotations } = this.testInfo;
    const isReported = (dialog: Error) =>
      errors.some(({ message }) => message?.includes(dialog.message));
    const inCleanUp = dialogGuard.take(this.page);
    if (inCleanUp && !isReported(inCleanUp)) {
      const description = inCleanUp.message;
      annotations.push({ type: "clean-up failed", description });
    }
    const dialog = await this.stepsEnded;
    if (dialog && !isReported(dialog)) throw dialog;
  }

  /** The dialog that the steps opened and did not expect, if there is one. */
  private async endSteps(): Promise<Error | undefined> {
    if (this.testInfo.status === "passed") {
      await orNothing(dialogGuard.waitForLateOne(people.current(this.page)));
    }
    return dialogGuard.take(this.page);
  }

  private async attach(
    name: string,
    body: string | Buffer,
    contentType = "text/plain",
  ): Promise<void> {
    if (body.length > 0)
      await this.testInfo.attach(name, { body, contentType });
  }
}

/** A page that has crashed or hangs must not hide the failure itself. */
async function orNothing<T>(work: Promise<T>): Promise<T | undefined> {
  let timer: ReturnType<typeof setTimeout> | undefined;
  const tooLate = new Promise<undefined>((resolve) => {
    timer = setTimeout(() => resolve(undefined), CAPTURE_TIMEOUT);
  });
  const result = await Promise.race([work.catch(() => undefined), tooLate]);
  clearTimeout(timer);
  return result;
}

/** An ARIA snapshot shows what a field holds, even if it is a password field. */
function withoutValues(snapshot: string, passwords: string[]): string {
  // The snapshot quotes and escapes values, so only letters and digits are compared.
  const bare = (text: string) => text.replace(/[^\p{L}\p{N}]/gu, "");
  const hidden = passwords.map(bare);
  const withValue =
    /^(\s*- (?:'?textbox(?: "(?:[^"\\]|\\.)*")?[^:\n]*|text)): (.*)$/gm;
  return snapshot.replace(withValue, (line, field: string, value: string) =>
    hidden.includes(bare(value)) ? `${field}: "[secret]"` : line,
  );
}

/** The values of the variables that are named like credentials. */
function secretSettings(): string[] {
  const hasFile = fs.statSync(".env", { throwIfNoEntry: false })?.isFile();
  const file = hasFile ? fs.readFileSync(".env", "utf8") : "";
  const inFile = file.match(/\w+(?=\s*=)/g) ?? [];
  return [...Object.keys(process.env), ...inFile].flatMap((name) => {
    const value = setting(name)?.trim() ?? "";
    const isSecret =
      OF_ACTOR.test(name) || (OF_TOOL.test(name) && value.length >= 6);
    return value && isSecret ? [value] : [];
  });
}

async function passwordsOn(page: Page): Promise<string[]> {
  const fields = 'input[type="password" i], input[autocomplete*="password"]';
  const values = await page
    .locator(fields)
    .evaluateAll((inputs) =>
      inputs.map((input) => (input as unknown as { value: string }).value),
    );
  return values.filter((value) => value.trim() !== "");
}

/** Covers each field and text that shows a secret, in every frame. */
export async function maskedScreenshot(page: Page): Promise<Buffer> {
  const secrets = [...secretSettings(), ...(await passwordsOn(page))];
  if (secrets.length === 0) return page.screenshot();
  const tests = secrets.map(testFor);
  const isSecret = (text: string) => tests.some((test) => test(text));
  // A frame that has yet to load shows nothing, and would never answer.
  const frames = page.frames().filter((frame) => frame.url() !== "");
  await Promise.all(frames.map((frame) => mark(frame, isSecret)));
  return page.screenshot({
    mask: frames.map((frame) => frame.locator(`[${MARK}]`)),
    // A text may run out of its box, and so out from under the mask.
    style: `[${MARK}] { opacity: 0 !important; transition: none !important }`,
  });
}

const bare = (text: string) =>
  text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");

/** Whether a text has the secret or a long part of it, as it is or encoded. */
function testFor(secret: string): (text: string) => boolean {
  const bytes = Buffer.from(secret);
  const encoded = [0, 1, 2].map((skipped) =>
    bytes.subarray(skipped).toString("base64url").slice(0, -1),
  );
  const forms = [secret, encodeURIComponent(secret), ...encoded].map(bare);
  const parts = forms.flatMap((form) =>
    Array.from({ length: Math.max(1, form.length - PART + 1) }, (_, at) =>
      form.slice(at, at + PART),
    ),
  );
  // Any page may say "admin" or "password", so those count only as they stand.
  const isOrdinary = /^(?:.{1,5}|\p{L}\p{Ll}{1,14}|\d{1,7})$/u.test(secret);
  const escaped = secret.replace(/[^\w\s]/g, "\\$&");
  const word = new RegExp(`(?<![A-Za-z0-9])${escaped}(?![A-Za-z0-9])`);
  const telling = parts.filter(
    (part) => part.length >= 6 && !(isOrdinary && bare(secret).includes(part)),
  );
  return (text) => {
    const letters = bare(text);
    return word.test(text) || telling.some((part) => letters.includes(part));
  };
}

/** What is used of an element. A project need not have the DOM's types. */
interface Shown {
  type?: string;
  value?: unknown;
  placeholder?: string;
  innerText?: string;
  nodeValue: string | null;
  nodeName: string;
  parentElement: Shown | null;
  childNodes: ArrayLike<Shown>;
  shadowRoot: Shown | null;
  checkVisibility?(): boolean;
  setAttribute(name: string, value: string): void;
}

/** The texts come here to be compared: a page must not be told any secret. */
async function mark(
  frame: Frame,
  isSecret: (text: string) => boolean,
): Promise<void> {
  const elements = await frame.evaluateHandle<Shown[]>(`(function all(root) {
    return [...root.querySelectorAll("*")].flatMap((one) => [one, ...(one.shadowRoot ? all(one.shadowRoot) : [])]);
  })(document)`);
  const listed = await elements.evaluate((all) => {
    const places = new Map(all.map((one, at) => [one, at]));
    return all.map((one) => {
      const isDrawn = one.checkVisibility?.() ?? true;
      const isField = /^(?:input|textarea)$/i.test(one.nodeName);
      const value = isField && one.type !== "password" ? one.value : "";
      const texts = Array.from((one.shadowRoot ?? one).childNodes, (child) =>
        child.nodeName === "#text" ? child.nodeValue : " ",
      );
      const own = [value, one.placeholder ?? "", texts.join("")].join(" ");
      const whole = isDrawn ? (one.innerText ?? "") : "";
      return {
        parent: places.get(one.parentElement ?? one),
        own: isDrawn ? own : "",
        whole: whole.length <= 5000 ? whole : "",
      };
    });
  });
  // A secret that is split among elements is covered by the smallest that has it.
  const holds = listed.map(({ whole }) => isSecret(whole));
  const outer = new Set(
    listed.flatMap(({ parent }, at) => (holds[at] ? [parent] : [])),
  );
  const found = listed.flatMap(({ own }, at) =>
    isSecret(own) || (holds[at] && !outer.has(at)) ? [at] : [],
  );
  await elements.evaluate(
    (all, { found, name }) =>
      found.forEach((at) => all[at]?.setAttribute(name, "")),
    { found, name: MARK },
  );
}
