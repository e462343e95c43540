//! A clause that logs in, however it words the address and the credentials.

use std::ops::Range;

use super::asides::joint_length;
use super::tag::{is_open, is_verb, plain_form};
use crate::grammar::slots::is_url;
use crate::grammar::token::{self, Token};
use crate::words::in_quotes;
use crate::words::lexicon::{CONDITION, DETERMINER, GESTURE, NEGATION, PREDICATE, PREPOSITION, Sort, sort_of, terms};

const PASSWORD: &str = "{{actor.password}}";
const LONGEST_SUBJECT: usize = 8;

#[derive(Debug, PartialEq, Eq)]
pub struct LogIn {
    /// The author's words around the clause.
    pub before: String,
    pub after: String,
    pub sentences: Vec<String>,
}

/// `None` unless the clause gives an address or a password; the table reads the others.
pub fn log_in(words: &str) -> Option<LogIn> {
    let tokens = token::split_with_remarks(words).ok().filter(|sentence| sentence.hints.is_empty())?.tokens;
    let (start, verb) = (0..tokens.len()).find_map(|at| {
        // A state that is given beforehand is to be brought about.
        let is_given = tokens[0].is_any(&["precondition", "given"])
            && tokens[at].is_any(&["logged", "signed"])
            && tokens.get(at + 1)?.is("in");
        let verb = at..at + is_given.then_some(2).or_else(|| verb_length(&tokens[at..]))?;
        Some((clause_start(&tokens, at)?, verb))
    })?;
    let mut end = clause_end(&tokens, verb.end);
    let mut own = tokens[verb.end..end].to_vec();
    let mut further = Vec::new();
    if own.iter().any(|word| word.text == PASSWORD) {
        further = take_further_fields(&mut own);
        while let Some((field, length)) = own.iter().any(says_password).then(|| next_field(&tokens, end)).flatten() {
            further.push(field);
            end += length;
        }
    }
    let details = &own[..];
    let is_control = |word: &Token| matches!(sort_of(&word.text), Some(Sort::Control | Sort::Toggle));
    if details.iter().any(|word| word.has(CONDITION | NEGATION) || word.is_word() && is_control(word)) {
        return None;
    }
    let (addresses, values): (Vec<&Token>, Vec<&Token>) = values(details).partition(|value| is_url(&value.text));
    let is_retry = tokens[verb.start].text.to_lowercase().contains("tr");
    let is_own = |value: &&Token| value.text.starts_with("{{actor.") && value.text.ends_with("}}");
    let has_password = values.iter().any(|value| value.text == PASSWORD);
    let mut sentences = match addresses[..] {
        [] => Vec::new(),
        [address] => vec![format!("Go to {}", in_quotes(&address.text))],
        _ => return None,
    };
    match values[..] {
        [] if !sentences.is_empty() && !is_retry && !details.iter().any(|word| word.is("as")) => {
            sentences.push("Log in".into());
        }
        _ if has_password && values.iter().all(is_own) && !is_retry && further.is_empty() => {
            sentences.push("Log in".into());
        }
        [name, password] if password.text == PASSWORD || details.iter().any(says_password) => {
            sentences.push(format!("Enter {} in the username field", in_quotes(&name.text)));
            sentences.push(format!("Enter {} in the password field", in_quotes(&password.text)));
            sentences.append(&mut further);
            sentences.push("Press the Enter key in the password field".into());
        }
        _ => return None,
    }
    let ahead = (0..start).rev().take_while(|&at| joint_length(&tokens, at) > 0).last().unwrap_or(start);
    let written = |range: Range<usize>| match range.is_empty() {
        true => Some(""),
        false => words.get(tokens[range.start].offset..tokens[range.end - 1].end),
    };
    let joint = end..end + joint_length(&tokens, end);
    let next = tokens[joint.clone()].iter().position(|mark| mark.is(">")).map_or(joint.end, |arrow| end + arrow);
    // The next verb may share the subject.
    let lacks_subject = tokens.get(next).is_some_and(|word| word.text.ends_with('s') && !word.is("press"))
        && (is_verb(&tokens[next..]) || plain_form(&tokens[next]).is_some());
    let after = format!("{}{}", if lacks_subject { "She " } else { "" }, written(next..tokens.len())?);
    // The flow finds its own way from the app's first page.
    let is_way_in = |words: &str| sentences[0] == "Log in" && is_way_in(words);
    // "Edith, an editor, signs in", and "Step: Sign in".
    let is_deed = |at: usize| {
        tokens[at].is_quoted()
            || is_url(&tokens[at].text)
            || is_verb(&tokens[at..])
            || plain_form(&tokens[at]).is_some()
    };
    let is_subject = start == verb.start && tokens[verb.start].text.ends_with('s') && tokens[ahead].is(",");
    let is_label = ahead == 1 && tokens[0].is_any(&["step", "action", "precondition"]);
    let is_idle = is_label || is_subject && !(0..ahead).any(is_deed);
    let before = Some(written(0..ahead)?).filter(|words| !is_idle && !is_way_in(words)).unwrap_or_default();
    Some(LogIn { before: before.to_owned(), after, sentences })
}

