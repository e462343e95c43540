//! Squares generated code with the files that are there, and says what to write. It writes nothing.

mod bdd;
mod debt;
mod merge;
mod references;
mod unused;

use std::collections::{BTreeMap, BTreeSet};

pub use bdd::feature_digest;
pub use debt::debt_list;
pub use unused::{UnusedItem, UnusedKind};

use super::emit::registry::{JourneyRecord, Registry};
use super::emit::{Spec, foundation};
use super::{Generated, GeneratedJourney};
use crate::config::Settings;
use crate::journey::Journey;
use crate::source::{Diagnostic, Severity, code, encoding, has_errors, unified_diff};
use crate::ts::map_in_parallel;
use merge::{ModuleOutcome, merge_module, merge_spec};

/// The project's files, by their paths from its root.
pub trait Files: Sync {
    fn read(&self, path: &str) -> Result<Option<String>, Diagnostic>;
    /// For a file that is only searched: empty if it is missing, and in any encoding.
    fn read_lossy(&self, path: &str) -> Result<String, Diagnostic>;
    fn exists(&self, path: &str) -> bool;
    /// Every file that could use a module.
    fn test_code(&self) -> Result<Vec<String>, Diagnostic>;
    /// Fails once the user has pressed Ctrl-C.
    fn check_interrupt(&self) -> Result<(), Diagnostic>;
}

pub struct Input<'a> {
    pub settings: &'a Settings,
    pub generated: &'a Generated,
    /// One for each of `generated.journeys`.
    pub journeys: &'a [&'a Journey],
    pub registry: &'a Registry,
    pub files: &'a dyn Files,
    /// When the whole project is generated: the Journeys that should have a spec, even if they cannot get one now.
    pub expected: Option<&'a BTreeSet<String>>,
    /// Removes what is unused and unedited.
    pub prune: bool,
}

#[derive(Debug, Default)]
pub struct Reconciled {
    /// Sorted by path.
    pub changes: Vec<FileChange>,
    pub registry: Registry,
    /// One for each of `generated.journeys`.
    pub journeys: Vec<JourneyCode>,
    pub unused: Vec<UnusedItem>,
    /// Those that belong to no one Journey.
    pub diagnostics: Vec<Diagnostic>,
}

/// `None` is no file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FileChange {
    pub path: String,
    pub before: Option<Vec<u8>>,
    pub after: Option<Vec<u8>>,
}

impl FileChange {
    /// As a unified diff.
    pub fn diff(&self) -> String {
        let [before, after] = [&self.before, &self.after].map(|bytes| {
            let bytes = bytes.as_deref().unwrap_or_default();
            encoding::decode(bytes).map_or_else(|_| String::from_utf8_lossy(bytes).into_owned(), |(text, _)| text)
        });
        unified_diff(&self.path, &before, &after)
    }
}

/// How one Journey's code stands.
#[derive(Clone, Debug, Default)]
pub struct JourneyCode {
    pub id: String,
    /// From compiling it, and from merging its spec and its modules.
    pub diagnostics: Vec<Diagnostic>,
    /// The files on disk already say what the Journey says.
    pub is_current: bool,
    /// They will once the changes are written.
    pub is_writable: bool,
    /// The members of its modules that a person wrote or edited, as `scope.module.member`.
    pub persons_members: Vec<String>,
}

impl JourneyCode {
    pub fn has_errors(&self) -> bool {
        has_errors(&self.diagnostics)
    }
}

pub fn reconcile(input: &Input) -> Result<Reconciled, Diagnostic> {
    let registry = input.registry.clone();
    let mut work = Work { input, drafts: BTreeMap::new(), result: Reconciled { registry, ..Reconciled::default() } };
    bdd::wire_config(&mut work)?;
    let modules = work.merge_modules();
    let unready_extras = work.merge_extras();
    let missing_foundation = work.add_foundation();
    work.merge_specs(&modules, missing_foundation || unready_extras);
    input.files.check_interrupt()?;
    unused::sweep(&mut work, &modules)?;
    debt::update_list(&mut work)?;
    Ok(work.finish())
}

struct Work<'a> {
    input: &'a Input<'a>,
    /// Every file that was looked at, changed or not.
    drafts: BTreeMap<String, Draft>,
    result: Reconciled,
}

struct Draft {
    before: Option<String>,
    after: Option<String>,
}

impl Draft {
    fn is_changed(&self) -> bool {
        self.before != self.after
    }
}

/// By key.
type Modules<'a> = BTreeMap<&'a str, Result<ModuleOutcome, Diagnostic>>;

impl<'a> Work<'a> {
    /// The foundation is the user's from the start, so only a missing file is written. Returns whether one was.
    fn add_foundation(&mut self) -> bool {
        if self.input.generated.journeys.iter().all(|journey| journey.spec.is_none()) {
            return false;
        }
        self.result.registry.foundation.clear();
        let (Input { settings, files, .. }, mut was_missing) = (self.input, false);
        let specs = || self.input.generated.journeys.iter().filter_map(|journey| journey.spec.as_ref());
        let imported = self.drafts.values().flat_map(|draft| &draft.after).flat_map(|code| foundation::imported(code));
        let used: BTreeSet<&str> =
            imported.chain(specs().flat_map(|spec| &spec.foundation).map(String::as_str)).collect();
        let has = |file: &str| {
            let name = crate::ts::without_ending(file);
            used.contains(name) || files.exists(&foundation::path(&settings.paths.modules_dir, name))
        };
        let own = foundation::files_for(has).chain(bdd::foundation(settings).iter().copied());
        for (name, file, text) in foundation::placed(settings, own) {
            if !files.exists(&file) {
                was_missing = true;
                self.drafts.insert(file.clone(), Draft { before: None, after: Some(text.to_owned()) });
            }
            self.result.registry.foundation.insert(name.to_owned(), file);
        }
        was_missing
    }

