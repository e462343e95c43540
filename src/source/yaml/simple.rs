//! A short cut for the simple YAML that frontmatter nearly always is, on which serde_yaml would spend much of `gen`.
//!
//! It gives the tree that serde_yaml would, or gives up. It never finds a fault.

use super::{Entry, Node, Value};
use crate::source::Span;
use crate::source::encoding::as_seen;

const MOST_INDENT: usize = 40;
/// Longer keys and numbers have rules of their own.
const LONGEST_KEY: usize = 100;
const LONGEST_NUMBER: usize = 15;

/// Reads maps and lists whose scalars are each on one line and need no unescaping. Spans count from `start`.
pub fn parse(text: &str, start: usize) -> Option<Node> {
    let is_ordinary = |letter: char| matches!(letter, ' '..='~') || letter.is_alphabetic();
    let mut lines = Vec::new();
    for line in text.lines() {
        line.chars().all(is_ordinary).then_some(())?;
        let content = line.trim_ascii_start();
        if !content.is_empty() && !content.starts_with('#') {
            lines.push((line.len() - content.len(), content.trim_ascii_end()));
        }
    }
    lines.reverse();
    let mut reader = Reader { text, start, lines };
    reader.map(0).filter(|_| reader.lines.is_empty())
}

struct Reader<'a> {
    text: &'a str,
    start: usize,
    /// The indent and the content of those that are left, the next one last.
    lines: Vec<(usize, &'a str)>,
}

impl<'a> Reader<'a> {
    fn span(&self, part: &str) -> Span {
        let start = self.start + (part.as_ptr().addr() - self.text.as_ptr().addr());
        Span::new(start, start + part.len())
    }

    fn map(&mut self, indent: usize) -> Option<Node> {
        let mut entries: Vec<Entry> = Vec::new();
        while let Some((_, line)) = self.lines.pop_if(|(found, _)| *found == indent) {
            let (key, rest) = split_key(line).filter(|(key, _)| entries.iter().all(|entry| entry.key != *key))?;
            let key_span = self.span(key);
            let node = if rest.is_empty() { self.below(indent, key_span)? } else { self.inline(rest, key_span)? };
            entries.push(Entry { key: key.to_owned(), key_span, node });
        }
        Some(Node { span: entries.first()?.key_span, value: Value::Map(entries) })
    }

    /// The value of a key that stands alone on its line.
    fn below(&mut self, indent: usize, near: Span) -> Option<Node> {
        match self.lines.last() {
            Some(&(inner, _)) if inner > MOST_INDENT => None,
            Some(&(inner, line)) if inner >= indent && line.starts_with("- ") => self.list(inner, near),
            Some(&(inner, _)) if inner > indent => self.map(inner),
            _ => Some(Node { value: Value::Null, span: near }),
        }
    }

    fn list(&mut self, indent: usize, near: Span) -> Option<Node> {
        let mut items = Vec::new();
        while let Some((_, line)) = self.lines.pop_if(|(found, line)| *found == indent && line.starts_with("- ")) {
            let item = &line[2..];
            items.push(match split_key(item) {
                Some(_) => {
                    self.lines.push((indent + 2, item));
                    self.map(indent + 2)?
                }
                None => self.scalar(item)?,
            });
        }
        Some(Node { value: Value::List(items), span: near })
    }

    fn inline(&self, text: &'a str, near: Span) -> Option<Node> {
        let items = match text.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')) {
            None => return self.scalar(text),
            Some("") => Vec::new(),
            Some(inside) => inside.split(',').map(|item| self.scalar(item.trim_ascii())).collect::<Option<_>>()?,
        };
        Some(Node { value: Value::List(items), span: near })
    }

    fn scalar(&self, text: &'a str) -> Option<Node> {
        let between =
            |quote| text.strip_prefix(quote)?.strip_suffix(quote).filter(|rest| !rest.contains([quote, '\\']));
        let value = between('"').or_else(|| between('\'')).or_else(|| is_bare(text).then_some(text))?;
        Some(Node { value: Value::Text(as_seen(value)), span: self.span(value) })
    }
}

fn split_key(line: &str) -> Option<(&str, &str)> {
    let (key, rest) = line.split_once(':')?;
    let is_name = key.starts_with(char::is_alphabetic) && key.len() <= LONGEST_KEY && !key.ends_with(' ');
    let is_boolean = ["true", "false"].iter().any(|word| key.eq_ignore_ascii_case(word));
    (is_name && is_bare(key) && !is_boolean && (rest.is_empty() || rest.starts_with(' ')))
        .then(|| (key, rest.trim_ascii_start()))
}

/// Whether the text stands for itself without quotes.
fn is_bare(text: &str) -> bool {
    let starts_well = |first: char| match first {
        '0'..='9' => text.len() <= LONGEST_NUMBER,
        _ => first.is_alphabetic() || first == '/',
    };
    text.starts_with(starts_well)
        && text.chars().all(|letter| letter.is_alphanumeric() || matches!(letter, ' ' | '_' | '-' | '.' | '/'))
        && !text.eq_ignore_ascii_case("null")
}

#[cfg(test)]
mod tests {
    use super::super::parse::parse_in_full;
    use super::*;

    #[test]
    fn what_it_reads_is_what_serde_yaml_reads() {
        let starts = ["", "", "", "", "", "  ", "  ", "- ", "  - ", "    ", " ", "-  ", "# ", "- - ", "\t"];
        let keys =
            ["a: ", "b: ", "c: ", "d: ", "e f: ", "é: ", "g:", "", "", "null: ", "True: ", "1: ", "a : ", "<<: "];
        let values = "|||||x|x y |Null|007|1.10|true|/a.b|-|---|~|\"\"|\"a: #b\"|'c'|'it''s'|\"\\n\"|\" é \"|[]|[a, \"b\"]|\
                      [a,]|[\"a,b\"]|[[a]]|{a: b}|x # y|x: y|&a x|*a|>|“q”|99999999999999999999999|\"a\" b|\"";
        let values: Vec<&str> = values.split('|').collect();
        let mut random = fastrand::Rng::with_seed(3);
        let mut nested = 0;
        for _ in 0..100_000 {
            let (lines, line_end) = (random.usize(1..5), if random.bool() { "\n" } else { "\r\n" });
            let mut pick = |among: &[&'static str]| among[random.usize(..among.len())];
            let text: String = (0..lines).flat_map(|_| [pick(&starts), pick(&keys), pick(&values), line_end]).collect();
            let Some(quick) = parse(&text, 0) else { continue };
            let full = parse_in_full(&text, Span::new(0, text.len())).unwrap_or_else(|_| panic!("{text}"));
            assert_eq!(format!("{quick:?}"), format!("{full:?}"), "{text}");
            nested += usize::from(quick.entries().iter().any(|entry| !entry.node.entries().is_empty()));
        }
        assert!(nested > 10, "{nested}");
    }

    #[test]
    fn usual_frontmatter_takes_the_short_cut() {
        let text = "id: JRN-1\nmodules:\n  foundation: [\"auth\", nav]\ntests: []\nowner:\ncompletion:\n  - type: url\n    \
                    value: \"/done/\"\n  - type: toast\ntags:\n- smoke\n- 'a b'\nrevision: 1\n";
        let full = parse_in_full(text, Span::new(0, text.len())).unwrap();
        assert_eq!(format!("{:?}", parse(text, 0).unwrap()), format!("{full:?}"));
    }
}
