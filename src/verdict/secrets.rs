//! Values that must reach no file and no message, in any spelling.

use std::collections::BTreeMap;

use once_cell::sync::OnceCell;
use regex::bytes::{Regex, RegexBuilder};

const MASK: &str = "[secret]";
/// A shorter value is masked only as a whole word, or it would riddle every text.
const SHORTEST_PART: usize = 4;

#[derive(Clone, Default)]
pub struct Secrets {
    values: Vec<String>,
    /// Longest secret first. A green run never needs them.
    patterns: OnceCell<Vec<Regex>>,
}

impl Secrets {
    /// Actor fields named like a password, secret, token, key or PIN, and other variables that hold credentials.
    pub fn from_env(env: &BTreeMap<String, String>) -> Self {
        let secret = env.iter().filter(|(name, value)| is_secret(&name.to_ascii_uppercase(), value));
        let in_url = env.get("ARTK_BASE_URL").and_then(|url| password_in_url(url));
        Self::default().and(secret.map(|(_, value)| value.as_str()).chain(in_url))
    }

    pub fn values(&self) -> Vec<String> {
        self.values.clone()
    }

    /// These, and `more`.
    pub fn and<'a>(&self, more: impl IntoIterator<Item = &'a str>) -> Self {
        let mut values = self.values.clone();
        values.extend(more.into_iter().map(str::trim).filter(|value| !value.is_empty()).map(str::to_owned));
        values.sort_by(|left, right| right.len().cmp(&left.len()).then_with(|| left.cmp(right)));
        values.dedup();
        Self { values, patterns: OnceCell::new() }
    }

    /// Whether `{{actor.<field>}}` is a secret.
    pub fn is_secret_field(field: &str) -> bool {
        let field = field.to_ascii_uppercase();
        let words: Vec<&str> = field.split(|letter: char| !letter.is_ascii_alphanumeric()).collect();
        let is_public = words.last().is_some_and(|last| ["USERNAME", "EMAIL", "NAME"].contains(last));
        let says_secret = |word: &&str| {
            let word = word.trim_end_matches(|letter: char| letter.is_ascii_digit());
            ["PASSW", "PASSPHRASE", "PASSCODE", "SECRET", "TOKEN"].iter().any(|part| word.contains(part))
                || word.ends_with("KEY")
                || ["PIN", "PINCODE", "PASS", "PWD", "OTP", "TOTP"].contains(&word)
        };
        !is_public && words.iter().any(says_secret)
    }

    /// Masks each secret, be it raw or escaped for JSON, YAML, a URL, HTML or a regular expression.
    pub fn scrub(&self, text: &str) -> String {
        let mut bytes = text.as_bytes().to_vec();
        for pattern in self.patterns().iter().filter(|pattern| pattern.is_match(text.as_bytes())) {
            bytes = pattern.replace_all(&bytes, MASK.as_bytes()).into_owned();
        }
        String::from_utf8_lossy(&bytes).into_owned()
    }

    pub fn are_in(&self, bytes: &[u8]) -> bool {
        self.patterns().iter().any(|pattern| pattern.is_match(bytes))
    }

    fn patterns(&self) -> &[Regex] {
        let compile = |value: &String| RegexBuilder::new(&pattern_for(value)).size_limit(usize::MAX).build().ok();
        self.patterns.get_or_init(|| self.values.iter().filter_map(compile).collect())
    }
}

impl std::fmt::Debug for Secrets {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "Secrets({})", self.values.len())
    }
}

fn is_secret(name: &str, value: &str) -> bool {
    match name.strip_prefix("ARTK_ACTOR_") {
        Some(rest) => rest.split_once('_').is_some_and(|(_, field)| Secrets::is_secret_field(field)),
        // Other tools' variables are only guessed at, so a value like `true` is let through.
        None => {
            let endings = ["PASSWORD", "SECRET", "TOKEN", "_PAT", "API_KEY", "ACCESS_KEY", "SECRET_KEY", "PRIVATE_KEY"];
            value.len() >= 6 && endings.iter().any(|ending| name.ends_with(ending))
        }
    }
}

