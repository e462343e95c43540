//! `ado gherkin`: feature files from a work item's criteria. Any gap stops it.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{AdoFile, AdoStatus, AdoWorkItem, Subject, Visit};
use crate::ado::consent::Confirmation;
use crate::ado::criteria::Criteria;
use crate::ado::gap::{self, Gap, GapKind};
use crate::ado::item::{self, Kind, WorkItem};
use crate::ado::{attachment, draft};
use crate::bdd::gherkin::Scope;
use crate::command::Outcome;
use crate::host::{Session, fs};
use crate::source::{Diagnostic, Severity, SourceFile, code, count, path};

const DEFAULT_FOLDER: &str = "features";

#[derive(Default, clap::Args, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct AdoGherkinOptions {
    #[command(flatten)]
    #[serde(flatten)]
    pub subject: Subject,
    /// The folder to save in, from the project's root [default: features]
    #[arg(short, long = "output", value_name = "DIR")]
    pub output_dir: Option<String>,
    /// Put the file in the place of an attachment of the same name
    #[arg(long)]
    pub replace: bool,
    /// Consent to one kind of write: `gherkin` attaches, `save` writes a local file; repeatable
    #[arg(long, value_name = "KIND", hide_possible_values = true)]
    pub confirm: Vec<Confirmation>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct AdoGherkin {
    pub work_item: AdoWorkItem,
    /// One for the item; for an Epic, one for each child.
    pub features: Vec<AdoFeature>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct AdoFeature {
    pub work_item: AdoWorkItem,
    /// The file as an attachment. With gaps, its content is a draft that marks them.
    pub attachment: AdoFile,
    /// The local file, if one was asked for.
    pub saved: Option<AdoFile>,
    pub gaps: Vec<Gap>,
}

pub fn run(options: &AdoGherkinOptions, session: &Session) -> Result<Outcome<AdoGherkin>, Diagnostic> {
    let used = [Confirmation::Gherkin, Confirmation::Save];
    let mut visit = Visit::open(&options.subject, &options.confirm, &used, session)?;
    let is_epic = visit.kind() == Kind::Epic;
    let owners = if is_epic { children(&visit.item.clone(), &mut visit)? } else { vec![visit.item.clone()] };
    if owners.is_empty() {
        let message = format!("{} has no Feature under it", visit.item);
        visit.diagnostics.push(Diagnostic::error(code::ADO_GAP, message).help("add its Features, with their criteria"));
    }
    // The whole hierarchy is read before anything is asked or written.
    let mut features = owners.iter().map(|owner| compose(owner, options, &mut visit)).collect::<Result<Vec<_>, _>>()?;

    // One flag must not stand for a yes to each of an Epic's Features.
    let is_blanket = is_epic && options.confirm.contains(&Confirmation::Gherkin);
    if is_blanket {
        visit.refuse_epic("cannot take attachments, and each child needs a consent of its own")?;
    }
    for (owner, feature) in owners.iter().zip(&mut features) {
        if feature.attachment.status == AdoStatus::Blocked {
            continue;
        }
        if !is_blanket {
            visit.attach(std::slice::from_mut(&mut feature.attachment), Confirmation::Gherkin, owner)?;
        }
        let has_failed = feature.attachment.status == AdoStatus::Failed;
        if options.output_dir.is_some() || visit.consent.is_confirmed(Confirmation::Save) || has_failed {
            let root = &visit.project.root;
            let folder = fs::relative(root, &root.join(options.output_dir.as_deref().unwrap_or(DEFAULT_FOLDER)));
            let file = SourceFile::new(path::join(&folder, &feature.attachment.name), &feature.attachment.content);
            feature.saved = Some(visit.save(&file)?);
        }
    }
    let work_item = visit.summarize(&visit.item);
    Ok(visit.finish(AdoGherkin { work_item, features }))
}

/// The children that can have criteria.
fn children(parent: &WorkItem, visit: &mut Visit) -> Result<Vec<WorkItem>, Diagnostic> {
    let mut children = visit.client.items(parent.linked(item::CHILD))?;
    visit.note_unreadable(&parent.linked(item::CHILD), children.iter().map(|child| child.id));
    children.retain(|child| matches!(visit.types.kind_of(child), Kind::Feature | Kind::Story | Kind::Bug));
    children.retain(|child| child.text(item::STATE) != "Removed");
    Ok(children)
}

fn compose(owner: &WorkItem, options: &AdoGherkinOptions, visit: &mut Visit) -> Result<AdoFeature, Diagnostic> {
    let scope = visit.scope_of(owner);
    let children = if scope == Scope::Feature { children(owner, visit)? } else { Vec::new() };
    let mut sources: Vec<_> =
        std::iter::once(owner).chain(&children).map(|item| (item, visit.criteria(item))).collect();
    // A Feature may leave all its criteria to its stories.
    if !children.is_empty() && sources[0].1.list.is_empty() {
        sources.remove(0);
    }
    let gaps = find_gaps(owner, &sources, scope, visit);
    visit.diagnostics.extend(gaps.iter().map(|gap| gap.diagnostic(Severity::Error)));
    let file = draft::feature(owner, &sources, &gaps);
    let attachment = match gaps.is_empty() {
        true => {
            visit.plan_feature(&file, scope, &visit.client.attached(owner, attachment::is_feature)?, options.replace)
        }
        false => AdoFile::new(&file, AdoStatus::Blocked, ""),
    };
    Ok(AdoFeature { work_item: visit.summarize(owner), attachment, saved: None, gaps })
}

fn find_gaps(owner: &WorkItem, sources: &[(&WorkItem, Criteria)], scope: Scope, visit: &Visit) -> Vec<Gap> {
    let mut gaps: Vec<_> =
        sources.iter().flat_map(|(item, criteria)| gap::find(item.id, criteria, visit.reader())).collect();
    // A step that we cannot automate is still good Gherkin; the validator warns of it.
    gaps.retain(|gap| gap.kind != GapKind::UnreadableStep);
    let (number, allowed) = (sources.iter().map(|(_, criteria)| criteria.list.len()).sum(), scope.scenarios());
    if number > 0 && !allowed.contains(&number) {
        let (has, least, most) = (count(number, "scenario"), allowed.start(), allowed.end());
        let message =
            format!("the criteria give {has}, and a file for this {} needs {least} to {most}", owner.type_name());
        gaps.push(Gap::new(GapKind::ScenarioCount, owner.id, message));
    }
    gaps
}
