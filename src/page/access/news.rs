//! What a page shows that those before it did not.

use super::{actor_in, says};
use crate::page::{Node, Page, Values};

const REFUSALS: &[&str] = &[
    "invalid",
    "incorrect",
    "wrong",
    "failed",
    "denied",
    "locked",
    "disabled",
    "unknown",
    "unauthorized",
    "forbidden",
    "error",
    "sorry",
    "correct",
    "expired",
    "verification",
    "authenticator",
];

pub fn is_new(earlier: &[Page], node: &Node) -> bool {
    let is_same = |old: &Node| {
        let is_drawn_alike = !node.caption().is_empty() || old.classes == node.classes;
        !old.hidden && old.tag == node.tag && old.caption() == node.caption() && is_drawn_alike
    };
    !earlier.iter().flat_map(|page| &page.nodes).any(is_same)
}

pub fn says_refusal(text: &str) -> bool {
    says(text, REFUSALS)
}

/// The new text that most looks like a complaint.
pub fn news<'a>(earlier: &[Page], page: &'a Page) -> Option<&'a str> {
    let speaks = |node: &Node| !node.hidden && node.has_own_text && !node.is_control() && !node.text.is_empty();
    let texts = page.all().filter(|&at| speaks(&page[at]) && is_new(earlier, &page[at]));
    let is_alert = |at: usize| page.closest(at, |node| node.role == "alert").is_some();
    texts.min_by_key(|&at| (!says_refusal(&page[at].text), !is_alert(at))).map(|at| page[at].text.as_str())
}

/// A check that the app has gone on to this page, by its address or else by its heading.
pub fn landmark(earlier: &[Page], page: &Page, values: &Values) -> Option<String> {
    let is_general = |text: &str| actor_in(text, values).is_empty() && !text.contains([':', '"', '*', '\u{fffc}']);
    let route = values.route(&page.url);
    if is_general(&route) && earlier.iter().all(|old| values.route(&old.url) != route) {
        return Some(format!("The URL is {route}"));
    }
    let heading = page.nodes.iter().find(|node| node.role == "heading" && !node.hidden && is_new(earlier, node))?;
    is_general(heading.caption()).then(|| format!("The \"{}\" heading is visible", heading.caption()))
}
