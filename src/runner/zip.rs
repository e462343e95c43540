//! Just enough of the zip format to look inside a trace.

const END_OF_DIRECTORY: &[u8] = b"PK\x05\x06";
const DIRECTORY_ENTRY: &[u8] = b"PK\x01\x02";
const STORED: usize = 0;
const DEFLATED: usize = 8;
const LARGEST_FILE: usize = 1 << 28;

/// Whether `test` holds for the content of any file; `None` if the archive cannot be read.
pub fn any_file(archive: &[u8], test: impl Fn(&[u8]) -> bool) -> Option<bool> {
    let number = |at: usize, width: usize| {
        Some(archive.get(at..at + width)?.iter().rev().fold(0, |sum, &byte| sum << 8 | usize::from(byte)))
    };
    let end = archive.windows(4).rposition(|mark| mark == END_OF_DIRECTORY)?;
    let mut entry = number(end + 16, 4)?;
    while archive.get(entry..entry + 4)? == DIRECTORY_ENTRY {
        let header = number(entry + 42, 4)?;
        let start = header + 30 + number(header + 26, 2)? + number(header + 28, 2)?;
        let packed = archive.get(start..start + number(entry + 20, 4)?)?;
        let holds = match number(entry + 10, 2)? {
            STORED => test(packed),
            DEFLATED => test(&miniz_oxide::inflate::decompress_to_vec_with_limit(packed, LARGEST_FILE).ok()?),
            _ => return None,
        };
        if holds {
            return Some(true);
        }
        entry += 46 + number(entry + 28, 2)? + number(entry + 30, 2)? + number(entry + 32, 2)?;
    }
    Some(false)
}
