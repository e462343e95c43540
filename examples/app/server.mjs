// Tally, a small invoicing app for the demo and the tests. `node examples/app/server.mjs [port]` serves it by hand.
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import fs from "node:fs";
import http from "node:http";
import { text } from "node:stream/consumers";
import { fileURLToPath } from "node:url";
import * as pages from "./pages.mjs";

/**
 * @typedef {{ number: string, customer: string, amount: number, terms: string, status: string }} Invoice
 * @typedef {{ invoices: Invoice[], lastNumber: number, toast?: string }} Session
 * @typedef {{ status?: number, headers?: http.OutgoingHttpHeaders, body?: string }} Reply
 */

const ACCOUNT = { email: "bookkeeper@example.com", password: "not-a-real-secret" };
const ASSETS = new Map([
  ["/style.css", "text/css"],
  ["/invoices.js", "text/javascript"],
]);

/**
 * Serves the app on loopback. `env` holds the variables that the example Journeys need.
 * @param {number} [port] By default, any free one.
 */
export async function start(port = 0) {
  /** @type {Map<string, Session>} */
  const sessions = new Map();
  const server = http.createServer(async (request, response) => {
    const reply = await answer(request, sessions).catch(() => /** @type {Reply} */ ({ status: 400 }));
    response.writeHead(reply.status ?? 200, { "content-type": "text/html; charset=utf-8", ...reply.headers });
    response.end(reply.body);
  });
  await once(server.listen(port, "127.0.0.1"), "listening");
  const url = `http://127.0.0.1:${/** @type {import("node:net").AddressInfo} */ (server.address()).port}`;
  const env = {
    ARTK_BASE_URL: url,
    ARTK_ACTOR_BOOKKEEPER_EMAIL: ACCOUNT.email,
    ARTK_ACTOR_BOOKKEEPER_PASSWORD: ACCOUNT.password,
  };
  return { url, env, close: () => new Promise((closed) => server.close(closed).closeAllConnections()) };
}

/**
 * @param {http.IncomingMessage} request
 * @param {Map<string, Session>} sessions
 * @returns {Promise<Reply>}
 */
async function answer(request, sessions) {
  const { pathname, searchParams } = new URL(request.url ?? "/", "http://localhost");
  const type = ASSETS.get(pathname);
  if (type) {
    const body = fs.readFileSync(new URL(`public${pathname}`, import.meta.url), "utf8");
    return { headers: { "content-type": type }, body };
  }
  const route = `${request.method} ${pathname}`;
  const fields = Object.fromEntries(
    request.method === "POST" ? new URLSearchParams(await text(request)) : searchParams,
  );
  const id = request.headers.cookie?.match(/\btally=([\w-]+)/)?.[1] ?? "";
  if (route === "GET /login") return { body: pages.login() };
  if (route === "POST /login") return signIn(fields, sessions);
  if (route === "POST /logout") sessions.delete(id);
  const session = sessions.get(id);
  if (!session) return redirect("/login");
  return ROUTES[route]?.(session, fields) ?? { status: 404, body: pages.notFound() };
}

/** @type {Record<string, ((session: Session, fields: Record<string, string>) => Reply) | undefined>} */
const ROUTES = {
  "GET /": () => redirect("/invoices"),

  "GET /invoices"(session, { search = "" }) {
    const found = session.invoices.filter(({ customer }) => customer.toLowerCase().includes(search.toLowerCase()));
    const body = pages.invoices(found, search, session.toast);
    delete session.toast;
    return { body };
  },

  "GET /invoices/new": () => ({ body: pages.newInvoice({}, {}) }),

  "POST /invoices/new"(session, fields) {
    const { customer = "", amount = "", terms = "", send } = fields;
    /** @type {Record<string, string>} */
    const errors = {};
    if (!customer.trim()) errors.customer = "Enter the customer's name.";
    if (!(Number(amount) > 0)) errors.amount = "Enter an amount above zero.";
    if (Object.keys(errors).length > 0) return { status: 422, body: pages.newInvoice(fields, errors) };
    const number = `INV-${++session.lastNumber}`;
    session.invoices.unshift({ number, customer, amount: Number(amount), terms, status: send ? "Sent" : "Draft" });
    return backToList(session, `Invoice ${number} created`);
  },

  "POST /invoices/pay"(session, { number }) {
    for (const invoice of session.invoices) if (invoice.number === number) invoice.status = "Paid";
    return backToList(session, `Payment for ${number} recorded`);
  },

  "POST /invoices/delete"(session, { number }) {
    session.invoices = session.invoices.filter((invoice) => invoice.number !== number);
    return backToList(session, `Invoice ${number} deleted`);
  },
};

/**
 * Each session starts with its own copy of the data, so Journeys can be repeated and run side by side.
 * @param {Record<string, string>} fields
 * @param {Map<string, Session>} sessions
 */
function signIn({ email, password }, sessions) {
  if (email !== ACCOUNT.email || password !== ACCOUNT.password) {
    return { status: 401, body: pages.login("Wrong email or password.", email) };
  }
  const id = randomUUID();
  const invoices = [
    { number: "INV-1004", customer: "Harbour Books", amount: 480, terms: "30 days", status: "Sent" },
    { number: "INV-1003", customer: "Northside Bakery", amount: 1250.5, terms: "14 days", status: "Overdue" },
    { number: "INV-1002", customer: "Orchard Studio", amount: 96, terms: "30 days", status: "Draft" },
    { number: "INV-1001", customer: "Summit Cycles", amount: 3120, terms: "60 days", status: "Paid" },
  ];
  sessions.set(id, { invoices, lastNumber: 1004 });
  return redirect("/invoices", { "set-cookie": `tally=${id}; HttpOnly; SameSite=Lax; Path=/` });
}

/** @type {(session: Session, toast: string) => Reply} */
function backToList(session, toast) {
  session.toast = toast;
  return redirect("/invoices");
}

/** @type {(location: string, headers?: http.OutgoingHttpHeaders) => Reply} */
const redirect = (location, headers) => ({ status: 303, headers: { location, ...headers } });

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const { env } = await start(Number(process.argv[2] ?? 4100));
  for (const [name, value] of Object.entries(env)) console.log(`export ${name}=${value}`);
}
