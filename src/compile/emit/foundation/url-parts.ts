// The parts of an address as patterns, and the patterns for what `urls` does not cover.
import { appUrl } from "./base-url.js";
import { escapeRegExp } from "./selectors.js";

const ORIGIN = "^[a-z]+://[^/]*";
const WHOLE_URL = /^[a-z]+:\/\//i;
const IN_FRAGMENT = "^[^#]*#[^?]*";
const BEFORE_PAIR =
  "^(?:(?:[^#]*#)?[^?#]*(?:\\?(?:[^#]*[&;])?|;)|[^#]*#(?:[^?]*&)?)";
/** A value such as that of `?next=/home` says where the visitor is not. */
const NOT_IN_OTHER_ADDRESS = "(?<![?&][^=&#]*=(?:/|%2[Ff]|https?[:%])[^&#]*)";
const EXTENSION = "(?:\\.(?:html?|php|aspx?|jsp|json))?";

/** Where an app routes by the hash, the path before it does not tell the page. */
export const NO_ROUTE_FOLLOWS = "(?![^#]*#(?:!/?|/)[^/?])";

/** `words` can never match. They come first so that a failure says what was expected. */
export function described(words: string, pattern: string): RegExp {
  return new RegExp(`(?!)${escapeRegExp(words)}|${pattern}`);
}

export function encodedOrNot(text: string): string {
  const either = (letter: string, at: number, all: string[]) => {
    const [plain, encoded] = [escapeRegExp(letter), encodeURIComponent(letter)];
    if (letter === " ") return "(?:%20|\\+| )";
    const marks = all.lastIndexOf("=", at) < 0 ? "/?#&=" : "?#&=";
    return encoded === letter || marks.includes(letter)
      ? plain
      : `(?:${plain}|${encoded})`;
  };
  return [...text].map(either).join("");
}

/** `*` is one part of a path, and `**` any. */
export function withWildcards(address: string): string {
  return address
    .replace(/\/$/, "")
    .split("**")
    .map((part) => part.split("*").map(encodedOrNot).join("[^/?#]*"))
    .join("[^?]*");
}

/** The pattern for an address from its start: under the base URL, or after the hash by which an app routes. */
export function fromStart(
  address: string,
  pattern: (text: string) => string,
): string {
  if (WHOLE_URL.test(address)) return `^${pattern(address)}`;
  if (address.startsWith("#")) return `${ORIGIN}[^#]*${pattern(address)}`;
  const path = address.startsWith("/") ? address : `/${address}`;
  return `${ORIGIN}(?:[^#]*#!?${pattern(path)}|${pattern(appUrl(path))})`;
}

/** Up to the end of the path, whatever query or anchor the address leaves unsaid. */
export function wholePath(address: string, atItsEnd = ""): string {
  const path = address.startsWith("*")
    ? withWildcards(address)
    : fromStart(address, withWildcards);
  const rest = address.includes("?") ? "[&#]" : "\\?|#(?![/!].)";
  return `${path}${atItsEnd}/?(?:$|${rest})`;
}

const isWord = (text: string) => !/[/?#&=]/.test(text);

/** What must come before the text, for it to start a segment, a pair of the query or a word. */
export function startOf(text: string): string {
  if (WHOLE_URL.test(text)) return "^";
  if (text.startsWith("/")) return `(?:${ORIGIN}(?:/[^?#]*)?|${IN_FRAGMENT})`;
  if (text.startsWith("?")) return "^(?:[^#]*#)?[^?#]*";
  if (/^[#&=]/.test(text)) return "";
  if (/^[^/?#]*[=&]/.test(text)) return BEFORE_PAIR;
  if (!isWord(text)) return "^(?:[^#]*#!?)?(?:[^?#]*/|[a-z]+://[^/]*\\.)?";
  if (/^[-_.:]/.test(text)) return NOT_IN_OTHER_ADDRESS;
  // A host's numbers are the same on every page.
  const pastHost = /^\d+$/.test(text) ? `${ORIGIN}/.*` : "";
  return `${pastHost}(?:(?<=%[0-7][\\dA-Fa-f])|(?<![A-Za-z\\d%]))${NOT_IN_OTHER_ADDRESS}`;
}

/** What must follow the text, for it to end a segment, a value or a word. One that ends as `/id-` does is left open. */
export function endOf(text: string): string {
  if (/[-_.:/?#&=]$/.test(text)) return "";
  if (isWord(text)) return "(?![A-Za-z\\d]|%[89A-Fa-f])";
  if (/=[^&#]*$/.test(text)) return "(?![^&#;])";
  if (/[?&][^#]*$/.test(text)) return "(?![^=&#;])";
  if (/^[a-z]+:\/\/[^/]*$/i.test(text)) return "(?![^:/])";
  return `${EXTENSION}(?![^/?#;])`;
}

/** The address of a response. `/api/orders` is not `/api/orders/7`, which `/api/orders/*` is. */
export function responseUrl(address: string): RegExp {
  const isPath = /^(?![a-z]+:\/\/[^/]*\/?$)[^?#=]*\/[^?#=]*$/i.test(address);
  const start = address.startsWith("*") ? "^[^?#]*" : startOf(address);
  const rest = isPath
    ? `${withWildcards(address)}${EXTENSION}/?(?![^?#;])`
    : address.split("*").map(encodedOrNot).join("[^&#]*") + endOf(address);
  return described(address, start + rest);
}

/** For an address that the page must not have. A part of a segment or of a value is enough to fail. */
export const anyUrl = {
  at: (address: string) => described(`to be "${address}"`, wholePath(address)),

  containing: (text: string) =>
    described(`to contain "${text}"`, encodedOrNot(text)),

  startingWith: (text: string) =>
    described(`to start with "${text}"`, fromStart(text, encodedOrNot)),

  endingWith: (text: string) =>
    described(`to end with "${text}"`, `${encodedOrNot(text)}$`),
};
