//! Scenarios as Journeys that exist only in memory, for the planner and the walk.

use crate::bdd::gherkin::layout::stem;
use crate::bdd::gherkin::marks::{ACTOR_TAG, DEFAULT_ACTOR, decode_tag};
use crate::bdd::gherkin::{Feature, Step, StepReader};
use crate::config::Config;
use crate::journey::{Criterion, Journey, Sentence, Status};
use crate::source::SourceFile;

/// One scenario, with one row of its examples. Its spans point into the feature file.
#[derive(Clone, Debug)]
pub struct Run {
    pub journey: Journey,
    /// The background's steps and its own, with the row's values in place.
    pub steps: Vec<Step>,
}

/// Each row is walked by itself, since its values may name other elements.
pub fn runs(file: &SourceFile, feature: &Feature, config: &Config) -> Vec<Run> {
    let reader = StepReader::new(&config.journeys);
    let mut runs = Vec::new();
    for scenario in &feature.scenarios {
        let header = &scenario.header;
        let actor = header.tags.iter().rev().find_map(|tag| tag.strip_prefix(ACTOR_TAG)).unwrap_or(DEFAULT_ACTOR);
        for example in scenario.runs() {
            let steps = scenario.steps_of(&example);
            // No sentence at all is one that cannot be read, so a walk stops there.
            let unread = |step: &Step| vec![Sentence::new(String::new(), step.span)];
            let sentences = steps.iter().flat_map(|step| reader.sentences(step).unwrap_or_else(|_| unread(step)));
            let title = example.fill(&header.name);
            let sentences = sentences.collect();
            let criterion = Criterion { id: "Scenario".into(), title: title.clone(), span: header.span, sentences };
            let journey = Journey {
                file: file.clone(),
                id: format!("{}-line-{}", stem(file), file.line_of(example.span.start)),
                id_span: example.span,
                title,
                status: Status::Clarified,
                tier: "feature".into(),
                scope: stem(file),
                actor: decode_tag(actor),
                criteria: vec![criterion],
                ..Journey::default()
            };
            runs.push(Run { journey, steps });
        }
    }
    runs
}
