//! The machine: files, the environment, the terminal and the clock.

pub mod clock;
pub mod fs;
pub mod git;
pub mod halt;
pub mod history;
pub mod http;
mod lock;
pub mod pnp;
pub mod process;
mod question;
mod session;
mod tls;
mod tree;
mod turn;
mod wait;

pub use lock::Lock;
pub use question::Heard;
pub use session::{Notices, Progress, Session};
