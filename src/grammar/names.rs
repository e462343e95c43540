//! Names without quotes: where one starts and ends, and which words it may hold.

use super::token::Token;
use crate::words::lexicon::{
    self, AUXILIARY, CONDITION, CONJUNCTION, CONTENT, DETERMINER, EARLIER, FUNCTION, GESTURE, KnownNoun, LOOK,
    NEGATION, OFF_PAGE, POSITION, PREDICATE, PREPOSITION, STATE, Sort, VAGUE, VERB,
};

/// Words between a noun and its name.
const NAMING: &str = "\
    named,called,labelled,labeled,titled,entitled,captioned,marked,headed,saying,reading,stating,asking,displaying,\
    containing,showing,having text,having the text,having label,having name,:,that says,which says,\
    that reads,that contains,which contains,that shows,that includes,including,beginning,beginning with,\
    starting,starting with,ending with,ending in,mentioning,with,with the,with a,with an,with text,\
    with the text,with label,with the label,with name,with the name,with title,with the title,with message,\
    with the message,with the caption,with the heading,with the subject,with subject,with the words,\
    containing text,containing the text,with text :,saying :,with the text :,with the message :,\
    with placeholder,with the placeholder,with placeholder text,with test id,with testid,with the test id,\
    with data-testid,with id,with the id,having id,with xpath,having xpath,with selector,with css,\
    having css,with the selector,identified by";

/// A name, which may be empty, and the noun beside it.
type Named<'t, 'a> = (&'t [Token<'a>], Option<KnownNoun>);

/// Parts unquoted words into name and noun. They are `determined` if an article came before them.
pub fn split<'t, 'a>(tokens: &'t [Token<'a>], determined: bool) -> Named<'t, 'a> {
    name_after_noun(tokens, determined).or_else(|| name_before_noun(tokens, determined)).unwrap_or((tokens, None))
}

/// `button Save`, and `the row for alice`.
fn name_after_noun<'t, 'a>(tokens: &'t [Token<'a>], determined: bool) -> Option<Named<'t, 'a>> {
    let (noun, at) = (1..tokens.len().min(3)).rev().find_map(|at| Some((lexicon::noun(&tokens[..at])?, at)))?;
    let naming = naming_suffix(&tokens[..=at]);
    let name = &tokens[at + naming..];
    let first = name.first().filter(|_| !tokens[0].capital)?;
    let is_label = first.capital || first.is_variable() || first.text.contains('@');
    let fits = if naming > 0 {
        is_label || name.len() == 1 && !tokens[at].is("with")
    } else {
        let has_second_noun = lexicon::final_noun(name).is_some() && !name[name.len() - 1].capital;
        is_label && !has_second_noun && (noun.sort != Sort::Page || determined)
    };
    fits.then_some((name, Some(noun)))
}

/// `the Save button`.
fn name_before_noun<'t, 'a>(tokens: &'t [Token<'a>], determined: bool) -> Option<Named<'t, 'a>> {
    let (last, others) = tokens.split_last()?;
    let (name, noun) = match (lexicon::final_noun(tokens)?, lexicon::noun(std::slice::from_ref(last))) {
        // In `the Menu link`, the capital shows where the name is.
        (([], _), Some(noun)) if noun.sort == Sort::Control && tokens[0].capital && !last.capital => (others, noun),
        (longest, _) => longest,
    };
    (!ends_label(name, noun, last.capital, determined)).then_some((name, Some(noun)))
}

/// Whether a noun is only the last word of a label, as in `Copy Link`, `Add item` and `Password confirmation`.
fn ends_label(name: &[Token], noun: KnownNoun, has_capital: bool, determined: bool) -> bool {
    const COMMON: [&str; 7] = ["confirmation", "note", "word", "phrase", "string", "line", "record"];
    let Some(first) = name.first() else { return has_capital && !(determined && noun.role.is_some()) };
    let is_command = !determined && first.capital && (first.has(VERB) || first.is("back"));
    if COMMON.contains(&noun.singular) || noun.plural && noun.singular == "option" {
        return true;
    }
    match noun.sort {
        Sort::Page => is_command,
        Sort::Toggle | Sort::Choice => false,
        _ if matches!(noun.role, Some("button" | "textbox" | "dialog")) => false,
        Sort::Control if has_capital => !determined || noun.role.is_none(),
        _ if has_capital => true,
        Sort::Control | Sort::Field | Sort::Menu => is_command && noun.plural,
        _ => is_command,
    }
}

