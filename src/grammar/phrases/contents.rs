//! Statements about an element's text, value and state.

use super::pointer::is_control;
use super::presence::{is_any_toast, is_headline, is_viewer, presence, toast_kind};
use super::{Built, Phrase, each, expect, one};
use crate::grammar::slots::Slots;
use crate::grammar::target::{has_label, of_role, sort};
use crate::grammar::{names, scope, token};
use crate::ir::{Check, Comparison, Expected, Primitive, Relation, Target, Text};
use crate::words::lexicon::{self, Sort};

pub const PHRASES: &[Phrase] = &[
    Phrase {
        pattern: "[{subject}] <does> <show> [both|neither #not] <the-text> {values} [as (the|its) {label}] [{place}]",
        example: r#"The row for "alice" shows "Active""#,
        build: content,
    },
    Phrase {
        pattern: "[the text (of|in)] {subject} <is> [exactly|equal to|set to #holds\
                  |(filled|prefilled|pre-filled|populated) [in] with #holds|(back|down|up) to\
                  |(labelled|labeled|marked [as|with]|flagged (as|with)) #message\
                  |titled|headed|(shown|displayed|listed) as|(changed|updated|reset) to|:] {values}",
        example: r#"The total is "$12.50""#,
        build: content,
    },
    Phrase {
        pattern: "({subject} (<does> <appear>|<is> <visible>) [{where}] | <see> {subject} #seen) [,] \
                  (asking|saying|reading|showing|stating|containing #contains|matching|with #with|that (says|reads)|: \
                  |with the (title|heading)|titled|headed) <the-text> {values}",
        example: r#"A dialog opens asking "Delete this post?""#,
        build: |slots| {
            // Without a name of its own, the element is named by the text, and that is another phrase.
            slots.subjects_that(|target| target.quoted || !slots.has("seen"))?;
            content(slots).filter(|_| !slots.negated())
        },
    },
    Phrase {
        pattern: "((<page>|{subject}) <does> <show> | <see>) <the-text> {values} [,] <in-order> \
                  | {values} (<does> <appear>|<is> <visible>) [{place}] [,] <in-order> [{place}]",
        example: r#"The list shows "Anya", "Boris" and "Chen" in that order"#,
        build: |slots| order(slots, slots.values("values")?),
    },
    Phrase {
        pattern: "{quoted} (<does> (come~|<appear>)|<is> [<visible>]) (before|after #after) {values} [{place}]",
        example: r#""Anya" comes before "Boris""#,
        build: |slots| {
            let [other] = <[Text; 1]>::try_from(slots.values("values")?).ok()?;
            let first = slots.value("quoted")?;
            order(slots, if slots.has("after") { vec![other, first] } else { vec![first, other] })
        },
    },
    Phrase {
        pattern: "<see> {subject} as {quoted}",
        example: r#"I see the total as "$12.50""#,
        build: |slots| {
            let subject = slots.only_subject().filter(|subject| !subject.quoted && subject.name.is_some())?;
            shows(slots, subject, slots.value("quoted")?)
        },
    },
    Phrase {
        pattern: "(<see>|there <is>|{subject} <does> <show>) a [new] row (with|containing|for) {quoted} \
                  (and|,|with|showing) <the-text> {values}",
        example: r#"The table has a row with "Alpha" and "Open""#,
        build: |slots| {
            let mut row = of_role("row", Target::named(slots.value("quoted")?));
            if let Some(table) = slots.optional("subject", Slots::target)? {
                row = scope::place(row, table)?;
            }
            each(slots.values("values").filter(|_| !slots.negated())?, |text| expect(row.clone(), Check::Text(text)))
        },
    },
    Phrase {
        pattern: "([the] [default|current|initial] value (of|in) {subject} <compare> \
                  | ({subject}|the|its) value <compare> \
                  | {subject} <does> ((start~|begin~) with #starts|end~ with #ends) #typed \
                  | {subject} <does> (has|have|keep~|retain~|show~|display~|contain~|match~) [the|a|its] value [of|:] \
                  | <see> {subject} (with [the] value|(filled|pre-filled|prefilled) with) #typed) {value}",
        example: r#"The Email field has the value "a@example.test""#,
        build: |slots| {
            let previous = || slots.previous().and_then(Primitive::target).map(|field| vec![field.clone()]);
            let fields = if slots.has("subject") { slots.subjects() } else { previous() };
            let fields = fields.filter(|fields| !slots.has("typed") || fields.iter().all(is_field))?;
            each(fields, |field| value(slots, field, slots.value("value")?))
        },
    },
    Phrase {
        pattern: "[the] [text|value|date] {value} <is> (entered|typed|filled|pre-filled|prefilled) (in|into) {subject}",
        example: r#""Ada" is entered in the Name field"#,
        build: |slots| each(slots.subjects_that(is_field)?, |field| value(slots, field, slots.value("value")?)),
    },
    Phrase {
        pattern: "({subject} <does> (has|have|show~) {value} [as] selected \
                  | [the] [option] {value} [option|value] \
                  (<is> ((selected|chosen) (in|from|for|as)|the selected) {subject}|(in|from|of) \
                  {subject} <is> selected #after) \
                  | <see> {value} selected (in|from|for) {subject} \
                  | [the] selected (option|value) (in|of|for) {subject} <is> {value})",
        example: r#""France" is selected in the Country dropdown"#,
        build: |slots| {
            let lists = slots.subjects_that(|list| {
                is_field(list) || sort(list).is_none() && (!slots.has("after") || slots.says(&["option"]))
            })?;
            each(lists, |list| value(slots, list, slots.value("value")?))
        },
    },
    Phrase {
        pattern: "{subject} (<is> (empty|blank|cleared|emptied) | <does> (has|have|contain~) no (value|text))",
        example: "The Password field is empty",
        build: |slots| {
            each(slots.subjects().filter(|_| !slots.is_generic("subject"))?, |target| emptiness(slots, target))
        },
    },
    Phrase {
        pattern: "[{subject} <is> | <is>] (checked|ticked|(switched|turned|toggled) on|(on|selected) #loose \
                  | (unchecked|unticked|(switched|turned|toggled) off|(off|unselected|deselected) #loose) #not)",
        example: r#""Remember me" is not ticked"#,
        build: |slots| {
            // A tab or a row that is selected is not checked.
            let is_switch = |target: &Target| target.quoted && target.noun.is_none() && slots.says(&["on", "off"]);
            slots.subjects_that(|target| {
                !slots.has("loose") || sort(target) == Some(Sort::Toggle) || is_switch(target)
            })?;
            state(slots, Check::Checked, Check::Unchecked)
        },
    },
    Phrase {
        pattern: "{subject} <is> (selected|active|current)",
        example: r#"The "History" tab is selected"#,
        build: selected_tab,
    },
    Phrase {
        pattern: "[{subject} <is> | <is>] (enabled|clickable|editable\
                  |(disabled|unclickable|(greyed|grayed) out|greyed-out|grayed-out) #not) [{place}] \
                  | {subject} can [not #not] be clicked",
        example: "The Save button is disabled",
        build: |slots| state(slots, Check::Enabled, Check::Disabled),
    },
    Phrase {
        pattern: "{subject} [<not>] (enabled|disabled #not)",
        example: r#"I see the "Save" button disabled"#,
        build: |slots| {
            slots.subjects_that(is_widget).filter(|_| is_headline(slots))?;
            state(slots, Check::Enabled, Check::Disabled)
        },
    },
    Phrase {
        pattern: "{subject} [<not>] (checked|unchecked #not)",
        example: r#"I see the "Terms" checkbox checked"#,
        build: |slots| {
            slots.subjects_that(|target| sort(target) == Some(Sort::Toggle)).filter(|_| is_headline(slots))?;
            state(slots, Check::Checked, Check::Unchecked)
        },
    },
    Phrase {
        pattern: "<see> (a|an) (enabled|disabled #off) {subject}",
        example: r#"I see a disabled "Save" button"#,
        build: |slots| {
            let check = if slots.has("off") { Check::Disabled } else { Check::Enabled };
            each(slots.subjects_that(is_widget).filter(|_| !slots.negated())?, |target| expect(target, check.clone()))
        },
    },
    Phrase {
        pattern: "([{subject}] (<is> (focused|focussed|in focus) \
                  | <does> (has|have|get~|receive~|take~|keep~|gain~) [the] [keyboard] focus) \
                  | [the] (focus|cursor) (<is> (on|in)|<does> (move~|return~|go~) to) {subject} | focused)",
        example: "The Search field has the focus",
        build: |slots| state(slots, Check::Focused, Check::Focused).filter(|_| !slots.negated()),
    },
    Phrase {
        pattern: "(<page>|{subject}) <does> (match~|has|have) [the|this] [following] [aria|accessibility] \
                  (snapshot|structure) [below]",
        example: "The navigation matches this snapshot:",
        build: |slots| {
            let snapshot = slots.elements.context.block.filter(|_| !slots.negated())?;
            expect(slots.optional("subject", Slots::target)?.unwrap_or_default(), Check::Structure(snapshot.to_owned()))
        },
    },
];

