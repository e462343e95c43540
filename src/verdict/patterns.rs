//! The author's words, back out of the patterns that the foundation makes of them.

use once_cell::sync::Lazy;
use regex::Regex;

/// What `selectors.ts` puts around and between the words, and what each piece stands for.
static PIECES: Lazy<Vec<(Regex, &str)>> = Lazy::new(|| {
    let pieces = [
        (r"\(\?<!\\d\[.*?u2212\]\)|\(\?<?!\[[^\]]*\](?:\\d)?\)|\[\\s:[^\]]*\]\*|\\s\*|^\^", ""),
        (r"(^|[^\\])\$$", "$1"),
        (r"\[\\s\]\+", " "),
        (r"\[\\x27[^\]]*\]", "'"),
        (r"\[\\x22[^\]]*\]", "\""),
        (r"\[-\\u2010[^\]]*\]", "-"),
    ];
    pieces.map(|(piece, words)| (Regex::new(piece).unwrap(), words)).into()
});

/// `None` for a pattern that is more than words, such as one that the author wrote.
pub(super) fn words_of(pattern: &str) -> Option<String> {
    let source = source_of(pattern)?.to_owned();
    let bare = PIECES.iter().fold(source, |text, (piece, words)| piece.replace_all(&text, *words).into_owned());
    // A masked secret is no character class.
    let bare = bare.replace("[secret]", r"\[secret\]");
    let (words, rest) = leading_words(&bare);
    rest.is_empty().then_some(words)
}

/// What `described` in `url-parts.ts` has put at the start of a pattern.
pub(super) fn description_of(pattern: &str) -> Option<String> {
    let source = pattern.strip_prefix("/(?!)")?.replace("[secret]", r"\[secret\]");
    Some(leading_words(&source).0)
}

/// Such as `to start with "P-"`, for a quoted text or a pattern as Playwright prints it.
pub(super) fn comparison_with(wanted: &str) -> String {
    let Some(source) = source_of(wanted) else {
        return if wanted == "\"\"" { "to be empty".to_owned() } else { format!("to be {wanted}") };
    };
    let Some(words) = words_of(wanted) else { return format!("to match {wanted}") };
    match (source.starts_with('^'), source.ends_with('$') && !source.ends_with(r"\$")) {
        (true, true) => comparison_with(&format!("\"{words}\"")),
        (true, false) => format!("to start with \"{words}\""),
        (false, true) => format!("to end with \"{words}\""),
        (false, false) => format!("to contain \"{words}\""),
    }
}

fn source_of(pattern: &str) -> Option<&str> {
    Some(pattern.strip_prefix('/')?.rsplit_once('/')?.0)
}

/// The text that the start of a pattern matches literally, and the rest of the pattern.
fn leading_words(source: &str) -> (String, &str) {
    let (mut words, mut letters) = (String::new(), source.char_indices());
    while let Some((at, letter)) = letters.next() {
        let literal = match letter {
            '\\' => letters.next().map(|(_, escaped)| escaped).filter(|escaped| !escaped.is_alphanumeric()),
            _ => Some(letter).filter(|letter| !"^$.*+?()[]{}|".contains(*letter)),
        };
        let Some(literal) = literal else { return (words, &source[at..]) };
        words.push(literal);
    }
    (words, "")
}
