// Grids, trees, tabs, menus and web components, each with a Journey. With `?deaf`, a page ignores all input.

const page = (html) => `<script>
  const say = (text) => (document.querySelector("output").textContent = text);
  for (const type of location.search === "?deaf" ? ["click", "dblclick", "contextmenu", "keydown"] : [])
    addEventListener(type, (event) => (event.stopPropagation(), event.preventDefault()), true);
  </script><style>td, th { width: 120px } i { display: inline-block; width: 16px }</style>${html}<p><output></output>`;

// Its header is a table of its own, only an icon sorts, and the pager's arrows have no names.
const GRID =
  page(`<div><table><tr><th><th>Part<th>Count <i class="sorter" onclick="order = -order || 1; draw()">↕</i></table>
  <ol class="toasts" id="toasts" style="position: fixed; right: 0"></ol>
  <button onclick="sell()">Sell</button>
  <table id="parts"></table></div><div id="bar"></div><script>
  const all = [["Rope", 30], ["Tar", 4], ["Nail", 200], ["Oar", 15]];
  let [order, at] = [0, 1];
  function draw() {
    const shown = all.toSorted((a, b) => order * (a[1] - b[1])).slice(at * 2 - 2, at * 2);
    parts.innerHTML = shown.map(([name, count]) => \`<tr><td><input type="checkbox" onchange="say('Took \${name}')">
      <td>\${name}<td ondblclick="edit(this)">\${count}\`).join("");
    bar.innerHTML = "<button><i></i></button>" + [1, 2].map((number) =>
      \`<button aria-current="\${number === at}" onclick="at = \${number}; draw()">\${number}</button>\`).join("") +
      "<button><i></i></button>";
  }
  function sell() {
    toasts.innerHTML = "<li>Sold " + all.splice(1, 1)[0][0];
    draw();
  }
  function edit(cell) {
    cell.innerHTML = "<input size=4>";
    cell.firstChild.focus();
    cell.firstChild.onkeydown = ({ key, target }) => key === "Enter" && say("Stored " + (cell.textContent = target.value));
  }
  draw()</script>`);

// It draws only the rows in view, and those from the bottom up.
const LONG =
  page(`<div role="grid" id="box" style="height: 150px; overflow: auto; position: relative" onscroll="draw()">
  <div id="all" style="height: 1800px"></div></div><script>
  function draw() {
    const numbers = [6, 5, 4, 3, 2, 1].map((at) => at + Math.floor(box.scrollTop / 30)).filter((at) => at <= 60);
    all.innerHTML = numbers.map((at) => \`<div role="row" aria-rowindex="\${at}" style="position: absolute; top: \${at * 30 - 30}px">
      <span role="gridcell">Berth \${at}</span> <button onclick="say('Booked \${at}')">Book</button></div>\`).join("");
  }
  draw()</script>`);

// The tree's arrow is drawn anew as the pointer first reaches it.
const FOLDS = page(`<div role="tablist" onclick="for (const tab of children) tab.ariaSelected = tab === event.target">
    <button role="tab" aria-selected="true">Deck</button><button role="tab" aria-selected="false">Hold</button></div>
  <details><summary>Rigging</summary>Two masts</details>
  <h3 onclick="crew.hidden = !crew.hidden">Crew</h3><p id="crew">Nine hands</p>
  <ul role="tree"><li role="treeitem" aria-checked="false" id="north" aria-label="North">
    <i onclick="north.ariaExpanded = !(ports.hidden = !ports.hidden)"
      onpointerover="removeAttribute('onpointerover'); this.replaceWith(cloneNode(true))">▸</i><span onclick="say('Chose north')">North</span>
    <ul role="group" id="ports" hidden><li role="treeitem">Tromsø</ul></ul>
  <button aria-haspopup="menu" onclick="file.hidden = false">File</button>
  <div role="menu" id="file" hidden><div role="menuitem" aria-haspopup="true" onclick="kinds.hidden = false">Export</div>
    <div role="menu" id="kinds" hidden><div role="menuitem" onclick="file.hidden = true; say('Made a PDF')">PDF</div></div></div>
  <p oncontextmenu="own.hidden = false; return false">log.txt</p><div id="own" hidden>Rename</div>`);

// All of it is done by loading another page.
const links = ({ url }, response) => {
  const sort = new URL(url, "http://localhost").searchParams.get("sort");
  const counts = { up: [4, 15, 30], down: [30, 15, 4] }[sort] ?? [15, 30, 4];
  response.setHeader("content-type", "text/html; charset=utf-8");
  response.end(`<a role="tab" href="/links">Stock</a> <a href="/links?more">Details</a>${url.endsWith("more") ? "<p>Since 1921" : ""}
    <table><tr><th><a href="?sort=${sort === "up" ? "down" : "up"}">Count</a> ${sort ? "▲" : ""}
    ${counts.map((count) => `<tr><td>${count}`).join("")}</table><a href="?more">Next</a>`);
};

