//! Before `implement` grounds: the flows that log in and out are found on the app, where Journeys need them and the
//! project has none.

use std::collections::BTreeMap;

use crate::command::{JourneyResult, JourneyStatus, verify};
use crate::compile::Errand;
use crate::ir::Flow;
use crate::journey::Journey;
use crate::runner::walk::{self, Remark};
use crate::source::{Diagnostic, code};
use crate::workspace::{Project, Site, Workspace, diagnostic_of};

#[derive(Default)]
pub struct Access {
    /// The steps of each flow that was added to the config.
    pub flows: BTreeMap<String, Vec<String>>,
    /// The Journeys that cannot log in or out, by ID. They must not be walked, which would try the credentials again.
    pub stopped: BTreeMap<String, JourneyResult>,
    pub diagnostics: Vec<Diagnostic>,
}

impl Access {
    /// Adds the first flow that it finds, and returns the project as it then is.
    pub fn add_flow(&mut self, workspace: &Workspace, site: Site) -> Result<Option<Project>, Diagnostic> {
        self.stop_for_secrets(workspace, site)?;
        for flow in [Flow::LOGIN, Flow::LOGOUT] {
            if !site.project.config.journeys.flows.contains_key(flow)
                && let Some(steps) = self.search(flow, workspace, site)?
            {
                let changed = site.project.with_flow(flow, &steps)?;
                self.flows.insert(flow.to_owned(), steps);
                return Ok(Some(changed));
            }
        }
        Ok(None)
    }

    fn stop_for_secrets(&mut self, workspace: &Workspace, site: Site) -> Result<(), Diagnostic> {
        let all = workspace.plans()?;
        for journey in workspace.set.chosen().map(|loaded| &loaded.journey) {
            let plan = all.by_id.get(&journey.id).or(all.blocked.get(&journey.id).map(|blocked| &blocked.plan));
            let applies = verify::why_not_applicable(site.project, site.session, journey).is_none();
            let needs = plan
                .filter(|_| applies && !self.stopped.contains_key(&journey.id))
                .map(|plan| crate::compile::needs(plan, &all.flows));
            let missing = site.project.missing_secrets(&needs.unwrap_or_default(), &journey.file, site.session);
            let Some(reason) = missing.first().map(|error| error.message.clone()) else { continue };
            let result = JourneyResult::new(&journey.id, &journey.file.path, JourneyStatus::NotRun);
            self.stopped.insert(journey.id.clone(), JourneyResult { reason: Some(reason), ..result });
            let unseen: Vec<_> = missing.into_iter().filter(|error| !self.diagnostics.contains(error)).collect();
            self.diagnostics.extend(unseen);
        }
        Ok(())
    }

    fn search(
        &mut self,
        flow: &'static str,
        workspace: &Workspace,
        site: Site,
    ) -> Result<Option<Vec<String>>, Diagnostic> {
        let Site { project, session, .. } = site;
        let may_run = |journey: &&Journey| {
            !self.stopped.contains_key(&journey.id)
                && verify::why_not_applicable(project, session, journey).is_none()
                && verify::missing_state_file(project, journey).is_none()
        };
        let valid = workspace.set.chosen().filter(|loaded| loaded.can_run());
        let journeys: Vec<&Journey> = valid.map(|loaded| &loaded.journey).filter(may_run).collect();
        let (all, mut errands) = workspace.errands(flow, &journeys)?;
        // One that has just gone to a page knows best where the form is.
        errands.sort_by_key(|errand| errand.at_hand.is_none());
        while let Some(errand) = errands.first().cloned() {
            session.progress.stage(&format!("Finding the flow {flow} in the browser, as {}", errand.actor));
            let found = site.with_job(&all, &[&errand.lead], workspace.catalog(), |context, job| {
                walk::find_flow(context, &job, &errand)
            });
            session.check_interrupt()?;
            let miss = match found? {
                Ok(steps) => return Ok(Some(steps)),
                Err(miss) => miss,
            };
            for other in errands.extract_if(.., |other| !miss.is_of_errand || other.repeats(&errand)) {
                self.stop(workspace, &other, &errand, &miss.remark);
            }
        }
        Ok(None)
    }

    /// Tells a Journey what `tried` met, at its own line unless the remark is about another step.
    fn stop(&mut self, workspace: &Workspace, errand: &Errand, tried: &Errand, remark: &Remark) {
        let origin = if remark.origin == tried.origin { &errand.origin } else { &remark.origin };
        let remark = Remark { origin: origin.clone(), ..remark.clone() };
        let found = diagnostic_of(&remark, workspace.project.source_of(&workspace.set, origin));
        if !self.diagnostics.contains(&found) {
            self.diagnostics.push(found);
        }
        let status = if remark.code == code::MAPPING_BLOCKED { JourneyStatus::Blocked } else { JourneyStatus::Failed };
        let result = JourneyResult::new(&errand.lead.id, &errand.lead.file, status);
        self.stopped.insert(result.id.clone(), JourneyResult { reason: Some(remark.message), ..result });
    }
}
