// `implement` asks in a terminal where a step's words name several elements or none, and nowhere else.
import assert from "node:assert/strict";
import { test } from "node:test";
import { assertTidy, attended, noTerminal, start } from "./support/attended.mjs";
import { assertExit, journey } from "./support/index.mjs";

const form = (name) => `<form aria-label="${name}" onsubmit="return false">
  <button onclick="tell('${name}'); out.textContent = '${name} saved'">Save</button></form>`;
const TWINS = `${form("Customer")}${form("Invoice")}<p id="out"></p>`;
const PAGES = {
  "/a": `${TWINS}<button onclick="tell('send'); done.hidden = false">Send now</button><button id="done" hidden>Undo</button>
    <button id="cog" data-testid="cog" onclick="tell('cog')"><svg width="20" height="20"><path d="M0 0H20V20H0Z"/></svg></button>
    <script>addEventListener("pointerdown", ({ target }) => target.closest("#cog") && tell("down"), true)</script>`,
  "/b": TWINS,
};
const A = [
  "Go to /a",
  'Click "Save"',
  'See "Invoice saved"',
  'Click "Snd" -> the "Revert" button is visible',
  'Click the "Tuning" button',
];
const IMPLEMENT = ["implement", "--mode", "quick"];

test("asking", { skip: noTerminal }, async (t) => {
  const { project, heard, env, hand } = await attended(t, PAGES);
  const b = journey({ id: "B-1", steps: ["Go to /b", 'Click "Save"', 'See "Invoice saved"'] });
  project.write({ "journeys/a.md": journey({ id: "A-1", steps: A }), "journeys/b.md": b });

  await t.test("one worker asks at a time, each answer is shown first, and the browser goes on", async (t) => {
    const run = start(t, project, [...IMPLEMENT, "--headed"], env);
    const questions = [];
    const next = async () => {
      for (;;) {
        const question = await run.sees(/\(Enter skips\): /);
        assert.equal(question.match(/journeys\/.\.md:\d+: /g).length, 1, question);
        questions.push(question);
        if (!question.includes("journeys/b.md")) return question;
        run.type("\n");
      }
    };
    const answer = async (typed, proposal, consent) => {
      const before = project.read("journeys/a.md");
      run.type(typed);
      assert.match(await run.sees(/Store it\? \[y\/N\] /), proposal);
      assert.equal(project.read("journeys/a.md"), before);
      run.type(consent);
    };

    assert.match(await next(), /a\.md:14: Click "Save"\n.*2 elements.*\n +1 .*"Customer" form\n +2 .*"Invoice" form\n/);
    run.type("3\n");
    await run.sees(/not on the list\.\n.*skips\): /);
    await answer("1\n", /now: - Click "Save" in the "Customer" form\n/, "n\n");
    await run.sees(/skips\): /);
    await answer("2\n", /was: - Click "Save"\n +now: - Click "Save" in the "Invoice" form\n(?!This step)/, "y\n");

    assert.match(await next(), /"Snd" is not on \/a\n +1 +the "Send now" button/);
    await answer("1\n", /now: - Click "Send now" -> the "Revert"/, "y\n");

    const [, undo] = /(\d) +the "Undo" button/.exec(await next());
    await answer(`${undo}\n`, /the "Undo" button is visible\n.*changes what the test asserts/, "y\n");

    assert.match(await next(), /or click it in the browser/);
    hand("/a", "#cog");
    await answer("", /The sentence stays.*\n +page\.getByTestId\("cog"\)/, "");
    assert.deepEqual(heard, ["Invoice", "send"]);
    run.type("y\n");
    if (!questions.some((question) => question.includes("journeys/b.md"))) {
      await run.sees(/b\.md[^]*skips\): /).then(() => run.type("\n"));
    }

    assert.match(assertExit(await run.ended, 1).output, /implemented A-1[^]*blocked B-1/);
    const once = ["Invoice", "send", "down", "cog"];
    assert.deepEqual(heard, [...once, ...once], "one walk and one proof");
    assert.match(
      project.read("journeys/a.md"),
      /- Click "Send now" -> the "Undo" button is visible\n- Click the "Tuning"/,
    );
    assert.equal(project.read("journeys/b.md"), b);
    assert.doesNotMatch(assertExit(await project.artk(["gen", "-j", "A-1"])).output, /unverified|updated/);
  });

  await t.test("Ctrl-C ends a question, and nothing waits with CI, with --json or with no terminal", async (t) => {
    const args = [...IMPLEMENT, "--journey", "B-1"];
    const asked = start(t, project, args, env);
    await asked.sees(/skips\): /);
    asked.interrupt();
    assertExit(await asked.ended, 130);

    const runs = [
      start(t, project, [...args, "--json"], env),
      start(t, project, args, { ...env, CI: "1" }),
      start(t, project, args, env, false),
    ];
    const outputs = await Promise.all(runs.map(async (run) => assertExit(await run.ended, 1).output));
    outputs.forEach((output) => assert.doesNotMatch(output, /Enter skips/));
    const { diagnostics } = JSON.parse(outputs[0].slice(outputs[0].indexOf("{\n")));
    assert.deepEqual(
      diagnostics[0].candidates.map(({ place }) => place),
      ['in the "Customer" form', 'in the "Invoice" form'],
    );
    assert.equal(project.read("journeys/b.md"), b);
    assertTidy(project);
  });
});
