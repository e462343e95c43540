//! The names of kept values. Only the planner knows which are kept by now, and it writes those as `{{kept.name}}`.

use crate::grammar::token::Token;
use crate::grammar::{StepContext, unknown_variable};
use crate::words::lexicon::is_among;

const VERBS: &str = "remember remembers note notes record records store stores save saves keep keeps capture captures \
    memorize memorise write writes jot jots copy copies read reads grab grabs count counts take takes";

pub fn has_verb(sentence: &str) -> bool {
    sentence.split(' ').any(|word| is_among(&word.to_lowercase(), VERBS))
}

fn is_name(name: &str) -> bool {
    name.starts_with(char::is_alphabetic) && name.chars().all(|c| c.is_alphanumeric() || "_- ".contains(c))
}

/// The sentence with `{{name}}` as `{{kept.name}}` for each of `names`.
pub fn with_names(sentence: &str, names: &[String]) -> String {
    let mut parts = sentence.split("{{");
    let mut result = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        match part.split_once("}}").filter(|(name, _)| names.iter().any(|known| known == name.trim())) {
            Some((name, rest)) => result.extend(["{{kept.", name.trim(), "}}", rest]),
            None => result.extend(["{{", part]),
        }
    }
    result
}

/// The names in double braces that can only be those of kept values.
pub fn unknown_names(sentence: &str, data_names: &[String]) -> Vec<String> {
    let context = StepContext { data_names, ..StepContext::default() };
    let names = sentence.split("{{").skip(1).filter_map(|part| Some(part.split_once("}}")?.0.trim()));
    let is_unknown = |name: &&str| is_name(name) && unknown_variable(&format!("{{{{{name}}}}}"), &context).is_some();
    names.filter(is_unknown).map(str::to_owned).collect()
}

/// In `Remember the total as {{total}}`, the name is new.
pub fn with_new_name(sentence: &str) -> Option<String> {
    let naming = ["as {{", "as \"{{", "as `{{", "it {{", "into {{", "under {{", "in {{"];
    let (at, link) = naming.iter().filter_map(|link| Some((sentence.rfind(link)?, link))).max()?;
    let (before, rest) = sentence.split_at(at + link.len());
    let name = rest.split_once("}}")?.0.trim();
    let words: Vec<String> = before.split_whitespace().map(str::to_lowercase).collect();
    let verb = words.iter().rposition(|word| is_among(word, VERBS))?;
    let is_other = words[verb..].iter().any(|word| is_among(word, "log logs sign signs enter enters type types"));
    let is_known = is_among(name, "runId username password today");
    let is_last = rest.split_once("}}")?.1.trim_start_matches(['"', '`']).starts_with(char::is_alphanumeric);
    let is_sure = !link.starts_with("in ") || is_among(&words[verb], "store stores save saves keep keeps");
    (is_name(name) && is_sure && !is_other && !is_known && !is_last)
        .then(|| format!("{before}kept.{}", rest.trim_start()))
}

/// The name in a sentence that looks like one for keeping a value.
pub fn name_given_by(sentence: &str) -> Option<String> {
    let (before, rest) = sentence.rsplit_once(" as ")?;
    let name = rest.split([' ', ',', '.']).next()?.trim_matches(['`', '"', '{', '}']);
    (has_verb(before) && is_name(name) && !is_among(name, "the a an")).then(|| name.to_owned())
}

/// The name that a step gives a value, and whether it is written as no ordinary word is.
pub fn name_of(words: &[Token]) -> Option<(String, bool)> {
    let written = crate::grammar::token::join(words);
    let braced = written.strip_prefix("{{kept.").and_then(|rest| rest.strip_suffix("}}"));
    let name = braced.unwrap_or(&written).trim();
    let is_coined = name.contains('_') || name.starts_with(char::is_lowercase) && name.contains(char::is_uppercase);
    (is_name(name) && words.len() == 1).then(|| (name.to_owned(), braced.is_some() || is_coined))
}
