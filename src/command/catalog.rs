//! `catalog generate`: notes the test ids, routes and locators of an app's source in the selector catalog.

use std::collections::BTreeSet;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Outcome;
use crate::catalog::Scanned;
use crate::host::{Session, fs};
use crate::scan::{Search, is_scanned, scan};
use crate::source::{Diagnostic, Severity, SourceFile, code, encoding, path};
use crate::workspace::{Location, Project, Transaction, resolve};

/// A longer file is a bundle, or data.
const LONGEST_FILE: usize = 1 << 20;
/// Beside a `package.json` or in the root, these hold what tools made or fetched. Deeper, they may be the app's own.
const NOT_SOURCE: [&str; 10] = [
    "build",
    "coverage",
    "dist",
    "out",
    "playwright-report",
    "storybook-static",
    "target",
    "test-results",
    "vendor",
    "venv",
];

#[derive(Default, clap::Args, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct GenerateCatalogOptions {
    #[command(flatten)]
    #[serde(flatten)]
    pub location: Location,
    /// Scan components and templates for test ids [default: all three kinds, unless one is named]
    #[arg(long = "scan-testid")]
    pub scan_test_ids: bool,
    /// Scan for the routes of React Router, Next.js, Vue Router and Angular
    #[arg(long)]
    pub scan_routes: bool,
    /// Scan hand-written Playwright tests and page objects for locators
    #[arg(long)]
    pub scan_tests: bool,
    /// A folder to scan, from the project's root; repeatable [default: the root]
    #[arg(long = "source", value_name = "DIR")]
    pub sources: Vec<String>,
    /// The catalog to update, from the project's root [default: paths.catalogFile of the config]
    #[arg(short, long, value_name = "FILE")]
    pub output: Option<String>,
}

#[derive(Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct GenerateCatalog {
    /// The catalog, from the project's root.
    pub catalog_file: String,
    /// Whether this run changed it.
    pub changed: bool,
    pub files_scanned: usize,
    /// How many scanned test ids it now holds.
    pub test_ids: usize,
    /// How many scanned routes it now holds.
    pub routes: usize,
    /// How many scanned locators it now holds.
    pub locators: usize,
}

pub fn run(options: &GenerateCatalogOptions, session: &Session) -> Result<Outcome<GenerateCatalog>, Diagnostic> {
    let project = Project::open_or_default(&options.location, session)?;
    let settings = &project.config.settings;
    let everything = !(options.scan_test_ids || options.scan_routes || options.scan_tests);
    let search = Search {
        test_ids: everything || options.scan_test_ids,
        routes: everything || options.scan_routes,
        locators: everything || options.scan_tests,
        test_id_attribute: &settings.selector_policy.test_id_attribute,
        test_dir: &settings.paths.test_dir,
    };
    let (files, skipped) = read_sources(&project, &options.sources, session)?;
    let (found, warnings) = scan(&files, &search);
    session.check_interrupt()?;

    let configured = &settings.paths.catalog_file;
    let catalog_file = from_root(&project, options.output.as_ref().unwrap_or(configured));
    let mut diagnostics = [project.warnings.clone(), skipped, warnings].concat();
    if found == Scanned::default() {
        diagnostics.push(nothing_found(&search, files.len()));
    }
    if catalog_file != from_root(&project, configured) {
        let unread =
            Diagnostic::warning(code::IGNORED, format!("other commands read {configured}, not {catalog_file}"));
        diagnostics.push(unread.help(format!("to have them read it, set `paths.catalogFile: {catalog_file}`")));
    }
    let (stored, changed) = store(&project, &catalog_file, found, &search)?;
    let (test_ids, routes, locators) = (stored.test_ids.len(), stored.routes.len(), stored.locators.len());
    let details = GenerateCatalog { catalog_file, changed, files_scanned: files.len(), test_ids, routes, locators };
    Ok(Outcome::new(details, Vec::new(), diagnostics))
}

fn from_root(project: &Project, given: &str) -> String {
    fs::relative(&project.root, &resolve(&project.root, given))
}

