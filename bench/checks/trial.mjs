// Has the product implement each sentence on its intact page, and runs the generated tests on the twins.
import assert from "node:assert/strict";
import { once } from "node:events";
import fs from "node:fs";
import http from "node:http";
import path from "node:path";
import { playwrightTest } from "../ground.mjs";

/**
 * @typedef {import("./sentences.mjs").Sentence} Sentence
 * @typedef {{ name: string, passed: boolean }} Case
 * @typedef {{ sentence: Sentence, notGreen?: "implement" | "control", why?: string, cases: Case[] }} Result
 */

/** The request header that names the twin to serve, since a test's address is always the same. */
const TWIN = "x-twin";

const CONFIG = `import config from "./playwright.config";

export default {
  ...config,
  testDir: ".",
  projects: [{ testMatch: "twins.ts", use: config.projects.at(-1).use }],
  fullyParallel: true,
  expect: { ...config.expect, timeout: Number(process.env.TWIN_TIMEOUT) },
};
`;

/** Declares each generated spec once for each version of its page. @param {{ id: string, name: string }[]} runs */
const twinsSpec = (runs) => `import { test } from "@playwright/test";

// After an unexpected end Playwright starts a new browser, and a failed page is photographed. Neither changes a verdict.
test.afterEach(async ({ page }, info) => {
  info.expectedStatus = info.status;
  if (info.status === "failed") await page.close();
});

for (const { id, name } of ${JSON.stringify(runs)}) {
  test.describe(id + ": " + name, () => {
    test.use({ extraHTTPHeaders: { "${TWIN}": name } });
    const spec = require.resolve("./tests/journeys/" + id + ".spec.ts");
    delete require.cache[spec];
    require(spec);
  });
}
`;

/** A scope of its own keeps a Journey from sharing another's locators. @param {Sentence} sentence */
const journey = ({ id, steps }) => `---
id: ${id}
title: ${id}
status: clarified
tier: smoke
scope: ${id}
actor: visitor
---

## Acceptance Criteria

### AC-1: The page is right
${[`Go to /${id}`, ...steps].map((step) => `- ${step}`).join("\n")}
`;

/**
 * @param {any} project A new one, of the proving ground's harness.
 * @param {Sentence[]} sentences
 * @param {{ timeout: number, workers: number }} options
 * @returns {Promise<Result[]>}
 */
export async function trial(project, sentences, { timeout, workers }) {
  const inProject = (/** @type {string} */ name) => path.join(project.dir, name);
  const { server, url, served } = await serve(sentences);
  try {
    const init = await project.artk(["init"]);
    assert.equal(init.code, 0, init.output);
    for (const sentence of sentences) fs.writeFileSync(inProject(`journeys/${sentence.id}.md`), journey(sentence));
    console.error(`Implementing ${sentences.length} sentences`);
    const args = ["implement", "--mode=quick", `--workers=${workers}`];
    const { output } = await project.artk(args, { ARTK_BASE_URL: url });
    fs.writeFileSync(inProject("implement.log"), output);
    const implemented = sentences.filter(({ id }) =>
      /^status: implemented$/m.test(fs.readFileSync(inProject(`journeys/${id}.md`), "utf8")),
    );
    assert.ok(implemented.length > 0, `no sentence was implemented\n${output}`);

    const runs = implemented.flatMap(({ id, intact, twins }) => [intact, ...twins].map(({ name }) => ({ id, name })));
    fs.writeFileSync(inProject("twins.config.ts"), CONFIG);
    fs.writeFileSync(inProject("twins.ts"), twinsSpec(runs));
    console.error(`Running ${runs.length - implemented.length} twins and ${implemented.length} controls`);
    served.clear();
    const env = { ARTK_BASE_URL: url, TWIN_TIMEOUT: timeout, PLAYWRIGHT_NO_COPY_PROMPT: 1 };
    const outcomes = await playwrightTest(project, ["--config=twins.config.ts", `--workers=${workers}`], env);
    const outcomeOf = (/** @type {string} */ title) => {
      const outcome = outcomes.find(({ titles }) => titles.includes(title));
      // Or a test that broke for a reason of its own would count as one that noticed.
      assert.ok(outcome && served.has(title), `${title} never got its page\n${outcome?.error}`);
      return outcome;
    };

    return sentences.map((sentence) => {
      if (!implemented.includes(sentence)) return { sentence, notGreen: "implement", cases: [] };
      const control = outcomeOf(`${sentence.id}: ${sentence.intact.name}`);
      if (control.status !== "passed") return { sentence, notGreen: "control", why: control.error, cases: [] };
      const passes = (/** @type {string} */ name) => outcomeOf(`${sentence.id}: ${name}`).status === "passed";
      return { sentence, cases: sentence.twins.map(({ name }) => ({ name, passed: passes(name) })) };
    });
  } finally {
    server.close();
  }
}

/** @param {Sentence[]} sentences */
async function serve(sentences) {
  const served = new Set();
  const server = http.createServer((request, response) => {
    const sentence = sentences.find(({ id }) => `/${id}` === request.url?.split("?")[0]);
    if (!sentence) return response.writeHead(204).end();
    const twin = sentence.twins.find(({ name }) => name === request.headers[TWIN]);
    const { name, status, html } = twin ?? sentence.intact;
    served.add(`${sentence.id}: ${name}`);
    response.writeHead(status, { "content-type": "text/html; charset=utf-8" }).end(html);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
  return { server, url: `http://127.0.0.1:${port}`, served };
}
