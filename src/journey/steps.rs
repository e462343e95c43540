//! The steps among the blocks under one heading.

use super::markdown::{Block, Kind, Table};
use super::{Sentence, dress, headings, labelled, step_data, step_table};
use crate::source::{Findings, Span};

#[derive(Clone, Default)]
pub(super) struct Step {
    pub sentence: Sentence,
    /// The criteria that it is tied to.
    pub marks: Vec<String>,
}

impl Step {
    pub fn new(text: &str, span: Span) -> Self {
        let (unmarked, marks) = headings::take_marks(text);
        let is_verbatim = span.end - span.start == text.len() && text.starts_with(&unmarked);
        let span = if is_verbatim { Span::new(span.start, span.start + unmarked.len()) } else { span };
        let (text, marks) = match headings::criterion(&unmarked).filter(|_| unmarked.contains(':')) {
            Some((id, rest)) if marks.is_empty() => (rest, vec![id]),
            _ => (unmarked, marks),
        };
        let sentence = Sentence::new(labelled::to_sentence(&dress::with_plain_quotes(&text)), span);
        Self { sentence: Sentence { is_expected: labelled::is_expected(&text), ..sentence }, marks }
    }
}

/// A table that holds no steps goes to `tables`.
pub(super) fn read(content: &[Block], tables: &mut Vec<Table>, findings: &mut Findings) -> Vec<Step> {
    let mut steps: Vec<Step> = Vec::new();
    let mut next = 0;
    while let Some(block) = content.get(next) {
        next += 1;
        match &block.kind {
            Kind::Item { .. } | Kind::Paragraph if labelled::opens_machine_hints(&block.text) => {
                // The hints take the place of the sentence above them.
                let above = content[..next - 1].last().map(|above| above.span.start);
                let marks = steps.pop_if(|last| Some(last.sentence.span.start) == above).unwrap_or_default().marks;
                let count = content[next..].iter().take_while(|hint| labelled::is_machine_hint(hint)).count();
                let sentences = labelled::from_machine_hints(block.span, &content[next..next + count], findings);
                steps.extend(sentences.into_iter().map(|sentence| Step { sentence, marks: marks.clone() }));
                next += count;
            }
            Kind::Item { .. } | Kind::Paragraph if block.text.is_empty() || labelled::is_a_note(&block.text) => {}
            Kind::Item { .. } => steps.push(Step::new(&block.text, block.span)),
            Kind::Paragraph if is_a_step(&block.text) => steps.push(Step::new(&block.text, block.span)),
            Kind::Table(table) if next > 1 && announces(&content[next - 2], block) && !steps.is_empty() => {
                let lead = steps.remove(steps.len() - 1);
                steps.extend(step_data::read(lead, table, findings));
            }
            Kind::Table(table) if step_table::holds_steps(table) => steps.extend(step_table::read(table, findings)),
            Kind::Table(table) => tables.push(table.clone()),
            Kind::Fence => {
                if let Some(last) = steps.last_mut() {
                    last.sentence.block.get_or_insert_with(|| block.text.clone());
                }
            }
            Kind::Heading { .. } | Kind::Paragraph | Kind::Quote | Kind::Unclosed => {}
        }
    }
    steps
}

/// Whether `block` is the table that the step `above` speaks of.
pub(super) fn announces(above: &Block, block: &Block) -> bool {
    let is_step =
        matches!(above.kind, Kind::Item { .. }) || matches!(above.kind, Kind::Paragraph) && is_a_step(&above.text);
    matches!(block.kind, Kind::Table(_))
        && is_step
        && step_data::is_announced_by(&Step::new(&above.text, above.span).sentence.text)
}

/// Whether a line is a step even without a bullet.
pub(super) fn is_a_step(text: &str) -> bool {
    headings::keyword(text).is_some() || labelled::is_labelled(text)
}
