//! The way back from a repair that is not proven yet. It is stored before the repair is written, so that the next
//! command can take it if the heal is killed.
//!
//! Each heal has `heals/<name>.json` in the reports folder, and holds a lock on `<name>.lock` for as long as it lives.
//! Both are made and removed only under the project's lock.

use std::hash::{BuildHasher, RandomState};
use std::path::{Path, PathBuf};

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::{Deserialize, Serialize};

use super::log::HealLog;
use crate::catalog::{Catalog, revert};
use crate::command::generate::{Prepared, prepare};
use crate::command::project::{Project, Selection};
use crate::host::{Lock, Session, fs};
use crate::source::{Diagnostic, SourceFile, code};
use crate::verdict::parse_stored;

const VERSION: u64 = 1;

pub struct Journal<'a> {
    project: &'a Project,
    session: &'a Session,
    file: PathBuf,
    stored: Stored,
    /// Held from the first patch on.
    sign_of_life: Option<Lock>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Stored {
    version: u64,
    journey_id: String,
    /// In the order in which they were written.
    patches: Vec<Patch>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Patch {
    /// Those whose code was generated with it.
    journeys: Vec<String>,
    files: Vec<File>,
    /// The paths of the files that generating cannot bring back.
    hand_written: Vec<String>,
}

/// `None` is no file.
#[derive(Serialize, Deserialize)]
struct File {
    path: String,
    before: Option<Bytes>,
    after: Option<Bytes>,
}

/// Stored in base 64.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
struct Bytes(Vec<u8>);

impl From<Bytes> for String {
    fn from(bytes: Bytes) -> Self {
        BASE64_STANDARD.encode(bytes.0)
    }
}

impl TryFrom<String> for Bytes {
    type Error = base64::DecodeError;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        BASE64_STANDARD.decode(text).map(Self)
    }
}

fn folder(project: &Project) -> PathBuf {
    project.path(&project.config.settings.paths.reports_dir).join("heals")
}

impl<'a> Journal<'a> {
    pub fn new(project: &'a Project, session: &'a Session, journey_id: &str) -> Self {
        let file = folder(project).join(format!("{:x}.json", RandomState::new().hash_one(std::process::id())));
        let stored = Stored { version: VERSION, journey_id: journey_id.to_owned(), patches: Vec::new() };
        Self { project, session, file, stored, sign_of_life: None }
    }

    /// Call it before `prepared` is written, under the project's lock.
    pub fn note(&mut self, prepared: &Prepared, hand_written: Vec<String>) -> Result<(), Diagnostic> {
        if self.sign_of_life.is_none() {
            self.sign_of_life = Some(Lock::acquire(&self.file.with_extension("lock"))?);
        }
        let files = prepared.changes.iter().map(|change| File {
            path: change.path.clone(),
            before: change.before.clone().map(Bytes),
            after: change.after.clone().map(Bytes),
        });
        let journeys = prepared.journeys.iter().map(|journey| journey.id.clone()).collect();
        self.stored.patches.push(Patch { journeys, files: files.collect(), hand_written });
        fs::replace(&self.file, &serde_json::to_vec(&self.stored).unwrap_or_default())
    }

    /// Keeps what was written, or takes it back.
    pub fn end(&mut self, is_proven: bool) -> Result<(), Diagnostic> {
        if self.sign_of_life.is_none() {
            return Ok(());
        }
        let _lock = self.project.lock()?;
        self.sign_of_life = None;
        if !is_proven {
            self.stored.take_back(self.project, self.session)?;
        }
        remove(&self.file)
    }
}

