//! `<id>.heal-log.json`, as far as the page shows it.

use serde::Deserialize;

use crate::source::{Diagnostic, SourceFile};
use crate::verdict::parse_stored;

const VERSION: u64 = 1;

#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct HealLog {
    pub journey_id: String,
    pub status: String,
    pub attempts: Vec<Attempt>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Attempt {
    pub attempt: u32,
    pub failure_type: Option<String>,
    pub fixes: Vec<Fix>,
    pub changes: Vec<Change>,
    pub result: String,
    pub reason: Option<String>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct Fix {
    pub fix: String,
    pub line: Option<u32>,
    pub sentence: Option<String>,
    pub before: Option<String>,
    pub after: Option<String>,
    pub reasons: Vec<String>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct Change {
    pub file: String,
    pub diff: String,
}

impl HealLog {
    pub const ENDING: &str = ".heal-log.json";

    pub fn parse(file: &SourceFile) -> Result<Self, Diagnostic> {
        parse_stored(file, VERSION)
    }
}
