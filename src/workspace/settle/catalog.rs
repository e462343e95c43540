//! The catalog. Where two branches gave one name to different elements, each keeps its own, and one takes a new name.

use std::collections::BTreeSet;

use serde_json::Value;

use super::code::ByHand;
use super::{Unsettled, Work, pruned};
use crate::catalog::{Binding, Catalog, Element, ElementId};
use crate::source::conflict::{Clash, Side, Versions, json};
use crate::source::{Diagnostic, SourceFile, code, stored};

/// One name that each branch gave to an element of its own. The catalog has ours under it.
struct Namesakes {
    id: ElementId,
    theirs: Element,
    file: String,
}

pub(super) fn settle(work: &mut Work, files: &[&Unsettled], by_hand: &ByHand) -> Result<(), Diagnostic> {
    let mut namesakes = Vec::new();
    for one in files {
        // Format 1 has the bindings beside the elements, under keys that cannot be traced to a side.
        let knows_sides = work.merge.branches().is_some() && !one.file.text.contains("\"bindings\"");
        work.settle(one, |texts| {
            let opens = |path: &[&str]| matches!(path, [_] | ["elements" | "entries" | "scanned", _]);
            let resolve = &mut |path: &[&str], all: Versions<Option<Value>>| match path {
                ["elements", module, name] => {
                    let id = ElementId::new(module, name);
                    let (kept, other) = merge_element(&id, &all, knows_sides)?;
                    namesakes.extend(other.map(|theirs| Namesakes { id, theirs, file: one.file.path.clone() }));
                    Ok(Some(kept))
                }
                _ => merge_entry(path, all),
            };
            Ok(json::merge(texts, opens, resolve)?.to_string())
        })?;
    }
    if work.result.is_stuck || files.is_empty() && !work.merge.history.is_in_repository() {
        return Ok(());
    }
    // A catalog that is damaged in another way is for the command to report.
    let mut catalog = match work.project.catalog() {
        Err(_) if files.is_empty() => return Ok(()),
        read => read?,
    };
    let mut seen = BTreeSet::new();
    for pair in namesakes.into_iter().filter(|pair| seen.insert(pair.id.clone())) {
        part(work, &mut catalog, pair, by_hand);
    }
    if pruned::restore_elements(work, &mut catalog) || !files.is_empty() {
        let changes = work.project.catalog_changes(&catalog)?;
        work.take_in(changes);
    }
    Ok(())
}

/// The entry, and their element if it is another one.
fn merge_element(
    id: &ElementId,
    all: &Versions<Option<Value>>,
    knows_sides: bool,
) -> Result<(Value, Option<Element>), Clash> {
    let (Some(ours), Some(theirs)) = (&all.ours, &all.theirs) else {
        return Ok((all.ours.clone().or(all.theirs.clone()).unwrap_or_default(), None));
    };
    let clash = |what: &str| json::clash(format!("`{}` {what}", id.0), all);
    let read = |json: &Value| serde_json::from_value::<Element>(json.clone()).map_err(|_| Clash::unreadable());
    let (own, other) = (read(ours)?, read(theirs)?);
    match &all.base {
        _ if (Element { navigates: other.navigates, ..own }) == other => {
            Ok((if other.navigates { theirs } else { ours }.clone(), None))
        }
        Some(None) if knows_sides => Ok((ours.clone(), Some(other))),
        Some(Some(_)) => {
            let texts = all.map(|json| json.as_ref().map(Value::to_string).unwrap_or_default());
            let refuse = &mut |_: &[&str], _| Err(clash("was changed differently on the two branches"));
            Ok((json::merge(&texts, |_| false, refuse)?, None))
        }
        _ => Err(clash("differs on the two branches, and git cannot tell what they began from")),
    }
}

fn merge_entry(path: &[&str], all: Versions<Option<Value>>) -> Result<Option<Value>, Clash> {
    let (Some(ours), Some(theirs)) = (&all.ours, &all.theirs) else { return Ok(all.ours.or(all.theirs)) };
    match path {
        // The next scan replaces it.
        ["scanned", ..] => Ok(all.ours),
        // Each wait was needed on its branch.
        ["timing", _] => {
            let texts = Versions { base: None, ours: ours.to_string(), theirs: theirs.to_string() };
            let longer = &mut |_: &[&str], all: Versions<Option<Value>>| {
                Ok([all.ours, all.theirs].into_iter().flatten().max_by_key(Value::as_u64))
            };
            json::merge(&texts, |_| false, longer).map(Some)
        }
        _ => Err(json::clash(format!("the two branches have `{}` differently", path.last().unwrap_or(&"")), &all)),
    }
}

/// The name stays with the side whose hand-written code uses it, and else with the side that still has commits to come.
fn part(work: &mut Work, catalog: &mut Catalog, Namesakes { id, theirs, file }: Namesakes, by_hand: &ByHand) {
    let mentions = |side: Side| {
        let mut own = by_hand.get(id.module()).into_iter().flatten().filter(|(of, _)| *of == side);
        own.any(|(_, unit)| unit.code.split(|c: char| !c.is_alphanumeric() && c != '_').any(|word| word == id.member()))
    };
    let has_more = work.merge.branches().is_some_and(|branches| branches.has_more_of_theirs);
    let renamed = if !mentions(Side::Ours) && (mentions(Side::Theirs) || has_more) { Side::Ours } else { Side::Theirs };
    let bound = catalog.bindings.iter().flat_map(|(owner, steps)| steps.iter().map(move |step| (owner, step)));
    let moving: Vec<(String, String, Binding)> = bound
        .filter(|(_, (_, binding))| binding.element() == Some(&id))
        .filter(|(owner, (key, binding))| is_bound_on_our_side(work, owner, key, binding) == (renamed == Side::Ours))
        .map(|(owner, (key, binding))| (owner.clone(), key.clone(), binding.clone()))
        .collect();

    let Some(ours) = catalog.elements.get_mut(id.module()).and_then(|members| members.get_mut(id.member())) else {
        return;
    };
    let is_other_locator = ours.locator != theirs.locator;
    let element = if renamed == Side::Ours { std::mem::replace(ours, theirs) } else { theirs };
    let new = catalog.add_element(id.module(), id.member(), element);
    moving.iter().for_each(|(owner, key, binding)| catalog.bind(owner, key, binding.to(new.clone())));
    if is_other_locator && !moving.is_empty() {
        let owners = Vec::from_iter(BTreeSet::from_iter(moving.iter().map(|(owner, ..)| owner.as_str()))).join(", ");
        let message = format!("each branch had its own `{}`, so that of {owners} is now `{}`", id.0, new.member());
        let help = "generated code follows; change the name in code that you wrote for that element";
        work.result.warnings.push(Diagnostic::warning(code::MERGE_SETTLED, message).help(help).in_file(file));
    }
}

fn is_bound_on_our_side(work: &Work, owner: &str, key: &str, binding: &Binding) -> bool {
    let file = stored::part_file(&work.project.config.settings.paths.catalog_file, owner);
    let text = work.merge.text_on(Side::Ours, &file).unwrap_or_default();
    binding_in(&SourceFile::new(file, text), owner, key).as_ref() == Some(binding)
}

/// In the file of one Journey or flow.
pub(super) fn binding_in(file: &SourceFile, owner: &str, key: &str) -> Option<Binding> {
    let mut catalog = Catalog::default();
    catalog.add_part(owner, file).ok()?;
    catalog.bindings.remove(owner)?.remove(key)
}
