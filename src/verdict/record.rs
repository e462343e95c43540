//! `<id>.verify.json`: a verdict with the facts of its run, and how the records of several shards become one.

use std::collections::BTreeMap;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::{StepStatus, Verdict, VerdictStatus};
use crate::source::{Diagnostic, SourceFile, code, stored};

const VERSION: u32 = 1;

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Record {
    version: u32,
    /// In UTC, as ISO 8601, so that texts sort by time.
    pub finished_at: String,
    #[serde(flatten)]
    pub verdict: Verdict,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct RunFacts {
    pub base_url: Option<String>,
    pub playwright: Option<String>,
    pub repeats: u32,
    pub shard: Option<Shard>,
}

/// Part `index` of `total`, from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shard {
    pub index: u32,
    pub total: u32,
}

impl FromStr for Shard {
    type Err = Diagnostic;

    fn from_str(text: &str) -> Result<Self, Diagnostic> {
        match text.split_once('/').map(|(index, total)| (index.parse(), total.parse())) {
            Some((Ok(index), Ok(total))) if (1..=total).contains(&index) => Ok(Self { index, total }),
            _ => Err(Diagnostic::error(code::USAGE, format!("`{text}` is no shard"))
                .help("write the part and the number of parts, counting from 1, as in `--shard 2/3`")),
        }
    }
}

impl Record {
    pub const ENDING: &str = ".verify.json";

    pub fn new(verdict: Verdict, finished_at: String) -> Self {
        Self { version: VERSION, finished_at, verdict }
    }

    /// Shards' names differ, so that their reports folders can be copied over one another.
    pub fn file_name(journey_id: &str, shard: Option<Shard>) -> String {
        let part = shard.map(|Shard { index, total }| format!(".shard-{index}-of-{total}")).unwrap_or_default();
        format!("{journey_id}{part}{}", Self::ENDING)
    }

    pub fn parse(file: &SourceFile) -> Result<Self, Diagnostic> {
        stored::parse_or_advise(file, VERSION, "delete it, and run `artk-autogen verify` again")
    }

    pub fn to_json(&self) -> String {
        serde_json::to_string_pretty(self).unwrap_or_default() + "\n"
    }
}

/// One record for each Journey, by ID: that of its latest run, with that run's shards joined.
pub fn merge_records(mut records: Vec<Record>) -> Vec<Record> {
    records.sort_by(|left, right| right.finished_at.cmp(&left.finished_at));
    let mut by_journey: BTreeMap<String, Vec<Record>> = BTreeMap::new();
    for record in records {
        let parts = by_journey.entry(record.verdict.journey_id.clone()).or_default();
        let is_other_part = |part: &Record| match (part.verdict.run.shard, record.verdict.run.shard) {
            (Some(one), Some(other)) => one.total == other.total && one.index != other.index,
            _ => false,
        };
        if parts.iter().all(is_other_part) {
            parts.push(record);
        }
    }
    by_journey.into_values().filter_map(join).collect()
}

fn join(mut parts: Vec<Record>) -> Option<Record> {
    parts.sort_by_key(|part| part.verdict.status);
    let mut parts = parts.into_iter();
    let mut whole = parts.next()?;
    let verdict = &mut whole.verdict;
    for Record { verdict: part, .. } in parts {
        verdict.runs += part.runs;
        verdict.passed_runs += part.passed_runs;
        verdict.duration_ms += part.duration_ms;
        let pairs = verdict.steps.iter_mut().zip(part.steps);
        pairs.filter(|(step, _)| step.status == StepStatus::NotRun).for_each(|(step, other)| *step = other);
    }
    if verdict.passed() && verdict.runs < verdict.expected_runs {
        verdict.status = VerdictStatus::NotRun;
        verdict.reason = Some(format!(
            "{} of its {} runs are here; a shard's results are missing",
            verdict.runs, verdict.expected_runs
        ));
    }
    Some(whole)
}