pub fn comparison(slots: &Slots) -> Comparison {
    let marks =
        [("contains", Comparison::Contains), ("starts", Comparison::StartsWith), ("ends", Comparison::EndsWith)];
    marks.into_iter().find(|(mark, _)| slots.has(mark)).map_or(Comparison::Equals, |(_, comparison)| comparison)
}

fn is_field(target: &Target) -> bool {
    matches!(sort(target), Some(Sort::Field | Sort::Choice))
}

fn is_widget(target: &Target) -> bool {
    is_field(target) || matches!(sort(target), Some(Sort::Control | Sort::Toggle))
}

fn content(slots: &Slots) -> Built {
    let texts = slots.values("values")?;
    let words = slots.words("values")?;
    let is_amount = matches!(words, [number, unit, ..] if !number.is_quoted() && number.has_digit() && !unit.capital);
    let label = slots
        .words("label")
        .filter(|label| !matches!(label, [only] if !only.capital && only.is_any(&["value", "text"])));
    let is_label = |words: &[token::Token]| matches!(words, [only] if only.is_quoted()) || names::is_name(words, false);
    if label.is_some_and(|label| !is_label(label) || slots.has("place")) {
        return None;
    }
    each(slots.subjects()?, |target| {
        let place = match label {
            // What a row shows "as its Status" stands in that column. Nothing else has a sure place for it.
            Some(label) if target.role.as_deref() == Some("row") => {
                Some(Target { noun: Some("column".into()), ..Target::named(slots.text(&token::join(label))) })
            }
            Some(_) => return None,
            None => slots.optional("place", |slots, slot| slots.elements.scope(slots.words(slot)?))?,
        };
        let target = match (place, slots.words("where")) {
            // In `The form shows "Required" under Name`, it is the text that is under the name.
            (Some(place), _)
                if sort(&target) == Some(Sort::Region) && (place.relation == Relation::Under || is_field(&place)) =>
            {
                let place = scope::place(place, target)?;
                let is_shown = |text| presence(scope::place(Target::named(text), place.clone())?, !slots.negated());
                return each(texts.clone(), is_shown).filter(|_| !is_amount);
            }
            (Some(place), _) => part(target, place)?,
            (_, Some(place)) => scope::place(target, slots.elements.scope(place)?)?,
            _ => target,
        };
        // "The list has 2 todos" is a count.
        let may_be_field = slots.has("holds") && sort(&target).is_none() && has_label(&target);
        let counts = !may_be_field && !matches!(sort(&target), Some(Sort::Other | Sort::Field | Sort::Choice));
        each(Some(texts.clone()).filter(|_| !(is_amount && counts))?, |text| shows(slots, target.clone(), text))
    })
}

