//! Where a member stands in a file that may have been reformatted or added to.

use super::outline::Outline;
use crate::source::{SourceFile, Span};

/// The name of `member` in `const object = { … }`.
pub fn member_name_span(file: &SourceFile, object: &str, member: &str) -> Option<Span> {
    let outline = Outline::of(file).ok()?;
    let whole = outline.object(object)?.properties.iter().find(|property| property.name == member)?.span;
    let code = file.slice(whole);
    let modifier = if code.starts_with("async ") { "async ".len() } else { 0 };
    let start = whole.start + modifier + code[modifier..].find(member)?;
    Some(Span::new(start, start + member.len()))
}
