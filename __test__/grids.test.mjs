// Grids, trees, tabs, menus and web components are worked, and one that ignores its input fails at that step.
import { test } from "node:test";
import { failing, pages, working } from "./support/grids.mjs";
import { assertCases, assertClean, implemented } from "./support/implemented.mjs";

test("each is worked, be it a widget or a plain link", async (t) => {
  const run = await implemented(t, working, { pages, patience: 2000 });
  await assertCases(t, run, working);
  await t.test("the code passes tsc, Prettier, ESLint and validate", () => assertClean(run.project));
});

test("each that ignores its input fails at that step", async (t) => {
  await assertCases(t, await implemented(t, failing, { pages, patience: 700 }), failing);
});
