//! Why a step failed, in the author's terms.

use super::{Fault, Session};
use crate::compile::emit::SiteKind;
use crate::ir::{Check, Locator, Origin, Primitive, Step, Target, Text};
use crate::source::code::{self, Code};
use crate::source::{Candidate, Severity};
use crate::verdict::{self, Symptom};

/// A finding about one sentence.
#[derive(Clone, Debug)]
pub struct Remark {
    pub code: &'static Code,
    pub severity: Severity,
    pub origin: Origin,
    pub message: String,
    pub help: String,
    pub candidates: Vec<Candidate>,
}

/// Why a step ends early.
pub enum Stop {
    At(Box<Remark>),
    Fault(Fault),
}

impl From<Fault> for Stop {
    fn from(fault: Fault) -> Self {
        Self::Fault(fault)
    }
}

impl Remark {
    pub fn warning(code: &'static Code, origin: &Origin, message: impl Into<String>, help: impl Into<String>) -> Self {
        Self {
            code,
            severity: Severity::Warning,
            origin: origin.clone(),
            message: message.into(),
            help: help.into(),
            candidates: Vec::new(),
        }
    }
}

pub fn stop(code: &'static Code, step: &Step, message: impl Into<String>, help: impl Into<String>) -> Stop {
    Stop::At(error_at(code, step, message, help))
}

fn error_at(code: &'static Code, step: &Step, message: impl Into<String>, help: impl Into<String>) -> Box<Remark> {
    Box::new(Remark { severity: Severity::Error, ..Remark::warning(code, &step.origin, message, help) })
}

impl Session<'_> {
    pub(super) fn explain(&mut self, step: &Step, why: Stop) -> Box<Remark> {
        let error = match why {
            Stop::At(remark) => return remark,
            Stop::Fault(Fault::Threw(error)) => error,
            Stop::Fault(Fault::Gone) => "the browser closed".to_owned(),
        };
        let cause = verdict::complaint_of(&error, &step.origin.sentence, SiteKind::of(&step.primitive));
        let symptom = Symptom::of(&error);
        if let Some(remedy) = symptom.remedy() {
            return error_at(code::SETUP, step, cause, remedy);
        }
        if symptom == Symptom::Network {
            let help = "check that the app is running, and that the base URL is right";
            return error_at(code::ENV_UNREACHABLE, step, cause, help);
        }
        let page = self.ask().list(&Locator::default()).unwrap_or_default();
        let texts = page.nodes.iter().filter(|node| node.has_own_text && !node.hidden).map(|node| node.text.as_str());
        let nearest = expected_text(step).and_then(|text| verdict::closest(texts, &self.values.expand(text)));
        let seen = nearest.map_or(String::new(), |text| format!("the nearest text on the page is \"{text}\"\n"));
        let help = "if the app is right, correct the Journey; if the Journey is right, this is a bug in the app";
        let what = if step.primitive.is_check() { "check does not hold" } else { "step failed" };
        let message = format!("this {what} on {}: {cause}", self.values.route(&page.url));
        error_at(code::VERIFY_FAILED, step, message, seen + help)
    }
}

fn expected_text(step: &Step) -> Option<&Text> {
    let (Primitive::ExpectToast { text: Some(text), .. }
    | Primitive::Expect { check: Check::Text(text), .. }
    | Primitive::Expect { check: Check::Visible, target: Target { name: Some(text), .. } }) = &step.primitive
    else {
        return None;
    };
    Some(text)
}
