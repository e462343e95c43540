//! Bytes as people's editors save them, to text and back.

use encoding_rs::WINDOWS_1252;
use unicode_normalization::UnicodeNormalization;

/// How a file was saved, so that it can be written back the same way.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Encoding {
    charset: Charset,
    has_bom: bool,
    /// Lines end in a lone carriage return.
    has_bare_returns: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Charset {
    #[default]
    Utf8,
    Utf16Le,
    Utf16Be,
    Windows1252,
}

/// The text without its byte-order mark, or the reason why the bytes are no text.
pub fn decode(bytes: &[u8]) -> Result<(String, Encoding), &'static str> {
    let (charset, body) = match bytes {
        [0xEF, 0xBB, 0xBF, rest @ ..] => (Charset::Utf8, rest),
        [0xFF, 0xFE, rest @ ..] => (Charset::Utf16Le, rest),
        [0xFE, 0xFF, rest @ ..] => (Charset::Utf16Be, rest),
        [1..=0x7F, 0, ..] => (Charset::Utf16Le, bytes),
        [0, 1..=0x7F, ..] => (Charset::Utf16Be, bytes),
        _ if is_meant_as_utf8(bytes) => (Charset::Utf8, bytes),
        _ => (Charset::Windows1252, bytes),
    };
    let text = match charset {
        Charset::Utf8 => String::from_utf8(body.to_vec()).map_err(|_| "it mixes UTF-8 with another encoding")?,
        Charset::Utf16Le => decode_utf16(body, u16::from_le_bytes)?,
        Charset::Utf16Be => decode_utf16(body, u16::from_be_bytes)?,
        Charset::Windows1252 => WINDOWS_1252.decode_without_bom_handling(body).0.into_owned(),
    };
    if text.contains('\0') {
        return Err("it is not a text file");
    }
    let has_bare_returns = text.contains('\r') && !text.contains('\n');
    let encoding = Encoding { charset, has_bom: body.len() < bytes.len(), has_bare_returns };
    Ok((if has_bare_returns { text.replace('\r', "\n") } else { text }, encoding))
}

/// Windows-1252 text forms a valid UTF-8 sequence only by rare chance, so a file with more of those than of faults
/// is damaged UTF-8, and reading it as Windows-1252 would garble it.
fn is_meant_as_utf8(bytes: &[u8]) -> bool {
    let faults = bytes.utf8_chunks().filter(|chunk| !chunk.invalid().is_empty()).count();
    let wide = || bytes.utf8_chunks().flat_map(|chunk| chunk.valid().chars()).filter(|c| !c.is_ascii()).count();
    faults == 0 || wide() >= faults
}

fn decode_utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Result<String, &'static str> {
    let (pairs, rest) = bytes.as_chunks::<2>();
    let text: Result<String, _> = char::decode_utf16(pairs.iter().copied().map(unit)).collect();
    text.ok().filter(|_| rest.is_empty()).ok_or("it is damaged UTF-16")
}

impl Encoding {
    /// `None` if the charset lacks one of the text's characters.
    pub fn encode(self, text: &str) -> Option<Vec<u8>> {
        let bom = if self.has_bom { "\u{feff}" } else { "" };
        let text = format!("{bom}{text}");
        let text = if self.has_bare_returns { text.replace('\n', "\r") } else { text };
        match self.charset {
            Charset::Utf8 => Some(text.into_bytes()),
            Charset::Utf16Le => Some(text.encode_utf16().flat_map(u16::to_le_bytes).collect()),
            Charset::Utf16Be => Some(text.encode_utf16().flat_map(u16::to_be_bytes).collect()),
            Charset::Windows1252 => {
                let (bytes, _, is_lossy) = WINDOWS_1252.encode(&text);
                (!is_lossy).then(|| bytes.into_owned())
            }
        }
    }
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
        for charset in [Charset::Utf8, Charset::Utf16Le, Charset::Utf16Be, Charset::Windows1252] {
            for has_bom in [false, charset != Charset::Windows1252] {
                let encoding = Encoding { charset, has_bom, has_bare_returns: false };
                assert_eq!(decode(&encoding.encode(text).unwrap()), Ok((text.to_owned(), encoding)));
            }
        }
    }

    #[test]
    fn whatever_is_accepted_is_written_back_byte_for_byte() {
        let mut random = fastrand::Rng::with_seed(1);
        let pool = [0, b'a', b'\r', b'\n', 0x81, 0xA9, 0xBB, 0xBF, 0xC3, 0xD8, 0xEF, 0xFE, 0xFF];
        for _ in 0..20_000 {
            let bytes: Vec<u8> = (0..random.usize(..8)).map(|_| pool[random.usize(..pool.len())]).collect();
            if let Ok((text, encoding)) = decode(&bytes) {
                assert_eq!(encoding.encode(&text), Some(bytes));
            }
        }
    }

    #[test]
    fn damaged_text_is_refused() {
        assert_eq!(decode(b"caf\xC3\xA9 caf\xE9"), Err("it mixes UTF-8 with another encoding"));
        assert_eq!(decode(b"PK\x03\x04\0\0"), Err("it is not a text file"));
    }
}
