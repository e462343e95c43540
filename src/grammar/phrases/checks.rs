//! Statements about elements.

use super::{Built, Phrase, each, one};
use crate::grammar::lexicon::{self, Sort};
use crate::grammar::scope;
use crate::grammar::slots::{Mood, Slots};
use crate::grammar::target::{has_label, sort};
use crate::ir::{Check, Comparison, Expected, Primitive, Relation, Target, Text, ToastKind};

pub const PHRASES: &[Phrase] = &[
    Phrase {
        pattern: "(<see> | there <is> | there <does> exist~) [no #not|any] {subject}",
        example: r#"I see the "Orders" heading"#,
        build: |slots| each(slots.subjects()?, |target| presence(Some(target).filter(is_concrete)?, !slots.negated())),
    },
    Phrase {
        pattern: "(verify~|assert~|expect~|wait~ for [:]|check~ for|look~ for|(verify~|check~|confirm~) [the] (presence|absence #not) of) {subject}",
        example: r#"Wait for the "Export" button"#,
        build: |slots| {
            let is_named = |target: &Target| {
                target.quoted
                    || target.role.is_some()
                    || target.hint.selector.is_some()
                    || sort(target) == Some(Sort::Toast)
            };
            each(slots.subjects()?, |target| presence(Some(target).filter(is_named)?, !slots.negated()))
        },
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
            visibility(slots)
                .filter(|_| slots.words("subject").is_some_and(|words| words.iter().any(|word| word.is_quoted())))
        },
    },
    Phrase {
        pattern: "<page> <does> <show> <the-text> [no #not] {subject}",
        example: r#"The page does not contain "Out of stock""#,
        build: |slots| each(slots.subjects()?, |target| presence(Some(target).filter(is_concrete)?, !slots.negated())),
    },
    Phrase {
        pattern: "[{subject}] <does> <show> <the-text> {values}",
        example: r#"The row for "alice" shows "Active""#,
        build: content,
    },
    Phrase {
        pattern: "[the text (of|in)] {subject} <is> [exactly|equal to|set to #holds|(filled|prefilled|pre-filled|populated) [in] with #holds|labelled|labeled|titled|marked [as]|(shown|displayed|listed) as|(changed|updated|reset) to|:] {values}",
        example: r#"The total is "$12.50""#,
        build: content,
    },
    Phrase {
        pattern: "{subject} (<does> <appear>|<is> <visible>) [,] (asking|saying|reading|showing|stating|containing #contains|with|that (says|reads)|:) <the-text> {values}",
        example: r#"A dialog opens asking "Delete this post?""#,
        build: |slots| content(slots).filter(|_| !slots.negated()),
    },
    Phrase {
        pattern: "[{subject}] <does> <show> [no #not] {inner}",
        example: r#"The dialog has a "Cancel" button"#,
        build: |slots| {
            let [outer] = <[Target; 1]>::try_from(slots.subjects()?).ok()?;
            let is_container =
                matches!(sort(&outer), Some(Sort::Region | Sort::Item | Sort::Menu | Sort::Toast | Sort::Page));
            each(slots.targets("inner").filter(|_| is_container)?, |inner| {
                let is_element = inner.noun.is_some() && has_label(&inner) && (sort(&inner).is_some() || inner.quoted);
                presence(scope::place(Some(inner).filter(|_| is_element)?, outer.clone())?, !slots.negated())
            })
        },
    },
    Phrase {
        pattern: "([the] value (of|in) {subject} <compare> | {subject} value <compare> \
                  | {subject} <does> (has|have|keep~|retain~|show~|contain~) [the|a|its] value [of|:]) {value}",
        example: r#"The Email field has the value "a@example.test""#,
        build: |slots| {
            let expected =
                Expected { text: slots.value("value")?, comparison: comparison(slots), negated: slots.negated() };
            each(slots.subjects()?, |target| expect(target, Check::Value(expected.clone())))
        },
    },
    Phrase {
        pattern: "({subject} <does> (has|have|show~) {value} [as] selected | {value} <is> (selected|chosen) (in|from|for|as) {subject})",
        example: r#""France" is selected in the Country dropdown"#,
        build: |slots| {
            let expected =
                Expected { text: slots.value("value")?, comparison: Comparison::Equals, negated: slots.negated() };
            let is_list = |target: &Target| matches!(sort(target), None | Some(Sort::Choice | Sort::Field));
            each(slots.subjects()?, |target| expect(Some(target).filter(is_list)?, Check::Value(expected.clone())))
        },
    },
    Phrase {
        pattern: "{subject} (<is> (empty|blank|cleared|emptied) | <does> (has|have|contain~) no (value|text))",
        example: "The Password field is empty",
        build: |slots| {
            each(slots.subjects()?, |target| match target.role.as_deref() {
                Some("list" | "table") if !slots.negated() => {
                    let (noun, role) =
                        if target.role.as_deref() == Some("list") { ("item", "listitem") } else { ("row", "row") };
                    let entry = Target { noun: Some(noun.into()), role: Some(role.into()), ..Target::default() };
                    expect(scope::place(entry, target)?, Check::Count(0))
                }
                _ if is_field(&target)
                    || target.noun.is_none() && has_label(&target)
                    || target.hint.selector.is_some() =>
                {
                    let expected =
                        Expected { text: Text::default(), comparison: Comparison::Equals, negated: slots.negated() };
                    expect(target, Check::Value(expected))
                }
                _ => None,
            })
        },
    },
    Phrase {
        pattern: "[{subject} <is> | <is>] (checked|ticked|(switched|turned|toggled) on|(on|selected) #loose \
                  | (unchecked|unticked|(switched|turned|toggled) off|(off|unselected|deselected) #loose) #not)",
        example: r#""Remember me" is not ticked"#,
        build: |slots| {
            let fits = |target: &Target| {
                !slots.has("loose")
                    || sort(target) == Some(Sort::Toggle)
                    || target.noun.is_none()
                        && target.quoted
                        && !slots.tokens.iter().any(|word| word.text.ends_with("selected"))
            };
            state(slots, Check::Checked, Check::Unchecked)
                .filter(|_| slots.subjects().is_some_and(|all| all.iter().all(fits)))
        },
    },
    Phrase {
        pattern: "[{subject} <is> | <is>] (enabled|clickable|editable|(disabled|(greyed|grayed) out|greyed-out|grayed-out) #not) [{place}]",
        example: "The Save button is disabled",
        build: |slots| state(slots, Check::Enabled, Check::Disabled),
    },
    Phrase {
        pattern: "([{subject}] (<is> (focused|focussed|in focus) | <does> (has|have|get~|receive~|take~|keep~|gain~) [the] [keyboard] focus) \
                  | [the] (focus|cursor) (<is> (on|in)|<does> (move~|return~|go~) to) {subject} | focused)",
        example: "The Search field has the focus",
        build: |slots| state(slots, Check::Focused, Check::Focused).filter(|_| !slots.negated()),
    },
    Phrase {
        pattern: "{subject} <does> <show> <count> {things} [[,] (not counting|excluding|besides|apart from|without) the header [row]]",
        example: "The table has 3 rows",
        build: |slots| {
            let [outer] = <[Target; 1]>::try_from(slots.subjects()?).ok()?;
            let is_container =
                !matches!(sort(&outer), Some(Sort::Other | Sort::Message | Sort::Toast | Sort::Field | Sort::Control));
            count(slots, scope::place(slots.things("things").filter(|_| is_container)?, outer)?)
        },
    },
    Phrase {
        pattern: "(<see>|there <is>|<page> <does> <show>|verify~|expect~) <count> {things} [listed|shown|displayed]",
        example: "I see 2 orders in the list",
        build: |slots| {
            count(slots, slots.things("things").filter(|things| !(slots.has("zero") && things.name.is_some()))?)
        },
    },
    Phrase {
        pattern: "<count> {things} ([<is>] <visible>|<does> <appear>) [{place}]",
        example: "3 results are shown",
        build: |slots| {
            count(
                slots,
                placed(slots, slots.things("things").filter(|things| !(slots.has("zero") && things.name.is_some()))?)?,
            )
        },
    },
    Phrase {
        pattern: "([the] (number|count) of [visible] {things} | [the] [visible] {things} count) (<is>|equals) {number}",
        example: "The number of rows is 4",
        build: |slots| count(slots, slots.things("things")?),
    },
    Phrase {
        pattern: "({subject} (<does> (<appear>|occur~)|<is> <visible>) | <see> {subject}) <times> [{place}]",
        example: r#""Required" appears twice"#,
        build: |slots| {
            each(slots.subjects()?, |target| count(slots, placed(slots, Some(target).filter(is_concrete)?)?))
        },
    },
    Phrase {
        pattern: "(<page>|{subject}) <does> (match~|has|have) [the|this] [following] [aria|accessibility] (snapshot|structure) [below]",
        example: "The navigation matches this snapshot:",
        build: |slots| {
            let target = slots.optional("subject", Slots::target)?.unwrap_or_default();
            expect(target, Check::Structure(slots.elements.context.block.filter(|_| !slots.negated())?.to_owned()))
        },
    },
];

