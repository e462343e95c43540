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
        let edits = match self.get(&path[..known]).and_then(|node| node.entries().last()) {
            Some(last) if known < path.len() => self.add_after(last, &nested(&path[known..]))?,
            _ if known == 0 => vec![Edit::insert(self.text.len(), self.block(&nested(path), "") + self.line_end)],
            _ => self.replace(self.entry(&path[..known])?, &nested(&path[known..]))?,
        };
        self.apply(edits, path)?;
        holds_it(self).then_some(()).ok_or(Uneditable)
    }

    /// Removes a key, and the keys above it that are left with nothing.
    pub fn remove(&mut self, path: &[&str]) -> Result<(), Uneditable> {
        let Ok(entry) = self.entry(path) else { return Ok(()) };
        let above = &path[..path.len() - 1];
        if !above.is_empty() && self.get(above).is_some_and(|parent| parent.entries().len() == 1) {
            return self.remove(above);
        }
        let place = self.place(entry)?;
        let whole = Span::new(place.key_start, place.value.end);
        let span = if place.in_brackets { self.with_comma(whole) } else { self.whole_lines(whole) };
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
        let present = names(self);
        if present.iter().all(|name| wanted.contains(name)) && wanted.iter().all(|name| present.contains(name)) {
            return Ok(());
        }
        let has_items = matches!(self.get(path), Some(Node { value: Value::List(items), .. }) if !items.is_empty());
        if !has_items || wanted.is_empty() {
            return self.set(path, &wanted.into());
        }
        for name in &wanted {
            if !names(self).contains(name) {
                self.apply(vec![self.append(self.entry(path)?, name)?], path)?;
            }
        }
        for (index, _) in present.iter().enumerate().rev().filter(|(_, name)| !wanted.contains(name)) {
            let (items, in_brackets) = self.items(self.entry(path)?)?;
            let item = *items.get(index).ok_or(Uneditable)?;
            let span = if in_brackets { self.with_comma(item) } else { self.whole_lines(item) };
            self.apply(vec![Edit::delete(span)], path)?;
        }
        let now = names(self);
        (now.iter().all(|name| wanted.contains(name)) && wanted.iter().all(|name| now.contains(name)))
            .then_some(())
            .ok_or(Uneditable)
    }

    /// Keeps the edits only if the text still parses and nothing outside `path` has changed.
    fn apply(&mut self, edits: Vec<Edit>, path: &[&str]) -> Result<(), Uneditable> {
        let edited = Self::new(&apply_edits(&self.text, edits), self.line_end)?;
        if !are_alike(all_but(&edited.root, path), all_but(&self.root, path)) {
            return Err(Uneditable);
        }
        *self = edited;
        Ok(())
    }

    fn entry(&self, path: &[&str]) -> Result<&Entry, Uneditable> {
        let (key, above) = path.split_last().ok_or(Uneditable)?;
        self.get(above).and_then(|parent| parent.entry(key)).ok_or(Uneditable)
    }

    fn replace(&self, entry: &Entry, value: &Json) -> Result<Vec<Edit>, Uneditable> {
        let place = self.place(entry)?;
        let Place { after_colon, value: old, .. } = place;
        let on_key_line = inline(value, self.text[old.start..old.end].chars().next());
        let starts_below = self.text[after_colon..old.start].contains('\n');
        if place.in_brackets || (is_short(value) && !starts_below && old.start < old.end) {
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
            let lines = self.block(value, &format!("{}  ", self.indent(place.key_start)));
            let at = if starts_below { removed.start } else { self.end_of_line(old.end) };
            Edit::insert(at, format!("{}{lines}", self.line_end))
        };
        Ok(vec![added, Edit::delete(removed)])
    }

    fn add_after(&self, last: &Entry, keys: &Json) -> Result<Vec<Edit>, Uneditable> {
        let place = self.place(last)?;
        if place.in_brackets {
            let map = inline(keys, None);
            return Ok(vec![Edit::insert(place.value.end, format!(", {}", map[1..map.len() - 1].trim()))]);
        }
        let lines = self.block(keys, self.indent(place.key_start));
        Ok(vec![Edit::insert(self.end_of_line(place.value.end), format!("{}{lines}", self.line_end))])
    }

    fn append(&self, list: &Entry, name: &str) -> Result<Edit, Uneditable> {
        let (items, in_brackets) = self.items(list)?;
        let last = *items.last().ok_or(Uneditable)?;
        let item = scalar(name, self.text[last.start..].trim_start_matches(['-', ' ']).chars().next());
        Ok(match in_brackets {
            true => Edit::insert(last.end, format!(", {item}")),
            false => Edit::insert(
                self.end_of_line(last.end),
                format!("{}{}- {item}", self.line_end, self.indent(last.start)),
            ),
        })
    }

    /// Where each item of a list stands, and whether the list is in brackets.
    fn items(&self, list: &Entry) -> Result<(Vec<Span>, bool), Uneditable> {
        let value = self.place(list)?.value;
        let in_brackets = self.text[value.start..].starts_with('[');
        let mut items = Vec::new();
        let mut at = self.next_token(value.start + usize::from(in_brackets));
        while at < value.end && !self.text[at..].starts_with(']') {
            let end = if in_brackets { self.end_in_brackets(at) } else { self.end_of_block(at, at, false) };
            items.push(Span::new(at, end));
            at = self.next_token(end);
            if self.text[at..].starts_with(',') {
                at = self.next_token(at + 1);
            } else if in_brackets {
                break;
            }
        }
        Ok((items, in_brackets))
    }

    fn place(&self, entry: &Entry) -> Result<Place, Uneditable> {
        let is_quoted = self.text[..entry.key_span.start].ends_with(['"', '\'']);
        let key_start = entry.key_span.start - usize::from(is_quoted);
        let after_colon = entry.key_span.end + self.text[entry.key_span.end..].find(':').ok_or(Uneditable)? + 1;
        let in_brackets = self.is_in_brackets(&self.root, 0, entry);
        let start = self.next_token(after_colon);
        let end = match in_brackets {
            true => self.end_in_brackets(start),
            false if self.text[start..].starts_with(['[', '{']) => self.end_in_brackets(start),
            false => self.end_of_block(key_start, after_colon, true),
        };
        let value = if end > start { Span::new(start, end) } else { Span::at(after_colon) };
        Ok(Place { key_start, after_colon, value, in_brackets })
    }

    /// Whether the map that holds `entry` opens with `{`. The search starts in `map`, which is written from `start` on.
    fn is_in_brackets(&self, map: &Node, start: usize, entry: &Entry) -> bool {
        let holder = map.entries().iter().rfind(|other| other.key_span < entry.key_span);
        let is_own = map.entries().iter().any(|own| own.key_span == entry.key_span);
        self.text[self.next_token(start)..].starts_with('{')
            || holder.filter(|_| !is_own).is_some_and(|holder| {
                let colon = self.text[holder.key_span.end..].find(':').map_or(0, |at| at + 1);
                self.is_in_brackets(&holder.node, holder.key_span.end + colon, entry)
            })
    }

    /// The end of what belongs to the key or dash at `owner`, from `from` on, without a last comment.
    fn end_of_block(&self, owner: usize, from: usize, takes_dashes: bool) -> usize {
        let depth = self.indent(owner).chars().count();
        let mut end = from;
        loop {
            let next = self.next_token(end);
            let next_depth = self.indent(next).chars().count();
            let is_item = takes_dashes && next_depth == depth && self.text[next..].starts_with('-');
            let belongs = !self.text[end..next].contains('\n') || next_depth > depth || is_item;
            if next == self.text.len() || !belongs {
                return end;
            }
            end = self.end_of_word(next);
        }
    }

    fn end_of_word(&self, start: usize) -> usize {
        let rest = &self.text[start..];
        let opens_value = self.text[..start].trim_end().ends_with([':', '-', ',', '[', '{']);
        let quoted = quoted_length(rest).filter(|_| opens_value);
        start + quoted.unwrap_or_else(|| rest.find(char::is_whitespace).unwrap_or(rest.len()))
    }

    /// The end of the value that starts at `start` and is in brackets, or opens some.
    fn end_in_brackets(&self, start: usize) -> usize {
        let (mut end, mut depth) = (start, 0_usize);
        loop {
            let at = self.next_token(end);
            let rest = &self.text[at..];
            let Some(letter) = rest.chars().next() else { return end };
            let opens_value = at == start || self.text[..end].ends_with([':', ',', '[', '{']) || at > end;
            match letter {
                ',' | ']' | '}' if depth == 0 => return end,
                ']' | '}' if depth == 1 => return at + 1,
                ']' | '}' => depth -= 1,
                '[' | '{' => depth += 1,
                _ => {}
            }
            end = at + quoted_length(rest).filter(|_| opens_value).unwrap_or(letter.len_utf8());
        }
    }

    /// Skips space and comments.
    fn next_token(&self, from: usize) -> usize {
        let mut at = from;
        loop {
            at = self.text.len() - self.text[at..].trim_start().len();
            let after_space = self.text[..at].chars().next_back().is_none_or(char::is_whitespace);
            if !(after_space && self.text[at..].starts_with('#')) {
                return at;
            }
            at = self.end_of_line(at);
        }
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
        let next = self.next_token(item.end);
        if let Some(after) = self.text[next..].strip_prefix(',') {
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

struct Place {
    key_start: usize,
    after_colon: usize,
    value: Span,
    in_brackets: bool,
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

fn quoted_length(text: &str) -> Option<usize> {
    let quote = text.bytes().next().filter(|byte| b"\"'".contains(byte))?;
    let bytes = text.as_bytes();
    let mut at = 1;
    loop {
        match (*bytes.get(at)?, quote) {
            (b'\\', b'"') => at += 2,
            (b'\'', b'\'') if bytes.get(at + 1) == Some(&b'\'') => at += 2,
            (byte, _) if byte == quote => return Some(at + 1),
            _ => at += 1,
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
fn all_but<'a>(node: &'a Node, path: &[&str]) -> Vec<&'a Entry> {
    let Some((first, rest)) = path.split_first() else { return Vec::new() };
    let of_entry = |entry: &'a Entry| match same_key(&entry.key, first) {
        true => all_but(&entry.node, rest),
        false => vec![entry],
    };
    node.entries().iter().flat_map(of_entry).collect()
}

fn are_alike<'a>(left: impl IntoIterator<Item = &'a Entry>, right: impl IntoIterator<Item = &'a Entry>) -> bool {
    let mut right = right.into_iter();
    let is_next =
        |one: &Entry| right.next().is_some_and(|other| one.key == other.key && is_same(&one.node, &other.node));
    left.into_iter().all(is_next) && right.next().is_none()
}

/// Whether two nodes say the same, wherever they stand.
fn is_same(left: &Node, right: &Node) -> bool {
    match (&left.value, &right.value) {
        (Value::Null, Value::Null) => true,
        (Value::Text(left), Value::Text(right)) => left == right,
        (Value::List(left), Value::List(right)) => {
            left.len() == right.len() && left.iter().zip(right).all(|(left, right)| is_same(left, right))
        }
        (Value::Map(left), Value::Map(right)) => are_alike(left, right),
        _ => false,
    }
}
