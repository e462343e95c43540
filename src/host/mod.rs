//! The machine: files, the environment, the terminal and the clock.

pub mod fs;
mod lock;
pub mod process;
mod session;

pub use lock::Lock;
pub use session::{Progress, Session};
