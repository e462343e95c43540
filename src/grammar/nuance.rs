//! What the words of a check say besides its target and its text.

use super::token::Token;
use crate::ir::{Check, Nuance, Primitive, Target, Text, ToastKind};
use crate::page::roles;
use crate::words::lexicon::{self, AUXILIARY, DETERMINER, LEAVING, Sort};

/// `words` are the whole clause that gave the primitive.
pub fn note(primitive: &mut Primitive, words: &[Token], is_wait: bool) {
    as_told_by_the_app(primitive, words);
    let sought = primitive.words_sought().cloned();
    let is_negative = crate::page::is_negative(primitive);
    let Primitive::Expect { target, check } = primitive else { return };
    let at = sought.and_then(|text| words.iter().rposition(|word| word.is_quoted() && is_text(word, &text)));
    let before = &words[..at.unwrap_or(words.len().saturating_sub(1))];
    // The "Close" of `the Close button` is no verb.
    let names = std::iter::successors(Some(&*target), |part| part.within.as_deref()).filter(|part| !part.quoted);
    let names: Vec<String> = names.filter_map(|part| Some(part.name.as_ref()?.to_string())).collect();
    let says =
        |word: &Token| word.has(LEAVING) && !names.iter().any(|name| name.split(' ').any(|own| own == word.text));
    let is_content = matches!(check, Check::Text(_) | Check::NotText(_));
    let is_in_row =
        at.is_some() && roles::names_row(if is_content { target } else { target.within.as_deref().unwrap_or(target) });
    let is_noun = |word: &Token| {
        word.is_word() && !word.has(AUXILIARY | DETERMINER) && !word.is_any(&["shows", "has", "see", "contains", "for"])
    };
    target.nuance = Nuance {
        is_whole: is_content && equates(before),
        leaves: is_negative && (is_wait || words.iter().any(says)),
        caption: before.last().filter(|word| is_in_row && is_noun(word)).map(|word| word.text.to_lowercase()),
        kind: kind(words).filter(|_| *check == Check::Visible),
    };
}

/// In `Acme confirms "Saved"`, the name is the app's, and no place in it.
fn as_told_by_the_app(primitive: &mut Primitive, words: &[Token]) {
    const TELLING: &[&str] =
        &["confirms", "tells", "informs", "warns", "answers", "responds", "replies", "reports", "complains"];
    if let Primitive::Expect { target, check: Check::Text(text) } = primitive
        && !target.quoted
        && target.noun.is_none()
        && target.within.is_none()
        && !roles::is_pinned(target)
        && words.iter().take(3).any(|word| word.is_any(TELLING))
    {
        *primitive = Primitive::Expect { target: Target::named(text.clone()), check: Check::Visible };
    }
}

fn is_text(word: &Token, text: &Text) -> bool {
    text.as_literal().is_none_or(|literal| word.text == literal)
}

/// "Is", "should not be", "has changed to": the value is next, and no verb of showing stands between.
fn equates(before: &[Token]) -> bool {
    const BETWEEN: &[&str] = &["not", "no", "longer", "now", "still", "exactly", "again", "back", "to", "into", "as"];
    const VERBS: &[&str] = &["is", "are", "be", "been", "was", "equal", "become", "remain", "stay", "change", "update"];
    let verb = before.iter().rfind(|word| !word.is_any(BETWEEN));
    verb.is_some_and(|verb| VERBS.iter().any(|one| verb.is_form_of(one)))
}

/// "The error", "a success message", but not "the error page" or "in the Error log".
fn kind(words: &[Token]) -> Option<ToastKind> {
    (0..words.len()).find_map(|at| {
        let of_other = words.get(at + 1..at + 2).and_then(lexicon::noun).is_some()
            && !matches!(lexicon::sort_of(&words[at + 1].text), Some(Sort::Message | Sort::Toast));
        let is_own = words[at].is_word() && (at == 0 || !words[at].capital) && !of_other;
        match words[at].text.to_lowercase().as_str() {
            "error" | "validation" | "failure" if is_own => Some(ToastKind::Error),
            "success" if is_own => Some(ToastKind::Success),
            _ => None,
        }
    })
}
