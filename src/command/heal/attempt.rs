//! The bounded loop for one Journey: what to try next.

use std::collections::BTreeMap;

use super::tell::{self, Teller};
use super::trial::{Patch, Trial};
use crate::bdd::emit::bdd;
use crate::catalog::{Change, Fix, Repair};
use crate::command::verify::Proof;
use crate::config::Format;
use crate::ir::Plan;
use crate::lint;
use crate::page::fingerprint::Fingerprints;
use crate::runner::walk::{Healing, Remark};
use crate::source::{Diagnostic, SourceFile, code};
use crate::verdict::{Failure, FailureClass, NextStep, Verdict};
use crate::workspace::heal_log::{self as log, HealLog};
use crate::workspace::{JourneySet, Site, Workspace};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Aim {
    Repair,
    /// Only waits, for code that has just been generated.
    Steady,
}

pub struct Healer<'a> {
    pub proof: &'a Proof<'a>,
    pub aim: Aim,
    pub attempts: u32,
    pub dry_run: bool,
    /// Whether each Journey of this run passes, as things stand.
    pub passed: BTreeMap<String, bool>,
}

#[derive(Default)]
pub struct Healed {
    pub diagnostics: Vec<Diagnostic>,
    /// The reruns of the other Journeys that a kept repair touches.
    pub sharers: Vec<Verdict>,
    /// The Journey could not be walked to its end even with all the time that it wanted.
    pub walk_failed: bool,
}

/// What the loop has so far.
struct State<'a, 'w> {
    /// The Journeys as they were planned, which the origins of steps point into.
    set: JourneySet,
    trial: Trial<'a, 'w>,
    repairs: Vec<Repair>,
    fingerprints: BTreeMap<String, Fingerprints>,
    log: Vec<log::Attempt>,
    stop: Option<Remark>,
    /// What to do in place of healing, if there is no heal.
    next: NextStep,
    lost_element: bool,
}

enum Ending {
    Kept(Box<Verdict>, Vec<Verdict>),
    Proposed,
    Refused(String),
    Exhausted(String),
}

