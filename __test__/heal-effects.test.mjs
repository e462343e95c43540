// What an action did is noted, proves a replacement, and is all that a replacement may send.
import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { assertExit } from "./support/index.mjs";
import { committed, configure, implement, release, statuses, withJourneys } from "./support/healing.mjs";

const NOISE = `setInterval(() => (post('/pulse'), clock.textContent = Math.random().toString(36).replace(/[^a-z]/g, '')), 150);
  (function poll() { setTimeout(() => post('/poll').then((reply) => reply.text()).then(poll), 1100) })();
  addEventListener('click', () => navigator.sendBeacon('/track', Date.now()))`;
const page = (html) => `<nav><a href="/">Home</a></nav><main>${html}</main><output></output><p id="clock"></p><script>
  const post = (to, fields = {}) => fetch(to, { method: 'POST', body: JSON.stringify(fields) });
  const say = (text = 'Done') => (document.querySelector('output').textContent = text); ${NOISE}</script>`;
const button = (name, script) => page(`<button onclick="${script}">${name}</button>`);
const form = (label, key) =>
  page(`<label>${label} <input></label>
    <button onclick="post('/send', { ${key}: document.querySelector('input').value }).then(() => say())">Send</button>`);
const worker = (name, script) =>
  page(`<button hidden onclick="${script}">${name}</button><script>
    navigator.serviceWorker.oncontrollerchange = () => (document.querySelector('button').hidden = false);
    navigator.serviceWorker.register('/worker.js')</script>`);
const WORKER = `onactivate = () => clients.claim();
  onmessage = ({ data }) => fetch(data, { method: 'POST' });
  onfetch = (event) => { if (event.request.url.includes('relayed')) event.respondWith(fetch(event.request)) }`;

const MAIL = "post('/mail').then(() => say())";
const MAILED = "say('On its way')";
const mail = button("Email receipt", MAIL);
const click = ['Click "Email receipt"', 'See "Done"'];
const type = ['Fill "Town" with "Leeds"', 'Click "Send"', 'See "Done"'];
const STOPPED = /tried to send POST \/refund.*, which the old element did not; the request was stopped in the browser/;
const refunds = (script, name = "Refund order") => [mail, click, button(name, `${script}; say()`), STOPPED];
// Each Journey costs a start of Playwright, so one control tries most of the ways out.
const EVERY_WAY = [
  "post('/refund?fetch')",
  "post('/refund?relayed')",
  "const call = new XMLHttpRequest(); call.open('POST', '/refund?xhr'); call.send()",
  "navigator.serviceWorker.controller.postMessage('/refund?worker')",
  "window.open('/popup')",
].join("; ");
const submits = (name, value) =>
  page(`<form method="post" action="/refund/"><button name="as" value="${value}">${name}</button></form>`);

/** The page, the steps, the page of the next release, and why that is refused. */
const STRANGERS = {
  script: [worker("Email receipt", MAIL), click, worker("Refund order", `${EVERY_WAY}; say()`), STOPPED],
  beacon: refunds("navigator.sendBeacon('/refund')"),
  late: refunds("post('/mail'); setTimeout(() => post('/refund'), 1500)", "Email the receipt"),
  submit: [submits("Email receipt", "mail"), click, submits("Refund order", "refund"), /POST \/refund\/ \(as=refund\)/],
  silent: [mail, click, button("Print", "say()"), /it did not send POST \/mail/],
  field: [
    form("Town", "town"),
    type,
    form("Nickname", "nickname"),
    /a later step tried to send POST \/send \(nickname\)/,
  ],
  idle: [button("Email receipt", "say()"), click, button("Print", "say()"), /did nothing by which to know it/],
  ticked: [
    page('<label><input type="checkbox" id="setting" checked> Two-factor login</label>'),
    ['The "Two-factor login" checkbox is checked'],
    page('<label><input type="checkbox" id="setting" checked> Share my data</label>'),
    /a check that only reads it/,
  ],
};
const REWORDED = {
  request: [mail, click, button("Post a copy", MAIL)],
  value: [form("Town", "town"), type, form("Where do you live?", "town")],
  shown: [button("Email receipt", MAILED), [click[0], 'See "On its way"'], button("Post a copy", MAILED)],
};
const CASES = Object.entries({ ...STRANGERS, ...REWORDED });
const idOf = (name) => `JRN-${1000 + CASES.findIndex(([other]) => other === name)}`;

