//! `verify --junit`: a test case for each test, and for whatever kept one from running.

use std::collections::BTreeMap;
use std::path::PathBuf;

use super::{Verify, VerifyOptions};
use crate::command::{JourneyStatus, Outcome};
use crate::host::{Session, clock, fs};
use crate::source::{Diagnostic, code};
use crate::verdict::junit::{Case, Element, Shortfall, Suite, Suites};
use crate::verdict::{FailureClass, TestResult, Verdict, VerdictStatus};
use crate::words::Secrets;
use crate::workspace::{JourneySet, Project, resolve};

/// Stands for a Journey's ID where a fault belongs to none.
const COMMAND: &str = "artk-autogen verify";

/// Without the option, it does nothing.
#[derive(Default)]
pub(super) struct Junit {
    file: Option<PathBuf>,
    root: PathBuf,
    secrets: Secrets,
    /// The chosen Journeys, for a command that ends before it has their results.
    awaited: Vec<Verdict>,
    suites: BTreeMap<String, Suite>,
    /// Errors that belong to no Journey.
    faults: Vec<Diagnostic>,
}

impl Junit {
    /// Writes the file at once, so that a killed command leaves no earlier pass in it.
    pub fn begin(options: &VerifyOptions, session: &Session) -> Result<Self, Diagnostic> {
        let Some(given) = &options.junit else { return Ok(Self::default()) };
        let file = resolve(&session.cwd, given);
        let is_other = |bytes: Vec<u8>| !bytes.is_empty() && !String::from_utf8_lossy(&bytes).contains("<testsuite");
        if (file.exists() && !file.is_file()) || fs::read(&file)?.is_some_and(is_other) {
            return Err(Diagnostic::error(code::USAGE, format!("{given} is no JUnit file, and is left as it is"))
                .help("name the file to write, as in `--junit results.xml`"));
        }
        let in_url = options.base_url.iter().map(|url| ("ARTK_BASE_URL".to_owned(), url.clone())).collect();
        let secrets = Secrets::default().and_env(&session.env).and_env(&in_url);
        let junit = Self { file: Some(file), secrets, ..Self::default() };
        junit.write(&[junit.of_fault(&Diagnostic::error(code::INTERRUPTED, "the command did not finish"))])?;
        Ok(junit)
    }

    pub fn enter(&mut self, project: &Project, session: &Session) -> Result<(), Diagnostic> {
        if self.file.is_some() {
            self.root = project.root.clone();
            self.secrets = self.secrets.and_env(&project.private_env(session)?);
        }
        Ok(())
    }

    pub fn await_results(&mut self, set: &JourneySet) {
        let journeys = set.chosen().filter(|_| self.file.is_some()).map(|loaded| &loaded.journey);
        self.awaited = journeys.map(|journey| Verdict::without_run(journey, VerdictStatus::NotRun, "")).collect();
        self.faults.extend(set.diagnostics.iter().filter(|found| found.is_error()).cloned());
    }

    /// `is_excused` says that a failure does not fail the command, as a flake in quarantine does not.
    pub fn add(&mut self, verdict: &Verdict, status: JourneyStatus, is_excused: bool) {
        if self.file.is_none() {
            return;
        }
        let name = |title: &str| format!("{} {}", verdict.journey_id, self.secrets.scrub(title));
        let case = |test: TestResult| Case {
            name: name(test.title.strip_prefix(&format!("{}: ", verdict.journey_id)).unwrap_or(&test.title)),
            duration_ms: test.duration_ms,
            shortfall: self.shortfall(verdict, &test, status, is_excused),
        };
        let cases = verdict.test_results().into_iter().map(case).collect();
        let suite = Suite { name: name(&verdict.title), file: verdict.file.clone(), cases };
        self.suites.insert(verdict.journey_id.clone(), suite);
    }

