// Fails a step during which the browser opened an alert, confirm or prompt that no step expected.
import { AfterStep, BeforeStep } from "@cucumber/cucumber";
import { dialogGuard } from "./foundation/dialog-guard.js";
import { world } from "./world.js";

let lastAction = "";

BeforeStep(async ({ pickleStep }) => {
  await dialogGuard.watch(world.page);
  if (pickleStep.type !== "Outcome") lastAction = pickleStep.text;
});

AfterStep(async ({ pickle, pickleStep }) => {
  const isLast = pickle.steps.at(-1)?.id === pickleStep.id;
  if (isLast) await dialogGuard.waitForLateOne(world.page);
  const dialog = dialogGuard.take(world.page);
  if (dialog) throw new Error(`${dialog.message}: ${lastAction}`);
});
