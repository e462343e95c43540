//! Statements that something is there, is not, or is there so many times.

use super::pointer::is_control;
use super::{Built, Phrase, each, expect, one};
use crate::grammar::slots::{Mood, Slots};
use crate::grammar::target::{has_label, sort};
use crate::grammar::token::Token;
use crate::grammar::{names, scope};
use crate::ir::{Check, Comparison, Expected, Primitive, Relation, Target, Text, ToastKind};
use crate::words::lexicon::{self, AUXILIARY, CONTENT, EARLIER, POSITION, Sort, VERB};

pub const PHRASES: &[Phrase] = &[
    Phrase {
        pattern: "(<see> | there <is> | there <does> exist~ | <search>) \
                  [no [more|(sign|mention|trace) of] #not|any|the following [{word} [{word}]] :] {subject}",
        example: r#"I see the "Orders" heading"#,
        build: |slots| seen(slots, is_concrete),
    },
    Phrase {
        pattern: "(verify~|assert~|expect~|wait~ (for [:]|to see)|check~ for|look~ for|locate~\
                  |(verify~|check~|confirm~) [the] (presence|visibility|absence #not) of) {subject}",
        example: r#"Wait for the "Export" button"#,
        build: |slots| seen(slots, is_unmistakable),
    },
    Phrase {
        pattern: "(validate~|observe~|ensure~|check~) {subject}",
        example: r#"Check the error "Card declined""#,
        build: |slots| seen(slots, is_notice),
    },
    Phrase {
        pattern: "{subject}",
        example: r#"Expected: "Saved" toast"#,
        build: |slots| match () {
            () if slots.after_heading && is_headline(slots) => seen(slots, is_plainly_named),
            () if slots.says(&[":"]) && is_headline(slots) => seen(slots, is_notice),
            () => None,
        },
    },
    Phrase {
        pattern: "([it] (shows|displays|<modal> [<not>] (show|display))|it (says|<modal> say)) <the-text> {subject}",
        example: r#"It should show "Saved""#,
        build: |slots| slots.previous().is_none().then(|| seen(slots, |target| target.quoted))?,
    },
    Phrase {
        pattern: "the following {kind} (<does> <appear>|<is> <visible>) [{place}] [:] {quoted} \
                  | <see> the following {kind} {quoted}",
        example: r#"The following error appears: "Name is required""#,
        build: |slots| {
            let kind = slots.target("kind").filter(|kind| !kind.quoted && sort(kind).is_some())?;
            let target = Target { name: Some(slots.value("quoted")?), quoted: true, ..kind };
            presence(slots.placed(target)?, !slots.negated())
        },
    },
    Phrase {
        pattern: "<page> (<does> <show> <the-text>|<is> headed) [no #not] {subject} \
                  | <see> a page (with|containing|saying|showing) <the-text> {subject} \
                  | nothing [on the page] <show> #not {subject}",
        example: r#"The page does not contain "Out of stock""#,
        build: |slots| seen(slots, is_concrete),
    },
    Phrase {
        pattern: "(<is> (told|asked [to confirm]|warned|informed|notified|prompted) [with|that] \
                  | [the] {word} (<does> fail~|<is> (rejected|refused)) with) <the-text> {quoted}",
        example: r#"The login fails with "Wrong password""#,
        build: |slots| {
            let has_subject = slots.has_subject || slots.words("word").is_some_and(|word| word[0].is_word());
            presence(Target::named(slots.value("quoted")?), true).filter(|_| has_subject && !slots.negated())
        },
    },
    Phrase {
        pattern: "<subject> (<is>|can [<adverb>] [<not>] be) (<visible>|<hidden> #not) [{place}]",
        example: r#"The error "Name is required" is no longer shown"#,
        build: visibility,
    },
    Phrase {
        pattern: "<subject> [still|now] [<not>] \
                  (visible|shown|displayed|present|listed|(hidden|gone|absent|removed) #not) [{place}]",
        example: r#""Undo" button not shown"#,
        build: |slots| {
            let is_known = |target: &Target| is_plainly_named(target) || sort(target).is_some();
            slots.subjects_that(is_known).filter(|_| is_headline(slots)).and_then(|_| visibility(slots))
        },
    },
    Phrase {
        pattern: "<subject> <does> (<appear>|<disappear> #not) [{place}]",
        example: r#"A toast "Order placed" appears"#,
        build: visibility,
    },
    Phrase {
        pattern: "<subject> (<is> [one]|<does> (sit~|live~)) {place}",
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
        pattern: "{subject} (<is> [<visible> as]|<does> <appear> as) (a|an|the [only #only]) {kind}",
        example: r#""Buy milk" is the first row"#,
        build: identity,
    },
    Phrase {
        pattern: "<see> {subject} as [a|an|the] {kind}",
        example: r#"I see "Orders" as the heading"#,
        build: identity,
    },
    Phrase {
        pattern: "{subject} (<is> replaced (by|with) #replaced|<does> (change~|switch~|turn~) [back] (to|into)) \
                  {inner} | {inner} (<is> <visible>|<does> <appear>) (instead of|in place of) #replaced {subject}",
        example: r#"The "Follow" button is replaced by "Unfollow""#,
        build: replacement,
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
        pattern: "({subject} (<does> <show>|<is> (down|up|back) to)|<see> [a] {subject} with) <count> {things} \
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
        pattern: "(<see>|there <is>|<page> <does> <show>|<search>|verify~|expect~) <count> {things} \
                  [listed|shown|displayed|left|remaining]",
        example: "I see 2 orders in the list",
        build: |slots| count(slots, countable(slots)?),
    },
    Phrase {
        pattern: "<count> {things} (([<is>] <visible>|<is> (left|returned)|<does> <appear>) [{place}]|<is> {place})",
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
    if let Some((field, text)) = typed_text(&target) {
        let expected = Expected { text: text.clone(), comparison: Comparison::Contains, negated: !visible };
        return expect(field.clone(), Check::Value(expected));
    }
    match sort(&target) {
        _ if !target.quoted && target.name.as_ref().is_some_and(|name| name.to_string().starts_with('/')) => None,
        // A table with no rows still has its header.
        _ if !visible && target.role.as_deref() == Some("row") && target.name.is_none() && target.nth.is_none() => {
            expect(target, Check::Count(0))
        }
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

/// What is seen "in the Name field" is its value. A box or an editor may hold text as any element does.
fn typed_text(target: &Target) -> Option<(&Target, &Text)> {
    let field = target.within.as_deref().filter(|field| field.relation == Relation::Inside)?;
    let is_input = sort(field) == Some(Sort::Field)
        && field.noun.as_deref().is_some_and(|noun| noun != "box" && !noun.ends_with("editor"));
    let is_text = target.quoted && matches!(target.noun.as_deref(), None | Some("text" | "value"));
    Some((field, target.name.as_ref().filter(|name| is_input && is_text && !name.is_empty())?))
}

/// A text that is said to be a heading, a link, the first row or the only result.
fn identity(slots: &Slots) -> Built {
    let text = slots.only_subject().filter(|text| text.quoted && text.noun.is_none() && text.within.is_none())?;
    if slots.has("only") {
        let things = slots.target("kind").filter(|things| !has_label(things) && !slots.negated())?;
        let noun = things.noun.clone().or_else(|| things.name.as_ref().map(|name| name.to_string().as_str().into()));
        let seen = presence(Target { within: things.within.clone(), ..text }, true)?;
        return Some([seen, expect(Target { name: None, noun, ..things }, Check::Count(1))?].concat());
    }
    let kind = slots.target("kind")?;
    if kind.nth.is_some() {
        return expect(kind, if slots.negated() { Check::NotText(text.name?) } else { Check::Text(text.name?) });
    }
    let kind =
        Some(kind).filter(|kind| kind.name.is_none() && matches!(sort(kind), Some(Sort::Control | Sort::Other)))?;
    presence(Target { name: text.name, quoted: true, ..kind }, !slots.negated())
}

/// A control that gets another label can no longer be found by the old one.
fn replacement(slots: &Slots) -> Built {
    let old = slots.only_subject().filter(|old| has_label(old) && !slots.negated())?;
    let mut new = slots.target("inner").filter(|new| has_label(new) && (slots.has("replaced") || is_control(&old)))?;
    if new.noun.is_none() {
        (new.noun, new.role) = (old.noun.clone(), old.role.clone());
    }
    new.within = new.within.or_else(|| old.within.clone());
    let gone = if slots.has("replaced") { presence(old, false)? } else { Vec::new() };
    Some([presence(new, true)?, gone].concat())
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
    if slots.negated() && names::may_be_message(slots.tokens) {
        return None;
    }
    let is_test_data = |target: &Target| slots.says(&["there"]) && slots.sets_scene(target);
    let targets = slots.subjects_that(|target| is_known(target) && !is_test_data(target))?;
    each(Some(targets).filter(|_| slots.negated() || !slots.is_generic("subject"))?, |target| {
        presence(target, !slots.negated())
    })
}

fn is_notice(target: &Target) -> bool {
    target.quoted && matches!(sort(target), Some(Sort::Message | Sort::Toast))
}

/// A quoted text with no word beside it that could be a verb.
fn is_plainly_named(target: &Target) -> bool {
    target.quoted && (target.noun.is_none() || sort(target).is_some())
}

/// Whether words without a verb make a statement, as `Make Save button visible` does not.
pub fn is_headline(slots: &Slots) -> bool {
    let first = &slots.tokens[0];
    let is_name = !first.has(VERB) || slots.tokens.get(1..2).and_then(lexicon::noun).is_some();
    slots.mood == Mood::Outcome && first.capital || is_name && slots.mood != Mood::Given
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
    // "No links are shown" is about all of them, but "the row is gone" about one.
    let words = slots
        .words("subject")
        .filter(|words| !slots.is_generic("subject") || slots.negated() && !words[0].is("the"))?;
    let targets = slots.subjects_that(|target| is_element(target, words) && verb_means_visible(slots, target))?;
    each(targets, |target| presence(slots.placed(target)?, !slots.negated()))
}

/// "The cookie notice bar" is an element, but "the data" and "Search results" are prose.
fn is_element(target: &Target, words: &[Token]) -> bool {
    let is_singular = words.last().is_some_and(|last| crate::words::singular_of(&last.text).is_none());
    if words[0].is("the") {
        let is_description = words.len() > 2 && is_singular && target.within.is_none() && !is_data(&words[1..]);
        return is_description || is_concrete(target) || sort(target) == Some(Sort::Region);
    }
    // The first word of a sentence has a capital, whatever it is.
    let may_be_prose = !target.quoted && target.noun.is_none() && !words[0].capital && !words[0].is_variable();
    let is_prose = may_be_prose && words.get(1).map_or(!is_singular || words[0].has(CONTENT), |second| !second.capital);
    !is_prose && (is_concrete(target) || sort(target) == Some(Sort::Region))
}

/// "The old name" and "the product information" stand for texts that the step does not give.
fn is_data(words: &[Token]) -> bool {
    const ENDINGS: &[&str] = &["information", "info", "content", "value", "data", "state", "result", "name", "date"];
    words[0].has(EARLIER)
        || words[0].is_any(&["old", "previous", "current", "default"])
        || words[words.len() - 1].is_any(ENDINGS)
}

/// A dialog that "is closed" has gone, but a ticket has not. A user who "exists" is test data.
fn verb_means_visible(slots: &Slots, target: &Target) -> bool {
    if slots.has("opens") {
        let is_event = !slots.negated() && !slots.tokens.iter().any(|word| word.has(AUXILIARY));
        return match sort(target) {
            None => is_event && target.quoted && target.noun.is_none(),
            Some(sort) => matches!(sort, Sort::Region | Sort::Menu | Sort::Page | Sort::Toast | Sort::Field),
        };
    }
    if slots.has("placed") {
        return target.quoted
            && slots.words("place").is_some_and(|place| {
                lexicon::final_noun(place).is_some() || place.iter().any(|word| word.is("results"))
            });
    }
    if slots.has("notice") {
        return matches!(sort(target), Some(Sort::Message | Sort::Toast))
            && (target.quoted || !slots.says(&["received"]));
    }
    if slots.has("control") {
        return matches!(sort(target), Some(Sort::Control | Sort::Field | Sort::Choice | Sort::Toggle));
    }
    let is_record = slots.is_setup() || target.noun.is_some() && target.within.is_none() && !slots.has("place");
    !(slots.says(&["exist", "exists"]) && sort(target).is_none() && is_record)
}

/// What is not, in the place where the clause before said that something is.
fn contrast(slots: &Slots) -> Built {
    let Primitive::Expect { target: seen, check } = slots.previous()? else { return None };
    let unseen = slots.subjects_that(|target| slots.negated() && target.quoted && target.within.is_none())?;
    each(unseen, |target| match check {
        Check::Visible => presence(Target { within: seen.within.clone(), ..target }, false),
        Check::Text(_) => expect(seen.clone(), Check::NotText(target.name?)),
        _ => None,
    })
}

/// Elements inside another. A lone text with no noun is the content of the whole, which another phrase reads.
fn member(slots: &Slots) -> Built {
    let members = slots.targets("inner")?;
    let whole = slots.only_subject().filter(|whole| match sort(whole) {
        Some(sort) => matches!(sort, Sort::Region | Sort::Item | Sort::Menu | Sort::Toast | Sort::Page),
        // "The board has a list" is about the page, but "the plan has a feature" is test data.
        None => {
            !slots.is_setup()
                && !whole.quoted
                && !is_viewer(slots, whole)
                && members.iter().all(|member| member.role.is_some() || sort(member) == Some(Sort::Item))
        }
    })?;
    let is_member = |member: &Target| match member.noun {
        Some(_) => member.quoted || sort(member).is_some(),
        None => !member.quoted && members.len() > 2,
    };
    if !members.iter().all(|member| has_label(member) && is_member(member)) {
        return None;
    }
    each(members, |member| presence(scope::place(member, whole.clone())?, !slots.negated()))
}

/// Whether the subject is someone who looks at the page, and so no place on it.
pub fn is_viewer(slots: &Slots, subject: &Target) -> bool {
    let is_shown_something = |pair: &[Token]| {
        pair[0].is_any(&["offered", "shown", "presented"])
            && (pair[1].is_quoted() || pair[1].is_any(&["a", "an", "the", "no"]))
    };
    let name = subject.name.as_ref().and_then(Text::as_literal).filter(|_| !has_label(subject));
    let is_person = name.is_some_and(super::rules::is_person) && slots.says(&["has", "have"]);
    sort(subject).is_none() && (is_person || slots.tokens.windows(2).any(is_shown_something))
}

/// "No Save button" is an absence, which another phrase reads; "no posts" is a count.
fn countable(slots: &Slots) -> Option<Target> {
    slots.things("things").filter(|things| !slots.has("zero") || !is_concrete(things))
}

fn count(slots: &Slots, target: Target) -> Built {
    // No test can tell that there are "no errors".
    let is_countable = target.name.is_some() || sort(&target) != Some(Sort::Message);
    let is_elsewhere =
        slots.mood == Mood::Given || slots.sets_scene(&target) || target.noun.as_deref() == Some("email");
    let is_text = slots.has("zero") && names::may_be_message(slots.tokens);
    let number = slots.number().filter(|_| is_countable && !is_text && !is_elsewhere && !slots.negated())?;
    expect(target, Check::Count(number))
}
