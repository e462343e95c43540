//! Sentences to offer in place of the author's. Each is read back, and is offered only if it says what theirs does.

use super::sentence::Failure;
use super::token::{self, Token};
use super::{StepContext, describe, text, try_read};
use crate::ir::{Primitive, Target, Text};
use crate::words::lexicon::{
    self, AUXILIARY, CONDITION, KnownNoun, NEGATION, ORDINAL, PREDICATE, PREPOSITION, Sort, VAGUE, VERB,
};

/// Words of the grammar whose misspellings are mended.
const SPELT: &str = "click press enter select choose upload navigate verify hover scroll uncheck should button \
    checkbox dropdown field visible invisible displayed shown hidden appears disappears contains enabled disabled";

/// The author's sentence with one small edit, if that makes it readable in one way.
pub fn offer(source: &str, failure: &Failure, context: &StepContext) -> Option<String> {
    let (words, candidates) = match failure {
        Failure::Remark(remark) => {
            let inside = &remark[1..remark.len() - 1];
            (source.replacen(remark, inside, 1), vec![source.replacen(remark, &as_place(inside)?, 1)])
        }
        Failure::Unread(_) => (source.to_owned(), edits(source, &token::split(source).ok()?.tokens)),
        _ => return None,
    };
    let mut kept = candidates.into_iter().filter_map(|candidate| {
        let reading = try_read(&candidate, context).ok()?;
        keeps_meaning(&words, &candidate, &reading, context)?.then_some((candidate, reading))
    });
    let (first, reading) = kept.next()?;
    kept.all(|(_, other)| other == reading).then_some(first)
}

/// `row Bob` as `in the row Bob`.
fn as_place(remark: &str) -> Option<String> {
    let words = token::split(remark).ok()?.tokens;
    // A dialog may as well be what the step opens.
    let is_place = |noun: KnownNoun| matches!(noun.sort, Sort::Item | Sort::Region) && noun.role != Some("dialog");
    let lead = match words.first().filter(|_| words.chunks(1).filter_map(lexicon::noun).any(is_place))? {
        first if first.has(VERB) => return None,
        first if first.has(PREPOSITION) => "",
        first if first.has(lexicon::DETERMINER) || first.text.contains(['\'', '’']) => "in ",
        _ => "in the ",
    };
    Some(format!("{lead}{remark}"))
}

/// With one misspelt word mended.
fn edits(source: &str, tokens: &[Token]) -> Vec<String> {
    let mend = |word: &Token| {
        let (before, after, typed) = (source.get(..word.offset)?, source.get(word.end..)?, word.text.to_lowercase());
        let meant = SPELT.split_whitespace().find(|meant| is_slip(&typed, meant))?;
        Some(format!("{before}{}{}{after}", &word.text[..1], &meant[1..]))
    };
    tokens.iter().filter(|word| word.is_word() && !word.capital && word.class == 0).filter_map(mend).collect()
}

/// A letter left out, doubled or swapped. Any other change may well be another word, as "clock" and "fields" are.
fn is_slip(typed: &str, meant: &str) -> bool {
    let letters = |word: &str| word.chars().collect::<std::collections::BTreeSet<_>>();
    typed.is_ascii()
        && typed.starts_with(&meant[..1])
        && letters(typed).is_subset(&letters(meant))
        && strsim::damerau_levenshtein(typed, meant) == 1
}

/// Whether names, values, numbers, negations, quantities and the words that give them their roles stand as they did,
/// a statement is still a check, and the reading holds each quoted text.
fn keeps_meaning(source: &str, candidate: &str, reading: &[Primitive], context: &StepContext) -> Option<bool> {
    let (before, after) = (token::split(source).ok()?.tokens, token::split(candidate).ok()?.tokens);
    let weighty = |tokens: &[Token]| -> Vec<String> {
        let weighs = |word: &&Token| {
            word.is_quoted()
                || word.has_digit()
                || lexicon::number(word).is_some()
                || word.has(NEGATION | VAGUE | CONDITION | ORDINAL | PREPOSITION) && !word.is("in")
        };
        tokens.iter().filter(weighs).map(|word| word.text.to_string()).collect()
    };
    let is_statement = before.iter().any(|word| word.has(AUXILIARY | PREDICATE) && !word.capital);
    let keeps_kind = !is_statement || reading.iter().any(Primitive::is_check);
    let described: String = reading.iter().map(describe).collect();
    let is_used = |word: &Token| described.contains(&text(&word.text, context).to_string());
    Some(
        weighty(&before) == weighty(&after) && keeps_kind && before.iter().filter(|word| word.is_quoted()).all(is_used),
    )
}

/// What tells one element from others that answer to the same words.
#[derive(Clone, Copy)]
pub enum Narrowing<'a> {
    /// Its whole name.
    Name(&'a str),
    /// A scope, such as `in the "Invoice" form`.
    Place(&'a str),
    Nth(i32),
}

/// Whether the candidate reads as the sentence does, but for that one thing more about `target`.
pub fn narrows(sentence: &str, candidate: &str, target: &Target, by: Narrowing, context: &StepContext) -> bool {
    let (Ok(mut before), Ok(mut after)) = (try_read(sentence, context), try_read(candidate, context)) else {
        return false;
    };
    let changed = targets(&mut before).zip(targets(&mut after)).find(|(old, new)| old != new);
    let Some((old, new)) = changed else { return false };
    let fits = old.name == target.name
        && match by {
            Narrowing::Name(name) => *new == Target { name: Some(Text::literal(name)), quoted: true, ..old.clone() },
            Narrowing::Nth(nth) => {
                old.nth.is_none() && *new == Target { nth: Some(nth), quoted: new.quoted, ..old.clone() }
            }
            Narrowing::Place(place) => has_one_more_scope(old, new, place),
        };
    new.clone_from(old);
    fits && before == after
}

fn has_one_more_scope(old: &Target, new: &Target, place: &str) -> bool {
    let chain = |target: &Target| -> Vec<Target> {
        let all = std::iter::successors(Some(target), |at| at.within.as_deref());
        all.map(|link| Target { within: None, ..link.clone() }).collect()
    };
    let (old, mut new) = (chain(old), chain(new));
    let at = old.iter().zip(&new).take_while(|(old, new)| old == new).count();
    if at == 0 || at == new.len() {
        return false;
    }
    let added = new.remove(at);
    let quoted = place.split_once('"').and_then(|(_, rest)| rest.rsplit_once('"'));
    old == new && quoted.is_none_or(|(name, _)| added.name == Some(Text::literal(name)))
}

fn targets(primitives: &mut [Primitive]) -> impl Iterator<Item = &mut Target> {
    primitives.iter_mut().flat_map(Primitive::targets_mut)
}
