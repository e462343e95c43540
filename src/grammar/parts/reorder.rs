//! A sentence with its marks spaced and its parts in the order in which they are read.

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
    let rewordings = [with_remark_first, with_only_first, with_only_last, without_haste, unconditional];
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
