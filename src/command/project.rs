//! A user's repository: its root, its config and its Journeys.

mod dotenv;
mod journeys;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use schemars::JsonSchema;
use serde::Deserialize;

use crate::config::Config;
use crate::host::{Session, fs};
use crate::source::{Diagnostic, SourceFile, code, path};
pub use journeys::{JourneySet, LoadedJourney};

pub const CONFIG_FILE: &str = "artk/autogen.config.yml";
/// Where a config may be, from the root. All but the first two are the places of the TypeScript tool.
const CONFIG_FILES: [&str; 6] = [
    CONFIG_FILE,
    "artk/autogen.config.yaml",
    ".artk/autogen.config.yml",
    ".artk/autogen.config.yaml",
    "autogen.config.yml",
    "autogen.config.yaml",
];
pub const ENV_FILE: &str = ".env";
/// A folder of this name holds a project's tests apart from its app.
pub const HARNESS_DIR: &str = "artk-e2e";

/// The heading in `--help` of the flags that every command takes.
pub const COMMON_OPTIONS: &str = "Common options";

/// Where the project is. Every command takes these.
#[derive(Clone, Debug, Default, clap::Args, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct Location {
    /// The project's root [default: the nearest folder, from here upwards, that has a config]
    #[arg(short = 'd', long = "root", value_name = "DIR", help_heading = COMMON_OPTIONS)]
    pub root_dir: Option<String>,
    /// The config file [default: artk/autogen.config.yml]
    #[arg(short = 'c', long = "config", value_name = "FILE", help_heading = COMMON_OPTIONS)]
    pub config_path: Option<String>,
}

/// Which Journeys a command takes. With nothing set, all that are ready.
#[derive(Clone, Debug, Default, clap::Args, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct Selection {
    /// One Journey, by ID.
    #[arg(skip)]
    pub journey_id: Option<String>,
    /// A Journey's ID; repeatable
    #[arg(short = 'j', long = "journey", value_name = "ID", value_delimiter = ',')]
    pub journey_ids: Vec<String>,
    /// Journey files, folders or globs
    pub paths: Vec<String>,
    /// Only Journeys of this tier
    #[arg(long)]
    pub tier: Option<String>,
    /// Only Journeys of this scope
    #[arg(long)]
    pub scope: Option<String>,
}

#[derive(Clone, Debug)]
pub struct Project {
    /// Absolute.
    pub root: PathBuf,
    pub config: Config,
    /// From the root; `None` where there is no instance.
    pub config_file: Option<String>,
    /// Findings from reading the config files.
    pub warnings: Vec<Diagnostic>,
}

impl Project {
    /// Opens the instance that `location` names, or else the nearest one.
    pub fn open(location: &Location, session: &Session) -> Result<Self, Diagnostic> {
        Self::open_or_default(location, session)?.with_instance(location)
    }

    /// Fails where the settings are only the defaults.
    pub(super) fn with_instance(self, location: &Location) -> Result<Self, Diagnostic> {
        if self.config_file.is_none() {
            let above = if location.root_dir.is_some() { "" } else { " or above it" };
            let message = format!("there is no {CONFIG_FILE} in {}{above}", self.root.display());
            let help = "run `npx artk-autogen init` in the project's root, or point to a project with `--root`";
            return Err(Diagnostic::error(code::SETUP, message).help(help));
        }
        Ok(self)
    }

    /// As [`Project::open`], but a folder without an instance gives the default settings.
    pub fn open_or_default(location: &Location, session: &Session) -> Result<Self, Diagnostic> {
        let (root, config_file) = locate(location, session)?;
        let project = Self::load(root, config_file, Self::config_source)?;
        super::heal::journal::recover(&project, session).map(|()| project)
    }

    /// Reads the config files of the project at `root`, each with `read`. Their first error is the result.
    pub fn load(
        root: PathBuf,
        config_file: Option<String>,
        mut read: impl FnMut(&Self, &str) -> Result<Option<SourceFile>, Diagnostic>,
    ) -> Result<Self, Diagnostic> {
        let mut project = Self { root, config: Config::default(), config_file, warnings: Vec::new() };
        if let Some(file) = project.config_file.clone()
            && let Some(file) = read(&project, &file)?
        {
            project.warnings = without_errors(project.config.read_settings(&file))?;
        }
        project.load_journeys_config(read)?;
        Ok(project)
    }

    pub(super) fn load_journeys_config(
        &mut self,
        read: impl FnOnce(&Self, &str) -> Result<Option<SourceFile>, Diagnostic>,
    ) -> Result<(), Diagnostic> {
        if let Some(file) = read(self, &self.journeys_config_file())? {
            let warnings = without_errors(self.config.read_journeys(file))?;
            self.warnings.extend(warnings);
        }
        Ok(())
    }

    /// A config that is no text is an invalid one.
    pub(super) fn config_source(&self, file: &str) -> Result<Option<SourceFile>, Diagnostic> {
        let invalid = |error: Diagnostic| Diagnostic { code: code::CONFIG_INVALID, ..error };
        self.source(file).map_err(|error| if error.line.is_some() { invalid(error) } else { error })
    }

