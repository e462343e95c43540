//! Reading and writing the versioned JSON files of this folder.

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::source::{Diagnostic, SourceFile, code};

pub fn parse<T: DeserializeOwned>(file: &SourceFile, newest: u32) -> Result<T, Diagnostic> {
    #[derive(serde::Deserialize)]
    struct Versioned {
        #[serde(default)]
        version: Value,
    }
    let text = file.text.trim_start_matches('\u{feff}');
    let damaged = |error: serde_json::Error| {
        Diagnostic::error(code::FORMAT_UNREADABLE, format!("{} cannot be read: {error}", file.path))
            .at(file, file.line_span(error.line()))
            .help("restore it from git, or resolve its merge conflict; if you delete it, `implement` makes it anew")
    };
    let Versioned { version } = serde_json::from_str(text).map_err(damaged)?;
    let number = version.as_f64().or_else(|| version.as_str()?.parse().ok()).unwrap_or_default();
    if number.floor() > f64::from(newest) {
        let message = format!("{} has format version {version}, and this release reads up to {newest}", file.path);
        return Err(Diagnostic::error(code::FORMAT_UNREADABLE, message)
            .in_file(&file.path)
            .help("update @artk/core-autogen"));
    }
    serde_json::from_str(text).map_err(damaged)
}

/// Indented down to `depth`, and one line a value below that, so that a diff shows one line a change.
pub fn print(content: &impl Serialize, version: u32, depth: usize) -> String {
    let mut root = serde_json::Map::from_iter([("version".to_owned(), version.into())]);
    if let Ok(Value::Object(fields)) = serde_json::to_value(content) {
        root.extend(fields);
    }
    let mut text = String::new();
    write(&mut text, &root.into(), 0, depth);
    text + "\n"
}

fn write(text: &mut String, value: &Value, level: usize, depth: usize) {
    let Some(fields) = value.as_object().filter(|fields| level < depth && !fields.is_empty()) else {
        return text.push_str(&value.to_string());
    };
    for (at, (key, field)) in fields.iter().enumerate() {
        text.push_str(if at == 0 { "{\n" } else { ",\n" });
        text.push_str(&format!("{}{}: ", "  ".repeat(level + 1), Value::from(key.as_str())));
        write(text, field, level + 1, depth);
    }
    text.push_str(&format!("\n{}}}", "  ".repeat(level)));
}
