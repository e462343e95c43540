// Patterns for `toHaveURL` that hold on any origin, however the address is encoded.
// They compare whole segments and values, so a negative check takes the wider `anyUrl`.
import { appUrl } from "./base-url.js";
import {
  described,
  encodedOrNot,
  endOf,
  fromStart,
  NO_ROUTE_FOLLOWS,
  startOf,
  wholePath,
} from "./url-parts.js";

/** The end of the text, and of what it says about the page. The app's own folder is on every route. */
function endOfPlace(text: string): string {
  const isPath = /^[^:?#=]*\//.test(text);
  const isBase = `${appUrl("/")}/`.startsWith(text.replace(/\/?$/, "/"));
  return endOf(text) + (isPath && !isBase ? NO_ROUTE_FOLLOWS : "");
}

export const urls = {
  /** On this path, whatever query or anchor it leaves unsaid. `*` is one part of a path, `**` any. */
  at(address: string): RegExp {
    const start = address.startsWith("*") ? "^(?:[^#]*#)?[^?#]*" : "";
    const filled = address.endsWith("/*") ? "(?<!/)" : "";
    const pattern = start + wholePath(address, filled + NO_ROUTE_FOLLOWS);
    return described(`to be "${address}"`, pattern);
  },

  /** Whole segments of the path, whole pairs of the query, or a whole word. */
  containing(text: string): RegExp {
    // Every address has a slash.
    if (text === "/") return urls.at(text);
    const pattern = startOf(text) + encodedOrNot(text) + endOfPlace(text);
    return described(`to contain "${text}"`, pattern);
  },

  startingWith(text: string): RegExp {
    const path = /^([a-z]+:\/\/|[/#])/i.test(text) ? text : `/${text}`;
    const pattern = fromStart(path, encodedOrNot) + endOfPlace(path);
    return described(`to start with "${text}"`, pattern);
  },

  endingWith: (text: string) =>
    described(
      `to end with "${text}"`,
      `${startOf(text)}${encodedOrNot(text)}$`,
    ),
};
