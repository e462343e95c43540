//! "That row", "the same section" and "it", as an earlier sentence named them.

use std::ops::Range;

use super::asides::is_pronoun;
use super::tag::{is_open, is_verb, plain_form};
use crate::grammar::token::{self, Token};
use crate::words::lexicon::{self, AUXILIARY, GESTURE, Gesture, PREDICATE, PREPOSITION, Sort, Term};

const POINTERS: &[&str] = &["this", "that", "same", "her", "his", "its", "it", "after", "on", "upon", "once", "having"];

/// The sentence with what it points back to spelt out, if it does. `earlier` runs from the nearest sentence backwards.
pub fn resolved<'e>(sentence: &str, earlier: impl Iterator<Item = &'e str>) -> Option<String> {
    let may_point = |(at, word): (usize, &str)| {
        let pointers = if at == 0 { POINTERS } else { &POINTERS[..7] };
        pointers.iter().any(|pointer| word.trim_end_matches(['.', ',']).eq_ignore_ascii_case(pointer))
    };
    (sentence.split(' ').enumerate().any(may_point)
        || ["he row ", "'s ", "’s ", " for ", " with "].iter().any(|mark| sentence.contains(mark)))
    .then_some(())?;
    let tokens = token::split_with_remarks(sentence).ok()?.tokens;
    let earlier: Vec<&str> = earlier.collect();
    let (range, said) = pointed_at(&tokens, &earlier)
        .or_else(|| likewise(&tokens, earlier.first()?))
        .or_else(|| its_value(&tokens, earlier.first()?))
        .or_else(|| it(&tokens, &earlier))
        .or_else(|| repeated(&tokens, earlier.first()?))?;
    let (start, end) = (tokens[range.start].offset, tokens[range.end - 1].end);
    Some(format!("{}{said}{}", sentence.get(..start)?, sentence.get(end..)?).trim_start().to_owned())
}

/// The tokens to replace, and the words for them.
type Spelt = (Range<usize>, String);

fn pointed_at(tokens: &[Token], earlier: &[&str]) -> Option<Spelt> {
    let points = |&at: &usize| {
        let (pointer, noun, next) = (&tokens[at], &tokens[at + 1], tokens.get(at + 2));
        let is_after = |class| at > 0 && tokens[at - 1].has(class);
        // In `Verify that row "A" is shown`, nothing is pointed at.
        let is_conjunction = pointer.is("that")
            && at > 0
            && (!is_after(PREPOSITION | GESTURE) || tokens[at - 1].is_any(&["verify", "assert", "ensure", "observe"]));
        let has_name = next.is_some_and(|next| next.is_quoted() || next.has_digit());
        let ends_phrase = next.is_none_or(|next| !is_open(next) || is_verb(&tokens[at + 2..]));
        let is_owned =
            pointer.is_any(&["her", "his", "its"]) && noun.is("row") && !tokens[..at].iter().any(Token::is_quoted);
        let is_shown = pointer.is_any(&["this", "that", "same"])
            && (is_one_of_several(noun) || is_record(noun) && ends_phrase && !is_after(PREDICATE));
        (is_owned || is_shown || is_the_row(tokens, at + 1))
            && !is_conjunction
            && !has_name
            && !is_sequence(tokens, at + 1)
    };
    let at = (0..tokens.len().saturating_sub(1)).find(points)?;
    let noun = &tokens[at + 1];
    let is_row = is_record(noun) || noun.is_any(&["row", "line", "entry", "item", "record"]);
    // An earlier clause of the same sentence is nearer than any sentence.
    let own = tokens[..at].iter().rfind(|word| word.is_quoted()).filter(|_| {
        is_row
            && tokens[..at]
                .iter()
                .any(|word| word.is_form_of("hover") || word.is_any(&["list", "table", "row", "listed"]))
    });
    let name = match own {
        Some(name) => crate::words::in_quotes(&name.text),
        None => earlier.iter().find_map(|before| name_of(noun, is_row, before))??.to_owned(),
    };
    let start = at - usize::from(at > 0 && tokens[at - 1].is("the"));
    // `Same row, …`
    let link = if start == 0 && tokens.get(at + 2).is_some_and(|mark| mark.is(",")) { "In " } else { "" };
    let place = if is_row { format!("the row for {name}") } else { format!("the {name} {}", noun.text) };
    Some((start..at + 2, format!("{link}{place}")))
}

/// `"A" and "B" in that order`, which is no purchase order.
fn is_sequence(tokens: &[Token], at: usize) -> bool {
    let lists = tokens.iter().filter(|word| word.is_quoted()).count() > 1
        || tokens.iter().any(|word| word.is_any(&["these", "following", "rows", ":"]));
    let is_after_in = tokens[..at].iter().rev().take(3).any(|word| word.is("in"));
    tokens[at].is_any(&["order", "sequence"]) && is_after_in && lists
}

