//! Step sentences to IR.
//!
//! A sentence is cut into tokens (`token`), with quoted text atomic, and then into clauses (`sentence`). Each clause
//! must match a phrase of the table (`phrases`), whose slots are read by small grammars of their own (`target`,
//! `slots`, `key`). Of several readings, the one whose fixed words explain most of the sentence wins, and a tie is an
//! error, so the order of the table means nothing. A word that nothing accounts for blocks the step (`refusal`).

mod clause;
mod describe;
mod glossary;
mod hint;
mod key;
mod lexicon;
mod names;
mod pattern;
mod phrases;
mod refusal;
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
pub use variables::text;

/// What a sentence may refer to.
#[derive(Clone, Copy, Default)]
pub struct Context<'a> {
    pub config: Option<&'a JourneysConfig>,
    /// The columns of the data table, or the parameters of the flow.
    pub data_names: &'a [String],
    /// The code block under the step.
    pub block: Option<&'a str>,
    /// The step before this one was a check, so "And I am on /home" checks too, and does not go there.
    pub after_check: bool,
}

/// Reads one step. The result is never empty; a refusal is a single `Primitive::Blocked`.
pub fn read(sentence: &str, context: &Context) -> Vec<Primitive> {
    let reading = match glossary::reword(sentence, context) {
        Some(reworded) => sentence::read(&reworded, context).or_else(|_| sentence::read(sentence, context)),
        None => sentence::read(sentence, context),
    };
    reading.unwrap_or_else(|failure| vec![refusal::blocked(sentence, failure)])
}
