//! Findings as SARIF 2.1.0, for code scanning.

use std::collections::BTreeMap;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use super::{end_column, label, message_with_help};
use crate::lint::RULES;
use crate::source::{Diagnostic, Severity};

const ESCAPED_IN_PATHS: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');

pub(super) fn render(diagnostics: &[Diagnostic]) -> String {
    let rules: BTreeMap<_, _> = diagnostics.iter().map(|found| (label(found), found)).collect();
    let driver = json!({
        "name": "artk-autogen",
        "version": env!("CARGO_PKG_VERSION"),
        "rules": rules.into_values().map(rule).collect::<Vec<_>>(),
    });
    let results: Vec<_> = diagnostics.iter().map(result).collect();
    let log = json!({
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{ "tool": { "driver": driver }, "columnKind": "unicodeCodePoints", "results": results }],
    });
    format!("{log:#}\n")
}

fn rule(found: &Diagnostic) -> Value {
    let known = RULES.iter().find(|rule| rule.name == label(found));
    json!({ "id": label(found), "shortDescription": { "text": known.map_or(found.code.meaning, |rule| rule.reason) } })
}

fn result(found: &Diagnostic) -> Value {
    let level = match found.severity {
        Severity::Error => "error",
        Severity::Warning => "warning",
        Severity::Info => "note",
    };
    let locations: Vec<_> = found.file.iter().map(|file| location(file, found)).collect();
    json!({ "ruleId": label(found), "level": level, "message": { "text": message_with_help(found) }, "locations": locations })
}

fn location(file: &str, found: &Diagnostic) -> Value {
    let mut region = json!({ "startLine": found.line.unwrap_or(1), "startColumn": found.column.unwrap_or(1) });
    if let Some(end) = end_column(found) {
        region["endColumn"] = end.into();
    }
    let uri = utf8_percent_encode(file, ESCAPED_IN_PATHS).to_string();
    json!({ "physicalLocation": { "artifactLocation": { "uri": uri }, "region": region } })
}
