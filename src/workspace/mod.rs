//! A user's project, loaded once for a command, and the one way to write to it.
//!
//! A [`Project`] is a root, its config and a view of its files. A [`Workspace`] adds the Journeys, the catalog and the
//! registry, and keeps them in step with what it writes.

mod access;
mod dotenv;
mod files;
pub mod heal_log;
pub mod journal;
mod journeys;
mod migration;
mod missing_secrets;
mod plans;
mod prepare;
mod project;
mod prune;
mod settle;
mod site;
mod stamps;
pub mod stopped_walk;
mod stored;
#[cfg(test)]
pub mod tests;
mod transaction;
mod visit;
mod write_back;

use std::collections::BTreeMap;

pub use journeys::editing::{Editing, FileRole};
pub use journeys::{JourneySet, LoadedJourney, Selection};
pub use plans::Plans;
pub use prepare::{Prepared, Purpose};
pub use project::{
    COMMON_OPTIONS, CONFIG_FILE, ENV_FILE, HARNESS_DIR, Location, MANIFEST_FILE, Project, instance_in, locate, resolve,
};
pub use prune::warnings as unused_warnings;
pub use settle::Settlement;
pub use site::{Site, diagnostic_of};
pub use stamps::Stamps;
pub use transaction::{Transaction, write_files, write_records_last};
pub use visit::going_to;

use crate::catalog::Catalog;
use crate::host::{Lock, Session};
use crate::page::fingerprint::Fingerprints;
use crate::source::Diagnostic;
use stored::Stored;

pub struct Workspace<'a> {
    pub project: &'a Project,
    pub session: &'a Session,
    pub set: JourneySet,
    selection: Selection,
    stored: Stored,
}

impl<'a> Workspace<'a> {
    /// How every command that writes begins. It loads and migrates under the lock, and hands that on: drop it before a
    /// browser runs.
    /// A read-only checkout cannot be locked, which is no fault while there is nothing to write.
    pub fn open(
        project: &'a Project,
        selection: &Selection,
        session: &'a Session,
    ) -> Result<(Self, Result<Lock, Diagnostic>), Diagnostic> {
        let lock = project.lock();
        let mut workspace = Self::load(project, selection, session)?;
        let new_keys = workspace.stored.rekey(project, &workspace.set)?;
        if lock.is_ok() {
            workspace.migrate(&new_keys)?;
        }
        Ok((workspace, lock))
    }

    /// Takes no lock, and writes nothing.
    pub fn read(project: &'a Project, selection: &Selection, session: &'a Session) -> Result<Self, Diagnostic> {
        let mut workspace = Self::load(project, selection, session)?;
        workspace.stored.rekey(project, &workspace.set).map(|_| workspace)
    }

    fn load(project: &'a Project, selection: &Selection, session: &'a Session) -> Result<Self, Diagnostic> {
        let (set, stored) = rayon::join(|| project.journeys(selection, session), || Stored::read(project));
        Ok(Self { project, session, set: set?, selection: selection.clone(), stored: stored? })
    }

    /// Takes in what people and other commands have changed. Only a file whose bytes differ is parsed again.
    pub fn refresh(&mut self) -> Result<(), Diagnostic> {
        self.set = self.project.journeys_since(&self.set, &self.selection, self.session)?;
        self.stored.refresh(self.project)
    }

    /// Waits for other commands, and takes in their changes. Hold it until what is prepared next has been written.
    pub fn lock(&mut self) -> Result<Lock, Diagnostic> {
        let lock = self.project.lock()?;
        self.refresh().map(|()| lock)
    }

    pub fn catalog(&self) -> &Catalog {
        &self.stored.catalog
    }

    pub fn spec_of(&self, id: &str) -> Option<&str> {
        self.stored.registry.journeys.get(id).map(|record| record.spec.as_str())
    }

    /// Writes all or nothing, under the lock. Afterwards the workspace and `prepared` say what is on disk, and the
    /// findings of `prepared` and in `found` point to the lines that their steps have moved to.
    pub fn write(&mut self, prepared: &mut Prepared, found: &mut [Diagnostic]) -> Result<(), Diagnostic> {
        self.stored.commit(self.project, prepared, &transaction::NEVER)?;
        self.stored.take_in(prepared);
        write_back::take_in(&mut self.set, prepared, found);
        let is_whole = !crate::source::has_errors(&prepared.shared_diagnostics);
        prepared.journeys.iter_mut().for_each(|code| code.is_current |= code.is_writable && is_whole);
        Ok(())
    }

    /// As [`Workspace::write`], for code that can be generated again, by a command that ends with it: Ctrl-C may cut it
    /// short, and only the findings are brought up to date.
    pub fn write_at_end(&mut self, prepared: &mut Prepared) -> Result<(), Diagnostic> {
        self.stored.commit(self.project, prepared, &self.project.interrupted)?;
        if prepared.journeys.iter().any(|code| !code.diagnostics.is_empty()) {
            write_back::take_in(&mut self.set, prepared, &mut []);
        }
        Ok(())
    }

    /// Adds to the stored fingerprints, and drops those whose binding is gone. The caller holds the lock.
    pub fn store_fingerprints(&mut self, new: BTreeMap<String, Fingerprints>) -> Result<(), Diagnostic> {
        self.stored.refresh(self.project)?;
        let mut changes = Vec::new();
        for (owner, new) in new {
            let mut all = self.project.fingerprints(&owner)?;
            all.absorb(new);
            all.elements.retain(|key, _| self.catalog().binding(&owner, key).is_some());
            all.places.retain(|key, _| self.catalog().binding(&owner, key).is_some());
            changes.extend(self.project.fingerprint_changes(&owner, Some(&all))?);
        }
        Transaction::of(&changes).commit(&self.project.root)
    }
}
