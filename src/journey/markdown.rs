//! A Journey's body as a flat list of blocks.
//!
//! This reads lines and not CommonMark, which would take a `•` list for one paragraph, an indented list for code, and
//! the `<path>` or `\_` in a step for markup. A step's text must come through as it was typed.

use super::{dress, headings, labelled};
use crate::source::Span;
use crate::source::encoding::{as_seen, is_invisible};
use crate::words::mask_quotes;

/// The level of a line that only looks like a heading, such as `**Steps**`. It is below every real one.
const LOOSE_LEVEL: usize = 7;
const BULLETS: &str = "-*+•◦▪▫‣⁃●○■□·–—→➤✓✔☐☑☒\u{f0b7}\u{f0a7}";

/// Every line that is not blank is in a block or an aside, or is a rule.
#[derive(Default)]
pub(super) struct Body {
    pub blocks: Vec<Block>,
    /// Text that belongs to no section, such as a comment.
    pub asides: Vec<Span>,
}

#[derive(Clone, Debug)]
pub(super) struct Block {
    pub kind: Kind,
    /// On one line, except in a fence.
    pub text: String,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub(super) enum Kind {
    Heading {
        level: usize,
    },
    Item {
        indent: usize,
    },
    Paragraph,
    Quote,
    Fence,
    Table(Table),
    /// A comment or a fence that swallows the rest of the file.
    Unclosed,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Table {
    pub header: Row,
    pub rows: Vec<Row>,
    /// A line of dashes sets the header apart.
    pub has_rule: bool,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Row {
    pub cells: Vec<(String, Span)>,
    pub span: Span,
}

impl Block {
    pub fn is_heading(&self) -> bool {
        matches!(self.kind, Kind::Heading { .. })
    }
}

/// Each line from `start` on, without its line end, and its offset.
pub(super) fn lines(text: &str, start: usize) -> impl Iterator<Item = (usize, &str)> + Clone {
    text[start..].split_inclusive('\n').scan(start, |offset, line| {
        let at = std::mem::replace(offset, *offset + line.len());
        Some((at, line.trim_end_matches(['\r', '\n'])))
    })
}

pub(super) fn read(text: &str, start: usize) -> Body {
    let mut scanner = Scanner { text, at: start, blocks: Vec::new(), comments: Vec::new(), is_open: false };
    while let Some(line) = scanner.next_line() {
        scanner.read(line);
    }
    Body { blocks: scanner.blocks, asides: scanner.comments }
}

struct Scanner<'a> {
    text: &'a str,
    at: usize,
    blocks: Vec<Block>,
    comments: Vec<Span>,
    /// Whether the next line may continue the last block.
    is_open: bool,
}

impl<'a> Scanner<'a> {
    fn peek_line(&self) -> Option<&'a str> {
        lines(self.text, self.at).next().map(|(_, line)| line)
    }

    fn next_line(&mut self) -> Option<&'a str> {
        let line = self.peek_line()?;
        self.at = self.text[self.at..].find('\n').map_or(self.text.len(), |length| self.at + length + 1);
        Some(line)
    }

    fn span_of(&self, part: &str) -> Span {
        let start = part.as_ptr().addr() - self.text.as_ptr().addr();
        Span::new(start, start + part.len())
    }

    fn push(&mut self, kind: Kind, content: &str) {
        self.is_open = matches!(kind, Kind::Item { .. } | Kind::Paragraph | Kind::Quote);
        self.blocks.push(Block { kind, text: as_seen(content), span: self.span_of(content) });
    }

    fn read(&mut self, line: &'a str) {
        let indent = line.chars().take_while(|c| c.is_whitespace()).map(|c| if c == '\t' { 4 } else { 1 }).sum();
        let line = trim(line);
        if let Some(fence) = fence_of(line) {
            return self.read_fence(line, fence);
        }
        let (line, comment) = line.split_at(comment_start(line).unwrap_or(line.len()));
        self.read_content(trim(line), indent);
        if !comment.is_empty() {
            // What follows the comment is read as a line of its own, and so continues an open block.
            self.skip_comment(comment);
            if self.peek_line().is_some_and(|rest| trim(rest).is_empty()) {
                self.next_line();
            }
        }
    }

    fn skip_comment(&mut self, opening: &str) {
        let start = self.span_of(opening).start;
        let end = self.text[start..].find("-->").map(|length| start + length + 3);
        match end {
            Some(end) => self.comments.push(Span::new(start, end)),
            None => self.push(Kind::Unclosed, &opening[..4]),
        }
        self.at = end.unwrap_or(self.text.len());
    }

