//! The plans of a project's Journeys that can run.

use std::collections::{BTreeMap, BTreeSet};

use super::Workspace;
use crate::catalog::defaults;
use crate::compile::Planner;
use crate::ir::{Flows, Plan};
use crate::journey::Journey;
use crate::page::fingerprint::{Fingerprints, effect_key};
use crate::page::{Claim, Purpose, slots};
use crate::source::Diagnostic;

pub struct Plans {
    pub flows: Flows,
    pub by_id: BTreeMap<String, Plan>,
    /// Those that could run but for sentences that cannot be read.
    pub blocked: BTreeMap<String, Blocked>,
}

pub struct Blocked {
    pub plan: Plan,
    /// Each of those sentences, with its error.
    pub sentences: Vec<(String, Diagnostic)>,
}

impl Plans {
    /// The Journey itself and the flows that it calls.
    pub fn owners<'a>(&'a self, plan: &'a Plan) -> BTreeSet<&'a str> {
        plan.steps_with_flows(&self.flows).into_iter().map(|(owner, _)| owner).collect()
    }
}

impl Workspace<'_> {
    pub fn plans(&self) -> Result<Plans, Diagnostic> {
        let valid = self.set.all.iter().filter(|loaded| loaded.can_run());
        let journeys: Vec<&Journey> = valid.map(|loaded| &loaded.journey).collect();
        let hand_written = self.project.hand_written(&self.stored.registry)?;
        let planner = Planner::new(&self.project.config, self.catalog(), &journeys, &hand_written);
        let (mut by_id, mut blocked) = (BTreeMap::new(), BTreeMap::new());
        for journey in &journeys {
            let planned = planner.plan(journey);
            let (plan, errors) = (planned.plan, planned.diagnostics.iter().filter(|found| found.is_error()).count());
            if errors == 0 {
                by_id.insert(plan.id.clone(), plan);
                continue;
            }
            let sentences = planner.blocked_sentences(&plan, journey);
            blocked.extend((sentences.len() == errors).then(|| (plan.id.clone(), Blocked { plan, sentences })));
        }
        Ok(Plans { flows: planner.flows, by_id, blocked })
    }

    /// Whether a walk would learn something: a witness, a binding, or the fingerprint of one.
    pub fn needs_walk(&self, plan: &Plan, all: &Plans) -> Result<bool, Diagnostic> {
        let (catalog, fingerprints) = (self.catalog(), self.project.fingerprints_of(all.owners(plan))?);
        Ok(plan.steps_with_flows(&all.flows).into_iter().any(|(owner, step)| {
            let witness = catalog.witness(owner, &step.key);
            if Claim::of(&step.primitive).is_some() && witness.is_none() {
                return true;
            }
            let is_in_part = witness.is_some_and(|witness| witness.place.is_some());
            slots(step).iter().any(|slot| {
                let is_page = matches!(slot.purpose, Purpose::Visit | Purpose::Arrive);
                let is_declared = is_page && defaults::route(slot.target, catalog, &self.project.config).is_some();
                let lacks_fingerprint =
                    slot.purpose.may_heal() && !is_in_part && !fingerprints[owner].elements.contains_key(&slot.key);
                let is_noted = |own: &Fingerprints| own.effects.contains_key(&effect_key(&plan.id, owner, &step.key));
                let lacks_effect = !step.primitive.is_check() && !fingerprints.get(&plan.id).is_some_and(is_noted);
                !is_declared && (catalog.binding(owner, &slot.key).is_none() || lacks_fingerprint || lacks_effect)
            })
        }))
    }
}
