// What the commands make of folders that cannot be read, of links, and of files in other encodings.
import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { upgradeAutogenInstance } from "../index.js";
import { assertExit, journey, Project } from "./support/index.mjs";

const CONFIG = "artk/autogen.config.yml";
const CATALOG = "artk/selectors.catalog.json";
const SPEC = "tests/journeys/JRN-0001.spec.ts";

const clicking = (name, id = "JRN-0001") => journey({ id, steps: ["Go to /", `Click "${name}"`, 'See "Done"'] });
const create = (t, files) =>
  Project.create(t, { [CONFIG]: "version: 1\n", "journeys/a.md": clicking("Save"), ...files });
const link = (project, name, target) => fs.symlinkSync(project.path(target), project.path(name), "junction");
const bytesOf = (project, name) => fs.readFileSync(project.path(name));
const latin1 = (text) => Buffer.from(text, "latin1");
const utf16 = (text) => Buffer.from(`\ufeff${text}`, "utf16le");

/** Two generated Journeys, each with a binding and fingerprints. */
async function grounded(t) {
  const fingerprints = { version: 1, elements: {}, pages: {} };
  const project = create(t, {
    "journeys/more/b.md": clicking("Add", "JRN-0002"),
    [CATALOG]: { version: 1, bindings: { "JRN-0001": { a: "wholePage" }, "JRN-0002": { b: "wholePage" } } },
    "artk/fingerprints/JRN-0001.json": fingerprints,
    "artk/fingerprints/JRN-0002.json": fingerprints,
  });
  assertExit(await project.artk(["gen"]));
  return project;
}

test("a folder of Journeys that cannot be read is an error, and nothing is pruned", async (t) => {
  const whole = await grounded(t);
  const faults = [
    [/journeys\/ is missing/, (project) => project.remove("journeys")],
    [/cannot read .*journeys/, (project) => project.remove("journeys").write("journeys", "a file")],
    [/journeys is a link to .*gone/, (project) => link(project.remove("journeys"), "journeys", "gone")],
    [/more is a link to .*gone/, (project) => link(project.remove("journeys/more"), "journeys/more", "gone")],
  ];
  const commands = [["gen", "--check"], ["gen", "--prune"], ["validate"], ["verify"], ["implement"], ["impact", SPEC]];
  for (const [message, damage] of faults) {
    const project = whole.copy(t);
    damage(project);
    const before = project.files("tests");
    for (const result of await Promise.all(commands.map((command) => project.artk(command)))) {
      assert.match(assertExit(result, 2).output, message);
    }
    assert.deepEqual(project.files("tests"), before);
  }
});

test("no command takes a broken link for an empty folder or a missing file", async (t) => {
  const whole = (await grounded(t)).write({ "src/a.html": "", "features/a.feature": "Feature: A\n" });
  const cases = [
    ["tests/modules/mine", ["gen", "--prune"]],
    ["tests/journeys/mine", ["validate"]],
    ["tests/mine", ["validate", "tests"]],
    ["tests/mine", ["impact", SPEC]],
    ["src/mine", ["catalog", "generate"]],
    ["features/mine", ["gherkin", "validate", "features"]],
    ["features/mine", ["gherkin", "tree", "features"]],
    ["journeys/journeys.config.yml", ["gen"]],
  ];
  for (const [name, command] of cases) {
    const project = whole.copy(t);
    link(project, name, "gone");
    assert.match(assertExit(await project.artk(command), 2).output, /is a link to .*gone/);
  }
  link(whole, "dist", "gone");
  assertExit(await whole.artk(["catalog", "generate"]));
});

