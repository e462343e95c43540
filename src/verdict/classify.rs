//! Whose fault a failure is. The evidence outranks the message: a button is missing from every error page.

use super::page::{FailedRequest, LOG_IN, Page, mentions};
use super::{FailureClass as Class, NextStep as Next, Symptom};
use crate::compile::emit::{Site, SiteKind};
use crate::words::Secrets;
use crate::words::lexicon::{Certainty, Deed, verb};

const CLASH: &[&str] =
    &["already exists", "already taken", "already been taken", "already in use", "already registered"];
const CREDENTIALS: &[&str] = &["password", "username", "email", "credentials"];
const LOG_OUT: &[&str] = &["logout", "log out", "logs out", "sign out", "signs out"];

/// One failure, with all that is known of it.
pub(super) struct Case<'a> {
    pub message: &'a str,
    pub symptom: Symptom,
    pub page: Page<'a>,
    /// Empty, and of no kind, for a failure outside any step.
    pub sentence: &'a str,
    pub kind: Option<SiteKind>,
    /// The sites that the test had been through.
    pub before: Vec<&'a Site>,
}

pub(super) struct Finding {
    pub class: Class,
    pub next: Next,
    /// What in the evidence decided it.
    pub because: Option<String>,
}

pub(super) fn classify(case: &Case) -> Finding {
    let by_symptom = by_symptom(case);
    let needs_no_evidence =
        [Symptom::MissingVariable, Symptom::Network, Symptom::MissingAwait, Symptom::UnexpectedDialog];
    if by_symptom.class == Class::Script || needs_no_evidence.contains(&case.symptom) {
        return by_symptom;
    }
    let rules = [error_page, logged_out, data_clash, failed_call, still_loading];
    rules.iter().find_map(|rule| rule(case)).unwrap_or(by_symptom)
}

impl Case<'_> {
    pub fn is_check(&self) -> bool {
        match self.kind {
            Some(SiteKind::Check | SiteKind::NegativeCheck | SiteKind::UrlCheck) => true,
            Some(SiteKind::Act | SiteKind::Navigate) => false,
            _ => self.symptom == Symptom::Mismatch || self.message.contains("expect("),
        }
    }
}

fn found(class: Class, next: Next, because: String) -> Option<Finding> {
    Some(Finding { class, next, because: Some(because) })
}

fn by_symptom(case: &Case) -> Finding {
    let (class, next) = match case.symptom {
        Symptom::MissingVariable => (Class::Auth, Next::CallOperator),
        Symptom::Network => (Class::Environment, Next::CallOperator),
        Symptom::Navigation | Symptom::WrongUrl => (Class::Navigation, Next::ReworkJourney),
        Symptom::NoSuchOption => (Class::Data, Next::ReworkJourney),
        Symptom::Ambiguous => (Class::Selector, Next::Heal),
        // A check may find nothing to read a value from, which healing can mend; that something shows is the contract.
        Symptom::NotFound if case.message.contains("toBeVisible") => (Class::AppBug, Next::FileBug),
        Symptom::NotFound | Symptom::Hidden | Symptom::WrongControl => (Class::Selector, Next::Heal),
        Symptom::Disabled | Symptom::ReadOnly | Symptom::Mismatch | Symptom::NoEvent | Symptom::UnexpectedDialog => {
            (Class::AppBug, Next::FileBug)
        }
        Symptom::MissingAwait | Symptom::Busy | Symptom::Covered | Symptom::Unsteady | Symptom::TimedOut => {
            (Class::Timing, Next::Heal)
        }
        Symptom::MissingHelper | Symptom::Thrown => (Class::Script, Next::FixCode),
    };
    Finding { class, next, because: None }
}

fn by_status(request: &FailedRequest) -> Option<Finding> {
    let (class, next) = match request.status() {
        None | Some(429 | 502..=504) => (Class::Environment, Next::CallOperator),
        Some(500..) => (Class::AppBug, Next::FileBug),
        Some(401 | 403 | 407) => (Class::Auth, Next::CallOperator),
        Some(409) => (Class::Data, Next::ReworkJourney),
        Some(_) => return None,
    };
    found(class, next, request.to_string())
}

