// `Log in` and `Log out` in a project that has no flow for them.
import assert from "node:assert/strict";
import { text } from "node:stream/consumers";
import { test } from "node:test";
import { initialised } from "./support/implemented.mjs";
import { assertExit, journey, serve } from "./support/index.mjs";

const CONFIG = "journeys/journeys.config.yml";
const PASSWORDS = { ada: "first-Pass-1", bob: "second-Pass-2" };
const ACTORS = {
  ARTK_ACTOR_USER_USERNAME: "ada",
  ARTK_ACTOR_USER_PASSWORD: PASSWORDS.ada,
  ARTK_ACTOR_REVIEWER_USERNAME: "bob",
  ARTK_ACTOR_REVIEWER_PASSWORD: PASSWORDS.bob,
};

const menu = (name, items) =>
  `<button aria-haspopup="menu" onclick="this.nextSibling.hidden ^= 1">${name}</button><div hidden>${items}</div>`;

/** `pages` gives the HTML of each path for a user, or for nobody. `posts` has the path and the user of each write. */
async function app(t, pages) {
  const posts = [];
  const { url } = await serve(t, async (request, response) => {
    const user = /user=(\w+)/.exec(request.headers.cookie ?? "")?.[1];
    const [path] = request.url.split("?");
    const home = (name) => response.writeHead(303, { location: "/", "set-cookie": `user=${name}` }).end();
    const show = (html) => response.writeHead(200, { "content-type": "text/html" }).end(`<!doctype html>${html}`);
    if (request.method !== "POST") return user && path === "/in" ? home(user) : show(pages(user)[path] ?? "");
    const { who, secret } = Object.fromEntries(new URLSearchParams(await text(request)));
    posts.push(`${path} ${who ?? user}`);
    if (path === "/out") return home("");
    return PASSWORDS[who] === secret ? home(who) : show(`<p>Wrong password for ${who}</p>${pages()["/in"]}`);
  });
  return { posts, env: { ARTK_BASE_URL: url, ...ACTORS } };
}

const writeJourneys = (project, all) =>
  Object.entries(all).forEach(([id, fields]) => project.write(`journeys/${id}.md`, journey({ id, ...fields })));

test("a form in two stages behind a menu, and a way out under the user's name", async (t) => {
  const { posts, env } = await app(t, (user) => ({
    "/": user
      ? `<header><form method="post" action="/close"><button aria-haspopup="true">Account</button></form>
           ${menu(user, `<button onclick="ask.showModal()">Sign out</button>`)}</header><p>Desk of ${user}</p>
         <dialog id="ask"><form method="post" action="/out">Are you sure? <button>Yes</button></form></dialog>`
      : `<header>${menu("Menu", `<a href="/in">Sign in</a>`)}</header>
         <form method="post" action="/join"><input aria-label="Email"><input type="password"><button>Sign up</button></form>`,
    "/in": `<h1>Sign in</h1><form method="post" action="/in">
        <p id="one"><input name="who" placeholder="Username"><button type="button" onclick="one.hidden = true; two.hidden = false">Next</button>
        <p id="two" hidden><input name="secret" type="password"><button>Continue</button></form>`,
  }));
  const project = await initialised(t, { patience: 3000 });
  project.write(CONFIG, "# Ours.\nactors:\n  user: { login: once } # to save time\n");
  writeJourneys(project, {
    a: { actor: "locked", steps: ["Log in", 'See "Desk"'] },
    b: { actor: "unset", steps: ["Log in", 'See "Desk"'] },
    c: { steps: ["Log in", "Log in as the reviewer", 'See "Desk of bob"', "Log out", '"Desk" is not shown'] },
    d: { steps: ["Log in", 'See "Desk of ada"'] },
    e: { steps: ["Log in as locked", 'See "Desk"'], actor: "reviewer" },
  });
  const offline = assertExit(await project.json(["gen"]), 1);
  assert.match(offline.diagnostics[0].message, /needs `implement`/);

  Object.assign(env, { ARTK_ACTOR_LOCKED_USERNAME: "eve", ARTK_ACTOR_LOCKED_PASSWORD: "third-Pass-3" });
  const result = await project.json(["implement", "--mode", "quick"], env);
  const statuses = result.journeys.map(({ status }) => status);
  assert.deepEqual(statuses, ["failed", "failed", "implemented", "implemented", "failed"], result.output);
  const errors = result.diagnostics.filter(({ severity }) => severity === "error");
  const said = errors.map(({ file, line, message }) => `${project.read(file).split("\n")[line - 1]}: ${message}`);
  assert.deepEqual(said, [
    '- Log in: the app did not let the actor locked in: /in says "Wrong password for eve"',
    "- Log in: ARTK_ACTOR_UNSET_USERNAME is not set, so the actor unset cannot log in",
    '- Log in as locked: the app did not let the actor locked in: /in says "Wrong password for eve"',
  ]);
  assert.deepEqual(
    posts.filter((post) => !/^\/(in|out) (ada|bob)$/.test(post)),
    ["/in eve"],
  );
  assert.equal(
    project.read(CONFIG),
    `# Ours.
actors:
  user: { login: once } # to save time
flows:
  auth.login:
    - Go to /
    - Click the "Menu" button
    - Click the "Sign in" link
    - Enter "{{actor.username}}" in the "Username" field
    - Click the "Next" button
    - Enter "{{actor.password}}" in the password field (selector="input[name='secret']")
    - Click the "Continue" button
    - The password field (selector="input[type='password']") is not visible
    - The "{{actor.username}}" button is visible
  auth.logout:
    - Click the "{{actor.username}}" button
    - Click the "Sign out" button
    - Click the "Yes" button
    - Click the "Menu" button
    - The "Sign in" link is visible
    - Click the "Menu" button
`,
  );
  assert.deepEqual(Object.keys(result.flows), ["auth.login", "auth.logout"]);
  assert.doesNotMatch(Object.values(project.files()).join() + result.output, /-Pass-/);
});

test("two forms stop the search, and a Journey that logs in by hand still finds the way out", async (t) => {
  const form = (name) => `<form method="post" action="/in"><input name="who" aria-label="${name}">
    <input name="secret" type="password" aria-label="${name} password"><button>Log in as ${name}</button></form>`;
  const { posts, env } = await app(t, (user) => ({
    "/": user
      ? `<form method="post" action="/out" onsubmit="return confirm('Leave?')"><button>Log out</button></form>`
      : `<a href="/in">Log in</a>`,
    "/in": form("Staff") + form("Guest"),
  }));
  const project = await initialised(t, { patience: 3000 });
  const byHand = ['Enter "{{actor.username}}" in "Staff"', 'Enter "{{actor.password}}" in "Staff password"'];
  writeJourneys(project, {
    a: { actor: "reviewer", steps: ["Log in", 'See "Log out"'] },
    b: { steps: ["Go to /in", ...byHand, 'Click "Log in as Staff"', "Log out", 'See "Log in"'] },
  });
  const { output } = assertExit(await project.artk(["implement", "--mode", "quick"], env), 1);
  assert.match(output, /no way to log in was found: \/in has 2 log-in forms\n.*journeys\/a\.md:\d+/);
  assert.match(output, /auth\.logout.*\n +- Click the "Log out" button\n +- Accept the dialog\n +- The "Log in" link/);
  assert.match(output, /implemented b /);
  assert.doesNotMatch(project.read(CONFIG), /^ {2}auth\.login/m);
  assert.deepEqual(new Set(posts), new Set(["/in ada", "/out ada"]));
});
