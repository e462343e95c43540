// What Journeys share: flows, sessions, the glossary, hand-written code, data and the catalog.
import assert from "node:assert/strict";
import { test } from "node:test";
import { assertCases, assertClean, implemented, initialised } from "./support/implemented.mjs";
import { assertExit, journey } from "./support/index.mjs";

/** A small app with sessions and groups. `log` has what it was asked to do. */
function groupsApp() {
  const [log, groups] = [[], new Set()];
  const html = (response, body) => response.setHeader("content-type", "text/html").end(`<!doctype html>${body}`);
  const go = (response, location, headers) => response.writeHead(302, { location, ...headers }).end();
  const query = (request, name) => new URL(request.url, "http://app").searchParams.get(name);
  const signedIn = (page) => (request, response) => {
    const user = /user=(\w+)/.exec(request.headers.cookie ?? "")?.[1];
    return user ? page(user, request, response) : go(response, "/login");
  };
  const list = (message) => `<h1>Groups</h1><p class="message">${message}</p>
    <form action="/groups/add"><label>Name <input name="name"></label><button>Save</button></form>
    <ul>${[...groups].map((name) => `<li><span>${name}</span> <a href="/groups/remove?name=${name}">Remove</a>`).join("")}</ul>`;
  const pages = {
    "/login": `<form action="/session"><label>Username <input name="user"></label>
      <label>Password <input type="password" id="secret"></label>
      <button onclick="return secret.value === 'pw-of-' + user.value">Log in</button></form>`,
    "/session": (request, response) => {
      log.push(`login ${query(request, "user")}`);
      go(response, "/dashboard", { "set-cookie": `user=${query(request, "user")}` });
    },
    "/logout": (_, response) => go(response, "/login", { "set-cookie": "user=" }),
    "/dashboard": signedIn((user, _, response) =>
      html(
        response,
        `<h1>Dashboard</h1><h2>Welcome, ${user}</h2>
        <nav><a href="/groups">Groups</a> <a href="/settings">Settings</a> <a href="/logout">Log out</a></nav>`,
      ),
    ),
    "/settings": `<form action="/dashboard"><label>Email <input></label><button>Save</button></form>`,
    "/groups": (_, response) => html(response, list("")),
    "/groups/add": (request, response) => {
      const name = query(request, "name");
      if (name.length < 3) return html(response, list(name ? "Name is too short" : "Name is required"));
      groups.add(name);
      html(response, list("Group created"));
    },
    "/groups/remove": (request, response) => html(response, list(groups.delete(query(request, "name")) && "Removed")),
  };
  return { pages, log, groups };
}

const SHARED = `
pages: { groups: /groups, dashboard: /dashboard }
actors:
  admin: { login: once }
  partner: { storageState: .auth/partner.json }
flows:
  auth.login:
    - Go to /login
    - Enter "{{actor.username}}" in the Username field
    - Enter "{{actor.password}}" in the Password field
    - Click "Log in"
  auth.logout: [Click "Log out", I am redirected to /login]
  groups.create:
    params: [name]
    steps: [Go to the groups page, 'Fill Name with "{{name}}"', Click Submit, See "Group created"]
  groups.remove:
    params: [name]
    steps: [Go to the groups page, 'Click "Remove" in the row for "{{name}}"']
  groups.createPair:
    params: [stem]
    steps: ['Create the group "{{stem}} one"', 'Create the group "{{stem}} two"']
  help.open: [Click "Manual", Switch to the new tab]
glossary:
  synonyms:
    "sign in": auth.login
    "sign out": auth.logout
    "create the group {name}": groups.create
    "remove the group {name}": groups.remove
    "seed the group {name}": seed.group
    "look at my groups": Go to the groups page
  labelAliases:
    Submit: [Submit, Save, Continue]
`;

const SEED = `import { expect, type Page } from "@playwright/test";

export const seed = {
  async group(page: Page, name: string) {
    await page.request.get("/groups/add", { params: { name } });
  },

  async expectListed(page: Page, name: string) {
    await expect(page.getByText(name)).toBeVisible();
  },
};
`;

const credentials = (actor, user) => ({
  [`ARTK_ACTOR_${actor}_USERNAME`]: user,
  [`ARTK_ACTOR_${actor}_PASSWORD`]: `pw-of-${user}`,
});
const env = { ...credentials("USER", "ursula"), ...credentials("ADMIN", "adam"), ...credentials("AUDITOR", "audrey") };
const section = (title, ...steps) => `\n## ${title}\n\n${steps.map((step) => `- ${step}\n`).join("")}`;
const cleanedUp = (cleanup, name, step = `Remove the group "${name} {{runId}}"`) => ({
  data: { cleanup },
  steps: [`See "${name} {{runId}}"`],
  more: section("Set-up", `Create the group "${name} {{runId}}"`) + section("Clean-up", step),
});

