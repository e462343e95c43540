//! Texts in, files out.

mod calls;
pub mod cucumber;
mod generate;
mod keys;
mod plan;
pub mod reconcile;
#[cfg(test)]
mod round_trip;

pub use generate::{Generated, GeneratedJourney, Input, generate};
pub use plan::{Planned, Planner};
