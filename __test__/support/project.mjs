// A user's repository in a temporary folder.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { NO_BROWSER } from "../../scripts/lib/browser.mjs";
import { root } from "../../scripts/lib/shell.mjs";

const TIME_LIMIT_MS = 10 * 60_000;

// The settings of whoever runs the tests must not reach the commands under test.
const NOT_INHERITED = /^(ARTK_(?!BROWSER$|ADDON$)|AZURE_DEVOPS_|NODE_TEST_CONTEXT$|FORCE_COLOR$|CI$|npm_)/;
const inherited = Object.fromEntries(Object.entries(process.env).filter(([name]) => !NOT_INHERITED.test(name)));

const FOR_NODE = {
  // Reading certificates doubles the time that Node takes to start, and only npm reaches a server that is not ours.
  NODE_EXTRA_CA_CERTS: undefined,
  NODE_OPTIONS: `${inherited.NODE_OPTIONS ?? ""} --require ${JSON.stringify(path.join(root, "__test__/support/quick-playwright.cjs"))}`,
};

/** Fails with the command's output, unless it ended with `code`. Returns `result`. */
export function assertExit(result, code = 0) {
  assert.equal(result.code, code, `exit status ${result.code}, not ${code}:\n${result.output}`);
  return result;
}

export class Project {
  constructor(dir) {
    this.dir = dir;
  }

