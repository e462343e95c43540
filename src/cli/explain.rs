//! What `explain` prints.

use super::Style;
use crate::command::Outcome;
use crate::command::explain::Explain;

pub fn summary(outcome: &Outcome<Explain>, style: Style) -> String {
    let line = |(at, reading)| format!("{} {reading}\n", style.dim(&format!("{}.", at + 1)));
    outcome.details.readings.iter().enumerate().map(line).collect()
}
