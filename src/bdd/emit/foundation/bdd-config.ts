// Makes `npx bddgen && npx playwright test` run the features, beside your other tests.
import type { PlaywrightTestConfig } from "@playwright/test";
import { defineBddConfig } from "playwright-bdd";

type BddOptions = Parameters<typeof defineBddConfig>[0];

/** Adds the project "bdd": a copy of the first project that no other depends on. */
export function withBdd(
  config: PlaywrightTestConfig,
  options: BddOptions,
): PlaywrightTestConfig {
  // `artk-autogen verify` generates only the features that it was asked for.
  if (process.env.ARTK_RUN) return config;
  const projects = config.projects?.length ? config.projects : [{}];
  const helpers = projects.flatMap(({ dependencies = [], teardown = "" }) => [
    ...dependencies,
    teardown,
  ]);
  const main = projects.find(({ name }) => !name || !helpers.includes(name));
  // A feature that is out of date fails alone, and does not stop the others.
  const testDir = defineBddConfig({ missingSteps: "fail-on-run", ...options });
  const bdd = { ...main, name: "bdd", testDir, testMatch: "**/*.spec.js" };
  return { ...config, projects: [...projects, bdd] };
}
