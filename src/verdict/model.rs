//! What a run means for one Journey.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Account, Evidence, RunFacts, Symptom};
use crate::journey::Journey;
use crate::source::code::{self, Code};
use crate::source::digest;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Verdict {
    pub journey_id: String,
    pub title: String,
    /// The Journey's file.
    pub file: String,
    pub status: VerdictStatus,
    /// Whether it took a repair, in this same command, to pass.
    pub healed: bool,
    /// Why it has this status, unless it passed.
    pub reason: Option<String>,
    pub failure: Option<Failure>,
    /// A best-effort clean-up that failed. It does not change the status.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub failed_clean_up: Option<FailedCleanUp>,
    /// How many runs of its tests a full proof takes: its tests times the repeats.
    pub expected_runs: u32,
    /// How many took place, here or in this shard. A retry is not counted.
    pub runs: u32,
    /// How many passed, at once or on a retry.
    pub passed_runs: u32,
    pub duration_ms: u64,
    pub steps: Vec<StepResult>,
    pub run: RunFacts,
    /// Tells whether the Journey has changed since. The first release stored none.
    #[serde(default)]
    pub journey_digest: Option<String>,
    /// Each test that Playwright reported. See [`Verdict::test_results`].
    #[serde(skip)]
    pub tests: Vec<TestResult>,
    /// What the observer logged in tests that passed.
    #[serde(skip)]
    pub seen: Vec<String>,
    /// It did not run because the generated log-in of the setup project failed.
    #[serde(skip)]
    pub log_in_failed: bool,
}

