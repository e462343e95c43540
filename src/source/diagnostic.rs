//! The one diagnostic type. `cli` renders it for a terminal; serde renders it as JSON.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::code::Code;
use super::{SourceFile, Span};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Error,
    Warning,
    Info,
}

/// A finding: what is wrong, where, and what to do about it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
pub struct Diagnostic {
    #[serde(serialize_with = "code_name")]
    #[schemars(with = "String")]
    pub code: &'static Code,
    pub severity: Severity,
    pub message: String,
    pub help: Option<String>,
    /// From the project's root, with `/`.
    pub file: Option<String>,
    /// 1-based.
    pub line: Option<u32>,
    /// 1-based, in characters.
    pub column: Option<u32>,
    /// The lint rule that reported it, if one did.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rule: Option<Box<str>>,
    /// Given only where it means what the author wrote.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fix: Option<DiagnosticFix>,
    /// What the page has that the sentence may mean, the likeliest first.
    #[serde(default, skip_serializing_if = "<[Candidate]>::is_empty")]
    pub candidates: Box<[Candidate]>,
    #[serde(skip)]
    pub excerpt: Option<Box<Excerpt>>,
}

/// A rewrite of a step.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
pub struct DiagnosticFix {
    /// A sentence to put in place of the one at `line`, with the same meaning.
    pub text: Box<str>,
}

/// An element of a page, as a Journey would name it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Candidate {
    /// Empty if it has none.
    pub name: String,
    /// Such as `button`, `link`, `field` or `text`.
    pub kind: String,
    /// Words that say where it is, such as `in the "Invoice" form`.
    pub place: Option<String>,
}

impl Candidate {
    /// Such as `the "Save" button`.
    pub fn described(&self) -> String {
        const MOST: usize = 60;
        let Self { name, kind, .. } = self;
        match name.char_indices().nth(MOST) {
            _ if name.is_empty() => format!("the unnamed {kind}"),
            Some((end, _)) => format!("the \"{}…\" {kind}", &name[..end]),
            None => format!("the \"{name}\" {kind}"),
        }
    }

    pub fn list(all: &[Self]) -> String {
        all.iter().map(Self::described).collect::<Vec<_>>().join(", ")
    }
}

/// The line that a diagnostic quotes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Excerpt {
    pub line: String,
    /// The bytes of `line` to underline.
    pub marked: Span,
}

fn code_name<S: serde::Serializer>(code: &&'static Code, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(code.name)
}

impl Diagnostic {
    pub fn new(severity: Severity, code: &'static Code, message: impl Into<String>) -> Self {
        let message = message.into();
        Self {
            code,
            severity,
            message,
            help: None,
            file: None,
            line: None,
            column: None,
            rule: None,
            fix: None,
            candidates: Box::default(),
            excerpt: None,
        }
    }

    pub fn error(code: &'static Code, message: impl Into<String>) -> Self {
        Self::new(Severity::Error, code, message)
    }

    pub fn warning(code: &'static Code, message: impl Into<String>) -> Self {
        Self::new(Severity::Warning, code, message)
    }

    pub fn info(code: &'static Code, message: impl Into<String>) -> Self {
        Self::new(Severity::Info, code, message)
    }

    pub fn help(mut self, help: impl Into<String>) -> Self {
        self.help = Some(help.into());
        self
    }

    pub fn fix(mut self, text: Option<&str>) -> Self {
        self.fix = text.map(|text| DiagnosticFix { text: text.into() });
        self
    }

    pub fn in_file(mut self, path: impl Into<String>) -> Self {
        self.file = Some(path.into());
        self
    }

    /// Points at `span`, and quotes the line on which it starts.
    pub fn at(mut self, file: &SourceFile, span: Span) -> Self {
        let text = &file.text;
        let boundary = |offset: usize| (0..=offset.min(text.len())).rfind(|&at| text.is_char_boundary(at)).unwrap_or(0);
        let start = boundary(span.start);
        let line_start = text[..start].rfind('\n').map_or(0, |at| at + 1);
        let line = text[line_start..].lines().next().unwrap_or_default();
        let within = |offset: usize| (boundary(offset).max(start) - line_start).min(line.len());
        self.file = Some(file.path.clone());
        self.line = Some(file.line_of(start) as u32);
        self.column = Some(text[line_start..start].chars().count() as u32 + 1);
        let marked = Span::new(within(span.start), within(span.end));
        self.excerpt = Some(Box::new(Excerpt { line: line.to_owned(), marked }));
        self
    }

    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }
}

pub fn has_errors(diagnostics: &[Diagnostic]) -> bool {
    diagnostics.iter().any(Diagnostic::is_error)
}
