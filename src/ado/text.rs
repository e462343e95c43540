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

/// At most `most` UTF-16 units, which is the strictest way to count.
pub fn shortened(text: &str, most: usize) -> String {
    if text.encode_utf16().count() <= most {
        return text.to_owned();
    }
    let mut units = 0;
    let kept = text.chars().take_while(|letter| {
        units += letter.len_utf16();
        units < most
    });
    kept.chain(['…']).collect()
}
