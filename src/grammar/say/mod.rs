//! A primitive as a plain sentence: the reader's inverse. Each wording is read back, so none can mean anything else.

#[cfg(test)]
mod tests;

use super::{StepContext, read_plain, unknown_name};
use crate::ir::business::Take;
use crate::ir::{Action, Aim, Check, Comparison, Expected, Hint, Part, Primitive, Relation, Target, Text};
use crate::words::capitalized;

const ORDINALS: [&str; 10] =
    ["first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth"];

/// `None` if no sentence is read as just this, as for an API step or a blocked one.
pub fn say(primitive: &Primitive) -> Option<String> {
    let meant = bare(primitive.clone());
    let is_read_back = |sentence: &String| match read_plain(sentence, &StepContext::default()).as_deref() {
        Some([read]) => bare(read.clone()) == meant,
        _ => false,
    };
    wordings(primitive)?.into_iter().find(is_read_back)
}

/// Nouns of one role, such as "dialog" and "modal", say the same.
fn bare(mut primitive: Primitive) -> Primitive {
    for target in primitive.targets_mut() {
        let mut next = Some(target);
        while let Some(part) = next {
            part.noun = part.noun.take().filter(|_| part.role.is_none());
            next = part.within.as_deref_mut();
        }
    }
    primitive
}

/// The most natural first.
fn wordings(primitive: &Primitive) -> Option<Vec<String>> {
    let one = |sentence: &str| vec![sentence.to_owned()];
    Some(match primitive {
        Primitive::Goto { url } => vec![format!("Go to {url}"), format!("Go to {}", quoted(url)?)],
        Primitive::GotoPage { page } => vec![format!("Go to {}", element(page)?)],
        Primitive::ExpectPage { page } => vec![format!("{} opens", capitalized(&element(page)?))],
        Primitive::Reload => one("Reload the page"),
        Primitive::GoBack => one("Go back"),
        Primitive::GoForward => one("Go forward"),
        Primitive::Act { target, action } => act(target, action)?,
        Primitive::DragTo { target, to } => vec![format!("Drag {} to {}", element(target)?, element(to)?)],
        Primitive::Press { key } => vec![format!("Press {key}"), format!("Press the {key} key")],
        Primitive::AcceptDialog { prompt_text: None } => one("Accept the dialog"),
        Primitive::AcceptDialog { prompt_text: Some(text) } => {
            vec![format!("Accept the prompt with {}", quoted(text)?)]
        }
        Primitive::DismissDialog => one("Dismiss the dialog"),
        Primitive::SwitchToNewTab => one("Switch to the new tab"),
        Primitive::SwitchToFirstTab => one("Go back to the first tab"),
        Primitive::CloseTab => one("Close the tab"),
        Primitive::CallModule { module, method, args } => {
            let flow = format!("Run the flow \"{module}.{method}\"");
            match &args[..] {
                [] => vec!["Log in".into(), "Log out".into(), flow],
                _ => vec![format!("Log in as {}", list(args)?), format!("{flow} with {}", list(args)?)],
            }
        }
        Primitive::WaitForLoading { .. } => one("Wait for the page to load"),
        Primitive::WaitForResponse { url_pattern } => vec![format!("Wait for the response from {url_pattern}")],
        Primitive::Expect { target, check } => state(target, check)?,
        Primitive::ExpectUrl { expected, .. } => {
            let (verb, url) = (comparison(expected)?, &expected.text);
            vec![format!("The URL {verb} {url}"), format!("The URL {verb} {}", quoted(url)?)]
        }
        Primitive::ExpectTitle { expected } => {
            vec![format!("The page title {} {}", comparison(expected)?, quoted(&expected.text)?)]
        }
        Primitive::ExpectToast { kind, text } => {
            let kind = kind.map_or(String::new(), |kind| format!("{} ", kind.name()));
            let article = if kind.starts_with(['e', 'i']) { "An" } else { "A" };
            vec![match text {
                Some(text) => format!("{article} {kind}toast says {}", quoted(text)?),
                None => format!("{article} {kind}toast appears"),
            }]
        }
        Primitive::ExpectDownload { file_name: None } => one("A file is downloaded"),
        Primitive::ExpectDownload { file_name: Some(name) } => {
            vec![format!("The file {} is downloaded", quoted(name)?)]
        }
        Primitive::Keep { name, target, take } => keep(name, target, take)?,
        Primitive::ExpectDialog { .. } | Primitive::Business(_) | Primitive::Blocked { .. } => return None,
    })
}

