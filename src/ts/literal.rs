//! Text as TypeScript: names, strings, templates, regexes and comments. Nothing in the text can end them early.

use std::fmt::Write;

use swc_ecma_ast::Ident;

/// Whether `name` may follow a dot, or be a key without quotes.
pub fn is_identifier(name: &str) -> bool {
    let mut letters = name.chars();
    letters.next().is_some_and(Ident::is_valid_start) && letters.all(Ident::is_valid_continue)
}

/// Whether `name` cannot name a variable in a module.
pub fn is_reserved(name: &str) -> bool {
    const RESERVED: &str = "arguments await break case catch class const continue debugger default delete do else enum \
        eval export extends false finally for function if implements import in instanceof interface let new null \
        package private protected public return static super switch this throw true try typeof undefined var void \
        while with yield";
    name.bytes().all(|byte| byte.is_ascii_lowercase()) && RESERVED.split(' ').any(|word| word == name)
}

/// A string literal, in the quotes that need fewer escapes.
pub fn string_literal(text: &str) -> String {
    let mut literal = String::with_capacity(text.len() + 2);
    let count = |quote| text.bytes().filter(|&byte| byte == quote).count();
    let quote = if count(b'"') > count(b'\'') { '\'' } else { '"' };
    literal.push(quote);
    for letter in text.chars() {
        if letter == quote || letter == '\\' {
            literal.push('\\');
        }
        push_visible(&mut literal, letter);
    }
    literal.push(quote);
    literal
}

/// Appends the text of a template literal.
pub(super) fn push_template_text(literal: &mut String, text: &str) {
    for letter in text.chars() {
        if letter == '{' && literal.ends_with('$') {
            literal.insert(literal.len() - 1, '\\');
        } else if matches!(letter, '`' | '\\') {
            literal.push('\\');
        }
        push_visible(literal, letter);
    }
}

/// What stands between the slashes of a regex literal.
pub(super) fn regex_pattern(source: &str) -> String {
    if source.is_empty() {
        return "(?:)".to_owned();
    }
    let mut pattern = String::with_capacity(source.len());
    let mut escaped = false;
    for letter in source.chars() {
        if escaped && is_invisible(letter) {
            pattern.pop();
        } else if !escaped && letter == '/' {
            pattern.push('\\');
        }
        push_visible(&mut pattern, letter);
        escaped = !escaped && letter == '\\';
    }
    pattern
}

pub(super) fn comment(text: &str) -> String {
    let mut line = ["// ", text].concat();
    if line.contains(is_invisible) {
        line = line.replace(is_invisible, " ");
    }
    line.truncate(line.trim_end().len());
    line
}

/// Line ends, control characters, and the marks that make code read differently from how it runs.
fn is_invisible(letter: char) -> bool {
    letter.is_control() || matches!(letter, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{feff}')
}

fn push_visible(literal: &mut String, letter: char) {
    match letter {
        '\n' => literal.push_str("\\n"),
        '\r' => literal.push_str("\\r"),
        '\t' => literal.push_str("\\t"),
        _ if is_invisible(letter) => {
            let _ = write!(literal, "\\u{:04x}", u32::from(letter));
        }
        _ => literal.push(letter),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_cannot_end_its_literal() {
        assert_eq!(string_literal("say \"hi\"\n"), r#"'say "hi"\n'"#);
        assert_eq!(string_literal("it's \"\\\u{2028}"), r#""it's \"\\\u2028""#);
        assert_eq!(regex_pattern("a/b\\/c\\\\/\\\n"), r"a\/b\/c\\\/\n");
        assert_eq!(comment("a\nb\u{2028}c "), "// a b c");
        let mut template = String::new();
        ["`$", "{a} \\${b} $"].iter().for_each(|text| push_template_text(&mut template, text));
        assert_eq!(template, r"\`\${a} \\\${b} $");
    }

    #[test]
    fn names() {
        assert!(["a", "$_1", "größe", "保存", "delete"].into_iter().all(is_identifier));
        assert!(!["", "1a", "a b", "a-b", "🙂"].into_iter().any(is_identifier));
        assert!(is_reserved("delete") && !is_reserved("save") && !is_reserved(""));
    }
}
