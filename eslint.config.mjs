import js from "@eslint/js";
import { defineConfig, globalIgnores } from "eslint/config";
import globals from "globals";
import typescript from "typescript-eslint";

export default defineConfig(
  globalIgnores(["target", ".demo", "**/fixtures/**"]),
  js.configs.recommended,
  {
    languageOptions: { globals: globals.node },
    linterOptions: { reportUnusedDisableDirectives: "error" },
    rules: {
      eqeqeq: ["error", "smart"],
      "no-var": "error",
      "prefer-const": "error",
      // Playwright requires `({}, use)` of a fixture that needs no other.
      "no-empty-pattern": ["error", { allowObjectPatternsAsParameters: true }],
      "no-unused-vars": ["error", { ignoreRestSiblings: true }],
    },
  },
  { files: ["**/*.js"], languageOptions: { sourceType: "commonjs" } },
  { files: ["**/*.ts"], extends: [typescript.configs.recommended] },
  // The foundation is copied into projects that have the recommended rules.
  { files: ["src/**/foundation/**"], rules: { "no-empty-pattern": ["error", {}] } },
  // Joined into one script, so they share their top-level names.
  { files: ["src/runner/js/page/*.js"], languageOptions: { sourceType: "script" } },
  // These hold code that runs in a page.
  { files: ["src/runner/**", "examples/app/public/**", "__test__/**"], languageOptions: { globals: globals.browser } },
);
