//! The JSON body of a request, in its sentence or in the block under it.

use serde_json::Value;

use crate::grammar::{StepContext, text};
use crate::ir::business::Json;

pub const METHODS: [&str; 6] = ["GET", "POST", "PUT", "PATCH", "DELETE", "HEAD"];
/// Starts the string that holds the place of a variable without quotes.
const BARE: char = '\u{e000}';

pub const NOT_JSON: &str = "the body of this request is not JSON";

/// The sentence with "this body" in the place of its JSON, and that JSON. It runs to the end if it is never closed.
pub fn cut(sentence: &str) -> Option<(String, &str)> {
    let method = METHODS.iter().filter_map(|method| sentence.find(method)).min()?;
    let opens = |&(at, letter): &(usize, char)| {
        let rest = &sentence[at + letter.len_utf8()..];
        let is_apart = sentence[..at].ends_with([' ', '`', ':', '\'']);
        is_apart
            && (letter == '{' && !rest.starts_with('{') || letter == '[' && rest.trim_start().starts_with(['{', '"']))
    };
    let (start, _) = sentence.char_indices().filter(|(at, _)| *at > method).find(opens)?;
    sentence[..start].contains('/').then_some(())?;
    let mut depth = 0_usize;
    let closes = |&(_, letter, in_string): &(usize, char, bool)| {
        depth += usize::from(!in_string && "{[".contains(letter));
        depth = depth.saturating_sub(usize::from(!in_string && "}]".contains(letter)));
        depth == 0
    };
    let end = letters(&sentence[start..]).find(closes).map_or(sentence.len(), |(at, ..)| start + at + 1);
    let (before, after) =
        (sentence[..start].trim_end_matches(['`', '\'']), sentence[end..].trim_start_matches(['`', '\'']));
    Some((format!("{before}this body{after}"), &sentence[start..end]))
}

/// Each letter with its offset, and whether it is in a string.
fn letters(json: &str) -> impl Iterator<Item = (usize, char, bool)> {
    json.char_indices().scan((false, false), |(in_string, is_escaped), (at, letter)| {
        *in_string ^= letter == '"' && !*is_escaped;
        *is_escaped = letter == '\\' && !*is_escaped;
        Some((at, letter, *in_string))
    })
}

/// Fails with the reason for the step's refusal.
pub fn parse(written: &str, context: &StepContext) -> Result<Json, String> {
    let read = |json: &str| serde_json::from_str::<Value>(&with_quoted_variables(json));
    // A word processor curls the quotes, and a Markdown editor escapes brackets and underscores.
    let as_typed = || {
        ["_", "[", "]", "*"]
            .iter()
            .fold(written.replace(['“', '”'], "\""), |json, mark| json.replace(&format!("\\{mark}"), mark))
    };
    match read(written).or_else(|error| read(&as_typed()).map_err(|_| error)) {
        Ok(value) => Ok(json(value, context)),
        Err(error) => {
            let cause = error.to_string();
            Err(format!(
                "{NOT_JSON}: {}\nput each key and text in double quotes, as in {{\"title\": \"Mug\", \"count\": 2}}",
                cause.split(" at line ").next().unwrap_or_default()
            ))
        }
    }
}

fn with_quoted_variables(json: &str) -> String {
    let (mut result, mut copied) = (String::new(), 0);
    for (at, _, in_string) in letters(json) {
        let name = json[at..].strip_prefix("{{").and_then(|rest| rest.split_once("}}")).map(|(name, _)| name);
        if let Some(name) = name.filter(|name| !in_string && at >= copied && !name.contains(['"', '{', '\\'])) {
            result += &format!("{}\"{BARE}{{{{{name}}}}}\"", &json[copied..at]);
            copied = at + name.len() + 4;
        }
    }
    result + &json[copied..]
}

fn json(value: Value, context: &StepContext) -> Json {
    match value {
        Value::String(string) => match string.strip_prefix(BARE) {
            Some(variable) => Json::Bare(text(variable, context)),
            None => Json::Text(text(&string, context)),
        },
        Value::Array(items) => Json::List(items.into_iter().map(|item| json(item, context)).collect()),
        Value::Object(entries) => {
            Json::Map(entries.into_iter().map(|(key, item)| (key, json(item, context))).collect())
        }
        literal => Json::Literal(literal.to_string()),
    }
}
