// State that lasts for one test and its clean-up.
import { test } from "@playwright/test";

/** Under cucumber-js no Playwright test is running. A scenario sets what it reads, so they can share. */
const SCENARIOS = {};

export function forThisTest<State>(make: () => State): () => State {
  const states = new WeakMap<object, State>();
  return () => {
    let key = SCENARIOS;
    try {
      key = test.info();
    } catch {
      // See above.
    }
    const state = states.get(key) ?? make();
    states.set(key, state);
    return state;
  };
}
