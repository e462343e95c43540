//! The first stage of `implement`: walking the Journeys, and telling all that stands in their way.

use super::desk::Desk;
use super::{Run, ShownReading};
use crate::command::{JourneyResult, JourneyStatus, verify};
use crate::compile::NO_FLOW_YET;
use crate::grammar::NEEDS_PAGE;
use crate::ir::{Origin, Plan};
use crate::journey::Journey;
use crate::runner::walk::{Author, Problem, Reading, Remark, Walked};
use crate::source::{Candidate, Diagnostic, Severity, code, count};
use crate::workspace::stopped_walk::{StoppedWalk, WalkStop};
use crate::workspace::{Plans, diagnostic_of};

/// One problem of a Journey. Its diagnostic stays in the run's list, where it moves with the lines of its file.
pub(super) struct Stop {
    diagnostic: usize,
    sentence: String,
    route: Option<String>,
    png: Option<Vec<u8>>,
}

pub(super) struct Walks {
    /// Those that met no problem.
    pub passed: Vec<Walked>,
    /// Of the others, only what the author has bound. The rest is not kept: the page may have been wrong.
    pub picks: Vec<Walked>,
}

impl Run<'_> {
    /// `None` if all is to start again.
    pub(super) fn ground(&mut self) -> Result<Option<Walks>, Diagnostic> {
        let all = self.workspace.plans()?;
        let plans = self.plans_to_walk(&all)?;
        if !plans.is_empty() {
            self.site.session.progress.stage(&format!("Grounding {} in the browser", count(plans.len(), "Journey")));
        }
        self.desk.iter().for_each(|desk| desk.note_modules(&plans));
        let author = self.desk.as_ref().map(|desk| desk as &dyn Author);
        let walks = self.site.survey(&all, &plans, self.workspace.catalog(), author);
        let mut revised = None;
        if let Some(desk) = self.desk.as_ref().filter(|desk| walks.is_ok() && (desk.watches() || desk.has_revised())) {
            if plans.iter().any(|plan| desk.has_saved(plan)) {
                desk.start_again("a file was saved while the walk went on");
            }
            if desk.starts_again() {
                return Ok(None);
            }
            self.workspace.refresh()?;
            desk.note(&self.workspace.set);
            revised = Some(self.workspace.plans()?);
        }
        let readings = walks.iter().flatten().flat_map(|walked| &walked.readings);
        self.settled = readings.map(|reading| self.line_of(&reading.origin)).collect();
        self.tell_unread(revised.as_ref().unwrap_or(&all));
        let walks = match walks {
            // Their sentences are at fault whether or not there is an app, and decide the exit status.
            Err(error)
                if error.code != code::INTERRUPTED && plans.iter().all(|plan| self.stops.contains_key(&plan.id)) =>
            {
                let message = format!("the readable steps were not tried: {}", error.message);
                self.report([Diagnostic { severity: Severity::Warning, message, ..error }]);
                Vec::new()
            }
            other => other?,
        };
        let (mut passed, mut picks) = (Vec::new(), Vec::new());
        for (plan, mut walked) in plans.iter().zip(walks) {
            let unread = self.stops.get(&plan.id).map_or(0, Vec::len);
            self.tell(&walked.warnings);
            self.show_readings(&walked);
            for mut problem in std::mem::take(&mut walked.problems) {
                if unread > 0 && problem.remark.code.exit_status > 1 {
                    problem.remark.severity = Severity::Warning;
                }
                self.add_problem(&plan.id, problem);
            }
            self.tell(&walked.notes);
            match walked.stop.take() {
                // Generating decides its fate, since it may still get a test that throws.
                _ if unread > 0 => {}
                None => {
                    passed.push(walked);
                    continue;
                }
                Some(Remark { code, message, .. }) => {
                    let status =
                        if code == code::MAPPING_BLOCKED { JourneyStatus::Blocked } else { JourneyStatus::Failed };
                    self.decide(JourneyResult {
                        reason: Some(message),
                        ..JourneyResult::new(&plan.id, &plan.file, status)
                    });
                }
            }
            picks.push(walked.into_picks());
        }
        Ok(Some(Walks { passed, picks }))
    }

    fn plans_to_walk<'p>(&self, all: &'p Plans) -> Result<Vec<&'p Plan>, Diagnostic> {
        let mut plans = Vec::new();
        // Only a walk can stand still at a step that fails.
        let watches = self.desk.as_ref().is_some_and(Desk::watches);
        // One that has a result cannot log in or out, and has been told why.
        for journey in self.runnable().filter(|journey| !self.results.contains_key(&journey.id)) {
            if let Some(blocked) = all.blocked.get(&journey.id) {
                let is_sound = !blocked.plan.steps().any(crate::compile::has_faulty_data);
                plans.extend(Some(&blocked.plan).filter(|plan| is_sound && reaches_a_page(plan, all)));
            } else if let Some(plan) = all.by_id.get(&journey.id)
                && (watches || self.workspace.needs_walk(plan, all)?)
            {
                plans.push(plan);
            }
        }
        Ok(plans)
    }

    fn runnable(&self) -> impl Iterator<Item = &Journey> {
        let (project, session) = (self.site.project, self.site.session);
        self.workspace.set.chosen().map(|loaded| &loaded.journey).filter(move |journey| {
            verify::why_not_applicable(project, session, journey).is_none()
                && verify::missing_state_file(project, journey).is_none()
        })
    }

    /// Whether or not a browser has started, and the walk has reached them.
    fn tell_unread(&mut self, all: &Plans) {
        let mut unread = Vec::new();
        for (id, blocked) in self.runnable().filter_map(|journey| all.blocked.get_key_value(&journey.id)) {
            let is_told = |error: &Diagnostic| self.results.contains_key(id) && error.message.starts_with(NO_FLOW_YET);
            let untold = blocked.sentences.iter().filter(|(_, error)| !is_told(error) && !self.is_for_the_page(error));
            unread.extend(untold.map(|sentence| (id, sentence)));
        }
        for (id, (sentence, error)) in unread {
            let stop =
                Stop { diagnostic: self.place_of(error.clone()), sentence: sentence.clone(), route: None, png: None };
            self.stops.entry(id.clone()).or_default().push(stop);
        }
    }

    /// Whether it is about a sentence that a page has read, or may read once a walk gets there.
    pub(super) fn is_for_the_page(&self, error: &Diagnostic) -> bool {
        let is_unread = error.code == code::MAPPING_BLOCKED && error.candidates.is_empty();
        error.message.starts_with(NEEDS_PAGE) || is_unread && self.settled.contains(&(error.file.clone(), error.line))
    }

    fn line_of(&self, origin: &Origin) -> (Option<String>, Option<u32>) {
        let found = self.diagnostic_of(&Remark::warning(code::MAPPING_BLOCKED, origin, "", ""));
        (found.file, found.line)
    }

    fn show_readings(&mut self, walked: &Walked) {
        for Reading { origin, sentences, .. } in &walked.readings {
            let (file, line) = self.line_of(origin);
            let shown = ShownReading {
                file: file.unwrap_or_default(),
                line: line.unwrap_or_default(),
                sentence: origin.sentence.clone(),
                read_as: sentences.clone(),
            };
            if !self.details.readings.contains(&shown) {
                self.details.readings.push(shown);
            }
        }
    }

    fn diagnostic_of(&self, remark: &Remark) -> Diagnostic {
        diagnostic_of(remark, self.site.project.source_of(&self.workspace.set, &remark.origin))
    }

    fn tell(&mut self, remarks: &[Remark]) {
        self.report(remarks.iter().map(|remark| self.diagnostic_of(remark)).collect::<Vec<_>>());
    }

    /// An unreadable sentence has been reported, and only gains what the page shows.
    fn add_problem(&mut self, id: &str, Problem { remark, is_unread, route, screenshot: png }: Problem) {
        let (found, route) = (self.diagnostic_of(&remark), Some(route));
        let is_it =
            |known: &Diagnostic| (&known.file, known.line, known.column) == (&found.file, found.line, found.column);
        let mut known = self.stops.get_mut(id).into_iter().flatten();
        let Some(stop) = known.find(|stop| is_unread && is_it(&self.diagnostics[stop.diagnostic])) else {
            let stop = Stop { diagnostic: self.place_of(found), sentence: remark.origin.sentence, route, png };
            return self.stops.entry(id.to_owned()).or_default().push(stop);
        };
        let known = &mut self.diagnostics[stop.diagnostic];
        if known.candidates.is_empty() && !found.candidates.is_empty() {
            let names = Candidate::list(&found.candidates);
            let seen = format!("{} has {names}", route.as_deref().unwrap_or_default());
            known.help = Some(known.help.iter().chain([&seen]).cloned().collect::<Vec<_>>().join("\n"));
            known.candidates = found.candidates;
        }
        (stop.route, stop.png) = (route, png);
    }

    /// The first of its problems that was reported.
    pub(super) fn first_stop(&self, id: &str) -> Option<&Diagnostic> {
        self.stops.get(id)?.first().map(|stop| &self.diagnostics[stop.diagnostic])
    }

    /// Keeps each Journey's problems for the report, and drops those of the others, unless the app was down.
    pub(super) fn store_stops(&mut self, had_outage: bool) -> Result<(), Diagnostic> {
        let project = self.site.project;
        for journey in self.workspace.set.chosen().map(|loaded| &loaded.journey) {
            let Some(stops) = self.stops.remove(&journey.id) else {
                if !had_outage {
                    project.forget_stopped_walk(&journey.id)?;
                }
                continue;
            };
            let stored = |Stop { diagnostic, sentence, route, png }| {
                let Diagnostic { file, line, message, help, fix, candidates, .. } =
                    self.diagnostics[diagnostic].clone();
                let (file, fix) = (file.unwrap_or_default(), fix.map(|fix| fix.text.into()));
                WalkStop {
                    sentence,
                    file,
                    line,
                    message,
                    help,
                    fix,
                    candidates: candidates.into(),
                    route,
                    screenshot: None,
                    png,
                }
            };
            let mut stops: Vec<WalkStop> = stops.into_iter().map(stored).collect();
            stops.sort_by_key(|stop| (stop.file == journey.file.path, stop.line));
            let mut walk = StoppedWalk::new(journey, stops);
            project.store_stopped_walk(&mut walk)?;
            let first = walk.stops.into_iter().find_map(|stop| stop.screenshot);
            self.details.screenshots.extend(first.map(|file| (journey.id.clone(), file)));
        }
        Ok(())
    }
}

/// A walk that would stop on a blank page has nothing to show.
fn reaches_a_page(plan: &Plan, all: &Plans) -> bool {
    let mut first = plan.steps().next();
    while let Some(flow) = first.and_then(|step| all.flows.get(step.flow()?)) {
        first = flow.steps.first();
    }
    first.is_none_or(|step| step.primitive.why_blocked().is_none_or(|reason| reason.starts_with(NEEDS_PAGE)))
        || matches!(plan.session, crate::ir::Session::Saved(_))
}
