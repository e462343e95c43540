//! The file of a recording. It is written after every step, so however the recording ends, nothing is lost.

use crate::compile::reconcile::FileChange;
use crate::host::fs;
use crate::journey::Journey;
use crate::journey::append::{self, NewCriterion};
use crate::journey::draft::Draft;
use crate::page::recording::Recording;
use crate::source::{Diagnostic, SourceFile, code, path};
use crate::workspace::{Project, Transaction};

pub enum Home {
    /// With its ID, its tier and its scope.
    New(Draft),
    Existing(Box<Journey>),
}

pub struct Keeper<'a> {
    project: &'a Project,
    home: Home,
    /// The Journey's path, and what we last saw or put there.
    written: Option<(String, Option<Vec<u8>>)>,
    /// The uploads that have been copied, from the root.
    pub files: Vec<String>,
}

impl<'a> Keeper<'a> {
    pub fn new(project: &'a Project, home: Home) -> Result<Self, Diagnostic> {
        let mut keeper = Self { project, home, written: None, files: Vec::new() };
        if let Home::Existing(journey) = &keeper.home {
            let steps = ["Reload the page".to_owned(), "\"A\" is visible".to_owned()];
            append::appended(journey, &[NewCriterion { title: "", steps: &steps }]).ok_or_else(|| no_place(journey))?;
            keeper.written = Some((journey.file.path.clone(), project.bytes(&journey.file.path)?));
        }
        Ok(keeper)
    }

    pub fn id(&self) -> &str {
        match &self.home {
            Home::New(draft) => &draft.id,
            Home::Existing(journey) => &journey.id,
        }
    }

    pub fn file(&self) -> Option<&str> {
        self.written.as_ref().map(|(path, _)| path.as_str())
    }

    pub fn first_number(&self) -> usize {
        if let Home::Existing(journey) = &self.home { append::next_number(journey) } else { 1 }
    }

    /// A new Journey is a draft until it `is_ready`.
    pub fn save(&mut self, recording: &Recording, is_ready: bool) -> Result<(), Diagnostic> {
        let file = self.text(recording, is_ready)?;
        let old = self.written.clone().unwrap_or((file.path.clone(), None));
        let after = Some(crate::source::encoding::saved_like(old.1.as_deref(), file.text));
        let mut changes = vec![FileChange { path: file.path.clone(), before: old.1.clone(), after: after.clone() }];
        // The title is a part of the file's name.
        if old.0 != file.path {
            changes[0].before = None;
            changes.push(FileChange { path: old.0, before: old.1, after: None });
        }
        let is_used =
            |name: &String| recording.criteria.iter().flat_map(|one| &one.steps).any(|step| step.contains(name));
        let used: Vec<_> = recording
            .files
            .iter()
            .filter(|(name, _)| is_used(name))
            .map(|(name, bytes)| (path::join(path::parent(&file.path), name), bytes))
            .collect();
        for (path, bytes) in used.iter().filter(|(path, _)| !self.files.contains(path)) {
            changes.push(FileChange { path: path.clone(), before: None, after: Some(bytes.to_vec()) });
        }
        for path in self.files.iter().filter(|path| used.iter().all(|(kept, _)| kept != *path)) {
            changes.push(FileChange { path: path.clone(), before: self.project.bytes(path)?, after: None });
        }
        Transaction::of(&changes).commit(&self.project.root)?;
        (self.written, self.files) = (Some((file.path, after)), used.into_iter().map(|(path, _)| path).collect());
        Ok(())
    }

    /// Where the Journey's own file cannot take the steps. Returns the file that has them.
    pub fn rescue(&self, recording: &Recording) -> Result<String, Diagnostic> {
        let file = self.project.report_file(&format!("recorded-{}.md", self.id()));
        fs::write(&self.project.path(&file), append::body(&criteria(recording))).map(|_| file)
    }

    /// Takes a new Journey's file away again.
    pub fn discard(&mut self) -> Result<(), Diagnostic> {
        let Some((path, before)) = self.written.take().filter(|_| matches!(self.home, Home::New(_))) else {
            return Ok(());
        };
        Transaction::of(&[FileChange { path, before, after: None }]).commit(&self.project.root)
    }

    fn text(&self, recording: &Recording, is_ready: bool) -> Result<SourceFile, Diagnostic> {
        let mut criteria = criteria(recording);
        match &self.home {
            Home::Existing(journey) if criteria.is_empty() => Ok(journey.file.clone()),
            Home::Existing(journey) => {
                let text = append::appended(journey, &criteria).ok_or_else(|| no_place(journey))?;
                Ok(SourceFile::new(&journey.file.path, text))
            }
            Home::New(draft) => {
                let title = Some(recording.title.trim()).filter(|title| !title.is_empty()).unwrap_or(&draft.title);
                if let [only @ NewCriterion { title: "", .. }] = &mut criteria[..] {
                    only.title = title;
                }
                let (title, actor, body) = (title.to_owned(), recording.actor.clone(), append::body(&criteria));
                Ok(Draft { title, actor, body, is_ready, ..draft.clone() }.write(&self.project.config).0)
            }
        }
    }
}

fn criteria(recording: &Recording) -> Vec<NewCriterion<'_>> {
    let begun = recording.criteria.iter().filter(|criterion| !criterion.steps.is_empty());
    begun.map(|criterion| NewCriterion { title: &criterion.title, steps: &criterion.steps }).collect()
}

fn no_place(journey: &Journey) -> Diagnostic {
    Diagnostic::error(code::MERGE_CONFLICT, format!("{} has no place where more steps would run last", journey.id))
        .at(&journey.file, journey.id_span)
        .help("list its steps under headings such as `### AC-1: Title`, or record a new Journey")
}
