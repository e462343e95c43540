//! The `ado` commands. Each reads first, shows what it would write, and writes only with consent to that very thing.

pub mod attach;
mod delivery;
pub mod fetch;
pub mod gherkin;
mod grounding;
pub mod import;
mod import_cases;
mod linked;
pub mod publish;
pub mod test_cases;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Outcome;
pub use crate::ado::attachment::AdoFile;
pub use crate::ado::consent::AdoStatus;
use crate::ado::consent::{Confirmation, Consent};
use crate::ado::criteria::{self, Criteria};
use crate::ado::item::{self, Kind, Types, WorkItem};
use crate::ado::{Client, Connection};
use crate::bdd::gherkin::StepReader;
use crate::host::{Lock, Session};
use crate::source::{Diagnostic, code};
use crate::workspace::{Location, Project};

/// A work item, and where it is.
#[derive(Clone, Debug, Default, clap::Args, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Subject {
    /// The work item's ID
    #[arg(value_name = "ID")]
    pub id: u32,
    #[command(flatten)]
    #[serde(flatten)]
    pub service: Service,
}

/// Where Azure DevOps is, and where the project is.
#[derive(Clone, Debug, Default, clap::Args, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Service {
    /// The organization or collection URL [default: azureDevops.org in the config]
    #[arg(long, value_name = "URL")]
    pub org: Option<String>,
    /// The project's name [default: azureDevops.project in the config]
    #[arg(long, value_name = "NAME")]
    pub project: Option<String>,
    #[command(flatten)]
    #[serde(flatten)]
    pub location: Location,
}

/// A work item, in short.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct AdoWorkItem {
    pub id: u32,
    /// As the server names it.
    pub r#type: String,
    pub kind: Kind,
    pub title: String,
    pub state: String,
    /// Its page in a browser.
    pub url: String,
}

/// An open connection.
struct Line<'a> {
    project: Project,
    client: Client<'a>,
    consent: Consent<'a>,
    diagnostics: Vec<Diagnostic>,
    /// Whether consent is given, or can be asked for.
    may_write: bool,
}

impl<'a> Line<'a> {
    /// For a command that makes the kinds of write in `used`.
    fn open(
        service: &Service,
        confirmed: &'a [Confirmation],
        used: &[Confirmation],
        session: &'a Session,
    ) -> Result<Self, Diagnostic> {
        let project = Project::open_or_default(&service.location, session)?;
        let mut settings = project.config.settings.azure_devops.clone();
        settings.org = service.org.clone().or(settings.org);
        settings.project = service.project.clone().or(settings.project);
        let connection =
            Connection::new(&settings, &Session { env: project.private_env(session)?, ..session.clone() })?;
        let unused = confirmed.iter().filter(|kind| !used.contains(kind)).map(|kind| {
            let warning = Diagnostic::warning(code::IGNORED, format!("`{}` has no effect here", kind.flag()));
            warning.help("a consent covers one kind of write, in one command")
        });
        let diagnostics = project.warnings.iter().cloned().chain(connection.warning()).chain(unused).collect();
        let may_write = !used.is_empty() && (!confirmed.is_empty() || session.interactive);
        Ok(Self {
            project,
            client: Client::new(connection, session)?,
            consent: Consent::new(confirmed, session),
            diagnostics,
            may_write,
        })
    }
}

/// An open connection, and the item that was asked for.
struct Visit<'a> {
    project: Project,
    client: Client<'a>,
    types: Types,
    item: WorkItem,
    consent: Consent<'a>,
    diagnostics: Vec<Diagnostic>,
    /// This command's turn at the item, if it may write.
    turn: Option<Lock>,
}

