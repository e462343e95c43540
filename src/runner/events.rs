//! Reads the reporter's lines into a report.

use std::collections::{BTreeMap, VecDeque};
use std::path::{Path, PathBuf};

use serde::Deserialize;

use super::evidence::{Attachment, Collector, clean};
use super::{Context, Request, Secrets, bdd, real_path, trouble};
use crate::host::fs;
use crate::source::Diagnostic;
use crate::verdict::{Report, RunError, TestRun};

/// How many of Playwright's own lines are kept, to explain a run that ends early.
const LOG_LINES: usize = 40;

/// Progress, as it happens. Files are from the project's root.
#[derive(Clone, Copy, Debug)]
pub enum Event<'a> {
    Began { total: usize },
    StepBegan { file: &'a str, title: &'a str },
    TestEnded(&'a TestRun),
}

#[derive(Deserialize)]
#[serde(tag = "event", rename_all = "camelCase", rename_all_fields = "camelCase")]
enum Message {
    NoBaseUrl,
    UnknownProject { known: Vec<String> },
    Unreachable { reason: String },
    Begin { total: usize, base_url: Option<String>, playwright: String, env: BTreeMap<String, String> },
    StepBegin { file: String, title: String },
    TestEnd { run: Box<TestRun>, attachments: Vec<Attachment> },
    Error { error: RunError },
    End,
}

pub(super) struct Listener<'a> {
    context: &'a Context<'a>,
    real_root: PathBuf,
    secrets: Secrets,
    collector: Collector<'a>,
    report: Report,
    log: VecDeque<String>,
    fatal: Option<Diagnostic>,
    ended: bool,
}

impl<'a> Listener<'a> {
    pub fn new(context: &'a Context, request: &'a Request) -> Self {
        Self {
            context,
            real_root: real_path(context.root),
            secrets: context.secrets(),
            collector: Collector::new(context, request),
            report: Report::default(),
            log: VecDeque::new(),
            fatal: None,
            ended: false,
        }
    }

    pub fn hear(&mut self, line: &str, on_event: &mut impl FnMut(Event)) {
        match line.strip_prefix("@artk ").and_then(|json| serde_json::from_str(json).ok()) {
            Some(message) if self.fatal.is_none() => self.fatal = self.handle(message, on_event).err(),
            // A line of ours that cannot be read is never quoted: it may hold secrets that are not yet known.
            None if !line.trim().is_empty() && !line.starts_with("@artk ") => {
                self.log.push_back(line.to_owned());
                self.log.drain(..self.log.len().saturating_sub(LOG_LINES));
            }
            _ => {}
        }
    }

    fn handle(&mut self, message: Message, on_event: &mut impl FnMut(Event)) -> Result<(), Diagnostic> {
        match message {
            Message::NoBaseUrl => return Err(trouble::no_base_url()),
            Message::UnknownProject { known } => return Err(trouble::unknown_project(self.context.settings, &known)),
            Message::Unreachable { reason } => return Err(trouble::unreachable(&self.report, &reason)),
            Message::Begin { total, base_url, playwright, env } => {
                self.secrets = self.secrets.and_env(&env);
                self.report.base_url = base_url.map(|url| self.secrets.scrub(&without_credentials(&url)));
                self.report.playwright_version = playwright;
                on_event(Event::Began { total });
            }
            Message::StepBegin { file, title } => {
                on_event(Event::StepBegan { file: &self.source_of(&file), title: &title })
            }
            Message::TestEnd { run, attachments } => self.end_test(*run, attachments, on_event)?,
            Message::Error { mut error } => {
                self.localize(&mut error);
                error.message = clean(&error.message, &self.secrets);
                self.report.errors.push(error);
            }
            Message::End => self.ended = true,
        }
        Ok(())
    }

    fn end_test(
        &mut self,
        mut run: TestRun,
        attachments: Vec<Attachment>,
        on_event: &mut impl FnMut(Event),
    ) -> Result<(), Diagnostic> {
        run.file = self.local(&run.file);
        run.errors.iter_mut().for_each(|error| self.localize(error));
        bdd::trace(&mut run, &self.real_root);
        if let Some(fault) = run.errors.iter().find_map(|error| trouble::in_set_up(&error.message, &self.secrets)) {
            return Err(fault);
        }
        self.collector.collect(&mut run, attachments, &self.secrets)?;
        on_event(Event::TestEnded(&run));
        self.report.tests.push(run);
        Ok(())
    }

    fn local(&self, file: &str) -> String {
        fs::relative(&self.real_root, Path::new(file))
    }

    /// The spec itself, or the feature that it was made of.
    fn source_of(&self, spec: &str) -> String {
        let spec = self.local(spec);
        bdd::feature_of(&spec).unwrap_or(&spec).to_owned()
    }

    fn localize(&self, error: &mut RunError) {
        error.frames.iter_mut().for_each(|frame| frame.file = self.local(&frame.file));
        let prefix = format!("{}{}", self.real_root.display(), std::path::MAIN_SEPARATOR);
        error.message = error.message.replace(&format!("file://{prefix}"), "").replace(&prefix, "");
    }

    pub fn has_given_up(&self) -> bool {
        self.fatal.is_some()
    }

    pub fn finish(self) -> Result<Report, Diagnostic> {
        let log = || clean(&Vec::from(self.log.clone()).join("\n"), &self.secrets);
        if let Some(fatal) = self.fatal.clone() {
            return Err(fatal);
        }
        if !self.ended {
            return Err(trouble::in_set_up(&log(), &self.secrets).unwrap_or_else(|| trouble::ended_early(&log())));
        }
        let outside_tests = |error: &RunError| {
            trouble::in_set_up(&error.message, &self.secrets).or_else(|| trouble::before_tests(&error.message, &log()))
        };
        let set_up_errors = self.report.tests.iter().filter(|run| run.is_set_up).flat_map(|run| &run.errors);
        let fault = self.report.errors.iter().chain(set_up_errors).find_map(outside_tests);
        fault.map_or(Ok(self.report), Err)
    }
}

fn without_credentials(url: &str) -> String {
    let Some((scheme, rest)) = url.split_once("://") else { return url.to_owned() };
    let authority = rest.split('/').next().unwrap_or(rest);
    format!("{scheme}://{}", &rest[authority.rfind('@').map_or(0, |at| at + 1)..])
}
