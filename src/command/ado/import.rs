//! `ado import`: a draft Journey from a work item.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{AdoFile, AdoStatus, AdoWorkItem, Subject, Visit, delivery};
use crate::ado::consent::{Confirmation, Consent};
use crate::ado::draft::{self, JourneyFields};
use crate::ado::gap::{self, Gap};
use crate::ado::item::Kind;
use crate::command::{JourneyResult, JourneyStatus, Outcome};
use crate::host::Session;
use crate::journey::{self, Journey};
use crate::source::{Diagnostic, Severity, SourceFile, code, path};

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
    let mut visit = Visit::open(&options.subject, Some(&options.confirm), session)?;
    visit.expect_requirement()?;
    visit.note_unused(&options.confirm, &[Confirmation::Save]);
    let work_item = visit.summarize(&visit.item);
    if visit.kind() == Kind::Epic {
        let status = visit.refuse_epic("is too wide for one Journey")?;
        return Ok(visit.finish(AdoImport { work_item, status, file: None, gaps: Vec::new() }, Vec::new()));
    }

    let _turn = visit.turn.is_some().then(|| visit.project.take_turn_at_ids(session)).transpose()?;
    let existing = visit.project.existing_journeys(session)?;
    if let Some(Journey { id, file, .. }) = existing.iter().find(|journey| links_to(journey, &work_item.url)) {
        let (status, result) = (AdoStatus::UpToDate, JourneyResult::new(id, &file.path, JourneyStatus::Unchanged));
        let file = Some(AdoFile::new(file, status, "it links to this work item, and is left as it is"));
        return Ok(visit.finish(AdoImport { work_item, status, file, gaps: Vec::new() }, vec![result]));
    }

    let id = choose_id(options, &existing)?;
    let (draft, gaps) = write_draft(options, &visit, &id);
    check_frontmatter(&draft, &visit)?;
    visit.diagnostics.extend(gaps.iter().map(|gap| gap.diagnostic(Severity::Warning)));
    let consent = Consent::new(&options.confirm, session);
    consent.present(format!("{}\n", draft.text));
    let file = delivery::save(&visit.project.root, &draft, &consent, &mut visit.diagnostics)?;
    let imported =
        (file.status == AdoStatus::Done).then(|| JourneyResult::new(&id, &file.name, JourneyStatus::Imported));
    Ok(visit
        .finish(AdoImport { work_item, status: file.status, file: Some(file), gaps }, imported.into_iter().collect()))
}

fn write_draft(options: &AdoImportOptions, visit: &Visit, id: &str) -> (SourceFile, Vec<Gap>) {
    let (item, config) = (&visit.item, &visit.project.config);
    let criteria = visit.criteria(item);
    let mut gaps = gap::find(item.id, &criteria, &visit.read_step());
    let actor = options.actor.clone().map_or_else(|| draft::actor(item), Ok).unwrap_or_else(|gap| {
        gaps.insert(0, gap);
        "TODO".to_owned()
    });
    let scope = options.scope.clone().or_else(|| draft::scope(item)).unwrap_or_else(|| "app".to_owned());
    let tier = options.tier.as_deref().or(config.journeys.tier_names().pop()).unwrap_or_default();
    let fields = JourneyFields { id, tier, scope: &scope, actor: &actor, link: &visit.client.web_url(item.id) };
    let name = path::join(&config.settings.paths.journeys_dir, &draft::journey_name(id, item));
    (SourceFile::new(name, draft::journey(item, &criteria, &gaps, &fields)), gaps)
}

/// A flag may give an ID, a tier or a scope that no Journey can have.
fn check_frontmatter(draft: &SourceFile, visit: &Visit) -> Result<(), Diagnostic> {
    let journey::Parsed { journey, mut diagnostics } = journey::parse(draft.clone());
    diagnostics
        .extend(journey.iter().flat_map(|journey| journey::check_conventions(journey, &visit.project.config.journeys)));
    let last_line = draft.line_of(draft.text.find("\n---").unwrap_or_default());
    match diagnostics
        .into_iter()
        .find(|found| found.is_error() && found.line.is_some_and(|line| line as usize <= last_line))
    {
        Some(found) => Err(Diagnostic { help: found.help, ..Diagnostic::error(code::USAGE, found.message) }),
        None => Ok(()),
    }
}

fn links_to(journey: &Journey, url: &str) -> bool {
    let frontmatter = journey.file.text.get(..journey.body_start).filter(|text| !text.is_empty());
    let mut after_each = frontmatter.unwrap_or(&journey.file.text).split(url).skip(1);
    after_each.any(|after| !after.starts_with(|next: char| next.is_ascii_digit()))
}

fn choose_id(options: &AdoImportOptions, existing: &[Journey]) -> Result<String, Diagnostic> {
    let Some(id) = &options.journey_id else {
        return Ok(crate::journey::next_id(existing));
    };
    match existing.iter().find(|journey| journey.id.eq_ignore_ascii_case(id)) {
        Some(holder) => Err(Diagnostic::error(code::USAGE, format!("the ID {id} is taken"))
            .in_file(&holder.file.path)
            .help("choose another, or leave out --journey to take the next free one")),
        None => Ok(id.clone()),
    }
}