test("linked folders are followed, each once", async (t) => {
  const project = create(t, {
    "shared/deep/b.md": clicking("Add", "JRN-0002"),
    "shared/c.md": clicking("Add", "JRN-0003"),
    "journeys/v2/d.md": clicking("Add", "JRN-0004"),
    "notes/e.md": clicking("Add", "JRN-0005"),
  });
  link(project, "journeys/first", "shared/deep");
  link(project, "journeys/second", "shared");
  link(project, "journeys/current", "journeys/v2");
  link(project, "journeys/v2/top", "");
  link(project, "shared/back", "journeys");
  const { journeys } = assertExit(await project.json(["gen"]));
  assert.deepEqual(
    journeys.map(({ file }) => file),
    ["journeys/a.md", "journeys/first/b.md", "journeys/second/c.md", "journeys/v2/d.md"],
  );
});

test("a Journey that cannot be read is not a deleted one", async (t) => {
  const whole = (await grounded(t)).remove("journeys/more/b.md");
  const text = clicking("Café", "JRN-0002");
  for (const broken of [utf16(text).subarray(0, -1), text.replace("id: ", "ib: "), text.replace("tier: ", "tier: x")]) {
    for (const chosen of [[], ["--journey", "JRN-0001"]]) {
      const project = whole.copy(t).write("journeys/moved.md", broken);
      const { output } = assertExit(await project.artk(["gen", "--prune", ...chosen]), 1);
      assert.match(output, /nothing is pruned, since journeys\/moved\.md has errors/);
      const kept = (of) => [of.files("tests"), of.read(CATALOG), of.files("artk/selectors.catalog")];
      assert.deepEqual(kept(project), kept(whole));
    }
  }
  assertExit(await whole.write("journeys/more/b.md", "").artk(["gen", "--prune"]));
  assert.ok(whole.exists("artk/selectors.catalog/JRN-0002.json"));
  assert.ok(whole.exists("artk/fingerprints/JRN-0002.json") && whole.exists("tests/journeys/JRN-0002.spec.ts"));
});

test("--prune deletes our fingerprints, and no other file among them", async (t) => {
  const project = await grounded(t);
  const ours = project.read("artk/fingerprints/JRN-0002.json");
  const others = {
    "artk/fingerprints/JRN-0001.json": '{ "mine": true }',
    "artk/fingerprints/JRN-0002.copy.json": ours,
    "artk/fingerprints/notes.json": "{}",
    "artk/fingerprints/old/JRN-0002.json": ours,
  };
  project.write(others).remove("journeys/a.md").remove("journeys/more");
  assertExit(await project.artk(["gen", "--prune"]));
  assert.deepEqual(project.files("artk/fingerprints"), others);
  assert.equal(project.exists(SPEC), false);
});

test("a code page is refused with its line, and upgrade converts the one that is named", async (t) => {
  const turkish = clicking("Giri\xfe").replaceAll("\n", "\r\n");
  const untouched = { "journeys/b.md": utf16(clicking("Café", "JRN-0002")), "journeys/upload.csv": latin1("\xfe") };
  const project = create(t, { "journeys/a.md": latin1(turkish), ...untouched });
  const [error] = assertExit(await project.json(["gen", "--check"]), 1).diagnostics;
  const line = turkish.split("\n").findIndex((line) => line.includes("\xfe")) + 1;
  assert.deepEqual([error.file, error.line], ["journeys/a.md", line]);
  assert.match(`${error.message} ${error.help}`, /not UTF-8.*upgrade --encoding/);

  const others = [CONFIG, "journeys/journeys.config.yml", ".gitignore", "features/a.feature"];
  for (const name of others) project.write(name, latin1("# \xfe\n"));
  project.write(".env", latin1("ARTK_ACTOR_USER_PASSWORD=hunter\xfe\n"));
  assert.match(assertExit(await project.artk(["upgrade", "--encoding", "turkish"]), 2).output, /no encoding `turkish`/);
  const shown = assertExit(await project.artk(["upgrade", "--encoding", "windows-1254", "--dry-run"]));
  assert.match(shown.output, /^\+.*Giriş/m);
  assert.doesNotMatch(shown.output, /hunter/);
  assert.deepEqual(bytesOf(project, "journeys/a.md"), latin1(turkish));

  const { backupDir } = await upgradeAutogenInstance({ rootDir: project.dir, encoding: "windows-1254" });
  assert.equal(project.read("journeys/a.md"), turkish.replace("\xfe", "ş"));
  for (const name of [...others, ".env"]) assert.match(project.read(name), /ş/);
  assert.match(project.read(".gitignore"), /^\.env$/m);
  for (const [name, bytes] of Object.entries(untouched)) assert.deepEqual(bytesOf(project, name), bytes);
  assert.deepEqual(bytesOf(project, `${backupDir}/${CONFIG}.bak`), latin1("# \xfe\n"));
  assert.doesNotMatch(Object.values(project.files(backupDir)).join(), /hunter/);
  assertExit(await project.artk(["gen"]));
  assert.match(project.read("tests/modules/features/app/app.app.ts"), /Giriş/);
});

