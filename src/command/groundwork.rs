//! What `implement`, healing and `gherkin codegen` share around a walk: plans, fingerprints and its remarks.

use std::collections::{BTreeMap, BTreeSet};

use super::project::{JourneySet, Project};
use crate::catalog::{Catalog, defaults};
use crate::compile::Planner;
use crate::host::{Session, fs};
use crate::ir::{Flows, Origin, Plan};
use crate::journey::Journey;
use crate::page::fingerprint::Fingerprints;
use crate::page::{Neighbours, Purpose, slots};
use crate::runner;
use crate::runner::walk::{Healing, Job, Remark, Walked};
use crate::source::{Diagnostic, SourceFile, has_errors, path};
use crate::verdict::Verdict;

/// The plans of a project's Journeys that can run.
pub struct Plans {
    pub flows: Flows,
    pub by_id: BTreeMap<String, Plan>,
}

/// Where and how a walk runs.
#[derive(Clone, Copy)]
pub struct Site<'a> {
    pub project: &'a Project,
    pub session: &'a Session,
    pub base_url: Option<&'a str>,
    pub headed: bool,
}

impl Plans {
    pub fn of(project: &Project, set: &JourneySet, catalog: &Catalog) -> Result<Self, Diagnostic> {
        let valid =
            set.all.iter().filter(|loaded| loaded.journey.status.is_ready() && !has_errors(&loaded.diagnostics));
        let journeys: Vec<&Journey> = valid.map(|loaded| &loaded.journey).collect();
        let hand_written = project.hand_written()?;
        let planner = Planner::new(&project.config, catalog, &journeys, &hand_written);
        let planned =
            journeys.iter().map(|journey| planner.plan(journey)).filter(|planned| !has_errors(&planned.diagnostics));
        let by_id = planned.map(|planned| (planned.plan.id.clone(), planned.plan)).collect();
        Ok(Self { flows: planner.flows, by_id })
    }

    /// The Journey itself and the flows that it calls.
    pub fn owners<'a>(&'a self, plan: &'a Plan) -> BTreeSet<&'a str> {
        plan.steps_with_flows(&self.flows).into_iter().map(|(owner, _)| owner).collect()
    }

    /// Whether a walk would learn something: a binding, or the fingerprint of one.
    pub fn needs_walk(&self, plan: &Plan, catalog: &Catalog, project: &Project) -> Result<bool, Diagnostic> {
        let fingerprints = project.fingerprints(self.owners(plan))?;
        Ok(plan.steps_with_flows(&self.flows).into_iter().any(|(owner, step)| {
            slots(step).iter().any(|slot| {
                let is_page = matches!(slot.purpose, Purpose::Visit | Purpose::Arrive);
                let is_declared = is_page && defaults::route(slot.target, catalog, &project.config).is_some();
                let lacks_fingerprint =
                    slot.purpose.may_heal() && !fingerprints[owner].elements.contains_key(&slot.key);
                !is_declared && (catalog.binding(owner, &slot.key).is_none() || lacks_fingerprint)
            })
        }))
    }
}

impl Site<'_> {
    pub fn walk(
        &self,
        all: &Plans,
        plans: &[&Plan],
        catalog: &Catalog,
        healing: Option<Healing>,
    ) -> Result<Vec<Walked>, Diagnostic> {
        let Site { project, session, .. } = *self;
        if plans.is_empty() {
            return Ok(Vec::new());
        }
        project.install_foundation()?;
        let fingerprints = project.fingerprints(plans.iter().flat_map(|plan| all.owners(plan)))?;
        let (config, env, private_env) = (&project.config, project.env(session)?, project.private_env(session)?);
        let base_url = self.base_url.map(str::to_owned);
        let context = runner::Context {
            root: &project.root,
            settings: &config.settings,
            session,
            env: &env,
            private_env: &private_env,
            base_url,
        };
        let job = Job {
            config,
            catalog,
            flows: &all.flows,
            plans,
            fingerprints: &fingerprints,
            healing,
            headed: self.headed,
        };
        runner::walk::walk(&context, &job)
    }
}

impl Project {
    pub fn fingerprint_file(&self, owner: &str) -> String {
        path::join(&self.config.settings.paths.fingerprints_dir, &format!("{owner}.json"))
    }

    pub fn fingerprints<'a>(
        &self,
        owners: impl IntoIterator<Item = &'a str>,
    ) -> Result<BTreeMap<String, Fingerprints>, Diagnostic> {
        let read = |owner: &str| {
            let file = self.source(&self.fingerprint_file(owner))?;
            Ok((owner.to_owned(), file.map_or(Ok(Fingerprints::default()), |file| Fingerprints::parse(&file))?))
        };
        owners.into_iter().map(read).collect()
    }

    /// Adds to the stored fingerprints, and drops those whose binding is gone. The caller holds the lock.
    pub fn store_fingerprints(&self, new: BTreeMap<String, Fingerprints>, catalog: &Catalog) -> Result<(), Diagnostic> {
        for (owner, new) in new {
            let mut all = self.fingerprints([owner.as_str()])?.remove(&owner).unwrap_or_default();
            all.absorb(new);
            all.elements.retain(|key, _| catalog.binding(&owner, key).is_some());
            fs::write_text(&self.path(self.fingerprint_file(&owner)), &all.to_text())?;
        }
        Ok(())
    }

    fn neighbours_file(&self) -> String {
        path::join(&self.config.settings.paths.reports_dir, "neighbours.json")
    }

    /// It is only a cache, so one that cannot be read counts as empty.
    pub fn neighbours(&self) -> Neighbours {
        let file = self.source(&self.neighbours_file()).ok().flatten();
        file.and_then(|file| Neighbours::parse(&file).ok()).unwrap_or_default()
    }

    /// Notes the controls that green runs saw beside each element.
    pub fn note_neighbours(&self, verdicts: &[Verdict]) -> Result<(), Diagnostic> {
        let _lock = self.lock()?;
        let before = self.neighbours();
        let mut neighbours = before.clone();
        for verdict in verdicts.iter().filter(|verdict| verdict.passed()) {
            let owners = std::iter::once(&verdict.journey_id).chain(self.config.journeys.flows.keys());
            for (owner, fingerprints) in self.fingerprints(owners.map(String::as_str))? {
                neighbours.note(&owner, &fingerprints, &verdict.seen);
            }
        }
        if neighbours != before {
            fs::write(&self.path(self.neighbours_file()), neighbours.to_text())?;
        }
        Ok(())
    }

    /// A walk runs before any code is generated, and calls the same helpers.
    fn install_foundation(&self) -> Result<(), Diagnostic> {
        let folder = path::join(&self.config.settings.paths.modules_dir, "foundation");
        let files = crate::compile::emit::foundation::FILES
            .iter()
            .map(|(name, text)| (self.path(path::join(&folder, name)), text));
        files.filter(|(file, _)| !file.exists()).try_for_each(|(file, text)| fs::replace(&file, text.as_bytes()))
    }

    /// The file of `set`, or the config, that a step came from.
    pub fn source_of<'a>(&'a self, set: &'a JourneySet, origin: &Origin) -> &'a SourceFile {
        let mut files = set.all.iter().map(|loaded| &loaded.journey.file);
        files.find(|file| file.path == origin.file).unwrap_or(&self.config.journeys.file)
    }
}

pub fn diagnostic_of(remark: &Remark, file: &SourceFile) -> Diagnostic {
    let found = Diagnostic::new(remark.severity, remark.code, &remark.message).at(file, remark.origin.span);
    if remark.help.is_empty() { found } else { found.help(&remark.help) }
}
