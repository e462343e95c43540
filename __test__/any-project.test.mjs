// Set-ups that work with plain Playwright, and so must work here.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { chromium } from "@playwright/test";
import { generated } from "./support/generated.mjs";
import { assertExit, findBrowser, journey, Project, root, serve, unusedUrl } from "./support/index.mjs";

const hello = { "JRN-0001": { steps: ["Go to /", 'See "Hello"'] } };
const onUnix = { skip: process.platform === "win32" };

function writeProgram(project, name, text) {
  fs.chmodSync(project.write(name, `#!/bin/sh\n${text}\n`).path(name), 0o755);
  return project.path(name);
}

/** Each project's `use`, as a worker gets it. The set-up that notes them then fails, so that no browser starts. */
async function settingsOf(project, args, env) {
  project.write(
    "tests/note.setup.ts",
    `import { test } from "@playwright/test"; import fs from "node:fs";
    test("note", ({ baseURL }, { config }) => {
      const uses = Object.fromEntries(config.projects.map(({ name, use }) => [name, use]));
      fs.writeFileSync("noted.json", JSON.stringify({ ...uses, baseURL }));
      throw new Error("noted");
    });`,
  );
  assertExit(await project.artk(["verify", ...args], env), 1);
  return project.readJson("noted.json");
}

test("a set-up project keeps its own address and time, and a web server may announce the app's", async (t) => {
  let seeded = false;
  const seeder = await serve(t, {
    "/seed": (_, response) => setTimeout(() => response.end(String((seeded = true))), 1700),
  });
  const app = await serve(t, (_, response) => response.end(seeded ? "Hello" : "Empty"));
  const project = await generated(t, hello);
  project.write({
    "server.js": `console.log("at ${app.url} now"); setInterval(() => {}, 1000);`,
    "tests/seed.setup.ts": `import { test } from "@playwright/test";
      test("seed", async ({ request }) => void (await request.post("/seed")));`,
    "playwright.config.ts": String.raw`export default {
      testDir: "tests",
      webServer: { command: "node server.js", wait: { stdout: /at (?<app_url>\S+) now/ } },
      use: { baseURL: process.env.APP_URL },
      projects: [
        { name: "seed", testMatch: /setup/, use: { baseURL: "${seeder.url}" } },
        { name: "main", dependencies: ["seed"] },
      ],
    };`,
  });
  assertExit(await project.artk(["verify"]));
});

test("the base URL comes from wherever Playwright takes it, and ours replaces only the app's", async (t) => {
  const project = await generated(t, hello);
  const [theirs, seeds, ours] = [await unusedUrl(), await unusedUrl(), await unusedUrl()];
  const configure = (baseURL) =>
    project.write(
      "playwright.config.ts",
      `export default { testDir: "tests", use: { baseURL: ${JSON.stringify(baseURL)} }, projects: [
        { name: "setup", testMatch: /setup/ },
        { name: "seed", testMatch: /none/, use: { baseURL: "${seeds}" } },
        { name: "main", dependencies: ["setup", "seed"], use: { baseURL: undefined } },
      ] };`,
    );
  const urlsOf = ({ setup, seed, main }) => [setup, seed, main].map(({ baseURL }) => baseURL);

  assert.equal((await settingsOf(configure(undefined), [], { PLAYWRIGHT_TEST_BASE_URL: theirs })).baseURL, theirs);
  assert.deepEqual(urlsOf(await settingsOf(configure(theirs), [])), [theirs, seeds, theirs]);
  assert.deepEqual(urlsOf(await settingsOf(project, ["--base-url", ours])), [ours, seeds, ours]);
});

test("a base URL that was to come, and did not, is asked for", async (t) => {
  const project = await generated(t, hello);
  project.write({
    "set-up.ts": "export default () => {};",
    "playwright.config.ts": 'export default { globalSetup: "./set-up.ts" };',
  });
  assert.match(assertExit(await project.artk(["verify"]), 2).output, /address of the app under test is not known/);
});

