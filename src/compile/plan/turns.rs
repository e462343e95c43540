//! Whose turn it is at each step. Each person has a browser of their own, to which the Journey can come back.

use super::Planner;
use super::session::{call, ends_session, is_call, logs_in};
use crate::compile::emit::slug;
use crate::config::Login;
use crate::ir::business::{Browser, Business, Caller, Turn};
use crate::ir::{Callee, Flow, Primitive, Session, Step, Text};

struct Stage<'a> {
    actor: &'a str,
    /// Who is logged in in the browser at hand.
    present: Option<String>,
    /// Who is logged in in another.
    waiting: Vec<String>,
}

impl Stage<'_> {
    /// A name as it was first spelt.
    fn known(&self, name: &str) -> String {
        let all = self.present.iter().chain(&self.waiting).map(String::as_str);
        all.chain([self.actor]).find(|known| slug(known) == slug(name)).unwrap_or(name).to_owned()
    }

    fn hand_over(&mut self, to: &str, anew: bool) -> Turn {
        let from = self.present.take();
        self.waiting.extend(from.clone());
        self.waiting.retain(|name| name != to);
        Turn { to: to.to_owned(), from, anew, ..Turn::default() }
    }
}

impl Planner<'_> {
    pub(super) fn take_turns<'s>(
        &self,
        actor: &str,
        session: &Session,
        parts: impl Iterator<Item = &'s mut Vec<Step>>,
    ) {
        let present = (*session != Session::Fresh).then(|| actor.to_owned());
        let mut stage = Stage { actor, present, waiting: Vec::new() };
        for steps in parts {
            for step in std::mem::take(steps) {
                for mut step in self.with_turn(step, &mut stage) {
                    self.note_presence(&mut step, &mut stage);
                    steps.push(step);
                }
            }
        }
    }

    /// The step, after whatever brings its person's browser to hand.
    fn with_turn(&self, mut step: Step, stage: &mut Stage) -> Vec<Step> {
        let Some(Business::Turn(asked)) = step.primitive.business() else {
            let is_login = is_call(&step, Flow::LOGIN) && !matches!(step.callee, None | Some(Callee::StoredSession));
            let person = stage.known(named_actor(&step).unwrap_or(stage.actor));
            let turn = (is_login && stage.present.is_some()).then(|| self.to_new_browser(&person, stage));
            let turn = turn.map(|turn| Step {
                key: format!("{} (browser)", step.key),
                ..Step::new(turn_to(turn), step.origin.clone())
            });
            return turn.into_iter().chain([step]).collect();
        };
        let (person, is_implied) = (stage.known(&asked.to), asked.is_implied);
        let is_alone = stage.present.is_none() && stage.waiting.is_empty();
        if is_implied && (stage.present.as_ref() == Some(&person) || is_alone && person == stage.actor) {
            return Vec::new();
        }
        if stage.present.as_ref() == Some(&person) || stage.waiting.contains(&person) {
            step.primitive = turn_to(stage.hand_over(&person, false));
            stage.present = Some(person);
            return vec![step];
        }
        if let Some(Login::StateFile(state)) = self.config.journeys.actors.get(&person).map(|actor| &actor.login) {
            step.primitive = turn_to(Turn { state: Some(state.clone()), ..stage.hand_over(&person, true) });
            stage.present = Some(person);
            return vec![step];
        }
        let mut login = Step {
            key: format!("{} (log in)", step.key),
            ..call(Flow::LOGIN, vec![Text::literal(&person)], step.origin)
        };
        self.callees.link(&mut login, stage.actor, &Session::Fresh);
        self.with_turn(login, stage)
    }

    fn to_new_browser(&self, person: &str, stage: &mut Stage) -> Turn {
        let first = self.flows.get(Flow::LOGIN).and_then(|flow| flow.steps.first());
        let opens_page = first.is_some_and(|step| matches!(step.primitive, Primitive::Goto { .. }));
        Turn { same_address: !opens_page, ..stage.hand_over(person, true) }
    }

    fn note_presence(&self, step: &mut Step, stage: &mut Stage) {
        // The menu for logging out may bear the name of whoever is logged in.
        if let Some(Callee::Flow { name, actor }) = &mut step.callee
            && name == Flow::LOGOUT
        {
            *actor = stage.present.clone().filter(|present| present != stage.actor);
        }
        if let Primitive::Business(Business::Request(request)) = &mut step.primitive {
            request.caller = match &request.caller {
                Caller::Unsaid => Caller::Present(stage.present.as_deref().unwrap_or(stage.actor).to_owned()),
                Caller::Named(name) => Caller::Named(stage.known(name)),
                other => other.clone(),
            };
            if let Caller::Named(name) | Caller::Present(name) = &request.caller {
                let here = (stage.present.as_ref() == Some(name)).then_some(Browser::Here);
                request.browser = here.or(stage.waiting.contains(name).then_some(Browser::Earlier));
            }
        }
        if let Some(change) = self.session_change(step) {
            stage.present = logs_in(change).then(|| stage.known(named_actor(change).unwrap_or(stage.actor)));
        }
    }

    /// The step itself if it logs in or out, or else the last one that does in the flow that it calls.
    pub(super) fn session_change<'s>(&'s self, step: &'s Step) -> Option<&'s Step> {
        let own = Some(step).filter(|step| logs_in(step) || ends_session(step));
        own.or_else(|| self.summaries[step.flow()?].session_change.as_ref())
    }
}

fn turn_to(turn: Turn) -> Primitive {
    Primitive::Business(Business::Turn(turn))
}

pub(super) fn named_actor(step: &Step) -> Option<&str> {
    match &step.callee {
        Some(Callee::Flow { actor, .. } | Callee::HandWritten { actor, .. }) => actor.as_deref(),
        _ => None,
    }
}
