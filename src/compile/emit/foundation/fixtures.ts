// The `test` that every Journey imports. Add your own fixtures here.
import { test as base } from "@playwright/test";
import { actorNamed, type Actor } from "./auth.js";
import { newRunId } from "./data.js";
import { Evidence } from "./evidence.js";
import { waits } from "./waits.js";

export { expect } from "@playwright/test";

export interface JourneyOptions {
  /** Whose `ARTK_ACTOR_<ACTOR>_<FIELD>` variables `actor` reads. */
  actorName: string;
  /** Whether a failed test gets the page's ARIA snapshot attached. */
  ariaSnapshotOnFailure: boolean;
}

export interface JourneyFixtures {
  /** New for each run of a test, to keep its data apart from other runs'. */
  runId: string;
  actor: Actor;
  evidence: Evidence;
}

export const test = base.extend<JourneyOptions & JourneyFixtures>({
  actorName: ["user", { option: true }],
  ariaSnapshotOnFailure: [true, { option: true }],

  // eslint-disable-next-line no-empty-pattern -- Playwright needs the pattern.
  runId: async ({}, use) => {
    await use(newRunId());
  },

  actor: async ({ actorName }, use) => {
    await use(actorNamed(actorName));
  },

  evidence: [
    async ({ page, ariaSnapshotOnFailure }, use, testInfo) => {
      const evidence = new Evidence(page, testInfo, ariaSnapshotOnFailure);
      await evidence.start();
      await waits.watch(page.context());
      await use(evidence);
      await evidence.finish();
    },
    { auto: true },
  ],
});