fn error_page(case: &Case) -> Option<Finding> {
    let request = case.page.own_request()?;
    // A check has held since the last step that could load a page, so the Journey means to be on this one.
    let mut since = case.before.iter().rev().take_while(|site| !may_load_page(site));
    let is_expected = since.any(|site| site.kind == SiteKind::Check);
    match request.status() {
        Some(400..500) if is_expected => None,
        // A static host answers 404 for every route of a single-page app, which then draws its controls all the same.
        Some(404 | 410) if case.page.names_of("button").is_empty() => {
            found(Class::Navigation, Next::ReworkJourney, request.to_string())
        }
        _ => by_status(request),
    }
}

/// The test is on a log-in page, and its Journey does not mean it to be.
fn logged_out(case: &Case) -> Option<Finding> {
    case.kind.filter(|_| case.page.is_for_logging_in())?;
    let says = |site: &Site, phrases| mentions(&site.sentence, phrases);
    let is_on_purpose = |sentence: &str| [LOG_IN, CREDENTIALS, LOG_OUT].iter().any(|words| mentions(sentence, words));
    let logs_in = |site: &Site| site.kind == SiteKind::Call && says(site, LOG_IN);
    let refused = || found(Class::Auth, Next::CallOperator, "the app did not accept the actor's log-in".to_owned());
    if case.kind == Some(SiteKind::Call) && mentions(case.sentence, LOG_IN) && case.is_check() {
        return refused();
    }
    if is_on_purpose(case.sentence) {
        return None;
    }
    let Some(start) = case.before.iter().rposition(|site| logs_in(site) || types_secret(site)) else {
        let is_expected = case.before.iter().any(|site| is_on_purpose(&site.sentence));
        return found(Class::Auth, Next::CallOperator, "the app asks for a log-in".to_owned()).filter(|_| !is_expected);
    };
    let since = &case.before[start..];
    let submitted = since.iter().any(|site| logs_in(site) || submits(site));
    refused().filter(|_| submitted && !since.iter().any(|site| says(site, LOG_OUT)))
}

fn may_load_page(site: &Site) -> bool {
    matches!(site.kind, SiteKind::Navigate | SiteKind::Call)
        || site.kind == SiteKind::Act && (submits(site) || mentions(&site.sentence, &["press", "presses", "hit"]))
}

fn submits(site: &Site) -> bool {
    let words = site.sentence.split(|letter: char| !letter.is_alphanumeric());
    words
        .filter_map(verb)
        .any(|verb| verb.deed == Deed::Submit || verb.deed == Deed::Click && verb.certainty == Certainty::Sure)
}

fn types_secret(site: &Site) -> bool {
    let mut fields = site.sentence.split("actor.").skip(1).filter_map(|rest| rest.split('}').next());
    fields.any(Secrets::is_secret_field)
}

fn data_clash(case: &Case) -> Option<Finding> {
    let complaint = case.page.text_with(CLASH)?;
    let is_expected = mentions(case.sentence, CLASH) || case.before.iter().any(|site| mentions(&site.sentence, CLASH));
    found(Class::Data, Next::ReworkJourney, format!("the page says \"{complaint}\"")).filter(|_| !is_expected)
}

/// Apps often read things that fail harmlessly, such as "who am I" before a log-in. A failed write is rarely so.
fn failed_call(case: &Case) -> Option<Finding> {
    let is_fault = |call: &FailedRequest| call.status().is_none_or(|status| status >= 500);
    case.page
        .failed_calls()
        .filter(|call| call.method != "GET" || (case.is_check() && is_fault(call)))
        .find_map(by_status)
}

fn still_loading(case: &Case) -> Option<Finding> {
    found(Class::Timing, Next::Heal, "the page was still loading".to_owned()).filter(|_| case.page.is_loading())
}
