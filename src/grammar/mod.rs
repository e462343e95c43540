//! Step sentences to IR.
//!
//! A sentence is cut into tokens (`token`), with quoted text atomic, and then into clauses (`sentence`). Each clause
//! must match a phrase of the table (`phrases`), whose slots are read by small grammars of their own (`target`,
//! `slots`, `key`). Of several readings, the one whose fixed words explain most of the sentence wins, and a tie is an
//! error, so the order of the table means nothing. A word that nothing accounts for blocks the step (`refusal`),
//! and a sentence is offered in its place only if it means the same (`rewrite`).

mod clause;
mod describe;
mod glossary;
mod hint;
mod key;
mod limit;
mod memory;
mod names;
mod nuance;
mod pattern;
mod phrases;
mod refusal;
mod remark;
mod rewrite;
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
pub use describe::describe;
pub use limit::stated_timeout;
pub use memory::Memory;
pub use refusal::diagnostic;
pub use rewrite::{Narrowing, narrows};
use sentence::Failure;
pub use variables::{parameters, text, unfilled_selector, unknown_name};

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
}

/// Reads one step. The result is never empty; a refusal is a single `Primitive::Blocked`.
pub fn read(sentence: &str, context: &StepContext) -> Vec<Primitive> {
    try_read(sentence, context).unwrap_or_else(|failure| {
        let rewrite = rewrite::offer(sentence, &failure, context);
        vec![Primitive::Blocked { reason: refusal::reason(sentence, failure), rewrite }]
    })
}

fn try_read(sentence: &str, context: &StepContext) -> Result<Vec<Primitive>, Failure> {
    let reworded = glossary::reword(sentence, context);
    if let Some(reason) = variables::unknown_variable(reworded.as_deref().unwrap_or(sentence), context) {
        return Err(Failure::Stated(reason));
    }
    let primitives = match reworded {
        Some(reworded) => sentence::read(&reworded, context).or_else(|_| sentence::read(sentence, context)),
        None => sentence::read(sentence, context),
    }?;
    match primitives.iter().find_map(|primitive| unfilled_selector(primitive, context)) {
        Some(reason) => Err(Failure::Stated(reason)),
        None => Ok(primitives),
    }
}
