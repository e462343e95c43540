// The package as users get it. These need the npm registry and take minutes, so `.ci/run` runs them, not `npm test`.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { after, before, test } from "node:test";
import { start } from "../../examples/app/server.mjs";
import { readJson } from "../../scripts/lib/shell.mjs";
import { assertExit, Project, root } from "../support/index.mjs";

const OLDEST = readJson("package.json").peerDependencies["@playwright/test"].replace(">=", "");
const NEWEST = readJson("node_modules/@playwright/test/package.json").version;
const ONE_JOURNEY = ["--journey", "JRN-1001"];

const hasRust = (folder) => ["cargo", "rustc"].some((name) => fs.existsSync(path.join(folder, name)));
const folders = process.env.PATH.split(path.delimiter).filter((folder) => !hasRust(folder));
const NO_RUST = { PATH: [path.dirname(process.execPath), ...folders].join(path.delimiter) };

let app, packs, tarball;

before(async () => {
  app = await start();
  packs = Project.empty();
  tarball = await pack(root);
});

after(async () => {
  await app.close();
  packs.dispose();
});

/** Packs a folder, with the addon that is already built. */
async function pack(folder) {
  const { stdout } = assertExit(await packs.run("npm", ["pack", "--json", folder], { ARTK_BUILD: "skip" }));
  const [{ filename, files }] = JSON.parse(stdout);
  const file = packs.path(`${path.basename(folder)}-${filename}`);
  fs.renameSync(packs.path(filename), file);
  return { file, names: files.map((entry) => entry.path) };
}

async function install(t, packages, env) {
  const project = Project.empty(t).write("package.json", { name: "app", private: true });
  // As the docs say for npm 12, which otherwise refuses a git URL.
  project.write(".npmrc", "allow-git=root\n");
  const args = ["install", "--save-dev", "--no-audit", "--no-fund", "--prefer-offline", ...packages];
  assertExit(await project.run("npm", args, env));
  return project;
}

/** `init` and `implement`, as the README gives them. Returns the IDs of the Journeys that were implemented. */
async function implementExamples(project, selection) {
  const npx = (...args) => project.run("npx", ["--no", "--", "artk-autogen", ...args], { ...NO_RUST, ...app.env });
  assertExit(await npx("init"));
  fs.cpSync(path.join(root, "examples/journeys"), project.path("journeys"), { recursive: true });
  const { stdout } = assertExit(await npx("implement", "--mode", "quick", "--json", ...selection));
  return JSON.parse(stdout).journeys.flatMap(({ id, status }) => (status === "implemented" ? id : []));
}

test("the tarball holds only what it needs", () => {
  assert.deepEqual(tarball.names.toSorted(), [
    "LICENSE",
    "README.md",
    "artk-autogen.node",
    "bin/artk-autogen.js",
    "bin/gen.js",
    "bin/validate.js",
    "bin/verify.js",
    "docs/schemas/autogen.config.schema.json",
    "docs/schemas/journey.schema.json",
    "docs/schemas/journeys.config.schema.json",
    "index.d.ts",
    "index.js",
    "package.json",
    "src/node/js/addon.js",
    "src/node/js/playwright.d.ts",
    "src/node/js/playwright.js",
  ]);
});

test("publint and attw find nothing", async () => {
  const tool = (name) => path.join(root, "node_modules/.bin", name);
  assertExit(await packs.run(tool("publint"), ["run", tarball.file, "--strict"]));
  assertExit(await packs.run(tool("attw"), [tarball.file]));
});

test(`the tarball works with no Rust, on Playwright ${OLDEST}, as ES modules and as CommonJS`, async (t) => {
  const project = await install(t, [tarball.file, `@playwright/test@${OLDEST}`], NO_RUST);
  project.edit("package.json", '"private"', '"type": "module", $&');
  assert.deepEqual(await implementExamples(project, ONE_JOURNEY), ["JRN-1001"]);
  project.edit("package.json", /"type": "module",/, "");
  assert.deepEqual(await implementExamples(project, []), ["JRN-1001", "JRN-1002", "JRN-1003", "JRN-1004", "JRN-1005"]);
  assertExit(await project.run("npm", ["run", "artk:validate"], NO_RUST));
});

test("the packages of a release work together, and are typed", async (t) => {
  const stage = Project.empty(t);
  const platforms = fs.readdirSync(path.join(root, "npm"));
  const host = platforms.find((name) => name.startsWith(`${process.platform}-${process.arch}`));
  for (const name of platforms) {
    const addon = name === host ? fs.readFileSync(path.join(root, "artk-autogen.node")) : "";
    stage.write(`addons/${name}/artk-autogen.node`, addon);
  }
  const workflow = { GITHUB_SERVER_URL: "https://git.test", GITHUB_REPOSITORY: "team/autogen" };
  assertExit(await stage.node([path.join(root, "scripts/release.mjs"), "addons", "out"], workflow));
  for (const folder of ["main", ...platforms.map((name) => `platforms/${name}`)]) {
    const { repository, publishConfig } = stage.readJson(`out/${folder}/package.json`);
    assert.deepEqual([repository.url, publishConfig.access], ["git+https://git.test/team/autogen.git", "public"]);
  }
  assert.equal(Object.keys(stage.readJson("out/main/package.json").optionalDependencies).length, platforms.length);

  const [main, platform] = [await pack(stage.path("out/main")), await pack(stage.path("out/platforms", host))];
  assert.ok(!main.names.includes("artk-autogen.node"));
  // Offline, because the other platforms' packages of this version are in no registry.
  const project = await install(t, ["--offline", "--legacy-peer-deps", main.file, platform.file], NO_RUST);
  const program = `
    import { generateJourneyTests, mapStep } from "@artk/core-autogen";
    console.log(mapStep("Reload the page")[0].type, typeof generateJourneyTests);`;
  project.write({ "use.mjs": program, "use.mts": program, "use.cts": program });
  assert.equal(assertExit(await project.node(["use.mjs"], NO_RUST)).stdout, "reload function\n");
  assertExit(await project.tsc());
});

test("a git URL builds the addon while it installs", async (t) => {
  const repository = Project.empty(t);
  const git = (cwd, ...args) => execFileSync("git", args, { cwd, encoding: "utf8" });
  const names = git(root, "ls-files", "-z", "--cached", "--others", "--exclude-standard").split("\0");
  for (const name of names.filter((name) => name && fs.existsSync(path.join(root, name)))) {
    fs.cpSync(path.join(root, name), repository.path(name));
  }
  // To save minutes, the crate is not optimized, and its dependencies come from a copy of our own build.
  repository.write(".cargo/config.toml", "[profile.release.package.artk-autogen]\nopt-level = 0\n");
  const target = Project.empty(t);
  const built = path.resolve(root, process.env.CARGO_TARGET_DIR ?? "target", process.env.ARTK_BUILD ?? "release");
  execFileSync("cp", ["-a", built, target.dir]);
  git(repository.dir, "init", "--quiet");
  git(repository.dir, "add", "--all");
  git(repository.dir, "-c", "user.name=Test", "-c", "user.email=test@example.com", "commit", "--quiet", "-m", "Test");

  const env = { CARGO_TARGET_DIR: target.dir, ARTK_BUILD: process.env.ARTK_BUILD };
  const project = await install(t, [`git+file://${repository.dir}`, `@playwright/test@${NEWEST}`], env);
  assert.deepEqual(await implementExamples(project, ONE_JOURNEY), ["JRN-1001"]);
});
