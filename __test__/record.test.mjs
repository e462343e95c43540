// `record` and `look`, on a small desk that keeps its orders on the server.
import assert from "node:assert/strict";
import { text as bodyOf } from "node:stream/consumers";
import test from "node:test";
import { initialised } from "./support/implemented.mjs";
import { assertExit, journey, Project, serve } from "./support/index.mjs";
import { admitPerson, startRecording } from "./support/person.mjs";

const PASSWORD = "c0rrect h0rse";

const LOG_IN = `<h1>Sign in</h1><form method=post action=/login>
  <label>User <input name=user></label> <label>Password <input name=password type=password></label>
  <button>Sign in</button></form>`;

const FORM = `<h1>New order</h1><form method=post action=/orders>
  <label>Item <input name=item></label>
  <label>Size <select name=size><option>Small<option>Large</select></label>
  <label><input type=checkbox name=gift> Gift</label>
  <label>Notes <textarea name=notes></textarea></label>
  <label>Plan <input type=file name=plan></label>
  <button>Save</button></form>
  <div><select aria-label=Shelf><option>Top<option>Bottom</select><button>Move</button></div>
  ${["Crates", "Drums"].map((name) => `<div class=bay><b>${name}</b> <i>full</i> <button>Empty</button></div>`).join("")}
  <script>addEventListener("click", (event) => (document.title = event.target.localName))</script>`;

function desk() {
  const orders = [{ number: 700, item: "Rope", size: "Small" }];
  const row = ({
    number,
    item,
    size,
  }) => `<tr><td>SO-${number}<td>${item}<td>${size}<td><form method=post action=/drop?${number}
    onsubmit="return confirm('Sure?')"><button>Delete</button></form>`;
  const handle = async (request, response) => {
    const [path, query] = request.url.split("?");
    const form = Object.fromEntries(new URLSearchParams(await bodyOf(request)));
    const go = (location, headers) => response.writeHead(303, { location, ...headers }).end();
    const show = (html) => response.writeHead(200, { "content-type": "text/html" }).end(`<!doctype html>${html}`);
    if (path === "/login") return form.password === PASSWORD ? go("/", { "set-cookie": "in=1" }) : show(LOG_IN);
    if (!request.headers.cookie) return go("/login");
    if (path === "/orders") return go(`/order?${orders.push({ ...form, number: 700 + ++desk.made }) - 1}`);
    if (path === "/drop")
      orders.splice(
        orders.findIndex(({ number }) => String(number) === query),
        1,
      );
    if (path === "/drop") return go("/");
    const nav = "<nav><a href=/>Orders</a> <a href=/new>New</a> <a href=/logout>Log out</a></nav>";
    if (path === "/new") return show(nav + FORM);
    const { number, size, gift, notes, plan } = orders[query] ?? {};
    if (path === "/order")
      return show(
        `${nav}<h1>Order SO-${number}</h1><p>${size}, ${gift}, ${notes.split("\n").length} lines, ${plan}</p>`,
      );
    show(`${nav}<h1>Orders</h1><table><tr><th>Number<th>Item<th>Size<th></tr>${orders.map(row).join("")}</table>`);
  };
  return { handle, orders };
}
desk.made = 0;

