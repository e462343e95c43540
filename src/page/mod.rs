//! A listing of a page, and what can be told from it: which element some words name, how to locate it, and where a
//! lost one has gone.

pub mod access;
mod claim;
pub mod effect;
pub mod find;
pub mod fingerprint;
mod listing;
mod meaning;
pub mod naming;
mod neighbours;
pub mod offers;
mod pairing;
pub mod propose;
pub mod rebind;
pub mod recording;
mod relocate;
pub mod roles;
pub mod settle;
pub mod sighting;
mod slot;
mod suspicion;
#[cfg(test)]
mod tests;
mod values;

pub use claim::{Claim, offer};
pub use listing::{Family, Node, Page};
pub use neighbours::Neighbours;
pub use relocate::{Lost, Refusal, Relocated, is_reworded, relocate};
pub use slot::{Purpose, Slot, absent_control, is_negative, slots};
pub use suspicion::Suspicions;
pub use values::Values;
