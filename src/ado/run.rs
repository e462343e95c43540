//! Test runs. Each part of publishing one looks first at what is there, so it can be taken up again at any point.

use std::collections::BTreeMap;
use std::time::{Duration, UNIX_EPOCH};

use base64::prelude::{BASE64_STANDARD, Engine};
use schemars::JsonSchema;
use serde::de::{DeserializeOwned, IgnoredAny};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::consent::Permit;
use super::text::shortened;
use super::transport::{Call, Client, encode};
use crate::host::clock;
use crate::source::{Diagnostic, code};

const DAY: Duration = Duration::from_secs(24 * 60 * 60);
const RESULTS_AT_ONCE: usize = 200;
const LONGEST_TEXT: usize = 1000;

/// A run as it should be when it is finished.
pub struct Run {
    /// It is found again by its name, since the API has no idempotency key.
    pub name: String,
    /// When its results were made, as ISO 8601. No run of this name is older.
    pub since: String,
    pub plan: Option<u32>,
    pub results: Vec<CaseResult>,
}

/// The result for one test case.
#[derive(Clone, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(rename = "AdoCaseResult")]
pub struct CaseResult {
    pub test_case: u32,
    pub title: String,
    /// The IDs of the Journeys that are linked to it.
    pub journeys: Vec<String>,
    pub outcome: CaseOutcome,
    /// The failing step and what was wrong, or why it did not run.
    pub message: Option<String>,
    /// Its test points, if a plan is given.
    pub test_points: Vec<u32>,
    pub screenshots: Vec<Screenshot>,
    #[serde(skip)]
    pub revision: u32,
    #[serde(skip)]
    pub evidence: Option<String>,
    #[serde(skip)]
    pub duration_ms: u64,
}

#[derive(Clone, Serialize, JsonSchema)]
#[schemars(rename = "AdoScreenshot")]
pub struct Screenshot {
    pub name: String,
    #[serde(skip)]
    pub png: Vec<u8>,
}

/// As Azure DevOps names it, from the worst to the best.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
#[schemars(rename = "AdoOutcome")]
pub enum CaseOutcome {
    Failed,
    Blocked,
    NotExecuted,
    NotApplicable,
    Passed,
}

/// A run that the service has.
#[derive(Deserialize)]
pub struct StoredRun {
    pub id: u32,
    #[serde(default)]
    name: String,
    #[serde(default)]
    state: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct StoredResult {
    id: u32,
    automated_test_name: Option<String>,
    outcome: Option<String>,
    #[serde(default)]
    test_point: Value,
}

impl StoredRun {
    /// A completed run with a failure in it is shown as needing investigation.
    pub fn is_finished(&self) -> bool {
        matches!(self.state.as_str(), "Completed" | "NeedsInvestigation")
    }
}

impl StoredResult {
    /// What tells it from the others of its run.
    fn key(&self, is_planned: bool) -> String {
        match is_planned {
            true => self.test_point["id"].to_string().replace('"', ""),
            false => self.automated_test_name.clone().unwrap_or_default(),
        }
    }
}

impl CaseResult {
    /// Those of the stored results that stand for it.
    fn keys(&self) -> Vec<String> {
        if self.test_points.is_empty() {
            vec![self.test_name()]
        } else {
            self.test_points.iter().map(u32::to_string).collect()
        }
    }

    fn test_name(&self) -> String {
        shortened(&format!("#{} {}", self.test_case, self.journeys.join(" ")), 255)
    }

    /// What is said of it whether it is added or updated.
    fn fields(&self) -> Value {
        let short = |text: &str| shortened(text, LONGEST_TEXT);
        let mut fields = json!({
            "state": "Completed",
            "outcome": self.outcome,
            "durationInMs": self.duration_ms,
            "comment": short(&format!("Automated by {}", self.journeys.join(", "))),
        });
        for (name, text) in [("errorMessage", &self.message), ("stackTrace", &self.evidence)] {
            text.iter().for_each(|text| fields[name] = short(text).into());
        }
        fields
    }
}

impl Client<'_> {
    pub fn run_url(&self, id: u32) -> String {
        format!("{}/_TestManagement/Runs?runId={id}&_a=runCharts", self.project_url())
    }

    /// The runs of this name that nobody has aborted: a finished one first, then the oldest.
    pub fn runs_like(&self, run: &Run) -> Result<Vec<StoredRun>, Diagnostic> {
        let time = |text: &str| humantime::parse_rfc3339(text).unwrap_or(UNIX_EPOCH);
        let now = time(&clock::now());
        // A day at each end allows for clocks that differ.
        let mut start = time(&run.since).clamp(now - 365 * DAY, now) - DAY;
        let mut found: Vec<StoredRun> = Vec::new();
        while start < now + DAY {
            // One query may span seven days.
            let end = start + 6 * DAY;
            let [from, to] = [start, end].map(|at| encode(&humantime::format_rfc3339_seconds(at).to_string()));
            let path = format!("runs?minLastUpdatedDate={from}&maxLastUpdatedDate={to}&runTitle={}", encode(&run.name));
            found.extend(self.pages(&of_tests(&path))?);
            start = end;
        }
        found.retain(|stored| stored.name == run.name && stored.state != "Aborted");
        found.sort_by_key(|stored| (!stored.is_finished(), stored.id));
        found.dedup_by_key(|stored| stored.id);
        Ok(found)
    }

