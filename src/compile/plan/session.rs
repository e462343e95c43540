//! Whether a test starts logged in, and which steps begin or end a session.

use once_cell::sync::Lazy;

use super::Planner;
use crate::compile::emit::slug;
use crate::config::Login;
use crate::ir::{Action, Callee, Flow, Origin, Plan, Primitive, Section, Session, Step, Text};
use crate::journey::Journey;
use crate::source::{Diagnostic, code, path};
use crate::words::tokens;

impl Planner<'_> {
    pub(super) fn session(&self, journey: &Journey) -> Session {
        match self.config.journeys.actors.get(&journey.actor).map(|actor| &actor.login) {
            None | Some(Login::EachTest) => Session::Fresh,
            Some(Login::StateFile(state)) => Session::Supplied(state.clone()),
            Some(Login::Once) => {
                let name = format!(".sessions/{}.json", slug(&journey.actor));
                Session::Saved(path::join(&self.config.settings.paths.reports_dir, &name))
            }
        }
    }

    pub(super) fn missing_login(&self, plan: &Plan, journey: &Journey) -> Option<Diagnostic> {
        (matches!(plan.session, Session::Saved(_)) && !self.has_login_flow()).then(|| {
            Diagnostic::error(
                code::MAPPING_BLOCKED,
                format!("the actor {} logs in once, and no flow says how", plan.actor),
            )
            .at(&journey.file, journey.id_span)
            .help("`artk-autogen implement` finds the flow auth.login on the app; one of your own takes no parameters")
        })
    }

    fn has_login_flow(&self) -> bool {
        self.flows.get(Flow::LOGIN).is_some_and(|flow| flow.params.is_empty())
    }

    /// Logging out, or in as someone else, would end the saved session for every other test too.
    pub(super) fn needs_own_session(&self, plan: &Plan) -> bool {
        let is_shared = matches!(plan.session, Session::Saved(_)) && self.has_login_flow();
        let mut steps = is_shared.then(|| plan.steps_with_flows(&self.flows)).into_iter().flatten();
        steps.any(|(owner, step)| owner != Flow::LOGIN && ends_session(step))
    }
}

pub(super) fn is_call(step: &Step, name: &str) -> bool {
    matches!(&step.primitive, Primitive::CallModule { module, method, .. } if name.split_once('.') == Some((module, method)))
}

/// It is not linked yet.
pub(super) fn call(name: &str, args: Vec<Text>, origin: Origin) -> Step {
    let (module, method) = name.split_once('.').unwrap_or_default();
    let primitive = Primitive::CallModule { module: module.into(), method: method.into(), args };
    Step::new(primitive, origin)
}

/// By the flow, or by hand.
pub(super) fn logs_in(step: &Step) -> bool {
    static BY_HAND: Lazy<Action> = Lazy::new(|| Action::Fill(Text::parse("{{actor.password}}")));
    is_call(step, Flow::LOGIN) || step.primitive.action() == Some(&BY_HAND)
}

pub(super) fn ends_session(step: &Step) -> bool {
    let says_so = |name: &str| {
        // Few names begin so, and cutting one into words is dear.
        let first = name.chars().find(|letter| letter.is_alphanumeric());
        first.is_some_and(|first| !first.is_ascii() || "lsLS".contains(first))
            && matches!(tokens(name).concat().as_str(), "logout" | "logoff" | "signout" | "signoff")
    };
    if let Primitive::CallModule { method, .. } = &step.primitive {
        return step.callee != Some(Callee::StoredSession) && (is_call(step, Flow::LOGIN) || says_so(method));
    }
    let clicked = step.primitive.target().filter(|_| step.primitive.action() == Some(&Action::Click));
    clicked.and_then(|target| target.name.as_ref()).is_some_and(|name| says_so(&name.to_string()))
        || matches!(&step.primitive, Primitive::Goto { url } if url.to_string().split(['/', '?']).any(says_so))
}

/// The log-in that a Journey leaves unsaid, since it counts on a saved session.
pub(super) fn unsaid_login(plan: &Plan, journey: &Journey) -> Option<Section> {
    let first = plan.steps().find(|step| !matches!(step.primitive, Primitive::Goto { .. }));
    if first.is_some_and(|step| step.callee == Some(Callee::StoredSession)) {
        return None;
    }
    let origin = Origin { file: plan.file.clone(), span: journey.id_span, sentence: "Log in".into() };
    let step = Step {
        key: format!("Log-in call {}", Flow::LOGIN),
        callee: Some(Callee::Flow { name: Flow::LOGIN.into(), actor: None }),
        ..call(Flow::LOGIN, Vec::new(), origin)
    };
    Some(Section { id: "Log-in".into(), steps: vec![step], ..Section::default() })
}
