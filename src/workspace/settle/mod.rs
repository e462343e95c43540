//! Settling what a git merge has left in our files, so that `gen` can go on. It writes nothing.
//!
//! Each file is merged again by its structure. Git tells what both sides began from, and which side a binding came
//! from; without git, only what the markers alone decide is settled.

mod catalog;
mod code;
mod documents;
mod pruned;
mod versions;

use std::collections::BTreeMap;

use rayon::prelude::*;

use super::{Project, write_records_last};
use crate::compile::reconcile::{FileChange, Files};
use crate::host::history::History;
use crate::host::{Session, fs};
use crate::source::conflict::{self, Clash, Versions};
use crate::source::{Diagnostic, SourceFile, code as codes, path, stored};
use crate::ts::is_code;
use versions::Merge;

#[derive(Default)]
pub struct Settlement {
    pub changes: Vec<FileChange>,
    /// What only a person can decide. Their files are left alone.
    pub conflicts: Vec<Diagnostic>,
    /// What was decided in a way that a person should know of.
    pub warnings: Vec<Diagnostic>,
    /// One of the conflicts is in a file without which nothing can be generated, so nothing is changed.
    pub is_stuck: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Config,
    Journey,
    Catalog,
    Registry,
    Fingerprints,
    Manifest,
    DebtList,
    Code,
}

/// A file that the merge has not finished with.
struct Unsettled {
    kind: Kind,
    /// Its lines end in `\n`.
    file: SourceFile,
    /// `None` if its markers do not pair up.
    versions: Option<Versions<String>>,
}

struct Work<'a> {
    /// With what is settled so far as its overlay.
    project: Project,
    merge: Merge<'a>,
    result: Settlement,
}

impl Project {
    /// Only the settings need to be loaded.
    pub fn settlement(&self, session: &Session) -> Result<Settlement, Diagnostic> {
        let history = History::of(&self.root, session);
        let found = self.unsettled_files(session)?;
        let merge = Merge::of(history, found.first().map(|(kind, file)| (*kind, file.path.as_str())));
        let mut work = Work { project: self.clone(), merge, result: Settlement::default() };
        let mut files = Vec::new();
        for (kind, file) in found {
            session.check_interrupt()?;
            match work.merge.as_added(&file) {
                Some(text) => work.set(&file.path, text)?,
                None => files.push(Unsettled { kind, versions: work.merge.versions(&file), file }),
            }
        }
        let of = |kind| files.iter().filter(move |one| one.kind == kind);

        documents::settle(&mut work, &files)?;
        let by_hand = code::settle(&mut work, &Vec::from_iter(of(Kind::Registry)), &Vec::from_iter(of(Kind::Code)))?;
        pruned::name_deletions(&mut work)?;
        catalog::settle(&mut work, &Vec::from_iter(of(Kind::Catalog)), &by_hand)?;
        session.check_interrupt()?;

        let Work { project, mut result, .. } = work;
        for (file, after) in project.overlay.into_iter().filter(|_| !result.is_stuck) {
            let before = self.bytes(&file)?;
            result.changes.extend((before != after).then_some(FileChange { path: file, before, after }));
        }
        Ok(result)
    }

    /// The caller holds the lock. The files that tell how to settle the others come last, so a run that is killed can
    /// begin again.
    pub fn write_settlement(&self, settlement: &Settlement) -> Result<(), Diagnostic> {
        let paths = &self.config.settings.paths;
        let holds_elements =
            |file: &String| *file == paths.catalog_file || stored::is_of_a_module(&paths.catalog_file, file);
        write_records_last(&self.root, settlement.changes.iter().cloned(), holds_elements)
    }

