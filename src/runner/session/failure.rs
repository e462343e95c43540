//! Why a step failed, in the author's terms.

use super::{Fault, Session};
use crate::compile::emit::SiteKind;
use crate::ir::{Check, Locator, Origin, Primitive, Step, Target, Text, Variable};
use crate::page::Values;
use crate::source::code::{self, Code};
use crate::source::{Candidate, Severity};
use crate::ts::Expr;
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

    /// Takes out the secrets, and what differs from run to run.
    pub fn hide_run(&mut self, values: &Values) {
        let names = self.candidates.iter_mut().flat_map(|one| one.place.iter_mut().chain([&mut one.name]));
        for text in names.chain([&mut self.message, &mut self.help]) {
            *text = values.secrets.scrub(text).replace(&values.known[&Variable::RunId], "{{runId}}");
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
        let mut account = verdict::account_of(&error, &step.origin.sentence, Some(SiteKind::of(&step.primitive)));
        let symptom = Symptom::of(&error);
        if let Some(remedy) = symptom.remedy() {
            return error_at(code::SETUP, step, account.on_one_line(), remedy);
        }
        if symptom == Symptom::Network {
            let help = "check that the app is running, and that the base URL is right";
            return error_at(code::ENV_UNREACHABLE, step, account.on_one_line(), help);
        }
        let page = self.ask().list(&Locator::default()).unwrap_or_default();
        if account.note.is_none() && account.found_nothing() {
            let texts = page.nodes.iter().filter(|node| node.has_own_text && !node.hidden).map(|node| &*node.text);
            let closest = expected_text(step).and_then(|text| verdict::closest(texts, &self.values.expand(text)));
            account.note = closest.map(|text| format!("the closest text is \"{text}\""));
        }
        let help = "if the app is right, correct the Journey; if the Journey is right, this is a bug in the app";
        let opener = self.last_action.as_ref().filter(|_| symptom == Symptom::UnexpectedDialog);
        let what = if step.primitive.is_check() && opener.is_none() { "check does not hold" } else { "step failed" };
        let message = account.under(&format!("this {what} on {}", self.values.route(&page.url)));
        Box::new(Remark {
            origin: opener.unwrap_or(&step.origin).clone(),
            ..*error_at(code::VERIFY_FAILED, step, message, help)
        })
    }

    /// Just before a step is performed. A dialog that has come by now is an earlier step's doing.
    pub(super) fn begin(&mut self, step: &Step) -> Result<(), Stop> {
        self.expect_no_dialog(false)?;
        let acts = matches!(SiteKind::of(&step.primitive), SiteKind::Act | SiteKind::Navigate | SiteKind::Call);
        if acts && !matches!(step.primitive, Primitive::SwitchToNewTab) {
            self.last_action = Some(step.origin.clone());
        }
        Ok(())
    }

    /// A dialog that no step expected outranks whatever its dismissal made fail.
    pub(super) fn end(&mut self, step: &Step, outcome: Result<(), Stop>) -> Result<(), Box<Remark>> {
        let last = self.plan.sections.last().and_then(|section| section.steps.last());
        let is_last = outcome.is_ok() && last.is_some_and(|last| std::ptr::eq(last, step));
        let outcome = match self.expect_no_dialog(is_last) {
            Err(dialog @ Fault::Threw(_)) => Err(dialog.into()),
            _ => outcome,
        };
        outcome.map_err(|stop| self.explain(step, stop))
    }

    fn expect_no_dialog(&mut self, waits: bool) -> Result<(), Fault> {
        let call = |method| Expr::word("dialogGuard").method(method, [Expr::word("page")]).await_stmt();
        self.run(&Vec::from_iter(waits.then(|| call("waitForLateOne")).into_iter().chain([call("expectNone")])))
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
