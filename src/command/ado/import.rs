//! `ado import`: a draft Journey from a work item.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use url::Url;

use super::{AdoFile, AdoStatus, AdoWorkItem, Subject, Visit};
use crate::ado::consent::Confirmation;
use crate::ado::draft;
use crate::ado::gap::{self, Gap};
use crate::ado::item::Kind;
use crate::command::{JourneyResult, JourneyStatus, Outcome};
use crate::host::Session;
use crate::journey::draft::Draft;
use crate::journey::{self, Journey};
use crate::source::{Diagnostic, Severity, SourceFile, code};

#[derive(Default, clap::Args, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct AdoImportOptions {
    #[command(flatten)]
    #[serde(flatten)]
    pub subject: Subject,
    /// The new Journey's ID [default: the next free one]
    #[arg(short = 'j', long = "journey", value_name = "ID")]
    pub journey_id: Option<String>,
    /// Who acts [default: the role in "As a …"]
    #[arg(long)]
    pub actor: Option<String>,
    /// The Journey's scope [default: the last part of the item's area]
    #[arg(long)]
    pub scope: Option<String>,
    /// The Journey's tier [default: the last of the project's tiers]
    #[arg(long)]
    pub tier: Option<String>,
    /// Consent to one kind of write: `save` writes the Journey
    #[arg(long, value_name = "KIND", hide_possible_values = true)]
    pub confirm: Vec<Confirmation>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct AdoImport {
    pub work_item: AdoWorkItem,
    pub status: AdoStatus,
    /// The draft, or the Journey that links to the item already.
    pub file: Option<AdoFile>,
    pub gaps: Vec<Gap>,
}

pub fn run(options: &AdoImportOptions, session: &Session) -> Result<Outcome<AdoImport>, Diagnostic> {
    let mut visit = Visit::open(&options.subject, &options.confirm, &[Confirmation::Save], session)?;
    let work_item = visit.summarize(&visit.item);
    if visit.kind() == Kind::Epic {
        let status = visit.refuse_epic("is too wide for one Journey")?;
        return Ok(visit.finish(AdoImport { work_item, status, file: None, gaps: Vec::new() }));
    }

    let _turn = visit.turn.is_some().then(|| visit.project.take_turn_at_ids(session)).transpose()?;
    let existing = visit.project.existing_journeys(session)?;
    if let Some(Journey { id, file, .. }) = existing.iter().find(|journey| links_to(journey, &work_item.url)) {
        let (status, result) = (AdoStatus::UpToDate, JourneyResult::new(id, &file.path, JourneyStatus::Unchanged));
        let file = Some(AdoFile::new(file, status, "it links to this work item, and is left as it is"));
        return Ok(Outcome::new(
            AdoImport { work_item, status, file, gaps: Vec::new() },
            vec![result],
            visit.diagnostics,
        ));
    }

    let id = choose_id(options, &existing)?;
    let (draft, gaps) = write_draft(options, &visit, &id)?;
    visit.diagnostics.extend(gaps.iter().map(|gap| gap.diagnostic(Severity::Warning)));
    visit.consent.present(format!("{}\n", draft.text));
    let (status, file) = visit.save(&draft).map(|file| (file.status, Some(file)))?;
    let imported = (status == AdoStatus::Done).then(|| JourneyResult::new(&id, &draft.path, JourneyStatus::Imported));
    Ok(Outcome::new(AdoImport { work_item, status, file, gaps }, Vec::from_iter(imported), visit.diagnostics))
}

fn write_draft(options: &AdoImportOptions, visit: &Visit, id: &str) -> Result<(SourceFile, Vec<Gap>), Diagnostic> {
    let (item, criteria) = (&visit.item, visit.criteria(&visit.item));
    let mut gaps = gap::find(item.id, &criteria, visit.reader());
    let actor = options.actor.clone().map_or_else(|| draft::actor(item), Ok).unwrap_or_else(|gap| {
        gaps.insert(0, gap);
        "TODO".to_owned()
    });
    let draft = draft::journey(item, &criteria, &gaps, &visit.client.web_url(item.id));
    let (tier, scope) = (options.tier.clone(), options.scope.clone().unwrap_or(draft.scope));
    let (file, parsed) = Draft { id: id.to_owned(), tier, scope, actor, ..draft }.write(&visit.project.config);
    // A flag may give an ID, a tier or a scope that no Journey can have.
    let last_line = file.line_of(file.text.find("\n---").unwrap_or_default());
    match parsed.diagnostics.into_iter().find(|found| found.line.is_some_and(|line| line as usize <= last_line)) {
        Some(found) => Err(Diagnostic { help: found.help, ..Diagnostic::error(code::USAGE, found.message) }),
        None => Ok((file, gaps)),
    }
}

/// A stored link may be spelt otherwise than `url`, with capitals in its host or the port that goes without saying.
fn links_to(journey: &Journey, url: &str) -> bool {
    let text =
        journey.file.text.get(..journey.body_start).filter(|text| !text.is_empty()).unwrap_or(&journey.file.text);
    let mut links =
        text.match_indices("http").filter_map(|(at, _)| Url::parse(text[at..].split_whitespace().next()?).ok());
    links.any(|link| link.as_str().strip_prefix(url).is_some_and(|after| !after.starts_with(char::is_numeric)))
}

fn choose_id(options: &AdoImportOptions, existing: &[Journey]) -> Result<String, Diagnostic> {
    let Some(id) = &options.journey_id else { return Ok(journey::next_id(existing)) };
    match existing.iter().find(|journey| journey.id.eq_ignore_ascii_case(id)) {
        Some(holder) => Err(Diagnostic::error(code::USAGE, format!("the ID {id} is taken"))
            .in_file(&holder.file.path)
            .help("choose another, or leave out --journey to take the next free one")),
        None => Ok(id.clone()),
    }
}

#[test]
fn a_stored_link_is_recognised_however_its_server_was_spelt() {
    let is_linked = |stored: &str| {
        let file = SourceFile::new("a.md", format!("---\nlinks: {{ issues: [\"{stored}\"] }}\n---\n"));
        links_to(&Journey { file, ..Journey::default() }, "https://tfs.example/My%20Org/Shop/_workitems/edit/4")
    };
    assert!(is_linked("https://tfs.example/My%20Org/Shop/_workitems/edit/4"));
    assert!(is_linked("https://TFS.example:443/My%20Org/Shop/_workitems/edit/4?view=edit"));
    assert!(!is_linked("https://tfs.example/My%20Org/Shop/_workitems/edit/42"));
    assert!(!is_linked("https://tfs.example:8443/My%20Org/Shop/_workitems/edit/4"));
}
