//! Output remembers its source, so that a failure points at the author's sentence.

use crate::ir::{Operation, Primitive, Stage};
use crate::page::is_negative;
use crate::source::Span;
use crate::ts::Stmt;

/// One statement of an operation, and the sentence behind it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Site {
    /// The Journey that holds the sentence.
    pub file: String,
    pub span: Span,
    pub criterion: String,
    pub sentence: String,
    pub kind: SiteKind,
    pub is_clean_up: bool,
    /// By this a failure finds its site, however the file has been reformatted.
    pub statement: Stmt,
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
    /// One for each statement of an operation. All but its action only listen or wait.
    pub fn of(operation: &Operation, stage: Stage, statements: &[Stmt]) -> impl Iterator<Item = Self> {
        let (step, action) = (operation.step, statements.len() - 1 - usize::from(operation.awaits_work));
        statements.iter().enumerate().map(move |(at, statement)| Self {
            file: step.origin.file.clone(),
            span: step.origin.span,
            criterion: stage.name().to_owned(),
            sentence: step.origin.sentence.clone(),
            kind: if at == action { SiteKind::of(&step.primitive) } else { SiteKind::Wait },
            is_clean_up: matches!(stage, Stage::CleanUp),
            statement: statement.clone(),
        })
    }
}

impl SiteKind {
    pub fn of(primitive: &Primitive) -> Self {
        use Primitive::*;
        match primitive {
            Goto { .. } | Reload | GoBack | GoForward => Self::Navigate,
            CallModule { .. } => Self::Call,
            ExpectUrl { .. } | ExpectPage { .. } => Self::UrlCheck,
            WaitForLoading { .. } | WaitForResponse { .. } => Self::Wait,
            Blocked { .. } => Self::Blocked,
            Business(step) if step.is_check() => Self::Check,
            Business(_) => Self::Call,
            Keep { .. } => Self::Check,
            Expect { .. } | ExpectTitle { .. } if is_negative(primitive) => Self::NegativeCheck,
            Expect { .. } | ExpectTitle { .. } | ExpectToast { .. } | ExpectDialog { .. } | ExpectDownload { .. } => {
                Self::Check
            }
            GotoPage { .. }
            | Act { .. }
            | DragTo { .. }
            | Press { .. }
            | AcceptDialog { .. }
            | DismissDialog
            | SwitchToNewTab
            | SwitchToFirstTab
            | CloseTab => Self::Act,
        }
    }
}