  /** An empty folder, removed when the test `t` ends. With `t` null, call `dispose`. ARTK_KEEP=1 keeps it. */
  static empty(t) {
    const project = new Project(fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "artk-test-"))));
    t?.after(() => project.dispose());
    return project;
  }

  /** A project with `files`, and with this package and Playwright linked into its node_modules. */
  static create(t, files = {}) {
    const project = Project.empty(t).link("@artk/core-autogen", root).link("@playwright/test").link("@types/node");
    return project.write({ "package.json": { name: "app", private: true }, ...files });
  }

  /** A second project with the same files, to reuse slow set-up. */
  copy(t) {
    const copy = Project.empty(t);
    fs.cpSync(this.dir, copy.dir, { recursive: true, verbatimSymlinks: true });
    return copy;
  }

  dispose() {
    if (process.env.ARTK_KEEP) console.log(`kept ${this.dir}`);
    else fs.rmSync(this.dir, { recursive: true, force: true, maxRetries: 3 });
  }

  /** Makes a package importable: by default, the one of that name in our own node_modules. */
  link(name, target = path.join(root, "node_modules", name)) {
    const place = this.path("node_modules", name);
    fs.mkdirSync(path.dirname(place), { recursive: true });
    fs.symlinkSync(target, place, "junction");
    return this;
  }

  path(...names) {
    return path.join(this.dir, ...names);
  }

  /** `write(name, content)` or `write({ name: content })`. Content that is no text or buffer is written as JSON. */
  write(files, single) {
    for (const [name, content] of typeof files === "string" ? [[files, single]] : Object.entries(files)) {
      const isRaw = typeof content === "string" || content instanceof Uint8Array;
      fs.mkdirSync(path.dirname(this.path(name)), { recursive: true });
      fs.writeFileSync(this.path(name), isRaw ? content : `${JSON.stringify(content, null, 2)}\n`);
    }
    return this;
  }

  /** Replaces `from`, a text or a pattern that the file must hold. */
  edit(name, from, to) {
    const text = this.read(name);
    assert.notEqual(text.replace(from, to), text, `${name} does not hold ${from}`);
    return this.write(name, text.replace(from, to));
  }

  read(name) {
    return fs.readFileSync(this.path(name), "utf8");
  }

  readJson(name) {
    return JSON.parse(this.read(name));
  }

  exists(name) {
    return fs.existsSync(this.path(name));
  }

  remove(name) {
    fs.rmSync(this.path(name), { recursive: true });
    return this;
  }

  /** The text of every file under `folder`, by its path from the root. node_modules and .git are left out. */
  files(folder = "") {
    const entries = fs.readdirSync(this.path(folder), { withFileTypes: true }).flatMap((entry) => {
      const name = path.posix.join(folder, entry.name);
      if (entry.isFile()) return [[name, this.read(name)]];
      return entry.isDirectory() && !/^(node_modules|\.git)$/.test(entry.name) ? Object.entries(this.files(name)) : [];
    });
    return Object.fromEntries(entries);
  }

  /** Starts a program. `done` gives `{ code, signal, stdout, stderr, output }`; `output` has both streams. */
  spawn(program, args, env = {}) {
    const child = spawn(program, args, {
      cwd: this.dir,
      env: { ...inherited, ...(program === process.execPath && FOR_NODE), ...env },
      stdio: ["ignore", "pipe", "pipe"],
      timeout: TIME_LIMIT_MS,
    });
    const texts = { stdout: "", stderr: "", output: "" };
    for (const stream of ["stdout", "stderr"]) {
      child[stream].setEncoding("utf8").on("data", (text) => {
        texts[stream] += text;
        texts.output += text;
      });
    }
    const done = once(child, "close").then(([code, signal]) => {
      if (texts.output.includes(NO_BROWSER)) throw new Error(`this test needs a browser, and has ${NO_BROWSER}`);
      return { code, signal, ...texts };
    });
    return { child, done };
  }

  /** Runs a program to its end. */
  run(program, args, env) {
    return this.spawn(program, args, env).done;
  }

  node(args, env) {
    return this.run(process.execPath, args, env);
  }

  /** Starts `artk-autogen`, for a test that signals it or watches it. */
  start(args, env) {
    return this.spawn(process.execPath, [path.join(root, "bin/artk-autogen.js"), ...args], env);
  }

  /** Runs `artk-autogen`. */
  artk(args, env) {
    return this.start(args, env).done;
  }

  /** Runs `artk-autogen … --json`. The document's fields stand beside `code` and `output`, and whole as `json`. */
  async json(args, env) {
    const result = await this.artk([...args, "--json"], env);
    assert.match(result.stdout, /^\{/, `no JSON document:\n${result.output}`);
    const json = JSON.parse(result.stdout);
    return { ...json, ...result, json };
  }

  /** Runs plain `playwright test`. `tests` has `{ title, tags, status }` for each run of a test. */
  async playwright(args = [], env = {}) {
    const file = "node_modules/playwright-report.json";
    fs.rmSync(this.path(file), { force: true });
    const command = ["node_modules/@playwright/test/cli.js", "test", "--reporter=list,json", "--workers=1", ...args];
    const result = await this.node(command, { ...env, PLAYWRIGHT_JSON_OUTPUT_FILE: this.path(file) });
    const report = this.exists(file) ? this.readJson(file) : {};
    const tests = specsOf(report).flatMap(({ title, tags, tests }) =>
      tests.flatMap(({ results }) => results).map(({ status }) => ({ title, tags, status })),
    );
    return { ...result, report, tests };
  }

  /** Runs `tsc --strict` on `files`: by default, every TypeScript file. */
  tsc(files = this.#typeScriptFiles()) {
    const flags = ["--noEmit", "--strict", "--skipLibCheck", "--target", "es2022", "--module", "nodenext"];
    return this.#tool("typescript/bin/tsc", [...flags, ...files]);
  }

  /** Runs Prettier, with its defaults unless the project has settings: by default, `--check` on every TypeScript file. */
  prettier(args = ["--check", ...this.#typeScriptFiles()]) {
    return this.#tool("prettier/bin/prettier.cjs", args);
  }

  /** Runs ESLint. Link the plugins that the project's config imports. */
  eslint(args) {
    return this.#tool("eslint/bin/eslint.js", args);
  }

  #tool(script, args) {
    return this.node([path.join(root, "node_modules", script), ...args]);
  }

  #typeScriptFiles() {
    return Object.keys(this.files()).filter((name) => /\.[cm]?ts$/.test(name));
  }
}

const specsOf = ({ specs = [], suites = [] }) => [...specs, ...suites.flatMap(specsOf)];
