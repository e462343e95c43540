//! The files that a release brings and a later one refreshes: the foundation and the Copilot prompts.
//!
//! `artk/installed.json` holds a digest of each as we wrote it. A file that no longer matches has been edited, and is
//! its editor's from then on.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::InstanceFileAction;
use super::changes::Changes;
use crate::command::upgrade::loose;
use crate::compile::emit::foundation;
use crate::config::Paths;
use crate::host::fs;
use crate::source::encoding::line_end;
use crate::source::{Diagnostic, SourceFile, code, digest, path, stored};
use crate::ts::token_digest;
use crate::workspace::{Project, resolve};

pub const RELEASE: &str = env!("CARGO_PKG_VERSION");
pub(super) use crate::workspace::MANIFEST_FILE;
const MANIFEST_VERSION: u32 = 1;

const TAKE_OURS: &str = "to take ours, rename yours, run `npx artk-autogen init`, and carry your changes over";

const INSTRUCTIONS: &str = "instructions/artk-autogen.instructions.md";
const PROMPTS: [(&str, &str); 6] = [
    (INSTRUCTIONS, include_str!("templates/prompts/instructions.md")),
    ("prompts/discover-foundation.prompt.md", include_str!("templates/prompts/discover-foundation.md")),
    ("prompts/journey-implement.prompt.md", include_str!("templates/prompts/journey-implement.md")),
    ("prompts/journey-validate.prompt.md", include_str!("templates/prompts/journey-validate.md")),
    ("prompts/journey-write.prompt.md", include_str!("templates/prompts/journey-write.md")),
    ("prompts/journey-verify.prompt.md", include_str!("templates/prompts/journey-verify.md")),
];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    /// Adds what is missing.
    Install,
    /// Also replaces what is out of date. A prompt that was deleted stays deleted.
    Upgrade,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Manifest {
    version: u32,
    /// The release that installed the files, or last upgraded them.
    pub release: Option<String>,
    /// Digests, by path from the root.
    files: BTreeMap<String, String>,
}

impl Manifest {
    pub fn read(project: &Project) -> Result<Self, Diagnostic> {
        let Some(file) = project.source(MANIFEST_FILE)? else { return Ok(Self::default()) };
        let remedy = "restore it from version control, or delete it: files that differ from ours then count as yours";
        stored::check_merged(&file)?;
        stored::parse_or_advise(&file, MANIFEST_VERSION, remedy)
    }

    /// The `.github` folder that the prompts were put in, if they were.
    pub fn prompts_dir(&self) -> Option<String> {
        self.files.keys().find_map(|file| file.strip_suffix(INSTRUCTIONS)).map(path::normalize)
    }

    /// Whether the file is as some release installed it.
    pub fn is_unedited(&self, file: &SourceFile) -> bool {
        self.files.get(&file.path) == Some(&digest_of(&file.path, &file.text))
    }

    /// Plans the managed files, and then this record of them.
    pub fn refresh(
        &mut self,
        project: &Project,
        prompts_dir: Option<&String>,
        mode: Mode,
        changes: &mut Changes,
    ) -> Result<(), Diagnostic> {
        let paths = &project.config.settings.paths;
        let place = |name: &str| path::join(&paths.modules_dir, &format!("foundation/{name}"));
        let own: Vec<_> = foundation::files_for(|name| project.path(place(name)).exists()).collect();
        for file @ (name, text) in foundation::FILES.iter() {
            if own.contains(file) {
                self.refresh_file(&place(name), text, mode, changes)?;
            } else {
                // `gen` writes a widget's file when it is first used, and a later release must know it for ours.
                self.files.insert(place(name), digest_of(name, text));
            }
        }
        for (folder, (name, template)) in
            prompts_dir.into_iter().flat_map(|folder| PROMPTS.map(|prompt| (folder, prompt)))
        {
            let file = path::join(folder, name);
            let was_deleted = self.files.contains_key(&file) && !project.path(&file).exists();
            if mode == Mode::Install || !was_deleted {
                let root = fs::relative(&resolve(&project.root, path::parent(folder)), &project.root);
                self.refresh_file(&file, &fill_in(template, &root, paths), mode, changes)?;
            }
        }
        self.version = MANIFEST_VERSION;
        if mode == Mode::Upgrade || self.release.is_none() {
            self.release = Some(RELEASE.to_owned());
        }
        let text = serde_json::to_string_pretty(self).unwrap_or_default() + "\n";
        let stored = changes.read(MANIFEST_FILE)?;
        let as_json = |bytes: &[u8]| serde_json::from_slice::<serde_json::Value>(bytes).ok();
        // A formatter or git may have laid it out differently.
        changes.write(
            MANIFEST_FILE,
            stored.filter(|stored| as_json(stored) == as_json(text.as_bytes())).unwrap_or(text.into()),
        )
    }

    fn refresh_file(&mut self, file: &str, ours: &str, mode: Mode, changes: &mut Changes) -> Result<(), Diagnostic> {
        let current = digest_of(file, ours);
        let Some(bytes) = changes.read(file)? else {
            self.files.insert(file.to_owned(), current);
            return changes.write(file, ours);
        };
        let theirs = String::from_utf8_lossy(&bytes);
        let (found, recorded) = (digest_of(file, &theirs), self.files.get(file));
        if found == current {
            changes.leave(file, InstanceFileAction::Unchanged);
        } else if recorded.is_some() && mode == Mode::Install {
            changes.keep(file);
            return Ok(());
        } else if recorded == Some(&found) {
            changes.write(file, ours.replace('\n', line_end(&theirs)))?;
        } else {
            changes.keep(file);
            if let Some(fault) = loose::fault_of(file, &theirs) {
                changes.report(loose_warning(file, fault));
            } else if recorded != Some(&current) {
                changes.report(kept_warning(file, recorded.is_some()));
            }
        }
        self.files.insert(file.to_owned(), current);
        Ok(())
    }
}

fn kept_warning(file: &str, was_ours: bool) -> Diagnostic {
    let message = match was_ours {
        true => format!("{file} has your edits, so it was not updated to this release"),
        false => format!("{file} was there already, and differs from this release's"),
    };
    Diagnostic::warning(code::MERGE_CONFLICT, message).in_file(file).help(TAKE_OURS)
}

/// Unlike the other, it is given by every upgrade for as long as it is true.
fn loose_warning(file: &str, fault: &str) -> Diagnostic {
    let message = format!("{file} was kept as yours, and still holds a loose check: {fault}");
    Diagnostic::warning(code::OLD_FOUNDATION, message).in_file(file).help(TAKE_OURS)
}

/// A digest that a formatter's run does not change.
fn digest_of(file: &str, text: &str) -> String {
    if file.ends_with(".ts") {
        return token_digest(text);
    }
    digest(&text.replace(|letter: char| letter.is_whitespace() || "\u{feff}\"'*_-\\".contains(letter), ""))
}

/// `root` is the way to the instance from the folder that holds `.github`.
fn fill_in(template: &str, root: &str, paths: &Paths) -> String {
    let folders = [
        ("<journeys>", &paths.journeys_dir),
        ("<specs>", &paths.journey_test_dir),
        ("<modules>", &paths.modules_dir),
        ("<reports>", &paths.reports_dir),
    ];
    let text = template.replace("<root>", if root.is_empty() { "." } else { root });
    folders.iter().fold(text, |text, (name, folder)| text.replace(name, &path::join(root, folder)))
}
