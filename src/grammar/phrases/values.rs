//! Keeping a value, and comparing amounts.

use super::{Built, Phrase, one};
use crate::grammar::business::amount::{self, after_any, skipping};
use crate::grammar::business::{days, figure, kept};
use crate::grammar::scope;
use crate::grammar::slots::Slots;
use crate::grammar::token::Token;
use crate::ir::business::{Amount, Bound, Bounds, Business, Fact, Source, Take};
use crate::ir::{Check, Part, Primitive, Target, Variable};

pub const KEEPING: &[Phrase] = &[
    Phrase {
        pattern: "<keep> {figure} [there (are|is) [{place}]|(are|is) (shown|listed|displayed) [{place}]] <naming>",
        example: r##"Remember the number after "#" in the heading as orderNumber"##,
        build: keep,
    },
    Phrase {
        pattern: "<keep> ([the] {quoted} [field|value|property] (from|of|in) <response> | <response> [field] {quoted} [field] \
                  | [the] {field} [field] (from|of|in) <response> | (the response's|the returned) {field}) <naming>",
        example: r#"Remember "id" from the response as orderId"#,
        build: |slots| {
            let name = slots.words("quoted").or(slots.words("field")).filter(|words| words.len() == 1)?;
            kept_as(slots, Source::ResponseField(name[0].text.to_string()))
        },
    },
    Phrase {
        pattern: "(<go>|open~|return~ to|reopen~) [the (url|address|page)] {url} [again]",
        example: "Go to {{kept.orderPage}}",
        build: |slots| {
            let word = &slots.words("url")?[0];
            let url = slots.text(&word.text);
            // A quoted one may be a page's name, and to open one may be to click it.
            let is_address =
                slots.says(&["url", "address"]) || !word.is_quoted() && !slots.tokens[0].is_form_of("open");
            let is_kept = matches!(url.parts(), [Part::Variable(Variable::Kept(_)), ..]);
            one(Primitive::Goto { url }).filter(|_| is_kept && is_address)
        },
    },
];

