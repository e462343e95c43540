// What a check that fails says: what it expected, and what the page showed in that place.
import type { Found, Look, Wanted } from "./words.js";

export const quoted = (text: string) =>
  `"${text.length > 160 ? `${text.slice(0, 160)}…` : text}"`;

const withArticle = (words: string) =>
  `${/^[aeiou]/.test(words) ? "an" : "a"} ${words}`;

export function sought(text: string | null, wanted: Wanted): string {
  const { column, label, under, above, leftOf, rightOf, beside } = wanted;
  const sides = {
    under,
    above,
    "left of": leftOf,
    "right of": rightOf,
    beside,
  };
  const message =
    `${wanted.kind ?? (wanted.since ? "new" : "")} message`.trim();
  return [
    text === null ? withArticle(message) : text ? quoted(text) : "nothing",
    text && (wanted.kind ?? wanted.since) && `as ${withArticle(message)}`,
    column && `in the column ${quoted(column)}`,
    label && `as the value of ${quoted(label)}`,
    wanted.message && "at the field",
    ...Object.entries(sides).map(([side, of]) => of && `${side} ${quoted(of)}`),
  ]
    .filter(Boolean)
    .join(" ");
}

/** What a locator's last call looks for, if its words can be told. */
export function called(locator: { toString(): string }): string {
  const last =
    String(locator)
      .split(/\.(?=getBy|locator\()/)
      .pop() ?? "";
  const [, role, name] =
    /^getByRole\('(\w+)'(?:, \{ name: '(.+?)')?/.exec(last) ?? [];
  const [, words = name] =
    /^getBy(?:Text|Label|Placeholder|AltText)\('(.+?)'/.exec(last) ?? [];
  const usual: Record<string, string> = {
    textbox: "field",
    combobox: "dropdown",
    img: "picture",
    listitem: "item",
  };
  const thing = [role && `the ${usual[role] ?? role}`, words && quoted(words)];
  return thing.filter(Boolean).join(" ") || "it";
}

/** The line that has most of the words. */
function nearest(lines: string[], text: string): string | undefined {
  const words = text.toLowerCase().match(/[\p{L}\d]+/gu) ?? [];
  const score = (line: string) =>
    words.filter((word) => line.toLowerCase().includes(word)).length;
  const [best] = lines.toSorted(
    (a, b) => score(b) - score(a) || a.length - b.length,
  );
  return best && score(best) * 2 >= words.length ? best : undefined;
}

export const shownInstead = {
  ofPlaces(places: string[]): string {
    if (places.length === 0) return "no such place";
    const all = places
      .filter(Boolean)
      .join(", ")
      .replace(/\n/g, " ")
      .replace(/^: ?/, "");
    return all ? quoted(all) : "nothing there";
  },

  ofWords(look: Look, text: string, wanted: Wanted): string {
    const { found, places, notices, troubles } = look;
    const [it] = found;
    if (found.some((one) => one.fits)) return "it under a cover";
    if (it && wanted.since && found.every((one) => one.since !== "action")) {
      return notices[0]
        ? quoted(notices[0])
        : `only ${quoted(it.line)}, which was there before`;
    }
    if (it && wanted.kind && it.kind !== wanted.kind) {
      return `${quoted(it.line)} as ${withArticle(`${it.kind ?? "plain"} message`)}`;
    }
    if (it?.zone === "control")
      return `only ${quoted(it.line)} on a control or in the navigation`;
    if (it?.line === text)
      return `${quoted(text)} only elsewhere, or with more beside it`;
    if (it) return quoted(it.line);
    if (look.hidden > 0) return "it only where no one can see it";
    if (troubles.crash) return troubles.crash;
    if (wanted.since && !wanted.message)
      return notices[0] ? quoted(notices[0]) : "no new message";
    const near = nearest(places.join("\n").split("\n"), text);
    if (places.join("").length <= 160) return shownInstead.ofPlaces(places);
    return near ? quoted(near) : "nothing like it";
  },

  ofElements({ found, hidden, troubles }: Look<Found>): string {
    if (found.some((one) => one.fits)) return "it under a cover";
    if (found.length > 0) return "a picture that did not load";
    if (hidden > 0) return "it only where no one can see it";
    return troubles.crash ?? "nothing like it";
  },
};
