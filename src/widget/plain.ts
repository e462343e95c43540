// What any element may take, and Playwright has no single call for.
import { existsSync } from "node:fs";
import { dirname, resolve } from "node:path";
import type { Locator } from "@playwright/test";
import type { Options } from "./shared.js";

async function middleOf(element: Locator) {
  const box = await element.boundingBox();
  if (!box) throw new Error(`${element} is not visible`);
  return { x: box.x + box.width / 2, y: box.y + box.height / 2 };
}

/** Drags in small moves, since a script that follows the pointer takes the first ones to start the drag. */
export async function drag(
  source: Locator,
  target: Locator,
  options: Options = {},
) {
  const { mouse } = source.page();
  await target.waitFor(options);
  await source.hover(options);
  const from = await middleOf(source);
  await mouse.down();
  await mouse.move(from.x + 8, from.y + 8, { steps: 3 });
  await target.scrollIntoViewIfNeeded(options);
  const to = await middleOf(target);
  await mouse.move(to.x, to.y, { steps: 8 });
  await mouse.up();
}

/** Gives files to a file input, or to the chooser that a button opens. */
export async function upload(
  control: Locator,
  files: string[],
  options: Options = {},
) {
  const isInput = (element: Element) => element.matches("input[type=file]");
  if (await control.evaluate(isInput, undefined, options)) {
    return control.setInputFiles(files, options);
  }
  const [chooser] = await Promise.all([
    control.page().waitForEvent("filechooser", options),
    control.click(options),
  ]);
  await chooser.setFiles(files);
}

/** Finds a file that a Journey names: beside the Journey, else in the project's root. */
export function file(name: string, journeyFolder: string): string {
  for (let root = process.cwd(); ; root = dirname(root)) {
    const places = [resolve(root, journeyFolder, name), resolve(root, name)];
    const found = places.find((place) => existsSync(place));
    if (found) return found;
    if (existsSync(resolve(root, journeyFolder)) || root === dirname(root)) {
      throw new Error(`No file "${name}" in ${journeyFolder} or the root`);
    }
  }
}
