//! English words: tokens, quotes, inflection, the lexicon, and the folding by which they are compared with a page's.

mod inflection;
pub mod lexicon;
mod quotes;
mod secrets;
pub mod token;

use unicode_normalization::UnicodeNormalization;

pub use inflection::{forms, plural, singular, singular_of};
pub use quotes::{cut_at_quotes, in_quotes, mask_quotes, quotation, quotations, quoted_texts, unescaped};
pub use secrets::Secrets;

/// Folds case, spacing, quote style and decoration. A name that is all decoration keeps it.
pub fn fold(text: &str) -> String {
    let plain = match text.is_ascii() {
        true => text.to_ascii_lowercase(),
        false => text.nfkc().filter_map(plain_letter).flat_map(char::to_lowercase).collect(),
    };
    let spaced = single_spaced(&plain);
    let bare = spaced.strip_prefix("+ ").unwrap_or(&spaced).trim_matches(is_decoration);
    match bare {
        "" => spaced,
        "x" => "×".to_owned(),
        _ => bare.to_owned(),
    }
}

pub fn single_spaced(text: &str) -> String {
    let mut spaced = String::with_capacity(text.len() + 1);
    text.split_whitespace().for_each(|word| spaced.extend([word, " "]));
    spaced.pop();
    spaced
}

fn plain_letter(letter: char) -> Option<char> {
    match letter {
        '‘' | '’' | '‚' | '`' => Some('\''),
        '“' | '”' | '„' => Some('"'),
        '‐'..='―' | '−' => Some('-'),
        '✕' | '✖' | '✗' | '✘' | '⨯' | '╳' => Some('×'),
        '\u{200b}'..='\u{200d}' | '\u{ad}' | '\u{fe0f}' => None,
        _ => Some(letter),
    }
}

fn is_decoration(letter: char) -> bool {
    matches!(letter, ' ' | ':' | '*' | '.' | '!' | '?' | '«' | '»' | '‹' | '›') || is_icon(letter)
}

/// Arrows, symbols, emoji and the glyphs of icon fonts.
pub fn is_icon(letter: char) -> bool {
    matches!(letter, '\u{2190}'..='\u{2bff}' | '\u{e000}'..='\u{f8ff}' | '\u{1f000}'..='\u{1faff}')
}

/// Whether the text is only glyphs of an icon font, which mean nothing without that font.
pub fn is_glyph(text: &str) -> bool {
    !text.is_empty() && text.chars().all(|letter| matches!(letter, ' ' | '\u{e000}'..='\u{f8ff}'))
}

/// Whether `words` stands in `text` as whole words. Both are folded.
pub fn has_words(text: &str, words: &str) -> bool {
    // Scripts that are written without spaces have no word boundaries to look for.
    let joins = |letter: Option<char>| letter.is_some_and(|letter| letter.is_alphanumeric() && letter < '\u{e00}');
    !words.is_empty()
        && text.match_indices(words).any(|(at, _)| {
            let open = joins(words.chars().next()) && joins(text[..at].chars().next_back());
            let close = joins(words.chars().next_back()) && joins(text[at + words.len()..].chars().next());
            !open && !close
        })
}

/// The lower-case words of an identifier or a phrase: `userName-2` gives `user`, `name`, `2`.
pub fn tokens(text: &str) -> Vec<String> {
    let (mut words, mut word) = (Vec::with_capacity(8), String::new());
    let mut after_lower = false;
    for letter in text.chars().filter(|letter| !matches!(letter, '\'' | '’')).chain([' ']) {
        if !word.is_empty() && (!letter.is_alphanumeric() || (after_lower && letter.is_uppercase())) {
            words.push(std::mem::take(&mut word));
        }
        after_lower = letter.is_lowercase();
        if letter.is_ascii_alphanumeric() {
            word.push(letter.to_ascii_lowercase());
        } else if letter.is_alphanumeric() {
            word.extend(letter.to_lowercase());
        }
    }
    words
}

pub fn camel_case(words: &[String]) -> String {
    words.iter().enumerate().map(|(at, word)| if at == 0 { word.clone() } else { capitalized(word) }).collect()
}

pub fn capitalized(word: &str) -> String {
    let mut letters = word.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn folding_drops_only_what_is_not_the_name() {
        assert_eq!(fold("  Yes,\u{a0}I’m  SURE… "), "yes, i'm sure");
        assert_eq!(fold("Password *"), fold("password:"));
        assert_eq!(fold("+ New item ▾"), "new item");
        assert_eq!(fold("✖"), fold("X"));
        assert_ne!(fold("C++"), fold("C"));
        assert_ne!(fold("+1"), fold("-1"));
        assert_ne!(fold("→"), fold("←"));
    }

    #[test]
    fn words_end_at_boundaries() {
        assert!(has_words("save and add another", "save"));
        assert!(!has_words("alicia", "alic"));
        assert!(!has_words("11 items", "1 items"));
        assert!(has_words("保存して閉じる", "保存"));
    }

    #[test]
    fn identifiers_split_into_words() {
        assert_eq!(camel_case(&tokens("Yes, I'm SURE")), "yesImSure");
        assert_eq!(tokens("id_userName-2"), ["id", "user", "name", "2"]);
    }
}
