//! A criterion that is told in paragraphs, with no list: each of its sentences is a step.

use super::labelled;
use super::likeness::{Nearness, is_a_remark, steps_in};
use super::markdown::{Block, Kind};
use super::steps::{self, Step};
use crate::source::Span;
use crate::source::encoding::as_seen;
use crate::words::cut_at_quotes;
use crate::words::lexicon::is_among;

/// A full stop after these ends no sentence.
const ABBREVIATIONS: &str = "e.g i.e etc vs no nr mr mrs ms dr st inc ltd approx incl";

/// Empty unless there are only paragraphs, and something in them looks like a step. `source` is the whole file.
pub(super) fn read(content: &[Block], source: &str) -> Vec<Step> {
    let is_plain =
        |block: &Block| matches!(block.kind, Kind::Paragraph) && !source[block.span.range()].contains("<!--");
    let told: Vec<&Block> = content.iter().filter(|block| !labelled::is_a_note(&block.text)).collect();
    let has_step =
        |block: &&Block| !steps::is_a_step(&block.text) && !steps_in(&block.text, Nearness::Steps).is_empty();
    if !content.iter().all(is_plain) || !told.iter().any(has_step) {
        return Vec::new();
    }
    let step = |span: Span| {
        let lines: Vec<String> = source[span.range()].lines().map(|line| as_seen(line.trim())).collect();
        Step::new(&lines.join(" "), span)
    };
    let spans = told.iter().flat_map(|block| sentences(source, block.span));
    spans.filter(|span| !is_a_remark(&source[span.range()])).map(step).collect()
}

fn sentences(source: &str, paragraph: Span) -> Vec<Span> {
    let text = &source[paragraph.range()];
    let (mut spans, mut start, mut offset) = (Vec::new(), 0, 0);
    for (part, is_quoted) in cut_at_quotes(text) {
        let stops: Vec<usize> = match is_quoted {
            true => {
                part.chars().rev().nth(1).filter(|mark| ".!?".contains(*mark)).map(|_| part.len()).into_iter().collect()
            }
            false => part.match_indices(['.', '!', '?']).map(|(at, _)| at + 1).collect(),
        };
        for end in stops.into_iter().map(|stop| offset + stop) {
            let next = text[end..].trim_start();
            let last_word = text[start..end].trim_end_matches('.').rsplit([' ', '(']).next().unwrap_or_default();
            // A question in quotes is often a label, and a name or a value follows it.
            let opens = next.starts_with(char::is_uppercase) || !is_quoted && next.starts_with(['"', '“', '`', '*']);
            if opens && next.len() < text.len() - end && !is_among(&last_word.to_lowercase(), ABBREVIATIONS) {
                spans.push(Span::new(paragraph.start + start, paragraph.start + end));
                start = text.len() - next.len();
            }
        }
        offset += part.len();
    }
    spans.push(Span::new(paragraph.start + start, paragraph.end));
    spans
}
