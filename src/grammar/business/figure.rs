//! Where a value is on the page: "the Total", "the number after "#" in the heading", "the number of open issues".

use super::amount::{after, after_any, label, skipping, summed};
use crate::grammar::target::{self, Elements, of_role};
use crate::grammar::token::{self, Token};
use crate::grammar::{names, scope, text};
use crate::ir::business::Take;
use crate::ir::{Target, Text};
use crate::words::{lexicon, singular_of};

/// The noun of things that the step before has named.
pub const THEM: &str = "them";
const NUMBERS: &[&str] = &["number", "digits", "id", "code", "reference", "amount", "figure", "price", "count"];
const TEXTS: &[&str] = &["text", "words", "word", "value", "part", "name", "contents", "content", "wording", "what"];
const SHOWN: &[&str] = &["shown", "displayed", "listed", "visible", "printed", "given"];

pub fn figure(words: &[Token], elements: Elements) -> Option<(Target, Take)> {
    if let Some(column) = summed(words).filter(|_| !words.iter().any(|word| word.is("and"))) {
        return Some((Target::default(), Take::Sum(column)));
    }
    let bare = skipping(words, &["the", "current", "its"]);
    let counted = after_any(bare, &["number of", "count of", "total number of", "how many"]);
    if let Some(found) = counted.and_then(|things| count(things, elements)) {
        return Some(found);
    }
    if let [things @ .., noun] = bare
        && noun.text == "count"
        && matches!(things, [only] if only.is_any(&["row", "line", "record", "entry"]))
    {
        let words = crate::words::plural(&things[0].text.to_lowercase());
        return Some((of_role("row", Target::default()), Take::Count { words, is_qualified: false }));
    }
    if let Some((take, rest)) = part(bare, elements) {
        return Some((place(rest, elements)?, take));
    }
    if let Some(found) = datum_in(bare, elements) {
        return Some(found);
    }
    let bare = skipping(bare, &["pre-filled", "prefilled", "default", "suggested", "generated"]);
    if let [kind, rest @ ..] = bare
        && let link @ [first, _, ..] = skipping(rest, SHOWN)
        && first.is_any(&["in", "of", "on", "from", "inside"])
        && !kind.capital
        && (kind.is_any(&["text", "value", "contents", "content", "wording"])
            || kind.is_any(&["number", "figure"]) && !first.is("of"))
    {
        let take = if kind.is_any(NUMBERS) { Take::Number } else { Take::Text };
        return Some((named(&link[1..], elements)?, take));
    }
    code_in_text(bare, elements).or_else(|| Some((named(words, elements)?, Take::Text)))
}

/// "The amount in the Paid column" and "the Seats figure in that row", where the noun names nothing on the page.
fn datum_in(words: &[Token], elements: Elements) -> Option<(Target, Take)> {
    let at = words.iter().take(4).position(|word| word.is_any(&["amount", "figure"]) && !word.capital)?;
    let (name, [link, place @ ..]) = (&words[..at], &words[at + 1..]) else { return None };
    let is_cell = place.iter().take(4).any(|word| word.is_any(&["column", "cell", "field"]));
    match name {
        _ if !link.is("in") => None,
        [] if is_cell => Some((named(place, elements)?, Take::Number)),
        [money] if money.is_any(&["euro", "dollar", "pound", "money"]) => Some((named(place, elements)?, Take::Number)),
        [first, ..] if first.capital => Some((named(&[name, &words[at + 1..]].concat(), elements)?, Take::Text)),
        _ => None,
    }
}

/// "The invoice number in the heading". A heading or a message has no label to go by.
fn code_in_text(words: &[Token], elements: Elements) -> Option<(Target, Take)> {
    let at = words.iter().take(4).position(|word| word.is_any(&["number", "id", "code", "reference"]))?;
    let [link, place @ ..] = skipping(&words[at + 1..], SHOWN) else { return None };
    let is_text = place.last()?.is_any(&["heading", "headline", "title", "message", "toast", "notification", "alert"]);
    let is_plain = words[..at].iter().all(|word| word.is_word() && !word.is_variable());
    (link.is_any(&["in", "from"]) && is_text && is_plain).then_some(())?;
    let heading = place.last()?.is_any(&["heading", "title"]) && skipping(place, &["the", "page", "page's"]).len() == 1;
    Some((
        if heading {
            Target { nth: Some(0), ..of_role("heading", Target::default()) }
        } else {
            elements.target(place)?
        },
        Take::Code,
    ))
}

/// "The number after "#"", and the words that are left.
pub fn part<'t, 'a>(words: &'t [Token<'a>], elements: Elements) -> Option<(Take, &'t [Token<'a>])> {
    let at =
        words.iter().take(6).position(|word| word.is_any(&["after", "following", "follows", "before", "between"]))?;
    let (kind, link) = (
        words[..at].iter().filter(|word| !word.is_any(&["that", "comes", "right", "just"]) && !word.is_any(SHOWN)),
        &words[at],
    );
    let kind: Vec<&Token> = kind.collect();
    let is_number = kind.last()?.is_any(NUMBERS);
    (is_number || kind.last()?.is_any(TEXTS)).then_some(())?;
    let anchor = |rest: &'t [Token<'a>]| match skipping(rest, &["the", "word", "words", "text", "label"]) {
        [quoted, rest @ ..] if quoted.is_quoted() && !quoted.text.trim().is_empty() => {
            Some((text(&quoted.text, elements.context), rest))
        }
        _ => None,
    };
    let (first, rest) = anchor(&words[at + 1..])?;
    let second =
        after_any(rest, &["and before", "before", "up to"]).or(after(rest, "and").filter(|_| link.is("between")));
    let (after, before, rest) = match second.map(anchor) {
        Some(second) if !link.is("before") => (Some(first), Some(second.clone()?.0), second?.1),
        None if link.is("before") => (None, Some(first), rest),
        None if !link.is("between") => (Some(first), None, rest),
        _ => return None,
    };
    Some((Take::Part { after, before, is_number }, rest))
}

