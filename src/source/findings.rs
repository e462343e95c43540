//! The diagnostics of one file, for a reader that carries on after an error.

use super::code::{self, Code};
use super::{Diagnostic, SourceFile, Span, closest};

/// Of errors, and of warnings. More would help nobody, and each one costs a pass over the file.
const MOST_REPORTED: usize = 100;

pub struct Findings<'a> {
    pub file: &'a SourceFile,
    error_code: &'static Code,
    list: Vec<Diagnostic>,
}

impl<'a> Findings<'a> {
    pub fn new(file: &'a SourceFile, error_code: &'static Code) -> Self {
        Self { file, error_code, list: Vec::new() }
    }

    pub fn error(&mut self, span: Span, message: impl Into<String>, help: impl Into<String>) {
        self.add(span, Diagnostic::error(self.error_code, message).help(help));
    }

    /// Warns of something that has no effect.
    pub fn ignored(&mut self, span: Span, message: impl Into<String>, help: impl Into<String>) {
        self.add(span, Diagnostic::warning(code::IGNORED, message).help(help));
    }

    fn add(&mut self, span: Span, found: Diagnostic) {
        if self.list.iter().filter(|other| other.severity == found.severity).count() < MOST_REPORTED {
            self.list.push(found.at(self.file, span));
        }
    }

    /// In the order of the file.
    pub fn finish(mut self) -> Vec<Diagnostic> {
        self.list.sort_by_key(|found| (found.line, found.column));
        self.list
    }
}

/// The help for a word that is none of the `known` ones.
pub fn suggest(typed: &str, known: &[&str]) -> String {
    match closest(typed, known.iter().copied()) {
        Some(near) => format!("did you mean `{near}`?"),
        None => format!("use one of: {}", known.join(", ")),
    }
}
