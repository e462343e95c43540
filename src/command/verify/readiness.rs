//! Which of the chosen Journeys can be run: those that are valid, apply to this app, and have current code
//! whose checks can still fail.

use rayon::prelude::*;

use super::edits;
use crate::command::JourneyStatus;
use crate::compile::emit::Spec;
use crate::compile::reconcile::JourneyCode;
use crate::config::Login;
use crate::host::{Session, fs};
use crate::journey::Journey;
use crate::source::{Diagnostic, SourceFile, code, has_errors};
use crate::verdict::{Subject, Verdict, VerdictStatus};
use crate::workspace::{JourneySet, LoadedJourney, Prepared, Project};

#[derive(Default)]
pub struct Readiness<'a> {
    pub subjects: Vec<Subject<'a>>,
    pub held_back: Vec<(JourneyStatus, Verdict)>,
    pub diagnostics: Vec<Diagnostic>,
}

/// Why a Journey is not run: its status, and at least one finding.
struct Obstacle(JourneyStatus, Vec<Diagnostic>);

impl<'a> Readiness<'a> {
    pub fn of(
        project: &Project,
        set: &'a JourneySet,
        prepared: &Prepared,
        session: &Session,
    ) -> Result<Self, Diagnostic> {
        let chosen: Vec<&LoadedJourney> = set.chosen().collect();
        let checked: Vec<_> = (&chosen, &prepared.journeys)
            .into_par_iter()
            .map(|(loaded, code)| check(project, session, loaded, code, prepared.spec(&code.id)))
            .collect();

        let shared = prepared.shared_diagnostics.iter().filter(|found| found.is_error());
        let diagnostics = set.diagnostics.iter().chain(shared).cloned().collect();
        let mut readiness = Self { diagnostics, ..Self::default() };
        let ready: Vec<&Subject> = checked.iter().flatten().collect();
        let (mut gutted, warnings) = edits::review(project, prepared, &ready)?;
        readiness.diagnostics.extend(warnings);
        for (loaded, checked) in chosen.into_iter().zip(checked) {
            match (checked, gutted.remove(&loaded.journey.id)) {
                (Ok(subject), None) => readiness.subjects.push(subject),
                (Ok(_), Some(errors)) => readiness.hold_back(&loaded.journey, Obstacle(JourneyStatus::NotRun, errors)),
                (Err(obstacle), _) => readiness.hold_back(&loaded.journey, obstacle),
            }
        }
        Ok(readiness)
    }

    fn hold_back(&mut self, journey: &Journey, Obstacle(status, findings): Obstacle) {
        let reason = findings.first().map(|found| found.message.clone()).unwrap_or_default();
        let applies = status != JourneyStatus::NotApplicable;
        let verdict_status = if applies { VerdictStatus::NotRun } else { VerdictStatus::NotApplicable };
        self.held_back.push((status, Verdict::without_run(journey, verdict_status, reason)));
        // Journeys that share a broken module share its error.
        let unseen: Vec<_> = findings.into_iter().filter(|found| !self.diagnostics.contains(found)).collect();
        self.diagnostics.extend(unseen);
    }
}

fn check<'a>(
    project: &Project,
    session: &Session,
    loaded: &'a LoadedJourney,
    code: &JourneyCode,
    spec: Option<&Spec>,
) -> Result<Subject<'a>, Obstacle> {
    let journey = &loaded.journey;
    let about_it = |found: Diagnostic| vec![found.at(&journey.file, journey.id_span)];
    let errors = || code.diagnostics.iter().filter(|found| found.is_error());
    let has_error = |wanted| errors().any(|found| found.code == wanted);
    let obstacle = |status| Err(Obstacle(status, errors().cloned().collect()));
    if has_errors(&loaded.diagnostics) || has_error(code::JOURNEY_SCHEMA_INVALID) {
        return obstacle(JourneyStatus::Invalid);
    }
    if let Some(reason) = why_not_applicable(project, session, journey) {
        let found = Diagnostic::warning(code::NOT_APPLICABLE, reason)
            .help("the flags that are on come from ARTK_FLAGS, else from `flags` in the config");
        return Err(Obstacle(JourneyStatus::NotApplicable, about_it(found)));
    }
    if let Some(found) = missing_state_file(project, journey) {
        return Err(Obstacle(JourneyStatus::NotRun, about_it(found)));
    }
    if code.has_errors() {
        return obstacle(if has_error(code::MAPPING_BLOCKED) { JourneyStatus::Blocked } else { JourneyStatus::NotRun });
    }
    let Some(spec) = spec.filter(|_| code.is_current) else {
        let has_spec = spec.is_some_and(|spec| project.path(&spec.path).is_file());
        let state = if has_spec { "is out of date" } else { "has not been generated" };
        let found = Diagnostic::error(code::STALE, format!("the code of {} {state}", journey.id))
            .help(format!("run `artk-autogen implement --journey {}`, or `gen` if no browser is at hand", journey.id));
        return Err(Obstacle(JourneyStatus::Stale, about_it(found)));
    };
    let missing = project.missing_secrets(&spec.needs, &journey.file, session);
    if !missing.is_empty() {
        return Err(Obstacle(JourneyStatus::NotRun, missing));
    }
    subject_of(project, journey, spec).map_err(|error| Obstacle(JourneyStatus::NotRun, vec![error]))
}

/// A Journey whose `spec` is current on disk.
fn subject_of<'a>(project: &Project, journey: &'a Journey, spec: &Spec) -> Result<Subject<'a>, Diagnostic> {
    let text = fs::read_text(&project.path(&spec.path))?.unwrap_or_default();
    let file = SourceFile::new(&spec.path, text);
    match &spec.feature {
        Some(feature) => Ok(Subject::of_feature(journey, file, spec.test_count, &spec.sites, &feature.step_of_site)),
        None => Subject::new(journey, file, spec.test_count, &spec.sites),
    }
}

/// The Journey's actor logs in by a state file, and nobody has supplied it.
pub fn missing_state_file(project: &Project, journey: &Journey) -> Option<Diagnostic> {
    let Login::StateFile(file) = &project.config.journeys.actors.get(&journey.actor)?.login else { return None };
    (!project.path(file).is_file()).then(|| {
        Diagnostic::error(code::VERIFY_FAILED, format!("the actor {} has no state file at {file}", journey.actor))
            .help(format!("log in by hand, and close the browser: npx playwright open --save-storage={file}"))
    })
}

/// Says why the Journey's `flags` rule it out, if they do.
pub fn why_not_applicable(project: &Project, session: &Session, journey: &Journey) -> Option<String> {
    if journey.required_flags.is_empty() && journey.forbidden_flags.is_empty() {
        return None;
    }
    // The run reports a `.env` that cannot be read.
    let from_env = project.env(session).ok()?.remove("ARTK_FLAGS");
    let is_on = |flag: &&String| match &from_env {
        Some(list) => list.split(',').any(|on| on.trim() == *flag),
        None => project.config.settings.flags.contains(flag),
    };
    let missing = journey.required_flags.iter().find(|flag| !is_on(flag));
    let unwanted = || journey.forbidden_flags.iter().find(is_on);
    missing
        .map(|flag| format!("it requires the flag `{flag}`, which is off"))
        .or_else(|| unwanted().map(|flag| format!("it forbids the flag `{flag}`, which is on")))
}
