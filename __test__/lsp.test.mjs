// The language server, through its protocol: findings, quick fixes, hover, definitions and completion.
import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { cliOf, projectOf } from "../editors/vscode/project.js";
import { applied, editor, ERROR, fixed, grounded, INFO, positionOf, textIn, WARNING } from "./support/editor.mjs";
import { assertExit, journey, Project, root } from "./support/index.mjs";

const FIRST = "journeys/JRN-0001.md";
const NEW = "journeys/new.md";
const CONFIG = "journeys/journeys.config.yml";
const SLEEP = "Wait 5 seconds";

const withSteps = (steps, fields) =>
  journey({ id: "JRN-0009", scope: "parts", steps: ["Go to /parts", ...steps, 'See "Parts"'], ...fields });
const marks = (text, found) => found.map(({ severity, range }) => [severity, textIn(text, range)]);

test("findings are those that gen gives for the same text, and no file is written", async (t) => {
  const project = grounded(t);
  const [client, before] = [await editor(t, project.dir), project.files()];
  const texts = [
    withSteps([SLEEP, 'Click "Open', 'Enter "{{nobody}}" in the Name field', "Run the flow cart.empty"]),
    withSteps([], { tier: "smok", colour: "red" }),
    withSteps([], { id: "jrn-0001" }),
    withSteps([], { prerequisites: ["JRN-0404"] }),
    journey({ id: "JRN-0009", steps: ["Go to /parts"] }),
    withSteps([]).replace("actor: user\n---", "actor: [user"),
    withSteps([]).replace(/^id: .*\n/m, ""),
  ];
  const saved = grounded(t);
  for (const text of texts) {
    const { diagnostics } = await saved.write(NEW, text).json(["gen", "--dry-run"]);
    const wanted = diagnostics.filter(({ file }) => file === NEW);
    assert.notDeepEqual(wanted, [], text);
    const found = await client.type(NEW, text).findings(NEW);
    assert.deepEqual(
      found.map(({ range: { start }, severity, code, message }) => [
        start.line,
        start.character,
        severity,
        code,
        message,
      ]),
      wanted.map(({ line, column, severity, code, message, help }) => {
        return [line - 1, column - 1, severity === "error" ? ERROR : WARNING, code, `${message}\n${help}`];
      }),
    );
  }
  assert.deepEqual(await client.type(NEW, withSteps([])).findings(NEW), []);
  assert.deepEqual(project.files(), before);
});

test("what only needs implement is no error, and neither is anything in a draft", async (t) => {
  const client = await editor(t, grounded(t).dir);
  const judge = async (text) => marks(text, await client.type(NEW, text).findings(NEW));
  assert.deepEqual(await judge(withSteps(['Owner: "jonas"', "Log out", SLEEP])), [
    [INFO, 'Owner: "jonas"'],
    [INFO, "Log out"],
    [ERROR, SLEEP],
  ]);
  assert.deepEqual(await judge(withSteps([SLEEP], { status: "proposed" })), [[WARNING, SLEEP]]);
  assert.deepEqual(await judge(withSteps([SLEEP], { status: "deprecated" })), []);
});

test("other Markdown is left alone", async (t) => {
  const project = grounded(t, "app");
  const client = await editor(t, project.dir, { options: { commands: true } });
  const broken = withSteps([SLEEP]);
  const others = {
    "README.md": broken,
    "../outside.md": broken,
    "journeys/.trash/old.md": broken,
    "journeys/README.md": "# Journeys\n\n- Click here\n",
    "untitled:Untitled-1": broken,
    [client.uri(NEW).replace("file:", "git:")]: broken,
  };
  for (const [file, text] of Object.entries(others)) {
    const position = positionOf(text, "- ¦");
    client.type(file, text);
    for (const what of ["hover", "definition", "completion", "codeLens"]) {
      assert.equal(await client.ask(what, file, { position }), null, `${what} in ${file}`);
    }
  }
  await client.type(NEW, broken).findings(NEW);
  await client.type(FIRST, project.read(FIRST)).findings(FIRST);
  assert.deepEqual([...client.published.keys()], [client.uri(NEW), client.uri(FIRST)]);
  const lenses = await client.ask("codeLens", NEW);
  assert.deepEqual(
    lenses.map(({ command }) => command),
    [
      { title: "Implement", command: "artk.implement", arguments: [client.uri(NEW)] },
      { title: "Verify", command: "artk.verify", arguments: [client.uri(NEW)] },
    ],
  );
});

