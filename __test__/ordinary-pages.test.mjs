// What server-rendered and single-page apps have, where the markup says little.
import assert from "node:assert/strict";
import { test } from "node:test";
import { assertCases, assertClean, implemented } from "./support/implemented.mjs";

const page = (body) => `<!doctype html><title>App</title><p id=out></p>${body}
  <script>const say = (text) => (out.textContent = text), flip = (box) => (box.hidden = !box.hidden);</script>`;

/** As a framework draws it: only while it is open, and at the end of the page. */
const LATE_MENUS = `<script>
  function pop(button, about, ...items) {
    const menu = Object.assign(document.createElement("div"), { role: "menu" });
    const close = () => (menu.remove(), (button.ariaExpanded = false));
    for (const textContent of items) {
      const onclick = () => (say(textContent + " " + about), close());
      menu.append(Object.assign(document.createElement("div"), { role: "menuitem", textContent, onclick }));
    }
    document.body.append(menu);
    button.ariaExpanded = true;
    onkeydown = close;
  }</script>`;
const TOAST = `<script>
  function toast(next) {
    const box = document.body.appendChild(Object.assign(document.createElement("p"), { role: "status" }));
    box.textContent = "Deleted";
    if (next) setTimeout(() => (box.textContent = next), 700);
    setTimeout(() => box.remove(), 1500);
  }</script>`;
const menu = (name, about, items) =>
  `<button aria-haspopup=menu aria-expanded=false onclick="pop(this, '${about}', ${items})">${name}</button>`;
const row = (name) => `<tr><td>${name}<td>${menu("More", name, "'Archive'")}`;
const card = (name, port) =>
  `<div class="p-4"><div>${name}</div><span>${port}</span> <button onclick="say('Docked ${name}')">Dock</button></div>`;

