// A table or a grid: sorting it, and turning its pages.
import type { JSHandle, Locator } from "@playwright/test";
import { type Dom, dom } from "./parts/dom.js";
import { type Held, noEffect, type Options, unfit } from "./parts/held.js";
import { clickPart, provoke, titleOf } from "./parts/reaction.js";

type Order = "ascending" | "descending";

interface Column {
  /** The words of each row, from the top. */
  rows: string[];
  values: string[];
  /** The order that its header states. */
  stated: string;
  markup: string;
}

const HEADER = "th, [role=columnheader]";

/** Runs in the page. By where things are drawn, since a header may be in a table of its own, and rows in any order. */
function columnOf(it: Dom): Column {
  const HEADER = "th, [role=columnheader]";
  const CELL = "td, th, [role=cell], [role=gridcell], [role=rowheader]";
  const around = it.around(it.element);
  const header = around.find((one) => one.matches(HEADER)) ?? it.element;
  const { left, width, top } = header.getBoundingClientRect();
  const topOf = (one: Element) => one.getBoundingClientRect().top;
  const isData = (row: Element) =>
    it.isDrawn(row) &&
    !around.includes(row) &&
    !row.closest("thead, tfoot") &&
    (topOf(row) > top || !it.find(row, "[role=columnheader]").length);
  let rows: Element[] = [];
  for (const box of around.slice(1, 16)) {
    rows = it.find(box, "tr, [role=row]").filter(isData);
    if (rows.length > 0) break;
  }
  rows.sort((one, other) => topOf(one) - topOf(other));
  const isUnder = (cell: Element) => {
    const box = cell.getBoundingClientRect();
    return box.left <= left + width / 2 && box.right >= left + width / 2;
  };
  const cells = rows.flatMap((row) => it.find(row, CELL).find(isUnder) ?? []);
  return {
    rows: rows.map(it.text),
    values: cells.map(it.text).filter(Boolean),
    stated: it.find(header, "[aria-sort]")[0]?.ariaSort ?? "",
    markup: header.outerHTML,
  };
}

/** The orders that the values are in. Nothing if there is no telling, as of dates and sizes. */
function ordersOf(values: string[]): Order[] | undefined {
  const AMOUNT = /^[^\p{L}\d-]{0,2}(-?[\d,]+(\.\d+)?)[^\p{L}\d]{0,2}$/u;
  const isAmount = (value: string) =>
    AMOUNT.test(value) && !/,\d\d?\b/.test(value);
  const amount = (value: string) =>
    Number(AMOUNT.exec(value)?.[1]?.replace(/,/g, ""));
  const shapes = new Set(values.map((value) => value.replace(/\d/g, "0")));
  const isCode =
    shapes.size === 1 && /^(\D+0+|0000-00-00.*)$/.test([...shapes][0]!);
  const areAmounts = values.every(isAmount);
  if (!areAmounts && !isCode && values.some((value) => /\d/.test(value)))
    return;
  const steps = values
    .slice(1)
    .map((value, at) =>
      areAmounts
        ? amount(value) - amount(values[at]!)
        : value.localeCompare(values[at]!, "en"),
    );
  const orders: Order[] = [];
  if (steps.every((step) => step >= 0)) orders.push("ascending");
  if (steps.every((step) => step <= 0)) orders.push("descending");
  return orders;
}

type Part = (held: Held) => Promise<JSHandle<Element | undefined>>;

const title: Part = (held) => held.dom.evaluateHandle(titleOf);

const icon: Part = (held) =>
  held.dom.evaluateHandle((it, selector) => {
    const header = it.around(it.element).find((one) => one.matches(selector));
    const isIcon = (one: Element) =>
      it.isDrawn(one) &&
      one.getBoundingClientRect().width <= 56 &&
      !/\p{L}/u.test(it.text(one)) &&
      /sort|order|caret|arrow/i.test(it.marks(one));
    return header && it.within(header).slice(1).find(isIcon);
  }, HEADER);

