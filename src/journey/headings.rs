//! What the words of a heading, a label or a mark mean.

use crate::words::quotations;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Section {
    Criteria,
    Steps,
    Assertions,
    /// Checks in a manual test case, and prose anywhere else.
    Results,
    Setup,
    Cleanup,
    Data,
    /// Remarks, wherever they stand.
    Notes,
    /// Prose that nobody expects to run, unless it stands among steps.
    Prose,
    /// Anything else. A list in it may have been meant to run.
    Other,
}

impl Section {
    pub fn runs(self) -> bool {
        matches!(self, Self::Criteria | Self::Steps | Self::Assertions | Self::Setup | Self::Cleanup)
    }
}

#[rustfmt::skip]
const SECTIONS: &[(Section, &[&str])] = &[
    (Section::Criteria, &["acceptance criteria", "acceptance criterion", "criteria", "acs"]),
    (Section::Steps, &["procedural steps", "steps", "test steps", "procedure", "test procedure", "walkthrough",
        "ui walkthrough", "deterministic steps", "steps to reproduce"]),
    (Section::Assertions, &["assertions", "expected results assertions", "checks", "verifications"]),
    (Section::Results, &["expected result", "expected results", "expected outcome", "expected outcomes"]),
    (Section::Setup, &["setup", "set up", "setup steps", "set up steps", "before each"]),
    (Section::Cleanup, &["cleanup", "clean up", "cleanup steps", "clean up steps",
        "teardown", "tear down", "after each"]),
    (Section::Data, &["test data", "data", "data table", "examples", "preconditions test data"]),
    (Section::Notes, &["note", "notes", "data notes", "data environment notes", "environment notes", "test notes"]),
    (Section::Prose, &["intent", "context", "overview", "description", "summary", "purpose", "goal", "user story",
        "references", "links", "history", "changelog", "assumptions", "out of scope", "open questions", "comments"]),
];

/// The title's words in lower case, without numbering, decoration, "and" or a remark in brackets.
pub(super) fn plain_words(title: &str) -> String {
    let title = title.split('(').next().unwrap_or_default().to_lowercase();
    let words = title.split(|letter: char| !letter.is_alphabetic()).filter(|word| !matches!(*word, "" | "and"));
    words.collect::<Vec<_>>().join(" ")
}

pub(super) fn section(title: &str) -> Option<Section> {
    let words = plain_words(title);
    let known = SECTIONS.iter().find(|(_, names)| names.contains(&words.as_str())).map(|(section, _)| *section);
    known.or_else(|| matches!(words.rsplit(' ').next(), Some("note" | "notes")).then_some(Section::Prose))
}

/// The section that a misspelt title was probably meant to be.
pub(super) fn near_section(title: &str) -> Option<&'static str> {
    let running = SECTIONS.iter().filter(|(section, _)| section.runs());
    crate::source::closest(&plain_words(title), running.map(|(_, names)| names[0]))
}

pub(super) fn is_of_a_journey(title: &str) -> bool {
    criterion(title).is_some() || matches!(plain_words(title).as_str(), "acceptance criteria" | "procedural steps")
}

/// A line without `#` that serves as a heading: `**AC-1: Saving**`, `Steps:`.
pub(super) fn is_loose_heading(line: &str, may_be_wrapped: bool) -> bool {
    let is_bold = line.starts_with("**") && line.trim_end_matches(':').ends_with("**");
    let stands_out = is_bold || (line.starts_with(char::is_uppercase) && (line.ends_with(':') || !may_be_wrapped));
    let names_section = || {
        line.len() < 60
            && section(line).is_some_and(|section| !matches!(section, Section::Notes | Section::Prose) || is_bold)
    };
    let is_numbered = || criterion(line).is_some() || after_step_number(line).is_some();
    (stands_out && names_section() && label(line).is_none_or(|(_, rest)| rest.is_empty()))
        || (line.starts_with("**") && is_numbered())
        || (criterion(line).is_some() && line.contains(':') && !line.starts_with('('))
}

/// Whether a line starts something new even without a blank line above it.
pub(super) fn opens_a_line(line: &str, keywords_count: bool) -> bool {
    let is_bold = line.starts_with("**");
    let is_keyword = keyword(line).is_some() && (is_bold || (keywords_count && line.starts_with(char::is_uppercase)));
    is_keyword || (is_bold && label(line).is_some())
}

fn strip_word<'a>(text: &'a str, word: &str) -> Option<&'a str> {
    text.get(..word.len()).filter(|start| start.eq_ignore_ascii_case(word)).map(|_| &text[word.len()..])
}

fn after_separator(text: &str) -> &str {
    text.trim_start_matches(|letter: char| letter.is_whitespace() || ":.)]-–—".contains(letter))
}

