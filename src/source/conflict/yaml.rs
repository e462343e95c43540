//! Merging YAML by its keys. Entries are cut by their indentation and kept as written, with their comments.

use std::collections::BTreeSet;

use super::{Clash, Entries, Versions, merge_keyed, merge_lines, merge_remarks};

/// Decides an entry that both sides have changed, given the keys that lead to it. `None` is a clash, and an empty
/// text is no entry.
pub type Resolve = fn(&[&str], Versions<&str>) -> Option<String>;

#[derive(Clone, Default, PartialEq)]
struct Entry {
    /// The comments and blank lines above it.
    lead: String,
    text: String,
}

pub fn merge(texts: Versions<&str>, resolve: Resolve) -> Result<String, Clash> {
    merge_map(&[], texts, resolve).unwrap_or_else(|| Err(Clash::unreadable()))
}

/// Whether a key of the top level, or of a map directly under it, comes twice.
pub fn has_repeated_key(text: &str) -> bool {
    let (mut seen, mut parent, mut inner) = (BTreeSet::new(), "", None);
    text.lines().filter(|line| !is_remark(line)).any(|line| {
        let Some(key) = key_of(line) else { return false };
        if indentation(line) == 0 {
            (parent, inner) = (key, None);
            return !seen.insert(("", key));
        }
        *inner.get_or_insert(indentation(line)) == indentation(line) && parent == "flows" && !seen.insert((parent, key))
    })
}

/// `None` unless both sides are maps in block style, indented alike.
fn merge_map(path: &[&str], texts: Versions<&str>, resolve: Resolve) -> Option<Result<String, Clash>> {
    let indentations = texts.map(|text| text.lines().find(|line| !is_remark(line)).map(indentation));
    indentations.ours.zip(indentations.theirs).is_none_or(|(ours, theirs)| ours == theirs).then_some(())?;
    let lists = texts.read(|text| entries(text))?;
    let merged = merge_keyed(
        lists.map(Vec::as_slice),
        |_, _| true,
        |key, all| merge_entry(&[path, &[key.as_str()]].concat(), all, resolve),
    );
    Some(merged.map(|entries| entries.into_iter().flat_map(|(_, entry)| [entry.lead, entry.text]).collect()))
}

fn merge_entry(path: &[&str], all: Entries<Entry>, resolve: Resolve) -> Result<Option<Entry>, Clash> {
    if let Some(side) = all.plain().filter(|_| all.ours.and(all.theirs).is_none()) {
        return Ok(all.side(side).cloned());
    }
    let texts = all.map(|entry| entry.map_or("", |entry| &entry.text));
    let lead = merge_remarks(all.map(|entry| entry.map_or("", |entry| &entry.lead)));
    let parts = texts.map(|text| text.split_at(text.find('\n').map_or(text.len(), |at| at + 1)));
    let opens_map = |line: &str| line.split(" #").next().is_some_and(|line| line.trim_end().ends_with(':'));
    let heading =
        merge_lines(parts.map(|(line, _)| *line)).filter(|_| opens_map(parts.ours.0) && opens_map(parts.theirs.0));
    let as_map =
        heading.and_then(|line| Some(merge_map(path, parts.map(|(_, rest)| *rest), resolve)?.map(|rest| line + &rest)));
    let text = as_map.unwrap_or_else(|| {
        let message = format!("the two branches give `{}` different values", path.join("."));
        let merged = merge_lines(texts).or_else(|| resolve(path, texts));
        merged.ok_or_else(|| Clash::between(message, texts.ours, texts.theirs))
    })?;
    Ok(Some(Entry { lead, text }))
}

/// What follows the last entry has the empty key.
fn entries(text: &str) -> Option<Vec<(String, Entry)>> {
    let (mut entries, mut lead, mut own) = (Vec::<(String, Entry)>::new(), String::new(), None);
    for line in text.lines().map(|line| format!("{line}\n")) {
        if is_remark(&line) {
            lead += &line;
        } else if *own.get_or_insert(indentation(&line)) == indentation(&line)
            && let Some(key) = key_of(&line)
        {
            entries.push((key.to_owned(), Entry { lead: std::mem::take(&mut lead), text: line }));
        } else {
            entries.last_mut()?.1.text.extend([std::mem::take(&mut lead), line]);
        }
    }
    entries.push((String::new(), Entry { lead, text: String::new() }));
    Some(entries)
}

fn key_of(line: &str) -> Option<&str> {
    let line = Some(line.trim()).filter(|line| !line.starts_with(['-', '{', '[']))?;
    let key = line.split_once(": ").map(|(key, _)| key).or(line.strip_suffix(':'))?;
    Some(key.trim_matches(['"', '\'', ' ']))
}

fn is_remark(line: &str) -> bool {
    line.trim_start().chars().next().is_none_or(|first| first == '#') || line.trim_end() == "---"
}

fn indentation(line: &str) -> usize {
    line.len() - line.trim_start_matches(' ').len()
}

#[test]
fn flows_of_two_branches_stand_together() {
    let merged =
        |base, ours, theirs| merge(Versions { base, ours, theirs }, |_, _| None).map_err(|clash| clash.message);
    let (ours, theirs) = ("a: 1\nflows:\n  # in\n  b.c:\n  - x\n", "a: 1\nflows:\n  d.e:\n    - y\n# end\n");
    let both = "a: 1\nflows:\n  # in\n  b.c:\n  - x\n  d.e:\n    - y\n# end\n";
    assert_eq!(merged(Some("a: 1\n"), ours, theirs).unwrap(), both);
    let twice = "a: 1\nflows:\n  # in\n  b.c:\n  - x\nflows:\n  d.e:\n    - y\n# end\n";
    assert!(has_repeated_key(twice) && !has_repeated_key(both));
    assert_eq!(merged(None, twice, twice).unwrap(), both);
    assert!(merged(None, ours, "a: 1\nflows:\n  b.c:\n  - y\n").unwrap_err().contains("`flows.b.c`"));
}
