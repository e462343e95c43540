//! Reading and writing versioned JSON files.

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::source::{Diagnostic, SourceFile, Span, closest, code, conflict};

/// A file of what grounding has learnt.
pub fn parse<T: DeserializeOwned>(file: &SourceFile, newest: u32) -> Result<T, Diagnostic> {
    let remedy = "correct it, or restore it from git; `implement` makes a deleted one anew";
    check_merged(file).and_then(|()| parse_or_advise(file, newest, remedy))
}

/// For a file that `gen` can settle.
pub fn check_merged(file: &SourceFile) -> Result<(), Diagnostic> {
    let marker = conflict::first_marker(&file.text).map(|at| (at, "it holds a merge conflict"));
    let repeated =
        || conflict::json::repeated_key(&file.text).map(|at| (at, "this key is there twice, as after a merge"));
    if let Some((at, cause)) = marker.or_else(repeated) {
        let error = Diagnostic::error(code::FORMAT_UNREADABLE, format!("{} cannot be read: {cause}", file.path));
        return Err(error.at(file, file.line_span(file.line_of(at))).help(conflict::ADVICE));
    }
    Ok(())
}

/// Refuses a `version` above `newest`. `remedy` is the help for a damaged file.
pub fn parse_or_advise<T: DeserializeOwned>(file: &SourceFile, newest: u32, remedy: &str) -> Result<T, Diagnostic> {
    #[derive(serde::Deserialize)]
    struct Versioned {
        #[serde(default)]
        version: Value,
    }
    let text = file.text.trim_start_matches('\u{feff}');
    let damaged = |error| unreadable(file, &error, remedy);
    let Versioned { version } = serde_json::from_str(text).map_err(damaged)?;
    let number = version.as_f64().or_else(|| version.as_str()?.parse().ok()).unwrap_or_default();
    if number.floor() > f64::from(newest) {
        let message = format!(
            "{} was written by a newer release: it has format version {version}, and this one reads up to {newest}",
            file.path
        );
        return Err(Diagnostic::error(code::FORMAT_UNREADABLE, message)
            .in_file(&file.path)
            .help("update @artk/core-autogen"));
    }
    serde_json::from_str(text).map_err(damaged)
}

fn unreadable(file: &SourceFile, error: &serde_json::Error, remedy: &str) -> Diagnostic {
    let (said, line) = (error.to_string(), file.line_span(error.line()));
    let found =
        |cause: &str| Diagnostic::error(code::FORMAT_UNREADABLE, format!("{} cannot be read: {cause}", file.path));
    // Serde tells where it stopped, which is after the value that holds an unknown key.
    let read_so_far = file.text.get(..line.start + error.column() + 1).unwrap_or(&file.text[..line.end]);
    let unknown = said.strip_prefix("unknown ").and_then(|rest| rest.split('`').nth(1));
    let Some((word, at)) = unknown.and_then(|word| Some((word, read_so_far.rfind(&format!("\"{word}\""))?))) else {
        return found(&said).at(file, line).help(remedy);
    };
    let help = match closest(word, said.split('`').skip(3).step_by(2)) {
        Some(near) => format!("did you mean `{near}`?"),
        None => "correct it, or remove it".to_owned(),
    };
    let cause = said.rsplit_once(" at line ").map_or(&*said, |(cause, _)| cause);
    let cause = cause.replacen("unknown variant", "unknown key", 1).replacen("unknown field", "unknown key", 1);
    found(&cause).at(file, Span::new(at, at + word.len() + 2)).help(help)
}

/// Indented down to `depth`, and one line a value below that, so that a diff shows one line a change.
pub fn print(content: &impl Serialize, version: u32, depth: usize) -> String {
    print_by_key(content, version, &|_| depth)
}

/// As [`print`], with a depth for each key of the top level.
pub fn print_by_key(content: &impl Serialize, version: u32, depth: &dyn Fn(&str) -> usize) -> String {
    let mut root = serde_json::Map::from_iter([("version".to_owned(), version.into())]);
    if let Ok(Value::Object(fields)) = serde_json::to_value(content) {
        root.extend(fields);
    }
    let mut text = String::new();
    write(&mut text, &root.into(), 0, depth);
    text + "\n"
}

fn write(text: &mut String, value: &Value, level: usize, depth: &dyn Fn(&str) -> usize) {
    let Some(fields) = value.as_object().filter(|fields| !fields.is_empty()) else {
        return text.push_str(&value.to_string());
    };
    for (at, (key, field)) in fields.iter().enumerate() {
        text.push_str(if at == 0 { "{\n" } else { ",\n" });
        text.push_str(&format!("{}{}: ", "  ".repeat(level + 1), Value::from(key.as_str())));
        match depth(key) {
            own if level + 1 < own => write(text, field, level + 1, &|_| own),
            _ => text.push_str(&field.to_string()),
        }
    }
    text.push_str(&format!("\n{}}}", "  ".repeat(level)));
}

pub fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// The folder beside a shared file that holds its parts, so that branches seldom meet: `registry/` for `registry.json`.
pub fn parts_folder(shared: &str) -> String {
    shared.strip_suffix(".json").map_or_else(|| format!("{shared}.parts"), str::to_owned)
}

/// `part` is a Journey, a flow or a [`module_part`].
pub fn part_file(shared: &str, part: &str) -> String {
    format!("{}/{part}.json", parts_folder(shared))
}

/// The part for the module `scope.module`, whatever that name holds.
pub fn module_part(key: &str) -> String {
    let name = key.replace(|letter: char| !letter.is_alphanumeric() && !"._-".contains(letter), "_");
    format!("{MODULES}{}{name}", if name.is_empty() || name.starts_with('.') { "_" } else { "" })
}

const MODULES: &str = "modules/";

fn part_of<'a>(shared: &str, file: &'a str) -> Option<&'a str> {
    let inside = match shared.strip_suffix(".json") {
        Some(folder) => file.strip_prefix(folder)?,
        None => file.strip_prefix(shared)?.strip_prefix(".parts")?,
    };
    inside.strip_prefix('/')?.strip_suffix(".json")
}

/// The Journey or flow whose part of `shared` the file is.
pub fn owner_of<'a>(shared: &str, file: &'a str) -> Option<&'a str> {
    part_of(shared, file).filter(|owner| !owner.contains('/'))
}

pub fn is_of_a_module(shared: &str, file: &str) -> bool {
    part_of(shared, file).and_then(|part| part.strip_prefix(MODULES)).is_some_and(|name| !name.contains('/'))
}

/// Whether the file is `shared`, or is named as a part of it.
pub fn belongs_to(shared: &str, file: &str) -> bool {
    file == shared || owner_of(shared, file).is_some() || is_of_a_module(shared, file)
}
