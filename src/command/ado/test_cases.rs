//! `ado test-cases`: manual test cases, created and linked after deduplication and consent.

use std::collections::BTreeSet;
use std::fmt::Write;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{AdoStatus, AdoWorkItem, Subject, Visit};
use crate::ado::consent::{Confirmation, Permit};
use crate::ado::criteria::Criteria;
use crate::ado::dedup::{self, Finding, Match};
use crate::ado::gap::{self, Gap, GapKind};
use crate::ado::item::{self, Kind};
use crate::ado::link;
use crate::ado::test_case::{self, TestCase};
use crate::command::Outcome;
use crate::host::Session;
use crate::journey::{FrontmatterUpdate, Journey};
use crate::source::{Diagnostic, Severity, code, count};
use crate::workspace::Selection;

#[derive(Default, clap::Args, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct AdoTestCasesOptions {
    #[command(flatten)]
    #[serde(flatten)]
    pub subject: Subject,
    /// Take the steps from this Journey, in place of the item's criteria; repeatable
    #[arg(short = 'j', long = "journey", value_name = "ID", value_delimiter = ',')]
    pub journey_ids: Vec<String>,
    /// Create this case although it is a near match, such as AC-2; repeatable
    #[arg(long, value_name = "CASE", value_delimiter = ',')]
    pub create: Vec<String>,
    /// Leave this case out; repeatable
    #[arg(long, value_name = "CASE", value_delimiter = ',')]
    pub skip: Vec<String>,
    /// Consent to one kind of write: `test-cases`, and on a Feature `feature` as well; repeatable
    #[arg(long, value_name = "KIND", hide_possible_values = true)]
    pub confirm: Vec<Confirmation>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct AdoTestCases {
    pub work_item: AdoWorkItem,
    pub status: AdoStatus,
    /// How many test cases were linked before this run.
    pub existing_count: usize,
    /// The deduplication report: every proposed case, and what became of it.
    pub test_cases: Vec<AdoProposedTestCase>,
    pub gaps: Vec<Gap>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct AdoProposedTestCase {
    /// What `create` and `skip` call it: the ID of its criterion or Journey, with the row of its examples.
    pub key: String,
    #[serde(flatten)]
    pub case: TestCase,
    #[serde(flatten)]
    pub finding: Finding,
    pub decision: AdoDecision,
    /// The new work item, once it is created.
    pub created_id: Option<u32>,
}

/// What is to be done with a proposed test case.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum AdoDecision {
    Create,
    Skip,
    Undecided,
}

pub fn run(options: &AdoTestCasesOptions, session: &Session) -> Result<Outcome<AdoTestCases>, Diagnostic> {
    let used = [Confirmation::TestCases, Confirmation::Feature];
    let mut visit = Visit::open(&options.subject, &options.confirm, &used, session)?;
    let mut report = AdoTestCases {
        work_item: visit.summarize(&visit.item),
        status: AdoStatus::Preview,
        existing_count: visit.item.linked(item::TESTED_BY).len(),
        test_cases: Vec::new(),
        gaps: Vec::new(),
    };
    if visit.kind() == Kind::Epic {
        report.status = visit.refuse_epic("cannot take test cases")?;
        return Ok(visit.finish(report));
    }

    let journeys = source_journeys(options, &visit, session)?;
    let criteria = match journeys.as_slice() {
        [] => visit.criteria(&visit.item),
        _ => {
            let list = journeys.iter().map(|journey| test_case::criterion_of(journey, visit.reader())).collect();
            Criteria { list, ..Criteria::default() }
        }
    };
    report.test_cases = propose(options, &criteria, &mut visit)?;
    report.gaps = blocking_gaps(&criteria, &report.test_cases, &visit);
    report.status = if report.gaps.is_empty() {
        deliver(&mut report, &mut visit)?
    } else {
        visit.diagnostics.extend(report.gaps.iter().map(|gap| gap.diagnostic(Severity::Error)));
        AdoStatus::Blocked
    };
    for journey in &journeys {
        let noted = note_links(journey, &report, &visit);
        visit.diagnostics.extend(noted.err());
    }
    Ok(visit.finish(report))
}

fn source_journeys(
    options: &AdoTestCasesOptions,
    visit: &Visit,
    session: &Session,
) -> Result<Vec<Journey>, Diagnostic> {
    if options.journey_ids.is_empty() {
        return Ok(Vec::new());
    }
    let selection = Selection { journey_ids: options.journey_ids.clone(), ..Selection::default() };
    let journeys = visit.project.journeys(&selection, session)?;
    if let Some(error) = journeys.chosen().flat_map(|loaded| &loaded.diagnostics).find(|found| found.is_error()) {
        return Err(error.clone());
    }
    Ok(journeys.chosen().map(|loaded| loaded.journey.clone()).collect())
}

