//! A sentence as words, quoted texts and punctuation.

use std::borrow::Cow;

use super::hint::{self, Hints};
use super::sentence::Failure;
use crate::words::lexicon::{self, Sort};
pub use crate::words::token::{Kind, Token, join};
use crate::words::{quotation, unescaped};

pub const MOST_BYTES: usize = 20_000;
pub const MOST_TOKENS: usize = 150;

#[derive(Default)]
pub struct Sentence<'a> {
    pub tokens: Vec<Token<'a>>,
    /// Each group of hints, with the number of tokens before it.
    pub hints: Vec<(usize, Hints)>,
    keeps_remarks: bool,
}

pub fn split(source: &str) -> Result<Sentence<'_>, Failure> {
    split_so(source, false)
}

/// A remark that may matter stays, between its brackets: it may be the end of a name.
pub fn split_with_remarks(source: &str) -> Result<Sentence<'_>, Failure> {
    split_so(source, true)
}

fn split_so(source: &str, keeps_remarks: bool) -> Result<Sentence<'_>, Failure> {
    if source.len() > MOST_BYTES {
        return Err(Failure::TooLong);
    }
    let mut sentence = Sentence { tokens: Vec::with_capacity(16), hints: Vec::new(), keeps_remarks };
    match quotation(source) {
        // The whole step is in bold.
        Some((Kind::Emphasis, inside, length)) if length == source.len() && source.starts_with("**") => {
            sentence.scan(inside, 2, false)?
        }
        _ => sentence.scan(source, 0, false)?,
    }
    while sentence.tokens.last().is_some_and(|last| last.is_any(&[".", ",", ";", ":"])) {
        sentence.tokens.pop();
    }
    Ok(sentence)
}

impl<'a> Sentence<'a> {
    fn scan(&mut self, source: &'a str, base: usize, in_brackets: bool) -> Result<(), Failure> {
        let mut rest = source;
        loop {
            rest = rest.trim_start_matches(is_space);
            if rest.is_empty() {
                return Ok(());
            }
            if self.tokens.len() + self.hints.len() > MOST_TOKENS {
                return Err(Failure::TooLong);
            }
            let offset = base + source.len() - rest.len();
            let first_new = self.tokens.len();
            let length = if let Some((kind, text, length)) = quotation(rest) {
                self.push_quotation(kind, text, offset)?;
                length
            } else if rest.strip_prefix('\\').unwrap_or(rest).starts_with(['"', '“']) {
                return Err(Failure::OpenQuote);
            } else if let Some(inside) = brackets(rest).filter(|_| !in_brackets) {
                let (whole, after) = rest.split_at(inside.len() + 2);
                self.push_brackets(whole, after, offset)?;
                inside.len() + 2
            } else if let Some((mark, length)) = punctuation(rest) {
                self.push(Kind::Punctuation, mark.into(), offset);
                length
            } else {
                let word = word(rest);
                self.push_word(word, offset)?;
                word.len()
            };
            if let Some(last) = self.tokens[first_new..].last_mut() {
                last.end = offset + length;
            }
            rest = &rest[length..];
        }
    }

    fn push(&mut self, kind: Kind, text: Cow<'a, str>, offset: usize) {
        let key = if matches!(kind, Kind::Word | Kind::Punctuation) { lexicon::key(&text) } else { 0 };
        let starts_sentence = match self.tokens.as_slice() {
            [] => true,
            [first, .., last] if last.is(":") => {
                first.is_any(&["expect", "expected", "action", "assert", "verify", "result", "wait"])
            }
            // "Then Modal opens" is about no label.
            [keyword] if keyword.is_any(&["then", "and"]) => {
                ["Modal", "Dialog", "Popup", "Toast", "Tooltip"].contains(&&*text)
            }
            [.., last] => last.is("."),
        };
        let uncased = |c: char| c.is_alphabetic() && !c.is_lowercase() && !c.is_uppercase();
        let capital = kind == Kind::Word
            && text != "I"
            && text.starts_with(|c: char| uncased(c) || c.is_uppercase() && !starts_sentence);
        // In "the Is active box", a word of the grammar starts a label.
        let starts_label = capital && self.tokens.last().is_some_and(|last| last.is("the"));
        let follows = |words: &[&str]| self.tokens.last().is_some_and(|last| last.is_any(words));
        let ends_name = text == "can" && follows(&["trash", "garbage"]) || text == "Do" && follows(&["to"]);
        let class = lexicon::class(key)
            & if starts_label || ends_name { !(lexicon::AUXILIARY | lexicon::CONDITION) } else { !0 };
        self.tokens.push(Token { kind, text, key, class, capital, offset, end: offset });
    }

