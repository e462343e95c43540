//! Consent to write. Each kind of write needs its own, and an answer is never remembered.

use std::cell::RefCell;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::host::Session;
use crate::source::Diagnostic;

/// A kind of write that the user agrees to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[schemars(rename = "AdoConfirmation")]
pub enum Confirmation {
    /// Create and link test cases
    TestCases,
    /// Attach feature files
    Gherkin,
    /// Attach Playwright code
    Code,
    /// Write files in this project
    Save,
    /// Test cases may go on a Feature; needed beside test-cases
    Feature,
    /// Publish results as a test run
    Results,
}

/// Proof of consent. It can be made only here, and every write asks for one.
pub struct Permit(());

/// What became of a write.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum AdoStatus {
    /// Shown only, since nobody consented.
    Preview,
    Declined,
    Done,
    /// It was there before.
    UpToDate,
    /// Stopped by gaps, or by a file that is invalid or not grounded.
    Blocked,
    EpicNotSupported,
    /// A Feature takes test cases only with a second consent.
    ConfirmationRequired,
    /// Something like it exists, and a person has to choose.
    DecisionRequired,
    /// The write was tried, and failed.
    Failed,
}

pub struct Consent<'a> {
    confirmed: &'a [Confirmation],
    session: &'a Session,
    /// What the next question is about.
    unseen: RefCell<String>,
}

impl<'a> Consent<'a> {
    pub fn new(confirmed: &'a [Confirmation], session: &'a Session) -> Self {
        Self { confirmed, session, unseen: RefCell::default() }
    }

    pub fn is_confirmed(&self, kind: Confirmation) -> bool {
        self.confirmed.contains(&kind)
    }

    /// Sets the text that a person sees before the next question, if there is one.
    pub fn present(&self, text: String) {
        self.unseen.replace(text);
    }

    /// Runs `write` if the flag for this kind of write is there, or if a person says yes.
    pub fn request(
        &self,
        kind: Confirmation,
        question: &str,
        write: impl FnOnce(&Permit) -> AdoStatus,
    ) -> Result<AdoStatus, Diagnostic> {
        let answer = if self.is_confirmed(kind) { Some(true) } else { self.ask(question)? };
        Ok(answer.map_or(AdoStatus::Preview, |is_yes| if is_yes { write(&Permit(())) } else { AdoStatus::Declined }))
    }

    /// A question that permits nothing by itself.
    pub fn ask(&self, question: &str) -> Result<Option<bool>, Diagnostic> {
        self.session.tell(&self.unseen.take());
        self.session.ask(question)
    }
}

impl Confirmation {
    pub fn flag(self) -> String {
        let value = clap::ValueEnum::to_possible_value(&self);
        format!("--confirm {}", value.as_ref().map_or("", |value| value.get_name()))
    }
}
