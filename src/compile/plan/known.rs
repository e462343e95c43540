//! What the sentences so far have told: the names that are kept, who has logged in, and whether a request was sent.

use std::collections::BTreeSet;

use super::turns::named_actor;
use crate::grammar::business::exchange::HEADER;
use crate::grammar::business::people::{Cast, Told};
use crate::grammar::business::{self, kept};
use crate::ir::business::{Answer, Business, Source, Take};
use crate::ir::{Action, DataFault, Flow, Flows, Part, Primitive, Step, Text, Variable};

/// Whether the step's data is at fault, so that a walk would change the app for nothing.
pub fn has_faulty_data(step: &Step) -> bool {
    matches!(step.data_fault, Some(DataFault::KeptLater | DataFault::NotJson))
}

#[derive(Default)]
pub(super) struct Known {
    pub kept: Vec<String>,
    /// Those of them that are the address of a page.
    addresses: Vec<String>,
    /// The Journey's actor is the first.
    people: Vec<String>,
    has_logged_in: bool,
    has_request: bool,
    /// The flows whose steps have told what they can.
    learnt: BTreeSet<String>,
}

impl Known {
    pub fn of<'a>(actor: &'a String, declared: impl Iterator<Item = &'a String>) -> Self {
        let people: Vec<String> =
            std::iter::once(actor).chain(declared.filter(|name| *name != actor)).cloned().collect();
        Self { people, ..Self::default() }
    }

    /// The sentence as the grammar needs it, and who it says that acts, where there is more than one who might.
    pub fn spelt(&self, sentence: &str) -> (String, Option<String>) {
        let words = business::spelt(&kept::with_names(sentence, &self.kept)).into_owned();
        let has_others = self.people.len() > 1;
        let may_turn = has_others || self.has_logged_in && !self.people.is_empty();
        let cast = Cast { names: &self.people, has_logged_in: self.has_logged_in };
        match may_turn.then(|| cast.told(&words)).flatten() {
            Some(Told::As(plain)) => (plain, None),
            Some(Told::By(person, rest)) if has_others && (self.has_logged_in || person != self.people[0]) => {
                (rest, Some(person))
            }
            _ => (words, None),
        }
    }

    /// Blocks a step that needs what has not come before it.
    pub fn note(&mut self, step: &mut Step, flows: &Flows) {
        if step.primitive.business().is_some_and(Business::needs_response) && !self.has_request {
            let reason = "there is no response, since no step before this one sends a request\nsend one first, as in `GET /api/orders/7`";
            step.primitive = Primitive::Blocked { reason: reason.to_owned(), rewrite: None };
        }
        if let Primitive::Business(Business::Request(request)) = &mut step.primitive {
            for (name, kept) in self.kept.iter().filter_map(|kept| Some((kept.strip_prefix(HEADER)?, kept))) {
                if request.headers.iter().all(|(own, _)| !own.eq_ignore_ascii_case(name)) {
                    request.headers.push((name.to_owned(), Text::parse(&Variable::Kept(kept.clone()).to_string())));
                }
            }
        }
        if let Some(url) = self.address_opened(&step.primitive) {
            (step.primitive, step.open) = (Primitive::Goto { url }, None);
        }
        let mut pending = vec![&*step];
        while let Some(step) = pending.pop() {
            self.learn(step);
            let called = step.flow().filter(|name| *name != Flow::LOGIN && self.learnt.insert((*name).to_owned()));
            pending
                .extend(called.and_then(|name| flows.get(name)).into_iter().flat_map(|flow| flow.steps.iter().rev()));
        }
    }

    /// To open a kept text is to click it, unless it is an address.
    fn address_opened(&self, primitive: &Primitive) -> Option<Text> {
        let clicked = primitive.target().filter(|_| primitive.action() == Some(&Action::Click));
        let opened = if let Primitive::GotoPage { page } = primitive { Some(page) } else { clicked };
        let name = opened.filter(|target| target.within.is_none())?.name.as_ref()?;
        matches!(name.parts(), [Part::Variable(Variable::Kept(kept))] if self.addresses.contains(kept))
            .then(|| name.clone())
    }

    fn learn(&mut self, step: &Step) {
        self.kept.extend(
            step.primitive.kept_name().filter(|name| self.kept.iter().all(|known| known != name)).map(str::to_owned),
        );
        if let Some(Business::Keep { name, source: Source::Address(Take::Text) }) = step.primitive.business() {
            self.addresses.push(name.clone());
        }
        // One fault is enough: the steps that use the name need not be blocked too.
        let meant = step.is_blocked().then(|| kept::name_given_by(&step.origin.sentence)).flatten();
        self.kept.extend(meant);
        self.has_request |= matches!(step.primitive.business(), Some(Business::Request(_)))
            || step.is_blocked() && step.origin.sentence.contains(" /");
        self.has_logged_in |= super::session::logs_in(step);
        let turn = if let Some(Business::Turn(turn)) = step.primitive.business() { Some(&*turn.to) } else { None };
        let is_new = |person: &&str| !self.people.is_empty() && self.people.iter().all(|known| known != person);
        self.people.extend(named_actor(step).or(turn).filter(is_new).map(str::to_owned));
    }
}

/// A request may get any status if the next step says which.
pub(super) fn leave_status_to_checks<'s>(steps: impl DoubleEndedIterator<Item = &'s mut Step>) {
    let mut is_checked = false;
    for step in steps.rev() {
        if let Primitive::Business(Business::Request(request)) = &mut step.primitive {
            request.any_status = is_checked;
        }
        is_checked = match step.primitive.business() {
            Some(Business::ExpectResponse(Answer::Status(_))) => true,
            other => is_checked && other.is_some_and(Business::needs_response),
        };
    }
}

/// Says of a name that nothing fills in that it is kept only later, where it is.
pub(super) fn explain_early_uses<'s>(steps: impl DoubleEndedIterator<Item = &'s mut Step>) {
    let mut later: Vec<(String, String)> = Vec::new();
    for step in steps.rev() {
        if let Primitive::Blocked { reason, .. } = &mut step.primitive
            && let Some(DataFault::Unfilled(unfilled)) = &step.data_fault
            && let Some((name, keeping)) = later.iter().find(|(name, _)| name == unfilled)
        {
            *reason = format!("{{{{{name}}}}} is used before it is kept\nmove this step below `{keeping}`");
            step.data_fault = Some(DataFault::KeptLater);
        }
        later.extend(step.primitive.kept_name().map(|name| (name.to_owned(), step.origin.sentence.clone())));
    }
}
