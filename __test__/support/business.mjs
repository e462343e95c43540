// An order desk, and a Journey for each part of a business flow. Once it is `broken`, each fails at its last check.
import { createHmac } from "node:crypto";
import { text } from "node:stream/consumers";

/** The secret is that of RFC 6238, with a period that keeps the tests from waiting. */
export const ACTORS = {
  ARTK_ACTOR_USER_USERNAME: "ada",
  ARTK_ACTOR_USER_PASSWORD: "first-Pass-1",
  ARTK_ACTOR_USER_TOTP_SECRET: "otpauth://totp/desk?secret=GEZDGNBVGY3TQOJQGEZDGNBVGY3TQOJQ&period=2",
  ARTK_ACTOR_MANAGER_USERNAME: "bob",
  ARTK_ACTOR_MANAGER_PASSWORD: "second-Pass-2",
};

export const CONFIG = `banners:
  - { text: We use cookies, click: Accept }
flows:
  auth.login:
    - Go to /in
    - Enter "{{actor.username}}" in the Name field
    - Click "Enter"
    - See "Desk of {{actor.username}}"
`;

function codeOf(period) {
  const hash = createHmac("sha1", "12345678901234567890")
    .update(Buffer.from(period.toString(16).padStart(16, "0"), "hex"))
    .digest();
  return String((hash.readUInt32BE(hash[19] & 15) & 0x7fffffff) % 1e6).padStart(6, "0");
}

const BANNER = `<div style="position: fixed; inset: 0; background: white">We use cookies.
  <button onclick="parentNode.remove()">Accept</button></div>`;

const row = (cells, tag = "td") => `<tr>${cells.map((cell) => `<${tag}>${cell}`).join("")}`;

function pagesFor({ broken, user, number, state, query }) {
  const either = (right, wrong) => (broken ? wrong : right);
  const lines = [
    ["Rope", "1.200,00 €", "Open"],
    ["Tar", "30,00 €", either("Open", "Void")],
    ["Nail", either("4,50 €", "45,00 €"), "Open"],
  ];
  const due = new Date(`${query.get("due")}T12:00`);
  due.setDate(due.getDate() + either(0, 1));
  const recent = [0, 1, 2, 3, 4].map((ago) => codeOf(Math.floor(Date.now() / 2000) - ago));
  return {
    "/in": `<form action="/enter"><label>Name <input name="who"></label><button>Enter</button></form>`,
    "/desk": `<h1>Desk of ${user}</h1><p>Request: ${state}</p><form action="/approve"><button>Approve</button></form>`,
    "/new": `<h1>Order #SO-${number} placed</h1><h2>What comes next</h2>`,
    "/open": `<p><b>12</b> open</p><button onclick="document.querySelector('b').textContent -= ${either(2, 1)}">Close two</button>`,
    "/lines": `<html lang="de"><table><thead>${row(["Item", "Amount", "Status"], "th")}
      <tbody>${lines.map((line) => row(line)).join("")}</table><dl><dt>Total<dd>${either("1.234,50", "123,45")} €</dl>`,
    "/cards": `<h1>Every order</h1><div class="order-list">${either(["Oar", "Sail"], ["Sail", "Oar"])
      .map((name) => `<div class="box"><b>${name}</b> <i>new</i></div>`)
      .join("")}</div>`,
    "/form": `<form action="/saved"><label>Item <input name="item"></label><label>Due <input type="date" name="due"></label>
      <label>Unit <select name="unit"><option>Box<option>Crate</select></label>
      <label><input type="checkbox" name="urgent"> Urgent</label><button>Save</button></form>`,
    "/items": `<h2>Order Items</h2><table>${row(["Item", "Unit", "Quantity"], "th")}${row([
      "<select><option><option>A-1: Rope (red)<option>A-2: Ropes</select>",
      "<select><option>Box</select>",
      `<input oninput="out.value = value + ' of ' + closest('tr').querySelector('select').${either("value", "name")}">`,
    ]).repeat(2)}</table><output id="out"></output>`,
    "/saved": `<p>${query.get("item")} by the ${either(query.get("unit"), "Box")}, urgent: ${query.get("urgent")}</p>
      <p>Due ${due.toLocaleDateString("en-US", { dateStyle: "long" })}</p>`,
    "/sync": `<button onclick="note.innerHTML = '${either("Synced", "<p role=alert class=error>Sync failed")}'">Sync</button><div id="note"></div>`,
    "/export": `<a href="/lines.csv">Export</a>`,
    "/code": `<form action="/checked"><label>Code <input name="code"></label><button>Verify</button></form>`,
    "/checked": `<p>${!broken && recent.includes(query.get("code")) ? "Verified" : "Refused"}</p>`,
  };
}

