//! A file cut into the pieces that two branches can change apart: imports, statements, marked blocks and members.

use std::collections::BTreeMap;

use super::outline::{ImportLine, Object, Outline, is_marker};
use crate::source::{SourceFile, Span};
use crate::ts::print::BEGIN_MARKER;
use crate::ts::token::{Kind, Tokens};
use crate::ts::token_digest;

/// The comment that belongs to the generated member below it.
pub const DEBT_COMMENT: &str = "ARTK-SELECTOR-DEBT";

pub type Pieces = Vec<(Key, Piece)>;

/// What tells a piece in one version of a file from the others, and finds it in another version.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Key {
    Header,
    /// Its source, and how it imports.
    Import(String, &'static str),
    /// A member, a declaration or a marked block.
    Named(String),
    /// Any other statement, by its first words, and how many before it began so.
    Other(String, usize),
    Marker(String),
    /// What stands before an object's first member.
    Opening,
    /// What follows the last piece.
    End,
}

#[derive(Clone, Debug, Default)]
pub struct Piece {
    /// The comments and white space above it.
    pub lead: String,
    pub code: String,
    /// The rest of its line.
    pub trail: String,
    /// As the registry records it.
    pub digest: String,
    /// Of an object.
    pub members: Pieces,
    /// Of an import that has only names in braces: each local name, and how it is written.
    pub imported: Vec<(String, String)>,
}

/// Formatting does not count.
impl PartialEq for Piece {
    fn eq(&self, other: &Self) -> bool {
        (&self.digest, self.lead.trim(), self.trail.trim()) == (&other.digest, other.lead.trim(), other.trail.trim())
    }
}

impl Piece {
    pub fn with_code(&self, code: String) -> Self {
        Self { digest: token_digest(&code), code, ..self.clone() }
    }
}

pub fn pieces(file: &SourceFile) -> Option<Pieces> {
    let outline = Outline::of(file).ok()?;
    let piece = |span: Span| Piece::default().with_code(file.slice(span).to_owned());
    let mut found: Vec<(Span, Key, Piece)> = Vec::new();
    found.extend(outline.header().map(|span| (span, Key::Header, piece(span))));
    found.extend(outline.imports.iter().map(|line| import(file, line, piece(line.span))));

    let markers = loose_markers(&outline, &outline.statements, Span::new(0, file.text.len()));
    let blocks: Vec<Span> = markers.chunks_exact(2).map(|pair| Span::new(pair[0].start, pair[1].end)).collect();
    for (pair, &span) in markers.chunks_exact(2).zip(&blocks) {
        let id = file.slice(pair[0]).split_once(BEGIN_MARKER)?.1.trim().trim_start_matches("id=");
        let digest = token_digest(file.slice(Span::new(pair[0].end, pair[1].start)));
        found.push((span, Key::Named(id.to_owned()), Piece { digest, ..piece(span) }));
    }
    let mut counts: BTreeMap<String, usize> = BTreeMap::new();
    for &span in outline.statements.iter().filter(|span| !blocks.iter().any(|block| block.contains(**span))) {
        let object = outline.objects.iter().find(|object| object.statement == span);
        let members = object.map(|object| members(file, &outline, object)).unwrap_or_default();
        let key = match outline.declared.iter().find(|(_, name)| span.contains(*name)) {
            // The same name may stand for a type and a value, or for each overload of a function.
            Some((name, at)) => unnamed(format!("{}{name}", file.slice(Span::new(span.start, at.start))), &mut counts),
            None => unnamed(first_words(file.slice(span)), &mut counts),
        };
        found.push((span, key, Piece { members, ..piece(span) }));
    }
    found.push((Span::at(file.text.len()), Key::End, Piece::default()));
    Some(cut(file, 0, found))
}

fn import(file: &SourceFile, line: &ImportLine, piece: Piece) -> (Span, Key, Piece) {
    let is_named = !line.bindings.is_empty() && line.bindings.iter().all(|binding| binding.is_named);
    let named = line.bindings.iter().filter(|_| is_named).map(|binding| {
        let modifier = if line.is_type_only { "type " } else { "" };
        (binding.local.clone(), format!("{modifier}{}", file.slice(binding.span)))
    });
    let key = Key::Import(line.from.clone(), if is_named { "by name" } else { "whole" });
    (line.span, key, Piece { imported: named.collect(), ..piece })
}

fn unnamed(words: String, counts: &mut BTreeMap<String, usize>) -> Key {
    let count = counts.entry(words.clone()).or_default();
    *count += 1;
    Key::Other(words, *count)
}

/// `test.use`, or `test("saves"`.
fn first_words(code: &str) -> String {
    let mut tokens = Tokens::of(code);
    let callee: String = tokens
        .by_ref()
        .take_while(|token| token.kind == Kind::Word || token.mark() == b'.')
        .map(|token| token.text)
        .collect();
    let title = tokens.next().filter(|token| token.kind == Kind::Str);
    title.map_or(callee.clone(), |title| format!("{callee}(\"{}\")", title.text.trim_matches(['"', '\''])))
}

