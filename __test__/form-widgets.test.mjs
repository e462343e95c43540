// Each kind of form widget is worked in the way that takes effect, and one that ignores its input fails at that step.
import assert from "node:assert/strict";
import { test } from "node:test";
import { kinds, pageOf } from "./support/form-widgets.mjs";
import { assertCases, findingsOf, implemented } from "./support/implemented.mjs";
import { slowly } from "./support/widgets.mjs";

const SECRET = "correct-horse-9";

test("form widgets", async (t) => {
  const cases = {};
  for (const [id, { html, steps, saved, deafAt = 0, isVariant }] of Object.entries(kinds)) {
    const save = ['Click "Save"', `See "Saved ${saved}"`];
    cases[id] = { scope: id.replaceAll("-", ""), page: pageOf(html, true), steps: [...steps, ...save] };
    if (isVariant) continue;
    const fails = {
      at: steps[deafAt],
      message: /step failed.*\nExpected .*\nThe page showed .*\nIt had no effect by /,
    };
    cases[`${id}-deaf`] = { page: pageOf(html, false), steps: [...steps.slice(0, deafAt + 1), ...save], fails };
  }
  cases.password = {
    page: `<label>Password <input type="password" oninput="value = ''"></label>`,
    steps: [`Enter "${SECRET}" in the Password field`, 'See "Welcome"'],
    fails: { at: "Password", message: /to hold what was typed\nThe page showed it empty/ },
  };
  cases.refused = {
    page: `<label>Zip <input oninput="value = value.replace(/\\D/g, '')"></label>`,
    steps: ['Enter "abc" in the Zip field', "The Zip field is empty"],
  };
  cases["refused-aloud"] = {
    page: `<label>Zip <input oninput="value = ''; why.hidden = false"></label><p id="why" role="alert" class="error" hidden>Digits only</p>`,
    steps: ['Enter "abc" in the Zip field', 'The error "Digits only" is shown'],
  };
  const denials = {
    unseen: ["field.style.opacity = 0", /no one can see/],
    broken: ["document.body.append('Something went wrong')", /a page that works/],
  };
  for (const [id, [fault, message]] of Object.entries(denials)) {
    cases[`denial-${id}`] = {
      page: `<label>Zip <input id="field"></label><button onclick="${fault}">Reset</button>`,
      steps: ['Click "Reset"', 'The Zip field does not have the value "0150"'],
      fails: { message },
    };
  }
  const pages = { "/api/cities": slowly('["Oslo", "Oslo Airport", "Osaka"]', 150) };
  const run = await implemented(t, cases, { pages, files: { "journeys/note.txt": "a note" }, patience: 800 });
  await assertCases(t, run, cases);

  await t.test("the code uses the way that took effect", () => {
    for (const [id, { call }] of Object.entries(kinds)) {
      const [code] = Object.values(run.project.files(`tests/modules/features/${cases[id].scope}`));
      assert.ok(code.includes(`await ${call}(`), `${id}: ${code}`);
    }
  });

  await t.test("what was typed is in no message", () => {
    assert.ok(!findingsOf(run, "password").some(({ message }) => message.includes(SECRET)));
  });
});
