//! Text to a tree, within limits.
//!
//! serde_yaml tells no positions, but it lends out scalars as slices of its input. So a first pass learns the
//! document's shape, and a second asks for each scalar as a string and notes where that slice lies.

use serde::de::{DeserializeSeed, Deserializer, Error, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde_yaml::Value as Shape;

use super::{Entry, Node, Value};
use crate::source::Span;
use crate::source::encoding::{as_seen, is_invisible, is_no_break_space};

const MOST_DEPTH: usize = 100;
/// Aliases times bytes, which bounds the size of the document once its aliases are copied out.
const MOST_EXPANSION: usize = 2_000_000;

#[derive(Debug)]
pub struct SyntaxError {
    pub span: Span,
    pub message: String,
    pub help: &'static str,
}

/// Parses the part `within` of a text. Spans count from the start of the whole text.
pub fn parse(text: &str, within: Span) -> Result<Node, SyntaxError> {
    super::simple::parse(&text[within.start..within.end], within.start).map_or_else(|| parse_in_full(text, within), Ok)
}

pub(super) fn parse_in_full(text: &str, within: Span) -> Result<Node, SyntaxError> {
    let input = Input::new(text, within);
    check_limits(&input)?;
    let failure = |error| explain(&input, &error);
    let shape: Shape = serde_yaml::from_str(&input.text).map_err(failure)?;
    if shape.is_null() {
        return Ok(Node { value: Value::Null, span: Span::at(within.start) });
    }
    let seed = Seed { input: &input, shape: &shape, near: Span::at(within.start) };
    seed.deserialize(serde_yaml::Deserializer::from_str(&input.text)).map_err(failure)
}

/// The text with pasted no-break spaces made plain, which YAML would take for letters.
struct Input {
    text: String,
    start: usize,
    /// From each offset in `text` on, how many bytes longer the original is.
    shifts: Vec<(usize, usize)>,
}

impl Input {
    fn new(whole: &str, within: Span) -> Self {
        let mut input = Self { text: String::new(), start: within.start, shifts: Vec::new() };
        for (at, letter) in whole[within.start..within.end].char_indices() {
            if !is_no_break_space(letter) && !is_invisible(letter) {
                input.text.push(letter);
                continue;
            }
            input.text.extend(is_no_break_space(letter).then_some(' '));
            input.shifts.push((input.text.len(), at + letter.len_utf8() - input.text.len()));
        }
        input
    }

    fn span(&self, start: usize, end: usize) -> Span {
        let original = |offset: usize| {
            let passed = self.shifts.partition_point(|(from, _)| *from <= offset);
            self.start + offset + self.shifts[..passed].last().map_or(0, |(_, shift)| *shift)
        };
        Span::new(original(start), original(end))
    }

    fn offset_of(&self, slice: &str) -> usize {
        slice.as_ptr().addr() - self.text.as_ptr().addr()
    }

    fn span_of(&self, slice: &str) -> Span {
        self.span(self.offset_of(slice), self.offset_of(slice) + slice.len())
    }
}

fn check_limits(input: &Input) -> Result<(), SyntaxError> {
    let bytes = input.text.as_bytes();
    let has_anchors = bytes.contains(&b'&');
    let (mut depth, mut expansion) = (0_usize, 0);
    for (at, byte) in bytes.iter().enumerate() {
        match byte {
            b'[' | b'{' => depth += 1,
            b']' | b'}' => depth = depth.saturating_sub(1),
            b'*' if has_anchors && at > 0 && b" \t\n[{,".contains(&bytes[at - 1]) => expansion += bytes.len(),
            _ => continue,
        }
        let refuse = |message, help| Err(SyntaxError { span: input.span(at, at + 1), message, help });
        if depth > MOST_DEPTH {
            return refuse(format!("the YAML is nested more than {MOST_DEPTH} deep"), "flatten it");
        }
        if expansion > MOST_EXPANSION {
            return refuse("the YAML has too many aliases".into(), "write the values out");
        }
    }
    Ok(())
}

fn explain(input: &Input, error: &serde_yaml::Error) -> SyntaxError {
    let text = error.to_string();
    let cause = text.split(" at line ").next().unwrap_or_default();
    let reported = error.location().map_or(0, |location| location.index());
    let at = (0..=reported.min(input.text.len())).rfind(|&at| input.text.is_char_boundary(at)).unwrap_or(0);
    if let Some((_, key)) = cause.split_once("duplicate entry with key ") {
        let key = key.trim_matches('"');
        let span = second_use(&input.text, at, key).map_or(input.span(at, at), |key| input.span_of(key));
        return SyntaxError { span, message: format!("the key `{key}` is given twice"), help: "keep one of them" };
    }
    let line = input.text[input.text[..at].rfind('\n').map_or(0, |end| end + 1)..].lines().next().unwrap_or_default();
    let help = if line.trim_start_matches(' ').starts_with('\t') {
        "indent with spaces: YAML does not allow tabs"
    } else if input.text.lines().any(|line| line.starts_with("<<<<<<<")) {
        "resolve the merge conflict"
    } else if line.starts_with("```") {
        "remove the Markdown fence around the YAML"
    } else if cause.contains("escape") || cause.contains("hexadecimal") {
        r"put a value that holds `\` in single quotes"
    } else if cause.contains("cannot start any token") || cause.contains("mapping values are not allowed") {
        r#"put a value in quotes if it starts with `@` or holds `: `, as in "@smoke", and check the indentation"#
    } else {
        "check the indentation, the quotes and the brackets on this line and the one above"
    };
    SyntaxError { span: input.span(at, at), message: format!("this is not valid YAML: {cause}"), help }
}

/// serde_yaml reports a repeated key at the start of its map.
fn second_use<'a>(text: &'a str, map_start: usize, key: &str) -> Option<&'a str> {
    let column = map_start - text[..map_start].rfind('\n').map_or(0, |end| end + 1);
    let lines = text[map_start - column..].lines();
    let keys = lines.filter_map(|line| line.get(column..)?.split_once(':')).map(|(key, _)| key);
    keys.filter(|found| found.trim_matches(['"', '\'']) == key).nth(1)
}

