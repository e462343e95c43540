//! A repair on trial: written, rerun, and taken back unless everything that it touches agrees.

use std::collections::{BTreeMap, BTreeSet};

use crate::catalog::{Catalog, Change, ElementId, Fix, Reach, Repair};
use crate::command::verify::{self, Proof, Readiness};
use crate::compile::reconcile::FileChange;
use crate::compile::repaired::assertions;
use crate::ir::{self, Flow, Plan, Step};
use crate::page::slots;
use crate::source::{Diagnostic, SourceFile, code};
use crate::verdict::{FailureClass, Verdict};
use crate::workspace::journal::Journal;
use crate::workspace::{Plans, Purpose, Workspace, heal_log as log};

pub struct Patch {
    pub repairs: Vec<Repair>,
    /// Hand-written files with a safe fix applied. A later one of the same path includes the earlier.
    pub edits: Vec<(Fix, SourceFile)>,
}

pub struct Trial<'a, 'w> {
    pub workspace: &'a mut Workspace<'w>,
    pub plans: &'a Plans,
    /// The bindings, as owner and key, whose element may change.
    pub healable: BTreeSet<(String, String)>,
    pub journal: Journal<'w>,
    /// The entries whose locator has changed.
    changed: BTreeSet<ElementId>,
    /// The entries that keep an old locator, for the checks that used one of those.
    kept: BTreeSet<ElementId>,
    /// The Journeys that use something that has changed.
    touched: BTreeSet<String>,
    /// No element has been taken under another name.
    keeps_wording: bool,
    /// The last patch is one that a walk has tried.
    is_walked: bool,
}

impl<'a, 'w> Trial<'a, 'w> {
    pub fn new(workspace: &'a mut Workspace<'w>, plans: &'a Plans, id: &str) -> Self {
        let steps = plans.by_id.values().flat_map(|plan| plan.steps_with_flows(&plans.flows));
        let bindings = steps.flat_map(|(owner, step)| slots(step).into_iter().map(move |slot| (owner, slot)));
        let healable = bindings.filter(|(_, slot)| slot.purpose.may_heal());
        let healable = healable.map(|(owner, slot)| (owner.to_owned(), slot.key)).collect();
        let journal = Journal::new(workspace.project, workspace.session, id);
        let (changed, kept, touched) = Default::default();
        Self { workspace, plans, healable, journal, changed, kept, touched, keeps_wording: true, is_walked: false }
    }

