// Seeded pairs of branches in real git. ARTK_MERGES=50 runs them all, and ARTK_MERGES=7-7 only the seventh.
import assert from "node:assert/strict";
import { test } from "node:test";
import { elementsFile, journeyFile, keyOf, moduleFile, specFile, Team } from "./support/team.mjs";

const [last, first = 1] = (process.env.ARTK_MERGES ?? "8").split("-").map(Number).reverse();
const BUTTONS = ["Save", "Add", "Pay", "Open", "Close", "Print", "Send"];
const SCOPES = ["shop", "shop", "shop", "stock", "staff"];
const PAGES = ["a", "b"];

function generator(seed) {
  let state = Math.imul(seed, 0x9e3779b1);
  const below = (count) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * count);
  };
  return { below, pick: (items) => items[below(items.length)] };
}

function addJourney(team, id, { below, pick }, scope = pick(SCOPES)) {
  const buttons = [...new Set(Array.from({ length: 3 }, () => pick(BUTTONS)))];
  team.add(id, scope, buttons, below(5) > 0 ? pick(PAGES) : undefined);
}

/** Commits one to three changes. Returns what a merge must keep, and what it touched, by file. */
async function work(team, side, random) {
  const { below, pick } = random;
  const [marks, touched] = [[], []];
  for (let left = 1 + below(3); left > 0; left--) {
    const [id, mark] = [pick(team.ids()), `mine${side}x${left}`];
    const [scope, button] = [team.scopeOf(id), pick(team.buttonsOf(id))];
    const [kind, bound] = [
      pick("add add reword reword heal heal wait delete method member test".split(" ")),
      team.bound(id, button),
    ];
    const byHand = (file) => marks.push({ file, mark });
    if (kind === "reword") {
      const unused = BUTTONS.filter((name) => !team.buttonsOf(id).includes(name));
      team.reword(id, button, pick(unused), bound && pick(PAGES));
      touched.push([journeyFile(id), "text"]);
    } else if (kind === "heal" && bound) {
      team.heal(id, button, `${bound.testId}-${side}`);
      touched.push([elementsFile(scope), bound.name]);
    } else if (kind === "wait" && bound) {
      team.wait(id, button);
    } else if (kind === "delete" && team.ids().length > 2) {
      team.remove(journeyFile(id));
      touched.push([journeyFile(id), "text"], [specFile(id), "whole"]);
    } else if (kind === "method") {
      const method = pick([...team.text(moduleFile(scope)).matchAll(/async ((?!mine)\w+)\(/g)])[1];
      byHand(moduleFile(scope), team.editMethod(scope, method, mark));
      touched.push([moduleFile(scope), method]);
    } else if (kind === "member") {
      byHand(moduleFile(scope), team.addMember(scope, mark));
    } else if (kind === "test") {
      byHand(specFile(id), team.addTest(id, mark));
      touched.push([specFile(id), "whole"]);
    } else {
      addJourney(team, `JRN-${side}${left}`, random);
    }
    await team.commit({ prune: kind === "delete" });
  }
  return { marks, touched, steps: stepsOf(team), ids: team.ids() };
}

function stepsOf(team) {
  const steps = team.ids().flatMap((id) => team.buttonsOf(id).map((button) => [id, button]));
  return new Map(steps.map(([id, button]) => [`${id} ${button}`, team.bound(id, button)?.testId]));
}

const errorsOf = ({ diagnostics }) => diagnostics.filter(({ severity }) => severity === "error");

/** Runs `gen` once. Returns the conflicts that it names, each of which it has left alone. */
async function settle(team) {
  const before = team.files();
  const conflicts = errorsOf(await team.gen());
  for (const conflict of conflicts) {
    assert.equal(conflict.code, "ARTK_E_MERGE_CONFLICT", conflict.message);
    assert.ok(conflict.line > 0, conflict.message);
    assert.equal(team.read(conflict.file), before[conflict.file]);
  }
  return conflicts;
}

async function merge(team, tally) {
  tally.clean += Number(team.tryGit("merge", "--no-edit", "theirs"));
  return settle(team);
}

/** A rebase stops at each commit that conflicts. */
async function rebase(team, tally) {
  team.git("switch", "--quiet", "theirs");
  let isDone = team.tryGit("rebase", "main");
  tally.clean += Number(isDone);
  while (!isDone) {
    const conflicts = await settle(team);
    if (conflicts.length > 0) return conflicts;
    team.git("add", "--all");
    isDone = team.tryGit("rebase", "--continue");
  }
  return settle(team);
}

function assertNothingIsLost(team, base, sides) {
  const ids = sides.flatMap((side) =>
    side.ids.filter((id) => !base.ids.includes(id) || sides.every((all) => all.ids.includes(id))),
  );
  assert.deepEqual(team.ids().sort(), [...new Set(ids)].sort());
  for (const { file, mark } of sides.flatMap((side) => side.marks)) assert.ok(team.read(file).includes(mark), mark);

  for (const [step, testId] of stepsOf(team)) {
    const [id, button] = step.split(" ");
    // A heal adds to a test id, and holds for the steps that the other side bound to the same element.
    const own = sides
      .map((side) => side.steps.get(step))
      .filter(Boolean)
      .sort()
      .at(-1);
    assert.equal(Boolean(testId), Boolean(own), step);
    if (!own) continue;
    assert.ok(
      testId.startsWith(own) || sides.some((side) => side.steps.get(step) === testId && !base.steps.has(step)),
      `${step}: ${testId} for ${own}`,
    );
    assert.ok(team.locatorCode(id, button).includes(`"${testId}"`), `the code of ${step}`);
    assert.ok(team.readJson(`artk/fingerprints/${id}.json`).elements[keyOf(button)], `the fingerprint of ${step}`);
  }
}

test("after one gen nothing is lost, or the true conflict is named", async (t) => {
  const tally = { clean: 0, conflicts: 0 };
  for (let seed = first; seed <= last; seed++) {
    const [style, isCrlf, join] = [
      ["merge", "diff3", "zdiff3"][seed % 3],
      seed % 5 === 0,
      seed % 4 === 0 ? rebase : merge,
    ];
    await t.test(`pair ${seed}: ${join.name}, ${style}${isCrlf ? ", CRLF" : ""}`, async (t) => {
      const [random, team] = [
        generator(seed),
        Team.start(t, { "merge.conflictStyle": style, "core.autocrlf": `${isCrlf}` }),
      ];
      ["shop", "shop", "stock"].forEach((scope, at) => addJourney(team, `JRN-0${at}`, random, scope));
      await team.commit();
      if (isCrlf) team.remove("tests").remove("journeys").remove("artk").git("restore", ".");
      const base = { ids: team.ids(), steps: stepsOf(team) };
      team.git("switch", "--quiet", "--create", "theirs");
      const theirs = await work(team, 1, random);
      team.git("switch", "--quiet", "main");
      const ours = await work(team, 2, random);

      const conflicts = await join(team, tally);
      const contested = ours.touched.filter((one) => theirs.touched.some((other) => `${one}` === `${other}`));
      for (const { file, message } of conflicts) {
        assert.ok(
          // Git may take a new Journey for one that was deleted, and its markers then name that one.
          contested.some(([name]) => name === file || team.read(file).includes(`:${name}`)),
          `this is no true conflict: ${message}`,
        );
      }
      tally.conflicts += Math.sign(conflicts.length);
      if (conflicts.length > 0) return;
      assert.deepEqual(errorsOf(await team.gen({ check: true })), []);
      for (const [name, text] of Object.entries(team.files())) assert.doesNotMatch(text, /^(<{7}|>{7})/m, name);
      assertNothingIsLost(team, base, [ours, theirs]);
    });
  }
  t.diagnostic(
    `of ${last - first + 1} pairs, git merged ${tally.clean} alone, and ${tally.conflicts} had a true conflict`,
  );
});