// Its rows are in a shadow root, and all that they show is slotted into them from outside.
const COMPONENTS = page(`<script>
  const define = (name, html) => customElements.define(name, class extends HTMLElement {
    connectedCallback() { this.attachShadow({ mode: "open" }).innerHTML = html }
  });
  const row = (tag, from) => "<tr>" + [0, 1, 2].map((at) => \`<\${tag}><slot name="c\${from + at}"></slot>\`).join("");
  define("x-grid", "<table>" + row("th", 0) + row("td", 3) + row("td", 6) + "</table>");
  define("x-field", "<input>");
  define("x-button", "<button><slot></slot></button>");
  define("x-note", "<span><slot></slot></span>");
  define("x-dialog", '<div role="dialog"><h2><slot name="title"></slot></h2><slot></slot></div>')</script>
  <label for="ship">Ship</label><p>As it is registered.</p><x-field id="ship"></x-field><x-note onclick="say('Noted')">Remark</x-note>
  <x-grid>${["Name", "Port", "Do", "Fram", "Oslo", "", "Maud", "Vollen", ""]
    .map(
      (text, at) =>
        `<div slot="c${at}">${text || `<x-button onclick="ask.hidden = false; say('Row ${at}')">Sell</x-button>`}</div>`,
    )
    .join("")}</x-grid>
  <x-dialog id="ask" hidden><span slot="title">Really?</span><x-button onclick="say('Sold')">Sell</x-button></x-dialog>`);

export const pages = { "/grid": GRID, "/long": LONG, "/folds": FOLDS, "/links": links, "/components": COMPONENTS };

const SORT = "Sort the table by the Count column in descending order";
const TURN = "Go to the next page of the table";
const SELECT = 'Select the row for "Tar"';
const EDIT = 'Set the Count cell in the row for "Tar" to 7';

const works = (scope, ...steps) => [scope, { scope, steps: steps.flat() }];

export const working = Object.fromEntries([
  works(
    "grids",
    ["Go to /grid", SORT, 'The first row shows "Nail"', TURN, SELECT, 'See "Took Tar"', EDIT, 'See "Stored 7"'],
    ['Click "Sell"', 'There is no row for "Tar"'],
    ["Go to /long", 'The first row shows "Berth 1"', 'Click "Book" in the row for "Berth 50"', 'See "Booked 50"'],
    ['There is a row for "Berth 7"', 'There is no row for "Berth 70"'],
  ),
  works(
    "folds",
    ["Go to /folds", 'Switch to the "Hold" tab', 'Expand "Rigging"', 'Expand "Rigging"', 'See "Two masts"'],
    ['Expand the "Crew" section', 'See "Nine hands"', 'Collapse "Crew"', '"Nine hands" is not shown'],
    ['Expand "North"', 'See "Tromsø"', 'Collapse "North"', '"Tromsø" is not shown', '"Chose north" is not shown'],
    ['Expand "North"', 'Click "North"', 'See "Chose north"'],
    ["Open File > Export > PDF", 'See "Made a PDF"', 'Right-click "log.txt"', 'See "Rename"'],
  ),
  works(
    "links",
    ["Go to /links", 'Switch to the "Stock" tab', 'Expand the "Details" section', 'See "Since 1921"'],
    [SORT, 'The first row shows "30"', TURN, 'See "Since 1921"'],
  ),
  works(
    "components",
    ["Go to /components", 'Enter "Gjøa" in the Ship field', 'Click "Remark"', 'See "Noted"'],
    ['The Port column of the row for "Maud" shows "Vollen"', 'Click "Sell" in the row for "Maud"', 'See "Row 8"'],
    ['The dialog "Really?" is shown', 'Click "Sell" in the dialog', 'See "Sold"'],
  ),
]);

const fails = (path, at, message) => ({ steps: [`Go to ${path}`, at, 'The URL contains "/"'], fails: { at, message } });

export const failing = {
  sort: fails("/grid?deaf", SORT, /the order of the rows to change[^]*its icon/),
  pager: fails("/grid?deaf", TURN, /another page/),
  row: fails("/grid?deaf", SELECT, /the row to be selected/),
  cell: fails("/grid?deaf", EDIT, /the cell to take input[^]*F2/),
  tab: fails("/folds?deaf", 'Switch to the "Hold" tab', /it to be selected/),
  accordion: fails("/folds?deaf", 'Expand "Rigging"', /it to open/),
  tree: fails("/folds?deaf", 'Expand "North"', /it to open[^]*its title and its icon/),
  menu: fails("/folds?deaf", 'Click "File"', /it to open/),
  "context-menu": fails("/folds?deaf", 'Right-click "log.txt"', /a menu to open/),
  "undrawn-row": fails("/long", 'There is no row for "Berth 50"', /not to see/),
};
