//! Noting what each action of a walk does, and holding a replacement to what the old element did.

use super::Remark;
use super::walker::Walker;
use crate::ir::{Action, Operation, Origin, Primitive, Step};
use crate::page::effect::{Effect, Guard, Notes, Standing};
use crate::page::fingerprint::effect_key;
use crate::runner::session::{Fault, Session, Stop};
use crate::source::{Severity, code};

#[derive(Default)]
pub struct Effects<'a> {
    pub notes: Notes,
    /// The page has not been looked at since the last action.
    is_open: bool,
    /// The replacement that the action at hand is about to use.
    pub next: Option<Candidate>,
    /// Those that have been used, in order.
    trials: Vec<Trial<'a>>,
    refusal: Option<Box<Remark>>,
}

pub struct Candidate {
    /// Such as `the "Apply" button`.
    pub description: String,
    pub standing: Standing,
    /// Its place among the walk's repairs.
    pub repair: usize,
}

struct Trial<'a> {
    candidate: Candidate,
    origin: Origin,
    step: usize,
    old: &'a Effect,
    is_judged: bool,
}

/// A check, the answer to a dialog and the move to a new tab belong to the action before them.
fn acts(step: &Step) -> bool {
    use Primitive::{AcceptDialog, DismissDialog, SwitchToNewTab, WaitForLoading, WaitForResponse};
    let follows = matches!(
        step.primitive,
        AcceptDialog { .. } | DismissDialog | SwitchToNewTab | WaitForLoading { .. } | WaitForResponse { .. }
    );
    !follows && !step.primitive.is_check()
}