fn act(target: &Target, action: &Action) -> Option<Vec<String>> {
    let (it, role) = (element(target)?, target.role.as_deref());
    let verb = |verb: &str| vec![format!("{verb} {it}")];
    Some(match action {
        Action::Click => match target.aim {
            None if role == Some("tab") => [verb("Switch to"), verb("Click")].concat(),
            None => verb("Click"),
            Some(Aim::Expand) => verb("Expand"),
            Some(Aim::Collapse) => verb("Collapse"),
            Some(Aim::SelectRow) => verb("Select"),
            Some(Aim::Sort(order)) => {
                let order = order.map_or(String::new(), |order| format!(" in {} order", order.name()));
                vec![format!("Sort the table by the {} column{order}", quoted(target.name.as_ref()?)?)]
            }
            Some(Aim::TurnPage) => {
                let page = target.name.as_ref()?;
                vec![format!("Go to the {page} page of the table"), format!("Go to page {page} of the table")]
            }
        },
        Action::DoubleClick => verb("Double-click"),
        Action::RightClick => verb("Right-click"),
        Action::Hover => verb("Hover over"),
        Action::Focus => verb("Focus"),
        Action::ScrollTo => verb("Scroll to"),
        Action::Clear => verb("Clear"),
        Action::Fill(value) => {
            let value = quoted(value)?;
            let mut all = vec![format!("Enter {value} in {it}"), format!("Fill in {it} with {value}")];
            all.insert(if role == Some("slider") { 0 } else { 2 }, format!("Set {it} to {value}"));
            all
        }
        Action::Select(option) => vec![format!("Select {} from {it}", quoted(option)?)],
        Action::Check if role == Some("radio") => [verb("Choose"), verb("Tick")].concat(),
        Action::Check if role == Some("switch") => [verb("Turn on"), verb("Tick")].concat(),
        Action::Uncheck if role == Some("switch") => [verb("Turn off"), verb("Untick")].concat(),
        Action::Check => verb("Tick"),
        Action::Uncheck => verb("Untick"),
        Action::Upload(files) => vec![format!("Upload {} to {it}", list(files)?)],
        Action::Press(key) => vec![format!("Press {key} in {it}"), format!("Press the {key} key in {it}")],
    })
}

fn state(target: &Target, check: &Check) -> Option<Vec<String>> {
    let it = element(target)?;
    let is = |words: &str| vec![format!("{} {words}", capitalized(&it))];
    Some(match check {
        Check::Visible => [is("is visible"), vec![format!("I see {it}")]].concat(),
        Check::NotVisible => {
            let none = it.strip_prefix("the row").map(|rest| format!("There is no row{rest}"));
            none.into_iter().chain(is("is not visible")).collect()
        }
        Check::Text(text) => is(&format!("{} {}", if target.nuance.is_whole { "is" } else { "shows" }, quoted(text)?)),
        Check::NotText(text) => is(&format!("does not show {}", quoted(text)?)),
        Check::Value(Expected { text, negated, .. }) if text.is_empty() => {
            is(if *negated { "is not empty" } else { "is empty" })
        }
        Check::Value(expected) => {
            let (text, compared) = (quoted(&expected.text)?, comparison(expected)?);
            let shown = (target.role.as_deref() == Some("combobox")).then_some("shows");
            let verbs = shown.into_iter().chain(["has the value", "does not have the value", compared]);
            verbs.flat_map(|verb| is(&format!("{verb} {text}"))).collect()
        }
        Check::Count(count) => match (&target.within, target.noun.as_deref()) {
            (Some(place), Some(noun)) if target.name.is_none() => {
                let things = if *count == 1 { noun.to_owned() } else { crate::words::plural(noun) };
                vec![format!("{} has {count} {things}", capitalized(&element(place)?))]
            }
            _ => is(&format!("appears {count} times")),
        },
        Check::Order(texts) => is(&format!("shows {} in that order", list(texts)?)),
        Check::Checked => is("is checked"),
        Check::Unchecked => is("is not checked"),
        Check::Enabled => is("is enabled"),
        Check::Disabled => is("is disabled"),
        Check::Focused => is("has the focus"),
        Check::Structure(_) | Check::Fact(_) => return None,
    })
}

fn comparison(expected: &Expected) -> Option<&'static str> {
    let (is, is_not) = match expected.comparison {
        Comparison::Equals => ("is", "is not"),
        Comparison::Contains => ("contains", "does not contain"),
        Comparison::StartsWith => ("starts with", "does not start with"),
        Comparison::EndsWith => ("ends with", "does not end with"),
        Comparison::Matches { .. } => return None,
    };
    Some(if expected.negated { is_not } else { is })
}

