//! `validate`: the static gate. It judges Journeys and their code as they are on disk, and starts no browser.

mod eslint;
mod paths;
mod schema;

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use rayon::prelude::*;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{JourneyResult, JourneyStatus, Outcome};
use crate::host::{Session, fs};
use crate::lint::{self, Place, Suite, Target};
use crate::source::{Diagnostic, Severity, SourceFile, code};
use crate::workspace::{JourneySet, Location, Prepared, Project, Selection};
use schema::Checked;

#[derive(Default, clap::Args, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct ValidateOptions {
    #[command(flatten)]
    #[serde(flatten)]
    pub location: Location,
    #[command(flatten)]
    #[serde(flatten)]
    pub selection: Selection,
    /// Apply the safe fixes, and report what is left
    #[arg(long)]
    pub fix: bool,
    /// Also run the project's own ESLint, as `validation.eslint.enabled` does
    #[arg(long)]
    pub lint: bool,
    /// Treat warnings as errors
    #[arg(long)]
    pub strict: bool,
}

#[derive(Clone, Debug, Default, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Validate {
    /// How many files of code were linted.
    #[serde(rename = "filesLinted")]
    pub files: usize,
    /// The files that `fix` changed.
    pub fixed: Vec<String>,
    /// How many of the findings `fix` would put right.
    pub fixable: usize,
    /// What the paths of the findings start from.
    #[serde(skip)]
    pub root: PathBuf,
}

/// What to do beside checking some Journeys.
#[derive(Default)]
struct Request {
    /// Files to lint though no chosen Journey may use them.
    files: Vec<(String, Place)>,
    /// Those of them that were only found in a folder, and may belong to another test runner.
    swept_up: BTreeSet<String>,
    fix: bool,
    eslint: bool,
    strict: bool,
    /// How the code stands, if the caller knows.
    prepared: Option<Prepared>,
}

pub fn run(options: &ValidateOptions, session: &Session) -> Result<Outcome<Validate>, Diagnostic> {
    let Selection { journey_id, journey_ids, paths, tier, scope } = &options.selection;
    let has_filter = journey_id.is_some() || !journey_ids.is_empty() || tier.is_some() || scope.is_some();
    let project = Project::open_or_default(&options.location, session)?;
    let given = paths::sort_out(paths, &project, session)?;
    let wants_journeys = has_filter || paths.is_empty() || !given.journeys.is_empty();
    if wants_journeys && project.config_file.is_none() {
        let help = "run `npx artk-autogen init`, or name the Playwright files to lint: `artk-autogen validate tests`";
        Project::open(&options.location, session).map_err(|error| error.help(help))?;
    }
    let selection = Selection { paths: given.journeys, ..options.selection.clone() };
    let journeys = if wants_journeys { project.journeys(&selection, session)? } else { JourneySet::default() };

    let named = given.named.union(&given.swept_up).map(|file| (file.clone(), Place::Elsewhere));
    let request = Request {
        files: if has_filter || !paths.is_empty() { named.collect() } else { paths::of_instance(&project)? },
        swept_up: &given.swept_up - &given.named,
        fix: options.fix,
        eslint: options.lint,
        strict: options.strict,
        prepared: None,
    };
    let mut outcome = validate(&project, &journeys, request, session)?;
    let of_config = project.warnings.iter().map(|found| raised(found.clone(), options.strict));
    outcome.diagnostics.splice(0..0, of_config);
    Ok(Outcome::new(outcome.details, outcome.journeys, outcome.diagnostics))
}

/// Validates the chosen Journeys, their specs and the modules that those import.
/// The findings include the Journeys' own, but not `project.warnings`.
pub fn check(
    project: &Project,
    journeys: &JourneySet,
    prepared: Prepared,
    session: &Session,
) -> Result<Outcome<Validate>, Diagnostic> {
    validate(project, journeys, Request { prepared: Some(prepared), ..Request::default() }, session)
}

