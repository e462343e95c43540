//! `gen`: Journeys to specs and modules, offline.

mod settle;
#[cfg(test)]
mod tests;
mod watch;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use watch::watch;

use super::{JourneyResult, JourneyStatus, Outcome};
use crate::compile::reconcile::{FileChange, JourneyCode, UnusedItem};
use crate::host::{Session, fs};
use crate::source::{Diagnostic, code, has_errors};
use crate::workspace::{
    JourneySet, LoadedJourney, Location, Prepared, Project, Purpose, Selection, Workspace, resolve, unused_warnings,
};

#[derive(Clone, Debug, Default, clap::Args, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct GenerateOptions {
    #[command(flatten)]
    #[serde(flatten)]
    pub selection: Selection,
    /// Write nothing, and fail if a file is out of date
    #[arg(long)]
    pub check: bool,
    /// Write nothing, and show what would change
    #[arg(long)]
    pub dry_run: bool,
    /// Remove the unedited specs, members and catalog entries that no Journey uses
    #[arg(long)]
    pub prune: bool,
    /// Where specs go, in place of `paths.journeyTestDir`
    #[arg(short = 'o', long = "output", value_name = "DIR")]
    pub output_dir: Option<String>,
    #[command(flatten)]
    #[serde(flatten)]
    pub location: Location,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Generate {
    /// False with `check` or `dryRun`.
    pub written: bool,
    /// The files that changed, or would.
    pub files: Vec<GeneratedFile>,
    /// The spec of each chosen Journey that has one.
    pub specs: Vec<GeneratedSpec>,
    pub unused: Vec<UnusedItem>,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct GeneratedFile {
    pub file: String,
    pub action: FileAction,
    /// A unified diff, with `dryRun`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub diff: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum FileAction {
    Created,
    Updated,
    Removed,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct GeneratedSpec {
    pub journey_id: String,
    pub file: String,
    pub tests: usize,
    /// How many of its targets have a default locator that no page has confirmed.
    pub unverified: usize,
}

pub fn run(options: &GenerateOptions, session: &Session) -> Result<Outcome<Generate>, Diagnostic> {
    let written = !options.check && !options.dry_run;
    let merge = settle::settle(&options.location, written, session)?;
    if merge.is_stuck {
        let nothing = Generate { written, files: Vec::new(), specs: Vec::new(), unused: Vec::new() };
        return Ok(Outcome::new(nothing, Vec::new(), merge.conflicts));
    }
    let mut project = settle::open(&options.location, &merge, written, session)?;
    redirect(&mut project, options, session);
    let (mut workspace, lock) = match written {
        true => Workspace::open(&project, &options.selection, session).map(|(opened, lock)| (opened, Some(lock)))?,
        false => (Workspace::read(&project, &options.selection, session)?, None),
    };
    let purpose = if options.prune { Purpose::Pruning } else { Purpose::Writing };
    let mut prepared = workspace.prepare(&workspace.set, purpose)?;
    session.check_interrupt()?;
    let result = |(loaded, code): (&LoadedJourney, &JourneyCode)| {
        let is_invalid = has_errors(&loaded.diagnostics);
        JourneyResult::new(&code.id, &loaded.journey.file.path, status(code, is_invalid, written))
    };
    let journeys = workspace.set.chosen().zip(&prepared.journeys).map(result).collect();
    let files = settle::changes(&merge, &prepared).iter().map(|change| describe(change, options.dry_run)).collect();
    let lock = lock.filter(|_| prepared.all_changes().next().is_some());
    let ending = lock.map_or(Ok(()), |lock| lock.and_then(|_held| workspace.write_at_end(&mut prepared)));
    let set = workspace.set;

    let mut diagnostics = [project.warnings.clone(), set.diagnostics.clone(), prepared.diagnostics()].concat();
    diagnostics.extend(super::upgrade::loose::warning(&project));
    diagnostics.extend(unused_warnings(&prepared.unused));
    if options.check {
        diagnostics.extend(stale_errors(&prepared, &set));
    }
    let diagnostics = settle::with_findings(merge, diagnostics, options);
    let details = Generate { written, files, specs: specs(&prepared), unused: prepared.unused.clone() };
    // Freeing it all takes a tenth of the run, which the caller need not wait for.
    rayon::spawn(move || drop((prepared, set)));
    ending.map(|()| Outcome::new(details, journeys, diagnostics))
}

fn open(options: &GenerateOptions, session: &Session) -> Result<Project, Diagnostic> {
    let mut project = Project::open(&options.location, session)?;
    redirect(&mut project, options, session);
    Ok(project)
}

fn redirect(project: &mut Project, options: &GenerateOptions, session: &Session) {
    let output = options.output_dir.as_ref().map(|folder| fs::relative(&project.root, &resolve(&session.cwd, folder)));
    if let Some(folder) = output.filter(|folder| *folder != project.config.settings.paths.journey_test_dir) {
        let note = Diagnostic::info(code::IGNORED, "`--output` holds for this run only");
        project
            .warnings
            .push(note.help(format!("for other commands to find the specs, set `paths.journeyTestDir: {folder}`")));
        project.config.settings.paths.journey_test_dir = folder;
    }
}

fn status(code: &JourneyCode, is_invalid: bool, written: bool) -> JourneyStatus {
    let has_error = |wanted| code.diagnostics.iter().any(|found| found.is_error() && found.code == wanted);
    if is_invalid || has_error(code::JOURNEY_SCHEMA_INVALID) {
        JourneyStatus::Invalid
    } else if has_error(code::MAPPING_BLOCKED) {
        JourneyStatus::Blocked
    } else if code.is_current {
        JourneyStatus::Unchanged
    } else if written && code.is_writable {
        JourneyStatus::Generated
    } else {
        JourneyStatus::Stale
    }
}

/// One error for each Journey whose code is out of date, or else one for each other file that is.
fn stale_errors(prepared: &Prepared, set: &JourneySet) -> Vec<Diagnostic> {
    let error =
        |message: String| Diagnostic::error(code::STALE, message).help("run `artk-autogen gen` and commit the result");
    let stale = set.chosen().zip(&prepared.journeys).filter(|(_, code)| code.is_writable && !code.is_current);
    let journeys: Vec<Diagnostic> = stale
        .map(|(loaded, code)| {
            error(format!("the code of {} is out of date", code.id)).at(&loaded.journey.file, loaded.journey.id_span)
        })
        .collect();
    let file = |change: &FileChange| error(format!("{} is out of date", change.path)).in_file(&change.path);
    if journeys.is_empty() { prepared.all_changes().map(file).collect() } else { journeys }
}

fn describe(change: &FileChange, with_diff: bool) -> GeneratedFile {
    let action = match (&change.before, &change.after) {
        (None, _) => FileAction::Created,
        (_, None) => FileAction::Removed,
        _ => FileAction::Updated,
    };
    let diff = with_diff.then(|| change.diff());
    GeneratedFile { file: change.path.clone(), action, diff }
}

fn specs(prepared: &Prepared) -> Vec<GeneratedSpec> {
    let specs = prepared.generated.journeys.iter().filter_map(|journey| {
        let spec = journey.spec.as_ref()?;
        let (journey_id, file) = (journey.id.clone(), spec.path.clone());
        Some(GeneratedSpec { journey_id, file, tests: spec.test_count, unverified: journey.unverified })
    });
    specs.collect()
}
