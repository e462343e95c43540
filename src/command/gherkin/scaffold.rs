//! `gherkin scaffold`: writes the shared files that a cucumber-js project lacks, and no other.

use schemars::JsonSchema;
use serde::Serialize;

use super::tree::{Framework, GherkinFolderOptions, folder};
use crate::command::Outcome;
use crate::host::Session;
use crate::source::Diagnostic;
use crate::workspace::{Project, write_files};

#[derive(Serialize, JsonSchema)]
pub struct GherkinScaffold {
    /// From the folder.
    pub created: Vec<String>,
}

pub fn run(options: &GherkinFolderOptions, session: &Session) -> Result<Outcome<GherkinScaffold>, Diagnostic> {
    let project = Project::open_or_default(&options.location, session)?;
    let folder = folder(&options.folder, session)?;
    let missing = Framework::of(&folder, &project.config.settings).missing;
    write_files(&folder, missing.iter().map(|file| (&file.path, &file.text)))?;
    let created = missing.into_iter().map(|file| file.path).collect();
    Ok(Outcome::new(GherkinScaffold { created }, Vec::new(), Vec::new()))
}
