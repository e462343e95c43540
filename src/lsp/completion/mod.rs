//! What may be typed at the cursor: the app's names, flows, paths and variables, and the frontmatter's keys and values.

mod frontmatter;
mod names;
mod sentence;

use std::collections::BTreeSet;

use gen_lsp_types::{CompletionItem, CompletionItemKind, CompletionItemTextEdit, CompletionList, TextEdit};

use super::analysis::Analysis;
use crate::source::Span;
use crate::workspace::FileRole;
pub use names::Name;

/// The editor asks again as more is typed.
const MOST_OFFERED: usize = 200;

/// The cursor's line, in two.
#[derive(Clone, Copy)]
struct Cursor<'a> {
    offset: usize,
    before: &'a str,
    after: &'a str,
}

/// Texts for one place, the likeliest first.
struct Offers<'a> {
    /// What has been typed of the text. It ends at the cursor.
    typed: &'a str,
    /// How many bytes after the cursor belong to the text too.
    rest: usize,
    all: Vec<Offer>,
}

struct Offer {
    label: String,
    /// The label, with any marks that it needs around it.
    text: String,
    detail: String,
    kind: CompletionItemKind,
}

impl Offer {
    fn new(kind: CompletionItemKind, label: impl Into<String>, detail: impl Into<String>) -> Self {
        let label = label.into();
        Self { text: label.clone(), label, detail: detail.into(), kind }
    }

    fn between(self, opening: &str, closing: &str) -> Self {
        Self { text: [opening, &self.text, closing].concat(), ..self }
    }
}

pub fn at(analysis: &Analysis, offset: usize) -> Option<CompletionList> {
    let document = analysis.document;
    let line = document.line(document.position(offset).line as usize);
    let (before, after) = document.file.slice(line).split_at(offset - line.start);
    let cursor = Cursor { offset, before, after };
    let Offers { typed, rest, all } = match analysis.role {
        FileRole::Journey if frontmatter::holds(analysis, line) => frontmatter::offers(analysis, cursor),
        FileRole::Journey if analysis.is_ours() => sentence::offers(analysis, cursor),
        FileRole::JourneysConfig if !analysis.steps_at(offset).is_empty() => sentence::offers(analysis, cursor),
        _ => None,
    }?;

    let (range, wanted) = (document.range(Span::new(offset - typed.len(), offset + rest)), typed.to_lowercase());
    let mut seen = BTreeSet::new();
    let fitting = all.into_iter().filter(|offer| offer.label.to_lowercase().contains(&wanted));
    let item = |(rank, offer): (usize, Offer)| CompletionItem {
        label: offer.label,
        kind: Some(offer.kind),
        detail: Some(offer.detail).filter(|detail| !detail.is_empty()),
        sort_text: Some(format!("{rank:03}")),
        text_edit: Some(CompletionItemTextEdit::TextEdit(TextEdit { range, new_text: offer.text })),
        ..CompletionItem::default()
    };
    let items = fitting.filter(|offer| seen.insert(offer.label.clone())).take(MOST_OFFERED).enumerate().map(item);
    Some(CompletionList { is_incomplete: true, item_defaults: None, apply_kind: None, items: items.collect() })
}

/// The end of `text` that is made of such letters.
fn ending(text: &str, is_part: impl Fn(char) -> bool) -> &str {
    &text[text.trim_end_matches(is_part).len()..]
}
