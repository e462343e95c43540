//! Checks on a whole list or table, and that no error shows.

use super::values::fact;
use super::{Built, Phrase, one};
use crate::grammar::business::{amount, figure, table};
use crate::grammar::scope;
use crate::grammar::slots::Slots;
use crate::grammar::target::{has_label, of_role};
use crate::ir::business::{Business, Fact, Rows};
use crate::ir::{Primitive, Target};

pub const PHRASES: &[Phrase] = &[
    Phrase {
        pattern: "(every|each [of the]|all [of] [the]|(no|none of [the]) #none) {things} \
                  (<does> (<show>|mention~|carry~|carries|bear~) | <is> [marked [as]|labelled|labeled|tagged [as|with]|in|for|from|set to] #is) \
                  [the|a|an] [{caption}] [of|set to|:] ({quoted}|{word}) [(in|under|as) {column}]",
        example: r#"Every order in the list has the status "Open""#,
        build: every,
    },
    Phrase {
        pattern: "{column} <does> (<show>|<is>) only {quoted} \
                  | {column} (<is>|<does> <show>) {quoted} (in|for|on) (every|each|all [the]) {things} \
                  | (every|each|all [the]) (value|values|cell|cells|entry|entries) (in|of|under) {column} (<is>|<does> <show>) {quoted}",
        example: r#"The Status column shows only "Open""#,
        build: |slots| {
            let (name, is_column) = amount::column(slots.words("column")?)?;
            let things =
                slots.optional("things", |slots, slot| figure::things(slots.words(slot)?, slots.elements, false))?;
            let every = Fact::Every { text: slots.value("quoted")?, caption: Some(name), is_column, negated: false };
            let is_meant = is_column || things.is_some();
            fact(things.map_or(of_role("row", Target::default()), |things| things.0), every)
                .filter(|_| is_meant && !slots.negated())
        },
    },
    Phrase {
        pattern: "{subject} (<is> [shown|listed|displayed] | <does> <appear>) \
                  ((sorted|ordered) [<order>] [(by|on) {column}] [[,] <order>] | <order> [(by|of) {column}])",
        example: "The table is sorted by Amount, descending",
        build: sorted,
    },
    Phrase {
        pattern: "((<page>|{subject}) <does> (<show>|look~ like|consist~ of) | {subject} <is> | <see>) [(exactly|only|just) #only] <rows> \
                  [[,] <in-order> #ordered]",
        example: "The table has exactly these rows:",
        build: |slots| fact(table_of(slots)?, Fact::Rows(rows(slots)?)),
    },
    Phrase {
        pattern: "no <error> [(<is> [<visible>|reported]|<does> (<appear>|occur~)|shown|displayed|visible)] | there <is> (no|<not> [an|any]) <error> [shown|displayed] \
                  | (<see>|<page> <does> <show>) (no #no|an|any) <error> | (an|any) <error> (<is> <visible>|<does> <appear>)",
        example: "No error is shown",
        build: |slots| {
            let is_denied = slots.says(&["no"]) && !slots.says(&["longer"]);
            // In `see No Errors`, those are the page's words.
            let is_text = slots.tokens.iter().skip(1).any(|word| word.capital);
            one(Primitive::Business(Business::ExpectNoError)).filter(|_| is_denied != slots.negated() && !is_text)
        },
    },
];

pub fn rows(slots: &Slots) -> Option<Rows> {
    let cells = table::rows(slots.elements.context).filter(|_| !slots.negated())?;
    Some(Rows { cells, only: slots.has("only"), in_order: slots.has("ordered") })
}

/// Its columns find a table, so one that is only described needs no other finding.
fn table_of(slots: &Slots) -> Option<Target> {
    let Some(words) = slots.words("subject") else { return Some(Target::default()) };
    let is_file = words
        .iter()
        .any(|word| !word.capital && word.is_any(&["file", "export", "download", "response"]) || word.is("csv"));
    let is_plain = words.len() <= 4 && words.iter().all(|word| word.is_word() && !word.capital && !word.is_variable());
    let named =
        slots.elements.target(words).filter(|table| has_label(table) || table.nth.is_some() || table.within.is_some());
    named.filter(|table| !scope::is_ambient(table)).or(is_plain.then(Target::default)).filter(|_| !is_file)
}

fn every(slots: &Slots) -> Built {
    let (things, head) = figure::things(slots.words("things")?, slots.elements, false)?;
    let is_shown = |word: &crate::grammar::token::Token| {
        word.is_any(&["listed", "visible", "remaining", "shown", "displayed", "single", "search", "table"])
    };
    // Rows cannot tell which of them are "open".
    // A title in capitals is that of their table.
    let is_titled = head.len() > 1 && head.iter().all(|word| word.capital);
    (things.name.is_some() || is_titled || head[..head.len() - 1].iter().all(is_shown)).then_some(())?;
    let things = match is_titled && things.within.is_none() {
        true => {
            let title = Target::named(crate::ir::Text::literal(&crate::grammar::token::join(head)));
            scope::place(of_role("row", Target::default()), of_role("table", title))?
        }
        false => things,
    };
    let is_control = things.role.as_deref().is_some_and(|role| !crate::page::roles::ROWS.contains(&role));
    let word = slots.words("word").filter(|word| !word[0].is_quoted() && (word[0].capital || word[0].is_variable()));
    let text = slots
        .value("quoted")
        .or_else(|| slots.value("word").filter(|_| word.is_some()))
        .filter(|text| !text.is_empty())?;
    let caption = slots.optional("caption", |slots, slot| amount::label(slots.words(slot)?))?;
    let column = slots.optional("column", |slots, slot| amount::column(slots.words(slot)?))?;
    // With no caption, the plain sentence `No row contains "bob"` is an absence that needs no list.
    let is_absence = slots.says(&["no"]) && caption.is_none() && column.is_none() && things.role.is_some();
    let is_column = column.as_ref().is_some_and(|column| column.1);
    // `is "Open"` is about a whole value, as `has the status "Open"` is.
    let caption = column
        .map(|column| column.0)
        .or(caption.filter(|word| word != "text"))
        .or(slots.has("is").then(|| "value".to_owned()));
    let every = Fact::Every { text, caption, is_column, negated: slots.has("none") };
    fact(things, every).filter(|_| !slots.negated() && !is_control && !is_absence)
}

fn sorted(slots: &Slots) -> Built {
    let words = slots.words("subject")?;
    let own = amount::column(words).filter(|column| column.1);
    let by = slots.optional("column", |slots, slot| amount::column(slots.words(slot)?))?;
    let is_told = slots.has("up") || slots.has("down");
    (!(slots.negated() || slots.has("up") && slots.has("down"))
        && (is_told || slots.says(&["sorted"]) || by.is_some()))
    .then_some(())?;
    let descending = slots.has("down");
    match (own, by) {
        (Some(_), Some(_)) => None,
        (Some((name, _)), None) => fact(Target::default(), Fact::Sorted { column: Some(name), descending }),
        (None, Some((name, _))) => fact(table_of(slots)?, Fact::Sorted { column: Some(name), descending }),
        (None, None) if slots.says(&["alphabetically", "alphabetical", "z", "a-z", "z-a"]) => {
            let list = slots.target("subject").filter(|list| matches!(list.role.as_deref(), Some("list" | "table")));
            let items = match list {
                Some(list) => scope::place(Target { noun: Some("item".into()), ..Target::default() }, list)?,
                None => figure::things(amount::skipping(words, &["the"]), slots.elements, true)?.0,
            };
            fact(items, Fact::Sorted { column: None, descending })
        }
        (None, None) => None,
    }
}
