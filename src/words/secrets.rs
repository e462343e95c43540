//! Values that must reach no file and no message, in any spelling.

mod spelling;

use std::collections::BTreeMap;
use std::ops::Range;

use once_cell::sync::OnceCell;
use percent_encoding::percent_decode_str;

use spelling::Spellings;

const MASK: &str = "[secret]";

#[derive(Clone, Default)]
pub struct Secrets {
    values: Vec<String>,
    spellings: OnceCell<Spellings>,
}

impl Secrets {
    /// Stands for a secret in the listing of a page. It is no word, so no sentence can name it.
    pub const HIDDEN: &str = "\u{fffc}";

    /// These, and the variables that hold credentials, such as actor fields named like a password, token, key or PIN.
    pub fn and_env(&self, env: &BTreeMap<String, String>) -> Self {
        let secret = env.iter().filter(|(name, value)| is_secret(&name.to_ascii_uppercase(), value));
        let in_url = env.get("ARTK_BASE_URL").and_then(|url| password_in_url(url));
        let decoded = in_url.map(|password| percent_decode_str(password).decode_utf8_lossy());
        self.and(secret.map(|(_, value)| value.as_str()).chain(in_url).chain(decoded.as_deref()))
    }

    pub fn is_empty(&self) -> bool {
        self.values.is_empty()
    }

    /// The secrets that are short words, such as `admin` and `password`, in one text.
    pub fn short_words(&self) -> String {
        let is_short_word = |value: &&String| value.len() <= 8 && value.bytes().all(|byte| byte.is_ascii_lowercase());
        self.values.iter().filter(is_short_word).flat_map(|word| [" ", word.as_str()]).collect()
    }

    /// These, and `more`.
    pub fn and<'a>(&self, more: impl IntoIterator<Item = &'a str>) -> Self {
        let mut values = self.values.clone();
        values.extend(more.into_iter().map(str::trim).filter(|value| !value.is_empty()).map(str::to_owned));
        values.sort();
        values.dedup();
        Self { values, spellings: OnceCell::new() }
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

    /// Text for a person to read.
    pub fn scrub(&self, text: &str) -> String {
        self.replace(text, MASK, "").replace(Self::HIDDEN, MASK)
    }

    /// Text for a fingerprint, or to be compared with one.
    pub fn redact(&self, text: &str) -> String {
        self.replace(text, Self::HIDDEN, "").replace(Self::HIDDEN, "***")
    }

    /// Puts `mask` for each secret, except where the lower-case `written` spells it out too.
    pub fn replace(&self, text: &str, mask: &str, written: &str) -> String {
        let (mut masked, mut done) = (String::new(), 0);
        for place in self.places(text) {
            if !written.contains(&text[place.clone()].to_lowercase()) {
                masked.extend([&text[done..place.start], mask]);
                done = place.end;
            }
        }
        masked + &text[done..]
    }

    pub fn are_in(&self, bytes: &[u8]) -> bool {
        !self.places(&String::from_utf8_lossy(bytes)).is_empty()
    }

    /// In order, and apart from each other.
    fn places(&self, text: &str) -> Vec<Range<usize>> {
        if text.is_empty() || self.is_empty() {
            return Vec::new();
        }
        let mut places = self.spellings.get_or_init(|| Spellings::of(&self.values)).find(text);
        // A password may well be "secret", and a text may be masked twice.
        places.retain(|place| text.get(place.start.saturating_sub(1)..place.end + 1) != Some(MASK));
        places.sort_by_key(|place| place.start);
        places.dedup_by(|next, first| {
            let overlaps = next.start < first.end;
            if overlaps {
                first.end = first.end.max(next.end);
            }
            overlaps
        });
        places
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

#[cfg(test)]
mod tests {
    use base64::prelude::{BASE64_STANDARD, BASE64_URL_SAFE_NO_PAD, Engine};
    use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};

    use super::*;

    fn from_env(variables: &[(&str, &str)]) -> Secrets {
        Secrets::default()
            .and_env(&variables.iter().map(|(name, value)| (name.to_string(), value.to_string())).collect())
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
    fn overlapping_secrets_are_masked_as_one_and_a_short_one_only_as_a_word() {
        let secrets = Secrets::default().and(["hunter", "hunter-two", "ab", ""]);
        assert_eq!(secrets.scrub("hunter-two, ab, table"), "[secret], [secret], table");
    }

    #[test]
    fn ordinary_text_is_left_alone() {
        let common = ["admin", "password", "secret", "1234", "Test@123", "Administrator1!", "admin-password"];
        let secrets = Secrets::default().and(common);
        let text = "Admin: administration of passwords, Password, order 912345, Test 123, Administrator, [secret]";
        assert_eq!(secrets.scrub(text), text);
        assert_eq!(secrets.scrub(r"as%20admin\n1234"), r"as%20[secret]\n[secret]");
    }

    #[test]
    fn folding_hides_no_secret() {
        let secrets = Secrets::default().and(["Blue  Heron", "x7!Kq2#mZ9$w"]);
        for folded in ["Blue Heron", "BLUE\u{a0}HERON", "blue-heron", "blueHeron", "Blue\n Heron", "x7_kq2_mz9_w"] {
            assert_eq!(secrets.scrub(&format!("<{folded}>")), "<[secret]>", "{folded}");
        }
    }

    #[test]
    fn no_long_part_survives_be_it_encoded_or_not() {
        let mut random = fastrand::Rng::with_seed(8);
        for _ in 0..20 {
            let token: String = (0..90).map(|_| random.alphanumeric()).collect();
            let secrets = Secrets::default().and([token.as_str()]);
            let start = random.usize(..70);
            let part = &token[start..start + 16];
            assert_eq!(secrets.scrub(&format!("é {part}…")), "é [secret]…");
            assert_eq!(secrets.scrub(&format!("{}\n{}", &part[..8], part[8..].to_uppercase())), MASK);
            let (before, after) = (format!("Us{}", &token[start..=start]), format!("{}x", &token[start + 17..][..1]));
            if before.ends_with(char::is_alphabetic) && after.starts_with(char::is_alphabetic) {
                let between = format!("{before} {} {after}", &token[start + 1..start + 17]);
                assert_eq!(secrets.scrub(&between), format!("{before} {MASK} {after}"));
            }
            let code = BASE64_STANDARD.encode(&token[start..]);
            assert!(secrets.scrub(&code).replace(MASK, "").len() <= 6, "{code}");
        }
    }

    #[test]
    fn base_64_is_masked_at_any_alignment_and_in_both_alphabets() {
        for secret in ["hunter2", "a?>~~?>ÿ?", "4711"] {
            let secrets = Secrets::default().and([secret]);
            for before in ["", "u:", "bob:", "kimi:", "carol:"] {
                let plain = format!("{before}{secret}");
                let usual = BASE64_STANDARD.encode(&plain);
                let in_url = utf8_percent_encode(&usual, NON_ALPHANUMERIC).to_string();
                for code in [usual, in_url, BASE64_URL_SAFE_NO_PAD.encode(&plain)] {
                    let masked = secrets.scrub(&code);
                    let (start, end) = masked.split_once(MASK).expect(&code);
                    assert!(start.len() <= before.len() * 4 / 3 + 3 && end.replace("%3D", "=").len() <= 3, "{masked}");
                }
            }
        }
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
