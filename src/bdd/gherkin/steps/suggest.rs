//! The Cucumber expression that can take the place of a step's regex, with the same arguments.

use regex_syntax::ast::parse::Parser;
use regex_syntax::ast::{Ast, RepetitionKind};

use super::escape;

const SPACES: &[&str] = &[r"\s+", r"\s*", r"\s", " +"];
const INTEGERS: &[&str] = &[r"\d+", r"-?\d+", "[0-9]+", "-?[0-9]+", r"\d*", r"\d"];
const WORDS: &[&str] = &[r"\w+", r"\S+", r"[^\s]+", "[^ ]+", "[a-z]+", "[a-zA-Z]+", "[A-Za-z]+"];

/// `None` if the regex says something that no expression can.
pub(super) fn expression_for(source: &str) -> Option<String> {
    let tree = Parser::new().parse(source).ok()?;
    let written = |item: &Ast| &source[item.span().start.offset..item.span().end.offset];
    let mut items = items_of(&tree).iter().filter(|item| !matches!(written(item), "^" | "$")).peekable();
    let mut expression = String::new();
    while let Some(item) = items.next() {
        let next = items.peek().map(|next| letter(next));
        let (inner, is_optional) = match item {
            Ast::Repetition(repeated) if repeated.op.kind == RepetitionKind::ZeroOrOne => (&*repeated.ast, true),
            other => (other, false),
        };
        match inner {
            _ if SPACES.contains(&written(item)) => expression.push(' '),
            Ast::Group(group) if group.is_capturing() => {
                let inside = written(&group.ast);
                // An inner group would be one more argument, and an optional one has no counterpart.
                if is_optional || inside.replace("(?:", "").replace(r"\(", "").contains('(') {
                    return None;
                }
                let is_quoted = matches!(next, Some(Some(quote @ ('"' | '\''))) if expression.ends_with(quote));
                if is_quoted {
                    expression.pop();
                    items.next();
                }
                expression += if is_quoted { "{string}" } else { parameter(inside) };
            }
            Ast::Group(group) if written(inner).starts_with("(?:") => {
                let fills_a_word =
                    (expression.is_empty() || expression.ends_with(' ')) && next.is_none_or(|it| it == Some(' '));
                expression += &alternatives(&group.ast, is_optional, fills_a_word)?;
            }
            _ => expression += &alternatives(letter(inner).and(Some(inner))?, is_optional, false)?,
        }
    }
    Some(expression)
}

fn items_of(tree: &Ast) -> &[Ast] {
    match tree {
        Ast::Concat(all) => &all.asts,
        Ast::Empty(_) => &[],
        one => std::slice::from_ref(one),
    }
}

/// A letter that stands for itself. In a step, a bare `.` is nearly always a full stop.
fn letter(item: &Ast) -> Option<char> {
    if let Ast::Literal(literal) = item { Some(literal.c) } else { matches!(item, Ast::Dot(_)).then_some('.') }
}

/// The parameter for a group that holds `inside`.
fn parameter(inside: &str) -> &'static str {
    let is_number =
        inside.contains('.') && inside.replace(r"\d", "0").chars().all(|one| r"0-9[]\.+*?(:),".contains(one));
    match inside {
        _ if INTEGERS.contains(&inside) => "{int}",
        _ if is_number && (inside.contains(r"\d") || inside.contains("0-9")) => "{float}",
        _ if WORDS.contains(&inside) || inside.chars().all(|one| one.is_alphanumeric() || one == '|') => "{word}",
        _ => "{}",
    }
}

/// For plain text, or a choice of such texts.
fn alternatives(tree: &Ast, is_optional: bool, fills_a_word: bool) -> Option<String> {
    let choices = if let Ast::Alternation(all) = tree { &all.asts[..] } else { std::slice::from_ref(tree) };
    let text = |choice| Some(escape(&items_of(choice).iter().map(letter).collect::<Option<String>>()?));
    let mut texts: Vec<String> = choices.iter().map(text).collect::<Option<_>>()?;
    texts.retain(|text| !text.is_empty());
    match texts.as_slice() {
        _ if is_optional || texts.len() < choices.len() => {
            Some(texts.iter().map(|text| format!("({})", text.replace(')', r"\)"))).collect())
        }
        [text] => Some(text.clone()),
        _ => fills_a_word.then(|| texts.iter().map(|text| text.replace(' ', r"\ ")).collect::<Vec<_>>().join("/")),
    }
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
