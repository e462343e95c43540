//! An app's ways in and out: its log-in form, its log-in and log-out controls, the menus that may hold them, and the
//! words by which a flow names each for any actor.

mod controls;
mod form;
mod menus;
mod news;
mod phrase;
#[cfg(test)]
mod tests;

pub use controls::{confirmation, way_out, ways_in};
pub use form::{Form, Stage, field_called, forms};
pub use menus::{is_deed, menus};
pub use news::{is_new, landmark, news, says_refusal};
pub use phrase::{Phrase, Reader, phrase};

use super::{Node, Page, Values};
use crate::words::lexicon::LOG_IN;
use crate::words::{fold, has_words, tokens};

/// "Sign off" is left out, since it also approves a document.
const LOG_OUT: &[&str] = &["logout", "logoff", "signout"];
const ACCOUNT: &[&str] = &["account", "profile", "user", "avatar", "me"];
/// The fields by which a page may call an actor.
const PUBLIC_FIELDS: [&str; 3] = ["username", "email", "name"];

/// Lower-case words, with "log in" and the like as one.
fn words(text: &str) -> Vec<String> {
    let mut words: Vec<String> = Vec::new();
    for word in tokens(text) {
        match (words.last().map(String::as_str), word.as_str()) {
            (Some("log" | "sign"), "in" | "on" | "out" | "off" | "up") | (Some("e"), "mail") => {
                let start = words.pop().unwrap_or_default();
                words.push(start + &word);
            }
            _ => words.push(word),
        }
    }
    words
}

fn any_of(words: &[String], wanted: &[&str]) -> bool {
    words.iter().any(|word| wanted.contains(&word.as_str()))
}

fn says(text: &str, wanted: &[&str]) -> bool {
    any_of(&words(text), wanted)
}

pub fn says_log_in(text: &str) -> bool {
    says(text, LOG_IN)
}

/// Whether a person could work it now. A form in two stages may keep its password field out of sight.
fn is_at_hand(page: &Page, at: usize) -> bool {
    let [left, _, width, _] = page[at].rect;
    !page[at].hidden && width > 2 && left + width > 0 && !page.is_behind(at)
}

pub(super) fn leads_somewhere(node: &Node) -> bool {
    !matches!(node.href.as_str(), "" | "#" | "#!") && !node.href.starts_with("javascript:")
}

/// The actor's fields that a text spells out, as variables in a row.
fn actor_in(text: &str, values: &Values) -> String {
    let is_in_text = |field: &&str| {
        values.actor.get(&Values::variable_name(field)).is_some_and(|value| has_words(&fold(text), &fold(value)))
    };
    PUBLIC_FIELDS.into_iter().filter(is_in_text).map(|field| format!("{{{{actor.{field}}}}}")).collect()
}

/// The host and port of an address that has them, and what follows.
pub fn split_origin(address: &str) -> Option<(&str, &str)> {
    let (scheme, rest) = address.split_once("//")?;
    let is_scheme =
        scheme.is_empty() || scheme.strip_suffix(':').is_some_and(|name| name.chars().all(char::is_alphabetic));
    is_scheme.then(|| rest.split_at(rest.find(['/', '?', '#']).unwrap_or(rest.len())))
}

/// The host that a link or a form's action leads to, unless it is the page's own.
pub fn other_host<'a>(page: &Page, address: &'a str) -> Option<&'a str> {
    let own = split_origin(&page.url).map_or("", |(host, _)| host);
    split_origin(address).map(|(host, _)| host).filter(|host| !host.eq_ignore_ascii_case(own))
}
