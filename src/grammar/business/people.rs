//! Who a sentence is about. Only the planner knows which words are the Journey's people.

use crate::grammar::phrases::is_person;
use crate::grammar::token::{self, Token};
use crate::words::lexicon::{self, GESTURE, PREDICATE, VERB};
use crate::words::{singular, tokens as words_of};

/// The people of a Journey, as far as it has been read.
pub struct Cast<'a> {
    /// The Journey's actor, those of the config, and those who have logged in.
    pub names: &'a [String],
    pub has_logged_in: bool,
}

#[derive(Debug, PartialEq, Eq)]
pub enum Told {
    /// A plain sentence that says the same.
    As(String),
    /// Who acts, and what they do.
    By(String, String),
}

const LINKS: &[&str] =
    &["given", "when", "then", "and", "now", "next", "finally", "meanwhile", "later", "afterwards", "back", ","];
const ARTICLES: &[&str] = &["the", "a", "an"];

impl Cast<'_> {
    /// The person that the tokens start with, and how many those are. `takes_any` admits any word for a role.
    fn person(&self, tokens: &[Token], takes_any: bool) -> Option<(String, usize)> {
        let article = usize::from(tokens.first()?.is_any(ARTICLES));
        let known = (1..=3.min(tokens.len() - article)).rev().find_map(|length| {
            let words = &tokens[article..article + length];
            let is_whole = words.iter().all(|word| word.owner().is_none() && word.text.contains(char::is_alphanumeric));
            let said = is_whole.then(|| words_of(&token::join(words)))?;
            Some((self.names.iter().find(|name| words_of(name) == said)?.clone(), article + length))
        });
        let role = tokens.get(article).filter(|role| takes_any && article == 1 && role.is_word() && !role.capital);
        known.or_else(|| {
            role.filter(|role| is_person(&role.text) && !role.is("user")).map(|role| (role.text.to_string(), 2))
        })
    }

    pub fn told(&self, sentence: &str) -> Option<Told> {
        let tokens = token::split_with_remarks(sentence).ok()?.tokens;
        let start = tokens.iter().position(|word| !word.is_any(LINKS))?;
        let keyword =
            tokens.first().filter(|first| start > 0 && first.is_any(&LINKS[..4])).map_or("", |first| &first.text);
        let from = |at: usize| tokens.get(at).map(|first| &sentence[first.offset..]);
        let by =
            |name: String, words: String| Some(Told::By(name, format!("{keyword} {words}").trim_start().to_owned()));
        let switch = |name: &str| Some(Told::As(format!("Switch to the browser of \"{name}\"")));

        let moves = ["switch", "return", "go", "change", "hand", "continue", "carry", "act"];
        let is_move = moves.iter().any(|verb| tokens[start].is_form_of(verb) || tokens[start].is("switches"));
        let link = (start + usize::from(is_move)..tokens.len())
            .find(|&at| !tokens[at].is_any(&["back", "over", "on", "user"]))?;
        let is_back = start > 0 && tokens[start - 1].is("back");
        if tokens[link].is("as") || (is_move || is_back) && tokens[link].is("to") {
            let is_switch = tokens[start].text.to_lowercase().starts_with("switch");
            let (name, length) = self.person(&tokens[link + 1..], is_switch && self.has_logged_in)?;
            let rest =
                (link + 1 + length..tokens.len()).find(|&at| !tokens[at].is_any(&["again", ",", ":", "and", "then"]));
            let is_apart = |at: usize| at > link + 1 + length || !is_move;
            return match rest {
                None => switch(&name),
                Some(at) if is_apart(at) && logs_in(&tokens[at..]) => {
                    Some(Told::As(log_in(&name, sentence, &tokens[at..])?))
                }
                Some(at) if is_apart(at) => by(name, from(at)?.to_owned()),
                Some(_) => None,
            };
        }
        let (name, length) = self.person(&tokens[start..], self.has_logged_in)?;
        let rest = &tokens[start + length..];
        if logs_in(rest) {
            return Some(Told::As(log_in(&name, sentence, rest)?));
        }
        let verb = rest.iter().find(|word| !word.is_any(&["then", "now", "also", "again", "still", "no", "longer"]))?;
        let acts = verb.text.ends_with('s')
            && (verb.has(VERB | GESTURE) || lexicon::verb(&singular(&verb.text)).is_some())
            && (!verb.has(PREDICATE) || verb.is_any(&["sees", "notices", "finds", "opens", "closes"]));
        let sees =
            verb.is_any(&["can", "should", "does"]) && rest.iter().take(5).any(|word| word.is_any(&["see", "find"]));
        (self.person(&tokens[start..], false).is_some() && !verb.capital && (acts || sees)).then_some(())?;
        by(name, format!("the user {}", from(start + length)?))
    }
}

/// `Log in as the clerk at /staff` without its address, and that address.
pub fn cut_log_in_address(sentence: &str) -> Option<(String, &str)> {
    static ADDRESS: once_cell::sync::Lazy<regex::Regex> = once_cell::sync::Lazy::new(|| {
        let deed = r"\b(?:log|sign)s? in(?: as [\w -]+?)?";
        regex::Regex::new(&format!(r"(?i){deed}((?: at | on | via |, | \()`?(/[\w/-]*)`?\)?)(?:\.?$|,| and )")).unwrap()
    });
    let found = (sentence.contains(" in ") && sentence.contains('/')).then(|| ADDRESS.captures(sentence))??;
    let (place, path) = (found.get(1)?.range(), found.get(2)?.as_str());
    // Steps before the log-in would run on another page.
    let is_first = sentence[..found.get(0)?.start()].split(' ').all(|word| !word.ends_with(',') && word != "and");
    is_first.then(|| (format!("{}{}", &sentence[..place.start], &sentence[place.end..]), path))
}

fn logs_in(words: &[Token]) -> bool {
    let words = super::amount::skipping(words, &["then", "now", "also"]);
    words.len() > 1
        && ["log", "sign"].iter().any(|verb| words[0].is_form_of(verb))
        && words[1..].iter().take(2).any(|word| word.is("in"))
}

/// One that goes on to say with what, or as whom, is left as it is.
fn log_in(name: &str, sentence: &str, words: &[Token]) -> Option<String> {
    let rest = &words[words.iter().position(|word| word.is("in"))? + 1..];
    let rest = rest.iter().find(|word| !word.is_any(&["again", "too"]));
    let more = rest.filter(|first| first.is_any(&["and", ",", ";", "then"])).map(|first| &sentence[first.offset..]);
    (rest.is_none() || more.is_some())
        .then(|| format!("The user logs in as \"{name}\" {}", more.unwrap_or_default()).trim_end().to_owned())
}
