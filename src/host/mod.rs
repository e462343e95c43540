//! The machine: files, the environment, the terminal and the clock.

pub mod clock;
pub mod fs;
pub mod git;
pub mod http;
mod lock;
pub mod process;
mod question;
mod session;
mod turn;
mod wait;

pub use lock::Lock;
pub use session::{Notices, Progress, Session};
