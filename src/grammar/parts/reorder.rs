//! A sentence with its marks spaced and its parts in the order in which they are read.

use super::asides::is_pronoun;
use super::tag::is_open;
use crate::grammar::token;
use crate::words::lexicon::{self, Gesture, NEGATION, State, Term};

/// Notes leave out the spaces of `Title="x"` and `Save-->"Saved"`.
pub fn spaced(words: &str) -> String {
    let result = ["(expected", "(Expected", "(expect "]
        .iter()
        .find_map(|mark| words.trim_end_matches('.').strip_suffix(')')?.split_once(mark));
    let words = &result
        .map_or(words.to_owned(), |(step, result)| format!("{step}-> {}", result.trim_start_matches([':', ' '])));
    let rewordings = [
        with_remark_first,
        with_only_first,
        with_only_last,
        without_haste,
        unconditional,
        with_reload_first,
        as_denial,
        as_outcome,
        as_plain_claim,
    ];
    let words = &rewordings.iter().fold(words.clone(), |words, reword| reword(&words).unwrap_or(words));
    let parts = crate::words::cut_at_quotes(words).into_iter();
    let spaced = |part: &str| {
        part.strip_suffix('=')
            .map_or(part.to_owned(), |label| format!("{label} = "))
            .replace("-->", "->")
            .replace(" Expected:", " . Expected:")
            .replace(" Expected result:", " . Expected result:")
            .replace(" Result:", " . Result:")
            .replace('⏎', ", press Enter")
    };
    parts.map(|(part, is_quoted)| if is_quoted { part.to_owned() } else { spaced(part) }).collect()
}

/// "In the Owner list, which shows Nobody, she …" makes a claim before it asks for anything.
fn with_remark_first(words: &str) -> Option<String> {
    let tokens = token::split_with_remarks(words).ok()?.tokens;
    let mut commas = (0..tokens.len().saturating_sub(1)).filter(|&at| tokens[at].is(","));
    let (start, end) = (commas.next()?, commas.next()?);
    let is_claim =
        tokens[start + 1].is("which") && tokens[start..end].iter().any(|word| word.is_quoted() || word.capital);
    let is_place = tokens[0].is_any(&["in", "on", "from", "under"]) && is_claim;
    let part = |from: usize, to: usize| words.get(tokens[from].offset..tokens[to].offset).filter(|_| is_place);
    let (place, claim) = (part(1, start)?, part(start + 2, end)?);
    Some(format!("{place} {claim} . {}{}", part(0, start)?, words.get(tokens[end].offset..)?))
}

/// "The only order listed is A" says that only A is listed.
fn with_only_first(words: &str) -> Option<String> {
    let tokens = token::split_with_remarks(words).ok()?.tokens;
    let verb = tokens.iter().take(6).position(|word| word.is_any(&["is", "are"]))?;
    let [the, only, kind @ ..] = &tokens[..verb] else { return None };
    let is_mere =
        |word: &token::Token| is_open(word) && !word.capital || word.is_any(&["listed", "shown", "one", "ones"]);
    let names = &tokens[verb + 1..];
    let first = names.iter().find(|word| !word.is("the"))?;
    let is_meant = the.is("the") && only.is("only") && !kind.is_empty() && kind.iter().all(is_mere);
    let said =
        words.get(first.offset..names.last()?.end).filter(|_| is_meant && !names.iter().any(|word| word.is(",")))?;
    Some(format!("Only {said} {} listed", tokens[verb].text))
}

/// So does "A is the only one left".
fn with_only_last(words: &str) -> Option<String> {
    let tokens = token::split_with_remarks(words).ok()?.tokens;
    let at =
        tokens.windows(3).position(|run| run[0].is_any(&["is", "are"]) && run[1].is("the") && run[2].is("only"))?;
    let is_mere = |word: &token::Token| {
        word.is_any(&["one", "ones", "that", "remains", "remain", "left", "listed", "shown"])
            || is_open(word) && !word.capital
    };
    let is_meant = at > 0 && tokens[at + 3..].iter().all(is_mere) && !tokens[..at].iter().any(|word| word.is(","));
    let start = tokens[..at].iter().find(|word| word.is_quoted()).unwrap_or(&tokens[0]);
    let kind = tokens.iter().take_while(|word| word.offset < start.offset);
    let said = words.get(start.offset..tokens[at].end).filter(|_| is_meant && kind.count() <= 2)?;
    Some(format!("Only {said} listed"))
}

