//! A repair on trial: written, rerun, and taken back unless everything that it touches agrees.

use std::collections::BTreeSet;

use super::journal::Journal;
use super::log;
use crate::catalog::{Catalog, Change, ElementId, Fix, Repair};
use crate::command::generate::prepare;
use crate::command::groundwork::Plans;
use crate::command::project::{JourneySet, Project, Selection};
use crate::command::verify::{self, Proof, Readiness};
use crate::compile::reconcile::FileChange;
use crate::compile::repaired::assertions;
use crate::host::Session;
use crate::ir::{self, Flow, Flows, Plan, Step};
use crate::page::slots;
use crate::source::{Diagnostic, SourceFile, code, unified_diff};
use crate::verdict::{FailureClass, Verdict};

pub struct Patch {
    pub repairs: Vec<Repair>,
    /// Hand-written files with a safe fix applied. A later one of the same path includes the earlier.
    pub edits: Vec<(Fix, SourceFile)>,
}

pub struct Trial<'a> {
    project: &'a Project,
    session: &'a Session,
    pub journal: Journal<'a>,
    /// The entries whose locator has changed.
    changed: BTreeSet<ElementId>,
    /// The Journeys that use something that has changed.
    touched: BTreeSet<String>,
}

impl<'a> Trial<'a> {
    pub fn new(project: &'a Project, session: &'a Session, id: &str) -> Self {
        let journal = Journal::new(project, session, id);
        Self { project, session, journal, changed: BTreeSet::new(), touched: BTreeSet::new() }
    }

