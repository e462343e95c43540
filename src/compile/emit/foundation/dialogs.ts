// Answering the browser's own alert, confirm and prompt, in any tab. One that nobody listens for
// fails the test, so the answer is set before the action that opens it.
import {
  type BrowserContext,
  type Dialog,
  expect,
  type Page,
} from "@playwright/test";
import { wholeWords } from "./selectors.js";

type Answer = (dialog: Dialog) => Promise<void>;

interface Queue {
  answers: Answer[];
  messages: string[];
}

const queues = new WeakMap<BrowserContext, Queue>();

function queueOf(page: Page): Queue {
  const queue = queues.get(page.context()) ?? { answers: [], messages: [] };
  queues.set(page.context(), queue);
  return queue;
}

/** Listens only while an answer is waiting, so that `dialogGuard` sees a dialog too many. */
function answerNext(page: Page, answer: Answer): void {
  const { answers, messages } = queueOf(page);
  const listener = async (dialog: Dialog) => {
    const next = answers.shift();
    if (answers.length === 0) page.context().off("dialog", listener);
    await next?.(dialog);
    messages.push(dialog.message());
  };
  if (answers.push(answer) === 1) page.context().on("dialog", listener);
}

export const dialogs = {
  acceptNext(page: Page, promptText?: string): void {
    answerNext(page, (dialog) => dialog.accept(promptText));
  },

  dismissNext(page: Page): void {
    answerNext(page, (dialog) => dialog.dismiss());
  },

  async expectOpened(page: Page, text?: string): Promise<void> {
    const { messages } = queueOf(page);
    const message = "Expected the browser to open an alert, confirm or prompt";
    await expect.poll(() => messages.length, message).toBeGreaterThan(0);
    const saying = `Expected the dialog to say "${text}"`;
    if (text) expect(messages[0], saying).toMatch(wholeWords(text));
  },

  async answered(page: Page): Promise<void> {
    await dialogs.expectOpened(page);
    queueOf(page).messages.shift();
  },
};
