//! Cucumber expressions: `I have {int} cucumber(s) in my belly/stomach`.

use std::collections::HashMap;

use cucumber_expressions::expand::{Error, ParameterError};
use cucumber_expressions::{Alternative, Expression, SingleExpression, Spanned};
use once_cell::sync::Lazy;
use regex::Regex;

use super::unchecked;
use crate::source::{Diagnostic, code};

const STRING: &str = r#""(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'"#;
/// The types of cucumber-js, which has more than the crate: their names, what they match, and a value that they take.
const BUILT_IN: [(&[&str], &str, &str); 5] = [
    (&["string"], STRING, "\"text\""),
    (&["int", "byte", "short", "long", "biginteger"], "-?[0-9]+", "7"),
    (&["float", "double", "bigdecimal"], r"[-+]?(?:[0-9]*\.)?[0-9]+(?:E[-+]?[0-9]+)?", "7"),
    (&["word"], r"\S+", "word"),
    (&[""], ".*", "anything"),
];

const MAX_SAMPLES: usize = 32;

/// The expression that matches `text` and nothing else.
pub fn escape(text: &str) -> String {
    let escaped = |letter| matches!(letter, '\\' | '(' | '{' | '/').then_some('\\').into_iter().chain([letter]);
    text.chars().flat_map(escaped).collect()
}

/// The length of what `{string}` matches at the start of `text`.
pub fn string_length(text: &str) -> Option<usize> {
    static AT_START: Lazy<Regex> = Lazy::new(|| Regex::new(&format!("^(?s:{STRING})")).unwrap());
    AT_START.find(text).map(|found| found.end())
}

/// The regex of each parameter type by its name: Cucumber's, and over them a project's `own`.
pub(super) fn parameter_types(own: impl Iterator<Item = (String, String)>) -> HashMap<String, String> {
    let built_in = BUILT_IN.iter().flat_map(|(names, source, _)| names.iter().map(move |name| (*name, *source)));
    built_in.map(|(name, source)| (name.to_owned(), source.to_owned())).chain(own).collect()
}

pub(super) fn matcher(expression: &str, types: &HashMap<String, String>) -> Result<Regex, Diagnostic> {
    Expression::regex_with_parameters(expression, types).map_err(|error| match error {
        Error::Parsing(error) => {
            // The first line repeats the expression, and the third escapes it for another language.
            let reason = error.to_string().lines().nth(1).unwrap_or_default().trim_end_matches('.').to_lowercase();
            Diagnostic::error(code::STEP_DEFINITION, format!("this is no Cucumber expression: {reason}"))
                .help(r"to match `(`, `{` or `/` itself, write `\\(`, `\\{` or `\\/`")
        }
        Error::Expansion(ParameterError::NotFound(name)) => {
            unchecked(&format!("the parameter type {{{name}}} is not defined"))
                .help("also name the file that calls `defineParameterType`")
        }
        Error::Expansion(ParameterError::RenameRegexGroup { .. }) | Error::Regex(_) => super::beyond_us(),
    })
}

/// Steps that `expression` matches. `strings` are more values to try for each `{string}`.
pub(super) fn samples(expression: &str, strings: &[String]) -> Vec<String> {
    let Ok(Expression(parts)) = Expression::parse(expression) else { return Vec::new() };
    let plain = |text: &str| text.split(r"\\").map(|part| part.replace('\\', "")).collect::<Vec<_>>().join(r"\");
    let spellings = |piece: &Alternative<Spanned>| match piece {
        Alternative::Optional(text) => vec![String::new(), plain(&text.0)],
        Alternative::Text(text) => vec![plain(text)],
    };
    combinations(parts.into_iter().map(|part| match part {
        SingleExpression::Text(text) | SingleExpression::Whitespaces(text) => vec![plain(&text)],
        SingleExpression::Optional(text) => spellings(&Alternative::Optional(text)),
        SingleExpression::Alternation(all) => {
            all.iter().flat_map(|one| combinations(one.iter().map(spellings))).collect()
        }
        SingleExpression::Parameter(parameter) => {
            let name = *parameter.input.fragment();
            let usual =
                BUILT_IN.iter().filter(|(names, ..)| names.contains(&name)).map(|(.., value)| value.to_string());
            usual.chain(strings.iter().filter(|_| name == "string").cloned()).collect()
        }
    }))
}

fn combinations(parts: impl Iterator<Item = Vec<String>>) -> Vec<String> {
    parts.fold(vec![String::new()], |starts, endings| {
        let all = starts.iter().flat_map(|start| endings.iter().map(move |ending| format!("{start}{ending}")));
        all.take(MAX_SAMPLES).collect()
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn matches(expression: &str, step: &str) -> bool {
        matcher(expression, &parameter_types(std::iter::empty())).unwrap().is_match(step)
    }

    #[test]
    fn matches_as_cucumber_does() {
        let belly = "I have {int} cucumber(s) in my belly/stomach";
        assert!(matches(belly, "I have 1 cucumber in my belly") && matches(belly, "I have -2 cucumbers in my stomach"));
        assert!(!matches(belly, "I have 1.5 cucumbers in my belly") && !matches(belly, "stomach"));
        assert!(matches("(I )say {string}.", r#"say "a \" b"."#) && matches("say {string}", "say 'a'"));
        assert!(!matches("say {string}", r#"say "a" and "b""#));
        assert!(matches(r"log\ in/enter as {word}", "log in as ann"));
    }

    #[test]
    fn refuses_what_cucumber_refuses() {
        for wrong in ["open /admin", "a ()", "a ({int})", "a {int", "a (b", r"a \d", "{int}/x"] {
            assert!(matcher(wrong, &HashMap::new()).is_err_and(|error| error.is_error()), "{wrong}");
        }
    }

    #[test]
    fn escaped_text_matches_itself_alone() {
        let letters: Vec<char> = r#"a (){}/\".*é"#.chars().collect();
        let mut random = fastrand::Rng::with_seed(3);
        for _ in 0..200 {
            let text: String = (0..random.usize(1..10)).map(|_| letters[random.usize(..letters.len())]).collect();
            assert_eq!(samples(&escape(&text), &[]), [text.as_str()]);
            assert!(matches(&escape(&text), &text), "{text}");
        }
    }
}
