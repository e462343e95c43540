//! The list of locators that had to be CSS, for the people who can give those elements a name or a test id.

use std::collections::BTreeSet;

use super::{Draft, Work};
use crate::compile::emit::registry::Registry;
use crate::config::Settings;
use crate::source::encoding::line_end;
use crate::source::{Diagnostic, path};

const TEAM_PAGE: &str = "docs/TESTABILITY.md";
const BEGIN: &str = "<!-- ARTK:BEGIN selector-debt -->";
const END: &str = "<!-- ARTK:END selector-debt -->";
const INTRODUCTION: &str =
    "These elements can only be found by CSS, which breaks easily. Give each an accessible name or a test id.";

/// The file that has the list, or would.
pub fn debt_list(settings: &Settings, exists: impl Fn(&str) -> bool) -> String {
    let own_page = path::join(path::parent(&settings.paths.catalog_file), "selector-debt.md");
    if exists(TEAM_PAGE) { TEAM_PAGE.to_owned() } else { own_page }
}

pub fn update_list(work: &mut Work) -> Result<(), Diagnostic> {
    let (old, new) = (entries(work.input.registry), entries(&work.result.registry));
    if old.is_empty() && new.is_empty() {
        return Ok(());
    }
    let file = debt_list(work.input.settings, |file| work.input.files.exists(file));
    let before = work.input.files.read(&file)?;
    let after = updated(before.as_deref().unwrap_or_default(), &old, &new);
    work.drafts.insert(file, Draft { before, after: Some(after).filter(|text| !text.is_empty()) });
    Ok(())
}

fn entries(registry: &Registry) -> BTreeSet<String> {
    let members = registry
        .modules
        .iter()
        .flat_map(|(file, module)| module.members.iter().map(move |member| (file, module, member)));
    members
        .filter_map(|(file, module, (name, member))| {
            let debt = member.debt.as_ref()?.replace(char::is_control, " ");
            Some(format!("- `{}.{name}` in `{file}`: {debt}", module.object))
        })
        .collect()
}

/// Only lines that we wrote are removed, so notes between and after the entries stay.
fn updated(text: &str, old: &BTreeSet<String>, new: &BTreeSet<String>) -> String {
    let eol = line_end(text);
    let section = text.split_once(BEGIN).and_then(|(above, rest)| Some((above, rest.split_once(END)?)));
    let Some((above, (inside, below))) = section else {
        let list: String = new.iter().map(|entry| format!("{entry}\n")).collect();
        let heading = if text.is_empty() {
            "#"
        } else if text.ends_with('\n') {
            "\n##"
        } else {
            "\n\n##"
        };
        let section = format!("{heading} Selector debt\n\n{INTRODUCTION}\n\n{BEGIN}\n\n{list}\n{END}\n");
        return if new.is_empty() { text.to_owned() } else { text.to_owned() + &section.replace('\n', eol) };
    };
    let is_paid = |line: &str| old.contains(line) && !new.contains(line);
    let kept: BTreeSet<&str> = inside.trim().lines().filter(|line| !is_paid(line)).collect();
    let is_listed = |entry: &&str| kept.range(*entry..).next().is_some_and(|line| line.starts_with(entry));
    let mut missing = new.iter().map(String::as_str).filter(|entry| !is_listed(entry)).peekable();
    let mut lines = Vec::new();
    for line in inside.trim().lines().filter(|line| !is_paid(line)) {
        lines.extend(std::iter::from_fn(|| missing.next_if(|entry| line.starts_with("- `") && line > *entry)));
        lines.push(line);
    }
    lines.extend(missing);
    if lines.iter().copied().eq(inside.trim().lines()) {
        return text.to_owned();
    }
    let list = if lines.is_empty() { eol.to_owned() } else { [eol, eol, &lines.join(eol), eol, eol].concat() };
    [above, BEGIN, &list, END, below].concat()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_list_follows_the_code_and_keeps_peoples_notes() {
        let set = |entries: &[&str]| entries.iter().map(|entry| format!("- `{entry}`")).collect();
        let first = updated("# Ours\r\n", &set(&[]), &set(&["a", "c"]));
        assert!(first.starts_with("# Ours\r\n\r\n## Selector debt\r\n") && first.contains("- `a`\r\n- `c`\r\n"));
        let noted = first.replace("- `c`", "- `c` (asked)\r\n  - a note");
        let second = updated(&noted, &set(&["a", "c"]), &set(&["b", "c"]));
        assert_eq!(second, noted.replace("`a`", "`b`"));
        assert_eq!(updated(&second, &set(&["b", "c"]), &set(&["b", "c"])), second);
    }
}
