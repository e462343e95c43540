//! `init`: adds an instance to a repository. It asks nothing, and overwrites nothing.

pub(super) mod changes;
pub(super) mod managed;
mod package_json;
pub(super) mod scaffold;
pub(super) mod survey;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Outcome;
use crate::host::{Session, fs};
use crate::runner;
use crate::source::{Diagnostic, Severity, code};
use crate::workspace::{CONFIG_FILE, Location, Project};
use changes::Changes;
pub use changes::{InstanceFile, InstanceFileAction};
use managed::{Manifest, Mode};
use survey::Survey;

#[derive(Clone, Debug, clap::Args, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct InitOptions {
    #[command(flatten)]
    #[serde(flatten)]
    pub location: Location,
    /// The app's address where ARTK_BASE_URL is not set, for a new Playwright config
    #[arg(long, value_name = "URL")]
    pub base_url: Option<String>,
    /// The attribute that holds test ids [default: the Playwright config's, or data-testid]
    #[arg(long, value_name = "NAME")]
    pub test_id_attribute: Option<String>,
    /// Whether to add an example Journey; true by default.
    #[arg(long = "no-example", action = clap::ArgAction::SetFalse, help = "Leave out the example Journey")]
    pub include_example: bool,
    /// Whether to add the Copilot instructions and prompts; true by default.
    #[arg(long = "no-prompts", action = clap::ArgAction::SetFalse, help = "Leave out the Copilot prompts")]
    pub include_prompts: bool,
    /// Add an ESLint config for the tests, which `validate` then runs
    #[arg(long)]
    pub eslint: bool,
    /// Show the changes, and write nothing
    #[arg(long)]
    pub dry_run: bool,
}

impl Default for InitOptions {
    fn default() -> Self {
        Self {
            location: Location::default(),
            base_url: None,
            test_id_attribute: None,
            include_example: true,
            include_prompts: true,
            eslint: false,
            dry_run: false,
        }
    }
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Init {
    /// The instance's root, from the current folder; empty if they are the same.
    pub root_dir: String,
    /// Where Journeys go, from the root.
    pub journeys_dir: String,
    pub files: Vec<InstanceFile>,
    /// False with `dryRun`.
    pub written: bool,
}

pub fn run(options: &InitOptions, session: &Session) -> Result<Outcome<Init>, Diagnostic> {
    check(options)?;
    let survey = Survey::take(&options.location, session)?;
    let mut changes = Changes::new(&survey.root);
    let project = match survey.config_file.clone() {
        Some(file) => existing_project(&survey, file, options, &mut changes)?,
        None => new_project(&survey, options, &mut changes)?,
    };
    crate::workspace::journal::recover(&project, session)?;
    let mut manifest = Manifest::read(&project)?;
    let prompts_dir = manifest.prompts_dir().unwrap_or_else(|| survey.prompts_dir());
    manifest.refresh(&project, options.include_prompts.then_some(&prompts_dir), Mode::Install, &mut changes)?;
    scaffold::harness(&project, options.base_url.as_deref(), &mut changes)?;
    if options.eslint {
        changes.create(&survey.eslint_config_file(), crate::lint::ESLINT_CONFIG)?;
    }
    let (files, mut diagnostics) = changes.finish(options.dry_run)?;
    diagnostics.extend(project.warnings.iter().cloned());
    diagnostics.extend(missing_tools(&project, session));
    let root_dir = fs::relative(&session.cwd, &project.root);
    let journeys_dir = project.config.settings.paths.journeys_dir;
    Ok(Outcome::new(Init { root_dir, journeys_dir, files, written: !options.dry_run }, Vec::new(), diagnostics))
}

fn check(options: &InitOptions) -> Result<(), Diagnostic> {
    let wrong = |message: &str, help: &str| Err(Diagnostic::error(code::USAGE, message).help(help));
    if let Some(url) = &options.base_url {
        let host = ["http://", "https://"].iter().find_map(|scheme| url.strip_prefix(scheme)?.split('/').next());
        match host.filter(|host| !host.is_empty() && !url.contains(char::is_whitespace)) {
            None => return wrong("the base URL is no URL", "write it in full, as in http://localhost:3000"),
            Some(host) if host.contains('@') => {
                return wrong("the base URL holds credentials, and would be committed", "set ARTK_BASE_URL in .env");
            }
            Some(_) => {}
        }
    }
    let is_attribute =
        |name: &str| !name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric() || "-_:.".contains(c));
    match options.test_id_attribute.as_deref().is_none_or(|names| names.split(',').all(is_attribute)) {
        true => Ok(()),
        false => wrong(
            "the test id attribute is no attribute name",
            "write it as in `data-qa`, or several as in `data-qa,data-cy`",
        ),
    }
}

/// The project as it will be once the changes are written.
fn new_project(survey: &Survey, options: &InitOptions, changes: &mut Changes) -> Result<Project, Diagnostic> {
    let config_file = survey.new_config_file.clone().unwrap_or_else(|| CONFIG_FILE.to_owned());
    let settings = scaffold::settings(survey, &config_file, options)?;
    let mut project = Project::at(survey.root.clone(), Some(config_file.clone()));
    project.set_unsaved(&config_file, settings.clone());
    let project = project.load()?;
    scaffold::journeys(&project, options.include_example, changes)?;
    changes.create(&config_file, &settings)?;
    survey.advice()?.into_iter().for_each(|advice| changes.report(advice));
    Ok(project)
}

fn existing_project(
    survey: &Survey,
    file: String,
    options: &InitOptions,
    changes: &mut Changes,
) -> Result<Project, Diagnostic> {
    let project = Project::at(survey.root.clone(), Some(file.clone())).load()?;
    let settings = &project.config.settings;
    let is_other = |attribute: &String| *attribute != settings.selector_policy.test_id_attribute;
    let unapplied = [
        ("selectorPolicy.testIdAttribute", options.test_id_attribute.as_ref().is_some_and(is_other)),
        ("validation.eslint.enabled", options.eslint && !settings.validation.eslint.enabled),
    ];
    for (key, _) in unapplied.into_iter().filter(|(_, is_unapplied)| *is_unapplied) {
        let warning = Diagnostic::warning(code::IGNORED, format!("{file} is there already, and stays as it is"));
        changes.report(warning.help(format!("set `{key}` in it")));
    }
    changes.keep(&file);
    scaffold::journeys(&project, false, changes)?;
    Ok(project)
}

/// Warnings only: the files are right whether or not the tools are installed yet.
fn missing_tools(project: &Project, session: &Session) -> Vec<Diagnostic> {
    let mut missing = Vec::new();
    if fs::find_package(&project.root, "@playwright/test").is_none() {
        let warning = Diagnostic::warning(code::SETUP, "Playwright is not installed");
        missing.push(warning.help("run `npm install --save-dev @playwright/test`"));
    }
    let no_browser =
        project.env(session).and_then(|env| runner::check_browser(&project.root, &env, &session.node)).err();
    missing.extend(no_browser.map(|error| Diagnostic { severity: Severity::Warning, ..error }));
    missing
}
