//! Test ids in HTML, and in the template languages that look like it: Vue, Angular and those of servers.

use html5gum::{DefaultEmitter, StartTag, Token, Tokenizer};

use super::element::{Attributes, Markup, TestId};

const VOID: [&str; 11] = ["area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "source"];
/// The attributes with which Vue and Angular fill an element.
const FILLERS: [&str; 4] = ["v-text", "v-html", "innerhtml", "textcontent"];

pub fn test_ids(template: &str, attribute: &str) -> Vec<TestId> {
    // The tokenizer lowers the case of attribute names.
    let attribute = attribute.to_ascii_lowercase();
    let mut markup = Markup::new(&attribute);
    let mut rest = template;
    while !rest.is_empty() {
        rest = read_to_script(rest, &mut markup);
    }
    markup.finish()
}

/// Reads up to the next script or style, and returns what follows it. The tokenizer can skip those itself, but would
/// also take all that follows a self-closed `<textarea />` for text.
fn read_to_script<'a>(text: &'a str, markup: &mut Markup) -> &'a str {
    for token in Tokenizer::new_with_emitter(text, DefaultEmitter::<usize>::new_with_span()).flatten() {
        match token {
            Token::StartTag(tag) if matches!(tag.name.as_slice(), b"script" | b"style") && !tag.self_closing => {
                let inside = text.get(tag.span.end..).unwrap_or_default();
                let end = inside.find(&format!("</{}", String::from_utf8_lossy(&tag.name)));
                return &inside[end.unwrap_or(inside.len())..];
            }
            Token::StartTag(tag) => open(&tag, text, markup),
            Token::EndTag(tag) => markup.close(&String::from_utf8_lossy(&tag.name)),
            Token::String(text) => markup.text(fixed(&String::from_utf8_lossy(&text.value))),
            // `<?php … ?>` reads as one of these.
            Token::Comment(comment) if comment.value.starts_with(b"?") => markup.text(None),
            Token::ProcessingInstruction(_) => markup.text(None),
            _ => {}
        }
    }
    ""
}

fn open(tag: &StartTag<usize>, source: &str, markup: &mut Markup) {
    // In Vue, `<Button>` is a component and not a `<button>`.
    let lowered = String::from_utf8_lossy(&tag.name);
    let written = source.get(tag.span.start + 1..).and_then(|rest| rest.get(..lowered.len()));
    let name = written.filter(|name| name.eq_ignore_ascii_case(&lowered)).unwrap_or(&lowered);
    let read =
        |(name, value): (&[u8], &[u8])| attribute(&String::from_utf8_lossy(name), &String::from_utf8_lossy(value));
    let attributes: Attributes = tag.attributes.iter().map(|(name, value)| read((name, &value.value))).collect();
    let is_filled = name == "slot" || FILLERS.iter().any(|filler| attributes.contains_key(*filler));
    markup.open(name, attributes);
    if is_filled {
        markup.text(None);
    }
    if tag.self_closing || VOID.contains(&name) {
        markup.close(name);
    }
}

/// `:name`, `v-bind:name`, `[name]` and `[attr.name]` take an expression, which is known only if it is a string.
fn attribute(name: &str, value: &str) -> (String, Option<String>) {
    let bound = name.strip_prefix(':').or_else(|| name.strip_prefix("v-bind:"));
    let bound = bound.or_else(|| name.strip_prefix('[')?.strip_suffix(']'));
    let value = if bound.is_some() { unquoted(value.trim()) } else { Some(value) };
    (bound.unwrap_or(name).trim_start_matches("attr.").to_owned(), value.and_then(fixed).map(str::to_owned))
}

fn unquoted(expression: &str) -> Option<&str> {
    let within = |quote| expression.strip_prefix(quote)?.strip_suffix(quote).filter(|text| !text.contains(quote));
    ['\'', '"', '`'].into_iter().find_map(within)
}

/// The text, unless a template language fills in part of it.
fn fixed(text: &str) -> Option<&str> {
    let is_razor = text.split_whitespace().any(|word| word.starts_with('@'));
    (!is_razor && !text.contains(['{', '}', '<'])).then_some(text)
}
