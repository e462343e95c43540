//! What an author still has to fill in.

use crate::source::Span;

const MARKS: [&str; 4] = ["TODO", "TBD", "FIXME", "???"];

/// The first note to self in a line. In quotes, "TODO" may be a column of a board, so there it needs a colon.
pub fn find_mark(line: &str) -> Option<Span> {
    let stands_alone = |at: usize, mark: &str| {
        let (before, after) = (&line[..at], &line[at + mark.len()..]);
        let is_quoted = before.matches('"').count() % 2 == 1;
        let is_word = !before.ends_with(char::is_alphanumeric) && !after.starts_with(char::is_alphanumeric);
        is_word && (!is_quoted || mark == "TBD" || (mark != "???" && after.starts_with(':')))
    };
    let found = MARKS.iter().flat_map(|mark| line.match_indices(mark)).filter(|(at, mark)| stands_alone(*at, mark));
    found.min().map(|(at, mark)| Span::new(at, at + mark.len()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tells_notes_from_data() {
        for note in
            ["# TODO ask", "I open <!-- TODO: confirm screen name -->", r#"I type "TBD""#, r#"I see "TODO: text""#]
        {
            assert!(find_mark(note).is_some(), "{note}");
        }
        for data in [r#"I click "TODO""#, "I add a todo", "I open TODOS", r#"I type "???""#] {
            assert_eq!(find_mark(data), None, "{data}");
        }
    }
}
