// `gen` as a user runs it: the quality of its output, and what it does to a repository that people also edit.
import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { setTimeout as pause } from "node:timers/promises";
import { generateJourneyTests } from "../index.js";
import { assertExit, journey, Project } from "./support/index.mjs";

const CONFIG = "artk/autogen.config.yml";
const MODULE = "tests/modules/features/app/app.app.ts";
const SPEC = "tests/journeys/JRN-0001.spec.ts";

const clicking = (name, fields) =>
  journey({ steps: ["Go to /", `Click the "${name}" button`, 'See "Done"'], ...fields });
const create = (t, files) =>
  Project.create(t, { [CONFIG]: "version: 1\n", "journeys/a.md": clicking("Save"), ...files });
const generated = async (t, files) => {
  const project = create(t, files);
  assertExit(await project.artk(["gen"]));
  return project;
};
const statuses = ({ journeys }) => journeys.map(({ status }) => status);

const VARIED = {
  "journeys/journeys.config.yml": `flows:
  auth.login:
    steps:
      - Go to /login
      - Fill "Username" with "{{actor.username}}"
      - Click "Log in"
`,
  "journeys/note.txt": "A file to upload.",
  "journeys/b.md": journey({
    id: "JRN-0002",
    title: "Owner's */ report, whose title is long enough for the describe call to be broken over lines",
    criteria: {
      "A form is filled in": [
        "Log in",
        'Fill "Note" with "it\'s `x` C:\\new $& {{runId}}"',
        'Select "Größe 設定" from "Size"',
        'Upload "note.txt" to "Attachment"',
        'Check "I accept the terms and conditions of this service"',
        'Click "Go" (css=".go > a")',
        'The "Note" field has the value "x"',
      ],
      "A row is deleted": [
        'Click "Delete" in the row for "alice {{runId}}"',
        "Accept the dialog",
        'The "Delete" button is not visible',
        'The URL contains "/a+b?x=(1)"',
      ],
    },
  }),
};

for (const type of ["commonjs", "module"]) {
  test(`the output passes tsc, Prettier and Playwright's loader in a ${type} project`, async (t) => {
    const project = await generated(t, { ...VARIED, "package.json": { type } });
    const checks = [project.tsc(), project.prettier(["--check", "tests", "artk"]), project.playwright(["--list"])];
    const [, , listed] = (await Promise.all(checks)).map((result) => assertExit(result));
    assert.match(listed.output, /Total: 2 tests/);
    assert.match(project.read("artk/selector-debt.md"), /request data-testid/);

    const before = project.files();
    assert.deepEqual(statuses(await project.json(["gen"])), ["unchanged", "unchanged"]);
    assert.deepEqual(project.files(), before);
  });
}

test("the team's own Prettier settings are no edit", async (t) => {
  const settings = { semi: false, singleQuote: true, useTabs: true, printWidth: 120, endOfLine: "crlf" };
  const project = await generated(t, { ...VARIED, ".prettierrc": settings });
  assertExit(await project.prettier(["--write", "tests"]));
  assertExit(await project.artk(["gen", "--check"]));

  project.edit("journeys/a.md", "Save", "Send");
  assert.deepEqual((await project.json(["gen"])).diagnostics, []);
  assert.doesNotMatch(project.read(MODULE) + project.read(SPEC), /Save|[^\r]\n/);
});

test("--check and --dry-run write nothing", async (t) => {
  const project = (await generated(t)).edit("journeys/a.md", "Save", "Send");
  const before = project.files();
  assert.match(assertExit(await project.artk(["gen", "--check"]), 1).output, /JRN-0001 is out of date/);
  assert.match(assertExit(await project.artk(["gen", "--dry-run"])).output, /^\+.*app.send/m);
  assert.deepEqual(project.files(), before);
});

test("a CRLF module keeps its line ends and a hand-written template", async (t) => {
  const project = await generated(t);
  const mine = "export const glob = (dir: string) => `${dir}/*`;\r\n";
  project.write(MODULE, project.read(MODULE).replaceAll("\n", "\r\n") + mine);
  project.write("journeys/b.md", clicking("$ {n}/* `x`", { id: "JRN-0002" }));
  assertExit(await project.artk(["gen"]));
  assert.ok(project.read(MODULE).endsWith(mine));
  assert.doesNotMatch(project.read(MODULE), /[^\r]\n/);
  assert.match(project.read(MODULE), /`x`/);
});

