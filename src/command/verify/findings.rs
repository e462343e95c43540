//! A verdict as a command reports it: a result, a diagnostic at the Journey's sentence, and a stored record.

use crate::command::{JourneyResult, JourneyStatus};
use crate::host::{clock, fs};
use crate::source::{Diagnostic, Severity, SourceFile, code};
use crate::verdict::{Failure, FailureClass, Record, Shard, Subject, Verdict, VerdictStatus};
use crate::workspace::Project;

const MOST_CONSOLE_ERRORS: usize = 3;

pub fn result_of(verdict: &Verdict) -> JourneyResult {
    let status = match verdict.status {
        VerdictStatus::Passed if verdict.healed => JourneyStatus::Healed,
        VerdictStatus::Passed => JourneyStatus::Passed,
        VerdictStatus::Failed => JourneyStatus::Failed,
        VerdictStatus::Flaky => JourneyStatus::Flaky,
        VerdictStatus::NotRepeatable => JourneyStatus::NotRepeatable,
        VerdictStatus::NotRun => JourneyStatus::NotRun,
        VerdictStatus::NotApplicable => JourneyStatus::NotApplicable,
    };
    let mut result = JourneyResult::new(&verdict.journey_id, &verdict.file, status);
    result.reason = verdict.reason.clone();
    result.failure = verdict.failure.clone();
    result
}

/// Nothing for a pass.
pub fn diagnostic_of(project: &Project, subject: &Subject, verdict: &Verdict) -> Option<Diagnostic> {
    let (journey, reason) = (subject.journey, verdict.reason.as_deref()?);
    let Some(failure) = &verdict.failure else {
        let found = Diagnostic::error(code::VERIFY_FAILED, format!("{} was not run: {reason}", journey.id));
        let help = format!("a test that does not run proves nothing; its spec is {}", subject.spec.path);
        return Some(found.help(help).at(&journey.file, journey.id_span));
    };
    let is_tolerated = verdict.passed_on_retry() && !project.config.settings.verify.fail_on_flaky;
    let severity = if is_tolerated { Severity::Warning } else { Severity::Error };
    let verb = if verdict.status == VerdictStatus::Failed { "" } else { "is " };
    let outcome = format!("{} {verb}{} ({})", journey.id, verdict.status.label(), failure.class.label());
    let message = if failure.account.expected.is_some() {
        let place = failure.address().map(|address| format!(" on {address}")).unwrap_or_default();
        let circumstances = verdict.circumstances().map(|words| format!(": {words}")).unwrap_or_default();
        failure.account.under(&format!("{outcome}{place}{circumstances}"))
    } else {
        format!("{outcome}: {reason}")
    };
    let found = Diagnostic::new(severity, failure.code(), message).help(help_for(failure, subject));
    let site = failure.site.map(|index| &subject.sites[index].site);
    let files: [&SourceFile; 2] = [&journey.file, &project.config.journeys.file];
    Some(match site.and_then(|site| Some((site, files.into_iter().find(|file| file.path == site.file)?))) {
        Some((site, file)) => found.at(file, site.span),
        None => found.at(&journey.file, journey.id_span),
    })
}

/// One fault is one error: that healing could not get past the sentence that failed is a note on that failure.
pub(super) fn beside(failure: Option<&Diagnostic>, of_healing: Diagnostic) -> Diagnostic {
    let is_same_fault = |failure: &&Diagnostic| {
        let is_same_place =
            of_healing.line.is_none() || (&of_healing.file, of_healing.line) == (&failure.file, failure.line);
        of_healing.code == code::HEAL_EXHAUSTED && of_healing.is_error() && failure.is_error() && is_same_place
    };
    let Some(failure) = failure.filter(is_same_fault) else { return of_healing };
    let is_new = |line: &&str| !failure.message.lines().any(|said| said == *line);
    let message = of_healing.message.lines().filter(is_new).collect::<Vec<_>>().join("\n");
    Diagnostic { severity: Severity::Info, message, excerpt: None, ..of_healing }
}

pub fn of_clean_up(subject: &Subject, verdict: &Verdict) -> Option<Diagnostic> {
    let (journey, failed) = (subject.journey, verdict.failed_clean_up.as_ref()?);
    let message = format!("the clean-up of {} failed: {}", journey.id, failed.error);
    let span = failed.line.map_or(journey.id_span, |line| journey.file.line_span(line as usize));
    let help = "the rest of the clean-up did not run, so the test's data may still be in the app";
    Some(Diagnostic::warning(code::CLEAN_UP_FAILED, message).help(help).at(&journey.file, span))
}

fn help_for(failure: &Failure, subject: &Subject) -> String {
    let evidence = &failure.evidence;
    let mut lines = vec![failure.advice(&subject.journey.id)];
    if subject.test_count > 1 {
        lines.push(format!("test: {}", failure.test));
    }
    if failure.class == FailureClass::Script {
        lines.extend(failure.frames.first().map(|frame| format!("thrown at {}:{}", frame.file, frame.line)));
    }
    let uncaught = evidence.console_errors.iter().filter(|error| error.starts_with("Uncaught"));
    lines.extend(uncaught.take(MOST_CONSOLE_ERRORS).map(|error| format!("console: {error}")));
    for artifact in evidence.artifacts.iter().filter(|kept| ["screenshot", "trace"].contains(&kept.name.as_str())) {
        let caution = if artifact.sensitive { " (sensitive: it may hold cookies and passwords)" } else { "" };
        lines.push(format!("{}: {}{caution}", artifact.name, artifact.path));
    }
    if evidence.withheld.iter().any(|name| name == "screenshot") {
        lines.push("screenshot: dropped, since it may show a secret; the foundation's fixtures mask theirs".to_owned());
    }
    if evidence.withheld.iter().any(|name| name == "trace") {
        lines.push("trace: dropped, since it holds a secret; `--keep-trace` keeps it".to_owned());
    }
    lines.join("\n")
}

fn record_path(project: &Project, id: &str, shard: Option<Shard>) -> String {
    project.report_file(&Record::file_name(id, shard))
}

/// A Journey can move to another shard, and its record from this one would then be joined to the new one.
pub(super) fn forget_shard(project: &Project, subjects: &[Subject], shard: Shard) -> Result<(), Diagnostic> {
    let mut files = subjects.iter().map(|subject| record_path(project, &subject.journey.id, Some(shard)));
    files.try_for_each(|file| fs::remove(&project.path(file)))
}

/// Writes `<id>.verify.json`, and returns its path from the root.
pub fn store(project: &Project, verdict: &Verdict) -> Result<String, Diagnostic> {
    let file = record_path(project, &verdict.journey_id, verdict.run.shard);
    let record = Record::new(verdict.clone(), clock::now());
    fs::replace(&project.root.join(&file), record.to_json().as_bytes())?;
    Ok(file)
}