const cases = {
  "spec-examples": {
    criteria: {
      "User navigates to dashboard": [
        "Log in",
        "Navigate to /dashboard",
        'See heading "Dashboard" (role=heading, level=1)',
        'URL contains "/dashboard"',
      ],
      "User sees welcome message": ['See "Welcome" heading (role=heading, name=/welcome/i)'],
      "Navigation is available": ["See navigation menu (role=navigation)", 'See "Settings" link (role=link)'],
      "Settings are saved": [
        "Go to /settings",
        'Fill Email with "a@example.test"',
        "Click button Save",
        "Wait for redirect to /dashboard",
        'See text "Welcome"',
      ],
    },
    completion: [
      { type: "url", value: "/dashboard" },
      { type: "toast", value: "Welcome" },
    ],
  },
  "two-actors": {
    steps: ["Sign in", 'See "Welcome, {{actor.username}}"', "Sign out", "Log in as auditor", 'See "Welcome, audrey"'],
  },
  "once-a": { actor: "admin", steps: ["Log in", "I am on the dashboard page", 'See "Welcome, adam"'] },
  "once-b": { actor: "admin", steps: ["Go to /dashboard", 'See "Welcome, adam"'] },
  "once-again": { actor: "admin", steps: ["Log in", "Sign out", "Log in", 'See "Welcome, adam"'] },
  "once-unsaid": { actor: "admin", steps: ["Go to /dashboard", 'Click "Log out"', "I am redirected to /login"] },
  supplied: { actor: "partner", steps: ["Go to the dashboard page", 'See the "Welcome, paula" heading'] },
  "nested-flows": {
    steps: [
      'Run the flow "groups.createPair" with "Pair {{runId}}"',
      '"Pair {{runId}} one" and "Pair {{runId}} two" are visible',
    ],
  },
  "flow-to-a-tab": {
    page: '<a href="/settings" target="_blank">Manual</a>',
    steps: ['Run the flow "help.open"', "The Email field is empty"],
  },
  "hand-written": {
    steps: ['Seed the group "Seeded {{runId}}"', "Look at my groups", 'Call seed.expectListed with "Seeded {{runId}}"'],
  },
  "clean-required": cleanedUp("required", "Temporary"),
  "clean-none": cleanedUp("none", "Lasting"),
  "clean-best-effort": cleanedUp("best-effort", "Stubborn", 'The page title is "Never" within 1 second'),
  "data-rows": {
    steps: ['Create the group "<group>"', 'The row for "<group>" shows "Remove"'],
    more: "\n## Test Data\n\n| case | group |\n|---|---|\n| plain | Sales {{runId}} |\n| digits | 2030 {{runId}} |\n",
  },
  "negative-paths": {
    steps: ["Go to /groups", 'Enter "Valid {{runId}}" in the Name field', "Click Save", 'See "Group created"'],
    negativePaths: [
      { name: "empty", input: { name: "" }, expectedError: "Name is required" },
      { name: "short", input: { Name: "ab" }, expectedError: "too short", expectedElement: ".message" },
    ],
  },
  prerequisite: { prerequisites: ["negative-paths"], steps: ['The row for "Valid {{runId}}" shows "Remove"'] },
};

const partnerState = { cookies: [{ name: "user", value: "paula", domain: "127.0.0.1", path: "/" }], origins: [] };

test("flows, sessions, data and clean-up", async (t) => {
  const { pages, log, groups } = groupsApp();
  const files = {
    "journeys/journeys.config.yml": SHARED,
    "tests/modules/seed.ts": SEED,
    ".auth/partner.json": partnerState,
    "package.json": { name: "app", private: true, type: "module" },
  };
  const run = await implemented(t, cases, { pages, files, env });
  await assertCases(t, run, cases);

  await t.test("clean-up runs unless it is switched off", () => {
    const left = (stem) => [...groups].some((name) => name.startsWith(stem));
    assert.deepEqual([left("Temporary"), left("Lasting")], [false, true]);
  });

  await t.test("a Journey that logs out does not use the session that others share", () => {
    const isShared = (id) => run.project.read(`tests/journeys/${id}.spec.ts`).includes("storageState");
    assert.deepEqual(["once-a", "once-again", "once-unsaid"].map(isShared), [true, false, false]);
  });

  await t.test("no password is stored", () => {
    assert.doesNotMatch(JSON.stringify(run.project.files()), /pw-of-/);
  });

  await t.test("the code passes tsc, Prettier, ESLint and validate", () => assertClean(run.project));

  await t.test("under plain Playwright, an actor logs in once, and each row and negative path is a test", async () => {
    run.project.remove("node_modules/@artk").remove("artk/reports");
    log.length = 0;
    const { tests } = assertExit(await run.project.playwright(["once-[ab].spec", "data-rows", "negative"], run.env));
    assert.deepEqual(log, ["login adam"]);
    assert.equal(tests.length, 1 + 2 + 2 + 3);
  });
});