test("upgrade leaves a file that is only partly in the named encoding", async (t) => {
  const mixed = Buffer.concat([Buffer.from(clicking("Café")), latin1("caf\xe9\n")]);
  const project = create(t, { "journeys/a.md": mixed });
  const { output } = assertExit(await project.artk(["upgrade", "--encoding", "windows-1252"]), 2);
  assert.match(output, /a\.md: line \d+ is UTF-8, and other lines are not/);
  assert.deepEqual(bytesOf(project, "journeys/a.md"), mixed);
});

test("a catalog keeps its encoding and line ends", async (t) => {
  const project = (await grounded(t)).remove("journeys/more");
  project.write(CATALOG, utf16(project.read(CATALOG).replaceAll("\n", "\r\n")));
  assertExit(await project.artk(["gen", "--prune"]));
  const text = bytesOf(project, CATALOG).toString("utf16le");
  assert.match(text, /^\ufeff\{\r\n[^]*\}\r\n$/);
  assert.doesNotMatch(text, /JRN-0002/);
});

test("a misspelt key in the catalog is an error with its place", async (t) => {
  const misspelt = [
    { elements: { "app.app": { saveButton: { locator: [{ role: "button", nmae: "Save" }] } } } },
    { entries: { forms: { saveButton: { strategy: "role", role: "button", nmae: "Save" } } } },
  ];
  for (const catalog of misspelt) {
    const project = create(t, { [CATALOG]: { version: 1, ...catalog } });
    const [error] = assertExit(await project.json(["gen"]), 2).diagnostics;
    assert.equal(error.file, CATALOG);
    assert.match(project.read(CATALOG).split("\n")[error.line - 1], /nmae/);
    assert.match(`${error.message}; ${error.help}`, /unknown key `nmae`.*`level`; did you mean `name`/);
  }
});

test("only our variables leave .env, and its other secrets are still masked", async (t) => {
  const project = Project.create(t, {
    ".env": utf16("DATABASE_URL=production\r\nARTK_FLAGS=ours\r\nAPI_TOKEN=s3cr3t-t0ken\r\n"),
    "journeys/a.md": clicking("Save"),
  });
  assertExit(await project.artk(["init"]));
  assertExit(await project.artk(["gen"]));
  project.write(
    "playwright.config.ts",
    `import { setting } from "./tests/modules/foundation/data.js";
     process.env.DATABASE_URL ??= "test";
     throw new Error(["saw", process.env.DATABASE_URL, process.env.ARTK_FLAGS, setting("API_TOKEN")].join(" "));`,
  );
  assert.match(assertExit(await project.artk(["verify"]), 2).output, /saw test ours \[secret\]/);

  project.write(".env", latin1("ARTK_FLAGS=ours\nARTK_BASE_URL=http://caf\xe9.test\n"));
  assert.match(assertExit(await project.artk(["verify"]), 2).output, /\.env: line 2 is not UTF-8/);
});