/// `AC-1`, `AC1`, `ac 01` or `AC-1.2` at the start of a text, as `AC-<number>`, and the rest.
fn criterion_id(text: &str) -> Option<(String, &str)> {
    let number = strip_word(text, "ac")?.trim_start_matches(['-', '_', ' ', '#', '–', '‑', '\u{a0}']);
    let length = number.find(|c: char| !c.is_ascii_alphanumeric() && c != '.').unwrap_or(number.len());
    let (number, rest) = number.split_at(number[..length].trim_end_matches('.').len());
    number.starts_with(|c: char| c.is_ascii_digit()).then(|| (format!("AC-{number}"), rest))
}

/// `AC-01` and `AC-1` are one criterion.
pub(super) fn same_id(left: &str, right: &str) -> bool {
    let number = |id| str::trim_start_matches(id, ['A', 'C', '-', '0']);
    number(left).eq_ignore_ascii_case(number(right))
}

/// The ID and the title in `AC-1: Title`.
pub(super) fn criterion(text: &str) -> Option<(String, String)> {
    let (id, rest) = criterion_id(text.trim_start_matches(['*', '_', '[', '(']))?;
    let rest = if text.starts_with("**") { rest.replacen("**", "", 1) } else { rest.to_owned() };
    Some((id, after_separator(&rest).trim_end().to_owned()))
}

/// The IDs in `AC-1, AC-2`, if it holds nothing else.
pub(super) fn id_list(text: &str) -> Option<Vec<String>> {
    let parts = text.split([',', ';', '&', '/']).flat_map(|part| part.split(" and "));
    parts.map(|part| criterion_id(part.trim()).filter(|(_, rest)| rest.is_empty()).map(|(id, _)| id)).collect()
}

/// A step without its `(AC-n)` marks, and their IDs. A mark stands at the start, or at the end among any hints.
pub(super) fn take_marks(text: &str) -> (String, Vec<String>) {
    let mut text = text.to_owned();
    let mut ids = Vec::new();
    let opens: Vec<usize> = text.rmatch_indices(['(', '[']).map(|(at, _)| at).take(16).collect();
    for open in opens {
        let Some(close) = text[open..].find([')', ']']).map(|length| open + length) else { continue };
        let is_quoted =
            || quotations(&text).any(|(place, _)| place.contains(&open) && !text[place.start..].starts_with('`'));
        let Some(found) = id_list(&text[open + 1..close]).filter(|_| !is_quoted()) else { continue };
        let emphasis = text[..open].len() - text[..open].trim_end_matches(['*', '_', '`']).len();
        let is_wrapped = text[close + 1..].starts_with(&text[open - emphasis..open]);
        let (start, end) = if is_wrapped { (open - emphasis, close + 1 + emphasis) } else { (open, close + 1) };
        text.replace_range(text[..start].trim_end().len()..end, "");
        ids.splice(0..0, found);
    }
    (text.trim().to_owned(), ids)
}

/// The name in `Step 1: Name`.
pub(super) fn after_step_number(text: &str) -> Option<&str> {
    let number = strip_word(text.trim_start_matches('*'), "step")?.trim_start();
    let rest = number.trim_start_matches(|letter: char| letter.is_ascii_digit());
    let is_ended = rest.is_empty() || rest.trim_start().starts_with([':', '.', ')', '-', '–', '—', '*']);
    let name = after_separator(after_separator(rest).trim_start_matches('*'));
    (rest.len() < number.len() && is_ended)
        .then(|| if text.starts_with('*') { name.trim_end_matches('*') } else { name })
}

/// The Gherkin keyword that opens a line, and the rest.
pub(super) fn keyword(text: &str) -> Option<(&'static str, &str)> {
    ["Given", "When", "Then", "And", "But"].into_iter().find_map(|word| {
        let rest = strip_word(text.trim_start_matches(['*', '_']), word)?;
        let rest = rest.trim_start_matches(['*', '_', ':']);
        rest.starts_with(char::is_whitespace).then(|| (word, rest.trim_start()))
    })
}

/// The label in `**Wait for**: rest` or `url: rest`, in lower case, and the rest.
pub(super) fn label(text: &str) -> Option<(String, &str)> {
    let (name, rest) = text.split_once(':')?;
    let is_bold_left_open = name.starts_with("**") && !name.ends_with("**");
    let rest = if is_bold_left_open { rest.strip_prefix("**")? } else { rest };
    let name = name.trim_matches(['*', '_', '`']);
    let is_label = name.len() <= 20 && name.chars().all(|letter| letter.is_ascii_alphabetic() || letter == ' ');
    is_label.then(|| (name.trim().to_lowercase(), rest.trim()))
}
