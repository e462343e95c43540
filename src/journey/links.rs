//! What a Journey's frontmatter says under `links`.

use super::Journey;
use super::frontmatter::Fences;
use crate::source::{Span, yaml};

impl Journey {
    /// The entries of `links.<kind>`, and where they stand. One that is no text is empty.
    pub fn links(&self, kind: &str) -> Vec<(String, Span)> {
        let text = &self.file.text;
        let root = Fences::find(text).and_then(|fences| yaml::parse(text, fences.yaml).ok());
        let entries = root.as_ref().and_then(|root| root.get("links")?.get(kind)).map_or(&[][..], yaml::Node::items);
        entries.iter().map(|entry| (entry.text().unwrap_or_default().to_owned(), entry.span)).collect()
    }
}
