//! TypeScript as a flat list of tokens: enough to tell an edit from a reformatting, at a fraction of a parse's cost.

use crate::source::{Digest, Span};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Word,
    Str,
    /// A regex, or a run of a template literal's text.
    Verbatim,
    Comment,
    /// One character.
    Mark,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Token<'a> {
    pub kind: Kind,
    pub text: &'a str,
    pub span: Span,
}

impl Token<'_> {
    /// Zero unless it is a [`Kind::Mark`].
    pub fn mark(&self) -> u8 {
        if self.kind == Kind::Mark { self.text.as_bytes()[0] } else { 0 }
    }
}

/// A digest that no Prettier setting changes: spacing, line ends, quotes, trailing commas, semicolons, the parentheses
/// of an arrow's parameter and quoted keys do not count. Comments do, since a person's comment is an edit.
pub fn token_digest(code: &str) -> String {
    let mut tokens = Vec::with_capacity(code.len() / 4);
    tokens.extend(Tokens::of(code).filter(|token| token.mark() != b';'));
    let mut digest = Digest::default();
    for (index, token) in tokens.iter().enumerate() {
        let near = |offset: isize| tokens.get(index.wrapping_add_signed(offset));
        let mark = |offset: isize| near(offset).map_or(0, Token::mark);
        let is_lone_parameter = |at: isize| {
            mark(at + 2) == b'='
                && [mark(at - 1), mark(at + 1), mark(at + 3)] == *b"()>"
                && near(at).is_some_and(|token| token.kind == Kind::Word)
        };
        let next_code = || tokens[index + 1..].iter().find(|next| next.kind != Kind::Comment).map(Token::mark);
        match (token.kind, token.mark()) {
            (_, b',') if matches!(next_code(), None | Some(b')' | b']' | b'}')) => continue,
            (_, b'(') if is_lone_parameter(1) => continue,
            (_, b')') if is_lone_parameter(-1) => continue,
            (Kind::Str, _) => {
                let is_key = matches!(mark(1), b':' | b'(') && mark(-1) != b'?';
                digest.add((!is_key).then_some(b'"'));
                add_unquoted(&mut digest, token.text);
            }
            (Kind::Comment, _) => digest.add(token.text.split_whitespace().flat_map(str::bytes)),
            (Kind::Verbatim, _) => digest.add(token.text.bytes().filter(|&byte| byte != b'\r')),
            (Kind::Word | Kind::Mark, _) => digest.add(token.text.bytes()),
        }
        digest.add([0]);
    }
    digest.finish()
}

fn add_unquoted(digest: &mut Digest, literal: &str) {
    let mut bytes = literal[1..].strip_suffix(&literal[..1]).unwrap_or(&literal[1..]).bytes();
    while let Some(byte) = bytes.next() {
        match (byte == b'\\').then(|| bytes.next()).flatten() {
            Some(quote @ (b'"' | b'\'')) => digest.add([quote]),
            Some(escaped) => digest.add([byte, escaped]),
            None => digest.add([byte]),
        }
    }
}

/// Any text has tokens; what is never closed runs to the end of its line, or of the text.
pub(super) fn tokens(code: &str) -> Vec<Token<'_>> {
    let mut tokens = Vec::with_capacity(code.len() / 4);
    tokens.extend(Tokens::of(code));
    tokens
}

/// As [`tokens`], for a caller that may stop early.
pub(super) struct Tokens<'a> {
    code: &'a str,
    at: usize,
    /// For each open brace, whether it is the `${` of a template.
    braces: Vec<bool>,
    /// The last token that is no comment.
    last: Option<Token<'a>>,
    /// Whether a `/` after this token starts a regex.
    pub expects_value: fn(Token) -> bool,
}

impl<'a> Tokens<'a> {
    pub fn of(code: &'a str) -> Self {
        Self { code, at: 0, braces: Vec::new(), last: None, expects_value }
    }

    /// Returns the byte after the space.
    fn skip_space(&mut self) -> Option<u8> {
        loop {
            self.at += match *self.code.as_bytes().get(self.at)? {
                b' ' | b'\t'..=b'\r' => 1,
                first @ 0x80.. => match self.code[self.at..].chars().next() {
                    Some(letter) if is_space(letter) => letter.len_utf8(),
                    _ => return Some(first),
                },
                first => return Some(first),
            };
        }
    }
}

impl<'a> Iterator for Tokens<'a> {
    type Item = Token<'a>;

