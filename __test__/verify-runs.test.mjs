// How `verify` runs Playwright: repeats, shards, odd projects, and every way in which nothing can run.
import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { setTimeout as delay } from "node:timers/promises";
import { assertExit, Project, root, serve, unusedUrl } from "./support/index.mjs";
import { generated } from "./support/generated.mjs";

const hello = { steps: ["Go to /", 'See "Hello"'] };
const statuses = ({ journeys }) => journeys.map(({ status }) => status);
const errors = ({ diagnostics }) => diagnostics.filter(({ severity }) => severity === "error");
const leftovers = (project) => fs.readdirSync(project.dir).filter((name) => name.startsWith(".artk-"));

/** A page that says hello on the visits, counted from 1, that `greets` accepts. */
function sometimes(greets) {
  let visits = 0;
  return (_, response) =>
    response.writeHead(200, { "content-type": "text/html" }).end(greets(++visits) ? "Hello" : "No");
}

test("repeats tell a flaky Journey from one that cannot be repeated, and only the first is quarantined", async (t) => {
  const pages = { "/": sometimes((visit) => visit !== 2), "/once": sometimes((visit) => visit === 1) };
  const env = { ARTK_BASE_URL: (await serve(t, pages)).url };
  const project = await generated(t, { "JRN-0001": hello, "JRN-0002": { steps: ["Go to /once", 'See "Hello"'] } });
  const verify = (...args) => project.json(["verify", ...args], env);

  assert.deepEqual(statuses(assertExit(await verify("--quarantine"), 1)), ["flaky", "not-repeatable"]);
  assert.match(
    project.read("journeys/JRN-0001.md"),
    /status: quarantined\n[^]*statusReason: .*failed 1 of 3 runs.*Hello/,
  );
  assert.match(project.read("journeys/JRN-0002.md"), /status: clarified\n/);

  pages["/"] = sometimes((visit) => visit > 1);
  assert.deepEqual(statuses(assertExit(await verify("--journey", "JRN-0001"))), ["flaky"]);

  assertExit(await verify("--journey", "JRN-0001", "--quarantine"));
  assert.match(project.read("journeys/JRN-0001.md"), /status: implemented\n/);
  assert.doesNotMatch(project.read("journeys/JRN-0001.md"), /statusReason/);
});

test("a test that is skipped, edited, stale or broken is no pass, and stops no other", async (t) => {
  const ids = ["JRN-0001", "JRN-0002", "JRN-0003", "JRN-0004", "JRN-0005", "JRN-0006"];
  const project = await generated(t, Object.fromEntries(ids.map((id) => [id, hello])));
  const spec = (id) => `tests/journeys/${id}.spec.ts`;
  project.edit(spec("JRN-0001"), /$/, 'test("by hand", () => {\n  throw new Error("mine");\n});\n');
  project.edit(
    spec("JRN-0002"),
    "// ARTK:BEGIN",
    'test.beforeEach(({}, { title }) => test.fixme(title !== "by hand"));\ntest("by hand", () => {});\n$&',
  );
  project.edit(spec("JRN-0003"), "await test.step", "test.fixme();\n$&");
  project.edit("journeys/JRN-0004.md", "Hello", "Goodbye");
  project.edit(spec("JRN-0005"), /$/, 'throw new Error("cannot load");\n');
  project.edit(spec("JRN-0006"), /$/, "test.beforeEach(() => JSON.parse('{'));\n");

  const { url } = await serve(t, { "/": "Hello" });
  const run = assertExit(await project.json(["verify", "--base-url", url]), 1);
  assert.deepEqual(statuses(run), ["passed", "not-run", "not-run", "stale", "not-run", "failed"]);
  assert.equal(run.journeys[5].failure.class, "script");
  assert.match(run.journeys[1].reason, /skipped or marked `fixme`/);
  assert.match(run.journeys[4].reason, /JRN-0005.spec.ts:\d+: cannot load/);
});

test("shards run at once with evidence of their own, and the report misses none", async (t) => {
  const { url } = await serve(t, { "/a": "<h1>Page A</h1>", "/b": "<h1>Page B</h1>" });
  const at = (path) => ({ steps: [`Go to ${path}`, 'See "Hello"'] });
  const project = await generated(t, { "JRN-0001": at("/a"), "JRN-0002": at("/b") });
  const shard = (part) => project.json(["verify", "--base-url", url, "--shard", part]);
  const runs = await Promise.all([shard("1/2"), shard("2/2")]);

  const snapshots = runs.map(({ journeys }) =>
    journeys.map(({ failure }) => project.read(failure.evidence.artifacts[0].path)),
  );
  assert.deepEqual(snapshots, [['- heading "Page A" [level=1]'], ['- heading "Page B" [level=1]']]);
  assert.deepEqual(statuses(await project.json(["report"])), ["failed", "failed"]);
  project.remove(runs[1].reports[0]);
  assert.deepEqual(statuses(await project.json(["report"])), ["failed", "not-run"]);
});

test("--changed runs only what changed, with every row of its data", async (t) => {
  const testData = ["Hello", "there"].map((word) => ({ name: word, data: { word } }));
  const project = await generated(t, {
    "JRN-0001": hello,
    "JRN-0002": { testData, steps: ["Go to /", 'See "{{word}}"'] },
  });
  project.write(".gitignore", "node_modules\nartk/reports\n");
  const git = async (...args) =>
    assertExit(await project.run("git", ["-c", "user.name=a", "-c", "user.email=a@a.test", ...args]));
  for (const args of [["init"], ["add", "."], ["commit", "-m", "Start"]]) await git(...args);
  const { url } = await serve(t, { "/": "Hello there" });
  const verify = async () => assertExit(await project.json(["verify", "--base-url", url, "--changed"]));

  project.write("src/cart.js", "");
  const { journeys, diagnostics } = await verify();
  assert.deepEqual(journeys, []);
  assert.match(diagnostics[0].message, /no Journey is known to cover the change to src\/cart\.js$/);
  project.edit("journeys/JRN-0002.md", /$/, "\n## Notes\n\nReworded.\n");
  assert.deepEqual((await verify()).reports, ["artk/reports/JRN-0002.verify.json"]);
  assert.equal(project.readJson("artk/reports/JRN-0002.verify.json").passedRuns, 2);
});

