// Checks on what a person can see. Their options say how the page showed it when the test was written.
/// <reference lib="es2023" />
/// <reference lib="dom.iterable" />
import type { Locator, Page } from "@playwright/test";
import { wholeName } from "./selectors.js";
import type { FoundElement } from "./sight/elements.js";
import {
  type Absence,
  expectAbsent,
  expectPresent,
  finishWork,
  insist,
  LENIENT,
  type Timing,
} from "./sight/holding.js";
import {
  isPage,
  lookForElements,
  lookForWords,
  optionsOf,
  pageOf,
  type Scope,
} from "./sight/looking.js";
import { called, quoted, sought, shownInstead } from "./sight/wording.js";
import {
  ANYHOW,
  type Found,
  type Look,
  type Sighting,
  type Wanted,
} from "./sight/words.js";

const isSeen = (thing: Found) => thing.fits && !thing.isCovered;

function forWords(
  scope: Scope,
  text: string | null,
  wanted: Wanted,
  how: "to" | "not to",
) {
  return {
    page: pageOf(scope),
    expectation: `${how} see ${sought(text, wanted)}`,
    look: () => lookForWords(scope, text, wanted, how === "to"),
  };
}

function forElements(
  locator: Locator,
  expectation: string,
  everywhere = false,
) {
  const look = () => lookForElements(locator, everywhere);
  return { page: locator.page(), expectation, look };
}

/** An empty expectation means that the place is empty; of a message, that there is none. */
function expectNothing(scope: Scope, options: Wanted & Timing): Promise<void> {
  if (options.since) return sight.expectNoToast(pageOf(scope), options);
  const judge = ({ places }: Look) =>
    places.length > 0 && places.join("") === ""
      ? ""
      : shownInstead.ofPlaces(places);
  return expectPresent(forWords(scope, "", options, "to"), judge, options);
}

/** Lower on the page, or later on the same line. */
const follows = (later: Sighting, earlier: Sighting) =>
  later.at[0] >= earlier.at[1] - 2 ||
  (later.at[1] > earlier.at[0] + 2 && later.at[2] > earlier.at[2]);

