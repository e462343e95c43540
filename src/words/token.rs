//! A word, a quoted text or a mark of a sentence.

use std::borrow::Cow;

use super::lexicon::{Class, Key};
use super::plural;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Word,
    /// In quotation marks.
    Quoted,
    /// In backticks.
    Code,
    /// In Markdown emphasis or square brackets.
    Emphasis,
    Punctuation,
}

#[derive(Clone, Debug)]
pub struct Token<'a> {
    pub kind: Kind,
    /// Without its quotes.
    pub text: Cow<'a, str>,
    /// Zero for quoted text, which so matches no word of the grammar.
    pub key: Key,
    pub class: Class,
    /// Starts with a capital, and is not the first word of a sentence.
    pub capital: bool,
    /// Where it starts in the sentence.
    pub offset: usize,
    pub end: usize,
}

impl Token<'_> {
    pub fn is(&self, word: &str) -> bool {
        self.key != 0 && self.text.eq_ignore_ascii_case(word)
    }

    pub fn is_any(&self, words: &[&str]) -> bool {
        words.iter().any(|word| self.is(word))
    }

    /// Whether it is the word, or its plural or third person.
    pub fn is_form_of(&self, word: &str) -> bool {
        self.is(word) || self.text.ends_with(['s', 'S']) && self.is(&plural(word))
    }

    pub fn has(&self, class: Class) -> bool {
        self.class & class != 0
    }

    pub fn is_word(&self) -> bool {
        self.kind == Kind::Word
    }

    pub fn is_quoted(&self) -> bool {
        matches!(self.kind, Kind::Quoted | Kind::Code | Kind::Emphasis)
    }

    pub fn has_digit(&self) -> bool {
        self.text.contains(|c: char| c.is_ascii_digit())
    }

    /// The "order" of "order's".
    pub fn owner(&self) -> Option<&str> {
        self.text.strip_suffix("'s").or_else(|| self.text.strip_suffix("’s")).filter(|_| self.is_word())
    }

    pub fn is_variable(&self) -> bool {
        self.text.contains("{{") || self.text.contains("${") || self.text.starts_with(['<', '$'])
    }
}

/// Words as they were written, with single spaces.
pub fn join(tokens: &[Token]) -> String {
    tokens.iter().map(|token| &*token.text).collect::<Vec<_>>().join(" ")
}
