//! The summaries of `verify` and `report`.

use super::Style;
use crate::command::report::Report;
use crate::command::verify::Verify;
use crate::command::{JourneyResult, JourneyStatus, Outcome};

type Paint = fn(Style, &str) -> String;

/// In the order in which they are counted.
const STATUSES: [(JourneyStatus, &str, Paint); 10] = [
    (JourneyStatus::Passed, "passed", Style::good),
    (JourneyStatus::Healed, "healed", Style::good),
    (JourneyStatus::Failed, "failed", Style::bad),
    (JourneyStatus::NotRepeatable, "not repeatable", Style::bad),
    (JourneyStatus::Flaky, "flaky", Style::caution),
    (JourneyStatus::Stale, "stale", Style::bad),
    (JourneyStatus::Blocked, "blocked", Style::bad),
    (JourneyStatus::Invalid, "invalid", Style::bad),
    (JourneyStatus::NotRun, "not run", Style::bad),
    (JourneyStatus::NotApplicable, "not applicable", Style::dim),
];

pub fn summary(outcome: &Outcome<Verify>, style: Style) -> String {
    if outcome.journeys.is_empty() {
        return "No Journey was run.\n".to_owned();
    }
    let text = list_not_passed(&outcome.journeys, style);
    let runs = match outcome.details.repeats {
        0 | 1 => String::new(),
        repeats => format!(" ({repeats} runs each)"),
    };
    let has_evidence =
        outcome.journeys.iter().any(|journey| journey.failure.as_ref().is_some_and(|f| f.line.is_some()));
    let hint = if has_evidence { " `artk-autogen report` shows the evidence on one page." } else { "" };
    format!("{text}{}{runs}.{hint}\n", counts(&outcome.journeys, style))
}

pub fn list_not_passed(journeys: &[JourneyResult], style: Style) -> String {
    let mut text = String::new();
    for (status, label, paint) in &STATUSES[1..] {
        for journey in journeys.iter().filter(|journey| journey.status == *status) {
            let line = journey.failure.as_ref().and_then(|failure| failure.line);
            let place = format!("{}{}", journey.file, line.map(|line| format!(":{line}")).unwrap_or_default());
            text += &format!("{} {}  {}\n", paint(style, &format!("{label:>14}")), journey.id, style.dim(&place));
        }
    }
    text
}

pub fn report_summary(outcome: &Outcome<Report>, style: Style) -> String {
    format!("{}. Wrote {}\n", counts(&outcome.journeys, style), outcome.details.page)
}

fn counts(journeys: &[JourneyResult], style: Style) -> String {
    let count = |(status, label, paint): &(JourneyStatus, &str, Paint)| {
        let number = journeys.iter().filter(|journey| journey.status == *status).count();
        (number > 0 || *status == JourneyStatus::Passed).then(|| paint(style, &format!("{number} {label}")))
    };
    STATUSES.iter().filter_map(count).collect::<Vec<_>>().join(", ")
}
