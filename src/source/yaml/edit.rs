//! Changing one value of a YAML text in place. Comments, order, quoting and line ends stay.
//!
//! Each change is one small splice, after which the text is parsed again and compared with what was meant.

use serde_json::Value as Json;

use super::{Entry, Node, Value, parse, same_key};
use crate::source::encoding::as_seen;
use crate::source::{Edit, Span, apply_edits};

/// The text is laid out in a way that cannot be changed safely, such as through an alias.
#[derive(Debug)]
pub struct Uneditable;

pub struct Document {
    text: String,
    root: Node,
    line_end: &'static str,
}

impl Document {
    pub fn new(text: &str, line_end: &'static str) -> Result<Self, Uneditable> {
        let root = parse(text, Span::new(0, text.len())).map_err(|_| Uneditable)?;
        Ok(Self { text: text.to_owned(), root, line_end })
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn get(&self, path: &[&str]) -> Option<&Node> {
        path.iter().try_fold(&self.root, |node, key| node.entry(key).map(|entry| &entry.node))
    }

    /// Sets a value, and adds the keys that lead to it.
    pub fn set(&mut self, path: &[&str], value: &Json) -> Result<(), Uneditable> {
        let holds_it = |document: &Self| document.get(path).is_some_and(|node| node.to_json() == as_read(value));
        if holds_it(self) {
            return Ok(());
        }
        let known = (0..=path.len()).rfind(|&depth| self.get(&path[..depth]).is_some()).unwrap_or(0);
        let nested = |keys: &[&str]| keys.iter().rfold(value.clone(), |inner, key| serde_json::json!({ *key: inner }));
        let edits = match self.get(&path[..known]).filter(|node| !node.entries().is_empty()) {
            Some(map) if known < path.len() => vec![self.add_to(map, &nested(&path[known..]))],
            _ if known == 0 => vec![Edit::insert(self.text.len(), self.block(&nested(path), "") + self.line_end)],
            _ => self.replace(&path[..known], &nested(&path[known..]))?,
        };
        self.apply(edits, path)?;
        holds_it(self).then_some(()).ok_or(Uneditable)
    }

    /// Removes a key, and the keys above it that are left with nothing.
    pub fn remove(&mut self, path: &[&str]) -> Result<(), Uneditable> {
        let Some((map, entry)) = self.entry(path) else { return Ok(()) };
        if path.len() > 1 && map.entries().len() == 1 {
            return self.remove(&path[..path.len() - 1]);
        }
        let quote = usize::from(self.text[..entry.key_span.start].ends_with(['"', '\'']));
        let whole = Span::new(entry.key_span.start - quote, entry.node.extent.end);
        let span = if self.is_in_brackets(map) { self.with_comma(whole) } else { self.whole_lines(whole) };
        self.apply(vec![Edit::delete(span)], path)
    }

    /// Makes a list hold just the `wanted` names. An item that stays keeps its place and its form.
    pub fn set_list(
        &mut self,
        path: &[&str],
        wanted: &[String],
        name_of: fn(&Node) -> Option<String>,
    ) -> Result<(), Uneditable> {
        let names = |document: &Self| -> Vec<String> {
            let items = document.get(path).map_or(&[][..], Node::items);
            items.iter().map(|item| name_of(item).unwrap_or_default()).collect()
        };
        let wanted: Vec<String> = wanted.iter().map(|name| as_seen(name)).collect();
        let is_done =
            |names: &[String]| names.iter().all(|it| wanted.contains(it)) && wanted.iter().all(|it| names.contains(it));
        let present = names(self);
        if is_done(&present) {
            return Ok(());
        }
        let has_items = matches!(self.get(path), Some(Node { value: Value::List(items), .. }) if !items.is_empty());
        if !has_items || wanted.is_empty() {
            return self.set(path, &wanted.into());
        }
        let (list, mut additions) = (self.get(path).ok_or(Uneditable)?, Vec::new());
        for (at, name) in wanted.iter().enumerate() {
            if !present.contains(name) && !wanted[..at].contains(name) {
                additions.push(self.append(list, name)?);
            }
        }
        self.apply(additions, path)?;
        for (index, _) in present.iter().enumerate().rev().filter(|(_, name)| !wanted.contains(name)) {
            let list = self.get(path).ok_or(Uneditable)?;
            let item = list.items().get(index).ok_or(Uneditable)?;
            let span = match self.is_in_brackets(list) {
                true => self.with_comma(item.extent),
                false => self.whole_lines(Span::new(self.dash_of(item)?, item.extent.end)),
            };
            self.apply(vec![Edit::delete(span)], path)?;
        }
        is_done(&names(self)).then_some(()).ok_or(Uneditable)
    }

    /// Keeps the edits only if the text still parses and nothing outside `path` has changed.
    fn apply(&mut self, edits: Vec<Edit>, path: &[&str]) -> Result<(), Uneditable> {
        let edited = Self::new(&apply_edits(&self.text, edits), self.line_end)?;
        if all_but(&edited.root, path) != all_but(&self.root, path) {
            return Err(Uneditable);
        }
        *self = edited;
        Ok(())
    }

    /// With the map that holds it.
    fn entry(&self, path: &[&str]) -> Option<(&Node, &Entry)> {
        let (key, above) = path.split_last()?;
        let map = self.get(above)?;
        Some((map, map.entry(key)?))
    }

    fn is_in_brackets(&self, collection: &Node) -> bool {
        let written = &self.text[collection.extent.start..];
        // An anchor or a tag may come first.
        written
            .split_whitespace()
            .find(|word| !word.starts_with(['&', '!']))
            .is_some_and(|it| it.starts_with(['[', '{']))
    }

    fn dash_of(&self, item: &Node) -> Result<usize, Uneditable> {
        self.text[..item.extent.start].rfind('-').ok_or(Uneditable)
    }

    fn replace(&self, path: &[&str], value: &Json) -> Result<Vec<Edit>, Uneditable> {
        let (map, Entry { key_span, node, .. }) = self.entry(path).ok_or(Uneditable)?;
        let old = node.extent;
        let before = self.text.get(key_span.end..old.start).ok_or(Uneditable)?;
        let after_colon = key_span.end + before.find(':').ok_or(Uneditable)? + 1;
        let on_key_line = inline(value, self.text[old.start..old.end].chars().next());
        let starts_below = self.text[after_colon..old.start].contains('\n');
        if self.is_in_brackets(map) || (is_short(value) && !starts_below && old.start < old.end) {
            let gap = if old.start == after_colon { " " } else { "" };
            return Ok(vec![Edit::replace(old, format!("{gap}{on_key_line}"))]);
        }
        // A comment on the key's line stays there.
        let removed = match starts_below {
            true => Span::new(self.end_of_previous_line(old.start), self.end_of_line(old.end)),
            false => Span::new(after_colon, old.end),
        };
        let added = if is_short(value) {
            Edit::insert(after_colon, format!(" {on_key_line}"))
        } else {
            let lines = self.block(value, &format!("{}  ", self.indent(key_span.start)));
            let at = if starts_below { removed.start } else { self.end_of_line(old.end) };
            Edit::insert(at, format!("{}{lines}", self.line_end))
        };
        Ok(vec![added, Edit::delete(removed)])
    }

    fn add_to(&self, map: &Node, keys: &Json) -> Edit {
        if self.is_in_brackets(map) {
            let (pairs, last) = (inline(keys, None), map.entries().iter().map(|entry| entry.node.extent.end).max());
            return Edit::insert(last.unwrap_or_default(), format!(", {}", pairs[1..pairs.len() - 1].trim()));
        }
        let lines = self.block(keys, self.indent(map.span.start));
        Edit::insert(self.end_of_line(map.extent.end), format!("{}{lines}", self.line_end))
    }

    fn append(&self, list: &Node, name: &str) -> Result<Edit, Uneditable> {
        let last = list.items().last().ok_or(Uneditable)?;
        let item = scalar(name, self.text[last.extent.start..].chars().next());
        if self.is_in_brackets(list) {
            return Ok(Edit::insert(last.extent.end, format!(", {item}")));
        }
        let line = format!("{}{}- {item}", self.line_end, self.indent(self.dash_of(last)?));
        Ok(Edit::insert(self.end_of_line(last.extent.end), line))
    }

    fn start_of_line(&self, at: usize) -> usize {
        self.text[..at].rfind('\n').map_or(0, |end| end + 1)
    }

    fn end_of_line(&self, at: usize) -> usize {
        self.text[at..].find(['\r', '\n']).map_or(self.text.len(), |length| at + length)
    }

    fn end_of_previous_line(&self, at: usize) -> usize {
        let before = &self.text[..self.start_of_line(at)];
        before.strip_suffix("\r\n").or_else(|| before.strip_suffix('\n')).unwrap_or(before).len()
    }

    fn indent(&self, at: usize) -> &str {
        let line = &self.text[self.start_of_line(at)..at];
        &line[..line.len() - line.trim_start().len()]
    }

    fn whole_lines(&self, span: Span) -> Span {
        let end = self.text[span.end..].find('\n').map_or(self.text.len(), |length| span.end + length + 1);
        Span::new(self.start_of_line(span.start), end)
    }

    fn with_comma(&self, item: Span) -> Span {
        if let Some(after) = self.text[item.end..].trim_start().strip_prefix(',') {
            return Span::new(item.start, self.text.len() - after.trim_start_matches(' ').len());
        }
        Span::new(
            self.text[..item.start].trim_end_matches(' ').strip_suffix(',').map_or(item.start, str::len),
            item.end,
        )
    }

    /// A map or a list as indented lines, without a last line end.
    fn block(&self, value: &Json, indent: &str) -> String {
        let deeper = format!("{indent}  ");
        let lines: Vec<String> = match value {
            Json::Object(map) => map
                .iter()
                .map(|(key, inner)| match is_short(inner) {
                    true => format!("{indent}{}: {}", scalar(key, None), inline(inner, None)),
                    false => format!("{indent}{}:{}{}", scalar(key, None), self.line_end, self.block(inner, &deeper)),
                })
                .collect(),
            Json::Array(items) => {
                items.iter().map(|item| format!("{indent}- {}", self.block(item, &deeper).trim_start())).collect()
            }
            _ => vec![inline(value, None)],
        };
        lines.join(self.line_end)
    }
}

/// Whether a value is written on its key's line.
fn is_short(value: &Json) -> bool {
    match value {
        Json::Array(items) => items.iter().all(is_short),
        Json::Object(map) => map.is_empty(),
        _ => true,
    }
}

fn inline(value: &Json, quote: Option<char>) -> String {
    match value {
        Json::String(text) => scalar(text, quote),
        Json::Array(items) => {
            format!("[{}]", items.iter().map(|item| inline(item, Some('"'))).collect::<Vec<_>>().join(", "))
        }
        Json::Object(map) => {
            let pairs = map.iter().map(|(key, inner)| format!("{}: {}", scalar(key, None), inline(inner, None)));
            format!("{{ {} }}", pairs.collect::<Vec<_>>().join(", "))
        }
        _ => value.to_string(),
    }
}

/// A string in the given quotes where they can hold it, bare where that is safe, and else in double quotes.
pub fn scalar(text: &str, quote: Option<char>) -> String {
    let is_word =
        text.starts_with(char::is_alphabetic) && text.chars().all(|c| c.is_alphanumeric() || "._-/".contains(c));
    let is_keyword =
        ["true", "false", "null", "yes", "no", "on", "off"].iter().any(|word| text.eq_ignore_ascii_case(word));
    let needs_escape = |c: char| c.is_control() || matches!(c, '\u{2028}' | '\u{2029}' | '\u{fffe}' | '\u{ffff}');
    match quote {
        Some('\'') if !text.contains(needs_escape) => format!("'{}'", text.replace('\'', "''")),
        _ if is_word && !is_keyword && quote != Some('"') => text.to_owned(),
        _ => {
            let escape = |c: char| if needs_escape(c) { format!("\\u{:04x}", u32::from(c)) } else { c.to_string() };
            Json::from(text).to_string().chars().map(escape).collect()
        }
    }
}

/// The value as [`Node::to_json`] gives it back.
fn as_read(value: &Json) -> Json {
    match value {
        Json::Null => Json::Null,
        Json::String(text) => as_seen(text).into(),
        Json::Array(items) => items.iter().map(as_read).collect(),
        Json::Object(map) => map.iter().map(|(key, inner)| (key.clone(), as_read(inner))).collect(),
        Json::Bool(_) | Json::Number(_) => value.to_string().into(),
    }
}

/// Every value that is not on the way to `path`.
fn all_but<'a>(node: &'a Node, path: &[&str]) -> Vec<(&'a str, &'a Node)> {
    let Some((first, rest)) = path.split_first() else { return Vec::new() };
    let of_entry = |entry: &'a Entry| match same_key(&entry.key, first) {
        true => all_but(&entry.node, rest),
        false => vec![(entry.key.as_str(), &entry.node)],
    };
    node.entries().iter().flat_map(of_entry).collect()
}
