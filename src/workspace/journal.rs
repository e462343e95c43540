//! The way back from a repair that is not proven yet. It is stored before the repair is written, so that the next
//! command can take it if the heal is killed.
//!
//! Each heal has `heals/<name>.json` in the reports folder, and holds a lock on `<name>.lock` for as long as it lives.
//! Both are made and removed only under the project's lock.

use std::collections::BTreeSet;
use std::hash::{BuildHasher, RandomState};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::heal_log::HealLog;
use super::{Prepared, Project, Selection, Workspace, write_records_last};
use crate::catalog::revert;
use crate::compile::reconcile::FileChange;
use crate::host::{Lock, Session, fs};
use crate::source::{Diagnostic, SourceFile, code, stored};

const VERSION: u32 = 1;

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
    version: u32,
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
    /// The paths of the registry's files, which are no person's to edit.
    #[serde(default)]
    registry: Vec<String>,
}

/// `None` is no file.
#[derive(Serialize, Deserialize)]
struct File {
    path: String,
    #[serde(with = "base_64")]
    before: Option<Vec<u8>>,
    #[serde(with = "base_64")]
    after: Option<Vec<u8>>,
}

mod base_64 {
    use base64::prelude::{BASE64_STANDARD, Engine};
    use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

    pub fn serialize<S: Serializer>(bytes: &Option<Vec<u8>>, to: S) -> Result<S::Ok, S::Error> {
        bytes.as_ref().map(|bytes| BASE64_STANDARD.encode(bytes)).serialize(to)
    }

    pub fn deserialize<'a, D: Deserializer<'a>>(from: D) -> Result<Option<Vec<u8>>, D::Error> {
        Option::<String>::deserialize(from)?
            .map(|text| BASE64_STANDARD.decode(text).map_err(de::Error::custom))
            .transpose()
    }
}

fn folder(project: &Project) -> PathBuf {
    project.path(project.report_file("heals"))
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
        let files = prepared.all_changes().map(|change| File {
            path: change.path.clone(),
            before: change.before.clone(),
            after: change.after.clone(),
        });
        let journeys = prepared.journeys.iter().map(|journey| journey.id.clone()).collect();
        let registry = prepared.registry_changes.iter().map(|change| change.path.clone()).collect();
        self.stored.patches.push(Patch { journeys, files: files.collect(), hand_written, registry });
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
        let remedy = "it holds the way back from a heal that was killed; restore the catalog and the modules from \
                      version control, and delete it";
        let source = SourceFile::new(fs::relative(&project.root, &file), text);
        let stored: Stored = stored::parse_or_advise(&source, VERSION, remedy)?;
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
        // Ctrl-C is often the reason for it, and must not stop it.
        let project = &Project { interrupted: Default::default(), ..project.clone() };
        let mut edited = BTreeSet::new();
        for patch in self.patches.iter().rev() {
            edited.extend(patch.take_back(project, session)?.into_iter().filter(|file| !patch.registry.contains(file)));
        }
        Ok(edited.into_iter().collect())
    }
}

impl Patch {
    fn take_back(&self, project: &Project, session: &Session) -> Result<Vec<String>, Diagnostic> {
        let (mut back, mut edited) = (Vec::new(), Vec::new());
        for File { path, before, after } in &self.files {
            match project.bytes(path)? {
                now if now == *before => {}
                now if now == *after => {
                    back.push(FileChange { path: path.clone(), before: now, after: before.clone() })
                }
                _ => edited.push(path.clone()),
            }
        }
        // The catalog, the registry and generated code must agree, so they get their old bytes all or none.
        back.retain(|file| edited.is_empty() || self.hand_written.contains(&file.path));
        write_records_last(&project.root, back, |file| self.registry.contains(file))?;
        if !edited.is_empty() {
            self.regenerate_without(project, session)?;
        }
        Ok(edited)
    }

    /// Takes the repair out of the catalog as it is now, and generates again, which keeps every edit.
    fn regenerate_without(&self, project: &Project, session: &Session) -> Result<(), Diagnostic> {
        let catalog_with = |side: fn(&File) -> &Option<Vec<u8>>| {
            let overlay = self.files.iter().map(|file| (file.path.clone(), side(file).clone())).collect();
            Project { overlay, ..project.clone() }.catalog()
        };
        let mut workspace = Workspace::load(project, &Selection::default(), session)?;
        let mut catalog = workspace.catalog().clone();
        revert(&mut catalog, &catalog_with(|file| &file.before)?, &catalog_with(|file| &file.after)?);
        let mut prepared = workspace.prepare_with(&workspace.set.choosing(|id| self.journeys.contains(id)), catalog)?;
        workspace.write(&mut prepared, &mut [])
    }
}
