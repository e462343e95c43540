//! Taking values of an expected kind out of a tree, and reporting those of another.

use super::{Entry, Node, Value, same_key};
use crate::source::{Findings, Span, suggest};

impl Findings<'_> {
    pub fn text<'n>(&mut self, node: &'n Node, name: &str) -> Option<&'n str> {
        if node.text().is_none() {
            self.error(
                node.span,
                format!("`{name}` must be text"),
                "write one value, in quotes if it holds `: ` or `{`",
            );
        }
        self.check_comment(node);
        node.text()
    }

    /// In `value: Order #1`, YAML cuts the value short.
    pub fn check_comment(&mut self, node: &Node) {
        let after = self.file.text.get(node.span.end..).and_then(|rest| rest.strip_prefix(" #")).unwrap_or_default();
        if node.text().is_some() && after.starts_with(|next: char| next.is_ascii_digit()) {
            let span = Span::new(node.span.end + 1, node.span.end + 3);
            self.ignored(span, "YAML takes the rest of this line for a comment", "put the whole value in quotes");
        }
    }

    pub fn texts(&mut self, node: Option<&Node>, name: &str) -> Vec<String> {
        let items = node.map_or(&[][..], Node::items).iter().filter(|item| !matches!(item.value, Value::Null));
        items.filter_map(|item| self.text(item, name)).map(|text| text.trim().to_owned()).collect()
    }

    pub fn entries<'n>(&mut self, node: Option<&'n Node>, name: &str) -> &'n [Entry] {
        if let Some(Node { value: Value::Text(_) | Value::List(_), span, .. }) = node {
            self.error(*span, format!("`{name}` must hold keys"), "write `key: value` lines, indented under it");
        }
        node.map_or(&[], Node::entries)
    }

    /// The value of a key that must be there.
    pub fn required<'n>(&mut self, map: &'n Node, key: &str, example: &str) -> Option<&'n str> {
        let node = map.get(key).filter(|node| node.text().is_none_or(|text| !text.trim().is_empty()));
        if node.is_none() {
            let span = map.entry(key).map_or(map.span, |entry| entry.key_span);
            self.error(span, format!("`{key}` is missing"), format!("add it, as in `{key}: {example}`"));
        }
        self.text(node?, key)
    }

    /// One of a closed set of words, in any case.
    pub fn choice<T: Copy>(&mut self, node: &Node, name: &str, choices: &[(&str, T)]) -> Option<T> {
        let text = self.text(node, name)?;
        let chosen = choices.iter().find(|(word, _)| same_key(word, text));
        if chosen.is_none() {
            let words: Vec<&str> = choices.iter().map(|(word, _)| *word).collect();
            self.error(node.span, format!("`{name}` cannot be `{text}`"), suggest(text, &words));
        }
        chosen.map(|(_, value)| *value)
    }

    /// Warns of each key that is not among the `known` ones, and refuses two spellings of one that is.
    pub fn check_keys(&mut self, map: &Node, name: &str, known: &[&str]) {
        let mut seen = vec![false; known.len()];
        for Entry { key, key_span, .. } in self.entries(Some(map), name) {
            match known.iter().position(|word| same_key(word, key)) {
                Some(at) if seen[at] => self.error(*key_span, format!("the key `{key}` is given twice"), "keep one"),
                Some(at) => seen[at] = true,
                None => self.ignored(*key_span, format!("`{key}` is not a key of {name}"), suggest(key, known)),
            }
        }
    }
}
