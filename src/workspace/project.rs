//! A user's repository: its root, its config and its environment.

#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use schemars::JsonSchema;
use serde::Deserialize;

use super::dotenv;
use crate::compile::reconcile::Files;
use crate::config::Config;
use crate::host::{Lock, Session, fs};
use crate::source::{Diagnostic, SourceFile, code, conflict, path};

pub const CONFIG_FILE: &str = "artk/autogen.config.yml";
const CONFIG_FILES: [&str; 2] = [CONFIG_FILE, "artk/autogen.config.yaml"];
pub const MANIFEST_FILE: &str = "artk/installed.json";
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

#[derive(Clone, Debug)]
pub struct Project {
    /// Absolute.
    pub root: PathBuf,
    pub config: Config,
    /// From the root; `None` where there is no instance.
    pub config_file: Option<String>,
    /// Findings from reading the config files.
    pub warnings: Vec<Diagnostic>,
    /// By path: what is read in place of the disk. `None` is no file.
    pub overlay: BTreeMap<String, Option<Vec<u8>>>,
    /// See [`Project::at_a_glance`].
    pub glance: Option<Arc<fs::Glance>>,
    /// Once it is set, loading Journeys and generating stop.
    pub interrupted: Arc<AtomicBool>,
}

impl Project {
    /// With the default settings, until it is loaded.
    pub fn at(root: PathBuf, config_file: Option<String>) -> Self {
        Self {
            root,
            config: Config::default(),
            config_file,
            warnings: Vec::new(),
            overlay: BTreeMap::new(),
            glance: None,
            interrupted: Arc::default(),
        }
    }

    /// Opens the instance that `location` names, or else the nearest one.
    pub fn open(location: &Location, session: &Session) -> Result<Self, Diagnostic> {
        Self::open_or_default(location, session)?.with_instance(location)
    }

    /// Fails where the settings are only the defaults.
    pub fn with_instance(self, location: &Location) -> Result<Self, Diagnostic> {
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
        let project = locate(location, session)?.load()?;
        super::journal::recover(&project, session).map(|()| project)
    }

    /// Reads the config files. Their first error is the result.
    pub fn load(mut self) -> Result<Self, Diagnostic> {
        self.load_settings()?;
        if let Some(file) = self.config_source(&self.journeys_config_file())? {
            let is_unmerged =
                conflict::first_marker(&file.text).is_some() || conflict::yaml::has_repeated_key(&file.text);
            let advised = |error: Diagnostic| if is_unmerged { error.help(conflict::ADVICE) } else { error };
            let warnings = without_errors(self.config.read_journeys(file)).map_err(advised)?;
            self.warnings.extend(warnings);
        }
        Ok(self)
    }

    /// Reads only the first of them, which says where the rest is.
    pub fn load_settings(&mut self) -> Result<(), Diagnostic> {
        self.config = Config::default();
        if let Some(file) = &self.config_file
            && let Some(file) = self.config_source(file)?
        {
            self.warnings = without_errors(self.config.read_settings(&file))?;
        }
        Ok(())
    }

    /// A config that is no text is an invalid one.
    fn config_source(&self, file: &str) -> Result<Option<SourceFile>, Diagnostic> {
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
            .filter(|file| self.exists(file))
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

    /// Waits for other commands. Hold it from reading the catalog, the registry or generated code until writing them,
    /// and never while a browser runs. It is not re-entrant.
    pub fn lock(&self) -> Result<Lock, Diagnostic> {
        Lock::acquire(&self.path(self.report_file(".lock")))
    }

    /// The path of a file in the reports folder.
    pub fn report_file(&self, name: &str) -> String {
        path::join(&self.config.settings.paths.reports_dir, name)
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
    [folder.to_owned(), folder.join(HARNESS_DIR)].into_iter().find_map(|root| {
        let file = CONFIG_FILES.iter().find(|file| root.join(file).is_file())?;
        Some((root, (*file).to_owned()))
    })
}

/// The project that `location` stands for, not loaded yet.
pub fn locate(location: &Location, session: &Session) -> Result<Project, Diagnostic> {
    let named_root = location.root_dir.as_ref().map(|root| resolve(&session.cwd, root));
    if let Some(root) = named_root.as_ref().filter(|root| !root.is_dir()) {
        let message = format!("there is no folder {}", root.display());
        return Err(Diagnostic::error(code::USAGE, message).help("give the project's root folder"));
    }
    let start = named_root.as_ref().unwrap_or(&session.cwd);
    let found = start.ancestors().take(if named_root.is_some() { 1 } else { usize::MAX }).find_map(instance_in);
    let (root, config_file) = found.map_or((start.clone(), None), |(root, file)| (root, Some(file)));
    let project =
        |root, config_file| Project { interrupted: session.interrupted.clone(), ..Project::at(root, config_file) };
    let Some(given) = &location.config_path else { return Ok(project(root, config_file)) };

    let Some(file) = [start, &session.cwd].iter().map(|base| resolve(base, given)).find(|file| file.is_file()) else {
        let help = "check the path, or run `npx artk-autogen init` to make one";
        return Err(Diagnostic::error(code::CONFIG_INVALID, format!("there is no config file {given}")).help(help));
    };
    let folder = file.parent().unwrap_or(start);
    let is_a_root = instance_in(folder).is_some_and(|(own, _)| own == folder);
    let is_elsewhere = config_file.is_none() && !file.starts_with(&root);
    let root = match (named_root.clone(), folder.parent()) {
        (Some(named), _) => named,
        (None, Some(above)) if folder.ends_with("artk") => above.to_owned(),
        _ if is_a_root || is_elsewhere => folder.to_owned(),
        _ => root,
    };
    let config_file = fs::relative(&root, &file);
    Ok(project(root, Some(config_file)))
}
