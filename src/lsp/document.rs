//! A text as an editor counts it: lines that end in `\n`, `\r\n` or `\r`, and columns in UTF-16 units.

use std::path::PathBuf;

use gen_lsp_types::{Position, Range, Uri};

use crate::source::{SourceFile, Span};

#[derive(Debug, Default)]
pub struct Document {
    /// As the stages read it: without byte-order marks, and with `\n` for a lone `\r`.
    pub file: SourceFile,
    /// How many such marks the editor counts at the start of the first line.
    marks: u32,
    line_starts: Vec<usize>,
}

impl Document {
    pub fn new(path: &str, text: &str) -> Self {
        let bare = text.trim_start_matches('\u{feff}');
        let marks = text[..text.len() - bare.len()].chars().count() as u32;
        let text = bare.split("\r\n").map(|part| part.replace('\r', "\n")).collect::<Vec<_>>().join("\r\n");
        let line_starts = std::iter::once(0).chain(text.match_indices('\n').map(|(at, _)| at + 1)).collect();
        Self { file: SourceFile::new(path, text), marks, line_starts }
    }

    /// After a change to a part of it.
    pub fn edited(&self, range: Range, new: &str) -> Self {
        let (text, start) = (&self.file.text, self.offset(range.start));
        let marks = "\u{feff}".repeat(self.marks as usize);
        Self::new(&self.file.path, &[&marks, &text[..start], new, &text[self.offset(range.end).max(start)..]].concat())
    }

    /// A 0-based line, without its end. Those past the last are empty.
    pub fn line(&self, line: usize) -> Span {
        let text = &self.file.text;
        let Some(&start) = self.line_starts.get(line) else { return Span::at(text.len()) };
        let end = self.line_starts.get(line + 1).copied().unwrap_or(text.len());
        Span::new(start, start + text[start..end].trim_end_matches(['\r', '\n']).len())
    }

    /// A position past the end of its line means that end.
    pub fn offset(&self, position: Position) -> usize {
        let line = self.line(position.line as usize);
        let mut units = if position.line == 0 { self.marks } else { 0 };
        let mut letters = self.file.slice(line).char_indices();
        let reached = letters.find(|(_, letter)| {
            units += letter.len_utf16() as u32;
            units > position.character
        });
        reached.map_or(line.end, |(at, _)| line.start + at)
    }

    pub fn position(&self, offset: usize) -> Position {
        let line = self.line_starts.partition_point(|&start| start <= offset).saturating_sub(1);
        let span = self.line(line);
        let before = self.file.slice(span).char_indices().take_while(|(at, _)| span.start + at < offset);
        let units: usize = before.map(|(_, letter)| letter.len_utf16()).sum();
        Position { line: line as u32, character: units as u32 + if line == 0 { self.marks } else { 0 } }
    }

    pub fn range(&self, span: Span) -> Range {
        Range { start: self.position(span.start), end: self.position(span.end) }
    }
}

/// Other schemes, such as `git:`, show versions of a file that the project does not hold.
pub fn path_of(uri: &Uri) -> Option<PathBuf> {
    (uri.scheme() == "file").then(|| uri.to_file_path().ok())?
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_kind_of_line_end_and_letter_is_counted_as_an_editor_does() {
        let document = Document::new("a.md", "\u{feff}a😀b\r\né\rc\n");
        let places = [("a", 0, 1), ("😀", 0, 2), ("b", 0, 4), ("é", 1, 0), ("c", 2, 0)];
        for (letter, line, character) in places {
            let (offset, position) = (document.file.text.find(letter).unwrap(), Position { line, character });
            assert_eq!((document.position(offset), document.offset(position)), (position, offset), "{letter}");
        }
    }

    #[test]
    fn a_position_that_is_not_there_is_the_nearest_one_before_it() {
        let document = Document::new("a.md", "😀b\r\nc");
        let offset = |line, character| document.offset(Position { line, character });
        assert_eq!([offset(0, 1), offset(0, u32::MAX), offset(9, 0)], [0, 5, 8]);
    }
}
