//! A compiler from Journeys (plain English in Markdown) to Playwright tests.
//!
//! The folders form layers, and imports only point down. `docs/architecture.md` says what each one does and what it
//! must never do, and the tests in `tidy` hold the code to it.

// Stages: values in, values out.
mod bdd;
mod catalog;
mod compile;
mod config;
mod grammar;
mod ir;
mod journey;
mod lint;
mod page;
mod scan;
mod source;
mod ts;
mod verdict;
mod widget;
mod words;

// The outside: files, processes, HTTP and the clock.
mod ado;
mod host;
mod runner;
mod workspace;

// Commands, the two ways to call them, and the language server.
mod cli;
mod command;
mod lsp;
pub mod node;

/// What the programs in `bench/` measure.
#[doc(hidden)]
pub mod bench {
    pub use crate::compile::emit::value::{Context, locator};
    pub use crate::config::Settings;
    pub use crate::host::fs::{read_text, replace};
    pub use crate::ir::{Locator, Pattern, Segment, Text};
    pub use crate::page::effect::{Guard, Notes, Seen, Standing};
    pub use crate::page::fingerprint::{Fingerprints, controls};
    pub use crate::page::propose::Proposer;
    pub use crate::page::{Lost, Page, Purpose, Values, relocate};
    pub use crate::source::SourceFile;
    pub use crate::ts::{Body, Expr, Function, Member, ObjectFile, Ours, Param, merge_object, print_expr};
}

#[cfg(test)]
mod testing;
#[cfg(test)]
mod tidy;