fn keep(name: &str, target: &Target, take: &Take) -> Option<Vec<String>> {
    let it = element(target)?;
    let place = if *target == Target::default() { String::new() } else { format!(" in {it}") };
    let values = match take {
        Take::Text => vec![format!("the value of {it}"), it],
        Take::Number => vec![format!("the number{place}")],
        Take::Part { after, before, is_number } => {
            let bounds = match (after, before) {
                (Some(after), Some(before)) => format!("between {} and {}", quoted(after)?, quoted(before)?),
                (Some(after), None) => format!("after {}", quoted(after)?),
                (None, before) => format!("before {}", quoted(before.as_ref()?)?),
            };
            vec![format!("the {} {bounds}{place}", if *is_number { "number" } else { "text" })]
        }
        Take::Code | Take::Count { .. } | Take::Sum(_) => return None,
    };
    Some(values.into_iter().map(|value| format!("Remember {value} as {name}")).collect())
}

fn element(target: &Target) -> Option<String> {
    let mut words: Vec<String> = Vec::new();
    if let Some(nth) = target.nth {
        words.push(usize::try_from(nth).map_or(Some(&"last"), |nth| ORDINALS.get(nth))?.to_string());
    }
    words.extend(target.looks.iter().cloned().chain(target.focused.then(|| "focused".into())));
    let name = match &target.name {
        Some(name) if target.quoted => Some(quoted(name)?),
        name => name.as_ref().map(Text::to_string),
    };
    match (name, target.noun.as_deref().or(target.role.as_deref())) {
        (Some(name), Some("row")) => words.push(format!("row for {name}")),
        (None, None) if words.is_empty() => words.push("page".into()),
        (name, noun) => words.extend(name.into_iter().chain(noun.map(str::to_owned))),
    }
    let is_just_quoted = target.quoted && words.len() == 1 && target.noun.is_none() && target.role.is_none();
    let mut text = format!("{}{}", if is_just_quoted { "" } else { "the " }, words.join(" "));
    if let Some(scope) = &target.within {
        let relation = match scope.relation {
            Relation::Beside => "next to",
            Relation::Inside if target.noun.as_deref() == Some("column") => "of",
            other => other.words(),
        };
        text += &format!(" {relation} {}", element(scope)?);
    }
    Some(text + &hint(&target.hint))
}

fn hint(hint: &Hint) -> String {
    let texts = [("testid", &hint.test_id), ("label", &hint.label), ("placeholder", &hint.placeholder)];
    let texts = texts.into_iter().filter_map(|(key, text)| Some(format!("{key}=\"{}\"", text.as_ref()?)));
    let all: Vec<String> =
        texts.chain(hint.selector.iter().map(|selector| format!("selector=\"{selector}\""))).collect();
    if all.is_empty() { String::new() } else { format!(" ({})", all.join(", ")) }
}

fn list(texts: &[Text]) -> Option<String> {
    let mut all: Vec<String> = texts.iter().map(quoted).collect::<Option<_>>()?;
    let last = all.pop()?;
    Some(if all.is_empty() { last } else { format!("{} and {last}", all.join(", ")) })
}

/// In the first marks, and with the fewest escapes, that give the text back.
fn quoted(text: &Text) -> Option<String> {
    let plain = text.to_string();
    if plain.chars().all(|letter| letter.is_alphanumeric() || " -.,:".contains(letter)) {
        return Some(format!("\"{plain}\""));
    }
    let spelt = |escape: fn(&str) -> String| -> String {
        let part = |part: &Part| match part {
            Part::Literal(words) => escape(words).replace('\n', super::LINE_BREAK),
            Part::Variable(variable) => variable.to_string(),
        };
        text.parts().iter().map(part).collect()
    };
    let is_read_back = |candidate: &String| {
        let (probe, context) = (format!("Enter {candidate} in the \"Name\" field"), StepContext::default());
        let is_it =
            |read: Vec<Primitive>| matches!(&read[..], [one] if one.action() == Some(&Action::Fill(text.clone())));
        unknown_name(candidate, &context).is_none() && read_plain(&probe, &context).is_some_and(is_it)
    };
    let mut marks = [("\"", "\""), ("'", "'"), ("`", "`"), ("“", "”"), ("``", "``"), ("«", "»"), ("「", "」")];
    // A reader should not have to tell a mark from the text. Markdown itself takes only backticks at their word.
    let is_markup = plain.contains(['\\', '<']) || plain.contains('&') && plain.contains(';');
    marks.sort_by_key(|(open, close)| (plain.contains(open) || plain.contains(close), is_markup && *open != "`"));
    let spellings = [spelt(str::to_owned), spelt(with_brackets_escaped)];
    let mut all = spellings.iter().flat_map(|inside| marks.map(|(open, close)| format!("{open}{inside}{close}")));
    all.find(is_read_back)
}

fn with_brackets_escaped(text: &str) -> String {
    text.replace("{{", r"\{\{").replace("}}", r"\}\}").replace('<', r"\<").replace('>', r"\>")
}
