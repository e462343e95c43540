//! The table that a step announces: the fields of a form, or the rows that a check expects.

use super::Sentence;
use super::markdown::{Row, Table};
use super::steps::Step;
use crate::grammar::business::table;
use crate::grammar::{self, StepContext};
use crate::source::{Findings, count};

/// Whether a table under this sentence is a part of it.
pub(super) fn is_announced_by(sentence: &str) -> bool {
    let sample = table::as_block([["a"], ["b"]]);
    // Which names are kept or are columns is not known yet.
    let words = sentence.replace("{{", "").replace("}}", "");
    let read = grammar::read_plain(&words, &StepContext { block: Some(&sample), ..StepContext::default() });
    let takes_rows = read.is_some_and(|read| read.iter().any(crate::ir::Primitive::is_of_business));
    table::form_lead(table::cut_sequel(sentence).0).is_some()
        || takes_rows && grammar::read_plain(&words, &StepContext::default()).is_none()
}

/// The steps that `lead` and its table make together.
pub(super) fn read(mut lead: Step, table: &Table, findings: &mut Findings) -> Vec<Step> {
    let width = table.header.cells.len();
    let ragged = table.rows.iter().filter(|row| row.cells.len() != width);
    let faults = ragged
        .map(|row| (row.span, format!("this row has {}, and the header has {width}", count(row.cells.len(), "cell"))));
    let faults: Vec<_> = faults.collect();
    for (span, message) in &faults {
        findings.error(*span, message, r"give every row the same cells, and write a `|` in a cell as `\|`");
    }
    let texts = |row: &Row| Vec::from_iter(row.cells.iter().map(|(text, _)| text.clone()));
    let (filling, sequel) = table::cut_sequel(&lead.sentence.text);
    let sequel =
        sequel.map(|text| Step { sentence: Sentence::new(text, lead.sentence.span), marks: lead.marks.clone() });
    let Some(place) = table::form_lead(filling) else {
        if table.rows.is_empty() || table.header.cells.iter().any(|(name, _)| name.is_empty()) {
            let help = "name each column as the page does, and add a row for each that is expected";
            findings.error(table.header.span, "this table lacks its rows, or the name of a column", help);
        }
        let whole = std::iter::once(&table.header).chain(&table.rows).filter(|row| row.cells.len() == width);
        lead.sentence.block = Some(table::as_block(whole.map(texts)));
        return vec![lead];
    };
    let has_header = table::is_form_header(&texts(&table.header));
    let fields: Vec<_> = match &table.rows[..] {
        _ if !faults.is_empty() => Vec::new(),
        rows if width == 2 && (has_header || !table.has_rule || rows.len() != 1) => {
            let all = Some(&table.header).filter(|_| !has_header).into_iter().chain(rows);
            all.map(|row| (&row.cells[0].0, &row.cells[1].0, row.span)).collect()
        }
        [values] => table
            .header
            .cells
            .iter()
            .zip(&values.cells)
            .map(|((name, _), (value, span))| (name, value, *span))
            .collect(),
        _ => Vec::new(),
    };
    if fields.is_empty() && faults.is_empty() {
        let help = "give it the two columns Field and Value, or a row of fields over one row of values";
        findings.error(table.header.span, "this table is no list of fields and values", help);
    }
    let mut steps = Vec::new();
    for (name, value, span) in fields {
        match table::form_step(name, value, &place).filter(|_| !name.is_empty()) {
            Some(text) => steps.push(Step { sentence: Sentence::new(text, span), marks: lead.marks.clone() }),
            None => findings.error(
                span,
                "this field has no name, or its value cannot be quoted",
                "write it as a step of its own",
            ),
        }
    }
    steps.extend(sequel);
    steps
}