pub const COMPARING: &[Phrase] = &[
    Phrase {
        pattern: "{figure} (<is> | <does> (equal~ [to]|come~ to|amount~ to|match~|show~|read~) #equals) {bounds}",
        example: "The number of open orders is 2 less than {{kept.before}}",
        build: |slots| {
            let (target, take) = figure::figure(slots.words("figure")?, slots.elements)?;
            let (bounds, is_comparison) = amount::bounds(slots.words("bounds")?, slots.elements.context)?;
            let is_label = bounds[0].1.has(&|part| matches!(part, Amount::Labelled(_)));
            let is_number = match &take {
                Take::Text => is_label && slots.says(&["equal", "equals"]) && !slots.words("bounds")?[0].is_quoted(),
                Take::Count { is_qualified, .. } => *is_qualified || !matches!(bounds[0].1, Amount::Number(_)),
                Take::Part { is_number, .. } => *is_number && !slots.words("bounds")?[0].is_quoted(),
                Take::Number | Take::Sum(_) => true,
                Take::Code => false,
            };
            // `"Ann" is above {{name}}` is about where she is.
            let is_placed = target.quoted && target.noun.is_none() && slots.says(&["above", "below", "under", "over"]);
            compare(slots, target, take, bounds).filter(|_| (is_comparison || is_number) && !is_placed)
        },
    },
    Phrase {
        pattern: "{figure} <does> exceed~ {bounds}",
        example: "The Total does not exceed $1,000",
        build: |slots| {
            let (target, take) = figure::figure(slots.words("figure")?, slots.elements)?;
            let limit = amount::amount(slots.words("bounds")?, slots.elements.context)?;
            compare(slots, target, take, vec![(Bound::MoreThan, limit)])
        },
    },
    Phrase {
        pattern: "{figure} (<does> ((increase~|rise~|risen|rose|grow~|grown|grew|(go~|gone|went) up) #up \
                  | decrease~|fall~|fallen|fell|drop~|dropped|(go~|gone|went) down) | <is> (up #up|down|increased #up|reduced|decreased) | up #up | down) \
                  ([by] {by} [,] (from|since|over|against|compared (to|with)) {base} | from {base} by {by})",
        example: "The Balance has gone up by 25.50 from {{kept.before}}",
        build: |slots| {
            let (context, (target, take)) =
                (slots.elements.context, figure::figure(slots.words("figure")?, slots.elements)?);
            slots.words("figure")?.last().filter(|last| !last.is_any(&["went", "gone"]) && !last.is_form_of("go"))?;
            let base =
                amount::amount(slots.words("base")?, context).filter(|base| !matches!(base, Amount::Labelled(_)))?;
            compare(
                slots,
                target,
                take,
                vec![(Bound::Is, amount::moved(base, slots.words("by")?, slots.has("up"), context)?)],
            )
        },
    },
    Phrase {
        pattern: "[[the] (values|amounts|numbers) in] {column} <does> ((add~|sum~) up|sum~) to {bounds}",
        example: "The Amount column adds up to the Total",
        build: |slots| {
            let (name, is_column) = amount::column(slots.words("column")?)?;
            let name = if is_column { name } else { crate::words::singular_of(&name).unwrap_or(name) };
            let (bounds, _) = amount::bounds(slots.words("bounds")?, slots.elements.context)?;
            compare(slots, Target::default(), Take::Sum(name), bounds)
        },
    },
    Phrase {
        pattern: "((<page>|{subject}) <does> (has|have|show~|list~|contain~|hold~|display~) | there <is> | <see>) {counted} \
                  | {counted} <is> <visible> [{place}]",
        example: "The table has at least 3 rows",
        build: counted,
    },
    Phrase {
        pattern: "{subject} <is> (due|dated) [on] {quoted}",
        example: r#"The row for "Rent" is due 14 days from today"#,
        build: |slots| {
            let day = slots.value("quoted").filter(days::is_day)?;
            fact(slots.target("subject")?, Fact::Date { day, negated: slots.negated() })
        },
    },
];

pub fn fact(target: Target, fact: Fact) -> Built {
    one(Primitive::Expect { target, check: Check::Fact(fact) })
}

fn compare(slots: &Slots, target: Target, take: Take, bounds: Bounds) -> Built {
    fact(target, Fact::Amount { take, bounds: amount::negated(bounds, slots.negated())? })
}

/// The bounds in "at least 3 rows" and "2 rows fewer than {{before}}", and the words for the things.
pub fn bounds_and_things<'a>(slots: &Slots, words: &[Token<'a>]) -> Vec<(Bounds, bool, Vec<Token<'a>>)> {
    let than = words.iter().position(|word| word.is("than"));
    let mut ways: Vec<(Vec<Token>, Vec<Token>)> =
        (1..words.len()).map(|at| (words[..at].to_vec(), words[at..].to_vec())).collect();
    for start in 1..than.unwrap_or_default() {
        let than = than.unwrap_or_default();
        for end in [than - 1, than].into_iter().filter(|end| *end > start) {
            ways.push(([&words[..start], &words[end..]].concat(), words[start..end].to_vec()));
        }
    }
    let read = |(bounds, things): (Vec<Token>, Vec<Token<'a>>)| {
        let (bounds, is_comparison) = amount::bounds(&bounds, slots.elements.context)?;
        let is_label = bounds.iter().any(|(_, amount)| amount.has(&|part| matches!(part, Amount::Labelled(_))));
        let is_cut =
            things[0].is_any(&["or", "more", "less", "fewer", "and", "plus", "minus", "than"]) || things[0].has_digit();
        (!is_label && !is_cut).then_some((bounds, is_comparison, things))
    };
    ways.into_iter().filter_map(read).collect()
}

