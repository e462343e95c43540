// A project that has been grounded, and a language server on it.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { Client } from "../../scripts/lib/lsp-client.mjs";
import { Project, root } from "./index.mjs";

export const [ERROR, WARNING, INFO] = [1, 2, 3];

/** A copy of the first release's project, which has bindings, flows and edited code, in `folder` of a new one. */
export function grounded(t, folder = "") {
  const project = new Project(Project.empty(t).path(folder));
  fs.cpSync(path.join(root, "__test__/fixtures/version-1"), project.dir, { recursive: true });
  return project;
}

/** Starts a server in `cwd`. It must end cleanly when the test does, and must not have panicked. */
export async function editor(t, cwd, { args, options } = {}) {
  const client = new Client(cwd, args);
  t.after(async () => {
    assert.equal(await client.end(), 0);
    assert.doesNotMatch(client.log, /panicked/);
  });
  await client.initialize(options);
  return client;
}

/** Where `part` starts, counted as an editor does. With `¦` in it, where that stands. */
export function positionOf(text, part) {
  const start = text.indexOf(part.replace("¦", ""));
  assert.notEqual(start, -1, `the text does not hold ${part}`);
  const lines = text.slice(0, start + Math.max(part.indexOf("¦"), 0)).split(/\r\n|\r|\n/);
  return { line: lines.length - 1, character: lines.at(-1).length };
}

/** It fails for a position that the text does not have. */
function offsetOf(text, { line, character }) {
  const lines = text.split(/(?<=\n|\r(?!\n))/).concat(/[\r\n]$/.test(text) ? [""] : []);
  assert.ok(character <= lines[line]?.replace(/[\r\n]+$/, "").length, `there is no ${line}:${character}`);
  return lines.slice(0, line).join("").length + character;
}

export const textIn = (text, { start, end }) => text.slice(offsetOf(text, start), offsetOf(text, end));

export const applied = (text, { range, newText }) =>
  text.slice(0, offsetOf(text, range.start)) + newText + text.slice(offsetOf(text, range.end));

/** The text after each quick fix that is offered for `range`. */
export async function fixed(client, file, text, range) {
  const actions = await client.ask("codeAction", file, { range, context: { diagnostics: [] } });
  return (actions ?? []).map(({ edit }) => applied(text, edit.changes[client.uri(file)][0]));
}
