//! A Journey's sentences to its plan, with every reason why it cannot run.

use std::collections::HashMap;

use super::calls::Callees;
use super::keys;
use crate::config::{Config, Login};
use crate::emit::{HandWritten, slug};
use crate::grammar;
use crate::ir::{
    Action, Callee, Case, Check, Comparison, Expected, Flow, Flows, Hint, Origin, Plan, Primitive, Row, Section,
    Session, Step, Target,
};
use crate::journey::{CleanupPolicy, Criterion, Journey, NegativePath, Sentence, Signal, SignalKind};
use crate::locate::words::fold;
use crate::locate::{Catalog, defaults, roles};
use crate::source::{Diagnostic, SourceFile, Span, code, path};

#[derive(Clone, Debug, Default)]
pub struct Planned {
    pub plan: Plan,
    pub diagnostics: Vec<Diagnostic>,
    /// Where in the Journey each blocked step stands, and why it is blocked.
    pub blocked_steps: Vec<(Span, String)>,
}

pub struct Planner<'a> {
    config: &'a Config,
    catalog: &'a Catalog,
    callees: Callees<'a>,
    by_id: HashMap<&'a str, &'a Journey>,
    pub flows: Flows,
}

/// What the sentences of one Journey or flow are read against.
struct Reading<'a> {
    file: &'a str,
    data_names: &'a [String],
    actor: &'a str,
    session: &'a Session,
}

impl<'a> Planner<'a> {
    pub fn new(
        config: &'a Config,
        catalog: &'a Catalog,
        journeys: &[&'a Journey],
        hand_written: &'a HandWritten,
    ) -> Self {
        let by_id = journeys.iter().map(|journey| (journey.id.as_str(), *journey)).collect();
        let callees = Callees { config: &config.journeys, hand_written };
        let mut planner = Self { config, catalog, callees, by_id, flows: Flows::new() };
        planner.flows = config.journeys.flows.iter().map(|(name, flow)| (name.clone(), planner.flow(flow))).collect();
        block_cycles(&mut planner.flows);
        planner
    }

    /// The Journey or the config file that a step came from.
    pub fn source(&self, path: &str) -> &'a SourceFile {
        let journey = self.by_id.values().find(|journey| journey.file.path == path);
        journey.map_or(&self.config.journeys.file, |journey| &journey.file)
    }

    fn flow(&self, flow: &crate::config::Flow) -> Flow {
        let file = &self.config.journeys.file.path;
        let reading = Reading { file, data_names: &flow.params, actor: "", session: &Session::Fresh };
        let sentence = |(text, span): &(String, Span)| Sentence { text: text.clone(), span: *span, block: None };
        let sentences: Vec<Sentence> = flow.steps.iter().map(sentence).collect();
        Flow { params: flow.params.clone(), steps: self.steps("", &sentences, &reading) }
    }

    pub fn plan(&self, journey: &Journey) -> Planned {
        let mut diagnostics = Vec::new();
        let session = self.session(journey);
        let data_names = column_names(journey);
        let reading =
            Reading { file: &journey.file.path, data_names: &data_names, actor: &journey.actor, session: &session };

        let mut sections = self.prerequisites(journey, &session, &mut vec![&journey.id], &mut diagnostics);
        sections.extend(self.own_sections(journey, "", &reading));
        let mut completion: Vec<Step> =
            journey.completion.iter().map(|signal| signal_step(signal, &journey.file)).collect();
        keys::assign("Completion", &mut completion);
        sections.extend((!completion.is_empty()).then(|| Section {
            id: "Completion".into(),
            title: String::new(),
            steps: completion,
        }));
        let runs_cleanup = journey.cleanup_policy != CleanupPolicy::None;
        let cleanup = if runs_cleanup { self.steps("Clean-up", &journey.cleanup, &reading) } else { Vec::new() };
        let cases = journey.negative_paths.iter().map(|path| negative_case(path, &sections, journey));
        let negative_cases = cases.filter_map(|case| case.map_err(|error| diagnostics.push(error)).ok()).collect();

        let cell =
            |(column, value): &(String, String)| (column.clone(), grammar::text(value, &grammar::Context::default()));
        let rows = journey
            .data_rows
            .iter()
            .map(|row| Row { name: row.name.clone(), values: row.values.iter().map(cell).collect() });
        let plan = Plan {
            id: journey.id.clone(),
            title: journey.title.clone(),
            file: journey.file.path.clone(),
            tier: journey.tier.clone(),
            scope: journey.scope.clone(),
            actor: journey.actor.clone(),
            tags: self.tags(journey),
            modules: declared_modules(journey),
            sections,
            cleanup,
            cleanup_required: journey.cleanup_policy == CleanupPolicy::Required,
            rows: rows.collect(),
            negative_cases,
            session,
        };
        let blocked_steps = self.report_blocked(&plan, journey, &mut diagnostics);
        diagnostics.extend(self.missing_login(&plan, journey));
        diagnostics.extend(journey.criteria.iter().filter_map(|criterion| self.unchecked(criterion, &plan, journey)));
        Planned { plan, diagnostics, blocked_steps }
    }

