// Healing inside a flow, and what `implement` says of Journeys that pass for the wrong reasons.
import assert from "node:assert/strict";
import { test } from "node:test";
import { assertExit, serve } from "./support/index.mjs";
import { committed, implement, modules, release, says, statuses, withJourneys } from "./support/healing.mjs";

const PASSWORD = "made-up-Zq9";

test("a log-in flow is healed, in a test and in the setup project", async (t) => {
  const app = (button) => ({
    "/login": `<form onsubmit="document.cookie = 'in=1'; location = '/'; return false">
      <label>Password <input type="password"></label> <button>${button}</button></form>`,
    "/": (request, response) =>
      response.writeHead(200, { "content-type": "text/html" }).end(request.headers.cookie ? "Welcome" : "Who?"),
  });
  const steps = ["Log in", "Go to /", 'See "Welcome"'];
  const login = ["Go to /login", 'Fill "Password" with {{actor.password}}', 'Click "Log in"', 'See "Welcome"'];
  const files = {
    "journeys/journeys.config.yml": { flows: { "auth.login": login }, actors: { admin: { login: "once" } } },
    "playwright.config.ts": `export default {
      testDir: "tests",
      projects: [{ name: "setup", testMatch: "**/*.setup.ts" }, { name: "chromium", dependencies: ["setup"] }],
    };`,
  };
  const env = { ARTK_ACTOR_ADMIN_PASSWORD: PASSWORD, ARTK_ACTOR_USER_PASSWORD: PASSWORD };
  const journeys = { "JRN-0001": { actor: "admin", steps }, "JRN-0002": steps };
  const implemented = await implement(withJourneys(t, journeys, files), app("Log in"), env);

  const once = await release(t, implemented, app("Sign in"), env);
  const result = assertExit(await once.verify(["JRN-0001", "JRN-0002"], "--heal"));
  assert.deepEqual(statuses(result), ["healed", "healed"]);
  const stale = result.diagnostics.find(({ code }) => code.endsWith("STALE_WORDING"));
  assert.equal(stale.file, "journeys/journeys.config.yml");
  assert.match(once.project.read("artk/fingerprints/auth.login.json"), /"Sign in"/);
  assert.ok(!Object.values(once.project.files()).join().includes(PASSWORD));

  // Without a setup project, the flow fails inside the test.
  const each = await release(t, implemented, app("Sign in"), env);
  each.project.remove("journeys/JRN-0001.md").write("playwright.config.ts", 'export default { testDir: "tests" };');
  assert.deepEqual(statuses(assertExit(await each.verify(["JRN-0002"], "--heal"))), ["healed"]);
  assert.match(Object.values(each.project.files("tests/modules")).join(), /"Sign in"/);
});

test("a check that a renamed button is gone is made with its new name too", async (t) => {
  const app = (name, script) => ({ "/": `<button onclick="${script}">${name}</button>` });
  const steps = ["Go to /", 'Click the "Clear" button', 'The "Clear" button is not visible'];
  const implemented = await implement(withJourneys(t, { "JRN-0001": steps }), app("Clear", "this.remove()"));
  const pages = app("Clear list", "");
  const { project, verify, log } = await release(t, implemented, pages);
  assertExit(await verify(["JRN-0001"], "--heal"), 1);
  assert.match(log("JRN-0001").attempts[0].reason, /only because the element was renamed/);

  Object.assign(pages, app("Clear list", "this.remove()"));
  const { diagnostics } = assertExit(await verify(["JRN-0001"], "--heal"));
  assert.match(diagnostics.at(-1).message, /"Clear" was renamed, so this check may never fail/);
  assert.match(modules(project), /"Clear list"/);
});

test("checks that cannot fail are warned of, and data that clashes is only advised on", async (t) => {
  const groups = new Set();
  const { url } = await serve(t, {
    "/": `<h1>Hello</h1><button ${says("Waved")}>Wave</button><output></output>`,
    "/groups":
      '<form action="/add"><label>Note <input></label> <label>Name <input name="n"></label> <button>Add</button></form>',
    "/add": ({ url }, response) => {
      const text = groups.has(url) ? "A group with this name already exists." : "Group added";
      groups.add(url);
      response.writeHead(200, { "content-type": "text/html" }).end(`<p>${text}</p>`);
    },
  });
  const adding = ['Fill "Note" with "New"', 'Fill "Name" with "Editors"', 'Click "Add"', 'See "Group added"'];
  const project = withJourneys(t, {
    "JRN-0001": {
      criteria: {
        Opens: ["Go to /", 'See "Hello"'],
        "Already true": ['Click "Wave"', 'See "Hello"'],
        "Never seen": ['See "Waved"', "Reload the page", 'See "Hello"', 'Do not see "Wavd"', 'Do not see "Waved"'],
      },
    },
    "JRN-0002": ["Go to /groups", ...adding],
  });
  const env = { ARTK_BASE_URL: url };
  const result = assertExit(await project.json(["implement", "--mode", "quick", "--workers", "2"], env), 1);
  assert.deepEqual(statuses(result), ["implemented", "not-repeatable"]);
  assert.deepEqual(
    result.diagnostics.filter(({ code }) => code.endsWith("WEAK_CHECK")).map(({ message }) => message),
    ["every check of AC-2 held before its actions ran", '"Wavd" was never seen in this Journey'],
  );

  const before = committed(project);
  const healed = assertExit(await project.json(["verify", "--journey", "JRN-0002", "--heal"], env), 1);
  assert.deepEqual(committed(project), before);
  for (const { file, line, help } of [result.diagnostics.at(-1), healed.diagnostics.at(-1)]) {
    assert.equal(project.read(file).split("\n")[line - 1], '- Fill "Name" with "Editors"');
    assert.match(help, /"Editors-\{\{runId\}\}"/);
  }
});
