//! Sentences to steps, for a Journey or a flow.

use std::cell::RefCell;
use std::collections::HashMap;

use super::Planner;
use super::known::{Known, leave_status_to_checks};
use crate::compile::flows::{callees_first, reached};
use crate::compile::keys::{SentenceKeys, step_key};
use crate::grammar;
use crate::grammar::business::{body, figure, kept, line_item, people};
use crate::ir::business::{Business, Caller, Turn};
use crate::ir::{Check, DataFault, Flow, Flows, Origin, Primitive, Session, Step, Target, Text};
use crate::journey::Sentence;
use crate::page::{Purpose, roles};
use crate::source::Span;

/// What the sentences of one Journey or flow are read against.
pub(super) struct Reading<'a> {
    /// Under which the catalog has them.
    pub owner: &'a str,
    pub file: &'a str,
    pub data_names: &'a [String],
    pub actor: &'a str,
    pub session: &'a Session,
    pub known: &'a RefCell<Known>,
}

impl Planner<'_> {
    pub(super) fn flow(&self, name: &str, flow: &crate::config::Flow) -> Flow {
        let file = &self.config.journeys.file.path;
        let (known, session) = (&RefCell::default(), &Session::Fresh);
        let reading = Reading { owner: name, file, data_names: &flow.params, actor: "", session, known };
        let sentence = |(text, span): &(String, Span)| Sentence::new(text.clone(), *span);
        let sentences: Vec<Sentence> = flow.steps.iter().map(sentence).collect();
        let mut steps = self.steps("", &sentences, &[], &reading);
        leave_status_to_checks(steps.iter_mut());
        for step in steps.iter_mut().filter(|step| matches!(step.primitive.business(), Some(Business::Turn(_)))) {
            let reason = "a flow cannot change to another person's browser\nwrite this step in the Journey".to_owned();
            step.primitive = Primitive::Blocked { reason, rewrite: None };
        }
        Flow { params: flow.params.clone(), steps }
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
            let known = &mut *reading.known.borrow_mut();
            let block = block.as_ref().map(|block| kept::with_names(block, &known.kept));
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
            let terse = line_item::plain(words, true).filter(|_| !is_expected && !words.starts_with("Then "));
            let origin = |sentence| Origin { file: reading.file.to_owned(), span: *span, sentence };
            let log_in = people::cut_log_in_address(words).map(|(words, path)| {
                let going = Step::new(Primitive::Goto { url: Text::literal(path) }, origin(text.clone()));
                steps.push(Step { key: format!("{key} (address)"), ..going });
                words
            });
            let (words, person) = known.spelt(terse.or(log_in).as_deref().unwrap_or(words));
            let mut read = match unknown_name(&words, &context, &known.kept) {
                Some(reason) => vec![(Primitive::Blocked { reason, rewrite: None }, None)],
                None => self.read(&words, &key, stored, &context, &steps),
            };
            if let (Some((Primitive::Business(Business::Request(request)), _)), Some(person)) =
                (read.first_mut(), &person)
            {
                // It needs no browser of theirs.
                request.caller = Caller::Named(person.clone());
            } else if let Some(to) = person {
                let (sentence, turn) =
                    (format!("Switch to the browser of \"{to}\""), Turn { to, is_implied: true, ..Turn::default() });
                let mut step = Step {
                    key: format!("{key} (turn)"),
                    ..Step::new(Primitive::Business(Business::Turn(turn)), origin(sentence))
                };
                known.note(&mut step, &self.flows);
                steps.push(step);
            }
            for (nth, (primitive, open)) in read.into_iter().enumerate() {
                let origin = origin(text.clone());
                let mut step = Step { key: step_key(&key, nth), open, ..Step::new(primitive, origin) };
                step.data_fault = step.is_blocked().then(|| data_fault(&words, &context, &known.kept)).flatten();
                refer_to_items(&mut step, &steps);
                self.callees.link(&mut step, reading.actor, reading.session);
                known.note(&mut step, &self.flows);
                steps.push(step);
            }
        }
        read_native_dialogs(&mut steps);
        steps
    }
}

/// "Every one of them" is about what the step before has counted or checked.
fn refer_to_items(step: &mut Step, before: &[Step]) {
    let Some(them) = step.primitive.target_mut().filter(|target| target.noun.as_deref() == Some(figure::THEM)) else {
        return;
    };
    let is_of_items =
        |last: &&Step| crate::page::slots(last).first().is_some_and(|slot| slot.purpose == Purpose::Count);
    match before.last().filter(is_of_items).and_then(|last| last.primitive.target()) {
        Some(items) => *them = items.clone(),
        None => {
            let reason = "the step before counts nothing for `them` to mean\nname them, as in `every row of the table`";
            step.primitive = Primitive::Blocked { reason: reason.to_owned(), rewrite: None };
        }
    }
}

/// Of a sentence, or of the table or the body under it.
fn unknown_name(words: &str, context: &grammar::StepContext, kept: &[String]) -> Option<String> {
    let names = [context.data_names, kept].concat();
    let context = grammar::StepContext { data_names: &names, ..*context };
    // An ARIA snapshot is no text of ours.
    let block = context.block.filter(|block| block.starts_with(['|', '{', '[']));
    grammar::unknown_name(words, &context).or_else(|| grammar::unknown_variable(block?, &context))
}

fn data_fault(words: &str, context: &grammar::StepContext, kept: &[String]) -> Option<DataFault> {
    let names = [context.data_names, kept].concat();
    let context = grammar::StepContext { data_names: &names, ..*context };
    let texts = [words].into_iter().chain(context.block);
    let mut written = texts.flat_map(|text| text.split("{{").skip(1)).filter_map(|rest| Some(rest.split_once("}}")?.0));
    if let Some(name) = written.find(|name| grammar::unknown_variable(&format!("{{{{{name}}}}}"), &context).is_some()) {
        return Some(DataFault::Unfilled(name.to_owned()));
    }
    let below = context.block.filter(|block| words.contains('/') && !block.starts_with('|'));
    let json = below.or_else(|| Some(body::cut(words)?.1))?;
    body::parse(json, &context).is_err().then_some(DataFault::NotJson)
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
    let places: HashMap<&str, usize> = callees_first(flows).into_iter().zip(0..).collect();
    let calls_back = |(name, flow): (&String, &Flow)| {
        flow.steps.iter().filter_map(Step::flow).any(|called| places.get(called) >= places.get(name.as_str()))
    };
    if !flows.iter().any(calls_back) {
        return;
    }
    let reaches = |flows: &Flows, from: &str, goal: &str| reached([from], flows).contains(&goal);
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
