//! Enums that store one variant without its name. Serde's `untagged` does that too, but lets a misspelt key pass, or
//! refuses it without saying which.

use serde_json::{Error, Value};

/// Implements `Serialize` and `Deserialize` for an enum that derives them with `#[serde(remote = "Self")]`.
/// The variant `$tag` is stored bare, and `$is_bare` tells it from the others.
macro_rules! store_bare {
    ($enum:ty, $tag:literal, $is_bare:expr) => {
        impl serde::Serialize for $enum {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                let named = Self::serialize(self, serde_json::value::Serializer).map_err(serde::ser::Error::custom)?;
                serde::Serialize::serialize(named.get($tag).unwrap_or(&named), serializer)
            }
        }

        impl<'de> serde::Deserialize<'de> for $enum {
            fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                let value = <serde_json::Value as serde::Deserialize>::deserialize(deserializer)?;
                $crate::ir::bare::read(value, $tag, $is_bare, |named| Self::deserialize(named))
                    .map_err(serde::de::Error::custom)
            }
        }
    };
}
pub(crate) use store_bare;

pub(crate) fn read<T>(
    value: Value,
    tag: &str,
    is_bare: fn(&Value) -> bool,
    derived: fn(Value) -> Result<T, Error>,
) -> Result<T, Error> {
    if is_bare(&value) {
        return derived(Value::from_iter([(tag, value)]));
    }
    // Of several keys, serde would say only that it wants one.
    for (key, inner) in value.as_object().filter(|keys| keys.len() > 1).into_iter().flatten() {
        derived(Value::from_iter([(key.as_str(), inner.clone())]))?;
    }
    derived(value)
}
