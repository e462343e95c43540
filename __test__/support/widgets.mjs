// Pages built the ways real apps build their widgets, each with a Journey that proves the right element was worked.

const SAY = `<p id="said"></p><script>const say = (text) => (said.textContent = text)</script>`;
const HIDDEN = "position:absolute;width:1px;height:1px;overflow:hidden;clip:rect(0 0 0 0)";

/** Answers after a while, as a slow API does. */
export const slowly = (text, ms) => (_, response) => setTimeout(() => response.end(text), ms);

export const pages = {
  "/api/cities": slowly('["Oslo", "Oslo Airport", "Osaka"]', 150),
  "/api/report": slowly("Quarterly report", 500),
  "/help": "<title>Help</title><h1>Help centre</h1><button onclick=\"this.after('Thanks')\">Useful</button>",
  "/orders.csv": (_, response) =>
    response.writeHead(200, { "content-disposition": 'attachment; filename="orders.csv"' }).end("id\n7\n"),
  "/shell": `<button>Bold</button><iframe id="7_a" title="Editor" src="/editor"></iframe>`,
  "/editor": `<button onclick="say('Inner bold')">Bold</button>${SAY}`,
  "/card": `<label>Card number <input oninput="say('Card ' + value)"></label>${SAY}`,
  "/a+b": "<h1>Punctuated</h1>",
};

