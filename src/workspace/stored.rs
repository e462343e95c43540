//! The catalog, the registry and the fingerprints. Each is read by one function here, and turned into changes of files
//! by one, so nothing else knows which files hold them.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::atomic::AtomicBool;

use rayon::prelude::*;
use serde_json::Value;

use super::{Prepared, Project, Transaction};
use crate::catalog::Catalog;
use crate::compile::emit::registry::Registry;
use crate::compile::reconcile::FileChange;
use crate::host::fs;
use crate::page::fingerprint::Fingerprints;
use crate::source::encoding::decode_file;
use crate::source::{Diagnostic, SourceFile, path, stored};

impl Project {
    pub fn catalog(&self) -> Result<Catalog, Diagnostic> {
        self.family(&self.config.settings.paths.catalog_file)?.catalog()
    }

    pub fn catalog_changes(&self, catalog: &Catalog) -> Result<Vec<FileChange>, Diagnostic> {
        self.changes_with_parts(&self.config.settings.paths.catalog_file, catalog.to_text(), catalog.parts())
    }

    pub fn registry(&self) -> Result<Registry, Diagnostic> {
        Ok(self.family(&self.config.settings.paths.registry_file)?.registry()?.0)
    }

    /// The file that has the elements of a module.
    pub(super) fn elements_file(&self, catalog: &Catalog, module: &str) -> String {
        let shared = &self.config.settings.paths.catalog_file;
        if catalog.in_shared_file.contains(module) {
            shared.clone()
        } else {
            stored::part_file(shared, &stored::module_part(module))
        }
    }

    pub(super) fn registry_changes(&self, registry: &Registry) -> Result<Vec<FileChange>, Diagnostic> {
        let (shared, parts) = registry.texts();
        self.changes_with_parts(&self.config.settings.paths.registry_file, shared, parts)
    }

    pub(super) fn part_files(&self, shared: &str) -> Result<Vec<String>, Diagnostic> {
        let mut files = self.list(&stored::parts_folder(shared))?;
        files.retain(|file| stored::belongs_to(shared, file));
        Ok(files)
    }

    fn family(&self, shared: &str) -> Result<Family, Diagnostic> {
        let read = |file: String| self.bytes(&file).map(|bytes| Some((file, bytes?))).transpose();
        let files = self.part_files(shared)?.into_par_iter().chain([shared.to_owned()]);
        Ok(Family { shared: shared.to_owned(), bytes: files.filter_map(read).collect::<Result<_, _>>()? })
    }

    /// The catalog's and the registry's.
    fn families(&self) -> Result<[Family; 2], Diagnostic> {
        let paths = &self.config.settings.paths;
        Ok([self.family(&paths.catalog_file)?, self.family(&paths.registry_file)?])
    }