    fn session(&self, journey: &Journey) -> Session {
        match self.config.journeys.actors.get(&journey.actor).map(|actor| &actor.login) {
            None | Some(Login::EachTest) => Session::Fresh,
            Some(Login::StateFile(state)) => Session::Supplied(state.clone()),
            Some(Login::Once) => {
                let name = format!(".sessions/{}.json", slug(&journey.actor));
                Session::Saved(path::join(&self.config.settings.paths.reports_dir, &name))
            }
        }
    }

    fn missing_login(&self, plan: &Plan, journey: &Journey) -> Option<Diagnostic> {
        let has_flow = self.flows.get(Flow::LOGIN).is_some_and(|flow| flow.params.is_empty());
        (matches!(plan.session, Session::Saved(_)) && !has_flow).then(|| {
            Diagnostic::error(
                code::MAPPING_BLOCKED,
                format!("the actor {} logs in once, and no flow says how", plan.actor),
            )
            .at(&journey.file, journey.id_span)
            .help("define the flow auth.login, without parameters, in journeys.config.yml")
        })
    }

    fn tags(&self, journey: &Journey) -> Vec<String> {
        let own = [format!("@{}", journey.id), format!("@tier-{}", journey.tier), format!("@scope-{}", journey.scope)];
        let mut tags: Vec<String> = Vec::new();
        for tag in self.config.settings.validation.require_tags.iter().chain(&own).chain(&journey.tags) {
            if !tags.contains(tag) {
                tags.push(tag.clone());
            }
        }
        tags
    }

