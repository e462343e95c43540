//! Cucumber expressions: `I have {int} cucumber(s) in my belly/stomach`.

use std::collections::BTreeMap;
use std::iter::Peekable;
use std::str::Chars;

/// The regexes of a project's own parameter types, by name.
pub(super) type ParameterTypes = BTreeMap<String, String>;

/// Cucumber's own types: their names, what they match, and a value that they take.
const BUILT_IN: [(&[&str], &str, &str); 5] = [
    (&["string"], r#""(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'"#, "\"text\""),
    (&["int", "byte", "short", "long", "biginteger"], "-?[0-9]+", "7"),
    (&["float", "double", "bigdecimal"], r"[-+]?(?:[0-9]*\.)?[0-9]+(?:E[-+]?[0-9]+)?", "7"),
    (&["word"], r"\S+", "word"),
    (&[""], ".*", "anything"),
];

const MAX_SAMPLES: usize = 32;

pub(super) struct Expression(Vec<Node>);

enum Node {
    Parameter(String),
    /// The alternatives between two spaces or parameters; most often there is one.
    Choice(Vec<Vec<Piece>>),
}

struct Piece {
    text: String,
    is_optional: bool,
}

/// The expression that matches `text` and nothing else.
pub fn escape(text: &str) -> String {
    let escaped = |letter| matches!(letter, '\\' | '(' | '{' | '/').then_some('\\').into_iter().chain([letter]);
    text.chars().flat_map(escaped).collect()
}

impl Expression {
    pub fn parse(text: &str) -> Result<Self, String> {
        let mut letters = text.chars().peekable();
        let mut nodes = Vec::new();
        while let Some(&letter) = letters.peek() {
            nodes.push(match letter {
                '{' => Node::Parameter(enclosed(&mut letters, '}')?),
                _ if letters.next_if(|letter| letter.is_whitespace()).is_some() => {
                    Node::Choice(vec![vec![Piece { text: letter.into(), is_optional: false }]])
                }
                _ => choice(&mut letters)?,
            });
        }
        Ok(Self(nodes))
    }

    /// Fails with the name of a parameter type that is unknown.
    pub fn to_regex(&self, types: &ParameterTypes) -> Result<String, String> {
        let piece = |piece: &Piece| match piece.is_optional {
            true => format!("(?:{})?", regex::escape(&piece.text)),
            false => regex::escape(&piece.text),
        };
        let node = |node: &Node| match node {
            Node::Parameter(name) => {
                let built_in = || built_in(name).map(|(source, _)| source.to_owned());
                types.get(name).cloned().or_else(built_in).ok_or_else(|| name.clone())
            }
            Node::Choice(choices) => {
                Ok(choices.iter().map(|pieces| pieces.iter().map(piece).collect()).collect::<Vec<String>>().join("|"))
            }
        };
        let groups = self.0.iter().map(|one| node(one).map(|source| format!("(?:{source})")));
        Ok(format!("^{}$", groups.collect::<Result<String, _>>()?))
    }

    /// Steps that it matches. `strings` are more values to try for each `{string}`.
    pub fn samples(&self, strings: &[&str]) -> Vec<String> {
        let endings = |node: &Node| match node {
            Node::Parameter(name) => {
                let more = strings.iter().copied().filter(|_| name == "string");
                built_in(name).map(|(_, value)| value).into_iter().chain(more).map(str::to_owned).collect()
            }
            Node::Choice(choices) => choices.iter().flat_map(|pieces| spellings(pieces)).collect(),
        };
        combinations(self.0.iter().map(endings))
    }
}

fn built_in(name: &str) -> Option<(&'static str, &'static str)> {
    BUILT_IN.iter().find(|(names, ..)| names.contains(&name)).map(|(_, source, value)| (*source, *value))
}

fn spellings(pieces: &[Piece]) -> Vec<String> {
    let with_and_without = |piece: &Piece| piece.is_optional.then(String::new).into_iter().chain([piece.text.clone()]);
    combinations(pieces.iter().map(|piece| with_and_without(piece).collect()))
}

fn combinations(parts: impl Iterator<Item = Vec<String>>) -> Vec<String> {
    parts.fold(vec![String::new()], |starts, endings| {
        let all = starts.iter().flat_map(|start| endings.iter().map(move |ending| format!("{start}{ending}")));
        all.take(MAX_SAMPLES).collect()
    })
}

fn choice(letters: &mut Peekable<Chars>) -> Result<Node, String> {
    let mut choices = Vec::new();
    let mut pieces: Vec<Piece> = Vec::new();
    while let Some(letter) = letters.peek().filter(|letter| **letter != '{' && !letter.is_whitespace()) {
        match (letter, pieces.last_mut()) {
            ('/', _) => {
                letters.next();
                choices.push(std::mem::take(&mut pieces));
            }
            ('(', _) => pieces.push(optional(letters)?),
            (_, Some(last)) if !last.is_optional => last.text.push(literal(letters)?),
            _ => pieces.push(Piece { text: literal(letters)?.into(), is_optional: false }),
        }
    }
    choices.push(pieces);
    match choices.len() > 1 && choices.iter().any(|pieces| pieces.iter().all(|piece| piece.is_optional)) {
        true => Err("`/` needs a word on each side".into()),
        false => Ok(Node::Choice(choices)),
    }
}

fn optional(letters: &mut Peekable<Chars>) -> Result<Piece, String> {
    let text = enclosed(letters, ')')?;
    if text.is_empty() { Err("`()` is empty".into()) } else { Ok(Piece { text, is_optional: true }) }
}

/// What stands between the bracket that comes next and `closer`.
fn enclosed(letters: &mut Peekable<Chars>, closer: char) -> Result<String, String> {
    let opener = letters.next().unwrap_or_default();
    let mut text = String::new();
    while letters.next_if_eq(&closer).is_none() {
        match letters.peek() {
            None => return Err(format!("`{opener}` is never closed")),
            Some(inner @ ('(' | '{' | '/')) => return Err(format!("`{inner}` cannot stand inside `{opener}{closer}`")),
            Some(_) => text.push(literal(letters)?),
        }
    }
    Ok(text)
}

fn literal(letters: &mut Peekable<Chars>) -> Result<char, String> {
    match letters.next() {
        Some('\\') => letters
            .next_if(|letter| letter.is_whitespace() || r"(){}/\".contains(*letter))
            .ok_or_else(|| r"`\` can only escape a bracket, `/`, `\` or a space".into()),
        letter => Ok(letter.unwrap_or_default()),
    }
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