    fn read_content(&mut self, line: &'a str, indent: usize) {
        let last_is_paragraph =
            self.is_open && self.blocks.last().is_some_and(|last| matches!(last.kind, Kind::Paragraph));
        if line.is_empty() {
            self.is_open = false;
        } else if is_rule(line) {
            self.read_rule(line, last_is_paragraph);
        } else if let Some((level, title)) = heading(line) {
            let is_label = labelled::opens_machine_hints(title);
            self.push(if is_label { Kind::Paragraph } else { Kind::Heading { level } }, title);
        } else if line.contains('|') && self.peek_line().is_some_and(is_table_rule) {
            self.next_line();
            self.read_table(line, true);
        } else if line.starts_with('|') && line.ends_with('|') {
            self.read_table(line, false);
        } else if let Some(content) = item(line) {
            self.push(Kind::Item { indent }, content);
        } else if let Some(content) = line.strip_prefix('>') {
            match self.blocks.last() {
                Some(Block { kind: Kind::Quote, .. }) if self.is_open => self.continue_block(trim(content)),
                _ => self.push(Kind::Quote, trim(content)),
            }
        } else if headings::is_loose_heading(line, self.is_open) {
            self.push(Kind::Heading { level: LOOSE_LEVEL }, line);
        } else if self.is_open
            && !dress::opens_html(line)
            && !headings::opens_a_line(line, last_is_paragraph || indent == 0)
        {
            self.continue_block(line);
        } else {
            self.push(Kind::Paragraph, line);
        }
    }

    fn read_rule(&mut self, line: &str, underlines: bool) {
        self.is_open = false;
        let title = self.blocks.last_mut().filter(|last| underlines && headings::keyword(&last.text).is_none());
        match (title, line.as_bytes()[0]) {
            (Some(title), b'=') => title.kind = Kind::Heading { level: 1 },
            (Some(title), b'-') => title.kind = Kind::Heading { level: 2 },
            _ => {}
        }
    }

    fn continue_block(&mut self, line: &str) {
        let span = self.span_of(line);
        let Some(last) = self.blocks.last_mut() else { return };
        if last.text.is_empty() {
            last.span.start = span.start;
        } else {
            last.text.push(' ');
        }
        last.text.push_str(&as_seen(line));
        last.span.end = span.end;
    }

    fn read_fence(&mut self, opening: &'a str, fence: &str) {
        let mut content = Vec::new();
        loop {
            match self.next_line() {
                None => return self.push(Kind::Unclosed, fence),
                Some(line) if trim(line).starts_with(fence) => break,
                Some(line) => content.push(as_seen(line)),
            }
        }
        let indent_of = |line: &String| line.len() - line.trim_start_matches([' ', '\t']).len();
        let indent = content.iter().filter(|line| !line.trim().is_empty()).map(indent_of).min().unwrap_or(0);
        let text =
            content.iter().map(|line| line.get(indent..).unwrap_or_default().trim_end()).collect::<Vec<_>>().join("\n");
        self.blocks.push(Block { kind: Kind::Fence, text, span: Span::new(self.span_of(opening).start, self.at) });
        self.is_open = false;
    }

    fn read_table(&mut self, first: &'a str, has_rule: bool) {
        let mut table = Table { header: self.row(first), rows: Vec::new(), has_rule };
        let is_row = |line: &&str| {
            (line.contains('|') && heading(line).is_none() && item(line).is_none()) || line.starts_with("<!--")
        };
        while let Some(line) = self.peek_line().map(trim).filter(is_row) {
            let rest = if line.starts_with("<!--") {
                self.skip_comment(line);
                self.next_line()
            } else {
                table.rows.push(self.row(line));
                self.next_line();
                comment_start(line).and_then(|at| line[at..].split_once("-->")).map(|(_, rest)| rest)
            };
            // A row ends at a comment, and what follows that must still be judged.
            let rest = rest.map(|rest| self.span_of(rest));
            self.comments.extend(rest);
        }
        table.rows.retain(|row| row.cells.iter().any(|(text, _)| !text.is_empty()));
        self.push(Kind::Table(table), first);
    }

