//! Works out everything that `gen` would write, and writes nothing.

use std::collections::{BTreeMap, BTreeSet};

use rayon::prelude::*;

use super::{prune, text_of};
use crate::catalog::Catalog;
use crate::command::project::{JourneySet, LoadedJourney, Project};
use crate::compile::emit::registry::Registry;
use crate::compile::emit::{HandWritten, Spec};
use crate::compile::reconcile::{self, FileChange, Files, JourneyCode, UnusedItem};
use crate::compile::{self, Generated, GeneratedJourney};
use crate::host::fs;
use crate::journey::{FrontmatterUpdate, Journey};
use crate::source::{Diagnostic, Severity, encoding, has_errors};

pub struct Prepared {
    /// Its Journeys are those of the chosen that are valid.
    pub generated: Generated,
    /// One for each chosen Journey, valid or not, in the order of the set.
    pub journeys: Vec<JourneyCode>,
    /// Code, Journeys' frontmatter and the registry.
    pub changes: Vec<FileChange>,
    pub unused: Vec<UnusedItem>,
    /// Those that belong to no one Journey.
    pub shared_diagnostics: Vec<Diagnostic>,
    pub(super) old_registry: Registry,
    pub(super) new_registry: Registry,
    /// By file: the last line of a Journey's frontmatter, and how many lines the write-back adds to it.
    frontmatter_growth: BTreeMap<String, (u32, i32)>,
}

