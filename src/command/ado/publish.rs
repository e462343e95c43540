//! `ado publish`: the stored results of `verify` as one test run, against the linked test cases.

mod results;

use std::collections::BTreeSet;
use std::fmt::Write;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{AdoStatus, Line, Service, linked};
use crate::ado::consent::{Confirmation, Permit};
use crate::ado::plan::Point;
use crate::ado::run::{CaseResult, Run};
use crate::command::verify::result_of;
use crate::command::{Outcome, report};
use crate::host::Session;
use crate::journey::Journey;
use crate::source::{Diagnostic, code, count, digest};
use crate::words::Secrets;
use crate::workspace::Selection;
use results::Results;

const LONGEST_NAME: usize = 200;

#[derive(Default, clap::Args, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct AdoPublishOptions {
    /// Folders that hold results, at any depth, such as each shard's [default: paths.reportsDir]
    #[arg(value_name = "FOLDER")]
    pub folders: Vec<String>,
    /// The test plan whose test points get the outcomes
    #[arg(long, value_name = "ID")]
    pub plan: Option<u32>,
    /// With --plan: only the points of this suite and of those under it
    #[arg(long, value_name = "ID")]
    pub suite: Option<u32>,
    /// With --plan: the configuration that was tested, by its name or ID; needed if there are several
    #[arg(long, value_name = "NAME")]
    pub configuration: Option<String>,
    /// How the run's name begins [default: Journeys]
    #[arg(long)]
    pub name: Option<String>,
    /// Only this Journey; repeatable
    #[arg(short = 'j', long = "journey", value_name = "ID", value_delimiter = ',')]
    pub journey_ids: Vec<String>,
    /// Only Journeys of this tier
    #[arg(long)]
    pub tier: Option<String>,
    /// Only Journeys of this scope
    #[arg(long)]
    pub scope: Option<String>,
    /// Consent to one kind of write: `results` publishes the run
    #[arg(long, value_name = "KIND", hide_possible_values = true)]
    pub confirm: Vec<Confirmation>,
    #[command(flatten)]
    #[serde(flatten)]
    pub service: Service,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct AdoPublish {
    pub status: AdoStatus,
    /// The run's name. It ends in a digest of the results, by which a retry finds the run.
    pub name: String,
    /// The run, once it exists.
    pub run_id: Option<u32>,
    /// Its page in a browser.
    pub url: Option<String>,
    pub results: Vec<CaseResult>,
}

pub fn run(options: &AdoPublishOptions, session: &Session) -> Result<Outcome<AdoPublish>, Diagnostic> {
    check(options)?;
    let mut line = Line::open(&options.service, &options.confirm, &[Confirmation::Results], session)?;
    let mut unreadable = Vec::new();
    let entries = report::latest(&line.project, &options.folders, session, &mut unreadable)?;
    // An older pass would take the place of a result that cannot be read.
    unreadable.into_iter().next().map_or(Ok(()), Err)?;
    let (journey_ids, tier, scope) = (options.journey_ids.clone(), options.tier.clone(), options.scope.clone());
    let set = line.project.journeys(&Selection { journey_ids, tier, scope, ..Selection::default() }, session)?;
    let journeys: Vec<&Journey> = set.chosen().map(|loaded| &loaded.journey).collect();
    let stored = Results::new(entries, &set, Secrets::default().and_env(&line.project.private_env(session)?));

    let mut results = Vec::new();
    for (case, links) in linked::cases(&journeys, &mut line)? {
        let base = &line.client.connection.base;
        line.diagnostics.extend(links.iter().filter_map(|link| linked::outgrown(&case, link.journey, base)));
        results.push(stored.of_case(&case.item, &links));
    }
    line.diagnostics.extend(unlinked(&journeys, &results));
    if let Some(plan) = options.plan {
        give_points(&mut results, plan, options, &mut line)?;
    }

    let published: BTreeSet<&String> = results.iter().flat_map(|result| &result.journeys).collect();
    let journeys = published.iter().filter_map(|id| stored.verdict(id)).map(result_of).collect();
    let (since, identity) = stored.identity(&published);
    let name = name_of(options, &since, &identity, &results);
    let run = Run { name: name.clone(), since, plan: options.plan, results };
    let mut details =
        AdoPublish { status: AdoStatus::Blocked, name, run_id: None, url: None, results: run.results.clone() };
    if run.results.is_empty() {
        let error = Diagnostic::error(code::ADO_GAP, "there is no test case to publish a result for");
        line.diagnostics.push(error.help("list a Journey's Test Cases under `links.testCases`, or import them"));
    } else {
        details.status = deliver(&run, &mut details, &mut line, session)?;
        details.url = details.run_id.map(|id| line.client.run_url(id));
    }
    Ok(Outcome::new(details, journeys, line.diagnostics))
}

