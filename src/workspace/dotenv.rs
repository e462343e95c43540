//! `.env` files, read as the foundation's `setting()` reads them. Nothing in a value is expanded.

use std::collections::BTreeMap;

pub(super) fn parse(text: &str) -> BTreeMap<String, String> {
    text.lines().filter_map(variable).collect()
}

fn variable(line: &str) -> Option<(String, String)> {
    let (name, value) = line.split_once('=')?;
    let name = name.trim().trim_start_matches("export ").trim_start();
    let is_name = !name.is_empty() && name.chars().all(|letter| letter.is_alphanumeric() || letter == '_');
    is_name.then(|| (name.to_owned(), unquoted(value.trim()).to_owned()))
}

/// A value in quotes ends at the last of them; a bare one ends where a comment starts.
fn unquoted(value: &str) -> &str {
    let quoted = ['"', '\''].into_iter().find_map(|quote| {
        let rest = value.strip_prefix(quote)?;
        let is_last =
            |(at, _): &(usize, &str)| rest[at + 1..].trim_start().chars().next().is_none_or(|next| next == '#');
        rest.match_indices(quote).find(is_last).map(|(at, _)| &rest[..at])
    });
    quoted.unwrap_or_else(|| value.split(" #").next().unwrap_or_default().trim_end())
}

#[cfg(test)]
mod tests {
    #[test]
    fn values_keep_their_characters() {
        let env = super::parse("# A=0\r\nexport A = p#ss$1 # note\r\nB=\"p&ss \"Zq9\"\"\nC='x # y' # note\nD=\n");
        let pairs: Vec<String> = env.iter().map(|(name, value)| format!("{name}={value}")).collect();
        assert_eq!(pairs, ["A=p#ss$1", "B=p&ss \"Zq9\"", "C=x # y", "D="]);
    }
}
