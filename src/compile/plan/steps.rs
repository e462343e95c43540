//! Sentences to steps, for a Journey or a flow.

use super::Planner;
use crate::catalog::defaults;
use crate::compile::keys;
use crate::grammar;
use crate::ir::{Check, Flow, Flows, Origin, Primitive, Session, Step, Target};
use crate::journey::Sentence;
use crate::page::roles;
use crate::source::Span;

/// What the sentences of one Journey or flow are read against.
pub(super) struct Reading<'a> {
    pub file: &'a str,
    pub data_names: &'a [String],
    pub actor: &'a str,
    pub session: &'a Session,
}

impl Planner<'_> {
    pub(super) fn flow(&self, flow: &crate::config::Flow) -> Flow {
        let file = &self.config.journeys.file.path;
        let reading = Reading { file, data_names: &flow.params, actor: "", session: &Session::Fresh };
        let sentence = |(text, span): &(String, Span)| Sentence { text: text.clone(), span: *span, block: None };
        let sentences: Vec<Sentence> = flow.steps.iter().map(sentence).collect();
        Flow { params: flow.params.clone(), steps: self.steps("", &sentences, &reading) }
    }

    pub(super) fn steps(&self, criterion: &str, sentences: &[Sentence], reading: &Reading) -> Vec<Step> {
        let mut steps = Vec::with_capacity(sentences.len());
        for Sentence { text, span, block } in sentences {
            let context = grammar::StepContext {
                config: Some(&self.config.journeys),
                data_names: reading.data_names,
                block: block.as_deref(),
                after_check: steps.last().is_some_and(|last: &Step| last.primitive.is_check()),
            };
            let primitives = match grammar::unknown_name(text, &context) {
                Some(reason) => vec![Primitive::Blocked { reason, rewrite: None }],
                None => self.memory.read(text, &context),
            };
            for primitive in primitives {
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
        if let Primitive::ExpectPage { page } = &primitive
            && defaults::route(page, self.catalog, self.config).is_none()
        {
            let name = page.name.as_ref().map(ToString::to_string).unwrap_or_default();
            let reason = format!(
                "the address of the page \"{name}\" is not known\n\
                 add it under `pages` in journeys.config.yml, or check what the page shows"
            );
            return Primitive::Blocked { reason, rewrite: None };
        }
        primitive
    }
}

/// A dialog that is then accepted or dismissed is the browser's own, so a check on it reads its message.
fn read_native_dialogs(steps: &mut [Step]) {
    let mut answered = false;
    for step in steps.iter_mut().rev() {
        let is_dialog =
            |target: &Target| roles::names_dialog(target) || matches!(target.noun.as_deref(), Some("alert" | "prompt"));
        let reads_dialog = step.primitive.target().is_some_and(|target| match step.primitive.check() {
            Some(Check::Text(_)) => is_dialog(target),
            Some(Check::Visible) => is_dialog(target) || target.within.as_deref().is_some_and(is_dialog),
            _ => false,
        });
        if !reads_dialog {
            answered = matches!(step.primitive, Primitive::AcceptDialog { .. } | Primitive::DismissDialog);
        } else if answered {
            step.primitive = Primitive::ExpectDialog { text: step.primitive.words_sought().cloned() };
        }
    }
}

pub(super) fn block_cycles(flows: &mut Flows) {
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
