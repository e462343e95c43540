//! `report`: one HTML page from the results that `verify` stored, here or in several shards.

mod html;
mod stopped;

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Outcome;
use super::verify::result_of;
use crate::host::{Session, fs};
use crate::source::{Diagnostic, SourceFile, code};
use crate::verdict::{Record, Verdict, VerdictStatus, merge_records};
use crate::workspace::heal_log::HealLog;
use crate::workspace::stopped_walk::{StoppedWalk, WalkStop};
use crate::workspace::{Location, Project, Selection, resolve};

#[derive(Clone, Debug, Default, clap::Args, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct ReportOptions {
    /// Folders that hold results, at any depth, such as each shard's [default: paths.reportsDir]
    #[arg(value_name = "FOLDER")]
    pub folders: Vec<String>,
    /// The page to write [default: index.html in paths.reportsDir]
    #[arg(short, long, value_name = "FILE")]
    pub output: Option<String>,
    /// Exit with 1 unless every Journey that is ready has passed, or does not apply
    #[arg(long)]
    pub check: bool,
    #[command(flatten)]
    #[serde(flatten)]
    pub location: Location,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Report {
    /// The page that was written, from the project's root.
    pub page: String,
}

/// The latest that is known of one Journey.
pub(super) struct Entry {
    pub verdict: Verdict,
    pub finished_at: String,
    pub screenshot: Option<Vec<u8>>,
    heal: Option<HealLog>,
    /// What stopped its last walk, if it has not run since.
    stops: Vec<WalkStop>,
}

pub fn run(options: &ReportOptions, session: &Session) -> Result<Outcome<Report>, Diagnostic> {
    let project = Project::open_or_default(&options.location, session)?;
    let mut diagnostics = project.warnings.clone();
    let mut entries = latest(&project, &options.folders, session, &mut diagnostics)?;
    match_to_project(&mut entries, &project, session)?;
    entries.sort_by_key(|entry| {
        (entry.stops.is_empty(), entry.verdict.status, !entry.verdict.healed, entry.verdict.journey_id.clone())
    });
    let named = options.output.as_ref().map(|given| from_root(&project, given, session));
    let page = named.unwrap_or_else(|| project.report_file("index.html"));
    fs::write(&project.path(&page), html::Page(&entries).to_string())?;

    entries.sort_by(|left, right| left.verdict.journey_id.cmp(&right.verdict.journey_id));
    diagnostics.extend(entries.iter().filter(|_| options.check).filter_map(Entry::shortfall));
    Ok(Outcome::new(Report { page }, entries.iter().map(|entry| result_of(&entry.verdict)).collect(), diagnostics))
}

/// The results in the `given` folders, or else in the reports folder, with those of shards joined.
pub(super) fn latest(
    project: &Project,
    given: &[String],
    session: &Session,
    diagnostics: &mut Vec<Diagnostic>,
) -> Result<Vec<Entry>, Diagnostic> {
    let mut folders: Vec<String> = given.iter().map(|folder| from_root(project, folder, session)).collect();
    if folders.is_empty() {
        folders.push(project.config.settings.paths.reports_dir.clone());
    }
    let mut files = Vec::new();
    for folder in &folders {
        files.extend(files_with_results(project, folder, &folders)?);
    }
    let mut entries = read_entries(project, &files, diagnostics);
    stopped::add_walks(&mut entries, project, &files, diagnostics);
    Ok(entries)
}

fn from_root(project: &Project, given: &str, session: &Session) -> String {
    fs::relative(&project.root, &resolve(&session.cwd, given))
}

fn files_with_results(project: &Project, folder: &str, all: &[String]) -> Result<Vec<String>, Diagnostic> {
    let files = fs::list_if_there(&project.root, folder)?;
    // A shard that got no tests leaves an empty folder.
    let is_result = |file: &String| file.ends_with(Record::ENDING) || file.ends_with(StoppedWalk::ENDING);
    if files.iter().any(is_result) || (all.len() > 1 && project.path(folder).is_dir()) {
        return Ok(files);
    }
    Err(Diagnostic::error(code::USAGE, format!("there are no results in {folder}"))
        .help("run `artk-autogen verify` first, or name the folders that hold its `*.verify.json` files"))
}

/// A file that cannot be read becomes a diagnostic, and the others are still shown.
fn read_entries(project: &Project, files: &[String], diagnostics: &mut Vec<Diagnostic>) -> Vec<Entry> {
    let (mut records, mut logs) = (Vec::new(), BTreeMap::new());
    for file in files {
        let read = || project.source(file).map(|found| found.unwrap_or_else(|| SourceFile::new(file, "")));
        if file.ends_with(Record::ENDING) {
            records.extend(read().and_then(|file| Record::parse(&file)).map_err(|error| diagnostics.push(error)));
        } else if file.ends_with(HealLog::ENDING) {
            let log = read().and_then(|file| HealLog::parse(&file)).map_err(|error| diagnostics.push(error));
            logs.extend(log.map(|log| (log.journey_id.clone(), log)));
        }
    }
    let entry = |Record { verdict, finished_at, .. }| Entry {
        screenshot: screenshot_of(&verdict, project, files),
        // A repair that was not made is of no interest once the Journey passes.
        heal: logs.remove(&verdict.journey_id).filter(|log| log.status == "healed" || !verdict.passed()),
        verdict,
        finished_at,
        stops: Vec::new(),
    };
    merge_records(records).into_iter().map(entry).collect()
}

fn screenshot_of(verdict: &Verdict, project: &Project, files: &[String]) -> Option<Vec<u8>> {
    evidence_file(verdict.failure.as_ref()?.screenshot()?, project, files)
}

/// A shard's folder may have been moved, so the file is found by its path below the reports folder.
fn evidence_file(path: &str, project: &Project, files: &[String]) -> Option<Vec<u8>> {
    let below = &path[path.rfind("evidence/")?..];
    fs::read(&project.path(files.iter().find(|file| file.ends_with(below))?)).ok()?
}

/// A Journey with no result must not go unnoticed, and the result of one that is gone must not linger.
fn match_to_project(entries: &mut Vec<Entry>, project: &Project, session: &Session) -> Result<(), Diagnostic> {
    if project.config_file.is_none() {
        return Ok(());
    }
    let set = project.journeys(&Selection::default(), session)?;
    entries.retain(|entry| set.all.iter().any(|loaded| loaded.journey.id == entry.verdict.journey_id));
    for journey in set.chosen().map(|loaded| &loaded.journey) {
        if !entries.iter().any(|entry| entry.verdict.journey_id == journey.id) {
            let verdict = Verdict::without_run(journey, VerdictStatus::NotRun, "there is no result for it");
            entries.push(Entry::of(verdict));
        }
    }
    Ok(())
}

impl Entry {
    /// For a verdict that was never stored.
    pub fn of(verdict: Verdict) -> Self {
        Self { verdict, finished_at: String::new(), screenshot: None, heal: None, stops: Vec::new() }
    }

    fn shortfall(&self) -> Option<Diagnostic> {
        let verdict = &self.verdict;
        let reason = verdict.reason.as_ref().filter(|_| verdict.status != VerdictStatus::NotApplicable)?;
        let message = format!("{}, {}: {reason}", verdict.journey_id, verdict.status.label());
        let line = verdict.failure.as_ref().and_then(|failure| failure.line);
        let line = line.or(self.stops.first().filter(|stop| stop.file == verdict.file).and_then(|stop| stop.line));
        Some(Diagnostic { line, ..Diagnostic::error(code::VERIFY_FAILED, message).in_file(&verdict.file) })
    }
}
