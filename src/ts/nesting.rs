//! Bounds the depth of a file's syntax tree from its tokens, before SWC recurses into it.
//!
//! A tree is no deeper than the file has units (words and signs), and a file of up to `MAX_LEVELS` units gets that
//! much stack whatever it holds. A longer file is judged by its longest statement, so that length alone is no fault.

use super::token::{Kind, Token, Tokens};

/// Deeper brackets are refused because some, such as `<T>(`, take SWC quadratic time.
const MAX_BRACKETS: usize = 256;
const MAX_LEVELS: usize = 60_000;

/// The levels of recursion to make room for, or the offset at which the code becomes too deep.
pub(super) fn levels_needed(text: &str) -> Result<usize, usize> {
    let mut tokens = Tokens::of(text);
    tokens.expects_value = expects_value_beside_jsx;
    let mut scan = Scan::default();
    for token in tokens.filter(|token| token.kind != Kind::Comment) {
        scan.step(token);
        if scan.outer.len() > MAX_BRACKETS || scan.current.above + scan.current.depth() > MAX_LEVELS {
            return Err(token.span.start);
        }
    }
    Ok(if text.len() > MAX_LEVELS { MAX_LEVELS } else { count_units(text.as_bytes()) })
}

/// The `/` of `</p>` or of `{a} />` starts no regex.
fn expects_value_beside_jsx(token: Token) -> bool {
    matches!(token.text, "return" | "case") || token.text.ends_with("${") || b"(,=:[!&|?{;>".contains(&token.mark())
}

fn count_units(bytes: &[u8]) -> usize {
    let mut in_word = false;
    let starts_unit = |byte: &&u8| {
        let was_in_word = std::mem::replace(&mut in_word, is_word(**byte));
        if in_word { !was_in_word } else { !byte.is_ascii_whitespace() }
    };
    bytes.iter().filter(starts_unit).count()
}

fn is_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$' | 0x80..)
}

/// What is known of the code directly inside one pair of brackets.
#[derive(Default)]
struct Bracket {
    /// The depth of the code around it.
    above: usize,
    /// Units of the current statement or list item.
    units: usize,
    /// The deepest closed bracket of that statement, and of any statement.
    inner: usize,
    deepest: usize,
    /// `else` and an open `<` nest without brackets, across `;` and `,`.
    elses: usize,
    angles: usize,
}

impl Bracket {
    fn depth(&self) -> usize {
        self.units + self.inner + self.elses + self.angles
    }

    fn end_statement(&mut self) {
        self.deepest = self.deepest.max(self.depth());
        (self.units, self.inner) = (0, 0);
    }
}

#[derive(Default)]
struct Scan {
    /// The [`Token::mark`] of the token before.
    last: u8,
    current: Bracket,
    outer: Vec<Bracket>,
}

impl Scan {
    fn step(&mut self, token: Token) {
        match token.text {
            "(" | "[" | "{" => self.open(),
            ")" | "]" | "}" => self.close(),
            ";" | "," => self.current.end_statement(),
            "<" => self.current.angles += 1,
            ">" if self.last != b'=' => self.current.angles = self.current.angles.saturating_sub(1),
            "else" => self.current.elses += 1,
            "if" | "for" | "while" | "with" | "in" | "instanceof" | "as" | "satisfies" | "extends" => {}
            // Any other word after a closing bracket starts a statement, in code that has no semicolons.
            _ if token.kind == Kind::Word && b")]}".contains(&self.last) => self.current.end_statement(),
            text if token.kind == Kind::Verbatim => {
                if text.starts_with('}') {
                    self.close();
                }
                if text.ends_with("${") {
                    self.open();
                }
            }
            _ => {}
        }
        self.current.units += 1;
        self.last = token.mark();
    }

    fn open(&mut self) {
        let above = self.current.above + self.current.depth() - self.current.inner;
        self.outer.push(std::mem::replace(&mut self.current, Bracket { above, ..Bracket::default() }));
    }

    fn close(&mut self) {
        let Some(outer) = self.outer.pop() else { return };
        let closed = std::mem::replace(&mut self.current, outer);
        self.current.inner = self.current.inner.max(closed.deepest).max(closed.depth());
    }
}
