//! Clicks, hovers, drags and keys.

use super::{Built, Phrase, act, each, one};
use crate::grammar::lexicon::Sort;
use crate::grammar::slots::{Slots, is_url};
use crate::grammar::target::{absorb_noun, has_label, of_role, sort};
use crate::grammar::{key, scope};
use crate::ir::{Action, Primitive, Target, Text};

pub const PHRASES: &[Phrase] = &[
    Phrase {
        pattern: "<click> {target} [<times>]",
        example: r#"Click the "Edit" button in the row for "alice""#,
        build: |slots| repeat(slots, each(slots.targets_without_path("target")?, click)?),
    },
    Phrase {
        pattern: "(<press>|follow~|activate~ #control|use~ #control|toggle~) {target} [<times>]",
        example: r#"Follow the "Users" link"#,
        build: |slots| {
            let target = slots.target("target").filter(|target| !slots.has("control") || is_control(target))?;
            let words = slots.words("target")?;
            let may_be_key = key::chord(words, !words[0].is_quoted()).is_some() || words.last()?.is("key");
            let is_described = target.noun.is_none() && !has_label(&target) && words.len() > 1;
            repeat(slots, click(Some(target).filter(|_| !may_be_key && !is_described)?)?)
        },
    },
    Phrase {
        pattern: "(<click>|<choose>|(<go>|open~) #loosely) [the] {path} [page|menu]",
        example: "Open Settings > Team > Members",
        build: |slots| each(slots.path("path", slots.has("loosely"))?, click),
    },
    Phrase {
        pattern: "(open~|expand~ #any|collapse~ #any|unfold~ #any|view~) {target}",
        example: r#"Open the "Account" menu"#,
        build: |slots| {
            click(
                slots
                    .target("target")
                    .filter(|target| slots.path("target", true).is_none() && opens_by_click(slots, target))?,
            )
        },
    },
    Phrase {
        pattern: "(<go>|switch~ [back] to|return~ to) {target}",
        example: r#"Switch to the "History" tab"#,
        build: |slots| {
            let target = slots.target("target").filter(|target| target.name.is_some())?;
            let is_tab = target.role.as_deref() == Some("tab") && has_label(&target);
            let is_in_menu = has_label(&target)
                && target.noun.is_none()
                && target.within.as_ref().is_some_and(|place| sort(place).is_some());
            click(Some(target).filter(|_| is_tab || is_in_menu)?)
        },
    },
    Phrase {
        pattern: "((submit~|confirm~) #sure|send~|save~) [the (form|deletion|action|change|changes)|it] \
                  (with|using|via) {target}",
        example: r#"Submit the form with the "Log in" button"#,
        build: |slots| match key::chord(slots.words("target")?, false) {
            Some(key) => one(Primitive::Press { key }),
            None => click(slots.target("target").filter(|target| {
                is_control(target) || slots.has("sure") && target.noun.is_none() && has_label(target)
            })?),
        },
    },
    Phrase {
        pattern: "(<go>|open~) {target} (via|through|using) {menu}",
        example: r#"Go to "Billing" via the Account menu"#,
        build: |slots| {
            let (menu, entry) = (slots.target("menu")?, slots.target("target").filter(has_label)?);
            match sort(&menu) {
                Some(Sort::Menu | Sort::Choice) if has_label(&menu) => each(vec![menu, entry], click),
                Some(Sort::Menu | Sort::Region) => click(scope::place(entry, menu)?),
                _ => None,
            }
        },
    },
    Phrase {
        pattern: "submit~ {target}",
        example: "Submit the form",
        build: |slots| {
            own_button("submit", slots.target("target").filter(|form| form.role.as_deref() == Some("form"))?)
        },
    },
    Phrase {
        pattern: "close~ {target}",
        example: r#"Close the "Share" dialog"#,
        build: |slots| {
            own_button("close", slots.target("target").filter(|dialog| dialog.role.as_deref() == Some("dialog"))?)
        },
    },
    Phrase {
        pattern: "(double-click~|doubleclick~|dblclick~|double-tap~|double (click~|tap~)) [on] {target}",
        example: r#"Double-click "Buy milk""#,
        build: |slots| act(slots.target("target")?, Action::DoubleClick),
    },
    Phrase {
        pattern: "(right-click~|rightclick~|right click~|context-click~|open~ the context menu (of|for)) [on] \
                  {target}",
        example: r#"Right-click the "report.pdf" row"#,
        build: |slots| act(slots.target("target")?, Action::RightClick),
    },
    Phrase {
        pattern: "(hover~ [[the|your|my] (mouse|cursor|pointer)] [over|on|above] | mouse~ over | mouseover \
                  | point~ (at|to) | (move~|place~|rest~) [the|your|my] (mouse|cursor|pointer) [pointer|cursor] \
                  (over|to|onto|on)) {target}",
        example: r#"Hover over the "Profile" icon"#,
        build: |slots| act(slots.target("target")?, Action::Hover),
    },
    Phrase {
        pattern: "(focus~ [on] | (set~|move~|put~|give~) [the] focus (on|to|in) | (put~|place~) the cursor in) \
                  {target}",
        example: "Focus the Search field",
        build: |slots| act(slots.target("target")?, Action::Focus),
    },
    Phrase {
        pattern: "<click> (in|into|inside|to) {target}",
        example: "Click in the Notes field",
        build: |slots| {
            click(slots.target("target").filter(|target| sort(target) == Some(Sort::Field) || has_label(target))?)
        },
    },
    Phrase {
        pattern: "scroll~ ([down|up|back] to {target} | {target} into view)",
        example: r#"Scroll down to the "Reviews" heading"#,
        build: |slots| act(slots.target("target")?, Action::ScrollTo),
    },
    Phrase {
        pattern: "(drag~ [and drop~] | drag-and-drop) {target} [and drop~ [it]] (to|onto|on|into|over|in) {place}",
        example: r#"Drag "Write tests" to the "Done" column"#,
        build: |slots| one(Primitive::DragTo { target: slots.target("target")?, to: slots.target("place")? }),
    },
    Phrase {
        pattern: "(<press>|use~ #needs-key|type~ #needs-key|send~ #needs-key) [the] \
                  [(key|keys|[keyboard] shortcut) #sure] {key} [(key|keys|[keyboard] shortcut|on the keyboard) \
                  #sure] [<times>] [(in|on|inside|within) {target}]",
        example: "Press Ctrl+Shift+K",
        build: |slots| {
            let is_sure = slots.has("sure");
            let key = key::chord(slots.words("key")?, is_sure).filter(|_| is_sure || !slots.has("needs-key"))?;
            let press = match slots.optional("target", Slots::target)? {
                Some(target) => Primitive::Act { target, action: Action::Press(key) },
                None => Primitive::Press { key },
            };
            repeat(slots, vec![press])
        },
    },
    Phrase {
        pattern: "{key}",
        example: "Press Tab, then Enter",
        build: |slots| {
            let follows_key = matches!(slots.previous(), Some(Primitive::Press { .. }));
            one(Primitive::Press { key: key::chord(slots.words("key").filter(|_| follows_key)?, false)? })
        },
    },
];

