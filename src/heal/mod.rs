//! Failure and evidence in, a typed repair out. Nothing here can change what a Journey asserts.

mod fix;
mod meaning;
mod neighbours;
mod pairing;
mod relocate;
mod repair;
mod suspicion;

pub use fix::{Fix, wait_for};
pub use neighbours::Neighbours;
pub use relocate::{Lost, Refusal, Relocated, is_reworded, relocate};
pub use repair::{Change, Repair, assertions, revert};
pub use suspicion::Suspicions;