function sortOnce(
  header: Locator,
  part: Part,
  order: Order | undefined,
  options: Options,
) {
  return provoke(header, options, async (reaction, held) => {
    const column = () => held.dom.evaluate(columnOf);
    const [before, target] = [await column(), (await part(held)).asElement()];
    if (!target) throw unfit("its header has no icon to sort by");
    await clickPart(held, target);
    // A header may only offer to sort.
    const name = new RegExp(`^(sort )?${order?.slice(0, 3) ?? "asc"}`, "i");
    const offer = held.page.getByRole("menuitem", { name });
    let hasTaken = false;
    await reaction.expect(
      "the order of the rows to change",
      "them as they were",
      async () => {
        if (!hasTaken && (hasTaken = (await offer.count()) === 1))
          await offer.click(held.timing);
        const now = await column();
        if (before.rows.length === 0)
          return now.markup !== before.markup || reaction.hasChanged();
        if (now.rows.join("\n") !== before.rows.join("\n")) return true;
        // They may have been in order already.
        const hasAnswered =
          now.markup !== before.markup || reaction.hasRouted();
        const orders = ordersOf(now.values);
        const isAsStated = /scending/.test(now.stated)
          ? orders?.includes(now.stated as Order)
          : orders?.length;
        return (
          hasAnswered &&
          (orders === undefined ||
            Boolean(isAsStated) ||
            now.values.some(isWord))
        );
      },
    );
    await held.soon();
  });
}

/** Words may have an order of their own, as priorities do. */
const isWord = (value: string) => /\p{L}/u.test(value);

/** A header goes round its orders, one click at a time. */
async function sort(
  header: Locator,
  part: Part,
  options: Options & { order?: Order },
) {
  const { order, ...rest } = options;
  if (!order) return sortOnce(header, part, order, rest);
  await header.waitFor(
    rest.timeout === undefined ? {} : { timeout: rest.timeout },
  );
  const own = await header.evaluateHandle(dom);
  const words = await own.evaluate(
    (it) => it.lines(it.element)[0]?.replace(/[^\p{L}\d)]+$/u, "") ?? "",
  );
  const frame = await (await header.elementHandle())?.ownerFrame();
  // Its name may come to say how it sorts.
  const renamed = (frame ?? header.page())
    .locator(HEADER)
    .filter({ hasText: words, visible: true });
  for (let clicks = 0; ; clicks++) {
    await frame?.waitForLoadState("domcontentloaded");
    const now = (await header.count()) === 1 ? header : renamed;
    const { stated, values } = await (
      await now.evaluateHandle(dom)
    ).evaluate(columnOf);
    const orders = ordersOf(values);
    const isStated = /scending/.test(stated);
    // Rows that only happen to be in order say nothing of the pages after them.
    if (isStated ? stated === order : clicks > 0 && orders?.includes(order))
      return;
    if (clicks === 3)
      throw noEffect(
        `the rows in ${order} order`,
        "them in another, or in none that can be told",
      );
    await sortOnce(now, part, order, rest);
  }
}

export const dataGrid = {
  /** With no `order`, it is one click on the column's title. */
  async sort(header: Locator, options: Options & { order?: Order } = {}) {
    await sort(header, title, options);
  },

  async sortByIcon(header: Locator, options: Options & { order?: Order } = {}) {
    await sort(header, icon, options);
  },

  /** What the pager says of itself proves nothing. */
  async turnPage(control: Locator, options: Options = {}) {
    const isCurrent = (it: Dom) =>
      it
        .around(it.element)
        .slice(0, 2)
        .some(
          (one) =>
            one.matches("[aria-current]:not([aria-current=false])") ||
            (/^\d+$/.test(it.text(one)) &&
              /\b(active|selected|current)\b/.test(one.classList.value)),
        );
    await provoke(
      control,
      options,
      async (reaction, held) => {
        if (await held.dom.evaluate(isCurrent)) return;
        await control.click(held.timing);
        await reaction.expect("another page", "the same one", () =>
          reaction.hasChanged(),
        );
      },
      true,
    );
  },
};
