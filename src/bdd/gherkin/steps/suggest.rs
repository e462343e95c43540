//! The Cucumber expression that can take the place of a step's regex, with the same arguments.

use super::escape;

const INTEGERS: &[&str] = &[r"\d+", r"-?\d+", "[0-9]+", "-?[0-9]+", r"\d*", r"\d"];
const WORDS: &[&str] = &[r"\w+", r"\S+", r"[^\s]+", "[^ ]+", "[a-z]+", "[a-zA-Z]+", "[A-Za-z]+"];

/// `None` if the regex says something that no expression can.
pub(super) fn expression_for(source: &str) -> Option<String> {
    let source = source.strip_prefix('^').unwrap_or(source);
    let mut rest = source.strip_suffix('$').filter(|rest| !rest.ends_with('\\')).unwrap_or(source);
    let mut expression = String::new();
    while !rest.is_empty() {
        rest = if rest.starts_with('(') { group(rest, &mut expression)? } else { letter(rest, &mut expression)? };
    }
    Some(expression)
}

/// Translates the letter that `source` begins with, and returns what follows.
fn letter<'a>(source: &'a str, expression: &mut String) -> Option<&'a str> {
    if let Some(rest) = [r"\s+", r"\s*", r"\s", " +"].iter().find_map(|space| source.strip_prefix(space)) {
        expression.push(' ');
        return Some(rest);
    }
    let (letter, rest) = literal(source)?;
    let text = escape(&letter.to_string());
    *expression += &if rest.starts_with('?') { format!("({text})") } else { text };
    Some(rest.strip_prefix('?').unwrap_or(rest))
}

/// A letter that stands for itself. In a step, a bare `.` is nearly always a full stop.
fn literal(source: &str) -> Option<(char, &str)> {
    let mut letters = source.chars();
    let letter = match letters.next()? {
        '\\' => letters.next().filter(|escaped| !escaped.is_alphanumeric())?,
        letter if "()[]|*+?^$".contains(letter) => return None,
        letter => letter,
    };
    Some((letter, letters.as_str())).filter(|(_, rest)| !rest.starts_with(['*', '+']) && !is_repeat(rest))
}

fn is_repeat(source: &str) -> bool {
    source.strip_prefix('{').is_some_and(|rest| rest.starts_with(|letter: char| letter.is_ascii_digit()))
}

fn plain_text(mut source: &str) -> Option<String> {
    let mut text = String::new();
    while !source.is_empty() {
        let (letter, rest) = literal(source)?;
        text.push(letter);
        source = rest;
    }
    Some(escape(&text))
}

/// Translates the group that `source` begins with, and returns what follows.
fn group<'a>(source: &'a str, expression: &mut String) -> Option<&'a str> {
    let close = closing_bracket(source)?;
    let (inside, rest) = (&source[1..close], &source[close + 1..]);
    match inside.strip_prefix("?:") {
        Some(choices) => alternatives(choices, rest, expression),
        None if inside.starts_with('?') && !inside.starts_with("?<") || inside.starts_with("?<=") => None,
        None if inside.starts_with("?<") => capture(inside.split_once('>')?.1, rest, expression),
        None => capture(inside, rest, expression),
    }
}

fn capture<'a>(inside: &str, rest: &'a str, expression: &mut String) -> Option<&'a str> {
    // An inner group would be one more argument, and an optional one has no counterpart.
    if inside.replace("(?:", "").replace(r"\(", "").contains('(') || rest.starts_with(['?', '*', '+']) {
        return None;
    }
    let unescaped = rest.strip_prefix('\\').unwrap_or(rest);
    if let Some(quote) =
        ['"', '\''].into_iter().find(|quote| expression.ends_with(*quote) && unescaped.starts_with(*quote))
    {
        expression.pop();
        *expression += "{string}";
        return unescaped.strip_prefix(quote);
    }
    let is_number =
        inside.contains('.') && inside.replace(r"\d", "0").chars().all(|one| r"0-9[]\.+*?(:),".contains(one));
    *expression += match inside {
        _ if INTEGERS.contains(&inside) => "{int}",
        _ if is_number && (inside.contains(r"\d") || inside.contains("0-9")) => "{float}",
        _ if WORDS.contains(&inside) || inside.chars().all(|one| one.is_alphanumeric() || one == '|') => "{word}",
        _ => "{}",
    };
    Some(rest)
}

fn alternatives<'a>(choices: &str, rest: &'a str, expression: &mut String) -> Option<&'a str> {
    let all: Vec<String> = choices.split('|').map(plain_text).collect::<Option<_>>()?;
    let texts: Vec<&String> = all.iter().filter(|text| !text.is_empty()).collect();
    let is_optional = rest.starts_with('?') || texts.len() < all.len();
    let rest = rest.strip_prefix('?').unwrap_or(rest);
    let fills_a_word =
        (expression.is_empty() || expression.ends_with(' ')) && (rest.is_empty() || rest.starts_with(' '));
    *expression += &match texts.as_slice() {
        _ if is_optional => texts.iter().map(|text| format!("({})", text.replace(')', r"\)"))).collect(),
        [text] => (*text).clone(),
        _ if fills_a_word => texts.iter().map(|text| text.replace(' ', r"\ ")).collect::<Vec<_>>().join("/"),
        _ => return None,
    };
    Some(rest)
}

fn closing_bracket(source: &str) -> Option<usize> {
    let (mut depth, mut escaped, mut in_class) = (0, false, false);
    for (at, letter) in source.char_indices() {
        match letter {
            _ if escaped => {}
            '[' | ']' => in_class = letter == '[',
            '(' if !in_class => depth += 1,
            ')' if !in_class && depth == 1 => return Some(at),
            ')' if !in_class => depth -= 1,
            _ => {}
        }
        escaped = letter == '\\' && !escaped;
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn offers_the_expression_with_the_same_arguments() {
        for (regex, expression) in [
            (r#"^I click "([^"]*)"$"#, "I click {string}"),
            (r#"^I click ([^"]*)"#, "I click {}"),
            (r#"^I type '(.+?)' in \"(?<field>.*)\"$"#, "I type {string} in {string}"),
            (r"^(?:|I )have (\d+) items? at (\d+(?:\.\d+)?)\$", "(I )have {int} item(s) at {float}$"),
            (r"^I (?:log in|enter) as (admin|guest)(?: again)?\.$", r"I log\ in/enter as {word}( again)."),
            (r"^I open \/a \(b\)\s+now$", r"I open \/a \(b) now"),
        ] {
            assert_eq!(expression_for(regex).as_deref(), Some(expression));
        }
    }

    #[test]
    fn offers_nothing_that_would_change_the_arguments() {
        for regex in ["^I (do not )?see it$", "^a|b$", "^I wait.*$", "^(a(b))$", "^I (?!no)go$", "^x(?:a|b)$", "^(a"] {
            assert_eq!(expression_for(regex), None, "{regex}");
        }
    }
}
