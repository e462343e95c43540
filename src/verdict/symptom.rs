//! What Playwright's message says went wrong, before any evidence is weighed.

use super::Account;
use crate::compile::emit::foundation::EXPORTS;

/// How a way of the foundation says that the control is not of its kind.
const ANOTHER_WAY: &str = "The control is worked in another way";
const FINISH_LOADING: &str = "Expected the page to finish loading";

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Symptom {
    MissingVariable,
    /// As after the package was updated and the project's foundation was not.
    MissingHelper,
    /// The browser could not connect, or crashed.
    Network,
    /// A navigation began and went astray.
    Navigation,
    MissingAwait,
    /// The page never finished loading.
    Busy,
    Ambiguous,
    NotFound,
    Hidden,
    Disabled,
    ReadOnly,
    Covered,
    /// It kept moving, or kept being replaced.
    Unsteady,
    WrongControl,
    NoSuchOption,
    WrongUrl,
    /// A check did not hold.
    Mismatch,
    /// A dialog, tab, download or response did not come.
    NoEvent,
    /// The browser opened an alert, confirm or prompt that no step answers.
    UnexpectedDialog,
    TimedOut,
    #[default]
    Thrown,
}

/// The first symptom with one of its signs in the first line.
const IN_HEADLINE: &[(Symptom, &[&str])] = &[
    (Symptom::WrongControl, &[ANOTHER_WAY]),
    (Symptom::Ambiguous, &["strict mode violation"]),
    (Symptom::Navigation, &["ERR_ABORTED", "NS_BINDING_ABORTED", "NS_ERROR_ABORT", "Frame load interrupted"]),
    (Symptom::Navigation, &["ERR_TOO_MANY_REDIRECTS", "NS_ERROR_REDIRECT_LOOP", "interrupted by another navigation"]),
    (Symptom::Network, &["net::ERR_", "NS_ERROR_", "SEC_ERROR_", "SSL_ERROR_", "MOZILLA_PKIX_ERROR_"]),
    (Symptom::Network, &["Could not connect", "Target crashed", "Page crashed"]),
    (Symptom::MissingAwait, &["Test ended"]),
    (Symptom::Busy, &[FINISH_LOADING, "page.goto", "page.reload", "waitForLoadState"]),
    (Symptom::WrongUrl, &["toHaveURL", "waitForURL"]),
    (Symptom::NoEvent, &["waitForEvent", "waitForResponse", "waitForRequest"]),
    (Symptom::WrongControl, &["Element is not a", "Not a checkbox", "is not an HTMLInputElement", "cannot be filled"]),
];

/// For a navigation that ended in no known way, in lower case. With none of these signs, the network is at fault:
/// WebKit passes on the words of the operating system, which no list could hold.
const IN_NAVIGATION: &[(Symptom, &[&str])] = &[
    (Symptom::Busy, &["ms exceeded", "has been closed", "was detached"]),
    (Symptom::Navigation, &["redirect", "cancel", "download is starting", "invalid url"]),
    (Symptom::Thrown, &["url: expected"]),
];

/// For an action's call log, in which the last line with a sign tells what it was waiting for.
const IN_CALL_LOG: &[(Symptom, &[&str])] = &[
    (Symptom::Covered, &["intercepts pointer events"]),
    (Symptom::Disabled, &["element is not enabled"]),
    (Symptom::ReadOnly, &["element is not editable"]),
    (Symptom::Hidden, &["element is not visible", "outside of the viewport", "resolved to hidden"]),
    (Symptom::Unsteady, &["element is not stable", "detached from the DOM"]),
    (Symptom::NoSuchOption, &["did not find some options"]),
    (Symptom::Busy, &["waiting for scheduled navigations to finish"]),
];

