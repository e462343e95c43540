//! A locator that a person lists under the catalog's `entries`, as `{ strategy, role, name, … }`.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::ir::{Pattern, Segment, Text};

const STRATEGIES: [&str; 6] = ["role", "label", "placeholder", "text", "testid", "css"];

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Map<String, Value>", into = "Map<String, Value>")]
pub struct Listed {
    pub segment: Segment,
    /// It is stored again as it was written.
    written: Map<String, Value>,
}

impl From<Listed> for Map<String, Value> {
    fn from(listed: Listed) -> Self {
        listed.written
    }
}

impl TryFrom<Map<String, Value>> for Listed {
    type Error = String;

    fn try_from(written: Map<String, Value>) -> Result<Self, String> {
        let text =
            |key: &str| written.get(key).map(|value| value.as_str().ok_or(format!("`{key}` must be text"))).transpose();
        let strategy = text("strategy")?;
        let kind = strategy.map(str::to_lowercase).unwrap_or_default();
        if let Some(strategy) = strategy.filter(|_| !STRATEGIES.contains(&&*kind)) {
            return Err(unknown("strategy", strategy, &STRATEGIES));
        }
        let mut known = vec!["strategy", "value", "selector", "description"];
        known.extend(strategy.map_or(STRATEGIES.to_vec(), |strategy| vec![strategy]));
        known.extend(["name", "level"].into_iter().filter(|_| kind == "role" || strategy.is_none()));
        if let Some(key) = written.keys().find(|key| !known.contains(&key.as_str())) {
            return Err(unknown("field", key, &known));
        }
        let strategy = strategy.ok_or("missing field `strategy`")?;
        let value = text(strategy)?.or(text("value")?).or(text("selector")?);
        let value = value.ok_or(format!("missing field `{strategy}`"))?;
        let level = written.get("level").map(u8::deserialize).transpose().map_err(|_| "`level` must be a number")?;
        let segment = match &*kind {
            "role" => Segment::Role { role: value.to_owned(), name: text("name")?.map(pattern), level },
            "label" => Segment::Label(pattern(value)),
            "placeholder" => Segment::Placeholder(pattern(value)),
            "text" => Segment::Text(pattern(value)),
            "testid" => Segment::TestId(Text::literal(value)),
            _ => Segment::Css(value.to_owned()),
        };
        Ok(Self { segment, written })
    }
}

/// Worded as serde words it for the rest of the catalog.
fn unknown(what: &str, word: &str, known: &[&str]) -> String {
    format!("unknown {what} `{word}`, expected one of `{}`", known.join("`, `"))
}

fn pattern(text: &str) -> Pattern {
    match text.strip_prefix('/').and_then(|rest| rest.rsplit_once('/')) {
        Some((source, flags)) if flags.chars().all(|flag| "imsu".contains(flag)) => {
            Pattern::Regex { source: source.to_owned(), flags: flags.to_owned() }
        }
        _ => Pattern::Exact(Text::literal(text)),
    }
}
