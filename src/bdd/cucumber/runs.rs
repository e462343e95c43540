//! Scenarios as Journeys that exist only in memory, for the planner and the walk.

use crate::bdd::gherkin::marks::{ACTOR_TAG, DEFAULT_ACTOR, decode_tag};
use crate::bdd::gherkin::{Feature, Step, StepReader};
use crate::compile::emit::slug;
use crate::config::Config;
use crate::journey::{Criterion, Journey, Sentence, Status};
use crate::source::{SourceFile, path};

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
    for case in feature.cases() {
        let header = &case.scenario.header;
        let actor = case.tags.iter().rev().find_map(|tag| tag.strip_prefix(ACTOR_TAG)).unwrap_or(DEFAULT_ACTOR);
        for example in case.scenario.runs() {
            let own = case.scenario.steps.iter().map(|step| step.filled(&example));
            let steps: Vec<Step> = case.background.iter().copied().cloned().chain(own).collect();
            // No sentence at all is one that cannot be read, so a walk stops there.
            let unread = |step: &Step| vec![Sentence { text: String::new(), span: step.span, block: None }];
            let sentences = steps.iter().flat_map(|step| reader.sentences(step).unwrap_or_else(|_| unread(step)));
            let title = example.fill(&header.name);
            let criterion = Criterion {
                id: "Scenario".into(),
                title: title.clone(),
                span: header.span,
                sentences: sentences.collect(),
            };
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

/// The feature's name in the names of files: `user-groups` for `User Groups.feature`.
pub(super) fn stem(file: &SourceFile) -> String {
    Some(slug(path::file_name(&file.path).trim_end_matches(".feature")))
        .filter(|stem| !stem.is_empty())
        .unwrap_or("app".into())
}