    /// Returns the diffs, or why the patch must not be made.
    pub fn apply(
        &mut self,
        plan: &Plan,
        patch: &Patch,
        dry_run: bool,
    ) -> Result<Result<Vec<log::Change>, String>, Diagnostic> {
        let _lock = self.workspace.lock()?;
        let (project, plans, before) = (self.workspace.project, self.plans, self.workspace.catalog());
        let mut after = before.clone();
        patch.repairs.iter().for_each(|repair| repair.apply(&mut after, &self.healable));
        let relocated = patch
            .repairs
            .iter()
            .filter(|repair| matches!(repair.change, Change::Locator { reach: Reach::Entry | Reach::Check, .. }));
        let entries: BTreeSet<ElementId> =
            relocated.filter_map(|repair| before.binding(&repair.owner, &repair.key)?.element().cloned()).collect();
        let is_touched = |other: &&Plan| {
            let owners = plans.owners(other);
            let uses = |(owner, step)| uses_any(owner, step, before, &entries);
            other.id == plan.id
                || patch.repairs.iter().any(|repair| owners.contains(repair.owner.as_str()))
                || other.steps_with_flows(&plans.flows).into_iter().any(uses)
        };
        let touched: Vec<&Plan> = plans.by_id.values().filter(is_touched).collect();
        let checks = |plan, catalog| assertions(plan, &plans.flows, catalog, &project.config, &patch.repairs);
        if let Some(other) = touched.iter().find(|other| checks(other, before) != checks(other, &after)) {
            return Ok(Err(format!("the repair would change what {} checks", other.id)));
        }

        // A Journey whose code is stale for its own reasons is not ours to regenerate.
        let is_in_scope = |other: &Plan| touched.iter().any(|plan| plan.scope == other.scope);
        let mut set = self.workspace.set.choosing(|id| plans.by_id.get(id).is_some_and(is_in_scope));
        let standing = self.workspace.prepare(&set, Purpose::Writing)?;
        set.chosen.retain(|&at| standing.journey(&set.all[at].journey.id).is_some_and(|code| code.is_current));
        let theirs =
            standing.journeys.iter().flat_map(|code| &code.persons_members).find(|member| {
                entries.iter().any(|id| ElementId::new(id.module(), before.member_for(id)).0 == **member)
            });
        if let Some(member) = theirs {
            return Ok(Err(format!(
                "{member} was edited by hand, so it is yours to change; the heal log has a locator for it"
            )));
        }
        for (owner, key) in before.bindings.iter().flat_map(|(owner, keys)| keys.keys().map(move |key| (owner, key))) {
            let [old, new] = [before, &after].map(|catalog| catalog.binding(owner, key)?.element());
            if let Some((old, new)) = old.zip(new).filter(|(old, _)| entries.contains(old)) {
                let list = if before.element(old) == after.element(new) { &mut self.kept } else { &mut self.changed };
                list.insert(new.clone());
            }
        }
        let mut prepared = self.workspace.prepare_with(&set, after)?;
        if let Some(error) = prepared.diagnostics().into_iter().find(Diagnostic::is_error) {
            return Ok(Err(error.message));
        }
        for (_, file) in patch.edits.iter().rev() {
            if !prepared.changes.iter().any(|change| change.path == file.path) {
                prepared.changes.extend(project.change(&file.path, Some(&file.text))?);
            }
        }
        if !dry_run {
            self.journal.note(&prepared, patch.edits.iter().map(|(_, file)| file.path.clone()).collect())?;
            self.workspace.write(&mut prepared, &mut [])?;
        }
        self.is_walked = patch.edits.is_empty();
        self.keeps_wording &= patch.edits.is_empty() && patch.repairs.iter().all(Repair::keeps_wording);
        self.touched.extend(touched.iter().map(|plan| plan.id.clone()).filter(|id| prepared.journey(id).is_some()));
        let diff = |change: &FileChange| log::Change { file: change.path.clone(), diff: change.diff() };
        Ok(Ok(prepared.changes.iter().map(diff).collect()))
    }

    fn prove(&mut self, ids: &[&String], proof: &Proof) -> Result<Vec<Verdict>, Diagnostic> {
        self.workspace.refresh()?;
        let Workspace { project, session, .. } = *self.workspace;
        let set = self.workspace.set.choosing(|id| ids.contains(&id));
        let prepared = self.workspace.prepare(&set, Purpose::Running)?;
        verify::prove(project, session, &Readiness::of(project, &set, &prepared, session)?.subjects, proof)
    }

    /// Its verdict, and if it passes, those of the other Journeys that the repair touches.
    pub fn rerun(&mut self, id: &String, own: &Proof, usual: &Proof) -> Result<(Verdict, Vec<Verdict>), Diagnostic> {
        let others: Vec<&String> =
            self.plans.by_id.keys().filter(|other| *other != id && self.touched.contains(*other)).collect();
        let progress = self.workspace.session.progress;
        let announce = || progress.stage(&format!("Rerunning {} more that the repair touches", others.len()));
        // After a walk has passed with the repair, the rerun seldom fails, so one start of Playwright serves them all.
        let together = if self.is_walked && own.repeats == usual.repeats { &others[..] } else { &[] };
        if !together.is_empty() {
            announce();
        }
        let mut sharers = self.prove(&[&[id], together].concat(), own)?;
        let Some(at) = sharers.iter().position(|verdict| verdict.journey_id == *id) else {
            let message = format!("{id} changed while it was being healed");
            return Err(Diagnostic::error(code::STALE, message).help("run the command again"));
        };
        let verdict = sharers.remove(at);
        if verdict.passed() && together.len() < others.len() {
            announce();
            sharers = self.prove(&others, usual)?;
        }
        Ok((verdict, sharers))
    }

