//! Writes prepared changes so that a crash at any moment loses nothing, and takes them back.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::path::PathBuf;

use rayon::prelude::*;

use super::Prepared;
use crate::compile::reconcile::FileChange;
use crate::host::fs;
use crate::source::{Diagnostic, code, path};
use crate::workflow::project::Project;

/// Takes back one [`Prepared::write`].
pub struct Undo(Transaction<'static>);

struct Transaction<'a> {
    root: PathBuf,
    changes: Cow<'a, [FileChange]>,
    /// If the registry changes: its path, and its text while the other files change.
    registry: Option<(String, Cow<'a, [u8]>)>,
}

impl Prepared {
    /// The caller holds [`Project::lock`]. If a write fails, those before it are taken back as far as they can be.
    pub fn write(&self, project: &Project) -> Result<Undo, Diagnostic> {
        self.commit(project).map(|transaction| Undo(transaction.reversed()))
    }

    /// As [`Prepared::write`], without the copy of every file that undoing needs.
    pub fn write_for_good(&self, project: &Project) -> Result<(), Diagnostic> {
        self.commit(project).map(drop)
    }

    fn commit(&self, project: &Project) -> Result<Transaction<'_>, Diagnostic> {
        let registry = self.changes.iter().find(|change| change.path == project.config.settings.paths.registry_file);
        let registry = registry.map(|change| match change {
            FileChange { before: None, after: Some(first), .. } => (change.path.clone(), first.into()),
            _ => (
                change.path.clone(),
                self.new_registry.while_replacing(&self.old_registry).to_text().into_bytes().into(),
            ),
        });
        let transaction = Transaction { root: project.root.clone(), changes: (&self.changes).into(), registry };
        transaction.check()?;
        match transaction.apply() {
            Ok(()) => Ok(transaction),
            Err(error) => {
                let _ = transaction.reversed().apply();
                Err(error)
            }
        }
    }
}

impl Undo {
    /// The caller holds [`Project::lock`]. Fails, and changes nothing, if one of the files has changed since;
    /// generating again from the earlier inputs is then the way back.
    pub fn restore(&self) -> Result<(), Diagnostic> {
        self.0.check()?;
        self.0.apply()
    }
}

impl Transaction<'_> {
    /// The lock does not hold back a person's editor.
    fn check(&self) -> Result<(), Diagnostic> {
        self.changes.par_iter().try_for_each(|change| {
            let now = fs::read(&self.root.join(&change.path))?;
            if now == change.before || now == change.after {
                return Ok(());
            }
            Err(Diagnostic::error(
                code::MERGE_CONFLICT,
                format!("{} changed while the command ran, so nothing was written", change.path),
            )
            .help("run the command again")
            .in_file(&change.path))
        })
    }

    fn apply(&self) -> Result<(), Diagnostic> {
        let folders: BTreeSet<&str> = self.changes.iter().map(|change| path::parent(&change.path)).collect();
        folders.into_iter().for_each(|folder| fs::remove_drafts(&self.root.join(folder)));
        let is_registry = |change: &&FileChange| self.registry.as_ref().is_some_and(|(file, _)| *file == change.path);
        let (registry, files): (Vec<_>, Vec<_>) = self.changes.iter().partition(is_registry);
        if let Some((file, meanwhile)) = self.registry.as_ref().filter(|_| !files.is_empty()) {
            fs::replace(&self.root.join(file), meanwhile)?;
        }
        files.into_par_iter().try_for_each(|change| self.put(change))?;
        registry.into_iter().try_for_each(|change| self.put(change))
    }

    fn put(&self, change: &FileChange) -> Result<(), Diagnostic> {
        let file = self.root.join(&change.path);
        change.after.as_ref().map_or_else(|| fs::remove(&file), |bytes| fs::write(&file, bytes).map(drop))
    }

    fn reversed(self) -> Transaction<'static> {
        let mut changes = self.changes.into_owned();
        changes.iter_mut().for_each(|change| std::mem::swap(&mut change.before, &mut change.after));
        let registry = self.registry.map(|(file, meanwhile)| (file, meanwhile.into_owned().into()));
        Transaction { root: self.root, changes: changes.into(), registry }
    }
}
