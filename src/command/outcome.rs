//! What every command returns, and `--json` prints.

use schemars::JsonSchema;
use serde::Serialize;

use crate::source::{Diagnostic, has_errors};
use crate::verdict::Failure;

#[derive(Clone, Debug, Serialize, JsonSchema)]
#[schemars(rename = "{Details}Result")]
pub struct Outcome<Details> {
    /// True when no diagnostic is an error.
    pub ok: bool,
    pub journeys: Vec<JourneyResult>,
    pub diagnostics: Vec<Diagnostic>,
    #[serde(flatten)]
    pub details: Details,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct JourneyResult {
    pub id: String,
    pub status: JourneyStatus,
    /// The Journey's file.
    pub file: String,
    /// After a run: why it did not pass.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    /// After a run: what failed, with the evidence.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub failure: Option<Failure>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, serde::Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum JourneyStatus {
    Generated,
    Unchanged,
    Valid,
    Affected,
    Imported,
    Implemented,
    Passed,
    Healed,
    Invalid,
    Blocked,
    Stale,
    Failed,
    Flaky,
    NotRepeatable,
    NotRun,
    NotApplicable,
}

impl JourneyResult {
    pub fn new(id: &str, file: &str, status: JourneyStatus) -> Self {
        Self { id: id.to_owned(), status, file: file.to_owned(), reason: None, failure: None }
    }
}

impl<Details> Outcome<Details> {
    pub fn new(details: Details, journeys: Vec<JourneyResult>, diagnostics: Vec<Diagnostic>) -> Self {
        Self { ok: !has_errors(&diagnostics), journeys, diagnostics, details }
    }

    /// The gravest of the errors' exit statuses.
    pub fn exit_status(&self) -> u8 {
        let errors = self.diagnostics.iter().filter(|found| found.is_error());
        errors.map(|error| error.code.exit_status.max(1)).max().unwrap_or(0)
    }
}
