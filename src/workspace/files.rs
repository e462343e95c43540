//! Reading a project's files, with its overlay in place of the disk.

use std::collections::BTreeSet;
use std::sync::atomic::Ordering;

use super::Project;
use crate::compile::emit::registry::Registry;
use crate::compile::emit::{HandWritten, HandWrittenObject, HandWrittenObjects, foundation};
use crate::compile::reconcile::{FileChange, Files};
use crate::host::fs;
use crate::source::encoding::{self, Encoding};
use crate::source::{Diagnostic, SourceFile, code, path};
use crate::ts::{exported_objects, is_code, map_in_parallel};

impl Project {
    /// Has `file` read as this text, such as an editor holds. Since the disk differs, no transaction writes over it.
    pub fn set_unsaved(&mut self, file: &str, text: impl Into<Vec<u8>>) {
        self.overlay.insert(file.to_owned(), Some(text.into()));
    }

    /// A copy for reading many files, which does not see a folder that is made later.
    pub(super) fn at_a_glance(&self) -> Self {
        Self { glance: Some(Default::default()), ..self.clone() }
    }

    pub fn bytes(&self, file: &str) -> Result<Option<Vec<u8>>, Diagnostic> {
        match (self.overlay.get(file), &self.glance) {
            (Some(bytes), _) => Ok(bytes.clone()),
            (None, Some(glance)) => glance.read(&self.path(file)),
            (None, None) => fs::read(&self.path(file)),
        }
    }

    /// The text of a file, and how it was saved.
    pub fn document(&self, file: &str) -> Result<Option<(SourceFile, Encoding)>, Diagnostic> {
        self.bytes(file)?.map(|bytes| encoding::decode_file(file, &bytes)).transpose()
    }

    pub fn source(&self, file: &str) -> Result<Option<SourceFile>, Diagnostic> {
        Ok(self.document(file)?.map(|(file, _)| file))
    }

    /// Every file under a folder, which need not be there, sorted.
    pub fn list(&self, folder: &str) -> Result<Vec<String>, Diagnostic> {
        let mut files = BTreeSet::from_iter(fs::list_if_there(&self.root, folder)?);
        files.extend(self.overlay.keys().filter(|file| is_inside(folder, file)).cloned());
        Ok(files.into_iter().filter(|file| self.overlay.get(file) != Some(&None)).collect())
    }

    /// What gives the file this text, in the encoding and with the line ends that it has. `None` removes it.
    pub fn change(&self, file: &str, text: Option<impl Into<String>>) -> Result<Option<FileChange>, Diagnostic> {
        let before = self.bytes(file)?;
        let after = text.map(|text| encoding::saved_like(before.as_deref(), text.into()));
        Ok((before != after).then(|| FileChange { path: file.to_owned(), before, after }))
    }

    /// The objects that modules export, each with the functions that a person wrote in it.
    pub(super) fn hand_written<'a>(&'a self, registry: &'a Registry) -> Result<HandWritten<'a>, Diagnostic> {
        let files = self.list(&self.config.settings.paths.modules_dir)?;
        Ok(HandWritten::found_by(move || self.hand_written_among(&files, registry)))
    }

    /// A file that cannot be read offers nothing; merging or linting reports it.
    fn hand_written_among(&self, files: &[String], registry: &Registry) -> HandWrittenObjects {
        let ours = foundation::FILES.iter().copied().chain([("controls.ts", "")]);
        let foundation: BTreeSet<String> =
            foundation::placed(&self.config.settings, ours).into_iter().map(|(_, file, _)| file).collect();
        let is_module = |file: &&String| is_code(file) && !foundation.contains(*file);
        let files: Vec<String> = files.iter().filter(is_module).cloned().collect();
        let objects = map_in_parallel(&files, |file| {
            exported_objects(&self.check_interrupt().and(self.source(file)).ok()??).ok()
        });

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
        self.bytes(file).and_then(|bytes| fs::as_code(&self.path(file), bytes)).map_err(|error| error.in_file(file))
    }

    fn read_lossy(&self, file: &str) -> Result<String, Diagnostic> {
        Ok(String::from_utf8_lossy(&self.bytes(file)?.unwrap_or_default()).into_owned())
    }

    fn exists(&self, file: &str) -> bool {
        self.overlay.get(file).map_or_else(|| self.path(file).exists(), Option::is_some)
    }

    fn test_code(&self) -> Result<Vec<String>, Diagnostic> {
        let paths = &self.config.settings.paths;
        let others = [&paths.journey_test_dir, &paths.modules_dir]
            .into_iter()
            .filter(|folder| !is_inside(&paths.test_dir, folder));
        let mut files = Vec::new();
        for folder in others.chain([&paths.test_dir]) {
            files.extend(self.list(folder)?.into_iter().filter(|file| is_code(file)));
        }
        Ok(files)
    }

    fn check_interrupt(&self) -> Result<(), Diagnostic> {
        match self.interrupted.load(Ordering::Relaxed) {
            true => Err(Diagnostic::error(code::INTERRUPTED, "interrupted")),
            false => Ok(()),
        }
    }
}

fn is_inside(folder: &str, place: &str) -> bool {
    !path::relative(folder, place).starts_with("..")
}