fn order(slots: &Slots, texts: Vec<Text>) -> Built {
    let is_quoted = slots.words("values")?.iter().all(|word| word.is_quoted() || word.is_any(&[",", "and", "then"]));
    let place = slots.optional("place", |slots, slot| slots.elements.scope(slots.words(slot)?))?;
    let target = slots.optional("subject", Slots::target)?.or(place).unwrap_or_default();
    let is_inside = target.relation == Relation::Inside;
    expect(target, Check::Order(texts.clone()))
        .filter(|_| texts.len() > 1 && is_quoted && is_inside && !slots.negated())
}

/// The part of a whole that shows a text: the row shows it `in the Status column`, or the column `for "alice"`.
fn part(whole: Target, place: Target) -> Option<Target> {
    match place.relation {
        _ if scope::is_ambient(&place) => Some(whole),
        Relation::Inside if matches!(sort(&whole), Some(Sort::Item | Sort::Region)) => scope::place(place, whole),
        Relation::Beside if whole.noun.as_deref() == Some("column") && place.noun.is_none() && has_label(&place) => {
            scope::place(whole, of_role("row", Target { relation: Relation::Inside, ..place }))
        }
        _ => scope::place(whole, place)
            .filter(|target| target.within.as_ref().is_some_and(|place| has_label(place) || place.noun.is_some())),
    }
}

