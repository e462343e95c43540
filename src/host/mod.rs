//! The machine: files, the environment, the terminal and the clock.

pub mod fs;
pub mod process;
mod session;

pub use session::{Progress, Session};