const stepsOf = (text) => text.match(/^(?:- |### ).*$/gm);

test("record and look", async (t) => {
  const app = desk();
  const env = { ARTK_BASE_URL: (await serve(t, app.handle)).url };
  const project = admitPerson(await initialised(t));
  const file = "journeys/JRN-0001-an-order-comes-and-goes.md";
  const credentials = { ...env, ARTK_ACTOR_USER_USERNAME: "ada", ARTK_ACTOR_USER_PASSWORD: PASSWORD };

  await t.test("a task becomes a Journey and a proven test, and its password is in no file", async (t) => {
    const person = await startRecording(t, project, ["--mode", "quick"], env);
    const { page, toolbar } = person;
    await person.type(page.getByLabel("User"), "ada");
    await page.keyboard.press("Tab");
    await page.keyboard.type(`${PASSWORD}\n`);
    await person.click(person.text("New"));
    await person.type(page.getByLabel("Item"), "Mug {{runId}}x");
    await page.keyboard.press("Backspace");
    await page.keyboard.press("Tab");
    await page.keyboard.type("L");
    await person.click(person.text("Gift"));
    await person.type(page.getByLabel("Notes"), 'Say "hi"\nTwice');
    const chooser = page.waitForEvent("filechooser");
    await person.click(page.getByLabel("Plan"));
    await (await chooser).setFiles(Project.empty(t).write("plan.txt", "North").path("plan.txt"));

    const before = await page.evaluate(() => document.documentElement.outerHTML);
    await person.point(page.getByRole("button", { name: "Save" }));
    assert.equal(await page.evaluate(() => document.documentElement.outerHTML), before, "pointing reached the app");
    await page.keyboard.press("Alt+Shift+Z");
    await person.sees("Upload");

    await person.click(page.getByRole("button", { name: "Save" }));
    await person.point(person.text(/^Large, on/));
    await person.point(page.getByRole("heading"), "Keep a value");
    await toolbar.getByLabel("Title of the Journey").fill("An order comes and goes");
    await toolbar.keyboard.press("Tab");
    await toolbar.keyboard.type("It is saved");
    for (const key of ["Tab", "Tab", "Tab", "Enter"]) await toolbar.keyboard.press(key);
    await toolbar.getByRole("heading", { name: "AC-2" }).waitFor();

    await page.goto(`${env.ARTK_BASE_URL}/`);
    await person.point(person.text("Large"));
    page.once("dialog", (dialog) => dialog.accept());
    await person.click(page.getByRole("button", { name: "Delete" }).last());
    await person.text("Large").waitFor({ state: "hidden" });
    await person.checkByKeys("no row");
    const { output } = assertExit(await person.finish());

    assert.deepEqual(stepsOf(project.read(file)), [
      "### AC-1: It is saved",
      "- Go to /",
      "- Log in",
      '- Click the "New" link',
      '- Enter "Mug {{runId}}" in the "Item" field',
      '- Select "Large" from the "Size" dropdown',
      '- Tick the "Gift" checkbox',
      `- Enter 'Say "hi"{{newline}}Twice' in the "Notes" field`,
      '- Upload "files/JRN-0001/plan.txt" to the "Plan" field',
      '- Click the "Save" button',
      '- "Large, on, 2 lines, plan.txt" is visible',
      '- Remember the text after "Order" in the heading as orderNumber',
      "### AC-2",
      "- Go to /",
      '- The "Size" column of the row for "Mug {{runId}}" shows "Large"',
      '- Click the "Delete" button in the row for "Mug {{runId}}"',
      "- Accept the dialog",
      '- There is no row for "{{kept.orderNumber}}"',
    ]);
    assert.match(project.read(file), /^status: implemented$[^]*^actor: ada$/m);
    assert.equal(project.read("journeys/files/JRN-0001/plan.txt"), "North");
    assert.match(output, /later runs need ARTK_ACTOR_ADA_PASSWORD and ARTK_ACTOR_ADA_USERNAME/);
    const leaks = Object.entries({ ...project.files(), output }).filter(([, text]) => text.includes("h0rse"));
    assert.deepEqual(leaks, []);
    assert.deepEqual(
      Object.keys(project.files("journeys")).filter((name) => name.endsWith(".md")),
      [file],
    );
  });

  const short = journey({ id: "JRN-0002", steps: ["Log in", 'Click "New"', 'See "New order"'] });
  project.write("journeys/short.md", short);

  await t.test("it goes on from a Journey's end, and Ctrl-C loses nothing", async (t) => {
    const person = await startRecording(t, project, ["--journey", "JRN-0002"], credentials);
    await person.page.getByLabel("Shelf").pressSequentially("Bot");
    await person.click(person.text("Move"));
    await person.click(person.text("Empty").last());
    await person.type(person.page.getByLabel("Item"), "Half a wor");
    await person.sees("Half a wor");
    person.command.child.kill("SIGINT");
    assertExit(await person.command.done, 130);
    const added = [
      "### AC-2",
      '- Select "Bottom" from the "Shelf" dropdown',
      '- Click the "Move" button',
      '- Click the "Empty" button in the row for "Drums"',
      '- Enter "Half a wor" in the "Item" field',
    ];
    assert.equal(project.read("journeys/short.md"), `${short}\n${added.join("\n")}\n`);
    project.write("journeys/short.md", short);
  });

  await t.test("a closed window leaves a draft, and a password that opens no session is a variable", async (t) => {
    const person = await startRecording(t, project, ["/login", "--json"], credentials);
    await person.type(person.page.getByLabel("Password"), "wr0ng one");
    await person.page.close();
    const { steps, variables, file, diagnostics } = JSON.parse(assertExit(await person.command.done, 1).stdout);
    assert.deepEqual(steps, ["Go to /login", 'Enter "{{actor.otherPassword}}" in the "Password" field']);
    assert.deepEqual(variables, ["ARTK_ACTOR_USER_OTHERPASSWORD"]);
    assert.match(diagnostics[0].message, /ends without a check/);
    assert.match(project.read(file), /^status: defined$/m);
  });

  await t.test("look lists the page before a step, and changes no file", async () => {
    const files = project.files();
    const line = short.split("\n").indexOf('- Click "New"') + 1;
    const seen = assertExit(await project.json(["look", "--journey", "JRN-0002", "--at", String(line)], credentials));
    assert.deepEqual(
      seen.elements.map(({ sentence }) => sentence).filter((sentence) => /Rope|Delete|New/.test(sentence)),
      [
        'Click the "New" link',
        'The "Item" column of the row for "SO-700" shows "Rope"',
        'Click the "Delete" button in the row for "SO-700"',
      ],
    );
    assert.deepEqual(project.files(), files);
    const wrong = assertExit(await project.artk(["look", "--journey", "JRN-0002", "--at", "1"], credentials), 2);
    assert.match(wrong.output, /no step of the test is on line 1[^]*nearest is on line/);
  });
});