/// What it means for this sort of element to show a text.
fn shows(slots: &Slots, target: Target, text: Text) -> Built {
    let holds = !slots.negated();
    let is_plain_text = target.quoted && target.noun.is_none();
    let is_pattern = slots.says(&["match", "matches", "matching"])
        && text.as_literal().is_some_and(|text| text.contains(['*', '^', '\\']));
    if is_pattern || has_no_text(slots, &target) || slots.sets_scene(&target) || is_viewer(slots, &target) {
        return None;
    }
    let may_be_field =
        is_field(&target) || target.noun.is_none() && has_label(&target) && slots.says(&["error", "validation"]);
    if is_control(&target) && has_label(&target) && slots.has("changes") {
        return None;
    }
    // `The dialog is "visible"`
    if let Some(state @ ("visible" | "hidden")) =
        text.as_literal().filter(|_| sort(&target).is_some() && !is_field(&target))
    {
        return presence(target, holds == (state == "visible")).filter(|_| slots.says(&["is", "be"]));
    }
    if let Some(check) = quoted_state(slots, &target, &text) {
        return expect(target, check);
    }
    if may_be_field && slots.has("message") || is_plain_text && slots.has("with") {
        return presence(scope::place(Target::named(text), Target { relation: Relation::Beside, ..target })?, holds);
    }
    let lists_option = sort(&target) == Some(Sort::Choice) && (slots.has("contains") || slots.has("offers"));
    if is_field(&target) && !lists_option || slots.has("holds") && target.noun.is_none() {
        return value(slots, target, text);
    }
    if text.is_empty() {
        return None;
    }
    if scope::is_ambient(&target) && target.name.is_some() {
        return presence(Target::named(text), holds);
    }
    let is_generic = !target.quoted && target.hint.selector.is_none() && target.nth.is_none();
    let is_toast = sort(&target) == Some(Sort::Toast) && (is_any_toast(&target) || !has_label(&target));
    if is_generic && is_toast && holds && target.within.is_none() {
        return one(Primitive::ExpectToast { kind: toast_kind(&target), text: Some(text) });
    }
    let is_heading = target.role.as_deref() == Some("heading") && target.name.is_none() && !slots.has("contains");
    if is_generic && (is_heading || is_any_message(&target)) {
        return presence(Target { name: Some(text), quoted: true, ..target }, holds);
    }
    let check = if holds { Check::Text(text) } else { Check::NotText(text) };
    expect(Target { relation: Relation::Inside, ..target }, check)
}

