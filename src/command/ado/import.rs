//! `ado import`: a draft Journey from a work item. Test cases go on to `import_cases`.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{AdoFile, AdoStatus, AdoWorkItem, Service, Subject, Visit, import_cases};
use crate::ado::consent::Confirmation;
use crate::ado::gap::{self, Gap};
use crate::ado::item::Kind;
use crate::ado::{draft, link};
use crate::command::{JourneyResult, JourneyStatus, Outcome};
use crate::host::Session;
use crate::journey::draft::Draft;
use crate::journey::{self, Journey, Parsed};
use crate::source::{Diagnostic, Severity, SourceFile, code};

#[derive(Default, clap::Args, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct AdoImportOptions {
    /// The ID of a work item or of a Test Case
    #[arg(value_name = "ID")]
    pub id: Option<u32>,
    /// In place of an ID: the test plan whose Test Cases become Journeys
    #[arg(long, value_name = "ID")]
    pub plan: Option<u32>,
    /// With --plan: only this suite and those under it
    #[arg(long, value_name = "ID")]
    pub suite: Option<u32>,
    #[command(flatten)]
    #[serde(flatten)]
    pub service: Service,
    /// The new Journey's ID [default: the next free one]
    #[arg(short = 'j', long = "journey", value_name = "ID")]
    pub journey_id: Option<String>,
    /// Who acts [default: the role in "As a …"]
    #[arg(long)]
    pub actor: Option<String>,
    /// The Journey's scope [default: the suite's name, else the last part of the item's area]
    #[arg(long)]
    pub scope: Option<String>,
    /// The Journey's tier [default: the last of the project's tiers]
    #[arg(long)]
    pub tier: Option<String>,
    /// Consent to one kind of write: `save` writes the Journeys
    #[arg(long, value_name = "KIND", hide_possible_values = true)]
    pub confirm: Vec<Confirmation>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct AdoImport {
    pub work_item: AdoWorkItem,
    pub status: AdoStatus,
    /// The draft, or the Journey that links to the item already. Null for a suite.
    pub file: Option<AdoFile>,
    /// The same, for each Test Case of a suite.
    pub files: Vec<AdoFile>,
    pub gaps: Vec<Gap>,
}

pub fn run(options: &AdoImportOptions, session: &Session) -> Result<Outcome<AdoImport>, Diagnostic> {
    let usage = |message: &str, help: &str| Err(Diagnostic::error(code::USAGE, message).help(help));
    match (options.id, options.plan, options.suite) {
        (Some(id), None, None) => of_item(id, options, session),
        (None, Some(_), _) if options.journey_id.is_some() => {
            usage("`--journey` names one Journey", "leave it out, and each test case gets the next free ID")
        }
        (None, Some(plan), _) => import_cases::of_suite(plan, options, session),
        _ => usage("name either a work item or a test plan", HOW_TO_NAME_A_SUITE),
    }
}

const HOW_TO_NAME_A_SUITE: &str =
    "for a suite, pass `--plan ID --suite ID`, with the `planId` and the `suiteId` of its address in Test Plans";

fn of_item(id: u32, options: &AdoImportOptions, session: &Session) -> Result<Outcome<AdoImport>, Diagnostic> {
    let subject = Subject { id, service: options.service.clone() };
    let mut visit = Visit::open(&subject, &options.confirm, &[Confirmation::Save], session)?;
    let work_item = visit.summarize(&visit.item);
    if visit.types.holds_test_cases(&visit.item) {
        let message = format!("{work_item} has no steps of its own");
        return Err(Diagnostic::error(code::USAGE, message).help(HOW_TO_NAME_A_SUITE));
    }
    if visit.kind() == Kind::TestCase {
        let (line, item) = visit.into_line();
        let scope = draft::scope_of(&item);
        return import_cases::import(vec![(item, scope)], work_item, line, options, session);
    }
    if visit.kind() == Kind::Epic {
        let status = visit.refuse_epic("is too wide for one Journey")?;
        return Ok(visit.finish(AdoImport { work_item, status, file: None, files: Vec::new(), gaps: Vec::new() }));
    }

    let _turn = visit.turn.is_some().then(|| visit.project.take_turn_at_ids(session)).transpose()?;
    let existing = visit.project.existing_journeys(session)?;
    if let Some(Journey { id, file, .. }) =
        existing.iter().find(|journey| link::all(journey, &visit.client.connection.base).contains(&id))
    {
        let (status, result) = (AdoStatus::UpToDate, JourneyResult::new(id, &file.path, JourneyStatus::Unchanged));
        let file = Some(AdoFile::new(file, status, "it links to this work item, and is left as it is"));
        return Ok(Outcome::new(
            AdoImport { work_item, status, files: Vec::from_iter(file.clone()), file, gaps: Vec::new() },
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
    Ok(Outcome::new(
        AdoImport { work_item, status, files: Vec::from_iter(file.clone()), file, gaps },
        Vec::from_iter(imported),
        visit.diagnostics,
    ))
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
    let written = Draft { id: id.to_owned(), tier, scope, actor, ..draft }.write(&visit.project.config);
    check_frontmatter(&written).map(|()| (written.0, gaps))
}

/// A flag may give an ID, a tier or a scope that no Journey can have.
pub(super) fn check_frontmatter((file, parsed): &(SourceFile, Parsed)) -> Result<(), Diagnostic> {
    let last_line = file.line_of(file.text.find("\n---").unwrap_or_default());
    match parsed.diagnostics.iter().find(|found| found.line.is_some_and(|line| line as usize <= last_line)) {
        Some(found) => Err(Diagnostic { help: found.help.clone(), ..Diagnostic::error(code::USAGE, &found.message) }),
        None => Ok(()),
    }
}

pub(super) fn choose_id(options: &AdoImportOptions, existing: &[Journey]) -> Result<String, Diagnostic> {
    let Some(id) = &options.journey_id else { return Ok(journey::next_id(existing)) };
    match existing.iter().find(|journey| journey.id.eq_ignore_ascii_case(id)) {
        Some(holder) => Err(Diagnostic::error(code::USAGE, format!("the ID {id} is taken"))
            .in_file(&holder.file.path)
            .help("choose another, or leave out --journey to take the next free one")),
        None => Ok(id.clone()),
    }
}
