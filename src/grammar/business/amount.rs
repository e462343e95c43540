//! Amounts and comparisons: "at least 3", "2 less than {{before}}", "the Subtotal plus the Tax".

use crate::grammar::token::{self, Token};
use crate::grammar::{StepContext, names, text};
use crate::ir::business::{Amount, Bound, Bounds, Operator};
use crate::ir::{Part, Variable};
use crate::words::lexicon;
use crate::words::singular_of;

const MORE: &[&str] = &["more", "greater", "higher", "larger", "bigger"];
const LESS: &[&str] = &["less", "fewer", "lower", "smaller"];

/// What follows these words, if the tokens start with them.
pub fn after<'t, 'a>(tokens: &'t [Token<'a>], words: &str) -> Option<&'t [Token<'a>]> {
    words
        .split(' ')
        .try_fold(tokens, |rest, word| rest.split_first().filter(|(first, _)| first.is(word)).map(|cut| cut.1))
}

pub fn after_any<'t, 'a>(tokens: &'t [Token<'a>], phrases: &[&str]) -> Option<&'t [Token<'a>]> {
    phrases.iter().find_map(|words| after(tokens, words))
}

pub fn skipping<'t, 'a>(mut tokens: &'t [Token<'a>], words: &[&str]) -> &'t [Token<'a>] {
    while tokens.len() > 1 && tokens[0].is_any(words) {
        tokens = &tokens[1..];
    }
    tokens
}

/// As English writes it, but for a comma that can only be a decimal one.
fn number(word: &Token) -> Option<String> {
    if let Some(count) = lexicon::number(word).or(word.is("zero").then_some(0)) {
        return Some(count.to_string());
    }
    let digits = word.text.trim_matches(|c: char| "$€£¥₹₩ -−".contains(c));
    let is_number = digits.starts_with(|c: char| c.is_ascii_digit())
        && digits.chars().all(|c| c.is_ascii_digit() || ".,".contains(c));
    let last = digits.rfind(['.', ',']).filter(|_| is_number);
    let is_decimal = |&at: &usize| {
        let mark = &digits[at..=at];
        digits.matches(mark).count() == 1 && (mark == "." || digits.contains('.') || digits.len() - at != 4)
    };
    let (whole, fraction) = last.filter(is_decimal).map_or((digits, "0"), |at| (&digits[..at], &digits[at + 1..]));
    let is_grouped = whole.split(['.', ',']).skip(1).all(|group| (2..=3).contains(&group.len()));
    let size: f64 =
        format!("{}.{fraction}", whole.replace(['.', ','], "")).parse().ok().filter(|_| is_number && is_grouped)?;
    let is_negative =
        word.text.find(['-', '−']).is_some_and(|at| !word.text[..at].contains(|c: char| c.is_ascii_digit()));
    size.is_finite().then(|| (if is_negative { -size } else { size }).to_string())
}

fn percentage(words: &[Token]) -> Option<f64> {
    match words {
        [only] => only.text.strip_suffix('%')?.parse().ok(),
        [size, unit] if unit.is_any(&["%", "percent"]) => size.text.parse().ok(),
        _ => None,
    }
    .filter(|size: &f64| size.is_finite())
}

fn share(percent: f64) -> Amount {
    Amount::Number(((percent * 1e6).round() / 1e8).to_string())
}

/// A quoted name, or a few plain words, without the article.
pub fn label(words: &[Token]) -> Option<String> {
    match skipping(words, &["the", "its"]) {
        [only] if only.is_quoted() => {
            Some(only.text.to_string()).filter(|name| !name.is_empty() && !name.contains("{{"))
        }
        name if (1..=4).contains(&name.len()) && name.iter().all(|word| word.is_word() && !word.is_variable()) => {
            let is_plain =
                name.iter().all(|word| word.capital || names::is_plain(word) || word.is_any(&["total", "number"]));
            (is_plain && !name[0].has_digit()).then(|| token::join(name))
        }
        _ => None,
    }
}

/// The name in "the Amount column" or "the column "Amount"", and whether it was called one.
pub fn column(words: &[Token]) -> Option<(String, bool)> {
    match skipping(words, &["the", "its", "their"]) {
        [name @ .., noun] if noun.is("column") => Some((label(name)?, true)),
        [noun, name @ ..] if noun.is("column") => Some((label(name)?, true)),
        name => Some((label(name)?, false)),
    }
}

