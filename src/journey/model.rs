//! A parsed Journey.

use crate::source::{SourceFile, Span};

#[derive(Clone, Debug, Default)]
pub struct Journey {
    pub file: SourceFile,
    pub id: String,
    /// Where the `id` stands: findings about the whole Journey point here.
    pub id_span: Span,
    pub title: String,
    pub status: Status,
    pub tier: String,
    pub tier_span: Span,
    pub scope: String,
    pub actor: String,
    /// Each with its `@`.
    pub tags: Vec<String>,
    pub foundation_modules: Vec<String>,
    pub feature_modules: Vec<String>,
    pub tests: Vec<String>,
    pub required_flags: Vec<String>,
    pub forbidden_flags: Vec<String>,
    /// IDs of the Journeys whose steps run first.
    pub prerequisites: Vec<String>,
    pub cleanup_policy: CleanupPolicy,
    pub setup: Vec<Sentence>,
    pub criteria: Vec<Criterion>,
    pub completion: Vec<Signal>,
    pub cleanup: Vec<Sentence>,
    /// One test a row; every row has the same columns.
    pub data_rows: Vec<DataRow>,
    pub negative_paths: Vec<NegativePath>,
    /// The offset of the first line after the frontmatter.
    pub body_start: usize,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Status {
    #[default]
    Proposed,
    Defined,
    Clarified,
    Implemented,
    Quarantined,
    Deprecated,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum CleanupPolicy {
    /// A clean-up step that fails, fails the test.
    Required,
    #[default]
    BestEffort,
    None,
}

/// One step as written, without its bullet, its `(AC-n)` mark or its line breaks.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Sentence {
    pub text: String,
    pub span: Span,
    /// A fenced block under the step, such as an ARIA snapshot.
    pub block: Option<String>,
    /// It is labelled as expected, or stands in a list or a column of checks.
    pub is_expected: bool,
}

impl Sentence {
    pub fn new(text: String, span: Span) -> Self {
        Self { text, span, ..Self::default() }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Criterion {
    /// `AC-1`, or `PS-1` where a Journey has steps and no criteria.
    pub id: String,
    pub title: String,
    pub span: Span,
    /// In the order in which they run.
    pub sentences: Vec<Sentence>,
}

/// A completion signal, checked after the last criterion.
#[derive(Clone, Debug)]
pub struct Signal {
    pub kind: SignalKind,
    pub value: String,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, schemars::JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum SignalKind {
    Url,
    Title,
    Text,
    Toast,
    /// A CSS selector that must be visible.
    Element,
    /// A CSS selector that must be hidden or gone.
    ElementGone,
    /// A response whose URL holds the value.
    Api,
}

#[derive(Clone, Debug, Default)]
pub struct DataRow {
    /// Unique within the Journey; it goes into the test's title.
    pub name: String,
    pub values: Vec<(String, String)>,
    pub span: Span,
}

/// The Journey again with other input, ending in an error.
#[derive(Clone, Debug, Default)]
pub struct NegativePath {
    pub name: String,
    /// Field names, and what to type in them.
    pub input: Vec<(String, String)>,
    pub expected_error: String,
    /// A CSS selector of the element that shows the error.
    pub expected_element: Option<String>,
    pub span: Span,
}

impl Journey {
    /// Every sentence, in the order in which they run.
    pub fn sentences(&self) -> impl Iterator<Item = &Sentence> {
        let of_criteria = self.criteria.iter().flat_map(|criterion| &criterion.sentences);
        self.setup.iter().chain(of_criteria).chain(&self.cleanup)
    }
}

impl SignalKind {
    /// Generated code and the catalog hold it, in the signal's sentence.
    pub fn name(self) -> &'static str {
        match self {
            Self::Url => "url",
            Self::Title => "title",
            Self::Text => "text",
            Self::Toast => "toast",
            Self::Element => "element",
            Self::ElementGone => "elementgone",
            Self::Api => "api",
        }
    }
}

impl Status {
    pub const NAMES: [(&str, Status); 6] = [
        ("proposed", Self::Proposed),
        ("defined", Self::Defined),
        ("clarified", Self::Clarified),
        ("implemented", Self::Implemented),
        ("quarantined", Self::Quarantined),
        ("deprecated", Self::Deprecated),
    ];

    pub fn name(self) -> &'static str {
        Self::NAMES[self as usize].0
    }

    /// Whether `gen` takes it unasked.
    pub fn is_ready(self) -> bool {
        matches!(self, Self::Clarified | Self::Implemented | Self::Quarantined)
    }
}
