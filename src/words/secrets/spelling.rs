//! Knowing a secret again after a page or a tool has escaped, encoded, folded or cut it.

use std::ops::{Range, RangeInclusive};

use aho_corasick::AhoCorasick;
use base64::prelude::{BASE64_STANDARD_NO_PAD, Engine};
use once_cell::sync::Lazy;
use percent_encoding::percent_decode_str;
use regex::{Regex, RegexBuilder};

/// So many letters and digits in a row give a secret away.
const PART: usize = 16;
/// Fewer do where letters and digits alternate, as they do in no word: ten, or all of eight or nine.
const RANDOM_PART: RangeInclusive<usize> = 8..=10;
/// The base 64 of a shorter value turns up by chance.
const SHORTEST_ENCODED: usize = 4;

#[derive(Clone)]
pub struct Spellings {
    /// Each with whether it counts only as a whole word.
    wholes: Vec<(Regex, bool)>,
    /// To be looked for in the [`letters`] of a text.
    parts: Option<AhoCorasick>,
}

impl Spellings {
    pub fn of(secrets: &[String]) -> Self {
        let (mut wholes, mut parts) = (Vec::new(), Vec::new());
        for secret in secrets {
            wholes.push((as_written(secret), is_ordinary(secret)));
            parts.extend(long_parts(secret));
            for skipped in (0..3).filter(|_| secret.len() >= SHORTEST_ENCODED) {
                let (code, pattern) = in_base64(secret, skipped);
                wholes.push((pattern, false));
                parts.extend(long_parts(&code));
            }
        }
        let compile = |pattern: &str| RegexBuilder::new(pattern).size_limit(usize::MAX).build().expect("it is escaped");
        Self {
            wholes: wholes.into_iter().map(|(pattern, is_word)| (compile(&pattern), is_word)).collect(),
            parts: (!parts.is_empty()).then(|| AhoCorasick::new(parts).expect("the parts are short")),
        }
    }

    /// The places may overlap.
    pub fn find(&self, text: &str) -> Vec<Range<usize>> {
        let mut places = Vec::new();
        for (pattern, is_word) in &self.wholes {
            let found = pattern.find_iter(text).map(|found| found.range());
            places.extend(found.filter(|place| !is_word || stands_alone(text, place)));
        }
        if let Some(parts) = self.parts.as_ref() {
            let bare = letters(text, |_, _| {});
            let mut sources = Vec::new();
            for part in parts.find_overlapping_iter(&bare) {
                if sources.is_empty() {
                    letters(text, |letter, source| sources.extend(std::iter::repeat_n(source, letter.len_utf8())));
                }
                places.push(without_neighbours(text, sources[part.start()].start..sources[part.end() - 1].end));
            }
        }
        places
    }
}

/// A value that any text might hold, such as `admin` or `1234`. Masking it in any case or place would riddle that text.
fn is_ordinary(secret: &str) -> bool {
    let length = secret.chars().count();
    let is_word = secret.starts_with(char::is_alphabetic) && secret.chars().skip(1).all(char::is_lowercase);
    let is_number = secret.bytes().all(|byte| byte.is_ascii_digit());
    length < 6 || (is_word && length < PART) || (is_number && length < 8)
}

fn stands_alone(text: &str, place: &Range<usize>) -> bool {
    let joins = |at: usize| {
        let (before, after) = text.as_bytes().split_at(at);
        let ends_escape = matches!(before, [.., b'%', _, _] | [.., b'%', b'2', b'5', _, _] | [.., b'\\', _]);
        !ends_escape && [before.last(), after.first()].iter().all(|byte| byte.is_some_and(u8::is_ascii_alphanumeric))
    };
    !joins(place.start) && !joins(place.end)
}

/// The last letters of the word before a part, or the first of the word after it, may fit the secret by chance.
fn without_neighbours(text: &str, Range { mut start, mut end }: Range<usize>) -> Range<usize> {
    let (before, part, after) = (&text[..start], &text[start..end], &text[end..]);
    if before.ends_with(char::is_alphabetic) {
        start += part.bytes().take(3).position(|byte| byte == b' ').map_or(0, |at| at + 1);
    }
    if after.starts_with(char::is_alphabetic) {
        end -= part.bytes().rev().take(3).position(|byte| byte == b' ').map_or(0, |at| at + 1);
    }
    start..end
}

