//! The inside of an object literal as a list that can be edited and joined again, byte for byte.

use std::collections::HashMap;
use std::ops::Range;

use super::outline::{Markers, Object, Outline};
use super::usual_line_end;
use crate::source::{Edit, SourceFile, Span};
use crate::ts::print::print_block;
use crate::ts::token::Tokens;
use crate::ts::token_digest;

const NEXT_LINE: &str = "\n  ";
const AFTER_BLANK_LINE: &str = "\n\n  ";

pub struct Members<'a> {
    file: &'a SourceFile,
    line_end: &'static str,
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
    /// The next two last only until [`Members::compact`], so that no edit moves the other items.
    /// A comment that is now part of its member.
    Joined,
    Removed,
}

pub struct Claimed {
    pub digest: String,
    /// A person's comments stand above it or after it.
    pub has_remarks: bool,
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
        Self { file, line_end: usual_line_end(&file.text), inside, items: spans.into_iter().map(item).collect() }
    }

    /// The place of each member, by name.
    pub fn positions(&self) -> HashMap<&str, usize> {
        (0..self.items.len()).filter_map(|at| Some((self.name_at(at)?, at))).collect()
    }

    pub fn name_at(&self, at: usize) -> Option<&str> {
        if let Role::Member(name) = &self.items[at].role { Some(name) } else { None }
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
    /// of them. Comments further up are a person's.
    pub fn claim(&mut self, at: usize, known: impl Fn(&str) -> bool) -> Option<Claimed> {
        let all = self.with_comments(at);
        let mut digests = (all.start..=at).map(|start| (start, token_digest(&self.text_of(start..at + 1))));
        let (start, digest) = digests.find(|(_, digest)| known(digest))?;
        if start < at {
            self.items[at].text = self.text_of(start..at + 1);
            self.items[at].gap = std::mem::take(&mut self.items[start].gap);
            self.items[start..at].iter_mut().for_each(|item| item.role = Role::Joined);
        }
        Some(Claimed { digest, has_remarks: all != (start..at + 1) })
    }

    pub fn replace(&mut self, at: usize, printed: &str) {
        self.items[at].text = self.adapted(printed.trim_start());
    }

    /// Puts each member, given by its name and its code, before the item that is at its place now.
    pub fn insert(&mut self, new: Vec<(usize, &str, &str)>) {
        let item =
            |(at, name, code): (usize, &str, &str)| (at, self.item(Role::Member(name.to_owned()), code.trim_start()));
        let new = new.into_iter().map(item).collect();
        self.insert_items(new);
    }

    /// Puts markers around `range`.
    pub fn mark(&mut self, id: &str, range: Range<usize>) {
        let markers = print_block(id, "", "");
        let (begin, end) = markers.split_once('\n').unwrap_or_default();
        self.insert_items(vec![(range.end, self.item(Role::End, end))]);
        self.insert_items(vec![(range.start, self.item(Role::Begin, begin))]);
    }

    fn item(&self, role: Role, text: &str) -> Item {
        Item { gap: String::new(), text: self.adapted(text), role, offset: 0 }
    }

    fn insert_items(&mut self, mut new: Vec<(usize, Item)>) {
        new.sort_by_key(|(at, _)| *at);
        let mut new = new.into_iter().peekable();
        for (place, old) in std::mem::take(&mut self.items).into_iter().enumerate() {
            let first = self.items.len();
            while let Some((_, item)) = new.next_if(|(at, _)| *at == place) {
                self.items.push(item);
                self.space(self.items.len() - 1);
            }
            let at = self.items.len();
            self.items.push(old);
            let is_begin = |at: usize| self.items[at].role == Role::Begin;
            if first < at && (first == 0 || is_begin(first - 1) || is_begin(at - 1) || !self.starts_line(at)) {
                self.space(at);
            }
        }
    }

    pub fn remove(&mut self, range: Range<usize>) {
        self.items[range].iter_mut().for_each(|item| item.role = Role::Removed);
    }

    /// Drops what was joined or removed.
    pub fn compact(&mut self) {
        let mut gap_of_removed = None;
        for mut item in std::mem::take(&mut self.items).into_iter().filter(|item| item.role != Role::Joined) {
            let is_first = self.items.last().is_none_or(|last| last.role == Role::Begin);
            match gap_of_removed.take() {
                Some(_) if self.items.is_empty() && item.role == Role::Close => item.gap.clear(),
                Some(gap) if !item.gap.contains('\n') || (is_first && item.role != Role::Close) => item.gap = gap,
                _ => {}
            }
            match item.role {
                Role::Removed => gap_of_removed = Some(item.gap),
                _ => self.items.push(item),
            }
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
        text.replace('\n', self.line_end)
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

pub fn with_comma(file: &SourceFile, property: Span, limit: usize) -> Span {
    let comma = Tokens::of(file.slice(Span::new(property.end, limit))).find(|token| token.mark() == b',');
    Span::new(property.start, property.end + comma.map_or(0, |comma| comma.span.end))
}