impl Symptom {
    pub fn of(message: &str) -> Self {
        let headline = headline(message);
        if headline.starts_with("ARTK_") && headline.contains(" is not set") {
            return Self::MissingVariable;
        }
        let called = headline.strip_suffix(" is not a function").and_then(|start| start.rsplit(' ').next());
        if called.is_some_and(|called| EXPORTS.iter().any(|(name, _)| called.split('.').next() == Some(name))) {
            return Self::MissingHelper;
        }
        if headline == "Expected no dialog from the browser" {
            return Self::UnexpectedDialog;
        }
        if Account::stated_in(message).is_some() && !headline.starts_with(FINISH_LOADING) {
            return Self::Mismatch;
        }
        // What stands in quotes is the author's text, and may hold any of the signs.
        let ours = if headline.starts_with("Expected ") { headline.split('"').next() } else { None };
        let is_navigation = ["page.goto: ", "page.reload: "].iter().any(|call| headline.starts_with(call));
        match first_with_sign(IN_HEADLINE, ours.unwrap_or(headline)) {
            Some(Self::Busy) if is_navigation => {
                return first_with_sign(IN_NAVIGATION, &headline.to_lowercase()).unwrap_or(Self::Network);
            }
            Some(symptom) => return symptom,
            None => {}
        }
        if ours.is_some() || message.contains("expect(") {
            return Self::of_check(message);
        }
        if let Some(symptom) = message.lines().rev().find_map(|line| first_with_sign(IN_CALL_LOG, line)) {
            return symptom;
        }
        match awaited_locator(message) {
            Some(_) if !message.contains("locator resolved to") => Self::NotFound,
            _ if headline.to_lowercase().contains("timeout") => Self::TimedOut,
            _ => Self::Thrown,
        }
    }

    /// What to do, where the project's set-up is at fault.
    pub fn remedy(self) -> Option<&'static str> {
        match self {
            Self::MissingVariable => Some("set it in the environment, or in a git-ignored .env file"),
            Self::MissingHelper => {
                Some("run `artk-autogen upgrade`; to replace a file that you have edited, rename it and run `init`")
            }
            _ => None,
        }
    }

    fn of_check(message: &str) -> Self {
        if message.contains("strict mode violation") {
            Self::Ambiguous
        } else if message.contains("element(s) not found") {
            Self::NotFound
        } else {
            Self::Mismatch
        }
    }
}

fn first_with_sign(table: &[(Symptom, &[&str])], line: &str) -> Option<Symptom> {
    table.iter().find(|(_, signs)| signs.iter().any(|sign| line.contains(sign))).map(|(symptom, _)| *symptom)
}

pub fn headline(message: &str) -> &str {
    let first = message.lines().next().unwrap_or_default();
    first.trim_start_matches("TimeoutError: ").trim_start_matches("Error: ").trim()
}

pub(super) fn awaited_locator(message: &str) -> Option<&str> {
    let mut awaited = message.lines().filter_map(|line| line.trim().strip_prefix("- waiting for "));
    awaited.find(|what| what.starts_with("getBy") || what.starts_with("locator("))
}

/// The value of a line such as `Received string:  "…"`.
pub(super) fn labelled<'a>(message: &'a str, label: &str) -> Option<&'a str> {
    let mut pairs = message.lines().skip(1).filter_map(|line| line.split_once(':'));
    pairs.find(|(name, _)| name.starts_with(label)).map(|(_, value)| value.trim())
}

#[test]
fn only_the_foundations_helpers_call_for_an_upgrade() {
    assert_eq!(Symptom::of("standIn.write is not a function"), Symptom::MissingHelper);
    assert_eq!(Symptom::of("TypeError: anyField is not a function"), Symptom::MissingHelper);
    assert_eq!(Symptom::of("billing.pay is not a function"), Symptom::Thrown);
}

#[test]
fn a_navigation_that_fails_is_told_apart_in_every_browser() {
    let cases = [
        ("NS_ERROR_CONNECTION_REFUSED", Symptom::Network),
        ("SEC_ERROR_UNKNOWN_ISSUER", Symptom::Network),
        ("SSL peer certificate or SSH remote key was not OK", Symptom::Network),
        ("Couldn't resolve proxy name", Symptom::Network),
        ("Unacceptable TLS certificate", Symptom::Network),
        ("A server with the specified hostname could not be found.", Symptom::Network),
        ("Timeout was reached", Symptom::Network),
        ("NS_BINDING_ABORTED", Symptom::Navigation),
        ("NS_ERROR_REDIRECT_LOOP", Symptom::Navigation),
        ("Frame load interrupted", Symptom::Navigation),
        ("too many HTTP redirects", Symptom::Navigation),
        ("Protocol error (Page.navigate): Cannot navigate to invalid URL", Symptom::Navigation),
        ("Timeout 30000ms exceeded.", Symptom::Busy),
        ("Test timeout of 30000ms exceeded.", Symptom::Busy),
        ("Test ended.", Symptom::MissingAwait),
    ];
    for (said, symptom) in cases {
        let message = format!("Error: page.goto: {said}\nCall log:\n  - navigating to \"http://app.test/\"");
        assert_eq!(Symptom::of(&message), symptom, "{said}");
    }
}