fn validate(
    project: &Project,
    journeys: &JourneySet,
    request: Request,
    session: &Session,
) -> Result<Outcome<Validate>, Diagnostic> {
    let settings = &project.config.settings;
    let mut diagnostics = lint::check_settings(&settings.validation);
    let mut places: BTreeMap<String, Place> = request.files.iter().cloned().collect();
    places.extend(schema::specs(project, journeys));

    let read = |file: &str| fs::read_text(&project.path(file)).ok().flatten();
    let sources = read_sources(project, &places, &mut diagnostics);
    session.check_interrupt()?;
    let mut suite = Suite::load(&sources, &read);
    let targets = targets(&suite, &places, &request.swept_up, &settings.paths.modules_dir);
    let journey_texts: Vec<_> = journeys.all.iter().map(|loaded| loaded.journey.file.text.as_str()).collect();
    let options = lint::Options {
        fixtures_import: settings.generation.fixtures_import.as_deref(),
        journey_texts: &journey_texts,
        is_interrupted: &|| session.check_interrupt().is_err(),
        ..lint::Options::new(&settings.validation)
    };

    let fixed = if request.fix { lint::fix_suite(&mut suite, &targets, &options, &read) } else { Vec::new() };
    session.check_interrupt()?;
    for file in &fixed {
        fs::write(&project.path(&file.path), &file.text)?;
    }
    let reports = lint::check(&suite, &targets, &options);
    session.check_interrupt()?;
    let fixable = reports.iter().map(|report| report.fixable).sum();
    let mut in_code: Vec<_> = reports.into_iter().flat_map(|report| report.diagnostics).collect();
    if request.eslint || settings.validation.eslint.enabled {
        let files: Vec<_> = targets.iter().map(|(index, _)| suite.source(*index)).collect();
        eslint::merge(project, &files, &mut in_code, session)?;
    }
    in_code.sort_by(|left, right| (&left.file, left.line, left.column).cmp(&(&right.file, right.line, right.column)));

    let (checked, of_no_journey) = schema::check(project, journeys, request.prepared)?;
    let is_fault = |found: &Diagnostic| found.is_error() || (request.strict && found.severity == Severity::Warning);
    let faulty_files = suite
        .affected_by(&in_code.iter().filter(|found| is_fault(found)).flat_map(|found| found.file.as_deref()).collect());
    let results = checked.iter().map(|journey| result(journey, &faulty_files, &is_fault)).collect();
    diagnostics.extend(of_no_journey);
    diagnostics.extend(checked.into_iter().flat_map(|journey| journey.diagnostics).chain(in_code));
    // Journeys that share a module or a flow share its findings.
    let mut seen = BTreeSet::new();
    diagnostics.retain(|found| seen.insert((found.file.clone(), found.line, found.column, found.message.clone())));

    let fixed = fixed.into_iter().map(|file| file.path).collect();
    let details = Validate { files: targets.len(), fixed, fixable, root: project.root.clone() };
    Ok(Outcome::new(details, results, diagnostics.into_iter().map(|found| raised(found, request.strict)).collect()))
}

/// A file that is missing is left to the schema layer to report.
fn read_sources(
    project: &Project,
    places: &BTreeMap<String, Place>,
    diagnostics: &mut Vec<Diagnostic>,
) -> Vec<SourceFile> {
    let texts: Vec<_> = places.par_iter().map(|(file, _)| (file, fs::read_text(&project.path(file)))).collect();
    let mut sources = Vec::new();
    for (file, text) in texts {
        match text {
            Ok(text) => sources.extend(text.map(|text| SourceFile::new(file, text))),
            Err(error) => diagnostics.push(error.in_file(file)),
        }
    }
    sources
}

/// The files that were asked for, and the modules that the specs among them import.
fn targets(
    suite: &Suite,
    places: &BTreeMap<String, Place>,
    swept_up: &BTreeSet<String>,
    modules_dir: &str,
) -> Vec<Target> {
    let mut targets = BTreeMap::new();
    for (index, source) in suite.sources().enumerate() {
        let is_foreign = || swept_up.contains(&source.path) && suite.is_for_another_runner(index);
        targets.extend(places.get(&source.path).filter(|_| !is_foreign()).map(|place| (index, place.clone())));
    }
    let mut waiting: Vec<_> =
        targets.iter().filter(|(_, place)| **place != Place::Elsewhere).map(|(index, _)| *index).collect();
    while let Some(index) = waiting.pop() {
        for imported in
            suite.imported_by(index).filter(|&imported| suite.source(imported).path.starts_with(modules_dir))
        {
            targets.entry(imported).or_insert_with(|| {
                waiting.push(imported);
                Place::Module
            });
        }
    }
    targets.into_iter().collect()
}

fn result(checked: &Checked, faulty_files: &BTreeSet<&str>, is_fault: &dyn Fn(&Diagnostic) -> bool) -> JourneyResult {
    let faults: Vec<_> = checked.diagnostics.iter().filter(|found| is_fault(found)).map(|found| found.code).collect();
    let has_faulty_code = checked.specs.iter().any(|spec| faulty_files.contains(spec.as_str()));
    let status = if faults.contains(&code::MAPPING_BLOCKED) {
        JourneyStatus::Blocked
    } else if has_faulty_code || faults.iter().any(|fault| *fault != code::STALE) {
        JourneyStatus::Invalid
    } else if faults.is_empty() {
        JourneyStatus::Valid
    } else {
        JourneyStatus::Stale
    };
    JourneyResult::new(&checked.journey.id, &checked.journey.file.path, status)
}

fn raised(found: Diagnostic, strict: bool) -> Diagnostic {
    if strict && found.severity == Severity::Warning {
        Diagnostic { severity: Severity::Error, ..found }
    } else {
        found
    }
}