fn counted(slots: &Slots) -> Built {
    let words = slots.words("counted")?;
    bounds_and_things(slots, words).into_iter().find_map(|(bounds, is_comparison, things)| {
        let is_kept = matches!(&bounds[0].1, Amount::Variable(text) if matches!(text.parts(), [Part::Variable(Variable::Kept(_))]));
        let is_single = matches!(&bounds[0].1, Amount::Number(number) if number == "1") || words[0].is_any(&["one", "1"]);
        let (target, take) = figure::count(&things, slots.elements).or_else(|| {
            let (target, head) = figure::things(&things, slots.elements, false).filter(|(_, head)| is_single && head.len() == 1)?;
            Some((target, Take::Count { words: crate::words::plural(&head[0].text), is_qualified: false }))
        })?;
        let target = match slots.optional("subject", Slots::target)? {
            Some(list) => scope::place(target, list)?,
            None => slots.placed(target)?,
        };
        compare(slots, target, take, bounds).filter(|_| is_comparison || is_kept && !words[0].is_quoted())
    })
}

fn name(slots: &Slots) -> Option<String> {
    let (name, is_coined) = kept::name_of(slots.words("word")?)?;
    // `Save the order as draft` and `Record the payment as "Paid"` are tasks.
    let is_value = slots.says(&[
        "number", "count", "url", "address", "value", "id", "text", "total", "balance", "amount", "price", "response",
    ]);
    Some(name.clone())
        .filter(|_| slots.has("sure") || is_coined || is_value && name.starts_with(char::is_lowercase) && name != "is")
}

fn kept_as(slots: &Slots, source: Source) -> Built {
    one(Primitive::Business(Business::Keep { name: name(slots)?, source }))
}

fn is_address(words: &[Token]) -> bool {
    let bare = skipping(words, &["the", "this", "current", "page's", "page", "browser's", "browser", "its"]);
    let is_url = |word: &Token| word.is("url") || word.is_any(&["address", "link"]) && bare.len() + 1 < words.len();
    match bare {
        [only] => is_url(only),
        [owner, url] => url.is("url") && owner.is_word() && !owner.capital || owner.is("address") && url.is("bar"),
        [url, rest @ ..] => {
            url.is_any(&["url", "address"])
                && after_any(rest, &["of the", "of this"]).is_some_and(|page| {
                    page.last().is_some_and(|last| last.is("page")) || url.is("url") && page.len() <= 2
                })
        }
        [] => false,
    }
}

fn keep(slots: &Slots) -> Built {
    let (words, elements) = (slots.words("figure")?, slots.elements);
    let bare = skipping(words, &["the"]);
    let link =
        bare.iter().rposition(|word| word.is_any(&["in", "from", "of"])).filter(|&at| is_address(&bare[at + 1..]));
    if words.iter().any(|word| !word.capital && word.is_any(&["response", "response's", "returned"])) {
        return None;
    }
    match (bare, link) {
        _ if is_address(words) => return kept_as(slots, Source::Address(Take::Text)),
        (_, Some(at)) => {
            let is_id = bare[..at].last()?.is_any(&["number", "id"]) && at <= 2;
            let part = figure::part(&bare[..at], elements).filter(|(_, rest)| rest.is_empty()).map(|(take, _)| take);
            let part = part.filter(|take| matches!(take, Take::Part { after: Some(_), .. }));
            return kept_as(slots, Source::Address(part.or(is_id.then_some(Take::Number))?));
        }
        ([only], _) if only.is_quoted() && only.is_variable() && words.len() == 1 => {
            return kept_as(slots, Source::Given(slots.text(&only.text)));
        }
        _ if slots.says(&["downloaded", "download's", "download"]) && slots.says(&["name", "filename"]) => {
            return kept_as(slots, Source::FileName);
        }
        _ => {}
    }
    let (target, take) = match slots.has("counts") && !bare[0].is_any(&["how", "number"]) {
        true => figure::count(words, elements)?,
        false => figure::figure(words, elements)?,
    };
    let target = slots.placed(target)?;
    one(Primitive::Keep { name: name(slots)?, target, take })
}
