//! The ways to write a variable in a step.

use super::Context;
use crate::ir::{Text, Variable};

/// Splits text at its variables. What only looks like one stays as it is.
pub fn text(raw: &str, context: &Context) -> Text {
    let mut text = Text::default();
    let mut rest = raw;
    while let Some(at) = rest.find(['{', '$', '<']) {
        text.push_str(&rest[..at]);
        rest = &rest[at..];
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

/// The variable that `text` starts with, and its length.
fn variable(text: &str, context: &Context) -> Option<(Variable, usize)> {
    let data = |name: &str| context.data_names.iter().find(|known| *known == name).cloned().map(Variable::Data);
    let run_id = |name: &str| (name == "runId").then_some(Variable::RunId);
    if let Some((name, length)) = between(text, "{{", "}}") {
        let actor = |field: &str| is_identifier(field).then(|| Variable::Actor(field.to_owned()));
        let variable = run_id(name).or_else(|| data(name)).or_else(|| match name.split_once('.') {
            Some(("actor" | "user", field)) => actor(field),
            Some(("data" | "testData", column)) => data(column),
            _ => actor(name),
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
