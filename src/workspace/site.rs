//! A project's app in a browser: how a run or a walk is started, and what it needs from the project.

use std::collections::BTreeMap;

use super::{Plans, Project, Transaction};
use crate::catalog::{Catalog, resolve};
use crate::compile::emit::value::Context;
use crate::compile::emit::{self, Mentions, foundation};
use crate::compile::reconcile::{FileChange, Files};
use crate::host::{Session, fs};
use crate::ir::Plan;
use crate::page::Neighbours;
use crate::page::fingerprint::Fingerprints;
use crate::runner;
use crate::runner::walk::{Author, Healing, Job, Remark, Walked};
use crate::source::{Diagnostic, SourceFile};
use crate::verdict::Verdict;

/// Where and how a walk runs.
#[derive(Clone, Copy)]
pub struct Site<'a> {
    pub project: &'a Project,
    pub session: &'a Session,
    pub base_url: Option<&'a str>,
    pub headed: bool,
}

impl Site<'_> {
    pub fn walk(
        &self,
        all: &Plans,
        plans: &[&Plan],
        catalog: &Catalog,
        healing: Option<Healing>,
    ) -> Result<Vec<Walked>, Diagnostic> {
        if plans.is_empty() {
            return Ok(Vec::new());
        }
        self.with_job(all, plans, catalog, |context, job| runner::walk::walk(context, &Job { healing, ..job }))
    }

    /// A walk that grounds, and finds as many problems as it safely can.
    pub fn survey(
        &self,
        all: &Plans,
        plans: &[&Plan],
        catalog: &Catalog,
        author: Option<&dyn Author>,
    ) -> Result<Vec<Walked>, Diagnostic> {
        if plans.is_empty() {
            return Ok(Vec::new());
        }
        self.with_job(all, plans, catalog, |context, job| {
            runner::walk::walk(context, &Job { surveys: true, author, ..job })
        })
    }

    /// The job neither heals nor surveys.
    pub fn with_job<T>(
        &self,
        all: &Plans,
        plans: &[&Plan],
        catalog: &Catalog,
        run: impl FnOnce(&runner::Context, Job) -> Result<T, Diagnostic>,
    ) -> Result<T, Diagnostic> {
        let Site { project, session, .. } = *self;
        project.install_foundation(&modules_of(all, plans, catalog, project))?;
        let fingerprints = project.fingerprints_of(plans.iter().flat_map(|plan| all.owners(plan)))?;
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
            healing: None,
            surveys: false,
            headed: self.headed,
            author: None,
        };
        run(&context, job)
    }
}

impl Project {
    pub(super) fn fingerprints_of<'a>(
        &self,
        owners: impl IntoIterator<Item = &'a str>,
    ) -> Result<BTreeMap<String, Fingerprints>, Diagnostic> {
        owners.into_iter().map(|owner| Ok((owner.to_owned(), self.fingerprints(owner)?))).collect()
    }

    pub(super) fn neighbours_file(&self) -> String {
        self.report_file("neighbours.json")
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
            for owner in std::iter::once(&verdict.journey_id).chain(self.config.journeys.flows.keys()) {
                neighbours.note(owner, &self.fingerprints(owner)?, &verdict.seen);
            }
        }
        if neighbours != before {
            fs::write(&self.path(self.neighbours_file()), neighbours.to_text())?;
        }
        Ok(())
    }

    /// A walk runs before any code is generated, and calls the same helpers.
    fn install_foundation(&self, wanted: &[String]) -> Result<(), Diagnostic> {
        let folder = &self.config.settings.paths.modules_dir;
        let own = foundation::files_for(|file| {
            let module = crate::ts::without_ending(file);
            wanted.iter().any(|name| name == module) || self.exists(&foundation::path(folder, module))
        });
        let missing =
            foundation::placed(&self.config.settings, own).into_iter().filter(|(_, file, _)| !self.exists(file));
        let changes: Vec<_> =
            missing.map(|(_, path, text)| FileChange { path, before: None, after: Some(text.into()) }).collect();
        if changes.is_empty() {
            Ok(())
        } else {
            self.lock().and_then(|_lock| Transaction::of(&changes).commit(&self.root))
        }
    }
}

/// The modules for business flows that the plans call. They share state with the project's own, so no copy will do.
fn modules_of(all: &Plans, plans: &[&Plan], catalog: &Catalog, project: &Project) -> Vec<String> {
    let steps = plans
        .iter()
        .flat_map(|plan| plan.steps_with_flows(&all.flows))
        .filter(|(_, step)| step.primitive.is_of_business());
    let inline =
        |(owner, step)| emit::inline(step, &resolve(owner, step, catalog, &project.config), None, Context::Test);
    let dismissals = plans.iter().filter_map(|plan| emit::business::dismiss(&plan.banners));
    let statements: Vec<_> = steps.flat_map(inline).chain(dismissals).collect();
    Mentions::of(&statements).foundation()
}

pub fn diagnostic_of(remark: &Remark, file: &SourceFile) -> Diagnostic {
    let found = Diagnostic::new(remark.severity, remark.code, &remark.message).at(file, remark.origin.span);
    let found = Diagnostic { candidates: remark.candidates.as_slice().into(), ..found };
    if remark.help.is_empty() { found } else { found.help(&remark.help) }
}
