//! Each sentence as a comment above its statements, so that a reviewer can hold the one against the other.

use crate::ir::Operation;
use crate::ts::Stmt;

/// In characters. The rest of a long value is in the code below.
const LONGEST: usize = 160;

/// The statements that `render` gives for each operation, those of one sentence under the text that `caption` gives.
pub fn captioned<'a>(
    operations: &[Operation<'a>],
    caption: impl Fn(&[Operation]) -> Option<String>,
    mut render: impl FnMut(&Operation<'a>) -> Vec<Stmt>,
) -> Vec<Stmt> {
    let mut statements = Vec::with_capacity(2 * operations.len());
    for sentence in operations.chunk_by(|left, right| left.step.origin == right.step.origin) {
        statements.extend(caption(sentence).map(Stmt::Comment));
        statements.extend(sentence.iter().flat_map(&mut render));
    }
    statements
}

/// The sentence that these operations came from.
pub fn as_written(sentence: &[Operation]) -> Option<String> {
    sentence.first().map(|first| harmless(&first.step.origin.sentence))
}

/// Tools take orders from comments, such as `@ts-ignore`, `eslint-disable-line` and our own markers.
fn harmless(sentence: &str) -> String {
    let mut words = sentence.split(|letter: char| !letter.is_ascii_graphic()).filter(|word| !word.is_empty());
    let may_direct = |word: &str| {
        word.starts_with(['@', '#', '/']) || (word.starts_with(char::is_lowercase) && word.contains(['-', '(']))
    };
    let label = if words.next().is_some_and(may_direct) { "Step: " } else { "" };
    let (shown, rest) = sentence.char_indices().nth(LONGEST).map_or((sentence, ""), |(at, _)| (&sentence[..at], "…"));
    [label, &shown.replace("ARTK:", "ARTK :"), rest].concat()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sentence_gives_no_order_to_a_tool() {
        assert_eq!(harmless(r#""Sign-in" is shown"#), r#""Sign-in" is shown"#);
        assert_eq!(harmless("@ts-expect-error"), "Step: @ts-expect-error");
        assert_eq!(harmless("\u{2028} eslint-disable-next-line"), "Step: \u{2028} eslint-disable-next-line");
        assert_eq!(harmless("ARTK:END GENERATED is shown"), "ARTK :END GENERATED is shown");
    }

    #[test]
    fn a_long_sentence_is_cut() {
        assert_eq!(harmless(&"é".repeat(LONGEST)), "é".repeat(LONGEST));
        assert_eq!(harmless(&"é".repeat(LONGEST + 1)), "é".repeat(LONGEST) + "…");
    }
}
