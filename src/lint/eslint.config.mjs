// ESLint for Playwright tests. It needs:
//   npm install --save-dev eslint eslint-plugin-playwright typescript typescript-eslint
import playwright from "eslint-plugin-playwright";
import tseslint from "typescript-eslint";

const recommended = playwright.configs["flat/recommended"];

export default [
  {
    ...recommended,
    files: ["**/*.spec.ts", "**/*.steps.ts", "**/modules/**/*.ts"],
    languageOptions: {
      ...recommended.languageOptions,
      parser: tseslint.parser,
    },
    rules: {
      ...recommended.rules,
      // Page objects hold the assertions, in methods named like `expectSaved`.
      "playwright/expect-expect": [
        "error",
        { assertFunctionPatterns: ["^expect[A-Z]"] },
      ],
      "playwright/no-force-option": "error",
      // A test may skip itself when its feature flag is off.
      "playwright/no-skipped-test": [
        "error",
        { allowConditional: true, disallowFixme: true },
      ],
      "playwright/no-wait-for-timeout": "error",
    },
  },
  {
    // The plugin takes a page object's method, and a BDD step, for code outside any test.
    files: ["**/*.steps.ts", "**/modules/**/*.ts"],
    rules: { "playwright/no-standalone-expect": "off" },
    // The foundation has directives for core rules that this config does not turn on.
    linterOptions: { reportUnusedDisableDirectives: "off" },
  },
  {
    // It takes a locator named like `pageTitleField` or `boldInEditorFrame` for a page.
    files: ["**/modules/{features,flows}/**/*.ts"],
    rules: { "playwright/prefer-locator": "off" },
  },
];
