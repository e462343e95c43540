// A rich-text or code editor. No message says what was written, since it may be a secret.
import type { Locator } from "@playwright/test";
import { editorText } from "./parts/editor-text.js";
import { bare, type Held, noEffect, type Options, work } from "./parts/held.js";

/** An editor turns marks into formats and closes brackets, and draws only a part of a long text. */
async function write(editor: Held, text: string, put: () => Promise<void>) {
  const shown = () => editor.dom.evaluate(editorText);
  const linesOf = (all: string) =>
    all
      .split("\n")
      .flatMap((line) => bare(line.replace(/^\s*\d+\.\s/, "")) || []);
  const [before, wanted] = [linesOf(await shown()), linesOf(text)];
  await put();
  const hasEffect = async () => {
    const now = linesOf(await shown()).join("");
    const ends = [...wanted.slice(0, 1), ...wanted.slice(-1)];
    // An empty editor may show a placeholder, which is not there once something is written.
    if (wanted.length === 0) return now === "" || now !== before.join("");
    const isLeftOver = (line: string) =>
      now.includes(line) && !wanted.join("").includes(line);
    const hasOldText = before.length > 0 && before.every(isLeftOver);
    return ends.some((line) => now.includes(line)) && !hasOldText;
  };
  if (await editor.proves(hasEffect)) return;
  throw noEffect(
    "the editor to hold what was written",
    (await shown()) ? "something else in it" : "it empty",
  );
}

async function empty(editor: Held) {
  const { keyboard } = editor.page;
  const area = await editor.dom.evaluateHandle((it) => {
    const frame = it.standIn();
    const inner =
      frame &&
      it.find(frame, "iframe, [contenteditable=true]").find(it.isDrawn);
    const isLarge = (box: Element) =>
      box.clientWidth > 60 && box.clientHeight > 16;
    return (
      inner ??
      frame ??
      it.around(it.element).find((box) => isLarge(box) && it.isSeen(box)) ??
      it.element
    );
  });
  await area.click(editor.timing);
  await keyboard.press("ControlOrMeta+a");
  await keyboard.press("Delete");
}

export const editorField = {
  /** Replaces the text at once. */
  async fill(control: Locator, text: string, options: Options = {}) {
    await work("fill", control, options, (editor) =>
      write(editor, text, async () => {
        const isArea = await editor.dom.evaluate(
          (it) => (it.element as HTMLElement).isContentEditable,
        );
        if (isArea) {
          await control.fill(text, editor.timing);
        } else {
          await empty(editor);
          await editor.page.keyboard.insertText(text);
        }
        // Some editors hand their text to the form only when a key comes up.
        await editor.page.keyboard.press("End");
      }),
    );
  },

  /** Selects all, and types over it key by key. */
  async type(control: Locator, text: string, options: Options = {}) {
    await work("fill", control, options, (editor) =>
      write(editor, text, async () => {
        await empty(editor);
        for (const [at, line] of text.split("\n").entries()) {
          // In a chat's editor, Enter alone would send.
          if (at > 0) await editor.page.keyboard.press("Shift+Enter");
          await editor.page.keyboard.type(line);
        }
      }),
    );
  },
};
