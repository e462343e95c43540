// A failure says what was expected and what the page showed, in the Journey's words.
import assert from "node:assert/strict";
import { test } from "node:test";
import { generated } from "./support/generated.mjs";
import { assertExit, serve } from "./support/index.mjs";

const PAGE = `<title>Home</title><label>Name <input value="Bob"></label> <label>Code <input readonly></label>
  <label>Size <select><option>Small</select></label> <label>Terms <input type="checkbox"></label>
  <button disabled>Pay</button> <button>Copy</button> <button>Copy</button> <button>Idle</button>
  <button onclick="fetch('/api/orders-banner')">Load</button> <a href="/" download="a.txt">Export</a>
  <div style="position:relative"><button>Save</button><div style="position:absolute;inset:0">We use cookies</div></div>
  <nav><a href="/">Home</a></nav>`;

const idle = 'Click "Idle"';
/** The steps, of which the last fails, and the lines that say why. */
const CASES = [
  [['The Name field has the value "Al"'], 'the field "Name" to be "Al"', '"Bob"'],
  [['The Name field starts with "A-1 (b)"'], 'the field "Name" to start with "A-1 (b)"', '"Bob"'],
  [['The Size dropdown has the value "Large"'], 'the field "Size" to be "Large"', '"Small"'],
  [['The "Terms" checkbox is checked'], 'the checkbox "Terms" to be checked', "it unchecked"],
  [['The "Pay" button is enabled'], 'the button "Pay" to be enabled', "it disabled"],
  [["The Name field is focused"], 'the field "Name" to have the focus', "the focus elsewhere"],
  [['The title contains "2 orders"'], 'the title to contain "2 orders"', '"Home"'],
  [['The URL contains "/home"'], 'the address to contain "/home"', '"/?next=/home"'],
  [['The URL does not contain "hom"'], 'the address not to contain "hom"', '"/?next=/home"'],
  [['The navigation matches this snapshot:\n  ```\n  - link "Help"\n  ```'], /link "Help"/, /link "Home"/],
  [['Click "Pay"'], 'to click the button "Pay"', "it disabled"],
  [['Click "Copy"'], 'to click one "Copy" button', "2 of them"],
  [['Click "Save"'], 'to click the button "Save"', "it under a cover", 'the cover says "We use cookies"'],
  [['Fill "Code" with "7"'], 'to type in the field "Code"', "it read-only"],
  [['Fill "City" with "Rome"'], 'to type in the field "City"', "no such field", /"Name", "Code"|"Code", "Name"/],
  [['Click "Load"', "Wait for the response from /api/orders"], "a successful response from /api/orders", "none"],
  [[idle, "Switch to the new tab"], "a new tab to open", "none"],
  [[idle, "Accept the alert"], "the browser to open an alert, confirm or prompt", "none"],
  [['Click "Export"', 'The file "b.txt" is downloaded'], `the download's name to be "b.txt"`, '"a.txt"'],
];

test("Playwright's own failures are told in two lines, with no locator or pattern", async (t) => {
  const idOf = (at) => `JRN-${1000 + at}`;
  const journeys = CASES.map(([steps], at) => [idOf(at), { steps: ["Go to /?next=/home", ...steps, 'See "Name"'] }]);
  const project = await generated(t, Object.fromEntries(journeys));
  const { url } = await serve(t, { "/": PAGE, "/api/orders-banner": "" });
  const { output } = assertExit(await project.artk(["verify", "--workers", "2"], { ARTK_BASE_URL: url }), 1);
  assert.doesNotMatch(output, /getBy|locator|\\s|\[\^|Call log|<\w/);

  for (const [at, [steps, ...words]] of CASES.entries()) {
    await t.test(steps.at(-1).split("\n")[0], () => {
      const { sentence, expected, showed, note, error } = project.readJson(
        `artk/reports/${idOf(at)}.verify.json`,
      ).failure;
      assert.ok(steps.at(-1).startsWith(sentence), sentence);
      words.forEach((want, part) => {
        assert[want instanceof RegExp ? "match" : "equal"]([expected, showed, note][part], want, `${output}\n${error}`);
      });
      assert.ok(output.includes(`^\n   | Expected ${expected}\n   | The page showed ${showed}\n`));
    });
  }
});