/// Takes back what killed heals have left, and tells the user.
pub fn recover(project: &Project, session: &Session) -> Result<(), Diagnostic> {
    let folder = folder(project);
    let names = if folder.is_dir() { fs::list(&folder, "")? } else { Vec::new() };
    for file in names.iter().filter(|name| name.ends_with(".json")).map(|name| folder.join(name)) {
        let _lock = project.lock()?;
        if Lock::is_held(&file.with_extension("lock")) {
            continue;
        }
        let Some(text) = fs::read_text(&file)? else { continue };
        let stored: Stored = parse_stored(&SourceFile::new(fs::relative(&project.root, &file), text), VERSION)
            .map_err(|error| {
                let help = "it holds the way back from a heal that was killed; run the release that wrote it, or \
                            restore the catalog and the modules from version control and delete it";
                Diagnostic { message: error.message.replace("this result", "a heal's journal"), ..error }.help(help)
            })?;
        let edited = stored.take_back(project, session)?;
        HealLog::store(project, &stored.journey_id, "interrupted", Vec::new())?;
        remove(&file)?;
        session.notices.add(notice(&stored.journey_id, &edited));
    }
    Ok(())
}

fn notice(id: &str, edited: &[String]) -> Diagnostic {
    let message = format!("a heal of {id} was interrupted, so its unproven repair was taken back");
    let mut help = format!("`artk-autogen verify --journey {id} --heal` tries again");
    if !edited.is_empty() {
        help +=
            &format!("\nyour edits to {} are kept; code that you edited may still hold the repair", edited.join(", "));
    }
    Diagnostic::warning(code::HEAL_TAKEN_BACK, message).help(help)
}

fn remove(journal: &Path) -> Result<(), Diagnostic> {
    fs::remove(journal).and_then(|()| fs::remove(&journal.with_extension("lock")))
}

impl Stored {
    /// Returns the files that someone has edited since. If it is killed in its turn, it can be run again.
    fn take_back(&self, project: &Project, session: &Session) -> Result<Vec<String>, Diagnostic> {
        let mut edited = Vec::new();
        for patch in self.patches.iter().rev() {
            edited.extend(patch.take_back(project, session)?);
        }
        edited.retain(|file| *file != project.config.settings.paths.registry_file);
        edited.sort();
        edited.dedup();
        Ok(edited)
    }
}

impl Patch {
    fn take_back(&self, project: &Project, session: &Session) -> Result<Vec<String>, Diagnostic> {
        let (mut as_written, mut edited) = (Vec::new(), Vec::new());
        for file in &self.files {
            match fs::read(&project.path(&file.path))?.map(Bytes) {
                now if now == file.before => {}
                now if now == file.after => as_written.push(file),
                _ => edited.push(file.path.clone()),
            }
        }
        // The catalog, the registry and generated code must agree, so they get their old bytes all or none.
        let is_untouched = edited.is_empty();
        for file in as_written.into_iter().filter(|file| is_untouched || self.hand_written.contains(&file.path)) {
            let path = project.path(&file.path);
            file.before.as_ref().map_or_else(|| fs::remove(&path), |bytes| fs::replace(&path, &bytes.0))?;
        }
        if !is_untouched {
            self.regenerate_without(project, session)?;
        }
        Ok(edited)
    }

    /// Takes the repair out of the catalog as it is now, and generates again, which keeps every edit.
    fn regenerate_without(&self, project: &Project, session: &Session) -> Result<(), Diagnostic> {
        let catalog_file = &project.config.settings.paths.catalog_file;
        let parse = |bytes: &Option<Bytes>| match bytes {
            Some(bytes) => Catalog::parse(&SourceFile::new(catalog_file, String::from_utf8_lossy(&bytes.0))),
            None => Ok(Catalog::default()),
        };
        let now = project.catalog()?;
        let mut catalog = now.clone();
        if let Some(file) = self.files.iter().find(|file| file.path == *catalog_file) {
            revert(&mut catalog, &parse(&file.before)?, &parse(&file.after)?);
        }
        let mut set = project.journeys(&Selection::default(), session)?;
        set.chosen.retain(|&at| self.journeys.contains(&set.all[at].journey.id));
        let mut prepared = prepare(project, &set, &catalog)?;
        if catalog != now {
            prepared.also_write(project, catalog_file, Some(catalog.to_text()))?;
        }
        prepared.write(project)
    }
}