/// Takes out what the form asks for besides the credentials, as in "to the tenant north-2", and gives its steps.
fn take_further_fields(details: &mut Vec<Token>) -> Vec<String> {
    let parts = |word: &Token| word.is_any(&[",", "and", "to", "with", "as", "using", "(", ")"]);
    let (mut kept, mut steps) = (Vec::new(), Vec::new());
    for part in details.split_inclusive(parts) {
        let length = part.len() - usize::from(part.last().is_some_and(parts));
        let step = field_step(&part[..length]);
        kept.extend_from_slice(&part[if step.is_some() { length } else { 0 }..]);
        steps.extend(step);
    }
    *details = kept;
    steps
}

/// The step for one more field after the credentials, and how many tokens it takes.
fn next_field(tokens: &[Token], at: usize) -> Option<(String, usize)> {
    let start = at + joint_length(tokens, at);
    let end = (start..tokens.len()).find(|&next| joint_length(tokens, next) > 0).unwrap_or(tokens.len());
    let is_listed = start > at && tokens[at..start].iter().all(|mark| mark.is_any(&[",", "and"]));
    let is_filler = |word: &Token| word.is_any(&["giving", "entering", "choosing", "using", "with", "as", "for"]);
    let words: Vec<Token> = tokens[start..end].iter().filter(|word| !is_filler(word)).cloned().collect();
    Some((field_step(&words).filter(|_| is_listed)?, end - at))
}

/// For a label of one or two words with a value that nothing else could be.
fn field_step(words: &[Token]) -> Option<String> {
    let is_value = |word: &&Token| {
        (word.is_quoted() || word.is_variable() || word.has_digit() || word.is_word() && word.text.contains(['.', '_']))
            && !is_url(&word.text)
    };
    let (values, label): (Vec<&Token>, Vec<&Token>) =
        words.iter().filter(|word| !word.has(DETERMINER)).partition(is_value);
    let is_label = |word: &&Token| {
        let is_lexical = terms(std::slice::from_ref(*word)).next().is_some() || sort_of(&word.text).is_some();
        is_open(word)
            && !is_lexical
            && !says_password(word)
            && !word.is_any(&["username", "name", "login", "email", "e-mail"])
    };
    let [value] = values[..] else { return None };
    let is_field = (1..=2).contains(&label.len()) && label.iter().all(is_label) && !value.text.starts_with("{{actor.");
    let label: Vec<&str> = label.iter().map(|word| &*word.text).collect();
    is_field.then(|| format!("Enter {} in the {} field", in_quotes(&value.text), in_quotes(&label.join(" "))))
}

