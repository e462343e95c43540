// What a git merge leaves in our files, case by case.
import assert from "node:assert/strict";
import { test } from "node:test";
import { assertExit, journey } from "./support/index.mjs";
import { bindingsFile, elementsFile, journeyFile, moduleFile, specFile, Team } from "./support/team.mjs";

const [MODULE, CONFIG] = [moduleFile("shop"), "journeys/journeys.config.yml"];
const start = (t, ...settings) => Team.start(t, ...settings).add("JRN-1", "shop", ["Add", "Open", "Pay"], "a");

/** Returns the findings of the one `gen`. */
async function assertSettles(team) {
  const { ok, diagnostics } = await team.gen();
  assert.ok(ok, JSON.stringify(diagnostics, null, 2));
  assert.deepEqual((await team.gen({ check: true })).files, []);
  return diagnostics;
}

const saving = (id, page) => (team) => team.add(id, "shop", ["Save"], page);
const assertOwnSaveButtons = (team) => {
  assert.match(team.locatorCode("JRN-2", "Save"), /"Save-a"/);
  assert.match(team.locatorCode("JRN-3", "Save"), /"Save-b"/);
};

test("git alone merges Journeys of different scopes, and heals of neighbouring elements", async (t) => {
  const team = start(t).add("JRN-0", "shop", ["Open"], "a");
  const ours = () => team.add("JRN-2", "staff", ["Save"], "a").heal("JRN-0", "Open", "new-open");
  const theirs = () => team.add("JRN-3", "stock", ["Save"], "b").heal("JRN-1", "Pay", "new-pay");
  assert.ok(await team.merged(ours, theirs), team.git("status", "--short"));
  assert.deepEqual((await team.gen({ check: true })).diagnostics, []);
});

test("one name for two elements: other commands say to run gen, which keeps both", async (t) => {
  const team = start(t);
  assert.ok(!(await team.merged(saving("JRN-2", "a"), saving("JRN-3", "b"))));
  const before = team.files();
  assert.match(assertExit(await team.artk(["validate"]), 2).output, /merge conflict[^]*run `artk-autogen gen`/);
  assert.ok(!(await team.gen({ check: true })).ok);
  assert.match((await team.gen({ dryRun: true })).files.find(({ file }) => file === MODULE).diff, /^-<<<<<<</m);
  assert.deepEqual(team.files(), before);

  const [warning] = await assertSettles(team);
  assert.match(warning.message, /that of JRN-3 is now `saveButtonOnB`/);
  assertOwnSaveButtons(team);
});

