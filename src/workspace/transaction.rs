//! The one writer of a set of files: all or none, and a crash at any moment loses nothing.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use rayon::prelude::*;

use crate::compile::reconcile::FileChange;
use crate::host::fs;
use crate::source::{Diagnostic, code, path};

/// Every `before` is what the file holds before the whole transaction.
pub struct Transaction<'a> {
    /// Written first, to stand only while `changes` are made.
    pub meanwhile: &'a [FileChange],
    pub changes: &'a [FileChange],
    /// The files that keep a record of the others, such as the registry.
    pub last: &'a [FileChange],
}

/// Puts each text at its path from `root`, whatever is there.
pub fn write_files<'a>(root: &Path, files: impl Iterator<Item = (&'a String, &'a String)>) -> Result<(), Diagnostic> {
    let change = |(path, text): (&String, &String)| {
        Ok(FileChange { path: path.clone(), before: fs::read(&root.join(path))?, after: Some(text.clone().into()) })
    };
    Transaction::of(&files.map(change).collect::<Result<Vec<_>, Diagnostic>>()?).commit(root)
}

/// Makes all the changes, and last those of the files that keep a record of the others.
pub fn write_records_last(
    root: &Path,
    all: impl IntoIterator<Item = FileChange>,
    is_record: impl Fn(&String) -> bool,
) -> Result<(), Diagnostic> {
    let (last, changes): (Vec<_>, Vec<_>) = all.into_iter().partition(|change| is_record(&change.path));
    Transaction { meanwhile: &[], changes: &changes, last: &last }.commit(root)
}

impl<'a> Transaction<'a> {
    pub fn of(changes: &'a [FileChange]) -> Self {
        Self { meanwhile: &[], changes, last: &[] }
    }

    /// If a write fails, files and folders are put back as far as they can be.
    pub fn commit(&self, root: &Path) -> Result<(), Diagnostic> {
        let disk = fs::Glance::default();
        let pending = pending(root, &disk, self.changes)?;
        self::pending(root, &disk, self.last)?;
        let parents: BTreeSet<&str> =
            pending.iter().copied().chain(self.last).map(|one| path::parent(&one.path)).collect();
        let parents: Vec<_> = parents.into_iter().map(|folder| root.join(folder)).collect();
        let folders: BTreeSet<&Path> = parents.iter().flat_map(|folder| folder.ancestors()).collect();
        let new_folders: Vec<&Path> = folders.into_iter().filter(|folder| disk.lacks(folder)).collect();

        self.apply(root, &pending, |change| &change.after).inspect_err(|_| {
            let is_written = |change: &&FileChange| fs::read(&root.join(&change.path)).as_ref() == Ok(&change.after);
            let written: Vec<&FileChange> = pending.iter().copied().filter(is_written).collect();
            let _ = self.apply(root, &written, |change| &change.before);
            new_folders.iter().rev().for_each(|folder| drop(std::fs::remove_dir(folder)));
        })
    }

    /// Brings `changes` and the records to one `side`.
    fn apply(
        &self,
        root: &Path,
        changes: &[&FileChange],
        side: fn(&FileChange) -> &Option<Vec<u8>>,
    ) -> Result<(), Diagnostic> {
        let put = |change: &FileChange, bytes: &Option<Vec<u8>>, may_hold_them: bool| {
            let file = root.join(&change.path);
            match bytes {
                Some(bytes) if change.before.is_none() && fs::try_create(&file, bytes) => Ok(()),
                _ if may_hold_them && fs::read(&file)? == *bytes => Ok(()),
                Some(bytes) => fs::replace(&file, bytes),
                None => fs::remove(&file),
            }
        };
        let mut standing = BTreeMap::new();
        if !changes.is_empty() {
            self.meanwhile.par_iter().try_for_each(|change| put(change, &change.after, true))?;
            standing.extend(self.meanwhile.iter().map(|change| (&change.path, &change.after)));
            changes.par_iter().try_for_each(|change| put(change, side(change), false))?;
        }
        let last = self.last.par_iter().filter(|change| standing.get(&change.path) != Some(&side(change)));
        last.try_for_each(|change| put(change, side(change), true))?;
        let settled: BTreeSet<&String> = self.last.iter().map(|change| &change.path).collect();
        let mut passing = self.meanwhile.iter().filter(|change| !settled.contains(&change.path));
        passing.try_for_each(|change| put(change, &change.before, true))
    }
}

/// The changes that are still to be made. The lock does not hold back a person's editor.
fn pending<'a>(root: &Path, disk: &fs::Glance, changes: &'a [FileChange]) -> Result<Vec<&'a FileChange>, Diagnostic> {
    let keep = |change: &'a FileChange| match disk.read(&root.join(&change.path)) {
        Ok(now) if now == change.after => None,
        Ok(now) if now == change.before => Some(Ok(change)),
        Ok(_) => {
            let message = format!("{} changed while the command ran, so nothing was written", change.path);
            let conflict = Diagnostic::error(code::MERGE_CONFLICT, message);
            Some(Err(conflict.help("run the command again").in_file(&change.path)))
        }
        Err(error) => Some(Err(error)),
    };
    changes.par_iter().filter_map(keep).collect()
}