test("shared steps that fail", async (t) => {
  const { pages, groups } = groupsApp();
  const failing = {
    "clean-fails": {
      ...cleanedUp("required", "Stuck", 'The page title is "Never"'),
      fails: { at: "Never", message: /Never/ },
    },
    "clean-after-failure": {
      ...cleanedUp("required", "Doomed"),
      steps: ['See "Nothing"'],
      fails: { message: /Nothing/ },
    },
    "wrong-error": {
      ...cases["negative-paths"],
      negativePaths: [{ name: "short", input: { Name: "ab" }, expectedError: "Name is required" }],
      fails: { at: "negativePaths", message: /Name is required/ },
    },
    "no-such-flow": {
      steps: ['Run the flow "groups.creat" with "x"'],
      fails: { status: "blocked", message: /did you mean groups\.create/ },
    },
    "no-state-file": { ...cases.supplied, fails: { status: "not-run", at: "id:", message: /\.auth\/partner\.json/ } },
  };
  const files = { "journeys/journeys.config.yml": SHARED };
  const run = await implemented(t, failing, { pages, files, env, patience: 1500 });
  await assertCases(t, run, failing);
  assert.ok(![...groups].some((name) => name.startsWith("Doomed")));

  await t.test("logging in once without a setup project says what to add", async () => {
    run.project.write("journeys/once.md", journey({ id: "once", ...cases["once-b"] }));
    run.project.edit("playwright.config.ts", /projects: \[[^]*\],/, "");
    const { output } = assertExit(await run.again("--journey", "once"), 2);
    assert.match(output, /setup project.*testMatch.*dependencies/s);
  });
});

test("a blocked step gives no test, or one that throws there", async (t) => {
  const files = { "journeys/a.md": journey({ steps: ["Go to about:blank", "Wait 2 seconds", 'See "Done"'] }) };
  const project = await initialised(t, { files });
  assertExit(await project.artk(["implement"]), 1);
  assert.ok(!project.exists("tests/journeys"));
  assert.equal(project.read("journeys/a.md"), files["journeys/a.md"]);

  project.edit("artk/autogen.config.yml", "version: 1", "version: 1\ngeneration: { onBlocked: throw }");
  assertExit(await project.artk(["implement"]), 1);
  assertExit(await project.prettier());
  assert.match(assertExit(await project.playwright(), 1).output, /Error: ARTK BLOCKED: .*fixed wait/);
  assert.match(project.read("journeys/a.md"), /status: clarified/);
});

test("the selector policy, listed entries and scanned source", async (t) => {
  const form = `<label>Email <input data-qa="email" placeholder="you@"></label><label>Town <input placeholder="Oslo"></label>
    <button data-qa="send" onclick="this.after('Sent')">Send</button>
    <i class="fa" data-qa="bell" onclick="this.after('Rung')">!</i><b class="x9" onclick="this.after('Starred')">*</b>`;
  const catalog = {
    version: 1,
    entries: { toolbar: { favouriteButton: { strategy: "css", selector: "b.x9" } } },
    scanned: { routes: { "/account/contact": "src/routes.tsx" }, testIds: { bell: { file: "src/Bell.tsx" } } },
  };
  const steps = [
    "Go to the contact page",
    'Enter "a@example.test" in Email',
    'Enter "Bergen" in Town',
    'Click "Send"',
    "Click Bell",
    "Click Favourite",
    '"Sent" and "Rung" are visible',
    'See "Starred"',
  ];
  const settings = "selectorPolicy: { testIdAttribute: data-qa, prefer: [testId, placeholder, role, cssLastResort] }";
  const files = { "artk/selectors.catalog.json": catalog, "artk/autogen.config.yml": `version: 1\n${settings}\n` };
  const run = await implemented(t, { policy: { steps } }, { pages: { "/account/contact": form }, files, settings });
  assertExit(run.result);
  const locators = run.project.read("tests/modules/features/app/app.app.ts").match(/(getBy\w+|locator)\("[^"]*"/g);
  assert.deepEqual(locators.map((call) => `${call})`).sort(), [
    'getByPlaceholder("Oslo")',
    'getByTestId("bell")',
    'getByTestId("email")',
    'getByTestId("send")',
    'locator("b.x9")',
  ]);
});
