// The examples of the README and the manual, tried on the product.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { start } from "../examples/app/server.mjs";
import { mapStep } from "../index.js";
import { assertExit, journey, Project, root } from "./support/index.mjs";

const manual = fs.readdirSync(path.join(root, "docs")).filter((name) => name.endsWith(".md"));
const FENCE = /^(?<fence>`{3,})(?<language>\w*)\n(?<code>[^]*?)^\k<fence>$/gm;

const pages = ["README.md", "examples/README.md", "bench/README.md", ...manual.map((name) => `docs/${name}`)].map(
  (name) => {
    const text = fs.readFileSync(path.join(root, name), "utf8");
    const blocks = [...text.matchAll(FENCE)].map(({ groups, index }) => {
      return { ...groups, page: name, place: `${name}:${text.slice(0, index).split("\n").length}` };
    });
    return { name, blocks, prose: text.replace(FENCE, "") };
  },
);

/** The fenced blocks in any of `languages`. */
function blocksIn(...languages) {
  const found = pages.flatMap(({ blocks }) => blocks).filter(({ language }) => languages.includes(language));
  assert.ok(found.length > 0, `no block is in ${languages}`);
  return found;
}

test("every link leads to a file, and to a heading of it", () => {
  const anchor = (title) =>
    title
      .toLowerCase()
      .replace(/[^\w -]/g, "")
      .replaceAll(" ", "-");
  const anchors = ({ prose }) => [...prose.matchAll(/^#+ (.*)/gm)].map(([, title]) => anchor(title));
  const isSound = (from, link) => {
    const [file, heading] = link.split("#");
    const target = file ? path.posix.join(path.posix.dirname(from), file) : from;
    if (!fs.existsSync(path.join(root, target))) return false;
    return !heading || anchors(pages.find(({ name }) => name === target)).includes(heading);
  };
  const broken = pages.flatMap(({ name, prose }) => {
    const links = [...prose.replace(/`[^`\n]*`/g, "").matchAll(/\]\((?!https:)([^)]+)\)/g)].map(([, link]) => link);
    return links.filter((link) => !isSound(name, link)).map((link) => `${name}: ${link}`);
  });
  assert.deepEqual(broken, []);
});

test("the README lists every page", () => {
  const unlisted = manual.filter((name) => !pages[0].prose.includes(`(docs/${name})`));
  assert.deepEqual(unlisted, []);
});

/** A block may show a whole Journey, or only its body, a table of steps or a list of them. */
function wholeJourney(code) {
  if (code.startsWith("---")) return code;
  if (code.startsWith("- ")) return journey() + code;
  const body = code.startsWith("|") ? `## Acceptance Criteria\n- AC-1: It works.\n\n## Steps\n${code}` : code;
  return journey({ criteria: {} }).replace("## Acceptance Criteria", "") + body;
}

test("Journeys compile without a finding", async (t) => {
  const configs = {
    "artk/autogen.config.yml": "version: 1\n",
    // `implement` would find these on the app.
    "journeys/journeys.config.yml": "flows:\n  auth.login: [Go to /login]\n  auth.logout: [Go to /logout]\n",
  };
  for (const { code, place } of blocksIn("markdown")) {
    const files = { ...configs, "journeys/a.md": wholeJourney(code) };
    const { diagnostics, specs } = await Project.create(t, files).json(["gen", "--dry-run"]);
    assert.deepEqual(diagnostics, [], place);
    assert.equal(specs.length, 1, place);
  }
});