fn check(options: &AdoPublishOptions) -> Result<(), Diagnostic> {
    let usage = |message: &str, help: &str| Err(Diagnostic::error(code::USAGE, message).help(help));
    if options.plan.is_none() && (options.suite.is_some() || options.configuration.is_some()) {
        return usage("`--suite` and `--configuration` go with `--plan`", "add the `planId` of the suite's address");
    }
    if options.name.as_ref().is_some_and(|name| name.encode_utf16().count() > LONGEST_NAME) {
        return usage("the run's name is too long", &format!("keep it within {LONGEST_NAME} characters"));
    }
    Ok(())
}

fn unlinked(journeys: &[&Journey], results: &[CaseResult]) -> Option<Diagnostic> {
    let linked: BTreeSet<&String> = results.iter().flat_map(|result| &result.journeys).collect();
    let ids: Vec<&str> = journeys.iter().filter(|one| !linked.contains(&one.id)).map(|one| one.id.as_str()).collect();
    (!ids.is_empty()).then(|| {
        Diagnostic::warning(code::IGNORED, format!("linked to no test case, and left out: {}", ids.join(", ")))
            .help("list each one's Test Cases under `links.testCases`, or run `ado test-cases ID --journey …`")
    })
}

/// Leaves out the cases that have no point there.
fn give_points(
    results: &mut Vec<CaseResult>,
    plan: u32,
    options: &AdoPublishOptions,
    line: &mut Line,
) -> Result<(), Diagnostic> {
    let mut points = Vec::new();
    for suite in line.client.suites(plan, options.suite)? {
        points.extend(line.client.points_of(plan, &suite)?);
    }
    let cases: BTreeSet<u32> = results.iter().map(|result| result.test_case).collect();
    points.retain(|point| cases.contains(&point.test_case_reference.id));
    keep_configuration(&mut points, options.configuration.as_deref())?;
    points.sort_by_key(|point| point.id);
    for result in results.iter_mut() {
        let own = points.iter().filter(|point| point.test_case_reference.id == result.test_case);
        result.test_points = own.map(|point| point.id).collect();
    }
    let without = results.extract_if(.., |result| result.test_points.is_empty());
    let without: Vec<String> = without.map(|result| format!("#{}", result.test_case)).collect();
    if !without.is_empty() {
        let message = format!("with no test point in the plan {plan}, and left out: {}", without.join(", "));
        let help = "add them to a suite, with the configuration that was tested";
        line.diagnostics.push(Diagnostic::warning(code::IGNORED, message).help(help));
    }
    Ok(())
}