fn expect(target: Target, check: Check) -> Built {
    one(Primitive::Expect { target: Some(target).filter(|target| !scope::is_ambient(target))?, check })
}

pub fn comparison(slots: &Slots) -> Comparison {
    let marks =
        [("contains", Comparison::Contains), ("starts", Comparison::StartsWith), ("ends", Comparison::EndsWith)];
    marks.into_iter().find(|(mark, _)| slots.has(mark)).map_or(Comparison::Equals, |(_, comparison)| comparison)
}

fn is_field(target: &Target) -> bool {
    matches!(sort(target), Some(Sort::Field | Sort::Choice))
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

/// The target, in the scope that follows the verb: `is shown in the dialog`.
fn placed(slots: &Slots, target: Target) -> Option<Target> {
    match slots.words("place") {
        Some(words) if words[0].is("for") && !words.iter().any(|word| word.is_quoted() || word.capital) => None,
        Some(words) => scope::place(target, slots.elements.scope(words)?),
        None => Some(target),
    }
}

fn visibility(slots: &Slots) -> Built {
    let words = slots.words("subject")?;
    each(slots.subjects()?, |target| {
        // A ticket that "is closed" is still there.
        let can_open =
            matches!(sort(&target), Some(Sort::Region | Sort::Menu | Sort::Page | Sort::Toast | Sort::Field));
        let is_singular = lexicon::singular(&words[words.len() - 1].text).is_none();
        let is_described = words[0].is("the") && is_singular && sort(&target) != Some(Sort::Message)
            || sort(&target) == Some(Sort::Region);
        // The first word has a capital, whatever it is.
        let is_prose = !target.quoted
            && target.noun.is_none()
            && words[0].offset == slots.tokens[0].offset
            && !words[0].capital
            && words.len() > 1
            && !words[1].capital
            && !words[0].is("the");
        let is_fixture = slots.tokens.iter().any(|word| word.is_any(&["exist", "exists"]))
            && sort(&target).is_none()
            && slots.is_setup();
        let fits =
            (is_concrete(&target) || is_described) && !is_fixture && !is_prose && (can_open || !slots.has("opens"));
        presence(placed(slots, Some(target).filter(|_| fits)?)?, !slots.negated())
    })
}

fn presence(target: Target, visible: bool) -> Built {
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
fn is_any_toast(target: &Target) -> bool {
    target.name.is_none() && target.noun.as_deref() != Some("banner") || toast_kind(target).is_some()
}

fn toast_kind(target: &Target) -> Option<ToastKind> {
    let description = target.name.as_ref().filter(|_| !target.quoted).map(|name| name.to_string().to_lowercase());
    target.looks.iter().chain(&description).find_map(|word| match word.as_str() {
        "success" => Some(ToastKind::Success),
        "error" | "failure" => Some(ToastKind::Error),
        "warning" => Some(ToastKind::Warning),
        "info" | "information" => Some(ToastKind::Info),
        _ => None,
    })
}

fn content(slots: &Slots) -> Built {
    let texts = slots.values("values")?;
    let words = slots.words("values")?;
    let is_amount = !words[0].is_quoted() && words.len() > 1 && words[0].has_digit();
    each(slots.subjects()?, |target| {
        // "The list has 2 todos" is a count.
        let counts = !matches!(sort(&target), Some(Sort::Other | Sort::Field | Sort::Choice)) && !slots.has("holds");
        each(Some(texts.clone()).filter(|_| !(is_amount && counts))?, |text| shows(slots, target.clone(), text))
    })
}

fn shows(slots: &Slots, target: Target, text: Text) -> Built {
    let negated = slots.negated();
    let is_generic = !target.quoted && target.hint.selector.is_none() && target.nth.is_none();
    let named = |target: Target| Target { name: Some(text.clone()), quoted: true, ..target };
    if is_field(&target) || slots.has("holds") && target.noun.is_none() {
        let comparison = if text.is_empty() { Comparison::Equals } else { comparison(slots) };
        return expect(target, Check::Value(Expected { text, comparison, negated }));
    }
    match sort(&target) {
        _ if text.is_empty() => None,
        Some(Sort::Page) if target.name.is_some() => presence(Target::named(text), !negated),
        Some(Sort::Toast)
            if is_generic && !negated && target.within.is_none() && (is_any_toast(&target) || !has_label(&target)) =>
        {
            one(Primitive::ExpectToast { kind: toast_kind(&target), text: Some(text) })
        }
        Some(Sort::Message) if is_generic && is_any_message(&target) => presence(named(target), !negated),
        _ if target.role.as_deref() == Some("heading")
            && target.name.is_none()
            && is_generic
            && !slots.has("contains") =>
        {
            presence(named(target), !negated)
        }
        _ => expect(
            Target { relation: Relation::Inside, ..target },
            if negated { Check::NotText(text) } else { Check::Text(text) },
        ),
    }
}

/// "The error message" is known by its text alone, but "the Email error" belongs to something.
fn is_any_message(target: &Target) -> bool {
    const KINDS: [&str; 11] = [
        "success",
        "error",
        "warning",
        "info",
        "validation",
        "validation error",
        "confirmation",
        "status",
        "welcome",
        "failure",
        "alert",
    ];
    target.name.as_ref().is_none_or(|name| KINDS.contains(&name.to_string().to_lowercase().as_str()))
}

fn state(slots: &Slots, positive: Check, negative: Check) -> Built {
    let check = if slots.negated() { negative } else { positive };
    let is_plural =
        slots.words("subject").is_some_and(|words| lexicon::final_noun(words).is_some_and(|(_, noun)| noun.plural));
    let subjects = slots.subjects().filter(|subjects| !is_plural || subjects.len() > 1)?;
    each(subjects, |target| expect(placed(slots, target)?, check.clone()))
}

fn count(slots: &Slots, target: Target) -> Built {
    // No test can tell that there are "no errors".
    let is_countable = target.name.is_some() || !matches!(sort(&target), Some(Sort::Message));
    expect(
        target,
        Check::Count(slots.number().filter(|_| slots.mood != Mood::Given && is_countable && !slots.negated())?),
    )
}
