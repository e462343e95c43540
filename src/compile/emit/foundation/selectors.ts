// Ways to match a name as a person reads it, whatever its case, spacing or quotes.
import type { FrameLocator, Locator, Page } from "@playwright/test";
import { LOOK_ALIKES } from "./look-alikes.js";

export type Scope = Page | FrameLocator | Locator;

const LETTER = "0-9A-Za-z\\u00C0-\\u024F\\u0370-\\u052F";
const DECORATION =
  "[\\s:*.!?+\\u2026\\u00AB\\u00BB\\u2039\\u203A\\u200B\\u2190-\\u2BFF\\uD800-\\uF8FF\\uFE0F]*";

export function escapeRegExp(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
}

/** `seam` matches what may stand between two letters without parting them. */
function loosely(text: string, seam = ""): string {
  const letters = (word: string) =>
    [...word].map(
      (letter) =>
        LOOK_ALIKES.find((kind) => new RegExp(kind).test(letter)) ??
        escapeRegExp(letter),
    );
  return text
    .trim()
    .split(/\s+/)
    .map((word) => letters(word).join(seam && `${seam}*`))
    .join(`[\\s${seam}]+`);
}

/** The whole name, with a colon, an asterisk or an icon around it allowed. */
export function wholeName(name: string): RegExp {
  const bare = name.replace(/[\s:*]+$/, "") || name;
  return new RegExp(`^${DECORATION}${loosely(bare)}${DECORATION}$`, "i");
}

/** Whole words within a longer text: "1 item" is not in "11 items" or "2.1 item". */
export function wholeWords(words: string, seam = ""): RegExp {
  const text = words.trim();
  let [start, end] = ["", ""];
  if (new RegExp(`^[${LETTER}]`).test(text)) start = `(?<![${LETTER}])`;
  if (new RegExp(`[${LETTER}]$`).test(text)) end = `(?![${LETTER}])`;
  if (/^\d/.test(text)) start += "(?<!\\d[.,]|(?:^|\\s)[-\\u2212])";
  if (/\d$/.test(text)) end += "(?![.,]\\d)";
  return new RegExp(start + loosely(text, seam) + end, "i");
}

export function startingWith(text: string): RegExp {
  return new RegExp(`^\\s*${loosely(text)}`);
}

export function endingWith(text: string): RegExp {
  return new RegExp(`${loosely(text)}\\s*$`);
}

/** Whatever can be clicked and answers to the name, with or without a count, since people call links buttons. */
export function anyControl(scope: Scope, name: string): Locator {
  const count = /\d$/.test(name) ? "" : "(\\s*\\(?\\d+\\+?\\)?\\s*)?";
  const pattern = new RegExp(
    `${wholeName(name).source.slice(0, -1)}${count}$`,
    "i",
  );
  const roles = ["button", "link", "menuitem", "tab", "option"] as const;
  return roles
    .flatMap((role) => [
      scope.getByRole(role, { name: pattern }),
      scope.getByRole(role).filter({ hasText: pattern }),
    ])
    .reduce((all, more) => all.or(more));
}

/** Whatever takes input and answers to the name. */
export function anyField(scope: Scope, name: string): Locator {
  const pattern = wholeName(name);
  return scope
    .getByLabel(pattern)
    .or(scope.getByPlaceholder(pattern))
    .or(scope.getByRole("textbox", { name: pattern }))
    .or(scope.getByRole("combobox", { name: pattern }));
}