impl Healer<'_> {
    pub fn heal(&self, workspace: &mut Workspace, verdict: &mut Verdict) -> Result<Healed, Diagnostic> {
        workspace.refresh()?;
        let plans = workspace.plans()?;
        let mut state = State {
            set: workspace.set.clone(),
            trial: Trial::new(workspace, &plans, &verdict.journey_id),
            repairs: Vec::new(),
            fingerprints: BTreeMap::new(),
            log: Vec::new(),
            stop: None,
            next: NextStep::ReworkJourney,
            lost_element: false,
        };

        let ending = self.try_repairs(&mut state, verdict);
        state.trial.journal.end(matches!(ending, Ok(Ending::Kept(..))))?;
        self.conclude(state, ending?, verdict)
    }

    fn try_repairs(&self, state: &mut State, first: &Verdict) -> Result<Ending, Diagnostic> {
        let Workspace { project, session, .. } = *state.trial.workspace;
        let Some(plan) = state.trial.plans.by_id.get(&first.journey_id) else {
            return Ok(Ending::Refused("the Journey has changed since it ran".into()));
        };
        if !project.config.settings.heal.enabled {
            return Ok(Ending::Refused("healing is switched off by `heal.enabled`".into()));
        }
        if self.attempts == 0 {
            return Ok(Ending::Refused("the heal settings allow no attempt".into()));
        }
        let mut latest = first.clone();
        for number in 1..=self.attempts {
            session.progress.stage(&format!("Looking for a safe repair of {} (attempt {number})", plan.id));
            state.log.push(attempt_after(number, &latest));
            let patch = match self.propose(state, plan, &latest)? {
                Ok(patch) => patch,
                Err(reason) => return Ok(Ending::Refused(reason)),
            };
            let fixes = state.describe(&patch);
            let written = state.trial.apply(plan, &patch, self.dry_run)?;
            let entry = &mut state.log[number as usize - 1];
            entry.fixes = fixes;
            match written {
                Ok(changes) => entry.changes = changes,
                Err(reason) => return Ok(Ending::Refused(reason)),
            }
            // One lucky run must not pass for a cure of a race.
            let is_timing = patch.repairs.iter().all(|repair| !matches!(repair.change, Change::Locator { .. }));
            state.repairs.extend(patch.repairs);
            if self.dry_run {
                return Ok(Ending::Proposed);
            }
            let proof = Proof { repeats: self.proof.repeats.max(if is_timing { 2 } else { 1 }), ..self.proof.clone() };
            let sharers;
            (latest, sharers) = state.trial.rerun(&plan.id, &proof, self.proof)?;
            if latest.passed() {
                return Ok(match state.trial.objection(&sharers, &self.passed) {
                    None => Ending::Kept(Box::new(latest), sharers),
                    Some(reason) => Ending::Exhausted(reason),
                });
            }
            (entry.result, entry.reason) = ("fail".into(), latest.reason.clone());
        }
        let tried = if self.attempts == 1 {
            "the one attempt".into()
        } else {
            format!("the last of {} attempts", self.attempts)
        };
        Ok(Ending::Exhausted(format!("it still fails after {tried}: {}", latest.reason.unwrap_or_default())))
    }

    /// The next thing to try, or why there is none.
    fn propose(&self, state: &mut State, plan: &Plan, verdict: &Verdict) -> Result<Result<Patch, String>, Diagnostic> {
        let workspace = &*state.trial.workspace;
        let Workspace { project, session, .. } = *workspace;
        let settings = &project.config.settings.heal;
        let mend = || if self.aim == Aim::Repair { mend_hand_written(workspace, plan) } else { Vec::new() };
        let edits = mend();
        let class = verdict.failure.as_ref().map(|failure| failure.class);
        if !edits.is_empty() && class != Some(FailureClass::Selector) {
            return Ok(Ok(Patch { repairs: Vec::new(), edits }));
        }
        let healing = Healing {
            neighbours: &project.neighbours(),
            healable: &state.trial.healable,
            may_relocate: self.aim == Aim::Repair && Fix::OF_LOCATORS.iter().any(|fix| fix.is_allowed(settings)),
            longest_wait_ms: [Fix::Timeout, Fix::ToastWait]
                .iter()
                .any(|fix| fix.is_allowed(settings))
                .then_some(settings.max_timeout),
            dry_run: self.dry_run,
            any_race: self.aim == Aim::Steady,
        };
        let site = Site { project, session, base_url: self.proof.base_url.as_deref(), headed: self.proof.headed };
        let walked =
            site.walk(state.trial.plans, &[plan], workspace.catalog(), Some(healing))?.pop().unwrap_or_default();
        if let Some(stop) = walked.stop.filter(|stop| stop.code != code::HEALED) {
            let reason = stop.message.clone();
            let is_of_the_app = walked.lost_element || stop.code == code::VERIFY_FAILED;
            state.next = if is_of_the_app { NextStep::FileBug } else { NextStep::ReworkJourney };
            (state.stop, state.lost_element) = (Some(stop), walked.lost_element);
            let on_the_way = state.describe(&Patch { repairs: walked.repairs, edits: Vec::new() });
            if let Some(attempt) = state.log.last_mut() {
                attempt.fixes = on_the_way;
            }
            return Ok(Err(reason));
        }
        let repairs = if walked.repairs.is_empty() { walked.races } else { walked.repairs };
        if let Some(forbidden) = repairs.iter().find(|repair| !repair.fix().is_allowed(settings)) {
            let name = forbidden.fix().name();
            return Ok(Err(format!("it needs the fix `{name}`, which the heal settings do not allow")));
        }
        // A person's code is left alone where it is not the cause, and is read again since they may have edited it.
        let edits = if repairs.is_empty() { mend() } else { Vec::new() };
        if repairs.is_empty() && edits.is_empty() {
            state.next = NextStep::Quarantine;
            return Ok(Err(
                "it passed when walked step by step, with nothing left to repair, so it may be flaky".into()
            ));
        }
        let moves = |owner: &String| {
            repairs.iter().any(|repair| repair.owner == *owner && matches!(repair.change, Change::Locator { .. }))
        };
        let any_moves = walked.fingerprints.keys().any(moves);
        for (owner, new) in walked.fingerprints.into_iter().filter(|_| any_moves) {
            let new = if moves(&owner) { new } else { new.only_effects() };
            if new != Fingerprints::default() {
                state.fingerprints.entry(owner).or_default().absorb(new);
            }
        }
        Ok(Ok(Patch { repairs, edits }))
    }

    fn conclude(&self, mut state: State, ending: Ending, verdict: &mut Verdict) -> Result<Healed, Diagnostic> {
        let project = state.trial.workspace.project;
        let id = verdict.journey_id.clone();
        let mut healed = Healed { walk_failed: state.stop.is_some(), ..Healed::default() };
        let (status, result, reason) = match &ending {
            Ending::Kept(..) => ("healed", "pass", None),
            Ending::Proposed => ("proposed", "proposed", None),
            Ending::Refused(reason) => ("refused", "refused", Some(reason.clone())),
            Ending::Exhausted(reason) => ("exhausted", "fail", Some(reason.clone())),
        };
        if let Some(last) = state.log.last_mut() {
            (last.result, last.reason) = (result.to_owned(), reason.clone());
        }
        let teller = Teller { project, set: &state.set, plans: state.trial.plans };
        if reason.is_none() {
            let headline = format!("{id} {}", if self.dry_run { "could be healed" } else { "was healed" });
            let edits = state.log.iter().flat_map(|attempt| &attempt.fixes).filter(|fix| fix.line.is_none());
            healed.diagnostics.extend(state.repairs.iter().flat_map(|repair| teller.of_repair(&headline, repair)));
            let relocated = state.repairs.iter().find(|repair| matches!(repair.change, Change::Locator { .. }));
            healed.diagnostics.extend(relocated.filter(|_| self.dry_run).map(|repair| teller.of_dry_stop(repair)));
            healed.diagnostics.extend(edits.map(|fix| tell::of_edit(&headline, fix)));
        }
        let log = HealLog::store(project, &id, status, std::mem::take(&mut state.log))?;
        if let Ending::Kept(rerun, sharers) = ending {
            store_fingerprints(state.trial.workspace, state.fingerprints, &state.repairs)?;
            (*verdict, healed.sharers) = (Verdict { healed: true, ..*rerun }, sharers);
        } else if let Some(reason) = reason {
            let likely = if state.lost_element { "this is likely a regression\n" } else { "" };
            let help = format!("{likely}no file was changed; what was tried is in {log}");
            healed.diagnostics.push(teller.of_refusal(verdict, &reason, state.stop.as_ref(), help));
            let awaits_heal = |failure: &&mut Failure| failure.next == NextStep::Heal && self.aim == Aim::Repair;
            if let Some(failure) = verdict.failure.as_mut().filter(awaits_heal) {
                failure.next = state.next;
            }
        }
        Ok(healed)
    }
}