    /// The steps of the Journeys that must run first, each once.
    fn prerequisites<'b>(
        &'b self,
        journey: &'b Journey,
        session: &Session,
        seen: &mut Vec<&'b str>,
        found: &mut Vec<Diagnostic>,
    ) -> Vec<Section> {
        let mut sections = Vec::new();
        for id in &journey.prerequisites {
            let usable =
                self.by_id.get(id.as_str()).filter(|first| first.actor == journey.actor && first.data_rows.is_empty());
            match usable {
                _ if seen.contains(&id.as_str()) => {}
                Some(first) => {
                    seen.push(id);
                    sections.extend(self.prerequisites(first, session, seen, found));
                    let reading = Reading { file: &first.file.path, data_names: &[], actor: &first.actor, session };
                    sections.extend(self.own_sections(first, &format!("{id} "), &reading));
                }
                None => found.push(
                    Diagnostic::warning(code::IGNORED, format!("the prerequisite {id} does not run"))
                        .at(&journey.file, journey.id_span)
                        .help("a prerequisite is a valid, ready Journey with the same actor and no data table"),
                ),
            }
        }
        sections
    }

    fn own_sections(&self, journey: &Journey, prefix: &str, reading: &Reading) -> Vec<Section> {
        let setup = (!journey.setup.is_empty()).then_some(("Set-up", "", &journey.setup));
        let criteria = journey
            .criteria
            .iter()
            .map(|criterion| (criterion.id.as_str(), criterion.title.as_str(), &criterion.sentences));
        let section = |(id, title, sentences): (&str, &str, &Vec<Sentence>)| {
            let id = format!("{prefix}{id}");
            Section { steps: self.steps(&id, sentences, reading), id, title: title.to_owned() }
        };
        setup.into_iter().chain(criteria).map(section).collect()
    }

    fn steps(&self, criterion: &str, sentences: &[Sentence], reading: &Reading) -> Vec<Step> {
        let mut steps = Vec::new();
        for Sentence { text, span, block } in sentences {
            let context = grammar::Context {
                config: Some(&self.config.journeys),
                data_names: reading.data_names,
                block: block.as_deref(),
                after_check: steps.last().is_some_and(|last: &Step| last.primitive.is_check()),
            };
            for primitive in grammar::read(text, &context) {
                let origin = Origin { file: reading.file.to_owned(), span: *span, sentence: text.clone() };
                let mut step =
                    Step { primitive: self.with_known_page(primitive), origin, key: String::new(), callee: None };
                self.callees.link(&mut step, reading.actor, reading.session);
                steps.push(step);
            }
        }
        read_native_dialogs(&mut steps);
        keys::assign(criterion, &mut steps);
        steps
    }

    /// No page can tell which address a name stands for, so only the config or a scan may.
    fn with_known_page(&self, primitive: Primitive) -> Primitive {
        match &primitive {
            Primitive::ExpectPage { page } if defaults::route(page, self.catalog, self.config).is_none() => {
                let name = page.name.as_ref().map(ToString::to_string).unwrap_or_default();
                let reason = format!(
                    "the address of the page \"{name}\" is not known\n\
                     add it under `pages` in journeys.config.yml, or check what the page shows:"
                );
                Primitive::Blocked { reason, rewrite: Some(format!("The heading \"{name}\" is visible")) }
            }
            _ => primitive,
        }
    }

    fn report_blocked(&self, plan: &Plan, journey: &Journey, found: &mut Vec<Diagnostic>) -> Vec<(Span, String)> {
        let mut own = Vec::new();
        for (_, step) in plan.steps_with_flows(&self.flows) {
            let Primitive::Blocked { reason, rewrite } = &step.primitive else { continue };
            let (cause, advice) = reason.split_once('\n').unwrap_or((reason, "write it as:"));
            let help = match rewrite {
                Some(rewrite) => format!("{advice} {rewrite}"),
                None if reason.contains('\n') => advice.to_owned(),
                None => "say what the user does or sees; `artk-autogen explain \"<step>\"` shows how a step is read"
                    .to_owned(),
            };
            let is_own = step.origin.file == plan.file;
            let file = if is_own { &journey.file } else { self.source(&step.origin.file) };
            found.push(Diagnostic::error(code::MAPPING_BLOCKED, cause).at(file, step.origin.span).help(help));
            own.extend(is_own.then(|| (step.origin.span, cause.to_owned())));
        }
        own
    }

    fn unchecked(&self, criterion: &Criterion, plan: &Plan, journey: &Journey) -> Option<Diagnostic> {
        let at = plan.sections.iter().position(|section| section.id == criterion.id)?;
        // A plain list of steps is judged as a whole, together with its completion signals.
        let is_list = criterion.id.starts_with("PS-");
        if is_list && journey.criteria.last().is_some_and(|last| last.id != criterion.id) {
            return None;
        }
        let judged = if is_list { &plan.sections[..] } else { &plan.sections[at..=at] };
        (!judged.iter().flat_map(|section| &section.steps).any(|step| self.may_check(step))).then(|| {
            Diagnostic::error(
                code::JOURNEY_SCHEMA_INVALID,
                format!("{} checks nothing, so it could never fail", criterion.id),
            )
            .at(&journey.file, criterion.span)
            .help("add what the user then sees, such as: The text \"Saved\" is shown")
        })
    }

    fn may_check(&self, step: &Step) -> bool {
        match (&step.primitive, &step.callee) {
            (_, Some(Callee::Flow { name, .. })) => self.flows[name].steps.iter().any(|inner| self.may_check(inner)),
            (Primitive::CallModule { method, .. }, _) => {
                ["expect", "assert", "verify"].iter().any(|word| method.starts_with(word))
            }
            (Primitive::WaitForResponse { .. } | Primitive::SwitchToNewTab | Primitive::Blocked { .. }, _) => true,
            (primitive, _) => primitive.is_check(),
        }
    }
}

fn column_names(journey: &Journey) -> Vec<String> {
    journey.data_rows.iter().take(1).flat_map(|row| &row.values).map(|(column, _)| column.clone()).collect()
}

fn declared_modules(journey: &Journey) -> Vec<String> {
    let is_safe = |name: &&str| !name.is_empty() && name.chars().all(|c| c.is_alphanumeric() || matches!(c, '-' | '_'));
    let own = journey.feature_modules.iter().filter(|declared| !declared.starts_with("flows."));
    own.filter_map(|declared| declared.rsplit(['.', '/']).next().filter(is_safe)).map(str::to_owned).collect()
}

/// A dialog that is then accepted or dismissed is the browser's own, so a check on it reads its message.
fn read_native_dialogs(steps: &mut [Step]) {
    let mut answered = false;
    for step in steps.iter_mut().rev() {
        let is_dialog =
            |target: &Target| roles::names_dialog(target) || matches!(target.noun.as_deref(), Some("alert" | "prompt"));
        let text = match &step.primitive {
            Primitive::Expect { target, check: Check::Text(text) } if is_dialog(target) => Some(text.clone()),
            Primitive::Expect { target, check: Check::Visible }
                if is_dialog(target) || target.within.as_deref().is_some_and(is_dialog) =>
            {
                target.name.clone()
            }
            other => {
                answered = matches!(other, Primitive::AcceptDialog { .. } | Primitive::DismissDialog);
                continue;
            }
        };
        if answered {
            step.primitive = Primitive::ExpectDialog { text };
        }
    }
}

