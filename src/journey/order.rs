//! Ties steps and assertions to their criteria, in the order in which they run.

use super::headings::{keyword, same_id};
use super::outline::{Declared, Outline};
use super::restatement::{self, is_action};
use super::steps::Step;
use super::{Criterion, Sentence};
use crate::source::Findings;

pub(super) fn criteria(mut outline: Outline, title: &str, findings: &mut Findings) -> Vec<Criterion> {
    take_results(&mut outline, findings);
    outline.assertions.iter_mut().for_each(|check| check.sentence.is_expected = true);
    take_unnumbered(&mut outline, findings);
    let Outline { criteria: mut declared, steps, assertions, .. } = outline;
    if declared.is_empty() {
        declared = declared_by_marks(steps.iter().chain(&assertions));
    }
    check_ids(&declared, steps.iter().chain(&assertions), findings);

    let is_tied = steps.iter().chain(&assertions).any(|step| !step.marks.is_empty());
    let is_prose = declared.iter().flat_map(|criterion| &criterion.steps).all(is_gherkin);
    if !is_tied && is_prose && declared.len() != 1 && !steps.is_empty() {
        if let Some(first) = declared.first() {
            let help = "end each step and each assertion with its criterion, as in `(AC-1)`";
            findings.ignored(first.span, "no step is tied to the criteria, so only the steps are checked", help);
        }
        let span = steps[0].sentence.span;
        let sentences = sentences(steps.into_iter().chain(assertions));
        return vec![Criterion { id: "PS-1".into(), title: title.to_owned(), span, sentences }];
    }
    let shares = share_out(&declared, steps, findings);
    let mut criteria: Vec<(usize, Criterion)> = Vec::new();
    for (criterion, share) in declared.into_iter().zip(shares) {
        let place = share.first.or(criteria.last().map(|(place, _)| *place)).unwrap_or(0);
        let own =
            if share.steps.is_empty() { criterion.steps } else { without_given_and_when(criterion.steps, findings) };
        let sentences = restatement::merge(sentences(own), share.steps);
        let title = if criterion.title.is_empty() { title.to_owned() } else { criterion.title };
        criteria.push((place, Criterion { id: criterion.id, title, span: criterion.span, sentences }));
    }
    criteria.sort_by_key(|(place, _)| *place);
    let mut criteria: Vec<Criterion> = criteria.into_iter().map(|(_, criterion)| criterion).collect();
    add_assertions(&mut criteria, assertions);
    criteria
}

fn sentences(steps: impl IntoIterator<Item = Step>) -> Vec<Sentence> {
    steps.into_iter().map(|step| step.sentence).collect()
}

fn is_gherkin(step: &Step) -> bool {
    keyword(&step.sentence.text).is_some()
}

/// Expected results are checks where they are tied to criteria, or follow a plain list of steps as in a manual test.
fn take_results(outline: &mut Outline, findings: &mut Findings) {
    let is_manual_test = outline.criteria.is_empty() && outline.unnumbered.is_empty() && !outline.has_step_headings;
    let (checks, prose): (Vec<_>, Vec<_>) =
        outline.results.drain(..).partition(|step| is_manual_test || !step.marks.is_empty());
    outline.assertions.extend(checks);
    if let Some(first) = prose.first() {
        let help = "end each with its criterion, as in `(AC-1)`, or list them under `## Assertions`";
        findings.ignored(first.sentence.span, "these expected results are not checked", help);
    }
}

/// Beside a list of steps, plain items are criteria in prose, numbered by their place. Alone, they are the steps.
fn take_unnumbered(outline: &mut Outline, findings: &mut Findings) {
    let items = std::mem::take(&mut outline.unnumbered);
    let Some(span) = items.first().map(|first| first.sentence.span) else { return };
    if !outline.criteria.is_empty() {
        let help = "move it under a criterion, or under `## Set-up` to run it first";
        findings.error(span, "this item belongs to no criterion", help);
    } else if !outline.steps.is_empty() {
        let declare = |(index, Step { sentence, marks }): (usize, Step)| {
            let id = marks.into_iter().next().unwrap_or_else(|| format!("AC-{}", index + 1));
            Declared { id, title: sentence.text, span: sentence.span, steps: Vec::new() }
        };
        outline.criteria = items.into_iter().enumerate().map(declare).collect();
    } else if items.iter().any(|item| !item.marks.is_empty()) {
        outline.steps = items;
    } else {
        outline.criteria.push(Declared { id: "AC-1".into(), title: String::new(), span, steps: items });
    }
}

