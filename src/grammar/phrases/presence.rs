//! Statements that something is there, is not, or is there so many times.

use super::{Built, Phrase, each, expect, one};
use crate::grammar::lexicon::{self, AUXILIARY, POSITION, Sort};
use crate::grammar::scope;
use crate::grammar::slots::{Mood, Slots};
use crate::grammar::target::{has_label, sort};
use crate::grammar::token::Token;
use crate::ir::{Check, Primitive, Target, ToastKind};

pub const PHRASES: &[Phrase] = &[
    Phrase {
        pattern: "(<see> | there <is> | there <does> exist~) [no #not|any|the following [{word}] :] {subject}",
        example: r#"I see the "Orders" heading"#,
        build: |slots| seen(slots, is_concrete),
    },
    Phrase {
        pattern: "(verify~|assert~|expect~|wait~ (for [:]|to see)|check~ for|look~ for\
                  |(verify~|check~|confirm~) [the] (presence|absence #not) of) {subject}",
        example: r#"Wait for the "Export" button"#,
        build: |slots| seen(slots, is_unmistakable),
    },
    Phrase {
        pattern: "<page> (<does> <show> <the-text>|<is> headed) [no #not] {subject} \
                  | nothing [on the page] <show> #not {subject}",
        example: r#"The page does not contain "Out of stock""#,
        build: |slots| seen(slots, is_concrete),
    },
    Phrase {
        pattern: "<subject> (<is>|can be|can not be #not) (<visible>|<hidden> #not) [{place}]",
        example: r#"The error "Name is required" is no longer shown"#,
        build: visibility,
    },
    Phrase {
        pattern: "<subject> <does> (<appear>|<disappear> #not) [{place}]",
        example: r#"A toast "Order placed" appears"#,
        build: visibility,
    },
    Phrase {
        pattern: "<subject> <is> {place}",
        example: r#""Buy milk" is in the "Done" column"#,
        build: |slots| {
            // A position only breaks ties, so "is at the top" would check less than it says.
            let is_position = slots.words("place")?.iter().any(|word| word.has(POSITION));
            let is_named = slots.words("subject")?.iter().any(Token::is_quoted);
            visibility(slots).filter(|_| is_named && !is_position)
        },
    },
    Phrase {
        pattern: "{subject} (<does> move~|<is> (moved|added)) [back] (to|into) {target}",
        example: r#""Buy milk" moves to the "Done" column"#,
        build: |slots| {
            let (items, place) = (slots.subjects_that(|item| item.quoted)?, slots.target("target")?);
            each(items, |item| presence(scope::place(item, place.clone())?, !slots.negated()))
        },
    },
    Phrase {
        pattern: "no {subject} <show> {quoted}",
        example: r#"No row contains "Alpha""#,
        build: |slots| {
            let item = slots.target("subject").filter(|item| item.name.is_none() && sort(item) == Some(Sort::Item))?;
            presence(Target { name: Some(slots.value("quoted")?), quoted: true, ..item }, false)
        },
    },
    Phrase {
        pattern: "{subject} <is> | not #not {subject}",
        example: r#""Alpha" is listed but "Beta" is not"#,
        build: contrast,
    },
    Phrase {
        pattern: "[{subject}] <does> <show> [no #not] {inner}",
        example: r#"The dialog has a "Cancel" button"#,
        build: member,
    },
    Phrase {
        pattern: "{subject} (<does> <show>|<is> (down|up|back) to) <count> {things} \
                  [[,] (not counting|excluding|besides|apart from|without) the header [row]]",
        example: "The table has 3 rows",
        build: |slots| {
            let whole = slots.only_subject().filter(|whole| {
                !matches!(sort(whole), Some(Sort::Other | Sort::Message | Sort::Toast | Sort::Field | Sort::Control))
            })?;
            let things = slots.things("things").filter(|things| !(slots.has("zero") && has_label(things)))?;
            count(slots, scope::place(things, whole)?)
        },
    },
    Phrase {
        pattern: "(<see>|there <is>|<page> <does> <show>|verify~|expect~) <count> {things} [listed|shown|displayed]",
        example: "I see 2 orders in the list",
        build: |slots| count(slots, countable(slots)?),
    },
    Phrase {
        pattern: "<count> {things} ([<is>] <visible>|<does> <appear>) [{place}]",
        example: "3 results are shown",
        build: |slots| count(slots, slots.placed(countable(slots)?)?),
    },
    Phrase {
        pattern: "([the] (number|count) of [visible] {things} | [the] [visible] {things} count) (<is>|equals) \
                  {number}",
        example: "The number of rows is 4",
        build: |slots| count(slots, slots.things("things")?),
    },
    Phrase {
        pattern: "({subject} (<does> (<appear>|occur~)|<is> <visible>) | (<see>|<page> <does> <show>) {subject}) \
                  <times> [{place}]",
        example: r#""Required" appears twice"#,
        build: |slots| each(slots.subjects_that(is_concrete)?, |target| count(slots, slots.placed(target)?)),
    },
];

pub fn presence(target: Target, visible: bool) -> Built {
    let is_labelled = target.quoted || has_label(&target) && toast_kind(&target).is_none();
    match sort(&target) {
        Some(Sort::Page) if visible && target.name.is_some() && target.within.is_none() => {
            one(Primitive::ExpectPage { page: target })
        }
        Some(Sort::Toast) if visible && target.within.is_none() && (is_labelled || is_any_toast(&target)) => {
            one(Primitive::ExpectToast { kind: toast_kind(&target), text: target.name.filter(|_| is_labelled) })
        }
        Some(Sort::Message) if !target.quoted => None,
        _ if target.role.as_deref() == Some("tab") && !has_label(&target) => None,
        _ => expect(target, if visible { Check::Visible } else { Check::NotVisible }),
    }
}