    fn row(&self, line: &'a str) -> Row {
        let line = trim(&line[..comment_start(line).unwrap_or(line.len())]);
        let inner = line.strip_prefix('|').unwrap_or(line);
        let inner = inner.strip_suffix('|').filter(|rest| !rest.ends_with('\\')).unwrap_or(inner);
        let mut previous = ' ';
        let parts = inner.split(|letter| std::mem::replace(&mut previous, letter) != '\\' && letter == '|');
        let cells = parts.map(trim).map(|cell| (as_seen(&cell.replace("\\|", "|")), self.span_of(cell))).collect();
        Row { cells, span: self.span_of(line) }
    }
}

fn trim(text: &str) -> &str {
    text.trim_matches(|letter: char| letter.is_whitespace() || is_invisible(letter))
}

fn fence_of(line: &str) -> Option<&str> {
    let mark = line.chars().next().filter(|mark| matches!(mark, '`' | '~'))?;
    let info = line.trim_start_matches(mark);
    (line.len() - info.len() >= 3 && !info.contains(mark)).then(|| &line[..line.len() - info.len()])
}

/// Where a comment starts. In quotes, `<!--` is part of a value.
fn comment_start(line: &str) -> Option<usize> {
    line.contains("<!--").then(|| mask_quotes(line).find("<!--"))?
}

fn is_rule(line: &str) -> bool {
    ['-', '=', '*', '_']
        .iter()
        .any(|&mark| line.chars().all(|c| c == mark || c == ' ') && line.matches(mark).count() >= 3)
}

fn is_table_rule(line: &str) -> bool {
    line.contains('|') && line.contains('-') && line.chars().all(|c| "|-:".contains(c) || c.is_whitespace())
}

fn heading(line: &str) -> Option<(usize, &str)> {
    let title = line.trim_start_matches('#');
    let level = line.len() - title.len();
    // `#save` and `#12` start wrapped lines, not headings.
    let is_heading = title.starts_with(char::is_whitespace) || level > 1 || headings::is_of_a_journey(title);
    let closed = title.trim_end_matches('#');
    let title = if closed.ends_with(' ') { closed } else { title };
    ((1..=6).contains(&level) && is_heading).then(|| (level, trim(title)))
}

/// The text of a list item, without its bullet, its number and its task box.
pub(super) fn item(line: &str) -> Option<&str> {
    let content = match after_bullet(line) {
        Some(rest) => after_number(rest).unwrap_or(rest),
        None => after_number(line).or_else(|| after_task_box(line))?,
    };
    Some(after_task_box(content).unwrap_or(content))
}

fn after_bullet(line: &str) -> Option<&str> {
    let bullet = line.chars().next().filter(|letter| BULLETS.contains(*letter))?;
    let rest = &line[bullet.len_utf8()..];
    let may_touch = !bullet.is_ascii() || (bullet == '-' && rest.starts_with(char::is_uppercase));
    (rest.is_empty() || rest.starts_with(char::is_whitespace) || may_touch).then(|| trim(rest))
}

/// `1.`, `2)`, `(3)`, `1.2.`, `a)` or `Step 4:`.
fn after_number(line: &str) -> Option<&str> {
    if let Some(rest) = headings::after_step_number(line).filter(|rest| !rest.is_empty() && !line.starts_with('*')) {
        return Some(rest);
    }
    let touching = line.trim_start_matches(|letter: char| letter.is_ascii_digit()).strip_prefix(['.', ')']);
    let opens_a_step = |rest: &&str| rest.starts_with(|letter: char| letter.is_uppercase() || "\"“".contains(letter));
    if let Some(rest) = touching.filter(|rest| rest.len() + 1 < line.len()).filter(opens_a_step) {
        return Some(rest);
    }
    let (marker, rest) = line.split_once(char::is_whitespace)?;
    let number = marker.strip_prefix('(').unwrap_or(marker).strip_suffix(['.', ')'])?;
    let is_number =
        number.split('.').all(|part| (1..=4).contains(&part.len()) && part.bytes().all(|b| b.is_ascii_digit()));
    let is_letter = number.len() == 1 && number.bytes().all(|byte| byte.is_ascii_lowercase());
    (is_number || is_letter).then(|| trim(rest))
}

fn after_task_box(text: &str) -> Option<&str> {
    ["[ ]", "[x]", "[X]", "[]", "[\u{a0}]", "☐", "☑", "☒", "✅"]
        .iter()
        .find_map(|mark| text.strip_prefix(mark))
        .map(trim)
}
