// A Playwright config may export a promise.
import assert from "node:assert/strict";
import { test } from "node:test";
import { generated } from "./support/generated.mjs";
import { assertExit, serve } from "./support/index.mjs";

const later = (config) => `new Promise((resolve) => setTimeout(resolve, 50, ${JSON.stringify(config)}))`;
const journeys = { "JRN-0001": { steps: ["Go to /", 'See "Hello"'] } };

for (const [ending, exporting] of [
  ["cjs", "module.exports ="],
  ["mjs", "export default"],
  ["ts", "export default"],
]) {
  test(`the promise of playwright.config.${ending} is awaited`, async (t) => {
    const project = (await generated(t, journeys)).remove("playwright.config.ts");
    project.write(`playwright.config.${ending}`, `${exporting} ${later({ projects: [{ name: "promised" }] })};\n`);
    const run = assertExit(await project.artk(["verify", "--project", "other"]), 2);
    assert.match(run.output, /its projects are promised/);
  });
}

test("the tests run with a promised config's settings, and a rejection is told", async (t) => {
  const { url } = await serve(t, { "/": "<h1>Hello</h1>" });
  const project = await generated(t, journeys);
  project.write("playwright.config.ts", `export default ${later({ use: { baseURL: url } })};\n`);
  assertExit(await project.artk(["verify"]));
  project.write("playwright.config.ts", 'export default Promise.reject(new Error("the vault is shut"));\n');
  assert.match(assertExit(await project.artk(["verify"]), 2).output, /the vault is shut/);
});