/// "A success toast" is any toast of its kind, but "the cookie banner" is one element.
pub fn is_any_toast(target: &Target) -> bool {
    target.name.is_none() && target.noun.as_deref() != Some("banner") || toast_kind(target).is_some()
}

pub fn toast_kind(target: &Target) -> Option<ToastKind> {
    let description = target.name.as_ref().filter(|_| !target.quoted).map(|name| name.to_string().to_lowercase());
    target.looks.iter().chain(&description).find_map(|word| match word.as_str() {
        "success" => Some(ToastKind::Success),
        "error" | "failure" => Some(ToastKind::Error),
        "warning" => Some(ToastKind::Warning),
        "info" | "information" => Some(ToastKind::Info),
        _ => None,
    })
}

fn seen(slots: &Slots, is_known: fn(&Target) -> bool) -> Built {
    each(slots.subjects_that(is_known)?, |target| presence(target, !slots.negated()))
}

/// "Verify the total" does not say what about it, so a bare verb needs more than a description.
fn is_unmistakable(target: &Target) -> bool {
    target.quoted
        || target.role.is_some()
        || target.noun.as_deref() == Some("element")
        || target.hint.selector.is_some()
        || sort(target) == Some(Sort::Toast)
}

/// Whether a test could tell it from the rest of the page.
fn is_concrete(target: &Target) -> bool {
    has_label(target)
        || target.role.is_some()
        || target.hint.selector.is_some()
        || target.hint.test_id.is_some()
        || matches!(sort(target), Some(Sort::Control | Sort::Field | Sort::Toast | Sort::Page | Sort::Other))
        || target.name.is_none() && sort(target) == Some(Sort::Region)
}

fn visibility(slots: &Slots) -> Built {
    let words = slots.words("subject")?;
    let targets = slots.subjects_that(|target| is_element(target, words) && verb_means_visible(slots, target))?;
    each(targets, |target| presence(slots.placed(target)?, !slots.negated()))
}

/// "The cookie notice bar" is an element, but "the data" and "Search results" are prose.
fn is_element(target: &Target, words: &[Token]) -> bool {
    let is_singular = words.last().is_some_and(|last| lexicon::singular(&last.text).is_none());
    if words[0].is("the") {
        let is_description = words.len() > 2 && is_singular && target.within.is_none();
        return is_description || is_concrete(target) || sort(target) == Some(Sort::Region);
    }
    // The first word of a sentence has a capital, whatever it is.
    let may_be_prose = !target.quoted && target.noun.is_none() && !words[0].capital && !words[0].is_variable();
    let is_prose = may_be_prose && words.get(1).map_or(!is_singular, |second| !second.capital);
    !is_prose && (is_concrete(target) || sort(target) == Some(Sort::Region))
}

/// A dialog that "is closed" has gone, but a ticket has not. Before the test, a user who "exists" is test data.
fn verb_means_visible(slots: &Slots, target: &Target) -> bool {
    if slots.has("opens") {
        let is_event = !slots.negated() && !slots.tokens.iter().any(|word| word.has(AUXILIARY));
        return match sort(target) {
            None => is_event && target.quoted && target.noun.is_none(),
            Some(sort) => matches!(sort, Sort::Region | Sort::Menu | Sort::Page | Sort::Toast | Sort::Field),
        };
    }
    if slots.has("control") {
        return matches!(sort(target), Some(Sort::Control | Sort::Field | Sort::Choice | Sort::Toggle));
    }
    !(slots.says(&["exist", "exists"]) && sort(target).is_none() && slots.is_setup())
}

/// What is not, in the place where the clause before said that something is.
fn contrast(slots: &Slots) -> Built {
    let Primitive::Expect { target: seen, check: Check::Visible } = slots.previous()? else { return None };
    let unseen = slots.subjects_that(|target| slots.negated() && target.quoted && target.within.is_none())?;
    each(unseen, |target| presence(Target { within: seen.within.clone(), ..target }, false))
}

/// Elements inside another. A lone text with no noun is the content of the whole, which another phrase reads.
fn member(slots: &Slots) -> Built {
    let whole = slots.only_subject().filter(|whole| {
        matches!(sort(whole), Some(Sort::Region | Sort::Item | Sort::Menu | Sort::Toast | Sort::Page))
    })?;
    let members = slots.targets("inner")?;
    let is_member = |member: &Target| match member.noun {
        Some(_) => member.quoted || sort(member).is_some(),
        None => !member.quoted && members.len() > 2,
    };
    if !members.iter().all(|member| has_label(member) && is_member(member)) {
        return None;
    }
    each(members, |member| presence(scope::place(member, whole.clone())?, !slots.negated()))
}

/// "No Save button" is an absence, which another phrase reads; "no posts" is a count.
fn countable(slots: &Slots) -> Option<Target> {
    slots.things("things").filter(|things| !slots.has("zero") || !is_concrete(things))
}

fn count(slots: &Slots, target: Target) -> Built {
    // No test can tell that there are "no errors".
    let is_countable = target.name.is_some() || sort(&target) != Some(Sort::Message);
    let number = slots.number().filter(|_| is_countable && slots.mood != Mood::Given && !slots.negated())?;
    expect(target, Check::Count(number))
}
