//! What the page has decided, written down: bindings, elements and their names, and the repairs that change them.

pub mod defaults;
mod entries;
mod files;
mod fix;
mod known;
mod listed;
pub mod naming;
mod repair;
mod resolve;
pub mod witness;

pub use entries::{Binding, Catalog, Element, ElementId, Scanned, ScannedTestId, Timing};
pub use fix::{Fix, wait_for};
pub use repair::{Change, Reach, Repair, revert};
pub use resolve::{Located, Resolved, Source, Trial, resolve};
