//! `implement`: ground what is unbound, generate, validate, prove, and only then mark the Journey implemented.

mod access;
mod desk;
mod ground;
mod reword;
mod watch;

use std::collections::{BTreeMap, BTreeSet};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::verify::{self, Mode, Proof, Readiness};
use super::{JourneyResult, JourneyStatus, Outcome, heal, validate};
use crate::catalog::Catalog;
use crate::config::Strategy;
use crate::host::Session;
use crate::ir::Segment;
use crate::journey::{FrontmatterUpdate, Status};
use crate::runner::walk::{Author, Walked};
use crate::source::{Diagnostic, code, count};
use crate::verdict::Subject;
use crate::workspace::{JourneySet, Location, Prepared, Project, Selection, Site, Workspace};
use access::Access;
use desk::{Attendance, Desk};
use ground::Walks;
pub use watch::{News, watch};

#[derive(Clone, Debug, Default, clap::Args, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct ImplementOptions {
    #[command(flatten)]
    #[serde(flatten)]
    pub selection: Selection,
    /// The app under test [default: ARTK_BASE_URL, else the Playwright config's]
    #[arg(long, value_name = "URL")]
    pub base_url: Option<String>,
    /// How often each test must pass: once, twice or three times [default: standard]
    #[arg(long, value_enum)]
    pub mode: Option<Mode>,
    /// How many Journeys run at once [default: verify.workers]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    pub workers: Option<u32>,
    /// Show the browser
    #[arg(long)]
    pub headed: bool,
    #[command(flatten)]
    #[serde(flatten)]
    pub location: Location,
}

#[derive(Clone, Debug, Default, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Implement {
    /// How often each test ran.
    pub repeats: u32,
    /// How many targets were bound in this run.
    pub grounded: usize,
    /// The steps of each flow that was found on the app and added to journeys.config.yml, by its name.
    pub flows: BTreeMap<String, Vec<String>>,
    /// How each sentence was read that only the page could settle.
    pub readings: Vec<ShownReading>,
    /// The spec of each implemented Journey, by its ID.
    pub specs: BTreeMap<String, String>,
    /// The catalog's elements, by the kind of their locator: role, label, placeholder, text, testId or cssLastResort.
    pub locators: BTreeMap<String, usize>,
    /// The page at the first problem of each Journey whose walk met one, by its ID.
    pub screenshots: BTreeMap<String, String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ShownReading {
    pub file: String,
    pub line: u32,
    pub sentence: String,
    /// Plain sentences that say the same. The catalog keeps them.
    pub read_as: Vec<String>,
}

struct Run<'a> {
    site: Site<'a>,
    workspace: Workspace<'a>,
    /// `None` if nobody attends.
    desk: Option<Desk<'a>>,
    details: Implement,
    /// The Journeys whose fate is known. Each later stage takes only the others.
    results: BTreeMap<String, JourneyResult>,
    /// It only grows, since `stops` points into it.
    diagnostics: Vec<Diagnostic>,
    stops: BTreeMap<String, Vec<ground::Stop>>,
    /// The file and the line of each sentence that a page has read.
    settled: BTreeSet<(Option<String>, Option<u32>)>,
    /// How many diagnostics there were after grounding.
    grounding_ends: usize,
}

pub fn run(options: &ImplementOptions, session: &Session) -> Result<Outcome<Implement>, Diagnostic> {
    let attendance = Attendance::default();
    loop {
        let result = round(options, &attendance, session);
        if !attendance.take_restart() {
            return result;
        }
    }
}

/// Its result is void if the attendance then asks for a restart.
fn round(
    options: &ImplementOptions,
    attendance: &Attendance,
    session: &Session,
) -> Result<Outcome<Implement>, Diagnostic> {
    run_in(Project::open(&options.location, session)?, Access::default(), options, attendance, session)
}

/// It begins anew once a flow has been added to the config.
fn run_in(
    mut project: Project,
    mut access: Access,
    options: &ImplementOptions,
    attendance: &Attendance,
    session: &Session,
) -> Result<Outcome<Implement>, Diagnostic> {
    let settings = &mut project.config.settings;
    settings.verify.workers = options.workers.unwrap_or(settings.verify.workers);
    let repeats = options.mode.unwrap_or(Mode::Standard).repeats().max(settings.verify.repeat_each);
    let (workspace, _) = Workspace::open(&project, &options.selection, session)?;
    let set = &workspace.set;
    if set.chosen.is_empty() && set.diagnostics.is_empty() {
        return Err(Diagnostic::error(code::JOURNEY_NOT_FOUND, "no Journey is ready to implement")
            .help(format!("write one in {}/, with `status: clarified`", project.config.settings.paths.journeys_dir)));
    }
    let site = Site { project: &project, session, base_url: options.base_url.as_deref(), headed: options.headed };
    let searched = match access.add_flow(&workspace, site) {
        Ok(Some(changed)) => return run_in(changed, access, options, attendance, session),
        other => other.map(drop),
    };
    let loose = Vec::from_iter(super::upgrade::loose::warning(&project));
    let mut diagnostics = [project.warnings.clone(), loose, set.diagnostics.clone()].concat();
    let of_project = diagnostics.len();
    diagnostics.extend(access.diagnostics);
    let details = Implement { repeats, flows: access.flows, ..Implement::default() };
    let mut run = Run {
        site,
        desk: Desk::new(site, attendance, set),
        workspace,
        details,
        results: access.stopped,
        diagnostics,
        stops: BTreeMap::new(),
        settled: BTreeSet::new(),
        grounding_ends: 0,
    };
    run.keep_implemented(&attendance.implemented);
    let outage = match searched.and_then(|()| run.stages()) {
        Err(error) if error.code != code::ENV_UNREACHABLE => return Err(error),
        other => other.err(),
    };
    outage.iter().for_each(|outage| run.record_outage(outage.clone()));
    run.store_stops(outage.is_some())?;
    // A walk finds its problems after the reader has found those further down.
    run.diagnostics[of_project..run.grounding_ends.max(of_project)]
        .sort_by_key(|found| (found.file.clone(), found.line));
    run.details.locators = count_kinds(run.workspace.catalog());
    Ok(Outcome::new(run.details, run.results.into_values().collect(), run.diagnostics))
}

