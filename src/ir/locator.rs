//! A Playwright locator as data.

use serde::{Deserialize, Serialize};

use super::Text;

/// How a locator matches a name. All but `Regex` and `Words` match the whole of it.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Pattern {
    /// With case, spacing, quote style and decoration (`:`, `*`, `…`) folded.
    Folded(Text),
    /// Whole words inside a longer text.
    Words(Text),
    /// A JavaScript regular expression.
    Regex { source: String, flags: String },
    #[serde(untagged)]
    Exact(Text),
}

/// One call in a locator chain.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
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
    /// Whichever of these match, from the same starting point.
    AnyOf(Vec<Locator>),
    Visible,
    /// Only from an ordinal in the sentence; -1 is the last.
    Nth(i32),
    #[serde(untagged)]
    Role {
        role: String,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        name: Option<Pattern>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        level: Option<u8>,
    },
}

/// A chain that starts at the page. The empty chain is the whole page.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Locator(pub Vec<Segment>);
