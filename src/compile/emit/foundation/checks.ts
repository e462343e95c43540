// Checks on what a person can see. Text matches as whole words, in visible text only.
import { expect, type Frame, type Locator, type Page } from "@playwright/test";
import { wholeWords } from "./selectors.js";
import { waits } from "./waits.js";

interface Options {
  timeout?: number;
}

/** Marks where one element ends and another starts, which may or may not part two words. */
const SEAM = "\u2063";

/** Runs in the page. `textContent` would hold hidden text, and would join neighbouring words. */
function readVisibleText(roots: Element[], seam: string): string {
  const read = (node: Node, shown: boolean): string => {
    if (node.nodeType === Node.TEXT_NODE) {
      return shown ? (node.textContent ?? "") : "";
    }
    if (!(node instanceof Element)) return "";
    const style = getComputedStyle(node);
    const boxless = style.display === "contents" || node.localName === "option";
    if (!boxless && !node.checkVisibility()) return "";
    const visible = style.visibility === "visible";
    if (node instanceof HTMLInputElement) {
      const isButton = ["submit", "button", "reset"].includes(node.type);
      return visible && isButton ? ` ${node.value} ` : " ";
    }
    if (node instanceof HTMLTextAreaElement) return " ";
    let children: Node[] = Array.from((node.shadowRoot ?? node).childNodes);
    if (node instanceof HTMLSlotElement && node.assignedNodes().length > 0) {
      children = node.assignedNodes();
    } else if (node instanceof HTMLSelectElement) {
      const open = node.multiple || node.size > 1;
      children = Array.from(open ? node.options : node.selectedOptions);
    } else if (node instanceof HTMLDetailsElement && !node.open) {
      children = Array.from(node.children);
    }
    const inline = /^(inline|contents)/.test(style.display);
    const edge = inline && node.localName !== "br" ? seam : " ";
    return edge + children.map((child) => read(child, visible)).join("") + edge;
  };
  return roots
    .filter((root) => !roots.some((to) => to !== root && to.contains(root)))
    .map((root) => read(root, true))
    .join(" ");
}

const isPage = (scope: Page | Locator): scope is Page => "goto" in scope;
const pageOf = (scope: Page | Locator) =>
  isPage(scope) ? scope : scope.page();

/** What a visible frame and the frames in it show. One that has not loaded shows nothing. */
async function textOfFrame(frame: Frame): Promise<string> {
  const read = async () => {
    if (!frame.url()) return "";
    const element = await frame.frameElement();
    if (!(await element.isVisible())) return "";
    const own = frame.locator("body").evaluateAll(readVisibleText, SEAM);
    const inner = frame.childFrames().map(textOfFrame);
    return (await Promise.all([own, ...inner])).join(" ");
  };
  return read().catch(() => "");
}

/** How often the words are visible in the scope; NaN while there is no such scope to read. */
async function timesVisible(
  scope: Page | Locator,
  words: string,
): Promise<number> {
  const roots = isPage(scope) ? scope.locator("body") : scope;
  // A navigation can take the page away in the middle of reading it.
  const text = await roots.evaluateAll(readVisibleText, SEAM).catch(() => "");
  if (text === "") return NaN;
  const frames = isPage(scope) ? scope.mainFrame().childFrames() : [];
  const all = [text, ...(await Promise.all(frames.map(textOfFrame)))].join(" ");
  return all.match(new RegExp(wholeWords(words, SEAM), "gi"))?.length ?? 0;
}

function polling(scope: Page | Locator, expectation: string, options: Options) {
  const where = isPage(scope) ? "" : ` in ${scope}`;
  return {
    message: `Expected ${expectation}${where}`,
    intervals: [25, 50, 100],
    ...options,
  };
}

export const checks = {
  async expectText(scope: Page | Locator, text: string, options: Options = {}) {
    const poll = polling(scope, `to see "${text}"`, options);
    await expect.poll(() => timesVisible(scope, text), poll).toBeGreaterThan(0);
  },

  async expectTextCount(
    scope: Page | Locator,
    text: string,
    count: number,
    options: Options = {},
  ) {
    const expectation = `to see "${text}" ${count} times`;
    const poll = polling(scope, expectation, options);
    await expect.poll(() => timesVisible(scope, text), poll).toBe(count);
  },

  /** A page that has not loaded shows nothing, so this waits for it to settle. */
  async expectNoText(
    scope: Page | Locator,
    text: string,
    options: Options = {},
  ) {
    await waits.atRest(pageOf(scope));
    const poll = polling(scope, `not to see "${text}"`, options);
    await expect.poll(() => timesVisible(scope, text), poll).toBe(0);
  },

  async expectGone(locator: Locator, options: Options = {}) {
    await waits.atRest(locator.page());
    await expect(locator.filter({ visible: true })).toHaveCount(0, options);
  },

  async expectStructure(
    scope: Page | Locator,
    structure: string,
    options: Options = {},
  ) {
    const root = isPage(scope) ? scope.locator("body") : scope;
    await expect(root).toMatchAriaSnapshot(structure, options);
  },

  /** For a toast whose text the Journey does not give. */
  async expectToast(page: Page, kind = "any", options: Options = {}) {
    const toasts = page
      .getByRole("alert")
      .or(page.getByRole("status"))
      .or(page.locator("[class*=toast i], [class*=snackbar i]"))
      .filter({ visible: true, hasText: /\S/ });
    const markup = (found: Element[]) => found.map((one) => one.outerHTML);
    const bad = /error|danger|fail|invalid|negative/i;
    const marks: Record<string, RegExp> = { error: bad, warning: /warn/i };
    const isOfKind = (html: string) =>
      kind === "any" || (marks[kind]?.test(html) ?? !bad.test(html));
    await expect
      .poll(async () => (await toasts.evaluateAll(markup)).some(isOfKind), {
        message: `Expected a toast (${kind})`,
        intervals: [25, 50, 100],
        ...options,
      })
      .toBe(true);
  },
};
