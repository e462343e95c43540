//! What each Journey depends on. In doubt it does: a test run in vain costs less than one left out.

use std::collections::{BTreeMap, BTreeSet};

use crate::catalog::{Catalog, Element, ElementId};
use crate::compile::emit::registry::Registry;
use crate::compile::reconcile::Files;
use crate::journey::Journey;
use crate::source::{Diagnostic, path};
use crate::ts::resolve::{Resolver, is_relative};
use crate::ts::{imported_paths, map_in_parallel, without_ending};
use crate::workspace::{JourneySet, Project};

const PACKAGE_FILES: [&str; 6] =
    ["package.json", "package-lock.json", "pnpm-lock.yaml", "yarn.lock", "bun.lock", "tsconfig.json"];

type Ids<'a> = BTreeSet<&'a str>;

pub struct Graph<'a> {
    project: &'a Project,
    journeys: Vec<&'a Journey>,
    registry: Registry,
    catalog: Catalog,
    /// By what is imported: a path from the root, or [`any_named`].
    importers: BTreeMap<String, Vec<String>>,
    has_changed_code: bool,
}

impl<'a> Graph<'a> {
    pub fn read(project: &'a Project, set: &'a JourneySet, changed: &BTreeSet<&str>) -> Result<Self, Diagnostic> {
        let registry = project.registry()?;
        let mut files = project.test_code()?;
        let exists = |file: &str| project.exists(file);
        files.extend(project.config.settings.paths.playwright_config.clone().filter(|file| exists(file)));
        files.extend(crate::config::playwright_config_in("", exists));
        let imports = map_in_parallel(&files, |file| {
            project.read_lossy(file).map(|text| Vec::from_iter(imported_paths(&text).into_iter().map(str::to_owned)))
        });
        let known: BTreeSet<&str> = files.iter().map(String::as_str).chain(changed.iter().copied()).collect();
        let read = |file: &str| project.source(file).ok()?.map(|source| source.text);
        let mut resolver = Resolver::new(&read);
        let mut importers: BTreeMap<String, Vec<String>> = BTreeMap::new();
        for (file, specifiers) in files.iter().zip(imports) {
            for specifier in specifiers? {
                let mut targets: Vec<_> =
                    resolver.candidates(file, &specifier).filter(|it| known.contains(&**it)).collect();
                if targets.is_empty() && !is_relative(&specifier) {
                    targets.push(any_named(&specifier));
                }
                targets.into_iter().for_each(|target| importers.entry(target).or_default().push(file.clone()));
            }
        }
        let has_changed_code =
            changed.iter().any(|file| registry.modules.contains_key(*file) || registry.specs.contains_key(*file));
        let journeys = set.all.iter().map(|loaded| &loaded.journey).collect();
        Ok(Self { project, journeys, registry, catalog: project.catalog()?, importers, has_changed_code })
    }

