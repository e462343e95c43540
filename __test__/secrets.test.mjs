// Secrets that an app shows reach no file, output or picture. All of them are made up.
import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { generated } from "./support/generated.mjs";
import { assertCases, implemented } from "./support/implemented.mjs";
import { assertExit, Project, serve } from "./support/index.mjs";

const PASSWORD = "Plum  Quokka 71";
const TOKEN = "tk9Xq2Lm7Vb4Zr8Wn3Hs6Jd1Fy5Gc0Pe".repeat(4);
const OF_CONFIG = "Wombat-Ledger-58";
const base64 = (text) => Buffer.from(text).toString("base64");

function assertNowhere(project, output, pattern) {
  const { "playwright.config.ts": _, ...files } = project.files();
  for (const [name, text] of Object.entries({ ...files, output })) assert.doesNotMatch(text, pattern, name);
}

test("grounding stores and prints no secret, however the page has folded it", async (t) => {
  const done = `onclick="document.body.append('Done')"`;
  const cases = {
    "JRN-0001": {
      page: `<button ${done}>Continue as ${PASSWORD}</button><button>Back</button>`,
      steps: ['Click the "Continue as" button', 'See "Done"'],
    },
    "JRN-0002": {
      page: `<button ${done} id="plum-quokka-71" data-testid="key-${TOKEN.slice(0, 20).toLowerCase()}">
        Revoke ${TOKEN.slice(0, 24)}…</button>`,
      steps: ['Click the "Revoke" button', 'See "Done"'],
    },
    "JRN-0003": {
      page: `<button>Copy ${TOKEN}</button><button>Copy ${PASSWORD.toUpperCase()}</button>`,
      steps: ['Click the "Copy" button', 'See "Copied"'],
      fails: { status: "blocked", at: "Click", message: /"Copy \[secret\]"/ },
    },
    "JRN-0004": {
      page: `<button ${done}>Use ${OF_CONFIG}</button><button>Use ${TOKEN}</button>`,
      steps: ['Click the "Use {{actor.apiKey}}" button', 'See "Done"'],
    },
  };
  const run = await implemented(t, cases, {
    patience: 1500,
    env: { ARTK_ACTOR_USER_PASSWORD: PASSWORD, ARTK_ACTOR_USER_TOKEN: TOKEN },
    config: `process.env.ARTK_ACTOR_USER_APIKEY = "${OF_CONFIG}";`,
  });
  assertNowhere(run.project, run.result.output, /quokka|tk9Xq2Lm|wombat/i);
  await assertCases(t, run, cases);
});

test("a failure's evidence shows no secret, in text or in the screenshot, and has no trace", async (t) => {
  const keys = { ann: "Ak47Zx90Qw12Er34", bob: "Bm58Yc01Tu23Io45" };
  const showing = (text) => `<style>p, input, iframe { display: block; width: 400px; height: 40px }</style>
    <label>Key <input></label><p>Yours is ${text}</p><p style="width: 20px">${text}</p>
    <p>${[...text].map((letter) => `<b>${letter}</b>`).join("")}</p><iframe srcdoc="<input value=${text}>"></iframe>
    <div><template shadowrootmode="open"><p style="width: 400px">${text}</p></template></div>
    <script>fetch("/api?auth=" + encodeURIComponent("${base64(`ann:${text}`)}"))</script>`;
  const { url } = await serve(t, {
    "/ann": showing(keys.ann),
    "/bob": showing(keys.bob),
    "/plain": showing("nothing to hide"),
  });
  const steps = (path) => [`Go to ${path}`, 'Fill "Key" with {{actor.key}}', 'See "Accepted"'];
  const project = await generated(
    t,
    {
      "JRN-0001": { actor: "ann", steps: steps("/ann") },
      "JRN-0002": { actor: "bob", steps: steps("/bob") },
      "JRN-0003": { actor: "bob", steps: steps("/plain") },
    },
    { config: `process.env.ARTK_ACTOR_ANN_KEY = "${keys.ann}";` },
  );
  const env = { ARTK_BASE_URL: url, ARTK_ACTOR_BOB_KEY: keys.bob };
  const run = assertExit(await project.json(["verify"], env), 1);
  const evidence = run.journeys.map(({ failure }) => failure.evidence);
  const picture = ({ artifacts }) =>
    fs.readFileSync(project.path(artifacts.find(({ name }) => name === "screenshot").path));

  await t.test("two pages that differ only in their secret look the same", () => {
    const [ann, bob, plain] = evidence.map(picture);
    assert.deepEqual([ann.equals(bob), bob.equals(plain)], [true, false]);
  });
  await t.test("base 64 in an address is masked", async () => {
    assert.match(evidence[0].failedRequests.join(), /auth=YW5uO\[secret\]/);
    assertExit(await project.artk(["report"]));
    assertNowhere(project, run.output, new RegExp(`${keys.ann}|${base64(`ann:${keys.ann}`).slice(8, 20)}`));
  });
  await t.test("no trace is recorded", () => {
    const names = evidence.flatMap(({ artifacts, withheld }) => [...artifacts.map(({ name }) => name), ...withheld]);
    assert.deepEqual([...new Set(names)].sort(), ["aria-snapshot", "screenshot"]);
  });
});

test("a picture that other fixtures take of a secret is dropped", async (t) => {
  const { url } = await serve(t, { "/key": `<p>${OF_CONFIG}</p>`, "/plain": "<p>Hello</p>" });
  const project = await generated(
    t,
    {
      "JRN-0001": { steps: ["Go to /key", 'See "Accepted"'] },
      "JRN-0002": { steps: ["Go to /plain", 'See "Accepted"'] },
    },
    { settings: 'generation: { fixturesImport: "@playwright/test" }' },
  );
  const run = assertExit(await project.json(["verify"], { ARTK_BASE_URL: url, ARTK_ACTOR_USER_KEY: OF_CONFIG }), 1);
  const pictures = run.journeys.map(({ failure: { evidence } }) => [
    evidence.artifacts.some(({ name }) => name === "screenshot"),
    evidence.withheld,
  ]);
  assert.deepEqual(pictures, [
    [false, ["screenshot"]],
    [true, []],
  ]);
});

test("the Playwright config that init writes records no trace", async (t) => {
  const project = Project.create(t);
  assertExit(await project.artk(["init", "--no-example", "--no-prompts"]));
  assert.deepEqual(project.read("playwright.config.ts").match(/^\s*(trace|video): .*/gm), ['    trace: "off",']);
});
