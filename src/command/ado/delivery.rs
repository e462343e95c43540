//! Getting a file to its destination: onto a work item, or onto the disk.

use super::{AdoFile, AdoStatus, Visit};
use crate::ado::attachment::{self, Attached};
use crate::ado::consent::{Confirmation, Permit};
use crate::ado::item::{Kind, WorkItem};
use crate::bdd::gherkin::{self, Scope};
use crate::host::fs;
use crate::source::{Diagnostic, SourceFile, code, has_errors};

impl Visit<'_> {
    pub(super) fn scope_of(&self, item: &WorkItem) -> Scope {
        if self.types.kind_of(item) == Kind::Feature { Scope::Feature } else { Scope::WorkItem }
    }

    /// What is to become of a feature on an item that has the features in `attached`.
    pub(super) fn plan_feature(
        &mut self,
        file: &SourceFile,
        scope: Scope,
        attached: &[Attached],
        replace: bool,
    ) -> AdoFile {
        let (_, found) = gherkin::validate(file, Some(scope), self.reader());
        let is_valid = !has_errors(&found);
        self.diagnostics.extend(found);
        if !is_valid {
            return AdoFile::new(file, AdoStatus::Blocked, "it does not validate");
        }
        let plan = attachment::plan_feature(file, attached, replace, self.reader());
        plan.unwrap_or_else(|overlap| self.stop(file, AdoStatus::DecisionRequired, "", overlap))
    }

    pub(super) fn stop(&mut self, file: &SourceFile, status: AdoStatus, note: &str, cause: Diagnostic) -> AdoFile {
        self.diagnostics.push(cause);
        AdoFile::new(file, status, note)
    }

    /// Asks once for the files of one kind that are ready, and attaches them one at a time, until one fails.
    pub(super) fn attach(
        &mut self,
        files: &mut [AdoFile],
        kind: Confirmation,
        item: &WorkItem,
    ) -> Result<(), Diagnostic> {
        let mut ready: Vec<_> = files.iter_mut().filter(|file| file.status == AdoStatus::Preview).collect();
        if ready.is_empty() {
            return Ok(());
        }
        let shown = ready.iter().map(|file| format!("{} ({})\n\n{}\n", file.name, file.note, file.content));
        self.consent.present(shown.collect());
        let names = ready.iter().map(|file| file.name.as_str()).collect::<Vec<_>>().join(", ");
        let attach_all = |permit: &Permit| {
            let has_failed = ready.iter_mut().any(|file| {
                file.status = status_of(self.client.attach(permit, item, file), &mut self.diagnostics);
                file.status == AdoStatus::Failed
            });
            if has_failed { AdoStatus::Failed } else { AdoStatus::Done }
        };
        let status = self.consent.request(kind, &format!("Attach {names} to {item}?"), attach_all)?;
        ready.into_iter().filter(|file| file.status == AdoStatus::Preview).for_each(|file| file.status = status);
        Ok(())
    }

    /// Writes a new file, with consent. One that exists with other content may hold a person's edit, and is kept.
    pub(super) fn save(&mut self, file: &SourceFile) -> Result<AdoFile, Diagnostic> {
        let path = self.project.path(&file.path);
        Ok(match fs::read(&path)? {
            Some(existing) if existing == file.text.as_bytes() => AdoFile::new(file, AdoStatus::UpToDate, ""),
            Some(_) => {
                let message = "this file exists with other content, and is left as it is";
                let conflict = Diagnostic::error(code::MERGE_CONFLICT, message).in_file(&file.path);
                let conflict = conflict.help("move or delete it, and run the command again");
                self.stop(file, AdoStatus::DecisionRequired, "", conflict)
            }
            None => {
                let write = |_: &Permit| status_of(fs::write(&path, &file.text), &mut self.diagnostics);
                let status = self.consent.request(Confirmation::Save, &format!("Save {}?", file.path), write)?;
                AdoFile::new(file, status, "new")
            }
        })
    }
}

/// `result` tells whether this command wrote the file.
fn status_of(result: Result<bool, Diagnostic>, diagnostics: &mut Vec<Diagnostic>) -> AdoStatus {
    let status = result.map(|is_written| if is_written { AdoStatus::Done } else { AdoStatus::UpToDate });
    status.map_err(|failure| diagnostics.push(failure)).unwrap_or(AdoStatus::Failed)
}
