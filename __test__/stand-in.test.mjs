// Grounding and a running test each decide what stands in for a hidden field, and must agree.
import fs from "node:fs";
import { test } from "node:test";
import { initialised } from "./support/implemented.mjs";
import { assertExit } from "./support/index.mjs";

const SELECT = "<select id=field hidden><option>A</select>";
const DROPDOWN = "<div data-stand-in><span role=combobox>A</span></div>";
const OTHER_FIELD = "<div><label>City <input name=city></label></div>";

/** Where `#field` has a stand-in, that is marked. */
const CASES = {
  "a dropdown after it": SELECT + DROPDOWN,
  "a dropdown before it, and another field after": DROPDOWN + SELECT + OTHER_FIELD,
  "a dropdown around it": `<div data-stand-in role=combobox>${SELECT}A</div>`,
  "a box around it that takes the focus": `<div data-stand-in tabindex=0>${SELECT}<input>A</div>`,
  "an editor": "<textarea id=field hidden></textarea><div data-stand-in contenteditable>A</div>",
  "a select shrunk to a dot": `<select id=field style="all:unset;display:block;width:1px"></select>${DROPDOWN}`,
  "a select that shows": "<select id=field><option>A</select><div><input></div>",
  "another field": SELECT + OTHER_FIELD,
  "a bare input": `${SELECT}<input>`,
  "a label": `${SELECT}<label><input> Other</label>`,
  "a hint": `${SELECT}<p><b>Optional</b></p>`,
  "a hidden dropdown": `${SELECT}<div hidden><span role=combobox>A</span></div>`,
};

test("the listing and the foundation find the same stand-ins", async (t) => {
  const read = (name) => fs.readFileSync(new URL(`../src/runner/js/page/${name}.js`, import.meta.url), "utf8");
  const project = await initialised(t);
  project.write("tests/dom.ts", fs.readFileSync(new URL("../src/widget/parts/dom.ts", import.meta.url), "utf8"));
  project.write("observe.js", read("accessibility") + read("situation") + read("observe")).write(
    "tests/stand-in.spec.ts",
    `import { expect, test } from "@playwright/test";
    import { dom } from "./dom.js";

    test("cases", async ({ page }) => {
      await page.addScriptTag({ path: "observe.js" });
      for (const [name, html] of ${JSON.stringify(Object.entries(CASES))}) {
        await page.evaluate((html) => void (document.body.innerHTML = html), html);
        const { nodes } = JSON.parse(await page.evaluate(() => window[Symbol.for("artk.observe")]("data-testid")));
        const field = page.locator("#field");
        const found = await (await field.evaluateHandle(dom)).evaluate((it) => it.standIn()?.matches("[data-stand-in]"));
        const isMarked = html.includes("data-stand-in");
        expect.soft(found, name).toBe(isMarked || undefined);
        expect.soft(Boolean(nodes.find(({ id }) => id === "field").covered), name).toBe(isMarked);
      }
    });`,
  );
  assertExit(await project.playwright(["stand-in"]));
});
