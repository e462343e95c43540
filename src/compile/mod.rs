//! Texts in, files out.

mod calls;
pub mod cucumber;
mod generate;
mod keys;
mod plan;
pub mod reconcile;

pub use generate::{Generated, GeneratedJourney, Input, generate};
pub use plan::{Planned, Planner};
