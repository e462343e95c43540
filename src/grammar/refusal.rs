//! Why a step cannot be read, and a sentence that can.

use super::lexicon::{self, AUXILIARY, CONDITION, GESTURE, NEGATION, OFF_PAGE, PREDICATE, PROPERTY, VAGUE};
use super::sentence::{self, Failure};
use super::token::{self, MOST_BYTES, MOST_TOKENS, Token};
use super::{Context, describe, key};
use crate::ir::Primitive;

const CLICK: &str = r#"Click the "{0:Save}" button"#;
const FILL: &str = r#"Enter "{0:some text}" in the "{1:Name}" field"#;
const FILL_WITH: &str = r#"Fill the "{0:Name}" field with "{1:some text}""#;
const SELECT: &str = r#"Select "{0:France}" from the "{1:Country}" dropdown"#;
const TICK: &str = r#"Tick the "{0:Terms}" checkbox"#;
const UPLOAD: &str = r#"Upload "{0:photo.png}" to the "{1:Photo}" field"#;
const GO: &str = "Go to /settings";
const SEE: &str = r#""{0:Saved}" is visible"#;
const NOT_SEE: &str = r#""{0:Saved}" is not visible"#;
const WAIT: &str = r#"Wait until "{0:Saved}" is visible"#;

pub fn blocked(source: &str, failure: Failure) -> Primitive {
    let tokens = token::split(source).map(|sentence| sentence.tokens).unwrap_or_default();
    let clause = if let Failure::Unread(from) = failure { &tokens[from..] } else { &tokens };
    let all = |primitives: &[Primitive]| primitives.iter().map(describe).collect::<Vec<_>>().join(", then ");
    let (reason, template) = match &failure {
        Failure::TooLong => (
            format!(
                "the step is too long or too involved (at most {MOST_TOKENS} words and {MOST_BYTES} bytes); split it"
            ),
            CLICK,
        ),
        Failure::OpenQuote => ("a quotation is not closed".to_owned(), CLICK),
        Failure::Remark(remark) => (
            format!("`{remark}` may be an action, a check or a condition; make it a step of its own, or remove it"),
            CLICK,
        ),
        Failure::Hint(reason) => (reason.clone(), r#"Click "{0:Save}" (role=button)"#),
        Failure::Ambiguous(one, other) => {
            let mut readings = [all(one), all(other)];
            readings.sort();
            (format!("the step has two readings: `{}` and `{}`", readings[0], readings[1]), template(clause))
        }
        Failure::Unread(from)
            if *from > 0 && template(&tokens) == SELECT && clause.first().is_some_and(Token::is_quoted) =>
        {
            ("a second option may join the first or replace it; choose each in a step of its own".to_owned(), SELECT)
        }
        Failure::Unread(_) => unread(source, clause),
    };
    // The author's own texts go into the rewrite, unless they would break it.
    let mut quoted: Vec<&str> = clause.iter().filter(|token| token.is_quoted()).map(|token| &*token.text).collect();
    let label = unquoted_label(&tokens).filter(|_| quoted.is_empty());
    let (reason, template) = match &label {
        Some(label) => {
            (format!("without quotes, `{label}` could be one name or several things"), r#"Click "{0:Save}""#)
        }
        None => (reason, template),
    };
    quoted.extend(label.as_deref());
    let own = Some(fill_in(template, &quoted)).filter(|own| sentence::read(own, &Context::default()).is_ok());
    Primitive::Blocked { reason, rewrite: Some(own.unwrap_or_else(|| fill_in(template, &[]))) }
}

/// The name in `Click Save and continue`, which needs its quotes.
fn unquoted_label(tokens: &[Token]) -> Option<String> {
    let [verb, name @ ..] = tokens else { return None };
    let is_label =
        name.first()?.capital && name.len() <= 6 && name.iter().all(|word| word.is_word() && !word.has(CONDITION));
    (is_form(verb, &["click"]) && is_label && name.iter().any(|word| word.is("and"))).then(|| token::join(name))
}

/// The cause and the template for a clause that no phrase fits.
fn unread(source: &str, clause: &[Token]) -> (String, &'static str) {
    if let Some((reason, template)) = never_read(clause) {
        return (reason.to_owned(), template);
    }
    let (words, template) = (written(source, clause), template(clause));
    let has_text = clause.iter().any(Token::is_quoted);
    let find = |class| {
        clause.iter().find(|token| token.has(class) && !token.capital && !token.is_any(&["when", "until", "once"]))
    };
    let reason = if let Some(word) = find(CONDITION) {
        format!("`{}` makes the step a condition or a choice, and a test must do the same thing each time", word.text)
    } else if [FILL, FILL_WITH].contains(&template) && !has_text {
        format!("`{words}` gives no value in quotes, and none is made up")
    } else if let Some(word) =
        find(VAGUE).or(clause.iter().find(|word| word.is("a") && template == CLICK && find(GESTURE).is_some()))
    {
        format!("`{}` leaves open what is meant in `{words}`; give the exact name or text, in quotes", word.text)
    } else if let Some(word) = find(OFF_PAGE | PROPERTY).filter(|_| [SEE, NOT_SEE].contains(&template)) {
        format!("the {} is not text on the page; check what the user sees, or call a module that checks it", word.text)
    } else if let Some(rest) = unread_end(source, clause) {
        format!("`{rest}` cannot be read, and may change what the step means; remove it, or make it a step of its own")
    } else if [SEE, NOT_SEE, WAIT].contains(&template) && !has_text {
        format!("`{words}` names no text or element to check; quote what the page shows")
    } else if template == CLICK && find(GESTURE).is_none() {
        format!("`{words}` is not one action on the page; spell out its steps, or name a flow for it in the glossary")
    } else {
        format!("`{words}` fits no known phrase; quote each name and value, and keep to one action or check")
    };
    (reason, template)
}

/// Steps that are refused for what they ask, whatever their wording.
fn never_read(clause: &[Token]) -> Option<(&'static str, &'static str)> {
    let has = |any: &[&str]| clause.iter().any(|token| token.is_any(any));
    Some(match clause {
        [] => ("the step is empty", CLICK),
        _ if has(&["networkidle"]) || has(&["network"]) && has(&["idle", "quiet", "settle"]) => {
            ("an idle network does not show that the page is ready; wait for what the user would see", WAIT)
        }
        _ if is_sleep(clause) => ("a fixed wait makes a test slow and flaky; wait for what the user would see", WAIT),
        _ if has(&["snapshot", "structure"]) && has(&["matches", "match"]) => {
            ("a structure check needs its ARIA snapshot in a code block under the step", SEE)
        }
        _ if has(&["logged", "signed"]) => {
            ("being logged in or out cannot be seen; write `Log in` to do it, or name what the page shows", SEE)
        }
        [.., verb, name]
            if is_form(verb, &["press", "hit"]) && key::also_a_label(&name.text.to_lowercase()).is_some() =>
        {
            ("the name could be that of a key or of a button; add `key`, or write `Click`", "Press the Delete key")
        }
        [first, ..] if first.is("given") && has(&["exists", "exist", "there", "has", "have"]) => (
            "the step describes test data; create it with steps on the page, or call a module that does",
            "Call data.seed",
        ),
        _ => return None,
    })
}

fn written<'s>(source: &'s str, tokens: &[Token]) -> &'s str {
    tokens.first().zip(tokens.last()).and_then(|(first, last)| source.get(first.offset..last.end)).unwrap_or(source)
}