impl State<'_, '_> {
    fn describe(&self, patch: &Patch) -> Vec<log::Fix> {
        let of_repair = |repair: &Repair| {
            let (before, after) = crate::compile::repaired::before_and_after(&repair.change);
            log::Fix {
                fix: repair.label().to_owned(),
                line: Some(
                    self.trial.workspace.project.source_of(&self.set, &repair.origin).line_of(repair.origin.span.start)
                        as u32,
                ),
                sentence: Some(repair.origin.sentence.clone()),
                before: Some(before),
                after: Some(after),
                reasons: repair.reasons.clone(),
            }
        };
        let of_edit = |(fix, file): &(Fix, SourceFile)| log::Fix {
            fix: fix.name().to_owned(),
            reasons: vec![format!("a safe lint fix in {}", file.path)],
            ..log::Fix::default()
        };
        patch.repairs.iter().map(of_repair).chain(patch.edits.iter().map(of_edit)).collect()
    }
}

/// The safe lint fixes, in the hand-written code that the Journey's spec reaches.
fn mend_hand_written(workspace: &Workspace, plan: &Plan) -> Vec<(Fix, SourceFile)> {
    let project = workspace.project;
    let settings = &project.config.settings;
    let read = |file: &str| project.source(file).ok().flatten();
    let roots = match settings.generation.format {
        Format::Playwright => Vec::from_iter(workspace.spec_of(&plan.id).map(str::to_owned)),
        Format::Bdd => [None, Some(&*plan.scope)].map(|scope| bdd::steps_path(scope, settings)).into(),
    };
    let suite = lint::Suite::load(&roots.iter().filter_map(|file| read(file)).collect::<Vec<_>>(), &|file| {
        read(file).map(|file| file.text)
    });
    let mut files: Vec<SourceFile> = suite.sources().filter(|file| !file.path.starts_with("..")).cloned().collect();
    let mut edits = Vec::new();
    for (fix, rule) in [(Fix::MissingAwait, "missing-playwright-await"), (Fix::WebFirst, "prefer-web-first-assertions")]
    {
        for fixed in fix
            .is_allowed(&settings.heal)
            .then(|| lint::fix(&files, &settings.validation, &[rule]))
            .into_iter()
            .flatten()
        {
            files.iter_mut().filter(|file| file.path == fixed.path).for_each(|file| *file = fixed.clone());
            edits.push((fix, fixed));
        }
    }
    edits
}

/// The other Journeys that share a healed element learn its new traits, and keep their own view of its page.
fn store_fingerprints(
    workspace: &mut Workspace,
    mut new: BTreeMap<String, Fingerprints>,
    repairs: &[Repair],
) -> Result<(), Diagnostic> {
    let _lock = workspace.lock()?;
    let catalog = workspace.catalog();
    let healed_traits = |repair: &Repair| {
        let traits = new.get(&repair.owner)?.elements.get(&repair.key)?.traits.clone();
        Some((catalog.binding(&repair.owner, &repair.key)?.element()?, traits))
    };
    let traits: BTreeMap<_, _> = repairs.iter().filter_map(healed_traits).collect();
    let traits_of = |owner: &str, key: &str| traits.get(catalog.binding(owner, key)?.element()?);
    for (owner, keys) in &catalog.bindings {
        let was_walked = new.get(owner).is_some_and(|walked| !walked.elements.is_empty());
        if was_walked || keys.keys().all(|key| traits_of(owner, key).is_none()) {
            continue;
        }
        let mut known = workspace.project.fingerprints(owner)?;
        for (key, fingerprint) in &mut known.elements {
            fingerprint.traits = traits_of(owner, key).unwrap_or(&fingerprint.traits).clone();
        }
        known.absorb(new.remove(owner).unwrap_or_default());
        new.extend((!known.elements.is_empty()).then(|| (owner.clone(), known)));
    }
    workspace.store_fingerprints(new)
}

fn attempt_after(number: u32, verdict: &Verdict) -> log::Attempt {
    let failure = verdict.failure.as_ref();
    log::Attempt {
        attempt: number,
        failure_type: failure.map(|failure| failure.class.label().to_owned()),
        evidence: failure
            .into_iter()
            .flat_map(|failure| &failure.evidence.artifacts)
            .map(|kept| kept.path.clone())
            .collect(),
        ..log::Attempt::default()
    }
}
