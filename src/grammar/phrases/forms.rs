//! Typing, choosing, ticking and uploading.

use super::pointer::{click, is_list};
use super::{Built, Phrase, act, each};
use crate::grammar::names::is_plain;
use crate::grammar::scope;
use crate::grammar::slots::{Slots, is_file_name};
use crate::grammar::target::{absorb_noun, has_label, of_role, sort};
use crate::grammar::token::Token;
use crate::ir::{Action, Primitive, Target, Text};
use crate::words::lexicon::{self, DETERMINER, GESTURE, OFF_PAGE, ORDINAL, PREPOSITION, Sort, VERB};

pub const PHRASES: &[Phrase] = &[
    Phrase {
        pattern: "(<type>|fill~|(use~|give~) #as-only|(set~|add~|repeat~|send~) #loose) \
                  [[the] (text|value|word|number)|the #the] {value} <into> {target}",
        example: r#"Enter "alice" in the Username field"#,
        build: value_then_field,
    },
    Phrase {
        pattern: "((fill~ [in|out|up]|populate~|complete~|overwrite~|replace~) [<contents>] {target} \
                  (with [:]|using|as|by|:) | (update~|input~|enter~) {target} with \
                  | select~ [all [of]] <contents> {target} (and|,) [then] <type> | (as|into) {target} , <type>) \
                  [[the] (text|value)] {value} [{place}]",
        example: r#"Fill in "Email" with "a@example.test""#,
        build: |slots| fill(slots.field("target")?, slots.value("value")?),
    },
    Phrase {
        pattern: "(set~|change~|update~|correct~|edit~|modify~|adjust~|alter~|switch~|increase~|decrease~|reduce~\
                  |raise~|lower~|reset~) [<contents>] {target} [value] [from {second}] \
                  ([back] (to|as) [read|be|say]|:|so [that] it (reads|says)) {value} [{place}]",
        example: "Set Quantity to 3",
        build: |slots| set(slots.field("target")?, slots.value("value")?),
    },
    Phrase {
        pattern: "(<type>|specify~|fill~) [a|an|<judged>] {target} ([as|of|:|,] {quoted} | (as|:) {value} \
                  | [,] (e.g.|such as|like|for example) [,] {quoted} | {word}) [{place}]",
        example: r#"Enter the password "{{actor.password}}""#,
        build: field_then_value,
    },
    Phrase {
        pattern: "<type> [a|an|the|<judged>] {label} \
                  ([as] {quoted} (in|into) {target} | : {value} (in|into) {target} \
                  | (in|into) {target} (:|[,] (e.g.|such as|for example) [,]) {quoted})",
        example: r#"Type the code "SAVE10" into the Coupon field"#,
        build: |slots| {
            slots.target("label").filter(|label| !label.quoted && label.within.is_none())?;
            let is_field =
                |field: &Target| sort(field) == Some(Sort::Field) || field.noun.is_none() && has_label(field);
            fill(slots.target("target").filter(is_field)?, slots.value("quoted").or_else(|| slots.value("value"))?)
        },
    },
    Phrase {
        pattern: "(name~|call~|title~ #title) (it|the [new] {word}) {quoted} \
                  | give~ (it|the [new] {word}) (the|a) {label} [of] {quoted}",
        example: r#"Name the project "Harbour""#,
        build: |slots| {
            let name = Text::literal(if slots.has("title") { "title" } else { "name" });
            let field =
                slots.optional("label", Slots::target)?.unwrap_or(Target { name: Some(name), ..Target::default() });
            // "Call the flow" and "call the API" name nothing.
            let is_call = slots.has("word") && slots.tokens[0].text.to_lowercase().starts_with("call");
            fill(Some(field).filter(|field| has_field_name(field) && !is_call)?, slots.value("quoted")?)
        },
    },
    Phrase {
        pattern: "(<type> [[the] (text|value|word)] | replace~ (it|(the|its) (text|value)) with \
                  | (change~|edit~|update~) the (text|value) to) {word}",
        example: r#"Type "hello""#,
        build: |slots| {
            let word = &slots.words("word")?[0];
            let cleared = slots.previous().filter(|last| matches!(last.action(), Some(Action::Clear | Action::Focus)));
            let cleared = cleared.and_then(Primitive::target).cloned();
            let target = cleared.unwrap_or(Target { focused: true, ..Target::default() });
            // With no field at hand, an address is meant for the browser.
            let is_address = word.text.contains("://") && slots.previous().is_none() && !slots.says(&["paste"]);
            fill(target, slots.value("word").filter(|_| !is_address && (word.is_quoted() || !word.capital))?)
        },
    },
    Phrase {
        pattern: "({quoted} <into> {target} | {target} ([with|to|as #as] {quoted}|(with|to) {number}))",
        example: r#"Enter "Ada" in First name and "Byron" in Last name"#,
        build: repeated_verb,
    },
    Phrase {
        pattern: "(search~ [for]|look~ up) {value} (in|using|with|from) {target} \
                  | use~ {target} to (search for|search|find|look up) {value}",
        example: r#"Search for "mug" in the Search box"#,
        build: |slots| {
            let field = slots.target("target").filter(|field| sort(field) == Some(Sort::Field))?;
            Some([fill(field, slots.value("value")?)?, vec![Primitive::Press { key: "Enter".into() }]].concat())
        },
    },
    Phrase {
        pattern: "((clear~ [out]|empty~|erase~|wipe~|blank~ out) [<contents>] | (delete~|remove~) [all] <contents>) \
                  {target}",
        example: "Clear the Search box",
        build: |slots| {
            each(slots.targets("target")?, |field| match field.role.as_deref() {
                Some("checkbox") => act(field, Action::Uncheck),
                _ => act(Some(field).filter(is_surely_field)?, Action::Clear),
            })
        },
    },
    Phrase {
        pattern: "(leave~|keep~|make~) {target} (empty|blank)",
        example: "Leave the Phone field empty",
        build: |slots| each(slots.targets("target")?, |field| act(Some(field).filter(may_be_field)?, Action::Clear)),
    },
    Phrase {
        pattern: "<choose> [[the] (option|value|item|entry) [with [the] (text|label|value)]] [the] {value} \
                  [option|value|item] (from|in|of|on|under|as #as|for) {target}",
        example: r#"Select "France" from the Country dropdown"#,
        build: |slots| {
            let is_reversed = |source: &Target| {
                slots.has("as") && (source.quoted && starts_with_label(slots) || names_list(slots, "value"))
            };
            let source = slots.target("target").filter(|source| !is_reversed(source))?;
            if sort(&source).is_some_and(|sort| sort != Sort::Choice) && slots.path("value", false).is_some() {
                return None;
            }
            choose_from(slots.value("value")?, slots.words("value")?[0].is_quoted(), source)
        },
    },
    Phrase {
        pattern: "(for|as|from #from) {target} [,] <choose> {value} | use~ {target} to <choose> {value} \
                  | <choose> from {target} [,] [the] [option|value] {second} \
                  | <choose> {target} ((as #as|value|option) {quoted}|as {value} #named) [{place}]",
        example: r#"For Priority, choose "High""#,
        build: |slots| {
            let is_clear = |list: &Target| match () {
                () if is_list(list) => true,
                () if slots.has("quoted") => slots.has("as") && !list.quoted,
                () if slots.has("from") => list.quoted,
                () => !slots.has("named"),
            };
            let list = slots.field("target").filter(may_be_field).filter(is_clear)?;
            act(list, Action::Select(["value", "quoted", "second"].into_iter().find_map(|slot| slots.value(slot))?))
        },
    },
    Phrase {
        pattern: "<choose> {target}",
        example: r#"Choose the "Express" radio button"#,
        build: |slots| {
            let targets = slots.targets_without_path("target")?;
            // A second option may join the first or replace it.
            let are_options = targets.len() > 1 && targets.iter().any(is_option);
            each(Some(targets).filter(|_| !are_options)?, |target| choose(slots, target))
        },
    },
    Phrase {
        pattern: "(tick~|check~ [off] #loose|mark~ #loose|enable~ #loose|activate~ #box|(turn~|switch~|toggle~) on\
                  |put~ a (tick|check|checkmark) (in|on)) {target}",
        example: r#"Tick the checkbox next to "Buy milk""#,
        build: |slots| toggle(slots, Action::Check),
    },
    Phrase {
        pattern: "(untick~|uncheck~|un-check~|un-tick~|deactivate~ #box|deselect~ #loose|unselect~ #loose|unmark~\
                  |disable~ #loose|(turn~|switch~|toggle~) off|remove~ the (tick|check|checkmark) from) {target}",
        example: r#"Switch off "Allow comments""#,
        build: |slots| toggle(slots, Action::Uncheck),
    },
    Phrase {
        pattern: "(turn~|switch~|toggle~|set~|flip~) {target} [to] \
                  (on|true|checked|enabled|(off|false|unchecked|disabled) #not)",
        example: r#"Turn the "Dark mode" switch on"#,
        build: |slots| toggle(slots, if slots.negated() { Action::Uncheck } else { Action::Check }),
    },
    Phrase {
        pattern: "(leave~|keep~|mark~) {target} [as] (checked|ticked|(unchecked|unticked) #not) \
                  | (accept~|agree~ to) {target}",
        example: "Leave the Newsletter checkbox unchecked",
        build: |slots| {
            let checkbox = slots.target("target").filter(|target| sort(target) == Some(Sort::Toggle))?;
            act(checkbox, if slots.negated() { Action::Uncheck } else { Action::Check })
        },
    },
    Phrase {
        pattern: "(upload~|attach~|<choose> #loose|add~ #loose) [the|a|an] [<file> [located at|at|named|called]] \
                  {files} [<file>] [(to|in|into|as|for|via|using|with|through|on) {target}]",
        example: r#"Upload "photo.png" to the Avatar field"#,
        build: |slots| {
            let files = slots.values("files").filter(|files| files.iter().all(is_file))?;
            let unnamed = Target { noun: Some("file input".into()), ..Target::default() };
            let target = slots.optional("target", Slots::target)?;
            let is_sure = !slots.has("loose")
                || slots.has("file") && target.as_ref().is_some_and(|field| sort(field) == Some(Sort::Field));
            act(Some(target.unwrap_or(unnamed)).filter(|_| is_sure)?, Action::Upload(files))
        },
    },
];

