//! One line of an order's table, filled in by one sentence: `In line 2 of Items, choose "Mug" and type 4 for Quantity`.

use super::amount::skipping;
use crate::grammar::token::{self, Token};
use crate::words::in_quotes;
use crate::words::lexicon::{self, AUXILIARY, PREDICATE};

const CHOOSING: &[&str] = &["choose", "select", "pick"];
const ENTERING: &[&str] = &["enter", "type", "set", "put", "change", "input"];
const SUBJECTS: &[&str] = &["i", "he", "she", "we", "they", "then"];
const LINKS: &[&str] = &["as", "for", "in", "into", "under", "from"];

fn is_verb(word: &Token, verbs: &[&str]) -> bool {
    verbs.iter().any(|verb| word.is_form_of(verb))
}

fn is_value(word: &Token) -> bool {
    word.is_quoted() || word.is_variable() || word.has_digit()
}

/// The sentence as one plain clause for each field. `may_lack_verb` admits `Row 2: Item "Mug", Quantity 4`.
pub fn plain(sentence: &str, may_lack_verb: bool) -> Option<String> {
    let lower = sentence.to_ascii_lowercase();
    (lower.contains("row") || lower.contains("line")).then_some(())?;
    let tokens = token::split(sentence).ok().filter(|split| split.hints.is_empty())?.tokens;
    let (row, mut rest) = lead(skipping(&tokens, &["and", "when", "then"]))?;
    let has_verb = rest.iter().take(2).any(|word| is_verb(word, CHOOSING) || is_verb(word, ENTERING));
    (has_verb || may_lack_verb).then_some(())?;
    let mut clauses = Vec::new();
    while !rest.is_empty() {
        let end = rest.iter().position(|word| word.is_any(&[",", "and", "with", ";", "."])).unwrap_or(rest.len());
        match entry(&rest[..end], &row, sentence) {
            Some(clause) => clauses.push(clause),
            None if end == 0 => {}
            None if starts_click(rest) && clauses.len() > 1 => {
                let own = skipping(rest, SUBJECTS);
                clauses.push(format!("click {}", &sentence[own.get(1)?.offset..]));
                break;
            }
            None => return None,
        }
        rest = rest.get(end + 1..).unwrap_or_default();
    }
    (clauses.len() > 1).then(|| crate::words::capitalized(&clauses.join(", and ")))
}

fn starts_click(words: &[Token]) -> bool {
    let words = skipping(words, SUBJECTS);
    is_verb(&words[0], &["click", "hit"]) || words[0].is_form_of("use") && words.iter().any(|word| word.is("button"))
}

/// The row in plain words, and what follows it.
fn lead<'t, 'a>(tokens: &'t [Token<'a>]) -> Option<(String, &'t [Token<'a>])> {
    let noun = tokens.iter().take(6).position(|word| word.is_any(&["row", "line"]))?;
    let number = tokens.get(noun + 1).and_then(|next| next.text.parse::<i32>().ok().filter(|_| !next.is_quoted()));
    let before = &tokens[..noun];
    let before = &before[before.iter().take_while(|word| word.is_any(&["in", "on", "for", "the"])).count()..];
    let (nth, mut title) = match (number, before) {
        (Some(number @ 1..), title) => (number - 1, title),
        (None, [ordinal]) => (lexicon::ordinal(ordinal)?, &[][..]),
        (None, [ordinal, kind]) if kind.is_word() && !kind.capital => (lexicon::ordinal(ordinal)?, &[][..]),
        _ => return None,
    };
    let mut rest = &tokens[noun + 1 + usize::from(number.is_some())..];
    if title.is_empty() && rest.first()?.is_any(&["of", "in"]) {
        let ends = |word: &Token| word.is_any(&[",", ":"]) || word.is_any(SUBJECTS) || is_verb(word, CHOOSING);
        (title, rest) = rest.split_at(rest.iter().position(ends)?);
        title = skipping(&title[1..], &["the"]);
        title = title.split_last().filter(|(last, _)| last.is("table")).map_or(title, |cut| cut.1);
    }
    let is_title =
        title.iter().enumerate().all(|(at, word)| word.is_quoted() || word.capital || at == 0 && number.is_some());
    let table = match title {
        [] => String::new(),
        _ if is_title && !title.iter().any(|word| word.has(AUXILIARY | PREDICATE) || word.is("verify")) => {
            format!(" of the {} table", in_quotes(&token::join(title)))
        }
        _ => return None,
    };
    let ordinal = match nth + 1 {
        ..=0 => "last".to_owned(),
        place @ (11..=13) => format!("{place}th"),
        place => format!("{place}{}", ["th", "st", "nd", "rd"].get(place as usize % 10).unwrap_or(&"th")),
    };
    Some((format!("the {ordinal} row{table}"), skipping(rest, &[",", ":"])))
}

fn entry(words: &[Token], row: &str, sentence: &str) -> Option<String> {
    let mut words = skipping(words, SUBJECTS);
    let first = words.first()?;
    let chooses = !first.capital && is_verb(first, CHOOSING);
    if chooses || !first.capital && is_verb(first, ENTERING) {
        words = &words[1..];
    }
    let written = |value: &[Token]| match value {
        [only] if only.is_quoted() => Some(sentence[only.offset..only.end].to_owned()),
        [only] if is_value(only) => Some(in_quotes(&only.text)),
        [first, ..] if first.capital && value.len() <= 4 && value.iter().all(|word| word.is_word()) => {
            Some(in_quotes(&token::join(value)))
        }
        _ => None,
    };
    let set = |label: &[Token], value: &[Token]| {
        let label = skipping(label, &["the", "a", "an", "its"]);
        let label = label.split_last().filter(|(last, _)| last.is_any(&["field", "column"])).map_or(label, |cut| cut.1);
        let is_label = !label.iter().any(|word| word.has(AUXILIARY | PREDICATE) || word.is_form_of("click"));
        let name = super::amount::label(label).filter(|_| is_label)?;
        Some(format!("set {} in {row} to {}", in_quotes(&crate::words::capitalized(&name)), written(value)?))
    };
    let link = |links: &[&str]| words.iter().position(|word| word.is_any(links) && !word.capital);
    match (link(LINKS), link(&["to", "of", "=", ":"]), words) {
        (Some(at), None, _) => set(&words[at + 1..], &words[..at]),
        (None, Some(at), _) => set(&words[..at], &words[at + 1..]),
        (None, None, [label @ .., value]) if !label.is_empty() && is_value(value) => {
            set(label, std::slice::from_ref(value))
        }
        (None, None, _) if chooses => Some(format!("select {} from the dropdown in {row}", written(words)?)),
        _ => None,
    }
}