test("Windows paths in the config give the same bytes", async (t) => {
  const config = (slash) => ({ [CONFIG]: `paths:\n  modulesDir: 'e2e${slash}m'\n  journeyTestDir: 'e2e${slash}j'\n` });
  const [unix, windows] = await Promise.all([generated(t, config("/")), generated(t, config("\\"))]);
  assert.deepEqual(windows.remove(CONFIG).files(), unix.remove(CONFIG).files());
  assert.match(windows.read("journeys/a.md"), /e2e\/j\/JRN-0001\.spec\.ts/);
});

test("a spec under an earlier name is reported, and pruned only if unedited", async (t) => {
  const project = await generated(t, { "journeys/b.md": clicking("Save", { id: "JRN-0002" }) });
  project
    .write(SPEC, `${project.read(SPEC)}// Mine.\n`)
    .write(CONFIG, "naming:\n  journeyTestFile: 'x-{id}.spec.ts'\n");
  const { unused, diagnostics } = await project.json(["gen"]);
  assert.deepEqual(
    unused.map(({ edited, removed }) => [edited, removed]),
    [
      [true, false],
      [false, false],
    ],
  );
  assert.match(diagnostics[0].message, /left over from JRN-0001/);
  assert.doesNotMatch(project.read("journeys/a.md"), /journeys\/JRN/);

  assertExit(await project.artk(["gen", "--prune"]));
  assert.deepEqual(fs.readdirSync(project.path("tests/journeys")), [
    "JRN-0001.spec.ts",
    "x-JRN-0001.spec.ts",
    "x-JRN-0002.spec.ts",
  ]);
});

test("an edited block, a hand-written spec and a broken module are left alone", async (t) => {
  const others = [2, 3, 4].map((n) => [`journeys/${n}.md`, clicking("Save", { id: `JRN-000${n}`, scope: `s${n}` })]);
  const project = await generated(t, Object.fromEntries(others));
  project.edit(SPEC, '"Done"', '"Mine"').write("tests/journeys/JRN-0002.spec.ts", "// Mine.\n");
  project.edit("tests/modules/features/s3/s3.s3.ts", "export", "<<<<<<< HEAD\nexport");
  for (const name of ["a", 2, 3, 4]) project.edit(`journeys/${name}.md`, "Done", "Saved");
  const before = project.files("tests/journeys");

  const result = assertExit(await project.json(["generate"]), 1);
  assert.deepEqual(statuses(result), ["stale", "stale", "stale", "generated"]);
  const changed = Object.entries(project.files("tests/journeys")).filter(([name, text]) => text !== before[name]);
  assert.deepEqual(
    changed.map(([name]) => name),
    ["tests/journeys/JRN-0004.spec.ts"],
  );
});

test("the first release's note on blocked steps goes, and the step is reported at its new line", async (t) => {
  const project = create(t).edit("journeys/a.md", "Go to /", "Frobnicate the widget");
  const plain = project.read("journeys/a.md");
  assertExit(await project.artk(["gen"]), 1);
  assert.equal(project.read("journeys/a.md"), plain);

  project.edit("journeys/a.md", "tier:", "autogen:\n  blockedSteps:\n    - bodyLine: 4\n      reason: no verb\ntier:");
  const { diagnostics } = assertExit(await project.json(["gen"]), 1);
  assert.equal(project.read("journeys/a.md"), plain);
  assert.equal(plain.split("\n")[diagnostics[0].line - 1], "- Frobnicate the widget");
});

test("each sentence stands once above its code, as text, and follows a rewording", async (t) => {
  const steps = ["Go to /", 'Click "Save" and see "Done"', 'See "a */ b\u2028c ARTK:END GENERATED"'];
  const project = await generated(t, { "journeys/a.md": journey({ steps }) });
  const comments = () => project.read(SPEC).match(/(?<=^ +\/\/ ).*/gm);
  assert.deepEqual(comments(), [...steps.slice(0, 2), 'See "a */ b c ARTK :END GENERATED"']);
  assertExit(await project.prettier());
  assertExit(await project.artk(["validate"]));

  assertExit(await project.edit("journeys/a.md", "Go to /", "Navigate to /").artk(["gen"]));
  assert.equal(comments()[0], "Navigate to /");
  assertExit(await project.edit(SPEC, "// Navigate to /", "// Mine").artk(["gen"]), 1);
  assert.equal(comments()[0], "Mine");
});

