//! What the user is told of a heal, or of why there was none.

use crate::catalog::{Change, Repair};
use crate::ir::{Action, Origin, Primitive, Step};
use crate::runner::walk::Remark;
use crate::source::{Diagnostic, code};
use crate::verdict::{Failure, FailureClass, Symptom, Verdict};
use crate::words::{fold, has_words};
use crate::workspace::{JourneySet, Plans, Project, Workspace, heal_log as log};

pub struct Teller<'a> {
    pub project: &'a Project,
    pub set: &'a JourneySet,
    pub plans: &'a Plans,
}

impl Teller<'_> {
    fn at(&self, origin: &Origin, found: Diagnostic) -> Diagnostic {
        found.at(self.project.source_of(self.set, origin), origin.span)
    }

    fn steps(&self) -> impl Iterator<Item = &Step> {
        let of_journeys = self.plans.by_id.values().flat_map(|plan| plan.steps());
        of_journeys.chain(self.plans.flows.values().flat_map(|flow| &flow.steps))
    }

    /// `headline` is such as "JRN-0001 was healed".
    pub fn of_repair(&self, headline: &str, repair: &Repair) -> Vec<Diagnostic> {
        let (before, after) = crate::compile::repaired::before_and_after(&repair.change);
        let help = format!("before: {before}\nafter:  {after}\nsince {}", repair.reasons.join("; "));
        let healed = Diagnostic::info(code::HEALED, format!("{headline} by `{}`", repair.label())).help(help);
        let mut found = vec![self.at(&repair.origin, healed)];
        let Change::Locator { renamed: Some((old, new)), .. } = &repair.change else { return found };
        let stale = Diagnostic::warning(code::STALE_WORDING, format!("\"{old}\" is now \"{new}\""))
            .help("the Journey still has the old words; update them when you agree with the change");
        found.push(self.at(&repair.origin, stale));

        found.extend(self.steps().filter(|step| repair.absence_of_new_name(step).is_some()).map(|step| {
            let weak =
                Diagnostic::warning(code::WEAK_CHECK, format!("\"{old}\" was renamed, so this check may never fail"));
            self.at(&step.origin, weak.help(format!("if it means that element, write \"{new}\"")))
        }));
        found
    }

    pub fn of_dry_stop(&self, repair: &Repair) -> Diagnostic {
        let found = Diagnostic::info(code::HEALED, "the dry run stopped here, since it never uses a replacement");
        self.at(&repair.origin, found.help("the later steps were not tried, and may need repairs too"))
    }

    /// It follows the Journey's failure, which has the next step, and repeats nothing of it.
    pub fn of_refusal(&self, verdict: &Verdict, reason: &str, stop: Option<&Remark>, help: String) -> Diagnostic {
        let failed = verdict.failure.as_ref().and_then(|failure| failure.sentence.as_ref());
        let is_same_check = stop.is_some_and(|stop| {
            let mut steps = self.steps().filter(|step| step.origin == stop.origin);
            let is_check = stop.code == code::VERIFY_FAILED && steps.all(|step| step.primitive.is_check());
            is_check && Some(&stop.origin.sentence) == failed
        });
        let reason = if is_same_check { "waiting does not help, and healing never changes a check" } else { reason };
        let found = Diagnostic::error(code::HEAL_EXHAUSTED, format!("{} was not healed: {reason}", verdict.journey_id));
        match stop {
            Some(stop) => self.at(&stop.origin, found.help(help)),
            None => found.help(help).in_file(&verdict.file),
        }
    }
}

pub fn of_edit(headline: &str, fix: &log::Fix) -> Diagnostic {
    Diagnostic::info(code::HEALED, format!("{headline} by `{}`", fix.fix)).help(fix.reasons.join("; "))
}

pub fn of_sharer(verdict: &Verdict, healed: &str) -> Diagnostic {
    let message = format!("{} was healed by the repair of {healed}, which it shares", verdict.journey_id);
    Diagnostic::info(code::HEALED, message).in_file(&verdict.file)
}

/// For a clash of data: the value that the Journey should make new in each run.
pub fn of_fixed_data(workspace: &Workspace, verdict: &Verdict) -> Result<Option<Diagnostic>, Diagnostic> {
    let is_clash = |failure: &&Failure| failure.class == FailureClass::Data && failure.symptom != Symptom::NoSuchOption;
    let Some(failure) = verdict.failure.as_ref().filter(is_clash) else { return Ok(None) };
    let plans = workspace.plans()?;
    let steps = plans.by_id.get(&verdict.journey_id).into_iter().flat_map(|plan| plan.steps());
    let earlier = steps.take_while(|step| Some(&step.origin.sentence) != failure.sentence.as_ref());
    let typed: Vec<(&Step, String, String)> = earlier.filter_map(typed_literal).collect();
    let complaint = fold(&failure.cause);
    let named =
        typed.iter().find(|(_, field, value)| [field, value].iter().any(|words| has_words(&complaint, &fold(words))));
    Ok(named.or(typed.first()).map(|(step, _, value)| {
        let message = format!("\"{value}\" is the same in every run, and healing never changes a Journey's data");
        let unique = match value.split_once('@') {
            Some((name, host)) => format!("{name}-{{{{runId}}}}@{host}"),
            None => format!("{value}-{{{{runId}}}}"),
        };
        let help = format!("if this is what clashes, write \"{unique}\" here and in the steps that look for it");
        Teller { project: workspace.project, set: &workspace.set, plans: &plans }
            .at(&step.origin, Diagnostic::info(code::HEAL_EXHAUSTED, message).help(help))
    }))
}

/// The step, its field and its value.
fn typed_literal(step: &Step) -> Option<(&Step, String, String)> {
    let Primitive::Act { target, action: Action::Fill(text) } = &step.primitive else { return None };
    let field = target.name.as_ref().map(ToString::to_string).unwrap_or_default();
    Some((step, field, text.as_literal()?.to_string()))
}