/// "The row is still there"
fn is_the_row(tokens: &[Token], at: usize) -> bool {
    let is_subject = tokens.get(at + 1).is_some_and(|verb| {
        verb.has(AUXILIARY | PREDICATE) && !verb.text.ends_with("ing") && !verb.text.ends_with("ed")
    });
    at > 0
        && tokens[at - 1].is("the")
        && tokens[at].is("row")
        && is_subject
        && !tokens[..at].iter().any(|word| word.is("row"))
}

/// Of these a page has several. There is one dialog at a time.
fn is_one_of_several(word: &Token) -> bool {
    word.is_any(&[
        "section", "form", "panel", "table", "group", "card", "tile", "row", "line", "entry", "item", "record",
    ])
}

/// A noun of the app's business: "that bookmark".
fn is_record(word: &Token) -> bool {
    let is_lexical =
        lexicon::terms(std::slice::from_ref(word)).next().is_some() || lexicon::sort_of(&word.text).is_some();
    is_open(word)
        && !(is_lexical || word.capital || word.has_digit() || word.is_variable() || word.has(lexicon::DATUM))
        && !word.is_any(&["way", "point", "step", "case", "stage", "moment", "day", "week", "month", "year", "session"])
}

/// `None` if the sentence speaks of no such thing, or only points back too; the inner one if it gives it no name.
fn name_of<'s>(noun: &Token, is_row: bool, sentence: &'s str) -> Option<Option<&'s str>> {
    let tokens = token::split_with_remarks(sentence).ok()?.tokens;
    let written = |name: &Token| sentence.get(name.offset..name.end);
    let is_like = |word: &Token| word.is(&noun.text) || is_row && word.is_any(&["row", "line", "entry"]);
    let is_pointed_at = |at: usize| {
        is_the_row(&tokens, at)
            || at > 0 && tokens[at - 1].is_any(&POINTERS[..6]) && !tokens.get(at + 1).is_some_and(Token::is_quoted)
    };
    let Some(at) = tokens.iter().rposition(is_like).filter(|&at| !is_pointed_at(at)) else {
        // A row of fields is known by what was put in it.
        if noun.is("row") && tokens.iter().any(|word| word.is("column")) && is_verb(&tokens) {
            return Some(tokens.iter().find(|word| word.is_quoted()).and_then(written));
        }
        // What the Journey has made is known by the run's id at the end of its name.
        let is_made =
            |word: &&Token| word.is_quoted() && word.text.ends_with("{{runId}}") && !word.text.contains("://");
        return tokens.iter().find(is_made).filter(|_| is_row).map(written);
    };
    let is_linked = tokens
        .get(at + 1)
        .is_some_and(|link| link.is_any(&["for", "of", "with", "containing", "named", "titled", "called"]));
    let near = [at.checked_sub(1), Some(at + 1), is_linked.then_some(at + 2)];
    Some(near.into_iter().flatten().filter_map(|at| tokens.get(at)).find(|word| word.is_quoted()).and_then(written))
}

/// `Do the same for "B"`, after a sentence that quotes one text.
fn likewise(tokens: &[Token], before: &str) -> Option<Spelt> {
    let [lead @ .., link, name] = tokens else { return None };
    let is_again = |word: &Token| word.is_any(&["same", "likewise", "ditto"]) || word.is_form_of("repeat");
    let is_filler =
        |word: &Token| is_pronoun(word) || word.is_any(&["do", "does", "the", "this", "that", "then", "and", "step"]);
    let is_meant = link.is_any(&["for", "with"]) && name.is_quoted() && lead.iter().any(is_again);
    lead.iter().all(|word| is_again(word) || is_filler(word)).then_some(()).filter(|()| is_meant)?;
    let told = token::split_with_remarks(before).ok()?.tokens;
    let [old] = told.iter().filter(|word| word.is_quoted()).collect::<Vec<_>>()[..] else { return None };
    let new = crate::words::in_quotes(&name.text);
    Some((
        0..tokens.len(),
        format!("{}{new}{}", before.get(..old.offset)?, before.get(old.end..)?.trim_end_matches('.')),
    ))
}

/// "Replace its contents" and "Change it to", after a sentence about one field.
fn its_value(tokens: &[Token], before: &str) -> Option<Spelt> {
    let told = token::split_with_remarks(before).ok()?.tokens;
    let is_field = |word: &Token| matches!(lexicon::sort_of(&word.text), Some(Sort::Field | Sort::Choice));
    let mut fields = told.windows(2).filter(|pair| (pair[0].is_quoted() || pair[0].capital) && is_field(&pair[1]));
    let field = fields.next().filter(|_| fields.next().is_none())?;
    // A name without quotes may have more words.
    let start = told.iter().rfind(|word| word.offset < field[0].offset && word.is("the"))?;
    let at = tokens.iter().position(|word| word.is_any(&["it", "its"]))?;
    let is_value = tokens.get(at + 1).is_some_and(|next| next.is_any(&["contents", "content", "value", "text"]));
    let gives = |term| matches!(term, Term::Use(Gesture::Set | Gesture::Clear | Gesture::Enter));
    let is_given = at > 0 && lexicon::terms(&tokens[at - 1..]).any(|(_, term)| gives(term));
    let is_first = !tokens[..at].iter().any(|word| word.is_quoted() || word.is_any(&[",", "and"]));
    let is_meant = is_first && if tokens[at].is("its") { is_value } else { is_given };
    let said = before.get(start.offset..field[1].end).filter(|said| is_meant && said.split(' ').count() < 9)?;
    Some((at..at + 1 + usize::from(tokens[at].is("its")), format!("the{}", &said[start.text.len()..])))
}

