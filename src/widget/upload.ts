// A file input, a button that opens the file chooser, or a drop zone.
import { existsSync } from "node:fs";
import { basename, dirname, resolve } from "node:path";
import type { FileChooser, JSHandle, Locator } from "@playwright/test";
import type { Dom } from "./parts/dom.js";
import { type Held, noEffect, type Options, work } from "./parts/held.js";

/** The page may show the name or a picture, send the file, or only keep it for its form. */
async function prove(
  held: Held,
  files: string[],
  give: () => Promise<JSHandle | undefined>,
) {
  const pictures = () =>
    held.dom.evaluate(() =>
      Array.from(document.images, ({ src }) => src.slice(0, 200)).join(),
    );
  const before = await pictures();
  const input = await give();
  const isKept = (one: HTMLInputElement) => Boolean(one.files?.length);
  const isShown = (_: unknown, name: string) =>
    document.body.innerText.includes(name);
  const hasEffect = async () =>
    (await input?.evaluate(isKept)) ||
    (await held.hasReacted()) ||
    (await pictures()) !== before ||
    held.dom.evaluate(isShown, basename(files[0] ?? ""));
  if (await held.proves(hasEffect)) return;
  throw noEffect(
    `the page to take "${files.map((file) => basename(file)).join('" and "')}"`,
    "no sign of it",
  );
}

/** Runs in the page. What takes the file for a caption or a drop zone: the only field, button or zone in the box that it heads. */
function takerOf(it: Dom): Element {
  const { element } = it;
  if (element.matches("[type=file]")) return element;
  const BUTTON = "a, button, [role=button]";
  if (it.around(element).some((box) => box.matches(BUTTON))) return element;
  const isHeaded = (box: Element) =>
    !box.matches("body, form") && it.text(box).startsWith(it.text(element));
  const boxes = it.around(element).slice(0, 4).filter(isHeaded);
  const nearest = (selector: string) =>
    boxes.map((box) => it.find(box, selector)).find((all) => all.length) ?? [];
  // A field that only shows the file's name does not count.
  const fields = nearest(
    "input:not([type=hidden], [readonly]), select, textarea",
  );
  if (fields.length === 1 && fields[0]!.matches("[type=file]:enabled"))
    return fields[0]!;
  const invites = (button: Element) =>
    /upload|attach|browse|choose|select|file/i.test(it.caption(button));
  const [button, another] = nearest(BUTTON).filter(it.isSeen);
  if (button && !another && invites(button)) return button;
  const isZone = (node: Element) =>
    it.isSeen(node) &&
    !node.contains(element) &&
    /\b(drop|drag)\b/i.test(it.text(node));
  const near = boxes.flatMap((box) => it.within(box));
  return (fields.length === 0 && near.find(isZone)) || element;
}

export const fileField = {
  /** Gives the files to a file input, or to the chooser that a button opens. */
  async upload(control: Locator, files: string[], options: Options = {}) {
    await work("setInputFiles", control, options, (held) =>
      prove(held, files, async () => {
        const taker = await held.dom.evaluateHandle(takerOf);
        if (await taker.evaluate((one) => one.matches("[type=file]"))) {
          await taker.setInputFiles(files, held.timing);
          return taker;
        }
        let chooser: FileChooser | undefined;
        const note = (opened: FileChooser) => (chooser = opened);
        held.page.once("filechooser", note);
        try {
          await taker.click(held.timing);
          await held.eventually(async () => chooser !== undefined);
        } finally {
          held.page.off("filechooser", note);
        }
        if (!chooser) throw noEffect("a file chooser to open", "none");
        await chooser.setFiles(files);
        return chooser.element();
      }),
    );
  },

  /** Drops the files on the control, as from the desktop. */
  async drop(control: Locator, files: string[], options: Options = {}) {
    await work("setInputFiles", control, options, (held) =>
      prove(held, files, async () => {
        const zone = await held.dom.evaluateHandle(
          (it, taker) => (it.isDrawn(taker) ? taker : it.surface().target),
          await held.dom.evaluateHandle(takerOf),
        );
        await zone.hover(held.timing);
        // An input reads the files, so that each has the type that the browser gives it.
        const carrier = await held.dom.evaluateHandle(() =>
          Object.assign(document.createElement("input"), {
            type: "file",
            multiple: true,
          }),
        );
        await carrier.setInputFiles(files);
        const dataTransfer = await carrier.evaluateHandle((input) => {
          const transfer = new DataTransfer();
          for (const file of Array.from(input.files!)) transfer.items.add(file);
          return transfer;
        });
        for (const type of ["dragenter", "dragover", "drop"]) {
          await zone.dispatchEvent(type, { dataTransfer });
        }
        return undefined;
      }),
    );
  },

  /** Finds a file that a Journey names: beside the Journey, else in the project's root. */
  find(name: string, journeyFolder: string): string {
    for (let root = process.cwd(); ; root = dirname(root)) {
      const places = [resolve(root, journeyFolder, name), resolve(root, name)];
      const found = places.find((place) => existsSync(place));
      if (found) return found;
      if (existsSync(resolve(root, journeyFolder)) || root === dirname(root)) {
        throw new Error(`No file "${name}" in ${journeyFolder} or the root`);
      }
    }
  },
};
