//! `upgrade`: brings an instance up to this release, and keeps its config and its edits.

mod convert;
pub mod loose;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Outcome;
use super::init::changes::Changes;
use super::init::managed::{Manifest, Mode, RELEASE};
use super::init::survey::Survey;
use super::init::{InstanceFile, scaffold};
use super::validate::{self, Validate, ValidateOptions};
use crate::host::{Session, fs};
use crate::source::{Diagnostic, code, digest};
use crate::workspace::{Location, Project, Selection, Workspace};

#[derive(Clone, Debug, clap::Args, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct UpgradeOptions {
    #[command(flatten)]
    #[serde(flatten)]
    pub location: Location,
    /// The release to upgrade to, which must be the installed one [default: the installed one]
    #[arg(long, visible_alias = "to", value_name = "VERSION")]
    pub to_version: Option<String>,
    /// Convert the Journeys, configs and features that are not UTF-8 from this encoding, such as windows-1252
    #[arg(long, value_name = "NAME")]
    pub encoding: Option<String>,
    /// Show the changes, and write nothing
    #[arg(long)]
    pub dry_run: bool,
    /// Whether to copy each changed file into the reports folder first; true by default.
    #[arg(long = "no-backup", action = clap::ArgAction::SetFalse, help = "Keep no copy of the files that change")]
    pub backup: bool,
}

impl Default for UpgradeOptions {
    fn default() -> Self {
        Self { location: Location::default(), to_version: None, encoding: None, dry_run: false, backup: true }
    }
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Upgrade {
    /// Null for an instance that was set up by hand.
    pub from_version: Option<String>,
    pub to_version: String,
    pub files: Vec<InstanceFile>,
    /// The folder that holds the changed files as they were.
    pub backup_dir: Option<String>,
    /// False with `dryRun`.
    pub written: bool,
}

pub fn run(options: &UpgradeOptions, session: &Session) -> Result<Outcome<Upgrade>, Diagnostic> {
    let (project, mut changes) = match &options.encoding {
        Some(name) => convert::open(name, &options.location, session)?,
        None => {
            Project::open(&options.location, session).map(|project| (project.clone(), Changes::new(&project.root)))?
        }
    };
    let mut manifest = Manifest::read(&project)?;
    let from_version = manifest.release.clone();
    check_versions(from_version.as_deref(), options.to_version.as_deref())?;

    let prompts_dir = match from_version {
        Some(_) => manifest.prompts_dir(),
        None => Some(Survey::take(&located_at(&project), session)?.prompts_dir()),
    };
    manifest.refresh(&project, prompts_dir.as_ref(), Mode::Upgrade, &mut changes)?;
    if from_version.is_none() {
        scaffold::journeys(&project, false, &mut changes)?;
    }
    scaffold::harness(&project, None, &mut changes)?;

    let backup_dir = if options.backup && !options.dry_run { back_up(&project, &changes)? } else { None };
    let (files, mut diagnostics) = changes.finish(options.dry_run)?;
    let mut journeys = Vec::new();
    if !options.dry_run {
        let location = Location { config_path: project.config_file.clone(), ..located_at(&project) };
        // The files are written by now, so what stops the validation is one more finding.
        match open_and_validate(location, session) {
            Ok(outcome) => (journeys, diagnostics) = (outcome.journeys, [diagnostics, outcome.diagnostics].concat()),
            Err(error) => diagnostics.push(error),
        }
    }
    let details = Upgrade { from_version, to_version: RELEASE.into(), files, backup_dir, written: !options.dry_run };
    Ok(Outcome::new(details, journeys, diagnostics))
}

fn open_and_validate(location: Location, session: &Session) -> Result<Outcome<Validate>, Diagnostic> {
    drop(Workspace::open(&Project::open(&location, session)?, &Selection::default(), session)?);
    validate::run(&ValidateOptions { location, ..Default::default() }, session)
}

fn located_at(project: &Project) -> Location {
    Location { root_dir: Some(project.root.to_string_lossy().into_owned()), config_path: None }
}

/// The files of a release are inside that release, so only the installed one can be upgraded to.
fn check_versions(from: Option<&str>, to: Option<&str>) -> Result<(), Diagnostic> {
    let to = to.map(|version| version.trim_start_matches(['v', '^', '~', '=']));
    let is_installed = |to: &str| to == "latest" || to == RELEASE || RELEASE.starts_with(&format!("{to}."));
    if let Some(to) = to.filter(|to| !is_installed(to)) {
        let help = format!("run `npm install --save-dev @artk/core-autogen@{to}`, and then upgrade");
        return Err(
            Diagnostic::error(code::USAGE, format!("cannot upgrade to {to}: {RELEASE} is installed")).help(help)
        );
    }
    let numbers = |version: &str| {
        version.split(['.', '-', '+']).map_while(|part| part.parse::<u64>().ok()).take(3).collect::<Vec<_>>()
    };
    match from.filter(|from| numbers(from) > numbers(RELEASE) && to != Some(RELEASE)) {
        Some(from) => Err(Diagnostic::error(
            code::USAGE,
            format!("the instance is at {from}, and the older {RELEASE} is installed"),
        )
        .help(format!("run `npm install`, or pass `--to-version {RELEASE}` to go back"))),
        None => Ok(()),
    }
}

/// The folder is named by its contents, so that a later upgrade does not write over it.
fn back_up(project: &Project, changes: &Changes) -> Result<Option<String>, Diagnostic> {
    let contents: String =
        changes.replaced().map(|(file, bytes)| format!("{file}\n{}", String::from_utf8_lossy(bytes))).collect();
    if contents.is_empty() {
        return Ok(None);
    }
    let folder = project.report_file(&format!("backup-{}", &digest(&contents)[..8]));
    for (file, bytes) in changes.replaced() {
        // The ending keeps compilers and test runners away from the copies.
        fs::write(&project.path(format!("{folder}/{}.bak", file.replace("../", ""))), bytes)?;
    }
    Ok(Some(folder))
}
