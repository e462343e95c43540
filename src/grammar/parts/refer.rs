//! "That row" and "the same section", as an earlier sentence named them.

use crate::grammar::token::{self, Token};
use crate::words::lexicon::{self, KnownNoun, PREPOSITION, Sort};

/// The sentence with what it points back to spelt out, if it does. `earlier` runs from the nearest sentence backwards.
pub fn resolved<'e>(sentence: &str, mut earlier: impl Iterator<Item = &'e str>) -> Option<String> {
    let mut pairs = sentence.split(' ').zip(sentence.split(' ').skip(1));
    pairs
        .find(|(first, second)| is_pointer(first) && holder(second.trim_end_matches([',', '.', ':', ';'])).is_some())?;
    let tokens = token::split_with_remarks(sentence).ok()?.tokens;
    let (at, noun) = (0..tokens.len().saturating_sub(1)).find_map(|at| {
        // In `Verify that row "A" is shown`, nothing is pointed at.
        let is_in_place = at == 0
            || !tokens[at].is("that")
            || tokens[at - 1].has(PREPOSITION | lexicon::GESTURE)
                && !tokens[at - 1].is_any(&["verify", "assert", "ensure", "observe"]);
        let has_name = tokens.get(at + 2).is_some_and(|next| next.is_quoted() || next.has_digit());
        let is_pointing = tokens[at].is_word() && is_pointer(&tokens[at].text) && is_in_place && !has_name;
        holder(&tokens[at + 1].text).filter(|_| is_pointing && tokens[at + 1].is_word()).map(|noun| (at, noun))
    })?;
    let name = earlier.find_map(|before| name_of(noun, before))??;
    let start = if at > 0 && tokens[at - 1].is("the") { at - 1 } else { at };
    let said =
        if noun.sort == Sort::Item { format!("the row for {name}") } else { format!("the {name} {}", noun.singular) };
    Some(format!("{}{said}{}", sentence.get(..tokens[start].offset)?, sentence.get(tokens[at + 1].end..)?))
}

fn is_pointer(word: &str) -> bool {
    ["this", "that", "same"].iter().any(|pointer| word.eq_ignore_ascii_case(pointer))
}

/// Of these a page has several. There is one dialog at a time.
fn holder(word: &str) -> Option<KnownNoun> {
    let is_one_of_several = |noun: &KnownNoun| {
        matches!(noun.singular, "section" | "form" | "panel" | "table" | "group" | "row" | "line" | "entry")
            && !noun.plural
    };
    lexicon::known(word).filter(is_one_of_several)
}

/// `None` if the sentence speaks of no such thing, or only points back too; the inner one if it gives it no name.
fn name_of(noun: KnownNoun, sentence: &str) -> Option<Option<&str>> {
    let tokens = token::split_with_remarks(sentence).ok()?.tokens;
    let is_like = |word: &Token| {
        let other = holder(&word.text).filter(|_| word.is_word());
        other
            .is_some_and(|other| other.singular == noun.singular || other.sort == Sort::Item && noun.sort == Sort::Item)
    };
    let at = tokens.iter().rposition(is_like).filter(|&at| {
        at == 0 || !is_pointer(&tokens[at - 1].text) || tokens.get(at + 1).is_some_and(Token::is_quoted)
    })?;
    let is_linked =
        tokens.get(at + 1).is_some_and(|link| link.is_any(&["for", "of", "with", "containing", "named", "titled"]));
    let near = [at.checked_sub(1), Some(at + 1), is_linked.then_some(at + 2)];
    let name = near.into_iter().flatten().filter_map(|at| tokens.get(at)).find(|word| word.is_quoted());
    Some(name.and_then(|name| sentence.get(name.offset..name.end)))
}
