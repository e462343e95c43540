//! What people write around a request: a title before it, its headers, and notes on its response.

use once_cell::sync::Lazy;
use regex::Regex;

use super::body::{self, METHODS};
use crate::words::mask_quotes;

/// Starts the name under which a header for every later request is kept.
pub const HEADER: &str = "header ";

macro_rules! pattern {
    ($source:expr) => {{
        static PATTERN: Lazy<Regex> = Lazy::new(|| Regex::new($source).unwrap());
        &*PATTERN
    }};
}

fn has_request(sentence: &str) -> bool {
    sentence.contains(" /") && METHODS.iter().any(|method| sentence.contains(method))
}

/// The sentence with the request first, and a plain clause for each note on its response.
pub fn plain(sentence: &str) -> Option<String> {
    let lower = sentence.to_ascii_lowercase();
    let posted = lower.contains("posting the following to /").then(|| {
        let pattern = pattern!(r"^[\w ,]* by posting the following to (/\S+?)( with .+?)?:?$");
        pattern.replace(sentence, "POST $1$2 with this body").into_owned()
    });
    let sentence = posted.as_deref().unwrap_or(sentence);
    (has_request(sentence) || lower.starts_with("expect ")).then_some(())?;
    let titles = pattern!(
        r"^(?:(?:Create|Add|Make|Set up|Delete|Remove|Fetch) [a-z ]+: |(?:The|An?) [a-z ]+ (?:through|via) the API, as an? |In the same session, (?:send |request )?|[Rr]equest )([A-Z]{3,6} (?:to )?/)"
    );
    let sentence = &*titles.replace(sentence, "$1");
    let mut masked = mask_quotes(sentence);
    if let Some((_, json)) = body::cut(sentence) {
        masked = mask_quotes(&sentence.replacen(json, &"_".repeat(json.len()), 1));
    }
    let joints = pattern!(r"(?i),? and |, | -+> |\.? expected(?: result)?: ");
    let (mut said, mut from, mut joint) = (String::new(), 0, "");
    let ends = joints.find_iter(&masked).map(|found| found.range()).chain(Some(sentence.len()..sentence.len()));
    let mut is_answered = lower.starts_with("expect ");
    for end in ends {
        let clause = sentence.get(from..end.start)?;
        match note(clause.trim_end_matches('.')).filter(|_| is_answered) {
            Some(note) if from == 0 => said += &note,
            Some(note) => said.extend([" and ", &note]),
            None => said.extend([joint, clause]),
        }
        is_answered = is_answered && (from > 0 || note(clause).is_some()) || has_request(clause);
        (from, joint) = (end.end, sentence.get(end)?);
    }
    Some(said)
}

fn note(clause: &str) -> Option<String> {
    let status = pattern!(r"(?i)^(?:expect )?(?:http |status (?:code )?)?([1-5]\d\d)$");
    let keeping =
        pattern!(r#"(?i)^(?:save|keep|store|remember|note|record) (?:the |its )?[`"]?([\w.\[\]]+)[`"]? as (\S+)$"#);
    let field = pattern!(
        r#"^(?:the )?(?:[`"]([\w.\[\]]+)[`"]|(\w+) field|([a-z]+(?:_[a-z]+)+)|([a-z]+)) (?:(is|has|contains|equals) )?("[^"]*"|\{\{[\w.]+\}\}|-?[\d.]+(?: items?)?|true|false)$"#
    );
    if let Some(found) = status.captures(clause) {
        return Some(format!("the response status is {}", &found[1]));
    } else if let Some(found) = keeping.captures(clause) {
        return Some(format!("remember \"{}\" from the response as {}", &found[1], &found[2]));
    }
    let found = field.captures(clause)?;
    let name = (1..=4).find_map(|at| found.get(at))?.as_str();
    // A bare word before a value may be a verb.
    let verb = found.get(5).map(|verb| verb.as_str()).or(found.get(4).is_none().then_some("is"))?;
    Some(format!("the response's \"{name}\" {verb} {}", &found[6]))
}

/// The sentence without its headers, and the name and the value of each.
pub fn cut_headers(sentence: &str) -> Option<(String, Vec<(String, String)>)> {
    (sentence.contains("header") && has_request(sentence)).then_some(())?;
    let header = pattern!(
        r#",? (with|and) (?:the )?(?:header [`"]([\w-]+): *([^`"]+)[`"]|[`"]?([\w-]+)[`"]? header (?:set to |of )?[`"]([^`"]+)[`"])( and | with )?"#
    );
    let mut all = Vec::new();
    let rest = header.replace_all(sentence, |found: &regex::Captures| {
        let part = |first: usize| found.get(first).or(found.get(first + 2)).map_or("", |part| part.as_str()).to_owned();
        all.push((part(2), part(3)));
        if found.get(6).is_some() { " with " } else { "" }
    });
    let rest = rest.into_owned();
    (!all.is_empty()).then_some((rest, all))
}

/// The name and the value in `Send the header "X-Team: north" with every API request`.
pub fn standing_header(sentence: &str) -> Option<(String, String)> {
    (sentence.contains("API") && sentence.contains(':')).then_some(())?;
    let header = pattern!(
        r#"(?i)^(?:(?:all |every )?API (?:calls?|requests?) (?:uses?|sends?|carry|carries) (?:the )?(?:header )?[`"]([\w-]+): *([^`"]+)[`"]|(?:send|use) (?:the )?(?:header )?[`"]([\w-]+): *([^`"]+)[`"] (?:with|for|in|on) (?:every|each|all) API (?:calls?|requests?))\.?$"#
    );
    let found = header.captures(sentence)?;
    let part = |first: usize| Some(found.get(first).or(found.get(first + 2))?.as_str().to_owned());
    part(1).zip(part(2))
}
