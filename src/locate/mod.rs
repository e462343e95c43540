//! From the words of a step to a locator: the catalog, matching on a page, and defaults for when there is none.

mod catalog;
pub mod defaults;
pub mod find;
pub mod fingerprint;
mod listed;
pub mod naming;
pub mod page;
pub mod propose;
mod resolve;
pub mod roles;
pub mod scan;
mod slot;
pub mod stored;
mod values;
pub mod words;

pub use catalog::{Binding, Catalog, Element, ElementId, Scanned, ScannedTestId, Timing, Widget};
pub use resolve::{Located, Resolved, Source, resolve};
pub use slot::{Purpose, Slot, absent_control, is_negative, slots};
pub use values::Values;
