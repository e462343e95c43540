//! `ado fetch`: a work item and what is linked to it. It writes nothing.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{AdoWorkItem, Subject, Visit};
use crate::ado::criteria::{Criterion, sentences};
use crate::ado::item::{self, Attachment, Kind};
use crate::ado::plain_text;
use crate::ado::test_case::LinkedCase;
use crate::command::Outcome;
use crate::host::Session;
use crate::source::Diagnostic;

#[derive(Default, clap::Args, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct AdoFetchOptions {
    #[command(flatten)]
    #[serde(flatten)]
    pub subject: Subject,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct AdoFetch {
    pub work_item: AdoWorkItem,
    /// As plain text. For a bug, its symptom and repro steps.
    pub description: String,
    /// The reference name of the field that the criteria were read from.
    pub criteria_field: String,
    /// Steps that come before those of every criterion.
    pub background: Vec<String>,
    pub criteria: Vec<AdoCriterion>,
    /// Lines of that field that belong to no criterion.
    pub notes: Vec<String>,
    pub children: Vec<AdoWorkItem>,
    pub test_cases: Vec<LinkedCase>,
    pub attachments: Vec<Attachment>,
}

#[derive(Serialize, JsonSchema)]
pub struct AdoCriterion {
    /// `AC-1`, `AC-2`, in the order of the text.
    pub id: String,
    pub title: String,
    /// Each begins with Given, When, Then or And. A plain statement has none.
    pub steps: Vec<String>,
    /// The first row names the columns.
    pub examples: Vec<Vec<String>>,
}

pub fn run(options: &AdoFetchOptions, session: &Session) -> Result<Outcome<AdoFetch>, Diagnostic> {
    let mut visit = Visit::open(&options.subject, &[], &[], session)?;
    let children = visit.client.items(visit.item.linked(item::CHILD))?;
    let test_cases = visit.client.linked_test_cases(&visit.item)?;
    let linked = [visit.item.linked(item::CHILD), visit.item.linked(item::TESTED_BY)].concat();
    let found = children.iter().map(|child| child.id).chain(test_cases.iter().map(|linked| linked.id));
    visit.note_unreadable(&linked, found);

    let body = if visit.kind() == Kind::Bug { &[item::SYMPTOM, item::REPRO_STEPS][..] } else { &[item::DESCRIPTION] };
    let criteria = visit.criteria(&visit.item);
    let details = AdoFetch {
        work_item: visit.summarize(&visit.item),
        description: plain_text(&body.iter().flat_map(|field| visit.item.lines(field)).collect::<Vec<_>>()),
        criteria_field: criteria.field.to_owned(),
        background: sentences(&criteria.background, "\n"),
        criteria: criteria.list.into_iter().map(AdoCriterion::from).collect(),
        notes: criteria.notes,
        children: children.iter().map(|child| visit.summarize(child)).collect(),
        test_cases,
        attachments: visit.item.attachments(),
    };
    Ok(visit.finish(details))
}

impl From<Criterion> for AdoCriterion {
    fn from(Criterion { id, title, steps, examples }: Criterion) -> Self {
        let examples = examples.into_iter().map(|row| row.cells).collect();
        Self { id, title, steps: sentences(&steps, "\n"), examples }
    }
}
