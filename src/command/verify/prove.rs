//! Runs Journeys' specs in one Playwright process and judges each. `implement` and healing build on it.

use crate::host::Session;
use crate::runner::{self, Event, Request};
use crate::source::Diagnostic;
use crate::verdict::{Report, RunFacts, Shard, Subject, TestRun, Verdict, judge};
use crate::workspace::Project;

/// How to prove. What is not set comes from the project's `verify` settings.
#[derive(Clone, Debug, Default)]
pub struct Proof<'a> {
    pub base_url: Option<String>,
    /// How often each test runs; never less than `verify.repeatEach`.
    pub repeats: u32,
    pub shard: Option<Shard>,
    pub test_timeout_ms: Option<u32>,
    /// A script for every page; what it logs comes back as [`Verdict::seen`].
    pub observer: Option<&'a str>,
    pub headed: bool,
    pub keep_secret_traces: bool,
}

/// One verdict for each subject, in order; in a shard, only for those that the shard has.
/// Nothing is stored but the evidence of failures: see [`super::store`].
pub fn prove(
    project: &Project,
    session: &Session,
    subjects: &[Subject],
    proof: &Proof,
) -> Result<Vec<Verdict>, Diagnostic> {
    let settings = &project.config.settings;
    let (env, private_env) = (project.env(session)?, project.private_env(session)?);
    let base_url = proof.base_url.clone();
    let context =
        runner::Context { root: &project.root, settings, session, env: &env, private_env: &private_env, base_url };
    let repeats = proof.repeats.max(settings.verify.repeat_each).max(1);
    let mut request = Request {
        repeat_each: repeats,
        retries: settings.verify.retries,
        shard: proof.shard,
        trace: Some(settings.verify.trace_mode.clone()),
        test_timeout_ms: proof.test_timeout_ms,
        observer: proof.observer,
        headed: proof.headed,
        keep_evidence: true,
        keep_secret_traces: proof.keep_secret_traces,
        ..Request::default()
    };

    // One spec that does not load stops Playwright before any test, so the others get a run without it.
    let mut verdicts = Vec::new();
    let mut pending: Vec<&Subject> = subjects.iter().collect();
    while !pending.is_empty() {
        request.spec_files = pending.iter().map(|subject| subject.spec.path.clone()).collect();
        let report = runner::run(&context, &request, show_progress(session, &pending))?;
        let is_broken = |subject: &&Subject| report.errors.iter().any(|error| subject.is_broken_by(error));
        let is_worth_another = report.tests.is_empty() && pending.iter().any(is_broken);
        let (done, rest): (Vec<_>, _) =
            pending.into_iter().partition(|subject| !is_worth_another || is_broken(subject));
        let facts = facts_of(&report, repeats, proof.shard);
        let in_this_part = done.into_iter().filter(|subject| proof.shard.is_none() || is_in_shard(subject, &report));
        verdicts.extend(in_this_part.map(|subject| judge(subject, &report, &facts)));
        pending = rest;
    }
    verdicts.sort_by_cached_key(|verdict| subjects.iter().position(|subject| subject.journey.id == verdict.journey_id));
    Ok(verdicts)
}

/// An error outside the tests may have kept a Journey from running, so it counts for every shard.
fn is_in_shard(subject: &Subject, report: &Report) -> bool {
    let is_set_up_failure = |run: &TestRun| run.is_set_up && run.failed();
    !report.errors.is_empty() || report.tests.iter().any(|run| subject.owns(run) || is_set_up_failure(run))
}

fn facts_of(report: &Report, repeats: u32, shard: Option<Shard>) -> RunFacts {
    let playwright = Some(report.playwright_version.clone()).filter(|version| !version.is_empty());
    RunFacts { base_url: report.base_url.clone(), playwright, repeats, shard }
}

fn show_progress<'a>(session: &'a Session, subjects: &'a [&'a Subject]) -> impl FnMut(Event) + 'a {
    let id_of = |file: &str| subjects.iter().find(|subject| subject.spec.path == file).map(|found| &found.journey.id);
    let (mut ended, mut all) = (0, 0);
    move |event| match event {
        Event::Began { total } => all = total,
        Event::StepBegan { file, title } => {
            session.progress.detail(&format!("{} {title}", id_of(file).map_or(file, |id| id)));
        }
        Event::TestEnded(run) if !run.is_set_up => {
            ended += usize::from(run.retry == 0);
            let outcome = if run.passed() {
                "ok"
            } else if run.failed() {
                "failed"
            } else {
                "skipped"
            };
            let (id, seconds) = (id_of(&run.file).unwrap_or(&run.file), run.duration_ms as f64 / 1000.0);
            session.progress.stage(&format!("[{ended}/{all}] {id} {}: {outcome} ({seconds:.1} s)", run.title));
        }
        _ => {}
    }
}
