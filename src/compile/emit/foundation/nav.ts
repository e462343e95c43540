// Patterns for `toHaveURL` that hold on any origin, however the address is encoded.
import { appUrl } from "./base-url.js";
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

/** The pattern for an address from its start: under the base URL, or after the hash by which an app routes. */
function fromStart(address: string, pattern: (text: string) => string): string {
  if (/^[a-z]+:\/\//i.test(address)) return `^${pattern(address)}`;
  if (address.startsWith("#")) return `${ORIGIN}[^#]*${pattern(address)}`;
  const path = address.startsWith("/") ? address : `/${address}`;
  return `${ORIGIN}(?:[^#]*#!?${pattern(path)}|${pattern(appUrl(path))})`;
}

function withWildcards(address: string): string {
  return address
    .replace(/\/$/, "")
    .split("**")
    .map((part) => part.split("*").map(encodedOrNot).join("[^/?#]*"))
    .join("[^?]*");
}

export const urls = {
  /** On this path, whatever query or anchor it leaves unsaid. `*` is one part of a path, `**` any. */
  at(address: string): RegExp {
    const path = address.startsWith("*")
      ? withWildcards(address)
      : fromStart(address, withWildcards);
    const rest = address.includes("?") ? "[&#]" : "\\?|#(?![/!].)";
    return new RegExp(`${path}/?(?:$|${rest})`);
  },

  containing: (text: string) => new RegExp(encodedOrNot(text)),

  startingWith: (text: string) => new RegExp(fromStart(text, encodedOrNot)),

  endingWith: (text: string) => new RegExp(`${encodedOrNot(text)}$`),
};
