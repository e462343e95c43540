// Sentences that only a page can settle: how they are read, shown and kept.
import assert from "node:assert/strict";
import { test } from "node:test";
import { assertCases, assertClean, implemented } from "./support/implemented.mjs";

const crew = `<!doctype html><title>Crew</title>
<nav><a href="#" onclick="menu.hidden = false">Admin</a> <a id="menu" hidden href="#" onclick="main.hidden = false">Crew list</a></nav>
<main id="main" hidden>
  <h1>Crew</h1>
  <label>Name <input id="who"></label>
  <label>Rank <select id="rank"><option>Cook<option>First mate</select></label>
  <button onclick="add()">Add</button> <button onclick="add(); note.textContent = 'Next, please'">Add and go on</button>
  <p role="status" id="note"></p>
  <table><thead><tr><th>Name<th>Rank<th>Actions</thead><tbody id="rows"></tbody></table>
</main>
<script>
  function add() {
    const remove = "<button onclick=\\"confirm('Put ashore?') && this.closest('tr').remove()\\">Remove</button>";
    rows.insertAdjacentHTML("beforeend", "<tr><td>" + who.value + "<td>" + rank.value + "<td>" + remove);
    note.textContent = who.value + " is on board";
  }
</script>`;

const added = ["Admin > Crew list", "Name: Ann Lee", "Rank: First mate", "Add"];
const cases = {
  notes: {
    page: crew,
    steps: [
      ...added,
      '-> row "Ann Lee", Rank = First mate',
      'Remove "Ann Lee" -> confirm "Put ashore?", cancel',
      "ann lee row is still there",
      'Click Remove in the row for "Ann Lee"',
      'Click "OK" in the confirmation dialog',
      "-> no ann lee row",
    ],
  },
  longest: {
    page: crew,
    steps: ["admin, then crew list", "name bo, add and go on", "She should see next, please"],
  },
  untrue: {
    page: crew,
    steps: [...added, '-> row "Ann Lee", Rank = "Cook"'],
    fails: { message: /Cook[^]*it was read as: .*"Rank" in the row for "Ann Lee" is "Cook"/ },
  },
  prose: {
    page: crew,
    steps: ["Admin > Crew list", '"Crew" is shown', "Dismiss"],
    fails: { status: "blocked", message: /bears out no reading of `Dismiss`/ },
  },
};

test("sentences that the page settles", async (t) => {
  const run = await implemented(t, cases, { patience: 2000 });
  const { project, result } = run;
  await assertCases(t, run, cases);

  await t.test("each reading is shown, and kept under its sentence", () => {
    const shown = result.readings.find(
      ({ file, sentence }) => file.endsWith("notes.md") && sentence.startsWith("Rank"),
    );
    assert.deepEqual(shown.readAs, ['Select "First mate" from the "Rank" field']);
    const { readings } = JSON.parse(project.read("artk/selectors.catalog/notes.json"));
    assert.deepEqual(readings["AC-1: Add"], ['Click "Add"']);
    assert.deepEqual(readings['AC-1: Click "OK" in the confirmation dialog'], ["Accept the dialog"]);
    assert.match(project.read("tests/journeys/notes.spec.ts"), /\/\/ Rank: First mate\n/);
  });

  await t.test("from then on no page is needed, until a sentence changes", async () => {
    const before = project.files("tests");
    assert.equal((await project.artk(["gen", "--check", "--journey", "notes"])).code, 0);
    assert.doesNotMatch((await run.again("--journey", "notes")).stderr, /Grounding/);
    assert.deepEqual(project.files("tests"), before);
    const { diagnostics } = await project.json(["gen", "--journey", "prose"]);
    assert.match(diagnostics[0].message, /needs `implement`/);
  });

  await t.test("the code passes tsc, Prettier, ESLint and validate", () => {
    for (const id of ["untrue", "prose"]) project.remove(`journeys/${id}.md`);
    return assertClean(project);
  });
});
