//! Output remembers its source, so that a failure points at the author's sentence.

use crate::ir::{Primitive, Step};
use crate::locate::is_negative;
use crate::source::Span;

/// The sentence behind one statement of a spec.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Site {
    /// The Journey that holds the sentence.
    pub file: String,
    pub span: Span,
    pub criterion: String,
    pub sentence: String,
    pub kind: SiteKind,
    /// The step's key in the catalog.
    pub binding: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SiteKind {
    Navigate,
    Act,
    Call,
    Check,
    NegativeCheck,
    UrlCheck,
    Wait,
    Blocked,
}

impl Site {
    /// One for each statement of a step. All but the last only listen or wait.
    pub fn for_statements(step: &Step, criterion: &str, count: usize) -> impl Iterator<Item = Self> {
        let waits = (1..count).map(|_| Self { kind: SiteKind::Wait, ..Self::new(step, criterion) });
        waits.chain([Self::new(step, criterion)])
    }

    pub fn new(step: &Step, criterion: &str) -> Self {
        let kind = match &step.primitive {
            Primitive::Goto { .. } | Primitive::Reload | Primitive::GoBack | Primitive::GoForward => SiteKind::Navigate,
            Primitive::CallModule { .. } => SiteKind::Call,
            Primitive::ExpectUrl { .. } | Primitive::ExpectPage { .. } => SiteKind::UrlCheck,
            Primitive::WaitForLoading { .. } | Primitive::WaitForResponse { .. } => SiteKind::Wait,
            Primitive::Blocked { .. } => SiteKind::Blocked,
            negative if is_negative(negative) => SiteKind::NegativeCheck,
            check if check.is_check() => SiteKind::Check,
            _ => SiteKind::Act,
        };
        let origin = step.origin.clone();
        let (criterion, binding) = (criterion.to_owned(), Some(step.key.clone()));
        Self { file: origin.file, span: origin.span, criterion, sentence: origin.sentence, kind, binding }
    }
}
