//! The ways to write a variable in a step.

use super::StepContext;
use crate::ir::{Pattern, Primitive, Text, Variable};
use crate::source::closest;

/// The fields that need no `actor.` before them.
const ACTOR_FIELDS: [&str; 3] = ["username", "password", "email"];

/// A step is one line, so this stands for a line break in a text.
pub const LINE_BREAK: &str = "{{newline}}";

/// In angle brackets these are test data, as in `"<script>"`.
const HTML_TAGS: &str = "a b blockquote br div em h1 h2 h3 h4 h5 h6 hr html i iframe img kbd li marquee ol p pre \
    script span strong sub sup svg td textarea th tr u ul";

/// Splits text at its variables. What only looks like one stays as it is.
pub fn text(raw: &str, context: &StepContext) -> Text {
    let mut text = Text::default();
    let mut rest = raw;
    while let Some(at) = rest.find(['{', '$', '<', '\\']) {
        text.push_str(&rest[..at]);
        rest = &rest[at..];
        if let Some((_, length)) = between(rest, r"\{\{", r"\}\}").or_else(|| between(rest, r"\<", r"\>")) {
            text.push_str(&rest[..length].replace('\\', ""));
            rest = &rest[length..];
            continue;
        }
        if let Some(after) = rest.strip_prefix(LINE_BREAK).filter(|_| variable(rest, context).is_none()) {
            text.push_str("\n");
            rest = after;
            continue;
        }
        match variable(rest, context) {
            Some((variable, length)) => {
                text.push_variable(variable);
                rest = &rest[length..];
            }
            None => {
                text.push_str(&rest[..1]);
                rest = &rest[1..];
            }
        }
    }
    text.push_str(rest);
    text
}

/// Why the text cannot be used, if it holds a `{{name}}` or a `<name>` that nothing fills in.
pub fn unknown_name(raw: &str, context: &StepContext) -> Option<String> {
    unknown_variable(raw, context).or_else(|| {
        let known = || context.data_names.iter().map(String::as_str);
        let is_misspelt = |name: &&str| !is_markup(name, raw) && closest(name, known()).is_some();
        let mut names = parameters(raw).chain(in_angle_brackets(raw).filter(is_misspelt));
        let name = names.find(|name| !known().any(|known| known == name.trim()))?;
        Some(unknown(&format!("<{name}>"), name, &format!(r"\<{name}\>"), context))
    })
}

/// The same for `{{name}}` alone, since only a sentence's Journey or outline tells whether `<name>` is filled in.
pub fn unknown_variable(raw: &str, context: &StepContext) -> Option<String> {
    raw.match_indices("{{").find_map(|(at, _)| {
        // In `{{{runId}}}`, the first bracket is text.
        let rest = &raw[at + raw[at + 2..].bytes().take_while(|byte| *byte == b'{').count()..];
        let unclosed = || {
            let length = rest[2..].find(|c| !is_name_char(c) && c != '.').unwrap_or(rest.len() - 2);
            (&rest[2..length + 2], length + 2)
        };
        let (name, length) = between(rest, "{{", "}}").unwrap_or_else(unclosed);
        (name.contains(char::is_alphabetic) && !rest.starts_with(LINE_BREAK) && variable(rest, context).is_none())
            .then(|| unknown(&rest[..length], name, &format!(r"\{{\{{{name}\}}\}}"), context))
    })
}

fn unknown(written: &str, name: &str, escaped: &str, context: &StepContext) -> String {
    let known = || context.data_names.iter().map(String::as_str).chain(["runId"]);
    let near = closest(name, known()).map(|near| format!(" (did you mean {{{{{near}}}}}?)")).unwrap_or_default();
    let all: Vec<_> = known().chain(["actor.<field>"]).map(|name| format!("{{{{{name}}}}}")).collect();
    format!(
        "nothing fills in {written}{near}; the names known here are {}\n\
         use one of them, or write {escaped} for the text itself",
        all.join(", ")
    )
}

