//! Keys and values of the frontmatter, from its schema and from the project's other Journeys.

use gen_lsp_types::CompletionItemKind::{Property, Value as Choice};
use once_cell::sync::Lazy;
use serde_json::Value;

use super::{Cursor, Offer, Offers, ending};
use crate::journey::{Journey, next_id};
use crate::lsp::analysis::Analysis;
use crate::source::Span;

static SCHEMA: Lazy<Value> =
    Lazy::new(|| serde_json::from_str(include_str!("../../../docs/schemas/journey.schema.json")).unwrap_or_default());

/// Also while the frontmatter is too unfinished to make a Journey.
pub fn holds(analysis: &Analysis, line: Span) -> bool {
    let mut above =
        analysis.document.file.text[..line.start].lines().map(str::trim_end).filter(|line| !line.is_empty());
    let is_rule = |line: &str| line.starts_with("---");
    let is_open = above.next().is_some_and(is_rule) && !above.any(is_rule);
    match analysis.journey.map(|journey| journey.body_start) {
        Some(body_start @ 1..) => line.start < body_start,
        _ => is_open,
    }
}

pub fn offers<'a>(analysis: &Analysis, cursor: Cursor<'a>) -> Option<Offers<'a>> {
    let typed = ending(cursor.before, |letter| letter.is_alphanumeric() || "-_.".contains(letter));
    let lead = &cursor.before[..cursor.before.len() - typed.len()];
    let above = &analysis.document.file.text[..cursor.offset - cursor.before.len()];
    let top_key =
        |line: &'_ str| Some(line.split_once(':')?.0.to_owned()).filter(|key| key.starts_with(char::is_alphabetic));
    let parent = lead.starts_with([' ', '-']).then(|| above.lines().rev().find_map(top_key)).flatten();
    let schema = parent.as_ref().map_or(&*SCHEMA, |key| &SCHEMA["properties"][key]);
    let properties = &schema.get("items").unwrap_or(schema)["properties"];
    let all = match (lead.rsplit_once(':'), parent.as_deref()) {
        (Some((key, _)), _) => {
            let key = ending(key, char::is_alphanumeric);
            let listed = properties[key]["enum"].as_array().into_iter().flatten().filter_map(Value::as_str);
            let own = if parent.is_none() { of_project(analysis, key) } else { Vec::new() };
            let gap = if lead.ends_with(':') { " " } else { "" };
            listed.map(|name| Offer::new(Choice, name, "")).chain(own).map(|offer| offer.between(gap, "")).collect()
        }
        (None, Some(key @ "prerequisites")) => of_project(analysis, key),
        (None, _) if typed.starts_with('-') => return None,
        (None, _) => {
            let text = &analysis.document.file.text;
            let is_missing = |key: &str| parent.is_some() || !text.contains(&format!("\n{key}:"));
            let colon = if cursor.after.contains(':') { "" } else { ": " };
            let offer = |(key, about): (&String, &Value)| {
                Offer::new(Property, key, about["description"].as_str().unwrap_or_default()).between("", colon)
            };
            properties.as_object()?.iter().filter(|(key, _)| is_missing(key)).map(offer).collect()
        }
    };
    Some(Offers { typed, rest: 0, all })
}

fn of_project(analysis: &Analysis, key: &str) -> Vec<Offer> {
    let (config, own) = (&analysis.workspace.project.config.journeys, &analysis.document.file.path);
    let all = analysis.workspace.journeys.iter().map(|loaded| &loaded.journey);
    let others = all.filter(|journey| journey.file.path != *own);
    let names: Vec<&str> = match key {
        "tier" => config.tier_names(),
        "scope" => others.map(|journey| journey.scope.as_str()).collect(),
        "actor" => config.actors.keys().chain(others.map(|journey| &journey.actor)).map(String::as_str).collect(),
        "prerequisites" => return others.map(|journey| Offer::new(Choice, &journey.id, &journey.title)).collect(),
        "id" => {
            let taken: Vec<Journey> =
                others.map(|other| Journey { id: other.id.clone(), ..Journey::default() }).collect();
            return vec![Offer::new(Choice, next_id(&taken), "the next free ID")];
        }
        _ => Vec::new(),
    };
    names.into_iter().filter(|name| !name.is_empty()).map(|name| Offer::new(Choice, name, "")).collect()
}