export const sight = {
  /** One look, which asserts nothing. With `null` for a text, it looks for any notice. */
  look: lookForWords,

  /**
   * Lets the last action do its work, so that the assertion after it does not hold only in passing.
   * An element that is there must be one that can be seen.
   */
  async settled(scope: Scope): Promise<void> {
    await finishWork(pageOf(scope), true);
    if (isPage(scope)) return;
    await insist(`to see ${called(scope)}`, async () => {
      const look = await lookForElements(scope);
      const isUnseen =
        look.hidden + look.found.length > 0 && !look.found.some(isSeen);
      return isUnseen ? shownInstead.ofElements(look) : "";
    });
  },

  /** Before an assertion that a field does not hold a value, which proves nothing on a broken page. */
  async atRest(scope: Scope): Promise<void> {
    const check = forWords(pageOf(scope), "", {}, "to");
    check.expectation = "a page that works";
    await expectAbsent(check, () => false, LENIENT);
    await sight.settled(scope);
  },

  /** What remains of a time limit that counts from the last action. */
  async timeLeft(page: Page, limit: number): Promise<number> {
    const { actedAt } = await lookForWords(page, "", {});
    return Math.max(100, (actedAt || Date.now()) + limit - Date.now());
  },

  async expectText(scope: Scope, text: string, options: Wanted & Timing = {}) {
    if (text.trim() === "") return expectNothing(scope, options);
    const judge = (look: Look) =>
      look.found.some(isSeen) ? "" : shownInstead.ofWords(look, text, options);
    await expectPresent(forWords(scope, text, options, "to"), judge, options);
  },

  /** From words alone: an action must have brought it, or it must be marked as one. */
  async expectError(scope: Scope, text: string, options: Wanted & Timing = {}) {
    const asError: Wanted = { since: "load", kind: "error", unmarked: true };
    await sight.expectText(scope, text, { ...ANYHOW, ...asError, ...options });
  },

  async expectTextCount(
    scope: Scope,
    text: string,
    count: number,
    options: Wanted & Timing = {},
  ) {
    const check = forWords(scope, text, options, "to");
    check.expectation += ` ${count} times`;
    const judge = ({ found, places }: Look) => {
      const times = found.filter(isSeen).length;
      if (places.length === 0) return "no such place";
      return times === count
        ? ""
        : `it ${times} ${times === 1 ? "time" : "times"}`;
    };
    await expectPresent(check, judge, options);
  },

  /** By default the words must not stand anywhere, even as a part of a text. */
  async expectNoText(
    scope: Scope,
    text: string,
    options: Wanted & Absence = {},
  ) {
    const wanted: Wanted = { ...ANYHOW, ...options };
    const check = forWords(scope, text, wanted, "not to");
    if (text.trim() !== "")
      return expectAbsent(check, (one) => one.fits, options);
    const judge = ({ places }: Look) =>
      places.length > 0 && !places.includes("")
        ? ""
        : shownInstead.ofPlaces(places);
    await expectPresent(check, judge, options);
  },

  async expectOrder(
    scope: Scope,
    texts: string[],
    options: Wanted & Timing = {},
  ) {
    const wanted: Wanted = { ...ANYHOW, ...options };
    for (const text of texts) await sight.expectText(scope, text, wanted);
    const disorder = async () => {
      const looks = texts.map((text) => lookForWords(scope, text, wanted));
      // Of several, one in the content that is a text of its own is meant.
      const firsts = (await Promise.all(looks)).map(({ found }) => {
        const seen = found.filter(isSeen);
        const rank = ({ zone, as }: Sighting) =>
          (zone === "control" ? 2 : 0) + (as === "part" ? 1 : 0);
        return seen.sort((one, other) => rank(one) - rank(other))[0];
      });
      const at = firsts.findIndex(
        (one, at) => !one || (at > 0 && !follows(one, firsts[at - 1]!)),
      );
      if (at < 0) return "";
      const [text = "", before = ""] = [texts[at], texts[at - 1]];
      return firsts[at]
        ? `${quoted(text)} before ${quoted(before)}`
        : `no ${quoted(text)}`;
    };
    const all = texts.map(quoted).join(", ");
    await insist(
      `to see ${all} in that order`,
      disorder,
      () => options.timeout ?? options.within,
    );
  },

  /** A toast must have come with the last action. With `null` for its text, any will do. */
  async expectToast(
    page: Page,
    text: string | null,
    options: Wanted & Timing = {},
  ) {
    const wanted: Wanted & Timing = {
      since: "action",
      in: "notice",
      ...options,
    };
    if (text !== null) return sight.expectText(page, text, wanted);
    const judge = (look: Look) =>
      look.found.some(isSeen) ? "" : shownInstead.ofWords(look, "", wanted);
    const check = forWords(page, null, { ...wanted, as: "part" }, "to");
    await expectPresent(check, judge, options);
  },

  async expectNoToast(
    page: Page,
    options: Pick<Wanted, "kind"> & Absence = {},
  ) {
    const { kind } = options;
    const wanted: Wanted = {
      as: "part",
      since: options.goes ? undefined : "action",
      kind,
    };
    const check = forWords(page, null, wanted, "not to");
    await expectAbsent(check, (one) => one.fits, {
      ...LENIENT,
      ...options,
    });
  },

  /** The page works, shows no message that it marks or words as an error, and calls no field invalid. */
  async expectNoError(page: Page, options: Timing = {}) {
    const wanted: Wanted = { as: "part", kind: "error" };
    const check = {
      ...forWords(page, null, wanted, "not to"),
      expectation: "no error",
    };
    const isError = (one: Sighting) =>
      one.fits &&
      /\p{L}{2}/u.test(one.line) &&
      !/^(0|no) errors?\b/i.test(one.line);
    await expectAbsent(check, isError, {
      despite: ["signIn", "script"],
      ...options,
    });
    const invalid = page
      .locator("[aria-invalid=true], :user-invalid")
      .filter({ visible: true });
    const fault = async () =>
      (await invalid.count()) > 0 ? "a field that is marked as invalid" : "";
    await insist("no error", fault, () => options.timeout);
  },

  async expectVisible(locator: Locator, options: Timing = {}) {
    const judge = (look: Look<FoundElement>) =>
      look.found.some(isSeen) ? "" : shownInstead.ofElements(look);
    await expectPresent(
      forElements(locator, `to see ${called(locator)}`),
      judge,
      options,
    );
  },

  async expectCount(locator: Locator, count: number, options: Timing = {}) {
    const judge = ({ found }: Look<FoundElement>) => {
      const things = found.filter((one) => one.isListed);
      if (things.length > 0 && things.every((one) => one.isCovered))
        return "them under a cover";
      return things.length === count ? "" : `${things.length}`;
    };
    await expectPresent(
      forElements(locator, `to see ${count} of them`),
      judge,
      options,
    );
  },

  /** `from` is the place that it must be absent from, which must itself be there. `listed` counts as `expectCount` does. */
  async expectGone(
    locator: Locator,
    options: Absence & { from?: Locator; listed?: boolean } = {},
  ) {
    const check = forElements(locator, `not to see ${called(locator)}`, true);
    const look = async () => {
      const isThere = !options.from || (await options.from.count()) > 0;
      return { ...(await check.look()), places: isThere ? [""] : [] };
    };
    // The toast that says that a row was deleted is no row.
    const isRow = String(locator).includes("getByRole('row')");
    await expectAbsent(
      { ...check, look },
      (one) =>
        !(isRow && one.isNews) &&
        (options.listed ? one.isListed : !one.isPlaceholder),
      options,
    );
  },

  /** A list that is drawn only while it is open is opened, and closed again. */
  async expectOption(
    dropdown: Locator,
    text: string,
    options: Timing & { not?: boolean } = {},
  ) {
    await finishWork(dropdown.page(), true);
    const isClosed = (await optionsOf(dropdown)).length === 0;
    if (isClosed) await dropdown.click();
    const fault = async () => {
      const offered = await optionsOf(dropdown);
      const has = offered.some((one) => wholeName(text).test(one));
      if (offered.length === 0) return "no options";
      return has === Boolean(options.not)
        ? `the options ${quoted(offered.join(", "))}`
        : "";
    };
    const expectation = `${options.not ? "not " : ""}to be offered ${quoted(text)}`;
    await insist(expectation, fault, () => options.timeout ?? options.within);
    if (isClosed) await dropdown.page().keyboard.press("Escape");
  },
};
