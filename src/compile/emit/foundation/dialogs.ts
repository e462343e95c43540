// The browser's own alert, confirm and prompt. One that nobody listens for is dismissed at once,
// so the answer is set before the action that opens it.
import { type Dialog, expect, type Page } from "@playwright/test";
import { wholeWords } from "./selectors.js";

type Answer = (dialog: Dialog) => Promise<void>;

const queues = new WeakMap<Page, { answers: Answer[]; messages: string[] }>();

function queueOf(page: Page) {
  const known = queues.get(page);
  if (known) return known;
  const queue = { answers: [] as Answer[], messages: [] as string[] };
  queues.set(page, queue);
  page.on("dialog", async (dialog) => {
    const answer = queue.answers.shift();
    if (answer) {
      await answer(dialog);
      queue.messages.push(dialog.message());
    } else {
      const leaving = dialog.type() === "beforeunload";
      await (leaving ? dialog.accept() : dialog.dismiss());
    }
  });
  return queue;
}

export const dialogs = {
  acceptNext(page: Page, promptText?: string): void {
    queueOf(page).answers.push((dialog) => dialog.accept(promptText));
  },

  dismissNext(page: Page): void {
    queueOf(page).answers.push((dialog) => dialog.dismiss());
  },

  async expectOpened(page: Page, text?: string): Promise<void> {
    const { messages } = queueOf(page);
    const message = "Expected the browser to open an alert, confirm or prompt";
    await expect.poll(() => messages.length, message).toBeGreaterThan(0);
    if (text) expect(messages[0]).toMatch(wholeWords(text));
  },

  async answered(page: Page): Promise<void> {
    await dialogs.expectOpened(page);
    queueOf(page).messages.shift();
  },
};