/// The Journey's end of the links, by which `ado publish` finds its cases. It takes the same consent as the cases do.
fn note_links(journey: &Journey, report: &AdoTestCases, visit: &Visit) -> Result<(), Diagnostic> {
    if report.status != AdoStatus::Done && !visit.consent.is_confirmed(Confirmation::TestCases) {
        return Ok(());
    }
    let known = link::test_cases(journey, &visit.client.connection.base);
    let own = report.test_cases.iter().filter(|case| names(&journey.id, &case.key));
    let twin =
        |case: &AdoProposedTestCase| case.finding.existing_id.filter(|_| case.finding.r#match == Match::Duplicate);
    let ids = own.filter_map(|case| case.created_id.or(twin(case)));
    let new = ids.filter(|id| known.iter().all(|(other, _)| *other != Some(*id)));
    let new: Vec<String> = BTreeSet::from_iter(new).into_iter().map(|id| visit.client.web_url(id)).collect();
    if new.is_empty() {
        return Ok(());
    }
    let all = journey.links(link::TEST_CASES).into_iter().map(|(written, _)| written).chain(new).collect();
    let update = FrontmatterUpdate { test_cases: Some(all), ..FrontmatterUpdate::default() };
    visit.project.update_journey(&journey.file.path, &update).map(drop)
}

fn propose(
    options: &AdoTestCasesOptions,
    criteria: &Criteria,
    visit: &mut Visit,
) -> Result<Vec<AdoProposedTestCase>, Diagnostic> {
    let runs = criteria.list.iter().flat_map(|criterion| criteria.runs(criterion));
    let proposed: Vec<_> = runs.map(|run| (run.id.clone(), TestCase::new(&run))).collect();
    check_choices(options, &proposed)?;
    let existing = visit.client.linked_test_cases(&visit.item)?;
    visit.note_unreadable(&visit.item.linked(item::TESTED_BY), existing.iter().map(|linked| linked.id));
    let findings = dedup::compare(&proposed, &existing, visit.reader());
    let decide = |((key, case), finding): ((String, TestCase), Finding)| {
        let is_in = |choices: &[String]| choices.iter().any(|choice| names(choice, &key));
        let decision = match finding.r#match {
            Match::Duplicate => AdoDecision::Skip,
            _ if is_in(&options.skip) => AdoDecision::Skip,
            Match::Near if !is_in(&options.create) => AdoDecision::Undecided,
            Match::Near | Match::New => AdoDecision::Create,
        };
        AdoProposedTestCase { key, case, finding, decision, created_id: None }
    };
    Ok(proposed.into_iter().zip(findings).map(decide).collect())
}

/// `AC-2` names itself and each of its rows, `AC-2.1` and so on.
fn names(choice: &str, key: &str) -> bool {
    key.eq_ignore_ascii_case(choice)
        || key.rsplit_once('.').is_some_and(|(whole, _)| whole.eq_ignore_ascii_case(choice))
}

fn check_choices(options: &AdoTestCasesOptions, proposed: &[(String, TestCase)]) -> Result<(), Diagnostic> {
    let keys: Vec<_> = proposed.iter().map(|(key, _)| key.as_str()).collect();
    let mut choices = options.create.iter().chain(&options.skip);
    match choices.find(|choice| !keys.iter().any(|key| names(choice, key))) {
        Some(unknown) => Err(Diagnostic::error(code::USAGE, format!("no proposed test case is called `{unknown}`"))
            .help(format!("the cases are: {}", keys.join(", ")))),
        None => Ok(()),
    }
}

/// A person can follow a step that names no screen or value, but not a case with no outcome or an open question.
fn blocking_gaps(criteria: &Criteria, cases: &[AdoProposedTestCase], visit: &Visit) -> Vec<Gap> {
    let is_wanted = |id: &String| cases.iter().any(|case| names(id, &case.key) && case.decision != AdoDecision::Skip);
    let mut gaps = gap::find(visit.item.id, criteria, visit.reader());
    gaps.retain(|gap| matches!(gap.kind, GapKind::NoCriteria | GapKind::NoOutcome | GapKind::OpenQuestion));
    gaps.retain(|gap| gap.criterion.as_ref().is_none_or(is_wanted));
    gaps
}

