//! TypeScript as a flat list of tokens: enough to tell an edit from a reformatting, at a fraction of a parse's cost.

use crate::source::{Span, digest};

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

/// A digest that no Prettier setting changes: spacing, line ends, quotes, trailing commas, semicolons, the parentheses
/// of an arrow's parameter and quoted keys do not count. Comments do, since a person's comment is an edit.
pub fn token_digest(code: &str) -> String {
    let mut tokens = tokens(code);
    tokens.retain(|token| token.text != ";");
    let mut plain = String::with_capacity(code.len());
    for (index, token) in tokens.iter().enumerate() {
        let near = |offset: isize| index.checked_add_signed(offset).and_then(|at| tokens.get(at));
        let text = |offset: isize| near(offset).map_or("", |token| token.text);
        let is_lone_parameter = |at: isize| {
            near(at).is_some_and(|token| token.kind == Kind::Word)
                && [text(at - 1), text(at + 1), text(at + 2), text(at + 3)] == ["(", ")", "=", ">"]
        };
        let next_code = || tokens[index + 1..].iter().find(|next| next.kind != Kind::Comment).map(|next| next.text);
        match (token.kind, token.text) {
            (Kind::Mark, ",") if matches!(next_code(), None | Some(")" | "]" | "}")) => continue,
            (Kind::Mark, "(") if is_lone_parameter(1) => continue,
            (Kind::Mark, ")") if is_lone_parameter(-1) => continue,
            (Kind::Str, literal) => {
                let is_key = matches!(text(1), ":" | "(") && text(-1) != "?";
                plain.push_str(if is_key { "" } else { "\"" });
                push_unquoted(&mut plain, literal);
            }
            (Kind::Comment, comment) => plain.extend(comment.split_whitespace()),
            (_, other) => plain.extend(other.split('\r')),
        }
        plain.push('\0');
    }
    digest(&plain)
}

fn push_unquoted(plain: &mut String, literal: &str) {
    let mut letters = literal[1..].strip_suffix(&literal[..1]).unwrap_or(&literal[1..]).chars();
    while let Some(letter) = letters.next() {
        match (letter == '\\').then(|| letters.next()).flatten() {
            Some(quote @ ('"' | '\'')) => plain.push(quote),
            Some(escaped) => plain.extend([letter, escaped]),
            None => plain.push(letter),
        }
    }
}

/// Any text has tokens; what is never closed runs to the end of its line, or of the text.
pub(super) fn tokens(code: &str) -> Vec<Token<'_>> {
    let mut tokens: Vec<Token> = Vec::with_capacity(code.len() / 4);
    // For each open brace, whether it is the `${` of a template.
    let mut braces: Vec<bool> = Vec::new();
    let mut rest = code;
    loop {
        rest = rest.trim_start_matches(|letter: char| letter.is_whitespace() || letter == '\u{feff}');
        let Some(first) = rest.chars().next() else { return tokens };
        let resumes_template = first == '}' && braces.pop() == Some(true);
        let (kind, length) = match first {
            '/' if rest.starts_with("//") => (Kind::Comment, line_length(rest)),
            '/' if rest.starts_with("/*") => (Kind::Comment, rest[2..].find("*/").map_or(rest.len(), |end| end + 4)),
            '/' if expects_value(&tokens) => (Kind::Verbatim, quoted_length(rest)),
            '"' | '\'' => (Kind::Str, quoted_length(rest)),
            _ if first == '`' || resumes_template => (Kind::Verbatim, template_length(rest)),
            _ if is_word_letter(first) => (Kind::Word, rest.find(|c| !is_word_letter(c)).unwrap_or(rest.len())),
            _ => (Kind::Mark, first.len_utf8()),
        };
        let (text, after) = rest.split_at(length);
        if first == '{' || ((first == '`' || resumes_template) && text.ends_with("${")) {
            braces.push(first != '{');
        }
        let start = code.len() - rest.len();
        tokens.push(Token { kind, text, span: Span::new(start, start + length) });
        rest = after;
    }
}

fn is_word_letter(letter: char) -> bool {
    letter.is_ascii_alphanumeric() || matches!(letter, '_' | '$') || (!letter.is_ascii() && !letter.is_whitespace())
}

/// Whether a `/` here starts a regex, and is no division.
fn expects_value(before: &[Token]) -> bool {
    before.iter().rfind(|token| token.kind != Kind::Comment).is_none_or(|token| match token.kind {
        Kind::Mark => !matches!(token.text, ")" | "]"),
        Kind::Word => matches!(token.text, "return" | "await" | "typeof" | "case" | "of" | "in" | "else" | "yield"),
        _ => token.text.ends_with("${"),
    })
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