/// How many of the last tokens lead from a noun to its name.
pub fn naming_suffix(tokens: &[Token]) -> usize {
    let Some((last, before)) = tokens.split_last().filter(|(_, before)| !before.is_empty()) else { return 0 };
    if last.is_any(&["for", "to", "of"]) {
        return usize::from(
            lexicon::final_noun(before).is_some_and(|(qualifiers, noun)| names(noun, qualifiers, last)),
        );
    }
    let may_link = |word: &Token| {
        word.has(PREDICATE | PREPOSITION) || word.is(":") || word.text.ends_with("ing") || word.text.ends_with("ed")
    };
    if !tokens.iter().any(may_link) {
        return 0;
    }
    let ends_with = |words: &&str| {
        let mut backwards = tokens.iter().rev();
        words.rsplit(' ').all(|word| backwards.next().is_some_and(|token| token.is(word)))
    };
    NAMING.split(',').filter(ends_with).map(|words| words.split(' ').count()).max().unwrap_or(0)
}

/// The row for X is named X, and so is the link to X; but the checkbox for X is beside X.
fn names(noun: KnownNoun, qualifiers: &[Token], link: &Token) -> bool {
    if link.is("to") {
        return matches!(noun.role, Some("link" | "button" | "option"));
    }
    if noun.sort == Sort::Item {
        return qualifiers.len() <= 1 && (link.is("for") || noun.singular != "cell");
    }
    let shows_name = matches!(noun.role, Some("link" | "menuitem" | "tab" | "option" | "heading" | "radio"));
    link.is("for") && qualifiers.is_empty() && (shows_name || noun.sort == Sort::Field)
}

/// A word with no part to play in the sentence's structure.
pub fn is_plain(word: &Token) -> bool {
    let structural = AUXILIARY | CONDITION | CONJUNCTION | DETERMINER | FUNCTION | GESTURE | NEGATION;
    word.is_word() && !word.has(structural | PREDICATE | PREPOSITION | VAGUE)
}

/// Whether unquoted words can be one name. A label, known by its capital or its noun, may hold small words.
pub fn is_name(words: &[Token], has_noun: bool) -> bool {
    let Some(first) = words.first() else { return false };
    if has_noun && words.len() == 1 && first.is_any(&["to", "from", "all", "verify", "tick"]) {
        return true;
    }
    let is_label = first.capital || has_noun && first.has(VERB);
    let fits = |(at, word): (usize, &Token)| {
        let is_capitalised = word.capital && !word.has(AUXILIARY | CONJUNCTION | CONDITION) && !word.is("not");
        let is_state = word.has(STATE) && !(at > 0 && is_label && has_noun);
        is_capitalised
            || is_plain(word) && !is_state
            || has_noun && at == 0 && word.is("matching")
            || at == 1 && word.is("of") && first.is("number") && words.len() == 3
            || at > 0 && (joins_any_name(words, at) || is_label && joins_label(words, at))
    };
    words.len() <= if is_label { 6 } else { 4 } && words.iter().enumerate().all(fits)
}

/// The small word of "log in", "try again", "add to cart" and "date of birth".
fn joins_any_name(words: &[Token], at: usize) -> bool {
    const LEADS: &[&str] = &["add", "back", "go", "proceed", "continue", "return", "move", "switch", "reply", "skip"];
    let (before, word, after) = (&words[..at], &words[at], &words[at + 1..]);
    if word.is("of") {
        let previous = &before[at - 1];
        let is_part =
            previous.has(POSITION) || previous.is_any(&["number", "count", "contents", "content", "value", "rest"]);
        let has_noun = lexicon::final_noun(before).or(lexicon::final_noun(after)).is_some();
        return after.first().is_some_and(is_plain) && !is_part && !has_noun;
    }
    is_particle(words, at)
        || word.is("and") && before[at - 1].is("terms") && after.first().is_some_and(|next| next.text == "conditions")
        || word.is("again") && at == 1 && words[0].is_any(&["try", "play", "buy", "order"])
        || word.is("to") && !after.is_empty() && words[0].is_any(LEADS)
}