    /// Why one of their reruns speaks against the repair. `passed` says how each of this run has fared.
    pub fn objection(&self, sharers: &[Verdict], passed: &BTreeMap<String, bool>) -> Option<String> {
        let mut failed = sharers.iter().filter(|verdict| !verdict.passed());
        let Verdict { journey_id, reason, .. } =
            failed.find(|verdict| self.is_to_blame(verdict, passed.get(&verdict.journey_id).copied()))?;
        Some(format!("with the repair, {journey_id} fails: {}", reason.as_deref().unwrap_or_default()))
    }

    /// A failure is the Journey's own if it comes before the changed locator is used, if another locator is broken too,
    /// or if a check still asks for the old name. After a redesign, each Journey needs repairs of its own, and its
    /// failure casts no doubt on an element that has the very name that the Journeys call it.
    fn is_to_blame(&self, verdict: &Verdict, passed_before: Option<bool>) -> bool {
        if self.keeps_wording && passed_before == Some(false) {
            return false;
        }
        let (flows, catalog) = (&self.plans.flows, self.workspace.catalog());
        let (Some(failure), Some(plan)) = (&verdict.failure, self.plans.by_id.get(&verdict.journey_id)) else {
            return true;
        };
        let place = failure.criterion.as_deref().zip(failure.sentence.as_deref());
        let Some(failed) = place.and_then(|(criterion, sentence)| step_at(plan, criterion, sentence)) else {
            return true;
        };
        let uses_change = |step: &Step| match step.flow() {
            Some(_) => plan
                .steps_with_flows(flows)
                .into_iter()
                .any(|(owner, inner)| owner != plan.id && uses_any(owner, inner, catalog, &self.changed)),
            None => uses_any(&plan.id, step, catalog, &self.changed),
        };
        let keeps_old_name = uses_any(&plan.id, failed, catalog, &self.kept);
        let logs_in_first = matches!(plan.session, ir::Session::Saved(_))
            && flows
                .get(Flow::LOGIN)
                .is_some_and(|flow| flow.steps.iter().any(|step| uses_any(Flow::LOGIN, step, catalog, &self.changed)));
        let came_after = logs_in_first || plan.steps().take_while(|step| !std::ptr::eq(*step, failed)).any(uses_change);
        let may_follow = !self.keeps_wording || passed_before.is_some();
        uses_change(failed) || (may_follow && came_after && failure.class != FailureClass::Selector && !keeps_old_name)
    }
}

/// The clean-up is no section.
fn step_at<'a>(plan: &'a Plan, criterion: &str, sentence: &str) -> Option<&'a Step> {
    let section = plan.sections.iter().find(|section| section.id == criterion);
    section.map_or(&plan.cleanup, |section| &section.steps).iter().find(|step| step.origin.sentence == sentence)
}

fn uses_any(owner: &str, step: &Step, catalog: &Catalog, entries: &BTreeSet<ElementId>) -> bool {
    slots(step).iter().filter_map(|slot| catalog.binding(owner, &slot.key)?.element()).any(|id| entries.contains(id))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::compile::Planner;
    use crate::compile::emit::HandWritten;
    use crate::config::Config;

    #[test]
    fn a_failure_finds_its_sentence_in_its_own_criterion() {
        let text = "---\nid: A-1\ntitle: T\nstatus: clarified\ntier: smoke\nscope: app\nactor: user\n---\n\
                    ### AC-10: A\n- Go to /\n### AC-1: B\n- Go to /\n## Clean-up\n- Go to /\n";
        let journey = crate::journey::parse(SourceFile::new("a.md", text)).journey.unwrap();
        let (config, catalog, hand_written) = (Config::default(), Catalog::default(), HandWritten::none());
        let plan = Planner::new(&config, &catalog, &[], &hand_written).plan(&journey).plan;
        let line = |criterion| journey.file.line_of(step_at(&plan, criterion, "Go to /").unwrap().origin.span.start);
        assert_eq!(["AC-10", "AC-1", "Clean-up"].map(line), [10, 12, 14]);
    }
}