impl<'a> Visit<'a> {
    /// For a command that makes the kinds of write in `used`. With none it only reads, and takes any kind of item.
    fn open(
        subject: &Subject,
        confirmed: &'a [Confirmation],
        used: &[Confirmation],
        session: &'a Session,
    ) -> Result<Self, Diagnostic> {
        if subject.id == 0 {
            return Err(Diagnostic::error(code::USAGE, "a work item's ID is needed").help("IDs start at 1"));
        }
        let Line { project, client, consent, diagnostics, may_write } =
            Line::open(&subject.service, confirmed, used, session)?;
        let turn = may_write
            .then(|| session.take_turn(&format!("#{} of {}", subject.id, client.connection.base)))
            .transpose()?;
        let item = client.item(subject.id)?;
        check_project(&item, &client.connection.project)?;
        let types = client.types()?;
        let is_import = used == [Confirmation::Save];
        let kind = types.kind_of(&item);
        if !used.is_empty() && (kind == Kind::Task || (kind == Kind::TestCase && !is_import)) {
            return Err(Diagnostic::error(code::USAGE, format!("{item} is no requirement"))
                .help("name the story, backlog item, bug or Feature that it belongs to"));
        }
        Ok(Self { project, client, types, item, consent, diagnostics, turn })
    }

    fn into_line(self) -> (Line<'a>, WorkItem) {
        let Self { project, client, item, consent, diagnostics, turn, .. } = self;
        (Line { project, client, consent, diagnostics, may_write: turn.is_some() }, item)
    }

    fn kind(&self) -> Kind {
        self.types.kind_of(&self.item)
    }

    fn summarize(&self, item: &WorkItem) -> AdoWorkItem {
        AdoWorkItem {
            id: item.id,
            r#type: item.type_name(),
            kind: self.types.kind_of(item),
            title: item.title(),
            state: item.text(item::STATE).to_owned(),
            url: self.client.web_url(item.id),
        }
    }

    fn reader(&self) -> StepReader<'_> {
        StepReader::new(&self.project.config.journeys)
    }

    fn criteria(&self, item: &WorkItem) -> Criteria {
        criteria::of(item, self.types.kind_of(item), self.reader())
    }

    /// Warns of linked items that were left out of a reply, as deleted or forbidden ones are.
    fn note_unreadable(&mut self, linked: &[u32], found: impl Iterator<Item = u32>) {
        let found: std::collections::BTreeSet<u32> = found.collect();
        let missing: Vec<_> = linked.iter().filter(|id| !found.contains(id)).map(|id| format!("#{id}")).collect();
        if !missing.is_empty() {
            let message = format!("linked items cannot be read, and are left out: {}", missing.join(", "));
            let help = "they are deleted, or in an area that the token may not read";
            self.diagnostics.push(Diagnostic::warning(code::ADO_NOT_FOUND, message).help(help));
        }
    }

    /// The hard stop for an Epic, which names the children to use.
    fn refuse_epic(&mut self, what: &str) -> Result<AdoStatus, Diagnostic> {
        let children = self.client.items(self.item.linked(item::CHILD))?;
        let list: String = children.iter().map(|child| format!("\n  {child}")).collect();
        let help = if list.is_empty() { "add a Feature under it, and name that" } else { "name one of its children:" };
        let message = format!("{} {what} (epic_not_supported)", self.item);
        self.diagnostics.push(Diagnostic::error(code::ADO_EPIC_NOT_SUPPORTED, message).help(format!("{help}{list}")));
        Ok(AdoStatus::EpicNotSupported)
    }

    fn finish<Details>(self, details: Details) -> Outcome<Details> {
        Outcome::new(details, Vec::new(), self.diagnostics)
    }
}

/// IDs are shared by all of an organization's projects, so a slip of one digit can land in another team's.
fn check_project(item: &WorkItem, wanted: &str) -> Result<(), Diagnostic> {
    let actual = item.text(item::PROJECT);
    let is_guid = wanted.len() == 36 && wanted.chars().all(|letter| letter == '-' || letter.is_ascii_hexdigit());
    if is_guid || actual.is_empty() || actual.to_lowercase() == wanted.to_lowercase() {
        return Ok(());
    }
    Err(Diagnostic::error(code::USAGE, format!("{item} is in the project {actual:?}, not in {wanted:?}"))
        .help(format!("check the ID, or pass --project {actual:?}")))
}

impl std::fmt::Display for AdoWorkItem {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(out, "{} #{} \"{}\"", self.r#type, self.id, self.title)
    }
}
