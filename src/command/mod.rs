//! One file for each command.
//!
//! Each has an options type, which is both the command's flags and the function's argument, and a
//! `run(&Options, &Session) -> Result<Outcome<_>, Diagnostic>`. Findings go in the outcome; `Err` is wrong use.

pub mod ado;
pub mod catalog;
pub mod explain;
pub mod generate;
pub mod gherkin;
mod heal;
pub mod impact;
pub mod implement;
pub mod init;
pub mod look;
mod outcome;
pub mod record;
pub mod report;
pub mod upgrade;
pub mod validate;
pub mod verify;

pub use outcome::{JourneyResult, JourneyStatus, Outcome};
