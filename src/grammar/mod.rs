//! Step sentences to IR.
//!
//! A sentence is cut into tokens (`token`), with quoted text atomic, and then into clauses (`sentence`). Each clause
//! must match a phrase of the table (`phrases`), whose slots are read by small grammars of their own (`target`,
//! `slots`, `key`). Of several readings, the one whose fixed words explain most of the sentence wins, and a tie is an
//! error, so the order of the table means nothing. A word that nothing accounts for blocks the step (`refusal`),
//! and a sentence is offered in its place only if it means the same (`rewrite`).

pub mod business;
mod clause;
mod describe;
mod glossary;
mod hint;
mod key;
mod limit;
mod memory;
mod names;
mod nuance;
pub mod parts;
mod pattern;
mod phrases;
mod refusal;
mod remark;
mod rewrite;
mod say;
mod scope;
mod sentence;
mod slots;
mod target;
#[cfg(test)]
mod tests;
mod token;
mod variables;

use crate::config::JourneysConfig;
use crate::ir::Primitive;
use crate::ir::business::{Business, Source};
use business::exchange;
pub use describe::describe;
pub use limit::stated_timeout;
pub use memory::Memory;
pub use refusal::diagnostic;
pub use rewrite::{Narrowing, narrows};
pub use say::say;
use sentence::Failure;
pub use variables::{LINE_BREAK, parameters, text, unfilled_selector, unknown_name, unknown_variable};

/// What a sentence may refer to.
#[derive(Clone, Copy, Default)]
pub struct StepContext<'a> {
    pub config: Option<&'a JourneysConfig>,
    /// The columns of the data table, or the parameters of the flow.
    pub data_names: &'a [String],
    /// The code block under the step.
    pub block: Option<&'a str>,
    /// The step before this one was a check, so "And I am on /home" checks too, and does not go there.
    pub after_check: bool,
    /// The step stands in a list or a column of what is expected, so words without a verb are a check.
    pub is_expected: bool,
    /// No page has been opened yet, so to be on one is to go there.
    pub is_at_start: bool,
}

/// How the reason begins for a step that only a page can settle.
pub const NEEDS_PAGE: &str = "this step needs `implement`, since only the page can tell how to read it";

/// Reads one step. The result is never empty; a refusal is a single `Primitive::Blocked`.
pub fn read(sentence: &str, context: &StepContext) -> Vec<Primitive> {
    let sentence = &*business::spelt(sentence);
    let failure = match try_read(sentence, context) {
        Ok(primitives) => return primitives,
        Err(failure) => failure,
    };
    let verdict = words_for_parts(sentence, &failure, context).map(|words| parts::read(&words, context));
    if let Some(parts::Verdict::Certain(primitives)) = &verdict
        && refusal::is_of_refused_kind(sentence).is_none()
    {
        return primitives.clone();
    }
    let rewrite = rewrite::offer(sentence, &failure, context);
    let reason = match (verdict, refusal::reason(sentence, failure)) {
        (Some(parts::Verdict::NeedsPage | parts::Verdict::Certain(_)), cause) => {
            format!("{NEEDS_PAGE}\nwithout one, {}", cause.replace('\n', "; "))
        }
        (_, cause) => cause,
    };
    vec![Primitive::Blocked { reason, rewrite }]
}

/// By the table of phrases alone.
pub fn read_plain(sentence: &str, context: &StepContext) -> Option<Vec<Primitive>> {
    try_read(&business::spelt(sentence), context).ok()
}

/// The words that a page should be asked about, unless the sentence is at fault whatever the page holds.
pub fn open_words(sentence: &str, context: &StepContext) -> Option<String> {
    words_for_parts(sentence, &try_read(sentence, context).err().unwrap_or(Failure::Unread(0)), context)
}

fn words_for_parts(sentence: &str, failure: &Failure, context: &StepContext) -> Option<String> {
    let is_open = match failure {
        // No page tells two of a team's own phrases apart.
        Failure::Ambiguous(one, _) => one.iter().all(|primitive| !matches!(primitive, Primitive::CallModule { .. })),
        other => matches!(other, Failure::Unread(_) | Failure::Remark(_)),
    };
    (is_open && refusal::is_of_refused_kind(sentence) != Some(false))
        .then(|| glossary::reword(sentence, context).unwrap_or_else(|| sentence.to_owned()))
}

fn try_read(sentence: &str, context: &StepContext) -> Result<Vec<Primitive>, Failure> {
    let reworded = glossary::reword(sentence, context);
    if let Some(reason) = variables::unknown_variable(reworded.as_deref().unwrap_or(sentence), context) {
        return Err(Failure::Stated(reason));
    }
    if let Some((name, value)) = exchange::standing_header(sentence) {
        let (name, source) = (format!("{}{name}", exchange::HEADER), Source::Given(text(&value, context)));
        return Ok(vec![Primitive::Business(Business::Keep { name, source })]);
    }
    if let Some((words, headers)) = exchange::cut_headers(sentence) {
        let mut primitives = try_read(&words, context)?;
        let Some(Primitive::Business(Business::Request(request))) = primitives.first_mut() else {
            return Err(Failure::Unread(0));
        };
        request.headers = headers.into_iter().map(|(name, value)| (name, text(&value, context))).collect();
        return Ok(primitives);
    }
    if let Some((words, body)) = business::body::cut(sentence).filter(|_| context.block.is_none()) {
        let read = try_read(&words, &StepContext { block: Some(body), ..*context });
        if !matches!(read, Err(Failure::Unread(_))) {
            return read;
        }
    }
    let primitives = match reworded {
        Some(reworded) => sentence::read(&reworded, context).or_else(|_| sentence::read(sentence, context)),
        None => sentence::read(sentence, context),
    }?;
    let refusal = primitives.iter().find_map(Primitive::why_blocked).map(str::to_owned);
    match refusal.or_else(|| primitives.iter().find_map(|primitive| unfilled_selector(primitive, context))) {
        Some(reason) => Err(Failure::Stated(reason)),
        None => Ok(primitives.into_iter().map(business::days::as_fact).collect()),
    }
}
