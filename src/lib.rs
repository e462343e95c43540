//! A compiler from Journeys (plain English in Markdown) to Playwright tests.
//!
//! The folders form layers, and imports only point down. `docs/architecture.md` says what each one does and what it
//! must never do, and the tests in `tidy` hold the code to it.

// Stages: values in, values out.
pub mod compile;
pub mod config;
pub mod emit;
pub mod gherkin;
pub mod grammar;
pub mod heal;
pub mod ir;
pub mod journey;
pub mod lint;
pub mod locate;
pub mod source;
pub mod ts;
pub mod verdict;

// The outside: files, processes, HTTP and the clock.
pub mod azure;
pub mod host;
pub mod runner;

// Commands, and the two ways to call them.
pub mod cli;
pub mod node;
pub mod workflow;

#[cfg(test)]
mod testing;
#[cfg(test)]
mod tidy;
