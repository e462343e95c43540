//! An outline's steps without its repeats, so that thousands of rows do not mean thousands of readings of each.

use std::collections::HashSet;

use super::{Example, Step};

/// How many of a step's wordings are read before rows count as alike by the shape of their values.
const MOST_WORDINGS: usize = 20;

impl Step {
    /// The first run for each wording that the step takes.
    pub fn distinct_runs<'a>(&self, runs: &'a [Example]) -> Vec<&'a Example> {
        let (written, mut seen) = (self.lines().join("\n"), HashSet::new());
        runs.iter().filter(|run| seen.insert(used_by(&written, run))).collect()
    }

    /// The runs in which the step might be read differently: its first wordings, and then each new shape.
    pub fn telling_runs<'a>(&self, runs: &'a [Example]) -> Vec<&'a Example> {
        let unquoted: String = self.text.split('"').step_by(2).collect();
        let (written, mut seen) = (self.lines().join("\n"), HashSet::new());
        let shapes = |run: &'a Example| {
            let shape = |(column, value): &'a (String, String)| {
                let is_data = !names(&unquoted, column) || value.bytes().all(|byte| byte.is_ascii_digit());
                (column, if is_data { shape_of(value) } else { value.clone() })
            };
            Vec::from_iter(used_by(&written, run).into_iter().map(shape))
        };
        let runs = self.distinct_runs(runs).into_iter().enumerate();
        runs.filter(|(at, run)| seen.insert(shapes(run)) || *at < MOST_WORDINGS).map(|(_, run)| run).collect()
    }
}

/// The columns and values that decide what a text becomes. A value may name a later column.
fn used_by<'a>(text: &str, run: &'a Example) -> Vec<&'a (String, String)> {
    let used: Vec<_> = run.values.iter().filter(|(column, _)| names(text, column)).collect();
    if used.iter().any(|(_, value)| value.contains(['<', '>'])) { run.values.iter().collect() } else { used }
}

fn names(text: &str, column: &str) -> bool {
    let mut after_marks = text.match_indices('<').map(|(at, _)| &text[at + 1..]);
    after_marks.any(|rest| rest.strip_prefix(column).is_some_and(|after| after.starts_with('>')))
}

/// `ann42@shop.test` is `a0@a.a`. A variable counts by its name.
fn shape_of(value: &str) -> String {
    if value.len() <= 1 || value.contains(['{', '<', '$']) {
        return value.to_owned();
    }
    let kind = |letter: char| match letter {
        _ if letter.is_numeric() => '0',
        _ if letter.is_alphabetic() => 'a',
        _ => letter,
    };
    let mut kinds: Vec<char> = value.chars().map(kind).collect();
    kinds.dedup();
    String::from_iter(['~'].into_iter().chain(kinds))
}

#[test]
fn many_rows_are_few_readings_and_an_odd_one_is_among_them() {
    let value = |row: usize| if row == 4000 { "{{oops}}".to_owned() } else { format!("user {row}") };
    let run = |row| Example {
        values: vec![("a".into(), value(row)), ("b".into(), (row % 2).to_string())],
        ..Example::default()
    };
    let runs: Vec<Example> = (0..5000).map(run).collect();
    let step = |text| Step::new(super::Keyword::When, text);
    let counts = |text| (step(text).distinct_runs(&runs).len(), step(text).telling_runs(&runs).len());
    assert_eq!(counts("I reload"), (1, 1));
    assert_eq!(counts("I see <b> rows"), (2, 2));
    assert_eq!(counts("I <a>"), (5000, 5000));
    assert_eq!(counts("I see \"<a>\""), (5000, MOST_WORDINGS + 1));
    assert_eq!(step("I see \"<a>\"").telling_runs(&runs).last(), Some(&&runs[4000]));
}