impl<'a> Walker<'a> {
    /// What the step, which is about to be performed, did in the last green walk.
    pub fn old_effect(&self, owner: &str, step: &Step) -> Option<&'a Effect> {
        let key = self.effects.notes.free_key(&effect_key(&self.plan.id, owner, &step.key));
        self.job.fingerprints.get(&self.plan.id)?.effects.get(&key)
    }

    /// Before a step's elements are looked for, which may move the pointer.
    pub fn end_action_before(&mut self, session: &mut Session, step: &Step) -> Result<(), Fault> {
        if acts(step) { self.end_action(session) } else { Ok(()) }
    }

    pub fn end_action(&mut self, session: &mut Session) -> Result<(), Fault> {
        if std::mem::take(&mut self.effects.is_open) {
            let is_on_trial = self.effects.trials.iter().any(|trial| !trial.is_judged);
            let seen = session.ask().end_action(is_on_trial)?;
            self.effects.notes.take(&seen, &session.values);
        }
        Ok(())
    }

    pub fn forget_action(&mut self, session: &mut Session) {
        self.forget_actions_from(session, self.effects.notes.step().saturating_sub(1));
    }

    /// Keeps the effects of the first `kept` actions.
    pub fn forget_actions_from(&mut self, session: &mut Session, kept: usize) {
        let _ = self.end_action(session);
        (kept..self.effects.notes.step()).for_each(|_| self.effects.notes.forget_last());
        let _ = session.ask().forget_actions(kept);
    }

    /// Right before a step is performed.
    pub fn begin_action(&mut self, session: &mut Session, operation: &Operation) -> Result<(), Stop> {
        let Operation { owner, step, .. } = *operation;
        let (old, candidate) = (self.old_effect(owner, step), self.effects.next.take());
        if !acts(step) {
            return self.review(session, |_| false);
        }
        if let (Some(_), Some(_), None) = (old, &candidate, &session.guard) {
            session.guard = Some(Guard::new(self.job.fingerprints[&self.plan.id].effects.values()));
        }
        let seen = session.ask().begin_action()?;
        self.effects.notes.take(&seen, &session.values);
        let review = self.review(session, |awaits| !awaits);

        let Effects { notes, trials, is_open, .. } = &mut self.effects;
        let entered = match step.primitive.action() {
            Some(Action::Fill(text) | Action::Select(text)) => Some(session.values.expand(text)),
            _ => None,
        };
        notes.begin(&effect_key(&self.plan.id, owner, &step.key), entered);
        *is_open = true;
        if let (Some(old), Some(guard)) = (old, &mut session.guard) {
            guard.watch(notes, old, candidate.as_ref().map(|candidate| candidate.standing));
            let origin = step.origin.clone();
            trials.extend(candidate.map(|candidate| Trial {
                candidate,
                origin,
                step: notes.step(),
                old,
                is_judged: false,
            }));
        }
        review
    }

    /// After the Journey's steps, and again after its clean-up. A refusal explains more than the failure that it led to.
    pub fn conclude(&mut self, session: &mut Session, outcome: Result<(), Box<Remark>>) -> Result<(), Box<Remark>> {
        let may_be_rerun = session.guard.is_some() && outcome.is_ok() && self.effects.is_open;
        // Without the browser the last effect stays empty, which proves nothing.
        let _ = self.end_action(session);
        if may_be_rerun {
            // What a timer sends later must be stopped here, since nothing guards the rerun.
            let _ = session.ask().outwait_timers();
        }
        let _ = self.review(session, |awaits| !awaits || outcome.is_ok());
        self.effects.notes.forget_values();
        self.effects.trials.iter_mut().for_each(|trial| trial.is_judged = true);
        let has_elements = |owner: &String| {
            [self.job.fingerprints, &self.walked.fingerprints]
                .iter()
                .any(|all| all.get(owner).is_some_and(|known| !known.elements.is_empty()))
        };
        if self.plan.steps_with_flows(self.job.flows).iter().any(|(owner, _)| has_elements(&(*owner).to_owned())) {
            self.walked.fingerprints.entry(self.plan.id.clone()).or_default().effects = self.effects.notes.effects();
        }
        self.effects.refusal.clone().map_or(outcome, Err)
    }

    /// `is_due` says whether to judge a trial, given whether its value has yet to turn up. Only the first refusal stops
    /// a step, so that the clean-up still runs.
    fn review(&mut self, session: &mut Session, is_due: impl Fn(bool) -> bool) -> Result<(), Stop> {
        let Effects { notes, trials, refusal: refusal @ None, .. } = &mut self.effects else { return Ok(()) };
        let stopped = session.guard.as_ref().and_then(|guard| guard.stopped.as_ref());
        let mut objection = stopped.and_then(|(step, write)| {
            let at = trials.iter().rposition(|trial| trial.step <= *step)?;
            let (sender, green) = match trials[at].step == *step {
                true => ("it tried", "the old element"),
                false => ("with it, a later step tried", "the Journey"),
            };
            Some((
                at,
                format!("{sender} to send {write}, which {green} did not; the request was stopped in the browser"),
            ))
        });
        for (at, trial) in trials.iter_mut().enumerate().filter(|(_, trial)| !trial.is_judged) {
            let new = notes.effect(trial.step);
            if objection.is_none() && is_due(trial.old.awaits(new)) {
                trial.is_judged = true;
                objection = trial.old.objection(new, trial.candidate.standing).map(|why| (at, why));
                if objection.is_none() && trial.candidate.standing == Standing::Placed {
                    let reasons = &mut self.walked.repairs[trial.candidate.repair].reasons;
                    reasons.push("it has the same effect".to_owned());
                }
            }
        }
        let Some((at, why)) = objection else { return Ok(()) };
        let Trial { candidate, origin, .. } = &trials[at];
        let message = format!("the element is gone; {} is not it, since {why}", candidate.description);
        let remark = Remark { severity: Severity::Error, ..Remark::warning(code::HEAL_EXHAUSTED, origin, message, "") };
        self.walked.lost_element = true;
        Err(Stop::At(refusal.insert(Box::new(remark)).clone()))
    }
}
