//! What a repository has already, and where an instance fits into it.

use std::path::{Path, PathBuf};

use swc_ecma_ast::{KeyValueProp, PropName, Str};
use swc_ecma_visit::{Visit, VisitWith};

use crate::host::{Session, fs};
use crate::source::{Diagnostic, SourceFile, code, path};
use crate::ts;
use crate::workspace::{HARNESS_DIR, Location, instance_in, resolve};

const ESLINT_ENDINGS: [&str; 6] = ["ts", "js", "mts", "mjs", "cts", "cjs"];
/// Where a project keeps its browser tests, when not in its root.
const TEST_FOLDERS: [&str; 6] = ["e2e", "tests", "test", "playwright", "tests/e2e", "test/e2e"];

pub struct Survey {
    pub root: PathBuf,
    /// The folder that an editor opens, which holds `.github`.
    workspace: PathBuf,
    /// The config of an instance that is there already.
    pub config_file: Option<String>,
    /// Where `--config` asks for a new one.
    pub new_config_file: Option<String>,
    pub playwright: Option<PlaywrightConfig>,
}

/// What can be read from a Playwright config without running it.
#[derive(Default)]
pub struct PlaywrightConfig {
    pub file: String,
    /// From the root.
    pub test_dir: Option<String>,
    pub test_id_attribute: Option<String>,
    /// The ending that `testMatch` asks for, such as `.e2e.ts`.
    pub spec_ending: Option<String>,
    has_base_url: bool,
}

impl Survey {
    pub fn take(location: &Location, session: &Session) -> Result<Self, Diagnostic> {
        let start = resolve(&session.cwd, location.root_dir.as_deref().unwrap_or("."));
        let is_pinned = location.root_dir.is_some();
        let (root, found) = match nearest_instance(&start, is_pinned) {
            Some((root, file)) => (root, Some(file)),
            None if start.join(HARNESS_DIR).is_dir() => (start.join(HARNESS_DIR), None),
            None if is_pinned => (start.clone(), None),
            None => (package_with_playwright(&start)?.unwrap_or_else(|| start.clone()), None),
        };
        let named = location.config_path.as_ref().map(|file| fs::relative(&root, &resolve(&start, file)));
        let config_file = named.clone().map_or(found, |file| root.join(&file).is_file().then_some(file));
        let workspace = match root.parent() {
            Some(above) if root.ends_with(HARNESS_DIR) => above.to_owned(),
            _ if root.starts_with(&start) => start,
            _ => root.clone(),
        };
        let playwright = find_playwright_config(&root).map(|file| read_playwright_config(&root, file));
        Ok(Self { root, workspace, config_file, new_config_file: named, playwright })
    }

    pub fn prompts_dir(&self) -> String {
        fs::relative(&self.root, &self.workspace.join(".github"))
    }

    /// Playwright's test folder. A new one keeps clear of another runner's tests, which Playwright would load.
    pub fn test_dir(&self) -> Result<String, Diagnostic> {
        if let Some(config) = &self.playwright {
            return Ok(config.test_dir.clone().unwrap_or_else(|| match path::parent(&config.file) {
                "" => "tests".to_owned(),
                folder => folder.to_owned(),
            }));
        }
        let is_foreign_test = |file: &String| {
            (file.contains(".test.") || file.contains(".spec."))
                && !text_of(&self.root.join(file)).contains("@playwright/test")
                && !file.starts_with("tests/journeys/")
        };
        Ok(if fs::list_if_there(&self.root, "tests")?.iter().any(is_foreign_test) { "e2e" } else { "tests" }.to_owned())
    }

    /// Ours goes beside the instance's config where the project has an ESLint config of its own.
    pub fn eslint_config_file(&self) -> String {
        let is_theirs = |ending: &&str| {
            let file = self.root.join(format!("eslint.config.{ending}"));
            file.is_file() && text_of(&file) != crate::lint::ESLINT_CONFIG
        };
        if ESLINT_ENDINGS.iter().any(is_theirs) { "artk/eslint.config.mjs" } else { "eslint.config.mjs" }.to_owned()
    }

    /// What the user's own configs need, since we do not edit them.
    pub fn advice(&self) -> Result<Vec<Diagnostic>, Diagnostic> {
        let mut advice = Vec::new();
        if let Some(config) = self.playwright.as_ref().filter(|config| !config.has_base_url) {
            let note = Diagnostic::info(code::SETUP, format!("{} sets no `baseURL`", config.file));
            advice.push(note.help("for plain `playwright test`, add `use: { baseURL: process.env.ARTK_BASE_URL }`"));
        }
        let package = text_of(&self.root.join("package.json"));
        let runner = ["jest", "vitest"].into_iter().find(|name| package.contains(&format!("\"{name}\":")));
        if let Some(runner) = runner.filter(|_| self.playwright.is_none()) {
            let note = Diagnostic::info(code::SETUP, format!("{runner} may take the generated specs for its own"));
            advice.push(note.help(format!("exclude {}/journeys in its config", self.test_dir()?)));
        }
        Ok(advice)
    }
}

