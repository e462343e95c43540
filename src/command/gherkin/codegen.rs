//! `gherkin codegen`: a feature to locators, a page object and steps for cucumber-js.

use std::collections::BTreeMap;
use std::path::Path;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::ground::Grounding;
use super::read_file;
use super::tree::{Framework, folder};
use crate::bdd::cucumber::{self, Entry, RECORD_FILE};
use crate::bdd::gherkin::layout::{self, FileKind, FrameworkState};
use crate::bdd::gherkin::{self, StepReader};
use crate::catalog::Catalog;
use crate::command::Outcome;
use crate::host::{Session, fs};
use crate::source::{Diagnostic, SourceFile, code, path, unified_diff};
use crate::workspace::{Location, Project, resolve, write_files};

#[derive(Default, clap::Args, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct GherkinCodegenOptions {
    /// The feature file
    #[arg(value_name = "FILE")]
    pub file: String,
    /// Write into the cucumber-js project in this folder [default: show what the current folder lacks]
    #[arg(long, value_name = "DIR")]
    pub write: Option<String>,
    /// Show what `--write` would change, and write nothing
    #[arg(long)]
    pub dry_run: bool,
    /// The live app, on which `--write` performs each scenario to ground its locators [default: ARTK_BASE_URL]
    #[arg(long, value_name = "URL")]
    pub base_url: Option<String>,
    #[command(flatten)]
    #[serde(flatten)]
    pub location: Location,
}

#[derive(Default, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct GherkinCodegen {
    pub written: bool,
    /// Whether a page has confirmed every locator that the feature needs.
    pub grounded: bool,
    /// As it was before.
    pub framework_state: FrameworkState,
    /// The files that changed, or would.
    pub files: Vec<GherkinCodeFile>,
    /// The deduplication report: what was added, and what was there already.
    pub report: Vec<Entry>,
}

#[derive(Serialize, JsonSchema)]
pub struct GherkinCodeFile {
    /// From the folder of the cucumber-js project.
    #[serde(rename = "file")]
    pub path: String,
    pub kind: FileKind,
    pub content: String,
    /// What is new in a file that existed, as a unified diff.
    pub diff: Option<String>,
}

pub fn run(options: &GherkinCodegenOptions, session: &Session) -> Result<Outcome<GherkinCodegen>, Diagnostic> {
    let mut project = Project::open_or_default(&options.location, session)?;
    // Under cucumber-js no session is stored, so each scenario logs in for itself.
    project.config.journeys.actors.clear();
    let config = &project.config;
    let folder = folder(options.write.as_deref().unwrap_or("."), session)?;
    let source = resolve(&session.cwd, &options.file);
    let file = read_file(&fs::relative(&session.cwd, &source), session)?;
    let framework = Framework::of(&folder, &config.settings);
    let mut details = GherkinCodegen { framework_state: framework.state(), ..GherkinCodegen::default() };
    let feature = match gherkin::parse(&file) {
        Ok(feature) => feature,
        Err(errors) => return Ok(Outcome::new(details, Vec::new(), errors)),
    };
    // Steps that cannot be read are reported later.
    let advice = gherkin::advise(&file, &feature, StepReader::new(&config.journeys));
    let mut diagnostics: Vec<_> = advice.filter(|found| found.code != code::MAPPING_BLOCKED).collect();
    let runs = cucumber::runs(&file, &feature, config);
    let with_env = Session { env: environment(&project, &folder, session)?, ..session.clone() };
    details.written = options.write.is_some() && !options.dry_run;
    let mut catalog = Catalog::default();
    if let Some(base_url) = options.base_url.as_deref().or(with_env.var("ARTK_BASE_URL")).filter(|_| details.written) {
        let grounding = Grounding { config, feature: &file, folder: &folder, base_url, session: &with_env };
        catalog = grounding.run(&runs, &mut diagnostics)?;
    } else if options.base_url.is_some() {
        let note = Diagnostic::warning(code::IGNORED, "a run that only shows performs nothing on the app");
        diagnostics.push(note.help("to ground the locators, pass `--write DIR` without `--dry-run`"));
    }

    // Read after the walk, so that an edit made meanwhile is kept.
    let files = project_files(&folder)?;
    let place = Some(fs::relative(&folder, &source)).filter(|place| is_among_features(place, &project));
    let place = place.as_deref();
    let input = cucumber::Input { config, feature: &file, place, runs: &runs, catalog: &catalog, files: &files };
    let output = cucumber::generate(&input).map_err(|error| from_cwd(error, &folder, &file, session))?;
    diagnostics.extend(output.diagnostics.into_iter().map(|found| from_cwd(found, &folder, &file, session)));

    let code: Vec<&SourceFile> = files.iter().chain(&output.changes).collect();
    let shared = Framework::for_code(&folder, &config.settings, &code)
        .missing
        .into_iter()
        .map(|new| code_file(new, FileKind::Framework, &files));
    let own = output.changes.into_iter().map(|new| (FileKind::of(&new.path), new));
    details.files = shared.chain(own.map(|(kind, new)| code_file(new, kind, &files))).collect();
    (details.report, details.grounded) = (output.report, output.unverified == 0);
    session.check_interrupt()?;
    if details.written {
        let nothing_changed =
            |error: Diagnostic| Diagnostic { message: format!("{}; nothing was changed", error.message), ..error };
        write_files(&folder, details.files.iter().map(|new| (&new.path, &new.content))).map_err(nothing_changed)?;
    }
    Ok(Outcome::new(details, Vec::new(), diagnostics))
}

/// The real environment, over the `.env` of the cucumber-js project, over that of the instance.
fn environment(project: &Project, folder: &Path, session: &Session) -> Result<BTreeMap<String, String>, Diagnostic> {
    let env = Project { root: folder.to_owned(), ..project.clone() }.env(session)?;
    project.env(&Session { env, ..session.clone() })
}

fn is_among_features(place: &str, project: &Project) -> bool {
    let folders = [project.config.settings.gherkin.cucumber.features_dir.as_str(), "features"];
    folders.iter().any(|folder| !path::relative(folder, place).starts_with("..")) && !place.starts_with("..")
}

/// A file that is not UTF-8 is an error only if we might have to extend it.
fn project_files(folder: &Path) -> Result<Vec<SourceFile>, Diagnostic> {
    let mut files = Vec::new();
    for name in fs::list_if_there(folder, "")? {
        let is_ours = FileKind::of(&name) != FileKind::Other || name == RECORD_FILE;
        let read = || fs::read_text(&folder.join(&name));
        let text = if is_ours { read()? } else { layout::is_code(&name).then(read).and_then(Result::ok).flatten() };
        files.extend(text.map(|text| SourceFile::new(name, text)));
    }
    Ok(files)
}

fn code_file(new: SourceFile, kind: FileKind, before: &[SourceFile]) -> GherkinCodeFile {
    let diff = before.iter().find(|old| old.path == new.path).map(|old| unified_diff(&new.path, &old.text, &new.text));
    GherkinCodeFile { path: new.path, kind, content: new.text, diff }
}

/// The project's files are named from its folder, and a person looks for them from where they stand.
fn from_cwd(found: Diagnostic, folder: &Path, feature: &SourceFile, session: &Session) -> Diagnostic {
    match found.file.as_ref().filter(|file| **file != feature.path && folder.join(file).is_file()) {
        Some(file) => Diagnostic { file: Some(fs::relative(&session.cwd, &folder.join(file))), ..found },
        None => found,
    }
}
