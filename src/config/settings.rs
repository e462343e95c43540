//! `artk/autogen.config.yml`. Every key is optional; the doc comments are its reference.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Declares a section of the file, each key beside its default.
macro_rules! section {
    ($(#[$meta:meta])* $name:ident { $($(#[$field_meta:meta])* $field:ident: $type:ty = $default:expr,)* }) => {
        $(#[$meta])*
        #[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
        #[serde(default, rename_all = "camelCase")]
        pub struct $name { $($(#[$field_meta])* pub $field: $type,)* }

        impl Default for $name {
            fn default() -> Self {
                Self { $($field: $default,)* }
            }
        }
    };
}

/// Declares a closed set of words.
macro_rules! choice {
    ($(#[$meta:meta])* $name:ident $body:tt) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
        $(#[$meta])*
        pub enum $name $body
    };
}

section!(Settings {
    /// The version of this file's format.
    version: u32 = 1,
    paths: Paths = Paths::default(),
    naming: Naming = Naming::default(),
    selector_policy: SelectorPolicy = SelectorPolicy::default(),
    generation: Generation = Generation::default(),
    validation: Validation = Validation::default(),
    verify: Verify = Verify::default(),
    heal: Heal = Heal::default(),
    /// Feature flags that are on in the app under test. `ARTK_FLAGS`, a comma list, takes their place.
    flags: Vec<String> = Vec::new(),

    gherkin: Gherkin = Gherkin::default(),

    azure_devops: AzureDevOps = AzureDevOps::default(),
});

section!(
    /// Where things are, from the project's root.
    Paths {
        /// The Journeys, and `journeys.config.yml`.
        journeys_dir: String = "journeys".into(),
        /// Playwright's test folder. The folders below follow it unless they are set.
        test_dir: String = "tests".into(),
        /// Generated specs.
        journey_test_dir: String = "tests/journeys".into(),
        /// Foundation and feature modules.
        modules_dir: String = "tests/modules".into(),
        /// The module registry.
        registry_file: String = "tests/modules/registry.json".into(),
        /// The selector catalog.
        catalog_file: String = "artk/selectors.catalog.json".into(),
        /// What healing knows of each element.
        fingerprints_dir: String = "artk/fingerprints".into(),
        /// Results and evidence; keep it out of git.
        reports_dir: String = "artk/reports".into(),
        /// The Playwright config, if it is not `playwright.config.*` in the root.
        playwright_config: Option<String> = None,
    }
);

/// The config that Playwright itself would take in `folder`.
pub fn playwright_config_in(folder: &str, exists: impl Fn(&str) -> bool) -> Option<String> {
    let file = |ending| crate::source::path::join(folder, &format!("playwright.config.{ending}"));
    ["ts", "js", "mts", "mjs", "cts", "cjs"].into_iter().map(file).find(|file| exists(file))
}

impl Paths {
    /// The one that is named, even if it is not there; else Playwright's own choice.
    pub fn find_playwright_config(&self, exists: impl Fn(&str) -> bool) -> Option<String> {
        self.playwright_config.clone().or_else(|| playwright_config_in("", exists))
    }

    pub(super) fn all_mut(&mut self) -> impl Iterator<Item = &mut String> {
        let folders = [&mut self.journeys_dir, &mut self.test_dir, &mut self.journey_test_dir, &mut self.modules_dir];
        let stores =
            [&mut self.registry_file, &mut self.catalog_file, &mut self.fingerprints_dir, &mut self.reports_dir];
        folders.into_iter().chain(stores).chain(&mut self.playwright_config)
    }
}

section!(Naming {
    /// A spec's file name, from `{id}`, `{scope}` and `{tier}`.
    journey_test_file: String = "{id}.spec.ts".into(),
    /// A feature module's file name, from `{scope}` and `{module}`.
    module_file: String = "{scope}.{module}.ts".into(),
});

section!(SelectorPolicy {
    /// Must match Playwright's `testIdAttribute`.
    test_id_attribute: String = "data-testid".into(),
    /// Kinds of locator, best first. One that is left out is never chosen.
    prefer: Vec<Strategy> = {
        use Strategy::*;
        vec![Role, Label, Placeholder, Text, TestId, CssLastResort]
    },
});

choice!(
    #[serde(rename_all = "camelCase")]
    Strategy {
        Role,
        Label,
        Placeholder,
        Text,
        #[serde(alias = "testid")]
        TestId,
        #[serde(alias = "css")]
        CssLastResort,
    }
);

section!(Generation {
    /// Plain specs, or features and step definitions for playwright-bdd.
    format: Format = Format::Playwright,
    /// Wraps each criterion in `test.step`.
    use_test_steps: bool = true,
    /// Where the tags go.
    tag_style: TagStyle = TagStyle::DetailsObject,
    /// Attaches the page's ARIA snapshot to a failed test.
    include_aria_snapshots_on_failure: bool = true,
    /// Where specs import `test` from, in place of the foundation fixtures.
    fixtures_import: Option<String> = None,
    /// How a module is updated: member by member, or as one marked block.
    regeneration_strategy: Regeneration = Regeneration::Ast,
    /// For a blocked step: write no test, or one that throws at that step.
    on_blocked: OnBlocked = OnBlocked::Skip,
});

choice!(
    #[serde(rename_all = "camelCase")]
    Format { Playwright, Bdd }
);
choice!(
    #[serde(rename_all = "camelCase")]
    TagStyle { DetailsObject, TitleTokens }
);
choice!(
    #[serde(rename_all = "camelCase")]
    Regeneration { Ast, Blocks }
);
choice!(
    #[serde(rename_all = "camelCase")]
    OnBlocked { Skip, Throw }
);

section!(Validation {
    eslint: Eslint = Eslint::default(),
    /// Code that no test may hold.
    forbidden_patterns: Vec<String> = ["waitForTimeout", "force: true", "page.click("].map(Into::into).into(),
    /// Tags that every Journey's test carries, beside its ID, tier and scope.
    require_tags: Vec<String> = ["@artk", "@journey"].map(Into::into).into(),
    /// The severity of single rules.
    rules: BTreeMap<String, RuleLevel> = BTreeMap::new(),
    /// Packages that a spec may import, beside the fixtures and local modules.
    allowed_imports: Vec<String> = Vec::new(),
});

section!(Eslint {
    /// Also runs the project's own ESLint.
    enabled: bool = false,
    /// Its config file; by default ESLint finds it.
    config_path: Option<String> = None,
});

choice!(
    #[serde(rename_all = "camelCase")]
    RuleLevel {
        Error,
        #[serde(alias = "warn")]
        Warning,
        Off
    }
);

section!(Verify {
    /// Playwright's `--retries`.
    retries: u32 = 0,
    /// Playwright's `--trace`. A trace may hold cookies and whatever was typed.
    trace_mode: String = "off".into(),
    /// The least number of times that each test runs, in any mode.
    repeat_each: u32 = 1,
    /// Whether a test that passes only on a retry fails the run.
    fail_on_flaky: bool = true,
    /// Playwright's `--workers`.
    workers: u32 = 1,
    /// The Playwright project to run in; by default the first that is no other's dependency.
    project: Option<String> = None,
    /// How long an action waits for its element, in milliseconds, unless the Playwright config says.
    action_timeout: u32 = 5000,
});

section!(Heal {
    /// Whether `--heal` may change anything.
    enabled: bool = true,
    /// The most repairs tried for one Journey, in any mode.
    max_attempts: u32 = 3,
    /// The repairs that may be made; by default all.
    allowed_fixes: Option<Vec<String>> = None,
    /// Repairs that are never made, even if allowed above.
    forbidden_fixes: Vec<String> = Vec::new(),
    /// The cap for a grown timeout, in milliseconds.
    max_timeout: u32 = 15000,
});

section!(Gherkin {
    /// Where BDD mode writes `.feature` files.
    features_dir: String = "tests/features".into(),
    /// Where BDD mode writes step definitions.
    steps_dir: String = "tests/steps".into(),
    cucumber: CucumberPaths = CucumberPaths::default(),
});

section!(
    /// Where `gherkin codegen` puts things, from the folder that `--write` names.
    CucumberPaths {
        /// Copies of the feature files.
        features_dir: String = "src/features".into(),
        /// Every locator.
        locators_file: String = "src/locators/locators.ts".into(),
        /// A page object for each feature.
        pages_dir: String = "src/pages".into(),
        /// A step file for each feature.
        steps_dir: String = "src/steps".into(),
        /// The world, the hooks and the helpers.
        support_dir: String = "src/support".into(),
    }
);

section!(AzureDevOps {
    /// The organization or collection URL.
    org: Option<String> = None,
    /// The project's name.
    project: Option<String> = None,
    /// The REST API version: 7.0 for Services and Server 2022, 6.0 for Server 2020.
    api_version: String = "7.0".into(),
});
