//! Bounds the depth of a file's syntax tree from its bytes, before SWC recurses into it.
//!
//! A tree is no deeper than the file has units (words and signs), and a file of up to `MAX_LEVELS` units gets that
//! much stack whatever it holds. A longer file is judged by its longest statement, so that length alone is no fault.

/// Deeper brackets are refused because some, such as `<T>(`, take SWC quadratic time.
const MAX_BRACKETS: usize = 256;
const MAX_LEVELS: usize = 60_000;

/// The levels of recursion to make room for, or the offset at which the code becomes too deep.
pub(super) fn levels_needed(text: &str) -> Result<usize, usize> {
    let bytes = text.as_bytes();
    let mut scan = Scan { bytes, at: 0, last: b";", current: Bracket::default(), outer: Vec::new() };
    while scan.at < bytes.len() {
        let start = scan.at;
        scan.step();
        if scan.outer.len() > MAX_BRACKETS || scan.current.above + scan.current.depth() > MAX_LEVELS {
            return Err(start);
        }
    }
    Ok(if bytes.len() > MAX_LEVELS { MAX_LEVELS } else { count_units(bytes) })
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
    is_template_slot: bool,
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

struct Scan<'a> {
    bytes: &'a [u8],
    at: usize,
    last: &'a [u8],
    current: Bracket,
    outer: Vec<Bracket>,
}

impl Scan<'_> {
    fn step(&mut self) {
        let start = self.at;
        self.at += 1;
        match self.bytes[start..] {
            [byte, ..] if byte.is_ascii_whitespace() => {
                return self.at += self.bytes[self.at..].iter().take_while(|&&byte| byte == b' ').count();
            }
            [b'/', b'/', ..] => return self.skip_past(b"\n"),
            [b'/', b'*', ..] => {
                self.at += 1;
                return self.skip_past(b"*/");
            }
            [b'/', ..] if self.expects_value() => self.skip_literal(b'/'),
            [quote @ (b'"' | b'\''), ..] => self.skip_literal(quote),
            [b'`', ..] => self.skip_template_text(),
            [b'(' | b'[' | b'{', ..] => self.open(false),
            [b')' | b']' | b'}', ..] => self.close(),
            [b';' | b',', ..] => self.current.end_statement(),
            [b'<', ..] => self.current.angles += 1,
            [b'>', ..] if self.last != b"=" => self.current.angles = self.current.angles.saturating_sub(1),
            [byte, ..] if is_word(byte) => self.word(start),
            _ => {}
        }
        self.current.units += 1;
        self.last = &self.bytes[start..self.at.min(self.bytes.len())];
    }

    fn word(&mut self, start: usize) {
        self.at += self.bytes[self.at..].iter().take_while(|&&byte| is_word(byte)).count();
        match &self.bytes[start..self.at] {
            b"else" => self.current.elses += 1,
            b"if" | b"for" | b"while" | b"with" | b"in" | b"instanceof" | b"as" | b"satisfies" | b"extends" => {}
            // Any other word after a closing bracket starts a statement, in code that has no semicolons.
            _ if matches!(self.last, b")" | b"}" | b"]") => self.current.end_statement(),
            _ => {}
        }
    }

    fn expects_value(&self) -> bool {
        matches!(self.last, b"return" | b"case") || matches!(self.last, [sign] if b"(,=:[!&|?{;>".contains(sign))
    }

    fn open(&mut self, is_template_slot: bool) {
        let above = self.current.above + self.current.depth() - self.current.inner;
        let inner = Bracket { is_template_slot, above, ..Bracket::default() };
        self.outer.push(std::mem::replace(&mut self.current, inner));
    }

    fn close(&mut self) {
        let Some(outer) = self.outer.pop() else { return };
        let closed = std::mem::replace(&mut self.current, outer);
        self.current.inner = self.current.inner.max(closed.deepest).max(closed.depth());
        if closed.is_template_slot {
            self.skip_template_text();
        }
    }

    fn skip_past(&mut self, end: &[u8]) {
        let found = self.bytes[self.at..].windows(end.len()).position(|window| window == end);
        self.at = found.map_or(self.bytes.len(), |offset| self.at + offset + end.len());
    }

    /// Skips a string or a regular expression, and stops at the line's end if it is not closed.
    fn skip_literal(&mut self, quote: u8) {
        let mut in_class = false;
        while let Some(&byte) = self.bytes.get(self.at) {
            self.at += if byte == b'\\' { 2 } else { 1 };
            match byte {
                b'\n' => return,
                b'[' | b']' if quote == b'/' => in_class = byte == b'[',
                _ if byte == quote && !in_class => return,
                _ => {}
            }
        }
    }

    fn skip_template_text(&mut self) {
        while let Some(&byte) = self.bytes.get(self.at) {
            self.at += if byte == b'\\' { 2 } else { 1 };
            match byte {
                b'`' => return,
                b'$' if self.bytes.get(self.at) == Some(&b'{') => {
                    self.at += 1;
                    return self.open(true);
                }
                _ => {}
            }
        }
    }
}