    /// The absolute form of a path from the root.
    pub fn path(&self, relative: impl AsRef<Path>) -> PathBuf {
        self.root.join(relative)
    }

    /// Where `journeys.config.yml` is, or would be.
    pub fn journeys_config_file(&self) -> String {
        let named = |name| path::join(&self.config.settings.paths.journeys_dir, name);
        Some(named("journeys.config.yaml"))
            .filter(|file| self.path(file).is_file())
            .unwrap_or_else(|| named("journeys.config.yml"))
    }

    /// What a run starts with: the real environment, over the `ARTK_*` variables of the root's `.env`.
    /// The file's other variables are the app's, and would displace those that the Playwright config loads.
    pub fn env(&self, session: &Session) -> Result<BTreeMap<String, String>, Diagnostic> {
        let mut env = self.private_env(session)?;
        env.retain(|name, _| name.starts_with("ARTK_") || session.env.contains_key(name));
        env.extend(session.env.clone().into_iter().filter(|(name, _)| !name.starts_with("ARTK_")));
        Ok(env)
    }

    /// The real environment, over all of the root's `.env`. It must not reach another process.
    pub fn private_env(&self, session: &Session) -> Result<BTreeMap<String, String>, Diagnostic> {
        // Python's virtual environments often have this name.
        let file = if self.path(ENV_FILE).is_dir() { None } else { self.source(ENV_FILE)? };
        let mut env = file.map(|file| dotenv::parse(&file.text)).unwrap_or_default();
        for (name, value) in &session.env {
            if !value.is_empty() || !env.contains_key(name) {
                env.insert(name.clone(), value.clone());
            }
        }
        Ok(env)
    }

    /// The text of a file, if there is one.
    pub fn source(&self, file: &str) -> Result<Option<SourceFile>, Diagnostic> {
        Ok(fs::read_document(&self.root, file)?.map(|(file, _)| file))
    }
}

fn without_errors(diagnostics: Vec<Diagnostic>) -> Result<Vec<Diagnostic>, Diagnostic> {
    diagnostics.iter().find(|found| found.is_error()).cloned().map_or(Ok(diagnostics), Err)
}

/// `path` from `base`, with `.` and `..` resolved.
pub fn resolve(base: &Path, path: &str) -> PathBuf {
    let mut resolved = PathBuf::new();
    for part in base.join(path.replace('\\', "/")).components() {
        match part {
            std::path::Component::ParentDir => drop(resolved.pop()),
            part => resolved.push(part),
        }
    }
    resolved
}

/// The root and config of an instance in `folder` or in its harness folder.
pub fn instance_in(folder: &Path) -> Option<(PathBuf, String)> {
    // Seen from inside `artk/`, the usual config would pass for one in a root.
    let files = if is_config_folder(folder) { &CONFIG_FILES[..4] } else { &CONFIG_FILES[..] };
    [folder.to_owned(), folder.join(HARNESS_DIR)].into_iter().find_map(|root| {
        let file = files.iter().find(|file| root.join(file).is_file())?;
        Some((root, (*file).to_owned()))
    })
}

fn is_config_folder(folder: &Path) -> bool {
    folder.file_name().is_some_and(|name| name == "artk" || name == ".artk")
}

/// The root, and the way from there to the config if there is one.
pub(super) fn locate(location: &Location, session: &Session) -> Result<(PathBuf, Option<String>), Diagnostic> {
    let named_root = location.root_dir.as_deref().or(session.var("ARTK_HARNESS_ROOT"));
    let named_root = named_root.map(|root| resolve(&session.cwd, root));
    if let Some(root) = named_root.as_ref().filter(|root| !root.is_dir()) {
        let message = format!("there is no folder {}", root.display());
        return Err(Diagnostic::error(code::USAGE, message).help("give the project's root folder"));
    }
    let start = named_root.as_ref().unwrap_or(&session.cwd);
    let found = start.ancestors().take(if named_root.is_some() { 1 } else { usize::MAX }).find_map(instance_in);
    let (root, config_file) = found.map_or((start.clone(), None), |(root, file)| (root, Some(file)));
    let Some(given) = &location.config_path else { return Ok((root, config_file)) };

    let Some(file) = [start, &session.cwd].iter().map(|base| resolve(base, given)).find(|file| file.is_file()) else {
        let help = "check the path, or run `npx artk-autogen init` to make one";
        return Err(Diagnostic::error(code::CONFIG_INVALID, format!("there is no config file {given}")).help(help));
    };
    let folder = file.parent().unwrap_or(start);
    let is_a_root = instance_in(folder).is_some_and(|(own, _)| own == folder);
    let is_elsewhere = config_file.is_none() && !file.starts_with(&root);
    let root = match (named_root.clone(), folder.parent()) {
        (Some(named), _) => named,
        (None, Some(above)) if is_config_folder(folder) => above.to_owned(),
        _ if is_a_root || is_elsewhere => folder.to_owned(),
        _ => root,
    };
    let config_file = fs::relative(&root, &file);
    Ok((root, Some(config_file)))
}
