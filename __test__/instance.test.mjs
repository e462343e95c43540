// `init` and `upgrade`, in the kinds of repository that people have.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { installAutogenInstance, parseJourney, upgradeAutogenInstance } from "../index.js";
import { findBrowser } from "../scripts/lib/browser.mjs";
import { assertExit, journey, Project, serve } from "./support/index.mjs";

const FIXTURES = "tests/modules/foundation/fixtures.ts";
const PROMPT = ".github/prompts/journey-verify.prompt.md";
const changed = ({ files }) => files.filter(({ action }) => !/kept|unchanged/.test(action)).map(({ file }) => file);

test("a new instance is typed and formatted, and a second init writes nothing", async (t) => {
  const project = Project.create(t);
  assertExit(await project.artk(["init", "--base-url", "http://localhost:3000/a/long/path/to/the/app"]));
  const files = project.files();
  assert.deepEqual(changed(await installAutogenInstance({ rootDir: project.dir })), []);
  assert.deepEqual(project.files(), files);
  assert.deepEqual(parseJourney(files["journeys/example.md"]).diagnostics, []);
  assert.deepEqual((await project.json(["validate"])).diagnostics, []);

  const esm = project.copy(t).write("package.json", { type: "module" });
  for (const result of await Promise.all([project.tsc(), esm.tsc(), project.prettier(["--check", "."])])) {
    assertExit(result);
  }
});

