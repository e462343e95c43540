//! What `gen` does about a git merge, before it generates.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};

use super::GenerateOptions;
use crate::compile::reconcile::FileChange;
use crate::host::Session;
use crate::source::{Diagnostic, code, count};
use crate::workspace::{Location, Prepared, Project, Settlement, locate};

pub fn settle(location: &Location, written: bool, session: &Session) -> Result<Settlement, Diagnostic> {
    let mut project = locate(location, session)?.with_instance(location)?;
    project.load_settings()?;
    let mut merge = project.settlement(session)?;
    if written && !merge.changes.is_empty() {
        // Another command may have got there first.
        let _lock = project.lock()?;
        merge = project.settlement(session)?;
        project.write_settlement(&merge)?;
    }
    Ok(merge)
}

/// The project as it is with the merge settled.
pub fn open(location: &Location, merge: &Settlement, written: bool, session: &Session) -> Result<Project, Diagnostic> {
    if written || merge.changes.is_empty() {
        return Project::open(location, session);
    }
    let overlay = merge.changes.iter().map(|change| (change.path.clone(), change.after.clone())).collect();
    Project { overlay, ..locate(location, session)? }.load()
}

/// Those of settling and of generating, each file once.
pub fn changes<'a>(merge: &'a Settlement, prepared: &'a Prepared) -> Vec<Cow<'a, FileChange>> {
    let mut settled: BTreeMap<&str, &FileChange> = merge.changes.iter().map(|change| (&*change.path, change)).collect();
    let joined = |change: &'a FileChange| match settled.remove(&*change.path) {
        Some(first) => Cow::Owned(FileChange { before: first.before.clone(), ..change.clone() }),
        None => Cow::Borrowed(change),
    };
    let mut all: Vec<_> = prepared.all_changes().map(joined).collect();
    all.extend(settled.into_values().map(Cow::Borrowed));
    all
}

/// A conflict that is named takes the place of the errors that its markers cause.
pub fn with_findings(merge: Settlement, mut others: Vec<Diagnostic>, options: &GenerateOptions) -> Vec<Diagnostic> {
    let left_alone: BTreeSet<&String> = merge.conflicts.iter().flat_map(|conflict| &conflict.file).collect();
    others.retain(|found| found.file.as_ref().is_none_or(|file| !left_alone.contains(file)));
    let unsettled = |change: &FileChange| {
        let error = Diagnostic::error(code::STALE, format!("a merge has left {} unsettled", change.path));
        error.in_file(&change.path).help("run `artk-autogen gen` and commit the result")
    };
    if options.check {
        others.extend(merge.changes.iter().map(unsettled));
    } else if !options.dry_run && !merge.changes.is_empty() {
        let note = Diagnostic::info(
            code::MERGE_SETTLED,
            format!("the merge was settled in {}", count(merge.changes.len(), "file")),
        );
        others.push(note.help("`git add` the changes, and go on with the merge"));
    }
    [merge.conflicts, merge.warnings, others].concat()
}
