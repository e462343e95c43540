// Journeys for the benchmarks, and the same steps as Gherkin. No two Journeys have the same controls.

const JOURNEYS_PER_SCOPE = 20;
const CRITERIA = 3;
const NOUNS = ["invoice", "customer", "order", "ticket", "contract", "supplier", "shipment"];

/** @type {(index: number) => string} */
const idOf = (index) => `JRN-${String(index).padStart(4, "0")}`;

/**
 * Five or six steps.
 * @param {number} index
 * @param {number} at
 */
function criterion(index, at) {
  const noun = NOUNS[(index + at) % NOUNS.length];
  const record = `${noun} ${index} form ${Math.floor(at / CRITERIA)}`;
  const kinds = [
    [
      `Go to "/${noun}s/${index}/${at}"`,
      `Enter "{{actor.username}}" in the "Username" field`,
      `Enter "{{actor.password}}" in the "Password" field`,
      `Click the "Log in" button`,
      `The heading "Overview of ${record}" is shown`,
    ],
    [
      `Follow the "New ${record}" link`,
      `Fill in "Name of ${record}" with "Sample {{runId}}"`,
      `Select "Monthly" from the "Period of ${record}" dropdown`,
      `Tick "Publish ${record}"`,
      `Click the "Save" button`,
      `A message containing "The ${record} was added" appears`,
    ],
    [
      `In the "Sample {{runId}}" row, click "Edit ${record}"`,
      `The "Title of ${record}" field has the value "Sample {{runId}}"`,
      `Press Enter`,
      `URL contains "/${noun}s/${index}/"`,
      `The "Discard ${record}" link is no longer shown`,
    ],
  ];
  return { title: `AC-${at + 1}: The ${record} is handled`, steps: kinds[at % CRITERIA] };
}

/** @type {(index: number, length: number) => ReturnType<typeof criterion>[]} */
const criteria = (index, length) => Array.from({ length: CRITERIA * length }, (_, at) => criterion(index, at));

/**
 * A path and a text. The Journey has a module of its own, and 16 steps for each unit of `length`.
 * @param {number} index
 * @param {number} [length]
 */
export function journey(index, length = 1) {
  const scope = `area${Math.floor(index / JOURNEYS_PER_SCOPE)}`;
  const sections = criteria(index, length).map(({ title, steps }) => [`### ${title}`, ...steps].join("\n- "));
  const text = `---
id: ${idOf(index)}
title: "A clerk adds and edits record ${index}"
status: clarified
tier: release
scope: ${scope}
actor: clerk
revision: 1
modules:
  foundation: ["auth", "nav"]
  features: ["${scope}.record${index}"]
tests: []
data:
  strategy: create
  cleanup: none
completion:
  - type: url
    value: "/${index}/"
  - type: text
    value: "Record ${index} is up to date"
---

## Acceptance Criteria

${sections.join("\n\n")}

## Data/Environment Notes

- Names must be unique, so each carries the run id.
`;
  return [`journeys/${idOf(index)}.md`, text];
}

/**
 * A path and a text.
 * @param {number} index
 */
export function feature(index) {
  const steps = criteria(index, 1).flatMap(({ steps }) => steps);
  steps.push(`URL contains "/${index}/"`, `The text "Record ${index} is up to date" is shown`);
  const head = `@${idOf(index)} @release\nFeature: Record ${index}\n\n  Scenario: A clerk adds and edits record ${index}`;
  return [`features/${idOf(index)}.feature`, `${[head, ...steps].join("\n    * ")}\n`];
}

/** A definition for each wording. `bddgen` matches them and runs none, so they are empty. */
export function stepDefinitions() {
  const steps = feature(0)[1].split("\n    * ").slice(1);
  const definitions = steps.map((step) => {
    const parts = step.trim().split(/"[^"]*"/);
    const parameters = ["{ page }", ...parts.slice(1).map((_, at) => `text${at}`)];
    return `Given(${JSON.stringify(parts.join("{string}"))}, async (${parameters.join(", ")}) => {});\n`;
  });
  return `const { Given } = require("playwright-bdd").createBdd();\n${[...new Set(definitions)].join("")}`;
}

/** The least that makes a project. */
export const CONFIG = ["artk/autogen.config.yml", "version: 1\n"];
