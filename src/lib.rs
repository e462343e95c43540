//! A compiler from Journeys (plain English in Markdown) to Playwright tests.
//!
//! The folders form layers, and imports only point down; `docs/architecture.md` has the map.
//! Layers 0 to 3 take values and return values. Files, processes, HTTP and the clock start at `host`.

// Layer 0
pub mod source;

// Layer 1
pub mod config;
pub mod ir;
pub mod ts;

// Layer 2
pub mod emit;
pub mod gherkin;
pub mod grammar;
pub mod journey;
pub mod lint;
pub mod locate;
pub mod verdict;

// Layer 3
pub mod compile;
pub mod heal;

// Layer 4
pub mod host;

// Layer 5
pub mod azure;
pub mod runner;

// Layer 6
pub mod workflow;

// Layer 7
pub mod cli;
pub mod node;

#[cfg(test)]
mod testing;
#[cfg(test)]
mod tidy;
