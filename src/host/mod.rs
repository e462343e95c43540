//! The machine: files, the environment, the terminal and the clock.

pub mod fs;
mod session;

pub use session::{Progress, Session};