fn value_then_field(slots: &Slots) -> Built {
    let (value, field) = (slots.value("value")?, slots.target("target")?);
    let is_quoted = slots.words("value")?[0].is_quoted();
    let verb_fits = if slots.has("loose") {
        is_quoted && sort(&field) == Some(Sort::Field)
    } else if slots.says(&["put", "puts"]) {
        sort(&field).is_some() || has_label(&field) || has_field_name(&field)
    } else {
        slots.has("as") || slots.says(&["for"]) && has_field_name(&field) || !slots.has("as-only")
    };
    // `Enter Email in the Email field` gives no value.
    let is_placeholder = !is_quoted && field.name.as_ref() == Some(&value)
        || slots.has("the") && (!is_quoted || slots.has("as") || lexicon::is_field_name(&value.to_string()));
    // `Enter "Name" as "Ada"` is the other way round, and only the words can tell.
    if slots.has("as") && is_quoted && field.quoted && field.noun.is_none() && verb_fits {
        let is_number = value.to_string().parse::<f64>().is_ok();
        match (lexicon::is_field_name(&value.to_string()), has_field_name(&field) || is_number) {
            (true, false) => return fill(Target { name: Some(value), ..field.clone() }, field.name?),
            (false, true) => return fill(field, value),
            _ => {}
        }
    }
    let could_be_label = value.to_string().starts_with(char::is_uppercase) || !has_capital(&field);
    let may_be_reversed =
        slots.has("as") && field.noun.is_none() && (field.quoted && could_be_label || starts_with_label(slots));
    fill(field, value).filter(|_| verb_fits && !is_placeholder && !may_be_reversed)
}

