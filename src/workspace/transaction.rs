//! The one writer of a set of files: all or none, and a crash at any moment loses nothing.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

use rayon::prelude::*;

use crate::compile::reconcile::FileChange;
use crate::host::fs;
use crate::source::{Diagnostic, code, path};

/// So few files are written sooner than a person would mind.
const FEW_FILES: usize = 1000;

/// For what must be written whole, Ctrl-C or not.
pub static NEVER: AtomicBool = AtomicBool::new(false);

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
        self.commit_unless(root, &NEVER)
    }

    /// Once `is_interrupted` is set, it stops between two files, unless few are left. What is written then stays, as
    /// after a crash, since putting it back would take as long as going on.
    pub fn commit_unless(&self, root: &Path, is_interrupted: &AtomicBool) -> Result<(), Diagnostic> {
        let disk = fs::Glance::default();
        let pending = pending(root, &disk, self.changes)?;
        self::pending(root, &disk, self.last)?;
        let parents: BTreeSet<&str> =
            pending.iter().copied().chain(self.last).map(|one| path::parent(&one.path)).collect();
        let parents: Vec<_> = parents.into_iter().map(|folder| root.join(folder)).collect();
        let folders: BTreeSet<&Path> = parents.iter().flat_map(|folder| folder.ancestors()).collect();
        let new_folders: Vec<&Path> = folders.into_iter().filter(|folder| disk.lacks(folder)).collect();

        self.apply(root, &pending, |change| &change.after, is_interrupted).inspect_err(|error| {
            if error.code == code::INTERRUPTED {
                return;
            }
            let is_written = |change: &&FileChange| fs::read(&root.join(&change.path)).as_ref() == Ok(&change.after);
            let written: Vec<&FileChange> = pending.iter().copied().filter(is_written).collect();
            let _ = self.apply(root, &written, |change| &change.before, &NEVER);
            new_folders.iter().rev().for_each(|folder| drop(std::fs::remove_dir(folder)));
        })
    }

    /// Brings `changes` and the records to one `side`.
    fn apply(
        &self,
        root: &Path,
        changes: &[&FileChange],
        side: fn(&FileChange) -> &Option<Vec<u8>>,
        is_interrupted: &AtomicBool,
    ) -> Result<(), Diagnostic> {
        let meanwhile = if changes.is_empty() { &[] } else { self.meanwhile };
        let standing: BTreeMap<_, _> = meanwhile.iter().map(|change| (&change.path, &change.after)).collect();
        let last: Vec<_> =
            self.last.iter().filter(|change| standing.get(&change.path) != Some(&side(change))).collect();
        let (all, begun) = (meanwhile.len() + changes.len() + last.len(), AtomicUsize::new(0));
        let put = |change: &FileChange, bytes: &Option<Vec<u8>>, is_record: bool| {
            if is_interrupted.load(Ordering::Relaxed) && begun.load(Ordering::Relaxed) + FEW_FILES < all {
                let stop = Diagnostic::error(code::INTERRUPTED, "interrupted before all files were written");
                return Err(stop.help("each file is whole; run the command again to write the rest"));
            }
            begun.fetch_add(1, Ordering::Relaxed);
            let file = root.join(&change.path);
            // Writing many files takes seconds, in which a person may save one.
            let is_unedited = || match is_record {
                true => Ok(()),
                false => is_pending(change, fs::read(&file)?).map(drop),
            };
            match bytes {
                Some(bytes) if change.before.is_none() && fs::try_create(&file, bytes) => Ok(()),
                _ if is_record && fs::read(&file)? == *bytes => Ok(()),
                Some(bytes) => fs::replace_if(&file, bytes, is_unedited),
                None => is_unedited().and_then(|()| fs::remove(&file)),
            }
        };
        meanwhile.par_iter().try_for_each(|change| put(change, &change.after, true))?;
        changes.par_iter().try_for_each(|change| put(change, side(change), false))?;
        last.par_iter().try_for_each(|change| put(change, side(change), true))?;
        let settled: BTreeSet<&String> = self.last.iter().map(|change| &change.path).collect();
        let mut passing = self.meanwhile.iter().filter(|change| !settled.contains(&change.path));
        passing.try_for_each(|change| put(change, &change.before, true))
    }
}

fn pending<'a>(root: &Path, disk: &fs::Glance, changes: &'a [FileChange]) -> Result<Vec<&'a FileChange>, Diagnostic> {
    let keep = |change: &'a FileChange| Ok(is_pending(change, disk.read(&root.join(&change.path))?)?.then_some(change));
    changes.par_iter().filter_map(|change| keep(change).transpose()).collect()
}

/// Whether the change is still to be made to a file that holds `now`. The lock does not hold back a person's editor.
fn is_pending(change: &FileChange, now: Option<Vec<u8>>) -> Result<bool, Diagnostic> {
    if now == change.after || now == change.before {
        return Ok(now != change.after);
    }
    let message = format!("{} changed while the command ran, so nothing was written", change.path);
    Err(Diagnostic::error(code::MERGE_CONFLICT, message).help("run the command again").in_file(&change.path))
}

#[test]
fn a_file_that_is_saved_once_the_writing_has_begun_is_kept() {
    let text = |text: &str| Some(Vec::from(text));
    for (before, after) in [(text("old"), text("new")), (None, text("new")), (text("old"), None)] {
        let folder = tempfile::tempdir().unwrap();
        let (root, change) = (folder.path(), FileChange { path: "a.md".into(), before, after });
        std::fs::write(root.join("a.md"), "saved").unwrap();
        let ending = Transaction::of(&[]).apply(root, &[&change], |change| &change.after, &NEVER);
        assert_eq!(ending.unwrap_err().code, code::MERGE_CONFLICT);
        assert_eq!(fs::read(&root.join("a.md")).unwrap(), text("saved"));
        assert_eq!(std::fs::read_dir(root).unwrap().count(), 1);
    }
}