/// The markers in `within` that are in none of `spans`.
fn loose_markers(outline: &Outline, spans: &[Span], within: Span) -> Vec<Span> {
    let markers = outline.comments.iter().filter(|comment| is_marker(&comment.text)).map(|comment| comment.span);
    markers.filter(|marker| within.contains(*marker) && !spans.iter().any(|span| span.contains(*marker))).collect()
}

fn members(file: &SourceFile, outline: &Outline, object: &Object) -> Pieces {
    let piece = |span: Span| Piece::default().with_code(file.slice(span).to_owned());
    let opening = Span::new(object.statement.start, object.span.start + 1);
    let end = Span::new(object.span.end - 1, object.statement.end);
    let mut found = vec![(opening, Key::Opening, piece(opening)), (end, Key::End, piece(end))];
    let limits = object.properties.iter().skip(1).map(|next| next.span.start).chain([end.start]);
    for (property, limit) in object.properties.iter().zip(limits) {
        let mut span = super::members::with_comma(file, property.span, limit);
        let above = outline.comments[..outline.comments.partition_point(|one| one.span.start < span.start)].last();
        let is_adjacent = |comment: Span| file.slice(Span::new(comment.end, span.start)).trim_start().is_empty();
        if let Some(debt) = above.filter(|one| one.text.contains(DEBT_COMMENT) && is_adjacent(one.span)) {
            span.start = debt.span.start;
        }
        let code = file.slice(span);
        let key = if property.name.is_empty() {
            Key::Other(token_digest(code), 1)
        } else {
            Key::Named(property.name.clone())
        };
        found.push((span, key, Piece::default().with_code(format!("{},", code.strip_suffix(',').unwrap_or(code)))));
    }
    let taken: Vec<Span> = found.iter().map(|(span, ..)| *span).collect();
    let markers = loose_markers(outline, &taken, object.span).into_iter();
    found.extend(markers.map(|span| (span, Key::Marker(file.slice(span).to_owned()), piece(span))));
    let mut members = cut(file, opening.start, found);
    // Any member may come to stand below another.
    for at in Vec::from_iter((1..members.len()).filter(|&at| is_first(&members, at))) {
        members[at].1.lead.insert(0, '\n');
    }
    members
}

/// Whether it is a member with no other above it.
fn is_first(members: &Pieces, at: usize) -> bool {
    let opens = |key: &Key| *key == Key::Opening || matches!(key, Key::Marker(text) if text.contains(BEGIN_MARKER));
    matches!(members[at].0, Key::Named(_) | Key::Other(..)) && opens(&members[at - 1].0)
}

/// Shares out the text between the pieces.
fn cut(file: &SourceFile, mut copied: usize, mut found: Vec<(Span, Key, Piece)>) -> Pieces {
    found.sort_by_key(|(span, ..)| *span);
    let limits: Vec<usize> = found.iter().skip(1).map(|(span, ..)| span.start).chain([0]).collect();
    let cut = |((span, key, piece), limit): ((Span, Key, Piece), usize)| {
        let lead = file.slice(Span::new(copied, span.start)).to_owned();
        let after = file.slice(Span::new(span.end, limit));
        let line = after.split_inclusive('\n').next().unwrap_or_default();
        let trail = if line.contains("/*") && !line.contains("*/") { "" } else { line };
        copied = span.end + trail.len();
        (key, Piece { lead, trail: trail.to_owned(), ..piece })
    };
    found.into_iter().zip(limits).map(cut).collect()
}

pub fn join(pieces: &Pieces) -> String {
    let mut text = String::new();
    for (at, (key, Piece { lead, code, trail, .. })) in pieces.iter().enumerate() {
        let lead = lead.strip_prefix('\n').filter(|_| at > 0 && is_first(pieces, at)).unwrap_or(lead);
        // The last line of a file may lack its end, and now has more below it.
        let is_open = at > 0 && !text.ends_with('\n') && *key != Key::End && pieces[0].0 != Key::Opening;
        text.extend([if is_open { "\n" } else { "" }, lead, code, trail]);
    }
    text
}

/// A member of an object, or a marked block.
#[derive(Debug)]
pub struct Unit {
    pub name: String,
    pub code: String,
    pub digest: String,
}

/// None if the text does not parse.
pub fn units(file: &SourceFile) -> Vec<Unit> {
    let unit = |(key, Piece { code, digest, .. }): (Key, Piece)| match key {
        Key::Named(name) => Some(Unit { name, code, digest }),
        _ => None,
    };
    let with_members =
        |(key, mut piece): (Key, Piece)| std::mem::take(&mut piece.members).into_iter().chain([(key, piece)]);
    pieces(file).into_iter().flatten().flat_map(with_members).filter_map(unit).collect()
}
