//! What generated files say about themselves, so that they can be read back.

use percent_encoding::{AsciiSet, CONTROLS, percent_decode_str, utf8_percent_encode};

use crate::journey::SignalKind;

/// Starts a tag that names whose credentials `{{actor.…}}` reads.
pub const ACTOR_TAG: &str = "@actor-";
/// Starts a tag that names the stored browser state that a test starts from.
pub const SESSION_TAG: &str = "@session-";
pub const DEFAULT_ACTOR: &str = "user";

/// Starts a step that runs when the scenario is over.
pub const AFTERWARDS: &str = "afterwards, ";
/// Starts such a step if its failure does not fail the scenario.
pub const AFTERWARDS_IF_POSSIBLE: &str = "afterwards, if possible, ";

/// The step that stands for the config's banners.
pub const BANNERS: &str = "the banners are dismissed";

/// Each kind of completion signal, its name in a Journey, and the words of its step around the quoted value.
pub const SIGNALS: [(SignalKind, &str, &str, &str); 7] = [
    (SignalKind::Url, "url", "the URL contains", ""),
    (SignalKind::Title, "title", "the page title contains", ""),
    (SignalKind::Text, "text", "the text", " is shown"),
    (SignalKind::Toast, "toast", "a toast says", ""),
    (SignalKind::Element, "element", "the selector", " is visible"),
    (SignalKind::ElementGone, "element", "the selector", " is hidden"),
    (SignalKind::Api, "api", "a response has come from", ""),
];

/// The comment above generated code whose locator no page has confirmed.
pub const UNVERIFIED: &str = "ARTK-UNVERIFIED: from the words of the step; no page has confirmed it";

/// A tag ends at a space, and at the next `@`.
pub fn encode_tag(value: &str) -> String {
    const NOT_IN_TAGS: &AsciiSet = &CONTROLS.add(b' ').add(b'@').add(b'%').add(b'#');
    utf8_percent_encode(value, NOT_IN_TAGS).to_string()
}

pub fn decode_tag(value: &str) -> String {
    percent_decode_str(value).decode_utf8_lossy().into_owned()
}

pub fn signal_step(kind: SignalKind, value: &str) -> String {
    let words = SIGNALS.iter().find(|(known, ..)| *known == kind);
    words.map_or(String::new(), |(_, _, before, after)| format!("{before} \"{value}\"{after}"))
}

/// A step without the ` [2]` that tells it from an earlier one with the same words.
pub fn without_count(step: &str) -> &str {
    let counted = step.strip_suffix(']').and_then(|rest| rest.rsplit_once(" ["));
    counted.filter(|(_, count)| count.parse::<u32>().is_ok()).map_or(step, |(words, _)| words)
}
