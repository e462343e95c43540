// `validate` against ESLint with eslint-plugin-playwright, each as a whole process on the same files.
import assert from "node:assert/strict";
import path from "node:path";
import { root } from "../scripts/lib/shell.mjs";
import { CLI, folderWith, race } from "./measure.mjs";

const SPECS = 1000;
const SPECS_PER_MODULE = 20;
const SPECS_PER_SLEEP = 10;

/** @type {import("./gen.mjs").Benchmark} */
export function lint({ scratch, rounds = 5 }) {
  const cwd = folderWith(scratch, suite());
  const config = path.join(root, "src/lint/eslint.config.mjs");
  const eslint = [path.join(root, "node_modules/eslint/bin/eslint.js"), "-c", config, "-f", "json", "tests"];
  const commands = [[CLI, "validate", "tests", "--json"], eslint];
  const contenders = commands.map((args) => () => ({ cwd, args, status: 1, check: expectSleeps }));
  const [ours, theirs] = race(contenders, rounds);
  return [{ work: "`validate`, 1,000 specs", beside: "ESLint", ours, theirs, goal: { timesAsFast: 30 } }];
}

/**
 * Both tools must find every planted sleep and nothing else.
 * @param {string} report
 */
function expectSleeps(report) {
  const rules = [...report.matchAll(/"rule(?:Id)?": ?"(?:playwright\/)?([^"]+)"/g)].map(([, rule]) => rule);
  assert.deepEqual(rules, Array(SPECS / SPECS_PER_SLEEP).fill("no-wait-for-timeout"));
}

function* suite() {
  for (let index = 0; index < SPECS; index++) {
    const module = `area${Math.floor(index / SPECS_PER_MODULE)}`;
    yield [`tests/journeys/JRN-${index}.spec.ts`, spec(index, module)];
    if (index % SPECS_PER_MODULE === 0) yield [`tests/modules/${module}.ts`, pageObject(module)];
  }
}

const FIELDS = ["Customer", "Amount", "Reference", "Notes", "Address"];

/** @type {(index: number, module: string) => string} */
function spec(index, module) {
  const steps = FIELDS.map(
    (field, at) => `
    await test.step("AC-${at + 1}: ${field} is saved", async () => {
      await page.goto("/records/${index}/${at}");
      await ${module}.fill${field}(page, \`${field} \${runId}\`);
      await ${module}.expect${field}Saved(page);
      await expect(page).toHaveURL(/saved/);
    });
`,
  );
  return `import { expect, test } from "@playwright/test";
import { ${module} } from "../modules/${module}.js";

test.describe("JRN-${index} Edit a record", { tag: ["@artk", "@journey", "@JRN-${index}"] }, () => {
  test("Edit a record", async ({ page, runId }) => {${steps.join("")}${index % SPECS_PER_SLEEP === 0 ? "\n    await page.waitForTimeout(100);\n" : ""}  });
});
`;
}

/** @type {(name: string) => string} */
function pageObject(name) {
  const members = FIELDS.map(
    (field) => `
  field${field}: (page: Page) => page.getByRole("textbox", { name: "${field}", exact: true }),

  async fill${field}(page: Page, value: string) {
    await ${name}.field${field}(page).fill(value);
  },

  async expect${field}Saved(page: Page) {
    await expect(page.getByText("${field} saved")).toBeVisible();
  },
`,
  );
  return `import { expect, type Page } from "@playwright/test";\n\nexport const ${name} = {${members.join("")}};\n`;
}
