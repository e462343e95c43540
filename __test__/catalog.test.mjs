// `catalog generate`, as a user runs it. The scanners' own cases are in src/scan/tests.rs.
import assert from "node:assert/strict";
import { test } from "node:test";
import { generateCatalog } from "../index.js";
import { assertExit, Project } from "./support/index.mjs";

const CATALOG = "artk/selectors.catalog.json";
const APP = {
  "artk/autogen.config.yml": "selectorPolicy:\n  testIdAttribute: data-qa\n",
  "src/App.tsx": `export const App = () => <Route path="/cart" element={<button data-qa="pay">Pay now</button>} />;`,
  "src/vendor/List.vue": `<template><ul data-qa="vendors" data-testid="other" /></template>`,
  "dist/index.html": `<p data-qa="built">`,
  "tests/cart.page.ts": `export const total = (page) => page.getByLabel("Total", { exact: true });`,
  "tests/modules/features/ours.ts": `export const ours = (page) => page.getByLabel("Ours");`,
};

test("it notes ids, routes and locators, keeps the rest, and then changes nothing", async (t) => {
  const entries = { forms: { email: { strategy: "label", label: "Email" } } };
  const project = Project.create(t, { ...APP, [CATALOG]: { version: "1.0", entries } });
  const { stdout } = assertExit(await project.artk(["catalog", "generate"]));
  assert.match(stdout, /^updated artk\/selectors.catalog.json\n.*\n {2}test ids +2\n/);
  assert.deepEqual(project.readJson(CATALOG).entries, entries);
  assert.deepEqual(project.readJson(CATALOG).scanned, {
    testIds: {
      pay: { file: "src/App.tsx", role: "button", text: "Pay now" },
      vendors: { file: "src/vendor/List.vue", role: "list" },
    },
    routes: { "/cart": "src/App.tsx" },
    locators: { "cart.total": [{ label: "Total" }] },
  });
  assert.equal((await generateCatalog({ rootDir: project.dir })).changed, false);

  project.remove("src/App.tsx");
  const { testIds, routes } = assertExit(await project.json(["catalog", "generate", "--scan-testid"]));
  assert.deepEqual({ testIds, routes }, { testIds: 1, routes: 1 });
});

test("the source may be outside the project, and the output another file", async (t) => {
  const project = Project.create(t, {
    "web/package.json": { dependencies: { next: "15.0.0" } },
    "web/app/orders/[id]/page.tsx": "",
    "e2e/artk/autogen.config.yml": "version: 1\n",
  });
  const args = ["catalog", "generate", "--root", "e2e", "--source", "../web/app", "--output", "out/catalog.json"];
  const { diagnostics } = assertExit(await project.json(args));
  const { routes } = project.readJson("e2e/out/catalog.json").scanned;
  assert.deepEqual(routes, { "/orders/:id": "../web/app/orders/[id]/page.tsx" });
  assert.match(diagnostics[0].help, /paths\.catalogFile: out\/catalog\.json/);
});

test("wrong use is refused, and no file is touched", async (t) => {
  const project = Project.create(t, { ...APP, [CATALOG]: "<<<<<<< HEAD\n" });
  const before = project.files();
  const refusal = async (...args) => assertExit(await project.artk(["catalog", "generate", ...args]), 2).stderr;
  assert.match(await refusal("--source", "missing"), /there is no folder .*missing/);
  assert.match(await refusal(), /ARTK_E_FORMAT_UNREADABLE/);
  assert.match(await refusal("--output", "package.json"), /package\.json is not a selector catalog/);
  for (const [name, text] of Object.entries(before)) assert.equal(project.read(name), text);
});