fn declared_by_marks<'a>(steps: impl Iterator<Item = &'a Step>) -> Vec<Declared> {
    let mut declared: Vec<Declared> = Vec::new();
    for step in steps {
        for id in &step.marks {
            if position(&declared, id).is_none() {
                declared.push(Declared {
                    id: id.clone(),
                    title: String::new(),
                    span: step.sentence.span,
                    steps: Vec::new(),
                });
            }
        }
    }
    declared
}

fn position(declared: &[Declared], id: &str) -> Option<usize> {
    declared.iter().position(|criterion| same_id(&criterion.id, id))
}

fn check_ids<'a>(declared: &[Declared], steps: impl Iterator<Item = &'a Step>, findings: &mut Findings) {
    for (index, criterion) in declared.iter().enumerate() {
        if let Some(first) = position(&declared[..index], &criterion.id) {
            let line = findings.file.line_of(declared[first].span.start);
            findings.error(
                criterion.span,
                format!("{} is already on line {line}", criterion.id),
                "give each criterion its own number",
            );
        }
    }
    for step in steps {
        if let Some(id) = step.marks.iter().find(|id| position(declared, id).is_none()) {
            let known: Vec<&str> = declared.iter().take(20).map(|criterion| criterion.id.as_str()).collect();
            findings.error(
                step.sentence.span,
                format!("there is no criterion {id}"),
                format!("the criteria are {}", known.join(", ")),
            );
        }
    }
}

/// The procedural steps of one criterion.
#[derive(Clone, Default)]
struct Share {
    steps: Vec<Sentence>,
    /// Where the first stands in the whole list, if that list sets the order of the criteria.
    first: Option<usize>,
}

/// A step without a mark leads up to the next one that has one.
fn share_out(declared: &[Declared], steps: Vec<Step>, findings: &mut Findings) -> Vec<Share> {
    let mut shares = vec![Share::default(); declared.len()];
    let mut bullets = declared.iter().flat_map(|criterion| &criterion.steps);
    let bullets_lead = bullets.any(|bullet| is_action(&bullet.sentence.text) && !is_gherkin(bullet));
    let mut unmarked = Vec::new();
    let mut current = None;
    for (place, Step { sentence, marks }) in steps.into_iter().enumerate() {
        let owners = || marks.iter().filter_map(|id| position(declared, id));
        let has_room = |&owner: &usize| Some(owner) == current || shares[owner].steps.is_empty();
        let Some(owner) = owners().find(has_room).or_else(|| owners().next()) else {
            unmarked.push(sentence);
            continue;
        };
        if !bullets_lead {
            if !has_room(&owner) {
                let message = format!("the steps of {} are split by those of another criterion", declared[owner].id);
                findings.error(
                    sentence.span,
                    message,
                    "keep each criterion's steps together, or tie this one to a later criterion",
                );
            }
            shares[owner].first.get_or_insert(place);
            shares[owner].steps.append(&mut unmarked);
        }
        shares[owner].steps.push(sentence);
        current = Some(owner);
    }
    if let Some(share) = shares.get_mut(current.unwrap_or(0)).filter(|_| !bullets_lead) {
        share.steps.append(&mut unmarked);
    }
    shares
}

/// Beside procedural steps, Given and When only describe what those do.
fn without_given_and_when(mut steps: Vec<Step>, findings: &mut Findings) -> Vec<Step> {
    let is_then = |step: &Step| keyword(&step.sentence.text).is_some_and(|(word, _)| word == "Then");
    let first_then = steps.iter().position(is_then).filter(|_| steps.iter().all(is_gherkin)).unwrap_or(0);
    if let Some(first) = steps.drain(..first_then).next() {
        let message = "Given and When do not run here: the procedural steps take their place";
        findings.ignored(first.sentence.span, message, "to run them, remove this criterion's procedural steps");
    }
    steps
}

/// An assertion runs after the steps of each criterion that it names, or else at the very end.
fn add_assertions(criteria: &mut [Criterion], assertions: Vec<Step>) {
    let last = criteria.len().saturating_sub(1);
    for Step { sentence, marks } in assertions {
        for (index, criterion) in criteria.iter_mut().enumerate() {
            if marks.iter().any(|id| same_id(id, &criterion.id)) || (marks.is_empty() && index == last) {
                criterion.sentences.push(sentence.clone());
            }
        }
    }
}
