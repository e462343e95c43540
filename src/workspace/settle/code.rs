//! Generated code and the registry, which says what in it is a person's.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;

use super::{Unsettled, Work};
use crate::compile::emit::registry::Registry;
use crate::compile::reconcile::feature_digest;
use crate::source::conflict::{Clash, Side, Versions, json, merge_lines};
use crate::source::{Diagnostic, SourceFile, stored};
use crate::ts::{self, Overruled, Unit};

/// By module, the members that a person wrote or edited on one side and that the other does not have so.
pub(super) type ByHand = BTreeMap<String, Vec<(Side, Unit)>>;

pub(super) fn settle(work: &mut Work, records: &[&Unsettled], code: &[&Unsettled]) -> Result<ByHand, Diagnostic> {
    let mut sides = Vec::new();
    for one in records {
        work.settle(one, |texts| {
            let registry = |text: String| Registry::parse(&SourceFile::new(&one.file.path, text)).ok();
            let favouring = |side| merge_records(texts, side).ok().and_then(registry);
            sides.extend([Side::Ours, Side::Theirs].into_iter().filter_map(|side| Some((side, favouring(side)?))));
            merge_records(texts, Side::Ours)
        })?;
    }
    if work.result.is_stuck || records.is_empty() && code.is_empty() {
        return Ok(ByHand::new());
    }
    let mut registry = work.project.registry()?;
    for (_, side) in &sides {
        registry = Registry { journeys: registry.journeys.clone(), ..registry.while_replacing(side) };
    }
    let contested: BTreeSet<&String> =
        sides.iter().flat_map(|(_, side)| side.modules.keys().chain(side.specs.keys())).collect();
    for path in contested.into_iter().filter(|path| code.iter().all(|one| one.file.path != **path)) {
        adopt_mixed(work, &mut registry, path)?;
    }

    let mut by_hand = ByHand::new();
    let is_foundation = |path: &String| registry.foundation.values().any(|file| file == path);
    let is_known =
        |path| registry.modules.contains_key(path) || registry.specs.contains_key(path) || is_foundation(path);
    for one in Vec::from_iter(code.iter().filter(|one| is_known(&one.file.path))) {
        let (path, mut overruled) = (&one.file.path, Vec::new());
        let generated = generated_digests(work, &registry, path);
        if let (Some(module), Some(texts)) = (registry.modules.get(path), &one.versions) {
            by_hand.insert(module.key.clone(), new_by_hand(path, texts, &generated));
        }
        work.settle(one, |texts| match path.ends_with(".feature") {
            true => merge_feature(texts, &generated),
            false => ts::merge_branches(path, texts, &|digest| generated.contains(digest)).map(|merged| {
                overruled = merged.overruled;
                merged.text
            }),
        })?;
        own(&mut registry, path, generated);
        overruled.into_iter().for_each(|member| note_overruled(&mut registry, path, member, &sides));
    }
    let changes = work.project.registry_changes(&registry)?;
    work.take_in(changes);
    Ok(by_hand)
}

/// A record that both sides changed is about to be made again, so one is as good as the other.
fn merge_records(texts: &Versions<String>, side: Side) -> Result<String, Clash> {
    let opens = |path: &[&str]| matches!(path, [_] | ["modules", _] | ["modules", _, "members" | "imports"]);
    let either = &mut |_: &[&str], all: Versions<Option<Value>>| Ok(all.side(side).clone().or(all.ours).or(all.theirs));
    // With no base nothing is dropped. A record whose code is gone is dropped later.
    Ok(json::merge(&Versions { base: None, ..texts.clone() }, opens, either)?.to_string())
}

fn recorded(registry: &Registry, path: &str) -> BTreeSet<String> {
    let (module, spec) = (registry.modules.get(path), registry.specs.get(path));
    module.map(|record| record.ours()).or(spec.map(|record| record.ours())).unwrap_or_default().digests
}

