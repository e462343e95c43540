// `implement --watch` goes on in the same browser after a save, unless what was done has changed.
import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { assertTidy, attended, noTerminal, start } from "./support/attended.mjs";
import { assertExit, journey } from "./support/index.mjs";

const FILE = "journeys/a.md";
const WAITS = /The browser waits for you to save/;
const button = (name) => `<button onclick="tell('${name}'); out.textContent = '${name} done'">${name}</button>`;
const PAGES = { "/": `${["One", "Two", "Three"].map(button).join("")}<p id="out"></p><script>tell("load")</script>` };
const WATCH = ["implement", "--mode", "quick", "--watch"];

test("watching", async (t) => {
  const { project, heard, env, hand } = await attended(t, PAGES);
  const text = (...steps) => journey({ steps: ["Go to /", ...steps] });
  const isImplemented = () => project.read(FILE).includes("status: implemented");

  await t.test("with no terminal, through broken saves, until it is interrupted", async (t) => {
    project.write(FILE, text('Click "One"', "Wait 2 seconds", 'See "Two done"'));
    const run = start(t, project, WATCH, env, false);
    assert.match(await run.sees(WAITS), /fixed wait[^]*a\.md:15/);

    project.write(FILE, text('Click "One"', 'Click "Two"', 'See "Two done"').replace("tier: smoke", "tier: [smoke"));
    assert.match(await run.sees(WAITS), /JOURNEY_SCHEMA_INVALID/);

    // An editor takes the file away, writes half of it, and then puts a whole one in its place.
    const whole = text('Click "One"', 'Click "Two" -> "Two gone" is visible', 'Click "Three"', 'See "Three gone"');
    project.remove(FILE);
    await sleep(150);
    project.write(FILE, whole.slice(0, whole.indexOf("- Click")));
    await sleep(150);
    fs.renameSync(project.write("journeys/.a.md.swp", whole).path("journeys/.a.md.swp"), project.path(FILE));
    assert.match(await run.sees(WAITS), /Two gone/);

    // The click of this sentence is done, and is not made again.
    project.edit(FILE, "Two gone", "Two done");
    assert.match(await run.sees(WAITS), /"Two done" is visible: ok[^]*Three gone/);
    assert.deepEqual(heard.splice(0), ["load", "One", "Two", "Three"]);

    run.interrupt();
    assertExit(await run.ended, 130);
    assert.ok(!isImplemented());
    assertTidy(project);
  });

  await t.test(
    "in a terminal, it starts again where it must, and proves from the start",
    { skip: noTerminal },
    async (t) => {
      project.write(FILE, text('Click "One"', 'See "Two done"', 'Click "Tree"', 'See "Three done"'));
      const run = start(t, project, [...WATCH], env);
      await run.sees(WAITS);

      project.edit(FILE, '"One"', '"Two"');
      await run.sees(/Starting again, since an earlier step has changed[^]*skips\): /);
      hand("/", "close");
      await run.sees(/The browser was closed[^]*Watching for changes/);

      project.edit(FILE, '"Tree"', '"Tee"');
      await run.sees(/skips\): /);
      assert.ok(!isImplemented());
      // A save answers the question too.
      project.edit(FILE, '"Tee"', '"Three"');
      await run.sees(/Click "Three": ok[^]*1 of 1 implemented[^]*Watching for changes/);
      const whole = ["load", "Two", "Three"];
      assert.deepEqual(heard, ["load", "One", "load", "Two", ...whole, ...whole]);
      assert.ok(isImplemented());

      // Its own writes set off no other round.
      await sleep(500);
      run.interrupt();
      assertExit(await run.ended);
      assert.doesNotMatch(JSON.stringify(project.files("artk")) + JSON.stringify(project.files("tests")), /"Tr?ee/);
      assertExit(await project.artk(["gen", "--check"]));
      assertTidy(project);
    },
  );
});