/// "Is taken straight to" is "is taken to".
fn without_haste(words: &str) -> Option<String> {
    let tokens = token::split_with_remarks(words).ok()?.tokens;
    let is_hasty = |run: &&[token::Token]| {
        run[0].is_any(&["taken", "redirected", "brought", "sent", "returned", "me", "her", "him"])
            && run[1].is_any(&["straight", "directly", "automatically", "immediately", "right"])
            && run[2].is_any(&["to", "back"])
    };
    let run = tokens.windows(3).find(is_hasty)?;
    Some(format!("{}{}", words.get(..run[1].offset)?, words.get(run[2].offset..)?))
}

/// To tick a box "if it is not ticked yet" is all that ticking does.
fn unconditional(words: &str) -> Option<String> {
    let tokens = token::split_with_remarks(words).ok()?.tokens;
    let at = tokens.iter().rposition(|word| word.is_any(&["if", "unless"]))?;
    let terms =
        |range: std::ops::Range<usize>| range.flat_map(|from| lexicon::terms(&tokens[from..]).map(|(_, term)| term));
    let ticks = terms(0..at).find_map(|term| match term {
        Term::Use(Gesture::Tick) => Some(true),
        Term::Use(Gesture::Untick) => Some(false),
        _ => None,
    })?;
    let condition = &tokens[at + 1..];
    let is_state = |word: &token::Token, state| {
        lexicon::terms(std::slice::from_ref(word)).any(|(_, term)| term == Term::State(state))
    };
    let is_plain = |word: &token::Token| {
        word.is_any(&["it", "is", "'s", "not", "already", "yet", "still", "needed", "necessary", ")"])
            || is_state(word, State::Checked)
            || is_state(word, State::Unchecked)
    };
    let is_turned = condition.iter().any(|word| word.has(NEGATION)) != tokens[at].is("unless");
    let stated = [(State::Checked, true), (State::Unchecked, false)]
        .into_iter()
        .find(|(state, _)| condition.iter().any(|word| is_state(word, *state)));
    let is_idle = match stated {
        Some((_, is_on)) => (is_on != is_turned) != ticks,
        None => is_turned != condition.iter().any(|word| word.is_any(&["needed", "necessary"])),
    };
    let step = words.get(..tokens[at].offset).filter(|_| is_idle && condition.iter().all(is_plain))?;
    Some(step.trim_end_matches([' ', ',', '(']).to_owned())
}

/// Where a sentence says that it holds "after a refresh", the tokens that say so.
pub fn reload_in(tokens: &[token::Token]) -> Option<std::ops::Range<usize>> {
    let is_reload =
        |word: &token::Token| word.is_any(&["refresh", "reload", "refreshing", "reloading"]) && !word.capital;
    let at = tokens.iter().position(is_reload)?;
    let start = (0..at).rfind(|&before| !tokens[before].is_any(&["a", "the", "page", "browser"]))?;
    let object = tokens[at + 1..].iter().take_while(|word| word.is_any(&["the", "page", "browser"])).count();
    tokens[start].is_any(&["after", "on", "upon", "following", "survives", "survive"]).then_some(start..at + 1 + object)
}

fn with_reload_first(words: &str) -> Option<String> {
    let tokens = token::split_with_remarks(words).ok()?.tokens;
    let said = reload_in(&tokens)?;
    let is_one_clause = (1..said.start).all(|at| !tokens[at].is_any(&[",", "and", "then", ">", ";", "."]));
    let (before, after) = (words.get(..tokens[said.start].offset)?, words.get(tokens[said.end - 1].end..)?);
    let verb = if tokens[said.start].text.starts_with("surviv") { "is shown" } else { "" };
    is_one_clause.then(|| format!("Reload the page . {before}{verb}{}", after.trim_start_matches(',')))
}

