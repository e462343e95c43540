//! The catalog, the registry and the fingerprints. Each is read by one function here, and turned into changes of files
//! by one, so nothing else knows which files hold them.

use std::collections::{BTreeMap, BTreeSet};

use rayon::prelude::*;
use serde_json::Value;

use super::{Prepared, Project, Transaction};
use crate::catalog::Catalog;
use crate::compile::emit::registry::Registry;
use crate::compile::reconcile::FileChange;
use crate::host::fs;
use crate::page::fingerprint::Fingerprints;
use crate::source::{Diagnostic, SourceFile, path, stored};

impl Project {
    pub fn catalog(&self) -> Result<Catalog, Diagnostic> {
        let shared = &self.config.settings.paths.catalog_file;
        let mut catalog = self.source(shared)?.map_or(Ok(Catalog::default()), |file| Catalog::parse(&file))?;
        for file in self.parts(shared)? {
            catalog.add_part(stored::owner_of(shared, &file.path).unwrap_or_default(), &file)?;
        }
        Ok(catalog)
    }

    pub fn catalog_changes(&self, catalog: &Catalog) -> Result<Vec<FileChange>, Diagnostic> {
        self.changes_with_parts(&self.config.settings.paths.catalog_file, &catalog.to_text(), catalog.parts())
    }

    pub fn registry(&self) -> Result<Registry, Diagnostic> {
        self.registry_with_parts(self.shared_registry()?)
    }

    fn shared_registry(&self) -> Result<Registry, Diagnostic> {
        let file = self.source(&self.config.settings.paths.registry_file)?;
        file.map_or(Ok(Registry::default()), |file| Registry::parse(&file))
    }

    fn registry_with_parts(&self, mut registry: Registry) -> Result<Registry, Diagnostic> {
        let parts = self.parts(&self.config.settings.paths.registry_file)?;
        let parts: Vec<Registry> = parts.par_iter().map(Registry::parse).collect::<Result<_, _>>()?;
        parts.into_iter().for_each(|part| registry.add_part(part));
        Ok(registry)
    }

    pub(super) fn registry_changes(&self, registry: &Registry) -> Result<Vec<FileChange>, Diagnostic> {
        let (shared, parts) = registry.texts();
        self.changes_with_parts(&self.config.settings.paths.registry_file, &shared, parts)
    }

    fn part_files(&self, shared: &str) -> Result<Vec<String>, Diagnostic> {
        let mut files = self.list(&stored::parts_folder(shared))?;
        files.retain(|file| stored::owner_of(shared, file).is_some());
        Ok(files)
    }

    /// The folder may hold other JSON, so a name alone does not tell a part.
    fn parts(&self, shared: &str) -> Result<Vec<SourceFile>, Diagnostic> {
        let read = |file: &String| self.source(file).map(|file| file.filter(is_part)).transpose();
        self.part_files(shared)?.par_iter().filter_map(read).collect()
    }

    /// `parts` are by owner. The file of an owner that has none is removed.
    fn changes_with_parts(
        &self,
        shared: &str,
        text: &str,
        parts: BTreeMap<String, String>,
    ) -> Result<Vec<FileChange>, Diagnostic> {
        let mut texts: BTreeMap<String, Option<&str>> =
            parts.iter().map(|(owner, text)| (stored::part_file(shared, owner), Some(text.as_str()))).collect();
        for file in self.part_files(shared)? {
            if !texts.contains_key(&file) && self.source(&file)?.as_ref().is_some_and(is_part) {
                texts.insert(file, None);
            }
        }
        texts.insert(shared.to_owned(), Some(text));
        texts.par_iter().filter_map(|(file, text)| self.change(file, *text).transpose()).collect()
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
        let shared = vec![paths.catalog_file.clone(), paths.registry_file.clone()];
        Ok([self.part_files(&paths.catalog_file)?, self.part_files(&paths.registry_file)?, shared].concat())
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

/// By its text, since a part with a merge conflict must be reported, and not passed over.
fn is_part(file: &SourceFile) -> bool {
    let has = |key: &str| file.text.contains(&format!("\"{key}\""));
    has("version") && ["bindings", "journeys", "specs"].into_iter().any(has)
}

/// The catalog and the registry as they were last read or written.
pub(super) struct Stored {
    pub catalog: Catalog,
    pub registry: Registry,
    /// Its shared file holds what belongs to single Journeys, as in format 1.
    pub has_former_registry: bool,
    /// What their files held then.
    bytes: BTreeMap<String, Option<Vec<u8>>>,
}

impl Stored {
    pub fn read(project: &Project) -> Result<Self, Diagnostic> {
        // The bytes come first, so that an edit made in between is seen by the next refresh.
        let (bytes, shared) = (bytes_now(project)?, project.shared_registry()?);
        let has_former_registry = !shared.journeys.is_empty();
        Ok(Self {
            bytes,
            has_former_registry,
            catalog: project.catalog()?,
            registry: project.registry_with_parts(shared)?,
        })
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
    project.stored_files()?.into_par_iter().map(|file| project.bytes(&file).map(|bytes| (file, bytes))).collect()
}
