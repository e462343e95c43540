//! Clicks, hovers, drags and keys.

use super::{Built, Phrase, act, each, one};
use crate::grammar::slots::{Slots, is_url};
use crate::grammar::target::{absorb_noun, has_label, sort};
use crate::grammar::{key, scope};
use crate::ir::{Action, Primitive, Target, Text};
use crate::words::lexicon::{self, Sort};

pub const PHRASES: &[Phrase] = &[
    Phrase {
        pattern: "<click> {target} [<times>]",
        example: r#"Click the "Edit" button in the row for "alice""#,
        build: |slots| {
            let targets = slots.targets_without_path("target").filter(|_| !slots.is_generic("target"))?;
            repeat(slots, each(targets, click)?)
        },
    },
    Phrase {
        pattern: "(<press>|follow~|activate~ #control|use~ #control|toggle~|flip~) {target} [<times>]",
        example: r#"Follow the "Users" link"#,
        build: |slots| {
            let target = slots.target("target").filter(|target| !slots.has("control") || is_control(target))?;
            if slots.path("target", true).is_some() && sort(&target) == Some(Sort::Menu) {
                return None;
            }
            let words = slots.words("target")?;
            let may_be_key = key::chord(words, !words[0].is_quoted()).is_some() || words.last()?.is("key");
            let is_described = !has_label(&target)
                && (target.noun.is_none() && words.len() > 1 || sort(&target) == Some(Sort::Region));
            repeat(slots, click(Some(target).filter(|_| !may_be_key && !is_described)?)?)
        },
    },
    Phrase {
        pattern: "((<click>|<choose>|(<go>|open~) #loosely) [the] \
                  | (<click>|<choose>|<go>|open~|follow~) [the] [left|side|top|main] menu [item] #loosely) \
                  {path} [page|menu #loosely] [(from|in|on) [the] {menu}]",
        example: "Open Settings > Team > Members",
        build: |slots| {
            let mut stops = slots.path("path", slots.has("loosely"))?;
            if slots.has("menu") {
                stops[0] = scope::place(stops[0].clone(), slots.target("menu").filter(is_navigation)?)?;
            }
            each(stops, click)
        },
    },
    Phrase {
        pattern: "(open~ [up]|expand~ #any|collapse~ #any|unfold~ #any|view~) {target}",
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
        pattern: "(<go>|(switch~|change~) [back] to|return~ to) {target}",
        example: r#"Switch to the "History" tab"#,
        build: |slots| {
            let target = slots.target("target").filter(|target| target.name.is_some())?;
            let is_tab = matches!(target.role.as_deref(), Some("tab" | "menuitem" | "menu"))
                && slots.path("target", true).is_none()
                && has_label(&target);
            let is_in_menu = has_label(&target)
                && target.noun.is_none()
                && target.within.as_ref().is_some_and(|place| sort(place).is_some());
            click(Some(target).filter(|_| is_tab || is_in_menu)?)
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
        pattern: "([mouse] hover~ [[the|your|my] (mouse [pointer]|cursor|pointer)] [over|on|above] | mouse~ over \
                  | mouseover \
                  | point~ (at|to) | (move~|place~|rest~) [the|your|my] (mouse|cursor|pointer) [pointer|cursor] \
                  (over|to|onto|on)) {target}",
        example: r#"Hover over the "Profile" icon"#,
        build: |slots| act(slots.target("target").filter(|_| !slots.is_generic("target"))?, Action::Hover),
    },
    Phrase {
        pattern: "(focus~ [on] | (set~|move~|put~|give~) [the] focus (on|to|in) | (put~|place~) the cursor in) \
                  {target}",
        example: "Focus the Search field",
        build: |slots| act(slots.target("target")?, Action::Focus),
    },
    Phrase {
        pattern: "<click> ([anywhere|somewhere] (in|inside)|into|[through] to) {target}",
        example: "Click in the Notes field",
        build: |slots| {
            // The "To" of "To Do" is the label's.
            if slots.tokens.iter().take(3).any(|word| word.is("to") && word.capital) {
                return None;
            }
            click(
                slots
                    .target("target")
                    .filter(|target| sort(target) == Some(Sort::Field) || is_control(target) || has_label(target))?,
            )
        },
    },
    Phrase {
        pattern: "scroll~ ([down|up|back] to {target} | {target} into view)",
        example: r#"Scroll down to the "Reviews" heading"#,
        build: |slots| act(slots.target("target")?, Action::ScrollTo),
    },
    Phrase {
        pattern: "((drag~ [and drop~]|drag-and-drop|drop~) {target} [and drop~ [it]] \
                  ([over|across|up|down|back] to|onto|on|into|over|in) {place} \
                  | move~ {target} (to|into|onto) {place} (by dragging [it]|(by|with|using) drag and drop))",
        example: r#"Drag "Write tests" to the "Done" column"#,
        build: |slots| {
            // A slider is dragged to a value.
            let target = slots.target("target").filter(|target| target.role.as_deref() != Some("slider"))?;
            one(Primitive::DragTo { target, to: slots.target("place")? })
        },
    },
    Phrase {
        pattern: "(<press>|use~ #needs-key|type~ #needs-key|send~ #needs-key) [the] \
                  [(key|keys|[keyboard] shortcut) #sure] {key} [(key|keys|[keyboard] shortcut|[button] on \
                  (the|your) keyboard) \
                  #sure|button #button] [<times>] [(in|on|inside|within) {target}]",
        example: "Press Ctrl+Shift+K",
        build: |slots| {
            let is_sure = slots.has("sure");
            let key = key::chord(slots.words("key")?, is_sure).filter(|_| is_sure || !slots.has("needs-key"))?;
            if slots.has("button") && !slots.says(&["enter", "esc", "escape"]) {
                return None;
            }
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
            let last = slots.previous()?;
            let follows_key = matches!(last, Primitive::Press { .. })
                || slots.elements.is_sequel && matches!(last.action(), Some(Action::Fill(_)));
            one(Primitive::Press { key: key::chord(slots.words("key").filter(|_| follows_key)?, false)? })
        },
    },
    Phrase {
        pattern: "[on] {target}",
        example: r#"Click "Delete", then "Confirm""#,
        build: |slots| {
            let follows_click = matches!(slots.previous()?, Primitive::Act { action: Action::Click, .. });
            let words = slots.words("target").filter(|_| follows_click && slots.elements.is_sequel)?;
            let is_name = words[0].is_quoted()
                || words[0].is("the")
                || words[0].capital && !words.iter().any(|word| word.is_quoted()) && key::chord(words, false).is_none();
            let is_clickable = |target: &Target| has_label(target) && (target.noun.is_none() || is_control(target));
            click(slots.target("target").filter(|target| is_name && !slots.has_subject && is_clickable(target))?)
        },
    },
];

pub fn click(mut target: Target) -> Built {
    let is_browsers = !target.quoted
        && target.name.as_ref().and_then(Text::as_literal).is_some_and(|name| name.starts_with("browser"));
    if is_browsers || scope::is_ambient(&target) && !has_label(&target) {
        return None;
    }
    if sort(&target) == Some(Sort::Page) {
        absorb_noun(&mut target);
    }
    // Nobody clicks a whole table, so `the "books" table` is what leads to it.
    if target.role.as_deref() == Some("table") && target.quoted {
        (target.role, target.noun) = (None, None);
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
        (Some(Sort::Region), _) if slots.has("any") => target.name.is_some(),
        (None, _)
            if has_label(target) && (is_list(target) || slots.tokens.last().is_some_and(|last| last.is("menu"))) =>
        {
            true
        }
        (None, _) if target.within.as_deref().is_some_and(is_navigation) => true,
        (sort, _) => has_label(target) && (slots.has("any") || target.within.is_some() || sort == Some(Sort::Item)),
    }
}

/// Whether the noun or the name says that it holds options.
pub fn is_list(target: &Target) -> bool {
    sort(target) == Some(Sort::Choice)
        || target.noun.is_none() && target.name.as_ref().and_then(Text::as_literal).is_some_and(lexicon::is_list_name)
}

pub fn is_navigation(place: &Target) -> bool {
    sort(place) == Some(Sort::Menu)
        || place.role.as_deref() == Some("navigation")
        || matches!(place.noun.as_deref(), Some("header" | "sidebar" | "top bar"))
}

pub fn is_control(target: &Target) -> bool {
    sort(target) == Some(Sort::Control)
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
