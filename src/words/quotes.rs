//! What stands in quotes. All that cuts a sentence at its quotes does it here, and so agrees with the grammar.

use std::ops::Range;

use super::token::Kind;

/// A quotation that is still open after so many marks counts as none, which keeps a hostile line cheap.
const MOST_MARKS: usize = 500;

/// The quoted text that `text` starts with, and its length with the marks.
pub fn quotation(text: &str) -> Option<(Kind, &str, usize)> {
    let (kind, open, close) = match text.chars().next()? {
        '"' => (Kind::Quoted, "\"", "\""),
        '\'' if !text.starts_with("'s ") => (Kind::Quoted, "'", "'"),
        '\\' if text.starts_with("\\\"") => (Kind::Quoted, "\\\"", "\\\""),
        '\\' if text.starts_with("\\'") => (Kind::Quoted, "\\'", "\\'"),
        '“' => (Kind::Quoted, "“", "”"),
        '”' => (Kind::Quoted, "”", "”"),
        '‘' => (Kind::Quoted, "‘", "’"),
        '„' => (Kind::Quoted, "„", "“"),
        '«' => (Kind::Quoted, "«", "»"),
        '「' => (Kind::Quoted, "「", "」"),
        '`' if text.starts_with("``") => (Kind::Code, "``", "``"),
        '`' => (Kind::Code, "`", "`"),
        '*' if text.starts_with("**") => (Kind::Emphasis, "**", "**"),
        '*' if !text.starts_with("* ") => (Kind::Emphasis, "*", "*"),
        '_' if text.starts_with("__") => (Kind::Emphasis, "__", "__"),
        '_' => (Kind::Emphasis, "_", "_"),
        '[' if !text.split(']').next()?.contains('=') => (Kind::Emphasis, "[", "]"),
        _ => return None,
    };
    let body = &text[open.len()..];
    let end = closing(body, open, close)?;
    let inside = if matches!(open, "«" | "``") { body[..end].trim() } else { &body[..end] };
    Some((kind, inside, open.len() + end + close.len()))
}

/// Where a quotation ends. Quotation marks may nest, and an apostrophe ends nothing.
fn closing(body: &str, open: &str, close: &str) -> Option<usize> {
    let nests = matches!(open, "\"" | "“" | "'");
    let (mut depth, mut first) = (0, None);
    let lead = |mark: &str| mark.chars().next().unwrap_or_default();
    for (at, _) in body.match_indices([lead(open), lead(close)]).take(MOST_MARKS) {
        let (before, rest) = body.split_at(at);
        let word_follows =
            |mark| rest.strip_prefix(mark).map(|after| after.starts_with(|c: char| c.is_alphanumeric() || c == '{'));
        if nests && word_follows(open) == Some(true) && before.ends_with([' ', '\\', '=', '(']) {
            depth += 1;
        } else if word_follows(close).is_some_and(|follows| !follows || matches!(open, "`" | "**" | "「")) {
            if depth == 0 {
                return Some(at);
            }
            first = first.or(Some(at));
            depth -= 1;
        }
    }
    // With a lone mark inside, a later quotation was taken for a nested one, and nothing is certain.
    first.filter(|_| open == "'")
}

/// Each text in quotation marks or backticks, and where it stands with its marks.
pub fn quotations(text: &str) -> impl Iterator<Item = (Range<usize>, &str)> {
    let mut done = 0;
    text.char_indices().filter_map(move |(at, mark)| {
        let ends_word = matches!(mark, '\'' | '”') && text[..at].ends_with(char::is_alphanumeric);
        if at < done || ends_word || matches!(mark, '\\' | '*' | '_' | '[') {
            return None;
        }
        let (_, inside, length) = quotation(&text[at..])?;
        done = at + length;
        Some((at..done, inside))
    })
}

pub fn quoted_texts(text: &str) -> impl Iterator<Item = &str> {
    quotations(text).map(|(_, inside)| inside)
}

/// The text cut at its quotes, each part with whether it is quoted. A quoted part keeps its marks.
pub fn cut_at_quotes(text: &str) -> Vec<(&str, bool)> {
    let (mut parts, mut from) = (Vec::new(), 0);
    for (place, _) in quotations(text) {
        parts.extend([(&text[from..place.start], false), (&text[place.clone()], true)]);
        from = place.end;
    }
    parts.push((&text[from..], false));
    parts
}

/// `text` with what stands in quotes blanked out, byte for byte, so that offsets stay valid.
pub fn mask_quotes(text: &str) -> String {
    let mut masked = text.to_owned();
    for inside in quoted_texts(text) {
        let start = inside.as_ptr().addr() - text.as_ptr().addr();
        masked.replace_range(start..start + inside.len(), &"_".repeat(inside.len()));
    }
    masked
}

/// The text in marks that it does not hold itself. Only backticks keep a backslash as it is.
pub fn in_quotes(text: &str) -> String {
    let marks = if text.contains('\\') { ['`', '"', '\''] } else { ['"', '\'', '`'] };
    let mark = marks.into_iter().find(|mark| !text.contains(*mark));
    mark.map_or_else(|| format!("“{text}”"), |mark| format!("{mark}{text}{mark}"))
}

/// The text as Markdown shows it: `a\_b` is `a_b`. Escapes beside a plain backslash, as in `C:\tmp\_old`, may be none,
/// and give `None`. A backslash at a variable's bracket is left for the grammar.
pub fn unescaped(text: &str) -> Option<String> {
    let (mut shown, mut rest, mut has_plain) = (String::new(), text, false);
    while let Some((before, after)) = rest.split_once('\\') {
        let is_at_variable = match after.chars().next() {
            Some('{' | '}') => text.contains("{{") || text.contains(r"\{\{"),
            Some('<' | '>') => text.contains(r"\<") && text.contains(r"\>"),
            Some('$') => after[1..].starts_with(|next: char| next.is_alphabetic() || next == '{'),
            _ => false,
        };
        let is_escape = !is_at_variable && after.starts_with(|next: char| next.is_ascii_punctuation());
        has_plain |= !is_escape && !is_at_variable;
        shown.extend([before, if is_escape { &after[..1] } else { "\\" }]);
        rest = &after[usize::from(is_escape)..];
    }
    shown.push_str(rest);
    (!has_plain || shown == text).then_some(shown)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_apostrophe_or_an_inch_opens_no_quotation() {
        assert_eq!(mask_quotes(r#"the user's "é, then" and 'it's' end"#), r#"the user's "________" and '____' end"#);
        assert_eq!(quoted_texts(r#"a 5" disk, "A", « B », `C` and *D*"#).collect::<Vec<_>>(), ["A", "B", "C"]);
    }

    #[test]
    fn escapes_go_and_other_backslashes_stay() {
        assert_eq!(unescaped(r"a\_b \> 2\*3 \\ \$5\!").unwrap(), r"a_b > 2*3 \ $5!");
        for kept in [r"C:\tmp\", r"\<none\>", r"\{\{x\}\}", r"CORP\{{username}}", r"é\é"] {
            assert_eq!(unescaped(kept).unwrap(), kept);
        }
        assert_eq!(unescaped(r"C:\tmp\_old"), None);
    }
}
