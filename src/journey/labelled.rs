//! Labelled bullets (`**Action**:`, `**Assert**:`) and Machine Hints, turned into ordinary sentences.

use super::Sentence;
use super::headings::{keyword, label, plain_words};
use super::markdown::{Block, Kind};
use super::restatement::{action_of, is_action};
use crate::source::{Findings, Span, suggest};
use crate::words::lexicon::Deed;
use crate::words::{in_quotes, unescaped};

const HINT_KEYS: &[&str] = &["action", "url", "selector", "value", "pattern", "timeout", "assertion"];
const NOUNS: [&str; 6] = ["the", "element", "button", "link", "field", "input"];
const TAGS: &[&str] = &[
    "a", "body", "button", "div", "form", "h1", "h2", "h3", "input", "li", "main", "nav", "p", "select", "span",
    "table", "td", "textarea", "tr", "ul",
];

/// Playwright's matchers, and how a sentence says each. `{}` stands for the value.
pub(super) const ASSERTIONS: &[(&str, &str)] = &[
    ("toBeVisible", "The element is visible"),
    ("toBeHidden", "The element is not visible"),
    ("not.toBeVisible", "The element is not visible"),
    ("toBeEnabled", "The element is enabled"),
    ("toBeDisabled", "The element is disabled"),
    ("toBeChecked", "The element is checked"),
    ("not.toBeChecked", "The element is not checked"),
    ("toBeFocused", "The element is focused"),
    ("toContainText", "The element contains {}"),
    ("toHaveText", "The element has the text {}"),
    ("toHaveValue", "The field has the value {}"),
    ("toHaveCount", "The element count is {}"),
    ("toHaveURL", "The URL contains {}"),
    ("toHaveTitle", "The page title is {}"),
];

pub(super) const ACTIONS: &[(&str, &str)] = &[
    ("goto", "Go to {}"),
    ("click", "Click the element"),
    ("fill", "Fill the field with {}"),
    ("check", "Tick the checkbox"),
    ("uncheck", "Untick the checkbox"),
    ("selectOption", "Select {} in the dropdown"),
    ("hover", "Hover over the element"),
    ("waitForURL", "Wait until the URL contains {}"),
];

#[derive(Clone, Copy)]
enum Label {
    Action,
    Wait,
    Check,
}

fn split_label(text: &str) -> Option<(Label, &str)> {
    let (name, rest) = label(text)?;
    let kind = match name.as_str() {
        "action" => Label::Action,
        // With less after them, these may be a field and its value.
        "step" if rest.contains(' ') && is_action(rest) => Label::Action,
        "wait for" | "wait" => Label::Wait,
        "assert" | "assertion" | "expect" | "expected" | "expected result" | "verify" => Label::Check,
        _ => return None,
    };
    (!rest.is_empty()).then_some((kind, rest))
}

pub(super) fn is_labelled(text: &str) -> bool {
    split_label(text).is_some()
}

pub(super) fn is_expected(text: &str) -> bool {
    matches!(split_label(text), Some((Label::Check, _)))
}

/// Whether a line tells what comes of the step above it.
pub(super) fn is_a_result(line: &str) -> bool {
    is_expected(line) || label(line).is_some_and(|(name, _)| matches!(name.as_str(), "result" | "outcome"))
}

pub(super) fn is_a_note(text: &str) -> bool {
    label(text).is_some_and(|(name, _)| matches!(name.as_str(), "note" | "notes"))
}

/// A step as the grammar reads it. One that has no label and no bold keyword is returned as it is.
pub(super) fn to_sentence(text: &str) -> String {
    if let Some((word, rest)) = keyword(text) {
        let is_plain = text.get(word.len()..).is_some_and(|after| after.starts_with(' '));
        return if is_plain { text.to_owned() } else { format!("{word} {rest}") };
    }
    let Some((kind, rest)) = split_label(text) else { return text.to_owned() };
    let (words, hint) = take_selector(rest);
    let sentence = match kind {
        Label::Action => words,
        Label::Check => as_check(&words),
        Label::Wait if words == "the element" => "Wait for the element to be visible".into(),
        Label::Wait if words.contains(" is ") || words.contains(" contains ") || words.contains(" matches ") => {
            as_check(&words)
        }
        Label::Wait => format!("Wait for {words}"),
    };
    sentence + &hint
}

/// An expected result such as `Search results are shown` must not be read as a command.
pub(super) fn as_check(text: &str) -> String {
    if is_action(text) { format!("Verify that {text}") } else { text.to_owned() }
}