test("the machine's Chrome goes to no Firefox, and does not replace Playwright's shell", onUnix, async (t) => {
  const project = Project.create(t, { "journeys/a.md": journey(hello["JRN-0001"]) });
  for (const args of [["init", "--no-example"], ["gen"]]) assertExit(await project.artk(args));
  const firefox = '{ name: "firefox", dependencies: ["setup"], use: { browserName: "firefox" } },';
  project.edit("playwright.config.ts", "projects: [", `$& ${firefox}`);
  const chrome = writeProgram(project, "bin/google-chrome", "");
  const env = {
    ARTK_BASE_URL: await unusedUrl(),
    ARTK_BROWSER: "",
    PLAYWRIGHT_BROWSERS_PATH: project.path("browsers"),
    PATH: `${project.path("bin")}:${process.env.PATH}`,
  };
  const executables = (uses, ...names) => names.map((name) => uses[name].launchOptions?.executablePath);

  assert.deepEqual(executables(await settingsOf(project, [], env), "setup", "firefox"), [chrome, undefined]);
  assertExit(await project.remove("noted.json").playwright([], env), 1);
  assert.deepEqual(executables(project.readJson("noted.json"), "chromium", "firefox"), [chrome, undefined]);
  // The first release wrote it for all projects.
  project.edit("playwright.config.ts", 'trace: "off",', "$& ...chromium,");
  assert.deepEqual(executables(await settingsOf(project, [], env), "firefox"), [undefined]);

  const [revision] = chromium.executablePath().match(/(?<=chromium-)\d+/);
  project.write(`browsers/chromium_headless_shell-${revision}/INSTALLATION_COMPLETE`, "");
  const chosen = ["--project", "chromium"];
  assert.deepEqual(executables(await settingsOf(project, chosen, env), "chromium"), [undefined]);
  assert.deepEqual(executables(await settingsOf(project, [...chosen, "--headed"], env), "chromium"), [chrome]);
});

test("an app that only the browser's own proxy reaches is not taken to be down", onUnix, async (t) => {
  const project = await generated(t, hello);
  const url = await unusedUrl();
  const proxy = await serve(t, (request, response) => response.end(request.url.startsWith(url) ? "Hello" : ""));
  const viaProxy = `exec "${findBrowser()}" --proxy-server=${proxy.url} "--proxy-bypass-list=<-loopback>" "$@"`;
  assertExit(
    await project.artk(["verify", "--base-url", url], { ARTK_BROWSER: writeProgram(project, "browser", viaProxy) }),
  );
});

test("under Plug'n'Play, Playwright is where Yarn says", async (t) => {
  const project = (await generated(t, hello)).remove("node_modules");
  // What Yarn's own file does, as far as it matters here.
  project.write(
    ".pnp.cjs",
    `const Module = require("module"), load = Module._load, packages = ${JSON.stringify(path.join(root, "node_modules/"))};
    Module._load = (name, ...rest) =>
      name === "pnpapi" ? { resolveToUnqualified: (wanted) => packages + wanted + "/" }
      : load(name === "@playwright/test" ? packages + name : name, ...rest);`,
  );
  const args = ["verify", "--project", "other", "--base-url", await unusedUrl()];
  assert.match(assertExit(await project.artk(args), 2).output, /start this command as `yarn artk-autogen`/);
  const { output } = await project.artk(args, {
    NODE_OPTIONS: `--require ${JSON.stringify(project.path(".pnp.cjs"))}`,
  });
  assert.match(output, /the Playwright config has no project `other`/);
});

test("grids, corner cells, labels around dropdowns and lists of test id attributes are grounded", async (t) => {
  const page = `
    <table role="grid"><thead><tr><td><input type="checkbox" aria-label="All"></td><th>Part</th><th>Stock</th><th>Order</th></tr></thead>
      <tr><td></td><td>Bolt</td><td>12</td><td><input></td></tr><tr><td></td><td>Nut</td><td>7</td><td><input></td></tr></table>
    <table><tr><td></td><th>May</th><th>June</th></tr><tr><th>North</th><td>31</td><td>45</td></tr></table>
    <label><input type="checkbox"> Repeat every <select><option>day<option>week</select></label>
    <label for="size">Size in <select><option>cm<option>inches</select></label><input id="size">
    <button data-cy="send" onclick="this.after('Sent')">Send</button>`;
  const steps = [
    "Go to /",
    'In the "Nut" row, the "Stock" column shows "7"',
    'In the "Nut" row, enter "3" in the "Order" column',
    'Click the "Bolt" cell',
    'Click the "Part" column header',
    'In the "North" row, the "June" column shows "45"',
    'Check "Repeat every"',
    'Enter "4" in the "Size in" field',
    'Click "Send"',
    'See "Sent"',
  ];
  const project = Project.create(t, { "journeys/a.md": journey({ steps }) });
  assertExit(await project.artk(["init", "--no-example", "--test-id-attribute", "data-qa,data-cy"]));
  project.edit("artk/autogen.config.yml", /prefer: .*/, "prefer: [testId, role, label, text, cssLastResort]");
  const { url } = await serve(t, { "/": page });
  assertExit(await project.artk(["implement", "--mode", "quick", "--base-url", url]));
  const code = Object.values(project.files("tests/modules/features")).join("");
  assert.match(code, /getByTestId\("send"\)/);
  assert.match(code, /getByRole\("gridcell"\)/);
});
