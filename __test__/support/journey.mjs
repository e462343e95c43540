// The text of a Journey, from as little as a test cares about.

/**
 * `steps` makes one criterion; `criteria` maps titles to steps. Every other key goes into the frontmatter, and one
 * that is `undefined` is left out.
 */
export function journey({ steps = [], criteria = { "It works": steps }, ...fields } = {}) {
  const defaults = { id: "JRN-0001", title: "A test", status: "clarified", tier: "smoke", scope: "app", actor: "user" };
  const frontmatter = Object.entries({ ...defaults, ...fields })
    .filter(([, value]) => value !== undefined)
    .map(([key, value]) => `${key}: ${yaml(value)}`);
  const sections = Object.entries(criteria).flatMap(([title, bullets], index) => [
    `### AC-${index + 1}: ${title}`,
    ...bullets.map((bullet) => `- ${bullet}`),
    "",
  ]);
  return ["---", ...frontmatter, "---", "", "## Acceptance Criteria", "", ...sections].join("\n");
}

// JSON is YAML, but people leave plain words unquoted.
const yaml = (value) => (typeof value === "string" && /^[A-Za-z][\w -]*$/.test(value) ? value : JSON.stringify(value));