/** The app, with the first or the next release of each page. It lists the writes that are no noise. */
function app(release, writes = []) {
  const count = (request, response) => {
    let body = "";
    request.on("data", (part) => (body += part));
    request.on("end", () => {
      writes.push(`${request.url} ${body}`);
      response.writeHead(200, { "content-type": "text/html" }).end("Done");
    });
  };
  return {
    ...Object.fromEntries(CASES.map(([name, parts]) => [`/${name}/`, parts[release === "first" ? 0 : 2]])),
    ...Object.fromEntries(["/pulse", "/poll", "/track"].map((path) => [path, ""])),
    ...Object.fromEntries(["/mail", "/send", "/refund", "/refund/"].map((path) => [path, count])),
    "/popup": "<script>fetch('/refund', { method: 'POST' })</script>",
    "/worker.js": (_, response) => response.writeHead(200, { "content-type": "text/javascript" }).end(WORKER),
  };
}

let implemented;
before(async () => {
  const journeys = CASES.map(([name, [, steps]]) => [idOf(name), [`Go to /${name}/`, ...steps]]);
  implemented = await implement(withJourneys(null, Object.fromEntries(journeys)), app("first"));
});
after(() => implemented?.dispose());

const effectsOf = (project, name) => Object.values(project.readJson(`artk/fingerprints/${idOf(name)}.json`).effects);

test("an effect has names and no values or noise, and one that is lacking is noted alike by the next implement", async (t) => {
  const [used, filled] = ["Click", "Fill"].map(
    (verb) =>
      Object.entries(implemented.readJson(`artk/fingerprints/${idOf("value")}.json`).effects).find(([key]) =>
        key.includes(verb),
      )[1],
  );
  assert.deepEqual(used.writes, [{ request: "POST /send", fields: ["town"] }]);
  assert.deepEqual([used.changes.length, filled], [1, { carried: ["POST /send (town)"] }]);

  const { project, env } = await release(t, implemented, app("first"));
  const file = `artk/fingerprints/${idOf("value")}.json`;
  project.write(file, { ...project.readJson(file), effects: undefined });
  const next = await release(t, project, app("next"));
  assertExit(await next.verify([idOf("value")], "--heal"), 1);
  assert.match(next.log(idOf("value")).attempts[0].reason, /`implement` has not noted what the old element did/);
  assertExit(await project.artk(["implement", "--mode", "quick", "--journey", idOf("value")], env));
  assert.deepEqual(committed(project), committed(implemented));
});

test("a control of any other name is taken if it has the same effect", async (t) => {
  const { project, verify, log } = await release(t, implemented, app("next"));
  const names = Object.keys(REWORDED);
  assert.deepEqual(
    statuses(assertExit(await verify(names.map(idOf), "--heal"))),
    names.map(() => "healed"),
  );
  for (const name of names) {
    assert.ok(log(idOf(name)).attempts[0].fixes[0].reasons.includes("it has the same effect"), name);
    assert.deepEqual(effectsOf(project, name), effectsOf(implemented, name));
  }
});

test("another control in the old one's place is refused, and the server never hears of it", async (t) => {
  const writes = [];
  const { project, verify, log } = await release(t, implemented, app("next", writes));
  const before = committed(configure(project, {}, 1000));
  assertExit(await verify(Object.keys(STRANGERS).map(idOf), "--heal"), 1);
  for (const [name, [, , , reason]] of Object.entries(STRANGERS)) {
    await t.test(name, () => assert.match(log(idOf(name)).attempts[0].reason ?? "healed", reason));
  }
  assert.deepEqual(writes, ["/mail {}"]);
  assert.deepEqual(committed(project), before);
});
