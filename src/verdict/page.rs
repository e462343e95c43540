//! Reads the evidence of a failure: what the page showed, and which of its requests failed.

use super::Evidence;

pub(super) struct Page<'a> {
    url: &'a str,
    nodes: Vec<Node>,
    requests: Vec<FailedRequest<'a>>,
}

/// A line of the ARIA snapshot.
struct Node {
    role: String,
    name: String,
    text: String,
}

pub(super) struct FailedRequest<'a> {
    /// An HTTP status, or the browser's name for a network error.
    pub outcome: &'a str,
    kind: &'a str,
    pub method: &'a str,
    url: &'a str,
}

impl<'a> Page<'a> {
    pub fn new(evidence: &'a Evidence) -> Self {
        Self {
            url: evidence.url.as_deref().unwrap_or_default(),
            nodes: evidence.aria_snapshot.iter().flat_map(|text| text.lines()).filter_map(Node::parse).collect(),
            requests: evidence.failed_requests.iter().filter_map(|line| FailedRequest::parse(line)).collect(),
        }
    }

    /// The address without its origin, if a page was loaded.
    pub fn address(&self) -> Option<&'a str> {
        address_of(self.url)
    }

    /// The request for the page itself, if it failed.
    pub fn own_request(&self) -> Option<&FailedRequest<'a>> {
        let is_error_page = self.url.starts_with("chrome-error:");
        let url = self.url.split('#').next();
        let mut documents = self.requests.iter().rev().filter(|request| request.kind == "document");
        documents.find(|request| is_error_page || Some(request.url) == url)
    }

    /// Failed calls to the app, latest first. A third party's, such as blocked analytics, explain nothing.
    pub fn failed_calls(&self) -> impl Iterator<Item = &FailedRequest<'a>> {
        let is_ours = |request: &&FailedRequest| site_of(request.url) == site_of(self.url);
        self.requests.iter().rev().filter(|request| matches!(request.kind, "fetch" | "xhr")).filter(is_ours)
    }

    pub fn names_of(&self, role: &str) -> Vec<&str> {
        let mut names: Vec<&str> = Vec::new();
        for name in self.nodes.iter().filter(|node| node.role == role).flat_map(Node::texts) {
            if !names.contains(&name) {
                names.push(name);
            }
        }
        names
    }

    /// Every text that is not the value of a field.
    pub fn texts(&self) -> impl Iterator<Item = &str> {
        self.nodes.iter().filter(|node| !matches!(node.role.as_str(), "textbox" | "searchbox")).flat_map(Node::texts)
    }

    pub fn text_with(&self, phrases: &[&str]) -> Option<&str> {
        self.texts().find(|text| mentions(text, phrases))
    }

    pub fn is_for_logging_in(&self) -> bool {
        let path = self.address().and_then(|address| address.split('?').next()).unwrap_or_default();
        let has = |role, phrases| self.names_of(role).iter().any(|name| mentions(name, phrases));
        mentions(path, LOG_IN) || (has("textbox", &["password"]) && has("button", LOG_IN))
    }

    pub fn is_loading(&self) -> bool {
        let says_loading = |text: &str| text.trim_end_matches(['.', '…']).eq_ignore_ascii_case("loading");
        self.texts().any(says_loading)
    }
}

pub(super) const LOG_IN: &[&str] =
    &["login", "log in", "logs in", "log on", "signin", "sign in", "signs in", "sso", "authorize"];

/// Whether `text` holds one of the lower-case `phrases` as whole words.
pub(super) fn mentions(text: &str, phrases: &[&str]) -> bool {
    let words = format!(" {} ", text.to_lowercase().replace(|letter: char| !letter.is_alphanumeric(), " "));
    phrases.iter().any(|phrase| words.contains(&format!(" {phrase} ")))
}

impl Node {
    /// Reads `- role "name" [state]: text`, which YAML may have put in single quotes up to the colon.
    fn parse(line: &str) -> Option<Self> {
        let line = line.trim_start().strip_prefix("- ")?.trim_start_matches('\'');
        let (role, rest) = line.split_at(line.find(|letter: char| !letter.is_ascii_lowercase()).unwrap_or(line.len()));
        let (name, rest) = leading_string(rest.trim_start()).unwrap_or((String::new(), rest));
        let text = rest.split_once(": ").map_or("", |(_, text)| text);
        let text = leading_string(text).map_or_else(|| text.to_owned(), |(unquoted, _)| unquoted);
        (!role.is_empty()).then(|| Self { role: role.to_owned(), name: name.replace("''", "'"), text })
    }

    /// Its name, or else its text.
    fn texts(&self) -> Option<&str> {
        [&self.name, &self.text].into_iter().map(String::as_str).find(|text| !text.is_empty())
    }
}

fn leading_string(text: &str) -> Option<(String, &str)> {
    let mut strings = serde_json::Deserializer::from_str(text).into_iter::<String>();
    let string = strings.next()?.ok()?;
    Some((string, &text[strings.byte_offset()..]))
}

impl<'a> FailedRequest<'a> {
    fn parse(line: &'a str) -> Option<Self> {
        let mut parts = line.rsplitn(4, ' ');
        let (url, method, kind, outcome) = (parts.next()?, parts.next()?, parts.next()?, parts.next()?);
        Some(Self { outcome, kind, method, url })
    }

    /// `None` if there was no response.
    pub fn status(&self) -> Option<u16> {
        self.outcome.parse().ok()
    }
}

impl std::fmt::Display for FailedRequest<'_> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        let verb = if self.status().is_some() { "answered" } else { "failed with" };
        write!(formatter, "{} {} {verb} {}", self.method, split_origin(self.url).1, self.outcome)
    }
}

pub(super) fn address_of(url: &str) -> Option<&str> {
    url.starts_with("http").then(|| split_origin(url).1)
}

fn split_origin(url: &str) -> (&str, &str) {
    let rest = url.split_once("://").map_or(url, |(_, rest)| rest);
    rest.split_at(rest.find('/').unwrap_or(rest.len()))
}

/// The last two labels of the host, so that an app's API on another port or subdomain counts as the app's.
fn site_of(url: &str) -> Vec<&str> {
    let authority = split_origin(url).0;
    authority.rsplit_once(':').map_or(authority, |(host, _)| host).rsplit('.').take(2).collect()
}
