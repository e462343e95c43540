//! Text to a tree, within limits.

use std::collections::{BTreeMap, BTreeSet};

use super::events::{Event, Events};
use super::{Entry, Node, Value};
use crate::source::Span;
use crate::source::encoding::{as_seen, is_invisible, is_no_break_space};

const MOST_DEPTH: usize = 128;
/// The bytes that aliases may stand for.
const MOST_COPIED: usize = 2_000_000;

#[derive(Debug)]
pub struct SyntaxError {
    pub span: Span,
    pub message: String,
    pub help: &'static str,
}

/// Parses the part `within` of a text. Spans count from the start of the whole text.
pub fn parse(text: &str, within: Span) -> Result<Node, SyntaxError> {
    let input = Input::new(text, within);
    let mut reader = Reader { input: &input, events: Events::of(&input.text), anchors: BTreeMap::new(), copied: 0 };
    let root = reader.node(Span::at(within.start), 0)?;
    // Past the end of the document, there must be the end of the text.
    reader.next()?;
    match reader.next()? {
        (Event::End, ..) => Ok(root.unwrap_or(Node { span: Span::at(within.start), ..Node::default() })),
        (_, _, at) => Err(input.refuse(at, "a second YAML document starts here".into(), "remove the `---`")),
    }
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
        let text = &whole[within.start..within.end];
        if text.is_ascii() {
            return Self { text: text.to_owned(), ..input };
        }
        for (at, letter) in text.char_indices() {
            if !is_no_break_space(letter) && !is_invisible(letter) {
                input.text.push(letter);
                continue;
            }
            input.text.extend(is_no_break_space(letter).then_some(' '));
            input.shifts.push((input.text.len(), at + letter.len_utf8() - input.text.len()));
        }
        input
    }

    fn span(&self, Span { start, end }: Span) -> Span {
        let original = |offset: usize| {
            let passed = self.shifts.partition_point(|(from, _)| *from <= offset);
            self.start + offset + self.shifts[..passed].last().map_or(0, |(_, shift)| *shift)
        };
        Span::new(original(start), original(end))
    }

    fn refuse(&self, at: Span, message: String, help: &'static str) -> SyntaxError {
        SyntaxError { span: self.span(at), message, help }
    }
}

fn explain(input: &Input, cause: &str, reported: usize) -> SyntaxError {
    let at = (0..=reported.min(input.text.len())).rfind(|&at| input.text.is_char_boundary(at)).unwrap_or(0);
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
    input.refuse(Span::at(at), format!("this is not valid YAML: {cause}"), help)
}

struct Reader<'a> {
    input: &'a Input,
    events: Events<'a>,
    /// Each with the bytes that it stands for.
    anchors: BTreeMap<String, (Node, usize)>,
    copied: usize,
}

impl Reader<'_> {
    fn next(&mut self) -> Result<(Event, Option<String>, Span), SyntaxError> {
        self.events.read().map_err(|(cause, at)| explain(self.input, &cause, at))
    }

    /// The next value; or, at the end of a list or a map, `Err` with the place of its bracket, which may be empty.
    /// `near` is the last position that is known, for a value that has none of its own.
    fn node(&mut self, near: Span, depth: usize) -> Result<Result<Node, Span>, SyntaxError> {
        let (input, copied_before) = (self.input, self.copied);
        let (event, anchor, at) = self.next()?;
        let too_deep = || input.refuse(at, format!("the YAML is nested more than {MOST_DEPTH} deep"), "flatten it");
        let node = match event {
            Event::Start => return self.node(near, depth),
            Event::End => return Ok(Err(input.span(at))),
            _ if depth > MOST_DEPTH => return Err(too_deep()),
            Event::Scalar(text, is_bare) => scalar(input, text, is_bare, at, near),
            Event::List => {
                let (items, extent) = self.children(at, near, depth)?;
                Node { value: Value::List(items), span: near, extent }
            }
            Event::Map => {
                let (children, extent) = self.children(at, near, depth)?;
                let entries = entries(children)?;
                Node { span: entries.first().map_or(near, |first| first.key_span), value: Value::Map(entries), extent }
            }
            Event::Alias(name) => {
                let Some((node, size)) = self.anchors.get(&name) else {
                    let help = "put a value that starts with `*` in quotes";
                    return Err(input.refuse(
                        at,
                        format!("this is not valid YAML: there is no anchor `&{name}`"),
                        help,
                    ));
                };
                self.copied += size;
                if self.copied > MOST_COPIED {
                    return Err(input.refuse(at, "the YAML has too many aliases".into(), "write the values out"));
                } else if depth + height(node) > MOST_DEPTH {
                    return Err(too_deep());
                }
                Node { extent: input.span(at), ..node.clone() }
            }
        };
        let size = node.extent.end - node.extent.start + self.copied - copied_before;
        self.anchors.extend(anchor.map(|name| (name, (node.clone(), size))));
        Ok(Ok(node))
    }

    /// The items of a list, or the keys and values of a map in turn, and the extent of the whole.
    fn children(&mut self, opening: Span, near: Span, depth: usize) -> Result<(Vec<Node>, Span), SyntaxError> {
        let mut children: Vec<Node> = Vec::new();
        loop {
            match self.node(children.last().map_or(near, |last| last.span), depth + 1)? {
                Ok(child) => children.push(child),
                Err(closing) => {
                    let last = children.last().filter(|_| closing.start == closing.end);
                    let end = last.map_or(closing.end, |last| last.extent.end);
                    return Ok((children, Span::new(self.input.span(opening).start, end)));
                }
            }
        }
    }
}

