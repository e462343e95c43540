//! `gherkin import`: scenarios become Journeys. No Journey that exists is changed.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{is_feature, read_files};
use crate::bdd::gherkin::import::{Draft, drafts};
use crate::bdd::gherkin::{self, StepReader, marks};
use crate::command::project::{Location, Project};
use crate::command::{JourneyResult, JourneyStatus, Outcome};
use crate::compile::emit::slug;
use crate::host::{Lock, Session, fs};
use crate::journey::{self, Journey};
use crate::source::{Diagnostic, Severity, SourceFile, code, path, suggest};

const MOST_NAME_WORDS: usize = 8;

#[derive(Default, clap::Args, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct GherkinImportOptions {
    /// Feature files, or folders of them
    #[arg(required = true, value_name = "FILE")]
    pub paths: Vec<String>,
    /// The Journeys' scope [default: from a @scope-… tag, else the file's name]
    #[arg(long)]
    pub scope: Option<String>,
    /// Their tier [default: from a tag such as @smoke, else the last tier]
    #[arg(long)]
    pub tier: Option<String>,
    /// Their actor [default: from an @actor-… tag, else user]
    #[arg(long)]
    pub actor: Option<String>,
    /// Show the Journeys, and write nothing
    #[arg(long)]
    pub dry_run: bool,
    #[command(flatten)]
    #[serde(flatten)]
    pub location: Location,
}

#[derive(Serialize, JsonSchema)]
pub struct GherkinImport {
    /// The new Journeys.
    pub files: Vec<ImportedJourney>,
    pub written: bool,
}

#[derive(Serialize, JsonSchema)]
pub struct ImportedJourney {
    #[serde(rename = "file")]
    pub path: String,
    pub content: String,
    /// Whether it is `clarified`. One with a step that cannot be read, or with no check, is `defined`.
    pub ready: bool,
}

pub fn run(options: &GherkinImportOptions, session: &Session) -> Result<Outcome<GherkinImport>, Diagnostic> {
    let project = Project::open_or_default(&options.location, session)?;
    let tiers = project.config.journeys.tier_names();
    if let Some(tier) = options.tier.as_deref().filter(|tier| !tiers.contains(tier)) {
        return Err(Diagnostic::error(code::USAGE, format!("there is no tier `{tier}`")).help(suggest(tier, &tiers)));
    }
    let _turn = (!options.dry_run).then(|| project.take_turn_at_ids(session)).transpose()?;
    let known = project.existing_journeys(session)?;
    let mut import =
        Import { options, project: &project, known, files: Vec::new(), results: Vec::new(), diagnostics: Vec::new() };
    for file in read_files(&options.paths, is_feature, session)? {
        import.feature(&file);
    }
    let Import { files, results, diagnostics, .. } = import;
    if !options.dry_run {
        fs::write_all(files.iter().map(|file| (project.path(&file.path), file.content.as_str())))?;
    }
    Ok(Outcome::new(GherkinImport { written: !options.dry_run && !files.is_empty(), files }, results, diagnostics))
}

impl Project {
    /// Hold it from reading the Journeys until writing new ones, so that no ID is given twice.
    pub(in crate::command) fn take_turn_at_ids(&self, session: &Session) -> Result<Lock, Diagnostic> {
        session.take_turn(&self.root.canonicalize().unwrap_or_else(|_| self.root.clone()).to_string_lossy())
    }
}

struct Import<'a> {
    options: &'a GherkinImportOptions,
    project: &'a Project,
    /// The project's Journeys, and the new ones so far.
    known: Vec<Journey>,
    files: Vec<ImportedJourney>,
    results: Vec<JourneyResult>,
    diagnostics: Vec<Diagnostic>,
}

