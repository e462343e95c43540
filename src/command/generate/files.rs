//! The generated side of a project: its catalog, its registry, its modules and the lock around them.

use std::collections::BTreeSet;

use crate::catalog::Catalog;
use crate::command::project::Project;
use crate::compile::emit::registry::Registry;
use crate::compile::emit::{HandWritten, HandWrittenObject, HandWrittenObjects, foundation};
use crate::compile::reconcile::Files;
use crate::host::{Lock, fs};
use crate::source::{Diagnostic, path};
use crate::ts::{exported_objects, is_code, map_in_parallel, without_ending};

impl Project {
    /// Waits for other commands. Hold it from reading the catalog, the registry or generated code until writing them,
    /// and never while a browser runs. Nothing else here takes it, since it is not re-entrant.
    pub fn lock(&self) -> Result<Lock, Diagnostic> {
        Lock::acquire(&self.path(&self.config.settings.paths.reports_dir).join(".lock"))
    }

    pub fn catalog(&self) -> Result<Catalog, Diagnostic> {
        self.source(&self.config.settings.paths.catalog_file)?
            .map_or(Ok(Catalog::default()), |file| Catalog::parse(&file))
    }

    pub fn registry(&self) -> Result<Registry, Diagnostic> {
        self.source(&self.config.settings.paths.registry_file)?
            .map_or(Ok(Registry::default()), |file| Registry::parse(&file))
    }

    /// The objects that modules export, each with the functions that a person wrote in it.
    pub fn hand_written(&self) -> Result<HandWritten<'_>, Diagnostic> {
        let registry = self.registry()?;
        let files = fs::list_if_there(&self.root, &self.config.settings.paths.modules_dir)?;
        Ok(HandWritten::found_by(move || self.hand_written_among(&files, &registry)))
    }

    /// A file that cannot be read offers nothing; merging or linting reports it.
    pub(super) fn hand_written_among(&self, files: &[String], registry: &Registry) -> HandWrittenObjects {
        let folder = &self.config.settings.paths.modules_dir;
        let foundation: BTreeSet<String> =
            foundation::FILES.iter().map(|(name, _)| foundation::path(folder, without_ending(name))).collect();
        let is_module = |file: &&String| is_code(file) && !foundation.contains(*file);
        let files: Vec<String> = files.iter().filter(is_module).cloned().collect();
        let objects = map_in_parallel(&files, |file| exported_objects(&self.source(file).ok()??).ok());

        let mut hand_written = HandWrittenObjects::new();
        for (file, objects) in files.iter().zip(objects) {
            for (name, mut methods) in objects.into_iter().flatten() {
                if let Some(module) = registry.modules.get(file).filter(|module| module.object == name) {
                    methods.retain(|method, _| !module.members.contains_key(method));
                }
                if !methods.is_empty() {
                    hand_written.entry(name).or_insert(HandWrittenObject { path: file.clone(), methods });
                }
            }
        }
        hand_written
    }
}

impl Files for Project {
    fn read(&self, file: &str) -> Result<Option<String>, Diagnostic> {
        fs::read_text(&self.path(file)).map_err(|error| error.in_file(file))
    }

    fn read_lossy(&self, file: &str) -> Result<String, Diagnostic> {
        Ok(String::from_utf8_lossy(&fs::read(&self.path(file))?.unwrap_or_default()).into_owned())
    }

    fn exists(&self, file: &str) -> bool {
        self.path(file).exists()
    }

    fn test_code(&self) -> Result<Vec<String>, Diagnostic> {
        let paths = &self.config.settings.paths;
        let is_inside_tests = |folder: &&String| !path::relative(&paths.test_dir, folder).starts_with("..");
        let others =
            [&paths.journey_test_dir, &paths.modules_dir].into_iter().filter(|folder| !is_inside_tests(folder));
        let mut files = Vec::new();
        for folder in others.chain([&paths.test_dir]) {
            files.extend(fs::list_if_there(&self.root, folder)?.into_iter().filter(|file| is_code(file)));
        }
        Ok(files)
    }
}
