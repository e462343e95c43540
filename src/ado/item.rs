//! A work item as the server sends it, and the part that its type plays.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::rich_text::{self, Line};
use super::text::squeeze;

pub const TITLE: &str = "System.Title";
pub const PROJECT: &str = "System.TeamProject";
pub const AREA: &str = "System.AreaPath";
pub const ITERATION: &str = "System.IterationPath";
pub const STATE: &str = "System.State";
pub const TAGS: &str = "System.Tags";
pub const DESCRIPTION: &str = "System.Description";
pub const ACCEPTANCE_CRITERIA: &str = "Microsoft.VSTS.Common.AcceptanceCriteria";
pub const REPRO_STEPS: &str = "Microsoft.VSTS.TCM.ReproSteps";
pub const SYMPTOM: &str = "Microsoft.VSTS.CMMI.Symptom";
pub const STEPS: &str = "Microsoft.VSTS.TCM.Steps";
pub const PARAMETERS: &str = "Microsoft.VSTS.TCM.Parameters";
pub const DATA_SOURCE: &str = "Microsoft.VSTS.TCM.LocalDataSource";

pub const CHILD: &str = "System.LinkTypes.Hierarchy-Forward";
pub const TESTED_BY: &str = "Microsoft.VSTS.Common.TestedBy-Forward";
pub const TESTS: &str = "Microsoft.VSTS.Common.TestedBy-Reverse";
pub const ATTACHED_FILE: &str = "AttachedFile";

#[derive(Clone, Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct WorkItem {
    pub id: u32,
    pub rev: u32,
    fields: BTreeMap<String, Value>,
    relations: Option<Vec<Relation>>,
    multiline_fields_format: Option<BTreeMap<String, String>>,
}

#[derive(Clone, Debug, Deserialize)]
struct Relation {
    rel: String,
    url: String,
    #[serde(default)]
    attributes: Value,
}

/// A file that is attached to a work item.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[schemars(rename = "AdoAttachment")]
pub struct Attachment {
    pub id: String,
    /// Names need not be unique.
    pub name: String,
    /// In bytes.
    pub size: Option<u64>,
    /// Its place among the item's relations.
    #[serde(skip)]
    pub position: usize,
}

/// The part that a type of work item plays, whatever its process calls it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[schemars(rename = "AdoWorkItemKind")]
pub enum Kind {
    Epic,
    Feature,
    /// A User Story, Product Backlog Item, Requirement, or Issue of the Basic process.
    Story,
    Bug,
    TestCase,
    Task,
    Other,
}

/// A project's categories of work item, each with its types.
pub struct Types(pub(super) Vec<Value>);

impl WorkItem {
    /// A field that is not set reads as empty.
    pub fn text(&self, field: &str) -> &str {
        self.fields.get(field).and_then(Value::as_str).unwrap_or_default()
    }

    pub fn title(&self) -> String {
        squeeze(self.text(TITLE))
    }

    pub fn type_name(&self) -> String {
        squeeze(self.text("System.WorkItemType"))
    }

    /// A long-text field, whether it holds HTML or Markdown.
    pub fn lines(&self, field: &str) -> Vec<Line> {
        let format = self.multiline_fields_format.as_ref().and_then(|formats| formats.get(field));
        match format.is_some_and(|format| format.eq_ignore_ascii_case("markdown")) {
            true => rich_text::from_markdown(self.text(field)),
            false => rich_text::from_unknown(self.text(field)),
        }
    }

    /// The IDs at the other end of one kind of link.
    pub fn linked(&self, rel: &str) -> Vec<u32> {
        let links = self.relations.iter().flatten().filter(|relation| relation.rel == rel);
        links.filter_map(|link| last_segment(&link.url).parse().ok()).collect()
    }

    pub fn attachments(&self) -> Vec<Attachment> {
        let files = self.relations.iter().flatten().enumerate().filter(|(_, relation)| relation.rel == ATTACHED_FILE);
        let describe = |(position, file): (usize, &Relation)| Attachment {
            id: last_segment(&file.url).to_owned(),
            name: squeeze(file.attributes["name"].as_str().unwrap_or_default()),
            size: file.attributes["resourceSize"].as_u64(),
            position,
        };
        files.map(describe).collect()
    }
}

impl std::fmt::Display for WorkItem {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(out, "{} #{} \"{}\"", self.type_name(), self.id, self.title())
    }
}

pub(super) fn last_segment(url: &str) -> &str {
    url.split('?').next().unwrap_or(url).rsplit('/').next().unwrap_or(url)
}

impl Types {
    /// A type is known by its category, since it may be custom or translated, or else by its stock name.
    pub fn kind_of(&self, item: &WorkItem) -> Kind {
        // A team may also list bugs as requirements or as tasks, so the order matters.
        const KINDS: [(Kind, &str, &[&str]); 6] = [
            (Kind::Epic, "Microsoft.EpicCategory", &["Epic"]),
            (Kind::Feature, "Microsoft.FeatureCategory", &["Feature"]),
            (Kind::Bug, "Microsoft.BugCategory", &["Bug"]),
            (Kind::Story, "Microsoft.RequirementCategory", &["User Story", "Product Backlog Item", "Requirement"]),
            (Kind::TestCase, "Microsoft.TestCaseCategory", &["Test Case"]),
            (Kind::Task, "Microsoft.TaskCategory", &["Task"]),
        ];
        let found = KINDS.iter().find(|(_, category, stock_names)| self.is_of(item, category, stock_names));
        found.map_or(Kind::Other, |(kind, ..)| *kind)
    }

    /// Whether it is a test plan or a suite.
    pub fn holds_test_cases(&self, item: &WorkItem) -> bool {
        self.is_of(item, "Microsoft.TestPlanCategory", &["Test Plan"])
            || self.is_of(item, "Microsoft.TestSuiteCategory", &["Test Suite"])
    }

    fn is_of(&self, item: &WorkItem, category: &str, stock_names: &[&str]) -> bool {
        let members = self.category(category)["workItemTypes"].as_array().into_iter().flatten();
        let mut names = members.filter_map(|member| member["name"].as_str()).chain(stock_names.iter().copied());
        names.any(|known| known.eq_ignore_ascii_case(&item.type_name()))
    }

    pub fn test_case_name(&self) -> &str {
        self.category("Microsoft.TestCaseCategory")["defaultWorkItemType"]["name"].as_str().unwrap_or("Test Case")
    }

    fn category(&self, reference_name: &str) -> &Value {
        self.0.iter().find(|category| category["referenceName"] == reference_name).unwrap_or(&Value::Null)
    }
}
