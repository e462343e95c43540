//! What a Journey tells of how to log in or out, where no flow says it yet.

use super::session::is_call;
use super::turns::named_actor;
use crate::compile::flows::reached;
use crate::ir::{Action, Flow, Flows, Origin, Plan, Primitive, Section, Session, Step, Text};
use crate::words::lexicon::{Deed, sure_deed};
use crate::words::tokens;

/// More would only delay the news that there is no form.
const MOST_ADDRESSES: usize = 3;

/// A Journey's need for a flow that is still to be found on the app.
#[derive(Clone, Debug)]
pub struct Errand {
    pub flow: &'static str,
    /// The first step that needs it.
    pub origin: Origin,
    /// Who logs in or out there.
    pub actor: String,
    /// Those whom the Journey logs in as, the first too.
    pub actors: Vec<String>,
    /// The path that the Journey has just gone to.
    pub at_hand: Option<String>,
    /// The first paths that it goes to at all.
    pub addresses: Vec<String>,
    /// The Journey, with only the steps that must run before the search.
    pub lead: Plan,
}

impl Errand {
    /// `flows` has an empty one in the place of `flow`.
    pub fn of(flow: &'static str, plan: &Plan, flows: &Flows, id: Origin) -> Option<Self> {
        let steps: Vec<&Step> = plan.steps().collect();
        let logs_in_once = flow == Flow::LOGIN && matches!(plan.session, Session::Saved(_));
        let call = steps.iter().position(|step| reaches(step, flow, flows));
        let (before, step) = match call {
            Some(at) => (&steps[..at], Some(steps[at])),
            None if logs_in_once => (&steps[..0], None),
            None => return None,
        };
        let actor_of = |step: &Step| named_actor(step).unwrap_or(&plan.actor).to_owned();
        let lead = if flow == Flow::LOGIN { Vec::new() } else { logging_in(before, flows) };
        let actor = lead.last().copied().or(step).map_or(plan.actor.clone(), actor_of);
        let logins = steps.iter().filter(|step| flow == Flow::LOGIN && is_call(step, flow));
        let session = if matches!(plan.session, Session::Supplied(_)) { plan.session.clone() } else { Session::Fresh };
        let sections = vec![Section { steps: lead.iter().copied().cloned().collect(), ..Section::default() }];
        lead.iter().all(|step| !step.is_blocked() || step.awaits_page()).then(|| Self {
            flow,
            origin: step.map_or(id, |step| step.origin.clone()),
            actors: logins.map(|step| actor_of(step)).chain([actor.clone()]).collect(),
            actor,
            at_hand: before.iter().rev().find_map(|step| path_of(step)),
            addresses: steps.iter().filter_map(|step| path_of(step)).take(MOST_ADDRESSES).collect(),
            lead: Plan { sections, session, cleanup: Vec::new(), negative_cases: Vec::new(), ..plan.clone() },
        })
    }

    /// Whether it would fail as `tried` did, by the same actor's credentials or by the same lead.
    pub fn repeats(&self, tried: &Self) -> bool {
        let primitives = |errand: &Self| errand.lead.steps().map(|step| step.primitive.clone()).collect::<Vec<_>>();
        self.actors.iter().any(|actor| actor.eq_ignore_ascii_case(&tried.actor))
            && primitives(self) == primitives(tried)
    }
}

fn reaches(step: &Step, flow: &str, flows: &Flows) -> bool {
    reached(step.flow(), flows).contains(&flow)
}

/// An address on the app itself, which is the same in every run.
fn path_of(step: &Step) -> Option<String> {
    let Primitive::Goto { url } = &step.primitive else { return None };
    url.as_literal().filter(|path| !path.starts_with("//") && path.starts_with(['/', '#'])).map(str::to_owned)
}

/// As few of the steps as log the Journey in, since the rest may write.
fn logging_in<'a>(steps: &[&'a Step], flows: &Flows) -> Vec<&'a Step> {
    let opens_page = |step: &&Step| matches!(step.primitive, Primitive::Goto { .. } | Primitive::GotoPage { .. });
    if let Some(at) = steps.iter().position(|step| is_call(step, Flow::LOGIN) || reaches(step, Flow::LOGIN, flows)) {
        return steps[..at].iter().copied().rfind(opens_page).into_iter().chain([steps[at]]).collect();
    }
    let types_password = |step: &&Step| match step.primitive.action() {
        Some(Action::Fill(text)) => *text == Text::parse("{{actor.password}}"),
        _ => step.awaits_page() && step.origin.sentence.contains("{{actor.password}}"),
    };
    let sends = |step: &&Step| {
        let name = step.primitive.target().and_then(|target| target.name.as_ref());
        let is_option =
            name.is_some_and(|name| tokens(&name.to_string()).iter().any(|word| word == "remember" || word == "show"));
        // One that is still to be read sends the form, unless it only types.
        let clicks =
            || tokens(&step.origin.sentence).iter().any(|word| sure_deed(word) == Some(Deed::Click) || word == "hit");
        step.awaits_page() && (!step.origin.sentence.contains("{{") || clicks())
            || matches!(step.primitive, Primitive::Press { .. })
            || matches!(step.primitive.action(), Some(Action::Click | Action::Press(_))) && !is_option
    };
    let end = steps.iter().position(types_password).and_then(|at| Some(at + steps[at..].iter().position(sends)?));
    end.map_or(steps, |end| &steps[..=end]).to_vec()
}