test("the name stays with the branch that edited its method", async (t) => {
  const team = start(t);
  await team.merged(saving("JRN-2", "a"), saving("JRN-3", "b"));
  team.git("merge", "--abort");
  team.git("switch", "theirs");
  await team.editMethod("shop", "save", "Tab").commit();
  team.git("switch", "main");
  team.tryGit("merge", "theirs");
  await assertSettles(team);
  assertOwnSaveButtons(team);
  assert.match(team.text(specFile("JRN-3")), /shop\.save\(/);
  assert.match(team.text(MODULE), /async save\(.*\n.*"Tab"/);
});

test("markers that were committed, and both sides kept by hand, are settled too", async (t) => {
  const team = start(t);
  await team.merged(saving("JRN-2", "a"), saving("JRN-3", "b"));
  team.git("commit", "--all", "--no-edit");
  team.git("update-index", "--clear-resolve-undo");
  await assertSettles(team);
  assertOwnSaveButtons(team);

  team.git("reset", "--hard", "HEAD^");
  team.tryGit("merge", "theirs");
  const [, ours, theirs] = team.text(elementsFile("shop")).match(/^<{7}.*\n([^]*)={7}\n([^]*)>{7}.*\n/m);
  const both = `${ours.replace(/,?\n$/, "\n")}      },\n      "saveButton": {\n${theirs}`;
  team
    .change(elementsFile("shop"), (text) => text.replace(/^<{7}[^]*>{7}.*\n/m, both))
    .git("add", elementsFile("shop"));
  assert.match(assertExit(await team.artk(["validate"]), 2).output, /there twice[^]*run `artk-autogen gen`/);
  await assertSettles(team);
  assertOwnSaveButtons(team);
});

test("with no repository, the markers alone settle what they can, and nothing is guessed", async (t) => {
  const team = start(t);
  await team.merged(saving("JRN-2", "a"), () => team.add("JRN-3", "shop", ["Send"], "b").addMember("shop", "mine"));
  await assertSettles(team.remove(".git"));
  assert.match(team.locatorCode("JRN-2", "Save") + team.locatorCode("JRN-3", "Send"), /Save-a[^]*Send-b/);
  assert.match(team.text(MODULE), /async mine\(/);

  const other = start(t);
  await other.merged(saving("JRN-2", "a"), saving("JRN-3", "b"));
  const before = other.remove(".git").files();
  assert.match(assertExit(await other.artk(["gen"]), 1).output, /git cannot tell[^]*shop\.shop\.json:\d+/);
  assert.deepEqual(other.files(), before);
});

test("a method that both branches edited is named and left alone, and the rest waits for it", async (t) => {
  const team = start(t, { "merge.conflictStyle": "zdiff3" });
  const change = (id, button, key) => () => team.add(id, "shop", [button], "a").editMethod("shop", "pay", key);
  await team.merged(change("JRN-2", "Back", "Tab"), change("JRN-3", "Buy", "End"));
  const before = team.text(MODULE);
  const [conflict, ...others] = (await team.gen()).diagnostics.filter(({ severity }) => severity === "error");
  assert.deepEqual([conflict.file, others, team.text(MODULE)], [MODULE, [], before]);
  assert.match(conflict.message, /`pay` was edited by hand on both branches/);
  assert.match(
    before
      .split("\n")
      .slice(conflict.line - 1)
      .join("\n"),
    /^<{7}.*\n.*"Tab"/,
  );

  team.change(MODULE, (text) => text.replace(/^<{7}.*\n(.*"Tab".*\n)[^]*?>{7}.*\n/m, "$1"));
  await assertSettles(team);
  assert.match(team.locatorCode("JRN-2", "Back") + team.locatorCode("JRN-3", "Buy"), /Back-a[^]*Buy-a/);
  assert.deepEqual([/"Tab"/.test(team.text(MODULE)), /"End"/.test(team.text(MODULE))], [true, false]);
});

test("a locator edited on one branch and healed on the other stays, and the heal is shown", async (t) => {
  const team = start(t);
  const edit = () => team.change(MODULE, (text) => text.replace('"Pay-a")', '"Pay-a").first()'));
  await team.merged(() => team.heal("JRN-1", "Pay", "new-pay"), edit);
  assert.match((await assertSettles(team))[0].help, /-.*first\(\)[^]*\+.*new-pay/);
});

test("git finds no conflict, though a member is there twice or an element is gone", async (t) => {
  const team = start(t).add("JRN-2", "shop", ["Save"], "a");
  const atTop = (text) => text.replace("= {\n", "= {\n  async mine(page: Page) {\n    await page.reload();\n  },\n\n");
  const ours = () => team.add("JRN-3", "shop", ["Save"], "a").change(MODULE, atTop);
  const theirs = () =>
    team
      .remove(journeyFile("JRN-2"))
      .change(MODULE, (text) =>
        text.replace("  async add(", "  async mine(page: Page) {\n    await page.reload();\n  },\n\n$&"),
      );
  assert.ok(await team.merged(ours, theirs, { prune: true }), team.git("status", "--short"));
  assert.deepEqual([team.text(MODULE).split("async mine").length, team.bound("JRN-3", "Save").testId], [3, undefined]);
  await assertSettles(team);
  assert.equal(team.text(MODULE).split("async mine").length, 2);
  assert.match(team.locatorCode("JRN-3", "Save"), /"Save-a"/);

  // To delete an element is still the way to have its steps grounded again.
  await team.commit();
  await team.change(elementsFile("shop"), (text) => text.replace(/,\n *"saveButton": [^]*?\n {6}}/, "")).commit();
  await assertSettles(team);
  assert.equal(team.bound("JRN-3", "Save").testId, undefined);
});

test("a check from one branch does not follow a name that was healed on the other", async (t) => {
  const team = start(t);
  const check = 'The "Pay" button is visible';
  const ours = () =>
    team.change(elementsFile("shop"), (text) =>
      text.replace(/"Pay-a"(.*)\n.*/, '"Buy-a"$1\n"route": "/a", "formerly": "Pay"'),
    );
  const bindings = { [`AC-1: ${check}`]: "shop.shop.payButton" };
  const theirs = () =>
    team.write({
      [journeyFile("JRN-2")]: journey({ id: "JRN-2", scope: "shop", steps: ["Go to /a", check] }),
      [bindingsFile("JRN-2")]: { version: 2, bindings },
    });
  await team.merged(ours, theirs);
  await assertSettles(team);
  assert.match(team.locatorCode("JRN-1", "Pay"), /Buy-a/);
  const [, method] = team.text(specFile("JRN-2")).match(/shop\.(expect\w+)\(/);
  const [, locator] = team.text(MODULE).match(new RegExp(`async ${method}\\([^]*?shop\\.(\\w+)`));
  assert.match(team.text(MODULE), new RegExp(`  ${locator}: .*\\s*.*name: "Pay"`));
});

test("a deleted Journey stays deleted if the other branch only proved it, and is named if that reworded it", async (t) => {
  const prove = (team) => team.change(journeyFile("JRN-1"), (text) => text.replace("clarified", "implemented"));
  const remove = (team) => team.remove(journeyFile("JRN-1"));
  const team = start(t).add("JRN-2", "stock", ["Save"], "a");
  assert.ok(!(await team.merged(prove, remove, { prune: true })));
  await assertSettles(team);
  assert.deepEqual(team.ids(), ["JRN-2"]);

  const other = start(t).add("JRN-2", "stock", ["Save"], "a");
  await other.merged(() => other.reword("JRN-1", "Pay", "Buy"), remove, { prune: true });
  assert.match(
    (await other.gen()).diagnostics[0].message,
    /JRN-1.md was deleted on one branch and changed on the other/,
  );
  other.git("add", "--all");
  await assertSettles(other);
  assert.match(other.locatorCode("JRN-1", "Open"), /"Open-a"/);
});

test("frontmatter, flows and the list of debts are joined", async (t) => {
  const team = start(t);
  const change = (status, button, flow, step) => () => {
    team.change(journeyFile("JRN-1"), (text) =>
      text.replace("clarified", status).replace(`- See "${button} in JRN-1"\n`, `$&- ${step}\n`),
    );
    team.change(
      CONFIG,
      (text) => `${text}\nflows:\n  # Found.\n  ${flow}:\n    - Click "${button}" (css=".${button}")\n`,
    );
  };
  const ours = change("implemented", "Add", "auth.login", "The URL is /added");
  await team.merged(ours, change("quarantined", "Pay", "auth.logout", 'Enter "x" in the Note field'));
  assert.match(team.text(CONFIG) + team.text(journeyFile("JRN-1")), /<{7}[^]*<{7}/);
  await assertSettles(team);
  assert.match(team.text(journeyFile("JRN-1")), /status: quarantined[^]*"nav"[^]*\/added[^]*Note field/);
  assert.match(
    team.text(CONFIG),
    /^version: 1\n\nflows:\n {2}# Found.\n {2}auth.login:\n.*\n {2}# Found.\n {2}auth.logout:\n.*\n$/,
  );
  assert.match(team.text("artk/selector-debt.md"), /\n\n- `authFlows.add.*\n- `authFlows.pay.*\n\n/);
});

for (const generation of ["format: bdd", "regenerationStrategy: blocks"]) {
  test(`with ${generation}`, async (t) => {
    const team = start(t, {}, `generation:\n  ${generation}\n`);
    const change = (id, from, to) => () => team.add(id, "shop", [to], "b").reword("JRN-1", from, to, "b");
    assert.ok(!(await team.merged(change("JRN-2", "Add", "Save"), change("JRN-3", "Pay", "Send"))));
    await assertSettles(team);
    for (const testId of ["Save-b", "Send-b"]) assert.ok(team.text(MODULE).includes(testId), testId);
  });
}