fn has_field_name(target: &Target) -> bool {
    target.name.as_ref().is_some_and(|name| lexicon::is_field_name(&name.to_string()))
}

/// A field that is only called "the label" or "the filter" has that word for its name.
fn named_by_noun(mut field: Target) -> Target {
    if field.name.is_none() && matches!(field.noun.as_deref(), Some("label" | "filter")) {
        absorb_noun(&mut field);
    }
    field
}

fn has_capital(target: &Target) -> bool {
    target.name.as_ref().is_some_and(|name| name.to_string().starts_with(char::is_uppercase))
}

fn field_then_value(slots: &Slots) -> Built {
    let is_measure = slots.words("target")?.last()?.is_any(&["quantity", "amount", "price", "age", "id", "code"]);
    let is_data = |word: &Token| word.is_variable() || word.text.contains('@') || is_measure && word.has_digit();
    let has_value_first = |word: &Token| word.is_quoted() || word.is_variable() || word.is_any(&["in", "into"]);
    if slots.words("target")?.iter().any(has_value_first) || slots.words("word").is_some_and(|word| !is_data(&word[0]))
    {
        return None;
    }
    let field = slots.field("target").map(named_by_noun).filter(|field| field.name.is_some())?;
    // After `username:`, a plain word is the value too.
    let plain_word = || match slots.words("value")? {
        [word] if slots.says(&[":"]) && has_field_name(&field) && is_plain(word) && word.class == 0 => {
            Some(slots.text(&word.text))
        }
        _ => None,
    };
    let value = ["quoted", "value", "word"].into_iter().find_map(|slot| slots.value(slot)).or_else(plain_word)?;
    fill(field, value)
}

