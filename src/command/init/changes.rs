//! What `init` or `upgrade` will write. Nothing is written until all of it is known.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use schemars::JsonSchema;
use serde::Serialize;

use super::managed::MANIFEST_FILE;
use crate::compile::reconcile::FileChange;
use crate::host::fs;
use crate::source::Diagnostic;
use crate::workspace::{ENV_FILE, write_records_last};

/// A file of the instance, and what was done with it.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct InstanceFile {
    /// From the root.
    #[serde(rename = "file")]
    pub path: String,
    pub action: InstanceFileAction,
    /// The change as a unified diff, in a dry run.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub diff: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum InstanceFileAction {
    Created,
    Updated,
    /// It is yours, and stays as it is.
    Kept,
    Unchanged,
}

pub struct Changes {
    root: PathBuf,
    /// By path. A file that stays as it is has no change.
    planned: BTreeMap<String, (InstanceFileAction, Option<FileChange>)>,
    diagnostics: Vec<Diagnostic>,
}

impl Changes {
    pub fn new(root: &Path) -> Self {
        Self { root: root.to_owned(), planned: BTreeMap::new(), diagnostics: Vec::new() }
    }

    /// The file as it will be, if it is planned to be updated.
    pub fn read(&self, path: &str) -> Result<Option<Vec<u8>>, Diagnostic> {
        match self.planned.get(path) {
            Some((InstanceFileAction::Updated, Some(change))) => Ok(change.after.clone()),
            _ => fs::read(&self.root.join(path)),
        }
    }

    /// Adds a file, unless there is one.
    pub fn create(&mut self, path: &str, text: &str) -> Result<(), Diagnostic> {
        if self.read(path)?.is_some_and(|present| present != text.as_bytes()) {
            self.keep(path);
            return Ok(());
        }
        self.write(path, text)
    }

    pub fn write(&mut self, path: &str, after: impl Into<Vec<u8>>) -> Result<(), Diagnostic> {
        let (before, after) = (fs::read(&self.root.join(path))?, Some(after.into()));
        let action = match before {
            None => InstanceFileAction::Created,
            _ if before == after => InstanceFileAction::Unchanged,
            _ => InstanceFileAction::Updated,
        };
        let change = (before != after).then(|| FileChange { path: path.to_owned(), before, after });
        self.planned.insert(path.to_owned(), (action, change));
        Ok(())
    }

    pub fn keep(&mut self, path: &str) {
        self.leave(path, InstanceFileAction::Kept);
    }

    pub fn leave(&mut self, path: &str, action: InstanceFileAction) {
        self.planned.entry(path.to_owned()).or_insert((action, None));
    }

    pub fn report(&mut self, diagnostic: Diagnostic) {
        self.diagnostics.push(diagnostic);
    }

    /// The files that will be changed, each with what it holds now. Secrets get no copy.
    pub fn replaced(&self) -> impl Iterator<Item = (&str, &[u8])> {
        let changes = self.planned.values().filter_map(|(_, change)| change.as_ref());
        let shown = changes.filter(|change| change.path != ENV_FILE);
        shown.filter_map(|change| Some((change.path.as_str(), change.before.as_deref()?)))
    }

    /// Makes the changes, or only describes them.
    pub fn finish(self, dry_run: bool) -> Result<(Vec<InstanceFile>, Vec<Diagnostic>), Diagnostic> {
        let describe = |(path, (action, change)): (&String, &(InstanceFileAction, Option<FileChange>))| {
            let diff = change.as_ref().filter(|_| dry_run && path != ENV_FILE).map(FileChange::diff);
            InstanceFile { path: path.clone(), action: *action, diff }
        };
        let files = self.planned.iter().map(describe).collect();
        if !dry_run {
            let all = self.planned.into_values().filter_map(|(_, change)| change);
            write_records_last(&self.root, all, |file| file == MANIFEST_FILE)?;
        }
        Ok((files, self.diagnostics))
    }
}
