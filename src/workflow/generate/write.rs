//! Writes prepared changes so that a crash at any moment loses nothing, and takes them back.

use std::collections::BTreeSet;
use std::path::PathBuf;

use rayon::prelude::*;

use super::Prepared;
use crate::compile::reconcile::FileChange;
use crate::host::fs;
use crate::source::{Diagnostic, code, path};
use crate::workflow::project::Project;

/// Takes back one [`Prepared::write`].
pub struct Undo(Transaction);

#[derive(Clone)]
struct Transaction {
    root: PathBuf,
    files: Vec<FileChange>,
    /// The registry's change, and its text while the other files change.
    registry: Option<(FileChange, String)>,
}

impl Prepared {
    /// The caller holds [`Project::lock`]. If a write fails, those before it are taken back as far as they can be.
    pub fn write(&self, project: &Project) -> Result<Undo, Diagnostic> {
        let is_registry = |change: &FileChange| change.path == project.config.settings.paths.registry_file;
        let (mut registry, files): (Vec<_>, Vec<_>) = self.changes.iter().cloned().partition(is_registry);
        let registry =
            registry.pop().map(|change| (change, self.new_registry.while_replacing(&self.old_registry).to_text()));
        let transaction = Transaction { root: project.root.clone(), files, registry };
        transaction.check()?;
        let written = transaction.apply();
        let undo = Undo(transaction.reversed());
        match written {
            Ok(()) => Ok(undo),
            Err(error) => {
                let _ = undo.0.apply();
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

impl Transaction {
    fn changes(&self) -> Vec<&FileChange> {
        self.files.iter().chain(self.registry.as_ref().map(|(change, _)| change)).collect()
    }

    /// The lock does not hold back a person's editor.
    fn check(&self) -> Result<(), Diagnostic> {
        self.changes().into_par_iter().try_for_each(|change| {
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
        let folders: BTreeSet<&str> = self.changes().into_iter().map(|change| path::parent(&change.path)).collect();
        folders.into_iter().for_each(|folder| fs::remove_drafts(&self.root.join(folder)));
        if let Some((change, meanwhile)) = self.registry.as_ref().filter(|_| !self.files.is_empty()) {
            fs::replace(&self.root.join(&change.path), meanwhile.as_bytes())?;
        }
        self.files.par_iter().try_for_each(|change| self.put(change))?;
        self.registry.iter().try_for_each(|(change, _)| self.put(change))
    }

    fn put(&self, change: &FileChange) -> Result<(), Diagnostic> {
        let file = self.root.join(&change.path);
        change.after.as_ref().map_or_else(|| fs::remove(&file), |bytes| fs::write(&file, bytes).map(drop))
    }

    fn reversed(mut self) -> Self {
        for change in self.files.iter_mut().chain(self.registry.as_mut().map(|(change, _)| change)) {
            std::mem::swap(&mut change.before, &mut change.after);
        }
        self
    }
}