    /// A command that fails never leaves a file in which all is well.
    pub fn end(mut self, result: &Result<Outcome<Verify>, Diagnostic>) -> Result<(), Diagnostic> {
        let error = match result {
            Ok(outcome) => outcome.diagnostics.iter().find(|found| found.is_error()),
            Err(error) => {
                for verdict in std::mem::take(&mut self.awaited) {
                    if !self.suites.contains_key(&verdict.journey_id) {
                        let reason = Some(error.message.clone());
                        self.add(&Verdict { reason, ..verdict }, JourneyStatus::NotRun, false);
                    }
                }
                Some(error)
            }
        };
        let mut suites: Vec<Suite> = std::mem::take(&mut self.suites).into_values().collect();
        suites.extend(self.faults.iter().map(|fault| self.of_fault(fault)));
        let mut shortfalls = suites.iter().flat_map(|suite| &suite.cases).flat_map(|case| &case.shortfall);
        if shortfalls.all(|shortfall| shortfall.element == Element::Skipped) {
            suites.extend(error.map(|error| self.of_fault(error)));
        }
        self.write(&suites)
    }

    fn write(&self, suites: &[Suite]) -> Result<(), Diagnostic> {
        let Some(file) = &self.file else { return Ok(()) };
        fs::write(file, Suites { suites, finished_at: &clock::now() }.to_string()).map(drop)
    }

    fn shortfall(
        &self,
        verdict: &Verdict,
        test: &TestResult,
        status: JourneyStatus,
        is_excused: bool,
    ) -> Option<Shortfall> {
        let failure = test.failure.as_ref();
        let class = failure.map(|failure| failure.class);
        let (element, kind) = match (test.status, status) {
            (VerdictStatus::Passed, _) => return None,
            (VerdictStatus::NotApplicable, _) => (Element::Skipped, test.status.label()),
            (VerdictStatus::NotRun, JourneyStatus::Blocked) => (Element::Error, "blocked"),
            (VerdictStatus::NotRun, JourneyStatus::Stale) => (Element::Error, "stale"),
            (VerdictStatus::NotRun, JourneyStatus::Invalid) => (Element::Error, "invalid"),
            (VerdictStatus::NotRun, _) => (Element::Error, test.status.label()),
            _ if is_excused => (Element::Skipped, VerdictStatus::Flaky.label()),
            _ if class == Some(FailureClass::Environment) => (Element::Error, FailureClass::Environment.label()),
            (VerdictStatus::Failed, _) => (Element::Failure, class.unwrap_or_default().label()),
            (VerdictStatus::Flaky | VerdictStatus::NotRepeatable, _) => (Element::Failure, test.status.label()),
        };
        let reason = test.reason.as_deref().unwrap_or_default();
        let sentence = failure.and_then(|failure| failure.sentence.as_deref());
        let details = failure.map(|failure| failure.in_full(&verdict.journey_id, &verdict.file));
        let screenshot = failure.and_then(|failure| failure.screenshot());
        Some(Shortfall {
            element,
            kind: kind.to_owned(),
            message: self.secrets.scrub(&format!("{}: {reason}", sentence.unwrap_or(kind))),
            details: self.secrets.scrub(details.as_deref().unwrap_or(reason)),
            attachments: Vec::from_iter(screenshot.map(|path| self.root.join(path).to_string_lossy().into_owned())),
        })
    }

    fn of_fault(&self, fault: &Diagnostic) -> Suite {
        let file = fault.file.clone().unwrap_or_else(|| COMMAND.to_owned());
        let shortfall = Shortfall {
            element: Element::Error,
            kind: fault.code.name.to_owned(),
            message: self.secrets.scrub(&fault.message),
            details: self.secrets.scrub(fault.help.as_deref().unwrap_or_default()),
            attachments: Vec::new(),
        };
        let name = format!("{file}{}", fault.line.map(|line| format!(":{line}")).unwrap_or_default());
        Suite { name: file.clone(), file, cases: vec![Case { name, duration_ms: 0, shortfall: Some(shortfall) }] }
    }
}
