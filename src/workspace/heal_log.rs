//! `<id>.heal-log.json`: each attempt, with its diff, its evidence and its reasons.

use serde::{Deserialize, Serialize};

use super::Project;
use crate::host::fs;
use crate::source::{Diagnostic, SourceFile, stored};

const VERSION: u32 = 1;

#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct HealLog {
    pub version: u32,
    pub journey_id: String,
    /// `healed`, `proposed`, `refused`, `exhausted` or `interrupted`.
    pub status: String,
    pub attempts: Vec<Attempt>,
}

#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Attempt {
    pub attempt: u32,
    pub failure_type: Option<String>,
    pub fixes: Vec<Fix>,
    pub changes: Vec<Change>,
    /// The files that the failure before this attempt left.
    pub evidence: Vec<String>,
    /// `pass`, `fail`, `proposed` or `refused`.
    pub result: String,
    pub reason: Option<String>,
}

#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Fix {
    pub fix: String,
    pub line: Option<u32>,
    pub sentence: Option<String>,
    pub before: Option<String>,
    pub after: Option<String>,
    pub reasons: Vec<String>,
}

#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Change {
    pub file: String,
    pub diff: String,
}

impl HealLog {
    pub const ENDING: &str = ".heal-log.json";

    pub fn parse(file: &SourceFile) -> Result<Self, Diagnostic> {
        stored::parse_or_advise(file, VERSION, "delete it, and run `artk-autogen verify` again")
    }

    /// Returns its path from the root.
    pub fn store(
        project: &Project,
        journey_id: &str,
        status: &str,
        attempts: Vec<Attempt>,
    ) -> Result<String, Diagnostic> {
        let log = Self { version: VERSION, journey_id: journey_id.to_owned(), status: status.to_owned(), attempts };
        let file = project.report_file(&format!("{journey_id}{}", Self::ENDING));
        let text = serde_json::to_string_pretty(&log).unwrap_or_default() + "\n";
        fs::replace(&project.path(&file), text.as_bytes()).map(|()| file)
    }
}
