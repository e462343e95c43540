//! A work item's acceptance criteria, as scenarios where they have steps and as statements where they do not.

mod marker;
mod reader;
#[cfg(test)]
mod tests;

use super::item::{self, Kind, WorkItem};
use super::rich_text::{Line, Shape};
use crate::bdd::gherkin::{Example, Keyword, Row, Scenario, Step, StepReader, with_keywords};
use marker::Label;
pub(super) use marker::keyword;
use reader::Prose;

#[derive(Clone, Debug, Default)]
pub struct Criteria {
    /// The field that they were read from.
    pub field: &'static str,
    pub background: Vec<Step>,
    pub list: Vec<Criterion>,
    /// The rest of the field's text.
    pub notes: Vec<String>,
}

#[derive(Clone, Debug, Default)]
pub struct Criterion {
    /// `AC-1`, `AC-2`, in the order of the text.
    pub id: String,
    /// For a criterion with no steps, all that it says.
    pub title: String,
    pub steps: Vec<Step>,
    /// The first row names the columns.
    pub examples: Vec<Row>,
}

/// Reads the field that the item's form shows. A hidden field may hold stale text from before a change of type.
pub fn of(item: &WorkItem, kind: Kind, reader: StepReader) -> Criteria {
    let from = |field, lines: &[Line], prose| Criteria { field, ..reader::read(lines, prose, reader) };
    let own = item.lines(item::ACCEPTANCE_CRITERIA);
    let mut criteria = if !own.is_empty() {
        from(item::ACCEPTANCE_CRITERIA, &own, Prose::Criteria)
    } else if kind == Kind::Bug {
        from(item::REPRO_STEPS, &item.lines(item::REPRO_STEPS), Prose::Steps)
    } else {
        let description = item.lines(item::DESCRIPTION);
        // The stories of CMMI and Basic have no field for criteria, so their description is the requirement.
        let is_requirement = kind == Kind::Story && matches!(item.type_name().as_str(), "Requirement" | "Issue");
        match criteria_section(&description) {
            Some(section) => from(item::DESCRIPTION, section, Prose::Criteria),
            None => from(item::DESCRIPTION, &description, if is_requirement { Prose::Demands } else { Prose::Notes }),
        }
    };
    if let ([only], item::REPRO_STEPS) = (criteria.list.as_mut_slice(), criteria.field) {
        only.title = item.title();
    }
    criteria.name_the_untitled();
    criteria
}

/// From an "Acceptance criteria" heading to the next heading that is over no steps.
fn criteria_section(lines: &[Line]) -> Option<&[Line]> {
    let start = lines.iter().position(|line| matches!(marker::label(&line.text), Some((Label::Criteria, _))))?;
    let section = &lines[start..];
    let ends = |pair: &[Line]| {
        let is_ours = |line: &Line| marker::label(&line.text).is_some() || keyword(&line.text).is_some();
        pair[0].shape == Shape::Heading && !pair.iter().any(is_ours)
    };
    // A heading right under ours is a subheading.
    let length = section.windows(2).enumerate().skip(2).find(|(_, pair)| ends(pair)).map(|(index, _)| index);
    Some(&section[..length.unwrap_or(section.len())])
}

impl Criteria {
    /// Each time that `criterion` runs: once, or once for each row of its examples.
    pub fn runs(&self, criterion: &Criterion) -> Vec<Criterion> {
        let run = |(example, number): (Example, usize)| {
            let background = self.background.iter().filter(|_| !criterion.steps.is_empty());
            let steps = background.chain(&criterion.steps).map(|step| step.filled(&example)).collect();
            let (mut id, mut title) = (criterion.id.clone(), criterion.title.clone());
            if !example.values.is_empty() {
                let values: Vec<_> =
                    example.values.iter().map(|(column, value)| format!("{column}: {value}")).collect();
                (id, title) = (format!("{id}.{number}"), format!("{} ({})", example.fill(&title), values.join(", ")));
            }
            Criterion { id, title, steps, examples: Vec::new() }
        };
        criterion.scenario().runs().into_iter().zip(1..).map(run).collect()
    }

    /// A title is made of the author's own words: the action and its outcome, and the start too if those repeat.
    fn name_the_untitled(&mut self) {
        let short: Vec<String> = self.list.iter().map(|criterion| sentence(&criterion.steps, true)).collect();
        for (criterion, title) in self.list.iter_mut().zip(&short).filter(|(criterion, _)| criterion.title.is_empty()) {
            let is_distinct = !title.is_empty() && short.iter().filter(|other| *other == title).count() == 1;
            criterion.title = if is_distinct { title.clone() } else { sentence(&criterion.steps, false) };
        }
    }
}

fn sentence(steps: &[Step], without_given: bool) -> String {
    let mut text = String::new();
    let mut previous = None;
    for step in steps.iter().filter(|step| !without_given || step.keyword != Keyword::Given) {
        text += &match previous.replace(step.keyword) {
            None => format!("{} {}", step.keyword.name(), step.text),
            Some(keyword) if keyword == step.keyword => format!(" and {}", step.text),
            Some(_) => format!(", {} {}", step.keyword.name().to_lowercase(), step.text),
        };
    }
    text
}

impl Criterion {
    pub fn scenario(&self) -> Scenario {
        Scenario::new(&self.title, self.steps.clone(), self.examples.clone())
    }
}

/// Each step with its keyword. `separator` joins the lines of one step.
pub fn sentences(steps: &[Step], separator: &str) -> Vec<String> {
    with_keywords(steps).map(|(keyword, step)| format!("{keyword} {}", step.lines().join(separator))).collect()
}
