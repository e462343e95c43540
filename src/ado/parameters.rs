//! A test case's `@parameters`. Their values are in the case itself, or in a Shared Parameter item that it names.

use std::collections::{BTreeMap, BTreeSet};

use roxmltree::{Document, Node};
use serde_json::Value;

use super::item::{self, WorkItem};
use super::text::squeeze;
use crate::words::mask_quotes;

/// The values of one run, by name in lower case.
#[derive(Clone, Debug, Default)]
pub struct Values(BTreeMap<String, String>);

/// What the data source holds in place of a table, if the values are shared.
fn shared(case: &WorkItem) -> Option<Value> {
    serde_json::from_str(case.text(item::DATA_SOURCE)).ok()
}

/// The Shared Parameter item that a case takes its values from. It can have only one.
pub fn reference(case: &WorkItem) -> Option<u32> {
    shared(case)?["sharedParameterDataSetIds"][0].as_u64()?.try_into().ok()
}

/// Each row of a case's values. `sets` has the items that cases refer to.
pub fn rows(case: &WorkItem, sets: &[WorkItem]) -> Vec<Values> {
    let Some(shared) = shared(case) else { return own_rows(case) };
    let xml = sets.iter().find(|set| Some(set.id) == reference(case)).map_or("", |set| set.text(item::PARAMETERS));
    let Ok(set) = Document::parse(xml) else { return Vec::new() };
    let values = |row: Node| {
        Values::new(shared["parameterMap"].as_array().into_iter().flatten().filter_map(|mapping| {
            let cell = row.children().find(|cell| cell.attribute("key") == mapping["sharedParameterName"].as_str());
            Some((mapping["localParamName"].as_str()?, cell.and_then(|cell| cell.attribute("value")).unwrap_or("")))
        }))
    };
    set.descendants().filter(|node| node.has_tag_name("dataRow")).map(values).collect()
}

/// The names of a case's parameters, in lower case and in their order.
pub fn declared(case: &WorkItem) -> Vec<String> {
    let Ok(list) = Document::parse(case.text(item::PARAMETERS)) else { return Vec::new() };
    let mut seen = BTreeSet::new();
    let names = list.descendants().filter_map(|node| node.attribute("name")).map(str::to_lowercase);
    names.filter(|name| seen.insert(name.clone())).collect()
}

fn own_rows(case: &WorkItem) -> Vec<Values> {
    let Ok(table) = Document::parse(case.text(item::DATA_SOURCE)) else { return Vec::new() };
    let declared = declared(case);
    let values = |row: Node| {
        // A row leaves out its empty cells.
        let names = declared.iter().map(String::as_str);
        let cells = row.children().filter(Node::is_element);
        let cells = cells.map(|cell| (cell.tag_name().name(), cell.text().unwrap_or_default()));
        Values::new(names.map(|name| (name, "")).chain(cells))
    };
    let rows = table.root_element().children().filter(|node| node.is_element() && node.tag_name().name() != "schema");
    rows.map(values).collect()
}

impl Values {
    fn new<'a>(cells: impl Iterator<Item = (&'a str, &'a str)>) -> Self {
        Self(cells.map(|(name, value)| (name.to_lowercase(), value.to_owned())).collect())
    }

    /// Values that stand for themselves, as a Journey writes a column of its data.
    pub fn as_variables(names: &[String]) -> Self {
        Self(names.iter().map(|name| (name.clone(), format!("<{name}>"))).collect())
    }

    pub fn pairs(&self) -> impl Iterator<Item = (&str, &str)> {
        self.0.iter().map(|(name, value)| (name.as_str(), value.as_str()))
    }

    pub fn get(&self, name: &str) -> &str {
        self.0.get(name).map_or("", String::as_str)
    }

    /// Puts each value in place of its `@name`, between two of `quote` unless it stands in quotes or in a word.
    pub fn fill(&self, text: &str, quote: &str) -> String {
        let masked = mask_quotes(text);
        let (mut filled, mut done) = (String::new(), 0);
        for (at, _) in text.match_indices('@') {
            let rest = &text[at + 1..];
            let is_next = |name: &str| {
                rest.split_at_checked(name.len()).is_some_and(|(written, after)| {
                    written.to_lowercase() == name
                        && !after.starts_with(|letter: char| letter.is_alphanumeric() || letter == '_')
                })
            };
            // Of `first` and `first-name`, the longer sorts last.
            if let Some((name, value)) = self.0.iter().rfind(|(name, _)| at >= done && is_next(name)) {
                let is_apart = masked.as_bytes()[at] == b'@' && (at == 0 || text[..at].ends_with([' ', ':', '(']));
                let quote = if is_apart { quote } else { "" };
                filled.extend([&text[done..at], quote, &squeeze(value), quote]);
                done = at + 1 + name.len();
            }
        }
        filled + &text[done..]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_whole_names_are_filled_and_only_once() {
        let values = Values::new([("User", "@sum"), ("user-id", "7"), ("sum", "5")].into_iter());
        let text = r#"Type @user, "@USER-ID" and @users in é@sum."#;
        assert_eq!(values.fill(text, ""), r#"Type @sum, "7" and @users in é5."#);
        assert_eq!(values.fill(text, "`"), r#"Type `@sum`, "7" and @users in é5."#);
    }
}
