//! The links and buttons that log in and out.

use super::{ACCOUNT, LOG_IN, LOG_OUT, any_of, is_at_hand, is_new, leads_somewhere, says, words};
use crate::page::{Family, Page};

/// What may stand beside "Log in" without making it another way in, as "with Google" would.
const BESIDE_LOG_IN: &[&str] = &[
    "again", "here", "now", "please", "or", "register", "signup", "to", "your", "my", "with", "email", "password",
    "username", "and",
];
/// "Log out other sessions" does more than it is asked.
const WIDER: &[&str] = &["all", "other", "others", "everywhere", "everyone", "device", "devices", "sessions", "users"];

/// What a control says, or for a bare icon, where it leads and what its markup calls it.
fn is_named(page: &Page, at: usize, verbs: &[&str], fits: impl Fn(&[String]) -> bool) -> bool {
    let node = &page[at];
    let is_in_table = page.closest(at, |node| node.role == "row").is_some_and(|row| has_header(page, row));
    if node.family() != Family::Button || node.disabled || is_in_table {
        return false;
    }
    if node.caption().is_empty() {
        let end = node.href.split('?').next().and_then(|path| path.rsplit('/').find(|part| !part.is_empty()));
        return [end.unwrap_or_default(), &node.id, &node.test_id].into_iter().any(|text| says(text, verbs));
    }
    node.said().map(words).any(|said| any_of(&said, verbs) && fits(&said))
}

/// A table without one may only lay the page out.
fn has_header(page: &Page, row: usize) -> bool {
    let table = page.closest(row, |node| node.tag == "table").unwrap_or(row);
    page.subtree(table).any(|at| page[at].heads_column)
}

pub(super) fn is_way_in(page: &Page, at: usize) -> bool {
    let is_plain = |word: &String| [LOG_IN, BESIDE_LOG_IN, ACCOUNT].iter().any(|list| list.contains(&word.as_str()));
    // The button of a form that was not taken for the log-in form must not be pressed either.
    let sends_fields = || {
        let form = page.closest(at, |node| node.tag == "form").filter(|_| page[at].kind == "submit");
        form.is_some_and(|form| page.controls_in(form).any(|inner| page[inner].editable))
    };
    is_named(page, at, LOG_IN, |said| said.iter().all(is_plain)) && !sends_fields()
}

pub(super) fn is_way_out(page: &Page, at: usize) -> bool {
    // An icon font's word may come first, and the user's name last.
    let fits = |said: &[String]| {
        let after = said.iter().skip_while(|word| !LOG_OUT.contains(&word.as_str())).count();
        said.len() - after <= 1
            && after <= 5
            && !any_of(said, WIDER)
            && !any_of(said, &["after", "on", "auto", "force"])
    };
    is_named(page, at, LOG_OUT, fits)
}

/// The controls that lead to a log-in form, one for each address.
pub fn ways_in(page: &Page) -> Vec<usize> {
    let all: Vec<usize> = page.all().filter(|&at| is_at_hand(page, at) && is_way_in(page, at)).collect();
    let mut found = page.innermost(&all);
    let path = |at: usize| page[at].href.split('?').next().filter(|_| leads_somewhere(&page[at]));
    let mut seen = Vec::new();
    found.retain(|&at| {
        let is_first = seen.is_empty() || path(at).is_some() && !seen.contains(&path(at)) && !seen.contains(&None);
        seen.extend(is_first.then(|| path(at)));
        is_first
    });
    found
}

/// The one with the shortest name, which is the likeliest to do nothing else.
pub fn way_out(page: &Page) -> Option<usize> {
    let all: Vec<usize> = page.all().filter(|&at| is_at_hand(page, at) && is_way_out(page, at)).collect();
    page.innermost(&all).into_iter().min_by_key(|&at| words(page[at].caption()).len())
}

/// The button that agrees, where the page has come to ask whether to log out.
pub fn confirmation(before: &Page, page: &Page) -> Option<usize> {
    let asks = |text: &str| says(text, LOG_OUT) || text.to_lowercase().contains("sure");
    let is_fresh = |at: usize| {
        let is_in_new_box = page.ancestors(at).take(2).any(|above| is_new(std::slice::from_ref(before), &page[above]));
        is_at_hand(page, at) && (page.url != before.url || is_in_new_box)
    };
    let agrees = |at: usize| {
        let said = words(page[at].caption());
        let is_assent = said.first().is_some_and(|first| ["yes", "ok", "confirm"].contains(&first.as_str()));
        let question = || page.ancestors(at).take(4).any(|above| page[above].tag != "body" && asks(&page[above].text));
        is_way_out(page, at) || page[at].family() == Family::Button && is_assent && !any_of(&said, WIDER) && question()
    };
    let found: Vec<usize> = page.all().filter(|&at| is_fresh(at) && agrees(at)).collect();
    // The control that was just pressed may still be there, in the header.
    let is_old = |&at: &usize| page.dialog_of(at).is_none() && !is_new(std::slice::from_ref(before), &page[at]);
    let found = page.innermost(&found);
    found.iter().copied().rfind(|at| !is_old(at)).or(found.last().copied().filter(|_| found.len() > 1))
}
