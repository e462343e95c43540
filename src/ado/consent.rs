//! Consent to write. Each kind of write needs its own, and an answer is never remembered.

use std::cell::RefCell;

use schemars::JsonSchema;
use serde::Deserialize;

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
}

/// Proof of consent. It can be made only here, and every write asks for one.
pub struct Permit(());

pub enum Answer {
    Yes(Permit),
    No,
    /// There was no flag, and nobody to ask.
    NotAsked,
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

    /// Takes the flag for this kind of write, or else asks.
    pub fn request(&self, kind: Confirmation, question: &str) -> Result<Answer, Diagnostic> {
        let answer = if self.is_confirmed(kind) { Some(true) } else { self.ask(question)? };
        Ok(match answer {
            Some(true) => Answer::Yes(Permit(())),
            Some(false) => Answer::No,
            None => Answer::NotAsked,
        })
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
