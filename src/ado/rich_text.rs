//! HTML or Markdown, as editors and pasting leave it, to plain lines that remember their shape.

use html5gum::{Token, Tokenizer};
use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

use super::text::squeeze;

/// Stands for a picture, whose content we cannot read.
pub const IMAGE: &str = "[image]";

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Line {
    pub text: String,
    pub shape: Shape,
    /// How many lists it is in.
    pub depth: usize,
    /// Whether an empty line or the end of a paragraph comes before it.
    pub after_gap: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Shape {
    Text,
    /// A heading, or a line that is bold from end to end.
    Heading,
    /// The first line of a list item.
    Item,
    Row(Vec<String>),
}

const BLOCKS: &[&str] = &["div", "p", "pre", "blockquote", "section", "article", "dl", "dt", "dd", "hr", "table"];
const HEADINGS: &[&str] = &["h1", "h2", "h3", "h4", "h5", "h6"];
/// Struck-out words are withdrawn ones.
const UNSEEN: &[&str] = &["style", "script", "s", "strike", "del"];
const OTHER_TAGS: &[&str] = &[
    "a", "b", "body", "br", "caption", "code", "col", "colgroup", "em", "font", "head", "html", "i", "img", "ins",
    "kbd", "li", "mark", "meta", "ol", "small", "span", "strong", "sub", "sup", "tbody", "td", "tfoot", "th", "thead",
    "tr", "u", "ul", "wbr",
];

/// For a field whose format the server does not state, as older API versions never do.
pub fn from_unknown(text: &str) -> Vec<Line> {
    let is_html = |token| match token {
        Token::StartTag(tag) => {
            let name = String::from_utf8_lossy(&tag.name);
            BLOCKS.contains(&&*name) || HEADINGS.contains(&&*name) || ["li", "span"].contains(&&*name)
        }
        _ => false,
    };
    if Tokenizer::new(text).flatten().any(is_html) { from_html(text) } else { from_markdown(text) }
}

pub fn from_html(html: &str) -> Vec<Line> {
    let is_known = |name: &str| {
        name.contains(':') || [BLOCKS, HEADINGS, UNSEEN, OTHER_TAGS].iter().any(|tags| tags.contains(&name))
    };
    let mut lines = Lines::default();
    let mut emitter = html5gum::DefaultEmitter::<usize>::new_with_span();
    emitter.naively_switch_states(false);
    for token in Tokenizer::new_with_emitter(html, emitter).flatten() {
        match token {
            Token::StartTag(tag) => {
                let name = String::from_utf8_lossy(&tag.name);
                let written = html.get(tag.span.start..tag.span.end).unwrap_or_default();
                // `<userName>` is an author's placeholder that nothing escaped.
                let is_tag = is_known(&name) || written.contains('=') || html.contains(&format!("</{name}>"));
                if is_tag { lines.open(&name) } else { lines.text(written) }
            }
            Token::EndTag(tag) => lines.close(&String::from_utf8_lossy(&tag.name)),
            Token::String(text) => lines.text(&String::from_utf8_lossy(&text)),
            _ => {}
        }
    }
    lines.end_row();
    lines.done
}

pub fn from_markdown(markdown: &str) -> Vec<Line> {
    // The service stores quotes and `>` as entities even where they are Markdown's own syntax or inside code.
    let markdown = markdown.replace("&gt;", ">").replace("&quot;", "\"").replace("&#39;", "'");
    let decode_code = |code: &str| code.replace("&lt;", "<").replace("&amp;", "&");
    let options = Options::ENABLE_TABLES | Options::ENABLE_TASKLISTS | Options::ENABLE_STRIKETHROUGH;
    let (mut html, mut is_code) = (String::new(), false);
    let events = Parser::new_ext(&markdown, options).map(|event| match event {
        Event::Start(Tag::CodeBlock(_)) | Event::End(TagEnd::CodeBlock) => {
            is_code = !is_code;
            event
        }
        Event::Text(text) if is_code => Event::Text(decode_code(&text).into()),
        Event::Code(code) => Event::Text(format!("`{}`", decode_code(&code)).into()),
        Event::SoftBreak => Event::HardBreak,
        // A picture's alternative text stays text.
        Event::Start(Tag::Image { .. }) => Event::Html("<img>".into()),
        Event::End(TagEnd::Image) => Event::Html("".into()),
        Event::Start(Tag::HtmlBlock) | Event::End(TagEnd::HtmlBlock) => Event::Html("<div>".into()),
        // A Markdown paragraph is set off by empty lines; an HTML one often is a mere line.
        Event::End(TagEnd::Paragraph) => Event::Html("</p><br>".into()),
        other => other,
    });
    pulldown_cmark::html::push_html(&mut html, events);
    from_html(&html)
}

/// Where the links lead, unless their own text says so.
pub fn links(html: &str) -> Vec<String> {
    let target = |token| match token {
        Token::StartTag(tag) => {
            let (_, url) = tag.attributes.iter().find(|(name, _)| name.as_slice() == b"href")?;
            Some(squeeze(&String::from_utf8_lossy(url)))
        }
        _ => None,
    };
    let text = plain(&from_html(html));
    Tokenizer::new(html).flatten().filter_map(target).filter(|url| !text.contains(url.trim_end_matches('/'))).collect()
}

pub fn plain(lines: &[Line]) -> String {
    lines.iter().map(|line| line.text.as_str()).collect::<Vec<_>>().join("\n")
}

/// Lines in the making. Tags need not be balanced.
#[derive(Default)]
struct Lines {
    done: Vec<Line>,
    current: String,
    has_plain_text: bool,
    starts_item: bool,
    after_gap: bool,
    preformatted: bool,
    row: Option<Vec<String>>,
    lists: usize,
    bold: usize,
    unseen: usize,
}

impl Lines {
    fn open(&mut self, tag: &str) {
        match tag {
            "br" => self.line_break(),
            "img" => self.text(&format!(" {IMAGE} ")),
            "b" | "strong" => self.bold += 1,
            "td" | "th" if self.row.is_some() => {
                self.end_cell();
                self.row.get_or_insert_default().push(String::new());
            }
            "tr" => {
                self.end_row();
                self.row = Some(Vec::new());
            }
            "ul" | "ol" | "li" | "pre" => {
                self.end_line();
                self.lists += usize::from(matches!(tag, "ul" | "ol"));
                self.starts_item = tag == "li";
                self.preformatted = tag == "pre";
            }
            _ if UNSEEN.contains(&tag) => self.unseen += 1,
            _ if HEADINGS.contains(&tag) => {
                self.end_line();
                self.bold += 1;
            }
            _ if BLOCKS.contains(&tag) => self.end_line(),
            _ => {}
        }
    }

    fn close(&mut self, tag: &str) {
        let is_heading = HEADINGS.contains(&tag);
        if is_heading || BLOCKS.contains(&tag) || matches!(tag, "ul" | "ol" | "li") {
            self.end_line();
        }
        match tag {
            "tr" | "table" => self.end_row(),
            "ul" | "ol" => self.lists = self.lists.saturating_sub(1),
            "pre" => self.preformatted = false,
            _ if is_heading || matches!(tag, "b" | "strong") => self.bold = self.bold.saturating_sub(1),
            _ if UNSEEN.contains(&tag) => self.unseen = self.unseen.saturating_sub(1),
            _ => {}
        }
    }

    fn text(&mut self, text: &str) {
        if self.unseen > 0 {
            return;
        }
        for (index, part) in text.split('\n').enumerate() {
            match index {
                0 => {}
                _ if self.preformatted => self.line_break(),
                _ => self.current.push(' '),
            }
            self.current.push_str(part);
            self.has_plain_text |= self.bold == 0 && part.contains(char::is_alphanumeric);
        }
    }

    fn line_break(&mut self) {
        self.after_gap |= self.current.trim().is_empty() && self.row.is_none();
        self.end_line();
    }

    fn end_line(&mut self) {
        if self.row.is_some() {
            return self.current.push('\n');
        }
        let raw = std::mem::take(&mut self.current);
        let (text, is_bold) = (squeeze(&raw), !std::mem::take(&mut self.has_plain_text));
        if text.is_empty() {
            self.after_gap |= raw.contains('\u{a0}');
        } else if std::mem::take(&mut self.starts_item) {
            self.push(text, Shape::Item);
        } else {
            self.push(text, if is_bold { Shape::Heading } else { Shape::Text });
        }
    }

    fn end_cell(&mut self) {
        let raw = std::mem::take(&mut self.current);
        let lines: Vec<String> = raw.lines().map(squeeze).filter(|line| !line.is_empty()).collect();
        if let Some(cell) = self.row.as_mut().and_then(|row| row.last_mut()) {
            *cell = lines.join("\n");
        }
    }

    fn end_row(&mut self) {
        if self.row.is_none() {
            return self.end_line();
        }
        self.end_cell();
        self.has_plain_text = false;
        if let Some(cells) = self.row.take().filter(|cells| cells.iter().any(|cell| !cell.is_empty())) {
            self.push(squeeze(&cells.join(" | ")), Shape::Row(cells));
        }
    }

    fn push(&mut self, text: String, shape: Shape) {
        self.done.push(Line { text, shape, depth: self.lists, after_gap: std::mem::take(&mut self.after_gap) });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// `#` marks a heading, `-` an item at its depth, `^` a gap before the line.
    fn sketch(lines: Vec<Line>) -> Vec<String> {
        let mark = |line: &Line| match line.shape {
            Shape::Heading => "#".to_owned(),
            Shape::Item => "-".repeat(line.depth),
            _ => String::new(),
        };
        lines
            .iter()
            .map(|line| format!("{}{}{}", if line.after_gap { "^" } else { "" }, mark(line), line.text))
            .collect()
    }

    #[test]
    fn editors_and_pasting_give_the_same_lines() {
        for text in [
            "<div>Given a &amp; b </div><div>Then &quot;c&quot;</div><div><br></div><div>Next</div>",
            "Given a &amp; b<br>Then &quot;c&quot;<br><br>Next",
            "<P class=Mso><span style='x'>Given&nbsp;a &amp;\n b<o:p></o:p><P><b>Then</b> \"c\"<p>&nbsp;<p>Next",
            "**Given** a &amp; b\nThen &quot;c&quot;\n\nNext",
            "```gherkin\nGiven a &amp; b\n  Then &quot;c&quot;\n\nNext\n```",
        ] {
            assert_eq!(sketch(from_unknown(text)), ["Given a & b", "Then \"c\"", "^Next"], "{text}");
        }
    }

    #[test]
    fn headings_lists_and_tables_keep_their_shape() {
        let html =
            "<b>Cart</b>:<ul><li>a<ol><li><div>b</div></ol><li>c <img src=x></ul><table><tr><th>d<td><p>e</table>";
        assert_eq!(sketch(from_html(html)), ["#Cart:", "-a", "--b", "-c [image]", "d | e"]);
        let markdown = "## Cart\n- [ ] a\n  1. b\n\n|d|e|\n|-|-|\n|1|2|";
        assert_eq!(sketch(from_markdown(markdown)), ["#Cart", "-a", "--b", "d | e", "1 | 2"]);
    }

    #[test]
    fn placeholders_stay_and_withdrawn_words_go() {
        assert_eq!(plain(&from_html("<div>Type <userName> <s>twice</s><style>p{}</style></div>")), "Type <userName>");
        assert_eq!(plain(&from_markdown("Type <userName> or &lt;id&gt; ~~twice~~")), "Type <userName> or <id>");
    }
}
