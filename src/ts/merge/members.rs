//! The inside of an object literal as a list that can be edited and joined again, byte for byte.

use std::ops::Range;

use super::outline::{Markers, Object, Outline};
use super::with_line_ends_of;
use crate::source::{Edit, SourceFile, Span};
use crate::ts::print::print_block;
use crate::ts::token::Tokens;
use crate::ts::token_digest;

const NEXT_LINE: &str = "\n  ";
const AFTER_BLANK_LINE: &str = "\n\n  ";

pub struct Members<'a> {
    file: &'a SourceFile,
    /// Between the braces.
    inside: Span,
    /// The last one is always [`Role::Close`].
    pub items: Vec<Item>,
}

pub struct Item {
    /// The white space before it.
    gap: String,
    pub text: String,
    pub role: Role,
    /// Where it started in the file as it was read.
    pub offset: usize,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Role {
    /// By name. Its text ends with its comma, if it has one.
    Member(String),
    Comment,
    Begin,
    End,
    /// Holds the gap before the closing brace.
    Close,
}

impl<'a> Members<'a> {
    pub fn of(file: &'a SourceFile, outline: &Outline, object: &Object, markers: Option<Markers>) -> Self {
        let inside = Span::new(object.span.start + 1, object.span.end - 1);
        let limits = object.properties.iter().skip(1).map(|next| next.span.start).chain([inside.end]);
        let mut spans: Vec<(Span, Role)> = (object.properties.iter().zip(limits))
            .map(|(property, limit)| (with_comma(file, property.span, limit), Role::Member(property.name.clone())))
            .collect();
        let is_loose = |span: &Span| {
            let before = spans[..spans.partition_point(|(member, _)| member.start <= span.start)].last();
            inside.contains(*span) && !before.is_some_and(|(member, _)| member.contains(*span))
        };
        let comments: Vec<Span> = outline.comments.iter().map(|comment| comment.span).filter(is_loose).collect();
        let markers = markers.filter(|markers| comments.contains(&markers.begin) && comments.contains(&markers.end));
        spans.extend(comments.into_iter().map(|span| match markers {
            Some(markers) if span == markers.begin => (span, Role::Begin),
            Some(markers) if span == markers.end => (span, Role::End),
            _ => (span, Role::Comment),
        }));
        spans.sort_by_key(|(span, _)| *span);
        spans.push((Span::at(inside.end), Role::Close));

        let mut previous_end = inside.start;
        let item = |(span, role): (Span, Role)| {
            let gap = file.slice(Span::new(std::mem::replace(&mut previous_end, span.end), span.start));
            Item { gap: gap.to_owned(), text: file.slice(span).to_owned(), role, offset: span.start }
        };
        Self { file, inside, items: spans.into_iter().map(item).collect() }
    }

    pub fn position(&self, name: &str) -> Option<usize> {
        self.items.iter().position(|item| matches!(&item.role, Role::Member(found) if found == name))
    }

    /// The items between the markers; without markers, all.
    pub fn region(&self) -> Range<usize> {
        let find = |role| self.items.iter().position(|item| item.role == role);
        find(Role::Begin).map_or(0, |begin| begin + 1)..find(Role::End).unwrap_or(self.items.len() - 1)
    }

    /// The member at `at` with the comments on the lines above it and after it on its line.
    pub fn with_comments(&self, at: usize) -> Range<usize> {
        let is_comment = |index: usize, starts_line: bool| {
            self.items[index].role == Role::Comment && self.items[index].gap.contains('\n') == starts_line
        };
        let above = (0..at).rev().take_while(|&index| is_comment(index, true)).count();
        at - above..at + 1 + (at + 1..).take_while(|&index| is_comment(index, false)).count()
    }

    pub fn text_of(&self, range: Range<usize>) -> String {
        let first = range.start;
        let part = |at: usize| [if at == first { "" } else { &self.items[at].gap }, &self.items[at].text];
        range.flat_map(part).collect()
    }

    /// If the member at `at`, with some or none of the comments above it, has a digest that is `known`, makes one item
    /// of them and returns its position and that digest. Comments further up are a person's.
    pub fn claim(&mut self, at: usize, known: impl Fn(&str) -> bool) -> Option<(usize, String)> {
        let mut digests =
            (self.with_comments(at).start..=at).map(|start| (start, token_digest(&self.text_of(start..at + 1))));
        let (start, digest) = digests.find(|(_, digest)| known(digest))?;
        self.items[start].text = self.text_of(start..at + 1);
        self.items[start].role = self.items[at].role.clone();
        self.items.drain(start + 1..=at);
        Some((start, digest))
    }

    pub fn replace(&mut self, at: usize, printed: &str) {
        self.items[at].text = self.adapted(printed.trim_start());
    }

    pub fn insert(&mut self, at: usize, name: &str, printed: &str) {
        self.insert_item(at, Role::Member(name.to_owned()), printed.trim_start());
    }

    /// Puts markers around `range`.
    pub fn mark(&mut self, id: &str, range: Range<usize>) {
        let markers = print_block(id, "", "");
        let (begin, end) = markers.split_once('\n').unwrap_or_default();
        self.insert_item(range.end, Role::End, end);
        self.insert_item(range.start, Role::Begin, begin);
    }

    fn insert_item(&mut self, at: usize, role: Role, text: &str) {
        self.items.insert(at, Item { gap: String::new(), text: self.adapted(text), role, offset: 0 });
        self.space(at);
        if at == 0
            || self.items[at - 1].role == Role::Begin
            || self.items[at].role == Role::Begin
            || !self.starts_line(at + 1)
        {
            self.space(at + 1);
        }
    }

    pub fn remove(&mut self, at: usize) {
        let removed = self.items.remove(at);
        let was_first = at == 0 || self.items[at - 1].role == Role::Begin;
        if self.items.len() == 1 {
            self.items[0].gap.clear();
        } else if !self.starts_line(at) || (was_first && self.items[at].role != Role::Close) {
            self.items[at].gap = removed.gap;
        }
    }

    fn starts_line(&self, at: usize) -> bool {
        self.items[at].gap.contains('\n')
    }

    /// Gives an item the gap that it would have in a new file.
    fn space(&mut self, at: usize) {
        let gap = match self.items[at].role {
            Role::Close => "\n",
            Role::End => NEXT_LINE,
            _ if at == 0 || self.items[at - 1].role == Role::Begin => NEXT_LINE,
            _ => AFTER_BLANK_LINE,
        };
        self.items[at].gap = self.adapted(gap);
    }

    fn adapted(&self, text: &str) -> String {
        with_line_ends_of(&self.file.text, text)
    }

    pub fn into_edit(self) -> Edit {
        let is_member = |item: &Item| matches!(item.role, Role::Member(_));
        let last_member = self.items.iter().rposition(is_member);
        let mut inside = String::with_capacity(self.file.text.len());
        for (at, item) in self.items.iter().enumerate() {
            let needs_comma = is_member(item) && Some(at) != last_member && !item.text.ends_with(',');
            inside.extend([item.gap.as_str(), &item.text, if needs_comma { "," } else { "" }]);
        }
        Edit::replace(self.inside, inside)
    }
}

fn with_comma(file: &SourceFile, property: Span, limit: usize) -> Span {
    let comma = Tokens::of(file.slice(Span::new(property.end, limit))).find(|token| token.mark() == b',');
    Span::new(property.start, property.end + comma.map_or(0, |comma| comma.span.end))
}
