//! `verify --heal`: propose a repair, regenerate, rerun, and keep it only if the rerun passes.

mod attempt;
pub mod log;
mod trial;

use super::project::Project;
use super::verify::{Mode, Proof, VerifyOptions};
use crate::host::Session;
use crate::source::Diagnostic;
use crate::verdict::{FailureClass, Symptom, Verdict, VerdictStatus};
use attempt::{Aim, Healer};

/// Heals what may be healed among the failed verdicts, and updates them.
pub fn run(
    project: &Project,
    session: &Session,
    options: &VerifyOptions,
    proof: &Proof,
    verdicts: &mut [Verdict],
) -> Result<Vec<Diagnostic>, Diagnostic> {
    let settings = &project.config.settings.heal;
    let attempts = options.mode.map_or(settings.max_attempts, Mode::repeats).min(settings.max_attempts);
    let proof = Proof { shard: None, ..proof.clone() };
    let mut diagnostics = Vec::new();
    for at in 0..verdicts.len() {
        if verdicts[at].status != VerdictStatus::Failed || !is_worth_trying(&verdicts[at]) {
            continue;
        }
        let healer = Healer { project, session, proof: &proof, aim: Aim::Repair, attempts, dry_run: options.dry_run };
        let healed = healer.heal(&mut verdicts[at])?;
        diagnostics.extend(healed.diagnostics);
        // One repair often mends every Journey that shares the locator, and their reruns are newer than what we hold.
        for newer in healed.sharers {
            if let Some(older) = verdicts.iter_mut().find(|older| older.journey_id == newer.journey_id) {
                *older = Verdict { healed: newer.passed() && (older.healed || !older.passed()), ..newer };
            }
        }
    }
    Ok(diagnostics)
}

/// For a Journey that passed its walk and then failed as code. Either the code outran the page, which a wait mends,
/// or the Journey passes only once.
pub fn after_grounding(
    project: &Project,
    session: &Session,
    verdict: &mut Verdict,
    proof: &Proof,
) -> Result<Vec<Diagnostic>, Diagnostic> {
    if verdict.failure.as_ref().is_none_or(|failure| failure.class == FailureClass::Environment) {
        return Ok(Vec::new());
    }
    let attempts = project.config.settings.heal.max_attempts.min(2);
    let healed = Healer { project, session, proof, aim: Aim::Steady, attempts, dry_run: false }.heal(verdict)?;
    if healed.walk_failed && verdict.status == VerdictStatus::Failed {
        verdict.status = VerdictStatus::NotRepeatable;
        verdict.reason = verdict.reason.take().map(|reason| format!("it passed the first time only; then {reason}"));
        verdict.failure.iter_mut().for_each(|failure| {
            (failure.class, failure.next) = (FailureClass::Data, crate::verdict::NextStep::ReworkJourney);
        });
    }
    Ok(if verdict.passed() { healed.diagnostics } else { Vec::new() })
}

/// No change to a test mends a server error, a refused log-in or clashing data.
fn is_worth_trying(verdict: &Verdict) -> bool {
    let Some(failure) = &verdict.failure else { return false };
    let server_failed = failure.evidence.failed_requests.iter().any(|request| request.starts_with('5'));
    match failure.class {
        FailureClass::Selector | FailureClass::Timing | FailureClass::Script => true,
        FailureClass::Environment | FailureClass::Data => false,
        FailureClass::Auth => {
            matches!(failure.symptom, Symptom::NotFound | Symptom::Ambiguous)
                && failure.evidence.failed_requests.is_empty()
        }
        FailureClass::AppBug | FailureClass::Navigation => !server_failed,
    }
}