fn block_cycles(flows: &mut Flows) {
    let reaches = |flows: &Flows, from: &str, goal: &str| {
        let (mut pending, mut seen) = (vec![from], vec![from]);
        while let Some(name) = pending.pop() {
            let called: Vec<&str> =
                flows[name].steps.iter().filter_map(Step::flow).filter(|next| !seen.contains(next)).collect();
            seen.extend(&called);
            pending.extend(called);
        }
        seen.contains(&goal)
    };
    let before = flows.clone();
    for (name, flow) in flows {
        for step in
            flow.steps.iter_mut().filter(|step| step.flow().is_some_and(|called| reaches(&before, called, name)))
        {
            let reason =
                format!("the flow {name} calls itself through this step\nspell the steps out in one of the flows");
            (step.primitive, step.callee) = (Primitive::Blocked { reason, rewrite: None }, None);
        }
    }
}

fn selected_by(selector: &str) -> Target {
    Target { hint: Hint { selector: Some(selector.to_owned()), ..Hint::default() }, ..Target::default() }
}

fn signal_step(signal: &Signal, file: &SourceFile) -> Step {
    let text = grammar::text(&signal.value, &grammar::Context::default());
    let contains = || Expected::new(Comparison::Contains, text.clone());
    let primitive = match signal.kind {
        SignalKind::Url => Primitive::ExpectUrl { expected: contains(), wait: false },
        SignalKind::Title => Primitive::ExpectTitle { expected: contains() },
        SignalKind::Text => Primitive::Expect { target: Target::named(text), check: Check::Visible },
        SignalKind::Toast => Primitive::ExpectToast { kind: None, text: Some(text) },
        SignalKind::Element => Primitive::Expect { target: selected_by(&signal.value), check: Check::Visible },
        SignalKind::ElementGone => Primitive::Expect { target: selected_by(&signal.value), check: Check::NotVisible },
        SignalKind::Api => Primitive::WaitForResponse { url_pattern: text },
    };
    let sentence = format!("{}: {}", format!("{:?}", signal.kind).to_lowercase(), signal.value);
    Step {
        primitive,
        origin: Origin { file: file.path.clone(), span: signal.span, sentence },
        key: String::new(),
        callee: None,
    }
}

/// The Journey with other input, up to the action that submits it, and then the error.
fn negative_case(path: &NegativePath, main: &[Section], journey: &Journey) -> Result<Case, Diagnostic> {
    let invalid =
        |message: String| Diagnostic::error(code::JOURNEY_SCHEMA_INVALID, message).at(&journey.file, path.span);
    let text = |raw: &str| grammar::text(raw, &grammar::Context::default());
    let letters = |name: &str| fold(name).replace([' ', '_', '-'], "");
    let mut steps: Vec<Step> = main.iter().flat_map(|section| section.steps.clone()).collect();
    let mut last_changed = 0;
    for (field, value) in &path.input {
        let typed = steps.iter_mut().enumerate().find_map(|(at, step)| match &mut step.primitive {
            Primitive::Act { target, action: Action::Fill(typed) | Action::Select(typed) } => {
                target.name.as_ref().filter(|name| letters(&name.to_string()) == letters(field)).map(|_| (at, typed))
            }
            _ => None,
        });
        let (at, typed) = typed.ok_or_else(|| {
            invalid(format!("no step fills the field \"{field}\""))
                .help("name each field under `input` as a step names it")
        })?;
        *typed = text(value);
        last_changed = last_changed.max(at);
    }
    let submits = |step: &Step| {
        matches!(
            step.primitive,
            Primitive::Press { .. } | Primitive::Act { action: Action::Click | Action::Press(_), .. }
        )
    };
    let rest = &steps[last_changed.min(steps.len())..];
    let until_check =
        rest.iter().skip_while(|step| !submits(step)).take_while(|step| !step.primitive.is_check()).count();
    let first_submit = rest.iter().position(submits).ok_or_else(|| {
        invalid(format!("no step submits the input of \"{}\"", path.name))
            .help("add the click or key press that submits it")
    })?;
    steps.truncate(last_changed + first_submit + until_check);
    // The checks between the changed fields and the submit speak of the other input.
    let mut at = 0;
    steps.retain(|step| (at += 1, at <= last_changed || !step.primitive.is_check()).1);

    let error = text(&path.expected_error);
    let primitive = match &path.expected_element {
        Some(selector) => Primitive::Expect { target: selected_by(selector), check: Check::Text(error) },
        None => Primitive::Expect { target: Target::named(error), check: Check::Visible },
    };
    let origin = Origin {
        file: journey.file.path.clone(),
        span: path.span,
        sentence: format!("error: {}", path.expected_error),
    };
    let check = Step { primitive, origin, key: format!("{} error", path.name), callee: None };
    let section = |id: &str, steps| Section { id: id.to_owned(), title: String::new(), steps };
    Ok(Case {
        title: format!("Negative path: {}", path.name),
        sections: vec![section("Input", steps), section("Error", vec![check])],
    })
}
