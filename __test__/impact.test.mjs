import assert from "node:assert/strict";
import { test } from "node:test";
import { assertExit, journey, Project } from "./support/index.mjs";

const steps = ["Go to /", 'Click the "Save" button', 'See "Done"'];
const FILES = {
  ".gitignore": "node_modules\nreports\n",
  "src/Invoice.tsx": "",
  "src/util.ts": "",
  "e2e/artk/autogen.config.yml": "version: 1\n",
  "e2e/artk/selectors.catalog.json": { version: 1, scanned: { routes: { "/invoices/:id": "../src/Invoice.tsx" } } },
  "e2e/journeys/1.md": journey({ id: "JRN-0001", scope: "cart", steps }),
  "e2e/journeys/2.md": journey({ id: "JRN-0002", scope: "cart", steps, prerequisites: ["JRN-0001"] }),
  "e2e/journeys/3.md": journey({ id: "JRN-0003", scope: "billing", steps: ["Go to /invoices/7", ...steps.slice(1)] }),
  "e2e/tests/helpers/index.ts": 'export * from "./dates";\n',
  "e2e/tests/helpers/dates.ts": "export const today = 1;\n",
};

test("impact", async (t) => {
  const project = Project.create(t, FILES);
  const git = async (...args) => {
    const settings = ["user.name=Test", "user.email=test@example.com", "commit.gpgsign=false"];
    assertExit(await project.run("git", [...settings.flatMap((setting) => ["-c", setting]), ...args]));
  };
  const impact = (...args) => project.json(["impact", "--root", "e2e", ...args]);
  const affected = async (...args) => assertExit(await impact(...args)).journeys.map(({ id }) => Number(id.slice(4)));
  assertExit(await project.artk(["gen", "--root", "e2e"]));
  project.edit("e2e/tests/modules/features/billing/billing.billing.ts", "import", 'import "../../../helpers";\nimport');

  await t.test("follows modules, imports, prerequisites and routes", async () => {
    assert.deepEqual(await affected("--module", "cart"), [1, 2]);
    assert.deepEqual(await affected("--module", "fixtures"), [1, 2, 3]);
    assert.deepEqual(await affected("e2e/tests/helpers/dates.ts"), [3]);
    assert.deepEqual(await affected("e2e/journeys/1.md"), [1, 2]);
    assert.deepEqual(await affected("journeys/2.md"), [2]);
    assert.deepEqual(await affected("e2e/artk/autogen.config.yml"), [1, 2, 3]);
    const { causes, unmapped } = await impact("src");
    assert.deepEqual([causes, unmapped], [{ "JRN-0003": ["../src/Invoice.tsx"] }, ["../src/util.ts"]]);
  });

  await t.test("follows the aliases of tsconfig.json, and any other by its name", async () => {
    project.write("e2e/tsconfig.json", { compilerOptions: { paths: { "@clock": ["tests/helpers/time.ts"] } } });
    project.write("e2e/tests/helpers/time.ts", "").write("e2e/tests/helpers/money.ts", "");
    project.edit(
      "e2e/tests/modules/features/cart/cart.cart.ts",
      "import",
      'import "@clock";\nimport "#lib/money";\nimport',
    );
    assert.deepEqual(await affected("e2e/tests/helpers/time.ts"), [1, 2]);
    assert.deepEqual(await affected("e2e/tests/helpers/money.ts"), [1, 2]);
  });

  await t.test("reads git", async () => {
    await git("init", "--quiet");
    await git("add", ".");
    await git("commit", "--quiet", "--message=First");
    await git("tag", "first");
    assert.deepEqual(await affected(), []);
    await git("rm", "--quiet", "src/Invoice.tsx");
    await git("commit", "--quiet", "--message=Second");
    project.write("e2e/journeys/4.md", journey({ id: "JRN-0004", steps }));
    assert.deepEqual(await affected(), [4]);
    assert.deepEqual(await affected("--range", "first..HEAD"), [3]);
    assert.deepEqual(await affected("--since", "first"), [3, 4]);
  });

  await t.test("refuses a name that it does not know", async () => {
    assert.match(assertExit(await impact("--module", "cart.crat"), 2).output, /cart\.cart/);
    assert.match(assertExit(await impact("--since", "nowhere"), 2).output, /git cannot list the changes/);
    assertExit(await impact("--range=--output=x"), 2);
  });
});
