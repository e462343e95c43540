// A project with generated code and default locators, set to fail fast.
import { journey } from "./journey.mjs";
import { assertExit, Project } from "./project.mjs";

/** `journeys` maps IDs to the arguments of `journey`, and `cleanup` to its steps. `config` is code, `settings` YAML. */
export async function generated(t, journeys, { config = "", settings = "" } = {}) {
  const project = Project.create(t, {
    "artk/autogen.config.yml": `version: 1\nverify: { actionTimeout: 1500 }\n${settings}\n`,
    "playwright.config.ts": `${config}\nexport default { testDir: "tests", expect: { timeout: 1000 } };\n`,
  });
  for (const [id, { cleanup = [], ...fields }] of Object.entries(journeys)) {
    const ending = cleanup.length > 0 ? `\n## Cleanup\n\n${cleanup.map((step) => `- ${step}\n`).join("")}` : "";
    project.write(`journeys/${id}.md`, journey({ id, ...fields }) + ending);
  }
  assertExit(await project.artk(["gen"]));
  return project;
}
