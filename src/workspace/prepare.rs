//! Works out everything that `gen` would write, and writes nothing.

use std::collections::BTreeSet;

use rayon::prelude::*;

use super::stored::Stored;
use super::write_back::{Rewritten, rewrite};
use super::{JourneySet, LoadedJourney, Project, Workspace, prune};
use crate::catalog::Catalog;
use crate::compile::emit::Spec;
use crate::compile::emit::registry::Registry;
use crate::compile::reconcile::{self, FileChange, Files, JourneyCode, UnusedItem};
use crate::compile::{self, Generated};
use crate::journey::Journey;
use crate::source::{Diagnostic, Severity, has_errors};

#[derive(Default)]
pub struct Prepared {
    /// Its Journeys are those of the chosen that are valid. It has its modules only for [`Purpose::Running`].
    pub generated: Generated,
    /// One for each chosen Journey, valid or not, in the order of the set.
    pub journeys: Vec<JourneyCode>,
    /// Code, Journeys' frontmatter and the catalog.
    pub changes: Vec<FileChange>,
    pub registry_changes: Vec<FileChange>,
    pub unused: Vec<UnusedItem>,
    /// Those that belong to no one Journey.
    pub shared_diagnostics: Vec<Diagnostic>,
    /// What the workspace takes in once it is written: these two if they change, and the Journeys that do.
    pub(super) catalog: Option<Catalog>,
    pub(super) registry: Option<Registry>,
    pub(super) rewritten: Vec<Rewritten>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    /// A failure must be traced to its sentence.
    Running,
    Writing,
    /// Writing, and removing what is unused.
    Pruning,
}

impl Workspace<'_> {
    /// `set` is the workspace's own, or a copy of it with others chosen. To write the result, hold the lock throughout.
    pub fn prepare(&self, set: &JourneySet, purpose: Purpose) -> Result<Prepared, Diagnostic> {
        prepare(self.project, set, &self.stored.catalog, &self.stored.registry, purpose)
    }

    /// For running, with another catalog, which is written with the code.
    pub fn prepare_with(&self, set: &JourneySet, catalog: Catalog) -> Result<Prepared, Diagnostic> {
        let mut prepared = prepare(self.project, set, &catalog, &self.stored.registry, Purpose::Running)?;
        if catalog != self.stored.catalog {
            prepared.store_catalog(self.project, catalog)?;
        }
        Ok(prepared)
    }
}

impl Project {
    /// For a command that only looks at how the code stands.
    pub fn prepare(&self, set: &JourneySet) -> Result<Prepared, Diagnostic> {
        let mut stored = Stored::read(self)?;
        stored.rekey(self, set)?;
        prepare(self, set, &stored.catalog, &stored.registry, Purpose::Running)
    }
}

