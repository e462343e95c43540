//! Why a plan cannot run, or could never fail.

use super::Planner;
use crate::grammar;
use crate::ir::{Plan, Primitive, Step};
use crate::journey::{Criterion, Journey};
use crate::source::{Diagnostic, code};
use crate::words::single_spaced;

impl Planner<'_> {
    /// Each sentence that cannot be read, with its error.
    pub fn blocked_sentences(&self, plan: &Plan, journey: &Journey) -> Vec<(String, Diagnostic)> {
        let mut found = Vec::new();
        for (_, step) in plan.steps_with_flows(&self.flows) {
            let Primitive::Blocked { reason, rewrite } = &step.primitive else { continue };
            let is_own = step.origin.file == plan.file;
            let file = if is_own { &journey.file } else { self.source(&step.origin.file) };
            // A sentence that was put together from several lines or fields has no one place for a rewrite.
            let is_as_written =
                |_: &&str| single_spaced(file.slice(step.origin.span)).contains(&single_spaced(&step.origin.sentence));
            let error = grammar::diagnostic(reason).fix(rewrite.as_deref().filter(is_as_written));
            found.push((step.origin.sentence.clone(), error.at(file, step.origin.span)));
        }
        found
    }

    pub(super) fn unchecked(&self, criterion: &Criterion, plan: &Plan, journey: &Journey) -> Option<Diagnostic> {
        let at = plan.sections.iter().position(|section| section.id == criterion.id)?;
        // A plain list of steps is judged as a whole, together with its completion signals.
        let is_list = criterion.id.starts_with("PS-");
        if is_list && journey.criteria.last().is_some_and(|last| last.id != criterion.id) {
            return None;
        }
        let judged = if is_list { &plan.sections[..] } else { &plan.sections[at..=at] };
        (!judged.iter().flat_map(|section| &section.steps).any(|step| self.may_check(step))).then(|| {
            Diagnostic::error(
                code::JOURNEY_SCHEMA_INVALID,
                format!("{} checks nothing, so it could never fail", criterion.id),
            )
            .at(&journey.file, criterion.span)
            .help("add what the user then sees, such as: The text \"Saved\" is shown")
        })
    }

    pub(super) fn may_check(&self, step: &Step) -> bool {
        if let Some(flow) = step.flow() {
            return self.summaries[flow].may_check;
        }
        if let Primitive::CallModule { method, .. } = &step.primitive {
            return ["expect", "assert", "verify"].iter().any(|word| method.starts_with(word));
        }
        let may_fail = matches!(step.primitive, Primitive::WaitForResponse { .. } | Primitive::SwitchToNewTab);
        may_fail || step.is_blocked() || step.primitive.is_check()
    }
}