/// A clause that leaves out the verb of the one before. It must not start with a verb of its own that we do not know.
fn repeated_verb(slots: &Slots) -> Built {
    let (first, field) = (&slots.tokens[0], slots.words("target")?);
    let starts_name = first.is_quoted() || first.capital || first.has(DETERMINER | ORDINAL) || field.len() == 1;
    let is_verb =
        first.has(VERB | GESTURE) && !first.capital || first.is_any(&["type", "fill", "enter", "set", "select"]);
    // With no preposition, only `Enter username "a" and password "b"` is clear.
    let is_linked = slots.tokens.iter().any(|word| word.has(PREPOSITION))
        || lexicon::is_field_name(&field.last()?.text) && field.last()?.is_word();
    let previous = slots.previous().filter(|_| starts_name && !is_verb && is_linked)?;
    let amount = || slots.number().and(slots.value("number"));
    let (field, value) = (slots.target("target")?, slots.value("quoted").or_else(amount)?);
    match previous.action()? {
        Action::Fill(_) => fill(field, value),
        Action::Select(_) => act(field, Action::Select(value)),
        _ => None,
    }
}

/// In `Select Country as "France"`, what stands where the value should is the field.
fn starts_with_label(slots: &Slots) -> bool {
    let is_label = slots.words("value").is_some_and(|words| words[0].capital);
    is_label && slots.words("target").is_some_and(|words| !words[0].is("the"))
}

fn is_option(target: &Target) -> bool {
    let may_be_list = |list: &Target| matches!(sort(list), Some(Sort::Choice | Sort::Field) | None);
    sort(target) != Some(Sort::Toggle) && target.within.as_deref().is_some_and(may_be_list)
}

fn names_list(slots: &Slots, slot: &str) -> bool {
    matches!(slots.words(slot), Some([only]) if lexicon::is_list_name(&only.text))
}

fn is_file(name: &Text) -> bool {
    name.as_literal().is_none_or(|name| is_file_name(name) || name.contains('/'))
}

fn may_be_field(target: &Target) -> bool {
    match sort(target) {
        Some(Sort::Field | Sort::Choice | Sort::Other | Sort::Message) | None => {
            target.role.as_deref() != Some("heading")
        }
        _ => target.hint.selector.is_some() || matches!(target.noun.as_deref(), Some("cell" | "area" | "line")),
    }
}

/// "Clear the cart" is no field, and "Clear completed" may be a button.
fn is_surely_field(target: &Target) -> bool {
    let name = target.name.as_ref().and_then(Text::as_literal).filter(|_| !target.quoted).unwrap_or_default();
    let is_command =
        ["All", "Filter", "Filters", "Cache", "Cookies", "History", "Selection", "Completed"].contains(&name);
    matches!(sort(target), Some(Sort::Field | Sort::Choice))
        || target.hint.selector.is_some()
        || target.noun.is_none() && (has_label(target) && !is_command || has_field_name(target))
}

fn fill(mut field: Target, value: Text) -> Built {
    let ends_label = matches!(field.noun.as_deref(), Some("card" | "group" | "item" | "header" | "footer" | "page"));
    if sort(&field) == Some(Sort::Message) || ends_label && field.name.is_some() {
        absorb_noun(&mut field);
    }
    act(Some(field).filter(may_be_field)?, Action::Fill(value))
}

fn set(target: Target, value: Text) -> Built {
    let state = value.as_literal().and_then(|value| match value.to_lowercase().as_str() {
        "true" | "on" | "checked" => Some(Action::Check),
        "false" | "off" | "unchecked" => Some(Action::Uncheck),
        _ => None,
    });
    match (sort(&target), state) {
        (Some(Sort::Choice), _) => act(target, Action::Select(value)),
        (Some(Sort::Toggle) | None, Some(action)) => act(target, action),
        _ => fill(target, value),
    }
}

