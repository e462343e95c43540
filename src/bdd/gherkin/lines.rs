//! The lines of a feature file, and the parts of Gherkin that look the same in every language.

use once_cell::sync::Lazy;
use regex::{Captures, Regex};

use super::Row;
use crate::source::{Span, digest};

pub(super) const FENCES: [&str; 2] = ["\"\"\"", "```"];
static CELL: Lazy<Regex> = Lazy::new(|| Regex::new(r"((?:\\.|[^\\|])*)(\||\\?$)").unwrap());
static ESCAPE: Lazy<Regex> = Lazy::new(|| Regex::new(r"\\([n|\\])").unwrap());

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Blank,
    Comment,
    Tags,
    Row,
    OpeningFence,
    Quoted,
    ClosingFence,
    /// A keyword line or a description.
    Words,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Line<'a> {
    pub kind: Kind,
    /// The whole line, without its line end.
    pub raw: &'a str,
    /// Without the space around it.
    pub text: &'a str,
    /// Where `text` stands.
    pub span: Span,
}

pub(super) fn split(source: &str) -> Vec<Line<'_>> {
    let body = source.trim_start_matches('\u{feff}');
    let mut offset = source.len() - body.len();
    let mut open_fence = None;
    let mut lines = Vec::new();
    for whole in body.split_inclusive('\n') {
        let text = whole.trim();
        let start = offset + whole.trim_end().len() - text.len();
        let kind = classify(text, &mut open_fence);
        let raw = whole.trim_end_matches(['\r', '\n']);
        lines.push(Line { kind, raw, text, span: Span::new(start, start + text.len()) });
        offset += whole.len();
    }
    lines
}

fn classify(text: &str, open_fence: &mut Option<&'static str>) -> Kind {
    if let Some(fence) = *open_fence {
        *open_fence = Some(fence).filter(|fence| !text.starts_with(fence));
        return if open_fence.is_some() { Kind::Quoted } else { Kind::ClosingFence };
    }
    *open_fence = FENCES.into_iter().find(|fence| text.starts_with(fence));
    match text.chars().next() {
        _ if open_fence.is_some() => Kind::OpeningFence,
        None => Kind::Blank,
        Some('#') => Kind::Comment,
        Some('@') => Kind::Tags,
        Some('|') => Kind::Row,
        Some(_) => Kind::Words,
    }
}

impl Line<'_> {
    /// The cells between the bars. As in Cucumber, what follows the last bar is no cell.
    pub fn row(&self) -> Row {
        let closed = CELL.captures_iter(&self.text[1..]).filter(|cell| &cell[2] == "|");
        let unescape = |escape: &Captures| escape[1].replace('n', "\n");
        Row {
            span: self.span,
            ..Row::new(closed.map(|cell| ESCAPE.replace_all(cell[1].trim(), unescape).into_owned()))
        }
    }

    pub fn tags(&self) -> impl Iterator<Item = String> {
        let before_comment = self.text.split(" #").next().unwrap_or_default();
        before_comment.split('@').map(str::trim).filter(|tag| !tag.is_empty()).map(|tag| format!("@{tag}"))
    }

    pub fn is_skipped(&self) -> bool {
        matches!(self.kind, Kind::Blank | Kind::Comment)
    }
}

/// The table that `lines` begin with. Comments and blank lines may stand between its rows.
pub(super) fn table(lines: &[Line]) -> Vec<Row> {
    let kept = lines.iter().filter(|line| !line.is_skipped());
    kept.take_while(|line| line.kind == Kind::Row).map(Line::row).collect()
}

/// The doc string that `lines` begin with, less the indentation of its fence.
pub(super) fn doc_string(lines: &[Line]) -> Option<String> {
    let mut rest = lines.iter().skip_while(|line| line.is_skipped());
    let opening = rest.next().filter(|line| line.kind == Kind::OpeningFence)?;
    let indent = |line: &Line| line.raw.chars().take_while(|letter| letter.is_whitespace()).count();
    let fence = &opening.text[..3];
    let dedent = |line: &Line| line.raw.chars().skip(indent(line).min(indent(opening))).collect::<String>();
    let content: Vec<String> = rest.take_while(|line| line.kind == Kind::Quoted).map(dedent).collect();
    Some(content.join("\n").replace(&escape_fence(fence), fence))
}

/// A digest that indentation, blank lines and the alignment of tables do not change, so a formatter's run is no edit.
pub fn digest_of(feature: &str) -> String {
    let lines = split(feature);
    let content = |(at, line): (usize, &Line)| match line.kind {
        Kind::Blank | Kind::Quoted | Kind::ClosingFence => None,
        Kind::OpeningFence => doc_string(&lines[at..]),
        Kind::Row => Some(line.row().cells.join("|")),
        Kind::Comment | Kind::Tags | Kind::Words => Some(line.text.to_owned()),
    };
    digest(&lines.iter().enumerate().filter_map(content).collect::<Vec<_>>().join("\n"))
}

pub(super) fn escape_fence(fence: &str) -> String {
    fence.chars().flat_map(|mark| ['\\', mark]).collect()
}
