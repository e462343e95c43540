//! Quarantine: a flaky Journey keeps running, and stops failing the build, until it is steady again.

use super::{Proof, VerifyOptions, prove};
use crate::host::Session;
use crate::journey::{FrontmatterUpdate, Journey, Status};
use crate::source::{Diagnostic, Severity, code};
use crate::verdict::{Subject, Verdict, VerdictStatus};
use crate::workspace::Project;

pub const RUNS_FOR_RELEASE: u32 = 3;

/// Moves the Journey in or out if that was asked for, and returns `finding` as it should be reported, with any note.
pub fn apply(
    project: &Project,
    options: &VerifyOptions,
    journey: &Journey,
    verdict: &Verdict,
    finding: Option<Diagnostic>,
) -> Result<Vec<Diagnostic>, Diagnostic> {
    let is_quarantined = journey.status == Status::Quarantined;
    let may_write = options.quarantine && !options.dry_run;
    let set_status = |status, reason: Option<String>| {
        let update = FrontmatterUpdate { status: Some(status), status_reason: Some(reason), ..Default::default() };
        project.update_journey(&journey.file.path, &update)
    };
    let note =
        |text: &str| Diagnostic::info(code::QUARANTINED, format!("{} {text}", journey.id)).in_file(&verdict.file);
    let mut found = Vec::from_iter(finding);
    match verdict.status {
        VerdictStatus::Flaky if may_write && !is_quarantined => {
            set_status(Status::Quarantined, Some(reason_to_store(verdict)))?;
            found.push(note("is now quarantined").help("it still runs, and its flakiness no longer fails `verify`"));
        }
        VerdictStatus::Passed if is_quarantined && may_write && verdict.run.repeats >= RUNS_FOR_RELEASE => {
            set_status(Status::Implemented, None)?;
            found.push(note(&format!("passed {} runs in a row, and is out of quarantine", verdict.run.repeats)));
        }
        VerdictStatus::Passed if is_quarantined => {
            let help =
                format!("`artk-autogen verify --journey {} --quarantine` releases it if it is steady", journey.id);
            found.push(note("passed, and is still quarantined").help(help));
        }
        VerdictStatus::Flaky if is_quarantined => found.iter_mut().for_each(|finding| {
            finding.severity = Severity::Warning;
            finding.help = Some("it is quarantined, so this does not fail the run".to_owned());
        }),
        _ => {}
    }
    Ok(found)
}

/// One failed run cannot tell a flake from a regression, so a quarantined Journey gets more. Only a pass excuses it.
pub fn give_second_chances(
    project: &Project,
    session: &Session,
    subjects: &[Subject],
    proof: &Proof,
    verdicts: &mut [Verdict],
) -> Result<(), Diagnostic> {
    let may_be_a_flake = |verdict: &Verdict| {
        let is_its_own = verdict.failure.as_ref().is_some_and(|failure| failure.code() == code::VERIFY_FAILED);
        verdict.status == VerdictStatus::Failed && is_its_own && proof.repeats < RUNS_FOR_RELEASE
    };
    let is_doubtful = |subject: &&Subject| {
        subject.journey.status == Status::Quarantined
            && verdicts.iter().any(|verdict| verdict.journey_id == subject.journey.id && may_be_a_flake(verdict))
    };
    let doubtful: Vec<Subject> = subjects.iter().filter(is_doubtful).cloned().collect();
    let more = Proof { repeats: RUNS_FOR_RELEASE.saturating_sub(proof.repeats), shard: None, ..proof.clone() };
    for again in prove(project, session, &doubtful, &more)? {
        let first = verdicts.iter_mut().find(|verdict| verdict.journey_id == again.journey_id);
        first.into_iter().for_each(|verdict| verdict.add_later_runs(&again));
    }
    Ok(())
}

/// It is committed, so it names the sentence and nothing that a run saw, such as an address or a run's ID.
fn reason_to_store(verdict: &Verdict) -> String {
    let sentence = verdict.failure.as_ref().and_then(|failure| failure.sentence.as_deref());
    let how = match verdict.runs - verdict.passed_runs {
        0 => "passed only on a retry".to_owned(),
        failed => format!("failed {failed} of {} runs", verdict.runs),
    };
    format!("flaky, {how}{}", sentence.map(|sentence| format!(", at: {sentence}")).unwrap_or_default())
}