/// "Opens the app", "goes to the login page".
fn is_way_in(words: &str) -> bool {
    let tokens = token::split(words).map(|sentence| sentence.tokens).unwrap_or_default();
    let is_one_clause = (1..tokens.len()).all(|at| joint_length(&tokens, at) == 0);
    let is_first_page =
        tokens.iter().any(|word| word.is_any(&["home", "homepage", "front", "start", "login", "sign-in"]));
    let is_app = matches!(&tokens[..], [.., the, app] if the.is("the") && !app.capital && sort_of(&app.text).is_none());
    let is_mere = !tokens.iter().any(|word| word.is_quoted() || is_url(&word.text));
    super::opens_page(words) && is_one_clause && is_mere && (is_first_page || is_app)
}

fn verb_length(words: &[Token]) -> Option<usize> {
    let is = |at: usize, any: &[&str]| words.get(at).is_some_and(|word| word.is_any(any));
    let back = usize::from(is(1, &["back"]));
    match () {
        () if is(0, &["log", "logs", "sign", "signs"]) && is(1 + back, &["in", "on", "into"]) => Some(2 + back),
        () if is(0, &["login", "authenticate", "authenticates", "retry", "retries"]) => Some(1),
        () => (is(0, &["try", "tries"]) && is(1, &["again"])).then_some(2),
    }
}

/// Where the clause of this verb starts, if only whoever acts stands before it.
fn clause_start(tokens: &[Token], verb: usize) -> Option<usize> {
    let start = (0..verb).rfind(|&at| joint_length(tokens, at) > 0).map_or(0, |joint| joint + 1);
    let subject = &tokens[start..verb];
    let is_other = |at: usize| {
        let word = &subject[at];
        word.is_quoted() || word.has(CONDITION | NEGATION | PREDICATE) && !word.is("when") || is_verb(&subject[at..])
    };
    let is_tried =
        matches!(subject, [.., tries, to] if to.is("to") && tries.is_any(&["try", "tries", "attempt", "attempts"]));
    let is_noun = !is_tried && subject.last().is_some_and(|last| last.has(DETERMINER | PREPOSITION));
    // `Login: "ann"` is a field.
    let is_label = tokens[verb].is("login")
        && tokens.get(verb + 1).is_some_and(|next| !next.has(PREPOSITION))
        && !tokens.iter().skip(verb + 2).take(2).any(|slash| slash.is("/"));
    (subject.len() <= LONGEST_SUBJECT
        && !is_noun
        && !is_label
        && !(0..subject.len() - 2 * usize::from(is_tried)).any(is_other))
    .then_some(start)
}

/// Joints stand between the credentials too, so only one after the second ends it, or one before another step.
fn clause_end(tokens: &[Token], from: usize) -> usize {
    let ends = |&at: &usize| {
        let next = at + joint_length(tokens, at);
        let is_complete = values(&tokens[from..at]).filter(|value| !is_url(&value.text)).count() >= 2;
        let goes_on = values(&tokens[next..]).any(|value| value.text == PASSWORD)
            || tokens[next..].iter().take(3).any(says_password);
        let is_step = tokens[next..].iter().take(2).any(|word| word.has(GESTURE))
            || tokens[at..next].iter().any(|mark| mark.is_any(&[".", ">", "then"]));
        next > at && (is_complete || is_step || !goes_on)
    };
    (from..tokens.len()).find(ends).unwrap_or(tokens.len())
}

fn values<'t, 'a>(words: &'t [Token<'a>]) -> impl Iterator<Item = &'t Token<'a>> {
    let is_value = |&(at, word): &(usize, &Token)| {
        let is_labelled = words[..at].iter().rev().find(|before| !before.is(":")).is_some_and(says_password)
            && word.is_word()
            && (word.has_digit() || word.text.contains('-'));
        let is_name = at > 0 && words[at - 1].is("as") && word.is_word() && !word.has(DETERMINER);
        let is_address = word.text != "/" && is_url(&word.text);
        word.is_quoted() || word.is_variable() || is_address || is_labelled || is_name
    };
    words.iter().enumerate().filter(is_value).map(|(_, word)| word)
}

fn says_password(word: &Token) -> bool {
    word.is_any(&["password", "pw", "pwd", "pass"])
}
