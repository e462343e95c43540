//! Step definitions, for playwright-bdd and for cucumber-js. Their statements are those of a plain spec.

pub mod bdd;
pub mod cucumber;
mod definition;
mod feature;
pub mod pages;
mod rewrite;
mod wording;

pub use definition::{Definition, Use, aria_snapshot, definitions};
pub use feature::{FeatureFile, feature, feature_path};
