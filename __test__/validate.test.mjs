// `validate` on files given by path: output, fixes, settings and ESLint.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { lintSource, validateJourney } from "../index.js";
import { assertExit, Project, root } from "./support/index.mjs";

const CONFIG = "artk/autogen.config.yml";

const spec = (...lines) => `import { expect, test } from "@playwright/test";

test("a", async ({ page }) => {
  await expect(page).toHaveURL("/");
  ${lines.join("\n  ")}
});
`;
const SLEEPS = spec("await page.waitForTimeout(1);");
const places = ({ diagnostics }) => diagnostics.map(({ rule, code, file, line }) => `${rule ?? code} ${file}:${line}`);

test("a folder is linted with no instance, and only its Playwright files are", async (t) => {
  const project = Project.empty(t).write({
    "e2e/a.spec.ts": SLEEPS,
    "e2e/broken.spec.js": "test(\n<<<<<<< HEAD\n",
    "e2e/unit.test.js": 'it("adds", () => {}); expect(1);',
    "e2e/playwright-report/trace.js": SLEEPS,
  });
  const result = assertExit(await project.json(["validate", "e2e"]), 1);
  assert.deepEqual(places(result), ["no-wait-for-timeout e2e/a.spec.ts:5", "ARTK_E_SYNTAX e2e/broken.spec.js:2"]);
  assert.equal((await project.json(["validate", "e2e/*.spec.ts"])).filesLinted, 1);

  const { output } = await project.artk(["validate", "e2e/a.spec.ts"]);
  assert.match(
    output,
    /error\[no-wait-for-timeout\].*\n --> e2e\/a.spec.ts:5:14\n[^]*= help: [^]*1 error; 1 file linted/,
  );
  assert.match(
    assertExit(await project.artk(["validate", "e3e"]), 2).output,
    /no Playwright file and no Journey at `e3e`/,
  );
  assert.match(assertExit(await project.artk(["validate"]), 2).output, /name the Playwright files to lint/);
});

test("--fix follows page objects, keeps every other byte, and settles", async (t) => {
  const file = (body) => `\ufeffimport { cart } from "./cart.js"; // é\r\n${spec(...body).replaceAll("\n", "\r\n")}`;
  const project = Project.empty(t).write({
    "cart.ts": 'export const cart = { total: (page) => page.getByTestId("total"), async open() {} };',
    "a.spec.ts": file(["cart.open( page )", "expect(await cart.total(page).isVisible()).toBe(false);"]),
  });
  assert.equal(assertExit(await project.json(["validate", "a.spec.ts"]), 1).fixable, 2);
  assert.deepEqual(assertExit(await project.json(["validate", "a.spec.ts", "--fix"])).fixed, ["a.spec.ts"]);
  assert.equal(
    project.read("a.spec.ts"),
    file(["await cart.open( page )", "await expect(cart.total(page)).toBeHidden();"]),
  );
  assert.deepEqual((await project.json(["validate", "a.spec.ts", "--fix"])).fixed, []);
});

test("SARIF and annotations give paths from the top of the checkout", async (t) => {
  const project = Project.empty(t).write({ ".git/HEAD": "", "web/a b.spec.ts": SLEEPS });
  const print = async (format) =>
    assertExit(await project.artk(["validate", "--root", "web", "web", "--format", format]), 1).stdout;

  const [{ tool, results }] = JSON.parse(await print("sarif")).runs;
  assert.deepEqual(
    [tool.driver.rules[0].id, results[0].ruleId, results[0].level],
    ["no-wait-for-timeout", "no-wait-for-timeout", "error"],
  );
  assert.deepEqual(results[0].locations[0].physicalLocation, {
    artifactLocation: { uri: "web/a%20b.spec.ts" },
    region: { startLine: 5, startColumn: 14, endColumn: 28 },
  });
  assert.match(
    await print("github"),
    /^::error file=web\/a b.spec.ts,line=5,col=14,endColumn=28,title=no-wait-for-timeout::/,
  );
  assert.match(await print("summary"), /^ +1 {2}no-wait-for-timeout\n1 error/);
  assert.equal(JSON.parse(await print("json")).ok, false);
});

test("the config sets severities and patterns, and --strict raises warnings", async (t) => {
  const project = Project.empty(t).write({
    "a.spec.ts": SLEEPS,
    [CONFIG]: "validation:\n  rules: { no-wait-for-timeout: warn, no-evall: off }\n",
  });
  assert.match(
    assertExit(await project.artk(["validate", "a.spec.ts"])).output,
    /did you mean `no-eval`[^]*2 warnings/,
  );
  assertExit(await project.artk(["validate", "a.spec.ts", "--strict"]), 1);

  project.write(CONFIG, 'validation:\n  rules: { no-wait-for-timeout: off }\n  forbiddenPatterns: ["toHaveURL("]\n');
  assert.deepEqual(places(await project.json(["validate", "a.spec.ts"])), ["forbidden-pattern a.spec.ts:4"]);
});

test("the project's ESLint adds its findings once each, and its absence is said once", async (t) => {
  const project = Project.empty(t).write({
    "a.spec.ts": spec("await page", "  .waitForTimeout(1);", 'await expect(page.getByText("é")).not.toBeHidden();'),
    "b.spec.ts": spec(),
  });
  const lint = () => project.json(["validate", ".", "--lint"]);
  assert.equal((await lint()).diagnostics.filter(({ message }) => /ESLint is not installed/.test(message)).length, 1);

  project.link("eslint").link("eslint-plugin-playwright").link("typescript-eslint");
  assert.match(assertExit(await lint(), 2).diagnostics[0].message, /^ESLint failed: .*eslint\.config/);

  project.write("eslint.config.mjs", fs.readFileSync(path.join(root, "src/lint/eslint.config.mjs")));
  const merged = await lint();
  assert.deepEqual(places(merged), ["no-wait-for-timeout a.spec.ts:6", "playwright/no-useless-not a.spec.ts:7"]);
  assert.equal(merged.diagnostics[1].column, 37);
});

test("the library returns findings and throws none", async (t) => {
  assert.deepEqual(places({ diagnostics: lintSource("a.spec.ts", SLEEPS) }), ["no-wait-for-timeout a.spec.ts:5"]);
  assert.equal(lintSource("a.ts", "(".repeat(100_000))[0].code, "ARTK_E_SYNTAX");
  assert.deepEqual(lintSource("a.ts", `page${".a()".repeat(5_000)}`), []);

  const project = Project.empty(t).write("a.spec.ts", SLEEPS);
  assert.equal((await validateJourney({ rootDir: project.dir, paths: ["a.spec.ts"] })).ok, false);
});

test("--fix reports a comparison that a retrying matcher would loosen, and leaves it", async (t) => {
  const spec = `import { expect, test } from "@playwright/test";

test("totals", async ({ page }) => {
  expect(await page.getByRole("cell").textContent()).toBe("1  200");
  expect(await page.getByRole("cell").innerText()).toBe("1");
  expect(await page.getByRole("cell").getAttribute("title")).toBe("");
});
`;
  const project = Project.create(t, { "e2e/a.spec.ts": spec });
  const { diagnostics, fixable } = await project.json(["validate", "e2e", "--fix"]);
  assert.equal(project.read("e2e/a.spec.ts"), spec);
  assert.deepEqual([diagnostics.map(({ line }) => line), fixable], [[4, 5, 6], 0]);
});
