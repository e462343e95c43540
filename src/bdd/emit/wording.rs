//! A Journey's sentence as a Gherkin step that the grammar reads back to the same thing.

use super::aria_snapshot;
use crate::bdd::gherkin::{Keyword, marks, one_line};
use crate::config::JourneysConfig;
use crate::grammar::business::body;
use crate::grammar::{self, StepContext};
use crate::ir::business::{Business, Request};
use crate::ir::{Action, Check, Plan, Primitive, Stage, Step, Text, Variable};
use crate::journey::SignalKind;
use crate::words::lexicon::{is_among, verbs};

/// A sentence that starts with a verb reads better after "When I". These stay as they are written.
const AS_WRITTEN: &str =
    "verify assert ensure observe validate make login logout follow input put write provide double";
/// These start with a capital only because they start the sentence.
const OPENERS: &str = "a an the there in on under";

pub(super) struct Wording<'a> {
    plan: &'a Plan,
    config: &'a JourneysConfig,
    columns: Vec<String>,
}

impl<'a> Wording<'a> {
    pub fn new(plan: &'a Plan, config: &'a JourneysConfig) -> Self {
        let columns = plan.rows.iter().take(1).flat_map(|row| &row.values).map(|(column, _)| column.clone()).collect();
        Self { plan, config, columns }
    }

    /// `steps` are what one sentence says.
    pub fn of(&self, steps: &[&Step], stage: Stage, after_check: bool) -> (Keyword, String) {
        let first = steps[0];
        let is_of_frontmatter = matches!(stage, Stage::Section(section) if section.is_of_frontmatter);
        if let Some(text) = signal(&first.primitive).filter(|_| is_of_frontmatter) {
            return (Keyword::Then, one_line(&text));
        }
        let block = steps.iter().find_map(|step| aria_snapshot(step));
        let context = StepContext {
            config: Some(self.config),
            data_names: &self.columns,
            block,
            after_check,
            ..StepContext::default()
        };
        let sentence = steps.iter().fold(first.origin.sentence.clone(), |text, step| self.with_own_input(text, step));
        let sentence = steps.iter().fold(sentence, |text, step| with_body(text, step));
        let meaning = grammar::read(&sentence, &context);
        let keyword = if first.primitive.is_check() { Keyword::Then } else { Keyword::When };
        let spelt = |part| {
            grammar::text(part, &context)
                .expand(|variable| match variable {
                    Variable::Data(column) => format!("<{column}>"),
                    other => other.to_string(),
                })
                .replace('\n', grammar::LINE_BREAK)
        };
        // Part by part, so that an escaped bracket stays escaped.
        let plain = one_line(&without_keyword(&sentence).split('\\').map(spelt).collect::<Vec<_>>().join("\\"));
        let candidates = [(keyword, after_keyword(&plain)), (keyword, plain.clone()), (Keyword::Given, plain.clone())];
        let means_the_same = |(keyword, text): &(Keyword, String)| {
            grammar::read(&format!("{} {text}", keyword.name()), &StepContext { after_check: false, ..context })
                == meaning
        };
        candidates.into_iter().find(means_the_same).unwrap_or((keyword, plain))
    }

    /// A negative path types other values than its sentences say.
    fn with_own_input(&self, sentence: String, step: &Step) -> String {
        let usual = self.plan.steps().find(|usual| usual.key == step.key).and_then(|usual| typed(&usual.primitive));
        match usual.zip(typed(&step.primitive)).filter(|(usual, own)| usual != own) {
            None => sentence,
            Some((usual, own)) if sentence.contains(&format!("\"{usual}\"")) => {
                sentence.replacen(&format!("\"{usual}\""), &format!("\"{own}\""), 1)
            }
            Some((_, own)) => format!("{sentence}, with \"{own}\" as the value"),
        }
    }
}

/// A Journey may have a request's body in a block under its sentence.
fn with_body(sentence: String, step: &Step) -> String {
    match step.primitive.business() {
        Some(Business::Request(Request { body: Some(json), .. })) if body::cut(&sentence).is_none() => {
            let lead = sentence.trim_end_matches([':', '.', ' ']);
            format!("{} with {json}", lead.rsplit_once(" with").map_or(lead, |(request, _)| request))
        }
        _ => sentence,
    }
}

fn typed(primitive: &Primitive) -> Option<&Text> {
    let Primitive::Act { action: Action::Fill(text) | Action::Select(text), .. } = primitive else { return None };
    Some(text)
}

fn without_keyword(sentence: &str) -> &str {
    let is_keyword = |word: &str| ["Given", "When", "Then", "And", "But"].contains(&word.trim_matches(['*', '_', ',']));
    sentence.split_once(' ').filter(|(first, _)| is_keyword(first)).map_or(sentence, |(_, rest)| rest)
}

fn after_keyword(sentence: &str) -> String {
    let (first, rest) = sentence.split_at(sentence.find([' ', ',']).unwrap_or(sentence.len()));
    let word = first.to_lowercase();
    match () {
        () if verbs().any(|(verb, _)| verb == word) && !is_among(&word, AS_WRITTEN) => format!("I {word}{rest}"),
        () if OPENERS.split(' ').any(|opener| opener == word) => format!("{word}{rest}"),
        () => sentence.to_owned(),
    }
}

/// The step for a check that the frontmatter asks for.
fn signal(primitive: &Primitive) -> Option<String> {
    use Primitive::*;
    let (kind, value) = match primitive {
        ExpectUrl { expected, .. } => (SignalKind::Url, expected.text.to_string()),
        ExpectTitle { expected } => (SignalKind::Title, expected.text.to_string()),
        ExpectToast { text, .. } => (SignalKind::Toast, text.as_ref()?.to_string()),
        WaitForResponse { url_pattern } => (SignalKind::Api, url_pattern.to_string()),
        Expect { target, check } => match (&target.hint.selector, check) {
            (Some(selector), Check::Text(text)) => return Some(format!("`{selector}` contains \"{text}\"")),
            (Some(selector), Check::NotVisible) => (SignalKind::ElementGone, selector.clone()),
            (Some(selector), _) => (SignalKind::Element, selector.clone()),
            (None, _) => (SignalKind::Text, target.name.as_ref()?.to_string()),
        },
        ExpectPage { .. } | ExpectDialog { .. } | ExpectDownload { .. } | WaitForLoading { .. } => return None,
        Goto { .. } | GotoPage { .. } | Reload | GoBack | GoForward | SwitchToNewTab | SwitchToFirstTab => return None,
        Act { .. } | DragTo { .. } | Press { .. } | AcceptDialog { .. } | DismissDialog | CloseTab => return None,
        CallModule { .. } | Keep { .. } | Business(_) | Blocked { .. } => return None,
    };
    Some(marks::signal_step(kind, &value))
}
