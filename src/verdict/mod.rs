//! From what Playwright reported to what it means for a Journey.

mod report;
mod secrets;

pub use report::{Artifact, Evidence, Frame, Report, RunError, RunStatus, StepRun, TestRun};
pub use secrets::Secrets;