impl Run<'_> {
    fn stages(&mut self) -> Result<(), Diagnostic> {
        let Some(Walks { passed, picks }) = self.ground()? else { return Ok(()) };
        self.grounding_ends = self.diagnostics.len();
        let prepared = self.generate(&passed.iter().chain(&picks).collect::<Vec<_>>())?;
        self.desk.iter().for_each(|desk| desk.note(&self.workspace.set));
        let set = self.undecided();
        let subjects = self.validate(&set, prepared)?;
        self.prove(&subjects, passed)
    }

    fn keep_implemented(&mut self, ids: &BTreeSet<String>) {
        let journeys = self.workspace.set.chosen().map(|loaded| &loaded.journey);
        for journey in journeys.filter(|journey| ids.contains(&journey.id)) {
            let Some(spec) = self.workspace.spec_of(&journey.id) else { continue };
            let result = JourneyResult::new(&journey.id, &journey.file.path, JourneyStatus::Implemented);
            self.results.insert(journey.id.clone(), result);
            self.details.specs.insert(journey.id.clone(), spec.to_owned());
        }
    }

    fn undecided(&self) -> JourneySet {
        let mut set = self.workspace.set.clone();
        set.chosen.retain(|&at| !self.results.contains_key(&set.all[at].journey.id));
        set.diagnostics.clear();
        set
    }

    fn decide(&mut self, result: JourneyResult) {
        self.results.insert(result.id.clone(), result);
    }

    fn report(&mut self, found: impl IntoIterator<Item = Diagnostic>) {
        for found in found {
            self.place_of(found);
        }
    }

    /// A Journey that stays blocked is planned without what its walk had read.
    fn report_of_plans(&mut self, mut found: Vec<Diagnostic>) {
        let is_told = !self.stops.is_empty() || !self.results.is_empty();
        found.retain(|found| !(is_told && self.is_for_the_page(found)));
        self.report(found);
    }

    /// Where the finding stands in the list, to which it is added if it is new. A walk may have added to its help.
    fn place_of(&mut self, found: Diagnostic) -> usize {
        let is_same = |known: &Diagnostic| {
            let is_enriched = !known.candidates.is_empty() && found.candidates.is_empty();
            let place = |one: &Diagnostic| (one.line, one.column);
            *known == found
                || (is_enriched
                    && place(known) == place(&found)
                    && known.file == found.file
                    && known.message == found.message)
        };
        self.diagnostics.iter().position(is_same).unwrap_or_else(|| {
            self.diagnostics.push(found);
            self.diagnostics.len() - 1
        })
    }

    fn generate(&mut self, walked: &[&Walked]) -> Result<Prepared, Diagnostic> {
        let _lock = self.workspace.lock()?;
        let mut catalog = self.workspace.catalog().clone();
        let groundings = || walked.iter().flat_map(|walked| &walked.groundings);
        groundings().for_each(|grounding| grounding.add_to(&mut catalog));
        for reading in walked.iter().flat_map(|walked| &walked.readings).filter(|reading| reading.is_whole) {
            catalog
                .readings
                .entry(reading.owner.clone())
                .or_default()
                .insert(reading.key.clone(), reading.sentences.clone());
        }
        self.details.grounded = groundings().filter(|grounding| grounding.witness.is_none()).count();
        let mut prepared = self.workspace.prepare_with(&self.undecided(), catalog)?;
        self.site.session.check_interrupt()?;
        self.workspace.write(&mut prepared, &mut self.diagnostics)?;
        self.report_of_plans(prepared.diagnostics());
        Ok(prepared)
    }

    /// Returns those of `set` that may run.
    fn validate<'s>(&mut self, set: &'s JourneySet, mut prepared: Prepared) -> Result<Vec<Subject<'s>>, Diagnostic> {
        let Site { project, session, .. } = self.site;
        let Readiness { mut subjects, held_back, diagnostics } = Readiness::of(project, set, &prepared, session)?;
        self.report_of_plans(diagnostics);
        for (status, verdict) in held_back {
            let result = verify::result_of(&verdict);
            let reason = self.first_stop(&result.id).map(|stop| stop.message.clone()).or(result.reason.clone());
            self.decide(JourneyResult { status, reason, ..result });
        }
        prepared.journeys.retain(|code| !self.results.contains_key(&code.id));
        let checked = validate::check(project, &self.undecided(), prepared, session)?;
        self.report(checked.diagnostics);
        let invalid = checked.journeys.into_iter().filter(|result| result.status != JourneyStatus::Valid);
        invalid.for_each(|result| self.decide(result));
        subjects.retain(|subject| !self.results.contains_key(&subject.journey.id));
        Ok(subjects)
    }

    fn prove(&mut self, subjects: &[Subject], walked: Vec<Walked>) -> Result<(), Diagnostic> {
        let Site { project, session, base_url, headed } = self.site;
        if !subjects.is_empty() {
            session.progress.stage(&format!("Proving {} with Playwright", count(subjects.len(), "Journey")));
        }
        let proof =
            Proof { base_url: base_url.map(str::to_owned), repeats: self.details.repeats, headed, ..Proof::default() };
        let mut verdicts = verify::prove(project, session, subjects, &proof)?;
        let mut walked: BTreeMap<String, Walked> =
            walked.into_iter().map(|walked| (walked.id.clone(), walked)).collect();
        let mut of_healing = heal::Findings::new();
        for verdict in verdicts.iter_mut().filter(|verdict| !verdict.passed()) {
            if walked.contains_key(&verdict.journey_id) {
                let found = heal::after_grounding(&mut self.workspace, verdict, &proof)?;
                of_healing.insert(verdict.journey_id.clone(), found);
            }
        }

        let _lock = project.lock()?;
        if let Some(desk) = self.desk.as_ref().filter(|desk| desk.watches() && desk.is_outdated()) {
            desk.start_again("a file was saved while the tests ran");
            return Ok(());
        }
        for (subject, verdict) in subjects.iter().zip(&verdicts) {
            let journey = subject.journey;
            verify::store(project, verdict)?;
            self.report(verify::diagnostic_of(project, subject, verdict));
            self.report(verify::of_clean_up(subject, verdict));
            self.report(of_healing.remove(&journey.id).into_iter().flatten());
            if !verdict.passed() {
                self.decide(verify::result_of(verdict));
                continue;
            }
            if let Some(walked) = walked.remove(&journey.id) {
                self.workspace.store_fingerprints(walked.fingerprints)?;
            }
            // Quarantine is left by passing `verify --quarantine`, not by this.
            if journey.status == Status::Clarified {
                let update = FrontmatterUpdate { status: Some(Status::Implemented), ..FrontmatterUpdate::default() };
                project.update_journey(&journey.file.path, &update)?;
                self.desk.iter().for_each(|desk| desk.note_file(&journey.file.path));
            }
            self.decide(JourneyResult::new(&journey.id, &verdict.file, JourneyStatus::Implemented));
            self.details.specs.insert(journey.id.clone(), subject.spec.path.clone());
        }
        Ok(())
    }

    /// One diagnostic speaks for all, at the first step that needed the app.
    fn record_outage(&mut self, outage: Diagnostic) {
        let set = self.undecided();
        for journey in set.chosen().map(|loaded| &loaded.journey) {
            let unread = self.first_stop(&journey.id);
            let status = if unread.is_some() { JourneyStatus::Blocked } else { JourneyStatus::NotRun };
            let reason = Some(unread.unwrap_or(&outage).message.clone());
            self.decide(JourneyResult { reason, ..JourneyResult::new(&journey.id, &journey.file.path, status) });
        }
        let first = set.chosen().map(|loaded| &loaded.journey).find_map(|journey| {
            let mut sentences =
                journey.setup.iter().chain(journey.criteria.iter().flat_map(|criterion| &criterion.sentences));
            Some((&journey.file, sentences.next()?.span))
        });
        self.report([first.map_or(outage.clone(), |(file, span)| outage.at(file, span))]);
    }
}

fn count_kinds(catalog: &Catalog) -> BTreeMap<String, usize> {
    let mut counts = BTreeMap::new();
    for locator in catalog.elements.values().flat_map(BTreeMap::values).map(|element| &element.locator) {
        let kind = locator.0.iter().rev().find_map(|segment| match segment {
            _ if locator.uses_css() => Some(Strategy::CssLastResort),
            Segment::Role { .. } => Some(Strategy::Role),
            Segment::Label(_) => Some(Strategy::Label),
            Segment::Placeholder(_) => Some(Strategy::Placeholder),
            Segment::Text(_) | Segment::AltText(_) | Segment::Title(_) => Some(Strategy::Text),
            Segment::TestId(_) => Some(Strategy::TestId),
            _ => None,
        });
        let name = serde_json::json!(kind.unwrap_or(Strategy::CssLastResort));
        *counts.entry(name.as_str().unwrap_or_default().to_owned()).or_default() += 1;
    }
    counts
}
