//! The files that are settled each by itself: Journeys, the config, fingerprints, the manifest and the list of debts.

use serde_json::Value;

use super::{Kind, Unsettled, Work};
use crate::journey::{Status, frontmatter_span};
use crate::page::fingerprint::Fingerprints;
use crate::source::conflict::{self, Clash, Entries, Side, Versions, json, merge_keyed, merge_lines};
use crate::source::yaml::edit::Document;
use crate::source::yaml::{self, Node};
use crate::source::{Diagnostic, SourceFile, Span};

const OUR_KEYS: [&str; 4] = ["status", "statusReason", "tests", "modules"];
/// Those that our commands set. The earlier wins, since a Journey that failed or changed on either branch is not proven.
const STATUSES: [Status; 3] = [Status::Quarantined, Status::Clarified, Status::Implemented];

pub(super) fn settle(work: &mut Work, files: &[Unsettled]) -> Result<(), Diagnostic> {
    for one in files {
        let merge = match one.kind {
            Kind::Config => config,
            Kind::Journey => {
                let added_by = work.merge.only_side_with(&one.file.path);
                work.settle(one, |texts| {
                    added_by.and_then(|side| mistaken_for_renamed(texts, side)).unwrap_or_else(|| journey(texts))
                })?;
                continue;
            }
            Kind::Fingerprints => fingerprints,
            Kind::Manifest => manifest,
            Kind::DebtList => debt_list,
            Kind::Catalog | Kind::Registry | Kind::Code => continue,
        };
        work.settle(one, merge)?;
    }
    Ok(())
}

fn config(texts: &Versions<String>) -> Result<String, Clash> {
    conflict::yaml::merge(texts.map(String::as_str), |_, _| None)
}

pub(super) fn repeats_our_key(journey: &str) -> bool {
    let mut counts = [0; OUR_KEYS.len()];
    let head = frontmatter_span(journey).map_or("", |span| &journey[span.range()]);
    let keys = head.lines().filter_map(|line| line.split_once(':'));
    keys.filter_map(|(key, _)| OUR_KEYS.iter().position(|ours| *ours == key)).for_each(|at| counts[at] += 1);
    counts.iter().any(|count| *count > 1)
}

/// Whether two versions of a Journey differ only in what our commands write.
pub(super) fn has_same_authored_text(left: &str, right: &str) -> bool {
    let authored = |text: &str| {
        let span = frontmatter_span(text)?;
        let root = yaml::parse(text, span).ok()?;
        let is_ready = |node: &Node| STATUSES.iter().any(|status| node.text() == Some(status.name()));
        let is_ours =
            |entry: &&yaml::Entry| OUR_KEYS.contains(&&*entry.key) && (entry.key != "status" || is_ready(&entry.node));
        let entries = Vec::from_iter(root.entries().iter().filter(|entry| !is_ours(entry)).cloned());
        Some((entries, text[span.end..].to_owned()))
    };
    authored(left).is_some_and(|left| Some(left) == authored(right))
}

/// Git takes a new Journey for a like one that the same branch deleted, and merges the other's changes into it.
fn mistaken_for_renamed(texts: &Versions<String>, added_by: Side) -> Option<Result<String, Clash>> {
    let id = |text: &String| Some(yaml::parse(text, frontmatter_span(text)?).ok()?.get("id")?.text()?.to_owned());
    let (new, changed) =
        if added_by == Side::Ours { (&texts.ours, &texts.theirs) } else { (&texts.theirs, &texts.ours) };
    let base = texts.base.as_ref()?;
    let deleted = id(base).filter(|deleted| id(new).as_ref() != Some(deleted))?;
    let message =
        format!("{deleted} was deleted on one branch and changed on the other, and git has mixed it with this Journey");
    Some(if has_same_authored_text(base, changed) { Ok(new.clone()) } else { Err(Clash::new(message)) })
}

/// The body is the author's, so it merges only where git would have merged it.
fn journey(texts: &Versions<String>) -> Result<String, Clash> {
    let cut = |text: &String| {
        let Span { start, end } = frontmatter_span(text)?;
        Some([&text[..start], &text[start..end], &text[end..]].map(str::to_owned))
    };
    let parts = texts.read(cut).ok_or_else(Clash::unreadable)?;
    let part = |at: usize| parts.map(|parts| parts[at].as_str());
    Ok([prose(part(0))?, conflict::yaml::merge(part(1), our_key)?, prose(part(2))?].concat())
}

fn our_key(path: &[&str], entries: Versions<&str>) -> Option<String> {
    let values =
        entries.map(|text| Some(yaml::parse(text, Span::new(0, text.len())).ok()?.entries().first()?.node.clone()));
    match path {
        ["status"] => {
            let rank = |node: &Option<Node>| {
                STATUSES.iter().position(|status| node.as_ref().and_then(Node::text) == Some(status.name()))
            };
            Some(if rank(&values.ours)? <= rank(&values.theirs)? { entries.ours } else { entries.theirs }.to_owned())
        }
        ["statusReason"] => Some(if entries.ours.is_empty() { entries.theirs } else { entries.ours }.to_owned()),
        ["tests" | "modules", ..] => {
            let mut document = Document::new(entries.ours, "\n").ok()?;
            let lists = values.read(Option::as_ref)?;
            join_lists(&mut document, &[*path.last()?], lists)?;
            Some(document.text().to_owned())
        }
        _ => None,
    }
}

