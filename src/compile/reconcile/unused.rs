//! Finds the specs and members that no Journey needs any more, and removes those that may go.

use std::collections::{BTreeMap, BTreeSet};

use schemars::JsonSchema;
use serde::Serialize;

use super::merge::kept_records;
use super::references::{Candidate, References};
use super::{Draft, Modules, Work};
use crate::compile::emit::registry::{ModuleRecord, SpecRecord};
use crate::source::{Diagnostic, SourceFile, Span};
use crate::ts::{MemberState, MergedMember, PrintedObject, is_wholly_ours, merge_object, remove_members};

/// Something that was generated or grounded, and that no Journey needs any more.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
pub struct UnusedItem {
    pub kind: UnusedKind,
    pub file: String,
    /// The member, the entry, or the Journey that the file was for.
    pub name: String,
    /// It holds a person's work, so it is never removed.
    pub edited: bool,
    pub removed: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum UnusedKind {
    Spec,
    Member,
    CatalogEntry,
    Fingerprints,
}

/// The generated files, by their paths in lower case.
type Folded = BTreeMap<String, String>;

pub fn sweep(work: &mut Work, modules: &Modules) -> Result<(), Diagnostic> {
    let input = work.input;
    let folded: Folded = work.drafts.keys().map(|file| (file.to_ascii_lowercase(), file.clone())).collect();
    for (file, record) in &input.registry.specs {
        if !work.drafts.contains_key(file) && is_orphan(work, file, record) {
            input.files.check_interrupt()?;
            sweep_spec(work, file, record, &folded)?;
        }
    }
    let mut candidates = Vec::new();
    for module in &input.generated.modules {
        if let Some(Ok(outcome)) = modules.get(module.key.as_str()) {
            candidates.extend(candidates_among(work, &module.path, &outcome.others));
        }
    }
    let vanished = vanished_modules(work);
    for file in &vanished {
        let members = read_vanished(work, file, &folded)?;
        candidates.extend(candidates_among(work, file, &members));
    }
    if !candidates.is_empty() {
        sweep_members(work, &candidates)?;
    }
    vanished.iter().for_each(|file| drop_if_empty(work, file));
    Ok(())
}

fn is_orphan(work: &Work, file: &str, record: &SpecRecord) -> bool {
    let Some(id) = &record.journey else {
        return work.input.expected.is_some() && work.input.generated.extra.iter().all(|(extra, _)| extra != file);
    };
    let has_moved = work.result.registry.journeys.get(id).is_some_and(|journey| journey.spec != file);
    match work.input.expected {
        Some(expected) => has_moved || !expected.contains(id),
        None => has_moved && work.input.journeys.iter().any(|journey| journey.id == *id),
    }
}

fn sweep_spec(work: &mut Work, path: &str, record: &SpecRecord, folded: &Folded) -> Result<(), Diagnostic> {
    if let Some(text) = read_unless_renamed_by_case(work, path, folded)? {
        let file = SourceFile::new(path, text);
        let edited = match path.ends_with(".feature") {
            true => !super::bdd::is_ours(&file.text, record),
            false => !is_wholly_ours(&file, &record.block, None, &record.ours()),
        };
        let removed = work.input.prune && !edited;
        let name = record.journey.as_ref().unwrap_or(&record.block).clone();
        work.result.unused.push(UnusedItem { kind: UnusedKind::Spec, file: path.to_owned(), name, edited, removed });
        if !removed {
            return Ok(());
        }
        work.drafts.insert(file.path, Draft { before: Some(file.text), after: None });
    }
    work.result.registry.specs.remove(path);
    let journeys = &mut work.result.registry.journeys;
    if let Some(id) = record.journey.as_ref().filter(|id| journeys.get(*id).is_some_and(|journey| journey.spec == path))
    {
        journeys.remove(id);
    }
    Ok(())
}

/// On a disk that ignores case, the old name and the new one are one file, which must not be deleted.
fn read_unless_renamed_by_case(work: &Work, path: &str, folded: &Folded) -> Result<Option<String>, Diagnostic> {
    let text = work.input.files.read(path)?;
    let is_same_file = folded.get(&path.to_ascii_lowercase()).is_some_and(|other| work.drafts[other].before == text);
    Ok(text.filter(|_| !is_same_file))
}

/// Recorded modules that this run did not generate, and would have if they were wanted.
fn vanished_modules(work: &Work) -> Vec<String> {
    let input = work.input;
    let records = input.journeys.iter().filter_map(|journey| input.registry.journeys.get(&journey.id));
    let used_before: BTreeSet<&String> = records.flat_map(|journey| &journey.modules).collect();
    let generated: BTreeSet<&String> = input.generated.modules.iter().map(|module| &module.path).collect();
    let has_vanished = |(path, module): &(&String, &ModuleRecord)| {
        !generated.contains(path) && (input.expected.is_some() || used_before.contains(&module.key))
    };
    input.registry.modules.iter().filter(has_vanished).map(|(path, _)| path.clone()).collect()
}

/// The members of a module that is not wanted at all. One that cannot be read is left as it is.
fn read_vanished(work: &mut Work, path: &str, folded: &Folded) -> Result<Vec<MergedMember>, Diagnostic> {
    let Some(text) = read_unless_renamed_by_case(work, path, folded)? else {
        work.result.registry.modules.remove(path);
        return Ok(Vec::new());
    };
    let (file, old) = (SourceFile::new(path, text), &work.input.registry.modules[path]);
    let nothing = PrintedObject { object: old.object.clone(), ..PrintedObject::default() };
    let Ok(merged) = merge_object(Some(&file), &nothing, (&old.key, false), &old.ours()) else { return Ok(Vec::new()) };
    let record = ModuleRecord { members: kept_records(old, &merged.members), ..old.clone() };
    work.result.registry.modules.insert(path.to_owned(), record);
    work.drafts.insert(file.path, Draft { before: Some(file.text.clone()), after: Some(file.text) });
    Ok(merged.members)
}

/// Those that we generated once. What a person wrote from the start is none of our business.
fn candidates_among(work: &Work, path: &str, members: &[MergedMember]) -> Vec<Candidate> {
    // They come in the order of the file.
    let mut searched = 0;
    let candidate = |member: &MergedMember| {
        let module =
            work.result.registry.modules.get(path).filter(|module| module.members.contains_key(&member.name))?;
        let text = work.drafts.get(path)?.after.as_ref()?;
        let span = match &member.state {
            MemberState::Unwanted(code) => {
                text[searched..].find(code).map(|at| Span::new(searched + at, searched + at + code.len()))
            }
            _ => None,
        };
        searched = span.map_or(searched, |span| span.end);
        Some(Candidate { path: path.to_owned(), object: module.object.clone(), name: member.name.clone(), span })
    };
    members.iter().filter_map(candidate).collect()
}

fn sweep_members(work: &mut Work, candidates: &[Candidate]) -> Result<(), Diagnostic> {
    let references = References::find(work, candidates)?;
    let is_provisional =
        |candidate: &Candidate| work.result.registry.modules[&candidate.path].members[&candidate.name].provisional;
    let may_go =
        |index: &usize| candidates[*index].span.is_some() && (work.input.prune || is_provisional(&candidates[*index]));
    let going = references.unreachable((0..candidates.len()).filter(may_go).collect());

    let mut going_by_file: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
    for index in references.unreachable((0..candidates.len()).collect()) {
        let candidate @ Candidate { path, name, object, span } = &candidates[index];
        let (edited, removed) = (span.is_none(), going.contains(&index));
        if removed {
            going_by_file.entry(path).or_default().push(name);
        }
        // A default locator that grounding has replaced is no news.
        if edited || !is_provisional(candidate) {
            let (file, name) = (path.clone(), format!("{object}.{name}"));
            work.result.unused.push(UnusedItem { kind: UnusedKind::Member, file, name, edited, removed });
        }
    }
    going_by_file.into_iter().try_for_each(|(path, names)| remove(work, path, &names))
}

fn remove(work: &mut Work, path: &str, names: &[&str]) -> Result<(), Diagnostic> {
    let (Some(draft), Some(module)) = (work.drafts.get_mut(path), work.result.registry.modules.get_mut(path)) else {
        return Ok(());
    };
    let file = SourceFile::new(path, draft.after.take().unwrap_or_default());
    let (text, head) = remove_members(&file, (&module.object, &module.key), names, &module.ours())?;
    names.iter().for_each(|name| drop(module.members.remove(*name)));
    (draft.after, module.head) = (Some(text), head);
    Ok(())
}

/// With none of our members left, the file is deleted, or is a person's from now on.
fn drop_if_empty(work: &mut Work, path: &str) {
    let modules = &mut work.result.registry.modules;
    let Some(module) = modules.get(path).filter(|module| module.members.is_empty()) else { return };
    if let Some(draft) = work.drafts.get_mut(path) {
        let is_ours = |text: &mut String| {
            is_wholly_ours(&SourceFile::new(path, &**text), &module.key, Some(&module.object), &module.ours())
        };
        draft.after.take_if(is_ours);
    }
    modules.remove(path);
}