/// "In the heading", or with no words the page.
pub fn place(words: &[Token], elements: Elements) -> Option<Target> {
    match words {
        [] => Some(Target::default()),
        _ => Some(elements.scope(skipping(words, SHOWN))?)
            .map(|place| if scope::is_ambient(&place) { Target::default() } else { place }),
    }
}

fn named(words: &[Token], elements: Elements) -> Option<Target> {
    let words =
        words.split_last().filter(|(last, rest)| last.is_any(SHOWN) && !rest.is_empty()).map_or(words, |cut| cut.1);
    let called = |name: String, quoted| Target { name: Some(Text::literal(&name)), quoted, ..Target::default() };
    // "The invoice's total" and "the number of the invoice" are "the invoice total" and "the invoice number".
    if let [owner, name @ ..] = skipping(words, &["the", "new"])
        && let Some(owner) = owner.owner().filter(|owner| owner.starts_with(char::is_lowercase))
    {
        return Some(called(format!("{owner} {}", label(name)?), false));
    }
    if let [name, link, owner @ ..] = skipping(words, &["the"])
        && name.is_any(&["number", "id", "reference"])
        && link.is("of")
        && owner.first().is_some_and(|first| first.is("the"))
        && owner.iter().all(|word| word.is_word() && !word.capital)
    {
        return Some(called(format!("{} {}", label(owner)?, name.text), false));
    }
    let is_unknown =
        lexicon::final_noun(words).is_none_or(|(_, noun)| noun.sort == lexicon::Sort::Other && noun.role.is_none());
    let plain =
        label(words).filter(|_| is_unknown && skipping(words, &["the"]).first().and_then(lexicon::ordinal).is_none());
    match plain {
        Some(name) => Some(called(name, words.last()?.is_quoted())),
        None => elements.target(words).filter(|target| !scope::is_ambient(target)),
    }
}

pub fn count(words: &[Token], elements: Elements) -> Option<(Target, Take)> {
    let (things, head) = things(skipping(words, &["the"]), elements, true)?;
    let is_qualified = head.len() > 1 && things.role.is_none() && things.name.is_none();
    Some((things, Take::Count { words: token::join(head), is_qualified }))
}

/// The items of a list, and the words for them: `open issues`, `rows with "Mug" in the "Stock" table`.
pub fn things<'t, 'a>(
    words: &'t [Token<'a>],
    elements: Elements,
    is_plural: bool,
) -> Option<(Target, &'t [Token<'a>])> {
    if matches!(skipping(words, &["one", "of"]), [them] if them.is("them")) {
        return Some((Target { noun: Some(THEM.into()), ..Target::default() }, &words[words.len() - 1..]));
    }
    let holds = ["with", "containing", "showing", "for", "mentioning", "named"];
    let ends = |&at: &usize| {
        words[at].is_any(&holds) || words[at].is_any(SHOWN) || target::preposition(&words[at..]).is_some()
    };
    let (head, rest) = words.split_at((1..words.len()).find(ends).unwrap_or(words.len()));
    let last =
        head.last().filter(|last| last.is_word() && !last.is_variable() && !last.has_digit())?.text.to_lowercase();
    let singular = singular_of(&last).or(Some(last).filter(|_| !is_plural))?;
    let mut things = match lexicon::final_noun(head).filter(|(_, noun)| noun.role.is_some()) {
        Some(([], noun)) => {
            Target { noun: Some(noun.singular.into()), role: noun.role.map(str::to_owned), ..Target::default() }
        }
        Some(([kind], noun)) if kind.is_any(&["table", "list", "data", "result"]) => {
            of_role(noun.role?, Target::default())
        }
        Some(_) => elements.target(head).filter(|named| named.quoted)?,
        None if head.len() <= 3 && (names::is_name(head, false) || head.iter().all(|word| word.is_word())) => {
            Target { noun: Some(singular.as_str().into()), ..Target::default() }
        }
        None => return None,
    };
    let mut rest = rest;
    if let [link, more @ ..] = rest
        && link.is_any(&holds)
        && let [name, more @ ..] = skipping(more, &["the", "text"])
        && (name.is_quoted() || name.is_variable())
    {
        (head.len() == 1).then_some(())?;
        things = of_role("row", Target::named(text(&name.text, elements.context)));
        rest = more;
    }
    match rest {
        [] => {}
        [shown] if shown.is_any(SHOWN) => {}
        place => things = scope::place(things, elements.scope(skipping(place, SHOWN))?)?,
    }
    Some((things, head))
}
