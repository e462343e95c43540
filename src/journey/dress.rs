//! The sentences of a line, without the Markdown and the HTML around them.

use super::markdown::item;
use crate::source::encoding::as_seen;
use crate::words::cut_at_quotes;
use crate::words::lexicon::is_among;

const BLOCK_TAGS: &str = "ul ol li dl dt dd p br div details summary blockquote pre table thead tbody tr th td \
    h1 h2 h3 h4 h5 h6";
const INLINE_TAGS: &str = "a b i u s em strong code kbd span del ins mark small sub sup";
const BREAKS: [&str; 14] = [". ", "! ", "? ", "; ", ": ", "|", "(", ")", "[", "]", " - ", " — ", "->", "→"];

/// Some editors escape every quote when they save. Beside a bare one, an escaped quote is part of a value.
pub(super) fn with_plain_quotes(text: &str) -> String {
    let may_escape = text.contains(['\\', '&']);
    let is_all_escaped = may_escape && text.matches('"').count() == text.matches("\\\"").count();
    let is_quoted_otherwise =
        || cut_at_quotes(text).iter().any(|(part, is_quoted)| *is_quoted && !part.starts_with('"'));
    match is_all_escaped && !is_quoted_otherwise() {
        true => text.replace("\\\"", "\"").replace("&quot;", "\""),
        false => text.to_owned(),
    }
}

/// The name of the tag that a text opens with after its `<`, and what follows the tag.
fn tag(text: &str) -> Option<(String, &str)> {
    let (inside, rest) = text.split_once('>')?;
    Some((inside.trim_matches('/').split(' ').next()?.to_ascii_lowercase(), rest))
}

pub(super) fn opens_html(line: &str) -> bool {
    line.strip_prefix('<').and_then(tag).is_some_and(|(name, _)| is_among(&name, BLOCK_TAGS))
}

/// The lines that a reader sees in one line of the file.
pub(super) fn bare_lines(line: &str) -> Vec<String> {
    let line = replaced(replaced(as_seen(line), &["**"], ""), &["<!--", "-->"], "\n");
    let mut parts = line.split('<');
    let mut text = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        match tag(part) {
            Some((name, rest)) if is_among(&name, BLOCK_TAGS) => text.extend(["\n", rest]),
            Some((name, rest)) if is_among(&name, INLINE_TAGS) => text += rest,
            _ => text.extend(["<", part]),
        }
    }
    text.lines().map(|line| bare(&with_plain_quotes(line)).to_owned()).filter(|line| !line.is_empty()).collect()
}

/// Few lines hold any of the marks, and looking is far cheaper than replacing.
fn replaced(text: String, marks: &[&str], by: &str) -> String {
    marks.iter().fold(text, |text, mark| if text.contains(mark) { text.replace(mark, by) } else { text })
}

fn bare(mut text: &str) -> &str {
    const MOST_LAYERS: usize = 4;
    let is_mark = |c: char| !c.is_alphanumeric() && !"\"“'‘`".contains(c);
    for _ in 0..MOST_LAYERS {
        text = text.trim_start_matches([' ', '\t', '>']).trim_end_matches([' ', '\t', '*', '_', '~', '#', '\\']);
        let code = text.strip_prefix('`').and_then(|rest| rest.strip_suffix('`')).filter(|code| !code.contains('`'));
        // Word's bullet of the second level is pasted as a letter.
        let lettered = text.strip_prefix('o').filter(|rest| rest.starts_with([' ', '\t']));
        text = code.or(lettered).or_else(|| item(text)).unwrap_or_else(|| text.trim_start_matches(is_mark));
    }
    text
}

/// The sentences of a bare line. What stands in brackets or after a label is one too.
pub(super) fn sentences(line: &str) -> Vec<String> {
    let broken = |(part, is_quoted): (&str, bool)| match is_quoted {
        true => part.to_owned(),
        false => replaced(part.to_owned(), &BREAKS, "\n"),
    };
    let text: String = cut_at_quotes(line).into_iter().map(broken).collect();
    let sentences = text.lines().map(|sentence| bare(sentence).trim_end_matches(['.', '!', ':']));
    sentences.filter(|sentence| !sentence.is_empty()).map(str::to_owned).collect()
}
