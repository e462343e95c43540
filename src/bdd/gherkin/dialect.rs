//! Which lines are steps in a file's language. The `gherkin` crate keeps its keywords to itself, so it is asked by example.

use ::gherkin as syntax;

/// What word processors and Markdown put before a list item. Word's own bullets are private-use characters.
const BULLETS: &str = " 0123456789.)-+*•·‣◦▪■●○⁃–—\u{f0b7}\u{f0a7}\u{200b}\u{feff}";

pub(super) fn parse(lines: &[impl std::borrow::Borrow<str>], language: &str) -> Option<syntax::Feature> {
    // The parser looks ahead by the length of a keyword, even at the end of the text.
    let text = lines.join("\n") + &"\n".repeat(40);
    syntax::Feature::parse(text, syntax::GherkinEnv::new(language).ok()?).ok()
}

pub(super) struct Dialect<'a> {
    pub language: &'a str,
    /// The file's own `Feature:` line and a `Scenario:` line, under which a step can stand.
    opening: [String; 2],
}

impl<'a> Dialect<'a> {
    /// `words` are the file's keyword lines and descriptions.
    pub fn new<'t>(language: &'a str, words: impl Iterator<Item = &'t str>) -> Self {
        let mut titles = words.filter(|line| line.contains(':')).map(with_plain_spaces);
        let feature = titles.next().unwrap_or_default();
        let opens = |line: &String| {
            parse(&[feature.as_str(), line.as_str()], language).is_some_and(|found| !found.scenarios.is_empty())
        };
        let scenario = titles.find(opens).unwrap_or_default();
        Self { language, opening: [feature, scenario] }
    }

    /// The step that the last of `lines` is, if it is one.
    pub fn step(&self, lines: &[&str]) -> Option<syntax::Step> {
        let all: Vec<&str> = self.opening.iter().map(String::as_str).chain(lines.iter().copied()).collect();
        parse(&all, self.language)?.scenarios.pop()?.steps.pop()
    }

    /// The line as Gherkin wants it: with plain spaces, and with no bullet before a step's keyword.
    pub fn respell(&self, line: &str) -> String {
        let spaced = with_plain_spaces(line);
        let bare = spaced.trim_start_matches(|letter| BULLETS.contains(letter));
        // In Polish, `I` is a keyword, and `* I click` is still a step as it stands.
        let is_step_already = self.language != "en" && spaced.starts_with("* ");
        if bare != spaced && !is_step_already && self.step(&[bare]).is_some() { bare.to_owned() } else { spaced }
    }
}

/// Character for character, so that the end of a line can be found again in the original.
pub(super) fn with_plain_spaces(line: &str) -> String {
    line.replace(char::is_whitespace, " ")
}
