//! What the stored verdicts mean for a test case.

use std::collections::{BTreeMap, BTreeSet};

use crate::ado::item::WorkItem;
use crate::ado::run::{CaseOutcome, CaseResult, Screenshot};
use crate::ado::squeeze;
use crate::command::ado::linked::Link;
use crate::command::report::Entry;
use crate::journey::Journey;
use crate::source::has_errors;
use crate::verdict::{FailureClass, StepStatus, Verdict, VerdictStatus};
use crate::words::Secrets;
use crate::workspace::JourneySet;

pub(super) struct Results {
    /// One for each chosen Journey, by ID.
    entries: BTreeMap<String, Entry>,
    secrets: Secrets,
}

impl Results {
    /// A Journey with no result, or with one for other steps than it has now, has not run.
    pub fn new(entries: Vec<Entry>, set: &JourneySet, secrets: Secrets) -> Self {
        let mut stored: BTreeMap<_, _> = entries.into_iter().map(|one| (one.verdict.journey_id.clone(), one)).collect();
        let mut entries = BTreeMap::new();
        for loaded in set.chosen() {
            let journey = &loaded.journey;
            let not_run = |reason| Entry::of(Verdict::without_run(journey, VerdictStatus::NotRun, reason));
            let entry = match stored.remove(&journey.id) {
                None => not_run("there is no result for it"),
                Some(entry) if entry.verdict.runs == 0 => entry,
                Some(entry) if entry.verdict.is_current_with(journey) && !has_errors(&loaded.diagnostics) => entry,
                Some(_) => not_run("it has changed since it was run"),
            };
            entries.insert(journey.id.clone(), entry);
        }
        Self { entries, secrets }
    }

    pub fn verdict(&self, id: &str) -> Option<&Verdict> {
        self.entries.get(id).map(|entry| &entry.verdict)
    }

    /// When the last of these Journeys' results was made, and a text that tells the results from any others.
    pub fn identity(&self, ids: &BTreeSet<&String>) -> (String, String) {
        let entries = || ids.iter().filter_map(|id| self.entries.get(*id));
        let line = |Entry { verdict, finished_at, .. }: &Entry| {
            format!("{} {finished_at} {} {}\n", verdict.journey_id, verdict.status.label(), verdict.runs)
        };
        (entries().map(|entry| entry.finished_at.clone()).max().unwrap_or_default(), entries().map(line).collect())
    }

    /// A case of several Journeys has the worst of their outcomes.
    pub fn of_case(&self, case: &WorkItem, links: &[Link]) -> CaseResult {
        let part = |link: &Link| self.entries.get(&link.journey.id).map(|entry| (outcome(&entry.verdict, link), entry));
        let mut parts: Vec<(CaseOutcome, &Entry)> = links.iter().filter_map(part).collect();
        parts.sort_by_key(|(outcome, _)| *outcome);
        let short = || parts.iter().filter(|(outcome, _)| *outcome != CaseOutcome::Passed).map(|(_, entry)| *entry);
        let failed = || parts.iter().filter(|(outcome, _)| *outcome <= CaseOutcome::Blocked).map(|(_, entry)| *entry);
        let in_full =
            |Entry { verdict, .. }: &Entry| Some(verdict.failure.as_ref()?.in_full(&verdict.journey_id, &verdict.file));
        let screenshot = |Entry { verdict, screenshot, .. }: &Entry| {
            Some(Screenshot { name: format!("{}.png", verdict.journey_id), png: screenshot.clone()? })
        };
        CaseResult {
            test_case: case.id,
            title: case.title(),
            revision: case.rev,
            journeys: links.iter().map(|link| link.journey.id.clone()).collect(),
            outcome: parts.first().map_or(CaseOutcome::NotExecuted, |(outcome, _)| *outcome),
            message: self.joined(short().map(|entry| message(&entry.verdict))),
            evidence: self.joined(failed().filter_map(in_full)),
            screenshots: failed().filter_map(screenshot).collect(),
            duration_ms: parts.iter().map(|(_, entry)| entry.verdict.duration_ms).sum(),
            test_points: Vec::new(),
        }
    }

    fn joined(&self, texts: impl Iterator<Item = String>) -> Option<String> {
        let whole = self.secrets.scrub(&texts.collect::<Vec<_>>().join("\n"));
        (!whole.is_empty()).then(|| whole.lines().map(squeeze).collect::<Vec<_>>().join("\n"))
    }
}

fn outcome(verdict: &Verdict, link: &Link) -> CaseOutcome {
    let class = verdict.failure.as_ref().map(|failure| failure.class);
    match verdict.status {
        VerdictStatus::Passed => CaseOutcome::Passed,
        VerdictStatus::NotApplicable => CaseOutcome::NotApplicable,
        VerdictStatus::NotRun => CaseOutcome::NotExecuted,
        _ if class == Some(FailureClass::Environment) => CaseOutcome::Blocked,
        _ => link.criterion.and_then(|id| beside_the_failure(verdict, link.journey, id)).unwrap_or(CaseOutcome::Failed),
    }
}

/// For a criterion other than the one that failed. Only a Journey of one test tells how far it got.
fn beside_the_failure(verdict: &Verdict, journey: &Journey, id: &str) -> Option<CaseOutcome> {
    let failed = verdict.failure.as_ref().filter(|failure| failure.line.is_some())?.criterion.as_deref()?;
    let place = |id: &str| journey.criteria.iter().position(|criterion| criterion.id == id);
    let (own, failed) = (place(id)?, place(failed)?);
    let mut steps = verdict.steps.iter().filter(|step| step.criterion == id).peekable();
    let has_passed = steps.peek().is_some() && steps.all(|step| step.status == StepStatus::Passed);
    let is_one_test = verdict.expected_runs == verdict.run.repeats && verdict.run.shard.is_none();
    match own.cmp(&failed) {
        _ if !is_one_test => None,
        std::cmp::Ordering::Less if has_passed => Some(CaseOutcome::Passed),
        std::cmp::Ordering::Greater if verdict.status == VerdictStatus::Failed => Some(CaseOutcome::NotExecuted),
        _ => None,
    }
}

/// Such as `JRN-0002, failed in "Step 3": Click "Save" (journeys/a.md:14)`, and the reason under it.
fn message(verdict: &Verdict) -> String {
    let (id, status, reason) =
        (&verdict.journey_id, verdict.status.label(), verdict.reason.as_deref().unwrap_or_default());
    let Some((failure, sentence)) = verdict.failure.as_ref().and_then(|one| Some((one, one.sentence.as_ref()?))) else {
        return format!("{id}, {status}: {reason}");
    };
    let step = verdict.steps.iter().find(|step| step.line.is_some() && step.line == failure.line);
    let title = step.map(|step| &step.criterion_title).filter(|title| !title.is_empty());
    let title = title.map(|title| format!(" in \"{title}\"")).unwrap_or_default();
    let place = failure.line.map(|line| format!(" ({}:{line})", verdict.file)).unwrap_or_default();
    format!("{id}, {status}{title}: {sentence}{place}\n{}", crate::words::capitalized(reason))
}
