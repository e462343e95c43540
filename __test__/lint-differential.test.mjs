// Our rules against eslint-plugin-playwright's, on snippets and on real suites from npm.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { ESLint } from "eslint";
import playwright from "eslint-plugin-playwright";
import typescript from "typescript-eslint";
import { assertExit, Project, root } from "./support/index.mjs";

/** Packages that ship their tests and page objects, and the folder that holds those. */
const REAL_SUITES = {
  "@theia/playwright@1.74.1": "src",
  "create-playwright@1.17.139": "assets",
  "@ministryofjustice/hmpps-probation-integration-e2e-tests@1.16.0": "steps",
};

const read = (name) => fs.readFileSync(path.join(root, name), "utf8");
const recommended = playwright.configs["flat/recommended"];
const ourRules = [...read("docs/lint-rules.md").matchAll(/^## (\S+)$/gm)].map(([, name]) => name);
const sharedRules = ourRules.filter((name) => `playwright/${name}` in recommended.rules);

/** `+rule` and `-rule`, for each cell that is filled in the manual's table of differences. */
const documented = [...read("docs/validate.md").matchAll(/^\| `([a-z-]+)` \|(.*)\|(.*)\|$/gm)].flatMap(
  ([, rule, more, fewer]) => [more.trim() && `+${rule}`, fewer.trim() && `-${rule}`].filter(Boolean),
);

/** Each linter's findings for the shared rules, as `{ file, rule, line, endLine }`. */
async function lintWithBoth(project, folder) {
  const config = { ...recommended, files: ["**/*.{js,ts}"], languageOptions: { parser: typescript.parser } };
  const eslint = new ESLint({ cwd: project.dir, overrideConfigFile: true, overrideConfig: config });
  const [results, { diagnostics }] = await Promise.all([
    eslint.lintFiles([folder]),
    project.json(["validate", folder]),
  ]);
  assert.deepEqual(
    diagnostics.filter(({ rule }) => !rule),
    [],
  );
  const theirs = results.flatMap(({ filePath, messages }) =>
    messages.map(({ ruleId, line, endLine, fatal, message }) => {
      assert.ok(!fatal, `${filePath}: ${message}`);
      const file = path.relative(project.dir, filePath).replaceAll("\\", "/");
      return { file, rule: ruleId?.replace("playwright/", ""), line, endLine };
    }),
  );
  const isShared = ({ rule }) => sharedRules.includes(rule);
  return { ours: diagnostics.filter(isShared), theirs: theirs.filter(isShared), files: results.length };
}

function readSnippets() {
  let isBody = true;
  return read("__test__/lint/snippets.txt")
    .split("\n")
    .flatMap((line) => {
      if (line === "[file]") isBody = false;
      if (/^(#|\[|$)/.test(line)) return [];
      const start =
        'test("t", async ({ page }, testInfo) => {\nconst box = page.getByRole("checkbox");\nexpect(0).toBe(0);';
      return {
        line,
        code: isBody ? `${start}\n${line}\n});` : line,
        expected: line.match(/ \/\/ ([+-].*)$/)?.[1] ?? "",
      };
    });
}

test("the linters agree on every snippet, or differ as the manual says", async (t) => {
  const snippets = readSnippets();
  const project = Project.empty(t);
  snippets.forEach(({ code }, index) => project.write(`snippets/${index}.spec.ts`, code));
  const { ours, theirs } = await lintWithBoth(project, "snippets");

  const surprises = snippets.flatMap(({ line, expected }, index) => {
    const count = (found, rule) =>
      found.filter((it) => it.file === `snippets/${index}.spec.ts` && it.rule === rule).length;
    const signOf = (rule) => ["-", "", "+"][Math.sign(count(ours, rule) - count(theirs, rule)) + 1];
    const actual = sharedRules
      .filter(signOf)
      .map((rule) => signOf(rule) + rule)
      .join(" ");
    return actual === expected ? [] : [`${line} gives "${actual}"`];
  });
  assert.deepEqual(surprises, []);
  assert.ok(snippets.length >= 200);
  assert.deepEqual(
    sharedRules.filter((rule) => !theirs.some((found) => found.rule === rule)),
    [],
    "rules with no snippet",
  );
  const shown = new Set(snippets.flatMap(({ expected }) => expected.split(" ")).filter(Boolean));
  assert.deepEqual([...shown].sort(), documented.sort(), "each documented difference has a snippet, and the reverse");
  t.diagnostic(
    `${snippets.length} snippets, ${sharedRules.length} shared rules, ${snippets.filter((it) => it.expected).length} differ`,
  );
});

test("on real suites, they differ only as the manual says", async (t) => {
  const project = Project.empty(t);
  for (const [index, [name, folder]] of Object.entries(REAL_SUITES).entries()) {
    const packed = assertExit(
      await project.run("npm", ["pack", "--silent", "--prefer-offline", "--ignore-scripts", name]),
    );
    fs.mkdirSync(project.path("real", String(index)), { recursive: true });
    assertExit(await project.run("tar", ["-xzf", packed.stdout.trim(), "-C", `real/${index}`, `package/${folder}`]));
  }
  const { ours, theirs, files } = await lintWithBoth(project, "real");

  const isSame = (our, their) =>
    our.file === their.file && our.rule === their.rule && their.line <= our.line && our.line <= their.endLine;
  const differences = [
    ...ours
      .filter((our) => !theirs.some((their) => isSame(our, their)))
      .map((found) => ({ ...found, kind: `+${found.rule}` })),
    ...theirs
      .filter((their) => !ours.some((our) => isSame(our, their)))
      .map((found) => ({ ...found, kind: `-${found.rule}` })),
  ];
  const counts = {};
  for (const { kind } of differences) counts[kind] = (counts[kind] ?? 0) + 1;
  const listing = differences.map(
    ({ kind, file, line }) => `${kind} ${file}:${line} ${project.read(file).split("\n")[line - 1].trim()}`,
  );
  // The versions are pinned, so any other number is a change in a rule, to be read line by line.
  const expected = {
    // `this.open();` in a page object, where `open` is async.
    "+missing-playwright-await": 2,
    // A page object's locator, checked with `toBeDefined`.
    "+no-unnecessary-assertions": 1,
    // `isVisible` and `isEnabled` of page objects, which `expect` could not take.
    "-prefer-web-first-assertions": 9,
  };
  assert.deepEqual(counts, expected, listing.join("\n"));
  assert.deepEqual(
    Object.keys(counts).filter((kind) => !documented.includes(kind)),
    [],
  );
  t.diagnostic(
    `${files} files, ${ours.length} findings of ours, ${theirs.length} of ESLint's, ${differences.length} differ`,
  );
});
