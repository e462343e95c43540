//! What the sentences so far have told: the names that are kept, who has logged in, and whether a request was sent.

use crate::grammar::business::body::NOT_JSON;
use crate::grammar::business::exchange::HEADER;
use crate::grammar::business::people::{Cast, Told};
use crate::grammar::business::{self, kept};
use crate::ir::business::{Answer, Business, Source, Take};
use crate::ir::{Action, Callee, Flow, Flows, Part, Primitive, Step, Text, Variable};

const TOO_EARLY: &str = "is used before it is kept";

/// Whether the step's data is at fault, so that a walk would change the app for nothing.
pub fn has_faulty_data(step: &Step) -> bool {
    step.primitive.why_blocked().is_some_and(|reason| reason.contains(TOO_EARLY) || reason.starts_with(NOT_JSON))
}

#[derive(Default)]
pub(super) struct Known {
    pub kept: Vec<String>,
    /// Those of them that are the address of a page.
    addresses: Vec<String>,
    /// The Journey's actor is the first.
    people: Vec<String>,
    has_logged_in: bool,
    has_others: bool,
    has_request: bool,
}

impl Known {
    pub fn of<'a>(actor: &'a String, declared: impl Iterator<Item = &'a String>) -> Self {
        let people: Vec<String> =
            std::iter::once(actor).chain(declared.filter(|name| *name != actor)).cloned().collect();
        Self { has_others: people.len() > 1, people, ..Self::default() }
    }

    /// The sentence as the grammar needs it, and who it says that acts, where there is more than one who might.
    pub fn spelt(&self, sentence: &str) -> (String, Option<String>) {
        let words = business::spelt(&kept::with_names(sentence, &self.kept)).into_owned();
        let may_turn = self.has_others || self.has_logged_in && !self.people.is_empty();
        let cast = Cast { names: &self.people, has_logged_in: self.has_logged_in };
        match may_turn.then(|| cast.told(&words)).flatten() {
            Some(Told::As(plain)) => (plain, None),
            Some(Told::By(person, rest)) if self.has_others && (self.has_logged_in || person != self.people[0]) => {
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
        self.learn(step, flows, 0);
    }

    /// To open a kept text is to click it, unless it is an address.
    fn address_opened(&self, primitive: &Primitive) -> Option<Text> {
        let clicked = primitive.target().filter(|_| primitive.action() == Some(&Action::Click));
        let opened = if let Primitive::GotoPage { page } = primitive { Some(page) } else { clicked };
        let name = opened.filter(|target| target.within.is_none())?.name.as_ref()?;
        matches!(name.parts(), [Part::Variable(Variable::Kept(kept))] if self.addresses.contains(kept))
            .then(|| name.clone())
    }

    fn learn(&mut self, step: &Step, flows: &Flows, depth: usize) {
        const DEEPEST_FLOW: usize = 8;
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
        let person = match (&step.callee, step.primitive.business()) {
            (Some(Callee::Flow { actor, .. } | Callee::HandWritten { actor, .. }), _) => actor.as_ref(),
            (_, Some(Business::Turn(turn))) => Some(&turn.to),
            _ => None,
        };
        if let Some(person) = person.filter(|person| !self.people.is_empty() && !self.people.contains(person)) {
            self.people.push(person.clone());
            self.has_others = true;
        }
        let flow =
            step.flow().filter(|name| *name != Flow::LOGIN && depth < DEEPEST_FLOW).and_then(|name| flows.get(name));
        flow.into_iter().flat_map(|flow| &flow.steps).for_each(|inner| self.learn(inner, flows, depth + 1));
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
            && let Some((name, keeping)) =
                later.iter().find(|(name, _)| reason.starts_with(&format!("nothing fills in {{{{{name}}}}}")))
        {
            *reason = format!("{{{{{name}}}}} {TOO_EARLY}\nmove this step below `{keeping}`");
        }
        later.extend(step.primitive.kept_name().map(|name| (name.to_owned(), step.origin.sentence.clone())));
    }
}
