//! The small grammars of business flows. Their phrases are in the table like any other.

pub mod amount;
pub mod body;
pub mod days;
pub mod describe;
pub mod exchange;
pub mod figure;
mod idioms;
pub mod kept;
pub mod line_item;
pub mod people;
pub mod table;

use std::borrow::Cow;

/// The sentence in plain words, with its relative dates, its one-time code and the name that it gives a value written as variables.
pub fn spelt(sentence: &str) -> Cow<'_, str> {
    let steps: [fn(&str) -> Option<String>; 6] = [
        idioms::plain,
        exchange::plain,
        |words| line_item::plain(words, false),
        kept::with_new_name,
        days::spelt,
        with_one_time_code,
    ];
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

#[cfg(test)]
mod tests {
    use super::{body, table};
    use crate::grammar::{StepContext, read};

    const PIECES: &[&str] = &["a", " ", "|", "\"", "\\", "{", "}", "[", "é", "“", ",", ":", "`", " as ", "/", "1"];

    fn text(random: &mut fastrand::Rng) -> String {
        (0..random.usize(..8)).map(|_| PIECES[random.usize(..PIECES.len())]).collect()
    }

    #[test]
    fn a_table_keeps_its_cells() {
        let mut random = fastrand::Rng::with_seed(3);
        for _ in 0..500 {
            let mut row = || Vec::from_iter((0..3).map(|_| format!("x{}x", text(&mut random).replace('\\', ""))));
            let rows = vec![row(), row()];
            assert_eq!(table::cells_of(&table::as_block(&rows)), Some(rows));
        }
    }

    #[test]
    fn a_body_in_a_sentence_is_the_json_that_was_written() {
        let mut random = fastrand::Rng::with_seed(5);
        for _ in 0..500 {
            let value = format!("x{}x", text(&mut random).replace("{{", "{").replace('\\', ""));
            let json = serde_json::json!({ "a": [value, 1.5, null] });
            let sentence = format!("POST /a with {json} and expect 201");
            let (_, written) = body::cut(&sentence).unwrap();
            let parsed = body::parse(written, &StepContext::default()).unwrap().to_string();
            assert_eq!(serde_json::from_str::<serde_json::Value>(&parsed).unwrap(), json);
        }
    }

    #[test]
    fn no_damage_to_a_sentence_makes_reading_it_panic() {
        let cases: Vec<&str> =
            include_str!("../cases/business.txt").lines().filter_map(|line| Some(line.split_once(" => ")?.0)).collect();
        let mut random = fastrand::Rng::with_seed(7);
        for _ in 0..300 {
            let mut sentence = cases[random.usize(..cases.len())].to_owned();
            let places: Vec<usize> = sentence.char_indices().map(|(at, _)| at).collect();
            let at = places[random.usize(..places.len())];
            if random.bool() {
                sentence.insert_str(at, &text(&mut random))
            } else {
                sentence.truncate(at)
            }
            super::line_item::plain(&sentence, true);
            assert!(!read(&sentence, &StepContext::default()).is_empty());
        }
    }
}
