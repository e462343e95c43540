//! Manual test cases, from a work item's criteria or from a Journey, in the author's own words.

use schemars::JsonSchema;
use serde::Serialize;

use super::criteria::{self, Criterion};
use super::parameters::Values;
use super::text::{shortened, squeeze};
use crate::bdd::gherkin::{Keyword, Row, Step, StepReader};
use crate::ir::Primitive;
use crate::journey::{Journey, Sentence, Signal, SignalKind};

const LONGEST_TITLE: usize = 255;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
pub struct TestCase {
    pub title: String,
    pub steps: Vec<TestStep>,
}

/// A test case that a work item has, with shared steps written out.
#[derive(Serialize, JsonSchema)]
#[schemars(rename = "AdoLinkedTestCase")]
pub struct LinkedCase {
    pub id: u32,
    #[serde(flatten)]
    pub case: TestCase,
    /// The values of its `@parameters`, for each run.
    #[serde(skip)]
    pub rows: Vec<Values>,
}

/// One row of a manual test case.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[schemars(rename = "AdoTestStep")]
pub struct TestStep {
    pub action: String,
    /// Empty if the step checks nothing; a line for each check.
    pub expected: String,
}

impl TestStep {
    pub fn action(action: &str) -> Self {
        Self { action: action.to_owned(), expected: String::new() }
    }

    pub fn is_empty(&self) -> bool {
        self.action.is_empty() && self.expected.is_empty()
    }

    /// Whether its action only repeats its expected result.
    pub fn is_only_a_check(&self) -> bool {
        *self == Self::check(&self.expected)
    }

    /// A check with no action before it.
    fn check(expected: &str) -> Self {
        Self { action: format!("Verify: {expected}"), expected: expected.to_owned() }
    }
}

impl TestCase {
    /// Checks become the expected result of the action before them.
    pub fn new(run: &Criterion) -> Self {
        let mut steps: Vec<TestStep> = Vec::new();
        for step in &run.steps {
            let lines = step.lines().into_iter().map(|line| squeeze(&line)).filter(|line| !line.is_empty());
            let text = capitalized(lines.collect::<Vec<_>>().join("\n"));
            match (step.keyword, steps.last_mut()) {
                (Keyword::Then, Some(last)) if last.expected.is_empty() => last.expected = text,
                (Keyword::Then, Some(last)) => last.expected += &format!("\n{text}"),
                (Keyword::Then, None) => steps.push(TestStep::check(&text)),
                _ => steps.push(TestStep::action(&text)),
            }
        }
        if steps.is_empty() {
            steps.push(TestStep::check(&run.title));
        }
        Self { title: stored_title(&run.title), steps }
    }

    /// Whether it only repeats a statement, and has no procedure of its own.
    pub fn is_statement(&self) -> bool {
        matches!(self.steps.as_slice(), [only] if only.is_only_a_check())
    }
}

/// A step loses its keyword. A first word such as `iPhone` or `ann@example.com` stays as it is.
fn capitalized(mut text: String) -> String {
    if text.split(' ').next().is_some_and(|word| !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_lowercase()))
    {
        text[..1].make_ascii_uppercase();
    }
    text
}

/// The title as the service will hold it, which is also what a later run compares.
fn stored_title(title: &str) -> String {
    shortened(&squeeze(title), LONGEST_TITLE)
}

/// A Journey's criteria run one after the other, so together they are one procedure.
pub fn criterion_of(journey: &Journey, reader: StepReader) -> Criterion {
    let step = |sentence: &Sentence| {
        let mut text = sentence.text.clone();
        for (column, _) in journey.data_rows.iter().take(1).flat_map(|row| &row.values) {
            for written in [format!("{{{{data.{column}}}}}"), format!("{{{{{column}}}}}")] {
                text = text.replace(&written, &format!("<{column}>"));
            }
        }
        // "Given I am on /home" goes there, and "Then I am on /home" checks.
        let (keyword, words) = criteria::keyword(&sentence.text).unwrap_or((None, &sentence.text));
        let reading = reader.read(&Step::new(keyword.unwrap_or(Keyword::When), words));
        let is_check = sentence.is_expected || reading.last().is_some_and(Primitive::is_check);
        Step {
            doc_string: sentence.block.clone(),
            ..Step::new(if is_check { Keyword::Then } else { Keyword::When }, text)
        }
    };
    let earlier = journey.prerequisites.iter().map(|id| Step::new(Keyword::Given, format!("Complete {id}")));
    let sentences = journey.setup.iter().chain(journey.criteria.iter().flat_map(|criterion| &criterion.sentences));
    let signals = journey.completion.iter().map(|signal| Step::new(Keyword::Then, describe(signal)));
    let steps = earlier.chain(sentences.map(step)).chain(signals).chain(journey.cleanup.iter().map(step)).collect();

    let examples = Row::table(journey.data_rows.iter().map(|row| &row.values));
    Criterion { id: journey.id.clone(), title: journey.title.clone(), steps, examples }
}

fn describe(Signal { kind, value, .. }: &Signal) -> String {
    match kind {
        SignalKind::Url => format!("The URL contains \"{value}\""),
        SignalKind::Title => format!("The page title contains \"{value}\""),
        SignalKind::Text => format!("See \"{value}\""),
        SignalKind::Toast => format!("A toast shows \"{value}\""),
        SignalKind::Element => format!("The element `{value}` is visible"),
        SignalKind::ElementGone => format!("The element `{value}` is gone"),
        SignalKind::Api => format!("A response arrives from \"{value}\""),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_title_is_cut_between_characters() {
        assert_eq!(stored_title(&"a".repeat(255)).len(), 255);
        assert_eq!(stored_title(&"😀".repeat(200)), "😀".repeat(127) + "…");
    }
}