/** The code spans under `header`, in the table of `page` that has such a column. */
function columnOf(page, header) {
  const tables = pages.find(({ name }) => name === page).prose.match(/(?:^\|.*\n)+/gm);
  const rows = tables.find((table) => table.includes(`| ${header} |`)).split("\n");
  const [headers, ...cells] = rows.filter(Boolean).map((row) => row.split("|"));
  const column = headers.indexOf(` ${header} `);
  return cells.flatMap((row) => [...row[column].matchAll(/`([^`]+)`/g)].map(([, code]) => code));
}

test("the sentences in the tables of widgets and checks are read", () => {
  const sentences = [
    ...columnOf("docs/widgets.md", "a sentence that works it"),
    ...columnOf("docs/checks.md", "sentence"),
  ];
  assert.ok(sentences.length > 30);
  // One that ends in a colon needs a block under it.
  const isBlocked = (sentence) => !sentence.endsWith(":") && mapStep(sentence).some(({ type }) => type === "blocked");
  assert.deepEqual(sentences.filter(isBlocked), []);
});

test("configs and catalogs load without a warning", async (t) => {
  const isWorkflow = (code) => /^jobs:/m.test(code);
  const fileFor = ({ language, code }) => {
    if (language === "json") return "artk/selectors.catalog.json";
    const isShared = /^(id|tiers|pages|flows|actors|banners|glossary):/m.test(code);
    return isShared ? "journeys/journeys.config.yml" : "artk/autogen.config.yml";
  };
  for (const block of blocksIn("yaml", "json").filter(({ code }) => !isWorkflow(code))) {
    const project = Project.create(t, { "artk/autogen.config.yml": "version: 1\n", "journeys/.gitkeep": "" });
    project.write(fileFor(block), block.code);
    const { diagnostics } = await project.json(["gen", "--dry-run"]);
    const findings = diagnostics.filter(({ code }) => code !== "ARTK_W_UNUSED");
    assert.deepEqual(findings, [], block.place);
  }
});

/** The arguments of a command line as a shell would pass them, without the shell's own variables. */
function argumentsOf(line) {
  const words = line.replace(/\$\{\{.*?\}\}/g, "1").match(/'[^']*'|"[^"]*"|#.*|\S+/g);
  return words.filter((word) => !/^[#$]/.test(word)).map((word) => word.replace(/^(['"])(.*)\1$/, "$2"));
}

test("command lines name real commands, flags and values", async (t) => {
  const inBlocks = blocksIn("sh", "console", "yaml").flatMap(({ code }) => {
    return [...code.matchAll(/(?:npx artk-autogen|artk-autogen\.js) (.*)/g)];
  });
  const inProse = pages.flatMap(({ prose }) => [...prose.matchAll(/`(?:npx )?artk-autogen ([a-z][^`]*)`/g)]);
  const lines = new Set([...inBlocks, ...inProse].map(([, line]) => JSON.stringify(argumentsOf(line))));
  assert.ok(lines.size > 0);
  const project = Project.empty(t);
  // Arguments are read from the left, so a wrong one is refused before `--help` ends the command.
  const tryLine = (args) => project.artk([...args, "--help"]);
  assertExit(await tryLine(["verify", "--mode", "slow"]), 2);
  assertExit(await tryLine(["verify", "--fix"]), 2);
  for (const line of lines) assertExit(await tryLine(JSON.parse(line)));
});

test("a console example prints what it shows", async (t) => {
  for (const { code, place } of blocksIn("console")) {
    const [, line, output] = code.match(/^\$ npx artk-autogen (.*)\n([^]*)/);
    const result = assertExit(await Project.empty(t).artk(argumentsOf(line)), output.startsWith("error") ? 1 : 0);
    assert.equal(result.output.trimEnd(), output.trimEnd(), place);
  }
});

test("examples of the library pass the type checker", async (t) => {
  const examples = blocksIn("js", "ts").filter(({ code }) => code.includes('from "@artk/core-autogen'));
  assert.ok(examples.length > 0);
  const files = examples.map(({ code, language, place }) => [`${place.replace(/\W/g, "-")}.m${language}`, code]);
  const compilerOptions = {
    ...{ strict: true, noEmit: true, checkJs: true, skipLibCheck: true, module: "nodenext", types: ["node"] },
    useUnknownInCatchVariables: false,
  };
  const project = Project.create(t, { ...Object.fromEntries(files), "tsconfig.json": { compilerOptions } });
  assertExit(await project.node([path.join(root, "node_modules/typescript/bin/tsc")]));
});

test("the README's Journey gives the README's code on the demo app", async (t) => {
  const [source, ...excerpts] = blocksIn("markdown", "ts").filter(({ page }) => page === "README.md");
  const app = await start();
  t.after(app.close);
  const project = Project.create(t, { "journeys/invoices.md": source.code });
  assertExit(await project.artk(["init"]));
  assertExit(await project.artk(["implement", "--mode", "quick"], app.env));

  const unindented = (code) => code.replace(/^ +/gm, "");
  assert.ok(excerpts.length > 0);
  for (const { code } of excerpts) {
    const [, file, excerpt] = code.match(/^\/\/ from (.*)\n([^]*)/);
    assert.ok(unindented(project.read(file)).includes(unindented(excerpt)), `${file} is now:\n${project.read(file)}`);
  }
});