/// A pass in one browser says nothing of another, so a run is for one configuration.
fn keep_configuration(points: &mut Vec<Point>, wanted: Option<&str>) -> Result<(), Diagnostic> {
    let name = |Point { configuration, .. }: &Point| configuration.name.clone().unwrap_or(configuration.id.to_string());
    let names: BTreeSet<String> = points.iter().map(name).collect();
    let is_named = |point: &Point, wanted: &str| {
        name(point).to_lowercase() == wanted.to_lowercase() || point.configuration.id.to_string() == wanted
    };
    points.retain(|point| wanted.is_none_or(|wanted| is_named(point, wanted)));
    let message = match wanted {
        Some(wanted) if points.is_empty() && !names.is_empty() => {
            format!("no linked test case has the configuration {wanted:?}")
        }
        None if names.len() > 1 => "the linked test cases have several configurations".to_owned(),
        _ => return Ok(()),
    };
    let names: Vec<String> = names.iter().map(|name| format!("{name:?}")).collect();
    let help = format!("pass --configuration with the one that was tested: {}", names.join(", "));
    Err(Diagnostic::error(code::USAGE, message).help(help))
}

/// The same results for the same cases and points give the same name, on any machine.
fn name_of(options: &AdoPublishOptions, since: &str, identity: &str, results: &[CaseResult]) -> String {
    let targets = Vec::from_iter(results.iter().map(|result| (result.test_case, &result.test_points)));
    let key = digest(&serde_json::json!([identity, options.plan, targets]).to_string());
    let minute = since.get(..16).map(|time| format!("{} UTC", time.replace('T', " "))).unwrap_or_default();
    crate::ado::squeeze(&format!("{} {minute} [{key}]", options.name.as_deref().unwrap_or("Journeys")))
}

fn deliver(run: &Run, details: &mut AdoPublish, line: &mut Line, session: &Session) -> Result<AdoStatus, Diagnostic> {
    let Line { client, consent, diagnostics, .. } = line;
    let _turn = line
        .may_write
        .then(|| session.take_turn(&format!("{} of {}", run.name, client.connection.base)))
        .transpose()?;
    let known = client.runs_like(run)?;
    details.run_id = known.first().map(|stored| stored.id);
    let is_finished = known.first().is_some_and(|stored| stored.is_finished());
    if is_finished && (known.len() == 1 || !consent.is_confirmed(Confirmation::Results)) {
        return Ok(AdoStatus::UpToDate);
    }
    consent.present(format!("{}\n", details.describe()));
    let publish = |permit: &Permit| {
        let id = details.run_id.map_or_else(|| client.create_run(permit, run), Ok);
        details.run_id = id.as_ref().ok().copied();
        if let Err(failure) = id.and_then(|id| if is_finished { Ok(()) } else { client.finish_run(permit, id, run) }) {
            diagnostics.push(failure);
            return AdoStatus::Failed;
        }
        let tidied = client.runs_like(run).and_then(|all| {
            let mut twins = all.iter().filter(|stored| Some(stored.id) != details.run_id);
            twins.try_for_each(|twin| client.delete_if_empty(permit, twin))
        });
        diagnostics.extend(tidied.err().map(|failure| {
            Diagnostic::warning(failure.code, format!("an empty run of the same name may be left: {}", failure.message))
        }));
        if is_finished { AdoStatus::UpToDate } else { AdoStatus::Done }
    };
    let question = format!("Publish {} as a test run?", count(run.results.len(), "result"));
    consent.request(Confirmation::Results, &question, publish)
}

impl AdoPublish {
    /// The run as a person reads it, before the question and at the end.
    pub fn describe(&self) -> String {
        let mut text = format!("Test run \"{}\"\n", self.name);
        for CaseResult { test_case, title, journeys, outcome, message, test_points, screenshots, .. } in &self.results {
            let mut facts = journeys.clone();
            facts.extend((!test_points.is_empty()).then(|| count(test_points.len(), "test point")));
            facts.extend((!screenshots.is_empty()).then(|| count(screenshots.len(), "screenshot")));
            let _ = writeln!(text, "{:>15} #{test_case} \"{title}\" ({})", format!("{outcome:?}"), facts.join(", "));
            text.extend(message.iter().flat_map(|message| message.lines()).map(|line| format!("{:16}{line}\n", "")));
        }
        text
    }
}
