//! Step definitions, for playwright-bdd and for cucumber-js. Their statements are those of a plain spec.

pub mod cucumber;
mod definition;
pub mod pages;
mod rewrite;

pub use definition::{Definition, Use, definitions};
pub use rewrite::in_world;
