//! The secrets that a plan's one-time codes and API steps take from the environment.

use std::collections::BTreeSet;

use crate::ir::business::{Business, Caller};
use crate::ir::{Action, Callee, Flow, Flows, Origin, Plan, Session, Step, Variable};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Need {
    pub actor: String,
    /// Any one of these fields will do.
    pub fields: &'static [&'static str],
    /// The first step that has it.
    pub origin: Origin,
}

pub fn needs(plan: &Plan, flows: &Flows) -> Vec<Need> {
    let login = flows.get(Flow::LOGIN).filter(|_| matches!(plan.session, Session::Saved(_)));
    let (mut found, mut seen) = (Vec::new(), BTreeSet::new());
    let steps = login.iter().flat_map(|flow| &flow.steps).chain(plan.steps());
    let mut pending: Vec<(&Step, &str)> = steps.map(|step| (step, plan.actor.as_str())).collect();
    pending.reverse();
    while let Some((step, actor)) = pending.pop() {
        let Some(Callee::Flow { name, actor: other }) = &step.callee else {
            note(step, actor, &mut found);
            continue;
        };
        let actor = other.as_deref().unwrap_or(actor);
        if seen.insert((name, actor)) {
            pending.extend(flows[name].steps.iter().rev().map(|inner| (inner, actor)));
        }
    }
    found
}

fn note(step: &Step, actor: &str, found: &mut Vec<Need>) {
    let need: Option<(&str, &[&str])> = match (step.primitive.action(), step.primitive.business()) {
        (Some(Action::Fill(text)), _) if text.variables().any(Variable::is_one_time_code) => {
            Some((actor, &["TOTP_SECRET"]))
        }
        (_, Some(Business::Request(request))) => match &request.caller {
            Caller::Named(name)
                if request.browser.is_none()
                    && request.headers.iter().all(|(name, _)| !name.eq_ignore_ascii_case("authorization")) =>
            {
                Some((name, &["TOKEN", "PASSWORD"]))
            }
            _ => None,
        },
        _ => None,
    };
    let is_new =
        |(actor, fields): &(&str, &[&str])| found.iter().all(|known| known.actor != *actor || known.fields != *fields);
    if let Some((actor, fields)) = need.filter(is_new) {
        found.push(Need { actor: actor.to_owned(), fields, origin: step.origin.clone() });
    }
}