fn choose_from(option: Text, quoted: bool, source: Target) -> Built {
    let entry = |role: Option<&str>| Target { quoted, role: role.map(str::to_owned), ..Target::named(option.clone()) };
    let is_offer =
        |words: &str| ["suggestion", "option", "result", "autocomplete"].iter().any(|word| words.contains(word));
    let description = source.name.as_ref().filter(|_| !has_label(&source)).map(Text::to_string);
    if source.noun.as_deref().into_iter().chain(description.as_deref()).any(is_offer) && !has_label(&source) {
        return click(scope::place(entry(Some("option")), Target { role: None, ..source })?);
    }
    match sort(&source) {
        Some(Sort::Menu) => click(scope::place(entry(source.role.is_some().then_some("menuitem")), source)?),
        _ if source.noun.as_deref() == Some("element") => act(source, Action::Select(option)),
        Some(Sort::Choice | Sort::Field) | None => act(source, Action::Select(option)),
        _ if has_label(&source) && matches!(source.noun.as_deref(), Some("list" | "filter" | "group" | "option")) => {
            act(source, Action::Select(option))
        }
        _ if source.noun.as_deref() == Some("filter") => act(named_by_noun(source), Action::Select(option)),
        _ => click(scope::place(entry(None), source)?),
    }
}

fn choose(slots: &Slots, mut target: Target) -> Built {
    if matches!(target.role.as_deref(), Some("radio" | "checkbox")) {
        return act(target, Action::Check);
    }
    if let Some(list) = list_named_by_noun(&target).filter(|_| slots.tokens.last().is_some_and(Token::is_quoted)) {
        return act(list, Action::Select(target.name?));
    }
    if target.quoted
        && sort(&target).is_none()
        && let Some(list) = target.within.take_if(|list| sort(list) == Some(Sort::Choice))
    {
        return act(*list, Action::Select(target.name?));
    }
    let opens_options = |last: &Primitive| match last.action() {
        Some(Action::Click) => last.target().is_some_and(is_list),
        action => matches!(action, Some(Action::Fill(_))),
    };
    if target.noun.is_none() && target.within.is_none() && slots.previous().is_some_and(opens_options) {
        target.role = Some("option".into());
    }
    let is_known = has_label(&target) && !slots.is_generic("target")
        || target.nth.is_some()
        || target.hint.selector.is_some()
        || sort(&target) == Some(Sort::Control) && target.name.is_some();
    click(Some(target).filter(|_| is_known)?)
}

/// In `Choose the role "Admin"`, the noun names the list.
fn list_named_by_noun(option: &Target) -> Option<Target> {
    let noun = option.noun.clone().filter(|noun| option.within.is_none() && lexicon::is_list_name(noun))?;
    let name = [option.looks.clone(), vec![noun.to_string()]].concat().join(" ");
    Some(Target { name: Some(Text::literal(&name)), ..Target::default() })
}

/// "Check" also means "verify", and "enable" may take many steps, so these need a label or a checkbox.
fn toggle(slots: &Slots, action: Action) -> Built {
    each(slots.targets("target")?, |target| {
        if target.role.as_deref() == Some("row") && !slots.has("loose") {
            return act(scope::place(of_role("checkbox", Target::default()), target)?, action.clone());
        }
        let is_box = sort(&target) == Some(Sort::Toggle) || matches!(target.noun.as_deref(), Some("box" | "option"));
        let is_bare = target.noun.is_none() || matches!(target.noun.as_deref(), Some("setting" | "element"));
        let words = slots.words("target")?;
        // "Check Status" looks at it.
        let is_looked_at = slots.tokens[0].is("check") && (has_field_name(&target) || words.last()?.has(OFF_PAGE));
        // "Turn off the network" is no switch on the page.
        if !is_box && !has_label(&target) && words[0].is("the") && slots.says(&["on", "off"]) {
            return None;
        }
        let is_plain_label = target.quoted
            || target.hint.selector.is_some()
            || has_label(&target) && !words[0].is("the") && !is_looked_at;
        let fits = match () {
            () if is_box || slots.has("box") => is_box,
            () if slots.has("loose") => is_bare && is_plain_label,
            () => target.quoted || !matches!(sort(&target), Some(Sort::Page | Sort::Region)),
        };
        act(Some(target).filter(|_| fits)?, action.clone())
    })
}
