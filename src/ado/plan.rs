//! Reading a test plan: its suites, their test cases, and their test points.

use serde::Deserialize;

use super::text::squeeze;
use super::transport::{Call, Client};
use crate::source::{Diagnostic, code};

#[derive(Clone, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Suite {
    pub id: u32,
    name: String,
    parent_suite: Option<Reference>,
}

/// A test case in one suite and one configuration. Test Plans shows an outcome for each.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Point {
    pub id: u32,
    pub test_case_reference: Reference,
    pub configuration: Reference,
}

#[derive(Clone, Deserialize)]
pub struct Reference {
    pub id: u32,
    pub name: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Member {
    work_item: Reference,
    #[serde(default)]
    order: i64,
}

impl Suite {
    pub fn name(&self) -> String {
        squeeze(&self.name)
    }
}

impl Client<'_> {
    /// The suite `top`, or the plan's root, and then all the suites under it.
    pub fn suites(&self, plan: u32, top: Option<u32>) -> Result<Vec<Suite>, Diagnostic> {
        let all: Vec<Suite> = self.pages(&of_plans(&format!("Plans/{plan}/suites")))?;
        let is_top = |suite: &Suite| top.map_or(suite.parent_suite.is_none(), |id| suite.id == id);
        let (mut found, mut rest): (Vec<_>, Vec<_>) = all.into_iter().partition(is_top);
        if found.is_empty() {
            let which = top.map(|id| format!(" {id}")).unwrap_or_default();
            return Err(Diagnostic::error(code::ADO_NOT_FOUND, format!("the test plan {plan} has no suite{which}"))
                .help("take both IDs from the suite's address in Test Plans: `planId=…&suiteId=…`"));
        }
        let mut next = 0;
        while let Some(id) = found.get(next).map(|suite| suite.id) {
            next += 1;
            let is_child = |suite: &mut Suite| suite.parent_suite.as_ref().is_some_and(|parent| parent.id == id);
            found.splice(next..next, rest.extract_if(.., is_child));
        }
        Ok(found)
    }

    /// The IDs of a suite's own test cases, in its order.
    pub fn cases_of(&self, plan: u32, suite: &Suite) -> Result<Vec<u32>, Diagnostic> {
        let mut members: Vec<Member> = self.pages(&of_plans(&format!("Plans/{plan}/Suites/{}/TestCase", suite.id)))?;
        members.sort_by_key(|member| member.order);
        Ok(members.iter().map(|member| member.work_item.id).collect())
    }

    pub fn points_of(&self, plan: u32, suite: &Suite) -> Result<Vec<Point>, Diagnostic> {
        self.pages(&of_plans(&format!("Plans/{plan}/Suites/{}/TestPoint", suite.id)))
    }

    /// The suite's page in a browser.
    pub fn suite_url(&self, plan: u32, suite: &Suite) -> String {
        format!("{}/_testPlans/define?planId={plan}&suiteId={}", self.project_url(), suite.id)
    }
}

fn of_plans(path: &str) -> Call<'_> {
    Call { area: "testplan", was_preview: true, ..Call::get(path) }
}