/// The files, and a warning for each that is no text.
fn read_sources(
    project: &Project,
    sources: &[String],
    session: &Session,
) -> Result<(Vec<SourceFile>, Vec<Diagnostic>), Diagnostic> {
    let root = [".".to_owned()];
    let mut names = BTreeSet::new();
    for source in if sources.is_empty() { &root } else { sources } {
        let folder = resolve(&project.root, source);
        if !folder.is_dir() {
            let missing = Diagnostic::error(code::USAGE, format!("there is no folder {}", folder.display()));
            return Err(missing.help("give `--source` a folder, from the project's root"));
        }
        let source = from_root(project, source);
        let files = fs::list_except(&project.root, &source, |folder| holds_no_source(project, folder))?;
        names.extend(files.into_iter().filter(|file| is_scanned(file)));
        // It tells which framework the folder is written for.
        let manifest = folder.ancestors().map(|above| above.join("package.json")).find(|file| file.is_file());
        names.extend(manifest.map(|file| fs::relative(&project.root, &file)));
    }
    let (mut files, mut skipped) = (Vec::new(), Vec::new());
    for name in names {
        session.check_interrupt()?;
        let bytes = fs::read(&project.path(&name))?.filter(|bytes| bytes.len() <= LONGEST_FILE);
        match bytes.as_deref().map(encoding::decode).transpose() {
            Ok(decoded) => files.extend(decoded.map(|(text, _)| SourceFile::new(name, text))),
            Err(fault) => {
                let error = fault.in_file(&name).help("it is not scanned until it is saved as UTF-8");
                skipped.push(Diagnostic { severity: Severity::Warning, ..error });
            }
        }
    }
    Ok((files, skipped))
}

fn holds_no_source(project: &Project, folder: &str) -> bool {
    let paths = &project.config.settings.paths;
    let above = path::parent(folder);
    let is_output = NOT_SOURCE.contains(&path::file_name(folder))
        && (above.is_empty() || project.path(above).join("package.json").is_file());
    is_output || [&paths.journey_test_dir, &paths.modules_dir, &paths.reports_dir].iter().any(|ours| *ours == folder)
}

/// Replaces the kinds that were scanned. Returns what the catalog then holds, and whether it changed.
fn store(project: &Project, file: &str, found: Scanned, search: &Search) -> Result<(Scanned, bool), Diagnostic> {
    let _lock = project.lock()?;
    if project.source(file)?.is_some_and(|stored| is_other_json(&stored.text)) {
        let refusal = Diagnostic::error(code::USAGE, format!("{file} is not a selector catalog"));
        return Err(refusal.help("name a catalog, or a file that does not exist yet"));
    }
    let mut project = project.clone();
    project.config.settings.paths.catalog_file = file.to_owned();
    let mut catalog = project.catalog()?;
    let before = catalog.scanned.clone();
    if search.test_ids {
        catalog.scanned.test_ids = found.test_ids;
    }
    if search.routes {
        catalog.scanned.routes = found.routes;
    }
    if search.locators {
        catalog.scanned.locators = found.locators;
    }
    let changes = if catalog.scanned == before { Vec::new() } else { project.catalog_changes(&catalog)? };
    Transaction::of(&changes).commit(&project.root)?;
    Ok((catalog.scanned, !changes.is_empty()))
}

/// A slip in `--output` may name a `package.json`, whose keys are no misspellings.
fn is_other_json(text: &str) -> bool {
    let Ok(object) = serde_json::from_str::<serde_json::Map<_, _>>(text) else { return false };
    let has_section = ["bindings", "elements", "entries", "scanned"].iter().any(|key| object.contains_key(*key));
    !has_section && object.keys().any(|key| key != "version")
}

fn nothing_found(search: &Search, files: usize) -> Diagnostic {
    let mut help = "if the app's source is elsewhere, name its folder with `--source`".to_owned();
    if search.test_ids {
        let attribute = search.test_id_attribute;
        help += &format!("; if its test ids are not in `{attribute}`, set `selectorPolicy.testIdAttribute`");
    }
    Diagnostic::warning(code::IGNORED, format!("the scan found nothing (files read: {files})")).help(help)
}