/// What all the runs of one test came to.
#[derive(Clone, Debug)]
pub struct TestResult {
    pub title: String,
    pub status: VerdictStatus,
    pub reason: Option<String>,
    pub failure: Option<Failure>,
    pub duration_ms: u64,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct FailedCleanUp {
    /// The sentence that failed and its line in the Journey, where the error tells.
    pub sentence: Option<String>,
    pub line: Option<u32>,
    pub error: String,
}

/// From the worst to the best.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum VerdictStatus {
    Failed,
    /// Only its first run passed.
    NotRepeatable,
    /// It both passed and failed.
    Flaky,
    #[default]
    NotRun,
    /// Its `flags` rule it out.
    NotApplicable,
    Passed,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Failure {
    pub class: FailureClass,
    /// `expected`, `showed` and `note` on one line; or what went wrong, where the page is not at fault.
    pub cause: String,
    #[serde(flatten)]
    pub account: Account,
    pub next: NextStep,
    /// The criterion and the sentence that failed, if the failure was in one.
    pub criterion: Option<String>,
    pub sentence: Option<String>,
    /// The sentence's line in the Journey.
    pub line: Option<u32>,
    /// The title of the test.
    pub test: String,
    /// The error as it was thrown.
    pub error: String,
    pub evidence: Evidence,
    /// An index into the subject's sites.
    #[serde(skip)]
    pub site: Option<usize>,
    #[serde(skip)]
    pub symptom: Symptom,
    /// Where the error was thrown, innermost first.
    #[serde(skip)]
    pub frames: Vec<super::Frame>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum FailureClass {
    Selector,
    Timing,
    Navigation,
    Data,
    Auth,
    Environment,
    AppBug,
    /// The test's own code is at fault.
    #[default]
    Script,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum NextStep {
    Heal,
    ReworkJourney,
    FileBug,
    Quarantine,
    CallOperator,
    #[default]
    FixCode,
}

/// One sentence of the Journey.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct StepResult {
    pub criterion: String,
    pub criterion_title: String,
    pub sentence: String,
    pub line: Option<u32>,
    pub status: StepStatus,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum StepStatus {
    Failed,
    NotRun,
    Passed,
}

impl Verdict {
    /// For a Journey that did not get to the browser.
    pub fn without_run(journey: &Journey, status: VerdictStatus, reason: impl Into<String>) -> Self {
        Self {
            journey_id: journey.id.clone(),
            title: journey.title.clone(),
            file: journey.file.path.clone(),
            status,
            reason: Some(reason.into()),
            journey_digest: Some(digest_of(journey)),
            ..Self::default()
        }
    }

    /// For a Journey whose app could not be reached.
    pub fn of_outage(journey: &Journey, cause: &str) -> Self {
        let failure = Failure {
            class: FailureClass::Environment,
            cause: cause.to_owned(),
            next: NextStep::CallOperator,
            symptom: Symptom::Network,
            ..Failure::default()
        };
        Self { failure: Some(failure), ..Self::without_run(journey, VerdictStatus::Failed, cause) }
    }

    pub fn passed(&self) -> bool {
        self.status == VerdictStatus::Passed
    }

    /// Whether the Journey still says what was run.
    pub fn is_current_with(&self, journey: &Journey) -> bool {
        self.journey_digest.as_ref().is_none_or(|digest| *digest == digest_of(journey))
    }

    /// The whole of it, as the result of one test.
    pub(super) fn as_test(&self, title: &str, duration_ms: u64) -> TestResult {
        let (status, reason, failure) = (self.status, self.reason.clone(), self.failure.clone());
        TestResult { title: title.to_owned(), status, reason, failure, duration_ms }
    }

    /// Its tests. Where those do not account for its status, as when none ran, one more result stands for the Journey.
    pub fn test_results(&self) -> Vec<TestResult> {
        // Healing and quarantine go on judging the failure after its run.
        let is_at_fault = |test: &TestResult| self.failure.as_ref().is_some_and(|failure| failure.test == test.title);
        let current = |test: &TestResult| match is_at_fault(test) {
            true => self.as_test(&test.title, test.duration_ms),
            false => test.clone(),
        };
        let mut tests: Vec<TestResult> = self.tests.iter().map(current).collect();
        if tests.is_empty() {
            tests.push(self.as_test(&self.title, self.duration_ms));
        } else if !self.passed() && tests.iter().all(|test| test.status == VerdictStatus::Passed) {
            tests.push(self.as_test(&format!("{} (as a whole)", self.title), 0));
        }
        tests
    }

    /// For a failed Journey that was run again: it is flaky if each of its tests has now passed.
    pub fn add_later_runs(&mut self, later: &Verdict) {
        self.runs += later.runs;
        self.passed_runs += later.passed_runs;
        self.duration_ms += later.duration_ms;
        let has_passed =
            matches!(later.status, VerdictStatus::Passed | VerdictStatus::Flaky | VerdictStatus::NotRepeatable);
        if has_passed {
            self.call_flaky();
        }
    }

    pub(super) fn call_flaky(&mut self) {
        self.status = VerdictStatus::Flaky;
        let Some(failure) = &mut self.failure else { return };
        failure.next = NextStep::Quarantine;
        self.reason = Some(match self.runs - self.passed_runs {
            0 => format!("it passed only on a retry: {}", failure.cause),
            failed => format!("it failed {failed} of {} runs: {}", self.runs, failure.cause),
        });
    }

    /// What the reason says before the failure's cause, such as "it failed 1 of 3 runs".
    pub fn circumstances(&self) -> Option<&str> {
        let start = self.reason.as_ref()?.strip_suffix(&self.failure.as_ref()?.cause)?;
        Some(start.trim_end_matches("; then ").trim_end_matches(": ")).filter(|start| !start.is_empty())
    }

    /// Flaky, though every failure was made good by a retry.
    pub fn passed_on_retry(&self) -> bool {
        self.status == VerdictStatus::Flaky && self.passed_runs == self.runs
    }
}

/// Of all that a Journey does and expects, however its file is laid out.
fn digest_of(journey: &Journey) -> String {
    let sentences = journey.sentences().map(|sentence| (&sentence.text, &sentence.block, sentence.is_expected));
    let signals = journey.completion.iter().map(|signal| (signal.kind, &signal.value));
    let rows = journey.data_rows.iter().map(|row| &row.values);
    let paths = journey.negative_paths.iter().map(|path| (&path.input, &path.expected_error, &path.expected_element));
    let parts = (Vec::from_iter(sentences), Vec::from_iter(signals), Vec::from_iter(rows), Vec::from_iter(paths));
    digest(&serde_json::to_string(&(&journey.actor, &journey.prerequisites, parts)).unwrap_or_default())
}

impl VerdictStatus {
    pub fn label(self) -> &'static str {
        match self {
            Self::Failed => "failed",
            Self::NotRepeatable => "not repeatable",
            Self::Flaky => "flaky",
            Self::NotRun => "not run",
            Self::NotApplicable => "not applicable",
            Self::Passed => "passed",
        }
    }
}

impl FailureClass {
    pub fn label(self) -> &'static str {
        match self {
            Self::Selector => "selector",
            Self::Timing => "timing",
            Self::Navigation => "navigation",
            Self::Data => "data",
            Self::Auth => "auth",
            Self::Environment => "environment",
            Self::AppBug => "app bug",
            Self::Script => "script",
        }
    }
}

impl Failure {
    /// It gives the exit status: 2 for a missing variable, 3 for an outage, else 1.
    pub fn code(&self) -> &'static Code {
        match self.class {
            _ if self.symptom == Symptom::MissingVariable => code::SETUP,
            FailureClass::Environment => code::ENV_UNREACHABLE,
            _ => code::VERIFY_FAILED,
        }
    }