/// The action of a table row, with the value from its data column.
pub(super) fn with_value(action: &str, value: &str) -> String {
    let (value, quoted) = (unquoted(value), requoted(value));
    let action = action.trim_end_matches('.');
    let object = action.split_once(' ').filter(|(verb, _)| is_action(verb)).map(|(_, object)| object);
    match (action_of(action), object) {
        _ if action.contains(&quoted) || action.split(' ').any(|word| word == value) => action.to_owned(),
        (Some(Deed::Enter), Some(field)) if !action.starts_with("Fill") => format!("Fill {field} with {quoted}"),
        (Some(Deed::Select), Some(field)) => format!("Select {quoted} in {field}"),
        _ => format!("{action} with {quoted}"),
    }
}

/// Moves a CSS selector in backticks out of the words and into a hint.
fn take_selector(text: &str) -> (String, String) {
    let parts: Vec<&str> = text.split('`').collect();
    let is_value = |before: &str| {
        ["with ", "text ", "contains ", "value ", "URL ", "matches "].iter().any(|word| before.ends_with(word))
    };
    let is_typed =
        |index: usize| parts.get(index + 1).is_some_and(|after| after.starts_with(" in")) && parts.len() > index + 2;
    let found =
        (1..parts.len() - 1).step_by(2).find(|&at| is_selector(parts[at]) && !is_value(parts[at - 1]) && !is_typed(at));
    let Some(at) = found else { return (text.to_owned(), String::new()) };
    let (before, after) = (parts[..at].join("`"), parts[at + 1..].join("`"));
    // The selector says which element it is, so the noun beside it goes.
    let is_noun = |word: &&str| NOUNS.iter().any(|noun| noun.eq_ignore_ascii_case(word.trim()));
    let kept = |words: Vec<&str>| words.into_iter().skip_while(is_noun).map(str::to_owned).collect::<Vec<_>>();
    let before: String = kept(before.split_inclusive(' ').rev().collect()).into_iter().rev().collect();
    let after = match after.strip_prefix(' ').map(|rest| kept(rest.split_inclusive(' ').collect()).concat()) {
        Some(rest) => format!(" {rest}").trim_end().to_owned(),
        None => after,
    };
    (format!("{before}the element{after}"), hint(parts[at]))
}

fn is_selector(text: &str) -> bool {
    let tag_length = text.find(|letter: char| !letter.is_ascii_alphanumeric()).unwrap_or(text.len());
    let (tag, rest) = text.split_at(tag_length);
    let is_qualified = rest.starts_with(['#', '.', '[', ':']) && rest[1..].starts_with(char::is_alphabetic);
    (TAGS.contains(&tag) && (rest.is_empty() || is_qualified || rest.starts_with(" >")))
        || (tag.is_empty() && is_qualified)
        || (tag == "text" && rest.starts_with('='))
}

fn hint(selector: &str) -> String {
    let attribute = |name: &str| {
        let value = unquoted(selector.strip_prefix('[')?.strip_prefix(name)?.strip_prefix('=')?.strip_suffix(']')?);
        (!value.contains([']', '"', '\''])).then_some(value)
    };
    // A hint takes no backticks.
    let quoted = |text: &str| match in_quotes(text) {
        code if code.starts_with('`') => format!("“{text}”"),
        quoted => quoted,
    };
    match (attribute("data-testid"), attribute("role"), selector.strip_prefix("text=")) {
        (Some(id), ..) => format!(" (testid={})", quoted(id)),
        (_, Some(role), _) => format!(" (role={role})"),
        (.., Some(text)) => format!(" (text={})", quoted(unquoted(text))),
        _ => format!(" (selector={})", quoted(selector)),
    }
}

fn unquoted(text: &str) -> &str {
    let inside = |mark: char| text.strip_prefix(mark)?.strip_suffix(mark).filter(|inner| !inner.contains(mark));
    let text = inside('`').unwrap_or(text);
    ['"', '\''].into_iter().find_map(|mark| text.strip_prefix(mark)?.strip_suffix(mark)).unwrap_or(text)
}

/// A value as the author wrote it, in marks that keep its meaning: outside code, Markdown's escapes count.
fn requoted(written: &str) -> String {
    let value = unquoted(written);
    in_quotes(unescaped(value).filter(|_| !written.starts_with('`')).as_deref().unwrap_or(value))
}

