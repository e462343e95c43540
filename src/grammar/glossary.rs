//! A team's own phrases, from `glossary.synonyms`.

use std::ops::Range;

use super::token::{self, Token};
use super::{StepContext, sentence, text};
use crate::ir::{Primitive, Text};
use crate::words::{in_quotes, lexicon};

/// The call that `module.method` names.
pub fn call(name: &str, args: Vec<Text>) -> Option<Primitive> {
    let (module, method) = name.trim_end_matches("()").rsplit_once('.')?;
    let is_name = |name: &str, extra: &str| {
        name.starts_with(char::is_alphabetic) && name.chars().all(|c| c.is_alphanumeric() || extra.contains(c))
    };
    (is_name(module, "_-/.") && is_name(method, "_-")).then(|| Primitive::CallModule {
        module: module.to_owned(),
        method: method.to_owned(),
        args,
    })
}

fn synonyms<'c>(context: &StepContext<'c>) -> impl Iterator<Item = (&'c String, &'c String)> {
    context.config.into_iter().flat_map(|config| &config.glossary.synonyms)
}

/// The calls whose phrase is this whole clause. Arguments go in the order of the flow's parameters.
pub fn calls(tokens: &[Token], context: &StepContext) -> Vec<Primitive> {
    let read = |(phrase, name): (&String, &String)| {
        let mut found = Vec::new();
        fit(phrase, tokens, 0, true, &mut found)?;
        if let Some(flow) = context.config?.flows.get(name) {
            found.sort_by_key(|(slot, _)| flow.params.iter().position(|param| param == slot).unwrap_or(usize::MAX));
        }
        call(name, found.into_iter().map(|(_, range)| text(&token::join(&tokens[range]), context)).collect())
    };
    synonyms(context).filter_map(read).collect()
}

/// The sentence with the phrases that stand for other words replaced, if it has any. Quoted text is left alone.
pub fn reword(source: &str, context: &StepContext) -> Option<String> {
    let rewordings: Vec<_> = synonyms(context).filter(|(_, words)| call(words, Vec::new()).is_none()).collect();
    if rewordings.is_empty() {
        return None;
    }
    let tokens = token::split(source).ok()?.tokens;
    let (mut result, mut copied, mut at) = (String::new(), 0, 0);
    while at < tokens.len() {
        let fitting = rewordings.iter().filter_map(|(phrase, words)| {
            let mut found = Vec::new();
            Some((fit(phrase, &tokens, at, false, &mut found).filter(|end| *end > at)?, found, words))
        });
        // A synonym for a verb of ours, such as "press", must not change a step that reads as it is.
        let is_ours = |end| {
            end == at + 1 && tokens[at].has(lexicon::VERB | lexicon::GESTURE) && sentence::read(source, context).is_ok()
        };
        let Some((end, found, words)) = fitting.max_by_key(|(end, ..)| *end).filter(|(end, ..)| !is_ours(*end)) else {
            at += 1;
            continue;
        };
        result += source.get(copied..tokens[at].offset)?;
        result += &found.iter().fold(words.to_string(), |words, (slot, range)| {
            let value = token::join(&tokens[range.clone()]);
            let value = if value.contains('\\') { in_quotes(&value) } else { format!("“{value}”") };
            let forms = [
                format!("\"{{{{{slot}}}}}\""),
                format!("\"{{{slot}}}\""),
                format!("{{{{{slot}}}}}"),
                format!("{{{slot}}}"),
            ];
            forms.iter().fold(words, |words, form| words.replace(form, &value))
        });
        (copied, at) = (tokens[end - 1].end, end);
    }
    (copied > 0).then(|| result + &source[copied..])
}

type Arguments<'p> = Vec<(&'p str, Range<usize>)>;

/// Matches a phrase from token `at`, and returns where it ends. A parameter takes a quoted text or a few words.
fn fit<'p>(phrase: &'p str, tokens: &[Token], at: usize, to_end: bool, found: &mut Arguments<'p>) -> Option<usize> {
    let phrase = phrase.trim_start();
    if phrase.is_empty() {
        return (!to_end || at == tokens.len()).then_some(at);
    }
    let (word, rest) = phrase.split_once(' ').unwrap_or((phrase, ""));
    let token = tokens.get(at)?;
    let Some(slot) = word.trim_matches('"').strip_prefix('{').and_then(|slot| slot.strip_suffix('}')) else {
        return if is_word(token, word) { fit(rest, tokens, at + 1, to_end, found) } else { None };
    };
    let is_plain = |token: &&Token| {
        token.is_word()
            && !token.has(lexicon::CONJUNCTION | lexicon::CONDITION | lexicon::NEGATION | lexicon::PREPOSITION)
    };
    let most = if token.is_quoted() { 1 } else { tokens[at..].iter().take(4).take_while(is_plain).count() };
    (at + 1..=at + most).rev().find_map(|end| {
        found.push((slot.trim_matches(['{', '}']), at..end));
        fit(rest, tokens, end, to_end, found).or_else(|| found.pop().and(None))
    })
}

/// The word itself, in any case, or its third person.
fn is_word(token: &Token, word: &str) -> bool {
    if !word.is_ascii() {
        return token.is_word() && token.text.to_lowercase() == word.to_lowercase();
    }
    token.is(word) || !token.capital && token.is_form_of(word)
}
