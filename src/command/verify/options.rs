//! The flags of `verify`, and what they ask of a run.

use schemars::JsonSchema;
use serde::Deserialize;

use super::Proof;
use super::quarantine::RUNS_FOR_RELEASE;
use crate::config::{Settings, TRACE_MODES};
use crate::source::{Diagnostic, code, suggest};
use crate::workspace::{Location, Selection};

#[derive(Clone, Debug, Default, clap::Args, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct VerifyOptions {
    #[command(flatten)]
    #[serde(flatten)]
    pub selection: Selection,
    /// Only Journeys affected by the changes since a git revision [default: those not committed]
    #[arg(long, value_name = "REVISION", num_args = 0..=1, default_missing_value = "HEAD")]
    pub changed: Option<String>,
    /// The app under test [default: ARTK_BASE_URL, else the Playwright config's]
    #[arg(long, value_name = "URL")]
    pub base_url: Option<String>,
    /// How often each test must pass: once, twice or three times [default: verify.repeatEach times]
    #[arg(long)]
    pub mode: Option<Mode>,
    /// Run each test this many times, in place of the mode's number
    #[arg(long, value_name = "N")]
    pub repeat_each: Option<u32>,
    /// Repair broken locators and waits, where that cannot hide a regression
    #[arg(long)]
    pub heal: bool,
    /// With --heal: only propose the repairs
    #[arg(long)]
    pub dry_run: bool,
    /// With --heal: the most repairs to try for one Journey [default: heal.maxAttempts]
    #[arg(long = "max-heal", value_name = "N")]
    pub max_heal_attempts: Option<u32>,
    /// Quarantine flaky Journeys, and release those that pass three times in a row
    #[arg(long)]
    pub quarantine: bool,
    /// Run one part of the tests, as in 2/3; `report` joins the parts
    #[arg(long, value_name = "I/N")]
    pub shard: Option<String>,
    /// Write the results as JUnit XML; give each shard a file of its own
    #[arg(long, value_name = "FILE")]
    pub junit: Option<String>,
    /// The Playwright project to run in [default: verify.project]
    #[arg(long, value_name = "NAME")]
    pub project: Option<String>,
    /// How many tests run at once [default: verify.workers]
    #[arg(long, value_name = "N")]
    pub workers: Option<u32>,
    /// How often a failed test is tried again [default: verify.retries]
    #[arg(long, value_name = "N")]
    pub retries: Option<u32>,
    /// The time limit of one test, in milliseconds [default: the Playwright config's]
    #[arg(long, value_name = "MS")]
    pub timeout: Option<u32>,
    /// Playwright's trace mode [default: verify.traceMode]
    #[arg(long, value_name = "MODE")]
    pub trace: Option<String>,
    /// Keep a failed test's trace even if it holds a password
    #[arg(long)]
    pub keep_trace: bool,
    /// Show the browser
    #[arg(long)]
    pub headed: bool,
    #[command(flatten)]
    #[serde(flatten)]
    pub location: Location,
}

/// How thorough a proof is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[schemars(rename = "VerifyMode")]
pub enum Mode {
    Quick,
    #[default]
    Standard,
    Max,
}

impl Mode {
    pub fn repeats(self) -> u32 {
        match self {
            Self::Quick => 1,
            Self::Standard => 2,
            Self::Max => 3,
        }
    }
}

impl VerifyOptions {
    /// Flags win over the config file.
    pub(super) fn apply_to(&self, settings: &mut Settings) -> Result<(), Diagnostic> {
        let verify = &mut settings.verify;
        verify.project = self.project.clone().or(verify.project.take());
        verify.workers = self.workers.unwrap_or(verify.workers);
        verify.retries = self.retries.unwrap_or(verify.retries);
        verify.repeat_each = self.repeat_each.unwrap_or(verify.repeat_each);
        settings.heal.max_attempts = self.max_heal_attempts.unwrap_or(settings.heal.max_attempts);
        match &self.trace {
            Some(mode) if !TRACE_MODES.contains(&mode.as_str()) => {
                let help = suggest(mode, TRACE_MODES);
                return Err(Diagnostic::error(code::USAGE, format!("`{mode}` is no trace mode")).help(help));
            }
            Some(mode) => verify.trace_mode = mode.clone(),
            None if self.keep_trace && verify.trace_mode == "off" => verify.trace_mode = "retain-on-failure".into(),
            None => {}
        }
        Ok(())
    }

    pub(super) fn proof(&self, settings: &Settings) -> Result<Proof<'static>, Diagnostic> {
        let usage = |message: &str, help: &str| Err(Diagnostic::error(code::USAGE, message).help(help));
        if self.dry_run && !self.heal {
            return usage("`--dry-run` goes with `--heal`", "without `--heal`, verify changes no code anyway");
        }
        if self.shard.is_some() && self.quarantine {
            return usage("a shard sees only some of a Journey's runs", "run `--quarantine` without `--shard`");
        }
        if self.repeat_each == Some(0) || self.workers == Some(0) {
            return usage("`--repeat-each` and `--workers` cannot be 0", "give 1 or more");
        }
        let to_find_flakes = self.quarantine.then_some(RUNS_FOR_RELEASE);
        let repeats = self.repeat_each.or(self.mode.map(Mode::repeats)).or(to_find_flakes);
        Ok(Proof {
            base_url: self.base_url.clone(),
            repeats: repeats.unwrap_or(1).max(settings.verify.repeat_each),
            shard: self.shard.as_deref().map(str::parse).transpose()?,
            test_timeout_ms: self.timeout,
            headed: self.headed,
            observer: Some(crate::runner::walk::NEIGHBOURS),
            keep_secret_traces: self.keep_trace,
        })
    }
}