    fn push_word(&mut self, word: &'a str, offset: usize) -> Result<(), Failure> {
        let (first, second) = match word.split_once(['\'', '’']) {
            Some((stem, "t")) if stem.eq_ignore_ascii_case("can") => (stem, "not"),
            Some((stem, "t")) if stem.eq_ignore_ascii_case("won") => ("will", "not"),
            Some((stem, "t")) if stem.len() > 1 && stem.ends_with('n') => (&stem[..stem.len() - 1], "not"),
            Some((stem @ ("I" | "i"), "m")) => (stem, "am"),
            Some((stem @ ("I" | "i"), "ve")) => (stem, "have"),
            Some((stem, "re")) if !stem.is_empty() => (stem, "are"),
            Some((stem @ ("it" | "It" | "there" | "There"), "s")) => (stem, "is"),
            Some((stem, "s")) if matches!(lexicon::sort_of(stem), Some(Sort::Item | Sort::Region | Sort::Toast)) => {
                (stem, "'s")
            }
            None if word.eq_ignore_ascii_case("cannot") => ("can", "not"),
            _ => return self.push_shown(Kind::Word, word, offset),
        };
        self.push(Kind::Word, first.into(), offset);
        self.push(Kind::Word, second.into(), offset);
        Ok(())
    }

    fn push_quotation(&mut self, kind: Kind, text: &'a str, offset: usize) -> Result<(), Failure> {
        if kind == Kind::Code && brackets(text).is_some_and(hint::is_hint) {
            return self.scan(text, offset + 1, false);
        }
        if kind == Kind::Emphasis {
            if is_stressed_keyword(text, self.tokens.is_empty()) {
                return self.scan(text, offset, true);
            }
            if let Some((kind, inner, _)) = quotation(text).filter(|found| found.2 == text.len()) {
                return self.push_shown(kind, inner, offset);
            }
        }
        // Behat steps quote the noun too: `"Edit" "link"`.
        if self.tokens.last().is_some_and(Token::is_quoted)
            && let Some(noun) = quoted_noun(text)
        {
            self.push(Kind::Word, noun.into(), offset);
            return Ok(());
        }
        self.push_shown(kind, text, offset)
    }

    /// Drops the escapes that Markdown editors add. Code has none, and a pattern or a selector has its own.
    fn push_shown(&mut self, kind: Kind, text: &'a str, offset: usize) -> Result<(), Failure> {
        let shown = if kind == Kind::Code || !text.contains('\\') { text.into() } else { self.shown(text)?.into() };
        self.push(kind, shown, offset);
        Ok(())
    }

    fn shown(&self, text: &str) -> Result<String, Failure> {
        let text = text.replace("\\\"", "\"").replace("\\'", "'");
        let says = |words: &[&str]| self.tokens.iter().any(|word| word.is_any(words));
        let is_pattern = says(&["match", "matches"]) || says(&["matching"]) && says(&["url", "address", "title"]);
        let is_selector =
            text.starts_with(['#', '.']) && !text.contains(' ') || text.starts_with('[') && text.contains('=');
        if is_pattern || is_selector || says(&["css", "xpath"]) {
            return Ok(text.replace("\\_", "_"));
        }
        unescaped(&text).ok_or_else(|| {
            let cause = format!("a backslash in `{text}` may be a Markdown escape or a part of the text");
            Failure::Stated(cause + "\nwrite the text in backticks, where every backslash counts")
        })
    }

    /// Brackets hold hints, an address, the end of a name, a part of the step, or a remark that changes nothing.
    fn push_brackets(&mut self, whole: &'a str, after: &str, offset: usize) -> Result<(), Failure> {
        let inside = &whole[1..whole.len() - 1];
        if hint::is_hint(inside) {
            self.hints.push((self.tokens.len(), hint::split(inside)?));
            return Ok(());
        }
        if inside.starts_with("AC") && inside.chars().all(|c| c.is_ascii_digit() || "AC-, ".contains(c)) {
            return Ok(());
        }
        if inside.parse::<u32>().is_ok() && self.tokens.last().is_some_and(Token::is_word) {
            self.push(Kind::Word, whole.into(), offset);
            return Ok(());
        }
        let start = self.tokens.len();
        self.scan(inside, offset + 1, true)?;
        let remark = &self.tokens[start..];
        // `Go to the Clients page (/clients)`, and a Markdown link.
        let goes = |word: &Token| word.is_any(&["go", "open", "navigate", "visit", "redirect", "redirected"]);
        let is_address = matches!(remark, [only] if only.text.starts_with('/') || only.text.contains("://"));
        if is_address && self.tokens[..start].iter().any(goes) {
            self.push(Kind::Word, "at".into(), offset);
            self.tokens.swap(start, start + 1);
            return Ok(());
        }
        let is_example = remark.get(1).is_some_and(|second| second.is("example"));
        if is_example
            || remark.first().is_some_and(|first| first.is_any(&["in", "inside", "under", "within", "next", "e.g."]))
        {
            return Ok(());
        }
        // The target of a Markdown link that is clicked.
        let is_link = is_address && self.tokens[..start].last().is_some_and(|text| text.kind == Kind::Emphasis);
        if !is_link && !super::remark::only_describes(&self.tokens[..start], remark, after) {
            if !self.keeps_remarks {
                return Err(Failure::Remark(whole.to_owned()));
            }
            self.push(Kind::Punctuation, "(".into(), offset);
            self.tokens[start..].rotate_right(1);
            self.push(Kind::Punctuation, ")".into(), offset + whole.len() - 1);
            return Ok(());
        }
        // Where a control is tells it from its namesakes.
        let is_position = |word: &Token| word.has(lexicon::POSITION);
        let is_clicked =
            self.tokens[..start].iter().any(|word| word.is_form_of("click")) && after.trim_matches('.').is_empty();
        if is_clicked
            && !remark.is_empty()
            && remark.iter().all(is_position)
            && !self.tokens[..start].iter().any(is_position)
        {
            self.push(Kind::Word, "at".into(), offset);
            self.tokens[start..].rotate_right(1);
            return Ok(());
        }
        self.tokens.truncate(start);
        Ok(())
    }
}

