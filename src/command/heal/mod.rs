//! `verify --heal`: propose a repair, regenerate, rerun, and keep it only if the rerun passes.

mod attempt;
mod tell;
mod trial;

use std::collections::BTreeMap;

use super::verify::{Mode, Proof, VerifyOptions};
use crate::source::Diagnostic;
use crate::verdict::{FailureClass, NextStep, Symptom, Verdict, VerdictStatus};
use crate::workspace::Workspace;
use attempt::{Aim, Healer};

/// What healing has to say, by Journey.
pub type Findings = BTreeMap<String, Vec<Diagnostic>>;

/// Heals what may be healed among the failed verdicts, and updates them.
pub fn run(
    workspace: &mut Workspace,
    options: &VerifyOptions,
    proof: &Proof,
    verdicts: &mut [Verdict],
) -> Result<Findings, Diagnostic> {
    let settings = &workspace.project.config.settings.heal;
    let attempts = options.mode.map_or(settings.max_attempts, Mode::repeats).min(settings.max_attempts);
    let proof = Proof { shard: None, ..proof.clone() };
    let (mut findings, mut log_in_is_lost) = (Findings::new(), false);
    for at in 0..verdicts.len() {
        let id = verdicts[at].journey_id.clone();
        // Each further walk would be one more failed log-in, which may lock the account.
        if verdicts[at].log_in_failed && log_in_is_lost {
            continue;
        }
        if !is_worth_trying(&verdicts[at]) {
            findings.entry(id).or_default().extend(tell::of_fixed_data(workspace, &verdicts[at])?);
            continue;
        }
        let passed = verdicts.iter().map(|verdict| (verdict.journey_id.clone(), verdict.passed())).collect();
        let healer = Healer { proof: &proof, aim: Aim::Repair, attempts, dry_run: options.dry_run, passed };
        let healed = healer.heal(workspace, &mut verdicts[at])?;
        log_in_is_lost |= verdicts[at].log_in_failed;
        findings.insert(id.clone(), healed.diagnostics);
        // One repair often mends every Journey that shares the locator, and their reruns are newer than what we hold.
        for newer in healed.sharers {
            let Some(other) = verdicts.iter().position(|older| older.journey_id == newer.journey_id) else { continue };
            let older = &mut verdicts[other];
            if newer.passed() && could_be_mended(older) {
                findings.insert(newer.journey_id.clone(), vec![tell::of_sharer(&newer, &id)]);
                *older = Verdict { healed: true, ..newer };
            } else if !newer.passed() && (other > at || older.passed()) {
                *older = newer;
            }
        }
    }
    Ok(findings)
}

/// A check that failed, or a flaky run, is not made good by one later pass.
fn could_be_mended(verdict: &Verdict) -> bool {
    let is_of_the_app = |class| matches!(class, FailureClass::AppBug | FailureClass::Navigation);
    is_worth_trying(verdict) && verdict.failure.as_ref().is_none_or(|failure| !is_of_the_app(failure.class))
}

/// For a Journey that passed its walk and then failed as code. Either the code outran the page, which a wait mends,
/// or the Journey passes only once.
pub fn after_grounding(
    workspace: &mut Workspace,
    verdict: &mut Verdict,
    proof: &Proof,
) -> Result<Vec<Diagnostic>, Diagnostic> {
    let Some(class) = verdict.failure.as_ref().map(|failure| failure.class) else { return Ok(Vec::new()) };
    let passes_once = match class {
        FailureClass::Environment => false,
        FailureClass::Data => true,
        _ => {
            let attempts = workspace.project.config.settings.heal.max_attempts.min(2);
            let healer = Healer { proof, aim: Aim::Steady, attempts, dry_run: false, passed: BTreeMap::new() };
            let healed = healer.heal(workspace, verdict)?;
            if verdict.passed() {
                return Ok(healed.diagnostics);
            }
            healed.walk_failed
        }
    };
    if passes_once && verdict.status == VerdictStatus::Failed {
        verdict.status = VerdictStatus::NotRepeatable;
        verdict.reason = verdict.reason.take().map(|reason| format!("it passed the first time only; then {reason}"));
        verdict.failure.iter_mut().for_each(|failure| {
            (failure.class, failure.next) = (FailureClass::Data, NextStep::ReworkJourney);
        });
    }
    Ok(tell::of_fixed_data(workspace, verdict)?.into_iter().collect())
}

/// No change to a test mends a server error, a refused log-in or clashing data.
fn is_worth_trying(verdict: &Verdict) -> bool {
    let Some(failure) = verdict.failure.as_ref().filter(|_| verdict.status == VerdictStatus::Failed) else {
        return verdict.log_in_failed;
    };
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
