// Tells artk-autogen what happens in a run, one JSON line for each event; `../events.rs` reads them.
"use strict";

const fs = require("node:fs");
const { fileURLToPath } = require("node:url");
const { plan, lineFor } = require("./channel.cjs");
const { probe } = require("./probe.cjs");

/** @typedef {import("@playwright/test/reporter").TestCase} TestCase */
/** @typedef {import("@playwright/test/reporter").TestResult} TestResult */
/** @typedef {import("@playwright/test/reporter").TestStep} TestStep */
/** @typedef {import("@playwright/test/reporter").TestError} TestError */

const STOP_TIMEOUT = 8000;
/** The address in the call log of a navigation or a request. */
// eslint-disable-next-line no-control-regex -- The log is coloured.
const SOUGHT = /(?:navigating to "|→ [A-Z]+ )([^\s"\x1b]+)/;
const MAY_BE_SECRET = /^ARTK_|(?:PASSWORD|SECRET|TOKEN|_PAT|_KEY)$/i;

/** @type {(event: string, details: object) => void} */
const send = (event, details) => void process.stdout.write(lineFor(event, details));

module.exports = class Reporter {
  /** @type {Promise<void> | undefined} */
  probing;
  hasPassed = false;

  constructor() {
    stopWhenInputEnds();
  }

  printsToStdio() {
    return true;
  }

  /**
   * @param {import("@playwright/test/reporter").FullConfig} config
   * @param {import("@playwright/test/reporter").Suite} suite
   */
  onBegin(config, suite) {
    const baseUrl = baseUrlOf(config.projects[0]);
    // The config or a global set-up may have loaded secrets, which must be masked too.
    const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => MAY_BE_SECRET.test(name)));
    send("begin", { total: suite.allTests().filter(isOurs).length, baseUrl, playwright: config.version, env });
  }

  /** @type {(test: TestCase, result: TestResult, step: TestStep) => void} */
  onStepBegin(test, _result, step) {
    if (step.category === "test.step") send("stepBegin", { file: test.location.file, title: step.title });
  }

  /**
   * Ends the run at the first step that shows that no test can reach the app.
   * @type {(test: TestCase, result: TestResult, step: TestStep) => void}
   */
  onStepEnd(test, _result, { category, error }) {
    if (!error?.message || category !== "pw:api" || this.hasPassed || !isOurs(test)) return;
    const project = test.parent.project();
    const baseURL = baseUrlOf(project);
    if (!baseURL && /invalid url/i.test(error.message)) send("noBaseUrl", {});
    const sought = SOUGHT.exec(error.message)?.[1];
    if (!baseURL || !sought || originOf(sought) !== originOf(baseURL)) return;
    this.probing ??= probe({ ...project?.use, baseURL }).then((reason) => {
      if (reason) send("unreachable", { reason });
    });
  }

  /** @param {string | Buffer} chunk */
  onStdErr(chunk) {
    process.stderr.write(chunk);
  }

  /** @type {(test: TestCase, result: TestResult) => void} */
  onTestEnd(test, result) {
    this.hasPassed ||= isOurs(test) && result.status === "passed";
    const run = {
      file: test.location.file,
      line: test.location.line,
      // Rows of a data table differ only in a `describe` below the outermost.
      title: test.titlePath().slice(4).join(" › ") || test.title,
      isSetUp: !isOurs(test),
      repeat: test.repeatEachIndex,
      retry: result.retry,
      status: result.status,
      durationMs: Math.max(0, Math.round(result.duration)),
      errors: [...result.errors, ...cleanUpErrors(test, result)].map(describeError),
      failedStep: stepWithDialog(result) ?? failedStep(result.steps),
    };
    const attachments = result.attachments.map(({ body, ...rest }) => ({ ...rest, body: body?.toString("base64") }));
    send("testEnd", { run, attachments });
  }

  /** @param {TestError} error */
  onError(error) {
    send("error", { error: describeError(error) });
  }

  async onEnd() {
    await this.probing;
    send("end", {});
  }
};

/** @param {import("@playwright/test/reporter").FullProject | undefined} project */
function baseUrlOf(project) {
  const url = project?.use.baseURL ?? process.env.PLAYWRIGHT_TEST_BASE_URL;
  return typeof url === "string" ? url : undefined;
}

/** @param {string} url */
const originOf = (url) => (URL.canParse(url) ? new URL(url).origin : url);

/** @param {TestCase} test */
const isOurs = (test) => Boolean(test.parent.project()?.metadata.artkChosen);

/**
 * The first outermost `test.step` that failed or never ended, in hooks and fixtures too.
 * @param {import("@playwright/test/reporter").TestStep[]} steps
 * @returns {{ title: string, line: number } | undefined}
 */
function failedStep(steps) {
  for (const { category, title, location, duration, error, steps: inner } of steps) {
    const own = error || duration < 0 ? { title, line: location?.line ?? 0 } : undefined;
    const failed = category === "test.step" ? own : failedStep(inner);
    if (failed) return failed;
  }
}

/**
 * The last `test.step` to begin before the foundation dismissed a dialog that no step expected, if that failed the test.
 * @param {TestResult} result
 */
function stepWithDialog({ errors, steps }) {
  if (!errors.some(({ message }) => message?.includes("Expected no dialog from the browser"))) return;
  /** @type {(step: TestStep) => TestStep[]} */
  const withInner = (step) => [step, ...step.steps.flatMap(withInner)];
  const all = steps.flatMap(withInner).sort((one, other) => Number(one.startTime) - Number(other.startTime));
  const dismissal = all.findIndex(({ location }) => location?.file.endsWith("dialog-guard.ts"));
  const before = all.slice(0, Math.max(0, dismissal));
  const step = before.findLast(({ category, parent }) => category === "test.step" && parent?.category !== category);
  return step && { title: step.title, line: step.location?.line ?? 0 };
}

/**
 * What the foundation's `bestEffort` caught and noted. `verdict/judge.rs` knows it by the start of its message.
 * @type {(test: TestCase, result: TestResult) => TestError[]}
 */
function cleanUpErrors(test, result) {
  /** @type {(step: TestStep) => TestError[]} */
  const errorsIn = ({ error, steps }) => (error ? [error] : steps.flatMap(errorsIn));
  const stack = result.steps.slice(-1).flatMap(errorsIn).at(-1)?.stack;
  const notes = (result.annotations ?? test.annotations).filter(({ type }) => type === "clean-up failed");
  return notes.map(({ description }) => ({ message: `Clean-up failed: ${description}`, stack }));
}

/** @param {TestError} error */
function describeError({ message, value, stack = "", location }) {
  const frames = [...stack.matchAll(/^\s+at (?:async )?(?:[^(/\\]*? \()?(.+):(\d+):\d+\)?$/gm)].map(
    ([, file, line]) => ({
      file: file.startsWith("file:") ? fileURLToPath(file) : file,
      line: Number(line),
    }),
  );
  return { message: message ?? value ?? "", frames: location ? [location, ...frames] : frames };
}

/** Our standard input closes when artk-autogen wants the run stopped, and when it dies. */
function stopWhenInputEnds() {
  for (const stream of [process.stdout, process.stderr]) stream.on("error", () => {});
  process.stdin.on("end", () => {
    process.on("exit", () => plan.temporary.forEach((file) => fs.rmSync(file, { recursive: true, force: true })));
    setTimeout(() => process.exit(130), STOP_TIMEOUT).unref();
    // As on Ctrl-C, Playwright closes its browsers and web servers.
    if (!process.emit("SIGINT")) process.exit(130);
  });
  process.stdin.resume().unref();
}
