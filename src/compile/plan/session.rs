//! Whether a test starts logged in.

use super::Planner;
use crate::compile::emit::slug;
use crate::config::Login;
use crate::ir::{Action, Callee, Flow, Origin, Plan, Primitive, Section, Session, Step};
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
            .help("define the flow auth.login, without parameters, in journeys.config.yml")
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

fn ends_session(step: &Step) -> bool {
    let says_so = |name: &str| matches!(tokens(name).concat().as_str(), "logout" | "logoff" | "signout" | "signoff");
    if let Primitive::CallModule { module, method, .. } = &step.primitive {
        return step.callee != Some(Callee::StoredSession)
            && (format!("{module}.{method}") == Flow::LOGIN || says_so(method));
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
    let (module, method) = Flow::LOGIN.split_once('.')?;
    let step = Step {
        primitive: Primitive::CallModule { module: module.into(), method: method.into(), args: Vec::new() },
        origin: Origin { file: plan.file.clone(), span: journey.id_span, sentence: "Log in".into() },
        key: format!("Log-in call {}", Flow::LOGIN),
        callee: Some(Callee::Flow { name: Flow::LOGIN.into(), actor: None }),
    };
    Some(Section { id: "Log-in".into(), steps: vec![step], ..Section::default() })
}
