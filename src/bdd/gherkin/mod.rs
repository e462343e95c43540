//! Feature files: reading, checking and printing them, and matching steps to their definitions.

mod dialect;
pub mod import;
pub mod layout;
mod lines;
mod lost;
pub mod marks;
mod model;
mod parse;
pub mod placeholder;
mod print;
mod sentences;
pub mod steps;
mod validate;

pub use lines::digest_of;
pub use lost::{lost_steps, misread_by_cucumber};
pub use marks::check_grounded;
pub use model::*;
pub use parse::parse;
pub use print::{one_line, print};
pub use sentences::{StepReader, form_fields};
pub use validate::{ReadStep, Scope, check, validate};
