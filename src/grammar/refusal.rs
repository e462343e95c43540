//! Why a step cannot be read.

use super::sentence::{self, Failure};
use super::token::{self, MOST_BYTES, MOST_TOKENS, Token};
use super::{StepContext, describe, key, names};
use crate::ir::Primitive;
use crate::source::{Diagnostic, code};
use crate::words::lexicon::{
    self, AUXILIARY, CONDITION, Deed, GESTURE, OFF_PAGE, PREDICATE, PROPERTY, VAGUE, is_among,
};

/// The error for a blocked step. Any lines of the reason after its first are the help.
pub fn diagnostic(reason: &str) -> Diagnostic {
    const HELP: &str = "say what the user does or sees; `artk-autogen explain \"<step>\"` shows how a step is read";
    let (cause, help) = reason.split_once('\n').unwrap_or((reason, HELP));
    Diagnostic::error(code::MAPPING_BLOCKED, cause).help(help)
}

pub fn reason(source: &str, failure: Failure) -> String {
    let tokens = token::split(source).map(|sentence| sentence.tokens).unwrap_or_default();
    let all = |primitives: &[Primitive]| primitives.iter().map(describe).collect::<Vec<_>>().join(", then ");
    match failure {
        Failure::TooLong => {
            format!(
                "the step is too long or too involved (at most {MOST_TOKENS} words and {MOST_BYTES} bytes); split it"
            )
        }
        Failure::OpenQuote => "a quotation is not closed".to_owned(),
        Failure::Remark(remark) => format!(
            "`{remark}` may be an action, a check, a place or a condition; make it a part of the step, or remove it"
        ),
        Failure::Stated(reason) => reason,
        Failure::Ambiguous(one, other) => {
            let mut readings = [all(&one), all(&other)];
            readings.sort();
            format!("the step has two readings: `{}` and `{}`", readings[0], readings[1])
        }
        Failure::Unread(from)
            if from > 0 && intent(&tokens) == Deed::Select && tokens.get(from).is_some_and(Token::is_quoted) =>
        {
            "a second option may join the first or replace it; choose each in a step of its own".to_owned()
        }
        Failure::Unread(from) => match unquoted_label(&tokens) {
            Some(label) => format!("without quotes, `{label}` could be one name or several things; quote each name"),
            None => unread(source, &tokens[from..]),
        },
    }
}

/// The name in `Click Save and continue`, which needs its quotes.
fn unquoted_label(tokens: &[Token]) -> Option<String> {
    let [verb, name @ ..] = tokens else { return None };
    let is_label =
        name.first()?.capital && name.len() <= 6 && name.iter().all(|word| word.is_word() && !word.has(CONDITION));
    (is_form(verb, &["click"]) && is_label && name.iter().any(|word| word.is("and"))).then(|| token::join(name))
}

/// The cause for a clause that no phrase fits.
fn unread(source: &str, clause: &[Token]) -> String {
    if let Some(reason) = never_read(clause) {
        return reason.to_owned();
    }
    let (words, intent) = (written(source, clause), intent(clause));
    let has_text = clause.iter().any(Token::is_quoted);
    let find = |class| {
        clause.iter().find(|token| token.has(class) && !token.capital && !token.is_any(&["when", "until", "once"]))
    };
    if let Some(word) = find(CONDITION) {
        format!("`{}` makes the step a condition or a choice, and a test must do the same thing each time", word.text)
    } else if intent == Deed::Enter && !has_text {
        format!("`{words}` gives no value in quotes, and none is made up")
    } else if let Some(word) = find(VAGUE).filter(|word| word.is_any(&["every", "each"])) {
        format!(
            "a step about `{}` one of several is not supported; name the ones that matter, or count them",
            word.text
        )
    } else if let Some(word) =
        find(VAGUE).or(clause.iter().find(|word| word.is("a") && intent == Deed::Click && find(GESTURE).is_some()))
    {
        format!("`{}` leaves open what is meant in `{words}`; give the exact name or text, in quotes", word.text)
    } else if let Some(word) = find(OFF_PAGE | PROPERTY).filter(|_| intent == Deed::Look) {
        format!("the {} is not text on the page; check what the user sees, or call a module that checks it", word.text)
    } else if let Some(rest) = unread_end(source, clause) {
        format!("`{rest}` cannot be read, and may change what the step means; remove it, or make it a step of its own")
    } else if matches!(intent, Deed::Look | Deed::Wait) && !has_text {
        format!("`{words}` names no text or element to check; quote what the page shows")
    } else if intent == Deed::Click && find(GESTURE).is_none() {
        format!("`{words}` is not one action on the page; spell out its steps, or name a flow for it in the glossary")
    } else {
        format!("`{words}` fits no known phrase; quote each name and value, and keep to one action or check")
    }
}

