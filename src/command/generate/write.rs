//! Writes prepared changes so that a crash at any moment loses nothing.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::path::PathBuf;

use rayon::prelude::*;

use super::Prepared;
use crate::command::project::Project;
use crate::compile::reconcile::FileChange;
use crate::host::fs;
use crate::source::{Diagnostic, code, path};

struct Transaction<'a> {
    root: PathBuf,
    changes: Cow<'a, [FileChange]>,
    /// If the registry changes: its path, and its text while the other files change.
    registry: Option<(String, Cow<'a, [u8]>)>,
}

impl Prepared {
    /// The caller holds [`Project::lock`]. If a write fails, those before it are taken back as far as they can be.
    pub fn write(&self, project: &Project) -> Result<(), Diagnostic> {
        let registry = self.changes.iter().find(|change| change.path == project.config.settings.paths.registry_file);
        let registry = registry.map(|change| match change {
            FileChange { before: None, after: Some(first), .. } => (change.path.clone(), first.into()),
            _ => (
                change.path.clone(),
                self.new_registry.while_replacing(&self.old_registry).to_text().into_bytes().into(),
            ),
        });
        let transaction = Transaction { root: project.root.clone(), changes: (&self.changes).into(), registry };
        match transaction.apply(transaction.pending()?) {
            Ok(()) => Ok(()),
            Err(error) => {
                let back = transaction.reversed();
                let written = back.changes.iter().filter(|change| back.is_pending(change).unwrap_or(false));
                let _ = back.apply(written.collect());
                Err(error)
            }
        }
    }
}

impl Transaction<'_> {
    /// The changes that are still to be made. The lock does not hold back a person's editor.
    fn pending(&self) -> Result<Vec<&FileChange>, Diagnostic> {
        let keep = |change| self.is_pending(change).map(|is_pending| is_pending.then_some(change)).transpose();
        self.changes.par_iter().filter_map(keep).collect()
    }

    fn is_pending(&self, change: &FileChange) -> Result<bool, Diagnostic> {
        let now = fs::read(&self.root.join(&change.path))?;
        if now == change.before || now == change.after {
            return Ok(now != change.after);
        }
        let message = format!("{} changed while the command ran, so nothing was written", change.path);
        Err(Diagnostic::error(code::MERGE_CONFLICT, message).help("run the command again").in_file(&change.path))
    }

    fn apply(&self, mut files: Vec<&FileChange>) -> Result<(), Diagnostic> {
        let folders: BTreeSet<&str> = files.iter().map(|change| path::parent(&change.path)).collect();
        folders.into_iter().for_each(|folder| fs::remove_drafts(&self.root.join(folder)));
        let Some((file, meanwhile)) = &self.registry else { return self.put(&files) };
        files.retain(|change| change.path != *file);
        let registry = Vec::from_iter(self.changes.iter().find(|change| change.path == *file));
        if !files.is_empty() {
            fs::replace(&self.root.join(file), meanwhile)?;
            self.put(&files)?;
        }
        let is_written = !files.is_empty() && registry.iter().all(|change| change.after.as_deref() == Some(meanwhile));
        if is_written { Ok(()) } else { self.put(&registry) }
    }

    fn put(&self, changes: &[&FileChange]) -> Result<(), Diagnostic> {
        changes.par_iter().try_for_each(|change| {
            let file = self.root.join(&change.path);
            change.after.as_ref().map_or_else(|| fs::remove(&file), |bytes| fs::replace(&file, bytes))
        })
    }

    fn reversed(self) -> Transaction<'static> {
        let mut changes = self.changes.into_owned();
        changes.iter_mut().for_each(|change| std::mem::swap(&mut change.before, &mut change.after));
        let registry = self.registry.map(|(file, meanwhile)| (file, meanwhile.into_owned().into()));
        Transaction { root: self.root, changes: changes.into(), registry }
    }
}
