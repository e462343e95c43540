//! Which test cases a Journey stands for: those that it names, and those of its work items that have its steps.

use std::collections::BTreeMap;

use super::{Line, check_project};
use crate::ado::criteria::Criteria;
use crate::ado::item::{Kind, WorkItem};
use crate::ado::manual::ManualCase;
use crate::ado::test_case::{self, LinkedCase, TestCase};
use crate::ado::{dedup, link};
use crate::bdd::gherkin::StepReader;
use crate::host::http::BaseUrl;
use crate::journey::Journey;
use crate::source::{Diagnostic, Span, code};

pub(super) struct Link<'a> {
    pub journey: &'a Journey,
    /// The one criterion that the case is, unless it is the whole Journey.
    pub criterion: Option<&'a str>,
    span: Span,
}

/// Each test case that any of the Journeys stands for, by ID. A link that leads to none is an error.
pub(super) fn cases<'a>(
    journeys: &[&'a Journey],
    line: &mut Line,
) -> Result<Vec<(ManualCase, Vec<Link<'a>>)>, Diagnostic> {
    let (base, types) = (line.client.connection.base.clone(), line.client.types()?);
    let issues = line.client.items(journeys.iter().flat_map(|one| link::issues(one, &base)).map(|(id, _)| id))?;
    let mut of_issues = BTreeMap::new();
    for issue in &issues {
        let is_case = types.kind_of(issue) == Kind::TestCase;
        of_issues.insert(issue.id, (!is_case).then(|| line.client.linked_test_cases(issue)).transpose()?);
    }

    let mut links: BTreeMap<u32, Vec<Link>> = BTreeMap::new();
    for &journey in journeys {
        let mut add = |id: u32, criterion, span| {
            let known = links.entry(id).or_default();
            if known.last().is_none_or(|last| last.journey.id != journey.id) {
                known.push(Link { journey, criterion, span });
            }
        };
        for (id, span) in link::test_cases(journey, &base) {
            match id {
                Some(id) => add(id, None, span),
                None => line.diagnostics.push(dead_end(journey, span, &format!("this is no work item of {base}"))),
            }
        }
        for (id, span) in link::issues(journey, &base) {
            match of_issues.get(&id) {
                Some(Some(cases)) => {
                    let found = with_steps_of(journey, cases, StepReader::new(&line.project.config.journeys));
                    found.into_iter().for_each(|(id, criterion)| add(id, criterion, span));
                }
                Some(None) => add(id, None, span),
                None => {}
            }
        }
    }

    let mut items: BTreeMap<u32, WorkItem> =
        line.client.items(links.keys().copied())?.into_iter().map(|item| (item.id, item)).collect();
    let (mut sound, mut sound_links) = (Vec::new(), Vec::new());
    for (id, links) in links {
        let fault = match items.remove(&id) {
            None => format!("#{id} does not exist, or may not be read"),
            Some(item) if types.kind_of(&item) != Kind::TestCase => format!("{item} is no test case"),
            Some(item) => match check_project(&item, &line.client.connection.project) {
                Err(elsewhere) => elsewhere.message,
                Ok(()) => {
                    sound.push(item);
                    sound_links.push(links);
                    continue;
                }
            },
        };
        line.diagnostics.extend(links.iter().map(|link| dead_end(link.journey, link.span, &fault)));
    }
    Ok(line.client.manual_cases(sound)?.into_iter().zip(sound_links).collect())
}

/// A warning, if the Journey was made from the case and the case has other steps or values by now.
pub(super) fn outgrown(case: &ManualCase, journey: &Journey, base: &BaseUrl) -> Option<Diagnostic> {
    let (id, span) = *link::test_cases(journey, base).first()?;
    (id == Some(case.item.id) && case.has_outgrown(journey)).then(|| {
        let message = format!("{} has changed since {} was made from it", case.item, journey.id);
        let (key, digest) = (link::DIGEST, case.digest());
        let help =
            format!("bring the Journey up to date and set `{key}: \"{digest}\"`, or delete it and import it again");
        Diagnostic::warning(code::STALE, message).at(&journey.file, span).help(help)
    })
}

/// The cases that `ado test-cases` would call duplicates of the Journey, or of one of its criteria.
fn with_steps_of<'a>(journey: &'a Journey, cases: &[LinkedCase], reader: StepReader) -> Vec<(u32, Option<&'a str>)> {
    let alone = |criterion: &crate::journey::Criterion| Journey {
        title: criterion.title.clone(),
        criteria: vec![criterion.clone()],
        data_rows: journey.data_rows.clone(),
        ..Journey::default()
    };
    let parts = journey.criteria.iter().map(|criterion| (alone(criterion), Some(criterion.id.as_str())));
    let mut found = Vec::new();
    for (part, criterion) in std::iter::once((journey.clone(), None)).chain(parts) {
        let runs = Criteria::default().runs(&test_case::criterion_of(&part, reader));
        let proposed: Vec<_> = runs.iter().map(|run| (run.id.clone(), TestCase::new(run))).collect();
        let same =
            dedup::compare(&proposed, cases, reader).into_iter().filter(|one| one.r#match == dedup::Match::Duplicate);
        found.extend(same.filter_map(|one| Some((one.existing_id?, criterion))));
    }
    found
}

fn dead_end(journey: &Journey, span: Span, fault: &str) -> Diagnostic {
    Diagnostic::error(code::ADO_NOT_FOUND, format!("{fault}, so it gets no result"))
        .at(&journey.file, span)
        .help("give the ID or the address of a Test Case, or remove the link")
}
