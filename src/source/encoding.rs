//! Bytes as people's editors save them, to text and back.

use encoding_rs::{DecoderResult, UTF_8, UTF_16BE, UTF_16LE};
use unicode_normalization::UnicodeNormalization;

use super::{Diagnostic, SourceFile, code};

/// How a file was saved, so that it can be written back the same way.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Encoding {
    /// What its byte-order mark says.
    marked: Option<&'static encoding_rs::Encoding>,
    /// Lines end in a lone carriage return.
    has_bare_returns: bool,
}

/// Where bytes stop being text, and why.
#[derive(Debug, PartialEq, Eq)]
pub struct NotText {
    pub line: u32,
    pub cause: String,
}

/// UTF-8, or what a byte-order mark says. The mark is no part of the text.
pub fn decode(bytes: &[u8]) -> Result<(String, Encoding), NotText> {
    let text = decode_as(UTF_8, bytes)?;
    let has_bare_returns = text.contains('\r') && !text.contains('\n');
    let encoding = Encoding { marked: encoding_rs::Encoding::for_bom(bytes).map(|(named, _)| named), has_bare_returns };
    Ok((if has_bare_returns { text.replace('\r', "\n") } else { text }, encoding))
}

/// As [`decode`], for the file at `path`.
pub fn decode_file(path: &str, bytes: &[u8]) -> Result<(SourceFile, Encoding), Diagnostic> {
    let (text, encoding) = decode(bytes).map_err(|fault| fault.in_file(path))?;
    Ok((SourceFile::new(path, text), encoding))
}

/// A byte-order mark wins over `charset`. Line ends stay as they are.
pub fn decode_as(charset: &'static encoding_rs::Encoding, bytes: &[u8]) -> Result<String, NotText> {
    let mut decoder = charset.new_decoder();
    let mut text = String::with_capacity(decoder.max_utf8_buffer_length_without_replacement(bytes.len()).unwrap_or(0));
    let (result, _) = decoder.decode_to_string_without_replacement(bytes, &mut text, true);
    let (end, cause) = match text.find('\0') {
        Some(at) => (at, "holds a zero byte, as in UTF-16 without a byte-order mark, or a file that is no text".into()),
        None if result != DecoderResult::InputEmpty => (text.len(), format!("is not {}", decoder.encoding().name())),
        None => {
            text.shrink_to_fit();
            return Ok(text);
        }
    };
    let line_ends = text[..end].replace("\r\n", "\n").matches(['\r', '\n']).count();
    Err(NotText { line: line_ends as u32 + 1, cause })
}

impl NotText {
    /// The line is not quoted, since it may hold a secret.
    pub fn in_file(self, file: &str) -> Diagnostic {
        let help = "save it as UTF-8, or convert the project's files from the encoding that they were saved in, as in \
                    `artk-autogen upgrade --encoding windows-1252`";
        let error = Diagnostic::error(code::IO, format!("cannot read {file}: line {} {}", self.line, self.cause));
        Diagnostic { line: Some(self.line), ..error.in_file(file).help(help) }
    }
}

impl Encoding {
    pub fn encode(self, text: impl Into<String>) -> Vec<u8> {
        let text = if self.marked.is_some() { format!("\u{feff}{}", text.into()) } else { text.into() };
        let text = if self.has_bare_returns { text.replace('\n', "\r") } else { text };
        match self.marked {
            Some(charset) if charset == UTF_16LE => text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            Some(charset) if charset == UTF_16BE => text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            _ => text.into_bytes(),
        }
    }
}

/// `text` in the encoding of the file that it replaces, and with its line ends unless it brings its own.
pub fn saved_like(before: Option<&[u8]>, mut text: String) -> Vec<u8> {
    let (old, encoding) = before.and_then(|bytes| decode(bytes).ok()).unwrap_or_default();
    let end = line_end(&old);
    text.drain(..text.len() - text.trim_start_matches('\u{feff}').len());
    encoding.encode(if end == "\n" || text.contains('\r') { text } else { text.replace('\n', end) })
}

pub fn is_no_break_space(letter: char) -> bool {
    matches!(letter, '\u{a0}' | '\u{2007}' | '\u{2009}' | '\u{202f}')
}

/// Characters that arrive with pasted text and show nothing. Joiners are not among them: scripts and emoji need those.
pub fn is_invisible(letter: char) -> bool {
    matches!(letter, '\u{ad}' | '\u{200b}' | '\u{2060}' | '\u{feff}')
}

/// The text as its author sees it: plain spaces, composed accents and nothing invisible.
pub fn as_seen(text: &str) -> String {
    if text.is_ascii() {
        return text.to_owned();
    }
    text.chars().filter(|&c| !is_invisible(c)).map(|c| if is_no_break_space(c) { ' ' } else { c }).nfc().collect()
}

/// The line end that a text uses.
pub fn line_end(text: &str) -> &'static str {
    if text.split_inclusive('\n').next().is_some_and(|line| line.ends_with("\r\n")) { "\r\n" } else { "\n" }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_encoding_gives_the_same_text_and_its_own_bytes_back() {
        let text = "---\r\ntitle: “Café” – 5 €\r\n";
        for marked in [None, Some(UTF_8), Some(UTF_16LE), Some(UTF_16BE)] {
            let encoding = Encoding { marked, has_bare_returns: false };
            assert_eq!(decode(&encoding.encode(text)), Ok((text.to_owned(), encoding)));
        }
    }

    #[test]
    fn whatever_is_accepted_is_written_back_byte_for_byte() {
        let mut random = fastrand::Rng::with_seed(1);
        let pool = [0, b'a', b'\r', b'\n', 0x81, 0xA9, 0xBB, 0xBF, 0xC3, 0xD8, 0xEF, 0xFE, 0xFF];
        for _ in 0..20_000 {
            let bytes: Vec<u8> = (0..random.usize(..8)).map(|_| pool[random.usize(..pool.len())]).collect();
            if let Ok((text, encoding)) = decode(&bytes) {
                assert_eq!(encoding.encode(text), bytes);
            }
        }
    }

    #[test]
    fn anything_else_is_refused_with_its_line() {
        let refusal = |bytes: &[u8]| decode(bytes).unwrap_err().in_file("a.md").message;
        assert_eq!(refusal(b"a\r\nb\r\ncaf\xE9"), "cannot read a.md: line 3 is not UTF-8");
        assert_eq!(refusal(b"caf\xC3\xA9\rcaf\xE9\r"), "cannot read a.md: line 2 is not UTF-8");
        assert_eq!(refusal(b"\xFF\xFEa\0\n\0b"), "cannot read a.md: line 2 is not UTF-16LE");
        assert!(refusal(b"a\0b\0").contains("line 1 holds a zero byte"));
    }
}
