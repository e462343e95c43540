//! A parsed Journey as `parseJourney` returns it.

use schemars::JsonSchema;
use serde::Serialize;

use super::{Journey, Parsed, Sentence};
use crate::source::{Diagnostic, Severity, SourceFile, Span, has_errors};

#[derive(Serialize, JsonSchema)]
pub struct ParseJourneyResult {
    /// True when the text is a Journey and no diagnostic is an error.
    ok: bool,
    /// Null if no ID could be read.
    journey: Option<ParsedJourney>,
    diagnostics: Vec<Diagnostic>,
}

#[derive(Serialize, JsonSchema)]
struct ParsedJourney {
    id: String,
    title: String,
    status: &'static str,
    tier: String,
    scope: String,
    actor: String,
    /// Each with its `@`.
    tags: Vec<String>,
    setup: Vec<ParsedStep>,
    criteria: Vec<ParsedCriterion>,
    completion: Vec<ParsedSignal>,
    cleanup: Vec<ParsedStep>,
    /// One test a row.
    rows: Vec<ParsedRow>,
}

#[derive(Serialize, JsonSchema)]
struct ParsedCriterion {
    id: String,
    title: String,
    line: usize,
    /// In the order in which they run.
    steps: Vec<ParsedStep>,
}

#[derive(Serialize, JsonSchema)]
struct ParsedStep {
    text: String,
    line: usize,
}

#[derive(Serialize, JsonSchema)]
struct ParsedSignal {
    r#type: super::SignalKind,
    value: String,
}

#[derive(Serialize, JsonSchema)]
struct ParsedRow {
    name: String,
    values: std::collections::BTreeMap<String, String>,
}

/// Parses a text on its own. No config is at hand, so an unusual tier is only a warning.
pub fn summarize(text: &str, path: Option<&str>) -> ParseJourneyResult {
    // The default name marks the text as a Journey, so that missing frontmatter is an error.
    let file = SourceFile::new(path.unwrap_or("input.journey.md"), text.trim_start_matches('\u{feff}'));
    let Parsed { journey, mut diagnostics } = super::parse(file);
    let unusual = journey.iter().flat_map(|journey| super::check_conventions(journey, &Default::default()));
    diagnostics.extend(unusual.map(|found| Diagnostic { severity: Severity::Warning, ..found }));
    let ok = journey.is_some() && !has_errors(&diagnostics);
    ParseJourneyResult { ok, journey: journey.map(ParsedJourney::from), diagnostics }
}

impl From<Journey> for ParsedJourney {
    fn from(journey: Journey) -> Self {
        let line_ends: Vec<usize> = journey.file.text.match_indices('\n').map(|(at, _)| at).collect();
        let line = |span: Span| line_ends.partition_point(|&end| end < span.start) + 1;
        let steps = |sentences: Vec<Sentence>| {
            sentences.into_iter().map(|Sentence { text, span, .. }| ParsedStep { text, line: line(span) }).collect()
        };
        let criterion = |super::Criterion { id, title, span, sentences }| ParsedCriterion {
            id,
            title,
            line: line(span),
            steps: steps(sentences),
        };
        let signal = |signal: super::Signal| ParsedSignal { r#type: signal.kind, value: signal.value };
        let row = |row: super::DataRow| ParsedRow { name: row.name, values: row.values.into_iter().collect() };
        Self {
            id: journey.id,
            title: journey.title,
            status: journey.status.name(),
            tier: journey.tier,
            scope: journey.scope,
            actor: journey.actor,
            tags: journey.tags,
            setup: steps(journey.setup),
            criteria: journey.criteria.into_iter().map(criterion).collect(),
            completion: journey.completion.into_iter().map(signal).collect(),
            cleanup: steps(journey.cleanup),
            rows: journey.data_rows.into_iter().map(row).collect(),
        }
    }
}
