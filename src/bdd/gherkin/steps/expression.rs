//! Cucumber expressions: `I have {int} cucumber(s) in my belly/stomach`.

use std::collections::BTreeMap;
use std::str::Chars;

use once_cell::sync::Lazy;
use regex::Regex;

/// The regexes of a project's own parameter types, by name.
pub(super) type ParameterTypes = BTreeMap<String, String>;

const STRING: &str = r#""(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'"#;
/// Cucumber's own types: their names, what they match, and a value that they take.
const BUILT_IN: [(&[&str], &str, &str); 5] = [
    (&["string"], STRING, "\"text\""),
    (&["int", "byte", "short", "long", "biginteger"], "-?[0-9]+", "7"),
    (&["float", "double", "bigdecimal"], r"[-+]?(?:[0-9]*\.)?[0-9]+(?:E[-+]?[0-9]+)?", "7"),
    (&["word"], r"\S+", "word"),
    (&[""], ".*", "anything"),
];

const MAX_SAMPLES: usize = 32;

pub(super) struct Expression(Vec<Token>);

#[derive(PartialEq)]
enum Token {
    Letter(char),
    Optional(String),
    /// Parts the alternatives of a word.
    Slash,
    Space(char),
    Parameter(String),
}

/// The expression that matches `text` and nothing else.
pub fn escape(text: &str) -> String {
    let escaped = |letter| matches!(letter, '\\' | '(' | '{' | '/').then_some('\\').into_iter().chain([letter]);
    text.chars().flat_map(escaped).collect()
}

/// The length of what `{string}` matches at the start of `text`.
pub fn string_length(text: &str) -> Option<usize> {
    static AT_START: Lazy<Regex> = Lazy::new(|| Regex::new(&format!("^(?s:{STRING})")).expect("it is a constant"));
    AT_START.find(text).map(|found| found.end())
}

impl Expression {
    pub fn parse(text: &str) -> Result<Self, String> {
        let (mut letters, mut expression) = (text.chars(), Self(Vec::new()));
        while let Some(letter) = letters.next() {
            expression.0.push(match letter {
                '{' => Token::Parameter(enclosed('{', &mut letters, '}')?),
                '(' if letters.as_str().starts_with(')') => return Err("`()` is empty".into()),
                '(' => Token::Optional(enclosed('(', &mut letters, ')')?),
                '/' => Token::Slash,
                _ if letter.is_whitespace() => Token::Space(letter),
                _ => Token::Letter(literal(letter, &mut letters)?),
            });
        }
        let has_letter = |choice: &[Token]| choice.iter().any(|token| matches!(token, Token::Letter(_)));
        let is_sound = expression.words().all(|word| !word.contains(&Token::Slash) || choices(word).all(has_letter));
        if is_sound { Ok(expression) } else { Err("`/` needs a word on each side".into()) }
    }

    /// A space or a parameter is a word by itself.
    fn words(&self) -> impl Iterator<Item = &[Token]> {
        let joins = |token: &Token| !matches!(token, Token::Space(_) | Token::Parameter(_));
        self.0.chunk_by(move |left, right| joins(left) && joins(right))
    }

    /// Fails with the name of a parameter type that is unknown.
    pub fn to_regex(&self, types: &ParameterTypes) -> Result<String, String> {
        let source_of = |name: &str| types.get(name).cloned().or_else(|| Some(built_in(name)?.0.to_owned()));
        let token = |token: &Token| match token {
            Token::Letter(letter) | Token::Space(letter) => Ok(regex::escape(&letter.to_string())),
            Token::Optional(text) => Ok(format!("(?:{})?", regex::escape(text))),
            Token::Slash => Ok("|".to_owned()),
            Token::Parameter(name) => source_of(name).ok_or_else(|| name.clone()),
        };
        let word = |word: &[Token]| Ok(format!("(?:{})", word.iter().map(token).collect::<Result<String, String>>()?));
        Ok(format!("^{}$", self.words().map(word).collect::<Result<String, String>>()?))
    }

    /// Steps that it matches. `strings` are more values to try for each `{string}`.
    pub fn samples(&self, strings: &[String]) -> Vec<String> {
        let values = |token: &Token| match token {
            Token::Letter(letter) | Token::Space(letter) => vec![letter.to_string()],
            Token::Optional(text) => vec![String::new(), text.clone()],
            Token::Slash => Vec::new(),
            Token::Parameter(name) => {
                let more = strings.iter().filter(|_| name == "string").cloned();
                built_in(name).map(|(_, value)| value.to_owned()).into_iter().chain(more).collect()
            }
        };
        let spellings = |choice: &[Token]| combinations(choice.iter().map(values));
        combinations(self.words().map(|word| choices(word).flat_map(spellings).collect()))
    }
}

fn choices(word: &[Token]) -> impl Iterator<Item = &[Token]> {
    word.split(|token| *token == Token::Slash)
}

fn built_in(name: &str) -> Option<(&'static str, &'static str)> {
    BUILT_IN.iter().find(|(names, ..)| names.contains(&name)).map(|(_, source, value)| (*source, *value))
}

fn combinations(parts: impl Iterator<Item = Vec<String>>) -> Vec<String> {
    parts.fold(vec![String::new()], |starts, endings| {
        let all = starts.iter().flat_map(|start| endings.iter().map(move |ending| format!("{start}{ending}")));
        all.take(MAX_SAMPLES).collect()
    })
}

/// What stands between `opener`, which has been read, and `closer`.
fn enclosed(opener: char, letters: &mut Chars, closer: char) -> Result<String, String> {
    let mut text = String::new();
    loop {
        match letters.next().ok_or_else(|| format!("`{opener}` is never closed"))? {
            letter if letter == closer => return Ok(text),
            inner @ ('(' | '{' | '/') => return Err(format!("`{inner}` cannot stand inside `{opener}{closer}`")),
            letter => text.push(literal(letter, letters)?),
        }
    }
}

fn literal(letter: char, rest: &mut Chars) -> Result<char, String> {
    let can_be_escaped = |letter: &char| letter.is_whitespace() || r"(){}/\".contains(*letter);
    let meant = if letter == '\\' { rest.next().filter(can_be_escaped) } else { Some(letter) };
    meant.ok_or_else(|| r"`\` can only escape a bracket, `/`, `\` or a space".into())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn matches(expression: &str, step: &str) -> bool {
        let source = Expression::parse(expression).unwrap().to_regex(&ParameterTypes::new()).unwrap();
        regex::Regex::new(&source).unwrap().is_match(step)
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
            assert!(Expression::parse(wrong).is_err(), "{wrong}");
        }
    }

    #[test]
    fn escaped_text_matches_itself_alone() {
        let letters: Vec<char> = r#"a (){}/\".*é"#.chars().collect();
        let mut random = fastrand::Rng::with_seed(3);
        for _ in 0..200 {
            let text: String = (0..random.usize(1..10)).map(|_| letters[random.usize(..letters.len())]).collect();
            assert_eq!(Expression::parse(&escape(&text)).unwrap().samples(&[]), [text.as_str()]);
            assert!(matches(&escape(&text), &text), "{text}");
        }
    }
}
