// Narrows the user's Playwright config to one project and to the specs that were asked for.
"use strict";

const fs = require("node:fs");
const path = require("node:path");
const { plan, lineFor } = require("./channel.cjs");

/** @typedef {import("@playwright/test").PlaywrightTestConfig} Config */
/** @typedef {NonNullable<Config["projects"]>[number]} Project */
/** @typedef {NonNullable<Config["use"]>} Use */

const NAVIGATION_TIMEOUT = 30_000;
const SESSION = /(?<=\.sessions\/)[\p{L}\p{N}-]+(?=\.json)/gu;

/**
 * @param {any} exported What the user's config file exports.
 * @returns {Promise<Config>}
 */
exports.wrap = async (exported) => {
  // Before any `await`: playwright-bdd's generator loads this config, but does not wait for it.
  const ofFeatures = plan.features && require("playwright-bdd").defineBddConfig(plan.features);
  exported = await exported;
  while (exported?.default) exported = await exported.default;
  /** @type {Config} */
  const config = exported ?? {};
  const projects = config.projects?.length ? config.projects : [{}];
  const chosen = choose(projects);
  const useOf = (/** @type {Project} */ project) => merged(config.use, project.use);
  const adapted = [...neededBy(chosen, projects)].map((project) => ({
    ...project,
    ...(project === chosen ? onlyOurSpecs(project, config, ofFeatures) : withoutUnusedLogins(project, config)),
    use: withBrowser(project === chosen ? forOurSpecs(useOf(project)) : forSetUp(useOf(project), useOf(chosen))),
  }));
  if (!adapted[0].use.baseURL && !mayGetBaseUrl(config, chosen)) refuse("noBaseUrl", {});
  // Playwright does not tell a test these, and a healing walk measures each step against them.
  if (process.env.ARTK_WALK) {
    const check = chosen.expect?.timeout ?? config.expect?.timeout ?? 5_000;
    process.env.ARTK_WALK_TIMEOUTS = JSON.stringify({ check, action: adapted[0].use.actionTimeout });
  }
  // In an ES-module project, Playwright 1.51 hangs if it transpiles a script of ours that requires another.
  const build = { ...config.build, external: [...(config.build?.external ?? []), "**/.artk-run-*/*.cjs"] };
  return { ...config, build, projects: adapted, shard: null, maxFailures: 0, failOnFlakyTests: false };
};

/**
 * @param {string} event
 * @param {object} details
 * @returns {never}
 */
function refuse(event, details) {
  fs.writeSync(1, lineFor(event, details));
  process.exit(2);
}

/**
 * Whether something may yet provide the URL, which the workers then see as they read the config again. A web server
 * does by its port, or by a group in its `wait` pattern. If nothing does, the reporter says so.
 * @type {(config: Config, project: Project) => boolean}
 */
function mayGetBaseUrl(config, project) {
  const servers = [config, project].flatMap((owner) => /** @type {any} */ (owner).webServer ?? []);
  const isTold = process.env.PLAYWRIGHT_TEST_BASE_URL || servers.some(({ port, wait }) => port || wait);
  return Boolean(isTold || config.globalSetup || plan.hasOwnFixtures);
}

/**
 * As for Playwright, `undefined` overrides nothing.
 * @type {(...levels: (Use | undefined)[]) => Use}
 */
const merged = (...levels) =>
  Object.fromEntries(levels.flatMap((use) => Object.entries(use ?? {})).filter(([, value]) => value !== undefined));

/** @param {Project[]} projects */
function choose(projects) {
  const helpers = projects.flatMap((project) => [...(project.dependencies ?? []), project.teardown ?? []].flat());
  const chosen = plan.project
    ? projects.find(({ name }) => name === plan.project)
    : (projects.find(({ name }) => !helpers.includes(name ?? "")) ?? projects[0]);
  return chosen ?? refuse("unknownProject", { known: projects.flatMap(({ name }) => name ?? []) });
}

/**
 * The project, then its dependencies and teardowns.
 * @param {Project} chosen
 * @param {Project[]} projects
 */
function neededBy(chosen, projects) {
  const needed = new Set([chosen]);
  for (const { dependencies = [], teardown } of needed) {
    for (const project of projects) {
      if (project.name && [...dependencies, teardown].includes(project.name)) needed.add(project);
    }
  }
  return needed;
}

