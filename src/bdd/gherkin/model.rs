//! A feature file as data. Spans point into the parsed file, and are empty in a feature built in memory.

use std::collections::BTreeSet;

use crate::source::{Edit, Span};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Feature {
    pub header: Header,
    pub background: Vec<Step>,
    pub scenarios: Vec<Scenario>,
    pub rules: Vec<Rule>,
    /// What makes the file plain Gherkin, where a keyword has a bullet before it or a special space in it.
    pub respellings: Vec<Edit>,
}

/// What a feature, a rule, a scenario and a set of examples all begin with.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Header {
    /// The `#` lines right above it, without the `#`.
    pub comments: Vec<String>,
    /// Each with its `@`.
    pub tags: Vec<String>,
    pub name: String,
    /// Free text under the name, a line an entry.
    pub description: Vec<String>,
    /// The line of the keyword.
    pub span: Span,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Rule {
    pub header: Header,
    pub background: Vec<Step>,
    pub scenarios: Vec<Scenario>,
}

/// A scenario; with examples, an outline.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Scenario {
    pub header: Header,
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

/// A scenario with what it inherits from its feature and its rule.
#[derive(Clone, Debug)]
pub struct Case<'a> {
    pub scenario: &'a Scenario,
    pub background: Vec<&'a Step>,
    pub tags: Vec<&'a str>,
}

/// One row of an outline's examples, as columns and their values.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Example {
    pub values: Vec<(String, String)>,
    pub span: Span,
}

impl Feature {
    /// Every scenario, those in rules too, in the order of the file.
    pub fn cases(&self) -> Vec<Case<'_>> {
        let loose = self.scenarios.iter().map(|scenario| self.case(None, scenario));
        let ruled = self.rules.iter().flat_map(|rule| rule.scenarios.iter().map(|one| self.case(Some(rule), one)));
        loose.chain(ruled).collect()
    }

    /// Each text that needs a definition, with the values of examples in place, and where its step stands.
    pub fn steps_as_run(&self) -> BTreeSet<(Span, String)> {
        let mut steps = BTreeSet::new();
        for case in self.cases() {
            steps.extend(case.background.iter().map(|step| (step.span, step.text.clone())));
            for run in case.scenario.runs() {
                steps.extend(case.scenario.steps.iter().map(|step| (step.span, run.fill(&step.text))));
            }
        }
        steps
    }

    fn case<'a>(&'a self, rule: Option<&'a Rule>, scenario: &'a Scenario) -> Case<'a> {
        let headers = [Some(&self.header), rule.map(|rule| &rule.header), Some(&scenario.header)];
        Case {
            scenario,
            background: self.background.iter().chain(rule.into_iter().flat_map(|rule| &rule.background)).collect(),
            tags: headers.into_iter().flatten().flat_map(|header| &header.tags).map(String::as_str).collect(),
        }
    }
}

impl Header {
    pub fn named(name: impl Into<String>) -> Self {
        Self { name: name.into(), ..Self::default() }
    }
}

impl Scenario {
    pub fn new(name: impl Into<String>, steps: Vec<Step>) -> Self {
        Self { header: Header::named(name), steps, examples: Vec::new() }
    }

    /// Each time that it runs: once for each row of examples, or once with no values.
    pub fn runs(&self) -> Vec<Example> {
        if self.examples.is_empty() {
            return vec![Example { values: Vec::new(), span: self.header.span }];
        }
        let tables = self.examples.iter().filter_map(|examples| examples.table.split_first());
        let example = |columns: &Row, row: &Row| Example {
            values: columns.cells.iter().cloned().zip(row.cells.iter().cloned()).collect(),
            span: row.span,
        };
        tables.flat_map(|(columns, rows)| rows.iter().map(move |row| example(columns, row))).collect()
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
}

impl Row {
    pub fn new(cells: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { cells: cells.into_iter().map(Into::into).collect(), span: Span::default() }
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
