//! What a rule is, and how it reports.

use super::tree::{Kind, Node};
use super::{Options, Place};
use crate::config::RuleLevel;
use crate::source::{Edit, Span};

pub struct Rule {
    pub name: &'static str,
    /// One sentence: what goes wrong when the rule is broken.
    pub reason: &'static str,
    pub(super) levels: Levels,
    /// Code that breaks the rule, and the same code put right. Both are tested, and shown in the reference.
    #[cfg_attr(not(test), expect(dead_code))]
    pub(super) wrong: &'static str,
    #[cfg_attr(not(test), expect(dead_code))]
    pub(super) right: &'static str,
    /// The kind of node that `check` is given.
    pub(super) on: Kind,
    pub(super) check: fn(Node, &mut Context),
}

/// A rule's level when the config names none.
#[derive(Clone, Copy)]
pub(super) struct Levels {
    pub in_instance: RuleLevel,
    pub elsewhere: RuleLevel,
}

pub(super) const ERROR: Levels = Levels { in_instance: RuleLevel::Error, elsewhere: RuleLevel::Error };
pub(super) const WARNING: Levels = Levels { in_instance: RuleLevel::Warning, elsewhere: RuleLevel::Warning };
pub(super) const ERROR_IN_INSTANCE: Levels = Levels { in_instance: RuleLevel::Error, elsewhere: RuleLevel::Warning };
pub(super) const STRUCTURE_ERROR: Levels = Levels { in_instance: RuleLevel::Error, elsewhere: RuleLevel::Off };
pub(super) const STRUCTURE_WARNING: Levels = Levels { in_instance: RuleLevel::Warning, elsewhere: RuleLevel::Off };

pub(super) struct Context<'a> {
    pub options: &'a Options<'a>,
    pub place: &'a Place,
    /// The rule that is running.
    pub rule: &'static Rule,
    pub findings: Vec<Finding>,
}

pub(super) struct Finding {
    pub rule: &'static Rule,
    pub span: Span,
    pub message: String,
    pub help: String,
    /// In place of the rule's own, unless the config sets one.
    pub level: Option<RuleLevel>,
    /// Applied together or not at all. A rule offers only a fix that keeps what the test means.
    pub fix: Vec<Edit>,
    /// Keeps the line, which holds a secret, out of the report.
    pub hides_code: bool,
}

impl Context<'_> {
    pub fn report(&mut self, span: Span, message: impl Into<String>, help: impl Into<String>) -> &mut Finding {
        let index = self.findings.len();
        self.findings.push(Finding::new(self.rule, span, message.into(), help.into()));
        &mut self.findings[index]
    }

    pub fn is_in_spec(&self) -> bool {
        matches!(self.place, Place::Spec { .. })
    }

    /// Whether a Journey spells `text` out, which makes it test data.
    pub fn is_in_a_journey(&self, text: &str) -> bool {
        self.options.journey_texts.iter().any(|journey| journey.contains(text))
    }
}

impl Finding {
    pub fn new(rule: &'static Rule, span: Span, message: String, help: String) -> Self {
        Self { rule, span, message, help, level: None, fix: Vec::new(), hides_code: false }
    }

    pub fn fix(&mut self, edits: Option<Vec<Edit>>) {
        self.fix = edits.unwrap_or_default();
    }
}
