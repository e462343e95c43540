//! `implement`: ground what is unbound, generate, validate, prove, and only then mark the Journey implemented.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::generate::prepare;
use super::groundwork::{self, Plans, Site};
use super::project::{JourneySet, Location, Project, Selection};
use super::verify::{self, Mode, Proof, Readiness};
use super::{JourneyResult, JourneyStatus, Outcome, heal, validate};
use crate::catalog::Catalog;
use crate::config::Strategy;
use crate::host::Session;
use crate::ir::{Plan, Segment};
use crate::journey::{FrontmatterUpdate, Status};
use crate::runner::walk::Walked;
use crate::source::{Diagnostic, code, count};
use crate::verdict::Verdict;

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
    /// The spec of each implemented Journey, by its ID.
    pub specs: BTreeMap<String, String>,
    /// The catalog's elements, by the kind of their locator: role, label, placeholder, text, testId or cssLastResort.
    pub locators: BTreeMap<String, usize>,
}

struct Run<'a> {
    site: Site<'a>,
    selection: &'a Selection,
    details: Implement,
    /// The Journeys whose fate is known. Each later stage takes only the others.
    results: BTreeMap<String, JourneyResult>,
    diagnostics: Vec<Diagnostic>,
}

pub fn run(options: &ImplementOptions, session: &Session) -> Result<Outcome<Implement>, Diagnostic> {
    let mut project = Project::open(&options.location, session)?;
    let settings = &mut project.config.settings;
    settings.verify.workers = options.workers.unwrap_or(settings.verify.workers);
    let repeats = options.mode.unwrap_or(Mode::Standard).repeats().max(settings.verify.repeat_each);
    let set = project.journeys(&options.selection, session)?;
    if set.chosen.is_empty() && set.diagnostics.is_empty() {
        return Err(Diagnostic::error(code::JOURNEY_NOT_FOUND, "no Journey is ready to implement")
            .help(format!("write one in {}/, with `status: clarified`", project.config.settings.paths.journeys_dir)));
    }
    let site = Site { project: &project, session, base_url: options.base_url.as_deref(), headed: options.headed };
    let diagnostics = [project.warnings.clone(), set.diagnostics.clone()].concat();
    let details = Implement { repeats, ..Implement::default() };
    let mut run = Run { site, selection: &options.selection, details, results: BTreeMap::new(), diagnostics };
    match run.stages(&set) {
        Err(outage) if outage.code == code::ENV_UNREACHABLE => run.record_outage(outage)?,
        other => other?,
    }
    run.details.locators = count_kinds(&project.catalog()?);
    Ok(Outcome::new(run.details, run.results.into_values().collect(), run.diagnostics))
}

