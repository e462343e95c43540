//! Sentences to steps, for a Journey or a flow.

use super::Planner;
use crate::compile::keys::{SentenceKeys, step_key};
use crate::grammar;
use crate::ir::{Check, Flow, Flows, Origin, Primitive, Session, Step, Target};
use crate::journey::Sentence;
use crate::page::roles;
use crate::source::Span;

/// What the sentences of one Journey or flow are read against.
pub(super) struct Reading<'a> {
    /// Under which the catalog has them.
    pub owner: &'a str,
    pub file: &'a str,
    pub data_names: &'a [String],
    pub actor: &'a str,
    pub session: &'a Session,
}

impl Planner<'_> {
    pub(super) fn flow(&self, name: &str, flow: &crate::config::Flow) -> Flow {
        let file = &self.config.journeys.file.path;
        let reading = Reading { owner: name, file, data_names: &flow.params, actor: "", session: &Session::Fresh };
        let sentence = |(text, span): &(String, Span)| Sentence::new(text.clone(), *span);
        let sentences: Vec<Sentence> = flow.steps.iter().map(sentence).collect();
        Flow { params: flow.params.clone(), steps: self.steps("", &sentences, &[], &reading) }
    }

    pub(super) fn steps(
        &self,
        criterion: &str,
        sentences: &[Sentence],
        earlier: &[&Sentence],
        reading: &Reading,
    ) -> Vec<Step> {
        let (mut steps, mut keys) = (Vec::<Step>::with_capacity(sentences.len()), SentenceKeys::of(criterion));
        for (at, Sentence { text, span, block, is_expected }) in sentences.iter().enumerate() {
            let context = grammar::StepContext {
                config: Some(&self.config.journeys),
                data_names: reading.data_names,
                block: block.as_deref(),
                after_check: steps
                    .last()
                    .is_some_and(|last| last.primitive.is_check() || last.awaits_page() && is_result(last)),
                is_expected: *is_expected,
                is_at_start: false,
            };
            // What it points back to is in its key, so that an edit there unbinds it.
            let resolved = grammar::parts::resolved(
                text,
                sentences[..at].iter().rev().chain(earlier.iter().copied().rev()).map(|earlier| &*earlier.text),
            );
            let words = resolved.as_deref().unwrap_or(text);
            let key = keys.next(words);
            let stored = self.catalog.reading(reading.owner, &key);
            for (nth, (primitive, open)) in self.read(words, &key, stored, &context, &steps).into_iter().enumerate() {
                let origin = Origin { file: reading.file.to_owned(), span: *span, sentence: text.clone() };
                let mut step = Step { key: step_key(&key, nth), open, ..Step::new(primitive, origin) };
                self.callees.link(&mut step, reading.actor, reading.session);
                steps.push(step);
            }
        }
        read_native_dialogs(&mut steps);
        steps
    }
}

/// Whether a step that has no reading yet will be a check, so that an "And" after it is read as it will be then.
fn is_result(step: &Step) -> bool {
    let continues = step.origin.sentence.starts_with("And ") && step.open.as_ref().is_some_and(|open| open.after_check);
    continues || step.origin.sentence.starts_with("Then ")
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
