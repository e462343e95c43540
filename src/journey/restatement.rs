//! A procedural step often repeats a criterion's bullet in other words. It must run only once.

use super::Sentence;
use crate::words::lexicon::{self, Certainty, Deed};
use crate::words::{cut_at_quotes, quoted_texts};

const SUBJECTS: &[&str] = &["given", "when", "then", "and", "the", "user", "i", "they", "we", "you"];
#[rustfmt::skip]
const FILLERS: &[&str] = &[
    "the", "a", "an", "to", "on", "in", "into", "with", "as", "from", "that", "is", "are", "be", "should", "button",
    "link", "field", "box", "page", "verify", "assert", "confirm", "ensure", "expect", "see", "sees", "visible",
    "shown", "displayed", "appears",
];

/// What a sentence says, without the ways of saying it.
pub(super) struct Gist {
    verb: Option<Deed>,
    words: Vec<String>,
    /// As written, with a value before its field.
    quoted: Vec<String>,
    hints: String,
}

impl Gist {
    pub fn of(text: &str) -> Self {
        let (text, hints) = split_hints(text);
        let mut words =
            tokens(text).skip_while(|(word, is_quoted)| !is_quoted && SUBJECTS.contains(&word.as_str())).peekable();
        let verb = words.peek().filter(|(_, is_quoted)| !is_quoted).and_then(|(word, _)| verb(word));
        let rest: Vec<(String, bool)> = words.skip(usize::from(verb.is_some())).collect();
        let says = |wanted: &[&str]| rest.iter().any(|(word, is_quoted)| !is_quoted && wanted.contains(&word.as_str()));
        let verb = verb.filter(|verb| *verb != Deed::Tick || !says(&["that", "is", "are"]));
        let is_kept = |(word, is_quoted): &&(String, bool)| *is_quoted || !FILLERS.contains(&word.as_str());
        let mut words: Vec<String> = rest.iter().filter(is_kept).map(|(word, _)| word.clone()).collect();
        words.sort();
        let mut quoted: Vec<String> = quoted_texts(text).map(str::to_owned).collect();
        if verb == Some(Deed::Enter) && says(&["with", "to"]) {
            quoted.reverse();
        }
        Self { verb, words, quoted, hints: hints.to_owned() }
    }

    /// One may quote a name that the other leaves bare, and one may have hints.
    pub fn is_restated_by(&self, other: &Self) -> bool {
        let is_within = |few: &[String], many: &[String]| {
            let mut many = many.iter();
            few.iter().all(|text| many.any(|known| known == text))
        };
        (self.verb, &self.words) == (other.verb, &other.words)
            && (is_within(&self.quoted, &other.quoted) || is_within(&other.quoted, &self.quoted))
            && (self.hints == other.hints || self.hints.is_empty() || other.hints.is_empty())
    }
}

fn split_hints(text: &str) -> (&str, &str) {
    let hint = text
        .match_indices('(')
        .map(|(at, _)| at)
        .find(|&at| text[at + 1..].trim_start_matches(|letter: char| letter.is_ascii_alphabetic()).starts_with('='));
    text.split_at(hint.unwrap_or(text.len()))
}

/// Words in lower case, each with whether it stands in quotes.
fn tokens(text: &str) -> impl Iterator<Item = (String, bool)> {
    cut_at_quotes(text).into_iter().flat_map(|(part, is_quoted)| {
        let inside = if is_quoted { quoted_texts(part).next().unwrap_or(part) } else { part };
        let words = inside.split_whitespace().map(|word| word.trim_matches(['\'', '*', '.', ',', ':', '\\']));
        words.filter(|word| !word.is_empty()).map(move |word| (word.to_lowercase(), is_quoted))
    })
}

/// What the word does to the page, if it is a verb of action.
fn verb(word: &str) -> Option<Deed> {
    if matches!(word, "check" | "checks") {
        return Some(Deed::Tick);
    }
    let verb = lexicon::verb(word.split('-').next()?).filter(|verb| verb.certainty <= Certainty::Possible)?;
    Some(verb.deed).filter(|deed| !matches!(deed, Deed::Look | Deed::Wait | Deed::Other))
}

/// The action that a sentence opens with.
pub(super) fn action_of(text: &str) -> Option<Deed> {
    Gist::of(text).verb
}

pub(super) fn is_action(text: &str) -> bool {
    action_of(text).is_some()
}

/// One list that keeps the order of both. Bullets that only check come after the steps.
pub(super) fn merge(bullets: Vec<Sentence>, steps: Vec<Sentence>) -> Vec<Sentence> {
    if bullets.is_empty() || steps.is_empty() {
        return [bullets, steps].concat();
    }
    let gists: Vec<Gist> = bullets.iter().map(|bullet| Gist::of(&bullet.text)).collect();
    let (mut merged, mut new) = (Vec::new(), Vec::new());
    let mut is_restated = vec![false; bullets.len()];
    let mut taken = 0;
    for step in steps {
        let gist = Gist::of(&step.text);
        let mut candidates = (taken..bullets.len()).chain(0..taken);
        let Some(restated) = candidates.find(|&index| !is_restated[index] && gists[index].is_restated_by(&gist)) else {
            new.push(step);
            continue;
        };
        is_restated[restated] = true;
        if restated >= taken {
            join(&mut merged, &bullets[taken..restated], &gists[taken..restated], &mut new);
            merged.push(bullets[restated].clone());
            taken = restated + 1;
        }
    }
    join(&mut merged, &bullets[taken..], &gists[taken..], &mut new);
    merged
}

fn join(merged: &mut Vec<Sentence>, bullets: &[Sentence], gists: &[Gist], steps: &mut Vec<Sentence>) {
    let only_check = gists.iter().all(|gist| gist.verb.is_none());
    if only_check && merged.is_empty() {
        merged.append(steps);
    }
    merged.extend_from_slice(bullets);
    merged.append(steps);
}
