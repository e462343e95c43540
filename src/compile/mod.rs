//! Texts in, files out.

mod calls;
pub mod emit;
mod generate;
mod keys;
mod plan;
pub mod reconcile;
pub mod repaired;

pub use generate::{Generated, GeneratedJourney, Input, generate};
pub use plan::{Planned, Planner};