test("commands that run at once lose none of each other's writes", async (t) => {
  const ids = [1, 2, 3, 4, 5, 6].map((n) => `JRN-000${n}`);
  const files = Object.fromEntries(ids.map((id) => [`journeys/${id}.md`, clicking(id, { id })]));
  const [raced, alone] = [create(t, files).remove("journeys/a.md"), create(t, files).remove("journeys/a.md")];
  await Promise.all([
    ...ids.slice(0, 3).map(async (id) => assertExit(await raced.artk(["gen", "--journey", id]))),
    ...ids.slice(3).map((journeyId) => generateJourneyTests({ rootDir: raced.dir, journeyId })),
    generateJourneyTests({ rootDir: alone.dir }),
  ]);
  assert.deepEqual(
    Object.keys(raced.files("tests/modules/registry")),
    [...ids, "modules/app.app"].map((part) => `tests/modules/registry/${part}.json`),
  );
  assert.deepEqual(raced.files(), alone.files());
});

test("killed while it writes, gen leaves every file whole, and the next run completes the work", async (t) => {
  const numbers = Array.from({ length: 120 }, (_, n) => n + 100);
  const version = (word) =>
    numbers.map((n) => [`journeys/${n}.md`, clicking(word + n, { id: `JRN-0${n}`, scope: `s${n % 9}` })]);
  const start = (await generated(t, Object.fromEntries(version("Old")))).write(Object.fromEntries(version("New")));
  const finished = start.copy(t);
  assertExit(await finished.artk(["gen"]));
  const [before, after] = [start.files(), finished.files()];

  let interrupted = 0;
  for (const delay of [0, 1, 3, 8, 20]) {
    const project = start.copy(t);
    const { child, done } = project.start(["gen"]);
    // The registry is written before the code.
    const watcher = fs.watch(project.path("tests/modules/registry"), () =>
      setTimeout(() => child.kill("SIGKILL"), delay),
    );
    await done.finally(() => watcher.close());
    const files = Object.entries(project.files()).filter(([name]) => !name.endsWith(".tmp"));
    for (const [name, text] of files) {
      const isWhole = name.includes("/registry") ? JSON.parse(text) : text === before[name] || text === after[name];
      assert.ok(isWhole, `${name} is not whole`);
    }
    interrupted += files.every(([name, text]) => text === after[name]) ? 0 : 1;

    assert.deepEqual((await project.json(["gen"])).diagnostics, []);
    assert.deepEqual(project.files(), after);
  }
  assert.ok(interrupted > 0, "every run had ended before it was killed");
});

test("a write that fails leaves the files as they were, and the next run completes the work", async (t) => {
  const project = await generated(t);
  project
    .edit("journeys/a.md", "Save", "Send")
    .write("journeys/b.md", clicking("Pay", { id: "JRN-0002", scope: "shop" }));
  project.write("tests/modules/features/shop", "A file where a folder is needed.");
  const before = project.files();
  assert.match(assertExit(await project.artk(["gen"]), 2).output, /cannot write .*shop/);
  assert.deepEqual(project.files(), before);
  assert.deepEqual(statuses(await project.remove("tests/modules/features/shop").json(["gen"])), [
    "generated",
    "generated",
  ]);
});

test("--watch follows the Journeys until it is interrupted", async (t) => {
  const project = create(t);
  const { child, done } = project.start(["gen", "--watch"]);
  t.after(() => child.kill("SIGKILL"));
  const until = async (text) => {
    for (let tries = 0; !(project.exists(SPEC) && project.read(SPEC).includes(text)); tries++) {
      assert.ok(tries < 600, `the spec never held ${text}`);
      await pause(50);
    }
  };
  await until("app.save");
  project.write("journeys/a.md", clicking("Send"));
  await until("app.send");
  child.kill("SIGINT");
  assertExit(await done);
});

test("a Playwright config generates once, however many workers load it", async (t) => {
  // The second test gets a worker of its own, which would put the module back if it generated.
  const probe = `import { expect, test } from "@playwright/test";
import fs from "node:fs";
test("one", () => fs.rmSync("${MODULE}"));
test("two", () => expect(fs.existsSync("${MODULE}")).toBe(false));`;
  const project = create(t, {
    "tests/probe.spec.ts": probe,
    "playwright.config.ts": `import { generateBeforeTests } from "@artk/core-autogen/playwright";
generateBeforeTests({ rootDir: __dirname });
export default { testDir: "tests", projects: [{ name: "a", grep: /probe.* one/ }, { name: "b", grep: /probe.* two/ }] };`,
  });
  assert.equal(assertExit(await project.playwright(["probe"])).tests.length, 2);
  assert.ok(project.exists(SPEC));
  project.edit("journeys/a.md", "Go to /", "Frobnicate the widget");
  assert.match(assertExit(await project.playwright(["--list"]), 1).output, /ARTK_E_MAPPING_BLOCKED/);
});
