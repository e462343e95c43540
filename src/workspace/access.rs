//! The flows that log in and out, where a project lacks them: who needs one, and adding one that was found.

use super::{Plans, Project, Transaction, Workspace};
use crate::compile::{Errand, Planner};
use crate::config::{self, add_flow};
use crate::ir::Origin;
use crate::journey::Journey;
use crate::source::{Diagnostic, code};

impl Workspace<'_> {
    /// One for each of the Journeys that needs `flow`, which the config lacks, unless a hand-written module has it.
    pub fn errands(&self, flow: &'static str, journeys: &[&Journey]) -> Result<(Plans, Vec<Errand>), Diagnostic> {
        let hand_written = self.project.hand_written(&self.stored.registry)?;
        let mut config = self.project.config.clone();
        config.journeys.flows.insert(flow.to_owned(), config::Flow::default());
        let all: Vec<&Journey> = self.set.all.iter().filter(|one| one.can_run()).map(|one| &one.journey).collect();
        let planner = Planner::new(&config, self.catalog(), &all, &hand_written);
        let errand = |journey: &&Journey| {
            let id = Origin { file: journey.file.path.clone(), span: journey.id_span, sentence: String::new() };
            Errand::of(flow, &planner.plan(journey).plan, &planner.flows, id)
        };
        let mut errands: Vec<Errand> = journeys.iter().filter_map(errand).collect();
        let (module, method) = flow.split_once('.').unwrap_or_default();
        errands
            .retain(|_| !hand_written.objects().get(module).is_some_and(|object| object.methods.contains_key(method)));
        Ok((Plans { flows: planner.flows, by_id: Default::default(), blocked: Default::default() }, errands))
    }
}

impl Project {
    /// Returns the project as it then is. A flow of that name that has been written meanwhile stays.
    pub fn with_flow(&self, name: &str, steps: &[String]) -> Result<Self, Diagnostic> {
        let _lock = self.lock()?;
        let now = self.clone().load()?;
        if now.config.journeys.flows.contains_key(name) {
            return Ok(now);
        }
        let file = now.journeys_config_file();
        let text = add_flow(&now.config.journeys.file.text, name, steps).map_err(|_| {
            let message = format!("the flow {name} was found, and {file} is laid out so that it cannot be added");
            let help = format!("add these steps under `flows`, as `{name}`:\n- {}", steps.join("\n- "));
            Diagnostic::error(code::MERGE_CONFLICT, message).in_file(&file).help(help)
        })?;
        Transaction::of(now.change(&file, Some(&text))?.as_slice()).commit(&self.root)?;
        now.load()
    }
}