/// Whether the sentence is of a kind that words alone never settle. The inner flag says that a page may.
pub fn is_of_refused_kind(source: &str) -> Option<bool> {
    let tokens = token::split_with_remarks(source).ok()?.tokens;
    never_read(&tokens).map(|_| !names::speaks_of_data(&tokens) && !is_sleep(&tokens) && !is_out_of_order(&tokens))
}

/// Steps that are refused for what they ask, whatever their wording.
fn never_read(clause: &[Token]) -> Option<&'static str> {
    let has = |any: &[&str]| clause.iter().any(|token| token.is_any(any));
    Some(match clause {
        [] => "the step is empty",
        _ if has(&["networkidle"]) || has(&["network"]) && has(&["idle", "quiet", "settle"]) => {
            "an idle network does not show that the page is ready; wait for what the user would see"
        }
        _ if is_out_of_order(clause) => "steps run in the order in which they are written; put this one first",
        _ if is_sleep(clause) => "a fixed wait makes a test slow and flaky; wait for what the user would see",
        _ if has(&["snapshot", "structure"]) && has(&["matches", "match"]) => {
            "a structure check needs its ARIA snapshot in a code block under the step"
        }
        _ if has(&["logged", "signed"]) => {
            "being logged in or out cannot be seen; write `Log in` to do it, or name what the page shows"
        }
        _ if names::speaks_of_data(clause) => {
            "a response, a mail or stored data is not text on the page; check what the user sees, or write an API step"
        }
        _ if names::may_be_message(clause) => {
            "the words from `no` on could be a text on the page or an absence; quote the text, or the name that is absent"
        }
        [.., verb, name]
            if is_form(verb, &["press", "hit"]) && key::also_a_label(&name.text.to_lowercase()).is_some() =>
        {
            "the name could be that of a key or of a button; add `key`, or write `Click`"
        }
        [first, ..] if first.is("given") && has(&["exists", "exist", "there", "has", "have"]) => {
            "the step describes test data; create it with steps on the page, or call a module that does"
        }
        _ => return None,
    })
}

fn written<'s>(source: &'s str, tokens: &[Token]) -> &'s str {
    tokens.first().zip(tokens.last()).and_then(|(first, last)| source.get(first.offset..last.end)).unwrap_or(source)
}

/// What is left after the longest start of the clause that can be read.
fn unread_end<'s>(source: &'s str, clause: &[Token]) -> Option<&'s str> {
    const MOST_TRIED: usize = 24;
    let reads = |end: &usize| sentence::read(written(source, &clause[..*end]), &StepContext::default()).is_ok();
    let end = (2..clause.len().min(MOST_TRIED)).rev().find(reads)?;
    Some(written(source, &clause[end..]))
}

pub fn is_out_of_order(clause: &[Token]) -> bool {
    clause.windows(2).any(|pair| pair[0].is("but") && pair[1].is("first"))
}

fn is_sleep(clause: &[Token]) -> bool {
    const TIME: &str = "ms milliseconds s sec secs second seconds min minute minutes moment while bit time";
    let is_time = |token: &Token| {
        token.is_word() && is_among(token.text.trim_start_matches(|c: char| c.is_ascii_digit() || c == '.'), TIME)
    };
    clause.iter().any(|token| is_form(token, &["sleep", "pause"]) && !token.capital)
        || clause.iter().any(|token| is_form(token, &["wait"])) && clause.iter().any(is_time)
}

fn is_form(token: &Token, verbs: &[&str]) -> bool {
    verbs.iter().any(|verb| token.is_form_of(verb))
}

/// What the first verb of a clause asks for. A clause with none that tells is taken for a task, and so for clicks.
fn intent(clause: &[Token]) -> Deed {
    use Deed::*;
    let by_verb = |token: &Token| {
        let is_task = !token.is_word() || is_form(token, &["open", "browse", "follow", "put", "confirm", "make"]);
        let tells = |deed: &Deed| {
            matches!(deed, Go | Click | Enter | Select | Tick | Untick | Upload | LogIn | Search | Wait | Look)
        };
        let deed = lexicon::verb(&token.text).map(|verb| verb.deed).filter(|deed| !is_task && tells(deed));
        deed.or(token.has(AUXILIARY | PREDICATE).then_some(Look))
    };
    clause.iter().filter(|token| !token.capital).find_map(by_verb).unwrap_or(Click)
}
