//! Each test gives a Journey, and expects its steps in run order and its findings.

mod accounts;
mod faults;
mod forms;
mod layouts;
mod updates;

use super::{Journey, Parsed, parse};
use crate::source::SourceFile;

const FIELDS: &str = "id: JRN-0001\ntitle: A test\nstatus: clarified\ntier: smoke\nscope: app\nactor: user\n";
const BODY: &str = "## Acceptance Criteria\n### AC-1: One\n- Go to /\n";

fn parsed(text: &str) -> Parsed {
    parse(SourceFile::new("journeys/a.md", text))
}

/// The body starts on line 9.
fn with_body(body: &str) -> Parsed {
    parsed(&format!("---\n{FIELDS}---\n{body}"))
}

/// The keys start on line 8.
fn with_keys(keys: &str) -> Parsed {
    parsed(&format!("---\n{FIELDS}{keys}\n---\n{BODY}"))
}

fn findings(parsed: &Parsed) -> Vec<String> {
    let line =
        |found: &crate::source::Diagnostic| format!("{:?} {}: {}", found.severity, found.line.unwrap(), found.message);
    parsed.diagnostics.iter().map(line).collect()
}

#[track_caller]
fn silent(parsed: Parsed) -> Journey {
    assert_eq!(findings(&parsed), [""; 0]);
    parsed.journey.unwrap()
}

/// A line for each criterion: `AC-1 Title: step | step`.
fn plan(journey: &Journey) -> Vec<String> {
    let line = |criterion: &super::Criterion| {
        let steps: Vec<&str> = criterion.sentences.iter().map(|sentence| sentence.text.as_str()).collect();
        format!("{} {}: {}", criterion.id, criterion.title, steps.join(" | "))
    };
    journey.criteria.iter().map(line).collect()
}

#[test]
fn the_frontmatter_schema_has_every_key() {
    let schema: serde_json::Value =
        serde_json::from_str(include_str!("../../../docs/schemas/journey.schema.json")).unwrap();
    let keys: Vec<&str> = schema["properties"].as_object().unwrap().keys().map(String::as_str).collect();
    assert_eq!(keys, super::frontmatter::KEYS);
}