/// "The color of the bar" is not on the page as text, and neither is what a mail or a file contains.
fn has_no_text(slots: &Slots, target: &Target) -> bool {
    let name = target.name.as_ref().and_then(Text::as_literal).filter(|_| !target.quoted && target.noun.is_none());
    let Some(last) = target.noun.as_deref().or(name.and_then(|name| name.rsplit(' ').next())) else { return false };
    let is_property =
        last.starts_with(char::is_lowercase) && lexicon::class(lexicon::key(last)) & lexicon::PROPERTY != 0;
    let is_mail = name.is_some_and(|name| name.starts_with("email ") && matches!(last, "subject" | "body"));
    is_mail
        || is_property && (!target.quoted || target.within.is_some())
        || matches!(last, "email" | "e-mail" | "mail" | "file" | "output") && slots.has("contains")
}

/// The state in `The Save button is "disabled"`, which is no text of the button's.
fn quoted_state(slots: &Slots, target: &Target, text: &Text) -> Option<Check> {
    let has_state = matches!(sort(target), Some(Sort::Control | Sort::Toggle)) && slots.says(&["is", "be"]);
    let (positive, negative) = match text.as_literal().filter(|_| has_state)? {
        "enabled" => (Check::Enabled, Check::Disabled),
        "disabled" => (Check::Disabled, Check::Enabled),
        "checked" => (Check::Checked, Check::Unchecked),
        "unchecked" => (Check::Unchecked, Check::Checked),
        _ => return None,
    };
    Some(if slots.negated() { negative } else { positive })
}

/// No other check reads `aria-selected`, so this one is a snapshot of one line.
fn selected_tab(slots: &Slots) -> Built {
    let tab =
        slots.only_subject().filter(|tab| tab.role.as_deref() == Some("tab") && has_label(tab) && tab.nth.is_none())?;
    let is_plain = |name: &&str| name.chars().all(|c| c.is_alphanumeric() || c == ' ');
    let name = tab.name.as_ref()?.as_literal().filter(is_plain)?;
    let snapshot = format!("- tab \"{name}\" [selected={}]\n", !slots.negated());
    expect(tab.within.map(|place| *place).unwrap_or_default(), Check::Structure(snapshot))
}

/// "The error message" is known by its text alone, but "the Email error" belongs to something.
fn is_any_message(target: &Target) -> bool {
    const KINDS: &str = "success error failure warning info alert validation confirmation status welcome";
    let is_kind = |word: &str| KINDS.split(' ').any(|kind| kind.eq_ignore_ascii_case(word));
    sort(target) == Some(Sort::Message)
        && target.name.as_ref().is_none_or(|name| name.to_string().split(' ').all(is_kind))
}

fn value(slots: &Slots, field: Target, text: Text) -> Built {
    // Every value contains the empty text, so that can only mean an empty field.
    let comparison = if text.is_empty() { Comparison::Equals } else { comparison(slots) };
    expect(field, Check::Value(Expected { text, comparison, negated: slots.negated() }))
}

fn emptiness(slots: &Slots, target: Target) -> Built {
    if is_field(&target) || target.noun.is_none() && has_label(&target) || target.hint.selector.is_some() {
        return value(slots, target, Text::default());
    }
    let entry = match target.role.as_deref().filter(|_| !slots.negated())? {
        "list" => "listitem",
        "table" => "row",
        _ => return None,
    };
    expect(scope::place(of_role(entry, Target::default()), target)?, Check::Count(0))
}

fn state(slots: &Slots, positive: Check, negative: Check) -> Built {
    let check = if slots.negated() { negative } else { positive };
    let is_plural =
        slots.words("subject").is_some_and(|words| lexicon::final_noun(words).is_some_and(|(_, noun)| noun.plural));
    // A user or a plug-in is enabled in another sense.
    let is_domain = |target: &Target| {
        let is_control = match target.noun.as_deref() {
            Some(noun) => sort(target).is_some() || ["action", "choice", "setting"].contains(&noun),
            None => has_label(target) || target.hint.selector.is_some() || slots.elements.is_pinned,
        };
        !is_control && matches!(check, Check::Enabled | Check::Disabled)
    };
    let subjects = slots.subjects_that(|target| !is_domain(target) && !slots.sets_scene(target));
    let subjects = subjects.filter(|subjects| !is_plural || subjects.len() > 1)?;
    each(subjects, |target| expect(slots.placed(target)?, check.clone()))
}
