// What all kinds of widget have in common.

export interface Options {
  timeout?: number;
}

/** Runs in the page. What a person would say is in the control. */
export function shownValue(element: Element): string {
  const text = (part: Element) =>
    ((part as HTMLElement).innerText ?? "").replace(/\u200b/g, "").trim();
  if (element instanceof HTMLSelectElement) {
    return Array.from(element.selectedOptions, (one) => one.label).join(", ");
  }
  const editor = element.nextElementSibling?.checkVisibility()
    ? element.nextElementSibling
    : element.previousElementSibling;
  if (element.matches("textarea") && element.clientWidth <= 2 && editor) {
    // An editor that is drawn in its place may keep the text to itself until the form is sent.
    const area =
      editor.querySelector("iframe")?.contentDocument?.body ??
      editor.querySelector("[contenteditable=true]");
    const lines = Array.from(editor.querySelectorAll("pre[role]"), text);
    return area ? text(area) : lines.join("\n") || text(editor);
  }
  if (element.matches("input, textarea")) {
    const { value } = element as HTMLInputElement;
    if (value || !element.matches("[role=combobox]")) return value;
    // Many dropdowns draw their choice over an empty input.
    let box = element;
    const { height } = element.getBoundingClientRect();
    const isOwn = (above: Element) => {
      const isOneLine = above.getBoundingClientRect().height < height + 24;
      return isOneLine && above.querySelectorAll("label, input").length === 1;
    };
    while (!text(box) && box.parentElement && isOwn(box.parentElement))
      box = box.parentElement;
    return text(box);
  }
  const chosen = element.querySelector(
    "input:checked, [aria-checked=true], [aria-selected=true]",
  );
  return text((chosen as HTMLInputElement)?.labels?.[0] ?? chosen ?? element);
}
