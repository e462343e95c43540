//! Getting a file to its destination: onto a work item, or onto the disk.

use std::path::Path;

use schemars::JsonSchema;
use serde::Serialize;

use super::{AdoStatus, Visit};
use crate::ado::Client;
use crate::ado::attachment::{Attached, Plan, Upload};
use crate::ado::consent::{Answer, Confirmation, Consent};
use crate::ado::item::WorkItem;
use crate::host::fs;
use crate::source::{Diagnostic, SourceFile, code};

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
    #[serde(skip)]
    replaced: Vec<String>,
}

impl AdoFile {
    pub(super) fn new(file: &SourceFile, status: AdoStatus, note: &str) -> Self {
        Self {
            name: file.path.clone(),
            status,
            note: note.to_owned(),
            content: file.text.clone(),
            replaced: Vec::new(),
        }
    }

    pub(super) fn planned(
        file: &SourceFile,
        plan: Result<Plan, Diagnostic>,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Self {
        match plan {
            Ok(Plan::Present(reason)) => Self::new(file, AdoStatus::UpToDate, &reason),
            Ok(Plan::Upload(Upload { name, text, replaced, note })) => {
                Self { name, status: AdoStatus::Preview, note, content: text, replaced }
            }
            Err(error) => {
                let is_choice = error.code == code::ADO_DECISION_REQUIRED;
                diagnostics.push(error);
                Self::new(file, if is_choice { AdoStatus::DecisionRequired } else { AdoStatus::Blocked }, "")
            }
        }
    }

    /// `result` tells whether this command wrote it.
    fn settle(&mut self, result: Result<bool, Diagnostic>, diagnostics: &mut Vec<Diagnostic>) {
        self.status = match result {
            Ok(true) => AdoStatus::Done,
            Ok(false) => AdoStatus::UpToDate,
            Err(_) => AdoStatus::Failed,
        };
        diagnostics.extend(result.err());
    }
}

/// The item's attachments whose names are `wanted`, with their content.
pub(super) fn download(
    client: &Client,
    item: &WorkItem,
    wanted: impl Fn(&str) -> bool,
) -> Result<Vec<Attached>, Diagnostic> {
    let attachments = item.attachments().into_iter().filter(|attachment| wanted(&attachment.name));
    attachments
        .map(|attachment| {
            let file = SourceFile::new(&attachment.name, String::from_utf8_lossy(&client.download(&attachment)?));
            Ok(Attached { attachment, file })
        })
        .collect()
}

/// Asks once for the files of one kind that are ready, and attaches them one at a time.
pub(super) fn attach(
    files: &mut [AdoFile],
    kind: Confirmation,
    item: &WorkItem,
    consent: &Consent,
    visit: &mut Visit,
) -> Result<(), Diagnostic> {
    let mut ready: Vec<_> = files.iter_mut().filter(|file| file.status == AdoStatus::Preview).collect();
    if ready.is_empty() {
        return Ok(());
    }
    consent.present(ready.iter().map(|file| format!("{} ({})\n\n{}\n", file.name, file.note, file.content)).collect());
    let names: Vec<_> = ready.iter().map(|file| file.name.as_str()).collect();
    match consent.request(kind, &format!("Attach {} to {item}?", names.join(", ")))? {
        Answer::NotAsked => {}
        Answer::No => ready.iter_mut().for_each(|file| file.status = AdoStatus::Declined),
        Answer::Yes(permit) => {
            let mut is_going = true;
            for file in ready {
                if is_going {
                    let result =
                        visit.client.attach(&permit, item, &file.name, file.content.as_bytes(), &file.replaced);
                    file.settle(result, &mut visit.diagnostics);
                    is_going = file.status != AdoStatus::Failed;
                } else {
                    file.status = AdoStatus::Failed;
                }
            }
        }
    }
    Ok(())
}

/// Writes a new file, with consent. One that exists with other content may hold a person's edit, and is kept.
pub(super) fn save(
    root: &Path,
    file: &SourceFile,
    consent: &Consent,
    diagnostics: &mut Vec<Diagnostic>,
) -> Result<AdoFile, Diagnostic> {
    let path = root.join(&file.path);
    if let Some(existing) = fs::read(&path)? {
        if existing == file.text.as_bytes() {
            return Ok(AdoFile::new(file, AdoStatus::UpToDate, ""));
        }
        let conflict =
            Diagnostic::error(code::MERGE_CONFLICT, "this file exists with other content, and is left as it is");
        diagnostics.push(conflict.in_file(&file.path).help("move or delete it, and run the command again"));
        return Ok(AdoFile::new(file, AdoStatus::DecisionRequired, ""));
    }
    let mut saved = AdoFile::new(file, AdoStatus::Preview, "new");
    match consent.request(Confirmation::Save, &format!("Save {}?", file.path))? {
        Answer::NotAsked => {}
        Answer::No => saved.status = AdoStatus::Declined,
        Answer::Yes(_) => saved.settle(fs::write(&path, &file.text), diagnostics),
    }
    Ok(saved)
}
