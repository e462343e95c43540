// A step definition cannot know which step follows it, so this hook waits between the two.
import { AfterStep, Status } from "@cucumber/cucumber";
import { waits } from "./foundation/waits.js";
import { world } from "./world.js";

const places = new Set<string>();

/** Lets a step's requests end before the next step leaves the page. A step with no next ends its scenario. */
export function waitAfter(steps: [step: string, next?: string]): void {
  places.add(JSON.stringify(steps));
}

AfterStep(async ({ pickle, pickleStep, result }) => {
  const at = pickle.steps.findIndex(({ id }) => id === pickleStep.id);
  const steps = pickle.steps.slice(at, at + 2).map(({ text }) => text);
  if (result.status === Status.PASSED && places.has(JSON.stringify(steps))) {
    await waits.forPendingWork(world.page);
  }
});