fn text_of(file: &Path) -> String {
    fs::read_text(file).ok().flatten().unwrap_or_default()
}

/// An instance above counts only within the same package.
fn nearest_instance(start: &Path, is_pinned: bool) -> Option<(PathBuf, String)> {
    let package = start.ancestors().position(|folder| folder.join("package.json").is_file());
    start.ancestors().take(package.filter(|_| !is_pinned).unwrap_or(0) + 1).find_map(instance_in)
}

fn playwright_config_in(root: &Path, folder: &str) -> Option<String> {
    crate::config::playwright_config_in(folder, |file| root.join(file).is_file())
}

pub fn find_playwright_config(root: &Path) -> Option<String> {
    let own_folders = TEST_FOLDERS.into_iter().filter(|folder| !root.join(folder).join("package.json").is_file());
    std::iter::once("").chain(own_folders).find_map(|folder| playwright_config_in(root, folder))
}

/// In a repository of several packages, the instance goes into the one that has Playwright.
fn package_with_playwright(start: &Path) -> Result<Option<PathBuf>, Diagnostic> {
    if find_playwright_config(start).is_some() {
        return Ok(None);
    }
    let mut folders: Vec<String> = TEST_FOLDERS.map(str::to_owned).into();
    if start.join("pnpm-workspace.yaml").is_file() || text_of(&start.join("package.json")).contains("\"workspaces\"") {
        let children = fs::folders(start, "");
        folders.extend(children.iter().flat_map(|child| fs::folders(start, child)).chain(children.clone()));
    }
    folders.retain(|folder| {
        start.join(folder).join("package.json").is_file() && playwright_config_in(start, folder).is_some()
    });
    folders.sort();
    folders.dedup();
    match folders.as_slice() {
        [] => Ok(None),
        [only] => Ok(Some(start.join(only))),
        [first, ..] => {
            let message = format!("several packages have Playwright: {}", folders.join(", "));
            Err(Diagnostic::error(code::USAGE, message)
                .help(format!("choose one, as in `artk-autogen init --root {first}`")))
        }
    }
}

fn read_playwright_config(root: &Path, file: String) -> PlaywrightConfig {
    let source = SourceFile::new(&file, text_of(&root.join(&file)));
    let properties = ts::parse(&source, |parsed| {
        let mut properties = Properties::default();
        parsed.module.visit_with(&mut properties);
        properties.found
    });
    let properties = properties.unwrap_or_default();
    let outermost = |name: &str| properties.iter().filter(|found| found.name == name).min_by_key(|found| found.depth);
    let test_dir = outermost("testDir").and_then(Property::value).filter(|folder| !folder.contains('*'));
    let test_match = outermost("testMatch").filter(|found| found.depth == 0).and_then(|found| found.strings.first());
    let ending = test_match.and_then(|glob| glob.rsplit_once('*')).map(|(_, ending)| ending);
    let is_ending = |ending: &str| ending.ends_with(".ts") && ending != ".ts" && !ending.contains(['(', '{', '/']);
    PlaywrightConfig {
        test_dir: test_dir.map(|folder| path::join(path::parent(&file), folder.trim_start_matches('/'))),
        test_id_attribute: outermost("testIdAttribute").and_then(Property::value),
        spec_ending: ending.filter(|ending| is_ending(ending)).map(str::to_owned),
        // Playwright makes a base URL of a web server's port.
        has_base_url: source.text.contains("baseURL") || outermost("port").is_some(),
        file,
    }
}

/// A property of any object in a file, with the strings in its value, as in `path.join(__dirname, "e2e")`.
struct Property {
    name: String,
    depth: usize,
    strings: Vec<String>,
    is_call: bool,
}

impl Property {
    /// A call joins its strings as a path. Of `env.X ?? "e2e"` and the like, the fallback is all that can be known.
    fn value(&self) -> Option<String> {
        let last = self.strings.last()?;
        Some(if self.is_call { self.strings.join("/") } else { last.clone() })
    }
}

#[derive(Default)]
struct Properties {
    found: Vec<Property>,
    /// The properties that the visit is inside, as indexes into `found`.
    open: Vec<usize>,
}

impl Visit for Properties {
    fn visit_key_value_prop(&mut self, property: &KeyValueProp) {
        let name = match &property.key {
            PropName::Ident(name) => name.sym.to_string(),
            PropName::Str(name) => name.value.to_string_lossy().into_owned(),
            _ => String::new(),
        };
        self.found.push(Property {
            name,
            depth: self.open.len(),
            strings: Vec::new(),
            is_call: property.value.is_call(),
        });
        self.open.push(self.found.len() - 1);
        property.value.visit_with(self);
        self.open.pop();
    }

    fn visit_str(&mut self, text: &Str) {
        if let Some(&innermost) = self.open.last() {
            self.found[innermost].strings.push(text.value.to_string_lossy().into_owned());
        }
    }
}
