// Every keyword of every language, as the Gherkin that cucumber-js brings along lists them.
import assert from "node:assert/strict";
import { createRequire } from "node:module";
import { test } from "node:test";
import { Project } from "./support/index.mjs";

const { dialects } = createRequire(import.meta.resolve("@cucumber/cucumber"))("@cucumber/gherkin");

/** Uses the keyword at place `at` of each kind. A step that is misread is blocked, or leaves no check. */
function feature(language, at) {
  const word = (kind) => {
    const words = dialects[language][kind].filter((one) => one !== "* ");
    return words[at % words.length];
  };
  return [
    ...[`# language: ${language}`, `${word("feature")}: a`, `${word("background")}:`, `${word("given")}I go to /`],
    ...[`${word("scenario")}: b`, `${word("when")}I click "B"`, `${word("then")}I see "B"`, `${word("and")}I see "C"`],
    ...[`${word("rule")}: c`, `${word("scenarioOutline")}: d`, `${word("then")}I see "<x>"`, `${word("but")}I see "D"`],
    ...[`${word("examples")}:`, "| x |", "| 1 |"],
  ].join("\n");
}

test("every keyword is read", async (t) => {
  const project = Project.empty(t);
  for (const [language, kinds] of Object.entries(dialects)) {
    const most = Math.max(...Object.values(kinds).map((words) => (Array.isArray(words) ? words.length : 0)));
    for (let at = 0; at < most; at++) project.write(`${language}-${at}.feature`, feature(language, at));
  }
  const { features, diagnostics } = await project.json(["gherkin", "validate", "."]);
  assert.deepEqual(
    diagnostics.map(({ file, line, message }) => `${file}:${line}: ${message}`),
    [],
  );
  assert.ok(features.length > 200 && features.every(({ scenarios }) => scenarios === 2));
});