/// What is left after the longest start of the clause that can be read.
fn unread_end<'s>(source: &'s str, clause: &[Token]) -> Option<&'s str> {
    const MOST_TRIED: usize = 24;
    let reads = |end: &usize| sentence::read(written(source, &clause[..*end]), &Context::default()).is_ok();
    let end = (2..clause.len().min(MOST_TRIED)).rev().find(reads)?;
    Some(written(source, &clause[end..]))
}

fn is_sleep(clause: &[Token]) -> bool {
    const TIME: [&str; 14] = [
        "ms",
        "milliseconds",
        "s",
        "sec",
        "secs",
        "second",
        "seconds",
        "min",
        "minute",
        "minutes",
        "moment",
        "while",
        "bit",
        "time",
    ];
    let is_time = |token: &Token| {
        token.is_word() && TIME.contains(&token.text.trim_start_matches(|c: char| c.is_ascii_digit() || c == '.'))
    };
    clause.iter().any(|token| is_form(token, &["sleep", "pause"]) && !token.capital)
        || clause.iter().any(|token| is_form(token, &["wait"])) && clause.iter().any(is_time)
}

fn is_form(token: &Token, verbs: &[&str]) -> bool {
    verbs.iter().any(|verb| token.is(verb) || token.is(&lexicon::with_s(verb)))
}

/// The sentence that is nearest to what the first verb asks for.
fn template(clause: &[Token]) -> &'static str {
    let check = if clause.iter().any(|token| token.has(NEGATION)) { NOT_SEE } else { SEE };
    let by_verb = |token: &Token| {
        let verbs: [(&[&str], _); 11] = [
            (&["click", "press", "tap", "hit"], CLICK),
            (&["type", "enter", "input", "write", "provide"], FILL),
            (&["fill", "set", "change"], FILL_WITH),
            (&["select", "choose", "pick"], SELECT),
            (&["tick", "untick", "uncheck", "toggle"], TICK),
            (&["upload", "attach"], UPLOAD),
            (&["go", "navigate", "visit"], GO),
            (&["wait"], WAIT),
            (&["log", "login", "sign"], "Log in"),
            (&["search"], r#"Type "{0:some text}" in the search box and press Enter"#),
            (&["see", "verify", "check", "expect", "assert", "observe", "ensure"], check),
        ];
        let found = verbs.iter().find(|(verbs, _)| is_form(token, verbs)).map(|found| found.1);
        found.or_else(|| token.has(AUXILIARY | PREDICATE).then_some(check))
    };
    clause.iter().filter(|token| !token.capital).find_map(by_verb).unwrap_or(CLICK)
}

/// Replaces each `{n:example}` by the nth text, or by its example.
fn fill_in(template: &str, texts: &[&str]) -> String {
    let piece = |piece: &str| match piece
        .split_once(':')
        .and_then(|(at, example)| Some((at.parse::<usize>().ok()?, example)))
    {
        Some((at, example)) => texts.get(at).copied().unwrap_or(example).to_owned(),
        None => piece.to_owned(),
    };
    template.split(['{', '}']).map(piece).collect()
}
