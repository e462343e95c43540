//! A failure as its Journey's author would tell it.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::symptom::headline;
use crate::words::capitalized;

const EXPECTED: &str = "Expected ";
const SHOWED: &str = "The page showed ";
/// What stands in its place where a step is about no page.
const OFF_PAGE: [&str; 2] = ["The API gave ", "The file had "];
pub(super) const NOTHING_LIKE_IT: &str = "nothing like it";

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Account {
    /// The words after "Expected". Null where the page is not at fault, as when a variable is missing.
    pub expected: Option<String>,
    /// The words after "The page showed".
    pub showed: Option<String>,
    /// What else explains it, such as a request that failed or the closest text.
    pub note: Option<String>,
}

impl Account {
    pub(super) fn new(expected: impl Into<String>, showed: impl Into<String>) -> Self {
        Self { expected: Some(expected.into()), showed: Some(showed.into()), note: None }
    }

    pub(super) fn only(note: impl Into<String>) -> Self {
        Self { note: Some(note.into()), ..Self::default() }
    }

    /// From the message of a foundation helper, which has the two lines already, and may have a third.
    pub(super) fn stated_in(message: &str) -> Option<Self> {
        let mut rest = message.lines().skip(1);
        let (expected, found) = (headline(message).strip_prefix(EXPECTED)?, rest.next()?);
        if let Some(found) = OFF_PAGE
            .iter()
            .find_map(|start| Some(format!("the{}", found.strip_prefix("The").filter(|_| found.starts_with(start))?)))
        {
            return Some(Self { expected: Some(expected.to_owned()), showed: None, note: Some(found) });
        }
        let account = Self::new(expected, found.strip_prefix(SHOWED)?);
        Some(Self { note: rest.next().filter(|line| !line.is_empty()).map(str::to_owned), ..account })
    }

    /// Whether it is worth saying what the page had instead.
    pub fn found_nothing(&self) -> bool {
        self.showed.as_deref() == Some(NOTHING_LIKE_IT)
    }

    pub fn on_one_line(&self) -> String {
        self.clauses().collect::<Vec<_>>().join("; ")
    }

    /// The headline, and a line for each part.
    pub fn under(&self, headline: &str) -> String {
        if self.expected.is_none() {
            return format!("{headline}: {}", self.on_one_line());
        }
        self.clauses().fold(headline.to_owned(), |text, clause| format!("{text}\n{}", capitalized(&clause)))
    }

    fn clauses(&self) -> impl Iterator<Item = String> {
        let parts = [(EXPECTED, &self.expected), (SHOWED, &self.showed), ("", &self.note)];
        parts.into_iter().filter_map(|(start, words)| Some(start.to_lowercase() + words.as_ref()?))
    }
}
