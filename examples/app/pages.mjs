// The demo app's HTML. It has no test ids: Journeys find elements as a person would.

const TERMS = ["14 days", "30 days", "60 days"];
const money = new Intl.NumberFormat("en-US", { style: "currency", currency: "USD" });

const escape = (text = "") => text.replace(/[&<>"']/g, (letter) => `&#${letter.charCodeAt(0)};`);

const MENU = `
  <nav aria-label="Main"><a href="/invoices">Invoices</a></nav>
  <form method="post" action="/logout"><button class="quiet">Sign out</button></form>`;

/** @type {(title: string, content: string, menu?: string) => string} */
const layout = (title, content, menu = MENU) => `<!doctype html>
  <html lang="en">
    <head>
      <meta charset="utf-8">
      <meta name="viewport" content="width=device-width, initial-scale=1">
      <title>${title} | Tally</title>
      <link rel="icon" href="data:,">
      <link rel="stylesheet" href="/style.css">
    </head>
    <body>
      <header><span class="brand">Tally</span>${menu}</header>
      <main>${content}</main>
    </body>
  </html>`;

/** @param {{ name: string, label: string, type?: string, value?: string, error?: string }} field */
function input({ name, label, type = "text", value, error }) {
  const invalid = error ? `aria-invalid="true" aria-describedby="${name}-error"` : "";
  return `
    <label for="${name}">${label}</label>
    <input id="${name}" name="${name}" type="${type}" value="${escape(value)}" ${invalid}>
    ${error ? `<p id="${name}-error" class="error">${escape(error)}</p>` : ""}`;
}

export function login(error = "", email = "") {
  const form = `
    <form method="post" class="card narrow" novalidate>
      <h1>Welcome back</h1>
      ${error ? `<p role="alert" class="error">${error}</p>` : ""}
      ${input({ name: "email", label: "Email", type: "email", value: email })}
      ${input({ name: "password", label: "Password", type: "password" })}
      <div class="actions"><button class="primary">Sign in</button></div>
    </form>`;
  return layout("Sign in", form, "");
}

/** @param {import("./server.mjs").Invoice} invoice */
const row = ({ number, customer, amount, terms, status }) => `
  <tr>
    <td>${number}</td>
    <td>${escape(customer)}</td>
    <td>${escape(terms)}</td>
    <td class="end">${money.format(amount)}</td>
    <td><span class="badge ${status.toLowerCase()}">${status}</span></td>
    <td class="end">
      <form method="post" action="/invoices/pay">
        ${status === "Paid" ? "" : `<button class="quiet" name="number" value="${number}">Record payment</button>`}
        <button class="quiet" type="button" data-delete="${number}">Delete</button>
      </form>
    </td>
  </tr>`;

/** @type {(list: import("./server.mjs").Invoice[], search: string, toast?: string) => string} */
export function invoices(list, search, toast) {
  const content = `
    <div class="toolbar">
      <h1>Invoices</h1>
      <form role="search">
        <input type="search" name="search" placeholder="Search customers" value="${escape(search)}">
      </form>
      <a class="primary" href="/invoices/new">New invoice</a>
    </div>
    <table class="card">
      <thead>
        <tr>
          <th>Number</th><th>Customer</th><th>Terms</th><th class="end">Amount</th><th>Status</th>
          <th class="end">Actions</th>
        </tr>
      </thead>
      <tbody>${list.map(row).join("")}</tbody>
    </table>
    <p class="muted">Showing ${list.length} ${list.length === 1 ? "invoice" : "invoices"}</p>
    <dialog class="card" aria-labelledby="question">
      <form method="post" action="/invoices/delete">
        <h2 id="question"></h2>
        <p>This cannot be undone.</p>
        <input type="hidden" name="number">
        <div class="actions">
          <button class="quiet" formmethod="dialog">Cancel</button>
          <button class="primary danger">Delete</button>
        </div>
      </form>
    </dialog>
    ${toast ? `<p role="status" class="toast">${escape(toast)}</p>` : ""}
    <script src="/invoices.js"></script>`;
  return layout("Invoices", content);
}

/** @type {(values: Record<string, string>, errors: Record<string, string>) => string} */
export function newInvoice(values, errors) {
  const options = TERMS.map((terms) => `<option ${terms === values.terms ? "selected" : ""}>${terms}</option>`);
  const form = `
    <form method="post" class="card narrow" novalidate>
      <h1>New invoice</h1>
      ${input({ name: "customer", label: "Customer", value: values.customer, error: errors.customer })}
      ${input({ name: "amount", label: "Amount", value: values.amount, error: errors.amount })}
      <label for="terms">Payment terms</label>
      <select id="terms" name="terms">${options.join("")}</select>
      <label><input type="checkbox" name="send" ${values.send ? "checked" : ""}> Send it now</label>
      <div class="actions">
        <a class="quiet" href="/invoices">Cancel</a>
        <button class="primary">Save</button>
      </div>
    </form>`;
  return layout("New invoice", form);
}

export const notFound = () => layout("Not found", "<h1>There is no such page</h1>");