/// The column in "the sum of the Amount column" and "the sum of all line totals".
pub fn summed(words: &[Token]) -> Option<String> {
    let rest = after_any(skipping(words, &["the"]), &["sum of", "total of", "sum over"])?;
    let rest = skipping(rest, &["all", "the", "of", "table's"]);
    let rest = after_any(rest, &["values in", "amounts in", "numbers in", "figures in", "values of", "values under"])
        .unwrap_or(rest);
    let rest = rest.split_last().filter(|(last, name)| last.is("values") && !name.is_empty()).map_or(rest, |cut| cut.1);
    let (name, is_column) = column(rest)?;
    match is_column || rest.last()?.is_quoted() {
        true => Some(name),
        false => singular_of(&name).or(Some(name).filter(|_| words.iter().any(|word| word.is("sum")))),
    }
}

fn factor(words: &[Token], context: &StepContext) -> Option<Amount> {
    if let Some(at) = words.iter().position(|word| word.is("of"))
        && let Some(percent) = percentage(&words[..at])
    {
        return Some(factor(&words[at + 1..], context)?.joined(Operator::Times, share(percent)));
    }
    for (word, times) in [("twice", "2"), ("double", "2"), ("half of", "0.5"), ("half", "0.5")] {
        if let Some(rest) = after(words, word) {
            return Some(factor(rest, context)?.joined(Operator::Times, Amount::Number(times.into())));
        }
    }
    let is_currency =
        |word: &Token| word.is_any(&["$", "€", "£", "usd", "eur", "gbp", "chf", "dollars", "euros", "pounds"]);
    if let [only] = words.iter().filter(|word| !is_currency(word)).collect::<Vec<_>>()[..] {
        let written = text(only.text.trim_start_matches(['$', '€', '£']), context);
        match written.parts() {
            [Part::Variable(Variable::Day(_) | Variable::RunId)] => return None,
            [Part::Variable(_)] => return Some(Amount::Variable(written)),
            _ => {}
        }
        if let Some(number) = number(only) {
            return Some(Amount::Number(number));
        }
    }
    if let Some(terms) =
        after(skipping(words, &["the"]), "sum of").filter(|rest| rest.iter().any(|word| word.is("and")))
    {
        let each = terms.split(|word| word.is_any(&["and", ","])).filter(|term| !term.is_empty());
        let all: Vec<Amount> = each.map(|term| factor(term, context)).collect::<Option<_>>()?;
        return all.into_iter().reduce(|sum, term| sum.joined(Operator::Plus, term));
    }
    // "Before" and "the old total" are nowhere on the page.
    let is_past = words.iter().any(|word| {
        !word.capital && word.is_any(&["before", "earlier", "previous", "old", "original", "expected", "it", "was"])
    });
    let is_named = words.first()?.is("the") || words[0].capital || words[0].is_quoted();
    summed(words).map(Amount::SumOf).or_else(|| label(words).filter(|_| is_named && !is_past).map(Amount::Labelled))
}

pub fn amount(words: &[Token], context: &StepContext) -> Option<Amount> {
    const LEVELS: [&[(&str, Operator)]; 2] = [
        &[
            ("plus", Operator::Plus),
            ("+", Operator::Plus),
            ("minus", Operator::Minus),
            ("-", Operator::Minus),
            ("−", Operator::Minus),
            ("less", Operator::Minus),
        ],
        &[
            ("times", Operator::Times),
            ("x", Operator::Times),
            ("×", Operator::Times),
            ("*", Operator::Times),
            ("multiplied by", Operator::Times),
            ("divided by", Operator::DividedBy),
            ("/", Operator::DividedBy),
        ],
    ];
    for operators in LEVELS {
        let cut = (1..words.len()).rev().find_map(|at| {
            operators.iter().find_map(|(name, operator)| Some((at, *operator, after(&words[at..], name)?)))
        });
        if let Some((at, operator, right)) = cut {
            let left = amount(&words[..at], context)?;
            return Some(match (percentage(right), operator) {
                (Some(percent), Operator::Plus) => left.joined(Operator::Times, share(100.0 + percent)),
                (Some(percent), Operator::Minus) => left.joined(Operator::Times, share(100.0 - percent)),
                (Some(percent), Operator::Times) => left.joined(Operator::Times, share(percent)),
                _ => left.joined(operator, amount(right, context)?),
            });
        }
    }
    factor(words, context)
}

/// `base`, moved up or down by an amount or a percentage.
pub fn moved(base: Amount, by: &[Token], is_up: bool, context: &StepContext) -> Option<Amount> {
    let by = skipping(by, &["exactly", "just"]);
    Some(match percentage(by) {
        Some(percent) => base.joined(Operator::Times, share(if is_up { 100.0 + percent } else { 100.0 - percent })),
        None => base.joined(if is_up { Operator::Plus } else { Operator::Minus }, amount(by, context)?),
    })
}

