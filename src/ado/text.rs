//! Small helpers for the prose in work items.

/// One line with single spaces, free of characters that XML refuses, a terminal obeys or nobody sees.
pub fn squeeze(text: &str) -> String {
    let is_unseen =
        |letter: char| letter.is_control() || matches!(letter, '\u{200b}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}');
    let words = text.split_whitespace().map(|word| word.replace(is_unseen, ""));
    words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
}

/// The runs of letters and digits, in lower case.
pub fn words(text: &str) -> Vec<String> {
    text.split(|letter: char| !letter.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .map(str::to_lowercase)
        .collect()
}

/// `text` with what stands in quotes blanked out, byte for byte, so that offsets stay valid.
pub fn mask_quotes(text: &str) -> String {
    let mut masked = String::new();
    let mut closer = None;
    let mut letters = text.chars().peekable();
    while let Some(letter) = letters.next() {
        let ends_word = !letters.peek().is_some_and(|next| next.is_alphanumeric());
        match (closer, letter) {
            // An apostrophe inside a word neither opens nor closes.
            (Some(quote), _) if quote == letter && (ends_word || !matches!(quote, '\'' | '’')) => closer = None,
            (Some(_), _) => {
                masked.push_str(&"_".repeat(letter.len_utf8()));
                continue;
            }
            (None, '"' | '`') => closer = Some(letter),
            (None, '\'') if !masked.ends_with(char::is_alphanumeric) => closer = Some(letter),
            (None, '“') => closer = Some('”'),
            (None, '‘') => closer = Some('’'),
            (None, _) => {}
        }
        masked.push(letter);
    }
    masked
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quotes_are_masked_and_apostrophes_are_not() {
        assert_eq!(mask_quotes(r#"the user's "é, then" and 'it's' end"#), r#"the user's "________" and '____' end"#);
    }
}
