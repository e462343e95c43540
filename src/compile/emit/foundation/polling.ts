// Waiting for something that need not come.
import { expect } from "@playwright/test";

/** A page that hangs may take this long over one answer. */
const ANSWER_MS = 15_000;

export async function untilOrAfter(ms: number, isDone: () => Promise<boolean>) {
  const giveUp = Date.now() + ms;
  await expect
    .poll(async () => Date.now() > giveUp || (await isDone()), {
      intervals: [40],
      timeout: ms + ANSWER_MS,
    })
    .toBe(true);
}