/// The small word of "Select all", "Mark as read" and "Sign in with Google".
fn joins_label(words: &[Token], at: usize) -> bool {
    let word = &words[at];
    let Some(next) = words.get(at + 1) else {
        return word.is("now") || at == 1 && word.is_any(&["all", "another", "as", "by", "it"]);
    };
    word.is_any(&["&", "a", "an", "all", "another", "as", "by", "my", "now", "per", "without", "your"])
        || word.is("to") && !next.has(VERB | GESTURE | DETERMINER)
        || word.is("with") && (is_particle(words, at - 1) || words[0].is_any(&["continue", "pay"]))
}

/// Between "the" and the noun of a control, a capital starts a label that may hold nearly any word:
/// `the Save and close button`, `the Username or email field`.
pub fn is_framed(name: &[Token], noun: Option<KnownNoun>) -> bool {
    let is_control = |noun: &KnownNoun| matches!(noun.sort, Sort::Control | Sort::Toggle | Sort::Field | Sort::Choice);
    let Some(noun) = noun.filter(|noun| is_control(noun) && !noun.plural) else { return false };
    let is_field = noun.sort == Sort::Field;
    let fits = |(at, word): (usize, &Token)| {
        let is_place = word.is_any(&[
            "in", "on", "at", "of", "for", "from", "under", "below", "above", "beside", "next", "within", "inside",
            "near",
        ]) && !(word.is("for") && name.get(at + 1).is_some_and(|next| is_plain(next) && !next.capital));
        let is_clause = word.has(GESTURE | AUXILIARY) || word.is_any(&["the", "then", "if", "unless", "when", "but"]);
        let is_second_thing = word.is("and")
            && (is_field
                || name
                    .get(at + 1)
                    .is_some_and(|next| next.is_any(&["check", "select", "open", "see", "type", "enter"])));
        let is_noun = at > 0 && !word.capital && lexicon::noun(&name[at..=at]).is_some_and(|noun| is_control(&noun));
        word.is_word()
            && (at == 0 || !(is_place || is_clause || is_second_thing || is_noun || word.is("or") && !is_field))
    };
    // Without the capital, the words must not be able to describe or to doubt.
    let is_sober = |word: &Token| {
        !word.has(VAGUE | STATE | PREDICATE | FUNCTION | NEGATION | CONDITION | CONJUNCTION) && !word.is("with")
            || word.is("all")
    };
    name.first().is_some_and(|first| first.capital || (is_plain(first) || first.is("all")) && name.iter().all(is_sober))
        && name.len() <= 7
        && name.iter().enumerate().all(fits)
}

/// The "in" of "Log in".
pub fn is_particle(tokens: &[Token], at: usize) -> bool {
    at > 0
        && tokens[at].is_any(&["in", "on"])
        && tokens[at - 1].is_any(&["log", "sign", "check", "opt", "zoom", "clock", "turn"])
}

/// Whether unquoted words stand for something that no element answers to, though they could be a name.
pub fn names_nothing(words: &[Token], noun: Option<KnownNoun>, determined: bool) -> bool {
    let (Some(first), Some(last)) = (words.first(), words.last()) else { return false };
    let is_earlier = determined && first.has(EARLIER) && !first.capital;
    match noun {
        None => {
            is_off_page(words)
                || is_measure(words)
                || runs_past_noun(words)
                || is_earlier && !lexicon::is_field_name(&last.text)
        }
        Some(noun) if noun.plural => words.len() == 1 && first.is("all"),
        Some(noun) if noun.sort == Sort::Toast => last.is_any(&["desktop", "push", "email", "sms", "browser"]),
        Some(noun) if matches!(noun.singular, "tab" | "window") => {
            words.len() == 1 && ["new", "browser"].contains(&&*first.text)
        }
        Some(noun) => is_earlier && (noun.sort == Sort::Item || noun.role == Some("img")),
    }
}