fn prepare(
    project: &Project,
    set: &JourneySet,
    catalog: &Catalog,
    registry: &Registry,
    purpose: Purpose,
) -> Result<Prepared, Diagnostic> {
    let project = &project.at_a_glance();
    let unseen = prune::unseen_journey(set, registry);
    let prune = purpose == Purpose::Pruning && unseen.is_none();
    // Every Journey that can run has a say in the modules, whether or not it is chosen.
    let valid: Vec<(usize, &LoadedJourney)> =
        set.all.iter().enumerate().filter(|(_, loaded)| loaded.can_run()).collect();
    let journeys: Vec<&Journey> = valid.iter().map(|(_, loaded)| &loaded.journey).collect();
    let chosen: Vec<usize> = (0..valid.len()).filter(|&at| set.chosen.binary_search(&valid[at].0).is_ok()).collect();
    let mut generated = compile::generate(&compile::Input {
        config: &project.config,
        journeys: &journeys,
        chosen: &chosen,
        catalog,
        pins: &registry.pins(),
        hand_written: &project.hand_written(registry)?,
        keeps_sites: purpose == Purpose::Running,
        is_interrupted: &|| project.check_interrupt().is_err(),
    });
    project.check_interrupt()?;

    let expected = expected_specs(project, set, registry);
    let reconciled = reconcile::reconcile(&reconcile::Input {
        settings: &project.config.settings,
        generated: &generated,
        journeys: &chosen.iter().map(|&at| journeys[at]).collect::<Vec<_>>(),
        registry,
        files: project,
        expected: expected.as_ref(),
        prune,
    })?;
    let new_registry = Some(reconciled.registry).filter(|new| new != registry);
    // The modules are merged now, and their memory can serve what follows.
    let spent = (purpose != Purpose::Running).then(|| std::mem::take(&mut generated.modules));
    let (registry_changes, rewritten): (_, Vec<_>) = rayon::join(
        || {
            drop(spent);
            new_registry.as_ref().map_or(Ok(Vec::new()), |new| project.registry_changes(new))
        },
        || {
            let all = (&chosen, &generated.journeys, &reconciled.journeys).into_par_iter();
            all.map(|(&at, generated, code)| {
                project.check_interrupt().and_then(|()| rewrite(valid[at].1, generated, code, registry))
            })
            .collect()
        },
    );
    project.check_interrupt()?;
    let mut prepared = Prepared {
        shared_diagnostics: [generated.diagnostics.clone(), reconciled.diagnostics].concat(),
        generated,
        changes: reconciled.changes,
        registry_changes: registry_changes?,
        unused: reconciled.unused,
        registry: new_registry,
        ..Prepared::default()
    };
    let mut compiled = reconciled.journeys.into_iter().zip(rewritten);
    for loaded in set.chosen() {
        let invalid = || (JourneyCode { id: loaded.journey.id.clone(), ..JourneyCode::default() }, Ok(None));
        let (mut code, rewritten) = loaded.can_run().then(|| compiled.next()).flatten().unwrap_or_else(invalid);
        code.diagnostics.splice(..0, loaded.diagnostics.iter().cloned());
        match rewritten {
            Ok(None) => {}
            Ok(Some((change, rewritten))) => {
                prepared.changes.push(change);
                prepared.rewritten.push(rewritten);
            }
            // The code is right all the same.
            Err(error) => code.diagnostics.push(Diagnostic { severity: Severity::Warning, ..error }),
        }
        prepared.journeys.push(code);
    }
    prepared.shared_diagnostics.extend(unseen.filter(|_| purpose == Purpose::Pruning).map(prune::refusal));
    if let Some(expected) = &expected {
        let owners = set.all.iter().map(|loaded| &loaded.journey.id).chain(expected);
        prune::sweep_groundings(project, owners.collect(), catalog, registry, prune, &mut prepared)?;
    }
    Ok(prepared)
}

/// `None` unless every ready Journey is read and chosen. A file that no longer looks like a Journey keeps its spec.
fn expected_specs(project: &Project, set: &JourneySet, registry: &Registry) -> Option<BTreeSet<String>> {
    let is_ready = |loaded: &&LoadedJourney| loaded.journey.status.is_ready();
    if !set.unreadable.is_empty() || set.chosen().filter(is_ready).count() < set.all.iter().filter(is_ready).count() {
        return None;
    }
    let wanted = set.all.iter().filter(|loaded| is_ready(loaded) || has_errors(&loaded.diagnostics));
    let read: BTreeSet<&String> = set.all.iter().map(|loaded| &loaded.journey.file.path).collect();
    let unread =
        registry.journeys.iter().filter(|(_, record)| !read.contains(&record.file) && project.exists(&record.file));
    Some(wanted.map(|loaded| &loaded.journey.id).chain(unread.map(|(id, _)| id)).cloned().collect())
}

impl Prepared {
    pub fn journey(&self, id: &str) -> Option<&JourneyCode> {
        self.journeys.iter().find(|journey| journey.id == id)
    }

    pub fn spec(&self, id: &str) -> Option<&Spec> {
        self.generated.journeys.iter().find(|journey| journey.id == id)?.spec.as_ref()
    }

    pub fn all_changes(&self) -> impl Iterator<Item = &FileChange> {
        self.changes.iter().chain(&self.registry_changes)
    }

    /// Every finding, each once, though several Journeys may share it.
    pub fn diagnostics(&self) -> Vec<Diagnostic> {
        let mut seen = BTreeSet::new();
        let all = self.journeys.iter().flat_map(|journey| &journey.diagnostics).chain(&self.shared_diagnostics);
        all.filter(|found| seen.insert((&found.file, found.line, found.column, &found.message))).cloned().collect()
    }

    pub(super) fn store_catalog(&mut self, project: &Project, catalog: Catalog) -> Result<(), Diagnostic> {
        self.changes.extend(project.catalog_changes(&catalog)?);
        self.catalog = Some(catalog);
        Ok(())
    }
}
