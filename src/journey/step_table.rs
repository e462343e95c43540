//! Steps written as a table, as in a manual test case. Each row is its action and then its expected result.

use super::headings::{id_list, plain_words};
use super::labelled;
use super::markdown::{self, Row, Table};
use super::steps::Step;
use crate::source::{Findings, Span};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Column {
    Action,
    Data,
    Expected,
    Criterion,
    /// A row number, or a remark.
    Aside,
    Unknown,
}

#[rustfmt::skip]
const TITLES: &[(Column, &[&str])] = &[
    (Column::Action, &["step", "steps", "action", "actions", "test step", "step action", "step description",
        "assertion", "check"]),
    (Column::Data, &["data", "test data", "input", "value"]),
    (Column::Expected, &["expected", "expected result", "expected results", "expected outcome", "result"]),
    (Column::Criterion, &["ac", "criterion", "criteria", "acceptance criterion", "acceptance criteria", "covers"]),
    (Column::Aside, &["", "no", "id", "note", "notes", "comment", "comments", "status", "actual result"]),
];
const BLANKS: [&str; 6] = ["", "-", "–", "—", "n/a", "N/A"];

pub(super) fn holds_steps(table: &Table) -> bool {
    columns(table).contains(&Column::Action)
}

fn columns(table: &Table) -> Vec<Column> {
    let titles: Vec<String> = table.header.cells.iter().map(|(title, _)| plain_words(title)).collect();
    let named = |title: &String| TITLES.iter().find(|(_, titles)| titles.contains(&title.as_str())).map(|row| row.0);
    let mut columns: Vec<Column> = titles.iter().map(|title| named(title).unwrap_or(Column::Unknown)).collect();

    // In `| Step | Description |`, the first column may only number the rows.
    let Some(step) = titles.iter().position(|title| title == "step") else { return columns };
    let mut cells = table.rows.iter().filter_map(|row| row.cells.get(step));
    if cells.all(|(text, _)| matches!(plain_words(text).as_str(), "" | "step")) {
        columns[step] = Column::Aside;
        let description = titles.iter().position(|title| title == "description");
        if let Some(description) = description.filter(|_| !columns.contains(&Column::Action)) {
            columns[description] = Column::Action;
        }
    }
    columns
}

pub(super) fn read(table: &Table, findings: &mut Findings) -> Vec<Step> {
    let columns = columns(table);
    for ((title, span), column) in table.header.cells.iter().zip(&columns) {
        if *column == Column::Unknown {
            let help = "the columns of a step table are Step, Data, Expected result, AC and Notes";
            findings.ignored(*span, format!("the column `{title}` has no effect"), help);
        }
    }
    table.rows.iter().flat_map(|row| read_row(row, &columns, findings)).collect()
}

/// The cells that no step is made of. Under an unknown title, a cell leads to its row's steps as a label would.
pub(super) fn unread_cells(table: &Table) -> impl Iterator<Item = (String, Span)> {
    let columns = columns(table);
    let cells = table.rows.iter().flat_map(move |row| row.cells.iter().zip(columns.clone()));
    cells.filter_map(|((text, span), column)| match column {
        Column::Aside => Some((text.clone(), *span)),
        Column::Unknown => Some((format!("{text}:"), *span)),
        _ => None,
    })
}

fn read_row(row: &Row, columns: &[Column], findings: &mut Findings) -> Vec<Step> {
    if let Some((_, span)) = row.cells.iter().skip(columns.len()).find(|(text, _)| !text.is_empty()) {
        findings.error(*span, "this row has more cells than the header", r"write a `|` in a cell as `\|`");
    }
    let cells = |wanted: Column| {
        let of_column = row.cells.iter().zip(columns).filter(move |(_, column)| **column == wanted);
        of_column.map(|(cell, _)| cell).filter(|(text, _)| !BLANKS.contains(&text.as_str()))
    };
    let mut steps: Vec<Step> = cells(Column::Action).flat_map(cell_steps).collect();
    for (value, span) in cells(Column::Data) {
        match steps.as_mut_slice() {
            [step] => step.sentence.text = labelled::with_value(&step.sentence.text, value),
            _ => findings.error(*span, "this value belongs to no single action", "write it in its step"),
        }
    }
    for mut check in cells(Column::Expected).flat_map(cell_steps) {
        check.sentence.text = labelled::as_check(&check.sentence.text);
        check.sentence.is_expected = true;
        steps.push(check);
    }
    let mut marks: Vec<String> = steps.iter().flat_map(|step| step.marks.clone()).collect();
    for (text, span) in cells(Column::Criterion) {
        match id_list(text).or_else(|| id_list(&format!("AC-{text}"))) {
            Some(ids) => marks.extend(ids),
            None => findings.error(*span, format!("`{text}` names no criterion"), "write its ID, as in `AC-1`"),
        }
    }
    steps.into_iter().map(|step| Step { marks: marks.clone(), ..step }).collect()
}

/// A cell holds several steps where it has line breaks.
fn cell_steps((text, span): &(String, Span)) -> Vec<Step> {
    let text = text.replace("<br/>", "<br>").replace("<br />", "<br>");
    let lines = text.split("<br>").map(str::trim).filter(|line| !line.is_empty());
    lines.map(|line| Step::new(markdown::item(line).unwrap_or(line), *span)).collect()
}
