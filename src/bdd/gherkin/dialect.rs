//! The keywords of a file's language, and which of them a line begins with.

mod newer;

use ::gherkin::GherkinEnv;
use once_cell::sync::Lazy;
use regex::{Captures, Regex};

use super::Keyword;

/// What word processors and Markdown put before a list item. Word's own bullets are private-use characters.
const BULLETS: &str = " 0123456789.)-+*•·‣◦▪■●○⁃–—\u{f0b7}\u{f0a7}\u{200b}\u{feff}";
const STAR: &str = "* ";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
    Feature,
    Rule,
    Background,
    /// An outline too: its examples tell.
    Scenario,
    Examples,
    /// `And`, `But` and `*` have no keyword of their own.
    Step(Option<Keyword>),
}

/// Under the names that the `gherkin` crate gives them. A word with two roles has the first.
const ROLES: [(&str, Role); 11] = [
    ("feature", Role::Feature),
    ("rule", Role::Rule),
    ("background", Role::Background),
    ("scenario", Role::Scenario),
    ("scenario_outline", Role::Scenario),
    ("examples", Role::Examples),
    ("given", Role::Step(Some(Keyword::Given))),
    ("when", Role::Step(Some(Keyword::When))),
    ("then", Role::Step(Some(Keyword::Then))),
    ("and", Role::Step(None)),
    ("but", Role::Step(None)),
];

pub(super) struct Dialect {
    is_english: bool,
    /// As a line must begin, with the colon or the space. The longest come first, since one may begin another.
    keywords: Vec<(String, Role)>,
}

/// A line that begins with a keyword.
#[derive(Clone, Copy)]
pub(super) struct Opening<'d, 'a> {
    pub role: Role,
    /// As Gherkin spells it.
    pub keyword: &'d str,
    /// The name, or the step's text.
    pub rest: &'a str,
}

impl Dialect {
    pub fn of(language: &str) -> Option<Self> {
        let listed = GherkinEnv::new(language).map(|known| format!("{known:?}")).unwrap_or_default();
        let mut keywords = Vec::new();
        for (name, role) in ROLES {
            let words = words_in(&listed, name).into_iter().chain(newer::keywords(language, name).map(str::to_owned));
            let colon = if matches!(role, Role::Step(_)) { "" } else { ":" };
            keywords.extend(words.filter(|word| word != STAR).map(|word| (word + colon, role)));
        }
        if keywords.is_empty() {
            return None;
        }
        keywords.push((STAR.to_owned(), Role::Step(None)));
        keywords.sort_by_key(|(word, _)| std::cmp::Reverse(word.len()));
        Some(Self { is_english: language == "en", keywords })
    }

    /// Any kind of space counts as a plain one. With `past_bullets`, a step may be an item of a list.
    pub fn opening<'a>(&self, line: &'a str, past_bullets: bool) -> Option<Opening<'_, 'a>> {
        let bare = line.trim_start_matches(|letter: char| letter.is_whitespace() || BULLETS.contains(letter));
        // In Polish, `I` is a keyword, and `* I click` is still a step as it stands.
        let has_bullet = past_bullets && bare != line && (self.is_english || after(line, STAR).is_none());
        let listed = has_bullet.then(|| self.plain_opening(bare)).flatten();
        listed.filter(|found| matches!(found.role, Role::Step(_))).or_else(|| self.plain_opening(line))
    }

    fn plain_opening<'a>(&self, line: &'a str) -> Option<Opening<'_, 'a>> {
        self.keywords.iter().find_map(|(keyword, role)| {
            let rest = after(line, keyword)?.trim_start();
            (!rest.is_empty() || !matches!(role, Role::Step(_))).then_some(Opening { role: *role, keyword, rest })
        })
    }
}

fn after<'a>(line: &'a str, keyword: &str) -> Option<&'a str> {
    keyword.chars().try_fold(line, |rest, letter| match letter {
        ' ' => rest.strip_prefix(char::is_whitespace),
        _ => rest.strip_prefix(letter),
    })
}

/// The crate shows its keywords only in its `Debug` text, as `given: ["* ", "Given "]`. Its own parser is of no use
/// here: it takes the first keyword that fits and not the longest, and its time is quadratic.
fn words_in(listed: &str, name: &str) -> Vec<String> {
    static ESCAPE: Lazy<Regex> = Lazy::new(|| Regex::new(r"\\u\{(\w+)\}").unwrap());
    let letter =
        |escape: &Captures| String::from_iter(u32::from_str_radix(&escape[1], 16).ok().and_then(char::from_u32));
    let list =
        listed.split_once(&format!(" {name}: [")).and_then(|(_, rest)| rest.split(']').next()).unwrap_or_default();
    // Some of its keywords end in two spaces by mistake.
    list.split('"').skip(1).step_by(2).map(|word| ESCAPE.replace_all(word, letter).replace("  ", " ")).collect()
}
