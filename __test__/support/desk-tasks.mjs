// The tasks of the proving ground's order desk, as a person does them. They go by what is seen, in any library.
import fs from "node:fs";

const FIELDS =
  "input:not([type=hidden], [aria-hidden=true]), textarea:not([aria-hidden=true]), select, [role=combobox], [role=slider], [role=switch], [role=spinbutton]";

/** The first control that is drawn in line with a caption, or after it. */
async function fieldOf(person, caption, selector = FIELDS) {
  const label = await person
    .text(new RegExp(`^\\s*${caption}\\s*\\*?\\s*$`))
    .last()
    .boundingBox();
  const all = await person.page.locator(selector).all();
  const boxes = await Promise.all(all.map((one) => one.boundingBox()));
  const distance = (box) =>
    box && box.y + box.height > label.y - 4 ? Math.abs(box.y + box.height / 2 - label.y - label.height / 2) : Infinity;
  return all[boxes.indexOf(boxes.toSorted((one, other) => distance(one) - distance(other))[0])];
}

const type = async (person, caption, text) => person.type(await fieldOf(person, caption), text);
const row = (person, text) => person.page.getByRole("row").filter({ hasText: text });
const save = (person) => person.click(person.text("Save order"));
const see = (person, text) => person.point(person.text(text).last());

async function newOrder(person) {
  await person.click(person.text("New order"));
  await person.text("Save order").waitFor();
  await type(person, "Reference", "ORD-2001");
}

async function choose(person, caption, ...options) {
  const field = await fieldOf(person, caption);
  if (await field.evaluate((it) => it.localName === "select" && it.offsetWidth > 2)) {
    await field.focus();
    return person.page.keyboard.type(options[0]);
  }
  await person.click(field);
  for (const option of options) await person.click(person.text(option).last());
  if (options.length > 1) await person.page.keyboard.press("Escape");
  await person.page.waitForTimeout(500);
}

async function toggle(person, caption) {
  const inLabel = person.page.locator("label:has(input)").filter({ hasText: caption });
  await person.click(
    (await inLabel.count()) > 0
      ? inLabel
      : await surfaceOf(await fieldOf(person, caption, "[role=switch], [type=checkbox]")),
  );
}

/** A hidden input is pressed where it is drawn. */
async function surfaceOf(control) {
  const box = await control.boundingBox();
  return box?.width > 4 ? control : control.locator("..");
}

async function expand(person, name) {
  const [x, y] = await person.pointOf(person.text(name), 0);
  const isOpen = () => person.page.locator("[role=treeitem][aria-expanded=true]").filter({ hasText: name }).count();
  await person.click(person.text(name));
  await person.page.waitForTimeout(500);
  if ((await isOpen()) === 0) await person.page.mouse.click(x - 16, y);
  await person.page.waitForTimeout(500);
}