    #[inline]
    fn next(&mut self) -> Option<Token<'a>> {
        let first = self.skip_space()?;
        let rest = &self.code[self.at..];
        let is_template = first == b'`' || first == b'}' && self.braces.pop() == Some(true);
        let (kind, length) = match first {
            b'/' if rest.starts_with("//") => (Kind::Comment, line_length(rest)),
            b'/' if rest.starts_with("/*") => (Kind::Comment, rest[2..].find("*/").map_or(rest.len(), |end| end + 4)),
            b'/' if self.last.is_none_or(self.expects_value) => (Kind::Verbatim, quoted_length(rest)),
            b'"' | b'\'' => (Kind::Str, quoted_length(rest)),
            _ if is_template => (Kind::Verbatim, template_length(rest)),
            _ if is_ascii_word(first) || !first.is_ascii() => (Kind::Word, word_length(rest)),
            _ => (Kind::Mark, 1),
        };
        let token = Token { kind, text: &rest[..length], span: Span::new(self.at, self.at + length) };
        if first == b'{' || (is_template && token.text.ends_with("${")) {
            self.braces.push(is_template);
        }
        if kind != Kind::Comment {
            self.last = Some(token);
        }
        self.at += length;
        Some(token)
    }
}

fn is_space(letter: char) -> bool {
    letter.is_whitespace() || letter == '\u{feff}'
}

fn is_ascii_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$')
}

fn word_length(text: &str) -> usize {
    let ends = |letter: char| if letter.is_ascii() { !is_ascii_word(letter as u8) } else { letter.is_whitespace() };
    match text.bytes().position(|byte| !is_ascii_word(byte)) {
        Some(end) if text.as_bytes()[end].is_ascii() => end,
        _ => text.find(ends).unwrap_or(text.len()),
    }
}

/// Whether a `/` after this token starts a regex, and is no division.
fn expects_value(token: Token) -> bool {
    match token.kind {
        Kind::Mark => !matches!(token.text, ")" | "]"),
        Kind::Word => matches!(token.text, "return" | "await" | "typeof" | "case" | "of" | "in" | "else" | "yield"),
        _ => token.text.ends_with("${"),
    }
}

fn line_length(text: &str) -> usize {
    text.find(['\r', '\n']).unwrap_or(text.len())
}

/// The length of the string or regex that `text` starts with.
fn quoted_length(text: &str) -> usize {
    let quote = text.as_bytes()[0];
    let mut in_class = false;
    let mut bytes = text.bytes().enumerate().skip(1);
    while let Some((at, byte)) = bytes.next() {
        match byte {
            b'\\' => drop(bytes.next()),
            b'[' | b']' if quote == b'/' => in_class = byte == b'[',
            b'\n' if !text[..at].ends_with("\\\r") => return at,
            _ if byte == quote && !in_class => return at + 1,
            _ => {}
        }
    }
    text.len()
}

/// The length of a template's text, up to its closing backtick or its next `${`.
fn template_length(text: &str) -> usize {
    let mut bytes = text.bytes().enumerate().skip(1);
    while let Some((at, byte)) = bytes.next() {
        match byte {
            b'\\' => drop(bytes.next()),
            b'`' => return at + 1,
            b'$' if text[at..].starts_with("${") => return at + 2,
            _ => {}
        }
    }
    text.len()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Users' registries hold these digests, and code whose digest changed would count as edited.
    #[test]
    fn digests_never_change() {
        let code = "  async save(page: Page) {\n    await f(page, { 'a b': `${c}\r\n` }, /d/, (e) => \"é\\\"\"); // g  h\n  },";
        assert_eq!(token_digest(code), "ea63f64104f3");
    }

    #[test]
    fn style_does_not_count() {
        let same = |left, right| assert_eq!(token_digest(left), token_digest(right), "{left}");
        same("f((a) => g({ b: \"it's\" }));", "f(\r\n\ta => g({ 'b': 'it\\'s', }),\r\n)");
        same("async a(b) { await c(`${ d }`); },", "async 'a'(b) {\n  await c(`${d}`)\n}");
    }

    #[test]
    fn meaning_and_comments_count() {
        let codes = [
            "f(a)",
            "f('a')",
            "f(' a')",
            "f(`a`)",
            "f(` a`)",
            "f(/a;/)",
            "f(/a/)",
            "f(/ a/)",
            "f(a) // why",
            "f(a, b)",
            "f(`${a};`)",
            "f(`${a}`)",
            "a ? b : c",
            "a ? 'b' : c",
        ];
        let digests: std::collections::BTreeSet<String> = codes.into_iter().map(token_digest).collect();
        assert_eq!(digests.len(), codes.len());
    }

    #[test]
    fn any_text_has_a_digest() {
        let pieces = ["`", "${", "}", "{", "\\", "/", "*", "'", "\"", "[", "\n", "\r", "é", "🙂", "a", " ", "(", ","];
        let mut random = fastrand::Rng::with_seed(5);
        for _ in 0..5000 {
            let text: String = (0..random.usize(..12)).map(|_| pieces[random.usize(..pieces.len())]).collect();
            assert_eq!(token_digest(&text).len(), 12);
        }
    }
}
