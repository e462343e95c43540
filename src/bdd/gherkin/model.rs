//! A feature file as data. Spans point into the parsed file, and are empty in a feature built in memory.

use std::collections::BTreeSet;

use crate::source::{Edit, Span};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Feature {
    pub header: Header,
    /// Those in rules too, in the order of the file.
    pub scenarios: Vec<Scenario>,
    pub descriptions: Vec<Description>,
    /// What makes the file plain Gherkin, where a keyword has a bullet before it or a special space in it.
    pub respellings: Vec<Edit>,
}

/// What a feature, a scenario and a set of examples all begin with.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Header {
    /// The `#` lines to print above it, without the `#`.
    pub comments: Vec<String>,
    /// Each with its `@`. A parsed scenario's begin with those of its feature and its rule.
    pub tags: Vec<String>,
    pub name: String,
    /// The line of the keyword.
    pub span: Span,
}

/// A line of free text, which never runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Description {
    pub of: Described,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Described {
    Feature,
    Rule,
    Background,
    /// By the scenario's first line.
    Scenario(Span),
    Examples(Span),
}

/// A scenario; with examples, an outline.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Scenario {
    pub header: Header,
    /// That of its feature, then that of its rule.
    pub background: Vec<Step>,
    pub steps: Vec<Step>,
    pub examples: Vec<Examples>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Examples {
    pub header: Header,
    /// The first row names the columns.
    pub table: Vec<Row>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Row {
    pub cells: Vec<String>,
    pub span: Span,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Step {
    /// The `#` lines right above it, without the `#`.
    pub comments: Vec<String>,
    pub keyword: Keyword,
    pub text: String,
    pub doc_string: Option<String>,
    pub table: Vec<Row>,
    /// The text, without its keyword.
    pub span: Span,
}

/// What a step is for, in any language. `And`, `But` and `*` take the keyword of the step before.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Keyword {
    #[default]
    Given,
    When,
    Then,
}

/// One row of an outline's examples, as columns and their values.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Example {
    pub values: Vec<(String, String)>,
    pub span: Span,
}

impl Feature {
    /// Each text that needs a definition, with the values of examples in place, and where its step stands.
    pub fn steps_as_run(&self) -> BTreeSet<(Span, String)> {
        let mut texts = BTreeSet::new();
        for scenario in &self.scenarios {
            texts.extend(scenario.texts(&scenario.runs()));
        }
        texts
    }
}

impl Header {
    pub fn named(name: impl Into<String>) -> Self {
        Self { name: name.into(), ..Self::default() }
    }
}

impl Scenario {
    /// `table` makes it an outline, if it has values under its row of columns.
    pub fn new(name: impl Into<String>, steps: Vec<Step>, table: Vec<Row>) -> Self {
        let examples = Vec::from_iter((table.len() > 1).then(|| Examples { table, ..Examples::default() }));
        Self { header: Header::named(name), background: Vec::new(), steps, examples }
    }

    /// The background's steps, then its own with the values of `run` in place.
    pub fn steps_of(&self, run: &Example) -> Vec<Step> {
        self.background.iter().cloned().chain(self.steps.iter().map(|step| step.filled(run))).collect()
    }

    /// Each text that a step takes in `runs`, and where the step stands.
    pub fn texts<'a>(&'a self, runs: &'a [Example]) -> impl Iterator<Item = (Span, String)> {
        let filled = |step: &'a Step| step.distinct_runs(runs).into_iter().map(|run| (step.span, run.fill(&step.text)));
        self.background.iter().map(|step| (step.span, step.text.clone())).chain(self.steps.iter().flat_map(filled))
    }

    /// The steps of all its runs.
    pub fn all_steps(&self) -> Vec<Step> {
        self.runs().iter().flat_map(|run| self.steps_of(run)).collect()
    }

    /// Each time that it runs: once for each row of examples, or once with no values.
    pub fn runs(&self) -> Vec<Example> {
        if self.examples.is_empty() {
            return vec![Example { values: Vec::new(), span: self.header.span }];
        }
        self.examples.iter().flat_map(Examples::runs).collect()
    }
}

impl Examples {
    pub fn runs(&self) -> Vec<Example> {
        let Some((columns, rows)) = self.table.split_first() else { return Vec::new() };
        let example = |row: &Row| Example {
            values: columns.cells.iter().cloned().zip(row.cells.iter().cloned()).collect(),
            span: row.span,
        };
        rows.iter().map(example).collect()
    }
}

impl Step {
    pub fn new(keyword: Keyword, text: impl Into<String>) -> Self {
        Self { keyword, text: text.into(), ..Self::default() }
    }

    /// The step as it runs for one row of examples.
    pub fn filled(&self, example: &Example) -> Self {
        let mut step = self.clone();
        let cells = step.table.iter_mut().flat_map(|row| &mut row.cells);
        for text in cells.chain([&mut step.text]).chain(&mut step.doc_string) {
            *text = example.fill(text);
        }
        step
    }

    /// Its text, and the doc string or the table under it.
    pub fn lines(&self) -> Vec<String> {
        let rows = self.table.iter().map(|row| format!("| {} |", row.cells.join(" | ").replace('\n', " ")));
        let block = self.doc_string.iter().flat_map(|text| text.lines().map(str::to_owned));
        std::iter::once(self.text.clone()).chain(block).chain(rows).collect()
    }
}

/// Each step with its keyword as it is written, which is "And" where it repeats.
pub fn with_keywords(steps: &[Step]) -> impl Iterator<Item = (&'static str, &Step)> {
    let repeats = |at: usize| at > 0 && steps[at - 1].keyword == steps[at].keyword;
    steps.iter().enumerate().map(move |(at, step)| (if repeats(at) { "And" } else { step.keyword.name() }, step))
}

impl Row {
    pub fn new(cells: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { cells: cells.into_iter().map(Into::into).collect(), span: Span::default() }
    }

    /// A row of columns, then the values of each of `runs`.
    pub fn table<'a, Value: ToString + 'a>(runs: impl Iterator<Item = &'a Vec<(String, Value)>>) -> Vec<Self> {
        let mut runs = runs.peekable();
        let columns = runs.peek().map(|first| Self::new(first.iter().map(|(column, _)| column)));
        columns.into_iter().chain(runs.map(|run| Self::new(run.iter().map(|(_, value)| value.to_string())))).collect()
    }
}

impl Example {
    /// Puts each value in place of its `<column>`, one column after the other, as Cucumber does.
    pub fn fill(&self, text: &str) -> String {
        self.values.iter().fold(text.to_owned(), |text, (column, value)| text.replace(&format!("<{column}>"), value))
    }
}

impl Keyword {
    pub fn name(self) -> &'static str {
        match self {
            Self::Given => "Given",
            Self::When => "When",
            Self::Then => "Then",
        }
    }
}
