//! Merges one generated file, and works out its new record.

use std::collections::{BTreeMap, BTreeSet};

use super::{Draft, Input};
use crate::compile::emit::registry::{MemberRecord, ModuleRecord, SpecRecord};
use crate::compile::emit::{MemberInfo, Module, Spec};
use crate::config::Regeneration;
use crate::source::{Diagnostic, SourceFile, Span, code};
use crate::ts::{MemberState, MergedMember, PrintedBlock, merge_block, merge_object, token_digest};

pub struct ModuleOutcome {
    /// Each `scope.module.member`, like `persons_members`.
    written: BTreeSet<String>,
    head_changed: bool,
    pub persons_members: Vec<String>,
    pub clashes: Vec<Diagnostic>,
    /// The file's members that no Journey wants.
    pub others: Vec<MergedMember>,
}

impl ModuleOutcome {
    /// Another Journey's new member does not make this one's code stale.
    pub fn is_stale_for(&self, spec: &Spec) -> bool {
        self.head_changed || spec.members.iter().any(|member| self.written.contains(member))
    }
}

pub fn merge_spec(
    input: &Input,
    path: &str,
    wanted: &PrintedBlock,
    journey: Option<&str>,
) -> Result<(Draft, SpecRecord), Diagnostic> {
    input.files.check_interrupt()?;
    let existing = input.files.read(path)?.map(|text| SourceFile::new(path, text));
    let ours = input.registry.specs.get(path).map(SpecRecord::ours).unwrap_or_default();
    let merged = merge_block(existing.as_ref(), wanted, &ours)?;
    let (block, journey) = (wanted.id.clone(), journey.map(str::to_owned));
    let record = SpecRecord { block, journey, digest: merged.digest, head: merged.head, earlier: Vec::new() };
    Ok((Draft { before: existing.map(|file| file.text), after: Some(merged.text) }, record))
}

pub fn merge_module(input: &Input, module: &Module) -> Result<(Draft, ModuleRecord, ModuleOutcome), Diagnostic> {
    input.files.check_interrupt()?;
    let existing = input.files.read(&module.path)?.map(|text| SourceFile::new(&module.path, text));
    let unrecorded = ModuleRecord::default();
    let old = input.registry.modules.get(&module.path).unwrap_or(&unrecorded);
    let add_markers = input.settings.generation.regeneration_strategy == Regeneration::Blocks;
    let mut merged = merge_object(existing.as_ref(), &module.file, (&module.key, add_markers), &old.ours())?;
    let others = merged.members.split_off(module.file.members.len());

    let infos: BTreeMap<&str, &MemberInfo> = module.members.iter().map(|info| (info.name.as_str(), info)).collect();
    let mut members = kept_records(old, &others);
    let mut outcome = ModuleOutcome {
        written: BTreeSet::new(),
        head_changed: false,
        persons_members: Vec::new(),
        clashes: Vec::new(),
        others,
    };
    for (member, wanted) in merged.members.iter().zip(&module.file.members) {
        let id = || format!("{}.{}", module.key, member.name);
        let mut record = fresh_record(member, infos.get(member.name.as_str()).copied());
        match (&member.state, &existing) {
            (MemberState::Written, _) => _ = outcome.written.insert(id()),
            (MemberState::Theirs { digest, diff }, Some(file)) => {
                outcome.persons_members.push(id());
                let base = unsettled_base(old.members.get(&member.name), &member.digest, digest);
                if let Some(base) = base.filter(|base| *base != digest_without_comments(&wanted.code)) {
                    (record.digest, record.clash) = (base, Some(digest.clone()));
                    outcome
                        .clashes
                        .push(clash(&module.file.object, &member.name, diff).at(file, Span::at(member.offset)));
                }
            }
            _ => {}
        }
        members.insert(member.name.clone(), record);
    }

    let draft = Draft { before: existing.map(|file| file.text), after: Some(merged.text) };
    outcome.head_changed = draft.is_changed() && outcome.written.is_empty();
    let (key, object) = (module.key.clone(), module.file.object.clone());
    Ok((draft, ModuleRecord { key, object, head: merged.head, members, earlier: Vec::new() }, outcome))
}

fn fresh_record(member: &MergedMember, info: Option<&MemberInfo>) -> MemberRecord {
    MemberRecord {
        key: info.map_or(&member.name, |info| &info.key).clone(),
        digest: member.digest.clone(),
        provisional: info.is_some_and(|info| info.provisional),
        debt: info.and_then(|info| info.debt.clone()),
        clash: None,
    }
}

/// A member keeps its record, and so its name, for as long as it is in the file.
pub fn kept_records(old: &ModuleRecord, others: &[MergedMember]) -> BTreeMap<String, MemberRecord> {
    let kept = |member: &MergedMember| {
        let record = old.members.get(&member.name)?;
        let digest = if member.digest.is_empty() { &record.digest } else { &member.digest };
        Some((member.name.clone(), MemberRecord { digest: digest.clone(), ..record.clone() }))
    };
    others.iter().filter_map(kept).collect()
}

/// A person's version clashes when ours has moved on since they made theirs, and until they next touch it.
/// Gives the digest of the version that they started from.
fn unsettled_base(old: Option<&MemberRecord>, ours: &str, theirs: &str) -> Option<String> {
    let Some(old) = old else { return Some(String::new()) };
    let was_touched_since = old.clash.as_ref().is_some_and(|seen| seen != theirs);
    (old.digest != ours && !was_touched_since).then(|| old.digest.clone())
}

/// The first release wrote a flow without its sentences. Their coming is no reason to ask for a person's attention.
fn digest_without_comments(code: &str) -> String {
    token_digest(&code.split_inclusive('\n').filter(|line| !line.trim_start().starts_with("//")).collect::<String>())
}

fn clash(object: &str, name: &str, diff: &str) -> Diagnostic {
    let message = format!("your `{object}.{name}` is kept and used, but the Journeys now ask for something else");
    Diagnostic::warning(code::MERGE_CONFLICT, message).help(format!(
        "to take the generated version, delete yours; to keep yours, edit it (a comment will do). The difference:\n{diff}"
    ))
}