/// "Click it", where the sentence before has quoted one text; "It no longer has", "Its Total column", after a row.
fn it(tokens: &[Token], earlier: &[&str]) -> Option<Spelt> {
    // "By clicking its title"
    let its_name = |at: usize| {
        let owner = match &tokens[at + 1..] {
            [its, ..] if its.is("its") => 1,
            [the, record, mark, ..] if the.is("the") && is_record(record) && mark.is_any(&["'s", "’s"]) => 3,
            [the, record, ..] if the.is("the") && record.owner().is_some() && !record.capital => 2,
            _ => return None,
        };
        let name = tokens.get(at + 1 + owner).filter(|name| name.is_any(&["title", "name", "subject"]))?;
        let is_last = tokens.get(at + 2 + owner).is_none_or(|next| !is_open(next));
        (tokens[at].has(GESTURE) && is_last && !tokens[..at].iter().any(Token::is_quoted))
            .then_some((at + 1..at + 2 + owner, name))
    };
    if let Some((range, noun)) = (0..tokens.len()).find_map(its_name) {
        return Some((range, earlier.iter().find_map(|before| name_of(noun, true, before))??.to_owned()));
    }
    let before = token::split_with_remarks(earlier.first()?).ok()?.tokens;
    let is_placed = |pair: &&[Token]| {
        (lexicon::ordinal(&pair[0]).is_some() || pair[0].is_any(&["top", "bottom"])) && pair[1].is("row")
    };
    if let Some(row) = before.windows(2).find(is_placed).filter(|_| tokens[0].is("its")) {
        return Some((0..1, format!("In the {} row, the", row[0].text.to_lowercase())));
    }
    let [name] = before.iter().filter(|word| word.is_quoted()).collect::<Vec<_>>()[..] else { return None };
    let name = earlier[0].get(name.offset..name.end)?;
    let lead = tokens.iter().take_while(|word| is_pronoun(word) || word.is_any(&["then", "now", "and", ">"])).count();
    let is_of_row = before.iter().any(|word| {
        word.is_any(&["row", "list", "table", "listed"]) || lexicon::sort_of(&word.text) == Some(Sort::Item)
    });
    match &tokens[lead..] {
        [verb, it, ..]
            if it.is("it") && ["click", "open", "tick", "untick", "tap"].iter().any(|one| verb.is_form_of(one)) =>
        {
            Some((lead + 1..lead + 2, name.to_owned()))
        }
        [its, ..] if its.is("its") && is_of_row => Some((lead..lead + 1, format!("In the row for {name}, the"))),
        [it, next, ..]
            if it.is("it")
                && is_of_row
                && (next.has(AUXILIARY | PREDICATE) || next.is_any(&["no", "now", "still"])) =>
        {
            Some((lead..lead + 1, format!("The row for {name}")))
        }
        _ => None,
    }
}

/// "After clicking Save," tells of the click before, if that was one on Save.
fn repeated(tokens: &[Token], before: &str) -> Option<Spelt> {
    let comma = tokens.iter().position(|mark| mark.is(","))?;
    let [lead, verb, object @ ..] = &tokens[..comma] else { return None };
    // "Once she has saved,"
    let perfect = tokens[..comma].windows(2).find(|pair| pair[0].is_any(&["has", "have", "having"]));
    if let Some(deed) = perfect.and_then(|pair| plain_form(&pair[1])).filter(|_| lead.is_any(&POINTERS[7..])) {
        let words = token::split_with_remarks(before).ok()?.tokens;
        let is_told = words.iter().any(|word| word.text.to_lowercase().contains(&deed));
        return is_told.then(|| (0..comma + 1, String::new()));
    }
    let mut names = object.iter().filter(|word| word.is_quoted() || word.capital).peekable();
    let is_same = (names.peek().is_some()
        || plain_form(verb).is_some() && !verb.has(GESTURE) && !is_verb(&tokens[1..]))
        && names.all(|name| before.contains(&*name.text));
    let is_told = plain_form(verb).is_some_and(|deed| before.to_lowercase().contains(&deed));
    let was_done = before
        .split(' ')
        .any(|word| ["click", "press", "hit"].iter().any(|verb| word.to_lowercase().starts_with(verb)));
    (lead.is_any(&POINTERS[7..]) && verb.text.ends_with("ing") && is_same && (was_done || is_told))
        .then(|| (0..comma + 1, String::new()))
}
