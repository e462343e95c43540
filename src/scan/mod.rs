//! What an app's source and its hand-written tests tell about its pages: test ids, routes and locators.
//!
//! Only literals are read. Whatever is computed at run time is left out, since a guess would be bound as a fact.

mod element;
mod jsx;
mod locators;
mod next;
mod router;
mod routes;
mod template;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use crate::catalog::{Scanned, ScannedTestId};
use crate::ir::Locator;
use crate::source::{Diagnostic, Severity, SourceFile, path};
use crate::ts;
use element::TestId;
use routes::RouteFile;

const TEMPLATES: [&str; 15] = [
    "html", "htm", "vue", "svelte", "astro", "hbs", "ejs", "erb", "njk", "jinja", "j2", "twig", "liquid", "cshtml",
    "php",
];
const TEST_FOLDERS: [&str; 4] = ["e2e", "cypress", "playwright", "artk-e2e"];

/// What to look for.
#[derive(Clone, Copy, Debug)]
pub struct Search<'a> {
    pub test_ids: bool,
    pub routes: bool,
    pub locators: bool,
    pub test_id_attribute: &'a str,
    /// Playwright's test folder.
    pub test_dir: &'a str,
}

#[derive(Default)]
struct Findings {
    test_ids: Vec<TestId>,
    routes: RouteFile,
    locators: Vec<(String, Locator)>,
}

/// Whether [`scan`] has a use for a file of this name.
pub fn is_scanned(file: &str) -> bool {
    let is_built = file.ends_with(".min.js") || file.ends_with(".d.ts");
    let is_source = ts::is_code(file) || TEMPLATES.contains(&ending(file)) || ending(file) == "mdx";
    (is_source && !is_built) || path::file_name(file) == "package.json"
}

/// `files` are sorted by path, and include each `package.json`. A file that does not parse gives a warning.
pub fn scan(files: &[SourceFile], search: &Search) -> (Scanned, Vec<Diagnostic>) {
    let (mut scanned, mut warnings) = (Scanned::default(), Vec::new());
    let (mut route_files, mut locators) = (BTreeMap::new(), Vec::new());
    for (file, result) in files.iter().zip(ts::map_in_parallel(files, |file| scan_file(file, search))) {
        match result {
            Ok(found) => {
                found.test_ids.into_iter().for_each(|test_id| add_test_id(&mut scanned, &file.path, test_id));
                route_files.insert(file.path.as_str(), found.routes);
                locators.extend(found.locators);
            }
            Err(error) => warnings.push(Diagnostic { severity: Severity::Warning, ..error }.help(SKIPPED)),
        }
    }
    if search.routes {
        scanned.routes = routes::resolve(&route_files);
        scanned.routes.extend(next::routes(files));
    }
    scanned.locators = unambiguous(locators);
    (scanned, warnings)
}

const SKIPPED: &str = "the file was not scanned; correct it, or name the folders to scan with --source";

fn scan_file(file: &SourceFile, search: &Search) -> Result<Findings, Diagnostic> {
    let mentions = |words: &[&str]| words.iter().any(|word| file.text.contains(word));
    let attributes: Vec<&str> = search.test_id_attribute.split(',').collect();
    let is_test = is_test(file, search.test_dir);
    let test_ids = search.test_ids && !is_test && mentions(&attributes);
    if test_ids && TEMPLATES.contains(&ending(&file.path)) {
        let test_ids = attributes.iter().flat_map(|name| template::test_ids(&file.text, name)).collect();
        return Ok(Findings { test_ids, ..Findings::default() });
    }
    let routes = search.routes && !is_test && mentions(&["path", "Route", "router"]);
    let locators = search.locators && is_test && mentions(&[".getBy", ".locator("]);
    if !ts::is_code(&file.path) || !(test_ids || routes || locators) {
        return Ok(Findings::default());
    }
    ts::parse(file, |parsed| Findings {
        test_ids: attributes.iter().filter(|_| test_ids).flat_map(|name| jsx::test_ids(&parsed.module, name)).collect(),
        routes: if routes { router::read(&parsed.module) } else { RouteFile::default() },
        locators: if locators { locators::read(&parsed.module, &file.path) } else { Vec::new() },
    })
}

fn ending(file: &str) -> &str {
    path::file_name(file).rsplit_once('.').map_or("", |(_, ending)| ending)
}

/// Markup and routes in a test or a story are not the app's.
fn is_test(file: &SourceFile, test_dir: &str) -> bool {
    file.path.strip_prefix(test_dir).is_some_and(|rest| rest.starts_with('/'))
        || path::file_name(&file.path).split('.').skip(1).any(|part| matches!(part, "spec" | "test" | "cy" | "stories"))
        || path::parent(&file.path).split('/').any(|folder| folder.starts_with("__") || TEST_FOLDERS.contains(&folder))
        || file.text.contains("@playwright/test")
}

/// An id that is used twice keeps only what its uses agree on.
fn add_test_id(scanned: &mut Scanned, file: &str, TestId { id, role, text }: TestId) {
    match scanned.test_ids.entry(id) {
        Entry::Vacant(entry) => {
            entry.insert(ScannedTestId { file: file.to_owned(), role, text });
        }
        Entry::Occupied(mut entry) => {
            let known = entry.get_mut();
            known.role.take_if(|known| Some(&*known) != role.as_ref());
            known.text.take_if(|known| Some(&*known) != text.as_ref());
        }
    }
}

/// A name that stands for two locators stands for neither.
fn unambiguous(locators: Vec<(String, Locator)>) -> BTreeMap<String, Locator> {
    let mut by_name: BTreeMap<String, Option<Locator>> = BTreeMap::new();
    for (name, locator) in locators {
        by_name.entry(name).or_insert_with(|| Some(locator.clone())).take_if(|known| *known != locator);
    }
    by_name.into_iter().filter_map(|(name, locator)| Some((name, locator?))).collect()
}
