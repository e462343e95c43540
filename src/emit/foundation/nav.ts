// Patterns for `toHaveURL` that hold on any origin, however the address is encoded.
import { escapeRegExp } from "./selectors.js";

const ORIGIN = "^[a-z]+://[^/]*";

function encodedOrNot(text: string): string {
  const either = (letter: string) => {
    const [plain, encoded] = [escapeRegExp(letter), encodeURIComponent(letter)];
    if (letter === " ") return "(?:%20|\\+| )";
    return encoded === letter || "/?#&=".includes(letter)
      ? plain
      : `(?:${plain}|${encoded})`;
  };
  return [...text].map(either).join("");
}

/** The origin, and for an app that routes by hash, all up to the hash. */
function start(address: string): string {
  if (/^[a-z]+:\/\//i.test(address)) return "^";
  if (address.startsWith("#")) return `${ORIGIN}[^#]*`;
  return `${ORIGIN}(?:[^#]*#!?)?${address.startsWith("/") ? "" : "/"}`;
}

export const urls = {
  /** On this path, whatever query or anchor it leaves unsaid. `*` is one part of a path, `**` any. */
  at(address: string): RegExp {
    const path = address
      .replace(/\/$/, "")
      .split("**")
      .map((part) => part.split("*").map(encodedOrNot).join("[^/?#]*"))
      .join("[^?]*");
    const rest = address.includes("?") ? "[&#]" : "\\?|#(?![/!].)";
    const from = address.startsWith("*") ? "" : start(address);
    return new RegExp(`${from}${path}/?(?:$|${rest})`);
  },

  containing: (text: string) => new RegExp(encodedOrNot(text)),

  startingWith: (text: string) => new RegExp(start(text) + encodedOrNot(text)),

  endingWith: (text: string) => new RegExp(`${encodedOrNot(text)}$`),
};
