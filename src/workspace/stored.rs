//! The catalog, the registry and the fingerprints. Each is read by one function here, and turned into changes of files
//! by one, so nothing else knows which files hold them.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;

use super::{Prepared, Project, Transaction};
use crate::catalog::Catalog;
use crate::compile::emit::registry::Registry;
use crate::compile::reconcile::FileChange;
use crate::host::fs;
use crate::page::fingerprint::Fingerprints;
use crate::source::{Diagnostic, path};

impl Project {
    pub fn catalog(&self) -> Result<Catalog, Diagnostic> {
        let file = self.source(&self.config.settings.paths.catalog_file)?;
        file.map_or(Ok(Catalog::default()), |file| Catalog::parse(&file))
    }

    pub fn catalog_changes(&self, catalog: &Catalog) -> Result<Vec<FileChange>, Diagnostic> {
        self.change(&self.config.settings.paths.catalog_file, Some(&catalog.to_text())).map(Vec::from_iter)
    }

    pub fn registry(&self) -> Result<Registry, Diagnostic> {
        let file = self.source(&self.config.settings.paths.registry_file)?;
        file.map_or(Ok(Registry::default()), |file| Registry::parse(&file))
    }

    pub(super) fn registry_changes(&self, registry: &Registry) -> Result<Vec<FileChange>, Diagnostic> {
        self.change(&self.config.settings.paths.registry_file, Some(&registry.to_text())).map(Vec::from_iter)
    }

    /// Those of a Journey or a flow.
    pub fn fingerprints(&self, owner: &str) -> Result<Fingerprints, Diagnostic> {
        let file = self.source(&self.fingerprint_file(owner))?;
        file.map_or(Ok(Fingerprints::default()), |file| Fingerprints::parse(&file))
    }

    /// `None` removes them.
    pub(super) fn fingerprint_changes(
        &self,
        owner: &str,
        fingerprints: Option<&Fingerprints>,
    ) -> Result<Vec<FileChange>, Diagnostic> {
        let text = fingerprints.map(Fingerprints::to_text);
        self.change(&self.fingerprint_file(owner), text.as_deref()).map(Vec::from_iter)
    }

    /// Every file that [`Project::catalog`] and [`Project::registry`] read, or would if it were there.
    pub fn stored_files(&self) -> Result<Vec<String>, Diagnostic> {
        let paths = &self.config.settings.paths;
        Ok(vec![paths.catalog_file.clone(), paths.registry_file.clone()])
    }

    pub(super) fn fingerprint_file(&self, owner: &str) -> String {
        path::join(&self.config.settings.paths.fingerprints_dir, &format!("{owner}.json"))
    }

    /// Those of `owners` that have fingerprints. The folder may hold anything, so a file's name alone does not tell.
    pub(super) fn with_fingerprints<'a>(
        &self,
        mut owners: BTreeSet<&'a String>,
    ) -> Result<BTreeSet<&'a String>, Diagnostic> {
        let listed = self.list(&self.config.settings.paths.fingerprints_dir)?;
        let json = |file: &str| serde_json::from_str::<Value>(&self.source(file).ok()??.text).ok();
        let is_ours = |json: Value| ["version", "elements", "pages"].iter().all(|key| json.get(key).is_some());
        owners.retain(|owner| {
            let file = self.fingerprint_file(owner);
            listed.binary_search(&file).is_ok() && json(&file).is_some_and(is_ours)
        });
        Ok(owners)
    }
}

/// The catalog and the registry as they were last read or written.
pub(super) struct Stored {
    pub catalog: Catalog,
    pub registry: Registry,
    /// What their files held then.
    bytes: BTreeMap<String, Option<Vec<u8>>>,
}

impl Stored {
    pub fn read(project: &Project) -> Result<Self, Diagnostic> {
        // The bytes come first, so that an edit made in between is seen by the next refresh.
        Ok(Self { bytes: bytes_now(project)?, catalog: project.catalog()?, registry: project.registry()? })
    }

    pub fn refresh(&mut self, project: &Project) -> Result<(), Diagnostic> {
        if bytes_now(project)? != self.bytes {
            *self = Self::read(project)?;
        }
        Ok(())
    }

    /// While the code changes, the registry owns both versions of it, so a kill leaves nothing that looks edited.
    pub fn write(&mut self, project: &Project, prepared: &mut Prepared) -> Result<(), Diagnostic> {
        let Prepared { changes, registry_changes: last, .. } = &*prepared;
        let folders: BTreeSet<&str> = prepared.all_changes().map(|change| path::parent(&change.path)).collect();
        folders.into_iter().for_each(|folder| fs::remove_drafts(&project.path(folder)));
        let both = match prepared.registry.as_ref().filter(|_| self.registry != Registry::default()) {
            Some(new) => &project.registry_changes(&new.while_replacing(&self.registry))?,
            None => last,
        };
        Transaction { meanwhile: both, changes, last }.commit(&project.root)?;

        let files = BTreeSet::from_iter(project.stored_files()?);
        let written = prepared.all_changes().filter(|change| files.contains(&change.path));
        self.bytes.extend(written.map(|change| (change.path.clone(), change.after.clone())));
        prepared.catalog.take().into_iter().for_each(|new| self.catalog = new);
        prepared.registry.take().into_iter().for_each(|new| self.registry = new);
        Ok(())
    }
}

fn bytes_now(project: &Project) -> Result<BTreeMap<String, Option<Vec<u8>>>, Diagnostic> {
    project.stored_files()?.into_iter().map(|file| project.bytes(&file).map(|bytes| (file, bytes))).collect()
}