impl Import<'_> {
    fn feature(&mut self, file: &SourceFile) {
        let feature = match gherkin::parse(file) {
            Ok(feature) => feature,
            Err(errors) => return self.diagnostics.extend(errors),
        };
        let config = &self.project.config;
        let reader = StepReader::new(&config.journeys);
        let found = gherkin::check(file, &feature, None, &|step| reader.read(step));
        self.diagnostics.extend(found.into_iter().map(|found| Diagnostic { severity: Severity::Warning, ..found }));
        let lost = gherkin::lost_steps(file, &feature, &|step| reader.read(step));
        let mut titles: Vec<String> = Vec::new();
        for mut draft in drafts(&feature, config) {
            draft.is_ready &= lost.iter().all(|line| line.scenario.is_some_and(|scenario| scenario != draft.scenario));
            // A Journey is recognised by its title, so scenarios of one name are told apart.
            let twins = titles.iter().filter(|title| **title == draft.title).count();
            titles.push(draft.title.clone());
            draft.title += &if twins > 0 { format!(" ({})", twins + 1) } else { String::new() };
            self.add(self.completed(draft, file), file);
        }
    }

    fn completed(&self, draft: Draft, file: &SourceFile) -> Draft {
        let mut draft = draft;
        let options = self.options;
        let stem = slug(path::file_name(&file.path).trim_end_matches(".feature"));
        let last_tier = self.project.config.journeys.tier_names().last().map(|tier| (*tier).to_owned());
        draft.scope = options.scope.clone().or(draft.scope).or(Some(stem));
        draft.tier = options.tier.clone().or(draft.tier).or(last_tier);
        draft.actor = options.actor.clone().or(draft.actor).or(Some(marks::DEFAULT_ACTOR.into()));
        let is_free = |id: &String| !self.known.iter().any(|journey| journey.id.eq_ignore_ascii_case(id));
        draft.id = draft.id.filter(is_free).or_else(|| Some(journey::next_id(&self.known)));
        draft
    }

    fn add(&mut self, draft: Draft, source: &SourceFile) {
        let words: Vec<String> = slug(&draft.title).split('-').take(MOST_NAME_WORDS).map(str::to_owned).collect();
        let name = format!("{}-{}.md", draft.id.as_deref().unwrap_or_default(), words.join("-"));
        let path = path::join(&self.project.config.settings.paths.journeys_dir, &name);
        let parsed = journey::parse(SourceFile::new(&path, draft.to_markdown(&source.path)));
        let conventions =
            parsed.journey.iter().flat_map(|new| journey::check_conventions(new, &self.project.config.journeys));
        let mut errors: Vec<_> =
            parsed.diagnostics.into_iter().chain(conventions).filter(Diagnostic::is_error).collect();
        if self.project.path(&path).exists() {
            errors.push(Diagnostic::error(code::MERGE_CONFLICT, format!("{path} is in the way")).help("rename it"));
        }
        let Some(new) = parsed.journey else { return self.diagnostics.extend(errors) };
        if let Some(twin) = self.known.iter().find(|known| known.title == new.title && known.scope == new.scope) {
            self.diagnostics.extend(differs(twin, &new));
            return self.results.push(JourneyResult::new(&twin.id, &twin.file.path, JourneyStatus::Unchanged));
        }
        if !errors.is_empty() {
            self.results.push(JourneyResult::new(&new.id, &source.path, JourneyStatus::Invalid));
            return self.diagnostics.extend(errors);
        }
        self.results.push(JourneyResult::new(&new.id, &path, JourneyStatus::Imported));
        self.files.push(ImportedJourney { path, content: new.file.text.clone(), ready: draft.is_ready });
        self.known.push(new);
    }
}

fn differs(known: &Journey, new: &Journey) -> Option<Diagnostic> {
    let is_same = known.sentences().map(|sentence| &sentence.text).eq(new.sentences().map(|sentence| &sentence.text));
    let message = format!("{} has the title of a scenario and other steps, and was left as it is", known.id);
    let help = "to import the scenario anew, delete this Journey or rename one of the two";
    (!is_same).then(|| Diagnostic::warning(code::IGNORED, message).at(&known.file, known.id_span).help(help))
}
