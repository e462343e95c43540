//! An element as a sentence describes it.

use super::{Pattern, Text, ToastKind};
use crate::words::lexicon::Noun;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Target {
    /// Without quotes, article or role noun.
    pub name: Option<Text>,
    /// Whether the name was quoted. An unquoted one may be a mere description ("the counter").
    pub quoted: bool,
    /// The ARIA role that the noun states, or `frame`. "Field", "icon" and "section" state none.
    pub role: Option<String>,
    pub noun: Option<Noun>,
    pub within: Option<Box<Target>>,
    /// How this target, used as a scope, holds what is looked for.
    pub relation: Relation,
    /// 0 is the first, -1 the last.
    pub nth: Option<i32>,
    /// Words of position or look, in lower case ("red", "bottom"). They only break ties.
    pub looks: Vec<String>,
    /// "The focused field", or typing with no field named.
    pub focused: bool,
    pub hint: Hint,
    pub nuance: Nuance,
    pub aim: Option<Aim>,
}

/// What a click on the target must achieve, where the sentence says so.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Aim {
    Expand,
    Collapse,
    Sort(Option<SortOrder>),
    TurnPage,
    SelectRow,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SortOrder {
    Ascending,
    Descending,
}

impl SortOrder {
    pub fn name(self) -> &'static str {
        match self {
            Self::Ascending => "ascending",
            Self::Descending => "descending",
        }
    }
}

/// What the sentence of a check says besides.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Nuance {
    /// "Is", as against "shows": the text is all of a value.
    pub is_whole: bool,
    /// "Disappears", as against "is not shown": it may be there for a while.
    pub leaves: bool,
    /// The word before the text, which may say what that is: `has status "Open"`.
    pub caption: Option<String>,
    /// What kind of message the text is.
    pub kind: Option<ToastKind>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Relation {
    /// "In the X dialog", "in the row for X".
    #[default]
    Inside,
    /// "Under the heading X", "below X".
    Under,
    Above,
    /// "Next to X", "the checkbox for X".
    Beside,
    LeftOf,
    RightOf,
}

/// What the author pinned in brackets, as in `(role=heading, level=1)`, or gave as a selector.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Hint {
    pub test_id: Option<Text>,
    pub role: Option<String>,
    /// The accessible name: `name=`, or `label=` beside `role=`.
    pub name: Option<Pattern>,
    pub label: Option<Text>,
    pub placeholder: Option<Text>,
    pub text: Option<Text>,
    /// CSS or XPath.
    pub selector: Option<String>,
    pub level: Option<u8>,
    pub exact: Option<bool>,
    pub timeout_ms: Option<u32>,
}

impl Relation {
    /// The catalog's keys hold these words, so changing one would unbind stored steps.
    pub fn words(self) -> &'static str {
        match self {
            Self::Inside => "in",
            Self::Under => "under",
            Self::Above => "above",
            Self::Beside => "beside",
            Self::LeftOf => "left of",
            Self::RightOf => "right of",
        }
    }
}

impl Target {
    pub fn named(name: Text) -> Self {
        Self { name: Some(name), quoted: true, ..Self::default() }
    }

    /// As `the "name" noun` is read. The noun may be empty.
    pub fn called(name: Option<Text>, noun: &str) -> Self {
        let role = crate::words::lexicon::known(noun).and_then(|known| known.role).map(str::to_owned);
        Self { quoted: name.is_some(), name, role, noun: (!noun.is_empty()).then(|| noun.into()), ..Self::default() }
    }

    pub fn inside(self, place: Option<Self>) -> Self {
        Self { within: place.map(Box::new), ..self }
    }

    /// The role that a hint pins, else the one that the noun states.
    pub fn stated_role(&self) -> Option<&str> {
        self.hint.role.as_deref().or(self.role.as_deref())
    }
}