fn deliver(report: &mut AdoTestCases, visit: &mut Visit) -> Result<AdoStatus, Diagnostic> {
    visit.consent.present(format!("{}\n", report.describe()));
    for case in report.test_cases.iter_mut().filter(|case| case.decision == AdoDecision::Undecided) {
        let question = format!("{} has {}. Is it a test case of its own?", case.key, case.reason());
        if let Some(is_own) = visit.consent.ask(&question)? {
            case.decision = if is_own { AdoDecision::Create } else { AdoDecision::Skip };
        }
    }
    let undecided: Vec<_> = report.having(AdoDecision::Undecided).map(near_match).collect();
    if !undecided.is_empty() {
        visit.diagnostics.extend(undecided);
        return Ok(AdoStatus::DecisionRequired);
    }
    let cases = match report.having(AdoDecision::Create).count() {
        0 => return Ok(AdoStatus::UpToDate),
        number => count(number, "test case"),
    };
    if visit.kind() == Kind::Feature {
        let answer = ask_about_feature(&cases, visit)?;
        if answer != AdoStatus::Done {
            return Ok(answer);
        }
    }
    // One at a time: writes under one parent conflict when they overlap.
    let create_all = |permit: &Permit| {
        let mut wanted = report.test_cases.iter_mut().filter(|case| case.decision == AdoDecision::Create);
        let created = wanted.try_for_each(|case| {
            let id = visit.client.create_test_case(permit, &visit.item, visit.types.test_case_name(), &case.case);
            id.map(|id| case.created_id = Some(id))
        });
        created.map_err(|failure| visit.diagnostics.push(failure)).map_or(AdoStatus::Failed, |()| AdoStatus::Done)
    };
    visit.consent.request(Confirmation::TestCases, &format!("Create {cases}, linked to {}?", visit.item), create_all)
}

fn near_match(case: &AdoProposedTestCase) -> Diagnostic {
    let key = &case.key;
    Diagnostic::error(code::ADO_DECISION_REQUIRED, format!("{key} \"{}\" has {}", case.case.title, case.reason()))
        .help(format!("pass `--create {key}` if it is a test case of its own, or `--skip {key}` if it is covered"))
}

/// The second consent, which a Feature needs. It is `Done` if it is given.
fn ask_about_feature(cases: &str, visit: &mut Visit) -> Result<AdoStatus, Diagnostic> {
    let situation = format!("{} would get {cases}", visit.item);
    let question = format!("{situation}. Do they belong on the Feature itself?");
    let answer = visit.consent.request(Confirmation::Feature, &question, |_| AdoStatus::Done)?;
    if answer != AdoStatus::Preview {
        return Ok(answer);
    }
    let severity =
        if visit.consent.is_confirmed(Confirmation::TestCases) { Severity::Error } else { Severity::Warning };
    let found = Diagnostic::new(severity, code::ADO_CONFIRMATION_REQUIRED, situation + " (confirmation_required)");
    let help = "if they belong on the Feature itself, pass `--confirm test-cases --confirm feature`";
    visit.diagnostics.push(found.help(help));
    Ok(AdoStatus::ConfirmationRequired)
}

impl AdoTestCases {
    pub fn having(&self, decision: AdoDecision) -> impl Iterator<Item = &AdoProposedTestCase> {
        self.test_cases.iter().filter(move |case| case.decision == decision)
    }

    /// The deduplication report as a person reads it, before a question and at the end.
    pub fn describe(&self) -> String {
        let (existing, proposed) = (count(self.existing_count, "linked test case"), self.test_cases.len());
        let mut text = format!("Deduplication report for {}: {existing}, {proposed} proposed\n", self.work_item);
        for case in &self.test_cases {
            let _ = writeln!(text, "\n  {} {}\n    {}", case.key, case.case.title, case.verdict());
            if case.decision == AdoDecision::Skip || case.created_id.is_some() || self.status == AdoStatus::Declined {
                continue;
            }
            for (step, number) in case.case.steps.iter().zip(1..) {
                let _ = writeln!(text, "    {number}. {}", step.action.replace('\n', "\n       "));
                text.extend(step.expected.lines().map(|line| format!("       Expected: {line}\n")));
            }
        }
        text
    }
}

impl AdoProposedTestCase {
    fn reason(&self) -> &str {
        self.finding.reason.as_deref().unwrap_or_default()
    }

    fn verdict(&self) -> String {
        let found = match self.finding.r#match {
            Match::New => "new".to_owned(),
            Match::Duplicate => return format!("duplicate: {}", self.reason()),
            Match::Near => format!("near match: {}", self.reason()),
        };
        match (self.created_id, self.decision) {
            (Some(id), _) => format!("{found}; created as #{id}"),
            (None, AdoDecision::Skip) => format!("{found}; skipped"),
            (None, _) => found,
        }
    }
}