    /// `parts` are by name. The file of any other part is removed.
    fn changes_with_parts(
        &self,
        shared: &str,
        text: String,
        parts: BTreeMap<String, String>,
    ) -> Result<Vec<FileChange>, Diagnostic> {
        let mut texts: BTreeMap<String, Option<String>> =
            parts.into_iter().map(|(owner, text)| (stored::part_file(shared, &owner), Some(text))).collect();
        for file in self.part_files(shared)? {
            if !texts.contains_key(&file) && self.source(&file)?.as_ref().is_some_and(is_part) {
                texts.insert(file, None);
            }
        }
        texts.insert(shared.to_owned(), Some(text));
        texts.into_par_iter().filter_map(|(file, text)| self.change(&file, text).transpose()).collect()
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
        self.change(&self.fingerprint_file(owner), fingerprints.map(Fingerprints::to_text)).map(Vec::from_iter)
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

/// What a shared file, and the files that are named as its parts, hold.
#[derive(PartialEq)]
struct Family {
    shared: String,
    bytes: BTreeMap<String, Vec<u8>>,
}

impl Family {
    fn catalog(&self) -> Result<Catalog, Diagnostic> {
        let mut catalog = self.parse_shared(Catalog::parse)?;
        for file in self.parts()? {
            match stored::owner_of(&self.shared, &file.path) {
                Some(owner) => catalog.add_part(owner, &file)?,
                None => catalog.add_module(&file)?,
            }
        }
        Ok(catalog)
    }

    /// With whether the shared file holds what belongs to single Journeys and modules, as in format 1.
    fn registry(&self) -> Result<(Registry, bool), Diagnostic> {
        let mut registry = self.parse_shared(Registry::parse)?;
        let is_former = !registry.journeys.is_empty() || !registry.modules.is_empty();
        let parts: Vec<Registry> = self.parts()?.par_iter().map(Registry::parse).collect::<Result<_, _>>()?;
        parts.into_iter().for_each(|part| registry.add_part(part));
        Ok((registry, is_former))
    }

    fn parse_shared<T: Default>(&self, parse: fn(&SourceFile) -> Result<T, Diagnostic>) -> Result<T, Diagnostic> {
        self.bytes.get(&self.shared).map_or(Ok(T::default()), |bytes| parse(&decode_file(&self.shared, bytes)?.0))
    }

    /// The folder may hold other JSON, so a name alone does not tell a part.
    fn parts(&self) -> Result<Vec<SourceFile>, Diagnostic> {
        let named = self.bytes.iter().filter(|(file, _)| **file != self.shared);
        let files = named.map(|(file, bytes)| Ok(decode_file(file, bytes)?.0));
        files.filter(|file| file.as_ref().map_or(true, is_part)).collect()
    }

    fn take_in(&mut self, FileChange { path, after, .. }: &FileChange) {
        match after.as_ref().filter(|_| stored::belongs_to(&self.shared, path)) {
            Some(bytes) => self.bytes.insert(path.clone(), bytes.clone()),
            None => self.bytes.remove(path),
        };
    }
}

/// By its text, since a part with a merge conflict must be reported, and not passed over.
fn is_part(file: &SourceFile) -> bool {
    let has = |key: &str| file.text.contains(&format!("\"{key}\""));
    let of_module = path::parent(&file.path).ends_with("/modules") && ["elements", "modules"].into_iter().any(has);
    has("version") && (of_module || ["bindings", "journeys", "specs"].into_iter().any(has))
}

/// The catalog and the registry as they were last read or written.
pub(super) struct Stored {
    pub catalog: Catalog,
    pub registry: Registry,
    /// Its shared file holds what belongs to single Journeys and modules, as in format 1.
    pub has_former_registry: bool,
    /// What their files held then.
    families: [Family; 2],
}

impl Stored {
    pub fn read(project: &Project) -> Result<Self, Diagnostic> {
        Self::parse(project.families()?)
    }

    fn parse(families: [Family; 2]) -> Result<Self, Diagnostic> {
        let (catalog, (registry, has_former_registry)) = (families[0].catalog()?, families[1].registry()?);
        Ok(Self { catalog, registry, has_former_registry, families })
    }

    pub fn refresh(&mut self, project: &Project) -> Result<(), Diagnostic> {
        let families = project.families()?;
        if families != self.families {
            *self = Self::parse(families)?;
        }
        Ok(())
    }

    /// While the code changes, the registry owns both versions of it, so a kill leaves nothing that looks edited.
    pub fn commit(
        &self,
        project: &Project,
        prepared: &Prepared,
        is_interrupted: &AtomicBool,
    ) -> Result<(), Diagnostic> {
        let Prepared { changes, registry_changes: last, .. } = prepared;
        let folders: BTreeSet<&str> = prepared.all_changes().map(|change| path::parent(&change.path)).collect();
        folders.into_iter().for_each(|folder| fs::remove_drafts(&project.path(folder)));
        let both = match prepared.registry.as_ref().filter(|_| self.registry != Registry::default()) {
            Some(new) => &project.registry_changes(&new.while_replacing(&self.registry))?,
            None => last,
        };
        Transaction { meanwhile: both, changes, last }.commit_unless(&project.root, is_interrupted)
    }

    /// Becomes what reading would give after [`Stored::commit`].
    pub fn take_in(&mut self, prepared: &mut Prepared) {
        for family in &mut self.families {
            prepared.all_changes().for_each(|change| family.take_in(change));
        }
        prepared.catalog.take().into_iter().for_each(|new| self.catalog = new);
        prepared.registry.take().into_iter().for_each(|new| self.registry = new);
    }
}
