//! `gherkin import`: scenarios become Journeys. No Journey that exists is changed.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{is_feature, read_files};
use crate::bdd::gherkin::import::drafts;
use crate::bdd::gherkin::{self, StepReader};
use crate::command::{JourneyResult, JourneyStatus, Outcome};
use crate::host::{Lock, Session};
use crate::journey::draft::Draft;
use crate::journey::{self, Journey};
use crate::source::{Diagnostic, code};
use crate::workspace::{Location, Project, write_files};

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
    project.config.journeys.check_tier(options.tier.as_deref())?;
    let _turn = (!options.dry_run).then(|| project.take_turn_at_ids(session)).transpose()?;
    let mut known = project.existing_journeys(session)?;
    let (mut files, mut results, mut diagnostics) = (Vec::new(), Vec::new(), Vec::new());
    for source in read_files(&options.paths, is_feature, session)? {
        let Ok(feature) = gherkin::parse(&source).map_err(|errors| diagnostics.extend(errors)) else { continue };
        diagnostics.extend(gherkin::advise(&source, &feature, StepReader::new(&project.config.journeys)));
        for draft in drafts(&source, &feature, &project.config) {
            let draft = completed(draft, options, &known);
            let (file, journey::Parsed { journey, diagnostics: mut errors }) = draft.write(&project.config);
            if project.path(&file.path).exists() {
                let message = format!("{} is in the way", file.path);
                errors.push(Diagnostic::error(code::MERGE_CONFLICT, message).help("rename it"));
            }
            match journey.map(|new| (known.iter().find(|old| old.title == new.title && old.scope == new.scope), new)) {
                Some((Some(twin), new)) => {
                    diagnostics.extend(differs(twin, &new));
                    results.push(JourneyResult::new(&twin.id, &twin.file.path, JourneyStatus::Unchanged));
                }
                Some((None, new)) if errors.is_empty() => {
                    results.push(JourneyResult::new(&new.id, &file.path, JourneyStatus::Imported));
                    files.push(ImportedJourney { path: file.path, content: file.text, ready: draft.is_ready });
                    known.push(new);
                }
                _ => {
                    results.push(JourneyResult::new(&draft.id, &source.path, JourneyStatus::Invalid));
                    diagnostics.extend(errors);
                }
            }
        }
    }
    if !options.dry_run {
        write_files(&project.root, files.iter().map(|file| (&file.path, &file.content)))?;
    }
    Ok(Outcome::new(GherkinImport { written: !options.dry_run && !files.is_empty(), files }, results, diagnostics))
}

impl Project {
    /// Hold it from reading the Journeys until writing new ones, so that no ID is given twice.
    pub(in crate::command) fn take_turn_at_ids(&self, session: &Session) -> Result<Lock, Diagnostic> {
        session.take_turn(&self.root.canonicalize().unwrap_or_else(|_| self.root.clone()).to_string_lossy())
    }
}

/// Flags come before tags. An ID that is missing or taken gives way to the next free one.
fn completed(draft: Draft, options: &GherkinImportOptions, known: &[Journey]) -> Draft {
    let is_free = !draft.id.is_empty() && !known.iter().any(|journey| journey.id.eq_ignore_ascii_case(&draft.id));
    Draft {
        id: if is_free { draft.id } else { journey::next_id(known) },
        tier: options.tier.clone().or(draft.tier),
        scope: options.scope.clone().unwrap_or(draft.scope),
        actor: options.actor.clone().unwrap_or(draft.actor),
        ..draft
    }
}

fn differs(known: &Journey, new: &Journey) -> Option<Diagnostic> {
    let is_same = known.sentences().map(|sentence| &sentence.text).eq(new.sentences().map(|sentence| &sentence.text));
    let message = format!("{} has the title of a scenario and other steps, and was left as it is", known.id);
    let help = "to import the scenario anew, delete this Journey or rename one of the two";
    (!is_same).then(|| Diagnostic::warning(code::IGNORED, message).at(&known.file, known.id_span).help(help))
}
