//! Sentences that give a goal, and name the control that reaches it or leave no doubt about it.

use super::pointer::{click, is_control, is_navigation};
use super::{Built, Phrase, each, one};
use crate::grammar::slots::Slots;
use crate::grammar::target::{has_label, of_role, sort};
use crate::grammar::{key, scope};
use crate::ir::{Primitive, Target, Text};
use crate::words::lexicon::{self, Sort, VERB};

pub const PHRASES: &[Phrase] = &[
    Phrase {
        pattern: "((submit~|confirm~|finish~|close~|dismiss~|cancel~|answer~|acknowledge~) #answers \
                  | (delete~|remove~|expand~|collapse~|edit~) #owned \
                  | send~|save~|run~|execute~|apply~|publish~|continue~|proceed~|add~|create~|post~|clear~|reset~\
                  |sort~|open~|(log~|sign~) (in|out)|return~ to|go~ back to) [it|the request|{goal}] \
                  (with|using|via) ({target}|the {key} key)",
        example: r#"Submit the form with the "Log in" button"#,
        build: by_control,
    },
    Phrase {
        pattern: "(<go>|open~|return~ to) {target} (via|through|using|(from|in) #loose) {menu} \
                  | use~ {menu} to (open|reach|return to|(go|get|navigate) [back] to) {target}",
        example: r#"Go to "Billing" via the Account menu"#,
        build: |slots| {
            let (menu, mut entry) =
                (slots.target("menu")?, slots.elements.target(slots.words("target")?).filter(has_label)?);
            if slots.has("loose") && !(sort(&entry) == Some(Sort::Page) && is_navigation(&menu)) {
                return None;
            }
            if matches!(sort(&entry), Some(Sort::Page | Sort::Region)) {
                (entry.role, entry.noun) = (None, None);
            }
            match sort(&menu) {
                Some(Sort::Menu | Sort::Choice) if has_label(&menu) => each(vec![menu, entry], click),
                Some(Sort::Menu | Sort::Region) => click(scope::place(entry, menu)?),
                _ => None,
            }
        },
    },
    Phrase {
        pattern: "answer~ {target}",
        example: r#"Answer "Yes" in the dialog"#,
        build: |slots| {
            click(slots.target("target").filter(|answer| {
                has_label(answer) && answer.noun.is_none() && answer.within.as_deref().is_some_and(is_closable)
            })?)
        },
    },
    Phrase {
        pattern: "submit~ [the (empty|blank|completed)] {target}",
        example: "Submit the form",
        build: |slots| {
            own_button("submit", slots.target("target").filter(|form| form.role.as_deref() == Some("form"))?)
        },
    },
    Phrase {
        pattern: "close~ {target}",
        example: r#"Close the "Share" dialog"#,
        build: |slots| {
            let names_means = slots.says(&["with"]);
            own_button("close", slots.target("target").filter(|owner| is_closable(owner) && !names_means)?)
        },
    },
];

fn by_control(slots: &Slots) -> Built {
    let goal = slots.optional("goal", |slots, slot| slots.elements.target(slots.words(slot)?))?;
    let owner = goal.filter(|goal| has_label(goal) || is_closable(goal));
    let owner = owner.filter(|owner| !scope::is_ambient(owner));
    // `Send "hello" with the Send button` has a text to type first.
    if owner.as_ref().is_some_and(|owner| !(slots.has("owned") || (slots.has("answers") && sort(owner).is_some()))) {
        return None;
    }
    if let Some(key) = key::chord(slots.words("key").or(slots.words("target"))?, slots.has("key")) {
        return one(Primitive::Press { key }).filter(|_| owner.is_none() || slots.has("answers"));
    }
    let is_label = |control: &Target| {
        control.noun.is_none() && has_label(control) && (slots.has("answers") || is_command(control))
    };
    let control = slots.target("target").filter(|control| {
        is_control(control) || control.noun.as_deref() == Some("logo") || is_label(control) && !slots.says(&["prompt"])
    })?;
    click(match owner {
        Some(owner) => scope::with_owner(control, owner)?,
        None => control,
    })
}

/// Whether a quoted text reads as a button's label, and not as a value.
fn is_command(control: &Target) -> bool {
    let label = control.name.as_ref().filter(|_| control.quoted).map(Text::to_string).unwrap_or_default();
    let first = label.split(' ').next().unwrap_or_default();
    first.starts_with(char::is_uppercase)
        && (lexicon::class(lexicon::key(first)) & VERB != 0 || ["OK", "Next", "Done"].contains(&first))
}

fn is_closable(target: &Target) -> bool {
    target.role.as_deref() == Some("dialog") || target.noun.as_deref() == Some("drawer")
}

/// The button that a form or a dialog has for this purpose. The name is a description, and so unquoted.
fn own_button(purpose: &str, owner: Target) -> Built {
    let target = of_role("button", Target { name: Some(Text::literal(purpose)), ..Target::default() });
    click(scope::place(target, owner)?)
}