fn password_in_url(url: &str) -> Option<&str> {
    let authority = url.split_once("://")?.1.split('/').next()?;
    Some(authority.rsplit_once('@')?.0.split_once(':')?.1)
}

/// Tools differ in which characters they escape, so each character may take any of its forms.
fn pattern_for(secret: &str) -> String {
    let pattern: String = secret.chars().map(forms_of).collect();
    let is_short_word = secret.len() < SHORTEST_PART && secret.bytes().all(|byte| byte.is_ascii_alphanumeric());
    if is_short_word { format!(r"(?-u:\b){pattern}(?-u:\b)") } else { pattern }
}

fn forms_of(letter: char) -> String {
    if letter.is_ascii_alphanumeric() {
        return letter.to_string();
    }
    let point = u32::from(letter);
    let in_url: String = letter.to_string().bytes().map(|byte| format!("%(?:25)?{byte:02x}")).collect();
    let in_json: String = letter.encode_utf16(&mut [0; 2]).iter().map(|unit| format!(r"\\+u{unit:04x}")).collect();
    let named = match letter {
        '&' => "&amp;|",
        '<' => "&lt;|",
        '>' => "&gt;|",
        '"' => "&quot;|",
        '\'' => "&apos;|''|",
        ' ' => r"\+|\\+s[+*]?|",
        '\n' => r"\\+n|",
        '\r' => r"\\+r|",
        '\t' => r"\\+t|",
        _ => "",
    };
    format!(r"(?:(?i-u:{named}{in_url}|{in_json}|\\+x{point:02x}|&#0*{point};|&#x0*{point:x};)|\\*\x{{{point:x}}})")
}

#[cfg(test)]
mod tests {
    use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};

    use super::*;

    fn from_env(variables: &[(&str, &str)]) -> Secrets {
        Secrets::from_env(&variables.iter().map(|(name, value)| (name.to_string(), value.to_string())).collect())
    }

    #[test]
    fn a_variable_is_secret_by_its_name() {
        let secrets = from_env(&[
            ("ARTK_ACTOR_ADMIN_PASSWORD", "one1"),
            ("ARTK_ACTOR_KEY_USER_PIN", "2222"),
            ("ARTK_ACTOR_KEY_USER_USERNAME", "kim"),
            ("ARTK_ACTOR_ADMIN_SHIPPING", "express"),
            ("AZURE_DEVOPS_PAT", "three333"),
            ("USE_TOKEN", "true"),
            ("ARTK_BASE_URL", "http://me:four4@localhost:1/a"),
        ]);
        assert_eq!(
            secrets.scrub("one1 2222 kim express three333 true four4"),
            "[secret] [secret] kim express [secret] true [secret]"
        );
    }

    #[test]
    fn a_longer_secret_goes_first_and_a_short_one_only_as_a_word() {
        let secrets = Secrets::default().and(["hunter", "hunter-two", "ab", ""]);
        assert_eq!(secrets.scrub("hunter-two, ab, table"), "[secret], [secret], table");
    }

    #[test]
    fn no_spelling_survives() {
        let letters: Vec<char> = "aZ9&<>\"'\\/ +%$.*(é😀".chars().collect();
        let mut random = fastrand::Rng::with_seed(20);
        for _ in 0..60 {
            let middle: String = (0..random.usize(2..8)).map(|_| letters[random.usize(..letters.len())]).collect();
            let secret = format!("q{middle}z");
            let in_json = |text: &str| serde_json::to_string(text).unwrap().trim_matches('"').to_owned();
            let in_url = utf8_percent_encode(&secret, NON_ALPHANUMERIC).to_string();
            let secrets = Secrets::default().and([secret.as_str()]);
            for spelling in [
                secret.clone(),
                in_json(&secret),
                in_json(&in_json(&secret)),
                in_url.replace("%20", "+"),
                in_url.replace('%', "%25"),
                in_url,
                secret.replace('&', "&amp;").replace('<', "&lt;").replace('"', "&quot;").replace('\'', "&#39;"),
                secret.replace('\'', "''"),
                regex::escape(&secret),
            ] {
                assert_eq!(secrets.scrub(&format!("<{spelling}>")), "<[secret]>", "{secret} as {spelling}");
            }
        }
    }
}