/// `Shows "A" instead of "B"` denies the second. An action only passes it over.
fn as_denial(words: &str) -> Option<String> {
    let tokens = token::split_with_remarks(words).ok()?.tokens;
    let at = tokens
        .windows(2)
        .position(|pair| pair[0].is("instead") && pair[1].is("of") || pair[0].is("rather") && pair[1].is("than"))?;
    let is_claim = tokens[..at].iter().any(|word| word.has(lexicon::AUXILIARY | lexicon::PREDICATE));
    let (before, rest) = (words.get(..tokens[at].offset)?.trim_end_matches([' ', ',']), &tokens[at + 2..]);
    if !is_claim || matches!(rest, [count] if lexicon::number(count).is_some()) {
        let next =
            rest.iter().skip(1).find(|word| word.has(lexicon::PREPOSITION | lexicon::CONJUNCTION) || word.is(","));
        return Some(format!("{before} {}", next.map_or(Some(""), |next| words.get(next.offset..))?));
    }
    let is_link = |word: &&token::Token| word.is_any(&["in", "under", "on", "for"]);
    let link = tokens[..at].iter().rev().take(5).take_while(|word| !word.has(lexicon::PREDICATE)).find(is_link);
    let link = link
        .filter(|_| !rest.iter().take(1).any(|word| is_link(&word)))
        .map_or(String::new(), |link| format!(" {}", link.text));
    Some(format!("{before} but not{link}{}", words.get(tokens[at + 1].end..)?))
}

/// What "changes from A to B" is B by now, and what "has moved from A to B" is in B and not in A.
fn as_outcome(words: &str) -> Option<String> {
    const CHANGING: &str =
        "changes changed drops dropped goes rises increases increased decreases decreased switches updates";
    let tokens = token::split_with_remarks(words).ok()?.tokens;
    let from = tokens.iter().position(|word| word.is("from")).filter(|&from| from > 1)?;
    let to = (from + 2..tokens.len().checked_sub(1)?).find(|&at| tokens[at].is("to"))?;
    let verb = &tokens[from - 1];
    let start = from - 1 - usize::from(tokens[from - 2].has(lexicon::AUXILIARY));
    let is_deed = tokens[..start].last().is_none_or(|subject| is_pronoun(subject) || subject.is("user"));
    let (subject, old, new) = (
        words.get(..tokens[start].offset)?,
        words.get(tokens[from + 1].offset..tokens[to].offset)?,
        words.get(tokens[to + 1].offset..tokens.last()?.end)?,
    );
    let is_last = !tokens[to..].iter().any(|word| word.is_any(&[",", "and", ";", "."]));
    match () {
        () if is_deed => None,
        () if verb.is_any(&["moves", "moved"]) => {
            is_last.then(|| format!("{subject}is in {new} but no longer in {old}"))
        }
        () => lexicon::is_among(&verb.text, CHANGING).then(|| format!("{subject}is now {new}")),
    }
}

/// "Is in disabled state" is "is disabled", and `is shown, without "A"` denies A.
fn as_plain_claim(words: &str) -> Option<String> {
    let tokens = token::split_with_remarks(words).ok()?.tokens;
    let with = |range: std::ops::Range<usize>, said: &str| {
        Some(format!("{}{said}{}", words.get(..tokens[range.start].offset)?, words.get(tokens[range.end - 1].end..)?))
    };
    (0..tokens.len()).find_map(|at| match &tokens[at..] {
        [link, state, noun, ..] if link.is("in") && state.has(lexicon::STATE) && noun.is("state") => {
            with(at..at + 3, &state.text)
        }
        [has, left, ..] if has.is_any(&["has", "have"]) && left.is("left") => with(at..at + 2, "is no longer in"),
        [taken, off, ..] if taken.is("taken") && off.is("off") => with(at..at + 2, "no longer in"),
        [shown, comma, without, text]
            if shown.has(lexicon::PREDICATE) && comma.is(",") && without.is("without") && text.is_quoted() =>
        {
            with(at + 1..at + 4, &format!(" . {} is not shown", words.get(text.offset..text.end)?))
        }
        _ => None,
    })
}
