//! Gives a Journey one status from all the runs of its tests. Only "every one ran and passed" is a pass.

use std::collections::BTreeMap;

use super::cause::{account, account_of};
use super::classify::{Case, classify};
use super::page::Page;
use super::symptom::headline;
use super::{
    FailedCleanUp, Failure, FailureClass, NextStep, Report, RunError, RunFacts, StepResult, StepStatus, Subject,
    Symptom, TestResult, TestRun, Verdict, VerdictStatus as Status,
};
use crate::compile::emit::{Site, SiteKind};

/// How the reporter starts the error of a best-effort clean-up, which does not fail its test.
const CLEAN_UP: &str = "Clean-up failed: ";

/// The tries of one repeat of one test: the first, then its retries.
type Tries<'a> = Vec<&'a TestRun>;

/// In a shard, runs may be missing, since other shards have them.
pub fn judge(subject: &Subject, report: &Report, facts: &RunFacts) -> Verdict {
    let all: Vec<&TestRun> = report.tests.iter().filter(|run| subject.owns(run)).collect();
    let tests = by_test(&all);
    let finished = || tests.iter().flatten().filter(|tries| tries.iter().any(|run| run.passed() || run.failed()));
    let mut verdict = Verdict {
        reason: None,
        expected_runs: subject.test_count as u32 * facts.repeats,
        run: facts.clone(),
        runs: finished().count() as u32,
        passed_runs: finished().filter(|tries| ever_passed(tries)).count() as u32,
        duration_ms: all.iter().map(|run| run.duration_ms).sum(),
        seen: all.iter().filter(|run| run.passed()).flat_map(|run| run.seen.clone()).collect(),
        failed_clean_up: all.iter().flat_map(|run| &run.errors).find_map(|error| failed_clean_up(subject, error)),
        ..Verdict::without_run(subject.journey, Status::Passed, "")
    };
    let worst = tests.iter().map(|repeats| (status_of(repeats), repeats)).min_by_key(|(status, _)| *status);
    let failed_run = worst.and_then(|(_, repeats)| repeats.iter().flatten().find(|run| run.failed()));
    if let (Some((status, _)), Some(run)) = (worst, failed_run) {
        fail(&mut verdict, status, failure_of(subject, run));
    } else if let Some(reason) = why_not_run(subject, report, &all, &verdict) {
        (verdict.status, verdict.reason) = (Status::NotRun, Some(reason));
        verdict.log_in_failed = report.tests.iter().any(|run| run.failed() && run.file.ends_with(".login.setup.ts"));
    }
    verdict.steps = steps(subject, &all);
    verdict.tests = tests.iter().map(|repeats| test_result(subject, repeats)).collect();
    verdict
}

/// One test, judged as its Journey is.
fn test_result(subject: &Subject, repeats: &[Tries]) -> TestResult {
    let runs = || repeats.iter().flatten();
    let passed_runs = repeats.iter().filter(|tries| ever_passed(tries)).count() as u32;
    let mut own = Verdict { status: Status::Passed, runs: repeats.len() as u32, passed_runs, ..Verdict::default() };
    if let Some(run) = runs().find(|run| run.failed()) {
        fail(&mut own, status_of(repeats), failure_of(subject, run));
    } else if !runs().all(|run| run.passed()) {
        (own.status, own.reason) = (Status::NotRun, Some("it was skipped, or the run ended before it".to_owned()));
    }
    own.as_test(&repeats[0][0].title, runs().map(|run| run.duration_ms).sum())
}

/// For each test, its repeats in the order in which they ran.
fn by_test<'a>(runs: &[&'a TestRun]) -> Vec<Vec<Tries<'a>>> {
    let mut tests: BTreeMap<(usize, &str), Vec<Tries>> = BTreeMap::new();
    for run in runs {
        let repeats = tests.entry((run.line, &run.title)).or_default();
        match repeats.iter_mut().find(|tries| tries[0].repeat == run.repeat) {
            Some(tries) => tries.push(run),
            None => repeats.push(vec![run]),
        }
    }
    tests.into_values().collect()
}

