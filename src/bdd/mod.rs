//! Gherkin, whole: reading features, and writing them and their steps for playwright-bdd and cucumber-js.

pub mod cucumber;
pub mod emit;
pub mod gherkin;
#[cfg(test)]
mod round_trip;