    /// The page on which it failed, without its origin.
    pub fn address(&self) -> Option<&str> {
        self.evidence.url.as_deref().and_then(super::page::address_of)
    }

    /// From the project's root.
    pub fn screenshot(&self) -> Option<&str> {
        self.evidence.artifacts.iter().find(|kept| kept.name == "screenshot").map(|kept| kept.path.as_str())
    }

    /// The sentence, what was wrong and the evidence, as plain text. `file` is the Journey's.
    pub fn in_full(&self, id: &str, file: &str) -> String {
        let evidence = &self.evidence;
        let place = self.line.map(|line| format!(" ({file}:{line})")).unwrap_or_default();
        let headline = format!("{}{place}", self.sentence.as_deref().unwrap_or(id));
        let told = match self.account.expected {
            Some(_) => self.account.under(&headline),
            None => format!("{headline}: {}", self.cause),
        };
        let files: Vec<&str> = evidence.artifacts.iter().map(|kept| kept.path.as_str()).collect();
        let parts = [
            ("Next", self.advice(id)),
            ("Page", evidence.url.clone().unwrap_or_default()),
            ("Failed requests", evidence.failed_requests.join("\n")),
            ("Console errors", evidence.console_errors.join("\n")),
            ("Files", files.join("\n")),
            ("The error as it was thrown", self.error.clone()),
        ];
        let parts = parts.iter().filter(|(_, text)| !text.is_empty());
        parts.fold(told, |whole, (title, text)| format!("{whole}\n\n{title}:\n{text}"))
    }

    /// The next step, as a sentence.
    pub fn advice(&self, id: &str) -> String {
        use {FailureClass as Class, NextStep as Next};
        // A failure that was read from a file has no symptom.
        if let Some(remedy) = Symptom::of(&self.error).remedy() {
            return remedy.to_owned();
        }
        match (self.next, self.class) {
            (Next::Heal, _) => format!("`artk-autogen verify --journey {id} --heal` repairs it, if that is safe"),
            (Next::Quarantine, _) => {
                format!("fix what makes it unsteady; until then, `artk-autogen verify --journey {id} --quarantine`")
            }
            (Next::ReworkJourney, Class::Data) => {
                "rework the Journey so that it makes its own data: put {{runId}} in names, or add clean-up steps".into()
            }
            (Next::ReworkJourney, _) => "rework the Journey if the app was meant to change; if not, file a bug".into(),
            (Next::FileBug, _) => "file a bug, or rework the Journey if the app was meant to change".into(),
            (Next::CallOperator, Class::Auth) => {
                "check the actor's credentials, rights and stored session with whoever runs the app".into()
            }
            (Next::CallOperator, _) => "tell whoever runs the app; the test is not at fault".into(),
            (Next::FixCode, _) => "fix the test's code; `artk-autogen validate` finds the usual slips".into(),
        }
    }
}
