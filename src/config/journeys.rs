//! `journeys/journeys.config.yml`: the words that a team's Journeys share.

use std::collections::BTreeMap;

use crate::source::{Diagnostic, SourceFile, Span, code, suggest};

#[derive(Clone, Debug, Default)]
pub struct JourneysConfig {
    /// The spans of flows point into it.
    pub file: SourceFile,
    /// What every ID must look like, if the file says.
    pub id_scheme: Option<IdScheme>,
    /// Empty unless the file replaces [`DEFAULT_TIERS`].
    pub tiers: Vec<String>,
    pub glossary: Glossary,
    /// Page names and their paths.
    pub pages: BTreeMap<String, String>,
    /// By `module.method`.
    pub flows: BTreeMap<String, Flow>,
    pub actors: BTreeMap<String, Actor>,
    pub banners: Vec<crate::ir::Banner>,
}

pub const DEFAULT_TIERS: [&str; 3] = ["smoke", "release", "regression"];

#[derive(Clone, Debug)]
pub struct IdScheme {
    pub pattern: regex::Regex,
    /// The scheme in words, to follow "IDs here".
    pub description: String,
}

#[derive(Clone, Debug, Default)]
pub struct Glossary {
    /// A phrase, and the `module.method` or the other words that it stands for.
    /// A phrase may name parameters, as in `create the group {name}`.
    pub synonyms: BTreeMap<String, String>,
    /// A name in Journeys, and the names that it may have on a page.
    pub label_aliases: BTreeMap<String, Vec<String>>,
}

/// Reusable steps. A parameter is written `{{name}}` in them.
#[derive(Clone, Debug, Default)]
pub struct Flow {
    pub params: Vec<String>,
    pub steps: Vec<(String, Span)>,
}

#[derive(Clone, Debug, Default)]
pub struct Actor {
    pub login: Login,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Login {
    /// "Log in" runs the flow `auth.login` each time.
    #[default]
    EachTest,
    /// A setup project runs the flow once, and tests reuse the storage state.
    Once,
    /// Tests start from a state file that a person supplies, at this path from the root.
    StateFile(String),
}

impl JourneysConfig {
    pub fn tier_names(&self) -> Vec<&str> {
        if self.tiers.is_empty() { DEFAULT_TIERS.into() } else { self.tiers.iter().map(String::as_str).collect() }
    }

    /// For the tier that a flag gives to a new Journey.
    pub fn check_tier(&self, tier: Option<&str>) -> Result<(), Diagnostic> {
        let tiers = self.tier_names();
        let Some(tier) = tier.filter(|tier| !tiers.contains(tier)) else { return Ok(()) };
        Err(Diagnostic::error(code::USAGE, format!("there is no tier `{tier}`")).help(suggest(tier, &tiers)))
    }
}