/// Where git merged the records without a conflict, only the branches' own still have every digest.
fn generated_digests(work: &Work, registry: &Registry, path: &str) -> BTreeSet<String> {
    let shared = &work.project.config.settings.paths.registry_file;
    let home = registry.part_with(path).map_or(shared.clone(), |part| stored::part_file(shared, &part));
    let on = |side| Registry::parse(&SourceFile::new(&home, work.merge.text_on(side, &home)?)).ok();
    let sides: Vec<Registry> = [Side::Ours, Side::Theirs].into_iter().filter_map(on).collect();
    sides.iter().chain([registry]).flat_map(|registry| recorded(registry, path)).collect()
}

/// Has the record of `path` own these too, until it is next generated.
fn own(registry: &mut Registry, path: &str, digests: impl IntoIterator<Item = String>) {
    let known = recorded(registry, path);
    let module = registry.modules.get_mut(path).map(|record| &mut record.earlier);
    if let Some(earlier) = module.or(registry.specs.get_mut(path).map(|record| &mut record.earlier)) {
        earlier.extend(digests.into_iter().filter(|digest| !known.contains(digest)));
    }
}

fn units(path: &str, text: &str) -> Vec<Unit> {
    match path.ends_with(".feature") {
        true => vec![Unit { name: String::new(), code: text.to_owned(), digest: feature_digest(text) }],
        false => ts::units(&SourceFile::new(path, text)),
    }
}

/// Where git has joined two generated versions without a conflict, the result is neither's, and still no person's.
fn adopt_mixed(work: &Work, registry: &mut Registry, path: &str) -> Result<(), Diagnostic> {
    let Some(file) = work.project.source(path)? else { return Ok(()) };
    let known = recorded(registry, path);
    let unknown = Vec::from_iter(units(path, &file.text).into_iter().filter(|unit| !known.contains(&unit.digest)));
    if unknown.is_empty() {
        return Ok(());
    }
    let sides = [Side::Ours, Side::Theirs].map(|side| units(path, &work.merge.text_on(side, path).unwrap_or_default()));
    let generated = sides.iter().flatten().filter(|unit| known.contains(&unit.digest));
    let is_mixed = |unit: &Unit| {
        let sources = Vec::from_iter(generated.clone().filter(|source| source.name == unit.name));
        let lines: BTreeSet<&str> = sources.iter().flat_map(|source| source.code.lines()).collect();
        sources.len() == 2 && unit.code.lines().all(|line| lines.contains(line))
    };
    own(registry, path, unknown.into_iter().filter(is_mixed).map(|unit| unit.digest));
    Ok(())
}

fn new_by_hand(path: &str, texts: &Versions<String>, generated: &BTreeSet<String>) -> Vec<(Side, Unit)> {
    let Versions { ours, theirs, .. } = texts.map(|text| units(path, text));
    let digests = |units: &[Unit]| BTreeSet::from_iter(units.iter().map(|unit| unit.digest.clone()));
    let shared = &digests(&ours) & &digests(&theirs);
    let all =
        ours.into_iter().map(|unit| (Side::Ours, unit)).chain(theirs.into_iter().map(|unit| (Side::Theirs, unit)));
    all.filter(|(_, unit)| !generated.contains(&unit.digest) && !shared.contains(&unit.digest)).collect()
}

/// A feature file is ours whole or not at all.
fn merge_feature(texts: &Versions<String>, generated: &BTreeSet<String>) -> Result<String, Clash> {
    match [&texts.ours, &texts.theirs].map(|text| generated.contains(&feature_digest(text))) {
        [_, true] => Ok(texts.ours.clone()),
        [true, false] => Ok(texts.theirs.clone()),
        [false, false] => merge_lines(texts.map(String::as_str))
            .ok_or_else(|| Clash::between("this was edited by hand on both branches", &texts.ours, &texts.theirs)),
    }
}

/// The record goes back to what the person's version was made from, so that `gen` shows them the newer one.
fn note_overruled(registry: &mut Registry, path: &str, member: Overruled, sides: &[(Side, Registry)]) {
    let Some(record) = registry.modules.get_mut(path).and_then(|module| module.members.get_mut(&member.name)) else {
        return;
    };
    let mut own_side = sides.iter().filter(|(side, _)| *side == member.by);
    if let Some(own) = own_side.find_map(|(_, side)| side.modules.get(path)?.members.get(&member.name)) {
        *record = own.clone();
    }
    if let Some(digest) = member.base.unwrap_or(Some(String::new())) {
        record.digest = digest;
    }
}
