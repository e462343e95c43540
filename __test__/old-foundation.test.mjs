// A project of the first release is told which of its foundation files hold a loose check.
import assert from "node:assert/strict";
import { test } from "node:test";
import { assertExit } from "./support/index.mjs";
import { firstReleaseProject } from "./support/stockroom.mjs";

const file = (name) => `tests/modules/foundation/${name}.ts`;

test("a loose file is named until the new one is taken, and not when that is edited", async (t) => {
  const project = firstReleaseProject(t);
  const edit = (name) => project.edit(file(name), /$/, "export const MINE = 1;\n");
  const warningsOf = async (command) => {
    const { diagnostics } = await project.json([command]);
    return diagnostics.filter(({ code }) => code === "ARTK_W_OLD_FOUNDATION");
  };
  edit("nav");
  edit("fixtures");

  const [warning, ...more] = await warningsOf("gen");
  assert.match(warning.message, /older release, in .*dialogs\.ts, evidence\.ts, nav\.ts/);
  assert.match(warning.help, /artk-autogen upgrade/);
  assert.deepEqual(more, []);

  for (const round of ["first", "second"]) {
    const [kept, ...others] = await warningsOf("upgrade");
    assert.deepEqual([kept.file, others], [file("nav"), []], round);
    assert.match(`${kept.message} ${kept.help}`, /a part of an address.*rename yours, run `npx artk-autogen init`/);
  }
  assert.match((await warningsOf("gen"))[0].message, /, in nav\.ts$/);
  assertExit(await project.tsc(Object.keys(project.files("tests")).filter((name) => name.endsWith(".ts"))));

  assertExit(await project.remove(file("nav")).artk(["init"]));
  edit("nav");
  edit("dialogs");
  assert.deepEqual([await warningsOf("gen"), await warningsOf("upgrade")], [[], []]);
});
