//! What `init` or `upgrade` will write. Nothing is written until all of it is known.

use std::path::{Path, PathBuf};

use schemars::JsonSchema;
use serde::Serialize;

use crate::command::project::ENV_FILE;
use crate::host::fs;
use crate::source::encoding::{self, Encoding};
use crate::source::{Diagnostic, SourceFile, unified_diff};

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
    Removed,
    /// It is yours, and stays as it is.
    Kept,
    Unchanged,
}

pub struct Changes {
    root: PathBuf,
    planned: Vec<Planned>,
    diagnostics: Vec<Diagnostic>,
}

struct Planned {
    path: String,
    action: InstanceFileAction,
    before: Vec<u8>,
    after: Vec<u8>,
}

impl Changes {
    pub fn new(root: &Path) -> Self {
        Self { root: root.to_owned(), planned: Vec::new(), diagnostics: Vec::new() }
    }

    /// The file as it will be, if it is planned to be updated.
    pub fn read(&self, path: &str) -> Result<Option<Vec<u8>>, Diagnostic> {
        match self.planned.iter().find(|file| file.path == path && file.action == InstanceFileAction::Updated) {
            Some(file) => Ok(Some(file.after.clone())),
            None => fs::read(&self.root.join(path)),
        }
    }

    pub fn read_document(&self, path: &str) -> Result<Option<(SourceFile, Encoding)>, Diagnostic> {
        self.read(path)?.map(|bytes| encoding::decode_file(path, &bytes)).transpose()
    }

    /// Drops what was planned for the file, and gives what it holds now.
    fn start_over(&mut self, path: &str) -> Result<Option<Vec<u8>>, Diagnostic> {
        self.planned.retain(|file| file.path != path);
        self.read(path)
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
        let (before, after) = (self.start_over(path)?, after.into());
        let action = match &before {
            None => InstanceFileAction::Created,
            Some(before) if *before == after => InstanceFileAction::Unchanged,
            Some(_) => InstanceFileAction::Updated,
        };
        self.planned.push(Planned { path: path.to_owned(), action, before: before.unwrap_or_default(), after });
        Ok(())
    }

    pub fn remove(&mut self, path: &str) -> Result<(), Diagnostic> {
        let before = self.start_over(path)?.unwrap_or_default();
        self.planned.push(Planned {
            path: path.to_owned(),
            action: InstanceFileAction::Removed,
            before,
            after: Vec::new(),
        });
        Ok(())
    }

    pub fn keep(&mut self, path: &str) {
        self.leave(path, InstanceFileAction::Kept);
    }

    pub fn leave(&mut self, path: &str, action: InstanceFileAction) {
        if self.planned.iter().all(|file| file.path != path) {
            self.planned.push(Planned { path: path.to_owned(), action, before: Vec::new(), after: Vec::new() });
        }
    }

    pub fn report(&mut self, diagnostic: Diagnostic) {
        self.diagnostics.push(diagnostic);
    }

    /// The files that will be changed or removed, each with what it holds now. Secrets get no copy.
    pub fn replaced(&self) -> impl Iterator<Item = (&str, &[u8])> {
        let is_replaced =
            |file: &&Planned| matches!(file.action, InstanceFileAction::Updated | InstanceFileAction::Removed);
        self.planned
            .iter()
            .filter(is_replaced)
            .filter(|file| file.path != ENV_FILE)
            .map(|file| (file.path.as_str(), file.before.as_slice()))
    }

    /// Makes the changes in the order in which they were planned, or only describes them.
    pub fn finish(self, dry_run: bool) -> Result<(Vec<InstanceFile>, Vec<Diagnostic>), Diagnostic> {
        let mut files = Vec::new();
        for Planned { path, action, before, after } in self.planned {
            let text = |bytes: &[u8]| {
                encoding::decode(bytes).map_or_else(|_| String::from_utf8_lossy(bytes).into_owned(), |(text, _)| text)
            };
            let mut diff = None;
            match action {
                InstanceFileAction::Kept | InstanceFileAction::Unchanged => {}
                _ if dry_run => diff = (path != ENV_FILE).then(|| unified_diff(&path, &text(&before), &text(&after))),
                InstanceFileAction::Removed => fs::remove(&self.root.join(&path))?,
                _ => fs::replace(&self.root.join(&path), &after)?,
            }
            files.push(InstanceFile { path, action, diff });
        }
        files.sort_by(|left, right| left.path.cmp(&right.path));
        Ok((files, self.diagnostics))
    }
}
