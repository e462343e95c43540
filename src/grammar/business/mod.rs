//! The small grammars of business flows. Their phrases are in the table like any other.

pub mod amount;
pub mod body;
pub mod days;
pub mod describe;
pub mod figure;
mod idioms;
pub mod kept;
pub mod line_item;
pub mod people;
pub mod table;

use std::borrow::Cow;

/// The sentence in plain words, with its relative dates, its one-time code and the name that it gives a value written as variables.
pub fn spelt(sentence: &str) -> Cow<'_, str> {
    let steps: [fn(&str) -> Option<String>; 5] =
        [idioms::plain, |words| line_item::plain(words, false), kept::with_new_name, days::spelt, with_one_time_code];
    steps.iter().fold(sentence.into(), |words: Cow<str>, step| step(&words).map_or(words, Cow::Owned))
}

/// Replaces what the pattern finds outside quotes, unless `with` declines.
fn replace_unquoted(
    sentence: &str,
    pattern: &regex::Regex,
    with: impl Fn(&regex::Captures, &str, &str) -> Option<String>,
) -> Option<String> {
    let masked = crate::words::mask_quotes(sentence);
    let (mut result, mut copied) = (String::new(), 0);
    for found in pattern.captures_iter(&masked) {
        let range = found.get(0)?.range();
        if let Some(new) = with(&found, &masked[..range.start], &masked[range.end..]) {
            result.extend([&sentence[copied..range.start], &new]);
            copied = range.end;
        }
    }
    (copied > 0).then(|| result + &sentence[copied..])
}

/// In `Enter the one-time code in the Code field`, the first is a value. Beside another value, it names a field.
fn with_one_time_code(sentence: &str) -> Option<String> {
    static CODE: once_cell::sync::Lazy<regex::Regex> = once_cell::sync::Lazy::new(|| {
        let kind = "one[- ]time|totp|otp|2fa|mfa|two[- ]factor|authenticator(?: app)?(?:'s)?";
        let owner = "(?:the|a|my|your|his|her|their) (?:current |fresh |valid |new )?";
        let source = " from (?:the|my|your|his|her|their) authenticator(?: app)?";
        let code = format!("(?:{kind})(?: (?:{kind}))? (?:code|password|token)(?:{source})?|code{source}|totp");
        regex::Regex::new(&format!(r"(?i-u)\b{owner}(?:{code})\b")).unwrap()
    });
    let lower = sentence.to_ascii_lowercase();
    ["time", "otp", "2fa", "mfa", "factor", "authenticator"].iter().any(|word| lower.contains(word)).then_some(())?;
    replace_unquoted(sentence, &CODE, |_, before, after| {
        let verbs = "enter enters type types input inputs provide provides with to";
        let last = before.split_whitespace().next_back()?.to_lowercase();
        let next = after.split_whitespace().next().unwrap_or("in").trim_matches(['.', ',', ';']);
        let is_value = crate::words::lexicon::is_among(&last, verbs)
            && ["", "in", "into", "and", "then", "as"].contains(&next)
            && (last != "to" || before.to_lowercase().contains("set "));
        is_value.then(|| format!("\"{{{{actor.{}}}}}\"", crate::ir::Variable::ONE_TIME_CODE))
    })
}
