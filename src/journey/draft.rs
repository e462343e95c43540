//! The file of a new Journey, whatever it is made from.

use super::{Parsed, check_conventions, parse};
use crate::config::Config;
use crate::source::{Diagnostic, SourceFile, path};
use crate::words::tokens;

const MOST_NAME_WORDS: usize = 8;
const MOST_NAME_LETTERS: usize = 60;

#[derive(Clone, Debug, Default)]
pub struct Draft {
    pub id: String,
    pub title: String,
    /// Whether it is `clarified`. `gen` skips any other until a person has looked it over.
    pub is_ready: bool,
    /// The project's last, unless one is given.
    pub tier: Option<String>,
    pub scope: String,
    pub actor: String,
    /// Further lines of frontmatter.
    pub fields: String,
    pub body: String,
}

impl Draft {
    /// Its file, and what reading that gives: the Journey, and only the errors.
    pub fn write(&self, config: &Config) -> (SourceFile, Parsed) {
        let tier = self.tier.as_deref().or(config.journeys.tier_names().pop()).unwrap_or_default();
        let [id, title, tier, scope, actor] = [&*self.id, &self.title, tier, &self.scope, &self.actor].map(yaml);
        let status = if self.is_ready { "clarified" } else { "defined" };
        let head = format!("id: {id}\ntitle: {title}\nstatus: {status}\ntier: {tier}\nscope: {scope}\nactor: {actor}");
        let words = tokens(&self.title).into_iter().take(MOST_NAME_WORDS).map(|word| format!("-{word}"));
        let words: String = words.collect::<String>().chars().take(1 + MOST_NAME_LETTERS).collect();
        let path = path::join(&config.settings.paths.journeys_dir, &format!("{}{words}.md", self.id));
        let file = SourceFile::new(path, format!("---\n{head}\n{}---\n{}", self.fields, self.body));

        let Parsed { journey, mut diagnostics } = parse(file.clone());
        diagnostics.extend(journey.iter().flat_map(|journey| check_conventions(journey, &config.journeys)));
        diagnostics.retain(Diagnostic::is_error);
        (file, Parsed { journey, diagnostics })
    }
}

/// JSON is YAML, but people leave plain words unquoted.
pub fn yaml(text: &str) -> String {
    let is_word = text.starts_with(char::is_alphabetic) && text.chars().all(|c| c.is_alphanumeric() || c == '-');
    let is_keyword = ["null", "true", "false"].contains(&text.to_lowercase().as_str());
    if is_word && !is_keyword { text.to_owned() } else { serde_json::Value::from(text).to_string() }
}