fn scalar(input: &Input, text: String, is_bare: bool, at: Span, near: Span) -> Node {
    let mut written = input.text[at.start..at.end].trim_end();
    let end = at.start + written.len();
    let extent = input.span(Span::new(at.start, end));
    // An anchor and a tag may come first.
    while written.starts_with(['&', '!']) {
        written = written.trim_start_matches(|letter: char| !letter.is_whitespace()).trim_start();
    }
    if written.is_empty() || (is_bare && matches!(written, "~" | "null" | "Null" | "NULL")) {
        return Node { value: Value::Null, span: near, extent };
    }
    let quote = usize::from(written.starts_with(['"', '\'']));
    let span = input.span(Span::new(end - written.len() + quote, end - quote));
    let text = if text.is_ascii() { text } else { as_seen(if is_bare { without_curly_quotes(&text) } else { &text }) };
    Node { value: Value::Text(text), span, extent }
}

/// Pairs keys with their values, and adds what `<<` brings.
fn entries(children: Vec<Node>) -> Result<Vec<Entry>, SyntaxError> {
    let (mut entries, mut merged) = (Vec::with_capacity(children.len() / 2), Vec::new());
    let mut children = children.into_iter();
    while let (Some(key), Some(node)) = (children.next(), children.next()) {
        match key.text().unwrap_or_default() {
            "<<" => merged.extend(node.items().iter().flat_map(Node::entries).cloned()),
            text => entries.push(Entry { key: text.to_owned(), key_span: key.span, node }),
        }
    }
    let mut own = BTreeSet::new();
    if let Some(Entry { key, key_span, .. }) =
        entries.iter().find(|entry| !entry.key.is_empty() && !own.insert(&entry.key))
    {
        let message = format!("the key `{key}` is given twice");
        return Err(SyntaxError { span: *key_span, message, help: "keep one of them" });
    }
    merged.retain(|inherited: &Entry| !own.contains(&inherited.key));
    entries.extend(merged);
    Ok(entries)
}

fn height(node: &Node) -> usize {
    let items = if let Value::List(items) = &node.value { &items[..] } else { &[] };
    items.iter().chain(node.entries().iter().map(|entry| &entry.node)).map(|child| 1 + height(child)).max().unwrap_or(0)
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
        let chain: String = (1..300).map(|link| format!("- &a{link} [*a{}]\n", link - 1)).collect();
        assert!(parsed(&format!("- &a0 x\n{chain}")).unwrap_err().message.contains("nested"));
    }

    #[test]
    fn loose_indentation_is_read() {
        let root = parsed("a: [\nb, !c,\n]\nd: \"e\nf\"#g\nh: |\n  i").unwrap();
        assert_eq!(root.to_json(), serde_json::json!({ "a": ["b", null], "d": "e f", "h": "i" }));
    }

    #[test]
    fn any_text_gives_a_tree_or_a_place() {
        let pieces = r#"a,: ,:,- ,[,],{,},",',\,#,&a ,*a,!,|,>,? ,---,<<,é,“"#.split(',');
        let pieces: Vec<&str> =
            pieces.chain([",", "\n", "\n", "\r\n", " ", "  ", "\t", "\0", "\u{a0}", "\u{85}"]).collect();
        let mut random = fastrand::Rng::with_seed(3);
        for _ in 0..20_000 {
            let text: String = (0..random.usize(..12)).map(|_| pieces[random.usize(..pieces.len())]).collect();
            let spans = parsed(&text).map_or_else(|error| [error.span; 2], |root| [root.span, root.extent]);
            assert!(spans.iter().all(|span| text.get(span.start..span.end).is_some()), "{text:?}");
        }
    }
}