    /// `None` if nothing is known of the file.
    pub fn journeys_reached_by(&self, file: &str) -> Option<Ids<'a>> {
        let paths = &self.project.config.settings.paths;
        // The code shows what a change to these meant, and only a catalog that changed alone has yet to show it.
        if is_of(&paths.registry_file, file) || (is_of(&paths.catalog_file, file) && self.has_changed_code) {
            return Some(Ids::new());
        }
        let dependents = self.dependents(file);
        if dependents.iter().any(|file| self.is_shared_by_all(file)) {
            return Some(self.select(|_| true));
        }
        let declared = self.elements_declared_in(file);
        let mut reached = self
            .select(|journey| self.depends_on(journey, file, &dependents) || self.touches(journey, file, &declared));
        self.add_followers(&mut reached);
        let is_ours = path::parent(file) == paths.fingerprints_dir || self.registry.modules.contains_key(file);
        (is_ours || !reached.is_empty()).then_some(reached)
    }

    fn select(&self, is_reached: impl Fn(&Journey) -> bool) -> Ids<'a> {
        self.journeys.iter().filter(|journey| is_reached(journey)).map(|journey| journey.id.as_str()).collect()
    }

    /// The file, and all test code that imports it, however indirectly.
    fn dependents(&self, file: &str) -> BTreeSet<String> {
        let mut found = BTreeSet::new();
        let mut pending = vec![file];
        while let Some(file) = pending.pop() {
            if found.insert(file.to_owned()) {
                let folder = without_ending(file).strip_suffix("/index");
                let keys = [file.to_owned(), any_named(file)].into_iter().chain(folder.map(any_named));
                pending.extend(keys.filter_map(|key| self.importers.get(&key)).flatten().map(String::as_str));
            }
        }
        found
    }

    fn is_shared_by_all(&self, file: &str) -> bool {
        let project = self.project;
        project.config_file.as_deref() == Some(file)
            || file == project.config.journeys.file.path
            || is_of(&project.config.settings.paths.catalog_file, file)
            || project.config.settings.paths.playwright_config.as_deref() == Some(file)
            || is_playwright_config(file)
            || PACKAGE_FILES.contains(&file)
            || self.registry.specs.get(file).is_some_and(|spec| spec.journey.is_none())
    }

    /// Through its own file, its tests, or a file that a step names.
    fn depends_on(&self, journey: &Journey, file: &str, dependents: &BTreeSet<String>) -> bool {
        let spec = self.registry.journeys.get(&journey.id).map(|record| &record.spec);
        let name = path::file_name(file);
        let is_named = |word: &str| path::file_name(word.trim_end_matches('.')) == name;
        let names_file = |text: &str| {
            text.split(['"', '\'', '`', '“', '”'])
                .any(|part| is_named(part) || part.split([' ', '|', '\n']).any(is_named))
        };
        journey.file.path == file
            || spec.into_iter().chain(&journey.tests).any(|test| dependents.contains(test))
            || (name.contains('.')
                && journey.file.text.contains(name)
                && names_file(&journey.file.text[journey.body_start..]))
    }

    /// The elements that `catalog generate` traced to a file of the app, by their test id or their route.
    fn elements_declared_in(&self, file: &str) -> BTreeSet<ElementId> {
        let test_ids = self.catalog.scanned.test_ids.iter().filter(|(_, found)| found.file == file);
        let test_ids: Vec<String> = test_ids.map(|(id, _)| serde_json::json!(id).to_string()).collect();
        let routes: Vec<&str> = self.routes_declared_in(file).collect();
        let is_declared = |element: &Element| {
            routes.iter().any(|route| is_same_route(route, &element.route))
                || test_ids.iter().any(|id| serde_json::json!(element.locator).to_string().contains(id))
        };
        let all = self
            .catalog
            .elements
            .iter()
            .flat_map(|(module, elements)| elements.iter().map(move |entry| (module, entry)));
        all.filter(|(_, (_, element))| is_declared(element))
            .map(|(module, (name, _))| ElementId::new(module, name))
            .collect()
    }

    fn routes_declared_in(&self, file: &str) -> impl Iterator<Item = &str> {
        self.catalog.scanned.routes.iter().filter(move |(_, source)| *source == file).map(|(route, _)| route.as_str())
    }

    /// Whether the Journey visits a route of the file, or uses one of its elements, itself or in a flow.
    fn touches(&self, journey: &Journey, file: &str, declared: &BTreeSet<ElementId>) -> bool {
        let words = || journey.sentences().flat_map(|sentence| sentence.text.split([' ', '"', '\'', '`']));
        let visits = |route| words().any(|word| word.starts_with('/') && is_same_route(route, word));
        let bindings = self.catalog.bindings.get(&journey.id).into_iter().flat_map(BTreeMap::values);
        let members = self.registry.journeys.get(&journey.id).map_or(&[][..], |record| &record.members);
        self.routes_declared_in(file).any(visits)
            || bindings.filter_map(|binding| binding.element()).any(|id| declared.contains(id))
            || declared.iter().any(|id| members.contains(&id.0))
    }

    /// A Journey runs the steps of its prerequisites.
    fn add_followers(&self, reached: &mut Ids<'a>) {
        loop {
            let before = reached.len();
            let followers = self.select(|journey| journey.prerequisites.iter().any(|id| reached.contains(id.as_str())));
            reached.extend(followers);
            if reached.len() == before {
                return;
            }
        }
    }
}

/// An alias that no `tsconfig.json` explains may stand for any file of its name.
fn any_named(file: &str) -> String {
    format!("*/{}", without_ending(path::file_name(file)))
}

fn is_playwright_config(file: &str) -> bool {
    without_ending(file) == "playwright.config"
}

/// `:id`, `[id]` and `*` in either stand for any one part.
fn is_same_route(declared: &str, visited: &str) -> bool {
    fn parts(route: &str) -> Vec<&str> {
        route.split('?').next().unwrap_or_default().split(['/', '#']).filter(|part| !part.is_empty()).collect()
    }
    let is_open = |part: &str| part.starts_with([':', '[', '*', '{']);
    let (declared, is_known, visited) = (parts(declared), !visited.is_empty(), parts(visited));
    is_known
        && declared.len() == visited.len()
        && declared.iter().zip(&visited).all(|(left, right)| left == right || is_open(left) || is_open(right))
}

/// Whether it is the shared file, or a Journey's part of it.
fn is_of(shared: &str, file: &str) -> bool {
    crate::source::stored::belongs_to(shared, file)
}