impl Run<'_> {
    fn stages(&mut self, set: &JourneySet) -> Result<(), Diagnostic> {
        let walked = self.ground(set)?;
        self.generate(&walked)?;
        let current = self.undecided()?;
        self.report_warnings(&walked, set, &current);
        self.validate(&current)?;
        self.prove(walked)
    }

    /// Read again, since writing back moves their lines.
    fn undecided(&self) -> Result<JourneySet, Diagnostic> {
        let mut set = self.site.project.journeys(self.selection, self.site.session)?;
        set.chosen.retain(|&at| !self.results.contains_key(&set.all[at].journey.id));
        set.diagnostics.clear();
        Ok(set)
    }

    fn decide(&mut self, result: JourneyResult) {
        self.results.insert(result.id.clone(), result);
    }

    fn report(&mut self, found: impl IntoIterator<Item = Diagnostic>) {
        for found in found {
            if !self.diagnostics.contains(&found) {
                self.diagnostics.push(found);
            }
        }
    }

    /// Returns the walks that reached their end. What a failed one bound is not kept: the page may have been wrong.
    fn ground(&mut self, set: &JourneySet) -> Result<Vec<Walked>, Diagnostic> {
        let Site { project, session, .. } = self.site;
        let catalog = project.catalog()?;
        let all = Plans::of(project, set, &catalog)?;
        let mut plans: Vec<&Plan> = Vec::new();
        for journey in set.chosen().map(|loaded| &loaded.journey) {
            let can_run = verify::why_not_applicable(project, session, journey).is_none()
                && verify::missing_state_file(project, journey).is_none();
            if let Some(plan) = all.by_id.get(&journey.id).filter(|_| can_run)
                && all.needs_walk(plan, &catalog, project)?
            {
                plans.push(plan);
            }
        }
        if !plans.is_empty() {
            session.progress.stage(&format!("Grounding {} in the browser", count(plans.len(), "Journey")));
        }
        let mut passed = Vec::new();
        for (plan, walked) in plans.iter().zip(self.site.walk(&all, &plans, &catalog, None)?) {
            let Some(stop) = &walked.stop else {
                passed.push(walked);
                continue;
            };
            let status =
                if stop.code == code::MAPPING_BLOCKED { JourneyStatus::Blocked } else { JourneyStatus::Failed };
            self.decide(JourneyResult {
                reason: Some(stop.message.clone()),
                ..JourneyResult::new(&plan.id, &plan.file, status)
            });
            let remarks = walked.warnings.iter().chain([stop]);
            self.report(
                remarks.map(|remark| groundwork::diagnostic_of(remark, project.source_of(set, &remark.origin))),
            );
        }
        Ok(passed)
    }

    fn generate(&mut self, walked: &[Walked]) -> Result<(), Diagnostic> {
        let project = self.site.project;
        let _lock = project.lock()?;
        let (set, mut catalog) = (self.undecided()?, project.catalog()?);
        let groundings = || walked.iter().flat_map(|walked| &walked.groundings);
        groundings().for_each(|grounding| grounding.add_to(&mut catalog));
        self.details.grounded = groundings().count();
        let mut prepared = prepare(project, &set, &catalog)?;
        if self.details.grounded > 0 {
            prepared.also_write(project, &project.config.settings.paths.catalog_file, Some(catalog.to_text()))?;
        }
        self.site.session.check_interrupt()?;
        prepared.write(project)?;
        self.report(prepared.diagnostics_once_written());
        Ok(())
    }

    fn report_warnings(&mut self, walked: &[Walked], before: &JourneySet, now: &JourneySet) {
        let project = self.site.project;
        for remark in walked.iter().flat_map(|walked| &walked.warnings) {
            let (old, new) = (project.source_of(before, &remark.origin), project.source_of(now, &remark.origin));
            // Only the frontmatter has changed, so a step keeps its distance from the end of the file.
            let moved = |offset: usize| (offset + new.text.len()).saturating_sub(old.text.len());
            let mut remark = remark.clone();
            remark.origin.span =
                crate::source::Span::new(moved(remark.origin.span.start), moved(remark.origin.span.end));
            self.report([groundwork::diagnostic_of(&remark, new)]);
        }
    }

    fn validate(&mut self, set: &JourneySet) -> Result<(), Diagnostic> {
        let Site { project, session, .. } = self.site;
        let Readiness { held_back, diagnostics, .. } = Readiness::of(project, set, session)?;
        self.report(diagnostics);
        for (status, verdict) in held_back {
            self.decide(JourneyResult { status, ..verify::result_of(&verdict) });
        }
        let checked = validate::check(project, &self.undecided()?, session, false)?;
        self.report(checked.diagnostics);
        checked
            .journeys
            .into_iter()
            .filter(|result| result.status != JourneyStatus::Valid)
            .for_each(|result| self.decide(result));
        Ok(())
    }

    fn prove(&mut self, walked: Vec<Walked>) -> Result<(), Diagnostic> {
        let Site { project, session, base_url, headed } = self.site;
        let set = self.undecided()?;
        let subjects = Readiness::of(project, &set, session)?.subjects;
        if !subjects.is_empty() {
            session.progress.stage(&format!("Proving {} with Playwright", count(subjects.len(), "Journey")));
        }
        let proof =
            Proof { base_url: base_url.map(str::to_owned), repeats: self.details.repeats, headed, ..Proof::default() };
        let mut verdicts = verify::prove(project, session, &subjects, &proof)?;
        let mut walked: BTreeMap<String, Walked> =
            walked.into_iter().map(|walked| (walked.id.clone(), walked)).collect();
        let mut of_healing = heal::Findings::new();
        for verdict in
            verdicts.iter_mut().filter(|verdict| !verdict.passed() && walked.contains_key(&verdict.journey_id))
        {
            of_healing.insert(verdict.journey_id.clone(), heal::after_grounding(project, session, verdict, &proof)?);
        }

        let _lock = project.lock()?;
        let catalog = project.catalog()?;
        for (subject, verdict) in subjects.iter().zip(&verdicts) {
            verify::store(project, verdict)?;
            self.report(verify::diagnostic_of(project, subject, verdict));
            self.report(verify::of_clean_up(subject, verdict));
            self.report(of_healing.remove(&verdict.journey_id).into_iter().flatten());
            if !verdict.passed() {
                self.decide(verify::result_of(verdict));
                continue;
            }
            if let Some(walked) = walked.remove(&verdict.journey_id) {
                project.store_fingerprints(walked.fingerprints, &catalog)?;
            }
            self.mark_implemented(&set, verdict)?;
            self.details.specs.insert(verdict.journey_id.clone(), subject.spec.path.clone());
        }
        Ok(())
    }

    /// Quarantine is left by passing `verify --quarantine`, not by this.
    fn mark_implemented(&mut self, set: &JourneySet, verdict: &Verdict) -> Result<(), Diagnostic> {
        let loaded = set.chosen().find(|loaded| loaded.journey.id == verdict.journey_id);
        if let Some(loaded) = loaded.filter(|loaded| loaded.journey.status == Status::Clarified) {
            let update = FrontmatterUpdate { status: Some(Status::Implemented), ..FrontmatterUpdate::default() };
            self.site.project.update_journey(loaded, &update)?;
        }
        self.decide(JourneyResult::new(&verdict.journey_id, &verdict.file, JourneyStatus::Implemented));
        Ok(())
    }

    /// One diagnostic speaks for all, at the first step that needed the app.
    fn record_outage(&mut self, outage: Diagnostic) -> Result<(), Diagnostic> {
        let set = self.undecided()?;
        for journey in set.chosen().map(|loaded| &loaded.journey) {
            let result = JourneyResult::new(&journey.id, &journey.file.path, JourneyStatus::NotRun);
            self.decide(JourneyResult { reason: Some(outage.message.clone()), ..result });
        }
        let first = set.chosen().map(|loaded| &loaded.journey).find_map(|journey| {
            let mut sentences =
                journey.setup.iter().chain(journey.criteria.iter().flat_map(|criterion| &criterion.sentences));
            Some((&journey.file, sentences.next()?.span))
        });
        self.report([first.map_or(outage.clone(), |(file, span)| outage.at(file, span))]);
        Ok(())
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