/// What a comparison asks for, and whether its words are those of one: a bare "5" or "{{total}}" may be a text.
pub fn bounds(words: &[Token], context: &StepContext) -> Option<(Bounds, bool)> {
    let words = skipping(
        words,
        &["now", "still", "exactly", "just", "only", "back", "to", "at"]
            [..if after_any(words, &["at least", "at most"]).is_some() { 5 } else { 8 }],
    );
    let limit = |rest: &[Token]| {
        percentage(rest).map(|size| Amount::Number(size.to_string())).or_else(|| amount(rest, context))
    };
    let one = |bound, rest: &[Token]| Some((vec![(bound, limit(rest)?)], true));
    // "Above" and "under" also say where a thing is.
    let of_number = |bound, rest: &[Token]| {
        one(bound, rest)
            .filter(|(all, _)| !all[0].1.has(&|part| matches!(part, Amount::Labelled(_))) && !rest[0].is_quoted())
    };
    let zero = |bound| Some((vec![(bound, Amount::Number("0".into()))], true));
    if let Some(rest) = after(words, "between").or_else(|| after(words, "from")) {
        let at = rest.iter().position(|word| word.is_any(&["and", "to"]))?;
        let most =
            rest[at + 1..].split_last().filter(|(last, _)| last.is("inclusive")).map_or(&rest[at + 1..], |cut| cut.1);
        let (least, most) = (of_number(Bound::AtLeast, &rest[..at]), of_number(Bound::AtMost, most));
        return Some(([least?.0, most?.0].concat(), true));
    }
    if let Some(than) = words.iter().position(|word| word.is("than")).filter(|at| *at > 0) {
        let (by, way, rest) = (&words[..than - 1], &words[than - 1], &words[than + 1..]);
        let is_more = way.is_any(MORE);
        let strict = if is_more { Bound::MoreThan } else { Bound::LessThan };
        (is_more || way.is_any(LESS)).then_some(())?;
        let rest = after_any(rest, &["it was in", "it was at"]).unwrap_or(rest);
        return match (by, after(rest, "or equal to")) {
            ([], Some(rest)) => one(if is_more { Bound::AtLeast } else { Bound::AtMost }, rest),
            ([], None) => one(strict, rest),
            ([no], None) if no.is_any(&["no", "not"]) => one(strict.opposite(), rest),
            (by, None) => {
                let limit =
                    after(by, "at least").map(|by| (by, is_more)).or(after(by, "at most").map(|by| (by, !is_more)));
                let bound = limit.map_or(Bound::Is, |(_, up)| if up { Bound::AtLeast } else { Bound::AtMost });
                Some((
                    vec![(bound, moved(amount(rest, context)?, limit.map_or(by, |cut| cut.0), is_more, context)?)],
                    true,
                ))
            }
            _ => None,
        };
    }
    let leads: [(&[&str], Bound); 4] = [
        (&["at least", "a minimum of"], Bound::AtLeast),
        (&["at most", "a maximum of", "up to"], Bound::AtMost),
        (&["the same as", "unchanged from", "unchanged at", "identical to"], Bound::Is),
        (&["different from", "other than"], Bound::Not),
    ];
    if let Some((rest, bound)) = leads.iter().find_map(|(phrases, bound)| Some((after_any(words, phrases)?, *bound))) {
        return one(bound, rest);
    }
    match words {
        [word] if word.is("positive") => zero(Bound::MoreThan),
        [word] if word.is("negative") => zero(Bound::LessThan),
        [word] if word.is("zero") => zero(Bound::Is),
        [link, rest @ ..] if link.is_any(&["above", "over", ">"]) && !rest.is_empty() => {
            of_number(Bound::MoreThan, rest)
        }
        [link, rest @ ..] if link.is_any(&["below", "under", "<"]) && !rest.is_empty() => {
            of_number(Bound::LessThan, rest)
        }
        [rest @ .., or, way] if or.is("or") && (way.is_any(MORE) || way.is_any(LESS)) => {
            one(if way.is_any(MORE) { Bound::AtLeast } else { Bound::AtMost }, rest)
        }
        _ => {
            let amount = amount(after(words, "equal to").unwrap_or(words), context)?;
            // "10 - 20" is a range, and "Red + Blue" a name.
            let is_worked_out = matches!(amount, Amount::Joined(..) | Amount::SumOf(_))
                && (amount.has(&|part| matches!(part, Amount::Variable(_) | Amount::SumOf(_)))
                    || words.iter().any(|word| {
                        word.is_any(&["plus", "minus", "times", "multiplied", "divided", "sum", "of", "twice", "half"])
                    }));
            Some((vec![(Bound::Is, amount)], is_worked_out))
        }
    }
}

/// Only a single bound has an opposite.
pub fn negated(mut bounds: Bounds, is_negated: bool) -> Option<Bounds> {
    match &mut bounds[..] {
        _ if !is_negated => {}
        [(bound, _)] => *bound = bound.opposite(),
        _ => return None,
    }
    Some(bounds)
}