    fn merge_modules(&mut self) -> Modules<'a> {
        let input = self.input;
        let mut outcomes = Modules::new();
        let merged = map_in_parallel(&input.generated.modules, |module| merge_module(input, module));
        for (module, merged) in input.generated.modules.iter().zip(merged) {
            let outcome = merged.and_then(|(draft, record, mut outcome)| {
                self.add_draft(&module.path, draft)?;
                self.result.registry.modules.insert(module.path.clone(), record);
                self.result.diagnostics.append(&mut outcome.clashes);
                Ok(outcome)
            });
            let specs = || input.generated.journeys.iter().filter_map(|journey| journey.spec.as_ref());
            if let Some(error) =
                outcome.as_ref().err().filter(|_| !specs().any(|spec| spec.modules.contains(&module.key)))
            {
                self.result.diagnostics.push(Diagnostic { severity: Severity::Warning, ..error.clone() });
            }
            outcomes.insert(&module.key, outcome);
        }
        outcomes
    }

    /// Returns whether one of them is not current.
    fn merge_extras(&mut self) -> bool {
        let mut is_stale = false;
        for (file, wanted) in &self.input.generated.extra {
            let merged = merge_spec(self.input, file, wanted, None).and_then(|(draft, record)| {
                is_stale |= draft.is_changed();
                self.add_draft(file, draft)?;
                self.result.registry.specs.insert(file.clone(), record);
                Ok(())
            });
            is_stale |= merged.is_err();
            self.result.diagnostics.extend(merged.err());
        }
        is_stale
    }

    fn merge_specs(&mut self, modules: &Modules, shared_code_is_stale: bool) {
        let input = self.input;
        let merge = |journey: &GeneratedJourney| {
            let spec = journey.spec.as_ref()?;
            // A spec must not call members that could not be written.
            let broken_module = spec.modules.iter().find_map(|key| modules.get(key.as_str())?.as_ref().err());
            Some(broken_module.map_or_else(
                || match &spec.feature {
                    Some(feature) => bdd::merge_feature(input, &spec.path, &feature.text, &journey.id),
                    None => merge_spec(input, &spec.path, &spec.file, Some(&journey.id)),
                },
                |error| Err(error.clone()),
            ))
        };
        let merged = map_in_parallel(&input.generated.journeys, merge);
        for ((generated, journey), merged) in input.generated.journeys.iter().zip(input.journeys).zip(merged) {
            let mut code = JourneyCode {
                id: generated.id.clone(),
                diagnostics: generated.diagnostics.clone(),
                ..JourneyCode::default()
            };
            let Some((spec, merged)) = generated.spec.as_ref().zip(merged) else {
                code.diagnostics.extend(self.outdated_spec(journey));
                self.result.journeys.push(code);
                continue;
            };
            let used = || spec.modules.iter().filter_map(|key| modules.get(key.as_str())?.as_ref().ok());
            code.persons_members = used().flat_map(|module| module.persons_members.clone()).collect();
            let accepted = merged.and_then(|(draft, record)| {
                let is_stale =
                    shared_code_is_stale || draft.is_changed() || used().any(|module| module.is_stale_for(spec));
                self.add_draft(&spec.path, draft)?;
                self.result.registry.specs.insert(spec.path.clone(), record);
                self.result.registry.journeys.insert(journey.id.clone(), journey_record(journey, spec));
                (code.is_writable, code.is_current) = (true, !is_stale);
                Ok(())
            });
            code.diagnostics.extend(accepted.err());
            self.result.journeys.push(code);
        }
    }

    fn outdated_spec(&self, journey: &Journey) -> Option<Diagnostic> {
        let spec = &self.input.registry.journeys.get(&journey.id)?.spec;
        let message = format!("{spec} still holds an earlier version of {}", journey.id);
        let warning =
            Diagnostic::warning(code::STALE, message).help("correct the Journey; until then its test proves little");
        self.input.files.exists(spec).then(|| warning.in_file(spec))
    }

    fn add_draft(&mut self, file: &str, draft: Draft) -> Result<(), Diagnostic> {
        if self.drafts.contains_key(file) {
            return Err(Diagnostic::error(code::MERGE_CONFLICT, format!("two generated files would both be {file}"))
                .help("keep `{id}` in `naming.journeyTestFile`, and `{module}` in `naming.moduleFile`")
                .in_file(file));
        }
        self.drafts.insert(file.to_owned(), draft);
        Ok(())
    }

    fn finish(mut self) -> Reconciled {
        let changed = self.drafts.into_iter().filter(|(_, draft)| draft.is_changed());
        let bytes = |text: Option<String>| text.map(String::into_bytes);
        self.result.changes = changed
            .map(|(path, draft)| FileChange { path, before: bytes(draft.before), after: bytes(draft.after) })
            .collect();
        self.result
    }
}

fn journey_record(journey: &Journey, spec: &Spec) -> JourneyRecord {
    let sorted = |names: &[String]| names.iter().cloned().collect::<BTreeSet<_>>().into_iter().collect();
    JourneyRecord {
        file: journey.file.path.clone(),
        spec: spec.path.clone(),
        foundation: sorted(&spec.foundation),
        modules: sorted(&spec.modules),
        members: sorted(&spec.members),
    }
}
