//! Texts in, files out.

mod calls;
pub mod emit;
mod flows;
mod generate;
mod keys;
pub mod migrate;
mod needs;
mod plan;
pub mod reconcile;
pub mod repaired;

pub use calls::NO_FLOW_YET;
pub use flows::reached;
pub use generate::{Generated, GeneratedJourney, Input, generate};
pub use keys::step_key;
pub use needs::{Need, needs};
pub use plan::{Errand, Planned, Planner, has_faulty_data};