pub(super) fn opens_machine_hints(text: &str) -> bool {
    text.len() < 30 && plain_words(text) == "machine hints"
}

pub(super) fn is_machine_hint(block: &Block) -> bool {
    matches!(block.kind, Kind::Item { .. }) && label(&block.text).is_some()
}

pub(super) fn is_known_hint(block: &Block) -> bool {
    is_machine_hint(block) && label(&block.text).is_some_and(|(key, _)| HINT_KEYS.contains(&key.as_str()))
}

/// One sentence for each `action` in a list of `key: value` hints.
pub(super) fn from_machine_hints(heading: Span, hints: &[Block], findings: &mut Findings) -> Vec<Sentence> {
    let mut groups: Vec<Vec<Hint>> = Vec::new();
    for block in hints {
        let Some((key, value)) = label(&block.text) else { continue };
        if !HINT_KEYS.contains(&key.as_str()) {
            findings.ignored(block.span, format!("the hint `{key}` has no effect"), suggest(&key, HINT_KEYS));
            continue;
        }
        let hint = Hint { key, value: unquoted(value), written: value, span: block.span };
        match groups.last_mut().filter(|group| group.iter().all(|other| other.key != hint.key)) {
            Some(group) => group.push(hint),
            None => groups.push(vec![hint]),
        }
    }
    if groups.is_empty() {
        findings.error(heading, "there are no hints under this line", "list them, as in `- action: click`");
    }
    groups.iter().filter_map(|group| hinted_sentence(group, findings)).collect()
}

struct Hint<'a> {
    key: String,
    value: &'a str,
    written: &'a str,
    span: Span,
}

fn find<'h, 'a>(hints: &'h [Hint<'a>], key: &str) -> Option<&'h Hint<'a>> {
    hints.iter().find(|hint| hint.key == key)
}

/// The hint that says what to do, and the words for that.
fn wording<'h, 'a>(hints: &'h [Hint<'a>], findings: &mut Findings) -> Option<(&'h Hint<'a>, &'static str)> {
    let (named, table) =
        match (find(hints, "action").filter(|action| action.value != "expect"), find(hints, "assertion")) {
            (Some(action), None) => (action, ACTIONS),
            (None, Some(assertion)) => (assertion, ASSERTIONS),
            _ => {
                let help = "give one `action`, and an `assertion` only with `action: expect`";
                findings.error(hints[0].span, "these hints do not say what to do", help);
                return None;
            }
        };
    let Some((_, words)) = table.iter().find(|(name, _)| name.eq_ignore_ascii_case(named.value.trim_end_matches("()")))
    else {
        let names: Vec<&str> = table.iter().map(|(name, _)| *name).collect();
        findings.error(
            named.span,
            format!("`{}` cannot be `{}`", named.key, named.value),
            suggest(named.value, &names),
        );
        return None;
    };
    Some((named, words))
}

fn hinted_sentence(hints: &[Hint], findings: &mut Findings) -> Option<Sentence> {
    let (named, words) = wording(hints, findings)?;
    let mut required = |keys: &[&str]| {
        let found = keys.iter().find_map(|key| find(hints, key));
        if found.is_none() {
            let (message, help) =
                (format!("`{}` needs a `{}`", named.value, keys[0]), format!("add `- {}: …`", keys[0]));
            findings.error(named.span, message, help);
        }
        found
    };
    let mut text = words.to_owned();
    if words.contains("{}") {
        text = with_hinted_value(words, required(&["value", "url", "pattern"])?);
    }
    if ["element", "field", "checkbox", "dropdown"].iter().any(|noun| words.contains(noun)) {
        text += &hint(required(&["selector"])?.value);
    }
    text.extend(find(hints, "timeout").map(|timeout| format!(" (timeout={})", timeout.value)));
    Some(Sentence::new(text, hints[0].span))
}

/// A `pattern` is a regular expression between slashes, or else a part of the URL with `*` around it.
fn with_hinted_value(words: &str, Hint { key, value, written, .. }: &Hint) -> String {
    let is_regex = value.len() > 2 && value.starts_with('/') && value.ends_with('/');
    match key.as_str() {
        "pattern" if is_regex && words.contains("URL") => format!("The URL matches {}", in_quotes(value)),
        "pattern" => words.replace("{}", &in_quotes(value.trim_matches('*'))),
        _ if words.contains("count") => words.replace("{}", value),
        _ => words.replace("{}", &requoted(written)),
    }
}