/// Adds their names to our list at `path`, or to each list of our map there.
fn join_lists(document: &mut Document, path: &[&str], nodes: Versions<&Node>) -> Option<()> {
    if !nodes.theirs.entries().is_empty() {
        let none = Node::default();
        return nodes.theirs.entries().iter().try_for_each(|entry| {
            let inside = nodes.map(|node| node.get(&entry.key).unwrap_or(&none));
            join_lists(document, &[path, &[entry.key.as_str()]].concat(), inside)
        });
    }
    let name = |item: &Node| item.text().map(str::to_owned);
    let lists =
        nodes.read(|node| node.items().iter().map(|item| Some((name(item)?, ()))).collect::<Option<Vec<_>>>())?;
    let names = union(lists.map(Vec::as_slice), |_, _| true);
    document.set_list(path, &names, name).ok()
}

/// What either side has, but for what one of them has removed.
fn union(lists: Versions<&[(String, ())]>, before: fn(&(String, ()), &(String, ())) -> bool) -> Vec<String> {
    let plain = |_: &String, all: Entries<()>| Ok(all.plain().and_then(|side| all.side(side).copied()));
    merge_keyed(lists, before, plain).into_iter().flatten().map(|(name, ())| name).collect()
}

/// They only describe what a page looked like, so either side's will do. None is dropped, since the other side's
/// elements may refer to it.
fn fingerprints(texts: &Versions<String>) -> Result<String, Clash> {
    let either = &mut |_: &[&str], all: Versions<Option<Value>>| Ok(all.ours.or(all.theirs));
    let mut merged = json::merge(texts, |path| path.len() < 2, either)?;
    let all = json::merge(&Versions { base: None, ..texts.clone() }, |path| path.len() < 2, either)?;
    if let (Some(pages), Some(merged)) = (all.get("pages"), merged.as_object_mut()) {
        merged.insert("pages".to_owned(), pages.clone());
    }
    Fingerprints::parse(&SourceFile::new("", merged.to_string()))
        .map(|all| all.to_text())
        .map_err(|_| Clash::unreadable())
}

fn manifest(texts: &Versions<String>) -> Result<String, Clash> {
    let refuse =
        &mut |_: &[&str], all| Err(json::clash("the two branches installed different releases".to_owned(), &all));
    Ok(format!("{:#}\n", json::merge(texts, |path| path.len() < 2, refuse)?))
}

/// Entries are joined. Any other line is a person's.
fn debt_list(texts: &Versions<String>) -> Result<String, Clash> {
    let is_entry = |line: &&str| line.starts_with("- `");
    let cut = |text: &String| {
        let lines: Vec<&str> = text.split_inclusive('\n').collect();
        let start = lines.iter().position(|line| line.contains("ARTK:BEGIN selector-debt")).unwrap_or(0);
        let first = start + lines[start..].iter().position(is_entry).unwrap_or(lines.len() - start);
        let count = lines[first..].iter().take_while(|line| !line.trim().is_empty()).count();
        let entries: Vec<(String, ())> =
            lines[first..first + count].iter().map(|line| ((*line).to_owned(), ())).collect();
        ([lines[..first].concat(), lines[first + count..].concat()], entries)
    };
    let parts = texts.map(cut);
    let entries = union(parts.map(|(_, entries)| entries.as_slice()), |left, right| left < right);
    let around = |at: usize| prose(parts.map(|(around, _)| around[at].as_str()));
    Ok([around(0)?, entries.concat(), around(1)?].concat())
}

fn prose(texts: Versions<&str>) -> Result<String, Clash> {
    merge_lines(texts).ok_or_else(|| Clash::between("both branches changed these lines", texts.ours, texts.theirs))
}

#[test]
fn only_the_keys_that_we_write_are_decided() {
    let file = |head: &str| format!("---\nid: A\n{head}\n---\nbody\n");
    let merged =
        |base, ours, theirs| journey(&Versions { base: Some(file(base)), ours: file(ours), theirs: file(theirs) });
    let base = "status: clarified\ntier: smoke\nmodules: { features: [a] }";
    let ours = "status: implemented\ntier: smoke\nmodules: { features: [a, b] }";
    let theirs = "status: quarantined\ntier: release\nmodules: { features: [c], foundation: [d] }";
    let text = merged(base, ours, theirs).unwrap();
    assert!(text.contains("status: quarantined\ntier: release\nmodules: { features: [b, c], foundation: ["), "{text}");
    assert!(merged(base, ours, "status: deprecated\ntier: smoke").unwrap_err().message.contains("`status`"));
    assert!(merged(base, "tier: a", "tier: b").unwrap_err().message.contains("`tier`"));
}