pub fn click(mut target: Target) -> Built {
    if scope::is_ambient(&target) && !has_label(&target) {
        return None;
    }
    if sort(&target) == Some(Sort::Page) {
        absorb_noun(&mut target);
    }
    act(target, Action::Click)
}

/// "Open" also goes to pages and makes tabs, and nothing says which control opens a dialog.
fn opens_by_click(slots: &Slots, target: &Target) -> bool {
    match (sort(target), target.role.as_deref()) {
        _ if target.name.as_ref().is_some_and(|name| is_url(&name.to_string())) => false,
        (_, Some("dialog")) => false,
        (_, Some("tab")) => has_label(target),
        (Some(Sort::Control | Sort::Menu | Sort::Choice), _) => true,
        (Some(Sort::Page), _) => has_label(target) && target.within.is_some(),
        _ if target.quoted || target.nth.is_some() => true,
        (sort, _) => has_label(target) && (slots.has("any") || target.within.is_some() || sort == Some(Sort::Item)),
    }
}

fn is_control(target: &Target) -> bool {
    sort(target) == Some(Sort::Control)
}

/// The button that a form or a dialog has for this purpose. The name is a description, and so unquoted.
fn own_button(purpose: &str, owner: Target) -> Built {
    let target = of_role("button", Target { name: Some(Text::literal(purpose)), ..Target::default() });
    click(scope::place(target, owner)?)
}

fn repeat(slots: &Slots, primitives: Vec<Primitive>) -> Built {
    const MOST: u32 = 20;
    let times = if slots.has("number") {
        slots.number().filter(|times| (1..=MOST).contains(times))?
    } else {
        slots.number().unwrap_or(1)
    };
    Some(vec![primitives; times as usize].concat())
}