test("a quick fix replaces the sentence and nothing else, however the file is laid out", async (t) => {
  const client = await editor(t, grounded(t).dir);
  const [slip, right] = ['Clik "😀 Save"', 'Click "😀 Save"'];
  const head = withSteps([]).replace(/## Acceptance[^]*/, "## Acceptance Criteria\n- AC-1: It works.\n\n## Steps\n");
  const layouts = [
    withSteps([slip]),
    `\ufeff${withSteps([slip]).replaceAll("\n", "\r\n")}`,
    withSteps([slip]).replaceAll("\n", "\r"),
    `${head}1. Go to /parts (AC-1)\n2. ${slip} (AC-1)\n3. See "Parts" (AC-1)\n`,
    `${head}| Action | Expected |\n|---|---|\n| Go to /😀 | See "😀" |\n| ${slip} | See "😀" |\n| See "😀" | ${slip.replace("Clik", "Sea")} |\n`,
  ];
  for (const text of layouts) {
    const [{ range }] = await client.type(NEW, text).findings(NEW);
    assert.deepEqual(range.start, positionOf(text, slip));
    assert.deepEqual(await fixed(client, NEW, text, range), [text.replace(slip, right)], text);
  }
  const wrapped = withSteps(['Clik\n  "😀 Save"']);
  const [{ range }] = await client.type(NEW, wrapped).findings(NEW);
  assert.deepEqual(await fixed(client, NEW, wrapped, range), [withSteps([right])]);
  const elsewhere = positionOf(wrapped, "Go to");
  assert.deepEqual(await fixed(client, NEW, wrapped, { start: elsewhere, end: elsewhere }), []);
});

test("what the last implement found on the page is shown while the sentence stands, with its fix", async (t) => {
  const project = grounded(t);
  const client = await editor(t, project.dir);
  const [sentence, fix] = ['Click "Remove"', 'Click "Remove" in the "Bolt" row'];
  const text = withSteps(["Reload the page", sentence]);
  await client.type(NEW, text).findings(NEW);
  const stops = [{ sentence, fix, file: NEW, line: 1, route: "/parts", message: '"Remove" matches 2 buttons' }];
  project.write("artk/reports/JRN-0009.walk.json", { version: 1, stops });
  const found = await client.findings(NEW, (all) => all.length > 0);
  assert.deepEqual(marks(text, found), [[WARNING, sentence]]);
  assert.match(found[0].message, /matches 2 buttons/);
  const [mended] = await fixed(client, NEW, text, found[0].range);
  assert.equal(mended, text.replace(sentence, fix));
  assert.deepEqual(await client.type(NEW, mended).findings(NEW), []);
});

test("a hover gives the reading and the locator, and a definition is the method that the spec calls", async (t) => {
  const project = grounded(t);
  assertExit(await project.artk(["gen"]));
  const client = await editor(t, project.dir);
  const text = project.read(FIRST).replace("- Reload the page", `- ${SLEEP}\n- Click "Scrap"\n- Reload the page`);
  client.type(FIRST, text).type(CONFIG, project.read(CONFIG));
  const ask = (what, part, file = FIRST) => {
    return client.ask(what, file, { position: positionOf(file === FIRST ? text : project.read(file), part) });
  };
  const hover = async (...at) => (await ask("hover", ...at))?.contents.value;
  assert.match(
    await hover("New part"),
    /click "New part"[^]*getByRole\("link", \{ name: "New part"[^]*Found on `\/parts`/,
  );
  assert.match(await hover("Scrap"), /click "Scrap"[^]*"Scrap"[^]*until `implement` confirms it/);
  assert.match(await hover("Log in"), /call auth.login\(\)[^]*- Go to \/login/);
  assert.match(await hover("Sign in", CONFIG), /getByRole\("button", \{ name: "Sign in"[^]*Found on `\/login`/);
  assert.deepEqual([await hover(SLEEP), await hover("AC-1"), await hover("tier")], [undefined, undefined, undefined]);

  const places = async (...at) => {
    return ((await ask("definition", ...at)) ?? []).map(({ uri, range }) => {
      const file = fileURLToPath(uri);
      return `${file.split(/[\\/]/).at(-1)} ${textIn(fs.readFileSync(file, "utf8"), range)}`;
    });
  };
  assert.deepEqual(await places("New part"), ["parts.parts.ts clickNewPartLink"]);
  assert.deepEqual(await places("in the Name field"), ["parts.parts.ts fillName"]);
  assert.deepEqual(await places("The Name field is empty"), ["parts.parts.ts expectNameEmpty"]);
  assert.deepEqual(await places("Log in"), ["auth.ts login", "journeys.config.yml Go to /login"]);
  assert.deepEqual(await places("Reload the page"), ["JRN-0001.spec.ts // Reload the page"]);
  assert.deepEqual(await places("Username field", CONFIG), ["auth.ts fillUsername"]);
  assert.deepEqual(await places("Scrap"), []);
});

test("completion offers what fits the place, and leaves a sound line", async (t) => {
  const project = grounded(t);
  project.write("tests/modules/seed.ts", "export const seed = { async parts(page) {} };\n");
  const client = await editor(t, project.dir);
  /** Each label, with the line that choosing it gives. */
  const offers = async (marked, file = NEW) => {
    const [text, position] = [marked.replace("¦", ""), positionOf(marked.replace("¦", ""), marked)];
    const list = await client.type(file, text).ask("completion", file, { position });
    const line = ({ textEdit }) => applied(text, textEdit).split("\n")[position.line];
    return Object.fromEntries((list?.items ?? []).map((item) => [item.label, line(item)]));
  };
  const inStep = (...steps) => offers(withSteps(steps));
  assert.deepEqual(await inStep('Click "new p¦'), { "New part": '- Click "New part"' });
  assert.deepEqual(await inStep('Click "Fra¦gle" in "A"'), { Fragile: '- Click "Fragile" in "A"' });
  assert.deepEqual(await inStep("Tick the Frag¦ checkbox"), { Fragile: '- Tick the "Fragile" checkbox' });
  assert.deepEqual([await inStep('Enter "¦'), await inStep('Click "Add"¦')], [{}, {}]);
  const onLogin = Object.keys(await inStep("Go to /login", 'Click "¦'));
  assert.deepEqual(onLogin.slice(0, 3), ["Password", "Sign in", "Username"]);
  assert.ok(onLogin.includes("Add part"));
  const inForm = project.read(FIRST).replace("- Select", '- Click "¦\n- Select');
  assert.equal(Object.keys(await offers(inForm, FIRST))[0], "Add part");
  assert.deepEqual(await inStep("Go to /parts/¦"), { "/parts/new": "- Go to /parts/new" });
  assert.deepEqual(await inStep('Run the flow "¦"'), {
    "auth.login": '- Run the flow "auth.login"',
    "seed.parts": '- Run the flow "seed.parts"',
  });
  const keep = (name) => `Remember the value of the Code field as {{${name}}}`;
  assert.deepEqual(await inStep(keep("codeOne"), 'See "😀 {{cod¦"', keep("codeTwo")), {
    codeOne: '- See "😀 {{codeOne}}"',
  });
  assert.equal((await inStep('See "{{¦}}"')).runId, '- See "{{runId}}"');
  const withData = withSteps(['See "{{si¦"'], { testData: [{ name: "big", data: { size: "XL" } }] });
  assert.deepEqual(await offers(withData), { size: '- See "{{size}}"' });

  assert.deepEqual(await offers("---\nid: ¦"), { "JRN-0004": "id: JRN-0004" });
  assert.deepEqual(await offers("---\ntie¦"), { tier: "tier: " });
  assert.deepEqual(await offers("---\nstatus: cl¦\n---\n"), { clarified: "status: clarified" });
  assert.deepEqual(await offers("---\nid: A\nscope:¦\n---\n"), { parts: "scope: parts" });
  assert.deepEqual(await offers("---\ndata:\n  cleanup: be¦"), { "best-effort": "  cleanup: best-effort" });
  assert.deepEqual(await offers("---\nprerequisites:\n  - 0002¦"), { "JRN-0002": "  - JRN-0002" });
  assert.deepEqual(await offers(`${withSteps([])}\nSome prose about "¦`), {});
});

test("one open file's text counts for the others, until it is closed", async (t) => {
  const project = grounded(t);
  const client = await editor(t, project.dir);
  const [text, config] = [project.read(FIRST), project.read(CONFIG)];
  await client.type(FIRST, text).findings(FIRST);
  client.type(NEW, withSteps([], { id: "JRN-0001" }));
  assert.match((await client.findings(FIRST, (all) => all.length > 0))[0].message, /new.md also has the ID/);
  await client.close(NEW).findings(FIRST, (all) => all.length === 0);
  assert.deepEqual(client.published.get(client.uri(NEW)).diagnostics, []);

  const slipped = config.replace("Click the", "Clik the");
  const [inConfig] = await client.type(CONFIG, slipped).findings(CONFIG);
  assert.deepEqual(await fixed(client, CONFIG, slipped, inConfig.range), [config]);
  const [atCall] = await client.findings(FIRST, (all) => all.length > 0);
  assert.equal(textIn(text, atCall.range), "Log in");
  assert.equal(atCall.relatedInformation[0].location.uri, client.uri(CONFIG));

  await client.type(CONFIG, config).findings(FIRST, (all) => all.length === 0);
  const [broken] = await client.type(CONFIG, `${config}  cart: [`).findings(CONFIG);
  assert.equal(broken.code, "ARTK_E_CONFIG_INVALID");
  assert.deepEqual(await client.type(FIRST, text).findings(FIRST), [], "the last sound flows stay in use");
});

test("changes on disk are taken in, and a broken config or catalog is told", async (t) => {
  const project = grounded(t);
  const [settings, catalog] = ["artk/autogen.config.yml", "artk/selectors.catalog.json"];
  const sound = project.files();
  project.write(settings, "paths: [");
  const client = await editor(t, project.dir);
  const text = withSteps(["Log out"]);
  const becomes = (...patterns) => {
    const fits = (all) => all.length === patterns.length && all.every(({ message }, at) => patterns[at].test(message));
    return client.findings(NEW, fits);
  };
  client.type(NEW, text);
  await becomes(/^artk\/autogen.config.yml:1: /);
  project.write(settings, sound[settings]);
  await becomes(/no flow auth.logout/);
  project.write(catalog, "{\n<<<<<<< HEAD\n");
  await becomes(/no flow auth.logout/, /^artk\/selectors.catalog.json:2: /);
  project.write({ [catalog]: sound[catalog], [CONFIG]: `${sound[CONFIG]}  auth.logout:\n    - Go to /logout\n` });
  await becomes();
  project.write("journeys/twin.md", text);
  await becomes(/twin.md also has the ID/);
  fs.renameSync(project.path("journeys"), project.path("moved"));
  await becomes(/twin.md also has the ID/, /journeys\/ is missing/);
});

test("each file belongs to the nearest project, whatever its path and URI look like", async (t) => {
  const top = Project.empty(t);
  const config = (tier) => ({ "artk/autogen.config.yml": "version: 1\n", [CONFIG]: `tiers: [${tier}]\n` });
  const [outer, inner] = ["my app #1 (é)%20", "my app #1 (é)%20/packages/c:"].map((name) => {
    return new Project(top.path(process.platform === "win32" ? name.replace(":", "") : name));
  });
  outer.write(config("smoke"));
  inner.write(config("nightly"));
  top
    .write("other/artk-e2e/artk/autogen.config.yml", "paths: { journeysDir: ../stories }\n")
    .write("other/stories/a", "");
  const text = withSteps([], { tier: "nightly" });

  const client = await editor(t, top.dir);
  // As VS Code writes them, with `%3A` for a drive's colon.
  const encoded = (file) => client.uri(file).replace(/(?<!^file)[:()]/g, (c) => `%${c.charCodeAt(0).toString(16)}`);
  const files = [outer.path(NEW), inner.path(NEW), top.path("other/stories/a.md")];
  const counts = [];
  for (const uri of files.map(encoded)) counts.push((await client.type(uri, text).findings(uri)).length);
  assert.deepEqual(counts, [1, 0, 1]);
  assert.deepEqual(files.map(projectOf), [
    { root: outer.dir, folder: outer.dir },
    { root: inner.dir, folder: inner.dir },
    { root: top.path("other/artk-e2e"), folder: top.path("other") },
  ]);
  assert.equal(cliOf(inner.dir), undefined);
  outer.link("@artk/core-autogen", root);
  assert.equal(cliOf(inner.dir), outer.path("node_modules/@artk/core-autogen/bin/artk-autogen.js"));

  fs.symlinkSync(outer.dir, top.path("link"), "junction");
  const named = await editor(t, top.dir, { args: ["--root", "link"] });
  await named.type(files[1], text).type(files[0], text).findings(files[0]);
  await named.type(files[0], text).findings(files[0]);
  assert.deepEqual([...named.published.keys()], [named.uri(files[0])]);
});
