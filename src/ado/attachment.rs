//! What of a file is new beside the files that a work item has.

use schemars::JsonSchema;
use serde::Serialize;

use super::code_delta::delta;
use super::consent::AdoStatus;
use super::dedup::meaning;
use crate::bdd::gherkin::{self, Scenario, StepReader};
use crate::source::{Diagnostic, SourceFile, code, count, path};

/// An attachment with its content; the file's path is the attachment's name.
pub struct Attached {
    pub id: String,
    pub file: SourceFile,
}

/// A file on its way to a work item or to the disk.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct AdoFile {
    /// The attachment's name, or the path from the project's root.
    pub name: String,
    pub status: AdoStatus,
    /// What deduplication found.
    pub note: String,
    /// What is or would be written.
    pub content: String,
    /// The IDs of the attachments whose place it takes.
    #[serde(skip)]
    pub(super) replaced: Vec<String>,
}

impl AdoFile {
    pub fn new(file: &SourceFile, status: AdoStatus, note: &str) -> Self {
        let SourceFile { path: name, text: content } = file.clone();
        Self { name, status, note: note.to_owned(), content, replaced: Vec::new() }
    }
}

pub fn is_feature(name: &str) -> bool {
    name.to_lowercase().ends_with(".feature")
}

pub fn is_code(name: &str) -> bool {
    [".ts", ".mts", ".cts", ".js", ".mjs", ".cjs"].iter().any(|ending| name.to_lowercase().ends_with(ending))
}

/// A feature is attached whole or not at all. An overlap with another is an error, for a person to settle.
pub fn plan_feature(
    file: &SourceFile,
    attached: &[Attached],
    replace: bool,
    reader: StepReader,
) -> Result<AdoFile, Diagnostic> {
    if let Some(plan) = identical(file, attached) {
        return Ok(plan);
    }
    let name = path::file_name(&file.path);
    let (namesakes, others): (Vec<_>, Vec<_>) = attached.iter().partition(|other| other.file.path == name);
    let conflict = |message: String, help: &str| Diagnostic::error(code::ADO_DECISION_REQUIRED, message).help(help);
    if !namesakes.is_empty() && !replace {
        let message = format!("existing attachment found: the work item has a {name} with other content");
        return Err(conflict(message, "pass --replace to put this one in its place"));
    }
    let ours = scenarios(file, reader);
    let theirs: Vec<_> = others.iter().map(|other| (&other.file.path, scenarios(&other.file, reader))).collect();
    let holder = |steps: &Vec<String>| theirs.iter().find(|(_, list)| list.iter().any(|(_, other)| other == steps));
    let repeated: Vec<_> = ours.iter().filter_map(|(title, steps)| Some((title, holder(steps)?.0))).collect();
    match repeated.first() {
        None => Ok(whole(file, &namesakes)),
        Some((_, other)) if repeated.len() == ours.len() && namesakes.is_empty() => {
            Ok(AdoFile::new(file, AdoStatus::UpToDate, &format!("its scenarios are in {other}")))
        }
        Some(_) => {
            let list: Vec<_> = repeated.iter().map(|(title, other)| format!("\"{title}\" is in {other}")).collect();
            let message = format!("duplicate scenario detected in {name}: {}", list.join("; "));
            Err(conflict(message, "take it out of this file, or remove the other attachment from the work item"))
        }
    }
}

/// Code is cut down to what no attachment has, unless it is to replace its namesake.
pub fn plan_code(file: &SourceFile, attached: &[Attached], replace: bool) -> Result<AdoFile, Diagnostic> {
    if let Some(plan) = identical(file, attached) {
        return Ok(plan);
    }
    let name = path::file_name(&file.path);
    let (stem, ending) = name.rsplit_once('.').unwrap_or((name, ""));
    let is_version =
        |other: &&Attached| other.file.path == name || other.file.path.starts_with(&format!("{stem}.delta-"));
    let versions: Vec<_> = attached.iter().filter(is_version).collect();
    if replace && !versions.is_empty() {
        return Ok(whole(file, &versions));
    }
    let code: Vec<_> = attached.iter().map(|other| &other.file).filter(|other| is_code(&other.path)).collect();
    let found = delta(file, &code)?;
    if found.new == 0 && found.known > 0 {
        return Ok(AdoFile::new(file, AdoStatus::UpToDate, "all that it declares is attached"));
    }
    if found.known == 0 && versions.is_empty() {
        return Ok(whole(file, &[]));
    }
    let mut names = (1..).map(|number| format!("{stem}.delta-{number}.{ending}"));
    let name = names.find(|name| attached.iter().all(|other| other.file.path != *name)).unwrap_or_default();
    let note = format!("{}; {} attached before", count(found.new, "new declaration"), found.known);
    Ok(AdoFile::new(&SourceFile::new(name, found.text), AdoStatus::Preview, &note))
}

fn identical(file: &SourceFile, attached: &[Attached]) -> Option<AdoFile> {
    fn lines(text: &str) -> impl Iterator<Item = &str> {
        text.trim_start_matches('\u{feff}').trim_end().lines()
    }
    let same = attached.iter().find(|other| lines(&other.file.text).eq(lines(&file.text)))?;
    Some(AdoFile::new(file, AdoStatus::UpToDate, &format!("it is the same as {}", same.file.path)))
}

fn whole(file: &SourceFile, replaced: &[&Attached]) -> AdoFile {
    let names: Vec<_> = replaced.iter().map(|old| old.file.path.as_str()).collect();
    let note = if names.is_empty() { "new".to_owned() } else { format!("replaces {}", names.join(", ")) };
    let (name, replaced) =
        (path::file_name(&file.path).to_owned(), replaced.iter().map(|old| old.id.clone()).collect());
    AdoFile { name, status: AdoStatus::Preview, note, content: file.text.clone(), replaced }
}

/// Each scenario's name, with what all its runs do.
fn scenarios(file: &SourceFile, reader: StepReader) -> Vec<(String, Vec<String>)> {
    let meant = |scenario: &Scenario| scenario.all_steps().iter().flat_map(|step| meaning(step, reader)).collect();
    gherkin::parse(file).unwrap_or_default().scenarios.iter().map(|one| (one.header.name.clone(), meant(one))).collect()
}
