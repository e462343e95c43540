//! Feature files: reading, checking and printing them, and matching steps to their definitions.

mod lines;
mod model;
mod parse;
pub mod placeholder;
mod print;
pub mod steps;
mod validate;

pub use model::*;
pub use parse::parse;
pub use print::print;
pub use validate::{ReadStep, Scope, check, validate};