/// Tools differ in which characters they escape, so each may take any of its forms. Pages fold case and white space.
fn as_written(secret: &str) -> String {
    let spaces = secret.chars().filter(|letter| letter.is_whitespace()).chain([' ']).map(forms_of);
    let gap = format!(r"(?:[\s_-]|{})*", Vec::from_iter(std::collections::BTreeSet::from_iter(spaces)).join("|"));
    let words: Vec<String> = secret.split_whitespace().map(|word| word.chars().map(forms_of).collect()).collect();
    format!("{}{}", if is_ordinary(secret) { "" } else { "(?i)" }, words.join(&gap))
}

fn forms_of(letter: char) -> String {
    if letter.is_ascii_alphanumeric() {
        return letter.to_string();
    }
    let point = u32::from(letter);
    let in_url: String = letter.to_string().bytes().map(|byte| format!("%(?:25)?{byte:02x}")).collect();
    let in_json: String = letter.encode_utf16(&mut [0; 2]).iter().map(|unit| format!(r"\\+u{unit:04x}")).collect();
    let named = match letter {
        '&' => "&amp;|",
        '<' => "&lt;|",
        '>' => "&gt;|",
        '"' => "&quot;|",
        '\'' => "&apos;|''|",
        ' ' => r"\+|\\+s[+*]?|&nbsp;|",
        '\n' => r"\\+n|",
        '\r' => r"\\+r|",
        '\t' => r"\\+t|",
        _ => "",
    };
    format!(r"(?:(?i:{named}{in_url}|{in_json}|\\+x{point:02x}|&#0*{point};|&#x0*{point:x};)|\\*\x{{{point:x}}})")
}

/// The code of a secret that starts `skipped` bytes into a group of three, and a pattern for it in either alphabet.
fn in_base64(secret: &str, skipped: usize) -> (String, String) {
    let bytes = [&[0, 0][..skipped], secret.as_bytes()].concat();
    let code = BASE64_STANDARD_NO_PAD.encode(&bytes)[(skipped * 4).div_ceil(3)..bytes.len() * 4 / 3].to_owned();
    let sign = format!("(?:[ _-]|{}|{})", forms_of('+'), forms_of('/'));
    // A character at either end may hold bits of both the secret and its neighbour.
    let shared = |length: usize| if length.is_multiple_of(3) { "" } else { "[A-Za-z0-9]?" };
    let pattern = [shared(skipped), &code.replace(['+', '/'], &sign), shared(bytes.len())].concat();
    (code, pattern)
}

fn long_parts(secret: &str) -> Vec<String> {
    let bare: Vec<char> = letters(secret, |_, _| {}).chars().collect();
    let turns = |part: &[char]| part.windows(2).filter(|pair| pair[0].is_numeric() != pair[1].is_numeric()).count();
    let random =
        bare.windows(bare.len().clamp(*RANDOM_PART.start(), *RANDOM_PART.end())).filter(|part| turns(part) >= 2);
    bare.windows(PART).chain(random).map(String::from_iter).collect()
}

/// The text's letters and digits, in lower case and without escapes. `note` is told where each came from.
fn letters(text: &str, mut note: impl FnMut(char, Range<usize>)) -> String {
    static ESCAPE: Lazy<Regex> = Lazy::new(|| {
        Regex::new(r"(?:%(?:25)?[[:xdigit:]]{2})+|\\u[[:xdigit:]]{4}|\\[nrts]|&#?[[:alnum:]]{2,6};").unwrap()
    });
    let mut bare = String::new();
    let mut keep = |letter: char, source: Range<usize>| {
        if let Some(lower) = letter.to_lowercase().next().filter(|lower| lower.is_alphanumeric()) {
            bare.push(lower);
            note(lower, source);
        }
    };
    let mut done = 0;
    for escape in ESCAPE.find_iter(text).map(|found| found.range()).chain(std::iter::once(text.len()..text.len())) {
        for (at, letter) in text[done..escape.start].char_indices() {
            keep(letter, done + at..done + at + letter.len_utf8());
        }
        done = escape.end;
        if text[escape.clone()].starts_with('%') {
            let once = text[escape.clone()].replace("%25", "%");
            percent_decode_str(&once).decode_utf8_lossy().chars().for_each(|letter| keep(letter, escape.clone()));
        }
    }
    bare
}
