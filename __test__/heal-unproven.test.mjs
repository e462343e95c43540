// A repair that is not proven: a killed heal leaves none behind, and a dry run uses none.
import assert from "node:assert/strict";
import fs from "node:fs";
import { after, before, test } from "node:test";
import { setTimeout as delay } from "node:timers/promises";
import { assertExit } from "./support/index.mjs";
import { committed, implement, modules, release, says, withJourneys } from "./support/healing.mjs";

const TAKEN_BACK = /a heal of JRN-0001 was interrupted, so its unproven repair was taken back/;
const tools = (name) =>
  `<nav><a href="/">Home</a></nav><main><button onmousedown="fetch('/used')" ${says("Done")}>${name}</button></main><output></output>`;
const click = 'Click the "Export" button';

let implemented;
before(async () => {
  const project = withJourneys(null, { "JRN-0001": ["Go to /", click, 'See "Done"'] });
  project.edit("journeys/JRN-0001.md", /$/, `\n## Cleanup\n\n- ${click}\n`);
  implemented = await implement(project, { "/": tools("Export"), "/used": "" });
});
after(() => implemented?.dispose());

test("a dry run never uses the replacement, not even to clean up", async (t) => {
  let uses = 0;
  const pages = { "/": tools("Export data"), "/used": (_, response) => response.end(String(++uses)) };
  const { project, print, log } = await release(t, implemented, pages);
  const { output } = assertExit(await print(["JRN-0001"], "--heal", "--dry-run"), 1);
  assert.equal(uses, 0);
  assert.match(output, /could be healed[^]*after: .*"Export data"[^]*the dry run stopped here/);
  assert.equal(log("JRN-0001").status, "proposed");
  assert.deepEqual(committed(project), committed(implemented));
});

test("a heal that is killed in its rerun", async (t) => {
  const pages = { "/used": "" };
  const { project, env } = await release(t, implemented, pages);
  const rerun = new Promise((begin) => {
    pages["/"] = (_, response) => {
      if (modules(project).includes("Export data")) begin();
      else response.writeHead(200, { "content-type": "text/html" }).end(tools("Export data"));
    };
  });
  const { child, done } = project.start(["verify", "--heal"], env);
  assert.equal(await Promise.race([rerun, done]), undefined);
  const meanwhile = await project.artk(["gen", "--check"]);
  child.kill("SIGKILL");
  await done;
  // Playwright outlives the command by a moment, and then removes its temporary files.
  const hasLeftovers = () => fs.readdirSync(project.dir).some((name) => name.startsWith(".artk-"));
  for (let waited = 0; hasLeftovers() && waited < 150; waited++) await delay(100);
  const [journal] = Object.keys(project.files("artk/reports")).filter((name) => /heals\/.*json$/.test(name));

  await t.test("was left alone while it ran", () => {
    assert.doesNotMatch(assertExit(meanwhile).output, TAKEN_BACK);
    assert.match(modules(project), /Export data/);
  });

  for (const args of [
    ["gen", "--check"],
    ["validate", "--format", "sarif"],
    ["gherkin", "tree", "tests"],
    ["verify"],
  ]) {
    await t.test(`is taken back by ${args.join(" ")}, once`, async (t) => {
      const copy = project.copy(t);
      assert.match((await copy.artk(args)).output, TAKEN_BACK);
      assert.deepEqual(committed(copy), committed(implemented));
      assert.equal(copy.readJson("artk/reports/JRN-0001.heal-log.json").status, "interrupted");
      assert.doesNotMatch((await copy.artk(["validate"])).output, TAKEN_BACK);
    });
  }

  await t.test("is taken back by the library, around a person's edit", async (t) => {
    const copy = project.copy(t);
    const [file] = Object.keys(copy.files("tests/modules/features"));
    copy.edit(file, /$/, "// Mine.\n");
    const call = `require("@artk/core-autogen").validateJourney({}).then((r) => console.log(r.diagnostics[0].message))`;
    assert.match(assertExit(await copy.node(["-e", call])).stdout, TAKEN_BACK);
    assert.deepEqual(committed(copy), { ...committed(implemented), [file]: `${implemented.read(file)}// Mine.\n` });
  });

  await t.test("is refused if a newer release wrote its journal", async (t) => {
    const copy = project.copy(t).edit(journal, '"version":1', '"version":2');
    assert.match(assertExit(await copy.artk(["gen"]), 2).output, /heals\/\w+\.json was written by a newer release/);
    assert.deepEqual(committed(copy), committed(project));
  });
});
