//! How large a Journey may be. Each limit is far above real use, and is checked before the work that it bounds.

use super::Journey;
use super::markdown::{Block, Kind};
use super::outline::Outline;
use crate::source::{Findings, Span};

const MOST_BYTES: usize = 1024 * 1024;
const MOST_LINES: usize = 10_000;
const MOST_COMMENTS: usize = 2000;
const MOST_COLUMNS: usize = 200;
const MOST_STEPS: usize = 2000;
const MOST_STEP_LENGTH: usize = 4000;
pub(super) const MOST_ROWS: usize = 1000;

/// Where a file passes a limit, and which.
pub(super) struct Excess(Span, String);

impl Excess {
    pub fn report(self, findings: &mut Findings) {
        findings.error(self.0, format!("this Journey has more than {}", self.1), "split it into several");
    }
}

pub(super) fn check_text(text: &str) -> Result<(), Excess> {
    if text.len() > MOST_BYTES {
        return Err(Excess(Span::at(0), "1 MiB of text".into()));
    }
    for (mark, most, noun) in [("\n", MOST_LINES, "lines"), ("<!--", MOST_COMMENTS, "comments")] {
        if let Some((at, _)) = text.match_indices(mark).nth(most) {
            return Err(Excess(Span::at(at), format!("{most} {noun}")));
        }
    }
    Ok(())
}

pub(super) fn check_tables(blocks: &[Block]) -> Result<(), Excess> {
    let is_wide = |block: &&Block| matches!(&block.kind, Kind::Table(table) if table.header.cells.len() > MOST_COLUMNS);
    blocks
        .iter()
        .find(is_wide)
        .map_or(Ok(()), |wide| Err(Excess(wide.span, format!("{MOST_COLUMNS} columns in a table"))))
}

pub(super) fn check_outline(outline: &Outline) -> Result<(), Excess> {
    let mut spans = outline
        .sentences()
        .map(|sentence| sentence.span)
        .chain(outline.criteria.iter().map(|criterion| criterion.span));
    spans.nth(MOST_STEPS).map_or(Ok(()), |span| Err(Excess(span, format!("{MOST_STEPS} steps and criteria"))))
}

pub(super) fn check_steps(journey: &Journey) -> Result<(), Excess> {
    let long = journey.sentences().find(|sentence| sentence.text.chars().count() > MOST_STEP_LENGTH);
    long.map_or(Ok(()), |long| Err(Excess(long.span, format!("{MOST_STEP_LENGTH} characters in one step"))))
}
