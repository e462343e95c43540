// `validate` against ESLint with eslint-plugin-playwright, each as a whole process on the same files.
// Alone: `node bench/lint.mjs [files]`.
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { root } from "../scripts/lib/shell.mjs";

const SPECS_PER_MODULE = 20;
const SPECS_PER_SLEEP = 10;

/**
 * Both tools must find every planted sleep and nothing else, or the run is void.
 * @param {{ files?: number, runs?: number }} [options]
 * @returns {{ ratio: number, files: number, validateMs: number, eslintMs: number }} each time is the median of `runs`
 */
export function benchLint({ files = 1000, runs = 3 } = {}) {
  const project = fs.mkdtempSync(path.join(os.tmpdir(), "artk-bench-"));
  try {
    writeSuite(project, files);
    const sleeps = Math.ceil(files / SPECS_PER_SLEEP);
    const validate = [path.join(root, "bin/artk-autogen.js"), "validate", "tests", "--json"];
    const config = path.join(root, "src/lint/eslint.config.mjs");
    const eslint = [path.join(root, "node_modules/eslint/bin/eslint.js"), "-c", config, "-f", "json", "tests"];
    const rounds = Array.from({ length: runs }, () => [time(project, validate, sleeps), time(project, eslint, sleeps)]);
    const [validateMs, eslintMs] = [0, 1].map((tool) => median(rounds.map((round) => round[tool])));
    return { ratio: eslintMs / validateMs, files, validateMs, eslintMs };
  } finally {
    fs.rmSync(project, { recursive: true, force: true });
  }
}

/** @type {(cwd: string, args: string[], sleeps: number) => number} */
function time(cwd, args, sleeps) {
  const start = performance.now();
  const { stdout, stderr } = spawnSync(process.execPath, args, { cwd, encoding: "utf8", maxBuffer: Infinity });
  const elapsed = performance.now() - start;
  const rules = [...stdout.matchAll(/"rule(?:Id)?": ?"([^"]+)"/g)].map(([, rule]) => rule);
  if (rules.length !== sleeps || !rules.every((rule) => rule.endsWith("no-wait-for-timeout"))) {
    throw new Error(
      `${args[0]} found ${rules.length} problems (${[...new Set(rules)]}), not ${sleeps} sleeps\n${stderr}`,
    );
  }
  return elapsed;
}

/** @type {(values: number[]) => number} */
const median = (values) => values.toSorted((left, right) => left - right)[Math.floor(values.length / 2)];

/** @type {(project: string, files: number) => void} */
function writeSuite(project, files) {
  for (const folder of ["journeys", "modules"]) fs.mkdirSync(path.join(project, "tests", folder), { recursive: true });
  for (let index = 0; index < files; index++) {
    const module = `area${Math.floor(index / SPECS_PER_MODULE)}`;
    fs.writeFileSync(path.join(project, `tests/journeys/JRN-${index}.spec.ts`), spec(index, module));
    if (index % SPECS_PER_MODULE === 0)
      fs.writeFileSync(path.join(project, `tests/modules/${module}.ts`), pageObject(module));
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

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const { ratio, files, validateMs, eslintMs } = benchLint({ files: Number(process.argv[2] ?? 1000) });
  const times = `validate ${validateMs.toFixed(0)} ms, ESLint ${eslintMs.toFixed(0)} ms`;
  console.log(`${files} spec files: ${times}, ${ratio.toFixed(1)} times as fast`);
}