    fn journeys<'i>(&self, ids: impl IntoIterator<Item = &'i String>) -> Result<JourneySet, Diagnostic> {
        let ids: BTreeSet<&String> = ids.into_iter().collect();
        let mut set = self.project.journeys(&Selection::default(), self.session)?;
        set.chosen.retain(|&at| ids.contains(&set.all[at].journey.id));
        Ok(set)
    }

    /// Returns the diffs, or why the patch must not be made.
    pub fn apply(
        &mut self,
        plan: &Plan,
        patch: &Patch,
        plans: &Plans,
        healable: &BTreeSet<(String, String)>,
        dry_run: bool,
    ) -> Result<Result<Vec<log::Change>, String>, Diagnostic> {
        let project = self.project;
        let _lock = project.lock()?;
        let before = project.catalog()?;
        let mut after = before.clone();
        patch.repairs.iter().for_each(|repair| repair.apply(&mut after, healable));
        let relocated =
            patch.repairs.iter().filter(|repair| matches!(repair.change, Change::Locator { alone: false, .. }));
        let entries: BTreeSet<ElementId> =
            relocated.filter_map(|repair| before.binding(&repair.owner, &repair.key)?.element().cloned()).collect();
        let is_touched = |other: &&Plan| {
            let owners = plans.owners(other);
            let uses = |(owner, step)| uses_any(owner, step, &before, &entries);
            other.id == plan.id
                || patch.repairs.iter().any(|repair| owners.contains(repair.owner.as_str()))
                || other.steps_with_flows(&plans.flows).into_iter().any(uses)
        };
        let touched: Vec<&Plan> = plans.by_id.values().filter(is_touched).collect();
        let checks = |plan, catalog| assertions(plan, &plans.flows, catalog, &project.config);
        if let Some(other) = touched.iter().find(|other| checks(other, &before) != checks(other, &after)) {
            return Ok(Err(format!("the repair would change what {} checks", other.id)));
        }

        // A Journey whose code is stale for its own reasons is not ours to regenerate.
        let in_scope = plans.by_id.values().filter(|other| touched.iter().any(|plan| plan.scope == other.scope));
        let mut set = self.journeys(in_scope.map(|plan| &plan.id))?;
        let standing = prepare(project, &set, &before)?;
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
        let mut prepared = prepare(project, &set, &after)?;
        if let Some(error) = prepared.diagnostics().into_iter().find(Diagnostic::is_error) {
            return Ok(Err(error.message));
        }
        if before != after {
            prepared.also_write(project, &project.config.settings.paths.catalog_file, Some(after.to_text()))?;
        }
        for (_, file) in patch.edits.iter().rev() {
            if !prepared.changes.iter().any(|change| change.path == file.path) {
                prepared.also_write(project, &file.path, Some(file.text.clone()))?;
            }
        }
        if !dry_run {
            self.journal.note(&prepared, patch.edits.iter().map(|(_, file)| file.path.clone()).collect())?;
            prepared.write(project)?;
        }
        self.changed.extend(entries);
        self.touched.extend(touched.iter().map(|plan| plan.id.clone()).filter(|id| prepared.journey(id).is_some()));
        let is_shown = |change: &&FileChange| change.path != project.config.settings.paths.registry_file;
        Ok(Ok(prepared.changes.iter().filter(is_shown).map(diff).collect()))
    }

    fn prove<'i>(&self, ids: impl IntoIterator<Item = &'i String>, proof: &Proof) -> Result<Vec<Verdict>, Diagnostic> {
        let set = self.journeys(ids)?;
        verify::prove(self.project, self.session, &Readiness::of(self.project, &set, self.session)?.subjects, proof)
    }

    pub fn rerun(&self, id: &String, proof: &Proof) -> Result<Verdict, Diagnostic> {
        let unrunnable = || {
            Diagnostic::error(code::STALE, format!("{id} changed while it was being healed"))
                .help("run the command again")
        };
        self.prove([id], proof)?.pop().ok_or_else(unrunnable)
    }

    /// Their verdicts, or why one of them speaks against the repair.
    pub fn rerun_sharers(
        &self,
        id: &str,
        plans: &Plans,
        proof: &Proof,
    ) -> Result<Result<Vec<Verdict>, String>, Diagnostic> {
        let others: Vec<&String> = self.touched.iter().filter(|other| *other != id).collect();
        if !others.is_empty() {
            self.session.progress.stage(&format!("Rerunning {} more that the repair touches", others.len()));
        }
        let (verdicts, catalog) = (self.prove(others, proof)?, self.project.catalog()?);
        let objects = |verdict: &&Verdict| {
            !verdict.passed()
                && plans
                    .by_id
                    .get(&verdict.journey_id)
                    .is_none_or(|plan| self.is_to_blame(verdict, plan, &plans.flows, &catalog))
        };
        Ok(match verdicts.iter().find(objects) {
            Some(other) => Err(format!(
                "with the repair, {} fails: {}",
                other.journey_id,
                other.reason.clone().unwrap_or_default()
            )),
            None => Ok(verdicts),
        })
    }

    /// A failure is the Journey's own if it comes before the changed locator is used, if another locator is broken too,
    /// or if a check still asks for the old name.
    fn is_to_blame(&self, verdict: &Verdict, plan: &Plan, flows: &Flows, catalog: &Catalog) -> bool {
        let Some(failure) = &verdict.failure else { return true };
        let has_failed = |step: &Step| {
            Some(&step.origin.sentence) == failure.sentence.as_ref()
                && failure.criterion.as_ref().is_some_and(|id| step.key.starts_with(id))
        };
        let uses_change = |step: &Step| match step.flow() {
            Some(_) => plan
                .steps_with_flows(flows)
                .into_iter()
                .any(|(owner, inner)| owner != plan.id && uses_any(owner, inner, catalog, &self.changed)),
            None => uses_any(&plan.id, step, catalog, &self.changed),
        };
        let Some(failed) = plan.steps().find(|step| has_failed(step)) else { return true };
        let keeps_old_name = slots(failed)
            .iter()
            .filter_map(|slot| catalog.binding(&plan.id, &slot.key)?.element())
            .any(|id| id.member().starts_with("original"));
        let logs_in_first = matches!(plan.session, ir::Session::Saved(_))
            && flows
                .get(Flow::LOGIN)
                .is_some_and(|flow| flow.steps.iter().any(|step| uses_any(Flow::LOGIN, step, catalog, &self.changed)));
        let came_after = logs_in_first || plan.steps().take_while(|step| !has_failed(step)).any(uses_change);
        uses_change(failed) || (came_after && failure.class != FailureClass::Selector && !keeps_old_name)
    }
}

fn uses_any(owner: &str, step: &Step, catalog: &Catalog, entries: &BTreeSet<ElementId>) -> bool {
    slots(step).iter().filter_map(|slot| catalog.binding(owner, &slot.key)?.element()).any(|id| entries.contains(id))
}

fn diff(change: &FileChange) -> log::Change {
    let text = |bytes: &Option<Vec<u8>>| String::from_utf8_lossy(bytes.as_deref().unwrap_or_default()).into_owned();
    log::Change {
        file: change.path.clone(),
        diff: unified_diff(&change.path, &text(&change.before), &text(&change.after)),
    }
}