const cases = {
  "JRN-folded": {
    page: page(`<div><button aria-expanded=false onclick="ariaExpanded = !flip(nextElementSibling)">Tools</button>
      <ul hidden><li><a href="#" onclick="say('Exported')">Export</a></ul></div>
      <details><summary>Advanced</summary><label>Timeout <input oninput="say('Waits ' + value)"></label>
      <details><summary>Rare</summary><label><input type=checkbox onchange="say('Tracing')"> Trace</label></details></details>`),
    steps: [
      ...["Click Export", '"Exported" is shown', "Tick Trace", '"Tracing" is shown'],
      ...['Enter "5" in Timeout', '"Waits 5" is shown'],
    ],
  },
  "JRN-late-menus": {
    page: page(`${LATE_MENUS}<a href="#" onclick="say('Wrong')">Settings</a>${menu("Account", "account", "'Settings'")}
      ${menu("File", "file", "'Rename'")}<table>${row("Rope")}${row("Chain")}</table>`),
    steps: [
      ...["Click Settings in the Account menu", '"Settings account" is shown'],
      ...['Click Archive in the row for "Chain"', '"Archive Chain" is shown', "Click Rename", '"Rename file" is shown'],
    ],
  },
  "JRN-writing-opener": {
    page: page(`<div><button aria-expanded=false onclick="fetch('/written', { method: 'POST' }); flip(nextElementSibling)">
      Watch</button><div hidden><button>Mute</button></div></div>`),
    steps: ['"Watch" is shown', "Click Mute"],
    fails: { status: "blocked", message: /add a step: Click the "Watch" button/ },
  },
  "JRN-panel": {
    page: page(`<button onclick="say('Wrong')">Delete</button><label>Name <input></label>
      <button onclick="flip(layer)">Edit</button>
      <div id=layer hidden><div style="position:fixed;inset:0;background:#0005"></div>
      <div class=sheet style="position:fixed;inset:0 0 0 60%;background:#fff"><b>Edit ship</b><p>Last seen in Oslo</p>
      <label>Name <input id=own></label><button onclick="say('Deleted ' + own.value); flip(layer)">Delete ship</button></div></div>`),
    steps: [
      ...["Click Edit", 'The "Edit ship" dialog is shown', 'The panel shows "Oslo"', 'Enter "Aurora" in Name'],
      ...["Click Delete", 'The "Edit ship" dialog is closed', '"Deleted Aurora" is shown'],
    ],
  },
  "JRN-forms": {
    page: page(`<a href="/elsewhere">Log In</a> <a href="#" onclick="say('3 open')">Issues <b style="background:#ddd">3</b></a>
      <h2>Issues</h2><form onsubmit="say('Hello ' + who.value + q.value); return false">
      <label>User <small>or mail</small> <input id=who></label>
      <table><tr><th>Article<th>Quantity<tr><td><input value=Rope><td><input><tr><td><input value=Chain><td><input id=q></table>
      <button>Log in</button></form>`),
    steps: [
      ...['The "Issues" link is visible', "Click Issues", '"3 open" is shown', 'Enter "ann" in User'],
      ...['Enter "7" in Quantity in the row for "Chain"', 'The User field is not "bob"', "Click Log In"],
      '"Hello ann7" is shown',
    ],
  },
  "JRN-cards": {
    page: page(`<h2>Fleet</h2><div class=stack>${card("Aurora", "Oslo")}${card("Borealis", "Riga")}</div>`),
    steps: [
      ...["There are 2 rows", 'The second card shows "Riga"', 'Click Dock in the card for "Borealis"'],
      ...['"Docked Borealis" is shown', "Click Dock in the first row", '"Docked Aurora" is shown'],
    ],
  },
  "JRN-plain-markup": {
    page: page(`<div><h2>Part <b>7</b> #<span id=serial></span></h2></div>
      <table><tr><th>Weight<td><select><option>kg<option>lb</select><td><input oninput="say('Weighs ' + value)"></table>
      <select onchange="say('Only ' + value)"><option>(any state)<option>Sold</select>
      <div><div><h3>Moves</h3></div>
        <div><table><thead><tr><td>Port<td>Paid<td>Undo</thead><tr><td>Riga<td>No
          <td><a href="#" aria-label="Take back" style="padding: 8px" onclick="say('Undone')"></a></table><h3>Sum</h3></div>
        <div><h3>Notes</h3></div><div>None</div></div>
      <div style="cursor: pointer"><span onclick="say('Picked')">Oslo</span></div>
      <div style="width: 200px; height: 8px"><div style="position: absolute"><input type=range aria-label=Speed value=5
        style="width: 0; height: 0; margin: 0; position: absolute" oninput="say('Runs at ' + value)"></div></div>
      <script>serial.textContent = Math.random()</script>`),
    steps: [
      ...['The heading contains "Part 7"', 'Enter "12" in Weight', '"Weighs 12" is shown'],
      ...['Select "Sold" from the "(any state)" dropdown', '"Only Sold" is shown'],
      ...['The "Moves" section shows "Riga"', '-> row "Riga": Paid = No', "The table under Moves has 1 row"],
      ...['Click the icon in the Undo column of the row for "Riga"', '"Undone" is shown'],
      ...['Click "Oslo"', '"Picked" is shown', "Set the Speed slider to 7", '"Runs at 7" is shown'],
    ],
  },
  "JRN-outwaited": {
    page: page(`<p id=gone>Rope</p><button onclick="gone.remove(); toast()">Delete</button>${TOAST}`),
    steps: ["Click Delete", '"Rope" is no longer shown', 'A toast says "Deleted"'],
  },
  "JRN-outwaited-beside-a-badge": {
    page: page(`<ul id=list><li>Rope</ul>
      <button onclick="list.innerHTML = '<li>Tar <b class=label-success>Paid</b>'; toast()">Delete</button>${TOAST}`),
    steps: ["Click Delete", '"Rope" is no longer shown', 'A toast says "Deleted"'],
  },
  "JRN-outwaited-in-vain": {
    page: page(`<p id=gone>Rope</p><button onclick="gone.remove(); toast('Undone')">Delete</button>${TOAST}`),
    steps: ["Click Delete", '"Rope" is no longer shown', 'A toast says "Deleted"'],
    fails: { message: /Expected to see "Deleted"/ },
  },
  "JRN-broken-field": {
    page: page(`<label>Name <input></label><button onclick="say('Something went wrong')">Save</button>`),
    steps: ["Click Save", 'The Name field is not "Ann"'],
    fails: { message: /does not hold|Something went wrong/ },
  },
};

test("Journeys on ordinary pages", async (t) => {
  let writes = 0;
  const pages = { "/written": (_, response) => response.end(`${++writes}`) };
  const run = await implemented(t, cases, { pages, patience: 2000 });
  await assertCases(t, run, cases);
  await t.test("an opener that writes is stopped in the browser", () => assert.equal(writes, 0));
  for (const id of Object.keys(cases).filter((id) => cases[id].fails)) run.project.remove(`journeys/${id}.md`);
  await t.test("the code passes tsc, Prettier, ESLint and validate", () => assertClean(run.project));
});
