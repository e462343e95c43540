// The `test` of playwright-bdd, with the fixtures of every Journey and the `world` that its steps share.
import { mergeTests, type Page } from "@playwright/test";
import { test as withSteps } from "playwright-bdd";
import type { Actor } from "./auth.js";
import { bestEffort, sessions } from "./cases.js";
import { test as withFixtures } from "./fixtures.js";
import { people } from "./people.js";
import { stepText, tagValue } from "./step-text.js";

type Work = () => Promise<void>;

export interface World {
  /** The current tab. */
  page: Page;
  runId: string;
  actor: Actor;
  /** A step's text with its `{{runId}}` and `{{actor.…}}` filled in. */
  text(text: string): string;
  /** Puts clean-up off until the scenario has passed or failed. */
  afterwards(work: Work): void;
  /** The same, for clean-up whose failure does not fail the scenario. */
  afterwardsIfPossible(work: Work): void;
}

async function inOrder(all: Work[]): Promise<void> {
  for (const work of all) await work();
}

export const test = mergeTests(withSteps, withFixtures).extend<{
  world: World;
}>({
  actorName: async ({ $tags, actorName }, use) => {
    await use(tagValue($tags, "@actor-") ?? actorName);
  },

  storageState: async ({ $tags, storageState }, use) => {
    const path = tagValue($tags, "@session-");
    await use(path ? sessions.find(path) : storageState);
  },

  world: async ({ page, runId, actor, evidence, $step }, use) => {
    const required: Work[] = [];
    const optional: Work[] = [];
    const addTo = (list: Work[]) => (work: Work) => {
      const { title } = $step;
      list.push(() => test.step(title, work));
    };
    const world: World = {
      page,
      runId,
      actor,
      text: (text) => stepText(text, runId, actor),
      afterwards: addTo(required),
      afterwardsIfPossible: addTo(optional),
    };
    await use(world);
    await evidence.captureIfFailed();
    world.page = people.current(page);
    await inOrder(required);
    await bestEffort(() => inOrder(optional));
  },
});