/// A colour, or what the page does not show: "the response body", "the status code".
fn is_off_page(words: &[Token]) -> bool {
    const PAIRS: [[&str; 2]; 7] = [
        ["status", "code"],
        ["exit", "code"],
        ["response", "body"],
        ["response", "status"],
        ["window", "size"],
        ["screen", "size"],
        ["page", "source"],
    ];
    match words {
        [only] if only.has(LOOK) => !only.capital,
        [only] if only.is("json") => true,
        [.., one, other] if PAIRS.iter().any(|pair| one.is(pair[0]) && other.is(pair[1])) => !other.capital,
        [.., last] => last.has(OFF_PAGE) && !last.capital && !words[0].capital,
        [] => false,
    }
}

/// Whether the words are about a part of a response, a mail or stored data: `the response's "state"`.
pub fn speaks_of_data(words: &[Token]) -> bool {
    const SOURCES: &[&str] = &["response", "api", "json", "payload", "database", "db", "cookie"];
    let is_source = |word: &str| SOURCES.iter().any(|source| source.eq_ignore_ascii_case(word));
    let gives_value = words.iter().filter(|word| word.is_quoted()).count() > 1;
    let owns = |word: &Token| {
        word.owner()
            .is_some_and(|owner| !word.capital && (is_source(owner) || ["request", "email", "mail"].contains(&owner)))
    };
    let names_part = |(at, pair): (usize, &[Token])| {
        let is_part = pair[1].is_any(&["field", "header", "property", "key", "value", "record", "row", "column"])
            && words.get(at + 2).is_some_and(Token::is_quoted);
        pair[0].is_any(&["api", "json", "http", "server"]) && pair[1].text == "response"
            || pair[0].is("api") && pair[1].has(PREDICATE | AUXILIARY) && at > 0 && words[at - 1].is("the")
            || pair[0].is_any(SOURCES) && !pair[0].capital && is_part && gives_value
            || pair[0].is_any(&["response", "json", "payload"])
                && !pair[0].capital
                && pair[1].is_quoted()
                && gives_value
    };
    words.iter().any(owns) || words.windows(2).enumerate().any(names_part)
}

/// Whether "no" may start a text that the page shows, as in `see no records found` and `see No Results`.
pub fn may_be_message(words: &[Token]) -> bool {
    let Some(at) = words.iter().position(|word| word.is("no")) else { return false };
    let rest = &words[at + 1..];
    let is_wording = |word: &Token| word.is_any(&["found", "available", "selected", "added", "yet"]);
    let is_statement = words[..at].iter().any(|word| word.is("there"))
        || rest.iter().any(|word| word.has(AUXILIARY | PREDICATE) || word.is_quoted());
    !is_statement && (words[at].capital && words[at].text == "No" || rest.iter().any(is_wording))
}

/// "500ms", "2 seconds" and "position 3".
fn is_measure(words: &[Token]) -> bool {
    let is_time = |unit: &str| ["ms", "s", "second", "seconds"].contains(&unit);
    match words {
        [only] => only.has_digit() && is_time(only.text.trim_start_matches(|c: char| c.is_ascii_digit())),
        [amount, unit] if amount.has_digit() => is_time(&unit.text),
        [what, place] => place.has_digit() && !what.capital && what.is_any(&["position", "index", "step"]),
        _ => false,
    }
}

/// In "the search box placeholder" and "the Save button pressed", the name ended at the noun.
fn runs_past_noun(words: &[Token]) -> bool {
    const NOUNS: &[&str] = &["button", "checkbox", "dropdown", "field", "icon", "link", "tab", "box", "input"];
    words.windows(3).any(|run| run[1].is_any(NOUNS) && !run[1].capital && !run[2].capital)
}

/// Whether the words leave open which one is meant: "the post", "the VM", "the required fields".
pub fn is_generic(words: &[Token]) -> bool {
    let name = if words.len() > 1 && words[0].has(DETERMINER) { &words[1..] } else { words };
    match name {
        [only] if words.len() == 2 && only.has(CONTENT) => !only.capital,
        [only] if words.len() == 2 && is_acronym(only) => !only.is("ok"),
        _ => {
            name.iter().all(|word| is_plain(word) && !word.capital && !word.has(VERB))
                && lexicon::final_noun(name).is_some_and(|(_, noun)| noun.plural)
        }
    }
}

fn is_acronym(word: &Token) -> bool {
    word.is_word() && word.text.len() > 1 && word.text.bytes().all(|c| c.is_ascii_uppercase())
}
