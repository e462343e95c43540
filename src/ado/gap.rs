//! What a work item leaves unsaid. A gap is reported to a person, and never filled.

use schemars::JsonSchema;
use serde::Serialize;

use super::criteria::{Criteria, Criterion};
use super::text::words;
use crate::bdd::gherkin::{Keyword, Step, StepReader, placeholder, why_blocked};
use crate::ir::{Action, Primitive};
use crate::source::{Diagnostic, Severity, code};
use crate::words::lexicon::{Deed, sure_deed};
use crate::words::mask_quotes;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[schemars(rename = "AdoGapKind")]
pub enum GapKind {
    NoCriteria,
    NoSteps,
    NoOutcome,
    NoScreen,
    NoData,
    OpenQuestion,
    ScenarioCount,
    /// Only in a Journey.
    UnreadableStep,
    /// Only in a Journey.
    NoActor,
    /// Only in a Journey that is made from a test case.
    NoProcedure,
}

/// Something that a person has to supply.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(rename = "AdoGap")]
pub struct Gap {
    pub kind: GapKind,
    pub work_item: u32,
    /// The criterion's ID, unless the gap concerns the whole item.
    pub criterion: Option<String>,
    pub message: String,
}

const SCREEN_NOUNS: &[&str] = &["page", "screen", "dashboard", "homepage", "dialog", "tab", "form", "view", "url"];
const VAGUE_WORDS: &[&str] =
    &["valid", "invalid", "correct", "incorrect", "wrong", "existing", "some", "any", "random", "appropriate"];

impl Gap {
    pub fn new(kind: GapKind, work_item: u32, message: impl Into<String>) -> Self {
        Self { kind, work_item, criterion: None, message: message.into() }
    }

    pub fn diagnostic(&self, severity: Severity) -> Diagnostic {
        let criterion = self.criterion.as_ref().map_or(String::new(), |id| format!(" {id}"));
        let kind = serde_json::json!(self.kind);
        let message =
            format!("#{}{criterion}: {} ({})", self.work_item, self.message, kind.as_str().unwrap_or_default());
        Diagnostic::new(severity, code::ADO_GAP, message).help(self.kind.remedy())
    }

    /// The note that stands where the missing words should.
    pub fn mark(&self) -> String {
        match self.kind {
            GapKind::NoScreen => "<!-- TODO: confirm screen name -->".to_owned(),
            _ => format!("<!-- TODO: {} -->", self.message.replace("--", "- -")),
        }
    }
}

impl GapKind {
    fn remedy(self) -> &'static str {
        match self {
            Self::NoCriteria => "write them in the work item, best as Given, When and Then lines",
            Self::NoSteps => "rewrite it as Given, When and Then lines",
            Self::NoOutcome => r#"say what the user should see, as in: Then I see "Saved""#,
            Self::NoScreen => r#"say where it starts, as in: Given I am on "/orders""#,
            Self::NoData => "write the value in quotes, or give it in an Examples table",
            Self::OpenQuestion => "settle it, and write the answer in its place",
            Self::ScenarioCount => "add criteria to the work item, or split it; no scenario is made up or dropped",
            Self::UnreadableStep => r#"reword it; `artk-autogen explain "<step>"` shows how a sentence is read"#,
            Self::NoProcedure => "write the missing steps in the Journey",
            Self::NoActor => "set `actor` in the Journey, or pass --actor",
        }
    }
}

/// Every gap in an item's criteria. Each command decides which kinds stop it.
pub fn find(work_item: u32, criteria: &Criteria, reader: StepReader) -> Vec<Gap> {
    if criteria.list.is_empty() {
        return vec![Gap::new(GapKind::NoCriteria, work_item, "there are no acceptance criteria")];
    }
    let mut gaps = Vec::new();
    for criterion in &criteria.list {
        for (kind, message) in criteria.runs(criterion).iter().flat_map(|run| in_run(run, reader)) {
            let gap = Gap { kind, work_item, criterion: Some(criterion.id.clone()), message };
            if !gaps.contains(&gap) {
                gaps.push(gap);
            }
        }
    }
    gaps
}

fn in_run(run: &Criterion, reader: StepReader) -> Vec<(GapKind, String)> {
    let open_question = |text: &str| (GapKind::OpenQuestion, format!("`{text}` is not settled"));
    if run.steps.is_empty() {
        let is_open = placeholder::find_mark(&run.title).is_some() || run.title.ends_with('?');
        let no_steps = (GapKind::NoSteps, format!("`{}` has no steps", run.title));
        return vec![if is_open { open_question(&run.title) } else { no_steps }];
    }
    let readings: Vec<_> = run.steps.iter().map(|step| (step, reader.read(step))).collect();
    let mut gaps = Vec::new();
    let mut opening = readings.iter().take_while(|(step, _)| step.keyword != Keyword::Then);
    if !opening.any(|(step, reading)| names_screen(step, reading)) {
        gaps.push((GapKind::NoScreen, "no step says on which screen it starts".to_owned()));
    }
    for (step, reading) in &readings {
        if step.lines().iter().any(|line| placeholder::find_mark(line).is_some()) {
            gaps.push(open_question(&step.text));
        } else if lacks_data(step, reading) {
            gaps.push((GapKind::NoData, format!("`{}` gives no value", step.text)));
        } else if let Some(reason) = why_blocked(reading) {
            gaps.push((GapKind::UnreadableStep, format!("`{}` cannot be automated as written: {reason}", step.text)));
        }
    }
    if !run.steps.iter().any(|step| step.keyword == Keyword::Then) {
        gaps.push((GapKind::NoOutcome, "there is no expected result".to_owned()));
    }
    gaps
}

fn names_screen(step: &Step, reading: &[Primitive]) -> bool {
    use Primitive::{CallModule, ExpectPage, ExpectUrl, Goto, GotoPage};
    let arrives = |one: &Primitive| {
        matches!(one, Goto { .. } | GotoPage { .. } | ExpectPage { .. } | ExpectUrl { .. } | CallModule { .. })
    };
    let is_named = |pair: &[String]| {
        SCREEN_NOUNS.contains(&pair[1].as_str()) && !matches!(pair[0].as_str(), "a" | "any" | "some" | "the" | "this")
    };
    reading.iter().any(arrives) || (why_blocked(reading).is_some() && words(&step.text).windows(2).any(is_named))
}

/// A value is asked for and only described, as in "enter a valid email", or is an unfilled `<name>`.
fn lacks_data(step: &Step, reading: &[Primitive]) -> bool {
    if crate::grammar::parameters(&step.text).next().is_some() {
        return true;
    }
    let masked = mask_quotes(&step.text);
    let said = words(&masked);
    let says = |list: &[&str]| said.iter().any(|word| list.contains(&word.as_str()));
    let enters = said.iter().any(|word| matches!(sure_deed(word), Some(Deed::Enter | Deed::Upload)))
        || says(&["provide", "provides", "with"]);
    let is_supplied = |one: &Primitive| {
        matches!(one.action(), Some(Action::Fill(text)) if text.as_literal().is_none())
            || matches!(one, Primitive::CallModule { .. })
    };
    let has_value = masked != step.text || masked.contains(|letter: char| letter.is_ascii_digit());
    let is_bare = !has_value && why_blocked(reading).is_some() && !said.iter().any(|word| word == "with");
    let has_data = !step.table.is_empty() || step.doc_string.is_some() || reading.iter().any(is_supplied);
    step.keyword != Keyword::Then && enters && !has_data && (says(VAGUE_WORDS) || is_bare)
}
