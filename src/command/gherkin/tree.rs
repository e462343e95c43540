//! `gherkin tree`: what a cucumber-js project holds.

use std::path::{Path, PathBuf};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::bdd::emit::cucumber;
use crate::bdd::gherkin::layout::{CONFIG_FILES, FileKind, FrameworkState};
use crate::command::Outcome;
use crate::compile::emit::foundation;
use crate::config::Settings;
use crate::host::{Session, fs};
use crate::source::{Diagnostic, SourceFile, code};
use crate::workspace::{Location, Project, resolve};

#[derive(Default, clap::Args, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct GherkinFolderOptions {
    /// The folder of the cucumber-js project; it need not exist
    #[arg(value_name = "DIR")]
    pub folder: String,
    #[command(flatten)]
    #[serde(flatten)]
    pub location: Location,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct GherkinTree {
    pub framework_state: FrameworkState,
    /// The shared files that it lacks.
    pub missing: Vec<String>,
    /// Hidden files and `node_modules` are left out.
    pub files: Vec<GherkinTreeFile>,
}

#[derive(Serialize, JsonSchema)]
pub struct GherkinTreeFile {
    /// From the folder.
    #[serde(rename = "file")]
    pub path: String,
    pub kind: FileKind,
}

pub fn run(options: &GherkinFolderOptions, session: &Session) -> Result<Outcome<GherkinTree>, Diagnostic> {
    let project = Project::open_or_default(&options.location, session)?;
    let folder = folder(&options.folder, session)?;
    let framework = Framework::of(&folder, &project.config.settings);
    let file = |path: String| {
        let kind = if framework.present.contains(&path) { FileKind::Framework } else { FileKind::of(&path) };
        GherkinTreeFile { path, kind }
    };
    let files = fs::list_if_there(&folder, "")?.into_iter().map(file).collect();
    let missing = framework.missing.iter().map(|file| file.path.clone()).collect();
    Ok(Outcome::new(GherkinTree { framework_state: framework.state(), missing, files }, Vec::new(), Vec::new()))
}

pub(super) fn folder(given: &str, session: &Session) -> Result<PathBuf, Diagnostic> {
    let folder = resolve(&session.cwd, given);
    let help = "name the folder of the cucumber-js project; `.` is the current one";
    match given {
        "" => Err(Diagnostic::error(code::USAGE, "no folder is named").help(help)),
        _ if folder.is_file() => Err(Diagnostic::error(code::USAGE, format!("{given} is a file")).help(help)),
        _ => Ok(folder),
    }
}

/// The shared files, which generated steps stand on.
pub(super) struct Framework {
    present: Vec<String>,
    pub missing: Vec<SourceFile>,
}

impl Framework {
    pub fn of(folder: &Path, settings: &Settings) -> Self {
        Self::for_code(folder, settings, &[])
    }

    /// With the files of the widgets that `code` uses.
    pub fn for_code(folder: &Path, settings: &Settings, code: &[&SourceFile]) -> Self {
        let is_used = |file: &str| code.iter().any(|code| foundation::is_imported(file, &code.text));
        let mut framework = Self { present: Vec::new(), missing: Vec::new() };
        for (path, text) in cucumber::framework(settings, is_used) {
            let names = if CONFIG_FILES.contains(&&*path) { &CONFIG_FILES[..] } else { &[&*path] };
            match names.iter().find(|name| folder.join(name).is_file()) {
                Some(name) => framework.present.push((*name).to_owned()),
                None => framework.missing.push(SourceFile::new(&path, text)),
            }
        }
        framework
    }

    pub fn state(&self) -> FrameworkState {
        match (&self.present[..], &self.missing[..]) {
            ([], _) => FrameworkState::Absent,
            (_, []) => FrameworkState::Present,
            _ => FrameworkState::Partial,
        }
    }
}
