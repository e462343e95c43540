//! The catalog entries and fingerprints that no Journey needs, and the warnings about all that is unused.

use std::collections::{BTreeMap, BTreeSet};

use super::{JourneySet, Prepared, Project};
use crate::catalog::{Catalog, ElementId};
use crate::compile::emit::registry::Registry;
use crate::compile::reconcile::{UnusedItem, UnusedKind};
use crate::source::{Diagnostic, code, has_errors, stored};

/// A file of which we cannot tell what it needs. A draft that never had code needs none.
pub fn unseen_journey<'a>(set: &'a JourneySet, registry: &Registry) -> Option<&'a str> {
    let invalid = set.all.iter().filter(|loaded| has_errors(&loaded.diagnostics)).map(|loaded| &loaded.journey);
    let mut in_use = invalid.filter(|journey| journey.status.is_ready() || registry.journeys.contains_key(&journey.id));
    set.unreadable.first().or_else(|| in_use.next().map(|journey| &journey.file.path)).map(String::as_str)
}

pub fn refusal(unseen: &str) -> Diagnostic {
    Diagnostic::error(code::JOURNEY_SCHEMA_INVALID, format!("nothing is pruned, since {unseen} has errors"))
        .help(format!("`artk-autogen validate {unseen}` shows them; repair or delete the file, and prune again"))
}

/// A draft or a deprecated Journey keeps its groundings, since only a running app can make them again.
pub fn sweep_groundings<'a>(
    project: &'a Project,
    mut owners: BTreeSet<&'a String>,
    catalog: &Catalog,
    registry: &Registry,
    prune: bool,
    prepared: &mut Prepared,
) -> Result<(), Diagnostic> {
    let paths = &project.config.settings.paths;
    owners.extend(project.config.journeys.flows.keys());
    let item = |kind, file: &str, name| UnusedItem { kind, file: file.to_owned(), name, edited: false, removed: prune };

    let mut kept = catalog.clone();
    let is_wanted = |owner: &String, key: &String| {
        owners.contains(owner) && prepared.generated.step_keys.get(owner).is_none_or(|keys| keys.contains(key))
    };
    let mut unused = remove_steps(&mut kept.bindings, is_wanted);
    unused.extend(remove_steps(&mut kept.witnesses, is_wanted));
    unused.extend(remove_steps(&mut kept.timing, is_wanted));
    unused.extend(remove_steps(&mut kept.readings, is_wanted));
    let in_part =
        |(owner, key): (String, String)| (stored::part_file(&paths.catalog_file, &owner), format!("{owner} {key}"));
    let mut unused: Vec<_> = unused.into_iter().map(in_part).collect();
    // Keys of format 1 say nothing of today's steps, so only their owner's end makes them unused.
    let mut former = remove_steps(&mut kept.former_bindings, |owner, _| owners.contains(owner));
    former.extend(remove_steps(&mut kept.former_timing, |owner, _| owners.contains(owner)));
    unused.extend(former.into_iter().map(|(owner, key)| (paths.catalog_file.clone(), format!("{owner} {key}"))));
    unused.extend(
        remove_unbound_elements(&mut kept).into_iter().map(|id| (project.elements_file(catalog, id.module()), id.0)),
    );
    if prune && !unused.is_empty() {
        prepared.store_catalog(project, kept)?;
    }
    prepared.unused.extend(unused.into_iter().map(|(file, name)| item(UnusedKind::CatalogEntry, &file, name)));

    let known = catalog.bindings.keys().chain(catalog.former_bindings.keys()).chain(registry.journeys.keys());
    for owner in project.with_fingerprints(known.filter(|owner| !owners.contains(owner)).collect())? {
        prepared.changes.extend(if prune { project.fingerprint_changes(owner, None)? } else { Vec::new() });
        prepared.unused.push(item(UnusedKind::Fingerprints, &project.fingerprint_file(owner), owner.clone()));
    }
    Ok(())
}

/// Returns the owner and the key of each that it removed.
fn remove_steps<T>(
    by_owner: &mut BTreeMap<String, BTreeMap<String, T>>,
    is_wanted: impl Fn(&String, &String) -> bool,
) -> BTreeSet<(String, String)> {
    let mut names = BTreeSet::new();
    for (owner, steps) in by_owner.iter_mut() {
        names.extend(steps.keys().filter(|key| !is_wanted(owner, key)).map(|key| (owner.clone(), key.clone())));
        steps.retain(|key, _| is_wanted(owner, key));
    }
    by_owner.retain(|_, steps| !steps.is_empty());
    names
}

fn remove_unbound_elements(catalog: &mut Catalog) -> Vec<ElementId> {
    let mut unbound = Vec::new();
    let bound: BTreeSet<&ElementId> = catalog
        .bindings
        .values()
        .chain(catalog.former_bindings.values())
        .flat_map(BTreeMap::values)
        .filter_map(|binding| binding.element())
        .collect();
    for (module, elements) in &mut catalog.elements {
        let is_bound = |name: &String| bound.contains(&ElementId::new(module, name));
        unbound.extend(elements.keys().filter(|name| !is_bound(name)).map(|name| ElementId::new(module, name)));
        elements.retain(|name, _| is_bound(name));
    }
    catalog.elements.retain(|_, elements| !elements.is_empty());
    catalog.in_shared_file.retain(|module| catalog.elements.contains_key(module));
    unbound
}

/// One warning for each file, or two where only some of it was edited.
pub fn warnings(unused: &[UnusedItem]) -> Vec<Diagnostic> {
    let mut groups: BTreeMap<(&str, bool), Vec<&UnusedItem>> = BTreeMap::new();
    for item in unused.iter().filter(|item| !item.removed) {
        groups.entry((&item.file, item.edited)).or_default().push(item);
    }
    let warning = |((file, edited), items): ((&str, bool), Vec<&UnusedItem>)| {
        let message = match items[0].kind {
            UnusedKind::Spec => format!("{file} is left over from {}, and Playwright still runs it", items[0].name),
            UnusedKind::Fingerprints => format!("{file} is left over from {}", items[0].name),
            UnusedKind::Member | UnusedKind::CatalogEntry => format!("no Journey uses {}", listed(&items)),
        };
        let help = match edited {
            true => "it was edited by hand, so it is never removed for you; delete it when you no longer need it",
            false => "remove it with `artk-autogen gen --prune`",
        };
        Diagnostic::warning(code::UNUSED, message).help(help).in_file(file)
    };
    groups.into_iter().map(warning).collect()
}

fn listed(items: &[&UnusedItem]) -> String {
    const MOST: usize = 5;
    let names: Vec<String> = items.iter().take(MOST).map(|item| format!("`{}`", item.name)).collect();
    match items.len().saturating_sub(MOST) {
        0 => names.join(", "),
        more => format!("{} and {more} more", names.join(", ")),
    }
}
