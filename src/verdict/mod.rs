//! From what Playwright reported to what it means for a Journey.
//!
//! [`judge`] picks a Journey's tests out of a [`Report`] and gives them one status. For a failure, `symptom` reads
//! Playwright's message, `classify` weighs that against the evidence, and `cause` puts it in the author's terms:
//! an [`Account`], which holds no locator, pattern or call log.

mod account;
mod cause;
mod classify;
mod element;
mod judge;
pub mod junit;
mod model;
mod page;
mod patterns;
mod record;
mod report;
mod subject;
mod symptom;
#[cfg(test)]
mod tests;

pub use account::Account;
pub use cause::{account_of, closest};
pub use judge::judge;
pub use model::TestResult;
pub use model::{FailedCleanUp, Failure, FailureClass, NextStep, StepResult, StepStatus, Verdict, VerdictStatus};
pub use record::{Record, RunFacts, Shard, merge_records};
pub use report::{Artifact, Evidence, Frame, Report, RunError, TestRun};
pub use subject::Subject;
pub use symptom::{Symptom, headline};
