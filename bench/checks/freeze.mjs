// A page as it looks, with nothing left to load or run: its styles, its images and what its fields hold.
/* global CSSImportRule, document, FileReader, location */

/** Runs in the page. */
export async function freeze() {
  /** @type {(sheet: CSSStyleSheet | null) => string} */
  const css = (sheet) => {
    const rules = Array.from(sheet?.cssRules ?? [], (rule) =>
      rule instanceof CSSImportRule ? css(rule.styleSheet) : rule.cssText,
    );
    return `@media ${sheet?.media.mediaText || "all"} {\n${rules.join("\n")}\n}`;
  };
  const styles = Array.from(document.styleSheets, css).join("\n");

  for (const input of document.querySelectorAll("input")) {
    if (input.type !== "password") input.setAttribute("value", input.value);
    input.toggleAttribute("checked", input.checked);
  }
  for (const area of document.querySelectorAll("textarea")) area.textContent = area.value;
  for (const option of document.querySelectorAll("option")) option.toggleAttribute("selected", option.selected);

  const body = /** @type {HTMLElement} */ (document.body.cloneNode(true));
  body.querySelectorAll("script, noscript, link, style, iframe").forEach((element) => element.remove());
  for (const image of body.querySelectorAll("img")) {
    const reader = new FileReader();
    const isOwn = image.src.startsWith(`${location.origin}/`);
    reader.readAsDataURL(isOwn ? await (await fetch(image.src)).blob() : new Blob());
    await new Promise((resolve) => (reader.onloadend = resolve));
    image.src = String(reader.result);
  }
  const head = [
    `<!doctype html>${/** @type {Element} */ (document.documentElement.cloneNode()).outerHTML.replace("</html>", "")}`,
    `<meta charset="utf-8">${document.querySelector("title")?.outerHTML}`,
    `<style>${styles.replace(/url\("(?!data:)[^"]*"\)/g, 'url("data:,")')}`,
    "* { transition: none !important; animation: none !important; scroll-behavior: auto !important }</style>",
  ];
  return { head: head.join("\n"), body: body.outerHTML };
}
