//! Which words in brackets may be left out of a step.

use super::token::{Kind, Token};
use crate::words::lexicon::{
    self, AUXILIARY, CONDITION, CONJUNCTION, FUNCTION, GESTURE, LOOK, NEGATION, ORDINAL, POSITION, PREDICATE,
    PREPOSITION, STATE, Sort, TRAIT, VAGUE, VERB,
};

/// What a field's label may add.
const LABEL_ENDS: &str = "required mandatory kg g lb lbs mm cm m km";

/// Whether the remark only says how the thing before it looks, or repeats what the step says.
pub fn only_describes(before: &[Token], remark: &[Token], after: &str) -> bool {
    let Some((first, last)) = remark.first().zip(remark.last()) else { return true };
    let is_shortcut = before.iter().any(|word| word.is_any(&["refresh", "reload"]))
        && remark
            .iter()
            .flat_map(|word| word.text.split('+'))
            .all(|key| ["", "ctrl", "cmd", "r", "f5"].iter().any(|known| known.eq_ignore_ascii_case(key)));
    let is_about_spaces = before.last().is_some_and(|value| value.is_quoted() && value.text.contains(' '))
        && last.is_any(&["space", "spaces", "whitespace"])
        && !remark.iter().any(|word| word.has(NEGATION | CONDITION | VERB | GESTURE));
    let is_command = first.has(VERB) && !is_look(first) && !remark.get(1).is_some_and(is_look);
    // `the Profile (person) icon`
    let next = after.split_whitespace().next().and_then(|word| lexicon::sort_of(word.trim_end_matches(['.', ','])));
    let is_in_label =
        matches!(next, Some(Sort::Control | Sort::Field)) || LABEL_ENDS.split(' ').any(|end| first.is(end));
    // `Go to /pages/4 (the News section)`
    let is_title = before.last().is_some_and(|last| super::slots::is_url(&last.text))
        && first.is("the")
        && !remark.iter().any(|word| {
            word.is_quoted() || word.has(AUXILIARY | CONDITION | CONJUNCTION | GESTURE | NEGATION | PREDICATE)
        });
    is_shortcut
        || is_title
        || remark.len() == 1 && is_in_label && !matters(remark, 0)
        || is_about_spaces
        || remark.iter().any(is_look) && !is_command && !(0..remark.len()).any(|at| matters(remark, at))
}

fn is_look(word: &Token) -> bool {
    word.has(LOOK | POSITION | lexicon::PICTURE)
        || !word.text.contains(char::is_alphanumeric) && word.kind != Kind::Punctuation
        || matches!(lexicon::sort_of(&word.text), Some(Sort::Control | Sort::Field | Sort::Toggle | Sort::Choice))
}

fn matters(remark: &[Token], at: usize) -> bool {
    let word = &remark[at];
    let is_count = (word.has_digit() || lexicon::number(word).is_some())
        && !remark.get(at + 1).is_some_and(|next| next.is_any(&["dots", "lines", "bars"]));
    let is_name = if word.is_quoted() {
        word.text.chars().count() > 1
    } else {
        word.capital && !word.is("the") && !is_look(word)
    };
    let is_place = lexicon::noun(&remark[at..=at]).is_some_and(|noun| {
        noun.sort == Sort::Item || noun.sort == Sort::Region && (noun.role.is_some() || noun.singular == "section")
    });
    // "In the top corner" is a position, but "on mobile" is a condition.
    let leads_to_position = word.is_any(&["in", "on", "at", "of", "with"])
        && remark.get(at + 1).is_some_and(|next| next.is_any(&["the", "a"]) || is_look(next));
    word.has(
        AUXILIARY
            | CONDITION
            | CONJUNCTION
            | FUNCTION
            | GESTURE
            | NEGATION
            | ORDINAL
            | PREDICATE
            | STATE
            | TRAIT
            | VAGUE,
    ) || word.has(PREPOSITION) && !leads_to_position
        || word.is_any(&["mouse", "double", "shift", "ctrl", "holding"])
        || word.is_variable()
        || is_count
        || is_name
        || is_place
}
