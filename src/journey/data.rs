//! Data rows, from `testData` or from a table in the body. Each becomes a test.

use std::collections::HashSet;

use super::limits::MOST_ROWS;
use super::markdown::{Row, Table};
use super::{DataRow, Journey};
use crate::source::Findings;
use crate::source::yaml::{Node, Value, same_key};
use crate::words::unescaped;

const MOST_NAME_LENGTH: usize = 60;

pub(super) fn read_test_data(sets: &[Node], findings: &mut Findings) -> Vec<DataRow> {
    let mut rows: Vec<DataRow> = Vec::new();
    for set in sets {
        findings.check_keys(set, "a `testData` entry", &["name", "description", "data"]);
        let name = findings.required(set, "name", "first order").unwrap_or_default().to_owned();
        let mut values = pairs(set.get("data"), "data", findings);
        values.sort();
        if let Some(first) = rows.first()
            && !values.iter().map(|(key, _)| key).eq(first.values.iter().map(|(key, _)| key))
        {
            let keys: Vec<&str> = first.values.iter().map(|(key, _)| key.as_str()).collect();
            let help = format!("give every entry the same keys: {}", keys.join(", "));
            findings.error(set.span, format!("`{name}` has other keys than `{}`", first.name), help);
            continue;
        }
        rows.push(DataRow { name, values, span: set.span });
    }
    finish(rows, findings)
}

/// The scalars of a map. Nested keys are joined with dots.
pub(super) fn pairs(map: Option<&Node>, name: &str, findings: &mut Findings) -> Vec<(String, String)> {
    let mut found = Vec::new();
    for entry in findings.entries(map, name) {
        match &entry.node.value {
            Value::Null => found.push((entry.key.clone(), String::new())),
            // An unquoted `{{runId}}` is a map too, with a key that is no text.
            Value::Map(inner) if inner.iter().all(|inner| !inner.key.is_empty()) => {
                let nested = pairs(Some(&entry.node), name, findings);
                found.extend(nested.into_iter().map(|(key, value)| (format!("{}.{key}", entry.key), value)));
            }
            _ => found.extend(findings.text(&entry.node, &entry.key).map(|text| (entry.key.clone(), text.to_owned()))),
        }
    }
    found
}

/// A table is data only if a step uses one of its columns; any other is documentation.
pub(super) fn read_tables(journey: &mut Journey, tables: &[Table], findings: &mut Findings) {
    let texts = journey
        .sentences()
        .flat_map(|sentence| [&sentence.text].into_iter().chain(&sentence.block))
        .chain(journey.completion.iter().map(|signal| &signal.value));
    let used: HashSet<String> = texts.flat_map(|text| variables(text)).map(str::to_lowercase).collect();
    for table in tables {
        let span = table.header.span;
        let columns: Vec<String> = table.header.cells.iter().map(|(title, _)| plain(title.trim_matches('*'))).collect();
        if !columns.iter().any(|column| used.contains(&column.to_lowercase())) {
            let help =
                format!("use a column in a step, as in \"<{}>\", or move the table under `## Notes`", columns[0]);
            findings.ignored(span, "no step uses this table, so it has no effect", help);
        } else if !journey.data_rows.is_empty() {
            findings.error(
                span,
                "this Journey has data rows already",
                "keep one table, or `testData`, with every column",
            );
        } else if let Some(column) = repeated(&columns) {
            findings.error(span, format!("two columns are named `{column}`"), "give each column its own name");
        } else if table.rows.is_empty() {
            findings.error(span, "this table has no rows, so there would be no test", "add a row for each test");
        } else {
            let rows = table.rows.iter().filter_map(|row| data_row(row, &columns, findings)).collect();
            journey.data_rows = finish(rows, findings);
        }
    }
}

/// `<Email>` beside a column `email` would be typed as it stands.
pub(super) fn check_spelling(journey: &Journey, findings: &mut Findings) {
    let Some(row) = journey.data_rows.first() else { return };
    let columns = || row.values.iter().map(|(column, _)| column.as_str());
    for sentence in journey.sentences() {
        for name in variables(&sentence.text).filter(|name| !columns().any(|column| column == *name)) {
            let is_marked =
                [format!("<{name}>"), format!("{{{{{name}}}}}")].iter().any(|mark| sentence.text.contains(mark));
            if let Some(column) = columns().find(|column| is_marked && same_key(column, name)) {
                findings.error(
                    sentence.span,
                    format!("there is no column `{name}`"),
                    format!("did you mean `{column}`?"),
                );
            }
        }
    }
}

/// The names in `<name>`, `{{name}}`, `{{data.name}}` and `$name`.
fn variables(text: &str) -> impl Iterator<Item = &str> {
    text.match_indices(['<', '{', '$']).filter_map(|(at, mark)| {
        let is_end = |c: char| if mark == "$" { !c.is_alphanumeric() && c != '_' } else { "<>{}".contains(c) };
        let name = text[at + 1..].split(is_end).next()?.trim();
        let name = ["data.", "testData."].iter().find_map(|prefix| name.strip_prefix(prefix)).unwrap_or(name);
        (!name.is_empty()).then_some(name)
    })
}

fn repeated(columns: &[String]) -> Option<&String> {
    let mut seen = HashSet::new();
    columns.iter().find(|column| !column.is_empty() && !seen.insert(column.to_lowercase()))
}

/// A cell as Markdown shows it: without its escapes, or else without the backticks that mark all of it as code.
fn plain(cell: &str) -> String {
    let code = cell.strip_prefix('`').and_then(|rest| rest.strip_suffix('`')).filter(|inner| !inner.contains('`'));
    code.map(str::to_owned).or_else(|| unescaped(cell)).unwrap_or_else(|| cell.to_owned())
}

fn data_row(row: &Row, columns: &[String], findings: &mut Findings) -> Option<DataRow> {
    if row.cells.len() != columns.len() {
        let message = format!("this row has {} cells, and the header has {}", row.cells.len(), columns.len());
        findings.error(row.span, message, r"give every row the same cells, and write a `|` in a cell as `\|`");
        return None;
    }
    let values: Vec<(String, String)> =
        columns.iter().cloned().zip(row.cells.iter().map(|(cell, _)| plain(cell))).collect();
    let is_title =
        |column: &str| ["case", "scenario", "example"].iter().any(|title| column.eq_ignore_ascii_case(title));
    let (_, name) = values.iter().find(|(column, _)| is_title(column)).unwrap_or(&values[0]);
    Some(DataRow { name: name.chars().take(MOST_NAME_LENGTH).collect(), values, span: row.span })
}

/// Playwright refuses two tests with one title, so a repeated name gets a number.
fn finish(mut rows: Vec<DataRow>, findings: &mut Findings) -> Vec<DataRow> {
    if let Some(extra) = rows.get(MOST_ROWS) {
        findings.error(extra.span, format!("there are more than {MOST_ROWS} data rows"), "split the Journey");
        rows.truncate(MOST_ROWS);
    }
    let mut taken = HashSet::new();
    for row in &mut rows {
        let name = if row.name.is_empty() { "empty" } else { &row.name };
        let mut names = std::iter::once(name.to_owned()).chain((2..).map(|count| format!("{name} ({count})")));
        row.name = names.find(|name| taken.insert(name.clone())).unwrap_or_default();
    }
    rows
}
