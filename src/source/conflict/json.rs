//! Merging JSON by its keys.

use serde::de::{MapAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::Value;

use super::{Clash, Entries, Versions, merge_keyed};

/// Decides an entry that both sides have changed, given the keys that lead to it.
pub type Resolve<'a> = &'a mut dyn FnMut(&[&str], Versions<Option<Value>>) -> Result<Option<Value>, Clash>;

/// Merges the objects that `opens` says, by the keys that lead to them. Any other value is taken whole.
pub fn merge(texts: &Versions<String>, opens: fn(&[&str]) -> bool, resolve: Resolve) -> Result<Value, Clash> {
    let read = |text: &String| match text.trim() {
        "" => Some(Json::Object(Fields::default())),
        text => serde_json::from_str(text).ok(),
    };
    let all = texts.read(read).ok_or_else(Clash::unreadable)?;
    Ok(merge_at(&[], all.map(Some), opens, resolve)?.map(|json| json.value()).unwrap_or_default())
}

fn merge_at(
    path: &[&str],
    all: Entries<Json>,
    opens: fn(&[&str]) -> bool,
    resolve: Resolve,
) -> Result<Option<Json>, Clash> {
    fn fields<'a>(json: &Option<&'a Json>) -> Option<&'a [(String, Json)]> {
        match json {
            Some(Json::Object(fields)) => Some(&fields.0),
            Some(Json::Other(_)) => None,
            None => Some(&[]),
        }
    }
    if let Some(lists) = all.read(fields).filter(|_| path.is_empty() || opens(path)) {
        let inside =
            |key: &String, all: Entries<Json>| merge_at(&[path, &[key.as_str()]].concat(), all, opens, resolve);
        let fields = merge_keyed(lists, |left, right| left.0 < right.0, inside)?;
        let stays = !fields.is_empty() || all.ours.and(all.theirs).is_some();
        return Ok(stays.then_some(Json::Object(Fields(fields))));
    }
    let values = all.map(|json| json.map(Json::value));
    let value = match values.plain() {
        Some(side) => values.side(side).clone(),
        None => resolve(path, values)?,
    };
    Ok(value.map(Json::Other))
}

/// `message`, placed where the two values differ.
pub fn clash(message: String, values: &Versions<Option<Value>>) -> Clash {
    let lines = values.map(|value| match value {
        Some(Value::Object(fields)) => fields.values().map(|field| format!("{field}\n")).collect(),
        other => other.as_ref().map(Value::to_string).unwrap_or_default(),
    });
    Clash::between(message, &lines.ours, &lines.theirs)
}

/// The second place at which one object has the same key. A parser would keep one of the two in silence.
pub fn repeated_key(text: &str) -> Option<usize> {
    let (bytes, mut at) = (text.as_bytes(), 0);
    let (mut keys, mut starts, mut string) = (Vec::new(), Vec::new(), (&bytes[..0], 0));
    while let Some(byte) = bytes.get(at) {
        match byte {
            b'"' => {
                let start = at;
                at += 1;
                while let Some(inner) = bytes.get(at).filter(|inner| **inner != b'"') {
                    at += 1 + usize::from(*inner == b'\\');
                }
                string = (bytes.get(start..at)?, start);
            }
            b':' => keys.push(string),
            b'{' => starts.push(keys.len()),
            b'}' => {
                let start = starts.pop()?;
                keys[start..].sort_unstable();
                if let Some(pair) = keys[start..].windows(2).find(|pair| pair[0].0 == pair[1].0) {
                    return Some(pair[1].1);
                }
                keys.truncate(start);
            }
            _ => {}
        }
        at += 1;
    }
    None
}

#[derive(Clone, Deserialize)]
#[serde(untagged)]
enum Json {
    Object(Fields),
    Other(Value),
}

/// As they are written, so a key may come twice.
#[derive(Clone, Default)]
struct Fields(Vec<(String, Json)>);

impl Json {
    fn value(&self) -> Value {
        match self {
            Self::Object(fields) => fields.0.iter().map(|(key, field)| (key.clone(), field.value())).collect(),
            Self::Other(value) => value.clone(),
        }
    }
}

impl<'de> Deserialize<'de> for Fields {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        from.deserialize_map(Self::default())
    }
}

impl<'de> Visitor<'de> for Fields {
    type Value = Self;

    fn expecting(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<Self, A::Error> {
        while let Some(entry) = map.next_entry()? {
            self.0.push(entry);
        }
        Ok(self)
    }
}

#[test]
fn keys_merge_and_a_repeated_one_is_two_versions() {
    let merged = |base: Option<&str>, ours, theirs| {
        let texts = Versions { base, ours, theirs }.map(|text| text.replace('\'', "\""));
        let refuse = &mut |path: &[&str], _| Err(Clash::new(path.join("/")));
        merge(&texts, |path| path.len() < 2, refuse).map_or_else(|clash| clash.message, |json| json.to_string())
    };
    let base = Some("{'a':{'b':1,'c':1,'d':1}}");
    assert_eq!(merged(base, "{'a':{'b':2,'c':1}}", "{'a':{'b':1,'c':2,'d':1},'e':3}"), r#"{"a":{"b":2,"c":2},"e":3}"#);
    assert_eq!(merged(None, "{'a':{'b':1}}", "{'a':{'b':2}}"), "a/b");
    let twice = "{'a':{'b':1},'a':{'c':2}}";
    assert_eq!(merged(None, twice, twice), r#"{"a":{"b":1,"c":2}}"#);
    assert_eq!(repeated_key(r#"{"a":{"a":"\"a\":"},"b":[{"a":1}],"a":2}"#), Some(34));
    assert_eq!(repeated_key(r#"{"a":{"a":1},"b":[{"a":1},{"a":1}]}"#), None);
}
