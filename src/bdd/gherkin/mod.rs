//! Feature files: reading, checking and printing them, and matching steps to their definitions.

mod dialect;
pub mod import;
pub mod layout;
mod lines;
mod lost;
pub mod marks;
mod model;
mod outline;
mod parse;
pub mod placeholder;
mod print;
mod sentences;
pub mod steps;
mod validate;

pub use lines::digest_of;
pub use lost::{lost_step_warnings, misread_by_cucumber};
pub use model::*;
pub use parse::parse;
pub use print::{one_line, print};
pub use sentences::{StepReader, form_fields, why_blocked};
pub use validate::{Scope, advise, validate};