/// To write the result, hold [`Project::lock`] from before this call.
pub fn prepare(project: &Project, set: &JourneySet, catalog: &Catalog) -> Result<Prepared, Diagnostic> {
    prepare_with(project, set, catalog, Purpose::Running)
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Purpose {
    /// A failure must be traced to its sentence.
    Running,
    Writing,
    /// Writing, and removing what is unused.
    Pruning,
}

pub(super) fn prepare_with(
    project: &Project,
    set: &JourneySet,
    catalog: &Catalog,
    purpose: Purpose,
) -> Result<Prepared, Diagnostic> {
    let settings = &project.config.settings;
    let old_registry = project.registry()?;
    let unseen = prune::unseen_journey(set, &old_registry);
    let prune = purpose == Purpose::Pruning && unseen.is_none();
    let modules = fs::list_if_there(&project.root, &settings.paths.modules_dir)?;
    let (valid, chosen) = valid_journeys(set);
    let journeys: Vec<&Journey> = valid.iter().map(|loaded| &loaded.journey).collect();
    let config = &project.config;
    let generated = compile::generate(&compile::Input {
        config,
        journeys: &journeys,
        chosen: &chosen,
        catalog,
        pins: &old_registry.pins(),
        hand_written: &HandWritten::found_by(|| project.hand_written_among(&modules, &old_registry)),
        keeps_sites: purpose == Purpose::Running,
    });

    let expected = expected_specs(project, set, &old_registry);
    let reconciled = reconcile::reconcile(&reconcile::Input {
        settings,
        generated: &generated,
        journeys: &chosen.iter().map(|&index| journeys[index]).collect::<Vec<_>>(),
        registry: &old_registry,
        files: project,
        expected: expected.as_ref(),
        prune,
    })?;
    let has_changed = reconciled.registry != old_registry;
    let chosen: Vec<&LoadedJourney> = chosen.iter().map(|&index| valid[index]).collect();
    let (registry_text, written_back) = rayon::join(
        || has_changed.then(|| reconciled.registry.to_text()),
        || {
            let all = (&chosen, &generated.journeys, &reconciled.journeys).into_par_iter();
            all.map(|(loaded, generated, code)| {
                let update = frontmatter_update(&loaded.journey, generated, code, &old_registry);
                update.map_or(Ok(None), |update| project.render_journey(loaded, &update))
            })
            .collect()
        },
    );
    let mut prepared = Prepared {
        shared_diagnostics: [generated.diagnostics.clone(), reconciled.diagnostics].concat(),
        generated,
        journeys: reconciled.journeys,
        changes: reconciled.changes,
        unused: reconciled.unused,
        old_registry,
        new_registry: reconciled.registry,
        frontmatter_growth: BTreeMap::new(),
    };
    prepared.write_back(&chosen, written_back);
    prepared.include_invalid(set);
    prepared.shared_diagnostics.extend(unseen.filter(|_| purpose == Purpose::Pruning).map(prune::refusal));
    if let Some(expected) = &expected {
        let owners = set.all.iter().map(|loaded| &loaded.journey.id).chain(expected);
        prune::sweep_groundings(project, owners.collect(), catalog, prune, &mut prepared)?;
    }
    if has_changed {
        prepared.also_write(project, &settings.paths.registry_file, registry_text)?;
    }
    Ok(prepared)
}

/// Every Journey that has a say in the modules, and which of them are chosen.
fn valid_journeys(set: &JourneySet) -> (Vec<&LoadedJourney>, Vec<usize>) {
    let (mut valid, mut chosen) = (Vec::new(), Vec::new());
    for (index, loaded) in set.all.iter().enumerate() {
        if loaded.journey.status.is_ready() && !has_errors(&loaded.diagnostics) {
            chosen.extend(set.chosen.binary_search(&index).ok().map(|_| valid.len()));
            valid.push(loaded);
        }
    }
    (valid, chosen)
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

    /// Adds a file, such as the catalog, to those that are written and undone together. `None` removes it.
    pub fn also_write(&mut self, project: &Project, file: &str, text: Option<String>) -> Result<(), Diagnostic> {
        let before = fs::read(&project.path(file))?;
        let after = text.map(|text| encoding::saved_like(before.as_deref(), &text));
        if before != after {
            self.changes.push(FileChange { path: file.to_owned(), before, after });
        }
        Ok(())
    }

    /// Every finding, each once, though several Journeys may share it.
    pub fn diagnostics(&self) -> Vec<Diagnostic> {
        let mut seen = BTreeSet::new();
        let all = self.journeys.iter().flat_map(|journey| &journey.diagnostics).chain(&self.shared_diagnostics);
        all.filter(|found| seen.insert((&found.file, found.line, found.column, &found.message))).cloned().collect()
    }

    /// As [`Prepared::diagnostics`], with the lines that steps have once the frontmatter above them has grown.
    pub fn diagnostics_once_written(&self) -> Vec<Diagnostic> {
        let mut diagnostics = self.diagnostics();
        for found in &mut diagnostics {
            if let Some(&(end, growth)) = found.file.as_ref().and_then(|file| self.frontmatter_growth.get(file)) {
                found.line = found.line.map(|line| if line > end { line.saturating_add_signed(growth) } else { line });
            }
        }
        diagnostics
    }

    fn write_back(&mut self, chosen: &[&LoadedJourney], rendered: Vec<Result<Option<Vec<u8>>, Diagnostic>>) {
        for ((loaded, code), after) in chosen.iter().zip(&mut self.journeys).zip(rendered) {
            let Journey { file, body_start, .. } = &loaded.journey;
            match after {
                Ok(None) => {}
                Ok(after) => {
                    let line_ends = |text: &str| text.bytes().filter(|&byte| byte == b'\n').count() as i32;
                    let growth = line_ends(&text_of(&after)) - line_ends(&file.text);
                    self.frontmatter_growth.insert(file.path.clone(), (file.line_of(*body_start) as u32 - 1, growth));
                    self.changes.push(FileChange {
                        path: file.path.clone(),
                        before: Some(loaded.encoding.encode(&file.text)),
                        after,
                    });
                }
                // The code is right all the same.
                Err(error) => code.diagnostics.push(Diagnostic { severity: Severity::Warning, ..error }),
            }
        }
    }

    /// Turns `journeys` from one for each valid chosen Journey into one for each chosen Journey.
    fn include_invalid(&mut self, set: &JourneySet) {
        let mut valid = std::mem::take(&mut self.journeys).into_iter().peekable();
        for loaded in set.chosen() {
            let id = &loaded.journey.id;
            let mut code = valid
                .next_if(|code| code.id == *id)
                .unwrap_or_else(|| JourneyCode { id: id.clone(), ..JourneyCode::default() });
            code.diagnostics.splice(..0, loaded.diagnostics.iter().cloned());
            self.journeys.push(code);
        }
    }
}

/// `None` where the frontmatter is certainly as it should be, which saves reading it again.
fn frontmatter_update(
    journey: &Journey,
    generated: &GeneratedJourney,
    code: &JourneyCode,
    old: &Registry,
) -> Option<FrontmatterUpdate> {
    let blocked = generated.blocked_steps.iter().map(|(span, cause)| (journey.body_line(*span), cause.clone()));
    let has_note =
        !generated.blocked_steps.is_empty() || journey.file.text[..journey.body_start].contains("blockedSteps");
    let mut update =
        FrontmatterUpdate { blocked_steps: has_note.then(|| blocked.collect()), ..FrontmatterUpdate::default() };
    if let Some(spec) = generated.spec.as_ref().filter(|_| code.is_writable) {
        let former = old.journeys.get(&journey.id).map(|record| &record.spec).filter(|former| **former != spec.path);
        let mut tests: Vec<String> = journey.tests.iter().filter(|test| Some(*test) != former).cloned().collect();
        tests.extend(Some(spec.path.clone()).filter(|path| !journey.tests.contains(path)));
        update.tests = (tests != journey.tests).then_some(tests);
        update.foundation_modules = appended(journey, &journey.foundation_modules, &spec.foundation);
        // A module of another scope, reached through a prerequisite, would read as one of this Journey's own.
        let is_own =
            |key: &&String| key.rsplit_once('.').is_some_and(|(scope, _)| scope == journey.scope || scope == "flows");
        let own: Vec<String> = spec.modules.iter().filter(is_own).cloned().collect();
        update.feature_modules = appended(journey, &journey.feature_modules, &own);
    }
    let lists = [&update.tests, &update.foundation_modules, &update.feature_modules];
    (has_note || lists.iter().any(|list| list.is_some())).then_some(update)
}

/// `list` with the used modules that the Journey does not name yet, if there are any.
/// People write `auth.login` as `auth/login` or `login` too.
fn appended(journey: &Journey, list: &[String], used: &[String]) -> Option<Vec<String>> {
    let names = |written: &String, key: &str| {
        let written = written.replace('/', ".");
        key == written || key.strip_suffix(&written).is_some_and(|scope| scope.ends_with('.'))
    };
    let is_new = |key: &&String| {
        !journey.foundation_modules.iter().chain(&journey.feature_modules).any(|written| names(written, key))
    };
    let added: Vec<String> = used.iter().filter(is_new).cloned().collect();
    (!added.is_empty()).then(|| [list, &added].concat())
}
