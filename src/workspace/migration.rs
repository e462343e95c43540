//! From format 1 of the catalog, the fingerprints and the registry to format 2, with no app running.

use std::collections::BTreeMap;

use super::stored::Stored;
use super::{JourneySet, Project, Purpose, Workspace, write_records_last};
use crate::compile::Planner;
use crate::compile::migrate::{NewKeys, new_keys};
use crate::journey::Journey;
use crate::source::{Diagnostic, code, has_errors};

impl Stored {
    /// Gives the catalog in memory today's keys. Returns them, by Journey or flow.
    pub fn rekey(&mut self, project: &Project, set: &JourneySet) -> Result<BTreeMap<String, NewKeys>, Diagnostic> {
        let owners = self.catalog.owners_to_migrate();
        if owners.is_empty() {
            return Ok(BTreeMap::new());
        }
        // A draft or a deprecated Journey has groundings too.
        let valid = set.all.iter().filter(|loaded| !has_errors(&loaded.diagnostics));
        let journeys: Vec<&Journey> = valid.map(|loaded| &loaded.journey).collect();
        let hand_written = project.hand_written(&self.registry)?;
        let planner = Planner::new(&project.config, &self.catalog, &journeys, &hand_written);
        let all: BTreeMap<String, NewKeys> = owners
            .into_iter()
            .filter_map(|owner| new_keys(&owner, &planner, &journeys).map(|keys| (owner, keys)))
            .collect();
        all.iter().for_each(|(owner, keys)| self.catalog.migrate(owner, keys));
        Ok(all)
    }
}

impl Workspace<'_> {
    /// Stores the workspace in today's format, after [`Stored::rekey`]. The caller holds the lock.
    pub(super) fn migrate(&mut self, new_keys: &BTreeMap<String, NewKeys>) -> Result<(), Diagnostic> {
        let (project, paths) = (self.project, &self.project.config.settings.paths);
        if new_keys.is_empty() && !self.stored.has_former_registry {
            return Ok(());
        }
        let mut changes = project.registry_changes(&self.stored.registry)?;
        if !new_keys.is_empty() {
            changes.extend(project.catalog_changes(&self.stored.catalog)?);
        }
        let before = project.neighbours();
        let mut neighbours = before.clone();
        for (owner, keys) in new_keys {
            let mut fingerprints = project.fingerprints(owner)?;
            if !fingerprints.elements.is_empty() {
                rename(&mut fingerprints.elements, keys);
                changes.extend(project.fingerprint_changes(owner, Some(&fingerprints))?);
            }
            neighbours.seen.get_mut(owner).into_iter().for_each(|seen| rename(seen, keys));
        }
        if neighbours != before {
            changes.extend(project.change(&project.neighbours_file(), Some(neighbours.to_text()))?);
        }
        // Until the shared files let go of their entries, a migration that was killed can begin again.
        let shared = [&paths.catalog_file, &paths.registry_file];
        write_records_last(&project.root, changes, |file| shared.contains(&file))?;
        self.stored = Stored::read(project)?;

        // Code that was current must not count as stale only because this release writes it otherwise.
        let with_code = self.set.choosing(|id| self.stored.registry.journeys.contains_key(id));
        let mut prepared = self.prepare(&with_code, Purpose::Writing)?;
        self.write(&mut prepared, &mut [])?;
        let message = "the catalog, the fingerprints and the registry were migrated, and the code generated anew";
        let help = "commit the changes, new folders too; `artk-autogen upgrade` also updates the foundation";
        self.session.notices.add(Diagnostic::info(code::MIGRATED, message).help(help));
        Ok(())
    }
}

fn rename<T>(by_key: &mut BTreeMap<String, T>, new_keys: &NewKeys) {
    for (former, key) in new_keys {
        if let Some(entry) = by_key.remove(former) {
            by_key.entry(key.clone()).or_insert(entry);
        }
    }
}
