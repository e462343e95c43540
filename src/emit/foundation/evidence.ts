// What a failed test leaves behind, so that nobody has to run it again to see why.
import type { Page, TestInfo } from "@playwright/test";

const CAPTURE_TIMEOUT = 3000;
const MOST_LINES = 50;
const SEEN = "artk-seen:";

export class Evidence {
  private readonly page: Page;
  private readonly testInfo: TestInfo;
  private readonly withSnapshot: boolean;
  private readonly consoleErrors: string[] = [];
  private readonly failedRequests: string[] = [];
  private readonly seen = new Set<string>();
  private captured = false;

  constructor(page: Page, testInfo: TestInfo, withSnapshot: boolean) {
    this.page = page;
    this.testInfo = testInfo;
    this.withSnapshot = withSnapshot;
  }

  /** Listens from the first moment of the test, in every tab. */
  async start(): Promise<void> {
    const context = this.page.context();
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
    if (this.captured || (status !== "failed" && status !== "timedOut")) return;
    this.captured = true;
    const page = this.page.context().pages().at(-1) ?? this.page;
    const [passwords, snapshot, screenshot] = await Promise.all([
      orNothing(passwordsOn(page)),
      this.withSnapshot && orNothing(page.locator("body").ariaSnapshot()),
      orNothing(page.screenshot()),
    ]);
    const text = (lines: string[]) => lines.slice(-MOST_LINES).join("\n");
    await this.attach("url", page.url());
    await this.attach("console-errors", text(this.consoleErrors));
    await this.attach("failed-requests", text(this.failedRequests));
    if (snapshot && passwords) {
      await this.attach("aria-snapshot", withoutValues(snapshot, passwords));
    }
    if (screenshot) await this.attach("screenshot", screenshot, "image/png");
    // artk-autogen takes these out of error messages, and does not store them.
    if (process.env["ARTK_RUN"] && passwords) {
      await this.attach("artk-passwords", passwords.join("\n"));
    }
  }

  async finish(): Promise<void> {
    await this.captureIfFailed();
    await this.attach("artk-seen", [...this.seen].join("\n"));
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

async function passwordsOn(page: Page): Promise<string[]> {
  const fields = 'input[type="password" i], input[autocomplete*="password"]';
  const values = await page
    .locator(fields)
    .evaluateAll((inputs) =>
      inputs.map((input) => (input as unknown as { value: string }).value),
    );
  return values.filter((value) => value.trim() !== "");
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
