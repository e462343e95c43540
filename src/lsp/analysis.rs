//! One open file, planned as `gen` would plan it.

use super::document::Document;
use super::projects::Served;
use crate::compile::Planned;
use crate::ir::{Flows, Plan, Step};
use crate::journey::{Journey, Status};
use crate::source::{Diagnostic, Span, has_errors};
use crate::workspace::{Editing, FileRole};

pub struct Analysis<'a> {
    pub served: &'a Served,
    pub workspace: &'a Editing,
    pub document: &'a Document,
    pub role: FileRole,
    pub journey: Option<&'a Journey>,
    /// As in `gen`, a Journey has none while its frontmatter or its layout is at fault.
    pub plan: Option<Plan>,
    pub flows: Flows,
    pub diagnostics: Vec<Diagnostic>,
}

impl<'a> Analysis<'a> {
    pub fn of(served: &'a Served, document: &'a Document) -> Option<Self> {
        let (workspace, file) = (&served.workspace, &document.file);
        let role = workspace.project.role_of(&file.path)?;
        let journey = workspace.journey_in(&file.path).map(|loaded| &loaded.journey);
        let mut diagnostics = workspace.findings_in(file);
        let (mut plan, mut flows) = (None, Flows::new());
        let has_steps = journey.map_or(role == FileRole::JourneysConfig, |own| own.status != Status::Deprecated);
        if has_steps && workspace.is_whole && !has_errors(&diagnostics) {
            workspace.with_planner(|planner| {
                if let Some(Planned { plan: own, diagnostics: found }) = journey.map(|journey| planner.plan(journey)) {
                    plan = Some(own);
                    diagnostics.extend(found);
                }
                flows = planner.flows.clone();
            });
        }
        Some(Self { served, workspace, document, role, journey, plan, flows, diagnostics })
    }

    /// The folder of Journeys may hold a README.
    pub fn is_ours(&self) -> bool {
        self.role != FileRole::Journey || self.journey.is_some() || !self.diagnostics.is_empty()
    }

    /// Those that are written in this file, each with the Journey or flow that owns its bindings.
    pub fn steps(&self) -> impl Iterator<Item = (&str, &Step)> {
        let of_plan = self.plan.iter().flat_map(|plan| plan.steps().map(|step| (plan.id.as_str(), step)));
        let of_flows = self.flows.iter().flat_map(|(name, flow)| flow.steps.iter().map(|step| (name.as_str(), step)));
        // While the config is broken elsewhere, the flows are those of an earlier text.
        let is_current = self.workspace.project.config.journeys.file == self.document.file;
        let all = of_plan.chain(is_current.then_some(of_flows).into_iter().flatten());
        all.filter(|(_, step)| step.origin.file == self.document.file.path)
    }

    /// Those of the sentence at `offset`.
    pub fn steps_at(&self, offset: usize) -> Vec<(&str, &Step)> {
        let spans = self.steps().map(|(_, step)| step.origin.span).filter(|span| span.contains(Span::at(offset)));
        let narrowest = spans.min_by_key(|span| span.range().len());
        self.steps().filter(|(_, step)| Some(step.origin.span) == narrowest).collect()
    }
}
