//! What one Playwright run did. Every text in it is free of colour codes and of known secrets.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default)]
pub struct Report {
    /// One for each try of each repeat of each test, in the order in which they ended.
    pub tests: Vec<TestRun>,
    /// Errors outside any test, such as a spec that does not load.
    pub errors: Vec<RunError>,
    pub base_url: Option<String>,
    pub playwright_version: String,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct TestRun {
    /// From the project's root.
    pub file: String,
    pub line: usize,
    pub title: String,
    /// Whether it belongs to a project that ours depends on.
    pub is_set_up: bool,
    pub repeat: u32,
    pub retry: u32,
    pub status: RunStatus,
    pub duration_ms: u64,
    pub errors: Vec<RunError>,
    pub failed_step: Option<FailedStep>,
    pub evidence: Evidence,
    /// What the observer script logged, each without its `artk-seen:`.
    pub seen: Vec<String>,
}

/// A `test.step`.
#[derive(Clone, Debug, Deserialize)]
pub struct FailedStep {
    pub title: String,
    pub line: usize,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum RunStatus {
    Passed,
    Failed,
    TimedOut,
    Interrupted,
    #[default]
    Skipped,
}

#[derive(Clone, Debug, Default, Deserialize)]
pub struct RunError {
    pub message: String,
    /// Innermost first.
    pub frames: Vec<Frame>,
}

#[derive(Clone, Debug, Default, Deserialize)]
pub struct Frame {
    /// From the project's root.
    pub file: String,
    pub line: usize,
    /// In a feature, the statement of the step's definition that was running.
    #[serde(default)]
    pub statement: String,
}

/// The state of the page when a test failed.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct Evidence {
    pub url: Option<String>,
    pub aria_snapshot: Option<String>,
    /// From the start of the test.
    pub console_errors: Vec<String>,
    /// Each is a status or a network error, the kind of resource, the method and the URL.
    pub failed_requests: Vec<String>,
    pub artifacts: Vec<Artifact>,
    /// Names of the artifacts that were deleted because they held a secret, or might show one.
    pub withheld: Vec<String>,
}

/// A file that a failed test left.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Artifact {
    /// `screenshot`, `trace`, `aria-snapshot`, or the name of a test's own attachment.
    pub name: String,
    /// From the project's root.
    pub path: String,
    /// Whether it may hold cookies, tokens or passwords, as every trace may.
    pub sensitive: bool,
}

impl TestRun {
    pub fn passed(&self) -> bool {
        self.status == RunStatus::Passed
    }

    pub fn failed(&self) -> bool {
        matches!(self.status, RunStatus::Failed | RunStatus::TimedOut)
    }
}