/** `orders` holds what the API has made and not yet deleted. */
export function orderDesk() {
  const app = { broken: false, orders: new Map(), made: 16, state: "waiting" };
  async function api(request, send, id) {
    if (request.headers.authorization !== `Basic ${btoa("bob:second-Pass-2")}`) return send(401, {});
    if (request.method === "POST") {
      app.orders.set(`${++app.made}`, { id: app.made, ...JSON.parse(await text(request)) });
      return send(201, { id: app.made });
    }
    const order = app.orders.get(id);
    if (request.method === "DELETE") app.orders.delete(id);
    return order ? send(200, { ...order, ...(app.broken && { item: "Tar" }) }) : send(app.broken ? 200 : 404, {});
  }
  app.handle = (request, response) => {
    const { pathname, searchParams: query } = new URL(request.url, "http://desk");
    const user = /user=(\w+)/.exec(request.headers.cookie ?? "")?.[1];
    const [, first, second, id] = pathname.split("/");
    const answer = (status, headers, body) => response.writeHead(status, headers).end(body);
    const html = (body) => answer(200, { "content-type": "text/html;charset=utf-8" }, `<!doctype html>${body}`);
    if (first === "api") return api(request, (status, body) => answer(status, {}, JSON.stringify(body)), id);
    if (first === "orders") return html(`<h1>Details of ${app.broken ? "SO-1" : second}</h1>`);
    if (first === "lines.csv") {
      const name = { "content-disposition": `attachment; filename=lines.${app.broken ? "txt" : "csv"}` };
      return answer(200, name, `Item,Amount\r\n"Rope, long",12.00\r\n${app.broken ? "" : "Tar,30.00\r\n"}`);
    }
    if (first === "enter" || first === "approve") {
      app.state = first === "approve" && user === "bob" && !app.broken ? "approved" : "waiting";
      return answer(303, { location: "/desk", "set-cookie": `user=${query.get("who") ?? user}` });
    }
    const pages = pagesFor({ ...app, user, query, number: first === "new" ? ++app.made : 0 });
    return html((pages[pathname] ?? "") + (first === "in" ? BANNER : ""));
  };
  return app;
}

const on = (path, message, ...steps) => ({ steps: [`Go to ${path}`, ...steps], message });
const table = (...rows) => rows.map((cells) => `\n  | ${cells} |`).join("");

/** `message` is what the failure says of the broken app. */
export const cases = {
  kept: on(
    "/new",
    /closest text is "Details of SO-1"/,
    'Remember the number after "#" in the heading as orderNumber',
    "Remember the heading as title",
    'See "{{title}}"',
    "Go to /orders/{{orderNumber}}",
    'The heading is "Details of {{orderNumber}}"',
  ),
  less: on(
    "/open",
    /to be 10\n.*"11"/,
    "Remember the number of open orders as before",
    'Click "Close two"',
    "The number of open orders is 2 less than {{before}}",
  ),
  between: on("/lines", /at least 1000.*\n.*123,45/, "The Total is between 1,000 and 1,300"),
  sum: on("/lines", /to be 1275\n/, "The Total is the sum of the Amount column"),
  every: on("/lines", /showed "Tar/, 'Every row has the status "Open"'),
  none: on("/lines", /none to show "Void"/, 'None of the rows has the status "Void"'),
  sorted: on("/lines", /"30,00 €" before "45,00 €"/, "The table is sorted by Amount, descending"),
  rows: on(
    "/lines",
    /"Tar \| Void" instead of "Tar \| Open"/,
    `The table has these rows:${table("Item | Status", "--- | ---", "Tar | Open", "Rope | Open")}`,
  ),
  first: on("/cards", /showed "Sail/, 'The first order is "Oar"'),
  date: on(
    "/form",
    /to see the date \d{4}/,
    "Set the Due field to 14 days from today",
    'Click "Save"',
    "The page shows the date 14 days from today",
  ),
  form: on(
    "/form",
    /Mug by the Box/,
    `Fill in the form:${table("Field | Value", "--- | ---", "Item | Mug", "Unit | Crate", "Urgent | checked")}`,
    'Click "Save"',
    'See "Mug by the Crate, urgent: on"',
  ),
  line: on(
    "/items",
    /4 of A-1/,
    'In line 2 of Order Items, choose "Rope" and type 4 for Quantity',
    'See "4 of A-1: Rope (red)"',
  ),
  error: on("/sync", /Sync failed/, 'Click "Sync"', "No error is shown"),
  name: on("/export", /the name "lines.txt"/, 'Click "Export"', `The downloaded file's name ends with ".csv"`),
  text: on("/export", /to hold "Tar"/, 'Click "Export"', 'The downloaded file contains "Tar"'),
  csv: on(
    "/export",
    /no row "Tar \| 30.00"/,
    'Click "Export"',
    `The downloaded CSV has exactly these rows:${table("Item | Amount", "--- | ---", "Rope, long | 12.00", "Tar | 30.00")}`,
  ),
  code: on("/code", /"Verified"/, "Enter the one-time code in the Code field", 'Click "Verify"', 'See "Verified"'),
  people: {
    message: /Request: waiting/,
    steps: [
      "Log in",
      "Log in as the manager",
      'Click "Approve"',
      "Switch back to the user's browser",
      "Reload the page",
      'See "Desk of ada"',
      'See "Request: approved"',
    ],
  },
  status: {
    message: /status 404.*\n.*status 200/,
    steps: ["Using the API as the manager, GET /api/orders/1 returns 404"],
  },
  field: {
    message: /"item" to be "Mug .*\n.*"Tar"/,
    actor: "manager",
    steps: [
      'POST /api/orders with this body:\n  ```json\n  { "item": "Mug {{runId}}" }\n  ```',
      'Remember "id" from the response as id',
      "GET /api/orders/{{id}}",
      `The response's "item" is "Mug {{runId}}"`,
    ],
    more: "## Clean-up\n- DELETE /api/orders/{{id}}\n",
  },
};
