//! Adding the `artk:` scripts to `package.json`, and leaving every other byte as it is.

use serde_json::Value;

use super::changes::Changes;
use super::scaffold::PACKAGE;
use crate::source::encoding::{self, line_end};
use crate::source::{Diagnostic, code};
use crate::workspace::Project;

const FILE: &str = "package.json";
const COMMANDS: [&str; 3] = ["gen", "validate", "verify"];
/// The package's name in early documents, from which scripts were copied.
const FORMER_BIN: &str = "@artk/autogen-core/bin/";

pub(super) fn add_scripts(project: &Project, changes: &mut Changes) -> Result<(), Diagnostic> {
    let is_installed_here = project.path("node_modules").join(PACKAGE).is_dir();
    let script = |command: &str| match is_installed_here {
        true => (format!("artk:{command}"), format!("node ./node_modules/{PACKAGE}/bin/{command}.js")),
        false => (format!("artk:{command}"), format!("artk-autogen {command}")),
    };
    let bytes = changes.read(FILE)?.unwrap_or_else(|| b"{\n  \"private\": true\n}\n".into());
    let (text, encoding) = encoding::decode(&bytes).map_err(|fault| fault.in_file(FILE).help("save it as UTF-8"))?;
    match with_scripts(&text, &COMMANDS.map(script)) {
        Some(text) => changes.write(FILE, encoding.encode(text)),
        None => {
            let warning = Diagnostic::warning(code::SETUP, "package.json is not valid, so no scripts were added to it");
            changes.report(warning.in_file(FILE).help("repair it, and run the command again"));
            Ok(())
        }
    }
}

/// A script that is there already stays. `None` if the text is no package.
fn with_scripts(text: &str, scripts: &[(String, String)]) -> Option<String> {
    let mut text = text.replace(FORMER_BIN, &format!("{PACKAGE}/bin/"));
    let root = text.find('{')?;
    let package: serde_json::Map<String, Value> = serde_json::from_str(&text).ok()?;
    let present = package.get("scripts").map_or(Some(Default::default()), |scripts| scripts.as_object().cloned())?;
    let second_line = text[root..].lines().nth(1).unwrap_or_default();
    let unit = second_line[..second_line.len() - second_line.trim_start().len()].to_owned();
    let missing: Vec<_> = scripts.iter().filter(|(name, _)| !present.contains_key(name)).collect();
    if !missing.is_empty() && !package.contains_key("scripts") {
        text = with_member(&text, root, r#""scripts": {}"#, &unit, 1)?;
    }
    for (name, command) in missing {
        let (key, _) = marks(&text, root).find(|&(at, depth)| depth == 1 && is_key(&text[at..], "scripts"))?;
        let member = format!("{}: {}", Value::from(name.as_str()), Value::from(command.as_str()));
        text = with_member(&text, key + text[key..].find('{')?, &member, &unit, 2)?;
    }
    Some(text)
}

fn is_key(text: &str, name: &str) -> bool {
    text.strip_prefix(&format!("\"{name}\"")).is_some_and(|rest| rest.trim_start().starts_with(':'))
}

/// Adds a last member to the object that opens at `open`. With no `unit` of indentation, it stays on the line.
fn with_member(text: &str, open: usize, member: &str, unit: &str, level: usize) -> Option<String> {
    let (close, _) = marks(text, open).find(|&(_, depth)| depth == 0)?;
    let before = text[..close].trim_end();
    let line =
        |level: usize| if unit.is_empty() { " ".into() } else { format!("{}{}", line_end(text), unit.repeat(level)) };
    Some(match before.len() == open + 1 {
        true => format!("{before}{}{member}{}{}", line(level), line(level - 1), &text[close..]),
        false => format!("{before},{}{member}{}", line(level), &text[before.len()..]),
    })
}

/// Where each string starts and each bracket stands from `start` on, with the depth after it.
fn marks(text: &str, start: usize) -> impl Iterator<Item = (usize, usize)> {
    let (mut depth, mut in_string, mut is_escaped) = (0_usize, false, false);
    text.bytes().enumerate().skip(start).filter_map(move |(at, byte)| {
        if in_string {
            in_string = is_escaped || byte != b'"';
            is_escaped = !is_escaped && byte == b'\\';
            return None;
        }
        match byte {
            b'"' => in_string = true,
            b'{' | b'[' => depth += 1,
            b'}' | b']' => depth = depth.saturating_sub(1),
            _ => return None,
        }
        Some((at, depth))
    })
}

#[cfg(test)]
mod tests {
    fn added(text: &str) -> Option<String> {
        super::with_scripts(text, &[("a".into(), "x".into()), ("b".into(), "y".into())])
    }

    #[test]
    fn scripts_follow_the_layout_of_the_file() {
        assert_eq!(
            added(r#"{ "name": "scripts" }"#).unwrap(),
            r#"{ "name": "scripts", "scripts": { "a": "x", "b": "y" } }"#
        );
        assert_eq!(
            added("{\r\n\t\"nx\": {\"scripts\": [1]},\r\n\t\"scripts\": {\r\n\t\t\"a\": \"\\\"}\"\r\n\t}\r\n}")
                .unwrap(),
            "{\r\n\t\"nx\": {\"scripts\": [1]},\r\n\t\"scripts\": {\r\n\t\t\"a\": \"\\\"}\",\r\n\t\t\"b\": \"y\"\r\n\t}\r\n}"
        );
        assert_eq!(
            added("{\n  \"private\": true\n}\n").unwrap(),
            "{\n  \"private\": true,\n  \"scripts\": {\n    \"a\": \"x\",\n    \"b\": \"y\"\n  }\n}\n"
        );
    }

    #[test]
    fn what_is_no_package_is_left_alone() {
        assert_eq!([added("{ \"name\": "), added("[{}]"), added("{ \"scripts\": 1 }")], [None, None, None]);
    }
}