    /// With a plan, the service gives the run an empty result for each test point.
    pub fn create_run(&self, _: &Permit, run: &Run) -> Result<u32, Diagnostic> {
        let mut body = json!({ "name": run.name, "automated": true, "state": "InProgress" });
        if let Some(plan) = run.plan {
            body["plan"] = json!({ "id": plan.to_string() });
            body["pointIds"] = run.results.iter().flat_map(|result| result.test_points.clone()).collect();
        }
        let create = || self.add::<StoredRun>(of_tests("runs"), &body).map(|created| created.id);
        self.once("the test run", create, || Ok(self.runs_like(run)?.first().map(|found| found.id)))
    }

    /// Gives the run the results and screenshots that it lacks, and only then marks it as completed.
    pub fn finish_run(&self, _: &Permit, id: u32, run: &Run) -> Result<(), Diagnostic> {
        if run.plan.is_none() {
            self.add_results(id, run)?;
        }
        let stored = self.result_ids(id, run)?;
        let mut results = Vec::new();
        for (result, key) in run.results.iter().flat_map(|one| one.keys().into_iter().map(move |key| (one, key))) {
            let message = || format!("the test run {id} has no result for the test case #{}", result.test_case);
            let help = "abort or delete that run, and run the command again";
            let found = stored.get(&key).ok_or_else(|| Diagnostic::error(code::ADO_REFUSED, message()).help(help))?;
            results.push((*found, result));
        }
        for some in results.chunks(RESULTS_AT_ONCE).filter(|_| run.plan.is_some()) {
            let updates = some.iter().map(|(id, result)| with(result.fields(), json!({ "id": id })));
            self.update(&format!("Runs/{id}/results"), &updates.collect())?;
        }
        for (result_id, result) in results {
            let path = format!("Runs/{id}/Results/{result_id}/attachments");
            result.screenshots.iter().try_for_each(|screenshot| self.add_screenshot(&path, screenshot))?;
        }
        self.update(&format!("runs/{id}"), &json!({ "state": "Completed" }))
    }

    /// Deletes a run whose creation landed after it was given up, unless anything has been recorded in it.
    pub fn delete_if_empty(&self, _: &Permit, twin: &StoredRun) -> Result<(), Diagnostic> {
        let is_recorded = |result: &StoredResult| {
            result.outcome.as_deref().is_some_and(|outcome| !matches!(outcome, "None" | "Unspecified"))
        };
        if twin.is_finished() || self.results(twin.id)?.iter().any(is_recorded) {
            return Ok(());
        }
        self.bytes(&Call { method: "DELETE", ..of_tests(&format!("runs/{}", twin.id)) }).map(drop)
    }

    fn add_results(&self, id: u32, run: &Run) -> Result<(), Diagnostic> {
        let stored = self.result_ids(id, run)?;
        let missing: Vec<_> = run.results.iter().filter(|result| !stored.contains_key(&result.test_name())).collect();
        let new = |result: &&CaseResult| {
            let identity = json!({
                "testCase": { "id": result.test_case.to_string() },
                "testCaseRevision": result.revision,
                "testCaseTitle": result.title,
                "automatedTestName": result.test_name(),
            });
            with(result.fields(), identity)
        };
        for some in missing.chunks(RESULTS_AT_ONCE) {
            let (path, body) = (format!("Runs/{id}/results"), some.iter().map(new).collect());
            let add = || self.add::<IgnoredAny>(of_tests(&path), &body).map(drop);
            let look = || Ok(self.result_ids(id, run)?.contains_key(&some[0].test_name()).then_some(()));
            self.once("the run's list of results", add, look)?;
        }
        Ok(())
    }

    fn add_screenshot(&self, path: &str, Screenshot { name, png }: &Screenshot) -> Result<(), Diagnostic> {
        let call = || Call { was_preview: true, ..of_tests(path) };
        let look = || Ok(self.pages::<Value>(&call())?.iter().any(|file| file["fileName"] == *name).then_some(()));
        if look()?.is_some() {
            return Ok(());
        }
        let body = json!({
            "fileName": name,
            "attachmentType": "GeneralAttachment",
            "comment": "The page when the step failed",
            "stream": BASE64_STANDARD.encode(png),
        });
        self.once(name, || self.add::<IgnoredAny>(call(), &body).map(drop), look)
    }

    fn result_ids(&self, id: u32, run: &Run) -> Result<BTreeMap<String, u32>, Diagnostic> {
        Ok(self.results(id)?.iter().map(|result| (result.key(run.plan.is_some()), result.id)).collect())
    }

    fn results(&self, run: u32) -> Result<Vec<StoredResult>, Diagnostic> {
        let mut all = Vec::new();
        loop {
            let path = format!("Runs/{run}/results?$top={RESULTS_AT_ONCE}&$skip={}", all.len());
            let page = self.pages(&of_tests(&path))?;
            let is_last = page.len() != RESULTS_AT_ONCE;
            all.extend(page);
            if is_last {
                return Ok(all);
            }
        }
    }

    fn add<Reply: DeserializeOwned>(&self, call: Call, body: &Value) -> Result<Reply, Diagnostic> {
        self.json(&Call { method: "POST", body: body.to_string().as_bytes(), repeatable: false, ..call })
    }

    fn update(&self, path: &str, body: &Value) -> Result<(), Diagnostic> {
        let body = body.to_string();
        self.json::<IgnoredAny>(&Call { method: "PATCH", body: body.as_bytes(), ..of_tests(path) }).map(drop)
    }
}

fn of_tests(path: &str) -> Call<'_> {
    Call { area: "test", ..Call::get(path) }
}

fn with(mut fields: Value, more: Value) -> Value {
    more.as_object().into_iter().flatten().for_each(|(name, value)| fields[name] = value.clone());
    fields
}