    /// A file that cannot be read is left for the command to report.
    fn unsettled_files(&self, session: &Session) -> Result<Vec<(Kind, SourceFile)>, Diagnostic> {
        let (settings, paths) = (&self.config.settings, &self.config.settings.paths);
        let under = |folder: &str| fs::list_if_there(&self.root, folder).unwrap_or_default();
        let mut kinds: BTreeMap<String, Kind> = BTreeMap::new();
        let mut add = |kind, files: Vec<String>| kinds.extend(files.into_iter().map(|file| (file, kind)));
        for folder in
            [&paths.journey_test_dir, &paths.modules_dir, &settings.gherkin.steps_dir, &settings.gherkin.features_dir]
        {
            add(
                Kind::Code,
                under(folder).into_iter().filter(|file| is_code(file) || file.ends_with(".feature")).collect(),
            );
        }
        add(Kind::Journey, self.markdown_files(&paths.journeys_dir).unwrap_or_default());
        add(
            Kind::Fingerprints,
            under(&paths.fingerprints_dir).into_iter().filter(|file| file.ends_with(".json")).collect(),
        );
        for (kind, shared) in [(Kind::Catalog, &paths.catalog_file), (Kind::Registry, &paths.registry_file)] {
            add(kind, [self.part_files(shared).unwrap_or_default(), vec![shared.clone()]].concat());
        }
        add(Kind::Config, vec![self.journeys_config_file()]);
        add(Kind::Manifest, vec![super::MANIFEST_FILE.to_owned()]);
        add(Kind::DebtList, vec![crate::compile::reconcile::debt_list(settings, |file| self.exists(file))]);
        let read = |(file, kind): (String, Kind)| {
            session.check_interrupt().ok()?;
            let file = self.source(&file).ok()??;
            is_unsettled(kind, &file.text).then(|| (kind, SourceFile::new(file.path, file.text.replace("\r\n", "\n"))))
        };
        let found = kinds.into_par_iter().filter_map(read).collect();
        session.check_interrupt().map(|()| found)
    }
}

/// It has markers, or both versions of an entry, as when git finds no conflict or a person keeps both sides.
fn is_unsettled(kind: Kind, text: &str) -> bool {
    conflict::first_marker(text).is_some()
        || match kind {
            Kind::Config => conflict::yaml::has_repeated_key(text),
            Kind::Journey => documents::repeats_our_key(text),
            Kind::Catalog | Kind::Registry | Kind::Fingerprints | Kind::Manifest => {
                conflict::json::repeated_key(text).is_some()
            }
            // Generating finds a member that is there twice.
            Kind::DebtList | Kind::Code => false,
        }
}

impl Work<'_> {
    /// In the encoding and with the line ends that the file has.
    fn set(&mut self, file: &str, text: String) -> Result<(), Diagnostic> {
        let change = self.project.change(file, Some(text))?;
        self.take_in(change);
        Ok(())
    }

    fn take_in(&mut self, changes: impl IntoIterator<Item = FileChange>) {
        self.project.overlay.extend(changes.into_iter().map(|change| (change.path, change.after)));
    }

    /// Has `merge` give the file's text, or names the conflict.
    fn settle(
        &mut self,
        Unsettled { kind, file, versions }: &Unsettled,
        merge: impl FnOnce(&Versions<String>) -> Result<String, Clash>,
    ) -> Result<(), Diagnostic> {
        let unpaired = || Clash::new("the markers of this conflict do not pair up");
        match versions.as_ref().ok_or_else(unpaired).and_then(merge) {
            Ok(text) => self.set(&file.path, text),
            Err(clash) => {
                self.result.is_stuck |= matches!(kind, Kind::Config | Kind::Catalog | Kind::Registry);
                let help =
                    "keep the version that you want here, and run `artk-autogen gen` again, which settles the rest";
                let message = format!("{}, so {} was left alone", clash.message, path::file_name(&file.path));
                self.result
                    .conflicts
                    .push(Diagnostic::error(codes::MERGE_CONFLICT, message).at(file, clash.place(file)).help(help));
                Ok(())
            }
        }
    }
}
