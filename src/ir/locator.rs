//! A Playwright locator as data.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::Text;
use super::bare::store_bare;

/// How a locator matches a name. All but `Regex` and `Words` match the whole of it.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(remote = "Self", rename_all = "camelCase", deny_unknown_fields)]
pub enum Pattern {
    /// With case, spacing, quote style and decoration (`:`, `*`, `…`) folded.
    Folded(Text),
    /// Whole words inside a longer text.
    Words(Text),
    /// A JavaScript regular expression.
    Regex {
        source: String,
        flags: String,
    },
    Exact(Text),
}

store_bare!(Pattern, "exact", Value::is_string);

/// One call in a locator chain.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(remote = "Self", rename_all = "camelCase", deny_unknown_fields)]
pub enum Segment {
    Label(Pattern),
    Placeholder(Pattern),
    Text(Pattern),
    AltText(Pattern),
    Title(Pattern),
    TestId(Text),
    /// CSS or XPath: selector debt.
    Css(String),
    /// The document of the iframe that the chain has found so far.
    ContentFrame,
    /// The element that has the focus.
    Focused,
    Has(Locator),
    HasNot(Locator),
    HasText(Pattern),
    /// Every button and link that answers to the name. Grounding never chooses it.
    AnyControl(Text),
    /// Every field that answers to the name. Grounding never chooses it.
    AnyField(Text),
    /// Whichever of these match, from the same starting point.
    AnyOf(Vec<Locator>),
    Visible,
    /// Only from an ordinal in the sentence; -1 is the last.
    Nth(i32),
    Role {
        role: String,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        name: Option<Pattern>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        level: Option<u8>,
    },
}

store_bare!(Segment, "role", |value| ["role", "name", "level"].iter().any(|key| value.get(key).is_some()));

/// A chain that starts at the page. The empty chain is the whole page.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Locator(pub Vec<Segment>);

impl Pattern {
    /// As a hint has it: the text, or `/source/flags`.
    pub fn written(&self) -> String {
        match self {
            Self::Exact(text) | Self::Folded(text) | Self::Words(text) => text.to_string(),
            Self::Regex { source, flags } => format!("/{source}/{flags}"),
        }
    }

    pub fn text(&self) -> Option<&Text> {
        match self {
            Self::Exact(text) | Self::Folded(text) | Self::Words(text) => Some(text),
            Self::Regex { .. } => None,
        }
    }
}

impl Segment {
    pub fn role(role: &str, name: Option<Pattern>) -> Self {
        Self::Role { role: role.to_owned(), name, level: None }
    }

    /// The text that this segment itself looks for.
    pub fn text(&self) -> Option<&Text> {
        match self {
            Self::Label(pattern)
            | Self::Placeholder(pattern)
            | Self::Text(pattern)
            | Self::AltText(pattern)
            | Self::Title(pattern)
            | Self::HasText(pattern) => pattern.text(),
            Self::Role { name, .. } => name.as_ref()?.text(),
            Self::TestId(text) | Self::AnyControl(text) | Self::AnyField(text) => Some(text),
            _ => None,
        }
    }
}

impl Locator {
    pub fn then(&self, more: impl IntoIterator<Item = Segment>) -> Self {
        Self(self.0.iter().cloned().chain(more).collect())
    }

    /// Every segment, with those inside filters.
    pub fn segments(&self) -> Vec<&Segment> {
        let mut all = Vec::new();
        for segment in &self.0 {
            all.push(segment);
            match segment {
                Segment::Has(inner) | Segment::HasNot(inner) => all.extend(inner.segments()),
                Segment::AnyOf(choices) => all.extend(choices.iter().flat_map(Self::segments)),
                _ => {}
            }
        }
        all
    }

    pub fn uses_css(&self) -> bool {
        self.segments().iter().any(|segment| matches!(segment, Segment::Css(_)))
    }
}

impl From<Segment> for Locator {
    fn from(segment: Segment) -> Self {
        Self(vec![segment])
    }
}