test("Playwright's headless shell alone counts as a browser", async (t) => {
  const project = Project.create(t);
  const env = { ARTK_BROWSER: "", PLAYWRIGHT_BROWSERS_PATH: project.path("node_modules/.browsers") };
  const warns = async () => /no browser was found/.test(assertExit(await project.artk(["init"], env)).output);
  if (!(await warns())) return t.skip("this machine has Chrome, Chromium or Edge");

  const { output } = await project.node(["-e", `require("@playwright/test").chromium.launch()`], env);
  const [, shell] = output.match(/doesn't exist at (.*)/);
  fs.mkdirSync(path.dirname(shell), { recursive: true });
  fs.symlinkSync(findBrowser(), shell);
  assert.equal(await warns(), false);
});

test("the scaffolded config reads .env and runs with this package removed", async (t) => {
  const { url } = await serve(t, { "/": '<h1 data-qa="title">Hello</h1>' });
  const project = Project.create(t, { "package.json": { type: "module" }, ".env": `ARTK_BASE_URL=${url}\n` });
  assertExit(await project.artk(["init", "--test-id-attribute", "data-qa"]));
  project.remove("node_modules/@artk").write(
    "tests/own.spec.ts",
    `import { test, expect } from "./modules/foundation/fixtures.js";
     test("greets", async ({ page }) => {
       await page.goto("/");
       await expect(page.getByTestId("title")).toHaveText("Hello");
     });`,
  );
  const { tests } = assertExit(await project.playwright());
  assert.deepEqual(tests, [{ title: "greets", tags: [], status: "passed" }]);
});

test("a project with its own Playwright keeps its files, and its tests still pass", async (t) => {
  const own = {
    "playwright.config.js": `const path = require("node:path");
      // testDir: "./old",
      module.exports = {
        testDir: path.join(__dirname, "e2e"),
        testMatch: "**/*.e2e.ts",
        use: { baseURL: "http://localhost:3000", testIdAttribute: "data-cy" },
      };`,
    "e2e/sum.e2e.ts": 'import { test, expect } from "@playwright/test";\ntest("adds", () => expect(1 + 1).toBe(2));\n',
    "eslint.config.js": "module.exports = [];\n",
  };
  const project = Project.create(t, { ...own, ".gitignore": "dist\r\n.env" });
  const { diagnostics } = assertExit(await project.json(["init", "--eslint"]));
  assert.deepEqual(diagnostics, []);
  assert.match(project.read("artk/autogen.config.yml"), /testDir: "e2e".*"\{id\}\.e2e\.ts".*"data-cy".*artk\/eslint/s);
  assert.match(project.read(".gitignore"), /^dist\r\n\.env\r\n\r\n#.*\r\nnode_modules\/\r\n\/artk\/reports\/\r\n/);
  assert.ok(project.exists("e2e/modules/foundation/fixtures.ts") && !project.exists("playwright.config.ts"));

  const { url } = await serve(t, { "/": "<h1>Hello</h1>" });
  project.write("journeys/a.md", journey({ steps: ["Go to /", 'See "Hello"'] }));
  assertExit(await project.artk(["gen"]));
  assertExit(await project.artk(["verify"], { ARTK_BASE_URL: url }));
  assert.ok(project.exists("e2e/journeys/JRN-0001.e2e.ts"));
  const { tests } = assertExit(await project.playwright(["--grep-invert", "@artk"]));
  assert.deepEqual(tests, [{ title: "adds", tags: [], status: "passed" }]);
  for (const [name, text] of Object.entries(own)) assert.equal(project.read(name), text);
});

test("the instance goes where the tests are", async (t) => {
  const web = { "apps/web/package.json": {}, "apps/web/playwright.config.ts": "export default {};" };
  const monorepo = { "package.json": { workspaces: ["apps/*"] }, ...web };
  const cases = [
    [monorepo, `apps/web/${FIXTURES}`],
    [{ "artk-e2e/README.md": "" }, `artk-e2e/${FIXTURES}`],
    [
      { "e2e/playwright.config.ts": 'export default { testDir: "./specs" };' },
      "e2e/specs/modules/foundation/fixtures.ts",
    ],
    [{ "tests/sum.test.js": 'require("node:test");' }, "e2e/modules/foundation/fixtures.ts"],
  ];
  for (const [files, fixtures] of cases) {
    const project = Project.create(t, files);
    assertExit(await project.artk(["init"]));
    assert.ok(project.exists(fixtures) && project.exists(PROMPT), fixtures);
  }
  const two = Project.create(t, { ...monorepo, "apps/shop/package.json": {}, "apps/shop/playwright.config.js": "" });
  assert.match(assertExit(await two.artk(["init"]), 2).output, /apps\/shop, apps\/web.*--root/s);
});

test("init refuses credentials in the base URL, and a dry run writes nothing", async (t) => {
  const project = Project.create(t);
  const before = project.files();
  const refused = assertExit(await project.artk(["init", "--base-url", "http://ann:hunter2@localhost"]), 2);
  assert.doesNotMatch(refused.output, /hunter2/);
  assert.match(assertExit(await project.artk(["init", "--dry-run"])).output, /^\+ +"artk:gen"/m);
  assert.deepEqual(project.files(), before);
});

test("upgrade refreshes our files and keeps a person's", async (t) => {
  const project = Project.create(t);
  assertExit(await project.artk(["init"]));
  const current = project.files();
  const [auth, data] = ["auth.ts", "data.ts"].map((name) => FIXTURES.replace("fixtures.ts", name));

  // As an older release would have left it: other text in two files, under the digest of that text.
  const manifest = project.readJson("artk/installed.json");
  const digest = manifest.files[data];
  project.write("artk/installed.json", {
    ...manifest,
    release: "0.0.1",
    files: { ...manifest.files, [auth]: digest, [FIXTURES]: digest },
  });
  const reformatted = current[data].replaceAll("\n", "\r\n").replaceAll("  ", "\t");
  const edited = `${current[data]}// Mine.\n`;
  project.write({ [auth]: reformatted, [FIXTURES]: edited }).remove(PROMPT);

  const before = project.files();
  assert.match((await project.artk(["upgrade", "--dry-run"])).output, /^\+export function actorNamed/m);
  assert.deepEqual(project.files(), before);

  const result = await upgradeAutogenInstance({ rootDir: project.dir, toVersion: manifest.release });
  assert.deepEqual([result.fromVersion, changed(result)], ["0.0.1", ["artk/installed.json", auth]]);
  assert.match(result.diagnostics[0].message, /fixtures\.ts has your edits/);
  assert.equal(project.read(auth), current[auth].replaceAll("\n", "\r\n"));
  assert.equal(project.read(`${result.backupDir}/${auth}.bak`), reformatted);
  assert.equal(project.read(FIXTURES), edited);
  assert.deepEqual(changed(await upgradeAutogenInstance({ rootDir: project.dir })), []);
});

test("upgrade refuses a release that is not installed, and validates afterwards", async (t) => {
  const project = Project.create(t, { "journeys/a.md": journey({ tier: "smok", steps: ['See "A"'] }) });
  await assert.rejects(upgradeAutogenInstance({ rootDir: project.dir }), { code: "ARTK_E_SETUP" });
  assertExit(await project.artk(["init"]));
  await assert.rejects(upgradeAutogenInstance({ rootDir: project.dir, toVersion: "99.0.0" }), {
    code: "ARTK_E_USAGE",
    message: /npm install --save-dev @artk\/core-autogen@99\.0\.0/,
  });
  assert.match(assertExit(await project.artk(["upgrade"]), 1).output, /`tier` cannot be `smok`/);
  project.edit("artk/installed.json", '"version": 1', '"version": 2');
  assert.match(assertExit(await project.artk(["upgrade"]), 2).output, /newer release/);
});

test("parseJourney gives the steps and the findings of a text", () => {
  const { ok, journey: parsed } = parseJourney(`\ufeff${journey({ steps: ["Go to /"] })}`);
  assert.ok(ok);
  assert.deepEqual(parsed.criteria, [
    { id: "AC-1", title: "It works", line: 12, steps: [{ text: "Go to /", line: 13 }] },
  ]);
  const [finding] = parseJourney(journey({ status: "done", steps: ["Go to /"] }), "a.md").diagnostics;
  assert.deepEqual([finding.code, finding.file, finding.line], ["ARTK_E_JOURNEY_SCHEMA_INVALID", "a.md", 4]);
  assert.equal(parseJourney("Hello").ok, false);
});
