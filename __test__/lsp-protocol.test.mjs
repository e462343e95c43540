// The language server starts and ends as the protocol says, and nothing that it is sent stops it.
import assert from "node:assert/strict";
import { test } from "node:test";
import { Client } from "../scripts/lib/lsp-client.mjs";
import { applied, editor, fixed, grounded, textIn } from "./support/editor.mjs";
import { journey, Project } from "./support/index.mjs";

const FILE = "journeys/JRN-0001.md";

test("it serves between initialize and shutdown, and ends with its input", async (t) => {
  const { dir } = Project.empty(t);
  const client = new Client(dir);
  const refusal = async (method) => (await client.request(method, {})).error?.code;
  assert.equal(await refusal("textDocument/hover"), -32002);
  const { capabilities } = await client.initialize();
  assert.equal(capabilities.codeLensProvider, undefined, "this editor has not said that it has the commands");
  assert.equal(await refusal("initialize"), -32600);
  assert.equal((await client.request("shutdown")).result, null);
  assert.equal(await refusal("textDocument/hover"), -32600);
  client.notify("exit");
  assert.equal(await client.status, 0);

  const endings = [
    (early) => early.notify("exit"),
    ({ child }) => child.stdin.end(),
    ({ child }) => child.stdin.end("Content-Length: 99\r\n\r\n{"),
  ];
  for (const end of endings) {
    const early = new Client(dir, []);
    await early.initialize();
    end(early);
    assert.equal(await early.status, 1, String(end));
  }
  const signalled = new Client(dir);
  await signalled.initialize();
  signalled.child.kill();
  assert.notEqual(await signalled.status, 0);
  const lost = new Client(dir, ["--root", "."]);
  assert.equal(await lost.status, 2);
  assert.match(lost.log, /there is no artk\/autogen.config.yml/);
});

test("a broken message is passed over or refused, and the next one is answered", async (t) => {
  const client = await editor(t, grounded(t).dir);
  const text = journey({ steps: ['Click "\ud83d', 'See "A"'] });
  const junk = [
    "hello\n",
    Buffer.from([0xff, 0xfe, 0, 10]),
    "Content-Length: many\r\n\r\n{}",
    "Content-Length: 99999999999999\r\n\r\n{}",
    'Content-Length: 3\r\n\r\n{"jsonrpc":"2.0"}',
    "Content-Type: text\r\n\r\n",
    ...["", "{", "[]", "null", '{"id":99,"result":1}', "[".repeat(9999)].map((body) => {
      return `Content-Length: ${body.length}\r\n\r\n${body}`;
    }),
  ];
  for (const bytes of junk) {
    client.child.stdin.write(bytes);
    const [{ range }] = await client.type(FILE, text).findings(FILE);
    assert.equal(textIn(text, range), 'Click "\ud83d');
  }
  for (const method of ["didOpen", "didChange", "didClose", "didSave"])
    client.notify(`textDocument/${method}`, { a: 1 });
  const refusal = async (...request) => (await client.request(...request)).error?.code;
  assert.equal(await refusal(7), -32600);
  assert.equal(await refusal("textDocument/rename", {}), -32601);
  assert.equal(await refusal("textDocument/hover", { textDocument: { uri: "no uri" } }), -32602);
  assert.equal(await client.ask("hover", FILE, { position: { line: 2 ** 31, character: 2 ** 31 } }), null);
});

test("random edits give answers that fit the text, and leave no trace", async (t) => {
  const project = grounded(t);
  const client = await editor(t, project.dir);
  let state = Number(process.env.ARTK_SEED ?? 1);
  const below = (count) => Math.floor(((state = (Math.imul(state, 1664525) + 1013904223) >>> 0) / 2 ** 32) * count);
  const pieces = ['"', "{{", "}}", "\n", "\r\n", "\r", "- ", "---\n", "### ", "|", "`", "```", "<!--", ": ", "[", "/"];
  pieces.push(
    "😀",
    "é",
    "\ud83d",
    "\ufeff",
    "\0",
    "\t",
    " and ",
    " in the ",
    "Run ",
    "(AC-1)",
    "\n- Clik ",
    "<<<<<<< ",
  );
  const files = [FILE, "journeys/JRN-0002.md", "journeys/journeys.config.yml", "artk/autogen.config.yml"];
  const texts = Object.fromEntries(files.map((file) => [file, project.read(file)]));
  const seen = { findings: 0, hover: 0, definition: 0, completion: 0, fixes: 0 };

  for (let round = 0; round < Number(process.env.ARTK_ROUNDS ?? 100); round++) {
    const file = files[[0, 0, 0, 1, 1, 2, 2, 3][below(8)]];
    // A slip gives the quick fixes something to do.
    const old = below(3) === 0 ? texts[file] : project.read(file).replace("Click", ["Click", "Clik"][below(2)]);
    const [at, from] = [below(old.length + 1), below(old.length + 1)];
    const added = [pieces[below(pieces.length)], "", old.slice(from, from + below(40))][below(3)];
    const text = (texts[file] = old.slice(0, at) + added + old.slice(below(20) === 0 ? Infinity : at + below(3)));
    const lines = text.slice(0, at + added.length).split(/\r\n|\r|\n/);
    const typedAt = { line: lines.length - 1, character: lines.at(-1).length };
    try {
      client.type(file, text);
      for (const position of [typedAt, { line: below(40), character: below(30) }]) {
        const [hover, definition, completion] = await Promise.all(
          ["hover", "definition", "completion"].map((what) => client.ask(what, file, { position })),
        );
        if (hover) assert.notEqual(textIn(text, hover.range), "");
        for (const { textEdit } of completion?.items ?? []) applied(text, textEdit);
        seen.hover += Boolean(hover);
        seen.definition += definition?.length > 0;
        seen.completion += completion?.items.length > 0;
      }
      // What is no longer a Journey gets no findings, unless it had some.
      if (!client.published.has(client.uri(file))) continue;
      for (const { range, code } of await client.findings(file)) {
        assert.notEqual(code, "ARTK_E_INTERNAL");
        textIn(text, range);
        seen.findings++;
        seen.fixes += (await fixed(client, file, text, range)).length;
      }
    } catch (cause) {
      throw new Error(`round ${round}, ${file}: ${JSON.stringify(text)}`, { cause });
    }
  }
  for (const [what, count] of Object.entries(seen)) assert.ok(count > 0, `no ${what} was tried`);
  // The configs first, since the Journeys are judged by them.
  for (const file of files.toReversed()) client.type(file, project.read(file));
  for (const file of files) assert.deepEqual(await client.findings(file), [], file);
});
