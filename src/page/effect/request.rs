//! A request as the browser saw it, and what is kept of one that writes.

use std::collections::BTreeSet;
use std::fmt;

use serde::{Deserialize, Serialize};

use crate::page::Values;
use crate::page::fingerprint::short_digest;
use crate::source::stored::is_default;

/// Fields whose value says what the server is to do, in lower case.
const SELECTORS: &[&str] =
    &["action", "_action", "op", "operation", "operationname", "do", "cmd", "command", "intent", "method", "_method"];
/// The timers that a page sets to go on at once add up to no more milliseconds than this.
const AT_ONCE: f64 = 10.0;

/// As `runner/js/effects.cjs` describes it. It holds values, and is never stored.
#[derive(Clone, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Sent {
    pub(super) method: String,
    pub(super) url: String,
    /// Of the query and the body.
    pub(super) fields: Vec<(String, String)>,
    /// It has a body that the browser does not show.
    is_opaque: bool,
    is_beacon: bool,
    /// The name and the value of the button that last submitted a form.
    submitter: Option<(String, String)>,
    /// The action that set it off, counted from 1.
    pub(super) step: usize,
    /// As against by the loading of a document.
    by_input: bool,
    /// The milliseconds of the timers between the two.
    pub(super) delay: f64,
    repeats: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    /// What the action is for.
    Own,
    /// It goes with the action every time, and says nothing of it.
    Aside,
    /// Whether a walk sees it is a matter of timing.
    Background,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Write {
    /// The method and the masked route.
    pub request: String,
    #[serde(skip_serializing_if = "is_default")]
    operation: String,
    #[serde(skip_serializing_if = "is_default")]
    fields: BTreeSet<String>,
    #[serde(skip_serializing_if = "is_default")]
    opaque: bool,
}

impl Sent {
    pub(super) fn kind(&self) -> Kind {
        match () {
            _ if self.repeats => Kind::Background,
            _ if self.by_input && !self.is_beacon => Kind::Own,
            _ if self.delay <= AT_ONCE => Kind::Aside,
            _ => Kind::Background,
        }
    }

    pub(super) fn request(&self, values: &Values) -> String {
        format!("{} {}", self.method, values.route(self.url.split('#').next().unwrap_or_default()))
    }

    /// `None` if it only reads. A value that was `typed` is data, whichever field holds it.
    pub(super) fn write(&self, values: &Values, typed: &[String]) -> Option<Write> {
        let leaf = |name: &str| name.rsplit('.').next().unwrap_or_default().to_lowercase();
        let documents = self.fields.iter().filter(|(name, _)| name == "query").map(|(_, text)| text.trim_start());
        let documents: Vec<&str> = documents.filter(|text| is_graphql(text)).collect();
        let mutations: Vec<String> = documents.iter().filter_map(|text| mutation_of(text)).collect();
        if ["GET", "HEAD", "OPTIONS"].contains(&self.method.as_str()) || !documents.is_empty() && mutations.is_empty() {
            return None;
        }
        let is_word = |value: &str| {
            (1..=60).contains(&value.len())
                && value.chars().all(|letter| letter.is_ascii_alphanumeric() || "_-.:/".contains(letter))
                && !typed.iter().any(|one| one == value)
        };
        let stated = |(name, value): &(String, String)| match is_word(value) {
            true => format!("{}={}", masked(name, values), masked(value, values)),
            false => masked(name, values),
        };
        let is_selector =
            |(name, _): &&(String, String)| name.matches('.').count() < 2 && SELECTORS.contains(&&*leaf(name));
        let submitter =
            self.submitter.iter().filter(|(own, _)| !own.is_empty() && self.fields.iter().any(|(name, _)| name == own));
        let mut operation: BTreeSet<String> =
            self.fields.iter().filter(is_selector).chain(submitter).map(stated).collect();
        operation.extend(mutations.iter().map(|name| values.redact(name)));
        Some(Write {
            request: self.request(values),
            operation: Vec::from_iter(operation).join(" "),
            fields: self.fields.iter().map(|(name, _)| masked(name, values)).filter(|name| !name.is_empty()).collect(),
            opaque: self.is_opaque,
        })
    }
}

impl Write {
    /// Whether `new` is this write. Unless `is_strict`, its form may have gained or lost a few fields since.
    pub fn covers(&self, new: &Self, is_strict: bool) -> bool {
        let (fewer, more) = (self.fields.len().min(new.fields.len()), self.fields.len().max(new.fields.len()));
        let is_grown = self.fields.intersection(&new.fields).count() == fewer && fewer * 3 >= more * 2;
        let is_alike = self.operation == new.operation && (self.fields == new.fields || !is_strict && is_grown);
        // The browser shows more of a body when it holds the request back.
        self.request == new.request && (is_alike || self.opaque)
    }

    pub fn digest(&self) -> String {
        short_digest(&format!("{} {}", self.request, self.operation))
    }
}

impl fmt::Display for Write {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let fields = Vec::from_iter(self.fields.iter().take(8).map(String::as_str)).join(", ");
        match (self.operation.as_str(), fields.as_str()) {
            ("", "") => out.write_str(&self.request),
            ("", details) | (details, _) => write!(out, "{} ({details})", self.request),
        }
    }
}

/// A name or a word with no secret, run id, record id or row number in it.
pub(super) fn masked(text: &str, values: &Values) -> String {
    let text = values.redact(text);
    let is_sign = |letter: char| !letter.is_alphanumeric() && letter != '-';
    let part = |part: &str| {
        let word = part.trim_end_matches(is_sign);
        let pieces = word.split('-').map(|piece| if piece.parse::<u64>().is_ok() { ":id" } else { piece });
        let unnumbered = pieces.collect::<Vec<_>>().join("-");
        format!("{}{}", if values.route(word) == ":id" { ":id" } else { &unnumbered }, &part[word.len()..])
    };
    text.split_inclusive(is_sign).map(part).collect()
}

fn is_graphql(text: &str) -> bool {
    text.contains('{')
        && ["{", "query", "mutation", "subscription", "fragment"].iter().any(|start| text.starts_with(start))
}

/// The first field that a GraphQL document's mutation selects, after its alias if it has one.
fn mutation_of(document: &str) -> Option<String> {
    let is_name = |letter: char| letter.is_alphanumeric() || letter == '_';
    let stands_alone = |&(at, word): &(usize, &str)| {
        !document[..at].ends_with(is_name) && !document[at + word.len()..].starts_with(is_name)
    };
    let (at, _) = document.match_indices("mutation").find(stands_alone)?;
    let selection = document[at..].split_once('{').map_or("", |(_, rest)| rest);
    Some(selection.split(['(', '{', '}']).next().unwrap_or_default().split_whitespace().collect())
}