export const TASKS = {
  async 1101(person) {
    await person.click(person.text("New order"));
    await save(person);
    await see(person, "Reference is required");
    await type(person, "Reference", "ORD-2001");
    await type(person, "Notes", "Leave at the gate");
    await type(person, "Quantity", "12");
    await save(person);
    for (const text of ["Order saved", "Saved notes Leave at the gate", "Saved quantity 12 pieces"])
      await see(person, text);
  },
  async 1102(person) {
    await newOrder(person);
    await choose(person, "Priority", "High");
    await person.point(await fieldOf(person, "Priority"));
    await save(person);
    await see(person, "Saved priority High");
  },
  async 1103(person) {
    await newOrder(person);
    await type(person, "Customer", "Nord");
    await person.click(person.text("Nordic Tools").last());
    await save(person);
    await see(person, "Saved customer Nordic Tools");
  },
  async 1104(person) {
    await newOrder(person);
    await choose(person, "Tags", "Fragile", "Urgent");
    await save(person);
    await see(person, "Saved tags Fragile and Urgent");
  },
  async 1105(person) {
    await newOrder(person);
    const thumb = await fieldOf(person, "Discount", "[role=slider], [type=range]");
    const [x, y] = await person.pointOf(thumb, (await thumb.boundingBox()).width > 60 ? 0.01 : 0.5);
    const value = () => thumb.evaluate((it) => Number(it.ariaValueNow ?? it.value));
    await person.page.mouse.move(x, y);
    await person.page.mouse.down();
    for (let to = x; (await value()) < 30 && to < x + 1200; to += 15) await person.page.mouse.move(to, y);
    await person.page.mouse.up();
    await save(person);
    await see(person, "Saved discount 30 percent");
  },
  async 1106(person) {
    await newOrder(person);
    const opener = person.page.getByRole("button", { name: /choose date|open calendar/i });
    await person.click((await opener.count()) > 0 ? opener : await fieldOf(person, "Delivery date"));
    const next = person.page.locator(
      "[aria-label*='next month' i], [title*='next month' i], [data-testid=next-month], [class*=header-next-btn]",
    );
    await person.click(next.filter({ visible: true }));
    await person.page.waitForTimeout(600);
    await person.click(person.text("15").last());
    await person.text("16").first().waitFor({ state: "hidden" });
    await save(person);
    await see(person, /^Saved date \d{4}-\d\d-15$/);
  },
  async 1107(person) {
    await newOrder(person);
    await person.click(person.text("Express"));
    await person.click(person.text("Gift wrap"));
    await toggle(person, "Notify customer");
    await person.point(person.text("Gift wrap"));
    await save(person);
    await see(person, "Saved shipping Express, wrapped, announced");
  },
  async 1108(person, files) {
    await newOrder(person);
    const chooser = person.page.waitForEvent("filechooser");
    const button = person.text(/upload|select file|choose file|attach a/i);
    await person.click((await button.count()) > 0 ? button.last() : person.page.locator("[type=file]"));
    fs.writeFileSync(`${files}/packing-list.txt`, "Two crates\n");
    await (await chooser).setFiles(`${files}/packing-list.txt`);
    // The file's name slides in, and pushes the button down.
    await person.page.waitForTimeout(1000);
    await save(person);
    await see(person, "Saved attachment packing-list.txt");
  },
  async 1109(person) {
    await person.type(person.page.getByPlaceholder("Search orders").last(), "Fjord");
    await person.text("ORD-1002").waitFor({ state: "hidden" });
    await person.point(person.text("ORD-1007"));
    await person.prefer("has 2 rows");
    await person.point(row(person, "ORD-1007").getByText("Fjord Supplies"));
    await person.checkByKeys("no row ORD-1002");
  },
  async 1110(person) {
    await person.click(person.text("Total"));
    await person.point(person.text("ORD-1007"));
    await person.prefer("first row");
  },
  async 1111(person) {
    await see(person, "ORD-1001");
    await person.click(person.page.locator("[aria-label*=next i], [title*=next i]").or(person.text("Next")));
    await see(person, "ORD-1006");
    await person.checkByKeys("no row ORD-1001");
  },
  async 1112(person) {
    await person.click(row(person, "ORD-1003").getByLabel("Actions"));
    await person.click(person.text("Delete"));
    await see(person, "Delete order?");
    await person.click(person.page.getByRole("button", { name: "Delete", exact: true }).last());
    await see(person, "Order ORD-1003 deleted");
    await person.checkByKeys("no row ORD-1003");
  },
  async 1113(person) {
    for (const order of ["ORD-1002", "ORD-1004"])
      await person.click(await surfaceOf(row(person, order).locator("[type=checkbox]")));
    await person.click(person.text("Approve selected"));
    await see(person, "2 orders approved");
    await person.point(row(person, "ORD-1002").getByText("Approved"));
    await person.point(row(person, "ORD-1003").getByText("Open"));
  },
  async 1114(person) {
    await person.click(person.text("Settings"));
    await person.click(person.text("Advanced"));
    await person.page.waitForTimeout(600);
    await toggle(person, "Maintenance mode");
    await see(person, "Maintenance mode is on");
  },
  async 1115(person) {
    await person.click(person.text("Settings"));
    await person.click(person.text("Regions"));
    await expand(person, "Europe");
    await expand(person, "Norway");
    await person.click(person.text("Bergen"));
    await see(person, "Region: Bergen");
  },
};