/// Each `<name>` in a text that is no HTML, without its brackets.
pub fn parameters(text: &str) -> impl Iterator<Item = &str> {
    in_angle_brackets(text).filter(|name| {
        name.starts_with(char::is_alphabetic)
            && name.chars().all(|letter| letter.is_alphanumeric() || " _-".contains(letter))
            && !is_markup(name, text)
    })
}

fn in_angle_brackets(text: &str) -> impl Iterator<Item = &str> {
    text.split('<').skip(1).filter_map(|rest| Some(rest.split_once('>')?.0)).filter(|name| !name.ends_with('\\'))
}

fn is_markup(name: &str, text: &str) -> bool {
    let tag = name.trim_matches('/');
    HTML_TAGS.split_whitespace().any(|known| known.eq_ignore_ascii_case(tag)) || text.contains(&format!("</{tag}>"))
}

/// Why the step cannot be used, if a selector or a pattern holds a variable: both reach the browser as they are.
pub fn unfilled_selector(primitive: &Primitive, context: &StepContext) -> Option<String> {
    let drop_zone = if let Primitive::DragTo { to, .. } = primitive { Some(to) } else { None };
    let targets = primitive.target().into_iter().chain(drop_zone);
    let scopes = targets.flat_map(|target| std::iter::successors(Some(target), |at| at.within.as_deref()));
    let mut sources = scopes.flat_map(|target| match &target.hint.name {
        Some(Pattern::Regex { source, .. }) => [target.hint.selector.as_ref(), Some(source)].into_iter().flatten(),
        _ => [target.hint.selector.as_ref(), None].into_iter().flatten(),
    });
    let source = sources.find(|source| text(source, context).as_literal().is_none())?;
    Some(format!("a variable is not filled in within `{source}`\nname the element by its text, label or test id"))
}

/// The variable that `text` starts with, and its length.
fn variable(text: &str, context: &StepContext) -> Option<(Variable, usize)> {
    let data = |name: &str| context.data_names.iter().find(|known| *known == name).cloned().map(Variable::Data);
    let run_id = |name: &str| (name == "runId").then_some(Variable::RunId);
    if let Some((name, length)) = between(text, "{{", "}}") {
        let actor = |field: &str| is_identifier(field).then(|| Variable::Actor(field.to_owned()));
        let variable = run_id(name).or_else(|| data(name)).or_else(|| match name.split_once('.') {
            Some(("actor" | "user", field)) => actor(field),
            Some(("data" | "testData", column)) => data(column),
            Some(("kept", name)) => Some(Variable::Kept(name.to_owned())),
            _ if context.data_names.iter().any(|known| known.eq_ignore_ascii_case(name)) => None,
            _ => actor(name)
                .filter(|_| ACTOR_FIELDS.contains(&name))
                .or_else(|| super::business::days::named(name).map(Variable::Day)),
        });
        return Some((variable?, length));
    }
    if let Some((name, length)) = between(text, "${", "}") {
        return Some((run_id(name)?, length));
    }
    if let Some((name, length)) = between(text, "<", ">") {
        return Some((data(name)?, length));
    }
    let rest = text.strip_prefix('$')?;
    let path = rest[..rest.find(|c| !is_name_char(c) && c != '.').unwrap_or(rest.len())].trim_end_matches('.');
    let first = path.split('.').next()?;
    let whole = data(path).or_else(|| data(path.strip_prefix("user.")?));
    whole.map(|found| (found, path.len() + 1)).or_else(|| Some((data(first)?, first.len() + 1)))
}

fn between<'a>(text: &'a str, open: &str, close: &str) -> Option<(&'a str, usize)> {
    const LONGEST_NAME: usize = 100;
    let rest = text.strip_prefix(open)?;
    let (end, _) = rest.char_indices().take(LONGEST_NAME).find(|(at, _)| rest[*at..].starts_with(close))?;
    Some((rest[..end].trim(), open.len() + end + close.len()))
}

fn is_name_char(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

fn is_identifier(name: &str) -> bool {
    name.starts_with(char::is_alphabetic) && name.chars().all(|c| is_name_char(c) || c == '-')
}