/**
 * @param {Project} project
 * @param {Config} config
 * @param {string | null} ofFeatures The folder of the specs that are made of features.
 */
function onlyOurSpecs(project, config, ofFeatures) {
  // The scratch folder, which holds this file's, lies beside the user's config.
  const usual = path.resolve(__dirname, "../..", ofFeatures ?? project.testDir ?? config.testDir ?? ".");
  /** @param {string} folder */
  const holdsAll = (folder) => plan.specFiles.every((file) => file.startsWith(path.join(folder, path.sep)));
  let testDir = holdsAll(usual) ? usual : path.dirname(plan.specFiles[0]);
  while (!holdsAll(testDir) && testDir !== path.dirname(testDir)) testDir = path.dirname(testDir);
  const escaped = plan.specFiles.map((file) => file.replace(/[.*+?^${}()|[\]\\]/g, "\\$&"));
  return {
    testDir,
    testMatch: new RegExp(`^(?:${escaped.join("|")})$`),
    testIgnore: [],
    respectGitIgnore: false,
    grep: /.*/,
    grepInvert: [],
    default: true,
    timeout: plan.testTimeout ?? project.timeout,
    metadata: { ...(project.metadata ?? config.metadata), artkChosen: true },
  };
}

/**
 * Only the actors whose session a spec names are logged in. A walk names none: it logs in by itself, since the login
 * flow's locators may be the very ones that it is to find.
 * @param {Project} project
 * @param {Config} config
 */
function withoutUnusedLogins(project, config) {
  if (plan.features) return {};
  const sessions = plan.specFiles.flatMap((file) => fs.readFileSync(file, "utf8").match(SESSION) ?? []);
  const unused = new RegExp(`[\\\\/](?!(?:${sessions.join("|")})\\.)[^\\\\/]+\\.login\\.setup\\.ts$`);
  return { testIgnore: [...[project.testIgnore ?? config.testIgnore ?? []].flat(), unused] };
}

/** @param {Use} use */
function forOurSpecs(use) {
  if (plan.baseUrl) use.baseURL = plan.baseUrl;
  use.actionTimeout ||= plan.defaultActionTimeout;
  // Left unset, a navigation would inherit the action timeout, which is too short for a cold server.
  use.navigationTimeout ||= NAVIGATION_TIMEOUT;
  return use;
}

/**
 * A set-up project keeps its own address and its own time. Only the logins in it are ours.
 * @param {Use} use
 * @param {Use} ofChosen
 */
function forSetUp(use, ofChosen) {
  if (plan.baseUrl && [undefined, ofChosen.baseURL].includes(use.baseURL)) use.baseURL = plan.baseUrl;
  /** @type {(limit: number) => any} */
  const forLogins =
    (limit) =>
    (/** @type {object} */ {}, /** @type {Function} */ give, /** @type {{ file: string }} */ { file }) =>
      give(file.endsWith(".login.setup.ts") ? limit : 0);
  use.actionTimeout ||= forLogins(plan.defaultActionTimeout);
  use.navigationTimeout ||= forLogins(NAVIGATION_TIMEOUT);
  return use;
}

/** @param {Use} use */
function withBrowser(use) {
  // `../browser.rs` writes this file, from the foundation's.
  const finder = "./browser.cjs";
  const headed = plan.headed || use.headless === false || use.launchOptions?.headless === false;
  /** The machine's, where Playwright lacks its own. @type {string | undefined} */
  const fallback = plan.chosenBrowser ? undefined : require(finder).findBrowser({ headed });
  const { executablePath: named, ...launchOptions } = use.launchOptions ?? {};
  if ((use.browserName ?? use.defaultBrowserType ?? "chromium") === "chromium") {
    const executablePath = plan.chosenBrowser ?? (use.channel || launchOptions.channel || named ? null : fallback);
    if (executablePath) use.launchOptions = { ...launchOptions, executablePath };
  } else if (named && [fallback, process.env.ARTK_BROWSER].includes(named)) {
    // The config calls `findBrowser` for all of its projects.
    use.launchOptions = launchOptions;
  }
  use.testIdAttribute ??= plan.testIdAttribute;
  use.screenshot = plan.screenshots ? "only-on-failure" : "off";
  // Video needs Playwright's ffmpeg, which is missing wherever its browsers are.
  if (fallback || !plan.videos) use.video = "off";
  return use;
}