export const widgets = {
  "portal-combobox": {
    page: `<div id="app"><span id="l">Country</span>
      <div id="box" role="combobox" tabindex="0" aria-labelledby="l" aria-expanded="false">Choose</div>
      <ul><li>France</li></ul></div>
      <script>box.onclick = () => setTimeout(() => {
        app.ariaHidden = true;
        document.body.insertAdjacentHTML("beforeend", '<ul id="list" role="listbox">' +
          ["French Guiana", "France"].map((name) => '<li role="option">' + name).join("") + "</ul>");
        list.onclick = ({ target }) => { box.textContent = target.textContent; list.remove(); app.ariaHidden = null };
      }, 100)</script>`,
    steps: ['Select "France" from the Country dropdown', '"France" is selected in the Country dropdown'],
  },
  "roleless-dropdown": {
    page: `<div class="field"><div>Priority</div>
      <button aria-haspopup="true" id="b" onclick="menu.hidden = false">None</button>
      <div id="menu" hidden onclick="b.textContent = event.target.textContent; hidden = true; say('Set ' + b.textContent)">
        <div>Low</div><div>High</div></div></div>${SAY}`,
    steps: ['Select "High" from the Priority dropdown', 'See "Set High"'],
  },
  autocomplete: {
    page: `<label>City <input id="city" role="combobox" aria-autocomplete="list"></label><ul role="listbox" id="list"></ul>
      ${SAY}<script>
      city.oninput = async () => {
        const all = await (await fetch("/api/cities")).json();
        list.innerHTML = all.filter((name) => name.startsWith(city.value)).map((name) => '<li role="option">' + name).join("");
      };
      list.onclick = ({ target }) => { say("Flying to " + (city.value = target.textContent) + "!"); list.innerHTML = "" };
      </script>`,
    steps: [
      'Select "Oslo" from the City dropdown',
      'See "Flying to Oslo!"',
      'In the City field, type "Os" and choose "Osaka"',
      'The City field has the value "Osaka"',
    ],
  },
  "native-lists": {
    page: `<label>Size <select><option>Small<option value="l">Large</select></label>
      <label>Browser <input list="all"></label><datalist id="all"><option value="Lynx"></datalist>
      <label>Due <input type="date"></label><label>Volume <input type="range" max="10"></label>`,
    steps: [
      'Set Size to "Large"',
      'Select "Lynx" from the Browser dropdown',
      'Enter "2030-01-31" in the Due field',
      "Set Volume to 7",
      'The Size dropdown shows "Large"',
      'The Browser field has the value "Lynx"',
      'The Due field has the value "2030-01-31"',
      'The Volume slider has the value "7"',
    ],
  },
  "clicked-option": {
    page: `<label>Country <select onchange="say('In ' + value)"><option></option><option>France</select></label>
      <a href="/help">France</a><p aria-label="${"x".repeat(399)}😀">Half an emoji</p>${SAY}`,
    steps: ["Click the Country dropdown", 'Click "France"', 'See "In France"'],
  },
  "stand-ins": {
    page: `<div><label for="team">Team</label><select id="team" hidden><option></option><option>Sales</select>
        <div onclick="finder.hidden = false; finder.focus()">Choose <input id="finder" hidden></div></div>
      <ul role="listbox" id="list"></ul>
      <div><label for="code">Query</label><textarea id="code" hidden></textarea>
        <div><div contenteditable="true" oninput="say('Ran ' + innerText)">old</div></div></div>${SAY}<script>
      finder.oninput = () => (list.innerHTML = finder.value === "Sales" ? '<li role="option">Sales' : "");
      list.onclick = () => { team.value = "Sales"; list.innerHTML = ""; say("Picked") }</script>`,
    steps: [
      'Select "Sales" from the Team dropdown',
      'See "Picked"',
      'The Team dropdown shows "Sales"',
      'Enter "new" in the Query field',
      'See "Ran new"',
      'The Query field has the value "new"',
    ],
  },
  "label-around-choice": {
    page: `<label><span>Status</span> <span>Paid</span> <i aria-hidden="true">v</i>
      <input role="combobox" aria-label="Status" readonly value="Paid"></label><input role="combobox">`,
    steps: ['The Status dropdown shows "Paid"'],
  },
  "twin-links": {
    page: `<a href="/card" title="2 rows">Cards</a> <a href="/help" title="4 rows" style="color:red">Cards</a>`,
    steps: ['Click the red "Cards" link', 'See the "Help centre" heading'],
  },
  openers: {
    page: `<nav><a onclick="crew.hidden = false"><b>Crew</b></a> <a href="/help">Issues</a></nav>
      <main><button>Rename</button> <a href="#issues" onclick="say('Listing')">Issues</a>
      <a href="#inbox">Inbox (3)</a><div role="menu" id="crew" hidden>
        <div role="menuitem" onclick="say('Renaming')"><span>Rename</span> <kbd>F2</kbd></div></div></main>${SAY}`,
    steps: [
      "Open the Crew menu",
      "Click Rename in the menu",
      'See "Renaming"',
      "Open the Issues tab",
      'See "Listing"',
      'The Inbox tab shows "3"',
    ],
  },
  icons: {
    page: `<style>i::before { content: "\\f040" }</style><table><tr><th>Name
        <svg width="9" height="9" style="cursor:pointer" onclick="say('Options')"></svg><th>Age
        <svg width="9" height="9" style="cursor:pointer"></svg>
      <tr><td>Ann<td><button class="b"><i class="i i-eye"></i></button>
        <button class="b" onclick="say('Editing')"><i class="i i-pen"></i></button>
        <button class="b" data-original-title="Archive" onclick="say('Archived')"><i></i></button></table>
      <div><p>Limit</p><p>A whole number</p><input oninput="say('At most ' + value)"></div>${SAY}`,
    steps: [
      'In the row for "Ann", click the pencil icon',
      'See "Editing"',
      'In the row for "Ann", click Archive',
      'See "Archived"',
      'Click the cog icon next to "Name"',
      'See "Options"',
      'Enter "5" in the Limit field',
      'See "At most 5"',
    ],
  },
  menus: {
    page: `<button aria-haspopup="menu" onclick="file.hidden = false">File</button>
      <div role="menu" id="file" hidden><div role="menuitem" onclick="formats.hidden = false">Export</div></div>
      <div role="menu" id="formats" hidden><div role="menuitem" onclick="say('Made a PDF')">PDF</div></div>
      <p oncontextmenu="context.hidden = false; return false">notes.txt</p>
      <div role="menu" id="context" hidden><div role="menuitem" onclick="say('Renaming')">Rename</div></div>${SAY}`,
    steps: [
      "Open File > Export > PDF",
      'See "Made a PDF"',
      'Right-click "notes.txt"',
      'Pick "Rename" from the menu',
      'See "Renaming"',
    ],
  },
  switches: {
    page: `<button role="switch" aria-checked="false" aria-label="Dark mode"
        onclick="setTimeout(() => (ariaChecked = String(ariaChecked !== 'true')), 150)">o</button>
      <label><input type="checkbox" checked style="${HIDDEN}"><span>Allow comments</span></label>
      <input type="checkbox" id="news" hidden><label for="news">Newsletter</label>
      <label style="display:inline-block"><input type="checkbox" id="terms" style="${HIDDEN}">
        <span style="display:inline-block;width:16px;height:16px;border:1px solid"></span>
        Accept <a href="/help">the terms and conditions of this service</a></label>`,
    steps: [
      'Turn the "Dark mode" switch on',
      'Turn the "Dark mode" switch on',
      'Switch off "Allow comments"',
      'Tick "Newsletter"',
      'Tick "Accept the terms and conditions of this service"',
      'The "Dark mode" switch is on',
      '"Allow comments" is not ticked',
      '"Newsletter" is ticked',
    ],
  },
  radios: {
    page: `<fieldset><legend>Gift wrap</legend><label><input type="radio" name="g"> Yes</label>
        <label><input type="radio" name="g" checked> No</label></fieldset>
      <fieldset><legend>Insurance</legend><label><input type="radio" name="i" onclick="say('Insured')"> Yes</label>
        <label><input type="radio" name="i" checked> No</label></fieldset>
      <div role="radiogroup" aria-label="Speed"><div role="radio" aria-checked="false"
        onclick="ariaChecked = true">Express</div></div>${SAY}`,
    steps: [
      'For Insurance, choose "Yes"',
      'See "Insured"',
      'The "No" radio button in the "Gift wrap" group is checked',
      'Choose the "Express" radio button',
      'The "Express" radio button is selected',
    ],
  },
  unlabelled: {
    page: `<div><div>Nickname</div><input oninput="say('Nick ' + value)"></div><div><div>Motto</div><input></div>
      <ul><li><input type="checkbox"> Milk</li><li><input type="checkbox" onclick="say('Got eggs')"> Eggs</li></ul>
      <section aria-label="Sorting"><select onchange="say('By ' + value)"><option>Name<option>Date</select></section>
      <button class="icon-trash" onclick="say('Emptied')"><svg width="9" height="9"></svg></button>${SAY}`,
    steps: [
      'Enter "Bo" in the Nickname field',
      'See "Nick Bo"',
      'Tick the checkbox next to "Eggs"',
      'See "Got eggs"',
      'Select "Date" from the dropdown in the "Sorting" section',
      'See "By Date"',
      "Click the trash icon",
      'See "Emptied"',
    ],
  },
  "on-hover": {
    page: `<style>li button, nav div { display: none } li:hover button, nav:hover div { display: inline }</style>
      <nav><span>Account</span><div><a href="#" onclick="say('Billing opened')">Billing</a></div></nav>
      <ul><li><span>Milk</span> <button onclick="parentNode.remove()">Delete</button></li>
      <li><span>Eggs</span> <button onclick="parentNode.remove()">Delete</button></li></ul>${SAY}`,
    steps: [
      'Click "Delete" in the row for "Eggs"',
      '"Milk" is listed but "Eggs" is not',
      'Click "Billing"',
      'See "Billing opened"',
    ],
  },
  "rich-text": {
    page: `<div contenteditable role="textbox" aria-label="Summary"><p>Old</p></div>
      <div><h3>Body</h3><div class="ql-editor" contenteditable><p><br></p></div></div>`,
    steps: [
      'Enter "Short" in the Summary field',
      'Type "Long story" in the Body editor',
      'The Summary field has the value "Short"',
      'The Body editor contains "Long story"',
      "Clear the Summary field",
      "The Summary field is empty",
    ],
  },
  uploads: {
    page: `<script>const got = (what, { files }) => say(what + " " + [...files].map(({ name }) => name).join(" and "))</script>
      <label>Avatar <input type="file" hidden onchange="got('Avatar is', this)"></label>
      <button onclick="const input = Object.assign(document.createElement('input'), { type: 'file', multiple: true });
        input.onchange = () => got('Attached', input); input.click()">Attach files</button>${SAY}`,
    steps: [
      'Upload "photo.txt" to the Avatar field',
      'See "Avatar is photo.txt"',
      'Upload "photo.txt" and "data/cv.txt" to the "Attach files" button',
      'See "Attached photo.txt and cv.txt"',
    ],
  },
  "native-dialogs": {
    page: `<button onclick="say(confirm('Delete this post?') ? 'Deleted' : 'Kept')">Delete</button>
      <button onclick="say('Named ' + prompt('New name?'))">Rename</button>
      <button onclick="confirm('Sure?') && confirm('Really?') && say('Wiped')">Wipe</button>${SAY}`,
    steps: [
      'Click "Delete" and dismiss the confirmation',
      'See "Kept"',
      'Click "Delete"',
      'A dialog opens asking "Delete this post?"',
      "Accept the confirmation",
      'See "Deleted"',
      'Click "Rename"',
      'Accept the prompt with "Bo"',
      'See "Named Bo"',
      'Click "Wipe"',
      "Accept the confirmation",
      "Accept the confirmation",
      'See "Wiped"',
    ],
  },
  "page-dialogs": {
    page: `<button onclick="ask.showModal()">Delete</button><button onclick="share.hidden = false">Share</button>
      <dialog id="ask"><p>Delete this post?</p><button onclick="ask.close(); say('Deleted')">Delete</button></dialog>
      <div id="share" class="modal" hidden style="position:fixed;inset:0;background:white"><h2>Share post</h2>
        <button aria-label="Close" onclick="share.hidden = true">×</button></div>${SAY}`,
    steps: [
      'Click "Delete"',
      'The dialog shows "Delete this post?"',
      'Click "Delete" in the dialog',
      "Wait until the dialog closes",
      'See "Deleted"',
      'Click "Share"',
      'Close the "Share post" dialog',
      '"Share post" is not shown',
    ],
  },
  "shadow-roots": {
    page: `<x-form><template shadowrootmode="open"><label for="n">Pet</label><input id="n">
      <x-button><template shadowrootmode="open"><button><slot></slot></button></template>Adopt</x-button>
      <p></p></template></x-form><script>
      const root = document.querySelector("x-form").shadowRoot, part = (name) => root.querySelector(name);
      part("x-button").onclick = () => (part("p").textContent = "Adopted " + part("input").value)</script>`,
    steps: ['Enter "Rex" in the Pet field', 'Click "Adopt"', 'See "Adopted Rex"'],
  },
  "hidden-twins": {
    page: `<div hidden><input placeholder="Search"><button>Save</button><p>Draft</p></div>
      <div style="visibility:hidden"><span onclick="say('Wrong')">More</span></div>
      <input id="q" placeholder="Search"><button>Save and add another</button>
      <button onclick="say('Saved ' + q.value)">Save</button><span onclick="say('Expanded')">More</span>${SAY}`,
    steps: [
      'Enter "mug" in the Search box',
      "Click Save",
      'See "Saved mug"',
      'Click "More"',
      'See "Expanded"',
      '"Draft" is not shown',
    ],
  },
  "vanishing-toast": {
    page: `<button onclick="toast.textContent = 'Order placed'; setTimeout(() => (toast.textContent = ''), 900)">Order</button>
      <button onclick="snack.textContent = 'Link copied'; setTimeout(() => (snack.textContent = ''), 900)">Copy</button>
      <div id="toast" class="toast"></div><div id="snack" role="status"></div>`,
    steps: [
      'Click "Order"',
      'A toast "Order placed" appears',
      'The toast "Order placed" goes away',
      'Click "Copy"',
      'The notification shows "Link copied"',
    ],
  },
  "late-render": {
    page: `<button>Open archive</button>${SAY}<script>fetch("/api/report").then(() =>
      document.body.insertAdjacentHTML("beforeend", '<button onclick="say(\\'Opened the report\\')">Open</button>'))</script>`,
    steps: ['Click "Open"', 'See "Opened the report"'],
  },
  "save-then-reload": {
    page: `<script>document.write("Kept: " + localStorage.note)</script>
      <button onclick="fetch('/api/report').then(() => (localStorage.note = 'yes'))">Save</button>`,
    steps: ["Click Save", "Reload the page", 'See "Kept: yes"'],
  },
  descriptions: {
    page: `<table><tr><th>Name<th>Status<th></tr><tr><td>alice<td>Active<td><button>Edit</button></tr>
      <tr><td>alicia<td>Locked<td><button onclick="say('Editing alicia')">Edit</button></tr></table>
      <span><b>2</b> items left</span>${SAY}`,
    steps: [
      'The counter reads "2 items left"',
      "The table has 2 rows",
      'The row for "alice" shows "Active"',
      'The row for "alice" does not show "Locked"',
      'Click "Edit" in the row for "alicia"',
      'See "Editing alicia"',
    ],
  },
  structure: {
    page: `<nav><a href="/">Home</a><a href="/help">Help</a></nav><h1>Report 17</h1>`,
    steps: [
      'The navigation matches this snapshot:\n  ```yaml\n  - link "Home"\n  - link "Help"\n  ```',
      "The page matches this snapshot:\n  ```yaml\n  - heading /Report \\d+/ [level=1]\n  ```",
    ],
  },
  "new-tab": {
    page: `<h1>Start</h1><a href="/help" target="_blank">Help</a><button onclick="window.open('/help')">Guide</button>`,
    criteria: {
      "Help opens in a tab": ["Go to /new-tab", 'Click "Help", then switch to the new tab', 'The page title is "Help"'],
      "It works there": ['Click "Useful"', 'See "Thanks"', "Close the tab", 'See the "Start" heading'],
      "The first tab stays": [
        'Click "Guide"',
        "Switch to the new tab",
        'See the "Help centre" heading',
        "Go back to the first tab",
        'See the "Start" heading',
      ],
    },
  },
  download: {
    page: `<a href="/orders.csv">Export</a>`,
    steps: ['Click "Export"', 'The file "orders.csv" is downloaded'],
  },
  frames: {
    page: `<button>Bold</button><iframe title="Shell" src="/shell" height="300"></iframe><iframe src="/card"></iframe>`,
    steps: [
      'Click "Bold" in the "Editor" frame in the "Shell" frame',
      'See "Inner bold" in the "Editor" frame in the "Shell" frame',
      'Enter "4242" in the "Card number" field',
      'See "Card 4242"',
    ],
  },
  "drag-and-drop": {
    page: `<style>section { display: inline-block; width: 200px; height: 200px; vertical-align: top }</style>
      <section><h2>To do</h2><div id="card" draggable="true">Write tests</div><div id="task">Ship</div></section>
      <section id="done" ondragover="return false" ondrop="this.append(card)"><h2>Done</h2></section><script>
      // As with libraries that follow the pointer: the first move only starts the drag.
      let moves = -1;
      task.onpointerdown = (event) => { moves = 0; event.preventDefault() };
      onpointermove = () => moves >= 0 && moves++;
      done.onpointerup = () => moves > 2 && done.append(task)</script>`,
    steps: [
      'Drag "Write tests" to the "Done" column',
      '"Write tests" is in the "Done" column',
      'Drag "Ship" to the "Done" column',
      '"Ship" is in the "Done" column',
    ],
  },
  punctuation: {
    title: "Owner's */ report",
    page: String.raw`<label>Note <input id="note"></label><a href="/a+b?x=(1)">Next</a>${SAY}<script>
      note.oninput = () => say(note.value === "it's \x60x\x60 C:\\new $& \x24{y}" ? "Exact" : "Changed")</script>`,
    steps: ['Fill "Note" with "it\'s `x` C:\\new $& ${y}"', 'See "Exact"', 'Click "Next"', 'Wait for URL "/a+b?x=(1)"'],
  },
  "table-cells": {
    page: String.raw`<label>Path <input oninput="say(({ 'a|b': 'pipe', '$1 $$ D:\\tmp': 'dollars' })[value])"></label>${SAY}`,
    steps: ['Fill "Path" with "<path>"', 'See "<kind>"'],
    more: "\n## Test Data\n\n| kind | path |\n|---|---|\n| pipe | a\\|b |\n| dollars | $1 $$ D:\\tmp |\n",
  },
};