#[derive(Clone, Copy)]
struct Seed<'a> {
    input: &'a Input,
    shape: &'a Shape,
    /// The last position that is known, for a value that has none of its own.
    near: Span,
}

impl<'de> DeserializeSeed<'de> for Seed<'_> {
    type Value = Node;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Node, D::Error> {
        match self.shape {
            Shape::Null => deserializer.deserialize_ignored_any(IgnoredAny).map(|_| self.node(Value::Null)),
            Shape::Sequence(_) => deserializer.deserialize_seq(self),
            Shape::Mapping(_) => deserializer.deserialize_map(self),
            Shape::Tagged(tagged) => Seed { shape: &tagged.value, ..self }.deserialize(deserializer),
            Shape::Bool(_) | Shape::Number(_) | Shape::String(_) => deserializer.deserialize_str(self),
        }
    }
}

impl Seed<'_> {
    fn node(self, value: Value) -> Node {
        Node { value, span: self.near }
    }
}

impl<'de> Visitor<'de> for Seed<'_> {
    type Value = Node;

    fn expecting(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str("a value")
    }

    fn visit_borrowed_str<E: Error>(self, text: &'de str) -> Result<Node, E> {
        let is_quoted = self.input.text[..self.input.offset_of(text)].ends_with(['"', '\'']);
        let value = if is_quoted { text } else { without_curly_quotes(text) };
        Seed { near: self.input.span_of(text), ..self }.visit_str(value)
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<Node, E> {
        Ok(self.node(Value::Text(as_seen(text))))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut access: A) -> Result<Node, A::Error> {
        let mut items: Vec<Node> = Vec::new();
        for shape in self.shape.as_sequence().into_iter().flatten() {
            let near = items.last().map_or(self.near, |item| item.span);
            items.extend(access.next_element_seed(Seed { shape, near, ..self })?);
        }
        Ok(self.node(Value::List(items)))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut access: A) -> Result<Node, A::Error> {
        let (mut entries, mut merged) = (Vec::new(), Vec::new());
        for (key_shape, shape) in self.shape.as_mapping().into_iter().flatten() {
            let Some(key) = access.next_key_seed(Seed { shape: key_shape, ..self })? else { break };
            let node = access.next_value_seed(Seed { shape, near: key.span, ..self })?;
            match key.text().unwrap_or_default() {
                "<<" => merged.extend(node.items().iter().flat_map(Node::entries).cloned()),
                text => entries.push(Entry { key: text.to_owned(), key_span: key.span, node }),
            }
        }
        merged.retain(|inherited: &Entry| entries.iter().all(|own| own.key != inherited.key));
        entries.extend(merged);
        let span = entries.first().map_or(self.near, |entry| entry.key_span);
        Ok(Node { value: Value::Map(entries), span })
    }
}

/// A word processor turns the quotes around a value into ones that YAML takes for part of it.
fn without_curly_quotes(text: &str) -> &str {
    let inside = |(open, close): (char, char)| {
        text.strip_prefix(open)?.strip_suffix(close).filter(|inner| !inner.contains(open))
    };
    [('“', '”'), ('‘', '’')].into_iter().find_map(inside).unwrap_or(text)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parsed(text: &str) -> Result<Node, SyntaxError> {
        parse(text, Span::new(0, text.len()))
    }

    #[test]
    fn scalars_keep_their_text_and_their_place() {
        let text = "é:\u{a0}1.10\nlist:\n\u{a0}\u{a0}- “007”\n  - 'x'\n";
        let root = parsed(text).unwrap();
        assert_eq!(root.to_json(), serde_json::json!({ "é": "1.10", "list": ["007", "x"] }));
        let Span { start, end } = root.get("list").unwrap().items()[1].span;
        assert_eq!(&text[start..end], "x");
    }

    #[test]
    fn a_repeated_key_is_reported_where_it_is_repeated() {
        assert_eq!(parsed("a: 1\nb: 2\na: 3\n").unwrap_err().span, Span::new(10, 11));
    }

    #[test]
    fn merge_keys_are_followed() {
        let root = parsed("a: &base {x: 1, y: 2}\nb: {<<: *base, y: 3}\n").unwrap();
        assert_eq!(root.get("b").unwrap().to_json(), serde_json::json!({ "y": "3", "x": "1" }));
    }

    #[test]
    fn documents_past_the_limits_are_refused() {
        assert!(parsed(&"[".repeat(20_000)).unwrap_err().message.contains("nested"));
        let aliases = format!("a: &a [{}]\nb: [{}]", "1,".repeat(2000), "*a,".repeat(2000));
        assert!(parsed(&aliases).unwrap_err().message.contains("aliases"));
        assert!(parsed(&"- ".repeat(5000)).is_err());
    }
}