fn ever_passed(tries: &Tries) -> bool {
    tries.iter().any(|run| run.passed())
}

fn status_of(repeats: &[Tries]) -> Status {
    let passes: Vec<bool> = repeats.iter().map(ever_passed).collect();
    match passes.as_slice() {
        _ if !repeats.iter().flatten().any(|run| run.failed()) => Status::Passed,
        _ if !passes.contains(&true) => Status::Failed,
        [true, later @ ..] if !later.is_empty() && !later.contains(&true) => Status::NotRepeatable,
        _ => Status::Flaky,
    }
}

fn fail(verdict: &mut Verdict, status: Status, mut failure: Failure) {
    // An outage is not the Journey's unsteadiness, so it never leads to quarantine.
    verdict.status = if failure.class == FailureClass::Environment { Status::Failed } else { status };
    verdict.reason = Some(failure.cause.clone());
    if verdict.status == Status::NotRepeatable {
        (failure.class, failure.next) = (FailureClass::Data, NextStep::ReworkJourney);
        verdict.reason = Some(format!("it passed once, and failed when run again: {}", failure.cause));
    }
    verdict.failure = Some(failure);
    if verdict.status == Status::Flaky {
        verdict.call_flaky();
    }
}

fn failure_of(subject: &Subject, run: &TestRun) -> Failure {
    let (error, index) = telling_error(subject, run);
    let site = index.map(|index| &subject.sites[index].site);
    let passed = subject.sites[..index.unwrap_or(0)].iter().filter(|placed| *placed.lines.start() >= run.line);
    let case = Case {
        message: &error.message,
        symptom: Symptom::of(&error.message),
        page: Page::new(&run.evidence),
        sentence: site.map_or("", |site| &site.sentence),
        kind: site.map(|site| site.kind),
        before: passed.map(|placed| &placed.site).collect(),
    };
    let finding = classify(&case);
    let account = account(&case, finding.because);
    Failure {
        class: finding.class,
        cause: account.on_one_line(),
        account,
        next: finding.next,
        criterion: site.map(|site| site.criterion.clone()),
        sentence: site.map(|site| site.sentence.clone()),
        line: site.and_then(|site| subject.journey_line(site)),
        test: run.title.clone(),
        error: error.message.trim_end().to_owned(),
        evidence: run.evidence.clone(),
        site: index,
        symptom: case.symptom,
        frames: error.frames.clone(),
    }
}

fn failed_clean_up(subject: &Subject, error: &RunError) -> Option<FailedCleanUp> {
    let message = error.message.strip_prefix(CLEAN_UP)?;
    let site = subject.site_of(error).map(|index| &subject.sites[index].site);
    let site = site.filter(|site| site.is_clean_up);
    Some(FailedCleanUp {
        sentence: site.map(|site| site.sentence.clone()),
        line: site.and_then(|site| subject.journey_line(site)),
        error: headline(message).to_owned(),
    })
}

/// After a timeout, the first error says only that; the next says where.
fn telling_error(subject: &Subject, run: &TestRun) -> (RunError, Option<usize>) {
    let is_bare_timeout = |error: &&RunError| headline(&error.message).starts_with("Test timeout of");
    let errors = || run.errors.iter().filter(|error| !error.message.starts_with(CLEAN_UP));
    // A dialog is reported as the test ends, after whatever its dismissal made fail.
    if let Some(dialog) = errors().find(|error| Symptom::of(&error.message) == Symptom::UnexpectedDialog) {
        let acts =
            |at: &usize| matches!(subject.sites[*at].site.kind, SiteKind::Act | SiteKind::Navigate | SiteKind::Call);
        return (dialog.clone(), subject.site_of(dialog).and_then(|seen_at| (0..=seen_at).rfind(acts)));
    }
    let error = errors().find(|error| !is_bare_timeout(error)).or(errors().next());
    (error.cloned().unwrap_or_default(), error.and_then(|error| subject.site_of(error)))
}

