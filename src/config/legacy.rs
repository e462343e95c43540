//! The config keys of the TypeScript `artk-autogen`, and what became of each.

/// Keys that still work, and their names today. `upgrade` renames them.
pub const RENAMED: &[(&str, &str)] = &[
    ("paths.journeys", "paths.journeysDir"),
    ("paths.tests", "paths.journeyTestDir"),
    ("paths.modules", "paths.modulesDir"),
    ("outputDir", "paths.journeyTestDir"),
    ("modulesDir", "paths.modulesDir"),
    ("selectorPolicy.priority", "selectorPolicy.prefer"),
    ("testIdAttribute", "selectorPolicy.testIdAttribute"),
    ("catalog.testIdAttribute", "selectorPolicy.testIdAttribute"),
    ("regenerationStrategy", "generation.regenerationStrategy"),
    ("healing.enabled", "heal.enabled"),
    ("healing.maxAttempts", "heal.maxAttempts"),
];

/// Keys that have no effect, and what to do in their place.
pub const RETIRED: &[(&str, &str)] = &[
    ("project", "remove it; to choose a Playwright project, set `verify.project`"),
    ("baseUrl", "set ARTK_BASE_URL, or `use.baseURL` in the Playwright config"),
    ("paths.templates", "remove it: code is not made from templates"),
    ("paths.catalog", "set `paths.catalogFile`"),
    ("catalog.sourceDir", "pass the folder to `artk-autogen catalog generate`"),
    ("selectorPolicy.forbiddenPatterns", "leave a kind of locator out of `selectorPolicy.prefer`"),
    ("validation.requireClarified", "remove it: a Journey must always be clarified"),
    ("validation.eslintRules", "set `validation.rules`, or turn on `validation.eslint`"),
    ("validation.customRules", "put them in your ESLint config, and turn on `validation.eslint`"),
    ("heal.maxSuggestions", "set `heal.maxAttempts`"),
    ("heal.skipPatterns", "set `heal.forbiddenFixes`"),
    ("llkb", "remove it; shared words and steps go in journeys.config.yml"),
];

/// Its forbidden patterns are all regular expressions. Here those stand between slashes, and the rest is plain text.
pub(super) fn mark_regex(pattern: &mut String) {
    let has_escape = [r"\.", r"\s", r"\(", r"\b", r"\d", r"\$", r"\["].iter().any(|escape| pattern.contains(escape));
    if has_escape && !pattern.starts_with('/') {
        *pattern = format!("/{pattern}/");
    }
}
