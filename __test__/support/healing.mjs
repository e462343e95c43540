// Journeys that were implemented against one release of an app, and later releases to heal them on.
import { journey } from "./journey.mjs";
import { assertExit, Project } from "./project.mjs";
import { serve } from "./server.mjs";

const CONFIG = "artk/autogen.config.yml";

/** An attribute that makes a control show `text`, in the page's `<output>`. */
export const says = (text) => `onclick="top.document.querySelector('output').textContent += ' ${text}'; return false"`;

/** The committed files of a project: all but its reports. */
export const committed = (project) =>
  Object.fromEntries(Object.entries(project.files()).filter(([name]) => !name.startsWith("artk/reports/")));

/** The text of the generated page objects. */
export const modules = (project) => Object.values(project.files("tests/modules/features")).join("\n");

/** Sets the `heal` section of a project's config. Each broken locator costs a run its `actionTimeout`. */
export function configure(project, heal = {}, actionTimeout = 2500) {
  const settings = { version: 1, verify: { actionTimeout }, heal: { maxTimeout: 1500, ...heal } };
  return project.write(CONFIG, settings);
}

/** A project with `journeys`, which maps IDs to steps or to the arguments of `journey`. */
export function withJourneys(t, journeys, files = {}) {
  const config = 'export default { testDir: "tests", expect: { timeout: 1000 } };\n';
  const project = configure(Project.create(t, { "playwright.config.ts": config, ...files }), {}, 10_000);
  for (const [id, fields] of Object.entries(journeys)) {
    project.write(`journeys/${id}.md`, journey({ id, ...(Array.isArray(fields) ? { steps: fields } : fields) }));
  }
  return project;
}

export async function implement(project, pages, env = {}) {
  const { url, close } = await serve(null, pages);
  const result = await project.artk(["implement", "--mode", "quick", "--workers", "2"], { ...env, ARTK_BASE_URL: url });
  await close();
  assertExit(result);
  return configure(project);
}

/** A copy of `implemented`, and the app with `pages`. `verify` runs some of the Journeys against it. */
export async function release(t, implemented, pages, variables = {}) {
  const project = implemented.copy(t);
  const env = { ...variables, ARTK_BASE_URL: (await serve(t, pages)).url };
  const command = (ids, flags) => ["verify", "--workers", "2", ...ids.flatMap((id) => ["--journey", id]), ...flags];
  return {
    project,
    env,
    async verify(ids, ...flags) {
      const result = await project.json(command(ids, flags), env);
      // No heal may bring in a forbidden pattern, or anything else that the static gate refuses.
      if (statuses(result).includes("healed")) assertExit(await project.artk(["validate"]));
      return result;
    },
    print: (ids, ...flags) => project.artk(command(ids, flags), env),
    log: (id) => project.readJson(`artk/reports/${id}.heal-log.json`),
  };
}

export const statuses = (result) => result.journeys.map(({ status }) => status);
