//! A feature to the files of a cucumber-js project. What is there is extended, and never written over.
//!
//! `runs` makes Journeys of the scenarios, `steps` works out which definitions are new, and `files` merges them.

mod files;
mod runs;
mod steps;

use std::collections::{BTreeMap, BTreeSet};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use runs::{Run, runs};
pub use steps::is_performable;

use super::emit::pages::{Known, Method, Pages};
use crate::catalog::Catalog;
use crate::compile::Planner;
use crate::compile::emit::HandWritten;
use crate::config::Config;
use crate::journey::Journey;
use crate::source::{Diagnostic, SourceFile, stored};
use files::{Files, Places};

/// Beside the cucumber config.
pub const RECORD_FILE: &str = "artk.cucumber.json";
const RECORD_VERSION: u32 = 1;

pub struct Input<'a> {
    pub config: &'a Config,
    pub feature: &'a SourceFile,
    /// Its path in the project, if it is one of the project's features already.
    pub place: Option<&'a str>,
    pub runs: &'a [Run],
    /// What grounding found for the runs' Journeys.
    pub catalog: &'a Catalog,
    /// The project's code, its features and the record, by their paths from its root.
    pub files: &'a [SourceFile],
}

#[derive(Debug, Default)]
pub struct Output {
    /// The files that are new or changed.
    pub changes: Vec<SourceFile>,
    pub report: Vec<Entry>,
    /// How many of the locators and page methods that the feature needs no page has confirmed.
    pub unverified: usize,
    pub diagnostics: Vec<Diagnostic>,
}

/// One line of the deduplication report.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[schemars(rename = "GherkinReportEntry")]
pub struct Entry {
    pub kind: EntryKind,
    /// A Cucumber expression, or the name of a member or a field.
    pub name: String,
    pub action: EntryAction,
    /// Where it is.
    pub file: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(rename = "GherkinReportKind")]
pub enum EntryKind {
    Step,
    Locator,
    Method,
    Field,
    Listener,
    Wait,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(rename = "GherkinReportAction")]
pub enum EntryAction {
    Added,
    /// It was generated and never edited, and grounding has found something new.
    Updated,
    /// It is there already.
    Skipped,
    /// The step cannot be read.
    Undefined,
}

/// What earlier runs wrote. It tells our code from a person's, so it is committed with that code.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
struct Record {
    #[serde(flatten)]
    known: Known,
    /// The digest of what each expression was generated to do.
    steps: BTreeMap<String, String>,
    /// By file, then by member. A feature's own digest has the empty name.
    digests: BTreeMap<String, BTreeMap<String, String>>,
}

/// Fails, so that nothing is written, if one of the project's files cannot be extended.
pub fn generate(input: &Input) -> Result<Output, Diagnostic> {
    let Input { config, catalog, .. } = *input;
    let stored = input.files.iter().find(|file| file.path == RECORD_FILE);
    let before: Record = stored.map(|file| stored::parse(file, RECORD_VERSION)).transpose()?.unwrap_or_default();
    let places = Places::of(input);
    let mut files = Files { input, places: &places, record: before.clone(), output: Output::default() };

    let journeys: Vec<&Journey> = input.runs.iter().map(|run| &run.journey).collect();
    let hand_written = HandWritten::none();
    let planner = Planner::new(config, catalog, &journeys, &hand_written);
    let plans: Vec<_> = journeys.iter().map(|journey| planner.plan(journey)).collect();
    let mut pages = Pages {
        config,
        catalog,
        flows: &planner.flows,
        home: Method { file: places.page.clone(), object: places.page_object.clone(), name: String::new() },
        existing_locators: files.members(&places.locators, super::emit::pages::LOCATORS)?,
        existing_methods: files.members(&places.page, &places.page_object)?,
        known: before.known.clone(),
        locators: BTreeMap::new(),
        methods: BTreeMap::new(),
        disputed: BTreeSet::new(),
    };
    let statements = steps::new_statements(&plans, &mut pages, &mut files)?;
    files.add_feature()?;
    files.add_members(&pages)?;
    files.add_steps(&pages, &statements)?;
    files.record.known = pages.known;

    let Files { mut output, record, .. } = files;
    if record != before {
        output.changes.push(SourceFile::new(RECORD_FILE, stored::print(&record, RECORD_VERSION, 3)));
    }
    Ok(output)
}

#[cfg(test)]
mod tests;
