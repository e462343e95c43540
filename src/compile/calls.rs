//! What a call in a Journey calls: a flow, a hand-written method, or a session that is stored already.

use super::emit::HandWritten;
use crate::config::JourneysConfig;
use crate::ir::{Callee, Flow, Primitive, Session, Step, Text};
use crate::source::closest;

/// How the reason begins for a log-in or a log-out that is still to be found on the app.
pub const NO_FLOW_YET: &str = "this step needs `implement`, since there is no flow";

pub struct Callees<'a> {
    pub config: &'a JourneysConfig,
    pub hand_written: &'a HandWritten<'a>,
}

impl Callees<'_> {
    /// Sets the step's callee, or blocks it.
    pub fn link(&self, step: &mut Step, own_actor: &str, session: &Session) {
        let Primitive::CallModule { module, method, args } = &mut step.primitive else { return };
        let name = format!("{module}.{method}");
        let params = self.config.flows.get(&name).map(|flow| flow.params.len());
        // The one argument of "log in as …" is an actor, unless the flow asks for a value.
        let names_actor = name == Flow::LOGIN && args.len() == 1 && params != Some(1);
        let actor = args.first().and_then(Text::as_literal).filter(|_| names_actor).map(str::to_owned);
        if actor.is_some() {
            args.clear();
        }
        let actor = actor.filter(|actor| super::emit::slug(actor) != super::emit::slug(own_actor));
        let written =
            self.hand_written.objects().get(module).and_then(|object| Some((object, *object.methods.get(method)?)));
        let wrong_count = |wanted: usize| format!("{name} takes {wanted} value(s), and this step gives {}", args.len());
        let callee = match (params, written) {
            _ if name == Flow::LOGIN && actor.is_none() && args.is_empty() && *session != Session::Fresh => {
                Ok(Callee::StoredSession)
            }
            (Some(wanted), _) if wanted == args.len() => Ok(Callee::Flow { name, actor }),
            (Some(wanted), _) => Err(wrong_count(wanted)),
            (None, Some((object, count))) => {
                let takes_actor = name == Flow::LOGIN && args.is_empty() && count == 2;
                let fits = takes_actor || (args.len() < count && actor.is_none());
                let callee = Callee::HandWritten { path: object.path.clone(), takes_actor, actor };
                if fits { Ok(callee) } else { Err(wrong_count(count.saturating_sub(1))) }
            }
            (None, None) if args.is_empty() && [Flow::LOGIN, Flow::LOGOUT].contains(&name.as_str()) => Err(format!(
                "{NO_FLOW_YET} {name} yet\n\
                 `artk-autogen implement` finds it on the app; or write it under `flows` in journeys.config.yml"
            )),
            (None, None) => Err(self.undefined(&name)),
        };
        match callee {
            Ok(callee) => step.callee = Some(callee),
            Err(reason) => step.primitive = Primitive::Blocked { reason, rewrite: None },
        }
    }

    /// Whether it logs in with values, and nothing has been written that takes them.
    pub fn lacks_log_in(&self, primitive: &Primitive) -> bool {
        let Primitive::CallModule { module, method, args } = primitive else { return false };
        let is_written =
            self.hand_written.objects().get(module).is_some_and(|object| object.methods.contains_key(method));
        let params = self.config.flows.get(Flow::LOGIN).map_or(0, |flow| flow.params.len());
        format!("{module}.{method}") == Flow::LOGIN && !args.is_empty() && params == 0 && !is_written
    }

    fn undefined(&self, name: &str) -> String {
        let methods = self
            .hand_written
            .objects()
            .iter()
            .flat_map(|(object, found)| found.methods.keys().map(move |m| format!("{object}.{m}")));
        let known: Vec<String> = self.config.flows.keys().cloned().chain(methods).collect();
        let near = closest(name, known.iter().map(String::as_str)).map(|near| format!(" (did you mean {near}?)"));
        format!(
            "{name} is neither a flow nor a method of a hand-written module{}\n\
             spell the steps out, or define them once in journeys.config.yml:\nflows:\n  {name}:\n    steps:\n      - …",
            near.unwrap_or_default()
        )
    }
}
