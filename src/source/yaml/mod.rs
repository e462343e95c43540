//! YAML as a tree with spans, so that a finding can point at a key and an edit can leave the rest alone.

pub mod edit;
mod events;
mod parse;
mod read;

pub use parse::parse;

use super::Span;

#[derive(Clone, Debug, Default)]
pub struct Node {
    pub value: Value,
    /// A scalar's text, without quotes. For anything else, the nearest such text.
    pub span: Span,
    /// All that is written for it, with quotes, brackets and what it holds.
    pub extent: Span,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Value {
    #[default]
    Null,
    /// Any scalar, as it was written: `1.10` and `007` keep their digits.
    Text(String),
    List(Vec<Node>),
    Map(Vec<Entry>),
}

#[derive(Clone, Debug)]
pub struct Entry {
    pub key: String,
    pub key_span: Span,
    pub node: Node,
}

/// Nodes are equal if they say the same, wherever they stand.
impl PartialEq for Node {
    fn eq(&self, other: &Self) -> bool {
        self.value == other.value
    }
}

impl PartialEq for Entry {
    fn eq(&self, other: &Self) -> bool {
        self.key == other.key && self.node == other.node
    }
}

/// `statusReason`, `status_reason` and `Status-Reason` are one key.
pub fn same_key(left: &str, right: &str) -> bool {
    let letters = |key| str::bytes(key).filter(|byte| !b"-_ ".contains(byte)).map(|byte| byte.to_ascii_lowercase());
    letters(left).eq(letters(right))
}

impl Node {
    pub fn entries(&self) -> &[Entry] {
        if let Value::Map(entries) = &self.value { entries } else { &[] }
    }

    pub fn entry(&self, key: &str) -> Option<&Entry> {
        self.entries().iter().find(|entry| same_key(&entry.key, key))
    }

    /// The value of a key that is there and not empty.
    pub fn get(&self, key: &str) -> Option<&Node> {
        self.entry(key).map(|entry| &entry.node).filter(|node| !matches!(node.value, Value::Null))
    }

    /// A value that stands alone counts as a list of one.
    pub fn items(&self) -> &[Node] {
        match &self.value {
            Value::Null => &[],
            Value::List(items) => items,
            _ => std::slice::from_ref(self),
        }
    }

    pub fn text(&self) -> Option<&str> {
        if let Value::Text(text) = &self.value { Some(text) } else { None }
    }

    pub fn as_bool(&self) -> Option<bool> {
        match self.text()?.to_ascii_lowercase().as_str() {
            "true" | "yes" | "on" => Some(true),
            "false" | "no" | "off" => Some(false),
            _ => None,
        }
    }

    /// Every scalar becomes a string.
    pub fn to_json(&self) -> serde_json::Value {
        match &self.value {
            Value::Null => serde_json::Value::Null,
            Value::Text(text) => text.as_str().into(),
            Value::List(items) => items.iter().map(Node::to_json).collect(),
            Value::Map(entries) => entries.iter().map(|entry| (entry.key.clone(), entry.node.to_json())).collect(),
        }
    }
}