fn why_not_run(subject: &Subject, report: &Report, all: &[&TestRun], so_far: &Verdict) -> Option<String> {
    let is_whole = so_far.runs > 0 && (so_far.run.shard.is_some() || so_far.runs >= so_far.expected_runs);
    if let Some(blocked) = subject.sites.iter().find(|placed| placed.site.kind == SiteKind::Blocked) {
        return Some(format!("a step is blocked: {}", blocked.site.sentence));
    }
    if is_whole && all.iter().all(|run| run.passed()) {
        return None;
    }
    if let Some(set_up) = report.tests.iter().find(|run| run.is_set_up && run.failed()) {
        let error = set_up.errors.last().map_or("", |error| &error.message);
        let error = account_of(error, "", None).on_one_line();
        return Some(format!("the set-up \"{}\" in {} failed: {error}", set_up.title, set_up.file));
    }
    if let Some(error) = report.errors.first() {
        let place = error.frames.first().map(|at| format!(" at {}:{}", at.file, at.line)).unwrap_or_default();
        return Some(format!("Playwright stopped{place}: {}", headline(&error.message)));
    }
    Some(match all.iter().find(|run| !run.passed()) {
        Some(skipped) => format!("the test \"{}\" is skipped or marked `fixme`", skipped.title),
        None => {
            format!("{} of its {} tests ran; a `test.only` switches the others off", so_far.runs, so_far.expected_runs)
        }
    })
}

/// Each sentence, with the worst of what any run made of it. Clean-up is listed, last, only where it failed the test.
fn steps(subject: &Subject, runs: &[&TestRun]) -> Vec<StepResult> {
    let outcomes: Vec<_> = runs.iter().map(|run| (*run, telling_error(subject, run).1)).collect();
    let (mut steps, mut clean_up): (Vec<StepResult>, _) = (Vec::new(), Vec::new());
    for (index, placed) in subject.sites.iter().enumerate() {
        // A site above every test is in the hook that they share.
        let test_line = runs.iter().map(|run| run.line).filter(|line| line <= placed.lines.start()).max();
        let Some(test_line) = test_line else {
            let has_failed = outcomes.iter().any(|(_, failed_at)| *failed_at == Some(index));
            clean_up.extend(has_failed.then(|| step_result(subject, &placed.site, StepStatus::Failed)));
            continue;
        };
        let through_it = outcomes.iter().filter(|(run, _)| run.line == test_line);
        let statuses = through_it.map(|(run, failed_at)| match *failed_at {
            _ if run.passed() => StepStatus::Passed,
            Some(at) if at == index => StepStatus::Failed,
            Some(at) if at > index || *subject.sites[at].lines.start() < test_line => StepStatus::Passed,
            _ => StepStatus::NotRun,
        });
        let status = statuses.min().unwrap_or(StepStatus::NotRun);
        let is_same_sentence = index > 0 && subject.sites[index - 1].site.span == placed.site.span;
        match steps.last_mut().filter(|_| is_same_sentence) {
            Some(last) => last.status = last.status.min(status),
            None => steps.push(step_result(subject, &placed.site, status)),
        }
    }
    [steps, clean_up].concat()
}

fn step_result(subject: &Subject, site: &Site, status: StepStatus) -> StepResult {
    let line = subject.journey_line(site);
    let criterion = subject.journey.criteria.iter().find(|criterion| line.is_some() && criterion.id == site.criterion);
    StepResult {
        criterion: site.criterion.clone(),
        criterion_title: criterion.map(|criterion| criterion.title.clone()).unwrap_or_default(),
        sentence: site.sentence.clone(),
        line,
        status,
    }
}
