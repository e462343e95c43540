import assert from "node:assert/strict";
import { test } from "node:test";
import { bddProject, notesApp, runFeatures } from "./support/gherkin.mjs";
import { assertExit, journey, serve } from "./support/index.mjs";

const journeys = {
  "journeys/notes.md": `${journey({
    actor: "editor",
    criteria: {
      "A note is saved": [
        "Go to /",
        'Enter "{{actor.name}} {{runId}}" in the Title field',
        'Click "Save" and see "Note Ann {{runId}} saved"',
      ],
      "It is deleted": ['Click "Delete"', "Accept the dialog", 'See "Deleted"'],
      "Help opens": ['Click "Help"', "Switch to the new tab", 'See "How to"', "Close the tab", 'See "Deleted"'],
      "A tag is saved": ['Click "Tags"', 'Enter "red" in the Title field', 'Click "Save"', 'See "Tag red saved"'],
    },
  })}\n## Clean-up\n- Go to /cleaned\n`,
  "journeys/tags.md": `${journey({
    id: "JRN-0002",
    scope: "tags",
    completion: [{ type: "url", value: "/tags" }],
    steps: ["Go to /tags", 'Enter "<tag>" in the Title field', 'Click "Save"', 'See "Tag <tag> saved"'],
  })}\n## Test Data\n| tag |\n|---|\n| one |\n| two (2) |\n`,
};

const lineOf = (text, words) => text.split("\n").findIndex((line) => line.includes(words)) + 1;

test("BDD mode", async (t) => {
  let cleanUps = 0;
  const pages = { ...notesApp(), "/cleaned": (_, response) => response.end(String(++cleanUps)) };
  const env = { ARTK_BASE_URL: (await serve(t, pages)).url, ARTK_ACTOR_EDITOR_NAME: "Ann" };
  const project = await bddProject(t, journeys);

  await t.test("implement grounds the Journeys and proves their features", async () => {
    const result = assertExit(await project.json(["implement"], env));
    assert.deepEqual(
      result.journeys.map(({ status }) => status),
      ["implemented", "implemented"],
    );
    assert.match(project.read("journeys/tags.md"), /tests\/features\/JRN-0002\.feature/);
    assert.match(project.read("tests/features/JRN-0002.feature"), /When I enter "<tag>" in the Title field/);
    assertExit(await project.artk(["gen", "--check"]));
  });

  await t.test("the code is clean", async () => {
    assertExit(await project.artk(["gherkin", "check-steps", "tests/steps"]));
    assertExit(await project.artk(["validate", "--strict"]));
    (await Promise.all([project.tsc(), project.prettier()])).forEach((result) => assertExit(result));
  });

  await t.test("playwright-bdd runs them without this package", async (t) => {
    cleanUps = 0;
    const { tests } = assertExit(await runFeatures(project.copy(t), env));
    assert.deepEqual(
      tests.map(({ status }) => status),
      ["passed", "passed", "passed"],
    );
    assert.equal(cleanUps, 1);
  });

  await t.test("a failure points at the Journey's sentence, is not healed, and is cleaned up after", async () => {
    pages["/"] = notesApp()["/"].replace("' saved'", "' lost'");
    cleanUps = 0;
    const result = assertExit(await project.json(["verify", "--heal", "--journey", "JRN-0001"], env), 1);
    const error = result.diagnostics.find(({ severity }) => severity === "error");
    assert.equal(error.file, "journeys/notes.md");
    assert.equal(error.line, lineOf(project.read("journeys/notes.md"), 'Click "Save" and see'));
    assert.equal(result.journeys[0].failure.class, "app-bug");
    assert.ok(cleanUps > 0);
    pages["/"] = notesApp()["/"];
  });

  await t.test("a reworded control is healed in its page object", async () => {
    const feature = project.read("tests/features/JRN-0002.feature");
    pages["/tags"] = pages["/tags"].replace('placeholder="Title"', 'placeholder="Tag title"');
    const result = assertExit(await project.json(["verify", "--heal", "--journey", "JRN-0002"], env));
    assert.equal(result.journeys[0].status, "healed");
    assert.match(Object.values(project.files("tests/modules/features/tags")).join(), /Tag title/);
    assert.equal(project.read("tests/features/JRN-0002.feature"), feature);
  });
});

test("an edited feature is never overwritten, and one that no Journey needs is pruned", async (t) => {
  const project = await bddProject(t, journeys);
  assertExit(await project.artk(["gen"]));
  const feature = "tests/features/JRN-0002.feature";
  project.edit(feature, /^ {2}/gm, "\t");
  assertExit(await project.artk(["gen", "--check"]));

  const edited = project.edit(feature, "I click", "I hit").read(feature);
  const { diagnostics } = assertExit(await project.json(["gen"]), 1);
  assert.equal(diagnostics.find(({ severity }) => severity === "error").code, "ARTK_E_MERGE_CONFLICT");
  assert.equal(project.read(feature), edited);

  assertExit(await project.remove(feature).remove("journeys/notes.md").artk(["gen", "--prune"]));
  assert.deepEqual(Object.keys(project.files("tests/features")), [feature]);
  assert.equal(project.exists("tests/steps/scopes/app.steps.ts"), false);
});