fn is_space(c: char) -> bool {
    c.is_whitespace() || matches!(c, '\u{200b}' | '\u{feff}')
}

/// The noun that `link`, `table_row` or `css_element` stands for.
fn quoted_noun(text: &str) -> Option<&str> {
    let noun = if text == "list_item" { "listitem" } else { text.rsplit('_').next()? };
    (text.bytes().all(|c| c.is_ascii_lowercase() || c == b'_') && lexicon::sort_of(noun).is_some()).then_some(noun)
}

/// Emphasis also marks keywords, as in `**Given**`, `**Click** Save` and `is **not** shown`.
fn is_stressed_keyword(text: &str, first: bool) -> bool {
    const LEADING: &str = "given,when,then,and,but,action,assert,verify,expect,expected,expected result,wait for";
    let word = text.trim_end_matches(':');
    let is_gesture = || lexicon::class(lexicon::key(word)) & lexicon::GESTURE != 0;
    matches!(word, "not" | "NOT" | "enabled" | "disabled" | "visible" | "hidden" | "checked" | "unchecked")
        || first && (is_gesture() || LEADING.split(',').any(|keyword| keyword.eq_ignore_ascii_case(word)))
}

/// What is inside the round brackets that `text` starts with.
fn brackets(text: &str) -> Option<&str> {
    let body = text.strip_prefix('(')?;
    let (mut depth, mut quoted) = (0, false);
    for (at, c) in body.char_indices() {
        match c {
            '"' => quoted = !quoted,
            '(' if !quoted => depth += 1,
            ')' if !quoted && depth == 0 => return Some(&body[..at]),
            ')' if !quoted => depth -= 1,
            _ => {}
        }
    }
    None
}

fn punctuation(text: &str) -> Option<(&'static str, usize)> {
    let first = text.chars().next()?;
    let after = &text[first.len_utf8()..];
    let alone = after.is_empty() || after.starts_with(is_space);
    let mark = match first {
        '-' | '=' if after.starts_with('>') => return Some((">", 2)),
        '>' if after.starts_with('>') => return Some((">", 2)),
        '>' | '→' | '›' | '»' | '▸' | '➜' | '➔' | '⇒' | '⟶' => ">",
        ',' => ",",
        ';' => ";",
        ':' => ":",
        '=' if alone => ":",
        '.' | '!' | '。' if alone => ".",
        '-' | '–' | '—' if alone => "-",
        _ => return None,
    };
    Some((mark, first.len_utf8()))
}

/// The word that `text` starts with. A variable, an address or a selector is one word.
fn word(text: &str) -> &str {
    let last_close = text.rfind(['}', ']']).unwrap_or(0);
    let mut depth = 0_u32;
    let ends = |&(at, c): &(usize, char)| {
        match c {
            '{' | '[' if at < last_close => depth += 1,
            '}' | ']' => depth = depth.saturating_sub(1),
            _ => {}
        }
        at > 0 && depth == 0 && (is_space(c) || matches!(c, '"' | '“' | '→') || text[at..].starts_with("->"))
    };
    let whole = &text[..text.char_indices().find(ends).map_or(text.len(), |(at, _)| at)];
    let trimmed = whole.trim_end_matches([',', ';', ':']);
    // The mark of `Passw0rd!` is a part of it.
    let is_data = trimmed.ends_with('!') && trimmed.contains(|c: char| c.is_ascii_digit());
    if is_data || trimmed.ends_with("...") || trimmed.eq_ignore_ascii_case("e.g.") {
        return trimmed;
    }
    Some(trimmed.trim_end_matches(['.', '!'])).filter(|word| !word.is_empty()).unwrap_or(whole)
}
