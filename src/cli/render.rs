//! Diagnostics as a compiler prints them.

use std::fmt::Write;
use std::io::IsTerminal;

use unicode_width::UnicodeWidthStr;

use crate::host::Session;
use crate::source::{Diagnostic, Excerpt, Severity};

/// Colour, where the terminal and `NO_COLOR` allow it.
#[derive(Clone, Copy, Debug, Default)]
pub struct Style {
    colour: bool,
}

impl Style {
    pub fn of(stream: &impl IsTerminal, session: &Session) -> Self {
        let forced = session.var("FORCE_COLOR").is_some_and(|level| level != "0");
        let terminal = stream.is_terminal() && session.var("TERM") != Some("dumb");
        Self { colour: session.var("NO_COLOR").is_none() && (forced || terminal) }
    }

    fn paint(self, code: &str, text: &str) -> String {
        if self.colour { format!("\x1b[{code}m{text}\x1b[0m") } else { text.to_owned() }
    }

    pub fn bad(self, text: &str) -> String {
        self.paint("1;31", text)
    }

    pub fn good(self, text: &str) -> String {
        self.paint("1;32", text)
    }

    pub fn caution(self, text: &str) -> String {
        self.paint("1;33", text)
    }

    pub fn bold(self, text: &str) -> String {
        self.paint("1", text)
    }

    pub fn dim(self, text: &str) -> String {
        self.paint("2", text)
    }
}

pub fn diagnostic(found: &Diagnostic, style: Style) -> String {
    let (label, paint): (_, fn(Style, &str) -> String) = match found.severity {
        Severity::Error => ("error", Style::bad),
        Severity::Warning => ("warning", Style::caution),
        Severity::Info => ("note", Style::bold),
    };
    let name = found.rule.as_deref().unwrap_or(found.code.name);
    let (headline, rest) = found.message.split_once('\n').unwrap_or((&found.message, ""));
    let mut text = format!("{}: {}\n", paint(style, &format!("{label}[{name}]")), style.bold(headline));
    let number = found.line.map_or(String::new(), |line| line.to_string());
    let gutter = " ".repeat(number.len().max(1));
    if let Some(file) = &found.file {
        let position: String = [found.line, found.column].iter().flatten().map(|at| format!(":{at}")).collect();
        let _ = writeln!(text, "{gutter}{} {file}{position}", style.dim("-->"));
    }
    if let Some(excerpt) = &found.excerpt {
        let bar = style.dim("|");
        let [before, marked, after] = split(excerpt);
        let carets = paint(style, &"^".repeat(marked.width().max(1)));
        let _ = writeln!(text, "{gutter} {bar}\n{number} {bar} {before}{marked}{after}");
        let _ = writeln!(text, "{gutter} {bar} {}{carets}", " ".repeat(before.width()));
    }
    // What was expected and what the page showed stand under the sentence.
    for line in rest.lines() {
        let _ = writeln!(text, "{gutter} {} {}", style.dim("|"), style.bold(line));
    }
    if let Some(help) = &found.help {
        let _ = writeln!(text, "{gutter} = help: {}", help.trim_end().replace('\n', &format!("\n{gutter}   ")));
    }
    if let Some(fix) = &found.fix {
        let _ = writeln!(text, "{gutter} = fix: {}", fix.text);
    }
    text + "\n"
}

/// The line before, under and after the mark, cut to a readable length and free of control characters.
fn split(Excerpt { line, marked }: &Excerpt) -> [String; 3] {
    const MOST: usize = 160;
    let shown = |text: &str| text.chars().take(MOST).map(|c| if c.is_control() { ' ' } else { c }).collect();
    let before = &line[..marked.start];
    let start = before.char_indices().rev().nth(MOST - 1).map_or(0, |(at, _)| at);
    [shown(&before[start..]), shown(&line[marked.start..marked.end]), shown(&line[marked.end..])]
}