test("a workspace's app runs with its own Playwright, web server and set-up project, whatever its paths", async (t) => {
  const { port } = new URL(await unusedUrl());
  const app = await generated(t, { "JRN-0001": hello }, { settings: "paths: { journeyTestDir: 'tests/[e2e]' }" });
  app.write({
    "package.json": { type: "module" },
    "server.js": `import http from "node:http"; import fs from "node:fs";
      http.createServer((_, response) => response.end(fs.readFileSync("seeded.txt"))).listen(${port}, "127.0.0.1");`,
    "tests/seed.setup.ts": `import { test } from "@playwright/test"; import fs from "node:fs";
      test("seed", () => fs.writeFileSync("seeded.txt", "Hello"));`,
    "tests/broken.spec.ts": "this is no TypeScript",
    "playwright.config.ts": `export default {
      testDir: "tests",
      use: { baseURL: "http://127.0.0.1:${port}" },
      webServer: { command: "node server.js", port: ${port} },
      projects: [{ name: "seed", testMatch: /setup/ }, { name: "main", dependencies: ["seed"] }, { name: "other" }],
    };`,
  });
  const workspace = Project.empty(t).write("node_modules/@playwright/test/cli.js", "process.exit(9);");
  fs.cpSync(app.dir, workspace.path("apps/my app (v2)"), { recursive: true, verbatimSymlinks: true });

  const run = assertExit(await workspace.json(["verify", "--root", "apps/my app (v2)"]));
  assert.deepEqual(statuses(run), ["passed"]);
  assert.equal(workspace.readJson("apps/my app (v2)/artk/reports/JRN-0001.verify.json").runs, 1);
});

test("when nothing can run, the exit status and the message say why", async (t) => {
  const project = await generated(t, { "JRN-0001": hello });
  const url = await unusedUrl();
  const refusal = async (args, env, code) =>
    errors(assertExit(await project.json(["verify", ...args], env), code))[0].message;

  assert.equal(
    await refusal(["--quarantine", "--base-url", url], {}, 3),
    `the app at ${url} cannot be reached: nothing listens there`,
  );
  assert.equal(project.readJson("artk/reports/JRN-0001.verify.json").failure.class, "environment");
  assert.match(project.read("journeys/JRN-0001.md"), /status: clarified/);
  assert.match(await refusal([], {}, 2), /address of the app under test is not known/);
  assert.match(await refusal(["--base-url", "localhost:3000"], {}, 2), /is no URL/);
  assert.match(await refusal(["--shard", "3/2"], {}, 2), /is no shard/);
  const env = { ARTK_BASE_URL: url };
  assert.match(await refusal(["--project", "safari"], env, 2), /no project `safari`/);
  assert.match(await refusal([], { ...env, ARTK_BROWSER: "gone" }, 2), /ARTK_BROWSER names gone/);

  for (const name of ["@playwright/test", "playwright"]) {
    fs.cpSync(`${root}/node_modules/${name}`, project.path("tests/node_modules", name), { recursive: true });
  }
  fs.symlinkSync(
    `${root}/node_modules/playwright-core`,
    project.path("tests/node_modules/playwright-core"),
    "junction",
  );
  assert.match(await refusal([], env, 2), /two copies of Playwright/);
  project.remove("node_modules/@playwright");
  assert.match(await refusal([], env, 2), /Playwright is not installed/);
  assert.deepEqual(leftovers(project), []);
});

for (const signal of ["SIGINT", "SIGKILL"]) {
  test(`${signal} leaves no browser and no temporary file`, { skip: process.platform === "win32" }, async (t) => {
    const project = await generated(t, { "JRN-0001": hello });
    // The page never arrives, so its connection stays open for as long as the browser lives.
    let browserLeft;
    const hasLeft = new Promise((resolve) => (browserLeft = resolve));
    const { url } = await serve(t, (request) => {
      request.socket.on("close", browserLeft);
      child.kill(signal);
    });
    const { child, done } = project.start(["verify", "--base-url", url]);
    assert.equal((await done).code, signal === "SIGINT" ? 130 : null);
    assert.notEqual(await Promise.race([hasLeft, delay(15_000, "still there", { ref: false })]), "still there");
    for (let waited = 0; signal === "SIGKILL" && leftovers(project).length > 0 && waited < 150; waited++)
      await delay(100);
    assert.deepEqual(leftovers(project), []);
  });
}

test("without Playwright's browser, the machine's is started", { skip: process.platform === "win32" }, async (t) => {
  const project = await generated(t, { "JRN-0001": hello });
  project.write("bin/google-chrome", '#!/bin/sh\necho > "$0.started"\n');
  fs.chmodSync(project.path("bin/google-chrome"), 0o755);
  const env = {
    ARTK_BASE_URL: (await serve(t, {})).url,
    ARTK_BROWSER: "",
    PLAYWRIGHT_BROWSERS_PATH: project.path("none"),
    PATH: `${project.path("bin")}:${process.env.PATH}`,
  };
  assert.equal(errors(assertExit(await project.json(["verify"], env), 2))[0].message, "the browser does not start");
  assert.ok(project.exists("bin/google-chrome.started"));
});
