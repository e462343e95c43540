// Runs in the page.
import type { Dom } from "./dom.js";

/** What an editor shows. It may keep the text from its own field until the form is sent. */
export function editorText(it: Dom): string {
  const { element } = it;
  const isLarge = (box: Element) =>
    box.clientWidth > 60 && box.clientHeight > 16;
  const isUnseen =
    element.matches("textarea") && !(it.isSeen(element) && isLarge(element));
  const frame =
    it.standIn() ??
    (isUnseen ? it.around(element).slice(1).find(isLarge) : element) ??
    element;
  const area =
    frame.querySelector("iframe")?.contentDocument?.body ??
    it.find(frame, "[contenteditable=true]")[0] ??
    (frame === element ? element : undefined);
  const text = (part: Element) => (part as HTMLElement).innerText;
  // A code editor numbers its lines.
  const isGutter = (node: Element) =>
    it.isFloating(node) && /^[\d\s]*$/.test(text(node) ?? "");
  const all = area ? text(area) : it.lines(frame, isGutter).join("\n");
  return all
    .replace(/[\u200b\ufeff]/g, "")
    .replace(/\u00a0/g, " ")
    .trim();
}
