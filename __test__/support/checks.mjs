// Correct pages, each with a Journey that is true of it, and with ways to break it that the Journey must notice.
// A break is `[from, to, shown]`: an edit of the page, and what the failure must say that the page showed.

const SAY = `<p role="status" id="said"></p><script>const say = (text) => (said.textContent = text)</script>`;
const row = (...cells) => `<tr>${cells.map((cell) => `<td>${cell}`).join("")}`;
const FLEET = `<table><thead><tr><th>Van<th>Driver<th>Last driver</thead>
  <tbody>${row("V-1", "Ola", "Kari")}${row("V-2", "Nils", "Per")}</tbody><tfoot>${row("2 vans", "", "")}</tfoot></table>`;

export const pages = {
  "/api/slow": (_, response) => setTimeout(() => response.end("ok"), 300),
  "/api/down": (_, response) => response.writeHead(503).end(),
};

export const checks = {
  words: {
    page: `<nav><a href="/">Booked</a></nav><p id="p">Booked</p><p>Fee <b>€8</b></p><p>Ref&shy;erence kept on file</p>`,
    steps: ['"Booked" is visible', '"Fee €8" is visible', '"Reference kept" is visible'],
    breaks: [
      [">Booked</p>", ">Booked twice</p>", /"Booked twice"|on a control/],
      ["<b>€8</b>", "<b>€8</b><sup>,50</sup>", /Fee €8,50/],
      ["<p>Ref", "<p>Not Ref", /Not Reference kept/],
    ],
  },
  values: {
    page: `<div><span>Rent</span> <b>450</b> <span>Deposit</span> <b>900</b></div>
      <dl><dt>State<dd>Let<dt>Arrears<dd></dl><p>Tenant: Eva</p><div><h2>3</h2><small>Keys</small></div>`,
    steps: [
      'The Rent is "450"',
      'The State is "Let"',
      'The State is not "To let"',
      "The Arrears is empty",
      'The tenant is "Eva"',
      'The Keys is "3"',
    ],
    breaks: [
      ["450</b> <span>Deposit</span> <b>900", "900</b> <span>Deposit</span> <b>450", /"900"/],
      ["<b>450", "<b>-450", /"-450"/],
      ["<dd>Let", "<dd>LET", /"LET"/],
      ["<dd></dl>", "<dd>20</dl>", /"20"/],
      ["Eva", "Eva Berg", /Eva Berg/],
    ],
  },
  table: {
    page: FLEET,
    steps: ['The row for "V-1" has Driver "Ola"', 'The "Last driver" column shows "Per"', "The table has 2 vans"],
    breaks: [
      ["<td>Ola<td>Kari", "<td>Kari<td>Ola", /"Kari"/],
      ["<th>Driver<th>Last driver", "<th>Last driver<th>Driver", /"Kari"/],
      ["</tbody>", `${row("V-3", "", "")}</tbody>`, /showed 3/],
    ],
  },
  grid: {
    page: `<style>.r { display: flex } .r > * { width: 90px }</style>
      <div class="r"><div>Wine</div><div>Ordered</div><div>Left</div></div>
      <div class="r"><div>Port</div><div>9</div><div>4</div></div><div class="r"><div>Hock</div><div>2</div><div>1</div></div>`,
    steps: ['The "Port" row shows "4" under Left'],
    breaks: [["<div>9</div><div>4", "<div>4</div><div>9", /"9"/]],
  },
  places: {
    page: `<h2>Packed</h2><ul><li>Tent<li>Stove</ul><h2>Missing</h2><ul><li>Map</ul>
      <p>Torch <button onclick="bag.textContent = 'Torch'">Take</button></p><div class="bag" id="bag">Empty</div>`,
    steps: [
      'The "Packed" list contains "Stove"',
      '"Tent" comes before "Stove"',
      'Click "Take"',
      '"Torch" is in the bag',
    ],
    breaks: [
      ["<li>Stove</ul><h2>Missing</h2><ul>", "</ul><h2>Missing</h2><ul><li>Stove", /"Tent"/],
      ["<li>Tent<li>Stove", "<li>Stove<li>Tent", /"Stove" before "Tent"/],
      ["bag.textContent = 'Torch'", "", /"Empty"/],
    ],
  },
  messages: {
    page: `<div><label>PIN <input></label><p id="a"></p></div><div><label>Town <input></label><p id="b"></p></div>
      <small>Four digits</small><button onclick="a.textContent = 'Four digits'">Send</button>`,
    steps: ['Click "Send"', 'The error "Four digits" is shown', '"Four digits" is shown next to the PIN field'],
    breaks: [
      ["a.textContent = 'Four digits'", "", /there before/],
      ["a.textContent", "b.textContent", /PIN/],
    ],
  },
  toasts: {
    page: `<button onclick="said.className = 'success'; say('Sent')">Mail</button>
      <button onclick="fetch('/api/slow').then(() => say('Sent'))">Fax</button>${SAY}`,
    steps: ['Click "Mail"', "A success toast appears", 'Click "Fax"', 'A toast says "Sent"'],
    breaks: [
      ["'success'", "'danger'", /error message/],
      ["() => say('Sent')", "() => {}", /there before/],
      [
        "fetch('/api/slow').then(() => say('Sent'))",
        "say('Sent'); fetch('/api/slow').then(() => say('Line busy'))",
        /Line busy/,
      ],
    ],
  },
  seen: {
    page: `<div style="height: 2000px"></div><div id="box" style="position: relative"><h2>Tides</h2><p>High at six</p></div>`,
    steps: ['The "Tides" heading is visible', '"High at six" is visible'],
    breaks: [
      ["relative", "relative; opacity: 0", /no one can see/],
      ["relative", "relative; height: 0; overflow: hidden", /no one can see/],
      ["relative", "relative; left: -3000px", /no one can see/],
      ["</p>", '</p><div style="position: absolute; inset: 0; background: #fff; pointer-events: none"></div>', /cover/],
    ],
  },
  absence: {
    page: `<h1>Crew</h1><div id="all"><div class="one"><b>Ada</b> <button onclick="parentNode.remove()">Drop</button></div>
      <div class="one"><b>Bo</b> <button>Drop</button></div></div><select aria-label="Watch"><option>Day</select>${SAY}`,
    steps: [
      'Click "Drop" in the row for "Ada"',
      'The row for "Ada" is no longer shown',
      '"Could not drop" is not shown',
      '"Night" is not an option in the Watch dropdown',
    ],
    breaks: [
      ["parentNode.remove()", "", /Ada/],
      ["parentNode.remove()", "document.body.replaceChildren()", /nothing at all/],
      ["parentNode.remove()", "parentNode.remove(); fetch('/api/down')", /status 503/],
      ["parentNode.remove()", "parentNode.remove(); say('Could not drop'); setTimeout(say, 700, '')", /Could not drop/],
      ["parentNode.remove()", "parentNode.remove(); Promise.resolve().then(() => null.x)", /script failed/],
      ["<option>Day", "<option>Day<option>Night", /Day, Night/],
    ],
  },
  limit: {
    page: `<button onclick="setTimeout(say, 50, 'Printed')">Print</button>${SAY}`,
    steps: ['Click "Print"', '"Printed" appears within 2 seconds'],
    breaks: [["say, 50", "say, 2900", /Print|nothing/]],
  },
  keys: {
    page: `<label>Coupon <input onkeyup="say(value ? 'Ready' : '')"></label>${SAY}`,
    steps: ['Type "X1" in the Coupon field', '"Ready" is visible'],
    breaks: [],
  },
};
