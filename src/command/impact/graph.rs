//! What each Journey depends on. In doubt it does: a test run in vain costs less than one left out.

use std::collections::{BTreeMap, BTreeSet};

use crate::catalog::{Catalog, Element, ElementId};
use crate::command::project::{JourneySet, Project};
use crate::compile::emit::registry::Registry;
use crate::compile::reconcile::{Files, resolve_import, without_ending};
use crate::journey::Journey;
use crate::source::{Diagnostic, path};
use crate::ts::{imported_paths, map_in_parallel};

const PACKAGE_FILES: [&str; 6] =
    ["package.json", "package-lock.json", "pnpm-lock.yaml", "yarn.lock", "bun.lock", "tsconfig.json"];

type Ids<'a> = BTreeSet<&'a str>;

pub struct Graph<'a> {
    project: &'a Project,
    journeys: Vec<&'a Journey>,
    registry: Registry,
    catalog: Catalog,
    /// By what is imported, without its ending: a path from the root, or `*/name` for an import through an alias.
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
            let aliased = |specifier| format!("*/{}", without_ending(path::file_name(specifier)));
            let text = project.read_lossy(file)?;
            let targets = imported_paths(&text)
                .into_iter()
                .map(|from| resolve_import(file, from).unwrap_or_else(|| aliased(from)));
            Ok::<Vec<String>, Diagnostic>(targets.collect())
        });
        let mut importers: BTreeMap<String, Vec<String>> = BTreeMap::new();
        for (file, targets) in files.iter().zip(imports) {
            targets?.into_iter().for_each(|target| importers.entry(target).or_default().push(file.clone()));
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
        if file == paths.registry_file || (file == paths.catalog_file && self.has_changed_code) {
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
                let stem = without_ending(file);
                let stems = [Some(stem), stem.strip_suffix("/index")].into_iter().flatten();
                let keys = stems.flat_map(|stem| [stem.to_owned(), format!("*/{}", path::file_name(stem))]);
                pending.extend(keys.filter_map(|key| self.importers.get(&key)).flatten().map(String::as_str));
            }
        }
        found
    }

    fn is_shared_by_all(&self, file: &str) -> bool {
        let project = self.project;
        project.config_file.as_deref() == Some(file)
            || file == project.config.journeys.file.path
            || file == project.config.settings.paths.catalog_file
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
